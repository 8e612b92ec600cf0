/* Random calls of mxm, mxv and vxm under a forced strategy. Half are built for the strategy, and
 * name the kernel that must run. The rest may be anything, which it must compute or pass on. */
#include "draw.h"

enum { DENSE = GxB_BITMAP | GxB_FULL, NOT_DENSE = GxB_SPARSE | GxB_HYPERSPARSE };

/* The GPU plans for the busiest columns of a matrix once it has been used this often. */
enum { USES_BEFORE_A_PLAN = 4 };

static const struct algebra semirings[] = {
    {"PLUS", "TIMES", FP64, FP64, FP64, FP64, "PLUS", FP64},
    {"MIN", "MINUS", INT8, INT32, FP32, INT16, "MINUS", INT32},
    {"ANY", "SECONDI", INT64, INT64, INT64, INT64, "MIN", INT64},
    {"PLUS", "RMINUS", UINT16, UINT16, UINT16, UINT16, "TIMES", UINT16},
    {"PLUS", "TIMES", FC32, FC32, FC32, FC32, "MINUS", FC32},
    {"LOR", "LAND", BOOL, BOOL, BOOL, BOOL, "LXOR", BOOL},
    {"PLUS", "FIRSTI1", INT32, BOOL, BOOL, INT32, "PLUS", INT32},
    {"PLUS", "PAIR", INT64, INT64, INT64, INT64, "MIN", INT64},
    {"MAX", "SECOND", FP32, FP32, FP32, FP32, "MAX", FP32},
};
static const struct algebra integer_semiring = {"PLUS", "TIMES", INT32,  INT32,
                                                INT32,  INT32,   "PLUS", INT32};
static const struct algebra users_semiring = {"PLUS", "TIMES", TRIPLE,  TRIPLE,
                                              TRIPLE, TRIPLE,  "TIMES", TRIPLE};

/* The reaches of m, k and n, for an m x k matrix times a k x n one. */
typedef enum reach layout[3];

static const layout matrix_layouts[] = {
    {RUNGS, LONG, RUNGS}, {RUNGS, LONG, FEW},   {FEW, LONG, RUNGS},
    {RUNGS, RUNGS, LONG}, {LONG, RUNGS, RUNGS}, {FEW, FEW, LONG},
    {LONG, LONG, LONG},   {FEW, LONG, LONG},    {LONG, LONG, FEW}};
static const layout vector_layouts[] = {{RUNGS, LONG, ONE}, {LONG, RUNGS, ONE}, {LONG, LONG, ONE}};

/* What a strategy needs in order to run, and the layout that takes it up the whole ladder. */
static const struct needs {
    const char *kernel;
    layout home;
    int a_formats, b_formats;
    bool mask, atomics;
    bool atomics_on_device; /* and 32-bit columns there */
} strategies[] = {
    [WEFT_STRATEGY_AUTO] = {NULL, .home = {LONG, LONG, LONG}},
    [WEFT_STRATEGY_DOT_MERGE] = {"dot_merge", .home = {RUNGS, LONG, RUNGS}, NOT_DENSE, NOT_DENSE,
                                 true},
    [WEFT_STRATEGY_DOT_SEARCH] = {"dot_search", .home = {RUNGS, LONG, RUNGS}, NOT_DENSE, NOT_DENSE,
                                  true},
    [WEFT_STRATEGY_DOT_HASH] = {"dot_hash", .home = {RUNGS, LONG, RUNGS}, NOT_DENSE, NOT_DENSE,
                                true},
    [WEFT_STRATEGY_DOT_DENSE] = {"dot_dense", .home = {RUNGS, LONG, FEW}, 0, DENSE, true},
    [WEFT_STRATEGY_PULL_ROWS] = {"pull_rows", .home = {RUNGS, LONG, ONE}},
    [WEFT_STRATEGY_PULL_TILES] = {"pull_tiles", .home = {RUNGS, LONG, ONE}},
    [WEFT_STRATEGY_PUSH] = {"push_scatter", .home = {LONG, RUNGS, ONE}, .atomics = true},
    [WEFT_STRATEGY_SPARSE_DENSE] = {"sparse_dense", .home = {RUNGS, LONG, FEW}, NOT_DENSE,
                                    GxB_FULL},
    [WEFT_STRATEGY_ROW_HASH] = {"row_hash_fill", .home = {RUNGS, RUNGS, LONG},
                                .atomics_on_device = true},
    [WEFT_STRATEGY_ROW_BITMAP] = {"row_bitmap_fill", .home = {RUNGS, RUNGS, LONG},
                                  .atomics_on_device = true},
    [WEFT_STRATEGY_SORT] = {"expand_products", .home = {RUNGS, RUNGS, LONG}},
};

/* Products of sums of units would grow until their order mattered. */
static struct algebra any_semiring(struct draw *draw)
{
    for (;;) {
        struct op op = draw_op(draw, BINARY, MULTIPLY);
        struct op add = draw_monoid(draw, op_result_type(op));
        bool grows = op_is(op, "PLUS") || op_is(op, "MINUS") || op_is(op, "RMINUS");
        if (!(grows && op_is(add, "TIMES") && type_in(add.type, FLOATS | COMPLEXES)))
            return draw_algebra_around(draw, add, op);
    }
}

/* Where compiles must be few, a strategy's own cases get the user's semiring and one of the
 * table's, which differs between the back ends. All other cases share the first. */
