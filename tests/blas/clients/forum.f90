! A program on the standard's Fortran 95 module. It stops at the first wrong result.
program forum
  use blas_sparse
  implicit none
  interface
    integer function rows_seen_from_c(a) bind(c)
      integer, value :: a
    end function
  end interface
  integer :: a, istat, count
  double precision :: x(3), y(6), b(3, 2), c(3, 2)
  complex :: z(2), w(2)

  ! [2 0 0; 1 4 0; 3 5 8], put in by entry, row and column.
  call duscr_begin(3, 3, a, istat)
  call ussp(a, blas_lower_triangular, istat)
  call ussp(a, blas_repeated_indices, istat)
  call require(istat == 0, 'ussp')
  call uscr_insert_entry(a, 4d0, 2, 2, istat)
  call uscr_insert_col(a, 1, [2d0, 1d0], [1, 2], istat)
  call uscr_insert_row(a, 3, [3d0, 5d0], [1, 2], istat)
  call uscr_insert_entries(a, [7d0, 1d0], [3, 3], [3, 3], istat)
  call uscr_end(a, istat)
  call usgp(a, blas_num_nonzeros, count)
  call require(count == 6 .and. rows_seen_from_c(a) == 3, 'usgp')

  x = [1, 2, 3]
  y = 1
  call usmv(a, x, y(::2), istat)
  call require(istat == 0 .and. all(y == [3, 1, 10, 1, 38, 1]), 'usmv')
  call usmv(a, x(:2), y, istat)
  call require(istat == -1, 'a short x')
  x = [2, 9, 37]
  call ussv(a, x, istat, alpha=2d0)
  call require(all(x == [2, 4, 6]), 'ussv')
  b = reshape([1, 2, 3, 0, 1, 0], shape(b))
  c = 0
  call usmm(a, b, c, istat, blas_trans)
  call require(all(c(:, 1) == [13, 23, 24]) .and. all(c(:, 2) == [1, 4, 0]), 'usmm')
  call ussm(a, c, istat, transt=blas_trans)
  call require(all(c == b), 'ussm')
  call usds(a, istat)
  call usds(a, istat)
  call require(istat == -1, 'a second usds')

  ! One block [1 2i; 0 3], and a clique that adds 1 at (2, 1).
  call cuscr_block_begin(1, 1, 2, 2, a, istat)
  call uscr_insert_block(a, reshape([(1., 0.), (0., 0.), (0., 2.), (3., 0.)], [2, 2]), 1, 1, istat)
  call uscr_insert_clique(a, reshape([(1., 0.)], [1, 1]), [2], [1], istat)
  call uscr_end(a, istat)
  z = [(1., 0.), (0., 1.)]
  w = 0
  call usmv(a, z, w, istat, blas_conj_trans)
  call require(all(w == [(1., 1.), (0., 1.)]), 'a complex usmv')
  call usds(a, istat)

  call require(usdot(z, [2, 1], w) == (-1., 2.), 'usdot')
  call require(usdot(z, [2, 1], w, blas_conj) == (1., 0.), 'a conjugated usdot')
  y = [1, 2, 3, 4, 5, 6]
  call usaxpy([1d0, 1d0], [6, 6], y, 2d0)
  call usgz(y, x, [6, 1, 2])
  call ussc(x(:1), y, [1])
  call require(all(x == [10, 1, 2]) .and. all(y == [10, 0, 3, 4, 5, 0]), 'level 1')
  print '(a)', 'all is well'
contains
  subroutine require(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print '(2a)', 'wrong: ', what
    stop 1
  end subroutine
end program
