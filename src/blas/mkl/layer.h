/* MKL's interface, once for all types and index widths. It is compiled into libweft, whose
 * internals it needs; library/, which is all of libweft_mkl, gives each routine its names. So these
 * functions must be exported, but they are for that library alone and no part of Weft's API. */
#ifndef BLAS_MKL_LAYER_H
#define BLAS_MKL_LAYER_H

#include "GraphBLAS/handles.h"
#include "mkl/mkl_spblas.h"

bool weft_mkl_enter(const char *name);
sparse_status_t weft_mkl_leave(GrB_Info info);

/* What a routine's name says. */
struct mkl_variant {
    char letter; /* 0 takes a matrix of any type */
    bool wide;
};

enum mkl_format { FORMAT_CSR, FORMAT_CSC, FORMAT_COO, FORMAT_BSR };

/* A matrix as a call reads it. */
struct mkl_term {
    sparse_matrix_t handle;
    sparse_operation_t op;
    struct matrix_descr descr;
};

struct mkl_dense {
    const void *values;
    sparse_layout_t layout;
    int64_t leading;
};

struct mkl_form {
    enum mkl_format format;
    sparse_index_base_t base;
    int64_t block;
    sparse_layout_t block_layout;
};

struct mkl_arrays {
    struct mkl_form form;
    int64_t rows; /* of blocks */
    int64_t columns;
    int64_t coordinates;
    void *starts; /* for COO, the rows */
    void *ends;
    void *indices;
    void *values;
};

/* Where an export goes: each is the address of what mkl_arrays has, in the routine's integer. Those
 * that the format lacks are not looked at. */
struct mkl_export {
    sparse_index_base_t *base;
    sparse_layout_t *block_layout;
    void *rows;
    void *columns;
    void *size; /* of a block, or of the list of coordinates */
    void *starts;
    void *ends;
    void *indices;
    void *values;
};

/* MKL's own handle on a matrix's arrays. */
struct mkl_twin {
    sparse_matrix_t handle;
    const void *values; /* by which it is known whether those arrays are still the matrix's */
    sparse_status_t (*destroy)(sparse_matrix_t);
};

static inline void mkl_twin_free(struct mkl_twin *twin)
{
    if (twin->destroy)
        twin->destroy(twin->handle);
    *twin = (struct mkl_twin){0};
}

/* handles.c */

GrB_Info weft_mkl_create(struct mkl_variant variant, sparse_matrix_t *made,
                         struct mkl_arrays given);
GrB_Info weft_mkl_export(struct mkl_variant variant, sparse_matrix_t a, enum mkl_format format,
                         struct mkl_export to);
GrB_Info weft_mkl_destroy(sparse_matrix_t a);
GrB_Info weft_mkl_order(sparse_matrix_t a);
GrB_Info weft_mkl_update(struct mkl_variant variant, sparse_matrix_t a, int64_t count,
                         const void *rows, const void *columns, const void *values);
GrB_Info weft_mkl_hint(struct mkl_term a, bool solves, sparse_layout_t layout, int64_t columns,
                       int64_t calls);
GrB_Info weft_mkl_memory_hint(sparse_matrix_t a, sparse_memory_usage_t policy);
GrB_Info weft_mkl_optimize(sparse_matrix_t a);
GrB_Info weft_mkl_check(sparse_matrix_t a);

/* For a routine that is passed on to MKL. The twin lasts as long as the handle. */
GrB_Info weft_mkl_describe(sparse_matrix_t a, struct mkl_variant *variant,
                           struct mkl_arrays *arrays, struct mkl_twin **twin);
void weft_mkl_note_passing(void);
GrB_Info weft_mkl_refuse(void);

/* operations.c */

/* A solve has no beta. */
struct mkl_update {
    struct mkl_term a;
    const void *alpha;
    const void *beta;
};

/* `dot` points at the routine's own pointer, if it has one. */
GrB_Info weft_mkl_on_vectors(struct mkl_variant variant, struct mkl_update call, const void *x,
                             void *y, void *const *dot);
GrB_Info weft_mkl_on_matrices(struct mkl_variant variant, struct mkl_update call, int64_t columns,
                              struct mkl_dense x, struct mkl_dense y);

GrB_Info weft_mkl_congruence(struct mkl_variant variant, struct mkl_update call, struct mkl_dense b,
                             struct mkl_dense c);

/* `y` points at the routine's own pointer, if it has one. */
GrB_Info weft_mkl_symgs(struct mkl_variant variant, struct mkl_update call, const void *b, void *x,
                        void *const *y);
GrB_Info weft_mkl_sor(struct mkl_variant variant, struct mkl_update call, sparse_sor_type_t type,
                      double omega, const void *b, void *x);

/* With no form, the copy has A's. It always has A's base. */
GrB_Info weft_mkl_convert(struct mkl_variant variant, struct mkl_term a,
                          const struct mkl_form *form, sparse_matrix_t *made);
GrB_Info weft_mkl_from_dense(struct mkl_variant variant, int64_t rows, int64_t columns,
                             struct mkl_dense a, struct matrix_descr descr, struct mkl_form form,
                             sparse_matrix_t *made);

enum mkl_formula { FORMULA_A, FORMULA_SUM, FORMULA_PRODUCT, FORMULA_GRAM, FORMULA_SANDWICH };

/* A NULL alpha is 1, and a NULL beta 0. */
struct mkl_combination {
    enum mkl_formula formula;
    struct mkl_term a;
    struct mkl_term b;
    const void *alpha;
    const void *beta;
};

GrB_Info weft_mkl_into_sparse(struct mkl_variant variant, struct mkl_combination call,
                              sparse_request_t stage, sparse_matrix_t *c);
GrB_Info weft_mkl_into_dense(struct mkl_variant variant, struct mkl_combination call,
                             struct mkl_dense c);

/* array_calls.c */

/* A product or a solve. A NULL alpha is 1, and a NULL beta 0. */
struct mkl_array_call {
    struct mkl_arrays a; /* its base and its blocks' layout come from the description */
    char operation;
    char description[4]; /* the type, the triangle, the diagonal and the base */
    bool solves;
    const void *alpha;
    const void *beta;
    const void *x;
    void *y;
    bool has_columns;
    int64_t columns;
    int64_t x_leading;
    int64_t y_leading;
};

GrB_Info weft_mkl_on_arrays(struct mkl_variant variant, const struct mkl_array_call *call);

/* C = op(A) B. B's count of rows follows from A's shape. */
GrB_Info weft_mkl_multiply_arrays(struct mkl_variant variant, char operation, struct mkl_arrays a,
                                  struct mkl_arrays b, struct mkl_dense c);

#endif
