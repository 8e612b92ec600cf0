/* Between an index and its position in a list or range. */
#ifndef COMMON_STRUCTURE_REGION_H
#define COMMON_STRUCTURE_REGION_H

#include "common/marks.h"
#include "common/structure/indices.h"

GB_INLINE int64_t nth_index(const struct index_view *indices, int64_t n)
{
    return indices->list ? index_at(indices->list, indices->wide, n)
                         : indices->first + n * indices->step;
}

/* Where an index stands among rising indices, or -1. */
GB_INLINE int64_t position_of(const struct index_view *indices, int64_t index)
{
    if (indices->table.words)
        return is_marked(indices->table, index) ? rank_of(indices->table, index) : -1;
    int64_t n = index - indices->first;
    if (indices->list)
        n = lower_bound(indices->list, indices->wide, 0, indices->count, index);
    else if (indices->step != 1)
        n /= indices->step;
    return n >= 0 && n < indices->count && nth_index(indices, n) == index ? n : -1;
}

#endif
