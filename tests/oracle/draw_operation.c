/* Random calls of every operation but the multiply. */
#include "draw.h"

/* Rows, then columns. */
static const enum reach layouts[][2] = {
    {RUNGS, LONG}, {LONG, RUNGS}, {LONG, LONG}, {FEW, LONG}, {LONG, FEW}};

#define OF_TRIPLES(add, op)                                      \
    {                                                            \
        add, op, TRIPLE, TRIPLE, TRIPLE, TRIPLE, "TIMES", TRIPLE \
    }

/* Each table has one algebra of doubles, one with casts everywhere, and one of the user's. */
enum { TABLE_LENGTH = 3 };
#define TABLE(add, op, cast_add, cast_op, cast_type, users_add, users_op)       \
    {                                                                           \
        {add, op, FP64, FP64, FP64, FP64, "PLUS", FP64},                        \
            {cast_add, cast_op, cast_type, INT32, FP32, INT16, "MINUS", INT32}, \
            OF_TRIPLES(users_add, users_op)                                     \
    }

static const struct algebra binary_table[] = TABLE(NULL, "MINUS", NULL, "DIV", INT8, NULL, "TIMES");
static const struct algebra placed_table[] =
    TABLE(NULL, "MINUS", NULL, "SECONDJ1", INT32, NULL, "TIMES");
static const struct algebra unary_table[] =
    TABLE(NULL, "AINV", NULL, "POSITIONJ1", INT32, NULL, "AINV");
static const struct algebra select_table[] =
    TABLE(NULL, "VALUEGE", NULL, "TRIL", INT64, NULL, "VALUEGT");
static const struct algebra indexed_table[] = {
    {NULL, "VALUEGE", FP64, FP64, FP64, FP64, "PLUS", FP64},
    {NULL, "DIAGINDEX", INT32, INT32, FP32, INT16, "MINUS", INT32},
    {NULL, "VALUEGT", TRIPLE, TRIPLE, TRIPLE, FP64, "PLUS", FP64}};
static const struct algebra monoid_table[] = TABLE("PLUS", NULL, "MIN", NULL, INT8, "PLUS", NULL);
static const struct algebra plain_table[] = TABLE(NULL, NULL, NULL, NULL, INT32, NULL, NULL);
static const struct algebra build_table[] = TABLE(NULL, "PLUS", NULL, "SECOND", INT8, NULL, "PLUS");

static const struct algebra *table_for(enum operation operation)
{
    static const struct algebra *const tables[OPERATIONS] = {
        [EWISE_ADD] = binary_table,      [EWISE_MULT] = placed_table,
        [EWISE_UNION] = binary_table,    [APPLY] = unary_table,
        [APPLY_FIRST] = binary_table,    [APPLY_SECOND] = binary_table,
        [APPLY_INDEXED] = indexed_table, [SELECT] = select_table,
        [REDUCE_ROWS] = monoid_table,    [REDUCE_ALL] = monoid_table,
        [KRONECKER] = placed_table,      [BUILD] = build_table};
    return tables[operation] ? tables[operation] : plain_table;
}

/* The standard gives positions no meaning where an operand may be absent or a scalar. */
static struct op any_op(struct draw *draw, enum operation operation)
{
    if (operation == APPLY)
        return draw_op(draw, UNARY, 0);
    if (operation == APPLY_INDEXED || operation == SELECT)
        return draw_op(draw, INDEX_UNARY, 0);
    for (;;) {
        struct op op = draw_op(draw, BINARY, 0);
        if (operation == BUILD && !op_is(op, "FIRST") && !op_is(op, "SECOND") &&
            !type_in(op.type, op.is->monoid_types & ~(op_is(op, "TIMES") ? FLOATS | COMPLEXES : 0)))
            continue;
        if (op_is(op, "POW") && type_in(op.type, COMPLEXES))
            continue;
        if (!op_has(op, POSITIONAL) || operation == EWISE_MULT || operation == KRONECKER)
            return op;
    }
}

