#ifndef OPS_MULTIPLY_MULTIPLY_H
#define OPS_MULTIPLY_MULTIPLY_H

#include "ops/call.h"

/* T = a * b over (add, op). */
GrB_Info op_multiply(const struct call *call);

/* T = (a * b)', so that a row vector's product can go into a vector, which is a column. */
GrB_Info op_multiply_into_transpose(const struct call *call);

/* The scalar output takes the sum of what the mask allows of a * b. `details` is that sum's monoid.
 */
GrB_Info op_multiply_and_reduce(const struct call *call);

work_function multiply_work;

#endif
