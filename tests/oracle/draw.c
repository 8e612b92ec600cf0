/* Random shapes, patterns, values and ways of storing them. */
#include "draw.h"

#include <math.h>

static const int64_t ladder[] = {0,    1,    2,    31,   32,   33,   63,   64,   65,    127,  128,
                                 129,  255,  256,  257,  511,  512,  513,  1023, 1024,  1025, 2047,
                                 2048, 2049, 4095, 4096, 4097, 8191, 8192, 8193, 20011, 70001};

/* On the shortest ladder, a call stays too small to be compiled for its formats. */
enum { THRIFTY_RUNGS = 15, MEDIUM_RUNGS = 21, LARGE_RUNGS = 30, ALL_RUNGS = COUNT_OF(ladder) };

struct draw draw_begin(int subject, uint64_t seed)
{
    static const enum scale scales[] = {TINY, TINY, SMALL, SMALL, MEDIUM};
    struct random *random = scratch_new(1, sizeof *random);
    random->state = random_next(&(struct random){seed << 8 | (uint64_t)subject});
    struct draw draw = {.random = random,
                        .call = scratch_new(1, sizeof *draw.call),
                        .number = (int)(seed % FIRST_LARGE_SEED),
                        .scale = seed >= FIRST_LARGE_SEED ? LARGE : RANDOM_PICK(random, scales),
                        .rungs = compiles_must_be_few() ? THRIFTY_RUNGS : MEDIUM_RUNGS};
    /* A medium case costs as much as fifty tiny ones, so very long runs have fewer of them. */
    if (draw.scale == MEDIUM && draw.number >= 500 && random_chance(random, 0.85))
        draw.scale = TINY;
    if (draw.scale == LARGE)
        draw.rungs = draw.number % 4 == 0 ? ALL_RUNGS : LARGE_RUNGS;
    if (random_chance(random, 0.2))
        draw.spread = VAST;
    else if (draw.scale == LARGE && random_chance(random, 0.3))
        draw.spread = WIDE;
    draw.may_alias = random_chance(random, 0.3);
    draw.call->variant = (int)random_below(random, 12);
    /* The second use of a transpose keeps it, and the third reads what was kept. */
    draw.call->rehearsals = random_chance(random, draw.scale == LARGE ? 0.05 : 0.15) ? 2 : 0;
    draw.call->wide_indices = random_chance(random, 0.3);
    draw.call->threads = (int)random_between(random, 1, 4);
    return draw;
}

static int64_t used_count(struct draw *draw, enum reach reach)
{
    static const int64_t small_sizes[][9] = {[RUNGS] = {7, 8, 9, 15, 16, 17, 31, 32, 33},
                                             [LONG] = {31, 32, 33, 63, 64, 65, 127, 128, 129}};
    /* A dense operand's width and a matrix's mean row are constants of some kernels. */
    if (compiles_must_be_few() && (draw->scale == TINY || reach == FEW))
        return random_chance(draw->random, 0.03) && draw->scale == TINY
                   ? 0
                   : random_between(draw->random, 3, 4);
    if (compiles_must_be_few() && draw->scale == SMALL)
        return reach == RUNGS ? THRIFTY_RUNGS
                              : RANDOM_PICK(draw->random, ((int64_t[]){33, 64, 65, 129}));
    if (draw->scale == TINY)
        return random_chance(draw->random, 0.04) ? 0 : random_between(draw->random, 1, 6);
    if (reach == FEW)
        return random_between(draw->random, 1, 5);
    if (draw->scale == SMALL)
        return RANDOM_PICK(draw->random, small_sizes[reach]);
    if (reach == RUNGS)
        return draw->rungs;
    /* Where the axis is no longer than the longest line, that line is dense. */
    int64_t longest = ladder[draw->rungs - 1];
    return longest +
           random_between(draw->random, 0, 1) * random_between(draw->random, 1, longest / 4);
}

