#include "blas/bundles.h"

#include "common/blas.h"

_Static_assert((int)HOST_SLICE <= LONGEST_STRAND, "a strand may fill a share");

/* Complex sums, rows of one length and very long rows gained too little to repay the memory, and
 * some lost a fifth. */
static bool suits_bundles(struct job *job, const struct matrix *a)
{
    int64_t mean = mean_row_length(a);
    bool is_real = a->type->code == TYPE_FP32 || a->type->code == TYPE_FP64;
    return is_real && a->slots >= BUNDLES_MIN_ENTRIES && mean <= BUNDLES_LONGEST_MEAN &&
           matrix_row_census(job, a).longest > mean + 1;
}

static void make_plan(struct job *job, struct bundles *plan, const struct kernel *kernel,
                      struct bundles_arguments k)
{
    const struct matrix *a = kernel->a;
    struct buffer *strands = job_new(job, a->height + k.pull.shares, sizeof(struct strand));
    struct buffer *carry_rows = job_new(job, k.pull.shares, sizeof(int64_t));
    struct matrix packed = *a;
    matrix_allocate_entries(job, &packed, a->slots);
    k.strands = job_write(job, strands);
    k.pull.carry_rows = job_write(job, carry_rows);
    k.columns = job_write(job, packed.columns);
    k.values = job_write(job, packed.values);
    LAUNCH(job, blas_pack_bundles, kernel, k.pull.shares, k);
    if (!job_ok(job))
        return;
    plan->strands = buffer_retain(strands);
    plan->carry_rows = buffer_retain(carry_rows);
    plan->columns = buffer_retain(packed.columns);
    plan->values = buffer_retain(packed.values);
    plan->ready = true;
}

bool multiply_by_bundles(const struct product *product, struct bundles *plan, struct kernel kernel)
{
    struct job *job = product->job;
    struct matrix a = *kernel.a;
    if (job->side != HOST || kernel.b->width > 1)
        return false;
    bool is_due = ++plan->uses == BUNDLES_PLAN_USES && suits_bundles(job, &a);
    if (!is_due && !plan->ready)
        return false;
    struct bundles_arguments k = {.pull = share_rows(product, &a, HOST_SLICE, 1)};
    kernel.work = a.slots + a.height;
    kernel.slice_length = smaller(BUNDLES_SHARES, 1 + k.pull.shares / BUNDLES_TASKS);
    if (is_due && job_ok(job)) {
        struct job aside;
        job_begin(&aside, HOST);
        make_plan(&aside, plan, &kernel, k);
        job_end_optional(&aside);
    }
    if (!plan->ready)
        return false;
    a.columns = plan->columns;
    a.values = plan->values;
    kernel.a = &a;
    k.strands = (struct strand *)job_read(job, plan->strands);
    k.pull.carry_rows = (int64_t *)job_read(job, plan->carry_rows);
    LAUNCH(job, blas_bundles, &kernel, k.pull.shares, k);
    kernel.slice_length = 0;
    LAUNCH(job, fold_pulled_carries, &kernel, k.pull.carries ? k.pull.shares : 0, k.pull);
    return true;
}

void bundles_drop(struct bundles *plan)
{
    buffer_release(plan->strands);
    buffer_release(plan->carry_rows);
    buffer_release(plan->columns);
    buffer_release(plan->values);
    *plan = (struct bundles){0};
}
