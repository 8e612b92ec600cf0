/* Running the method that the planner has chosen. Each function is false if it declines. */
#include "ops/multiply/planner.h"
#include "ops/parts.h"
#include "ops/streaming/streaming.h"

static bool by_nothing(struct matrix *t, struct problem *problem)
{
    *t = matrix_empty(problem->product.job,
                      matrix_shape(product_type(&problem->product), operand_height(problem->a),
                                   operand_width(problem->b)));
    return true;
}

static bool by_small_dots(struct matrix *t, struct problem *problem)
{
    *t = dot_small_operands(&problem->product, problem->a, problem->b);
    return true;
}

/* A diagonal is the same whichever way it is stored. */
static bool by_scaling(struct matrix *t, struct problem *problem, bool diagonal_is_a)
{
    struct operand diagonal = diagonal_is_a ? problem->a : problem->b;
    if (!matrix_is_diagonal(problem->product.job, stored(diagonal)))
        return false;
    struct operand other = diagonal_is_a ? problem->b : problem->a;
    struct matrix scaled = rows_of(problem, other, !diagonal_is_a);
    diagonal = operand_turned(diagonal, !operand_is_by_rows(diagonal));
    struct matrix factors = indexed_rows_of(problem, diagonal, diagonal_is_a, scaled.slots);
    *t = scale_by_diagonal(&problem->product, &scaled, &factors, diagonal_is_a);
    return true;
}

static bool by_scaling_rows(struct matrix *t, struct problem *problem)
{
    return by_scaling(t, problem, true);
}

static bool by_scaling_columns(struct matrix *t, struct problem *problem)
{
    return by_scaling(t, problem, false);
}

static bool by_sddmm(struct matrix *t, struct problem *problem)
{
    struct matrix a = operand_rows(problem->product.job, problem->a);
    struct matrix b = operand_rows(problem->product.job, turned(problem->b));
    *t = sample_dense_product(&problem->product, &a, &b);
    return true;
}

static bool dots_of_sparse_rows(struct matrix *t, struct problem *problem, struct dot_review review)
{
    int64_t lookups = problem->product.mask->matrix.slots;
    struct matrix b = indexed_rows_of(problem, turned(problem->b), false, lookups);
    struct matrix a = indexed_rows_of(problem, problem->a, true, lookups);
    return dot_sparse(t, &problem->product, &a, &b, review);
}

static struct matrix dots_with_dense_b(struct problem *problem)
{
    int64_t lookups = problem->product.mask->matrix.slots;
    struct matrix a = indexed_rows_of(problem, problem->a, true, lookups);
    bool by_column = operand_is_ready(turned(problem->b));
    struct matrix b = rows_of(problem, operand_turned(problem->b, by_column), false);
    return dot_with_dense(&problem->product, &a, &b, !by_column, false);
}

static struct matrix dots_with_dense_a(struct problem *problem)
{
    int64_t lookups = problem->product.mask->matrix.slots;
    struct matrix b = indexed_rows_of(problem, turned(problem->b), false, lookups);
    bool by_column = !operand_is_ready(problem->a);
    struct matrix a = rows_of(problem, operand_turned(problem->a, by_column), true);
    struct product flipped = product_flipped(&problem->product);
    problem->product.mask_applied = true;
    return dot_with_dense(&flipped, &b, &a, by_column, true);
}

/* A strategy for sparse rows takes any operand whose entries can be listed. */
static bool is_indexed_as_dense(struct operand operand)
{
    bool wants_sparse = is_forced(WEFT_STRATEGY_DOT_MERGE) || is_forced(WEFT_STRATEGY_DOT_SEARCH) ||
                        is_forced(WEFT_STRATEGY_DOT_HASH);
    return matrix_is_dense(stored(operand)) &&
           (!wants_sparse || stored(operand)->slots == INT64_MAX);
}

static bool by_dots(struct matrix *t, struct problem *problem)
{
    if (is_indexed_as_dense(problem->b))
        *t = dots_with_dense_b(problem);
    else if (is_indexed_as_dense(problem->a))
        *t = dots_with_dense_a(problem);
    else
        dots_of_sparse_rows(t, problem, (struct dot_review){0});
    return true;
}

