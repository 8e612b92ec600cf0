/* What each built-in operator means. A bool is an integer here whose every nonzero value is 1. */
#include "values.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* Within an operator, which has the type of x: its operands as integers and as complex numbers. */
#define X value_integer(on->x)
#define Y value_integer(on->y)
#define CX GxB_CMPLX(on->x.real, on->x.imaginary)
#define CY GxB_CMPLX(on->y.real, on->y.imaginary)
#define RX (on->x.real)
#define RY (on->y.real)

static struct value of_complex(enum type type, double _Complex z)
{
    return value_of_parts(type, creal(z), cimag(z));
}

/* An operator from one expression for each kind of type. The caller casts to the result's type. */
#define VALUED(name, expression)                        \
    static struct value name(const struct operands *on) \
    {                                                   \
        return expression;                              \
    }
#define WHOLE(name, integer) VALUED(name, value_of_integer(on->x.type, integer))
#define REAL(name, real) VALUED(name, value_of_parts(on->x.type, real, 0))
#define NUMERIC(name, integer, real, z)                                                 \
    VALUED(name, type_in(on->x.type, FLOATS)      ? value_of_parts(on->x.type, real, 0) \
                 : type_in(on->x.type, COMPLEXES) ? of_complex(on->x.type, z)           \
                                                  : value_of_integer(on->x.type, integer))

static __int128 quotient(enum type type, __int128 x, __int128 y)
{
    if (y != 0)
        return x / y;
    return x == 0 ? 0 : x < 0 ? type_least(type) : type_greatest(type);
}

static __int128 whole_power(enum type type, __int128 x, __int128 y)
{
    return value_integer(value_of_parts(type, pow((double)x, (double)y), 0));
}

static __int128 bit(const struct operands *on)
{
    return Y >= 1 && Y <= type_bits(on->x.type) ? (__int128)1 << (int)(Y - 1) : 0;
}

static __int128 shift(__int128 x, int left)
{
    if (left < 0)
        return x >> (left < -100 ? 100 : -left);
    return left < 64 ? (uint64_t)x << left : 0;
}