struct axis draw_axis(struct draw *draw, enum reach reach)
{
    static const int64_t vast_sizes[] = {INT32_MAX,       1LL << 31, (1LL << 31) + 1,
                                         UINT32_MAX,      1LL << 32, (1LL << 32) + 1,
                                         (1LL << 45) - 3, 1LL << 60, 1LL << 60};
    if (reach == ONE)
        return (struct axis){1, 1};
    int64_t used = used_count(draw, reach);
    if (draw->spread == VAST && random_chance(draw->random, 0.7))
        return (struct axis){RANDOM_PICK(draw->random, vast_sizes), used};
    if (draw->spread == WIDE && reach == LONG)
        return (struct axis){(1 << 18) + random_between(draw->random, 1, 300000), used};
    return (struct axis){used, used};
}

/* The first and the last index are always in use. */
int64_t axis_index(struct axis axis, int64_t k)
{
    if (k == axis.used - 1)
        return axis.size - 1;
    int64_t gap = axis.size / axis.used;
    return k ? k * gap + (int64_t)random_below(&(struct random){(uint64_t)k}, (uint64_t)gap) : 0;
}

static struct value extreme_value(struct random *random, enum type type)
{
    static const double reals[] = {INFINITY, -INFINITY, NAN, 1e30, -1e30, 3e9, 0x1p63, -300.75};
    if (type_in(type, FLOATS | COMPLEXES))
        return value_of_parts(type, RANDOM_PICK(random, reals), 0);
    __int128 bounds[] = {type_least(type), type_greatest(type), type_least(type) + 1,
                         type_greatest(type) - 1, random_next(random)};
    return value_of_integer(type, RANDOM_PICK(random, bounds));
}

static struct value masking_value(struct random *random, enum type type)
{
    static const double parts[][2] = {{0, 0},  {-0.0, 0}, {-0.0, -0.0}, {1, 0},   {1, 0},
                                      {-2, 0}, {0.25, 0}, {0, 1},       {NAN, 0}, {0x1p-140, 0}};
    if (!type_in(type, FLOATS | COMPLEXES)) {
        uint64_t bit = (uint64_t)1 << random_below(random, (uint64_t)type_bits(type));
        return value_of_integer(type, random_chance(random, 0.3) ? 0 : bit);
    }
    const double *part = RANDOM_PICK(random, parts);
    return value_of_parts(type, part[0], part[1]);
}

struct value draw_value(struct draw *draw, enum type type)
{
    struct random *random = draw->random;
    if (type == TRIPLE) {
        struct value value = {TRIPLE, .triple.cost = random_between(random, -4, 4)};
        value.triple.ways = 1 + random_below(random, 3);
        value.triple.weight = (double)random_between(random, -4, 4);
        return value;
    }
    if (draw->palette == MASKING)
        return masking_value(random, type);
    if (draw->palette == EXTREME && random_chance(random, 0.15))
        return extreme_value(random, type);
    double sign = type_in(type, UNSIGNED) || random_chance(random, 0.5) ? 1 : -1;
    if (draw->palette == POWERS || draw->palette == UNITS) {
        double part = draw->palette == UNITS ? sign : sign * (1 << random_below(random, 3));
        bool imaginary = type_in(type, COMPLEXES) && random_chance(random, 0.3);
        return value_of_parts(type, imaginary ? 0 : part, imaginary ? part : 0);
    }
    double real = sign * (double)random_below(random, type == BOOL ? 3 : 9) / 2;
    return value_of_parts(type, real, type_in(type, COMPLEXES) ? random_between(random, -2, 2) : 0);
}

/* A model being filled, in the shape that the call sees. */
struct canvas {
    struct draw *draw;
    struct model *model;
    struct wish wish;
    bool iso;
};

static void put_at(struct canvas *canvas, int64_t i, int64_t j)
{
    struct model *model = canvas->model;
    struct value value = canvas->iso && model->count ? model->entries[0].value
                                                     : draw_value(canvas->draw, model->type);
    model_put(model, canvas->wish.transposed ? j : i, canvas->wish.transposed ? i : j, value);
}

