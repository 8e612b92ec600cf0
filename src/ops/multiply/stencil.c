/* SpMM on the GPU, for a matrix that turns out to be a stencil (see common/multiply/stencil.h). */
#include "ops/multiply/plans.h"
#include "ops/multiply/pull.h"

#include "cpu/dialect.h"

#include "common/multiply/stencil.h"
#include "common/view.h"

#include <string.h>

/* Times are an H100's, in fp32. */
enum {
    STENCIL_MIN_WORK = 1 << 24, /* lap3d:24 by 32 columns gains nothing, and lap3d:50 a sixth */
    STENCIL_SAMPLES = 16,       /* rows, of which half must be regular */
    STENCIL_MOST_STEPS = 4,     /* grid2d:1500 by 32: 227 us; 262 with one, and 240 with six */
    STENCIL_THREADS_WANTED = 1 << 19, /* lap3d:24 by 8: 14 us with one step, and 20 with four */
    STENCIL_SHORTEST_LINE = 256,      /* rows, so that a block's lie side by side */
};

static const struct step gpu_stencil_dense = {"cuda/multiply/stencil_dense.cu", "stencil_dense",
                                              NULL};
static const struct step gpu_regular_rows = {"cuda/multiply/stencil_dense.cu", "find_regular_rows",
                                             NULL};

/* These keep the kernel's rows and threads within 32 bits, and its loads in registers. */
enum { MOST_RESULTS = 1 << 30, MOST_VALUE_BYTES = 16 };

static bool is_small(const struct type *type)
{
    return !type || type->size <= MOST_VALUE_BYTES;
}

/* As far as sizes and types can tell. */
static bool may_be_stencil(struct job *job, const struct kernel *kernel)
{
    const struct matrix *a = kernel->a;
    const struct matrix *b = kernel->b;
    const struct op *op = kernel->op.op;
    if (a->format != SPARSE || b->format != FULL || needs_wide_columns(a->width) ||
        saturating_product(a->height, b->width) > MOST_RESULTS || b->width == 0)
        return false;
    if (is_half(kernel->c->type) || (b->type && is_half(b->type)))
        return false;
    if (kernel->work < STENCIL_MIN_WORK && !is_forced(WEFT_STRATEGY_SPARSE_DENSE))
        return false;
    struct row_census census = matrix_row_census(job, a);
    return a->slots > 0 && census.filled == a->height && census.longest <= STENCIL_MOST_POINTS &&
           is_small(b->type) && is_small(op->x) && is_small(op->y) && is_small(op->z);
}

/* False unless row i has so many entries. */
static bool fetch_offsets(struct job *job, const struct matrix *a, int64_t i, int points,
                          struct stencil *stencil)
{
    int64_t ends[2] = {0, 0};
    job_fetch(job, ends, a->starts, bytes_for(i, sizeof *ends), sizeof ends);
    if (ends[1] - ends[0] != points)
        return false;
    union {
        int64_t wide[STENCIL_MOST_POINTS];
        uint32_t narrow[STENCIL_MOST_POINTS];
    } columns = {{0}};
    size_t size = a->wide ? sizeof *columns.wide : sizeof *columns.narrow;
    job_fetch(job, &columns, a->columns, bytes_for(ends[0], size), bytes_for(points, size));
    *stencil = (struct stencil){{0}};
    for (int n = 0; n < points; n++)
        stencil->offsets[n] = (uint32_t)(index_at(&columns, a->wide, n) - i);
    return true;
}

/* The offsets that half of a sample of the rows share. Steps of the golden ratio keep the sample
 * off any one face of a grid. */
static bool find_stencil(struct job *job, const struct matrix *a, int points, struct stencil *found)
{
    struct stencil seen[STENCIL_SAMPLES];
    int count = 0;
    for (uint32_t sample = 1; sample <= STENCIL_SAMPLES; sample++) {
        uint32_t fraction = sample * UINT32_C(0x9e3779b9);
        if (!fetch_offsets(job, a, fraction * a->height >> 32, points, found))
            continue;
        seen[count++] = *found;
        int alike = 0;
        for (int n = 0; n < count; n++)
            alike += !memcmp(&seen[n], found, sizeof *found);
        if (2 * alike >= STENCIL_SAMPLES)
            return true;
    }
    return false;
}

enum { REGULAR_STARTS, OFFSETS };

static void make_plan(struct job *job, struct plan *plan, const struct kernel *kernel)
{
    const struct matrix *a = kernel->a;
    struct stencil_arguments k = {0};
    if (!find_stencil(job, a, kernel->constants[STENCIL_POINTS], &k.stencil))
        return;
    plan->parts[REGULAR_STARTS] = job_new(job, a->height, sizeof(int64_t));
    plan->parts[OFFSETS] = host_buffer(job, 1, sizeof k.stencil);
    k.regular_starts = job_write(job, plan->parts[REGULAR_STARTS]);
    LAUNCH(job, gpu_regular_rows, kernel, a->height, k);
    if (job_ok(job))
        *(struct stencil *)job_read_at_home(job, plan->parts[OFFSETS]) = k.stencil;
}

static const struct plan_kind stencil_plan = {PLAN_STENCIL, .uses = 4, make_plan, OF_PATTERN,
                                              &gpu_stencil_dense};

static int64_t reach_of(const struct stencil *stencil)
{
    int64_t reach = 0;
    for (int n = 0; n < STENCIL_MOST_POINTS; n++)
        reach = larger(reach, smaller(stencil->offsets[n], 0 - stencil->offsets[n]));
    return reach;
}

/* Returns the threads. */
static int64_t choose_walks(struct stencil_arguments *k, int64_t height, int64_t runs)
{
    int64_t panels = divide_up(runs, WARP);
    int64_t lanes = divide_up(runs, panels);
    int64_t affordable = larger(1, height * runs / STENCIL_THREADS_WANTED);
    int64_t steps = smaller(smaller(STENCIL_MOST_STEPS, lanes), affordable);
    int64_t line =
        smaller(larger(STENCIL_SHORTEST_LINE, reach_of(&k->stencil)), divide_up(height, steps));
    k->lanes = (uint32_t)lanes;
    k->steps = (uint32_t)steps;
    k->line = (uint32_t)line;
    k->walks = (uint32_t)(divide_up(height, line * steps) * line);
    return panels * k->walks * lanes;
}

bool multiply_stencil(const struct product *product, struct kernel kernel)
{
    struct job *job = product->job;
    const struct matrix *a = kernel.a;
    if (!may_be_stencil(job, &kernel) || !job_ok(job))
        return false;
    kernel.constants[STENCIL_POINTS] = (int)matrix_row_census(job, a).longest;
    kernel.slice_length = WARP;
    kernel.needs_types = true;
    struct plan plan;
    if (!plan_find(job, &plan, &stencil_plan, &kernel))
        return false;
    struct stencil_arguments k = {.regular_starts =
                                      (int64_t *)job_read(job, plan.parts[REGULAR_STARTS])};
    job_fetch(job, &k.stencil, plan.parts[OFFSETS], 0, sizeof k.stencil);
    if (product->scaling)
        k.scaling = *product->scaling;
    int64_t threads = choose_walks(&k, a->height, kernel.b->width / kernel.constants[PULL_VALUES]);
    LAUNCH(job, gpu_stencil_dense, &kernel, threads, k);
    return true;
}
