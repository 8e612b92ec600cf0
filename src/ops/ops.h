/* The operations other than the multiply. Each takes a checked call; the comments say which of its
 * fields it uses. */
#ifndef OPS_OPS_H
#define OPS_OPS_H

#include "ops/call.h"
#include "ops/indices.h"

/* A value in the user's memory, or else the entry of a finished 1 x 1 object. */
struct scalar {
    const struct type *type;
    const void *value;
    const struct object *object;
};

/* operands.c */

/* 1 x 1 and iso. */
struct matrix scalar_matrix(struct job *job, const struct scalar *scalar);

/* Whether visiting the mask's entries alone is enough, and cheaper than a pass over `slots`. */
bool mask_is_narrower(const struct mask *mask, int64_t slots);

/* Like rows_like_output, but it may leave out entries that the mask forbids. */
struct matrix rows_under_mask(const struct computation *computation, struct operand operand);

/* The work of a call that reads A and B that way. */
int64_t work_under_mask(const struct call *call);

/* entrywise.c */

/* T = the union of a and b, with op where both have an entry. */
GrB_Info op_elementwise_add(const struct call *call);

/* The same with op everywhere. The details are two scalars, for what a and b lack. */
GrB_Info op_elementwise_union(const struct call *call);

/* T = op(a, b) where both have an entry. */
GrB_Info op_elementwise_multiply(const struct call *call);

/* T = a. Nothing is computed but what the orientations ask for, and that is never cached. */
GrB_Info op_copy(const struct call *call);

/* T = op(a), op(a, scalar) or op(scalar, a) at each entry of a. */
struct binding {
    struct scalar scalar; /* its type is NULL for a unary operator */
    bool first;           /* it is the operator's x */
};

GrB_Info op_apply(const struct call *call);

/* T = the entries of a for which the index-unary op holds. The details are a binding too. */
GrB_Info op_select(const struct call *call);

/* extract.c */

/* T = a(rows, columns). The details are index lists. */
GrB_Info op_extract(const struct call *call);

/* reduce.c */

/* T = the 1 x 1 sum of a's entries by add; no entry if a has none. */
GrB_Info op_reduce_to_scalar(const struct call *call);

/* *value = accum(*value, that sum or else the identity). The call has no output. */
GrB_Info op_reduce_to_value(const struct call *call, void *value, const struct type *type);

#endif
