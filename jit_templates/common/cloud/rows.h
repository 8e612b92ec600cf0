/* A query's candidates. Each side adds a list of the best that stays in registers, and a sort. */
#ifndef COMMON_CLOUD_ROWS_H
#define COMMON_CLOUD_ROWS_H

#include "common/cloud/points.h"

/* The candidates that the list holds: a multiple of WIDTH, or 0 if they go to memory. */
#define HELD (GB_CONSTANT(SEARCH_METHOD) & -WIDTH)
#define TAKES_ALL (GB_CONSTANT(SEARCH_METHOD) == SEARCH_TAKES_ALL)

struct entry {
    real key;
    int32_t index;
};

struct row {
    real *keys;
    int32_t *indices;
};

/* What a candidate must do to matter. A child whose gap is at least `tie` can win only by its
 * indices; were they ignored, each of many equal points would visit all the others. */
struct goal {
    real reach;        /* be no farther than this */
    struct entry last; /* and come before this */
    real tie;
};

GB_INLINE struct entry entry_of(real key, int32_t index)
{
    struct entry entry = {key, index};
    return entry;
}

GB_INLINE struct entry entry_at(struct row row, int64_t at)
{
    return entry_of(row.keys[at], row.indices[at]);
}

GB_INLINE void put_entry(struct row row, int64_t at, struct entry entry)
{
    row.keys[at] = entry.key;
    row.indices[at] = entry.index;
}

GB_INLINE void swap_entries(struct row row, int64_t a, int64_t b)
{
    struct entry was = entry_at(row, a);
    put_entry(row, a, entry_at(row, b));
    put_entry(row, b, was);
}

GB_INLINE bool comes_before(struct entry a, struct entry b, bool by_index)
{
    bool lower = a.index < b.index;
    return by_index ? lower : (a.key < b.key) | ((a.key == b.key) & lower);
}

#endif
