/* C's complex numbers for the GPU. Functions work in double and round at the end. */
#ifndef CUDA_COMPLEX_CUH
#define CUDA_COMPLEX_CUH

template <typename Real> struct gb_complex {
    Real re;
    Real im;

    gb_complex() = default;
    __device__ gb_complex(double real, double imaginary = 0) : re((Real)real), im((Real)imaginary)
    {
    }
    template <typename Other>
    __device__ gb_complex(gb_complex<Other> other) : re((Real)other.re), im((Real)other.im)
    {
    }

    friend __device__ bool operator==(gb_complex x, gb_complex y)
    {
        return x.re == y.re && x.im == y.im;
    }
    friend __device__ bool operator!=(gb_complex x, gb_complex y)
    {
        return !(x == y);
    }
    friend __device__ gb_complex operator-(gb_complex x)
    {
        return {-x.re, -x.im};
    }
    friend __device__ gb_complex operator+(gb_complex x, gb_complex y)
    {
        return {x.re + y.re, x.im + y.im};
    }
    friend __device__ gb_complex operator-(gb_complex x, gb_complex y)
    {
        return {x.re - y.re, x.im - y.im};
    }
    friend __device__ gb_complex operator*(gb_complex x, gb_complex y)
    {
        return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
    }

    /* Smith's method: dividing through by the larger part keeps the squares from overflowing. */
    friend __device__ gb_complex operator/(gb_complex x, gb_complex y)
    {
        if (y.im == 0)
            return {x.re / y.re, x.im / y.re};
        if (fabs(y.re) >= fabs(y.im)) {
            double ratio = (double)y.im / y.re;
            double scale = y.re + y.im * ratio;
            return {(x.re + x.im * ratio) / scale, (x.im - x.re * ratio) / scale};
        }
        double ratio = (double)y.re / y.im;
        double scale = y.re * ratio + y.im;
        return {(x.re * ratio + x.im) / scale, (x.im * ratio - x.re) / scale};
    }

    __device__ gb_complex &operator+=(gb_complex y)
    {
        return *this = *this + y;
    }
    __device__ gb_complex &operator-=(gb_complex y)
    {
        return *this = *this - y;
    }
    __device__ gb_complex &operator*=(gb_complex y)
    {
        return *this = *this * y;
    }
    __device__ gb_complex &operator/=(gb_complex y)
    {
        return *this = *this / y;
    }
};

typedef gb_complex<float> GxB_FC32_t;
typedef gb_complex<double> GxB_FC64_t;

#define GxB_CMPLXF(real, imaginary) GxB_FC32_t((float)(real), (float)(imaginary))
#define GxB_CMPLX(real, imaginary) GxB_FC64_t((double)(real), (double)(imaginary))

/* Defines name(z) and its single-precision twin, whose results are Result and Single. */
#define GB_COMPLEX_FUNCTION(name, Result, Single) \
    GB_INLINE Result name(GxB_FC64_t z);          \
    GB_INLINE Single name##f(GxB_FC32_t z)        \
    {                                             \
        return (Single)name(z);                   \
    }                                             \
    GB_INLINE Result name(GxB_FC64_t z)
#define GB_REAL_OF(name) GB_COMPLEX_FUNCTION(name, double, float)
#define GB_COMPLEX_OF(name) GB_COMPLEX_FUNCTION(name, GxB_FC64_t, GxB_FC32_t)

GB_REAL_OF(creal)
{
    return z.re;
}

GB_REAL_OF(cimag)
{
    return z.im;
}

GB_REAL_OF(cabs)
{
    return hypot(z.re, z.im);
}

GB_REAL_OF(carg)
{
    return atan2(z.im, z.re);
}

GB_COMPLEX_OF(conj)
{
    return {z.re, -z.im};
}

GB_INLINE GxB_FC64_t times_i(GxB_FC64_t z)
{
    return {-z.im, z.re};
}

GB_COMPLEX_OF(cexp)
{
    return {exp(z.re) * cos(z.im), z.im == 0 ? z.im : exp(z.re) * sin(z.im)};
}

GB_COMPLEX_OF(clog)
{
    return {log(cabs(z)), carg(z)};
}

GB_COMPLEX_OF(csqrt)
{
    double larger = sqrt(cabs(z) / 2 + fabs(z.re) / 2);
    double lesser = larger == 0 ? 0 : fabs(z.im) / (2 * larger);
    return {z.re >= 0 ? larger : lesser, copysign(z.re >= 0 ? lesser : larger, z.im)};
}

GB_INLINE GxB_FC64_t cpow(GxB_FC64_t x, GxB_FC64_t y)
{
    return x == 0 && y.re > 0 ? GxB_FC64_t(0) : cexp(y * clog(x));
}

GB_INLINE GxB_FC32_t cpowf(GxB_FC32_t x, GxB_FC32_t y)
{
    return cpow(x, y);
}

GB_COMPLEX_OF(csinh)
{
    return {sinh(z.re) * cos(z.im), z.im == 0 ? z.im : cosh(z.re) * sin(z.im)};
}

GB_COMPLEX_OF(ccosh)
{
    return {cosh(z.re) * cos(z.im), z.im == 0 ? z.im : sinh(z.re) * sin(z.im)};
}

/* Past 20 the real part is 1 to the last bit, and the quotient would soon overflow. */
GB_COMPLEX_OF(ctanh)
{
    if (fabs(z.re) > 20)
        return {copysign(1, z.re), 2 * sin(2 * z.im) * exp(-2 * fabs(z.re))};
    return csinh(z) / ccosh(z);
}

GB_COMPLEX_OF(csin)
{
    return -times_i(csinh(times_i(z)));
}

GB_COMPLEX_OF(ccos)
{
    return ccosh(times_i(z));
}

GB_COMPLEX_OF(ctan)
{
    return -times_i(ctanh(times_i(z)));
}

/* The inverse functions follow Kahan's formulas, which keep the sign of zero on the branch cuts. */
GB_COMPLEX_OF(casin)
{
    GxB_FC64_t below = csqrt({1 - z.re, -z.im});
    GxB_FC64_t above = csqrt({1 + z.re, z.im});
    return {atan2(z.re, (below * above).re), asinh((conj(below) * above).im)};
}

GB_COMPLEX_OF(cacos)
{
    GxB_FC64_t below = csqrt({1 - z.re, -z.im});
    GxB_FC64_t above = csqrt({1 + z.re, z.im});
    return {2 * atan2(below.re, above.re), asinh((conj(above) * below).im)};
}

GB_COMPLEX_OF(cacosh)
{
    GxB_FC64_t below = csqrt({z.re - 1, z.im});
    GxB_FC64_t above = csqrt({z.re + 1, z.im});
    return {asinh((conj(below) * above).re), 2 * atan2(below.im, above.re)};
}

GB_COMPLEX_OF(casinh)
{
    return -times_i(casin(times_i(z)));
}

GB_COMPLEX_OF(catanh)
{
    double gap = (1 - z.re) * (1 - z.re) + z.im * z.im;
    return {log1p(4 * z.re / gap) / 4, atan2(2 * z.im, (1 - z.re) * (1 + z.re) - z.im * z.im) / 2};
}

GB_COMPLEX_OF(catan)
{
    return -times_i(catanh(times_i(z)));
}

#endif
