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

/* T by rows, or its transpose by rows if `is_turned`, as the write-back wants it. */
struct matrix turned_like_output(const struct computation *computation, const struct matrix *t,
                                 bool is_turned);

/* What is left of some work if the call's mask is narrower; and that of a pass over a and b. */
int64_t mask_limited(const struct call *call, int64_t work);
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

/* assign.c */

/* What the mask covers, and so what `replace` may clear. The row or column is the region's one. */
enum mask_extent { MASK_ON_OUTPUT, MASK_ON_REGION, MASK_ON_ROW, MASK_ON_COLUMN };

struct assignment {
    struct index_lists lists;
    enum mask_extent extent;
    struct scalar scalar; /* for every position, if the call has no a */
    bool scalar_is_empty;
};

/* output(rows, columns) = accum(output(rows, columns), a). Of repeated indices the last counts. */
GrB_Info op_assign(const struct call *call);

/* kronecker.c */

/* T has the block op(a(i, j), b) for each entry of a. */
GrB_Info op_kronecker(const struct call *call);

/* diagonal.c: the details are the diagonal's column less its row, as an int64_t. */

GrB_Info op_diagonal_matrix(const struct call *call);
GrB_Info op_diagonal_vector(const struct call *call);

/* reshape.c */

GrB_Info op_resize(const char *name, struct object *object, int64_t height, int64_t width);

/* The output, which may be the input, takes the new shape. The area is the same, and fits 64 bits.
 */
GrB_Info op_reshape(const char *name, struct object *output, struct object *input, bool by_column,
                    int64_t height, int64_t width);

/* Empty, with the model's type, orientation and allowed formats. */
GrB_Info object_new_like(struct object **object, const struct object *model, int64_t height,
                         int64_t width);

/* concat.c */

struct tiles {
    struct object *const *objects; /* row by row */
    int64_t count;
    int64_t across;
};

/* T = the tiles, which are the details, side by side. */
GrB_Info op_concatenate(const struct call *call);

/* sort.c */

/* Sorts a's rows. The outputs, either of which may be NULL, are transposed if a is. */
struct sorting {
    struct object *values;
    struct object *origins;
    struct operand a;
    const struct op *op;
};

GrB_Info op_sort(const char *name, struct sorting sorting);

/* T = the entries that come first by op in each row, or column, of a. */
struct top {
    int64_t count;
    bool of_columns;
};

GrB_Info op_top(const struct call *call);

/* T(i) = the column of the least value in row i of a. The details are a bool: the greatest. */
GrB_Info op_extremes(const struct call *call);

/* reduce.c */

/* T = the 1 x 1 sum of a's entries by add; no entry if a has none. */
GrB_Info op_reduce_to_scalar(const struct call *call);

/* T(i) = the sum of row i of a by add. */
GrB_Info op_reduce_to_vector(const struct call *call);

/* *value = accum(*value, that sum or else the identity). The call has no output. */
GrB_Info op_reduce_to_value(const struct call *call, void *value, const struct type *type);

#endif
