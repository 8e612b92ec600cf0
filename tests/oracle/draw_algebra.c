/* Random operators and types, and values on which they give one answer in any order. */
#include "draw.h"

bool compiles_must_be_few(void)
{
    return !long_tests() && (test_path() == PATH_CPU_JIT || test_path() == PATH_STAND_IN);
}

bool draws_freely(struct draw *draw)
{
    double on_compiling_paths = draw->scale == LARGE ? 0.5 : 0.02;
    return random_chance(draw->random, test_path() == PATH_GENERIC ? 0.75
                                       : long_tests()              ? on_compiling_paths
                                                                   : 0);
}

enum type draw_type(struct draw *draw, int types)
{
    for (;;) {
        enum type type = (enum type)random_below(draw->random, BUILT_IN_TYPES);
        if (type_in(type, types))
            return type;
    }
}

/* With all of these traits. */
struct op draw_op(struct draw *draw, enum arity arity, int traits)
{
    for (;;) {
        const struct definition *is = &definitions[random_below(draw->random, definition_count)];
        if (is->arity == arity && is->types && (is->traits & traits) == traits)
            return (struct op){is, draw_type(draw, is->types)};
    }
}

struct op draw_monoid(struct draw *draw, enum type type)
{
    for (;;) {
        const struct definition *is = &definitions[random_below(draw->random, definition_count)];
        if (type_in(type, is->monoid_types))
            return (struct op){is, type};
    }
}

static enum type usually(struct draw *draw, enum type type, double casts)
{
    return random_chance(draw->random, casts) ? draw_type(draw, BUILT_INS) : type;
}

struct algebra draw_algebra_around(struct draw *draw, struct op add, struct op op)
{
    double casts = random_chance(draw->random, 0.5) ? 0.6 : 0;
    struct algebra algebra = {.add = add.is ? add.is->name : NULL,
                              .op = op.is ? op.is->name : NULL,
                              .type = op.is ? op.type : add.type};
    algebra.a = usually(draw, algebra.type, casts);
    algebra.b = usually(draw, algebra.type, casts);
    algebra.c = op.is ? op_result_type(op) : algebra.type;
    /* A cast or an accumulator could make much of a difference in the last place. */
    if (op_has(op, INEXACT))
        return algebra;
    algebra.c = usually(draw, algebra.c, casts);
    algebra.accum_type = usually(draw, algebra.c, casts);
    struct op accum;
    do
        accum = draw_op(draw, BINARY, ACCUMULATOR);
    while (!type_in(algebra.accum_type, accum.is->types) ||
           (type_in(algebra.accum_type, COMPLEXES) && op_is(accum, "TIMES")));
    algebra.accum = accum.is->name;
    return algebra;
}

static enum palette palette_for(struct draw *draw, enum type type)
{
    const struct call *call = draw->call;
    bool rounds = call->add.is && type_in(call->add.type, FLOATS | COMPLEXES);
    if (rounds && op_is(call->add, "TIMES"))
        return UNITS;
    if (op_has(call->op, DIVIDES) && (rounds || type_in(type, COMPLEXES)))
        return POWERS;
    if (type_in(type, COMPLEXES) || op_has(call->op, INEXACT) ||
        (rounds && op_is(call->add, "PLUS")))
        return MODEST;
    return random_chance(draw->random, 0.3) ? EXTREME : MODEST;
}

void adopt_algebra(struct draw *draw, struct algebra algebra)
{
    struct call *call = draw->call;
    call->op = op_named(algebra.op, algebra.type);
    call->add = op_named(algebra.add, op_result_type(call->op));
    if (random_chance(draw->random, 0.45))
        call->accum = op_named(algebra.accum, algebra.accum_type);
    draw->palette = palette_for(draw, algebra.type);
}
