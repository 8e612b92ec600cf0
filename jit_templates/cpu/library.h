/* What an operator's text may use on the CPU. */
#ifndef CPU_LIBRARY_H
#define CPU_LIBRARY_H

#include <complex.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef uint64_t GrB_Index;
typedef float _Complex GxB_FC32_t;
typedef double _Complex GxB_FC64_t;

#define GxB_CMPLXF(real, imaginary) __builtin_complex((float)(real), (float)(imaginary))
#define GxB_CMPLX(real, imaginary) __builtin_complex((double)(real), (double)(imaginary))

#define GB_STATIC_ASSERT _Static_assert
#define GB_ALGEBRA_BEGIN
#define GB_ALGEBRA_END

#endif
