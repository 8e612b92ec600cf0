/* Sharing arrays with other GPU code without a copy, and moving an object to a side.
 *
 * A `stream` is a cudaStream_t, or NULL for the legacy default stream. Each call orders it
 * against Weft's work as its comment says. Arrays are on Weft's GPU, in its primary context.
 */
#ifndef WEFT_DEVICE_H
#define WEFT_DEVICE_H

#include "weft/settings.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of a stream: the call's arrays are on the host, and it needs no GPU. */
#define WEFT_ON_HOST ((void *)-1) /* NOLINT(performance-no-int-to-ptr) */

typedef struct {
    void *address; /* on the GPU, a multiple of 16 */
    size_t bytes;
    void *owner; /* NULL for your own memory; else your share in Weft's, which you must release */
} weft_array;

typedef struct {
    GrB_Type type;
    GrB_Index rows;
    GrB_Index columns;
    GrB_Index entries; /* set by borrow; otherwise the last offset says */
    weft_array offsets;
    weft_array indices;
    weft_array values;
    int offset_bits; /* 32 or 64 */
    int index_bits;  /* 32 or 64 */
    bool by_column;  /* CSC */
    bool iso;        /* `values` has one value, which every entry has */
    bool jumbled;    /* a row's indices may be in any order */
} weft_csr;

typedef struct {
    GrB_Type type;
    GrB_Index rows;
    GrB_Index columns; /* 1 for a vector */
    weft_array values; /* with no gaps between rows */
    bool by_column;
} weft_dense;

typedef enum { WEFT_ARRAYS_CSR, WEFT_ARRAYS_CSC, WEFT_ARRAYS_COO } weft_arrays_format;

/* A sparse matrix in your own arrays on the host. Its entries may come in any order, and those at
 * one position add up. */
typedef struct {
    GrB_Type type; /* GrB_FP32, GrB_FP64, GxB_FC32 or GxB_FC64 */
    weft_arrays_format format;
    GrB_Index rows;
    GrB_Index columns;
    GrB_Index entries;
    const void *offsets; /* for COO, each entry's row */
    const void *indices;
    const void *values;
    int index_bits; /* of the offsets too: 32 or 64 */
} weft_sparse_arrays;

/* y = A x, for dense vectors of A's type. On the CPU it is one pass that checks every index, and
 * sorts and keeps nothing, so it suits a matrix that is multiplied once. */
GrB_Info weft_multiply_arrays(void *y, const weft_sparse_arrays *A, const void *x);

/* Threads that engage the context from now on, and this one if it has, give their GPU work to
 * `stream`. Keep the stream until they have disengaged. */
GrB_Info weft_context_set_stream(GxB_Context context, void *stream);

/* Memory that you can fill on `stream` and then hand over. */
GrB_Info weft_array_new(weft_array *array, size_t bytes, void *stream);

/* Gives up a share, once the work now on `stream` is done, and clears the struct. */
GrB_Info weft_array_release(weft_array *array, void *stream);

/* Makes a share the only one, so that you may write to it. If an object or another share has the
 * same memory, this one becomes a copy; so free the object first. */
GrB_Info weft_array_claim(weft_array *array, void *stream);

/* A new object around arrays that the work now on `stream` will have filled. An array with an owner
 * is handed over, and its struct cleared. Your own memory is only lent: Weft never writes or frees
 * it, and you keep it as it is until the object is freed and weft_stream_wait has been called.
 * Indices are trusted unless the descriptor has GxB_SECURE_IMPORT. */
GrB_Info weft_matrix_from_csr(GrB_Matrix *A, weft_csr *csr, void *stream, GrB_Descriptor desc);
GrB_Info weft_matrix_from_dense(GrB_Matrix *A, weft_dense *dense, void *stream);
GrB_Info weft_vector_from_dense(GrB_Vector *v, weft_dense *dense, void *stream);

/* Shares in an object's arrays, for later work on `stream` to read. They keep their contents and
 * their place until released, even if the object changes or is freed. Beforehand set `by_column`,
 * and `iso` if you can take it; the rest is filled in. A dense object must have every entry. */
GrB_Info weft_matrix_borrow_csr(weft_csr *csr, GrB_Matrix A, void *stream);
GrB_Info weft_matrix_borrow_dense(weft_dense *dense, GrB_Matrix A, void *stream);
GrB_Info weft_vector_borrow_dense(weft_dense *dense, GrB_Vector v, void *stream);

/* The same for good: they free the object, and you may write to the arrays. Only one that another
 * object shares is copied. Beforehand also set `offset_bits` and `index_bits`: 64; or 32, which
 * becomes 64 if the numbers could reach 2^31; or 0, to leave that array out. */
GrB_Info weft_matrix_take_csr(weft_csr *csr, GrB_Matrix *A, void *stream);
GrB_Info weft_matrix_take_dense(weft_dense *dense, GrB_Matrix *A, void *stream);
GrB_Info weft_vector_take_dense(weft_dense *dense, GrB_Vector *v, void *stream);

/* Makes later work on `stream` wait for all that Weft has been given. The host does not wait. */
GrB_Info weft_stream_wait(void *stream);

/* WEFT_BACKEND_CUDA copies the object to the GPU ahead of its use. WEFT_BACKEND_CPU brings it home,
 * and frees the GPU memory that nothing else shares. No other thread may be using the object. */
GrB_Info weft_matrix_move(GrB_Matrix A, weft_backend side);
GrB_Info weft_vector_move(GrB_Vector v, weft_backend side);

#ifdef __cplusplus
}
#endif

#endif
