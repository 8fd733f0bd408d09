! The module against the oracle.
program test_fortran
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: int64, real32, real64
  use samebits
  implicit none

  interface
    subroutine fill(x, n, kind) bind(c)
      import
      real(c_double) :: x(*)
      integer(c_int), value :: n, kind
    end subroutine

    real(c_double) function c_exact(name, x, y, n, ddof) bind(c, name="exact")
      import
      character(kind=c_char) :: name(*)
      real(c_double) :: x(*), y(*)
      integer(c_int), value :: n, ddof
    end function
  end interface

  type particle
    real(real64) :: mass, charge
    integer :: key
    logical :: kept
  end type

  real(real64) :: a(9, 8, 7), b(9, 8, 7)
  logical :: m(9, 8, 7)
  integer :: kind, i

  m = reshape([(mod(i * i, 7) < 3, i=1, size(m))], shape(m))
  do kind = 0, 19
    call fill(a, size(a), kind)
    call fill(b, size(b), 20)
    call reductions(a, b, m)
    call reductions(a(8:1:-3, 2:, ::2), b(1:3, 7:1:-1, 4:7), m(2:6:2, :7, 7:1:-2))
  end do
  do i = -1, 2
    call reductions(a(:, 3:i, :), b(:, 3:i, :), m(:, 3:i, :))
    call expect(all(sb_sum(b(3:i, :, :), 1) == 0) .and. all(sb_sum(b(:, :, 3:i), 3) == 0), "empty")
    if (i /= 1) call expect(sb_sum(b(:, :, 3:i), m(:, :, 3:i)) == 0, "empty at the end")
    call expect(size(sb_cumsum(b(3:i, 1, 1))) + &
                size(sb_exp(b(3:i, :, 1))) + size(sb_sum(b(:, 3:i, 1), 1)) == 0, "no results")
  end do
  call long_masks()
  call other_types_and_ranks()
  call mistakes()
  call assumed_size(b, b, m)
  call components()
  call made_by_intrinsics()
  call functions()
  call accumulators()
  call keyed_sums()

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop what
  end subroutine

  elemental logical function same(x, y)
    real(real64), intent(in) :: x, y
    same = transfer(x, 0_int64) == transfer(y, 0_int64)
  end function

  subroutine check(name, got, x, y, ddof)
    character(*), intent(in) :: name
    real(real64), intent(in) :: got, x(:)
    real(real64), intent(in), optional :: y(:)
    integer, intent(in), optional :: ddof
    real(real64) :: first(size(x)), second(size(x))
    integer :: lost
    first = x
    lost = 0
    if (present(y)) second = y
    if (present(ddof)) lost = ddof
    call expect(same(got, c_exact(name//c_null_char, first, second, size(x), lost)), name)
  end subroutine

  subroutine reductions(x, y, mask)
    real(real64), intent(in) :: x(:, :, :), y(:, :, :)
    logical, intent(in) :: mask(:, :, :)
    real(real64), allocatable :: sums(:, :), stds(:, :), dots(:, :), prefixes(:, :, :)
    type(sb_acc) :: acc
    integer :: i, j
    call check("sum", sb_sum(x), [x])
    call check("prod", sb_prod(x), [x])
    call check("norm", sb_norm(x, .true.), [x])
    call check("mean", sb_mean(x, mask), pack(x, mask))
    call check("var", sb_var(x, mask, ddof=1), pack(x, mask), ddof=1)
    call check("std", sb_std(x), [x])
    call check("min", sb_min(x, mask), pack(x, mask))
    call check("max", sb_max(x, mask=.false.), pack(x, .false.))
    call check("dot", sb_dot(x, y, mask), pack(x, mask), pack(y, mask))
    call sb_acc_add_dot(acc, x, y, mask)
    call check("dot", sb_acc_round_f64(acc), pack(x, mask), pack(y, mask))

    sums = sb_sum(x, 1)
    stds = sb_std(x, dim=2, mask=mask, ddof=2)
    dots = sb_dot(x, y, 3)
    prefixes = sb_cumsum(x, 2, mask)
    call expect(all([shape(sums), shape(stds), shape(dots)] == &
                    [shape(sum(x, 1)), shape(sum(x, 2)), shape(sum(x, 3))]), "shapes")
    do i = 1, 3
      call check("std", stds(i, 4), pack(x(i, :, 4), mask(i, :, 4)), ddof=2)
      do j = 1, size(x, 2)
        call check("sum", sums(j, i), x(:, j, i))
        call check("dot", dots(i, j), x(i, j, :), y(i, j, :))
        call check("sum", prefixes(i, j, 2), pack(x(i, :j, 2), mask(i, :j, 2)))
      end do
    end do
  end subroutine

  subroutine long_masks()
    integer :: x(5001, 3)
    logical :: mask(5001, 3)
    x = reshape([(i, i=1, size(x))], shape(x))
    mask = mod(x * x, 11) < 5
    call expect(sb_sum(x, mask) == sum(x, mask), "a dense mask")
    call expect(all(sb_sum(x(2:, :), 1, mask(:5000, :)) == sum(x(2:, :), 1, mask(:5000, :))), "one with gaps")
  end subroutine

  subroutine other_types_and_ranks()
    real(real32) :: deep(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3)
    deep = 0.1
    call expect(all([sb_sum(deep, 15)] == 0.3) .and. sb_sum(deep) == 0.6, "rank 15")
    call expect(sb_sum(2.5) == 2.5, "a scalar")
    call expect(sb_sum([huge(0), huge(0)]) == 2_int64 * huge(0), "integer sum")
    call expect(sb_mean([huge(0_int64), huge(0_int64)]) == 2d0**63, "integer mean")
    call expect(sb_min([3, -4]) == -4 .and. sb_norm([3, 4]) == 5, "integer min and norm")
    call expect(all(sb_cumsum([1, 2, 3], mask=[.true., .false., .true.]) == [1, 1, 4]), "integer cumsum")
  end subroutine

  subroutine refused(failed, words)
    logical, intent(in) :: failed
    character(*), intent(in) :: words
    call expect(failed, words)
    call expect(index(sb_last_error(), words) > 0, sb_last_error())
  end subroutine

  subroutine mistakes()
    type(sb_acc) :: acc
    call refused(all(ieee_is_nan(sb_sum(b, 4))), "dim is 4, but x has rank 3")
    call refused(sb_max([1, 2], 0) + 1 == -huge(0), "dim is 0")
    call refused(ieee_is_nan(sb_sum(b, m(:, :, 1))), "mask has rank 2; it needs 3")
    call refused(ieee_is_nan(sb_dot(b, b(2:, :, :))), "dimension 1 of y has extent 8; it needs 9")
    call refused(ieee_is_nan(sb_var(b, ddof=-1)), "ddof is negative")
    call refused(all(ieee_is_nan(sb_pow(b, b(:, :, 2:)))), "dimension 3 of y")
    call sb_acc_add_array(acc, b, m(:, 2:, :))
    call refused(ieee_is_nan(sb_acc_round_f64(acc)), "dimension 2 of mask")
  end subroutine

  subroutine assumed_size(x, table, mask)
    real(real64) :: x(*), table(9, *), sums(2)
    logical :: mask(*)
    type(sb_acc) :: acc
    integer :: stat
    call refused(ieee_is_nan(sb_sum(x)), "x has assumed size")
    call refused(ieee_is_nan(sb_dot(x(:5), x)), "of y has extent 0")
    call refused(ieee_is_nan(sb_max(table)), "x has assumed size")
    call refused(all(ieee_is_nan(sb_cumsum(x(:5), mask))), "of mask has extent 0")
    call sb_acc_add_array(acc, x)
    call refused(ieee_is_nan(sb_acc_round_f64(acc)), "x has assumed size")
    call sb_scatter_sum(x, [integer ::], sums, stat)
    call refused(stat == sb_err_argument, "x has assumed size")
    call sb_scatter_sum(x(:0), [integer ::], table, stat)
    call refused(stat == sb_err_argument, "sums has assumed size")
    call check("sum", sb_sum(table(:, :2)), x(:18))
  end subroutine

  subroutine components()
    type(particle), target :: p(4)
    real(real64), pointer :: charge(:)
    integer, pointer :: key(:)
    logical, pointer :: kept(:)
    p = [(particle(100 * i, i, 1 + mod(i, 2), i > 1), i=1, 4)]
    charge => p%charge
    key => p%key
    kept => p%kept
    call expect(sb_sum(p%charge, p%kept) == 9 .and. sb_sum(charge(2:)) == 9, "components")
    call pointers_from_elsewhere(charge, key, kept)
  end subroutine

  ! Each call is right or is refused.
  subroutine pointers_from_elsewhere(x, key, kept)
    real(real64), pointer :: x(:)
    integer, pointer :: key(:)
    logical, pointer :: kept(:)
    real(real64) :: plain(4), sums(2)
    integer :: stat
    plain = x
    call expect(sb_sum((x)) == 10 .and. sb_sum(x, 1) == 10 .and. sb_sum(x(2:), 1) == 9, "sums of pointers")
    call expect(all(sb_cumsum(x(4:1:-1)) == [4, 7, 9, 10]) .and. all(sb_exp2(x(2:)) == [4, 8, 16]), "arrays")
    call refused(ieee_is_nan(sb_sum(x(2:))), "x looks like a pointer to a component")
    call refused(all(ieee_is_nan(sb_pow(plain, x))), "y looks like a pointer")
    call refused(ieee_is_nan(sb_sum(plain, kept)), "mask looks like a pointer")
    call sb_scatter_sum(plain, key, sums, stat)
    call refused(stat == sb_err_argument, "key looks like a pointer")
    call sb_scatter_sum(plain, (key), x(2:3), stat)
    call refused(stat == sb_err_argument .and. all(x == plain), "sums looks like a pointer")
  end subroutine

  ! gfortran leaves part of such an array's descriptor unset.
  subroutine made_by_intrinsics()
    real(real64), allocatable :: x(:), y(:, :)
    x = pack(b, m)
    y = reshape(b, [72, 7])
    call check("dot", sb_dot(x, x), pack(b, m), pack(b, m))
    call check("sum", sb_sum(y), [b])
  end subroutine

  subroutine functions()
    real(real64) :: whole(5, 8, 7), each(5, 8, 7, 1), v(4)
    call expect(transfer(sb_exp(1e-6), 0) == int(z"3f800008") .and. sb_pow(19d0, 2d0) == 361, "scalars")
    call expect(transfer(sb_div(49.5, 50.), 0) == int(z"3f7d70a4"), "division")
    call expect(sb_fma(1 + 2d0**(-27), 1 + 2d0**(-27), -1 - 2d0**(-26)) == 2d0**(-54), "fma")
    whole = sb_atan2(sb_sin(b(::2, :, :)), 0.5d0)
    each = sb_atan2(sb_sin(reshape(b(::2, :, :), shape(each))), 0.5d0)
    call expect(all(same(whole, each(:, :, :, 1))), "arrays and elements")
    v = [1, 2, 3, 4]
    v = sb_exp2(v(4:1:-1))
    call expect(all(v == [16, 8, 4, 2]) .and. all(sb_pow(2d0, v(3:)) == [16, 4]), "in place")
  end subroutine

  subroutine accumulators()
    real(real64), parameter :: terms(0:2) = [1d300, 1d0, -1d300]
    type(sb_acc) :: total, two(2), squares
    integer :: k
    total = 0.5
    two = 0
    !$omp parallel do reduction(+:total, two) num_threads(3) schedule(dynamic, 7)
    do k = 1, 3000
      total = total + terms(mod(k, 3))
      call sb_acc_add(two(1), terms(mod(k, 3)))
      two(2) = k + two(2) - 1
    end do
    call expect(all(sb_acc_round_f64([total, two]) == [1000.5d0, 1000d0, 4498500d0]), "parallel do")
    call expect(all(sb_acc_count(two) == [3000, 6000]), "counts")
    !$omp parallel sections reduction(-:total) num_threads(2)
    total = total - 1d300 - 0.5
    !$omp section
    call sb_acc_sub(total, -1d300)
    !$omp end parallel sections
    !$omp teams distribute reduction(+:total) num_teams(2)
    do k = 1, 3
      call sb_acc_add_product(total, terms(k - 1), 2d0)
    end do
    call expect(sb_acc_round_f32(total + two(1)) == 2002, "sections and teams")

    call sb_acc_init(total)
    call sb_acc_add_array(total, b(:, ::2, :))
    call sb_acc_add_dot(squares, b(:, ::2, :), b(:, ::2, :))
    call check("var", sb_acc_var_f64(total, squares, 1), [b(:, ::2, :)], ddof=1)
    call check("mean", sb_acc_mean_f64(total), [b(:, ::2, :)])
  end subroutine

  subroutine keyed_sums()
    real(real64) :: sums(9, 4), line(6)
    integer(int64) :: counts(2)
    integer :: key(8), stat, k
    type(sb_bins) :: bins, more
    key = [3, 1, 0, 3, 4, 99, 1, 3]
    line = 7
    call sb_scatter_sum([-2.9d20, 5d0, 1d0, 2.9d20], [3, 1, 3, 3], line(5:1:-2), stat)
    call expect(stat == sb_ok .and. all(line == [1, 7, 0, 7, 5, 7]), "a vector")
    call sb_scatter_sum([1, 2, 4], [2_int64, 1_int64, 2_int64], counts, stat)
    call expect(all(counts == [2, 5]), "integers")
    call sb_scatter_sum(b(1, :5, 1), key(:5), line, stat)
    call refused(stat == sb_err_range .and. line(2) == 7, "a key is outside 1 to 6")
    call sb_scatter_sum(b(1, 4:, 1), key(4:), line, stat)
    call refused(stat == sb_err_range .and. line(2) == 7, "a key is outside 1 to 6")
    call sb_scatter_sum(b(1, :, 1), key(4:), line, stat)
    call refused(stat == sb_err_argument, "x must be x(n)")
    call sb_scatter_sum(b(:, :, 1), key, sums, stat, mask=key > 0 .and. key < 5)
    do k = 1, 4
      call check("sum", sums(2, k), pack(b(2, :, 1), key == k))
    end do

    call sb_bins_add(bins, b(:, :, 1), key, stat)
    call refused(stat == sb_err_argument, "needs sb_bins_new")
    call sb_bins_new(bins, 4, stat, width=9)
    call sb_bins_new(more, 3, stat, width=9)
    call sb_bins_add(bins, b(:, :, 1), key, stat, mask=key > 0 .and. key < 5)
    call sb_bins_add(more, b(:, :, 2), key, stat)
    call refused(stat == sb_err_range, "a key is outside 1 to 3")
    call sb_bins_add(more, b(:, :, 2), key, stat, mask=key == 3)
    call sb_bins_merge(bins, more, stat)
    call sb_bins_round(bins, line, stat)
    call refused(stat == sb_err_argument, "4 keys, of width 9")
    call sb_bins_round(bins, sums, stat)
    call check("sum", sums(5, 3), [pack(b(5, :, 1), key == 3), pack(b(5, :, 2), key == 3)])
    call sb_bins_free(bins)
    call sb_bins_free(more)
  end subroutine
end program
