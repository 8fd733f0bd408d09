! Sums, dots and bins with the same bits on any number of ranks. See docs/mpi.md.
! Compile this file with your own MPI. A communicator is an mpi_f08 one, or an integer.
module samebits_mpi
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use samebits
  implicit none
  private
  public :: sb_mpi_sum, sb_mpi_dot, sb_mpi_merge, sb_mpi_merge_sums

  integer, parameter :: f32 = c_float, f64 = c_double

  ! From samebits/ranks.h.
  integer(c_int), parameter :: words_max = 1
  type, bind(c) :: sb_ranks
    type(c_funptr) :: allreduce
    type(c_ptr) :: context
    integer(c_int) :: size
  end type

  interface sb_mpi_sum
    module procedure sum_f32, sum_f64, sum_f32_handle, sum_f64_handle
  end interface

  interface sb_mpi_dot
    module procedure dot_f32, dot_f64, dot_f32_handle, dot_f64_handle
  end interface

  interface sb_mpi_merge
    module procedure merge_accs, merge_bins, merge_accs_handle, merge_bins_handle
  end interface

  interface sb_mpi_merge_sums
    module procedure merge_sums, merge_sums_handle
  end interface

  interface
    integer(c_int) function c_merge(ranks, accs, n) bind(c, name="sb_ranks_merge")
      import
      type(sb_ranks), intent(in) :: ranks
      type(c_ptr), value :: accs
      integer(c_size_t), value :: n
    end function

    integer(c_int) function c_merge_sums(ranks, accs, n) bind(c, name="sb_ranks_merge_sums")
      import
      type(sb_ranks), intent(in) :: ranks
      type(c_ptr), value :: accs
      integer(c_size_t), value :: n
    end function

    integer(c_int) function c_merge_bins(ranks, queue, bins) bind(c, name="sb_ranks_merge_bins")
      import
      type(sb_ranks), intent(in) :: ranks
      type(c_ptr), value :: queue, bins
    end function

    integer(c_int) function c_refuse_accs() bind(c, name="sb_fortran_refuse_accs")
      import
    end function
  end interface

