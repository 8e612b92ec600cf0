/* The standard's Sparse BLAS, once for all four types. entries.c gives each routine its names. */
#ifndef BLAS_STANDARD_H
#define BLAS_STANDARD_H

#include "blas/sparse.h"
#include "blas_sparse.h"

/* Where the blocks along one side begin. */
struct partition {
    int64_t count;
    int64_t size;    /* of each, if `starts` is NULL */
    int64_t *starts; /* count + 1 */
};

/* What is behind a handle. Insertions pile up until uscr_end makes the matrix of them. */
struct standard_matrix {
    struct field field;
    enum blas_handle_type state;
    int64_t height;
    int64_t width;
    struct partition partitions[2];
    int64_t base;
    enum blas_symmetry_type symmetry;
    bool unit;
    int order_hint;
    int sparsity_hint;

    int64_t count;
    int64_t capacity;
    uint32_t *rows;
    uint32_t *columns;
    char *values;

    struct sparse *matrix;
};

/* handles.c. A letter of 0 takes a matrix of any type. */

GrB_Info standard_find(struct standard_matrix **a, blas_sparse_matrix handle, char letter);

/* The blocks along one side: all of one size, or each as listed. */
struct blocks_given {
    int count;
    int size;
    const int *sizes;
    bool listed;
};

GrB_Info standard_begin(blas_sparse_matrix *handle, char letter, struct blocks_given rows,
                        struct blocks_given columns);
GrB_Info standard_end(blas_sparse_matrix handle, char letter);
GrB_Info standard_destroy(blas_sparse_matrix handle);
GrB_Info standard_set_property(blas_sparse_matrix handle, int name);
GrB_Info standard_get_property(int *value, blas_sparse_matrix handle, int name);

/* What its properties make of the entries. */
unsigned standard_reading(const struct standard_matrix *a);

/* insert.c */

/* A list of indices; with a step of 0, one index over and over. */
struct index_list {
    const int *indices;
    int step;
};

/* k x l values. */
struct patch {
    const void *values;
    int row_stride;
    int column_stride;
};

GrB_Info standard_insert_list(blas_sparse_matrix handle, char letter, int count, const void *values,
                              struct index_list rows, struct index_list columns);
GrB_Info standard_insert_clique(blas_sparse_matrix handle, char letter, int height, int width,
                                struct patch patch, const int *rows, const int *columns);
GrB_Info standard_insert_block(blas_sparse_matrix handle, char letter, struct patch patch, int i,
                               int j);

/* routines.c */

/* `base` is a blas_base_type until these have checked it. */
GrB_Info standard_dot(struct indexed vectors, enum blas_conj_type conj, void *result);
GrB_Info standard_indexed(struct indexed vectors, enum indexed_action action, const void *alpha);

/* Levels 2 and 3. A solve has no y. */
struct standard_call {
    char letter;
    bool solves;
    enum blas_trans_type trans;
    const void *alpha;
    blas_sparse_matrix handle;
    const void *x;
    int x_step; /* an increment, or a leading dimension */
    const void *y;
    int y_step;
};

GrB_Info standard_on_vectors(struct standard_call call);
GrB_Info standard_on_matrices(struct standard_call call, enum blas_order_type order, int width);

#endif