static void put_used(struct canvas *canvas, int64_t row, int64_t column)
{
    put_at(canvas, axis_index(canvas->wish.rows, row), axis_index(canvas->wish.columns, column));
}

static void fill_evenly(struct canvas *canvas, double density)
{
    for (int64_t row = 0; row < canvas->wish.rows.used; row++)
        for (int64_t column = 0; column < canvas->wish.columns.used; column++)
            if (random_chance(canvas->draw->random, density))
                put_used(canvas, row, column);
}

/* Exactly `length` entries, in one run or anywhere. */
static void fill_line(struct canvas *canvas, bool is_column, int64_t line, int64_t length)
{
    struct random *random = canvas->draw->random;
    int64_t span = is_column ? canvas->wish.rows.used : canvas->wish.columns.used;
    bool in_a_run = random_chance(random, 0.15);
    int64_t place = in_a_run ? random_between(random, 0, span - length) : 0;
    for (; length > 0; place++)
        if (in_a_run || (int64_t)random_below(random, (uint64_t)(span - place)) < length) {
            put_used(canvas, is_column ? place : line, is_column ? line : place);
            length--;
        }
}

/* A line of each of the ladder's lengths. If there are more lines, most are empty or short. */
static void fill_ladder(struct canvas *canvas, bool down_columns)
{
    struct random *random = canvas->draw->random;
    struct wish wish = canvas->wish;
    int64_t lines = down_columns ? wish.columns.used : wish.rows.used;
    int64_t span = down_columns ? wish.rows.used : wish.columns.used;
    int64_t rungs = canvas->draw->rungs;
    int64_t gap = lines > rungs ? lines / rungs : 1;
    /* The steps of 11 mix long lines with short. A few lines get the ladder's upper part. */
    int64_t rung =
        random_between(random, lines < rungs && wish.substantial ? rungs - 8 : 0, rungs - 1);
    int64_t empty_until = random_between(random, 0, lines / 2);
    for (int64_t line = 0; line < lines; line++) {
        if (line % gap == gap / 2) {
            fill_line(canvas, down_columns, line, ladder[rung] < span ? ladder[rung] : span);
            rung = (rung + 11) % rungs;
            continue;
        }
        for (int64_t k = line < empty_until ? 0 : random_between(random, -2, 3); k > 0; k--) {
            int64_t place = random_between(random, 0, span - 1);
            put_used(canvas, down_columns ? place : line, down_columns ? line : place);
        }
    }
}

/* One entry a line keeps the lengths of the other factor's lines in a product. */
static void fill_diagonal(struct canvas *canvas)
{
    int64_t height = canvas->wish.rows.used;
    int64_t width = canvas->wish.columns.used;
    for (int64_t k = 0; k < height || k < width; k++)
        put_used(canvas, k % height, k % width);
    fill_evenly(canvas, 0.03);
}

static void fill_sparsely(struct canvas *canvas)
{
    static const double densities[] = {0.9, 0.6, 0.4, 0.4, 0.2, 0.05, 0};
    struct draw *draw = canvas->draw;
    struct wish wish = canvas->wish;
    bool tall = wish.rows.used > ALL_RUNGS;
    bool broad = wish.columns.used > ALL_RUNGS;
    if (draw->scale >= MEDIUM && (tall || broad)) {
        fill_ladder(canvas, tall && (!broad || wish.down_columns));
    } else if (draw->scale >= MEDIUM && wish.rows.used > 1 && wish.columns.used > 1) {
        fill_diagonal(canvas);
    } else {
        double density = densities[random_below(draw->random, wish.substantial ? 4 : 7)];
        double area = (double)(wish.rows.used * wish.columns.used);
        fill_evenly(canvas, fmin(density, 1200 * density / area));
    }
    double share = RANDOM_PICK(draw->random, ((double[]){0.1, 0.5, 0.5, 0.9, 1}));
    for (int64_t k = 0; wish.near && k < wish.near->count; k++)
        if (random_chance(draw->random, wish.substantial ? 0.9 : share))
            put_at(canvas, wish.near->entries[k].i, wish.near->entries[k].j);
}