contains

  integer(c_int) function allreduce(context, words, count, op) bind(c, name="sb_fortran_allreduce")
    type(c_ptr), value :: context
    integer(c_int), value :: count, op
    integer(c_int64_t), intent(inout) :: words(count)
    type(MPI_Comm), pointer :: comm
    integer :: code
    call c_f_pointer(context, comm)
    call MPI_Allreduce(MPI_IN_PLACE, words, int(count), MPI_INTEGER8, &
                       merge(MPI_MAX, MPI_SUM, op == words_max), comm, code)
    allreduce = int(merge(0, code, code == MPI_SUCCESS), c_int)
  end function

  ! An intercommunicator cannot reduce in place, so it counts as having no ranks, and is refused.
  type(sb_ranks) function ranks_of(comm)
    type(MPI_Comm), intent(in), target :: comm
    logical :: inter
    integer :: ranks
    inter = .true.
    ranks = 0
    if (comm /= MPI_COMM_NULL) call MPI_Comm_test_inter(comm, inter)
    if (.not. inter) call MPI_Comm_size(comm, ranks)
    ranks_of = sb_ranks(c_funloc(allreduce), c_loc(comm), int(ranks, c_int))
  end function

  subroutine merge_accs(accs, comm, stat)
    type(sb_acc), intent(inout), contiguous, target :: accs(..)
    type(MPI_Comm), intent(in), target :: comm
    integer, intent(out) :: stat
    if (size(accs) < 0) stat = c_refuse_accs()
    if (size(accs) >= 0) stat = c_merge(ranks_of(comm), c_loc(accs), size(accs, kind=c_size_t))
  end subroutine

  subroutine merge_sums(accs, comm, stat)
    type(sb_acc), intent(inout), contiguous, target :: accs(..)
    type(MPI_Comm), intent(in), target :: comm
    integer, intent(out) :: stat
    if (size(accs) < 0) stat = c_refuse_accs()
    if (size(accs) >= 0) stat = c_merge_sums(ranks_of(comm), c_loc(accs), size(accs, kind=c_size_t))
  end subroutine

  subroutine merge_bins(bins, comm, stat)
    type(sb_bins), intent(inout) :: bins
    type(MPI_Comm), intent(in), target :: comm
    integer, intent(out) :: stat
    stat = c_merge_bins(ranks_of(comm), c_null_ptr, bins%handle)
  end subroutine

  ! A failure gives NaN, which is the mean of nothing.
  subroutine merge_or_nan(acc, comm, products)
    type(sb_acc), intent(inout) :: acc
    type(MPI_Comm), intent(in) :: comm
    logical, intent(in) :: products
    type(sb_acc) :: empty
    integer :: stat
    if (products) call merge_accs(acc, comm, stat)
    if (.not. products) call merge_sums(acc, comm, stat)
    if (stat /= sb_ok) call sb_acc_add(acc, sb_acc_mean_f64(empty))
  end subroutine

  real(f32) function sum_f32(x, comm, mask) result(r)
    real(f32), intent(in) :: x(..)
    type(MPI_Comm), intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    type(sb_acc) :: acc
    call sb_acc_add_array(acc, x, mask)
    call merge_or_nan(acc, comm, products=.false.)
    r = sb_acc_round_f32(acc)
  end function

  real(f64) function sum_f64(x, comm, mask) result(r)
    real(f64), intent(in) :: x(..)
    type(MPI_Comm), intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    type(sb_acc) :: acc
    call sb_acc_add_array(acc, x, mask)
    call merge_or_nan(acc, comm, products=.false.)
    r = sb_acc_round_f64(acc)
  end function

  real(f32) function dot_f32(x, y, comm, mask) result(r)
    real(f32), intent(in) :: x(..), y(..)
    type(MPI_Comm), intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    type(sb_acc) :: acc
    call sb_acc_add_dot(acc, x, y, mask)
    call merge_or_nan(acc, comm, products=.false.)
    r = sb_acc_round_f32(acc)
  end function

  real(f64) function dot_f64(x, y, comm, mask) result(r)
    real(f64), intent(in) :: x(..), y(..)
    type(MPI_Comm), intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    type(sb_acc) :: acc
    call sb_acc_add_dot(acc, x, y, mask)
    call merge_or_nan(acc, comm, products=.true.)
    r = sb_acc_round_f64(acc)
  end function

  ! The same for the integer handles of `use mpi` and mpif.h.

  real(f32) function sum_f32_handle(x, comm, mask) result(r)
    real(f32), intent(in) :: x(..)
    integer, intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    r = sum_f32(x, MPI_Comm(comm), mask)
  end function

  real(f64) function sum_f64_handle(x, comm, mask) result(r)
    real(f64), intent(in) :: x(..)
    integer, intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    r = sum_f64(x, MPI_Comm(comm), mask)
  end function

  real(f32) function dot_f32_handle(x, y, comm, mask) result(r)
    real(f32), intent(in) :: x(..), y(..)
    integer, intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    r = dot_f32(x, y, MPI_Comm(comm), mask)
  end function

  real(f64) function dot_f64_handle(x, y, comm, mask) result(r)
    real(f64), intent(in) :: x(..), y(..)
    integer, intent(in) :: comm
    logical, intent(in), optional :: mask(..)
    r = dot_f64(x, y, MPI_Comm(comm), mask)
  end function

  subroutine merge_accs_handle(accs, comm, stat)
    type(sb_acc), intent(inout), contiguous :: accs(..)
    integer, intent(in) :: comm
    integer, intent(out) :: stat
    call merge_accs(accs, MPI_Comm(comm), stat)
  end subroutine

  subroutine merge_sums_handle(accs, comm, stat)
    type(sb_acc), intent(inout), contiguous :: accs(..)
    integer, intent(in) :: comm
    integer, intent(out) :: stat
    call merge_sums(accs, MPI_Comm(comm), stat)
  end subroutine

  subroutine merge_bins_handle(bins, comm, stat)
    type(sb_bins), intent(inout) :: bins
    integer, intent(in) :: comm
    integer, intent(out) :: stat
    call merge_bins(bins, MPI_Comm(comm), stat)
  end subroutine

end module