static bool review_dots(void *problem, int64_t steps)
{
    return dots_are_cheaper(problem, steps);
}

static bool by_reviewed_dots(struct matrix *t, struct problem *problem)
{
    return dots_of_sparse_rows(t, problem, (struct dot_review){review_dots, problem});
}

static bool by_masked_push(struct matrix *t, struct problem *problem)
{
    *t = push_into_mask(&problem->product, expanded(problem));
    return true;
}

/* Numbers the inner dimension by hypersparse B's stored rows, which then need no search. */
static void compress_inner(struct job *job, struct matrix *a, struct matrix *b)
{
    struct indices stored = {b->rows, true, true, b->row_count, .bound = b->height};
    *a = matrix_extract(job, a, &(struct region){indices_all(a->height), stored});
    b->format = SPARSE;
    b->height = b->row_count;
    b->rows = NULL;
}

/* Each of its three passes looks up B's rows. */
static bool by_rows(struct matrix *t, struct problem *problem)
{
    struct job *job = problem->product.job;
    struct matrix a = sparse_rows_of(problem, problem->a, true);
    struct matrix b = indexed_rows_of(problem, problem->b, false, a.slots);
    if (job->side == HOST && b.format == HYPERSPARSE && a.slots >= HOST_SLICE &&
        !problem->product.multiply.op->positional)
        compress_inner(job, &a, &b);
    return multiply_with_hubs_apart(t, &problem->product, &a, &b);
}

static bool by_spmm(struct matrix *t, struct problem *problem)
{
    struct matrix a = sparse_rows_of(problem, problem->a, true);
    struct matrix b = rows_of(problem, problem->b, false);
    b = matrix_as_dense(problem->product.job, &b);
    *t = sparse_times_dense(&problem->product, &a, &b);
    return true;
}

/* T' = b' * a' with a made dense: each entry of T gathers its own terms. */
static bool by_pulling(struct matrix *t, struct problem *problem)
{
    struct job *job = problem->product.job;
    struct product flipped = product_flipped(&problem->product);
    struct matrix b = rows_of(problem, turned(problem->b), false);
    struct matrix a = rows_of(problem, problem->a, true);
    a = matrix_as_dense(job, &a);
    if (a.height == 1 && !is_forced(WEFT_STRATEGY_SPARSE_DENSE) && !is_tile_of_spmm(&flipped)) {
        *t = pull_vector(&flipped, &b, &a);
        problem->product.mask_applied = flipped.mask_applied;
        return true;
    }
    a = matrix_transpose(job, &a);
    b = matrix_as_sparse(job, &b);
    struct matrix turned_product = sparse_times_dense(&flipped, &b, &a);
    *t = matrix_transpose(job, &turned_product);
    return true;
}

/* For several searches at once: a dot product for each position that the mask allows, if those read
 * less than the next best. In a skewed graph they often do, since the long rows are found early. */
static bool by_pulling_allowed(struct matrix *t, struct problem *problem)
{
    struct job *job = problem->product.job;
    const struct mask *mask = problem->product.mask;
    struct matrix all = matrix_everywhere(mask->matrix.height, mask->matrix.width);
    struct mask allowed = {matrix_masked(job, &all, mask), false};
    struct matrix b = indexed_rows_of(problem, turned(problem->b), false, allowed.matrix.slots);
    struct product flipped = product_flipped(&problem->product);
    if (expansion_of(&flipped, &allowed.matrix, &b).products >= problem->most_work)
        return false;
    struct matrix a = rows_of(problem, problem->a, true);
    a = matrix_as_dense(job, &a);
    flipped.mask = &allowed;
    *t = dot_with_dense(&flipped, &b, &a, false, true);
    problem->product.mask_applied = true;
    return true;
}

static bool by_block_push(struct matrix *t, struct problem *problem)
{
    struct matrix a = sparse_rows_of(problem, problem->a, true);
    struct matrix b = sparse_rows_of(problem, problem->b, false);
    return push_in_one_block(t, &problem->product, &a, &b);
}

