/* The entry points of include/blas_sparse.h. */
#include "blas/standard/standard.h"

#define ENTER(work) (blas_leave(blas_enter(__func__) ? (work) : GrB_PANIC) == GrB_SUCCESS ? 0 : -1)

#define VECTORS(X) ((struct indexed){field_named(*#X), nz, x, indx, y, incy, index_base})
#define CALL(X, ...) ((struct standard_call){*#X, __VA_ARGS__})
#define EACH(indices) ((struct index_list){indices, 1})
#define ONLY(index) ((struct index_list){&(index), 0})
#define PATCH ((struct patch){val, row_stride, col_stride})
#define EVEN(count, size) ((struct blocks_given){count, size, NULL, false})
#define LISTED(count, sizes) ((struct blocks_given){count, 0, sizes, true})

/* The wrappers of the header's routines. AT turns a Scalar into its address. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ROUTINES(X, Item, Scalar, AT)                                                             \
    int BLAS_##X##usdot(enum blas_conj_type conj, int nz, const Item *x, const int *indx,         \
                        const Item *y, int incy, Item *r, enum blas_base_type index_base)         \
    {                                                                                             \
        return ENTER(standard_dot(VECTORS(X), conj, r));                                          \
    }                                                                                             \
    int BLAS_##X##usaxpy(int nz, Scalar alpha, const Item *x, const int *indx, Item *y, int incy, \
                         enum blas_base_type index_base)                                          \
    {                                                                                             \
        return ENTER(standard_indexed(VECTORS(X), INDEXED_ADD, AT alpha));                        \
    }                                                                                             \
    int BLAS_##X##usga(int nz, const Item *y, int incy, Item *x, const int *indx,                 \
                       enum blas_base_type index_base)                                            \
    {                                                                                             \
        return ENTER(standard_indexed(VECTORS(X), INDEXED_GATHER, NULL));                         \
    }                                                                                             \
    int BLAS_##X##usgz(int nz, Item *y, int incy, Item *x, const int *indx,                       \
                       enum blas_base_type index_base)                                            \
    {                                                                                             \
        return ENTER(standard_indexed(VECTORS(X), INDEXED_CLEAR, NULL));                          \
    }                                                                                             \
    int BLAS_##X##ussc(int nz, const Item *x, Item *y, int incy, const int *indx,                 \
                       enum blas_base_type index_base)                                            \
    {                                                                                             \
        return ENTER(standard_indexed(VECTORS(X), INDEXED_SCATTER, NULL));                        \
    }                                                                                             \
    int BLAS_##X##usmv(enum blas_trans_type transa, Scalar alpha, blas_sparse_matrix A,           \
                       const Item *x, int incx, Item *y, int incy)                                \
    {                                                                                             \
        return ENTER(standard_on_vectors(CALL(X, false, transa, AT alpha, A, x, incx, y, incy))); \
    }                                                                                             \
    int BLAS_##X##ussv(enum blas_trans_type transt, Scalar alpha, blas_sparse_matrix T, Item *x,  \
                       int incx)                                                                  \
    {                                                                                             \
        return ENTER(standard_on_vectors(CALL(X, true, transt, AT alpha, T, x, incx, NULL, 0)));  \
    }                                                                                             \
    int BLAS_##X##usmm(enum blas_order_type order, enum blas_trans_type transa, int nrhs,         \
                       Scalar alpha, blas_sparse_matrix A, const Item *b, int ldb, Item *c,       \
                       int ldc)                                                                   \
    {                                                                                             \
        return ENTER(standard_on_matrices(CALL(X, false, transa, AT alpha, A, b, ldb, c, ldc),    \
                                          order, nrhs));                                          \
    }                                                                                             \
    int BLAS_##X##ussm(enum blas_order_type order, enum blas_trans_type transt, int nrhs,         \
                       Scalar alpha, blas_sparse_matrix T, Item *b, int ldb)                      \
    {                                                                                             \
        return ENTER(standard_on_matrices(CALL(X, true, transt, AT alpha, T, b, ldb, NULL, 0),    \
                                          order, nrhs));                                          \
    }                                                                                             \
    blas_sparse_matrix BLAS_##X##uscr_begin(int m, int n)                                         \
    {                                                                                             \
        return begin(__func__, *#X, EVEN(m, 1), EVEN(n, 1));                                      \
    }                                                                                             \
    blas_sparse_matrix BLAS_##X##uscr_block_begin(int Mb, int Nb, int k, int l)                   \
    {                                                                                             \
        return begin(__func__, *#X, EVEN(Mb, k), EVEN(Nb, l));                                    \
    }                                                                                             \
    blas_sparse_matrix BLAS_##X##uscr_variable_block_begin(int Mb, int Nb, const int *K,          \
                                                           const int *L)                          \
    {                                                                                             \
        return begin(__func__, *#X, LISTED(Mb, K), LISTED(Nb, L));                                \
    }                                                                                             \
    int BLAS_##X##uscr_insert_entry(blas_sparse_matrix A, Scalar val, int i, int j)               \
    {                                                                                             \
        return ENTER(standard_insert_list(A, *#X, 1, AT val, ONLY(i), ONLY(j)));                  \
    }                                                                                             \
    int BLAS_##X##uscr_insert_entries(blas_sparse_matrix A, int nz, const Item *val,              \
                                      const int *indx, const int *jndx)                           \
    {                                                                                             \
        return ENTER(standard_insert_list(A, *#X, nz, val, EACH(indx), EACH(jndx)));              \
    }                                                                                             \
    int BLAS_##X##uscr_insert_col(blas_sparse_matrix A, int j, int nz, const Item *val,           \
                                  const int *indx)                                                \
    {                                                                                             \
        return ENTER(standard_insert_list(A, *#X, nz, val, EACH(indx), ONLY(j)));                 \
    }                                                                                             \
    int BLAS_##X##uscr_insert_row(blas_sparse_matrix A, int i, int nz, const Item *val,           \
                                  const int *indx)                                                \
    {                                                                                             \
        return ENTER(standard_insert_list(A, *#X, nz, val, ONLY(i), EACH(indx)));                 \
    }                                                                                             \
    int BLAS_##X##uscr_insert_clique(blas_sparse_matrix A, int k, int l, const Item *val,         \
                                     int row_stride, int col_stride, const int *indx,             \
                                     const int *jndx)                                             \
    {                                                                                             \
        return ENTER(standard_insert_clique(A, *#X, k, l, PATCH, indx, jndx));                    \
    }                                                                                             \
    int BLAS_##X##uscr_insert_block(blas_sparse_matrix A, const Item *val, int row_stride,        \
                                    int col_stride, int i, int j)                                 \
    {                                                                                             \
        return ENTER(standard_insert_block(A, *#X, PATCH, i, j));                                 \
    }                                                                                             \
    int BLAS_##X##uscr_end(blas_sparse_matrix A)                                                  \
    {                                                                                             \
        return ENTER(standard_end(A, *#X));                                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static blas_sparse_matrix begin(const char *name, char letter, struct blocks_given rows,
                                struct blocks_given columns)
{
    blas_sparse_matrix handle = -1;
    blas_leave(blas_enter(name) ? standard_begin(&handle, letter, rows, columns) : GrB_PANIC);
    return handle;
}

ROUTINES(s, float, float, &)
ROUTINES(d, double, double, &)
ROUTINES(c, void, const void *, )
ROUTINES(z, void, const void *, )

int BLAS_uscr_end(blas_sparse_matrix A)
{
    return ENTER(standard_end(A, 0));
}

int BLAS_ussp(blas_sparse_matrix A, int pname)
{
    return ENTER(standard_set_property(A, pname));
}

int BLAS_usgp(blas_sparse_matrix A, int pname)
{
    int value = -1;
    return ENTER(standard_get_property(&value, A, pname)) ? -1 : value;
}

int BLAS_usds(blas_sparse_matrix A)
{
    return ENTER(standard_destroy(A));
}
