! MKL's names as its module binds them, and an older routine with no interface at all.
program mkl
  use, intrinsic :: iso_c_binding
  implicit none
  interface
    subroutine make_in_c(a) bind(c)
      import
      integer(c_intptr_t) :: a
    end subroutine
    real(c_double) function corner_seen_from_c(a) bind(c)
      import
      integer(c_intptr_t) :: a
    end function
    integer(c_int) function mv(op, alpha, a, descr, x, beta, y) bind(c, name='MKL_SPARSE_D_MV')
      import
      integer(c_int) :: op, descr(3)
      integer(c_intptr_t) :: a
      real(c_double) :: alpha, beta, x(*), y(*)
    end function
    integer(c_int) function spmm(op, a, b, c) bind(c, name='MKL_SPARSE_SPMM')
      import
      integer(c_int) :: op
      integer(c_intptr_t) :: a, b, c
    end function
  end interface
  integer(c_int), parameter :: as_it_is = 10, general(3) = [20, 0, 0]
  integer(c_intptr_t) :: a, square
  real(c_double) :: y(2) = 1, z(2)

  call make_in_c(a)
  if (mv(as_it_is, 2d0, a, general, [1d0, 2d0], 1d0, y) /= 0) stop 1
  if (spmm(as_it_is, a, a, square) /= 0) stop 2
  call mkl_dcsrgemv('N', 2, [2d0, 1d0, 4d0], [1, 3, 4], [1, 2, 2], y, z)
  print '(5(i0, 1x))', int([y, corner_seen_from_c(square), z])
end program