static int draw_format(struct draw *draw, struct wish wish)
{
    static const int formats[] = {GxB_HYPERSPARSE, GxB_SPARSE, GxB_BITMAP, GxB_FULL,
                                  GxB_AUTO_SPARSITY};
    __int128 area = (__int128)wish.rows.size * wish.columns.size;
    bool large = draw->scale == LARGE;
    bool vast = wish.rows.size > 1 << 20 || wish.columns.size > 1 << 20;
    int possible = GxB_HYPERSPARSE | (vast && wish.kind == MATRIX ? 0 : GxB_SPARSE);
    if (!vast && area <= (large ? 3000000 : 30000))
        possible |= GxB_BITMAP;
    if (area <= (large ? 80000 : 4000) && wish.rows.size == wish.rows.used &&
        wish.columns.size == wish.columns.used)
        possible |= GxB_FULL;
    if (wish.formats)
        possible = possible & wish.formats ? possible & wish.formats : wish.formats;
    for (;;) {
        int format = RANDOM_PICK(draw->random, formats);
        if (format == GxB_AUTO_SPARSITY ? !wish.formats : format & possible)
            return format;
    }
}

static struct operand *find_alias(struct draw *draw, enum role role, struct wish wish)
{
    for (int other = 0; draw->may_alias && !wish.formats && other < ROLES; other++) {
        struct operand *operand = draw->call->operands[other];
        if (!operand || operand->kind != wish.kind)
            continue;
        const struct model *model = operand->model;
        if ((role == MASK ? model->type != TRIPLE : model->type == wish.type) &&
            (wish.transposed ? model->width : model->height) == wish.rows.size &&
            (wish.transposed ? model->height : model->width) == wish.columns.size &&
            random_chance(draw->random, 0.6))
            return operand;
    }
    return NULL;
}

static struct operand *new_operand(struct draw *draw, struct wish wish)
{
    struct operand *operand = scratch_new(1, sizeof *operand);
    operand->kind = wish.kind;
    operand->format = wish.kind == SCALAR ? GxB_AUTO_SPARSITY : draw_format(draw, wish);
    operand->by_column = random_chance(draw->random, 0.4);
    operand->iso = random_chance(draw->random, 0.15);
    operand->shared = random_chance(draw->random, 0.15);
    operand->pending = !operand->shared && !wish.formats && random_chance(draw->random, 0.15);
    operand->model = wish.transposed ? model_new(wish.type, wish.columns.size, wish.rows.size)
                                     : model_new(wish.type, wish.rows.size, wish.columns.size);
    struct canvas canvas = {draw, operand->model, wish, operand->iso};
    if (operand->format == GxB_FULL || (wish.kind == SCALAR && wish.substantial))
        fill_evenly(&canvas, 1);
    else
        fill_sparsely(&canvas);
    return operand;
}

struct operand *draw_operand(struct draw *draw, enum role role, struct wish wish)
{
    struct operand *alias = find_alias(draw, role, wish);
    draw->call->operands[role] = alias ? alias : new_operand(draw, wish);
    return draw->call->operands[role];
}

void draw_mask(struct draw *draw, struct wish wish)
{
    struct call *call = draw->call;
    bool masked = wish.substantial || random_chance(draw->random, 0.6);
    call->replace = random_chance(draw->random, 0.4);
    call->structural = random_chance(draw->random, 0.4);
    /* The complement of no mask allows nothing, which would waste a large case. */
    call->complemented = random_chance(draw->random, masked ? 0.4 : 0.03) && !wish.substantial &&
                         (masked || draw->scale != LARGE);
    enum palette palette = draw->palette;
    draw->palette = MASKING;
    wish.type = draw_type(draw, BUILT_INS);
    if (masked)
        draw_operand(draw, MASK, wish);
    draw->palette = palette;
}