static struct algebra draw_algebra(struct draw *draw, enum operation operation)
{
    const struct algebra *table = table_for(operation);
    /* The C compiler vectorises large calls, and differently for each type. */
    int turn = draw->number + (on_device() ? 0 : (int)operation);
    if (!draws_freely(draw))
        return table[draw->scale == LARGE ? turn % TABLE_LENGTH
                                          : (int)random_below(draw->random, TABLE_LENGTH)];
    struct op none = {NULL, draw_type(draw, BUILT_INS)};
    struct algebra algebra =
        draw_algebra_around(draw, table->add ? draw_monoid(draw, none.type) : none,
                            table->op ? any_op(draw, operation) : none);
    if (operation == SELECT && random_chance(draw->random, 0.5))
        algebra.c = algebra.a;
    return algebra;
}

static struct wish draw_shape(struct draw *draw, enum type type, bool may_be_vector)
{
    bool vector = may_be_vector && random_chance(draw->random, 0.35);
    const enum reach *reaches = RANDOM_PICK(draw->random, layouts);
    if (draw->scale == LARGE && draw->number == 0) {
        vector = false;
        reaches = layouts[0];
    }
    struct wish wish = {vector ? VECTOR : MATRIX, type, .substantial = draw->scale == LARGE};
    wish.rows = draw_axis(draw, vector ? LONG : reaches[0]);
    bool square = !vector && draw->may_alias && (draw->scale == TINY || reaches[0] == reaches[1]);
    wish.columns = square ? wish.rows : draw_axis(draw, vector ? ONE : reaches[1]);
    wish.down_columns = random_chance(draw->random, 0.4);
    return wish;
}

static struct wish vector_along(struct draw *draw, struct axis axis, enum type type)
{
    return (struct wish){VECTOR, type, axis, draw_axis(draw, ONE),
                         .substantial = draw->scale == LARGE};
}

static const struct model *draw_input(struct draw *draw, enum role role, struct wish wish)
{
    wish.transposed = wish.kind == MATRIX && random_chance(draw->random, 0.35);
    *(role == INPUT_A ? &draw->call->transpose_a : &draw->call->transpose_b) = wish.transposed;
    return model_turned(draw_operand(draw, role, wish)->model, wish.transposed);
}

static struct operand *draw_scalar(struct draw *draw, enum role role, enum type type, bool present)
{
    struct axis one = draw_axis(draw, ONE);
    return draw_operand(draw, role, (struct wish){SCALAR, type, one, one, .substantial = present});
}

static void draw_output(struct draw *draw, struct wish wish, enum type type)
{
    wish.type = type;
    wish.near = oracle_compute(draw->call);
    wish.substantial = false;
    draw_operand(draw, OUTPUT, wish);
    draw_mask(draw, wish);
}

static void draw_element_wise(struct draw *draw, struct algebra algebra)
{
    struct wish wish = draw_shape(draw, algebra.a, true);
    wish.near = draw_input(draw, INPUT_A, wish);
    wish.type = algebra.b;
    draw_input(draw, INPUT_B, wish);
    if (draw->call->operation == EWISE_UNION) {
        draw_scalar(draw, SCALAR_X, algebra.a, true);
        draw_scalar(draw, SCALAR_Y, algebra.b, true);
    }
    draw_output(draw, wish, algebra.c);
}

/* A bound that some entry's position is at or next to. */
static void draw_position_bound(struct draw *draw, const struct model *a)
{
    struct op op = draw->call->op;
    struct entry entry = {0};
    if (a->count)
        entry = a->entries[random_below(draw->random, (uint64_t)a->count)];
    int64_t bound = op.is->name[0] == 'R'   ? entry.i
                    : op.is->name[0] == 'C' ? entry.j
                                            : entry.j - entry.i;
    model_put(draw_scalar(draw, SCALAR_X, op.type, true)->model, 0, 0,
              value_of_integer(op.type, bound + random_between(draw->random, -1, 1)));
}

static void draw_apply(struct draw *draw, struct algebra algebra)
{
    enum operation operation = draw->call->operation;
    struct wish wish = draw_shape(draw, algebra.a, true);
    const struct model *a = draw_input(draw, INPUT_A, wish);
    if (operation != APPLY && op_has(draw->call->op, POSITIONAL))
        draw_position_bound(draw, a);
    else if (operation != APPLY)
        draw_scalar(draw, SCALAR_X, algebra.b, true);
    draw_output(draw, wish, algebra.c);
}

