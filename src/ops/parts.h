/* Steps on plain matrices that several operations share. */
#ifndef OPS_PARTS_H
#define OPS_PARTS_H

#include "GraphBLAS.h"
#include "common/structure/submatrix.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "ops/indices.h"

/* The initialiser of an array, by type code, of a built-in operator. Those with none get NULL. */
#define OPS_BY_TYPE(name)                                                 \
    {                                                                     \
        [TYPE_CODES - 1] = NULL, GB_FOR_EACH_TYPE_WITH(OP_FOR_TYPE, name) \
    }
#define OP_FOR_TYPE(name, NAME, T) [TYPE_##NAME] = GB_TYPED(name, NAME),

/* slots.c: results computed slot by slot on a pattern that is known to cover them. */

/* A row with a place for each slot of `where`, of the type and iso value of `like`. It is full if
 * every place is certain to get an entry, and else a bitmap. */
struct matrix slot_list_new(struct job *job, const struct matrix *where, struct matrix like,
                            bool certain);

/* The list's entries, each at the position of its slot in `where`. */
struct matrix slot_list_placed(struct job *job, const struct matrix *list,
                               const struct matrix *where);

/* Places a list on a pattern from matrix_row_list, and takes `count` columns from `first`. */
struct matrix row_list_placed(struct job *job, const struct matrix *list, const struct matrix *rows,
                              int64_t first, int64_t count);

/* submatrix.c */

struct region_arguments region_arguments_for(struct job *job, const struct region *region);

/* A(rows, columns). */
struct matrix matrix_extract(struct job *job, const struct matrix *a, const struct region *region);

/* The same, but only at the positions of a sparse or full pattern, and at a search for each. */
struct matrix matrix_extract_at(struct job *job, const struct matrix *a,
                                const struct region *region, const struct matrix *where);

/* The entries of sparse A whose column less their row lies within these, at a search a row. */
struct matrix matrix_band(struct job *job, const struct matrix *a, int64_t least, int64_t greatest);

/* The next two take a region whose indices rise, and return a sparse or hypersparse matrix. */

/* The matrix, of the region's bounds, that has A in the region and nothing else. */
struct matrix matrix_spread(struct job *job, const struct matrix *a, const struct region *region);

/* Sparse A's entries in the region, where they are. */
struct matrix matrix_inside(struct job *job, const struct matrix *a, const struct region *region);

/* concat.c */

struct tile {
    struct matrix matrix;
    int64_t top;
    int64_t left;
};

/* The tiles cover the shape and have its type. Those that share a row come from left to right. */
struct matrix matrix_of_tiles(struct job *job, struct matrix shape, const struct tile *tiles,
                              int64_t count);

/* pairs.c */

/* What a kernel needs to compute op(A, B). If all that the operator reads is iso, so is the shape,
 * and the kernel has only a pattern to find. */
struct pairing {
    struct matrix a; /* each a pattern unless its values are needed */
    struct matrix b;
    struct turned_op op; /* none if the result is iso */
    struct matrix shape;
};

struct pairing pairing_of(struct job *job, const struct matrix *a, const struct matrix *b,
                          struct turned_op op, int64_t height, int64_t width);

static inline struct kernel pairing_kernel(const struct pairing *pairing, const struct matrix *c)
{
    return (struct kernel){.a = &pairing->a, .b = &pairing->b, .c = c, .op = pairing->op};
}

/* op(A, B) where both have an entry. */
struct matrix matrix_intersection(struct job *job, const struct matrix *a, const struct matrix *b,
                                  struct turned_op op);

#endif
