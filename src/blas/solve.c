/* y = alpha T^-1 x. A settled matrix is solved in parallel by its schedule. Making that costs
 * several solves, so on the host a loose matrix is solved straight from its arrays, a column to a
 * thread. */
#include "blas/sparse.h"

#include "base/thresholds.h"
#include "runtime/cpu/threads.h"

enum { DEVICE_LEVEL_PS = 1500000 }; /* an estimate: a store and a load through the L2 cache */

static const struct step gpu_solve = {"cuda/blas/solve_levels.cu", "solve_levels", NULL};

struct solving {
    struct term t;
    const struct update *update;
    struct form *form;
};

GrB_Info term_check_solvable(struct term t)
{
    bool two_sided = t.reading & READ_BELOW && t.reading & READ_ABOVE;
    if (two_sided || t.reading & READ_MIRRORED)
        return fail(GrB_NOT_IMPLEMENTED, "only a triangular or diagonal matrix can be solved");
    if (t.matrix->height != t.matrix->width)
        return fail(GrB_DIMENSION_MISMATCH,
                    "a %lld x %lld matrix cannot be solved; it must be square",
                    (long long)t.matrix->height, (long long)t.matrix->width);
    return GrB_SUCCESS;
}

static unsigned traits_of_relaxation(const struct update *update)
{
    return update->relaxation != 0 ? SOLVE_RELAXED : 0U;
}

static void solve_from_lines(struct job *job, void *context)
{
    const struct solving *solving = context;
    const struct update *update = solving->update;
    const struct sparse *t = solving->t.matrix;
    uint8_t faulty = false;
    struct solve_arguments k = {.traits =
                                    term_line_traits(solving->t) | traits_of_relaxation(update),
                                .lines = t->lines,
                                .b = update->x.at,
                                .x = update->y.at,
                                .alpha = update->alpha,
                                .relaxation = update->relaxation,
                                .faulty = &faulty};
    struct kernel kernel =
        blas_kernel(k.traits, saturating_product(t->entries + t->height, update->y.width));
    kernel.slice_length = 1;
    kernel.workers = (int)smaller(update->y.width, threads_for(kernel.work));
    k.aside = host_array(job, kernel.workers * t->height, t->field.type->size);
    LAUNCH(job, solve_lines, &kernel, update->y.width, k);
    check_lines(job, t, faulty);
}

static void solve_on_host(struct job *job, const struct host_schedule *schedule,
                          struct kernel kernel, struct solve_arguments k)
{
    kernel.fixes_layouts = kernel.constants[BLAS_TRAITS] != 0;
    int workers = (int)smaller(schedule->workers, threads_for(kernel.work));
    if (workers <= 1) {
        /* Columns need nothing of each other, so they can be shared out even where rows cannot. */
        kernel.slice_length = divide_up(k.width, threads_for(kernel.work));
        LAUNCH(job, solve_in_order, &kernel, k.width, k);
        return;
    }
    int64_t counters[2 * SOLVE_COUNTER_SPACING] = {0};
    k.counters = counters;
    k.chains = job_read(job, schedule->chains);
    k.tasks = job_read(job, schedule->tasks);
    k.task_count = schedule->task_count;
    kernel.slice_length = 1;
    kernel.workers = workers;
    LAUNCH(job, solve_by_tasks, &kernel, workers, k);
}

static void solve_on_device(struct job *job, const struct device_schedule *schedule,
                            struct kernel kernel, struct solve_arguments k)
{
    kernel.a = &schedule->renumbered;
    int64_t parts =
        saturating_product(kernel.a->height, k.width) * (k.traits & NUMBERS_COMPLEX ? 2 : 1);
    k.solved = job_write(job, job_filled(job, parts, sizeof *k.solved, 0xff));
    k.counters = job_write(job, job_filled(job, 1, sizeof *k.counters, 0));
    k.order = job_read(job, schedule->order);
    k.tasks = job_read(job, schedule->tasks);
    k.task_count = schedule->task_count;
    kernel.slice_length = 1;
    kernel.block_threads = SOLVE_THREADS;
    int64_t warps = saturating_product(k.task_count, k.width);
    LAUNCH(job, gpu_solve, &kernel, divide_up(warps, SOLVE_THREADS / WARP), k);
}

