#ifndef COMMON_STRUCTURE_INDICES_H
#define COMMON_STRUCTURE_INDICES_H

#include "common/operands.h"

/* The rows or columns that a call names. Read it through common/structure/region.h. */
struct index_view {
    const void *list; /* NULL for the range first, first + step, ... */
    bool wide;
    int64_t count;
    int64_t first;
    int64_t step;
    struct marks table; /* of a rising list: a mark at each index. Its words may be NULL */
};

enum { INDICES_STRAY, INDICES_NOT_RISING, INDEX_FINDINGS };

struct index_arguments {
    struct index_view indices;
    int64_t bound;
    int64_t *findings;
    int64_t *keys;
    int64_t *origins;
    int64_t *kept_keys;
    int64_t *kept_origins;
    struct marks marks;
};

extern const struct step inspect_indices, tabulate_indices, key_indices, mark_last_repeats,
    compact_indices;

#endif
