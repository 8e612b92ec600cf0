/* The sum of a product's entries, without the product. A's rows are halved until a band's part of
 * the product is sure to be small beside the inputs; each part is summed and dropped. So every
 * method of multiplying serves, and the workspace follows the inputs however large the product is.
 */
#include "ops/multiply/methods.h"
#include "ops/parts.h"
#include "ops/table.h"

enum { FUSED_BAND_ENTRIES = 1 << 20 }; /* a smaller band costs more to cut out than to multiply */

struct summation {
    struct product product;
    struct operand b;
    const struct monoid *total;
    int64_t budget; /* of entries in a part */
    struct matrix sum;
};

/* Rows first .. end - 1 of A, where they were; and of the mask, unless it is complemented. */
struct band {
    int64_t first;
    int64_t end;
    struct matrix a;
    struct mask mask;
};

static bool mask_bounds_product(const struct summation *summation)
{
    return summation->product.mask && !summation->product.mask->complemented;
}

static struct matrix rows_between(struct job *job, const struct matrix *a, int64_t first,
                                  int64_t end)
{
    size_t scope = job_enter(job);
    struct region region = {indices_range(first, 1, end - first, a->height), indices_all(a->width)};
    struct matrix rows = matrix_extract(job, a, &region);
    return matrix_leave(job, scope, matrix_spread(job, &rows, &region));
}

static struct band part_of(const struct summation *summation, const struct band *band,
                           int64_t first, int64_t end)
{
    struct job *job = summation->product.job;
    struct band part = {first, end, rows_between(job, &band->a, first, end), band->mask};
    if (mask_bounds_product(summation))
        part.mask.matrix = rows_between(job, &band->mask.matrix, first, end);
    return part;
}

static bool is_small_enough(const struct summation *summation, const struct band *band)
{
    struct job *job = summation->product.job;
    int64_t rows = smaller(band->end - band->first, band->a.slots);
    if (rows <= 1 || saturating_product(rows, operand_width(summation->b)) <= summation->budget)
        return true;
    if (mask_bounds_product(summation))
        return band->mask.matrix.slots <= summation->budget;
    if (matrix_is_dense(&band->a) || matrix_is_dense(&summation->b.object->stored))
        return false;
    size_t scope = job_enter(job);
    struct matrix b = operand_rows(job, summation->b);
    int64_t products = expansion_of(&summation->product, &band->a, &b).products;
    job_leave(job, scope, NULL, 0);
    return products <= summation->budget;
}

static void add_product_of(struct summation *summation, const struct band *band)
{
    struct product product = summation->product;
    struct job *job = product.job;
    product.mask = product.mask ? &band->mask : NULL;
    struct object a = {.stored = band->a};
    struct matrix t = multiply_operands(&product, (struct operand){&a, false}, summation->b);
    object_drop_transpose(&a);
    if (product.mask && !product.mask_applied)
        t = matrix_masked(job, &t, product.mask);
    const struct op *add = summation->total->op;
    struct matrix part = matrix_reduce(job, &t, summation->total);
    summation->sum =
        matrix_union(job, &summation->sum, &part, (struct turned_op){.op = add}, add->z);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the rows */
static void add_band(struct summation *summation, const struct band *band)
{
    struct job *job = summation->product.job;
    if (!job_ok(job) || band->a.entries == 0)
        return;
    if (is_small_enough(summation, band)) {
        add_product_of(summation, band);
        return;
    }
    int64_t cuts[] = {band->first, band->first + (band->end - band->first) / 2, band->end};
    for (int half = 0; half < 2; half++) {
        size_t scope = job_enter(job);
        struct band part = part_of(summation, band, cuts[half], cuts[half + 1]);
        add_band(summation, &part);
        matrix_leave(job, scope, summation->sum);
    }
}

void perform_summed_product(struct job *job, const struct call *call)
{
    const struct monoid *total = call->details;
    struct band all = {0,
                       operand_height(call->a),
                       operand_rows(job, call->a),
                       {.complemented = call->mask_complemented}};
    if (call->mask.object)
        all.mask.matrix = operand_rows(job, call->mask);
    if (call->mask_structural)
        all.mask.matrix = matrix_pattern(&all.mask.matrix);
    int64_t inputs = saturating_sum(all.a.slots, call->b.object->stored.slots);
    struct summation summation = {
        {job, {.op = call->op}, call->add, .mask = call->mask.object ? &all.mask : NULL},
        call->b,
        total,
        larger(FUSED_BAND_ENTRIES, smaller(inputs / 4, INT32_MAX)),
        matrix_empty(job, matrix_shape(total->op->z, 1, 1))};
    /* The complement of no mask allows nothing. */
    if (call->mask.object || !call->mask_complemented)
        add_band(&summation, &all);
    write_back(job, call->output, &summation.sum, (struct write){.accum.op = call->accum});
}
