/* The rows or columns that extract and assign name: as the user gave them, and inside a job. */
#ifndef OPS_INDICES_H
#define OPS_INDICES_H

#include "common/structure/indices.h"
#include "object/object.h"

/* An array, the values or the indices of a finished vector's entries, or else a range. */
struct index_list {
    int64_t count;
    int64_t first;
    int64_t step;
    const GrB_Index *array;
    struct object *vector;
    bool by_indices;
};

struct index_lists {
    struct index_list rows;
    struct index_list columns;
};

/* All are below `bound`. */
struct indices {
    struct buffer *list; /* NULL for a range. It may be the user's memory, so no result keeps it */
    bool wide;
    bool rising; /* strictly */
    int64_t count;
    int64_t first;
    int64_t step;
    int64_t bound;
};

struct region {
    struct indices rows;
    struct indices columns;
};

struct indices indices_range(int64_t first, int64_t step, int64_t count, int64_t bound);

static inline struct indices indices_all(int64_t bound)
{
    return indices_range(0, 1, bound, bound);
}

static inline bool indices_are_all(const struct indices *indices)
{
    return indices->rising && indices->count == indices->bound;
}

static inline struct region region_all(const struct matrix *a)
{
    return (struct region){indices_all(a->height), indices_all(a->width)};
}

static inline struct region region_turned(struct region region, bool turn)
{
    return turn ? (struct region){region.columns, region.rows} : region;
}

static inline bool region_is_all(const struct region *region)
{
    return indices_are_all(&region->rows) && indices_are_all(&region->columns);
}

static inline int64_t region_area(const struct region *region)
{
    return saturating_product(region->rows.count, region->columns.count);
}

/* Within an operand. Fails with GrB_INDEX_OUT_OF_BOUNDS. */
struct region region_of(struct job *job, const struct index_lists *lists, struct operand operand);

/* The distinct indices, rising. `origins` gets the last position at which each was given. */
struct indices indices_in_order(struct job *job, const struct indices *given,
                                struct indices *origins);

/* For a kernel that will ask about this many indices where they stand. */
struct index_view indices_view(struct job *job, const struct indices *indices, int64_t searches);

#endif
