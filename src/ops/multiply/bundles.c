/* A plan for the CPU's product of a sparse matrix with one vector. It costs a
 * second copy of the entries. See jit_templates/cpu/multiply/pull_bundles.c. */
#include "ops/multiply/plans.h"
#include "ops/multiply/pull.h"

#include "cpu/multiply/packed_rows.h"

enum {
    BUNDLES_MIN_ENTRIES = 1000,  /* at 7,000, a plan saves over half */
    BUNDLES_LONGEST_MEAN = 2048, /* rows of 1,650 gained up to 40%, and of 49,000 nothing */
    BUNDLES_SHARES = 16,         /* sorted together; on kron:19, 2 were 14% slower than 8 or 32 */
    BUNDLES_TASKS = 128,         /* wanted before a task takes a second share */
};

_Static_assert((int)HOST_SLICE <= LONGEST_STRAND, "one row may be as long as a whole share");

enum { STRANDS, CARRY_ROWS, PACKED_COLUMNS, PACKED_VALUES };

static bool has_own_values(const struct matrix *a)
{
    return a->type && !a->iso;
}

static struct pull_arguments share_out(struct job *job, struct kernel *kernel)
{
    struct product product = {.job = job, .add = kernel->add};
    struct pull_arguments k = share_rows(&product, kernel->a, HOST_SLICE, 1);
    kernel->slice_length = smaller(BUNDLES_SHARES, 1 + k.shares / BUNDLES_TASKS);
    return k;
}

static void make_plan(struct job *job, struct plan *plan, const struct kernel *given)
{
    struct kernel kernel = *given;
    struct matrix packed = *kernel.a;
    struct bundles_arguments k = {.pull = share_out(job, &kernel)};
    matrix_allocate_entries(job, &packed, packed.slots);
    plan->parts[STRANDS] = job_new(job, packed.height + k.pull.shares, sizeof(struct strand));
    plan->parts[CARRY_ROWS] = job_new(job, k.pull.shares, sizeof(int64_t));
    plan->parts[PACKED_COLUMNS] = packed.columns;
    plan->parts[PACKED_VALUES] = has_own_values(&packed) ? packed.values : NULL;
    k.strands = job_write(job, plan->parts[STRANDS]);
    k.pull.carry_rows = job_write(job, plan->parts[CARRY_ROWS]);
    k.columns = job_write(job, plan->parts[PACKED_COLUMNS]);
    k.values = job_write(job, plan->parts[PACKED_VALUES]);
    LAUNCH(job, pack_bundles, &kernel, k.pull.shares, k);
}

/* It costs about three products, and saves a third of each. */
static const struct plan_kind bundles_plans[] = {
    [false] = {PLAN_BUNDLES, .uses = 8, make_plan, OF_PATTERN, &pull_bundles},
    [true] = {PLAN_BUNDLES, .uses = 8, make_plan, OF_PATTERN_AND_VALUES, &pull_bundles}};

/* Complex sums and very long rows gained too little to repay the memory, and some lost a fifth. */
static bool suits_bundles(const struct product *product, const struct kernel *kernel)
{
    const struct matrix *a = kernel->a;
    enum type_code code = product_type(product)->code;
    if (a->slots < BUNDLES_MIN_ENTRIES || a->format != SPARSE || kernel->b->format != FULL ||
        kernel->mask || kernel->op.op->positional || monoid_stops_early(kernel->add) ||
        (code != TYPE_FP32 && code != TYPE_FP64))
        return false;
    int64_t longest = matrix_row_census(product->job, a).longest;
    return mean_row_length(a) <= BUNDLES_LONGEST_MEAN &&
           (longest <= HOST_SLICE || !product->keeps_rows_whole);
}

bool multiply_by_bundles(const struct product *product, struct kernel kernel)
{
    struct job *job = product->job;
    struct matrix a = *kernel.a;
    struct plan plan;
    kernel.fixes_layouts = true;
    if (!suits_bundles(product, &kernel) ||
        !plan_find(job, &plan, &bundles_plans[has_own_values(&a)], &kernel))
        return false;
    struct bundles_arguments k = {.pull = share_out(job, &kernel)};
    if (product->scaling)
        k.pull.scaling = *product->scaling;
    a.columns = plan.parts[PACKED_COLUMNS];
    if (has_own_values(&a))
        a.values = plan.parts[PACKED_VALUES];
    kernel.a = &a;
    k.strands = (struct strand *)job_read(job, plan.parts[STRANDS]);
    k.pull.carry_rows = (int64_t *)job_read(job, plan.parts[CARRY_ROWS]);
    LAUNCH(job, pull_bundles, &kernel, k.pull.shares, k);
    kernel.slice_length = 0;
    LAUNCH(job, fold_pulled_carries, &kernel, k.pull.carries ? k.pull.shares : 0, k.pull);
    return true;
}