static void solve_form(struct job *job, void *context)
{
    const struct solving *solving = context;
    const struct update *update = solving->update;
    struct schedule *schedule = &solving->form->schedule;
    const struct matrix *t = &solving->form->object.stored;
    if (job->side == DEVICE)
        schedule_for_device(job, schedule, t);
    struct staged x = stage(job, &update->x, STAGE_IN);
    struct staged y = stage(job, &update->y, 0);
    unsigned unit = solving->t.reading & (READ_UNIT | READ_BY_BLOCKS) ? READ_UNIT : 0U;
    struct solve_arguments k = {.traits =
                                    update->y.field.traits | unit | traits_of_relaxation(update),
                                .relaxation = update->relaxation,
                                .forward = schedule->forward,
                                .b = x.usable.at,
                                .x = y.usable.at,
                                .width = update->y.width,
                                .alpha = update->alpha};
    struct kernel kernel = blas_kernel(k.traits, saturating_product(t->slots, k.width));
    kernel.a = t;
    if (job->side == HOST)
        solve_on_host(job, &schedule->host, kernel, k);
    else if (job_ok(job))
        solve_on_device(job, &schedule->device, kernel, k);
    unstage(job, &y);
}

static GrB_Info substitute(struct term t, const struct update *update)
{
    struct solving solving = {t, update, NULL};
    if (t.matrix->loose && t.matrix->scheme.storage != STORAGE_COO &&
        !(t.reading & READ_BY_BLOCKS) && may_stay_home(&update->x, &update->y))
        return run_on(HOST, blas_call_name(), solve_from_lines, &solving);
    CHECK(form_acquire(&solving.form, (struct term){t.matrix, t.reading | READ_FOR_SOLVING}));
    /* The wait for each level is a cost of the device alone, as a copy is. */
    int64_t waits = solving.form->schedule.depth * (DEVICE_LEVEL_PS / COPY_PS_PER_BYTE);
    struct placement placement = {
        .objects = {&solving.form->object},
        .work = saturating_product(solving.form->object.stored.slots, update->y.width),
        .host_bytes = 2 * (int64_t)dense_bytes(&update->y) + waits};
    GrB_Info info = run_beside(&update->x, &update->y, placement, solve_form, &solving);
    form_release(solving.form);
    return info;
}

/* As blocks.c has it: (I + D^-1 N)^-1 (alpha D^-1 x). */
static GrB_Info solve_by_blocks(struct term t, const struct update *update)
{
    unsigned reading = (t.reading & ~(unsigned)(READ_BELOW | READ_ABOVE)) | READ_INVERTED;
    struct sparse *inverse;
    CHECK(combine_into_sparse(&inverse, &(struct combination){JUST_A, .a = {t.matrix, reading}},
                              (struct scheme){.block = 1}));
    struct job job;
    job_begin(&job, side_of_either(&update->x, &update->y));
    struct dense aside = dense_scratch(&job, &update->y, false);
    struct update first = {.alpha = update->alpha, .x = update->x, .y = aside};
    struct update second = {.alpha = {1, 0}, .x = aside, .y = update->y};
    if (job_ok(&job) && job_check(&job, sparse_multiply((struct term){inverse, READ_ALL}, &first)))
        job_check(&job, substitute(t, &second));
    sparse_free(inverse);
    return job_end(&job);
}

GrB_Info sparse_solve(struct term t, const struct update *update)
{
    CHECK(term_check_solvable(t));
    if (dense_bytes(&update->y) == 0)
        return GrB_SUCCESS;
    return reading_has_pivot_blocks(t.reading) ? solve_by_blocks(t, update) : substitute(t, update);
}
