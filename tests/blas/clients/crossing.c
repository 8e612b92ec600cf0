/* The C side of the Fortran programs, which pass handles to it and take them from it. */
#include <blas_sparse.h>
#include <mkl_spblas.h>

int rows_seen_from_c(blas_sparse_matrix a);
void make_in_c(sparse_matrix_t *a);
double corner_seen_from_c(const sparse_matrix_t *a);

int rows_seen_from_c(blas_sparse_matrix a)
{
    return BLAS_usgp(a, blas_num_rows);
}

/* [2 1; 0 4] */
void make_in_c(sparse_matrix_t *a)
{
    static MKL_INT starts[] = {0, 2, 3}, columns[] = {0, 1, 1};
    static double values[] = {2, 1, 4};
    mkl_sparse_d_create_csr(a, SPARSE_INDEX_BASE_ZERO, 2, 2, starts, starts + 1, columns, values);
}

double corner_seen_from_c(const sparse_matrix_t *a)
{
    double dense[4] = {0};
    mkl_sparse_d_convert_dense(*a, (struct matrix_descr){.type = SPARSE_MATRIX_TYPE_GENERAL},
                               SPARSE_LAYOUT_ROW_MAJOR, 2, dense);
    return dense[1];
}