static void draw_reduce(struct draw *draw, struct algebra algebra)
{
    bool to_scalar = draw->call->operation == REDUCE_ALL;
    struct wish wish = draw_shape(draw, algebra.a, to_scalar);
    if (to_scalar) {
        draw_operand(draw, INPUT_A, wish);
        draw_scalar(draw, OUTPUT, algebra.c, false);
        return;
    }
    draw_input(draw, INPUT_A, wish);
    draw_output(draw, vector_along(draw, wish.rows, algebra.c), algebra.c);
}

static void draw_transpose(struct draw *draw, struct algebra algebra)
{
    struct wish wish = draw_shape(draw, algebra.a, false);
    draw_input(draw, INPUT_A, wish);
    draw_output(draw, (struct wish){MATRIX, algebra.c, wish.columns, wish.rows, .near = NULL},
                algebra.c);
}

/* The smaller factor has a few entries, on axes that keep the product's within 2^60. */
static struct axis cofactor_axis(struct draw *draw, struct axis other)
{
    int64_t used = random_between(draw->random, draw->scale != TINY, draw->scale >= MEDIUM ? 2 : 4);
    if (draw->spread == VAST && other.size <= 1LL << 32 && random_chance(draw->random, 0.5))
        return (struct axis){1LL << 28, used};
    return other.size > 1LL << 58 ? draw_axis(draw, ONE) : (struct axis){used, used};
}

static struct axis product_axis(struct axis x, struct axis y)
{
    return (struct axis){x.size * y.size, x.used * y.used};
}

static void draw_kronecker(struct draw *draw, struct algebra algebra)
{
    struct wish factors[2] = {draw_shape(draw, algebra.a, false), {.kind = MATRIX}};
    factors[1].rows = cofactor_axis(draw, factors[0].rows);
    factors[1].columns = cofactor_axis(draw, factors[0].columns);
    struct wish output = {MATRIX, algebra.c, product_axis(factors[0].rows, factors[1].rows),
                          product_axis(factors[0].columns, factors[1].columns), .near = NULL};
    bool swapped = random_chance(draw->random, 0.5);
    factors[swapped].type = algebra.a;
    factors[!swapped].type = algebra.b;
    draw_input(draw, INPUT_A, factors[swapped]);
    draw_input(draw, INPUT_B, factors[!swapped]);
    draw_output(draw, output, algebra.c);
}

/* The whole object's shape, for a call that takes one of its rows or columns. */
static struct wish draw_shape_with_lines(struct draw *draw, enum type type)
{
    for (;;) {
        struct wish wish = draw_shape(draw, type, false);
        if (wish.rows.used && wish.columns.used)
            return wish;
    }
}

static void draw_extract(struct draw *draw, struct algebra algebra)
{
    struct call *call = draw->call;
    bool column = call->operation == EXTRACT_COLUMN;
    struct wish whole =
        column ? draw_shape_with_lines(draw, algebra.a) : draw_shape(draw, algebra.a, true);
    draw_input(draw, INPUT_A, whole);
    call->rows = draw_selection(draw, whole.rows, INT64_MAX, true);
    call->columns = column || whole.kind == VECTOR
                        ? single_index(draw, whole.columns)
                        : draw_selection(draw, whole.columns, INT64_MAX, true);
    draw_output(draw,
                (struct wish){column ? VECTOR : whole.kind, algebra.c,
                              selected_axis(call->rows, whole.rows),
                              selected_axis(call->columns, whole.columns), .near = NULL},
                algebra.c);
}

/* The region of an assign, and the shape of what goes there. A scalar fills every position. */
static struct wish draw_region(struct draw *draw, struct wish whole)
{
    struct call *call = draw->call;
    int64_t most = draw->scale == LARGE ? 100000 : 8000;
    bool fills = call->operation == ASSIGN_SCALAR;
    call->rows = call->operation == ASSIGN_ROW
                     ? single_index(draw, whole.rows)
                     : draw_selection(draw, whole.rows, fills ? most : INT64_MAX, false);
    most = fills && call->rows.count ? most / call->rows.count : INT64_MAX;
    call->columns = call->operation == ASSIGN_COLUMN || whole.kind == VECTOR
                        ? single_index(draw, whole.columns)
                        : draw_selection(draw, whole.columns, most, false);
    whole.rows = selected_axis(call->rows, whole.rows);
    whole.columns = selected_axis(call->columns, whole.columns);
    return whole;
}

