/* A frontier loop as one kernel: see jit_templates/cuda/multiply/frontier.cu. */
#include "ops/frontier/frontier.h"

#include "ops/multiply/methods.h"
#include "runtime/device.h"
#include "runtime/mailbox.h"

#include "cpu/dialect.h"

#include "common/multiply/frontier.h"

static const struct step gpu_frontier_loop = {"cuda/multiply/frontier.cu", "frontier_loop", NULL};

enum {
    NARROW_BLOCKS = 16,
    ENTRIES_PER_BLOCK = 1 << 16, /* of the matrix */
    WIDEST_TEAM = 8,
    MOST_STEPS = 1 << 30, /* that a stamp can number */
};

_Static_assert(sizeof(struct frontier_progress) <= MAILBOX_BYTES, "the progress is posted");

static int team_of(const struct matrix *a)
{
    return (int)power_of_two_above(smaller(WIDEST_TEAM, divide_up(a->slots, larger(1, a->height))));
}

static int64_t most_pieces(const struct matrix *a)
{
    return a->height + a->slots / PIECE_ROUNDS / team_of(a);
}

/* It has arrays with a place for each vertex, and adds by atomics. */
bool frontier_kernel_suits(const struct frontier_loop *loop)
{
    const struct matrix *a = &loop->a.object->stored;
    bool is_any = loop->add->sum == SUM_BY_STORE;
    return a->slots > 0 && (a->slots + a->height) / LOT_ENTRIES >> (LOT_COUNT_BITS - 2) == 0 &&
           a->height / SPARSE_ROWS_PER_ENTRY <= a->slots &&
           most_pieces(a) >> PIECE_COUNT_BITS == 0 && !needs_wide_columns(a->width) &&
           monoid_is_atomic(loop->add) && !settings.deterministic && !(is_any && loop->accumulates);
}

static struct matrix sparse_rows_of(struct job *job, const struct frontier_loop *loop,
                                    struct operand operand)
{
    struct matrix a = operand_rows(job, operand);
    a = matrix_as_input(job, &a, loop->multiply->y, loop->multiply->reads_y);
    return matrix_as(job, &a, SPARSE);
}

/* A search that can pull reads a small part of what one that only pushes does. */
static void offer_transpose(struct job *job, struct frontier_arguments *k,
                            const struct frontier_loop *loop, const struct matrix *a)
{
    struct operand turned = operand_turned(loop->a, true);
    if (loop->add->sum != SUM_BY_STORE ||
        !(operand_is_ready(turned) || operand_deserves_transpose(turned, a->slots)))
        return;
    struct matrix transpose = sparse_rows_of(job, loop, turned);
    struct view view = matrix_view(job, &transpose);
    if (view.layout != matrix_layout(a, DEVICE))
        return;
    k->pulled_starts = view.starts;
    k->pulled_columns = view.columns;
    k->pulled_values = view.values;
}

static void *new_array(struct job *job, int64_t count, size_t size)
{
    return job_write(job, job_new(job, count, size));
}

static void allocate_lists(struct job *job, struct frontier_arguments *k,
                           const struct frontier_loop *loop, const struct matrix *a)
{
    int64_t pieces = most_pieces(a);
    k->stamps = new_array(job, a->height, sizeof *k->stamps);
    k->tallies = job_write(job, job_filled(job, 3, sizeof *k->tallies, 0));
    k->lists[0] = new_array(job, pieces, sizeof **k->lists);
    /* A choice is made while no list is being read. */
    k->lists[1] = loop->accumulates ? k->lists[0] : new_array(job, pieces, sizeof **k->lists);
    if (!loop->accumulates)
        return;
    k->piece_values = new_array(job, pieces, loop->add->op->z->size);
    for (int n = 0; n < 2; n++)
        k->piles[n] = new_array(job, a->height, sizeof **k->piles);
}

static bool fetch_bound(struct job *job, uint64_t *word, const struct object *bound)
{
    if (bound)
        job_fetch(job, word, bound->stored.values, 0, bound->stored.type->size);
    return bound != NULL;
}

struct looping {
    struct job *job;
    const struct kernel *kernel;
    const struct frontier_arguments *k;
};

static _Atomic int loops_running;

