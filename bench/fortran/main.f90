! Times the Fortran module beside the intrinsics, on one thread, and prints a Markdown table.
program bench
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use samebits
  implicit none
  character(*), parameter :: names(*) = [character(24) :: "sum", "sum, stride 2", "sum, dim 1", &
    "sum, dim 2", "sum, mask", "dot", "exp of an array", "exp in a loop", "sb_acc_add", "acc = acc + x", "keyed sum", &
    "sum, dim 1, section", "exp of a section"]
  real(real64), allocatable :: x(:, :), y(:, :), z(:, :)
  logical, allocatable :: mask(:, :)
  integer, allocatable :: key(:)
  real(real64), volatile :: sink
  real(real64) :: ours, plain
  integer :: side, job, i

  if (sb_set_threads(1) /= sb_ok) error stop sb_last_error()
  print "(a)", "| case | elements | ns an element | time / intrinsic |", "|---|--:|--:|--:|"
  side = 4
  do while (side <= 1024)
    allocate (x(side, side), y(side, side), z(side, side))
    call random_number(x)
    call random_number(y)
    mask = y < 0.5
    key = [(1 + mod(7 * i, side), i=1, side**2)]
    do job = 1, size(names)
      ours = nanoseconds(.true.)
      plain = nanoseconds(.false.)
      print "('| ', a, ' | ', i0, ' | ', f6.2, ' | ', f6.2, ' |')", trim(names(job)), side**2, ours, ours / plain
    end do
    deallocate (x, y, z)
    side = side * 16
  end do

contains

  real(real64) function nanoseconds(exactly) result(best)
    logical, intent(in) :: exactly
    integer(int64) :: start, finish, rate
    integer :: round, k, calls
    calls = max(1, 20000 / side**2)
    best = huge(best)
    do round = 1, 15
      call system_clock(start, rate)
      do k = 1, calls
        if (exactly) call exact()
        if (.not. exactly) call usual()
      end do
      call system_clock(finish)
      best = min(best, 1d9 * real(finish - start, real64) / real(rate * calls * side**2, real64))
    end do
  end function

  subroutine exact()
    type(sb_acc) :: acc
    integer :: j, k
    select case (job)
    case (1); sink = sb_sum(x)
    case (2); sink = sb_sum(x(::2, :)) + sb_sum(x(2::2, :))
    case (3); z(:, 1) = sb_sum(x, 1)
    case (4); z(:, 1) = sb_sum(x, 2)
    case (5); sink = sb_sum(x, mask)
    case (6); sink = sb_dot(x, y)
    case (7); z = sb_exp(x)
    case (8)
      do concurrent(k=1:side, j=1:side)
        z(j, k) = sb_exp(x(j, k))
      end do
    case (9, 10)
      do k = 1, side
        do j = 1, side
          if (job == 9) call sb_acc_add(acc, x(j, k))
          if (job == 10) acc = acc + x(j, k)
        end do
      end do
    case (11); call keyed(x, z, .true.)
    case (12); z(:, 1) = sb_sum(x(:side, :), 1)
    case (13); z = sb_exp(x(:side, :))
    end select
  end subroutine

  subroutine usual()
    select case (job)
    case (1, 9, 10); sink = sum(x)
    case (2); sink = sum(x(::2, :)) + sum(x(2::2, :))
    case (3, 12); z(:, 1) = sum(x, 1)
    case (4); z(:, 1) = sum(x, 2)
    case (5); sink = sum(x, mask)
    case (6); sink = sum(x * y)
    case (7, 8, 13); z = exp(x)
    case (11); call keyed(x, z, .false.)
    end select
  end subroutine

  subroutine keyed(values, sums, exactly)
    real(real64) :: values(side**2), sums(side)
    logical, intent(in) :: exactly
    integer :: k, stat
    if (exactly) then
      call sb_scatter_sum(values, key, sums, stat)
    else
      sums = 0
      do k = 1, side**2
        sums(key(k)) = sums(key(k)) + values(k)
      end do
    end if
  end subroutine
end program
