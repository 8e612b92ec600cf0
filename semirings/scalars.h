/* What the tables' expressions call, beyond libm. It is compiled into the library, and into every
 * kernel on both back ends, so it is valid as C and as C++ and includes nothing. */
#ifndef SEMIRINGS_SCALARS_H
#define SEMIRINGS_SCALARS_H

#define SATURATE(T, real, least, greatest)          \
    ((real) != (real)               ? (T)0          \
     : (real) <= (double)(least)    ? (T)(least)    \
     : (real) >= (double)(greatest) ? (T)(greatest) \
                                    : (T)(real))

/* Hardware traps on a divisor of 0, and on the least value over -1. */
#define SIGNED_QUOTIENT(T, U, x, y, least, greatest) \
    ((y) == -1  ? (T)(0 - (U)(x))                    \
     : (y) != 0 ? (T)((x) / (y))                     \
                : (T)((x) < 0   ? (least)            \
                      : (x) > 0 ? (greatest)         \
                                : 0))

#define complex_of(real, imaginary) GxB_CMPLX(real, imaginary)
#define complex_off(real, imaginary) GxB_CMPLXF(real, imaginary)

/* One instruction on a GPU, but a call into libm on a CPU, where a comparison is quicker. */
#ifdef GB_CUDA
#define lesser_real(x, y) fmin(x, y)
#define lesser_realf(x, y) fminf(x, y)
#define greater_real(x, y) fmax(x, y)
#define greater_realf(x, y) fmaxf(x, y)
#else
#define lesser_real(x, y) (__builtin_expect((y) != (y), 0) ? (x) : (x) < (y) ? (x) : (y))
#define greater_real(x, y) (__builtin_expect((y) != (y), 0) ? (x) : (x) > (y) ? (x) : (y))
#define lesser_realf(x, y) lesser_real(x, y)
#define greater_realf(x, y) greater_real(x, y)
#endif

static inline uint64_t bit_numbered(int64_t number, int bits)
{
    return number >= 1 && number <= bits ? (uint64_t)1 << (number - 1) : 0;
}

static inline uint64_t shifted(uint64_t x, int left)
{
    if (left <= -64 || left >= 64)
        return 0;
    return left >= 0 ? x << left : x >> -left;
}

static inline double binary_fraction(double x)
{
    int exponent;
    return frexp(x, &exponent);
}

static inline int binary_exponent(double x)
{
    int exponent = 0;
    frexp(x, &exponent);
    return isfinite(x) ? exponent : 0;
}

static inline GxB_FC64_t complex_scaled(GxB_FC64_t x, double factor)
{
    return complex_of(creal(x) * factor, cimag(x) * factor);
}

static inline GxB_FC64_t complex_sign(GxB_FC64_t x)
{
    double magnitude = cabs(x);
    if (magnitude == 0)
        return complex_of(0, 0);
    return complex_of(creal(x) / magnitude, cimag(x) / magnitude);
}

/* Exact where the real power is, which cpow's detour through a logarithm is not. */
static inline GxB_FC64_t complex_power(GxB_FC64_t x, GxB_FC64_t y)
{
    if (x != x || y != y)
        return complex_of(NAN, NAN);
    if (cimag(y) == 0 && (creal(y) == 0 || creal(y) == 1))
        return creal(y) == 0 ? complex_of(1, 0) : x;
    if (cimag(x) == 0 && cimag(y) == 0 && (creal(x) >= 0 || creal(y) == trunc(creal(y))))
        return complex_of(pow(creal(x), creal(y)), 0);
    return cpow(x, y);
}

#endif
