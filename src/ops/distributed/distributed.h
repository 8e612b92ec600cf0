/* Matrices that are cut into blocks of rows over several processes. */
#ifndef OPS_DISTRIBUTED_DISTRIBUTED_H
#define OPS_DISTRIBUTED_DISTRIBUTED_H

#include "ops/call.h"
#include "ops/tuples.h"

struct frontier_loop;

/* Each is collective. These stand in for the functions of object.h, call.h and tuples.h that have
 * like names. */
GrB_Info run_distributed(struct call *call);
GrB_Info run_distributed_loop(const struct frontier_loop *loop);
GrB_Info distributed_build(const struct build *build, const struct host_tuples *lists,
                           struct object *scalar);
GrB_Info distributed_duplicate(struct object **copy, struct object *original);
GrB_Info distributed_clear(struct object *object);
GrB_Info distributed_gather(struct object **whole, struct object *object);

/* The block has this rank's rows, finished, as distributed_own_rows gave them or with changes. */
GrB_Info distributed_replace_rows(struct object *object, struct object *block);

/* These take an ordinary object: one that is the same on every rank, or one that has only this
 * rank's rows. One of one column stays ordinary, and gets all the rows. */
GrB_Info distribute(struct object *object);
GrB_Info distribute_as_cut(struct object *object, const int64_t *cuts);

/* The rest are not collective. These two take an object of either kind, and the second also NULL.
 */
GrB_Info any_object_count(struct object *object, int64_t *entries);
void any_object_free(struct object *object);

/* The block is the object's own, and must not be changed. */
GrB_Info distributed_own_rows(struct object **block, int64_t *first, int64_t *end,
                              const struct object *object);

#endif
