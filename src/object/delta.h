/* An object's delta: the updates that wait beside its stored matrix, in the order given.
 *
 * A run of updates with no read in between only grows the list. The first read indexes it, and from
 * then on single entries, the count of entries and a few rows are read through it, until the time
 * that this has lost would have paid for a merge. Positions here are the stored ones. */
#ifndef OBJECT_DELTA_H
#define OBJECT_DELTA_H

#include "launch/launch.h"
#include "matrix/matrix.h"
#include "object/object.h"

/* delta.c */

/* After the first, so many of the second cannot fail. `value` is NULL for a removal. */
GrB_Info delta_reserve(struct object *object, int64_t more);
void delta_append(struct object *object, int64_t row, int64_t column, const void *value);
void delta_free(struct delta *delta);
size_t delta_bytes(const struct object *object);

/* Whether the stored matrix is large enough to deserve reads through a delta, and is all that the
 * object has besides. */
bool delta_suits(const struct object *object);

/* Both index the delta and take the object's lock, for a stored matrix that is on the host. The
 * first declines where a merge would be better, counting `cost` entries as lost by this read. */
bool delta_open_if_cheap(struct object *object, int64_t cost);
GrB_Info delta_open(struct object *object);
void delta_close(struct object *object);

/* Between those. The address of an entry's value, or NULL; and the number of entries. */
const void *delta_find(const struct object *object, int64_t row, int64_t column);
int64_t delta_entries(const struct object *object);

/* The last update of each position in a row, from the latest back: give -1 for the first. */
int64_t delta_next_in_row(const struct delta *delta, int64_t row, int64_t update);

/* delta_reads.c: of a sparse object whose delta is open. The results are on the host. */

/* For qsort, of int64_t. */
int compare_indices(const void *x, const void *y);

/* Its entries at the positions of a sparse pattern. */
struct matrix delta_entries_at(struct job *job, const struct object *object,
                               const struct matrix *where);

/* Some rising rows, within the columns first .. end - 1. */
struct rows_wanted {
    const int64_t *rows;
    int64_t count;
    int64_t first_column;
    int64_t end_column;
};

/* A hypersparse matrix of its shape, with just those entries. */
struct matrix delta_rows(struct job *job, const struct object *object, struct rows_wanted wanted);

/* delta_merge.c */

/* Whether the delta is short, and the stored matrix sparse and on the host. */
bool delta_can_splice(const struct object *object);

/* Merges it in a job on the host, within the stored arrays if nothing else has them. */
void delta_splice(struct job *job, struct object *object);

#endif
