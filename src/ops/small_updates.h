/* Calls that change little of a large sparse object, through its delta. */
#ifndef OPS_SMALL_UPDATES_H
#define OPS_SMALL_UPDATES_H

#include "ops/call.h"

/* Whether a call that reads its output, and does this much work besides, should go to the delta.
 * Its output then need not be finished. */
bool is_small_update(const struct call *call, int64_t work);

/* Removes the entries at the positions of `erased`, which may be NULL, and then writes T's through
 * the accumulator. Both are sparse. The last thing that a call does. */
void write_to_delta(struct job *job, struct object *output, const struct matrix *erased,
                    const struct matrix *t, struct turned_op accum);

/* The output's entries in some rising rows, and within the span of some rising columns. */
struct matrix entries_near(struct job *job, struct object *output, const struct region *region);

#endif
