/* Between MKL's arguments and the shared routines'. */
#ifndef BLAS_MKL_HANDLES_H
#define BLAS_MKL_HANDLES_H

#include "blas/mkl/layer.h"
#include "blas/sparse.h"

GrB_Info find_sparse(struct sparse **a, sparse_matrix_t handle, char letter);
GrB_Info find_term(struct term *term, struct mkl_term given, char letter);

/* Gives the matrix a handle, or else frees it. */
GrB_Info publish_sparse(sparse_matrix_t *handle, struct sparse *a);

GrB_Info scheme_given(struct scheme *scheme, struct mkl_form form, bool wide);
GrB_Info layout_given(bool *by_column, sparse_layout_t layout);

#endif
