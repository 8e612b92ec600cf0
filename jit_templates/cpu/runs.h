/* The generic build's fast way. Each built-in operator and cast on reals comes with a loop over a
 * run of values, so one call through a pointer serves hundreds of them, in vector registers.
 *
 * A template tries one of the functions here through GB_BY_RUNS. It gives the bits that the
 * template's own loop would, or else false, having done nothing. */
#ifndef CPU_RUNS_H
#define CPU_RUNS_H

#include "common/view.h"

enum { RUN = 256, SHORTEST_RUN = 8 };

typedef uint64_t run_values[RUN];

static inline void repeat_first(void *values, size_t size, int64_t count)
{
    uint64_t word = 0;
    generic_copy(&word, values, size);
    for (size_t bits = 8 * size; bits < 64; bits *= 2)
        word |= word << bits;
    size_t bytes = (size_t)count * size;
    for (size_t at = 0; at + sizeof word <= bytes; at += sizeof word)
        memcpy((char *)values + at, &word, sizeof word);
    for (size_t at = bytes - bytes % sizeof word; at < bytes; at++)
        ((unsigned char *)values)[at] = (unsigned char)(word >> at % sizeof word * 8);
}

/* An operand's values as the operator takes them: where they lie, or cast into `scratch`. */
struct run_reader {
    const struct view *view;
    int cast;
    bool repeats;
    run_values scratch;
};

static inline void begin_reading(const struct operands *on, struct run_reader *reader, int cast,
                                 bool is_scalar, int64_t count)
{
    const struct view *view = reader->view = cast == CAST_A_TO_X ? &on->a : &on->b;
    reader->cast = cast;
    reader->repeats = is_scalar || view->layout & LAYOUT_ISO || !on->generic->casts[cast];
    if (reader->repeats && on->generic->casts[cast]) {
        generic_cast(on, cast, reader->scratch, view, 0);
        repeat_first(reader->scratch, cast == CAST_A_TO_X ? GB_SIZE(x) : GB_SIZE(y),
                     least_of(count, RUN));
    }
}

static inline const void *read_run(const struct operands *on, struct run_reader *reader, int64_t p,
                                   int64_t count)
{
    if (reader->repeats)
        return reader->scratch;
    if (on->generic->copies[reader->cast])
        return generic_value(reader->view, p);
    on->generic->cast_runs[reader->cast](reader->scratch, generic_value(reader->view, p), NULL,
                                         count);
    return reader->scratch;
}

static inline void operate_on_run(const struct operands *on, void *z, const void *x, const void *y,
                                  int64_t count)
{
    bool swap = on->generic->swap_operands;
    on->generic->op_run(z, swap ? y : x, swap ? x : y, count);
}

static inline bool suits_runs(const struct operands *on, struct slice slice)
{
    return slice.end - slice.first >= SHORTEST_RUN &&
           !((on->a.layout | on->b.layout) & LAYOUT_BITMAP);
}

/* results[p] = op(A[p], B[p] or its one value), as C's type, for a slice with no gaps. */
static inline bool map_slots_by_runs(const struct operands *on, void *results, struct slice slice,
                                     bool b_is_scalar)
{
    const struct generic_algebra *algebra = on->generic;
    if (!algebra->op_run || slice.end - slice.first < SHORTEST_RUN)
        return false;
    struct run_reader left;
    struct run_reader right;
    run_values uncast;
    begin_reading(on, &left, CAST_A_TO_X, false, slice.end - slice.first);
    begin_reading(on, &right, CAST_B_TO_Y, b_is_scalar, slice.end - slice.first);
    for (int64_t p = slice.first; p < slice.end; p += RUN) {
        int64_t count = least_of(slice.end - p, RUN);
        void *to = (char *)results + (size_t)(p - slice.first) * on->c.value_size;
        operate_on_run(on, algebra->copies[CAST_Z_TO_C] ? to : uncast,
                       read_run(on, &left, p, count), read_run(on, &right, p, count), count);
        if (!algebra->copies[CAST_Z_TO_C])
            algebra->cast_runs[CAST_Z_TO_C](to, uncast, NULL, count);
    }
    return true;
}

static inline bool map_by_runs(const struct operands *on, void *results, struct slice slice,
                               bool b_is_scalar)
{
    return suits_runs(on, slice) && map_slots_by_runs(on, results, slice, b_is_scalar);
}

