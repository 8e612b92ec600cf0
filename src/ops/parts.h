/* Steps on plain matrices that several operations share. */
#ifndef OPS_PARTS_H
#define OPS_PARTS_H

#include "ops/indices.h"

/* slots.c: results computed slot by slot on a pattern that is known to cover them. */

/* A row with a place for each slot of `where`, of the type and iso value of `like`. It is full if
 * every place is certain to get an entry, and else a bitmap. */
struct matrix slot_list_new(struct job *job, const struct matrix *where, struct matrix like,
                            bool certain);

/* The list's entries, each at the position of its slot in `where`. */
struct matrix slot_list_placed(struct job *job, const struct matrix *list,
                               const struct matrix *where);

/* A pattern with the values of a matrix that has as many slots. */
struct matrix matrix_with_values_of(const struct matrix *pattern, const struct matrix *values);

/* A pattern with every position. It has no buffers. */
struct matrix matrix_everywhere(int64_t height, int64_t width);

/* A pattern of one row, with a slot for each of A's stored rows, in the column of that number. */
struct matrix matrix_row_list(struct job *job, const struct matrix *a);

/* submatrix.c */

/* A(rows, columns). */
struct matrix matrix_extract(struct job *job, const struct matrix *a, const struct region *region);

/* The same, but only at the positions of a sparse or full pattern, and at a search for each. */
struct matrix matrix_extract_at(struct job *job, const struct matrix *a,
                                const struct region *region, const struct matrix *where);

/* The next three take a region whose indices rise, and return a sparse or hypersparse matrix. */

/* The matrix, of the region's bounds, that has A in the region and nothing else. */
struct matrix matrix_spread(struct job *job, const struct matrix *a, const struct region *region);

/* A's entries in the region, and the others, where they are. */
struct matrix matrix_inside(struct job *job, const struct matrix *a, const struct region *region);
struct matrix matrix_outside(struct job *job, const struct matrix *a, const struct region *region);

/* pairs.c */

/* The shape of op(A, B), which is iso if all that the operator reads is. */
struct matrix shape_of_pairs(struct job *job, const struct matrix *a, const struct matrix *b,
                             struct turned_op op, int64_t height, int64_t width);

/* op(A, B) where both have an entry. */
struct matrix matrix_intersection(struct job *job, const struct matrix *a, const struct matrix *b,
                                  struct turned_op op);

#endif
