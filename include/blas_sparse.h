/* The Sparse BLAS of the BLAS Technical Forum's standard, in C. It is part of libweft, and needs no
 * GrB_init. docs/sparse-blas.md says how Weft settles what the standard leaves open.
 *
 * Each routine comes for float (s), double (d), and their complex types (c and z), which are passed
 * through void pointers. It returns 0, or else -1 having changed nothing, and weft_last_error then
 * says why. Dense arguments may be in host or GPU memory. */
#ifndef BLAS_SPARSE_H
#define BLAS_SPARSE_H

#ifdef __cplusplus
extern "C" {
#endif

/* The standard shares these among its chapters, under this guard. */
#ifndef BLAS_ENUM_H
#define BLAS_ENUM_H

enum blas_order_type { blas_rowmajor = 101, blas_colmajor };
enum blas_trans_type { blas_no_trans = 111, blas_trans, blas_conj_trans };
enum blas_uplo_type { blas_upper = 121, blas_lower };
enum blas_diag_type { blas_non_unit_diag = 131, blas_unit_diag };
enum blas_side_type { blas_left_side = 141, blas_right_side };
enum blas_cmach_type {
    blas_base = 151,
    blas_t,
    blas_rnd,
    blas_ieee,
    blas_emin,
    blas_emax,
    blas_eps,
    blas_prec,
    blas_underflow,
    blas_overflow,
    blas_sfmin
};
enum blas_norm_type {
    blas_one_norm = 171,
    blas_real_one_norm,
    blas_two_norm,
    blas_frobenius_norm,
    blas_inf_norm,
    blas_real_inf_norm,
    blas_max_norm,
    blas_real_max_norm
};
enum blas_sort_type { blas_increasing_order = 181, blas_decreasing_order };
enum blas_conj_type { blas_conj = 191, blas_no_conj };
enum blas_jrot_type { blas_jrot_inner = 201, blas_jrot_outer, blas_jrot_sorted };
enum blas_prec_type {
    blas_prec_single = 211,
    blas_prec_double,
    blas_prec_indigenous,
    blas_prec_extra
};
enum blas_base_type { blas_zero_base = 221, blas_one_base };
enum blas_symmetry_type {
    blas_general = 231,
    blas_symmetric,
    blas_hermitian,
    blas_triangular,
    blas_lower_triangular,
    blas_upper_triangular,
    blas_lower_symmetric,
    blas_upper_symmetric,
    blas_lower_hermitian,
    blas_upper_hermitian
};
enum blas_field_type {
    blas_complex = 241,
    blas_real,
    blas_double_precision,
    blas_single_precision
};
enum blas_size_type { blas_num_rows = 251, blas_num_cols, blas_num_nonzeros };
enum blas_handle_type {
    blas_invalid_handle = 261,
    blas_new_handle,
    blas_open_handle,
    blas_valid_handle
};
enum blas_sparsity_optimization_type {
    blas_regular = 271,
    blas_irregular,
    blas_block,
    blas_unassembled
};

#endif

typedef int blas_sparse_matrix;

/* X is the routine's letter, Item what an array holds, and Scalar how a single value is passed. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WEFT_BLAS_ROUTINES(X, Item, Scalar)                                                       \
    /* A sparse x against a dense y: r = x . y; y += alpha x; x = y; the same, and y = 0; y = x.  \
     */                                                                                           \
    int BLAS_##X##usdot(enum blas_conj_type conj, int nz, const Item *x, const int *indx,         \
                        const Item *y, int incy, Item *r, enum blas_base_type index_base);        \
    int BLAS_##X##usaxpy(int nz, Scalar alpha, const Item *x, const int *indx, Item *y, int incy, \
                         enum blas_base_type index_base);                                         \
    int BLAS_##X##usga(int nz, const Item *y, int incy, Item *x, const int *indx,                 \
                       enum blas_base_type index_base);                                           \
    int BLAS_##X##usgz(int nz, Item *y, int incy, Item *x, const int *indx,                       \
                       enum blas_base_type index_base);                                           \
    int BLAS_##X##ussc(int nz, const Item *x, Item *y, int incy, const int *indx,                 \
                       enum blas_base_type index_base);                                           \
                                                                                                  \
    /* y += alpha op(A) x and x = alpha op(T)^-1 x; then the same for nrhs columns. */            \
    int BLAS_##X##usmv(enum blas_trans_type transa, Scalar alpha, blas_sparse_matrix A,           \
                       const Item *x, int incx, Item *y, int incy);                               \
    int BLAS_##X##ussv(enum blas_trans_type transt, Scalar alpha, blas_sparse_matrix T, Item *x,  \
                       int incx);                                                                 \
    int BLAS_##X##usmm(enum blas_order_type order, enum blas_trans_type transa, int nrhs,         \
                       Scalar alpha, blas_sparse_matrix A, const Item *b, int ldb, Item *c,       \
                       int ldc);                                                                  \
    int BLAS_##X##ussm(enum blas_order_type order, enum blas_trans_type transt, int nrhs,         \
                       Scalar alpha, blas_sparse_matrix T, Item *b, int ldb);                     \
                                                                                                  \
    /* A new handle, or -1: m x n entries; Mb x Nb blocks of k x l; or of K[i] x L[j]. */         \
    blas_sparse_matrix BLAS_##X##uscr_begin(int m, int n);                                        \
    blas_sparse_matrix BLAS_##X##uscr_block_begin(int Mb, int Nb, int k, int l);                  \
    blas_sparse_matrix BLAS_##X##uscr_variable_block_begin(int Mb, int Nb, const int *K,          \
                                                           const int *L);                         \
                                                                                                  \
    /* These copy their arrays. Entries at one position are summed. */                            \
    int BLAS_##X##uscr_insert_entry(blas_sparse_matrix A, Scalar val, int i, int j);              \
    int BLAS_##X##uscr_insert_entries(blas_sparse_matrix A, int nz, const Item *val,              \
                                      const int *indx, const int *jndx);                          \
    int BLAS_##X##uscr_insert_col(blas_sparse_matrix A, int j, int nz, const Item *val,           \
                                  const int *indx);                                               \
    int BLAS_##X##uscr_insert_row(blas_sparse_matrix A, int i, int nz, const Item *val,           \
                                  const int *indx);                                               \
    int BLAS_##X##uscr_insert_clique(blas_sparse_matrix A, int k, int l, const Item *val,         \
                                     int row_stride, int col_stride, const int *indx,             \
                                     const int *jndx);                                            \
    int BLAS_##X##uscr_insert_block(blas_sparse_matrix A, const Item *val, int row_stride,        \
                                    int col_stride, int i, int j);                                \
    int BLAS_##X##uscr_end(blas_sparse_matrix A);
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_BLAS_ROUTINES(s, float, float)
WEFT_BLAS_ROUTINES(d, double, double)
WEFT_BLAS_ROUTINES(c, void, const void *)
WEFT_BLAS_ROUTINES(z, void, const void *)
#undef WEFT_BLAS_ROUTINES

/* Ends the insertions, after which the matrix can be used. */
int BLAS_uscr_end(blas_sparse_matrix A);

/* Sets a property, before the first insertion. */
int BLAS_ussp(blas_sparse_matrix A, int pname);

/* Returns a size, or 1 or 0 for whether the matrix has a property; or -1. */
int BLAS_usgp(blas_sparse_matrix A, int pname);

/* Destroys the matrix. */
int BLAS_usds(blas_sparse_matrix A);

#ifdef __cplusplus
}
#endif

#endif