static struct algebra draw_semiring(struct draw *draw, size_t strategy, bool built_for)
{
    /* Sums show a lost term best, and the C compiler vectorises those of integers. */
    if (draw->scale == LARGE && draw->number == 0)
        return on_device() || strategy % 2 ? semirings[0] : integer_semiring;
    if (compiles_must_be_few() && !built_for)
        return semirings[0];
    if (draws_freely(draw))
        return any_semiring(draw);
    if (random_chance(draw->random, 0.3))
        return users_semiring;
    if (!compiles_must_be_few())
        return RANDOM_PICK(draw->random, semirings);
    size_t choice = 1 + (strategy + (on_device() ? 0 : 3)) % (COUNT_OF(semirings) - 1);
    struct algebra algebra = semirings[choice];
    if (choice > 1)
        algebra.accum = NULL;
    return algebra;
}

static const enum reach *draw_layout(struct draw *draw, const struct needs *needs, bool built_for)
{
    if (draw->scale == LARGE && draw->number == 0)
        return needs->home;
    bool vector = built_for ? needs->home[2] == ONE : random_chance(draw->random, 0.4);
    if (vector)
        return RANDOM_PICK(draw->random, vector_layouts);
    /* A dense second operand must be of a size that the oracle can hold. */
    for (;;) {
        const enum reach *reaches = RANDOM_PICK(draw->random, matrix_layouts);
        if (!built_for || !(needs->b_formats & DENSE) || reaches[2] == FEW || draw->scale <= SMALL)
            return reaches;
    }
}

/* C is A times B, where a vector is B for mxv, and A, as a column, for vxm. */
static void draw_factors(struct draw *draw, struct wish a, struct wish b)
{
    struct call *call = draw->call;
    a.down_columns = b.down_columns = random_chance(draw->random, 0.3);
    if (call->operation == VXM) {
        struct wish matrix = a;
        a = b;
        b = matrix;
        b.rows = matrix.columns;
        b.columns = matrix.rows;
        b.type = a.type;
        a.type = matrix.type;
    }
    call->transpose_a = a.transposed = a.kind == MATRIX && random_chance(draw->random, 0.4);
    call->transpose_b = b.transposed = b.kind == MATRIX && random_chance(draw->random, 0.4);
    draw_operand(draw, INPUT_A, a);
    /* A matrix with a long row, times its own transpose, is more than the oracle can hold. */
    bool may_alias = draw->may_alias;
    draw->may_alias &= draw->scale <= SMALL || a.transposed == b.transposed;
    draw_operand(draw, INPUT_B, b);
    draw->may_alias = may_alias;
}

static bool lets_some_through(const struct call *call, const struct model *product)
{
    const struct model *mask = call_model(call, MASK);
    EACH_ENTRY(entry, product) {
        const struct value *value = mask ? model_at(mask, entry->i, entry->j) : NULL;
        if ((!mask || (value && (call->structural || value_is_true(*value)))) != call->complemented)
            return true;
    }
    return false;
}

static const char *kernel_wanted(const struct call *call, const struct needs *needs)
{
    bool atomic = type_size(call->add.type) <= 8 && !call->deterministic;
    if (!atomic && (needs->atomics || (needs->atomics_on_device && on_device())))
        return NULL;
    return call->strategy == WEFT_STRATEGY_PULL_TILES && !on_device() ? "pull_rows" : needs->kernel;
}

struct call *draw_multiply(int strategy, uint64_t seed)
{
    struct draw drawing = draw_begin(OPERATIONS + strategy, seed);
    struct draw *draw = &drawing;
    struct call *call = draw->call;
    const struct needs *needs = &strategies[strategy];
    bool built_for = needs->kernel && draw->number % 2 == 0;
    if (built_for && (draw->spread == VAST || needs->b_formats & DENSE))
        draw->spread = COMPACT;
    call->strategy = (weft_strategy)strategy;
    call->deterministic = !built_for && random_chance(draw->random, 0.2);
    call->wide_indices &= !(built_for && needs->atomics_on_device && on_device());
    if (call->strategy == WEFT_STRATEGY_PULL_TILES && on_device() && draw->number % 4 == 0)
        call->rehearsals = USES_BEFORE_A_PLAN;
    struct algebra algebra = draw_semiring(draw, (size_t)strategy, built_for);
    adopt_algebra(draw, algebra);

    const enum reach *reaches = draw_layout(draw, needs, built_for);
    enum kind kind = reaches[2] == ONE ? VECTOR : MATRIX;
    call->operation = kind == MATRIX ? MXM : random_chance(draw->random, 0.5) ? MXV : VXM;
    struct axis m = draw_axis(draw, reaches[0]);
    bool square = draw->may_alias && (draw->scale == TINY || reaches[1] == reaches[0]);
    struct axis k = square ? m : draw_axis(draw, reaches[1]);
    square &= kind == MATRIX && (draw->scale == TINY || reaches[2] == reaches[0]);
    struct axis n = square ? m : draw_axis(draw, reaches[2]);
    draw_factors(draw,
                 (struct wish){MATRIX, algebra.a, m, k, .formats = built_for ? needs->a_formats : 0,
                               .substantial = built_for},
                 (struct wish){kind, algebra.b, k, n, .formats = built_for ? needs->b_formats : 0,
                               .substantial = built_for});

    struct wish output = {kind, algebra.c, m, n, .near = oracle_compute(call)};
    draw_operand(draw, OUTPUT, output);
    output.substantial = built_for && needs->mask;
    /* A large case is too dear to lose to a mask that allows nothing. */
    do {
        call->operands[MASK] = NULL;
        draw_mask(draw, output);
    } while (draw->scale == LARGE && output.near->count && !lets_some_through(call, output.near));
    if (built_for && lets_some_through(call, output.near))
        call->kernel = kernel_wanted(call, needs);
    return call;
}
