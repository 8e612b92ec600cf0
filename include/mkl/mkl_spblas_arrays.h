/* MKL's older products and solves, which take a matrix's arrays in every call. mkl_spblas.h
 * includes this. Each routine also has its Fortran names: in upper case, and with an underscore. */
#ifndef WEFT_MKL_SPBLAS_ARRAYS_H
#define WEFT_MKL_SPBLAS_ARRAYS_H

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* How each format is passed: with a line's start and its end, or with one list of starts. */
#define WEFT_MKL_LINES(Value) \
    const Value *val, const MKL_INT *indx, const MKL_INT *pntrb, const MKL_INT *pntre
#define WEFT_MKL_ROWS(Value) const Value *val, const MKL_INT *ia, const MKL_INT *ja
#define WEFT_MKL_COORDINATES(Value) \
    const Value *val, const MKL_INT *rowind, const MKL_INT *colind, const MKL_INT *nnz
#define WEFT_MKL_NO_BLOCK
#define WEFT_MKL_BLOCK const MKL_INT *lb,

/* y = alpha op(A) x + beta y and y = alpha op(A)^-1 x, for a vector and for n columns. */
#define WEFT_MKL_MV(Value, BLOCK, ARRAYS)                                                         \
    (const char *transa, const MKL_INT *m, const MKL_INT *k, WEFT_MKL_##BLOCK const Value *alpha, \
     const char *matdescra, WEFT_MKL_##ARRAYS(Value), const Value *x, const Value *beta, Value *y)
#define WEFT_MKL_SV(Value, BLOCK, ARRAYS)                                       \
    (const char *transa, const MKL_INT *m, WEFT_MKL_##BLOCK const Value *alpha, \
     const char *matdescra, WEFT_MKL_##ARRAYS(Value), const Value *x, Value *y)
#define WEFT_MKL_MM(Value, BLOCK, ARRAYS)                                                  \
    (const char *transa, const MKL_INT *m, const MKL_INT *n, const MKL_INT *k,             \
     WEFT_MKL_##BLOCK const Value *alpha, const char *matdescra, WEFT_MKL_##ARRAYS(Value), \
     const Value *x, const MKL_INT *ldx, const Value *beta, Value *y, const MKL_INT *ldy)
#define WEFT_MKL_SM(Value, BLOCK, ARRAYS)                                                         \
    (const char *transa, const MKL_INT *m, const MKL_INT *n, WEFT_MKL_##BLOCK const Value *alpha, \
     const char *matdescra, WEFT_MKL_##ARRAYS(Value), const Value *x, const MKL_INT *ldx,         \
     Value *y, const MKL_INT *ldy)

/* y = op(A) x, y = A x for a symmetric A, and y = op(A)^-1 x. A is square. */
#define WEFT_MKL_GEMV(Value, BLOCK, ARRAYS)                                           \
    (const char *transa, const MKL_INT *m, WEFT_MKL_##BLOCK WEFT_MKL_##ARRAYS(Value), \
     const Value *x, Value *y)
#define WEFT_MKL_SYMV(Value, BLOCK, ARRAYS)                                         \
    (const char *uplo, const MKL_INT *m, WEFT_MKL_##BLOCK WEFT_MKL_##ARRAYS(Value), \
     const Value *x, Value *y)
#define WEFT_MKL_TRSV(Value, BLOCK, ARRAYS)                                    \
    (const char *uplo, const char *transa, const char *diag, const MKL_INT *m, \
     WEFT_MKL_##BLOCK WEFT_MKL_##ARRAYS(Value), const Value *x, Value *y)

/* The dense C = op(A) B, where A is m x n and B has k columns. */
#define WEFT_MKL_MULTD(Value)                                                            \
    (const char *transa, const MKL_INT *m, const MKL_INT *n, const MKL_INT *k, Value *a, \
     MKL_INT *ja, MKL_INT *ia, Value *b, MKL_INT *jb, MKL_INT *ib, Value *c, MKL_INT *ldc)

/* `matdescra` gives the base. With a base of 1, dense matrices and blocks are stored by columns. */
#define WEFT_MKL_DESCRIBED(name, NAME, ...)                                    \
    void name##mv WEFT_MKL_MV(__VA_ARGS__), NAME##MV WEFT_MKL_MV(__VA_ARGS__); \
    void name##sv WEFT_MKL_SV(__VA_ARGS__), NAME##SV WEFT_MKL_SV(__VA_ARGS__); \
    void name##mm WEFT_MKL_MM(__VA_ARGS__), NAME##MM WEFT_MKL_MM(__VA_ARGS__); \
    void name##sm WEFT_MKL_SM(__VA_ARGS__), NAME##SM WEFT_MKL_SM(__VA_ARGS__);

/* The base is 0 in those with `cspblas` in their name, and 1 in the others. */
#define WEFT_MKL_SIMPLE(name, NAME, ...)                                               \
    void name##gemv WEFT_MKL_GEMV(__VA_ARGS__), NAME##GEMV WEFT_MKL_GEMV(__VA_ARGS__); \
    void name##symv WEFT_MKL_SYMV(__VA_ARGS__), NAME##SYMV WEFT_MKL_SYMV(__VA_ARGS__); \
    void name##trsv WEFT_MKL_TRSV(__VA_ARGS__), NAME##TRSV WEFT_MKL_TRSV(__VA_ARGS__);

#define WEFT_MKL_ON_ARRAYS(x, X, Value)                                                       \
    WEFT_MKL_DESCRIBED(mkl_##x##csr, MKL_##X##CSR, Value, NO_BLOCK, LINES)                    \
    WEFT_MKL_DESCRIBED(mkl_##x##csc, MKL_##X##CSC, Value, NO_BLOCK, LINES)                    \
    WEFT_MKL_DESCRIBED(mkl_##x##coo, MKL_##X##COO, Value, NO_BLOCK, COORDINATES)              \
    WEFT_MKL_DESCRIBED(mkl_##x##bsr, MKL_##X##BSR, Value, BLOCK, LINES)                       \
    WEFT_MKL_SIMPLE(mkl_##x##csr, MKL_##X##CSR, Value, NO_BLOCK, ROWS)                        \
    WEFT_MKL_SIMPLE(mkl_##x##coo, MKL_##X##COO, Value, NO_BLOCK, COORDINATES)                 \
    WEFT_MKL_SIMPLE(mkl_##x##bsr, MKL_##X##BSR, Value, BLOCK, ROWS)                           \
    WEFT_MKL_SIMPLE(mkl_cspblas_##x##csr, MKL_CSPBLAS_##X##CSR, Value, NO_BLOCK, ROWS)        \
    WEFT_MKL_SIMPLE(mkl_cspblas_##x##coo, MKL_CSPBLAS_##X##COO, Value, NO_BLOCK, COORDINATES) \
    WEFT_MKL_SIMPLE(mkl_cspblas_##x##bsr, MKL_CSPBLAS_##X##BSR, Value, BLOCK, ROWS)           \
    void mkl_##x##csrmultd WEFT_MKL_MULTD(Value), MKL_##X##CSRMULTD WEFT_MKL_MULTD(Value);
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_MKL_ON_ARRAYS(s, S, float)
WEFT_MKL_ON_ARRAYS(d, D, double)
WEFT_MKL_ON_ARRAYS(c, C, MKL_Complex8)
WEFT_MKL_ON_ARRAYS(z, Z, MKL_Complex16)

#endif
