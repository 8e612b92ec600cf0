/* Dot products that share their longer row. That row is scattered once into a table of bits, and
 * each partner is streamed past it, so a pair costs only its shorter length. The hash is a shift,
 * which keeps the columns' order: a bit's rank then leads back to the held entry. */
#include "common/multiply/dot_pairs.h"

enum { PREFETCH_AHEAD = 4, CHUNK = 256 };

struct table {
    uint64_t *bits;
    uint32_t *ranks; /* for each word in use, the held entries before it */
    int64_t shift;
};

/* The held row's columns, or the streamed one's. */
struct side {
    const void *columns;
    bool wide;
    struct span row;
};

GB_INLINE int64_t column_of(struct side side, int64_t p)
{
    return index_at(side.columns, side.wide, p);
}

GB_INLINE struct side side_of(const struct view *view, struct span row)
{
    return (struct side){view->columns, is_wide(view), row};
}

GB_INLINE void hold(struct table table, struct side held)
{
    for (int64_t p = held.row.end; p-- > held.row.begin;) {
        int64_t bit = column_of(held, p) >> table.shift;
        table.bits[bit >> 6] |= (uint64_t)1 << (bit & 63);
        table.ranks[bit >> 6] = (uint32_t)(p - held.row.begin);
    }
}

GB_INLINE void release(struct table table, struct side held)
{
    for (int64_t p = held.row.begin; p < held.row.end; p++)
        table.bits[column_of(held, p) >> table.shift >> 6] = 0;
}

/* The held slot of a column whose bit is set, or -1 if the bit is another column's. */
GB_INLINE int64_t held_slot(struct table table, struct side held, int64_t column)
{
    int64_t bit = column >> table.shift;
    uint64_t below = table.bits[bit >> 6] & (((uint64_t)1 << (bit & 63)) - 1);
    int64_t p = held.row.begin + table.ranks[bit >> 6] + __builtin_popcountll(below);
    if (table.shift == 0)
        return p;
    p = gallop(held.columns, held.wide, p, held.row.end, column);
    return p < held.row.end && column_of(held, p) == column ? p : -1;
}

/* Hits are too irregular to branch on, so each chunk first lists them, and then multiplies. */
GB_INLINE void stream(const struct operands *on, struct table table, struct side held,
                      struct side streamed, bool a_held, struct deferred_dot dot)
{
    int64_t i = row_index(&on->a, dot.a_row);
    int64_t j = row_index(&on->b, dot.b_row);
    GB_DECLARE_SUM(cij);
    for (int64_t first = streamed.row.begin; first < streamed.row.end; first += CHUNK) {
        int64_t hits[CHUNK];
        size_t count = 0;
        for (int64_t p = first; p < least_of(streamed.row.end, first + CHUNK); p++) {
            int64_t bit = column_of(streamed, p) >> table.shift;
            GB_KEEP_SCALAR(bit);
            hits[count] = p;
            count += table.bits[bit >> 6] >> (bit & 63) & 1;
        }
        for (size_t hit = 0; hit < count; hit++) {
            int64_t p = hits[hit];
            int64_t found = held_slot(table, held, column_of(streamed, p));
            if (table.shift == 0 || found >= 0)
                GB_DOT_MERGE(a_held ? found : p, a_held ? p : found);
        }
        if (GB_SETTLED(cij, cij_exists))
            break;
    }
    store_dot(on, on->c.values, on->c.present, dot.slot, cij, cij_exists);
}

GB_INLINE void prefetch_row(const struct view *view, int64_t row)
{
    const char *columns = (const char *)view->columns + view->starts[row] * (is_wide(view) ? 8 : 4);
    GB_PREFETCH(columns);
    GB_PREFETCH(columns + 64);
    GB_PREFETCH(columns + 128);
}

GB_INLINE void prefetch_pairs(const struct operands *on, const struct deferred_dot *next)
{
    GB_PREFETCH(on->a.starts + next[2 * PREFETCH_AHEAD].a_row);
    GB_PREFETCH(on->b.starts + next[2 * PREFETCH_AHEAD].b_row);
    prefetch_row(&on->a, next[PREFETCH_AHEAD].a_row);
    prefetch_row(&on->b, next[PREFETCH_AHEAD].b_row);
}

GB_INLINE void stream_slice(const struct operands *on, const struct dot_arguments *k,
                            struct slice slice, struct table table)
{
    struct side held = {NULL, false, {0, 0}};
    int64_t owner = -1;
    GB_EACH(q) {
        if (q + 2 * PREFETCH_AHEAD < slice.end)
            prefetch_pairs(on, k->queue + q);
        struct pair pair = queued_pair(on, k->queue[q]);
        struct side a = side_of(&on->a, pair.a);
        struct side b = side_of(&on->b, pair.b);
        if (owner != owner_of(on, &pair)) {
            release(table, held);
            owner = owner_of(on, &pair);
            held = a_is_longer(&pair) ? a : b;
            hold(table, held);
        }
        if (a_is_longer(&pair))
            stream(on, table, a, b, true, k->queue[q]);
        else
            stream(on, table, b, a, false, k->queue[q]);
    }
    release(table, held);
}

/* Over the held pairs. The bits start cleared, and are left so. */
GB_KERNEL(dot_hash, struct dot_arguments)
{
    uint64_t *bits = k->bits + slice.worker * k->words;
    uint32_t *ranks = k->ranks + slice.worker * k->words;
    if (k->shift == 0)
        stream_slice(on, k, slice, (struct table){bits, ranks, 0});
    else
        stream_slice(on, k, slice, (struct table){bits, ranks, k->shift});
}
