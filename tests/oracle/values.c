/* Scalars of every type, and the casts between them. */
#include "values.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {{"BOOL", 1},   {"INT8", 1},
             {"INT16", 2},  {"INT32", 4},
             {"INT64", 8},  {"UINT8", 1},
             {"UINT16", 2}, {"UINT32", 4},
             {"UINT64", 8}, {"FP32", 4},
             {"FP64", 8},   {"FC32", 8},
             {"FC64", 16},  {"UDT", sizeof(struct triple)}};

const char *type_name(enum type type)
{
    return types[type].name;
}

size_t type_size(enum type type)
{
    return types[type].size;
}

int type_bits(enum type type)
{
    return type == BOOL ? 1 : 8 * (int)type_size(type);
}

__int128 type_greatest(enum type type)
{
    return ((__int128)1 << (type_bits(type) - type_in(type, SIGNED))) - 1;
}

__int128 type_least(enum type type)
{
    return type_in(type, SIGNED) ? -type_greatest(type) - 1 : 0;
}

static bool is_single(enum type type)
{
    return type == FP32 || type == FC32;
}

static bool is_floating(enum type type)
{
    return type_in(type, FLOATS | COMPLEXES);
}

static struct value rounded(enum type type, long double real, long double imaginary)
{
    struct value value = {.type = type};
    value.real = is_single(type) ? (float)real : (double)real;
    if (type_in(type, COMPLEXES))
        value.imaginary = is_single(type) ? (float)imaginary : (double)imaginary;
    return value;
}

/* Integers wrap. */
struct value value_of_integer(enum type type, __int128 integer)
{
    if (is_floating(type))
        return rounded(type, (long double)integer, 0);
    if (type == BOOL)
        return (struct value){type, .bits = integer != 0};
    int spare = 64 - type_bits(type);
    uint64_t high = (uint64_t)integer << spare;
    return (struct value){type, .bits = type_in(type, SIGNED) ? (uint64_t)((int64_t)high >> spare)
                                                              : high >> spare};
}

/* Reals saturate on their way to integers, and NaN becomes zero. */
struct value value_of_parts(enum type type, long double real, long double imaginary)
{
    if (is_floating(type))
        return rounded(type, real, imaginary);
    if (type == BOOL)
        return value_of_integer(type, real != 0 || imaginary != 0);
    if (isnan(real))
        return value_of_integer(type, 0);
    real = fminl(fmaxl(real, (long double)type_least(type)), (long double)type_greatest(type));
    return value_of_integer(type, (__int128)real);
}

__int128 value_integer(struct value value)
{
    return type_in(value.type, SIGNED) ? (__int128)(int64_t)value.bits : (__int128)value.bits;
}

struct value value_cast(struct value value, enum type type)
{
    if (value.type == type)
        return value;
    if (is_floating(value.type))
        return value_of_parts(type, value.real, value.imaginary);
    return value_of_integer(type, value_integer(value));
}

bool value_is_true(struct value value)
{
    return value_cast(value, BOOL).bits;
}

static bool parts_agree(double x, double y, double slack)
{
    return x == y || (isnan(x) && isnan(y)) || (isfinite(slack) && fabs(x - y) <= slack);
}

bool values_agree(struct value x, struct value y, double tolerance)
{
    if (x.type == TRIPLE)
        return x.triple.cost == y.triple.cost && x.triple.ways == y.triple.ways &&
               x.triple.weight == y.triple.weight;
    if (!is_floating(x.type))
        return x.bits == y.bits;
    double size = fmax(1, fmax(isfinite(x.real) ? fabs(x.real) : 0,
                               isfinite(x.imaginary) ? fabs(x.imaginary) : 0));
    double slack = tolerance * (is_single(x.type) ? FLT_EPSILON : DBL_EPSILON) * size;
    return parts_agree(x.real, y.real, slack) && parts_agree(x.imaginary, y.imaginary, slack);
}

/* Every machine that CUDA runs on is little-endian, so an integer's low bytes come first. */
void value_store(void *address, struct value value)
{
    float singles[2] = {(float)value.real, (float)value.imaginary};
    memcpy(address, is_single(value.type) ? (void *)singles : (void *)&value.triple,
           type_size(value.type));
}

struct value value_load(enum type type, const void *address)
{
    struct value value = {type, .triple = {0}};
    float singles[2] = {0};
    memcpy(is_single(type) ? (void *)singles : (void *)&value.triple, address, type_size(type));
    if (is_single(type))
        return rounded(type, singles[0], singles[1]);
    /* A bool keeps its byte, so that one that is neither 0 nor 1 agrees with nothing. */
    return type_in(type, SIGNED) ? value_of_integer(type, value.bits) : value;
}

void value_print(FILE *stream, const struct value *value)
{
    if (!value)
        fputs("no entry", stream);
    else if (value->type == TRIPLE)
        fprintf(stream, "{%" PRId64 " %" PRIu64 " %g}", value->triple.cost, value->triple.ways,
                value->triple.weight);
    else if (type_in(value->type, COMPLEXES))
        fprintf(stream, "%.17g%+.17gi", value->real, value->imaginary);
    else if (type_in(value->type, FLOATS))
        fprintf(stream, "%.17g", value->real);
    else if (type_in(value->type, SIGNED))
        fprintf(stream, "%" PRId64, (int64_t)value->bits);
    else
        fprintf(stream, "%" PRIu64, value->bits);
}