static struct wish line_of(struct draw *draw, struct wish wish)
{
    enum operation operation = draw->call->operation;
    if (operation != ASSIGN_ROW && operation != ASSIGN_COLUMN)
        return wish;
    return vector_along(draw, operation == ASSIGN_ROW ? wish.columns : wish.rows, wish.type);
}

static void draw_assign(struct draw *draw, struct algebra algebra)
{
    struct call *call = draw->call;
    bool line = call->operation == ASSIGN_ROW || call->operation == ASSIGN_COLUMN;
    struct wish whole =
        line ? draw_shape_with_lines(draw, algebra.c) : draw_shape(draw, algebra.c, true);
    call->subassign = random_chance(draw->random, 0.5);
    const struct model *c = draw_operand(draw, OUTPUT, whole)->model;
    struct wish region = line_of(draw, draw_region(draw, whole));
    region.type = algebra.a;
    if (call->operation == ASSIGN_SCALAR)
        draw_scalar(draw, SCALAR_X, algebra.a, random_chance(draw->random, 0.7));
    else
        region.near = draw_input(draw, INPUT_A, region);
    whole.near = c;
    struct wish mask = call->subassign ? region : line_of(draw, whole);
    mask.substantial = false;
    draw_mask(draw, mask);
}

/* Tuples in any order or in the order of a model's entries, some of them at one position. */
static void draw_updates(struct draw *draw, struct algebra algebra)
{
    struct call *call = draw->call;
    bool builds = call->operation == BUILD;
    struct wish wish = draw_shape(draw, algebra.c, true);
    call->accum.is = NULL;
    draw->may_alias = false;
    struct operand *c = draw_operand(draw, OUTPUT, wish);
    wish.near = c->model;
    const struct model *places = draw_operand(draw, INPUT_A, wish)->model;
    call->operands[INPUT_A] = NULL;
    if (builds)
        c->model = model_new(algebra.c, wish.rows.size, wish.columns.size);

    bool in_order = random_chance(draw->random, 0.3);
    int64_t crowd = random_chance(draw->random, 0.2) ? 1 + places->count / 500 : places->count;
    call->update_count = places->count + places->count / 2;
    call->updates = scratch_new(call->update_count + 1, sizeof *call->updates);
    call->updates[0].entry.value.type = algebra.a;
    for (int64_t k = 0; k < call->update_count; k++) {
        struct update *update = &call->updates[k];
        update->entry =
            places->entries[in_order ? k * 2 / 3 : random_between(draw->random, 0, crowd - 1)];
        update->entry.value = draw_value(draw, algebra.a);
        update->removes = !builds && random_chance(draw->random, 0.3);
    }
}

typedef void operand_drawer(struct draw *draw, struct algebra algebra);

struct call *draw_operation(int operation, uint64_t seed)
{
    static operand_drawer *const drawers[OPERATIONS] = {
        [EWISE_ADD] = draw_element_wise,
        [EWISE_MULT] = draw_element_wise,
        [EWISE_UNION] = draw_element_wise,
        [APPLY] = draw_apply,
        [APPLY_FIRST] = draw_apply,
        [APPLY_SECOND] = draw_apply,
        [APPLY_INDEXED] = draw_apply,
        [SELECT] = draw_apply,
        [REDUCE_ROWS] = draw_reduce,
        [REDUCE_ALL] = draw_reduce,
        [TRANSPOSE] = draw_transpose,
        [KRONECKER] = draw_kronecker,
        [EXTRACT] = draw_extract,
        [EXTRACT_COLUMN] = draw_extract,
        [ASSIGN] = draw_assign,
        [ASSIGN_ROW] = draw_assign,
        [ASSIGN_COLUMN] = draw_assign,
        [ASSIGN_SCALAR] = draw_assign,
        [BUILD] = draw_updates,
        [SET_ELEMENTS] = draw_updates,
    };
    struct draw draw = draw_begin(operation, seed);
    draw.call->operation = (enum operation)operation;
    struct algebra algebra = draw_algebra(&draw, draw.call->operation);
    adopt_algebra(&draw, algebra);
    drawers[operation](&draw, algebra);
    return draw.call;
}
