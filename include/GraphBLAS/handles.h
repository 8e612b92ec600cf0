/* The opaque handles, the scalar types and the return codes. */
#ifndef GRAPHBLAS_HANDLES_H
#define GRAPHBLAS_HANDLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> GxB_FC32_t;
typedef std::complex<double> GxB_FC64_t;
#define GxB_CMPLXF(real, imaginary) GxB_FC32_t(real, imaginary)
#define GxB_CMPLX(real, imaginary) GxB_FC64_t(real, imaginary)
#else
typedef float _Complex GxB_FC32_t;
typedef double _Complex GxB_FC64_t;
#define GxB_CMPLXF(real, imaginary) __builtin_complex((float)(real), (float)(imaginary))
#define GxB_CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))
#endif

typedef uint64_t GrB_Index;

#define GrB_INDEX_MAX ((GrB_Index)(1ULL << 60) - 1)

typedef struct GB_Type_opaque *GrB_Type;
typedef struct GB_UnaryOp_opaque *GrB_UnaryOp;
typedef struct GB_BinaryOp_opaque *GrB_BinaryOp;
typedef struct GB_IndexUnaryOp_opaque *GrB_IndexUnaryOp;
typedef struct GB_IndexBinaryOp_opaque *GxB_IndexBinaryOp;
typedef struct GB_SelectOp_opaque *GxB_SelectOp;
typedef struct GB_Monoid_opaque *GrB_Monoid;
typedef struct GB_Semiring_opaque *GrB_Semiring;
typedef struct GB_Descriptor_opaque *GrB_Descriptor;
typedef struct GB_Scalar_opaque *GrB_Scalar;
typedef struct GB_Scalar_opaque *GxB_Scalar;
typedef struct GB_Vector_opaque *GrB_Vector;
typedef struct GB_Matrix_opaque *GrB_Matrix;
typedef struct GB_Context_opaque *GxB_Context;
typedef struct GB_Global_opaque *GrB_Global;

typedef enum {
    GrB_SUCCESS = 0,
    GrB_NO_VALUE = 1,
    GxB_EXHAUSTED = 7089,

    /* Mistakes in a call. */
    GrB_UNINITIALIZED_OBJECT = -1,
    GrB_NULL_POINTER = -2,
    GrB_INVALID_VALUE = -3,
    GrB_INVALID_INDEX = -4,
    GrB_DOMAIN_MISMATCH = -5,
    GrB_DIMENSION_MISMATCH = -6,
    GrB_OUTPUT_NOT_EMPTY = -7,
    GrB_NOT_IMPLEMENTED = -8,
    GrB_ALREADY_SET = -9,

    /* Failures while it ran. */
    GrB_PANIC = -101,
    GrB_OUT_OF_MEMORY = -102,
    GrB_INSUFFICIENT_SPACE = -103,
    GrB_INVALID_OBJECT = -104,
    GrB_INDEX_OUT_OF_BOUNDS = -105,
    GrB_EMPTY_OBJECT = -106,
    GxB_JIT_ERROR = -7001,
    GxB_GPU_ERROR = -7002,
    GxB_OUTPUT_IS_READONLY = -7003
} GrB_Info;

#endif
