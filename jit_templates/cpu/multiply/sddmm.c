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

GB_KERNEL(sddmm, struct no_arguments)
{
    size_t row_bytes = on->b.layout & LAYOUT_ISO ? 0 : (size_t)WIDTH * on->b.value_size;
    int64_t ahead = BYTES_AHEAD / (int64_t)(row_bytes + ENTRY_BYTES) + 1;
    int64_t vectors_end = WIDTH - WIDTH % SUMS;
    struct walk walk = {0};
    struct dot dots[MOST_BATCH];
    GB_DECLARE_MANY(z, parts, BATCH * SUMS);
    GB_DECLARE_MANY(z, halves, BATCH * SUMS / 2);
    for (int64_t first = slice.first; first < slice.end; first += BATCH) {
        int count = (int)least_of(BATCH, slice.end - first);
        for (int n = 0; n < BATCH; n++) {
            int64_t p = first + least_of(n, count - 1);
            prefetch_row(on, sparse_column(&on->mask, least_of(p + ahead, on->count - 1)),
                         row_bytes);
            dots[n].j = walk_to(&on->mask, &walk, p);
            dots[n].i = walk.i;
            if (vectors_end)
                sum_in_vectors(on, GB_AT(z, parts, n * SUMS), dots[n]);
            else
                form_term(on, GB_AT(z, halves, n), dots[n], 0);
        }
        if (vectors_end) {
            add_neighbours(on, halves, parts, 4 * BATCH);
            add_neighbours(on, parts, halves, 2 * BATCH);
            add_neighbours(on, halves, parts, BATCH);
        }
        for (int n = 0; n < count; n++) {
            for (int64_t inner = most_of(1, vectors_end); inner < WIDTH; inner++)
                add_term(on, GB_AT(z, halves, n), dots[n], inner);
            GB_STORE(on->c.values, first + n, GB_AT(z, halves, n));
        }
    }
}