/* C = op(A, B) at those of the 32 slots from `first` on that have a bit, if many do and both
 * operands have all 32. */
static inline bool map_bits_by_runs(const struct operands *on, int64_t first, uint32_t in_both,
                                    uint32_t bits)
{
    uint64_t results[32];
    struct slice word = {0, first, first + 32, 0};
    size_t size = on->c.value_size;
    if (!GB_HAS_OP || in_both != UINT32_MAX || size > sizeof *results ||
        __builtin_popcount(bits) < SHORTEST_RUN || !map_slots_by_runs(on, results, word, false))
        return false;
    if (bits == UINT32_MAX)
        memcpy(generic_value(&on->c, first), results, 32 * size);
    for (bits = bits == UINT32_MAX ? 0 : bits; bits; bits &= bits - 1) {
        int n = __builtin_ctz(bits);
        generic_copy(generic_value(&on->c, first + n), (char *)results + (size_t)n * size, size);
    }
    return true;
}

/* Fills a slice of full C from the operator or, if there is none, by the cast `move`. */
static inline bool fill_by_runs(const struct operands *on, struct slice slice, bool b_is_scalar,
                                int move)
{
    const struct view *from = move == CAST_A_TO_C ? &on->a : &on->b;
    void *results = generic_value(&on->c, slice.first);
    if (on->c.layout & (LAYOUT_BITMAP | LAYOUT_ISO))
        return false;
    if (GB_HAS_OP)
        return map_by_runs(on, results, slice, b_is_scalar);
    if (!suits_runs(on, slice))
        return false;
    int64_t count = from->layout & LAYOUT_ISO ? 1 : slice.end - slice.first;
    on->generic->cast_runs[move](results, generic_value(from, slice.first), NULL, count);
    if (count == 1)
        repeat_first(results, on->c.value_size, slice.end - slice.first);
    return true;
}

/* The marks of the 32 slots from `p` on for which the operator is true. */
static inline bool select_by_runs(const struct operands *on, uint32_t *bits, int64_t p, int64_t end)
{
    uint64_t verdicts[4] = {0};
    if (!map_by_runs(on, verdicts, (struct slice){0, p, least_of(p + 32, end), 0}, true))
        return false;
    for (int n = 0; n < 4; n++) /* each byte's low bit goes to the top byte */
        *bits |= (uint32_t)(verdicts[n] * 0x0102040810204080U >> 56) << 8 * n;
    return true;
}

/* Adds A's values from *p on to `ways` sums in rotation, for as many whole turns as there are. Each
 * turn's sums follow the last one's in memory, so one run that reads its own results does them all.
 */
static inline bool rotate_by_runs(const struct operands *on, void *sums, int ways, int64_t *p,
                                  int64_t end)
{
    if (!on->generic->add_run || !suits_runs(on, (struct slice){0, *p, end, 0}))
        return false;
    struct run_reader terms;
    run_values turns;
    size_t turn_bytes = (size_t)ways * GB_SIZE(z);
    begin_reading(on, &terms, CAST_A_TO_X, false, end - *p);
    for (int64_t count; (count = least_of(end - *p, RUN - ways) / ways * ways) > 0; *p += count) {
        memcpy(turns, sums, turn_bytes);
        on->generic->add_run(GB_AT(z, turns, ways), turns, read_run(on, &terms, *p, count), count);
        memcpy(sums, GB_AT(z, turns, count), turn_bytes);
    }
    return true;
}

/* products[n] = op(left, B[pb + n]), for at most a run. */
static inline void multiply_run(const struct operands *on, void *products, const void *left,
                                int64_t pb, int count)
{
    struct run_reader right;
    run_values lefts;
    if (GB_READS_A) {
        generic_copy(lefts, left, GB_SIZE(x));
        repeat_first(lefts, GB_SIZE(x), count);
    }
    begin_reading(on, &right, CAST_B_TO_Y, false, count);
    operate_on_run(on, products, lefts, read_run(on, &right, pb, count), count);
}

static inline bool can_multiply_runs(const struct operands *on, int count)
{
    return on->generic->op_run && on->generic->add_run && count <= RUN;
}

