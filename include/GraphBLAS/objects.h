/* Scalars, vectors and matrices: making them, and putting entries in and taking them out. */
#ifndef GRAPHBLAS_OBJECTS_H
#define GRAPHBLAS_OBJECTS_H

#include "GraphBLAS/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

GrB_Info GrB_Scalar_new(GrB_Scalar *s, GrB_Type type);
GrB_Info GrB_Vector_new(GrB_Vector *v, GrB_Type type, GrB_Index size);
GrB_Info GrB_Matrix_new(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols);

/* In constant time: the copy shares the original's arrays until either changes. */
GrB_Info GrB_Scalar_dup(GrB_Scalar *copy, GrB_Scalar s);
GrB_Info GrB_Vector_dup(GrB_Vector *copy, GrB_Vector v);
GrB_Info GrB_Matrix_dup(GrB_Matrix *copy, GrB_Matrix A);

GrB_Info GrB_Scalar_clear(GrB_Scalar s);
GrB_Info GrB_Vector_clear(GrB_Vector v);
GrB_Info GrB_Matrix_clear(GrB_Matrix A);

GrB_Info GrB_Vector_size(GrB_Index *size, GrB_Vector v);
GrB_Info GrB_Matrix_nrows(GrB_Index *nrows, GrB_Matrix A);
GrB_Info GrB_Matrix_ncols(GrB_Index *ncols, GrB_Matrix A);

GrB_Info GrB_Scalar_nvals(GrB_Index *nvals, GrB_Scalar s);
GrB_Info GrB_Vector_nvals(GrB_Index *nvals, GrB_Vector v);
GrB_Info GrB_Matrix_nvals(GrB_Index *nvals, GrB_Matrix A);

GrB_Info GxB_Scalar_type(GrB_Type *type, GrB_Scalar s);
GrB_Info GxB_Vector_type(GrB_Type *type, GrB_Vector v);
GrB_Info GxB_Matrix_type(GrB_Type *type, GrB_Matrix A);

/* In bytes. An array that is on both the host and the device counts once. */
GrB_Info GxB_Scalar_memoryUsage(size_t *bytes, GrB_Scalar s);
GrB_Info GxB_Vector_memoryUsage(size_t *bytes, GrB_Vector v);
GrB_Info GxB_Matrix_memoryUsage(size_t *bytes, GrB_Matrix A);

/* Single entries. Reading one that is not there gives GrB_NO_VALUE. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GB_DECLARE_ELEMENTS(NAME, T)                                                         \
    GrB_Info GB_TYPED(Scalar_setElement, NAME)(GrB_Scalar s, T x);                           \
    GrB_Info GB_TYPED(Vector_setElement, NAME)(GrB_Vector w, T x, GrB_Index i);              \
    GrB_Info GB_TYPED(Matrix_setElement, NAME)(GrB_Matrix C, T x, GrB_Index i, GrB_Index j); \
    GrB_Info GB_TYPED(Scalar_extractElement, NAME)(T * x, GrB_Scalar s);                     \
    GrB_Info GB_TYPED(Vector_extractElement, NAME)(T * x, GrB_Vector v, GrB_Index i);        \
    GrB_Info GB_TYPED(Matrix_extractElement, NAME)(T * x, GrB_Matrix A, GrB_Index i, GrB_Index j);
/* NOLINTEND(bugprone-macro-parentheses) */
GB_FOR_EACH_TYPE(GB_DECLARE_ELEMENTS)
GrB_Info GrB_Scalar_setElement_UDT(GrB_Scalar s, void *x);
GrB_Info GrB_Vector_setElement_UDT(GrB_Vector w, void *x, GrB_Index i);
GrB_Info GrB_Matrix_setElement_UDT(GrB_Matrix C, void *x, GrB_Index i, GrB_Index j);
GrB_Info GrB_Scalar_extractElement_UDT(void *x, GrB_Scalar s);
GrB_Info GrB_Vector_extractElement_UDT(void *x, GrB_Vector v, GrB_Index i);
GrB_Info GrB_Matrix_extractElement_UDT(void *x, GrB_Matrix A, GrB_Index i, GrB_Index j);

/* An empty scalar stands for an entry that is not there. */
GrB_Info GrB_Vector_setElement_Scalar(GrB_Vector w, GrB_Scalar x, GrB_Index i);
GrB_Info GrB_Matrix_setElement_Scalar(GrB_Matrix C, GrB_Scalar x, GrB_Index i, GrB_Index j);
GrB_Info GrB_Vector_extractElement_Scalar(GrB_Scalar x, GrB_Vector v, GrB_Index i);
GrB_Info GrB_Matrix_extractElement_Scalar(GrB_Scalar x, GrB_Matrix A, GrB_Index i, GrB_Index j);

GrB_Info GrB_Vector_removeElement(GrB_Vector w, GrB_Index i);
GrB_Info GrB_Matrix_removeElement(GrB_Matrix C, GrB_Index i, GrB_Index j);

/* GrB_SUCCESS or GrB_NO_VALUE. */
GrB_Info GxB_Vector_isStoredElement(GrB_Vector v, GrB_Index i);
GrB_Info GxB_Matrix_isStoredElement(GrB_Matrix A, GrB_Index i, GrB_Index j);

/* As build's `dup`: of the tuples at one position, keep the last. With NULL they are an error. */
extern GrB_BinaryOp GxB_IGNORE_DUP;