static bool by_task_push(struct matrix *t, struct problem *problem)
{
    *t = push_in_one_task(&problem->product, expanded(problem));
    return true;
}

static bool by_scattering(struct matrix *t, struct problem *problem)
{
    *t = push_by_scatter(&problem->product, expanded(problem));
    return true;
}

static bool by_sorting(struct matrix *t, struct problem *problem)
{
    *t = push_by_sort(&problem->product, expanded(problem));
    return true;
}

static bool (*const methods[METHODS])(struct matrix *t, struct problem *problem) = {
    [METHOD_EMPTY] = by_nothing,
    [METHOD_SMALL_DENSE] = by_small_dots,
    [METHOD_DIAGONAL_A] = by_scaling_rows,
    [METHOD_DIAGONAL_B] = by_scaling_columns,
    [METHOD_SDDMM] = by_sddmm,
    [METHOD_DOTS] = by_dots,
    [METHOD_REVIEWED_DOTS] = by_reviewed_dots,
    [METHOD_MASKED_PUSH] = by_masked_push,
    [METHOD_ROWS] = by_rows,
    [METHOD_SPMM] = by_spmm,
    [METHOD_PULL] = by_pulling,
    [METHOD_PULL_ALLOWED] = by_pulling_allowed,
    [METHOD_BLOCK_PUSH] = by_block_push,
    [METHOD_TASK_PUSH] = by_task_push,
    [METHOD_SCATTER] = by_scattering,
    [METHOD_SORT] = by_sorting,
};

static struct matrix solve(struct problem *problem)
{
    for (struct matrix t;;) {
        enum method method = choose_method(problem);
        if (methods[method](&t, problem))
            return t;
        problem->declined[method] = true;
    }
}

/* Casts an iso operand's value, if the operator reads it. False if it is not on the host. */
static bool load_at_home(void *value, const struct type *type, const struct matrix *a, bool read)
{
    const void *at_home = read ? a->values->copies[HOST] : NULL;
    if (at_home)
        cast_value(value, type, at_home, a->type);
    return at_home || !read;
}

/* If every product is the same value, and summing it changes nothing, the result is iso. */
static struct matrix with_iso_noticed(const struct problem *problem, const struct matrix *t)
{
    const struct product *product = &problem->product;
    const struct op *op = product->multiply.op;
    const struct matrix *x = stored(product->multiply.swap_operands ? problem->b : problem->a);
    const struct matrix *y = stored(product->multiply.swap_operands ? problem->a : problem->b);
    if (!monoid_stops_early(product->add) || !product->add->op->handle.built_in || op->positional ||
        (op->reads_x && !x->iso) || (op->reads_y && !y->iso) || t->entries == 0)
        return *t;
    GxB_FC64_t terms[3] = {0};
    if (op->handle.built_in && op->shape == SHAPE_BINARY &&
        load_at_home(&terms[0], op->x, x, op->reads_x) &&
        load_at_home(&terms[1], op->y, y, op->reads_y)) {
        ((void (*)(void *, const void *, const void *))op->function)(&terms[2], &terms[0],
                                                                     &terms[1]);
        struct matrix value = matrix_of_value(product->job, op->z, &terms[2]);
        return matrix_with_value(t, &value);
    }
    struct matrix values[] = {matrix_iso_value(x), matrix_iso_value(y)};
    if (!op->reads_y)
        values[1] = matrix_pattern(&values[1]);
    struct matrix value =
        matrix_apply(product->job, &values[0], (struct turned_op){.op = op}, &values[1]);
    return matrix_with_value(t, &value);
}

struct matrix multiply_operands(struct product *product, struct operand a, struct operand b)
{
    struct problem problem = {*product, a, .b = b};
    struct matrix t =
        product->job->streams ? multiply_streamed(&problem.product, a, b) : solve(&problem);
    product->mask_applied = problem.product.mask_applied;
    return with_iso_noticed(&problem, &t);
}
