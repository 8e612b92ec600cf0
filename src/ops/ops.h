/* What particular operations take besides a call's own fields, and the reading of operands. */
#ifndef OPS_OPS_H
#define OPS_OPS_H

#include "ops/call.h"

/* A value in the user's memory, or else the entry of a finished 1 x 1 object. */
struct scalar {
    const struct type *type;
    const void *value;
    const struct object *object;
};

struct binding {
    struct scalar scalar; /* its type is NULL for a unary operator */
    bool first;           /* it is the operator's x */
};

/* What the mask covers, and so what `replace` may clear. The row or column is the region's one. */
enum mask_extent { MASK_ON_OUTPUT, MASK_ON_REGION, MASK_ON_ROW, MASK_ON_COLUMN };

/* Of repeated indices the last counts. */
struct assignment {
    enum mask_extent extent;
    struct scalar scalar; /* for every position, if the call has no a */
    bool scalar_is_empty;
};

struct new_shape {
    int64_t height;
    int64_t width;
    bool by_column; /* the order in which a reshape takes the entries */
};

struct tiles {
    struct object *const *objects; /* row by row */
    int64_t count;
    int64_t across;
};

/* The outputs, either of which may be NULL, are transposed if a is. */
struct sorting {
    struct object *values;
    struct object *origins;
};

struct top {
    int64_t count;
    bool of_columns;
};

/* It takes the sum through the call's accumulator. */
struct value_place {
    void *value;
    const struct type *type;
};

/* operands.c */

/* The scalar of an apply or an assign, or NULL. */
const struct scalar *call_scalar(const struct call *call);
bool scalar_is_first(const struct call *call);

/* 1 x 1 and iso. */
struct matrix scalar_matrix(struct job *job, const struct scalar *scalar);

/* Whether visiting the mask's entries alone is enough, and cheaper than a pass over `slots`. */
bool mask_is_narrower(const struct mask *mask, int64_t slots);

/* Like rows_like_output, but it may leave out entries that the mask forbids. */
struct matrix rows_under_mask(const struct computation *computation, struct operand operand);

/* T by rows, or its transpose by rows if `is_turned`, as the write-back wants it. */
struct matrix turned_like_output(const struct computation *computation, const struct matrix *t,
                                 bool is_turned);

/* What is left of some work if the call's mask is narrower. */
int64_t mask_limited(const struct call *call, int64_t work);

/* reshape.c */

/* Empty, with the model's type, orientation and allowed formats. */
GrB_Info object_new_like(struct object **object, const struct object *model, int64_t height,
                         int64_t width);

#endif
