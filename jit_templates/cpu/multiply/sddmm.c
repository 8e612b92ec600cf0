/* SDDMM, over the mask's slots. An entry costs the operands' width.
 *
 * A dot product has several sums in rotation, which a compiler keeps in vectors. Adding up one
 * vector's lanes is slow, so those of a batch of entries are added up together. The rows of B are
 * asked for ahead. */
#include "common/multiply/sddmm.h"

#include "common/kernel.h"
#include "cpu/stream.h"

/* 200,000 rows of 64 floats: 4,096 bytes ahead took a third longer. */
enum {
    SUMS = 8,
    MOST_BATCH = 16,
    BYTES_AHEAD = 8192,
    MOST_PREFETCH_BYTES = 2048,
    ENTRY_BYTES = 64
};

#define BATCH (GB_SIZE(z) <= 16 ? MOST_BATCH : 1) /* it has no bearing on the order of a sum */
#define WIDTH (GB_CONSTANT(SDDMM_WIDTH) ? GB_CONSTANT(SDDMM_WIDTH) : on->a.width)

struct dot {
    int64_t i;
    int64_t j;
};

GB_INLINE void form_term(const struct operands *on, void *term, struct dot dot, int64_t inner)
{
    GB_PRODUCT(GB_AT(z, term, 0), dot.i * WIDTH + inner, dot.j * WIDTH + inner, dot.i, inner,
               dot.j);
}

GB_INLINE void add_term(const struct operands *on, void *sum, struct dot dot, int64_t inner)
{
    GB_DECLARE(z, term);
    form_term(on, term, dot, inner);
    GB_ADD(GB_AT(z, sum, 0), term);
}

/* SUMS sums of all but the last WIDTH % SUMS terms. Longer rows have twice as many in rotation. */
GB_INLINE void sum_in_vectors(const struct operands *on, void *results, struct dot dot)
{
    GB_DECLARE_MANY(z, sums, 2 * SUMS);
    int64_t pairs_end = WIDTH - WIDTH % (2 * SUMS);
    if (pairs_end == 0) {
        EACH_SIDE_BY_SIDE(s, 0, SUMS, form_term(on, GB_AT(z, results, s), dot, s));
        return;
    }
    EACH_SIDE_BY_SIDE(s, 0, 2 * SUMS, form_term(on, GB_AT(z, sums, s), dot, s));
    for (int64_t inner = 2 * SUMS; inner < pairs_end; inner += 2 * SUMS)
        EACH_SIDE_BY_SIDE(s, 0, 2 * SUMS, add_term(on, GB_AT(z, sums, s), dot, inner + s));
    EACH_SIDE_BY_SIDE(
        s, 0, SUMS, GB_ADD_INTO(GB_AT(z, results, s), GB_AT(z, sums, s), GB_AT(z, sums, s + SUMS)));
    if (WIDTH - pairs_end >= SUMS)
        EACH_SIDE_BY_SIDE(s, 0, SUMS, add_term(on, GB_AT(z, results, s), dot, pairs_end + s));
}

GB_INLINE void add_neighbours(GB_UNUSED const struct operands *on, void *to, const void *from,
                              int count)
{
    GB_PRAGMA(GCC unroll 1)
    for (int n = 0; n < count; n++)
        GB_ADD_INTO(GB_AT(z, to, n), GB_AT(z, from, 2 * n), GB_AT(z, from, 2 * n + 1));
}

/* A row need not begin a line. */
GB_INLINE void prefetch_row(const struct operands *on, int64_t j, size_t row_bytes)
{
    const char *row = (const char *)on->b.values + (size_t)j * row_bytes;
    size_t bytes = row_bytes < MOST_PREFETCH_BYTES ? row_bytes : MOST_PREFETCH_BYTES;
    prefetch_lines(row, bytes);
    if (bytes)
        GB_PREFETCH(row + bytes - 1);
}

/* Neighbouring entries of the mask, whose sums are not yet added up. */
struct batch {
    int64_t first; /* slot */
    struct dot dots[MOST_BATCH];
    void *parts; /* SUMS for each */
};

/* Those of the batch that are in row i, whose values of A can then stay in registers. */
GB_INLINE void begin_entries(const struct operands *on, struct batch *batch, int64_t i,
                             struct span slots, bool wide)
{
    size_t row_bytes = on->b.layout & LAYOUT_ISO ? 0 : (size_t)WIDTH * on->b.value_size;
    int64_t ahead =
        least_of(BYTES_AHEAD / (int64_t)(row_bytes + ENTRY_BYTES) + 1, on->count - slots.end);
    for (int64_t p = slots.begin; p < slots.end; p++) {
        prefetch_row(on, index_at(on->mask.columns, wide, p + ahead), row_bytes);
        struct dot dot = {i, index_at(on->mask.columns, wide, p)};
        if (WIDTH % SUMS)
            batch->dots[p - batch->first] = dot;
        if (WIDTH >= SUMS)
            sum_in_vectors(on, GB_AT(z, batch->parts, (p - batch->first) * SUMS), dot);
    }
}

GB_INLINE void finish_entries(const struct operands *on, struct batch *batch, int count)
{
    int64_t vectors_end = WIDTH - WIDTH % SUMS;
    GB_DECLARE_MANY(z, sums, BATCH * SUMS / 2);
    if (vectors_end) {
        add_neighbours(on, sums, batch->parts, 4 * count);
        add_neighbours(on, batch->parts, sums, 2 * count);
        add_neighbours(on, sums, batch->parts, count);
    }
    for (int n = 0; n < count; n++) {
        if (!vectors_end)
            form_term(on, GB_AT(z, sums, n), batch->dots[n], 0);
        for (int64_t inner = most_of(1, vectors_end); inner < WIDTH; inner++)
            add_term(on, GB_AT(z, sums, n), batch->dots[n], inner);
        GB_STORE(on->c.values, batch->first + n, GB_AT(z, sums, n));
    }
}

GB_KERNEL(sddmm, struct no_arguments)
{
    struct walk walk = {0};
    GB_DECLARE_MANY(z, parts, BATCH * SUMS);
    struct batch batch = {.parts = parts};
    for (batch.first = slice.first; batch.first < slice.end; batch.first += BATCH) {
        int64_t end = least_of(batch.first + BATCH, slice.end);
        for (int64_t p = batch.first; p < end; p = walk.end) {
            walk_to(&on->mask, &walk, p);
            struct span slots = {p, least_of(end, walk.end)};
            if (is_wide(&on->mask))
                begin_entries(on, &batch, walk.i, slots, true);
            else
                begin_entries(on, &batch, walk.i, slots, false);
        }
        if (end - batch.first == BATCH) /* with loops of a known length */
            finish_entries(on, &batch, BATCH);
        else
            finish_entries(on, &batch, (int)(end - batch.first));
    }
}
