! Our module and the intrinsics, on the arrays of a job (job.h), for real32 and real64.
module sweep_jobs
  use, intrinsic :: iso_c_binding
  implicit none
  type, bind(C) :: job
    integer(c_int) :: family, op, type, result
    type(c_ptr) :: x, y, z, out, key
    integer(c_size_t) :: lines, length, stride, step, results, out_stride, out_step
  end type
  ! In the order of fortran.c.
  enum, bind(C)
    enumerator :: do_sum, do_prod, do_min, do_max, do_mean, do_norm, do_dot, do_exp, do_log, do_sin
  end enum
end module

#define NAME fortran_f32
#define KIND c_float
#include "fortran_type.F90"
#undef NAME
#undef KIND
#define NAME fortran_f64
#define KIND c_double
#include "fortran_type.F90"
