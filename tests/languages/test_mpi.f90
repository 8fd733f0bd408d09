! The module samebits_mpi, with both kinds of communicator, on 3 ranks. Their terms add up to 1.
module checks
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_fortran_env, only: real64
  use samebits
  use samebits_mpi
  implicit none
  real(real64), parameter :: terms(0:2) = [1d30, 1d0, -1d30]
contains
  subroutine with_mpi_f08(rank)
    use mpi_f08
    integer, intent(in) :: rank
    real(real64) :: x(2, 3), sums(2)
    type(sb_acc) :: accs(2, 2)
    type(sb_bins) :: bins
    integer :: stat
    x = terms(rank)
    if (sb_mpi_sum(x, MPI_COMM_WORLD) /= 6) error stop 1
    if (sb_mpi_sum(real(x(1, :)), MPI_COMM_WORLD, mask=[.true., .false., .true.]) /= 2) error stop 2
    if (sb_mpi_dot(x, 0 * x + 2, MPI_COMM_WORLD) /= 12) error stop 3
    if (sb_mpi_dot(real(x), real(0 * x + 2), MPI_COMM_WORLD) /= 12) error stop 4
    ! A mistake on one rank is NaN on all.
    if (.not. ieee_is_nan(sb_mpi_dot(x, x(:, :merge(2, 3, rank == 1)), MPI_COMM_WORLD))) error stop 5
    if (.not. ieee_is_nan(sb_mpi_sum(x, MPI_COMM_NULL))) error stop 6

    accs = terms(rank)
    call sb_mpi_merge(accs(1, :), MPI_COMM_WORLD, stat)
    if (stat /= sb_ok .or. any(sb_acc_round_f64(accs(1, :)) /= 1)) error stop 7
    call sb_mpi_merge_sums(accs(2, 1), MPI_COMM_WORLD, stat)
    if (stat /= sb_ok .or. any(sb_acc_round_f64(accs(2, :)) /= [1d0, terms(rank)])) error stop 8

    call assumed_size(x, accs)

    if (rank /= 2) call sb_bins_new(bins, 2, stat)
    call sb_mpi_merge(bins, MPI_COMM_WORLD, stat)
    if (stat /= sb_err_argument) error stop 9
    call sb_bins_new(bins, 2, stat)
    call sb_bins_add(bins, x(1, :), [2, 1, 2], stat)
    call sb_mpi_merge(bins, MPI_COMM_WORLD, stat)
    call sb_bins_round(bins, sums, stat)
    if (any(sums /= [1, 2])) error stop 10
    call sb_bins_free(bins)
  end subroutine

  subroutine assumed_size(x, accs)
    use mpi_f08
    real(real64), intent(in) :: x(*)
    type(sb_acc), intent(inout) :: accs(*)
    integer :: stat
    if (.not. ieee_is_nan(sb_mpi_sum(x, MPI_COMM_WORLD))) error stop 17
    call sb_mpi_merge(accs, MPI_COMM_WORLD, stat)
    if (stat /= sb_err_argument .or. index(sb_last_error(), "accs has assumed size") == 0) error stop 18
  end subroutine

  subroutine with_mpi(rank)
    use mpi
    integer, intent(in) :: rank
    real(real64) :: x(3), sums(1)
    type(sb_acc) :: accs(2)
    type(sb_bins) :: bins
    integer :: stat
    x = terms(rank)
    if (sb_mpi_sum(x, MPI_COMM_WORLD) /= 3 .or. sb_mpi_sum(x(1), MPI_COMM_SELF) /= x(1)) error stop 11
    if (sb_mpi_sum(real(x), MPI_COMM_WORLD) /= 3) error stop 12
    if (sb_mpi_dot(x, 0 * x + 2, MPI_COMM_WORLD, mask=.true.) /= 6) error stop 13
    if (sb_mpi_dot(real(x), [1., 2., 3.], MPI_COMM_WORLD) /= 6) error stop 14
    accs = terms(rank)
    call sb_mpi_merge(accs, MPI_COMM_WORLD, stat)
    call sb_mpi_merge_sums(accs, MPI_COMM_WORLD, stat)
    if (any(sb_acc_round_f64(accs) /= 3)) error stop 15
    call sb_bins_new(bins, 1, stat)
    call sb_bins_add(bins, x, [1, 1, 1], stat)
    call sb_mpi_merge(bins, MPI_COMM_WORLD, stat)
    call sb_bins_round(bins, sums, stat)
    if (sums(1) /= 3) error stop 16
    call sb_bins_free(bins)
  end subroutine
end module

program test_mpi
  use checks
  use mpi_f08
  implicit none
  integer :: rank
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call with_mpi_f08(rank)
  call with_mpi(rank)
  call MPI_Finalize()
end program
