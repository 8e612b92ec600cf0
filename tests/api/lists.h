/* The header has such lists too, but its generic macros cannot be used from within them. */
#ifndef TESTS_API_LISTS_H
#define TESTS_API_LISTS_H

/* clang-format off */
#define EACH_TYPE(X)                                                                         \
    X(BOOL, bool) X(INT8, int8_t) X(INT16, int16_t) X(INT32, int32_t) X(INT64, int64_t)      \
    X(UINT8, uint8_t) X(UINT16, uint16_t) X(UINT32, uint32_t) X(UINT64, uint64_t)            \
    X(FP32, float) X(FP64, double) X(FC32, GxB_FC32_t) X(FC64, GxB_FC64_t)

#define EACH_HANDLE(X)                                                                       \
    X(GrB, Type) X(GrB, UnaryOp) X(GrB, BinaryOp) X(GrB, IndexUnaryOp) X(GxB, IndexBinaryOp) \
    X(GrB, Monoid) X(GrB, Semiring) X(GrB, Descriptor) X(GrB, Scalar) X(GrB, Vector)         \
    X(GrB, Matrix) X(GxB, Context)
/* clang-format on */

#endif
