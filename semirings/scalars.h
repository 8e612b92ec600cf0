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

/* Floats of 16 bits. The C code has no branches, so that loops over it use vector registers, and it
 * gives the bits that the GPU's instructions do. There every NaN becomes the one with all bits but
 * the sign. */

union gb_float_bits {
    float real;
    uint32_t bits;
};

static inline uint32_t gb_bits_of_float(float real)
{
    union gb_float_bits both = {real};
    return both.bits;
}

static inline float gb_float_of_bits(uint32_t bits)
{
    union gb_float_bits both;
    both.bits = bits;
    return both.real;
}

static inline uint32_t gb_bits_chosen(bool first, uint32_t a, uint32_t b)
{
    uint32_t mask = 0 - (uint32_t)first;
    return (a & mask) | (b & ~mask);
}

static inline float gb_float_of_fp16(uint16_t half)
{
#ifdef __CUDACC_RTC__
    float real;
    asm("cvt.f32.f16 %0, %1;" : "=f"(real) : "h"(half));
    return real;
#else
    int32_t magnitude = half & 0x7fff;
    uint32_t normal = ((uint32_t)magnitude << 13) + ((127 - 15) << 23);
    uint32_t subnormal = gb_bits_of_float((float)magnitude * 0x1p-24F);
    uint32_t bits = gb_bits_chosen(magnitude < 0x400, subnormal, normal);
    bits = gb_bits_chosen(magnitude == 0x7c00, 0x7f800000, bits) | (half & 0x8000U) << 16;
    return gb_float_of_bits(gb_bits_chosen(magnitude > 0x7c00, 0x7fffffff, bits));
#endif
}

/* A float beside 0.5 has the spacing of fp16's subnormals, so adding that rounds to one. */
static inline uint16_t gb_fp16_of_float(float real)
{
#ifdef __CUDACC_RTC__
    uint16_t half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(real));
    return half;
#else
    uint32_t magnitude = gb_bits_of_float(real) & 0x7fffffff;
    uint32_t normal = (magnitude - ((127 - 15) << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    uint32_t subnormal =
        gb_bits_of_float(gb_float_of_bits(magnitude) + 0.5F) - gb_bits_of_float(0.5F);
    uint32_t half = gb_bits_chosen(magnitude < gb_bits_of_float(0x1p-14F), subnormal, normal);
    half = gb_bits_chosen(magnitude >= gb_bits_of_float(0x1p16F), 0x7c00, half);
    half |= gb_bits_of_float(real) >> 16 & 0x8000;
    return (uint16_t)gb_bits_chosen(magnitude > 0x7f800000, 0x7fff, half);
#endif
}

static inline float gb_float_of_bf16(uint16_t half)
{
    return gb_float_of_bits((uint32_t)half << 16);
}

static inline uint16_t gb_bf16_of_float(float real)
{
    uint32_t bits = gb_bits_of_float(real);
    uint32_t rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return (uint16_t)gb_bits_chosen((bits & 0x7fffffff) > 0x7f800000, 0x7fff, rounded);
}

/* A float whose last bit is set if any were dropped. Rounding that again is as good as rounding x
 * once (Boldo and Melquiond, 2008). */
static inline float gb_rounded_to_odd(double x)
{
    float nearest = (float)x;
    if ((double)nearest == x || x != x)
        return nearest;
    return gb_float_of_bits((gb_bits_of_float(nearest) - (fabs((double)nearest) > fabs(x))) | 1);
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
