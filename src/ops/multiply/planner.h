/* A product on its way through the planner: choose.c names a method, and solve.c runs it. */
#ifndef OPS_MULTIPLY_PLANNER_H
#define OPS_MULTIPLY_PLANNER_H

#include "ops/multiply/methods.h"

/* docs/architecture.md says what each is for. Those marked may find that they do not suit, and
 * decline. The planner is then asked again. */
enum method {
    METHOD_EMPTY,
    METHOD_SMALL_DENSE,
    METHOD_DIAGONAL_A, /* may decline */
    METHOD_DIAGONAL_B, /* may decline */
    METHOD_SDDMM,
    METHOD_DOTS,
    METHOD_REVIEWED_DOTS, /* may decline */
    METHOD_MASKED_PUSH,
    METHOD_ROWS, /* may decline */
    METHOD_SPMM,
    METHOD_PULL,
    METHOD_PULL_ALLOWED, /* may decline */
    METHOD_BLOCK_PUSH,   /* may decline */
    METHOD_TASK_PUSH,
    METHOD_SCATTER,
    METHOD_SORT,
    METHODS
};

/* T = a * b, to be returned by rows. */
struct problem {
    struct product product;
    struct operand a;
    struct operand b;
    struct expansion expansion; /* once the products have been counted */
    int64_t most_work;          /* of METHOD_PULL_ALLOWED: what the next best would take */
    bool declined[METHODS];
};

static inline const struct matrix *stored(struct operand operand)
{
    return &operand.object->stored;
}

static inline struct operand turned(struct operand operand)
{
    return operand_turned(operand, true);
}

/* choose.c. It may count entries or products, but it multiplies nothing. */

enum method choose_method(struct problem *problem);

/* Whether to go on with dot products, now that their steps have been counted. */
bool dots_are_cheaper(struct problem *problem, int64_t steps);

/* problem.c: the operands as the methods take them. */

/* An operand's rows, without its values if the multiply ignores them. */
struct matrix rows_of(const struct problem *problem, struct operand operand, bool is_a);
struct matrix sparse_rows_of(const struct problem *problem, struct operand operand, bool is_a);

/* For a kernel that looks up so many rows by index. */
struct matrix indexed_rows_of(const struct problem *problem, struct operand operand, bool is_a,
                              int64_t lookups);

/* Counts the products, the first time that it is called. */
const struct expansion *expanded(struct problem *problem);

#endif
