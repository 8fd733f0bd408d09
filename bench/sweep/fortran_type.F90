subroutine NAME(j, what, ours) bind(C)
  use samebits
  use sweep_jobs
  implicit none
  type(job), intent(in) :: j
  integer(c_int), value :: what
  logical(c_bool), value :: ours
  real(KIND), pointer, contiguous :: x(:), y(:), table(:, :), out(:)

  call c_f_pointer(j%out, out, [j%results])
  if (j%lines > 1) then
    call c_f_pointer(j%x, table, merge([j%length, j%lines], [j%lines, j%length], j%step == 1))
    call along(table, merge(1, 2, j%step == 1), out)
    return
  end if
  call c_f_pointer(j%x, x, [j%length * j%step])
  call c_f_pointer(j%y, y, [j%length * j%step])
  call whole(x(::j%step), y(::j%step), out)

contains

  subroutine whole(a, b, c)
    real(KIND), intent(in) :: a(:), b(:)
    real(KIND), intent(out), contiguous :: c(:)
    if (ours) then
      select case (what)
      case (do_sum); c(1) = sb_sum(a)
      case (do_prod); c(1) = sb_prod(a)
      case (do_min); c(1) = sb_min(a)
      case (do_max); c(1) = sb_max(a)
      case (do_mean); c(1) = sb_mean(a)
      case (do_norm); c(1) = sb_norm(a)
      case (do_dot); c(1) = sb_dot(a, b)
      case (do_exp); c = sb_exp(a)
      case (do_log); c = sb_log(a)
      case (do_sin); c = sb_sin(a)
      end select
    else
      select case (what)
      case (do_sum); c(1) = sum(a)
      case (do_prod); c(1) = product(a)
      case (do_min); c(1) = minval(a)
      case (do_max); c(1) = maxval(a)
      case (do_mean); c(1) = sum(a) / size(a)
      case (do_norm); c(1) = norm2(a)
      case (do_dot); c(1) = dot_product(a, b)
      case (do_exp); c = exp(a)
      case (do_log); c = log(a)
      case (do_sin); c = sin(a)
      end select
    end if
  end subroutine

  subroutine along(a, dim, c)
    real(KIND), intent(in), contiguous :: a(:, :)
    integer, intent(in) :: dim
    real(KIND), intent(out), contiguous :: c(:)
    if (ours) then
      if (what == do_sum) c = sb_sum(a, dim)
      if (what == do_prod) c = sb_prod(a, dim)
      if (what == do_min) c = sb_min(a, dim)
      if (what == do_max) c = sb_max(a, dim)
    else
      if (what == do_sum) c = sum(a, dim)
      if (what == do_prod) c = product(a, dim)
      if (what == do_min) c = minval(a, dim)
      if (what == do_max) c = maxval(a, dim)
    end if
  end subroutine
end subroutine
