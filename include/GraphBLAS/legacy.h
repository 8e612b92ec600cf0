/* SuiteSparse's older functions. New programs use GrB_get, GrB_set and GrB_Scalar instead. */
#ifndef GRAPHBLAS_LEGACY_H
#define GRAPHBLAS_LEGACY_H

#include "GraphBLAS/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Options. The variadic forms take the one argument that suits the field. */
GrB_Info GxB_Global_Option_set(int field, ...);
GrB_Info GxB_Global_Option_get(int field, ...);
GrB_Info GxB_Global_Option_set_INT32(int field, int32_t value);
GrB_Info GxB_Global_Option_set_FP64(int field, double value);
GrB_Info GxB_Global_Option_set_FP64_ARRAY(int field, double *values);
GrB_Info GxB_Global_Option_set_INT64_ARRAY(int field, int64_t *values);
GrB_Info GxB_Global_Option_set_CHAR(int field, const char *value);
GrB_Info GxB_Global_Option_set_FUNCTION(int field, void *value);
GrB_Info GxB_Global_Option_get_INT32(int field, int32_t *value);
GrB_Info GxB_Global_Option_get_FP64(int field, double *value);
GrB_Info GxB_Global_Option_get_INT64(int field, int64_t *value);
GrB_Info GxB_Global_Option_get_CHAR(int field, const char **value);
GrB_Info GxB_Global_Option_get_FUNCTION(int field, void **value);

#define GB_DECLARE_OPTIONS(stem, Handle)                                 \
    GrB_Info stem##_set(Handle object, int field, ...);                  \
    GrB_Info stem##_get(Handle object, int field, ...);                  \
    GrB_Info stem##_set_INT32(Handle object, int field, int32_t value);  \
    GrB_Info stem##_set_FP64(Handle object, int field, double value);    \
    GrB_Info stem##_get_INT32(Handle object, int field, int32_t *value); \
    GrB_Info stem##_get_FP64(Handle object, int field, double *value);
GB_DECLARE_OPTIONS(GxB_Vector_Option, GrB_Vector)
GB_DECLARE_OPTIONS(GxB_Matrix_Option, GrB_Matrix)
GB_DECLARE_OPTIONS(GxB_Desc, GrB_Descriptor)
GB_DECLARE_OPTIONS(GxB_Context, GxB_Context)
GrB_Info GxB_Descriptor_get(int32_t *value, GrB_Descriptor descriptor, int field);

/* A type's name here is its name in C, cut to fit GxB_MAX_NAME_LEN bytes. */
GrB_Info GxB_Type_size(size_t *size, GrB_Type type);
GrB_Info GxB_Type_name(char *name, GrB_Type type);
GrB_Info GxB_Scalar_type_name(char *name, GrB_Scalar s);
GrB_Info GxB_Vector_type_name(char *name, GrB_Vector v);
GrB_Info GxB_Matrix_type_name(char *name, GrB_Matrix A);

/* A built-in type by "float" or "GrB_FP32". Any other name gives NULL, and is no error. */
GrB_Info GxB_Type_from_name(GrB_Type *type, const char *name);

GrB_Info GxB_UnaryOp_ztype(GrB_Type *type, GrB_UnaryOp op);
GrB_Info GxB_UnaryOp_xtype(GrB_Type *type, GrB_UnaryOp op);
GrB_Info GxB_BinaryOp_ztype(GrB_Type *type, GrB_BinaryOp op);
GrB_Info GxB_BinaryOp_xtype(GrB_Type *type, GrB_BinaryOp op);
GrB_Info GxB_BinaryOp_ytype(GrB_Type *type, GrB_BinaryOp op);
GrB_Info GxB_UnaryOp_ztype_name(char *name, GrB_UnaryOp op);
GrB_Info GxB_UnaryOp_xtype_name(char *name, GrB_UnaryOp op);
GrB_Info GxB_BinaryOp_ztype_name(char *name, GrB_BinaryOp op);
GrB_Info GxB_BinaryOp_xtype_name(char *name, GrB_BinaryOp op);
GrB_Info GxB_BinaryOp_ytype_name(char *name, GrB_BinaryOp op);
GrB_Info GxB_IndexUnaryOp_ztype_name(char *name, GrB_IndexUnaryOp op);
GrB_Info GxB_IndexUnaryOp_xtype_name(char *name, GrB_IndexUnaryOp op);
GrB_Info GxB_IndexUnaryOp_ytype_name(char *name, GrB_IndexUnaryOp op);

GrB_Info GxB_Monoid_operator(GrB_BinaryOp *op, GrB_Monoid monoid);
GrB_Info GxB_Monoid_identity(void *identity, GrB_Monoid monoid);
GrB_Info GxB_Monoid_terminal(bool *has_terminal, void *terminal, GrB_Monoid monoid);
GrB_Info GxB_Semiring_add(GrB_Monoid *add, GrB_Semiring semiring);
GrB_Info GxB_Semiring_multiply(GrB_BinaryOp *multiply, GrB_Semiring semiring);

GrB_Info GxB_Vector_iso(bool *iso, GrB_Vector v);
GrB_Info GxB_Matrix_iso(bool *iso, GrB_Matrix A);

/* Scalars, by the names that they had before they joined the standard. */
GrB_Info GxB_Scalar_new(GrB_Scalar *s, GrB_Type type);
GrB_Info GxB_Scalar_dup(GrB_Scalar *copy, GrB_Scalar s);
GrB_Info GxB_Scalar_clear(GrB_Scalar s);
GrB_Info GxB_Scalar_nvals(GrB_Index *nvals, GrB_Scalar s);
GrB_Info GxB_Scalar_free(GrB_Scalar *s);
GrB_Info GxB_Scalar_wait(GrB_Scalar *s);
GrB_Info GxB_Scalar_error(const char **message, GrB_Scalar s);
GrB_Info GxB_Scalar_setElement_UDT(GrB_Scalar s, void *x);
GrB_Info GxB_Scalar_extractElement_UDT(void *x, GrB_Scalar s);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GB_DECLARE_OLD_SCALAR(NAME, T)                        \
    GrB_Info GxB_Scalar_setElement_##NAME(GrB_Scalar s, T x); \
    GrB_Info GxB_Scalar_extractElement_##NAME(T *x, GrB_Scalar s);
/* NOLINTEND(bugprone-macro-parentheses) */
GB_FOR_EACH_REAL_TYPE_WITH(GB_APPLY, GB_DECLARE_OLD_SCALAR)

#ifdef GB_HAS_GENERIC
/* clang-format off */
#define GxB_Scalar_setElement(s, x) GrB_Scalar_setElement(s, x)
#define GxB_Scalar_extractElement(x, s) GrB_Scalar_extractElement(x, s)

#define GxB_resize(object, ...) \
    _Generic((object), GrB_Vector: GrB_Vector_resize, GrB_Matrix: GrB_Matrix_resize)(object, __VA_ARGS__)

#define GB_OPTION(first, verb)                                                           \
    _Generic((first), GrB_Vector: GxB_Vector_Option_##verb,                              \
             GrB_Matrix: GxB_Matrix_Option_##verb, GrB_Descriptor: GxB_Desc_##verb,      \
             GxB_Context: GxB_Context_##verb, default: GxB_Global_Option_##verb)
#define GxB_set(first, ...) GB_OPTION(first, set)(first, __VA_ARGS__)
#define GxB_get(first, ...) GB_OPTION(first, get)(first, __VA_ARGS__)
/* clang-format on */
#endif

#ifdef __cplusplus
}
#endif

#endif