/* Adds `left` times dense B's values from `pb` on to as many sums, or starts the sums with them. */
static inline bool add_row_by_runs(const struct operands *on, void *sums, bool started,
                                   const void *left, int64_t pb, int count)
{
    if (!can_multiply_runs(on, count) || !suits_runs(on, (struct slice){0, 0, count, 0}))
        return false;
    run_values products;
    bool adds = started || GB_START_IS_NEUTRAL;
    multiply_run(on, adds ? (void *)products : sums, left, pb, count);
    if (adds)
        on->generic->add_run(sums, sums, products, count);
    return true;
}

/* B's values at the columns of sparse A's slots from `p` on. */
static inline const void *gather_run(const struct operands *on, struct run_reader *reader,
                                     int64_t p, int64_t count)
{
    if (reader->repeats)
        return reader->scratch;
    for (int64_t n = 0; n < count; n++)
        GB_LOAD_B(GB_AT(y, reader->scratch, n), sparse_column(&on->a, p + n));
    return reader->scratch;
}

/* For sparse operands, one of which is a whole diagonal: C's values are the other's times its. */
static inline bool scale_by_runs(const struct operands *on, struct slice slice, bool diagonal_is_a)
{
    const struct view *diagonal = diagonal_is_a ? &on->a : &on->b;
    if (!on->generic->op_run || (on->a.layout | on->b.layout) & LAYOUT_DENSE ||
        diagonal->slots != diagonal->width)
        return false;
    struct run_reader left;
    struct run_reader right;
    struct walk walk = {0};
    begin_reading(on, &left, CAST_A_TO_X, false, slice.end - slice.first);
    begin_reading(on, &right, CAST_B_TO_Y, false, slice.end - slice.first);
    for (int64_t p = slice.first; p < slice.end; p += RUN) {
        int64_t count = least_of(slice.end - p, RUN);
        for (int64_t n = 0; diagonal_is_a && !left.repeats && n < count; n++) {
            walk_to(&on->b, &walk, p + n);
            GB_LOAD_A(GB_AT(x, left.scratch, n), walk.i);
        }
        operate_on_run(on, GB_AT(z, on->c.values, p),
                       diagonal_is_a ? left.scratch : read_run(on, &left, p, count),
                       diagonal_is_a ? read_run(on, &right, p, count)
                                     : gather_run(on, &right, p, count),
                       count);
    }
    return true;
}

/* The sum, in order, of a span of sparse A times the full column B. */
static inline bool pull_by_runs(const struct operands *on, void *sum, struct span span)
{
    if (!can_multiply_runs(on, 0) || !GB_START_IS_NEUTRAL ||
        span.end - span.begin < SHORTEST_RUN / 2)
        return false;
    struct run_reader left;
    struct run_reader right;
    run_values products;
    uint64_t sums[RUN + 1];
    begin_reading(on, &left, CAST_A_TO_X, false, span.end - span.begin);
    begin_reading(on, &right, CAST_B_TO_Y, false, span.end - span.begin);
    GB_IDENTITY(sum);
    for (int64_t p = span.begin; p < span.end; p += RUN) {
        int64_t count = least_of(span.end - p, RUN);
        operate_on_run(on, products, read_run(on, &left, p, count),
                       gather_run(on, &right, p, count), count);
        GB_COPY(sums, sum);
        on->generic->add_run(GB_AT(z, sums, 1), sums, products, count);
        GB_COPY(sum, GB_AT(z, sums, count));
    }
    return true;
}

/* Adds A's value at `pa` times sparse B's from `pb` on to the row of bitmap C that begins at `q`.
 */
static inline bool push_by_runs(const struct operands *on, int64_t pa, int64_t pb, int count,
                                int64_t q)
{
    if (!can_multiply_runs(on, count) || !GB_START_IS_NEUTRAL)
        return false;
    uint64_t left = 0;
    run_values products;
    GB_LOAD_A(&left, pa);
    multiply_run(on, products, &left, pb, count);
    for (int n = 0; n < count; n++) {
        int64_t at = q + sparse_column(&on->b, pb + n);
        void *sum = GB_AT(z, on->c.values, at);
        GB_ADD_INTO(sum, sum, GB_AT(z, products, n));
        on->c.present[at] = true;
    }
    return true;
}

#endif