static double sign(double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static double fraction(double x)
{
    return frexp(x, &(int){0});
}

static double exponent(double x)
{
    return x == 0 || !isfinite(x) ? 0 : logb(x) + 1;
}

VALUED(first, on->x)
VALUED(second, on->y)
WHOLE(one, 1)
NUMERIC(plus, X + Y, RX + RY, CX + CY)
NUMERIC(minus, X - Y, RX - RY, CX - CY)
NUMERIC(rminus, Y - X, RY - RX, CY - CX)
NUMERIC(times, on->x.bits * on->y.bits, (RX) * (RY), (CX) * (CY))
NUMERIC(divide, quotient(on->x.type, X, Y), RX / RY, CX / CY)
NUMERIC(rdivide, quotient(on->x.type, Y, X), RY / RX, CY / CX)
NUMERIC(power, whole_power(on->x.type, X, Y), isnan(RX) || isnan(RY) ? NAN : pow(RX, RY),
        cpow(CX, CY))
NUMERIC(least, X < Y ? X : Y, fmin(RX, RY), 0)
NUMERIC(greatest, X > Y ? X : Y, fmax(RX, RY), 0)
NUMERIC(equal, X == Y, RX == RY, CX == CY)
NUMERIC(unequal, X != Y, RX != RY, CX != CY)
NUMERIC(above, X > Y, RX > RY, 0)
NUMERIC(below, X < Y, RX < RY, 0)
NUMERIC(at_least, X >= Y, RX >= RY, 0)
NUMERIC(at_most, X <= Y, RX <= RY, 0)
WHOLE(either, value_is_true(on->x) || value_is_true(on->y))
WHOLE(both, value_is_true(on->x) && value_is_true(on->y))
WHOLE(just_one, value_is_true(on->x) != value_is_true(on->y))
WHOLE(bit_or, X | Y)
WHOLE(bit_and, (X) & (Y))
WHOLE(bit_xor, X ^ Y)
WHOLE(bit_xnor, ~(X ^ Y))
WHOLE(bit_get, (X & bit(on)) != 0)
WHOLE(bit_set, X | bit(on))
WHOLE(bit_clear, X & ~bit(on))
WHOLE(bit_shift, shift(X, (int)Y))
REAL(angle, atan2(RX, RY))
REAL(length, hypot(RX, RY))
REAL(modulo, fmod(RX, RY))
REAL(rest, remainder(RX, RY))
REAL(scaled, ldexp(RX, (int)value_integer(value_cast(on->y, INT32))))
REAL(signed_like, copysign(RX, RY))
VALUED(paired, value_of_parts(FC64, RX, RY))
WHOLE(first_i, on->ix)
WHOLE(first_i1, on->ix + 1)
WHOLE(first_j, on->jx)
WHOLE(first_j1, on->jx + 1)
WHOLE(second_i, on->iy)
WHOLE(second_i1, on->iy + 1)
WHOLE(second_j, on->jy)
WHOLE(second_j1, on->jy + 1)

NUMERIC(negated, -X, -RX, -CX)
NUMERIC(inverse, quotient(on->x.type, 1, X), 1 / RX, 1 / CX)
NUMERIC(absolute, X < 0 ? -X : X, fabs(RX), cabs(CX))
WHOLE(untrue, !value_is_true(on->x))
WHOLE(bit_not, ~X)
WHOLE(is_infinite, isinf(RX) || isinf(on->x.imaginary))
WHOLE(is_nan, isnan(RX) || isnan(on->x.imaginary))
WHOLE(is_finite, isfinite(RX) && isfinite(on->x.imaginary))
REAL(real_part, RX)
REAL(imaginary_part, on->x.imaginary)
REAL(argument, carg(CX))

WHOLE(row_index, on->ix + Y)
WHOLE(column_index, on->jx + Y)
WHOLE(diagonal_index, on->jx - (on->ix + Y))
WHOLE(lower, on->jx <= on->ix + Y)
WHOLE(upper, on->jx >= on->ix + Y)
WHOLE(diagonal, on->jx == on->ix + Y)
WHOLE(off_diagonal, on->jx != on->ix + Y)
WHOLE(column_at_most, on->jx <= Y)
WHOLE(column_above, on->jx > Y)
WHOLE(row_at_most, on->ix <= Y)
WHOLE(row_above, on->ix > Y)

enum {
    COMMON = MULTIPLY | ACCUMULATOR,
    NUMBERS = INTEGERS | FLOATS,
    PLACE = POSITIONAL | MULTIPLY,
    REGION = POSITIONAL | GIVES_BOOL
};

#define OF_TWO(name, types, traits, function) MONOID(name, types, traits, 0, function)
#define MONOID(name, types, traits, monoids, function)             \
    {                                                              \
        name, BINARY, types, traits, monoids, function, NULL, NULL \
    }
#define OF_ONE(name, types, traits, function)               \
    {                                                       \
        name, UNARY, types, traits, 0, function, NULL, NULL \
    }
#define INDEXED(name, types, traits, function)                    \
    {                                                             \
        name, INDEX_UNARY, types, traits, 0, function, NULL, NULL \
    }
#define LIBM(name, traits, real)                         \
    {                                                    \
        name, UNARY, FLOATS, traits, 0, NULL, real, NULL \
    }
#define ANALYTIC(name, real)                                             \
    {                                                                    \
        name, UNARY, FLOATS | COMPLEXES, INEXACT, 0, NULL, real, c##real \
    }

// clang-format off
const struct definition definitions[] = {
    MONOID("PLUS", EVERY_TYPE, COMMON, NUMBERS | COMPLEXES | 1 << TRIPLE, plus),
    MONOID("TIMES", EVERY_TYPE, COMMON, NUMBERS | COMPLEXES, times),
    MONOID("MIN", ORDERED, COMMON, NUMBERS, least),
    MONOID("MAX", ORDERED, COMMON, NUMBERS, greatest),
    MONOID("ANY", 0, 0, BUILT_INS, second),
    MONOID("LOR", ORDERED, COMMON, 1 << BOOL, either),
    MONOID("LAND", ORDERED, COMMON, 1 << BOOL, both),
    MONOID("LXOR", ORDERED, COMMON, 1 << BOOL, just_one),
    MONOID("EQ", BUILT_INS, COMMON | GIVES_BOOL, 1 << BOOL, equal),
    MONOID("BOR", INTEGERS, COMMON, UNSIGNED, bit_or),
    MONOID("BAND", INTEGERS, COMMON, UNSIGNED, bit_and),
    MONOID("BXOR", INTEGERS, COMMON, UNSIGNED, bit_xor),
    MONOID("BXNOR", INTEGERS, COMMON, UNSIGNED, bit_xnor),
    OF_TWO("FIRST", BUILT_INS, COMMON, first),
    OF_TWO("SECOND", BUILT_INS, COMMON, second),
    OF_TWO("PAIR", BUILT_INS, COMMON, one),
    OF_TWO("MINUS", BUILT_INS, COMMON, minus),
    OF_TWO("RMINUS", BUILT_INS, COMMON, rminus),
    OF_TWO("DIV", BUILT_INS, MULTIPLY | DIVIDES, divide),
    OF_TWO("RDIV", BUILT_INS, MULTIPLY | DIVIDES, rdivide),
    OF_TWO("POW", BUILT_INS, INEXACT, power),
    OF_TWO("NE", BUILT_INS, COMMON | GIVES_BOOL, unequal),
    OF_TWO("GT", ORDERED, COMMON | GIVES_BOOL, above),
    OF_TWO("LT", ORDERED, COMMON | GIVES_BOOL, below),
    OF_TWO("GE", ORDERED, COMMON | GIVES_BOOL, at_least),
    OF_TWO("LE", ORDERED, COMMON | GIVES_BOOL, at_most),
    OF_TWO("ISEQ", BUILT_INS, MULTIPLY, equal),
    OF_TWO("ISNE", BUILT_INS, MULTIPLY, unequal),
    OF_TWO("ISGT", ORDERED, MULTIPLY, above),
    OF_TWO("ISLT", ORDERED, MULTIPLY, below),
    OF_TWO("ISGE", ORDERED, MULTIPLY, at_least),
    OF_TWO("ISLE", ORDERED, MULTIPLY, at_most),
    OF_TWO("BGET", INTEGERS, 0, bit_get),
    OF_TWO("BSET", INTEGERS, 0, bit_set),
    OF_TWO("BCLR", INTEGERS, 0, bit_clear),
    OF_TWO("BSHIFT", INTEGERS, 0, bit_shift),
    OF_TWO("ATAN2", FLOATS, INEXACT, angle),
    OF_TWO("HYPOT", FLOATS, INEXACT, length),
    OF_TWO("FMOD", FLOATS, 0, modulo),
    OF_TWO("REMAINDER", FLOATS, 0, rest),
    OF_TWO("LDEXP", FLOATS, 0, scaled),
    OF_TWO("COPYSIGN", FLOATS, DIVIDES, signed_like),
    OF_TWO("CMPLX", FLOATS, GIVES_COMPLEX, paired),
    OF_TWO("FIRSTI", INDICES, PLACE, first_i),
    OF_TWO("FIRSTI1", INDICES, PLACE, first_i1),
    OF_TWO("FIRSTJ", INDICES, PLACE, first_j),
    OF_TWO("FIRSTJ1", INDICES, PLACE, first_j1),
    OF_TWO("SECONDI", INDICES, PLACE, second_i),
    OF_TWO("SECONDI1", INDICES, PLACE, second_i1),
    OF_TWO("SECONDJ", INDICES, PLACE, second_j),
    OF_TWO("SECONDJ1", INDICES, PLACE, second_j1),

    OF_ONE("IDENTITY", BUILT_INS, 0, first),
    OF_ONE("ONE", BUILT_INS, 0, one),
    OF_ONE("AINV", EVERY_TYPE, 0, negated),
    OF_ONE("MINV", BUILT_INS, DIVIDES, inverse),
    OF_ONE("ABS", BUILT_INS, GIVES_REAL | INEXACT, absolute),
    OF_ONE("LNOT", ORDERED, 0, untrue),
    OF_ONE("BNOT", INTEGERS, 0, bit_not),
    OF_ONE("ISINF", FLOATS | COMPLEXES, GIVES_BOOL, is_infinite),
    OF_ONE("ISNAN", FLOATS | COMPLEXES, GIVES_BOOL, is_nan),
    OF_ONE("ISFINITE", FLOATS | COMPLEXES, GIVES_BOOL, is_finite),
    OF_ONE("CREAL", COMPLEXES, GIVES_REAL, real_part),
    OF_ONE("CIMAG", COMPLEXES, GIVES_REAL, imaginary_part),
    OF_ONE("CARG", COMPLEXES, GIVES_REAL | INEXACT, argument),
    OF_ONE("POSITIONI", INDICES, POSITIONAL, first_i),
    OF_ONE("POSITIONI1", INDICES, POSITIONAL, first_i1),
    OF_ONE("POSITIONJ", INDICES, POSITIONAL, first_j),
    OF_ONE("POSITIONJ1", INDICES, POSITIONAL, first_j1),
    {"CONJ", UNARY, COMPLEXES, 0, 0, NULL, NULL, conj},
    ANALYTIC("SQRT", sqrt), ANALYTIC("LOG", log), ANALYTIC("EXP", exp),
    ANALYTIC("SIN", sin), ANALYTIC("COS", cos), ANALYTIC("TAN", tan),
    ANALYTIC("ASIN", asin), ANALYTIC("ACOS", acos), ANALYTIC("ATAN", atan),
    ANALYTIC("SINH", sinh), ANALYTIC("COSH", cosh), ANALYTIC("TANH", tanh),
    ANALYTIC("ASINH", asinh), ANALYTIC("ACOSH", acosh), ANALYTIC("ATANH", atanh),
    LIBM("CBRT", INEXACT, cbrt), LIBM("LOG2", INEXACT, log2), LIBM("LOG10", INEXACT, log10),
    LIBM("LOG1P", INEXACT, log1p), LIBM("EXP2", INEXACT, exp2), LIBM("EXPM1", INEXACT, expm1),
    LIBM("LGAMMA", INEXACT, lgamma), LIBM("TGAMMA", INEXACT, tgamma),
    LIBM("ERF", INEXACT, erf), LIBM("ERFC", INEXACT, erfc),
    LIBM("CEIL", 0, ceil), LIBM("FLOOR", 0, floor), LIBM("ROUND", 0, round),
    LIBM("TRUNC", 0, trunc), LIBM("SIGNUM", 0, sign),
    LIBM("FREXPX", 0, fraction), LIBM("FREXPE", 0, exponent),

    INDEXED("ROWINDEX", INDICES, POSITIONAL, row_index),
    INDEXED("COLINDEX", INDICES, POSITIONAL, column_index),
    INDEXED("DIAGINDEX", INDICES, POSITIONAL, diagonal_index),
    INDEXED("TRIL", 1 << INT64, REGION, lower),
    INDEXED("TRIU", 1 << INT64, REGION, upper),
    INDEXED("DIAG", 1 << INT64, REGION, diagonal),
    INDEXED("OFFDIAG", 1 << INT64, REGION, off_diagonal),
    INDEXED("COLLE", 1 << INT64, REGION, column_at_most),
    INDEXED("COLGT", 1 << INT64, REGION, column_above),
    INDEXED("ROWLE", 1 << INT64, REGION, row_at_most),
    INDEXED("ROWGT", 1 << INT64, REGION, row_above),
    INDEXED("VALUEEQ", BUILT_INS, GIVES_BOOL, equal),
    INDEXED("VALUENE", BUILT_INS, GIVES_BOOL, unequal),
    INDEXED("VALUEGT", ORDERED | 1 << TRIPLE, GIVES_BOOL, above),
    INDEXED("VALUELT", ORDERED, GIVES_BOOL, below),
    INDEXED("VALUEGE", ORDERED, GIVES_BOOL, at_least),
    INDEXED("VALUELE", ORDERED, GIVES_BOOL, at_most),
};
// clang-format on

const size_t definition_count = COUNT_OF(definitions);

struct op op_named(const char *name, enum type type)
{
    for (size_t k = 0; name && k < definition_count; k++)
        if (strcmp(definitions[k].name, name) == 0)
            return (struct op){&definitions[k], type};
    cr_assert_null(name, "the oracle has no operator %s", name);
    return (struct op){NULL, type};
}

bool op_is(struct op op, const char *name)
{
    return op.is && strcmp(op.is->name, name) == 0;
}

bool op_has(struct op op, int traits)
{
    return op.is && op.is->traits & traits;
}

enum type op_result_type(struct op op)
{
    if (op_has(op, GIVES_BOOL))
        return BOOL;
    if (op_has(op, GIVES_REAL) && type_in(op.type, COMPLEXES))
        return op.type == FC32 ? FP32 : FP64;
    if (op_has(op, GIVES_COMPLEX))
        return op.type == FP32 ? FC32 : FC64;
    return op.type;
}

static struct value apply_to_triples(struct op op, const struct operands *on)
{
    struct value z = {.type = TRIPLE};
    if (op.is->arity == INDEX_UNARY) {
        bool answer = false;
        triple_valuegt(&answer, &on->x.triple, (GrB_Index)on->ix, (GrB_Index)on->jx, &on->y.triple);
        return value_of_integer(BOOL, answer);
    }
    if (op.is->arity == UNARY)
        triple_ainv(&z.triple, &on->x.triple);
    else
        (op.is->compute == plus ? triple_plus : triple_times)(&z.triple, &on->x.triple,
                                                              &on->y.triple);
    return z;
}

struct value op_apply(struct op op, struct operands on)
{
    if (op.type == TRIPLE)
        return apply_to_triples(op, &on);
    on.x = value_cast(on.x, op.type);
    on.y = value_cast(on.y, op.is->compute == bit_shift ? INT8 : op.type);
    if (op.is->compute)
        return value_cast(op.is->compute(&on), op_result_type(op));
    if (type_in(op.type, FLOATS))
        return value_of_parts(op.type, op.is->real(on.x.real), 0);
    return of_complex(op.type, op.is->of_complex(GxB_CMPLX(on.x.real, on.x.imaginary)));
}

struct value op_combine(struct op op, struct value x, struct value y)
{
    return op_apply(op, (struct operands){.x = x, .y = y});
}
