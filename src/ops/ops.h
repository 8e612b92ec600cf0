/* The operations. Each takes a checked call; the comments say which of its fields it uses. */
#ifndef OPS_OPS_H
#define OPS_OPS_H

#include "ops/call.h"

/* T = a * b over (add, op). */
GrB_Info op_multiply(const struct call *call);

/* T = the union of a and b, with op where both have an entry. */
GrB_Info op_elementwise_add(const struct call *call);

/* T = a. Nothing is computed but what the orientations ask for, and that is never cached. */
GrB_Info op_copy(const struct call *call);

/* T = the entries of a for which the index-unary op holds. b is the 1 x 1 scalar. */
GrB_Info op_select(const struct call *call);

/* T = the 1 x 1 sum of a's entries by add; no entry if a has none. */
GrB_Info op_reduce_to_scalar(const struct call *call);

#endif