/* A block fills a processor, and one is left for other streams' small kernels. Loops that run at
 * once share the rest, since each spends much of its time waiting at barriers. */
static int64_t blocks_for(const struct matrix *a, bool is_narrow)
{
    int64_t share =
        smaller(device_facts()->processors - 1, (1 << ARRIVAL_BITS) - 1) / loops_running;
    return larger(1, smaller(share, is_narrow ? NARROW_BLOCKS : a->slots / ENTRIES_PER_BLOCK));
}

static GrB_Info launch_loop(struct mailbox *mailbox, const void *context)
{
    const struct looping *looping = context;
    struct frontier_arguments k = *looping->k;
    k.posted_progress = (struct frontier_progress *)mailbox->bytes;
    k.posted = &mailbox->is_full;
    LAUNCH(looping->job, gpu_frontier_loop, looping->kernel,
           blocks_for(looping->kernel->b, k.progress.is_narrow), k);
    return looping->job->status;
}

static void run_to_end(struct job *job, const struct kernel *kernel, struct frontier_arguments *k)
{
    /* A copy may need the mailbox too. */
    matrix_view(job, kernel->b);
    matrix_view(job, &kernel->mask->matrix);
    job_read(job, kernel->op.op->theta);
    loops_running++;
    while (job_ok(job) && k->progress.phase != PHASE_DONE)
        job_check(job, device_receive(&k->progress, sizeof k->progress, launch_loop,
                                      &(struct looping){job, kernel, k}));
    loops_running--;
}

static struct matrix unfinished_of(struct job *job, struct frontier_arguments *k,
                                   const struct frontier_loop *loop, int64_t n)
{
    struct matrix flag = matrix_of_value(job, &built_in_types[TYPE_BOOL], &(bool){true});
    if (loop->most_steps == INT64_MAX && !loop->limit && !loop->stride)
        return matrix_empty(job, matrix_shape(flag.type, 1, n));
    struct matrix flags = matrix_new_dense(job, matrix_shape(NULL, 1, n), BITMAP);
    k->unfinished = job_write(job, flags.present);
    return matrix_with_value(&flags, &flag);
}

void run_frontier_kernel(struct job *job, const struct frontier_loop *loop)
{
    struct matrix a = sparse_rows_of(job, loop, loop->a);
    int64_t n = a.height;
    struct frontier_arguments k = {.old_values = matrix_view(job, &loop->values->stored),
                                   .first_step = loop->first_step,
                                   .most_steps = (int32_t)smaller(loop->most_steps, MOST_STEPS),
                                   .team_bits = index_bits(team_of(&a)),
                                   .progress.unseen_entries = a.slots};
    struct matrix results[3] = {
        matrix_new_dense(job, matrix_shape(loop->add->op->z, 1, n), BITMAP)};
    results[2] = unfinished_of(job, &k, loop, n);
    if (loop->steps) {
        results[1] = matrix_new_dense(job, matrix_shape(loop->steps->stored.type, 1, n), BITMAP);
        k.old_steps = matrix_view(job, &loop->steps->stored);
        k.steps = job_write(job, results[1].values);
        k.steps_present = job_write(job, results[1].present);
    }
    k.has_limit = fetch_bound(job, &k.limit, loop->limit);
    k.has_stride = fetch_bound(job, &k.stride, loop->stride);
    k.progress.has_horizon = k.has_limit && !k.has_stride;
    k.progress.horizon = k.limit;
    offer_transpose(job, &k, loop, &a);
    allocate_lists(job, &k, loop, &a);

    struct mask first = {matrix_pattern(&loop->frontier->stored), false};
    struct kernel kernel = {.a = &results[0],
                            .b = &a,
                            .c = &results[0],
                            .mask = &first,
                            .op.op = loop->multiply,
                            .add = loop->add,
                            .constants[FRONTIER_ACCUMULATES] = loop->accumulates,
                            .work = a.slots,
                            .slice_length = 1,
                            .block_threads = FRONTIER_THREADS,
                            .is_cooperative = true};
    run_to_end(job, &kernel, &k);
    if (k.progress.step == MOST_STEPS && loop->most_steps > MOST_STEPS)
        job_fail(job, GrB_INVALID_VALUE, "the frontier is not empty after 2^30 steps");
    commit_frontier_loop(job, loop, results);
}
