/* Between MKL's arguments and the shared routines'. */
#ifndef BLAS_MKL_HANDLES_H
#define BLAS_MKL_HANDLES_H

#include "blas/mkl/layer.h"
#include "blas/sparse.h"

GrB_Info find_sparse(struct sparse **a, sparse_matrix_t handle, char letter);

/* The first refuses a matrix that was made with no values. */
GrB_Info find_term(struct term *term, struct mkl_term given, char letter);
GrB_Info find_pattern(struct term *term, struct mkl_term given, char letter);

GrB_Info reading_of_descriptor(unsigned *reading, struct matrix_descr descr, bool in_blocks);

/* See sparse_borrow and sparse_glance. */
GrB_Info borrow_given(struct sparse **a, struct mkl_variant variant, struct mkl_arrays given,
                      bool for_one_call);

/* Gives the matrix a handle, or else frees it. */
GrB_Info publish_sparse(sparse_matrix_t *handle, struct sparse *a);

GrB_Info scheme_given(struct scheme *scheme, struct mkl_form form, bool wide);
GrB_Info layout_given(bool *by_column, sparse_layout_t layout);
GrB_Info dense_given(struct dense *dense, struct field field, struct mkl_dense given,
                     int64_t height, int64_t width, const char *what);

static inline struct number number_or(struct field field, const void *value, double otherwise)
{
    return value ? load_number(field.traits, value, 0) : number_of(otherwise, 0);
}

#endif
