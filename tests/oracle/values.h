/* The oracle's scalars and operators, written from the standard and not from the library's tables.
 * Arithmetic is done in the widest type of its kind, then wrapped or rounded. */
#ifndef ORACLE_VALUES_H
#define ORACLE_VALUES_H

#include "../support/support.h"

#include <stdio.h>

enum type {
    BOOL,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    FP32,
    FP64,
    FC32,
    FC64,
    TRIPLE, /* a user's type */
    BUILT_IN_TYPES = TRIPLE
};

/* Sets of types. */
enum {
    SIGNED = 1 << INT8 | 1 << INT16 | 1 << INT32 | 1 << INT64,
    UNSIGNED = 1 << UINT8 | 1 << UINT16 | 1 << UINT32 | 1 << UINT64,
    INTEGERS = SIGNED | UNSIGNED,
    INDICES = 1 << INT32 | 1 << INT64,
    FLOATS = 1 << FP32 | 1 << FP64,
    COMPLEXES = 1 << FC32 | 1 << FC64,
    ORDERED = 1 << BOOL | INTEGERS | FLOATS,
    BUILT_INS = ORDERED | COMPLEXES,
    EVERY_TYPE = BUILT_INS | 1 << TRIPLE
};

static inline bool type_in(enum type type, int set)
{
    return set >> type & 1;
}

struct triple {
    int64_t cost;
    uint64_t ways;
    double weight;
};

struct value {
    enum type type;
    union {
        uint64_t bits; /* of an integer, with the sign extended */
        struct {
            double real;
            double imaginary;
        };
        struct triple triple;
    };
};

/* values.c */

const char *type_name(enum type type);
size_t type_size(enum type type);
int type_bits(enum type type);
__int128 type_least(enum type type);
__int128 type_greatest(enum type type);

struct value value_of_integer(enum type type, __int128 integer);
struct value value_of_parts(enum type type, long double real, long double imaginary);
__int128 value_integer(struct value value);
struct value value_cast(struct value value, enum type type);
bool value_is_true(struct value value);

/* NaN agrees with NaN, and zero with minus zero. The tolerance is in units of the last place. */
bool values_agree(struct value x, struct value y, double tolerance);

/* To and from the type's layout in C. */
void value_store(void *address, struct value value);
struct value value_load(enum type type, const void *address);

/* NULL stands for no entry. */
void value_print(FILE *stream, const struct value *value);

/* operators.c */

enum arity { UNARY, BINARY, INDEX_UNARY };

enum trait {
    GIVES_BOOL = 1,
    GIVES_REAL = 2,
    GIVES_COMPLEX = 4,
    POSITIONAL = 8,
    INEXACT = 16,  /* implementations may round it differently */
    DIVIDES = 32,  /* exact on powers of two */
    MULTIPLY = 64, /* fit for a semiring whose sums must be exact */
    ACCUMULATOR = 128
};

/* An operator's operands, with their positions. A unary operator reads only x and its position. */
struct operands {
    struct value x, y;
    int64_t ix, jx, iy, jy;
};

struct definition {
    const char *name;
    enum arity arity;
    int types;
    int traits;
    int monoid_types;
    struct value (*compute)(const struct operands *on);
    double (*real)(double); /* in place of `compute`, for libm's functions */
    double _Complex (*of_complex)(double _Complex);
};

struct op {
    const struct definition *is; /* NULL for none */
    enum type type;
};

extern const struct definition definitions[];
extern const size_t definition_count;

struct op op_named(const char *name, enum type type); /* the name may be NULL */
bool op_is(struct op op, const char *name);
bool op_has(struct op op, int traits);
enum type op_result_type(struct op op);

/* Casts the operands to the operator's types first. */
struct value op_apply(struct op op, struct operands on);
struct value op_combine(struct op op, struct value x, struct value y);

/* triple.c: a user's algebra that counts cheapest paths, as functions and as text. */

extern const char triple_text[], triple_plus_text[], triple_times_text[], triple_ainv_text[],
    triple_valuegt_text[];
extern const struct triple triple_identity;

void triple_plus(void *sum, const void *left, const void *right);
void triple_times(void *product, const void *left, const void *right);
void triple_ainv(void *inverse, const void *operand);
void triple_valuegt(void *answer, const void *entry, GrB_Index i, GrB_Index j, const void *scalar);

#endif