/* Lists of entries. For extractTuples, any list may be NULL, and *nvals is the room on the way in
 * and the count on the way out. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GB_DECLARE_TUPLES(NAME, T)                                                                 \
    GrB_Info GB_TYPED(Vector_build, NAME)(GrB_Vector w, const GrB_Index *indices, const T *values, \
                                          GrB_Index nvals, GrB_BinaryOp dup);                      \
    GrB_Info GB_TYPED(Matrix_build, NAME)(GrB_Matrix C, const GrB_Index *rows,                     \
                                          const GrB_Index *columns, const T *values,               \
                                          GrB_Index nvals, GrB_BinaryOp dup);                      \
    GrB_Info GB_TYPED(Vector_extractTuples, NAME)(GrB_Index * indices, T * values,                 \
                                                  GrB_Index * nvals, GrB_Vector v);                \
    GrB_Info GB_TYPED(Matrix_extractTuples, NAME)(GrB_Index * rows, GrB_Index * columns,           \
                                                  T * values, GrB_Index * nvals, GrB_Matrix A);
/* NOLINTEND(bugprone-macro-parentheses) */
GB_FOR_EACH_TYPE(GB_DECLARE_TUPLES)
GB_DECLARE_TUPLES(UDT, void)

/* Every entry gets the one value, and repeated positions count once. */
GrB_Info GxB_Vector_build_Scalar(GrB_Vector w, const GrB_Index *indices, GrB_Scalar value,
                                 GrB_Index nvals);
GrB_Info GxB_Matrix_build_Scalar(GrB_Matrix C, const GrB_Index *rows, const GrB_Index *columns,
                                 GrB_Scalar value, GrB_Index nvals);

/* The same with lists held in vectors, which may stay on the GPU. A list is a vector's values, or
 * its indices if the descriptor's GxB_ROWINDEX_LIST, GxB_COLINDEX_LIST or GxB_VALUE_LIST says so.
 */
GrB_Info GxB_Vector_build_Vector(GrB_Vector w, GrB_Vector indices, GrB_Vector values,
                                 GrB_BinaryOp dup, GrB_Descriptor descriptor);
GrB_Info GxB_Matrix_build_Vector(GrB_Matrix C, GrB_Vector rows, GrB_Vector columns,
                                 GrB_Vector values, GrB_BinaryOp dup, GrB_Descriptor descriptor);
GrB_Info GxB_Vector_build_Scalar_Vector(GrB_Vector w, GrB_Vector indices, GrB_Scalar value,
                                        GrB_Descriptor descriptor);
GrB_Info GxB_Matrix_build_Scalar_Vector(GrB_Matrix C, GrB_Vector rows, GrB_Vector columns,
                                        GrB_Scalar value, GrB_Descriptor descriptor);

/* Each list that is not NULL becomes a full vector, of GrB_UINT64 or of the object's type. */
GrB_Info GxB_Vector_extractTuples_Vector(GrB_Vector indices, GrB_Vector values, GrB_Vector v,
                                         GrB_Descriptor descriptor);
GrB_Info GxB_Matrix_extractTuples_Vector(GrB_Vector rows, GrB_Vector columns, GrB_Vector values,
                                         GrB_Matrix A, GrB_Descriptor descriptor);

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GrB_Scalar_setElement(s, x) _Generic((x), GB_BY_VALUE(Scalar_setElement))(s, x)
#define GrB_Vector_setElement(w, x, i) \
    _Generic((x), GB_BY_VALUE(Vector_setElement), default: GrB_Vector_setElement_Scalar)(w, x, i)
#define GrB_Matrix_setElement(C, x, i, j) \
    _Generic((x), GB_BY_VALUE(Matrix_setElement), default: GrB_Matrix_setElement_Scalar)(C, x, i, j)

#define GrB_Scalar_extractElement(x, s) _Generic((x), GB_BY_POINTER(Scalar_extractElement))(x, s)
#define GrB_Vector_extractElement(x, v, i)              \
    _Generic((x), GB_BY_POINTER(Vector_extractElement), \
             default: GrB_Vector_extractElement_Scalar)(x, v, i)
#define GrB_Matrix_extractElement(x, A, i, j)           \
    _Generic((x), GB_BY_POINTER(Matrix_extractElement), \
             default: GrB_Matrix_extractElement_Scalar)(x, A, i, j)

/* These take the arguments of whichever function they stand for. */
#define GrB_Vector_build(w, indices, values, ...)                                       \
    _Generic((values), GB_BY_POINTER(Vector_build), GrB_Vector: GxB_Vector_build_Vector, \
             GrB_Scalar: GB_BUILD_FROM_SCALAR(Vector, indices))(w, indices, values, __VA_ARGS__)
#define GrB_Matrix_build(C, rows, columns, values, ...)                                 \
    _Generic((values), GB_BY_POINTER(Matrix_build), GrB_Vector: GxB_Matrix_build_Vector, \
             GrB_Scalar: GB_BUILD_FROM_SCALAR(Matrix, rows))(C, rows, columns, values, __VA_ARGS__)
#define GB_BUILD_FROM_SCALAR(Kind, indices)                           \
    _Generic((indices), GrB_Vector: GxB_##Kind##_build_Scalar_Vector, \
             default: GxB_##Kind##_build_Scalar)

#define GrB_Vector_extractTuples(indices, values, third, fourth)              \
    _Generic((third), GrB_Vector: GxB_Vector_extractTuples_Vector,            \
             default: _Generic((values), GB_BY_POINTER(Vector_extractTuples), \
                               GrB_Vector: NULL))(indices, values, third, fourth)
#define GrB_Matrix_extractTuples(rows, columns, values, fourth, fifth)        \
    _Generic((fourth), GrB_Matrix: GxB_Matrix_extractTuples_Vector,           \
             default: _Generic((values), GB_BY_POINTER(Matrix_extractTuples), \
                               GrB_Vector: NULL))(rows, columns, values, fourth, fifth)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
