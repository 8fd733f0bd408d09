# Each operator has a procedure for the whole of x, and one along `dim`.
set(cumsum_family TOTAL)
set(cumsum_takes ONE)
foreach(type ${reals} ${integers})
  declare(T ${type})
  foreach(op ${all_operators} cumsum)
    if(NOT ${op}_family MATCHES "TOTAL|MEAN|MOMENT|EXTREME")
      continue()
    endif()
    set(R ${T})
    if(type IN_LIST integers AND ${op}_family MATCHES "MEAN|MOMENT")
      set(R "real(f64)")
    elseif(type IN_LIST integers AND ${op}_family MATCHES TOTAL)
      set(R "integer(i64)")
    endif()
    foreach(variable y y_declared ddof ddof_declared)
      set(${variable} "")
    endforeach()
    set(passed "mask=mask")
    if(${op}_takes STREQUAL TWO)
      set(y ", y")
      set(y_declared "\n    ${T}, intent(in) :: y(..)")
      string(APPEND passed ", y=y")
    elseif(${op}_takes STREQUAL DDOF)
      set(ddof ", ddof")
      set(ddof_declared "\n    integer, intent(in), optional :: ddof")
      string(APPEND passed ", ddof=ddof")
    endif()

    foreach(rank RANGE ${most_rank})
      shapes(${rank})
      set(shape "")
      if(op STREQUAL cumsum)
        set(shape "${whole}")
        set(reduced "${whole}")
      endif()
      if(rank EQUAL 1 OR NOT op STREQUAL cumsum)
        specific(sb_${op} ${op}_${type}_${rank} [[
  pure function @name@(x@y@, mask@ddof@) result(r)
    @T@, intent(in) :: x@colons@@y_declared@
    logical, intent(in), optional :: mask(..)@ddof_declared@
    @R@ :: r@shape@
    call sb_fortran_reduce(op_@op@, x, r, @passed@)
  end function
]])
      endif()
      if(rank GREATER 0)
        specific(sb_${op} ${op}_along_${type}_${rank} [[
  pure function @name@(x@y@, dim, mask@ddof@) result(r)
    @T@, intent(in) :: x@colons@@y_declared@
    integer, intent(in) :: dim
    logical, intent(in), optional :: mask(..)@ddof_declared@
    @R@ :: r@reduced@
    call sb_fortran_reduce(op_@op@, x, r, dim=dim, @passed@)
  end function
]])
      endif()
    endforeach()
  endforeach()
endforeach()
