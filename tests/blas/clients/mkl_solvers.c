/* A program that uses MKL's solvers, and no other part of MKL, on a sum that Weft has made. */
#include <mkl_solvers_ee.h>
#include <mkl_sparse_qr.h>
#include <stdio.h>

int main(void)
{
    MKL_INT starts[] = {0, 2, 4, 5}, columns[] = {0, 1, 0, 1, 2}, options[128], found = 0;
    double values[] = {2, 1, 1, 2, 1}, b[] = {8, 10, 6}, x[3], largest, residual;
    struct matrix_descr general = {.type = SPARSE_MATRIX_TYPE_GENERAL};
    sparse_operation_t plain = SPARSE_OPERATION_NON_TRANSPOSE;
    sparse_matrix_t half, a;
    if (mkl_sparse_d_create_csr(&half, SPARSE_INDEX_BASE_ZERO, 3, 3, starts, starts + 1, columns,
                                values) ||
        mkl_sparse_d_add(plain, half, 1, half, &a) || mkl_sparse_qr_reorder(a, general) ||
        mkl_sparse_d_qr_factorize(a, NULL) ||
        mkl_sparse_d_qr_solve(plain, a, NULL, SPARSE_LAYOUT_ROW_MAJOR, 1, x, 1, b, 1))
        return 1;
    printf("%.4f %.4f %.4f", x[0], x[1], x[2]);
#ifdef WITH_EIGENVALUES
    mkl_sparse_ee_init(options);
    if (mkl_sparse_d_ev("L", options, a, general, 1, &found, &largest, x, &residual))
        return 2;
    printf(" %.4f", largest);
#endif
    return mkl_sparse_destroy(a) || mkl_sparse_destroy(half);
}
