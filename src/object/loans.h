/* Arrays that a program lends as GxB_IS_READONLY, and may edit between calls.
 *
 * Kernels mostly read such an array itself, and nothing is kept of it (see struct buffer). But they
 * cannot read 32-bit offsets or jumbled rows, so then the object stores a converted copy. Its loan
 * holds the arrays as they were given, and the copy is made again when they have changed. */
#ifndef OBJECT_LOANS_H
#define OBJECT_LOANS_H

#include "object/arrays.h"

struct loan {
    struct arrays arrays; /* their buffers are retained */
    uint64_t fingerprint; /* of all that the stored matrix does not read in place */
};

/* The object takes the type, shape and contents of arrays that are all in buffers. */
void object_load(struct job *job, struct object *object, struct arrays *arrays);

/* Brings the stored matrix up to date. The caller holds the object's lock. */
GrB_Info loan_refresh(struct object *object);

void loan_end(struct object *object);

/* Whether the next two can answer from the lent arrays themselves, which spares a refresh. */
bool loan_is_readable(const struct object *object);

int64_t loan_entries(const struct loan *loan);

/* The address of the value at a stored position, or NULL if there is no entry. */
const void *loan_find(const struct loan *loan, int64_t row, int64_t column);

#endif
