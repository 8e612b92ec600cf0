/* The lists from which the variants of a function are declared, defined and chosen. */
#ifndef GRAPHBLAS_TYPED_H
#define GRAPHBLAS_TYPED_H

#include "GraphBLAS/handles.h"

/* clang-format off */

/* X(argument, NAME, T) for each built-in type. */
#define GB_FOR_EACH_TYPE_WITH(X, argument)      \
    GB_FOR_EACH_REAL_TYPE_WITH(X, argument)     \
    X(argument, FC32, GxB_FC32_t)               \
    X(argument, FC64, GxB_FC64_t)
#define GB_FOR_EACH_REAL_TYPE_WITH(X, argument) \
    X(argument, BOOL, bool)                     \
    X(argument, INT8, int8_t)                   \
    X(argument, INT16, int16_t)                 \
    X(argument, INT32, int32_t)                 \
    X(argument, INT64, int64_t)                 \
    X(argument, UINT8, uint8_t)                 \
    X(argument, UINT16, uint16_t)               \
    X(argument, UINT32, uint32_t)               \
    X(argument, UINT64, uint64_t)               \
    X(argument, FP32, float)                    \
    X(argument, FP64, double)

/* X(NAME, T) for each built-in type. */
#define GB_FOR_EACH_TYPE(X) GB_FOR_EACH_TYPE_WITH(GB_APPLY, X)
#define GB_APPLY(X, first, second) X(first, second)

/* The standard has no complex types, so a function of its has those variants under GxB_.
 * GB_TYPED(Matrix_build, FP32) is GrB_Matrix_build_FP32; with FC32 it is GxB_Matrix_build_FC32. */
#define GB_TYPED(function, NAME) GB_PREFIX_##NAME(function##_##NAME)
#define GB_PREFIX_BOOL(name) GrB_##name
#define GB_PREFIX_INT8(name) GrB_##name
#define GB_PREFIX_INT16(name) GrB_##name
#define GB_PREFIX_INT32(name) GrB_##name
#define GB_PREFIX_INT64(name) GrB_##name
#define GB_PREFIX_UINT8(name) GrB_##name
#define GB_PREFIX_UINT16(name) GrB_##name
#define GB_PREFIX_UINT32(name) GrB_##name
#define GB_PREFIX_UINT64(name) GrB_##name
#define GB_PREFIX_FP32(name) GrB_##name
#define GB_PREFIX_FP64(name) GrB_##name
#define GB_PREFIX_UDT(name) GrB_##name
#define GB_PREFIX_FC32(name) GxB_##name
#define GB_PREFIX_FC64(name) GxB_##name

/* The associations of a _Generic on a value, or on a pointer to values, that choose a variant of a
 * standard function; void pointers choose _UDT. The GxB forms are for extensions. */
#define GB_BY_VALUE(function) GB_FOR_EACH_TYPE_WITH(GB_VALUE_CASE, function) GB_UDT_CASES(GrB_##function)
#define GB_BY_POINTER(function) GB_FOR_EACH_TYPE_WITH(GB_POINTER_CASE, function) GB_UDT_CASES(GrB_##function)
#define GB_BY_VALUE_GxB(function) GB_FOR_EACH_TYPE_WITH(GB_GxB_CASE, function) GB_UDT_CASES(GxB_##function)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses. */
#define GB_VALUE_CASE(function, NAME, T) T: GB_TYPED(function, NAME),
#define GB_POINTER_CASE(function, NAME, T) T *: GB_TYPED(function, NAME), const T *: GB_TYPED(function, NAME),
#define GB_GxB_CASE(function, NAME, T) T: GxB_##function##_##NAME,
#define GB_UDT_CASES(function) void *: function##_UDT, const void *: function##_UDT
/* NOLINTEND(bugprone-macro-parentheses) */

/* The same two for each kind of handle that is made and freed, with a prefix and a Kind. */
#define GB_FOR_EACH_HANDLE(X) GB_FOR_EACH_HANDLE_WITH(GB_APPLY_TO_HANDLE, X)
#define GB_APPLY_TO_HANDLE(X, prefix, Kind) X(prefix, Kind)
#define GB_FOR_EACH_HANDLE_WITH(X, argument) \
    X(argument, GrB, Type)                   \
    X(argument, GrB, UnaryOp)                \
    X(argument, GrB, BinaryOp)               \
    X(argument, GrB, IndexUnaryOp)           \
    X(argument, GxB, IndexBinaryOp)          \
    X(argument, GrB, Monoid)                 \
    X(argument, GrB, Semiring)               \
    X(argument, GrB, Descriptor)             \
    X(argument, GrB, Scalar)                 \
    X(argument, GrB, Vector)                 \
    X(argument, GrB, Matrix)                 \
    X(argument, GxB, Context)

/* clang-format on */

#if !defined(__cplusplus) && defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define GB_HAS_GENERIC
#endif

#endif
