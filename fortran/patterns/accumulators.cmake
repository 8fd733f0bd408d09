# Terms go to the library in their own type, so that the caller's flags cannot change them.
set(suffix_f32 _f32)
set(suffix_i64 _i64)
foreach(verb add sub)
  foreach(type ${reals} i64)
    declare(T ${type})
    set(suffix ${suffix_${type}})
    binding([[
    pure subroutine c_acc_@verb@_@type@(acc, x) bind(c, name="sb_acc_@verb@@suffix@")
      import
      type(sb_acc), intent(inout) :: acc
      @T@, value :: x
    end subroutine
]])
    # Users' loops call these with nothing in between.
    member(sb_acc_${verb} c_acc_${verb}_${type})
  endforeach()
  specific(sb_acc_${verb} acc_${verb}_i32 [[
  pure subroutine @name@(acc, x)
    type(sb_acc), intent(inout) :: acc
    integer(i32), intent(in) :: x
    call c_acc_@verb@_i64(acc, int(x, i64))
  end subroutine
]])
endforeach()

set(sign_add +)
set(sign_sub -)
foreach(type ${reals} ${integers})
  declare(T ${type})
  string(REPLACE i32 i64 wide ${type})
  string(REPLACE f i bits ${type})
  set(term x)
  if(type STREQUAL i32)
    set(term "int(x, i64)")
  endif()
  foreach(verb add sub)
    specific("operator(${sign_${verb}})" operator_${verb}_${type} [[
  elemental type(sb_acc) function @name@(acc, x) result(r)
    type(sb_acc), intent(in) :: acc
    @T@, intent(in) :: x
    r = acc
    call c_acc_@verb@_@wide@(r, @term@)
  end function
]])
  endforeach()
  specific("operator(+)" ${type}_plus_acc [[
  elemental type(sb_acc) function @name@(x, acc) result(r)
    @T@, intent(in) :: x
    type(sb_acc), intent(in) :: acc
    r = acc
    call c_acc_add_@wide@(r, @term@)
  end function
]])
  # `acc = 0` is how a loop starts, so zero is no term: it would be counted in a mean.
  specific("assignment(=)" acc_from_${type} [[
  elemental subroutine @name@(acc, x)
    type(sb_acc), intent(out) :: acc
    @T@, intent(in) :: x
    if (transfer(x, 0_@bits@) /= 0) call c_acc_add_@wide@(acc, @term@)
  end subroutine
]])
  specific(sb_acc_add_array acc_add_array_${type} [[
  pure subroutine @name@(acc, x, mask)
    type(sb_acc), intent(inout) :: acc
    @T@, intent(in) :: x(..)
    logical, intent(in), optional :: mask(..)
    call sb_fortran_accumulate(acc, x, mask=mask)
  end subroutine
]])
  specific(sb_acc_add_dot acc_add_dot_${type} [[
  pure subroutine @name@(acc, x, y, mask)
    type(sb_acc), intent(inout) :: acc
    @T@, intent(in) :: x(..), y(..)
    logical, intent(in), optional :: mask(..)
    call sb_fortran_accumulate(acc, x, y, mask)
  end subroutine
]])
endforeach()

foreach(type ${reals})
  foreach(result round mean norm)
    binding([[
    pure real(@type@) function c_acc_@result@_@type@(acc) bind(c, name="sb_acc_@result@_@type@")
      import
      type(sb_acc), intent(in) :: acc
    end function
]])
    specific(sb_acc_${result}_${type} acc_${result}_${type} [[
  elemental real(@type@) function @name@(acc)
    type(sb_acc), intent(in) :: acc
    @name@ = c_@name@(acc)
  end function
]])
  endforeach()
  foreach(result var std)
    binding([[
    pure real(@type@) function c_acc_@result@_@type@(total, squares, ddof) bind(c, name="sb_acc_@result@_@type@")
      import
      type(sb_acc), intent(in) :: total, squares
      integer(c_size_t), value :: ddof
    end function
]])
    specific(sb_acc_${result}_${type} acc_${result}_${type} [[
  elemental real(@type@) function @name@(total, squares, ddof)
    type(sb_acc), intent(in) :: total, squares
    integer, intent(in) :: ddof
    @name@ = c_@name@(total, squares, int(ddof, c_size_t))
  end function
]])
  endforeach()
endforeach()
