/* Select. An operator that keeps a band, or some rows, costs only what it keeps. */
#include "base/thresholds.h"
#include "ops/parts.h"
#include "ops/table.h"

#define FARTHEST ((int64_t)GrB_INDEX_MAX + 2) /* past any index, with room to add one */

static bool is_op(struct turned_op op, GrB_IndexUnaryOp built_in)
{
    return op.op == (const struct op *)built_in;
}

static int64_t bound_of(struct job *job, const struct matrix *scalar)
{
    built_in_value value;
    int64_t bound = 0;
    job_fetch(job, &value, scalar->values, 0, scalar->type->size);
    if (job_ok(job))
        cast_value(&bound, &built_in_types[TYPE_INT64], &value, scalar->type);
    return larger(-FARTHEST, smaller(FARTHEST, bound));
}

/* A search in each row is quicker than a look at each entry where rows are not too short. */
static bool selects_band(const struct matrix *a, struct turned_op op)
{
    return (is_op(op, GrB_TRIL) || is_op(op, GrB_TRIU) || is_op(op, GrB_DIAG)) &&
           a->slots / ENTRIES_PER_SEARCH >= a->row_count;
}

static struct matrix select_band(struct job *job, const struct matrix *a, struct turned_op op,
                                 int64_t bound)
{
    int64_t least = is_op(op, GrB_TRIL) ? -FARTHEST : bound;
    int64_t greatest = is_op(op, GrB_TRIU) ? FARTHEST : bound;
    return op.swap_indices ? matrix_band(job, a, -greatest, -least)
                           : matrix_band(job, a, least, greatest);
}

static bool selects_rows(struct turned_op op)
{
    return op.swap_indices ? is_op(op, GrB_COLLE) || is_op(op, GrB_COLGT)
                           : is_op(op, GrB_ROWLE) || is_op(op, GrB_ROWGT);
}

static struct matrix select_rows(struct job *job, const struct matrix *a, struct turned_op op,
                                 int64_t bound)
{
    int64_t cut = larger(0, smaller(a->height, bound + 1));
    struct region rows = region_all(a);
    rows.rows = is_op(op, GrB_ROWLE) || is_op(op, GrB_COLLE)
                    ? indices_range(0, 1, cut, a->height)
                    : indices_range(cut, 1, a->height - cut, a->height);
    struct matrix taken = matrix_extract(job, a, &rows);
    return matrix_spread(job, &taken, &rows);
}

/* Whether every entry that the operator keeps has the scalar's bytes. Zero has two forms. */
static bool keeps_one_value(const struct op *op, const struct matrix *a,
                            const struct matrix *scalar)
{
    const GrB_IndexUnaryOp equals[] = OPS_BY_TYPE(VALUEEQ);
    enum type_code code = a->type->code;
    if (op != (const struct op *)equals[code] || scalar->type != a->type || !scalar->values)
        return false;
    const void *at_home = scalar->values->copies[HOST];
    bool nonzero = false;
    if (at_home)
        cast_value(&nonzero, &built_in_types[TYPE_BOOL], at_home, a->type);
    return code < TYPE_FP32 || (code <= TYPE_FP64 && nonzero);
}

struct matrix compute_selection(struct computation *computation)
{
    struct job *job = computation->job;
    const struct binding *binding = computation->call->details;
    struct matrix a = rows_under_mask(computation, computation->call->a);
    struct matrix scalar = scalar_matrix(job, &binding->scalar);
    struct turned_op op = op_like_output(computation);
    if (a.iso && !op.op->positional && a.slots > 0) {
        /* One verdict holds for every entry. */
        struct matrix sample = matrix_iso_value(&a);
        return matrix_select(job, &sample, op, &scalar).slots ? a : matrix_empty(job, a);
    }
    bool is_large_and_sparse = !matrix_is_dense(&a) && a.slots > EXACT_FORMAT_MAX_SLOTS;
    if (is_large_and_sparse && selects_band(&a, op))
        return select_band(job, &a, op, bound_of(job, &scalar));
    if (is_large_and_sparse && selects_rows(op))
        return select_rows(job, &a, op, bound_of(job, &scalar));
    /* SuiteSparse gets a bitmap here, which bears on the format that a small output ends in. */
    bool as_bitmap = matrix_is_dense(&a) && a.slots > 0 && a.slots <= EXACT_FORMAT_MAX_SLOTS &&
                     op.op != (const struct op *)GrB_DIAG;
    struct matrix t = (as_bitmap ? matrix_select_as_bitmap : matrix_select)(job, &a, op, &scalar);
    return keeps_one_value(op.op, &a, &scalar) ? matrix_with_value(&t, &scalar) : t;
}
