/* CUDA's mathematical functions, taken from the host's libm. */
#ifndef SIMT_MATHEMATICS_CUH
#define SIMT_MATHEMATICS_CUH

/* Declares name and namef, whose parameters are written with Real for double or float. */
#define SIMT_LIBM(name, Result, ...)        \
    namespace simt_double                   \
    {                                       \
    extern "C" Result name(__VA_ARGS__);    \
    }                                       \
    namespace simt_float                    \
    {                                       \
    extern "C" Result name##f(__VA_ARGS__); \
    }                                       \
    using simt_double::name, simt_float::name##f;
#define SIMT_UNARY(name) SIMT_LIBM(name, Real, Real)
#define SIMT_BINARY(name) SIMT_LIBM(name, Real, Real, Real)

namespace simt_double
{
typedef double Real;
}
namespace simt_float
{
typedef float Real;
}

/* clang-format off */
SIMT_UNARY(sqrt) SIMT_UNARY(cbrt) SIMT_UNARY(fabs) SIMT_UNARY(erf) SIMT_UNARY(erfc)
SIMT_UNARY(exp) SIMT_UNARY(exp2) SIMT_UNARY(expm1) SIMT_UNARY(lgamma) SIMT_UNARY(tgamma)
SIMT_UNARY(log) SIMT_UNARY(log2) SIMT_UNARY(log10) SIMT_UNARY(log1p) SIMT_UNARY(logb)
SIMT_UNARY(sin) SIMT_UNARY(cos) SIMT_UNARY(tan)
SIMT_UNARY(asin) SIMT_UNARY(acos) SIMT_UNARY(atan)
SIMT_UNARY(sinh) SIMT_UNARY(cosh) SIMT_UNARY(tanh)
SIMT_UNARY(asinh) SIMT_UNARY(acosh) SIMT_UNARY(atanh)
SIMT_UNARY(ceil) SIMT_UNARY(floor) SIMT_UNARY(round) SIMT_UNARY(trunc) SIMT_UNARY(rint)
SIMT_UNARY(nearbyint)
SIMT_BINARY(pow) SIMT_BINARY(atan2) SIMT_BINARY(hypot) SIMT_BINARY(copysign) SIMT_BINARY(fdim)
SIMT_BINARY(fmod) SIMT_BINARY(remainder) SIMT_BINARY(fmin) SIMT_BINARY(fmax) SIMT_BINARY(nextafter)
SIMT_LIBM(fma, Real, Real, Real, Real) SIMT_LIBM(modf, Real, Real, Real *)
SIMT_LIBM(ldexp, Real, Real, int) SIMT_LIBM(scalbn, Real, Real, int)
SIMT_LIBM(frexp, Real, Real, int *) SIMT_LIBM(ilogb, int, Real)
SIMT_LIBM(lround, long, Real) SIMT_LIBM(llround, long long, Real)
SIMT_LIBM(lrint, long, Real) SIMT_LIBM(llrint, long long, Real)
extern "C" long labs(long);
extern "C" long long llabs(long long);
/* clang-format on */

#endif
