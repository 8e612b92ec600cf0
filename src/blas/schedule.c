/* Sorting a triangular matrix's rows by level, and cutting the levels into tasks.
 *
 * The CPU schedules chains, not rows: a run of rows each of which needs the one before is serial
 * anyway, and solving it in one go keeps the natural order's use of the caches. */
#include "blas/schedule.h"

#include "base/settings.h"
#include "blas/dense.h"

#include "common/view.h"

enum {
    HOST_SOLVE_CHAIN = 256, /* rows; the lines of a 2-D grid are cut so that they can overlap */
    HOST_SOLVE_TASK = 512,  /* entries solved in about the time that a level takes to hand on */
    HOST_SOLVE_LEVEL_TASKS = 64, /* more would queue at the two counters */
};

static const struct step gpu_renumber = {"cuda/blas/solve_levels.cu", "renumber_entries", NULL};

/* Steps number the rows in the order of plain substitution. */
struct levels {
    struct view t;
    bool forward;
    int64_t depth;
    struct buffer *buffer;
    struct chain *chains; /* by level, and within one by step; NULL if the job has failed */
    int64_t *starts;      /* of each level among the chains, and of one more */
};

/* It is its own inverse. */
static int64_t row_of_step(const struct levels *levels, int64_t step)
{
    return levels->forward ? step : levels->t.row_count - 1 - step;
}

static int64_t entries_of(const struct levels *levels, struct chain chain)
{
    int64_t first = levels->forward ? chain.first : levels->t.row_count - chain.end;
    return levels->t.starts[first + chain.end - chain.first] - levels->t.starts[first];
}

static bool needs_step_before(const struct levels *levels, int64_t step)
{
    struct span row = stored_row(&levels->t, row_of_step(levels, step));
    return row.end - row.begin > 1 &&
           sparse_column(&levels->t, levels->forward ? row.end - 2 : row.begin + 1) ==
               row_of_step(levels, step - 1);
}

static struct chain chain_from(const struct levels *levels, int64_t first, int64_t longest)
{
    int64_t limit = smaller(levels->t.row_count, first + longest);
    struct chain chain = {first, first + 1};
    while (chain.end < limit && needs_step_before(levels, chain.end))
        chain.end++;
    return chain;
}

/* Gives each row the level of its chain, counted from 1. Returns the number of chains. */
static int64_t assign_levels(struct levels *levels, int64_t *level_of, int64_t longest)
{
    const struct view *t = &levels->t;
    int64_t count = 0;
    for (struct chain chain = {0, 0}; chain.end < t->row_count; count++) {
        chain = chain_from(levels, chain.end, longest);
        int64_t first = levels->forward ? chain.first : t->row_count - chain.end;
        int64_t end = first + chain.end - chain.first;
        int64_t level = 0;
        for (int64_t i = first; i < end; i++)
            level_of[i] = 0;
        for (int64_t p = t->starts[first]; p < t->starts[end]; p++)
            level = larger(level, level_of[sparse_column(t, p)]);
        for (int64_t i = first; i < end; i++)
            level_of[i] = level + 1;
        levels->depth = larger(levels->depth, level + 1);
    }
    return count;
}

static struct levels levels_of(struct job *job, const struct matrix *t, bool forward)
{
    struct view view = {.starts = job_read_at_home(job, t->starts),
                        .columns = job_read_at_home(job, t->columns),
                        .row_count = t->height,
                        .layout = matrix_layout(t, HOST)};
    return (struct levels){.t = view, .forward = forward};
}

static void sort_by_level(struct job *job, struct levels *levels, int64_t *level_of,
                          int64_t longest)
{
    int64_t count = job_ok(job) ? assign_levels(levels, level_of, longest) : 0;
    levels->buffer = host_buffer(job, count, sizeof(struct chain));
    int64_t *starts = levels->starts = host_array(job, levels->depth + 2, sizeof *starts);
    if (!job_ok(job))
        return;
    levels->chains = levels->buffer->copies[HOST];
    memset(starts, 0, bytes_for(levels->depth + 2, sizeof *starts));
    for (struct chain chain = {0, 0}; chain.end < levels->t.row_count;) {
        chain = chain_from(levels, chain.end, longest);
        starts[level_of[row_of_step(levels, chain.first)] + 1]++;
    }
    for (int64_t level = 1; level <= levels->depth; level++)
        starts[level + 1] += starts[level];
    /* Each start moves on to the next, which leaves them counted from level 0. */
    for (struct chain chain = {0, 0}; chain.end < levels->t.row_count;) {
        chain = chain_from(levels, chain.end, longest);
        levels->chains[starts[level_of[row_of_step(levels, chain.first)]]++] = chain;
    }
}

/* A list that is walked twice: to count, and once it has room, to fill. */
struct task_list {
    struct solve_task *tasks;
    int64_t count;
    int64_t span; /* CPU: the time on endless threads, in entries */
};

static void add_task(struct task_list *list, struct solve_task task)
{
    if (list->tasks)
        list->tasks[list->count] = task;
    list->count++;
}

typedef void task_cutter(struct task_list *list, const struct levels *levels);

/* Levels too small to share join the task before, if that is also alone in its level. */
static void cut_for_host(struct task_list *list, const struct levels *levels)
{
    bool follows_lone_task = false;
    for (int64_t level = 0; level < levels->depth; level++) {
        int64_t first = levels->starts[level];
        int64_t end = levels->starts[level + 1];
        int64_t total = 0;
        for (int64_t c = first; c < end; c++)
            total += entries_of(levels, levels->chains[c]);
        bool lone = end - first == 1 || total < 2 * HOST_SOLVE_TASK;
        if (lone && follows_lone_task) {
            list->span += total;
            continue;
        }
        int64_t wanted = lone ? total : larger(HOST_SOLVE_TASK, total / HOST_SOLVE_LEVEL_TASKS);
        int64_t after = list->count;
        int64_t largest = 0;
        for (int64_t c = first; c < end;) {
            add_task(list, (struct solve_task){.first = c, .after = after});
            int64_t entries = 0;
            while (c < end && entries < wanted)
                entries += entries_of(levels, levels->chains[c++]);
            largest = larger(largest, entries);
        }
        list->span += largest + HOST_SOLVE_TASK;
        follows_lone_task = lone;
    }
}

static int64_t lanes_for(const struct levels *levels, int64_t c)
{
    int64_t terms = entries_of(levels, levels->chains[c]) - 1;
    return power_of_two_above(smaller(WARP, divide_up(terms, SOLVE_BATCH)));
}

/* A task sleeps until the row as far into the level before last is solved. A row that needs several
 * batches does not, for its early terms are best taken early. */
static int64_t row_to_await(const struct levels *levels, int64_t level, int64_t c)
{
    if (level < 2 || entries_of(levels, levels->chains[c]) - 1 > WARP * SOLVE_BATCH)
        return -1;
    const int64_t *starts = levels->starts + level;
    double share = (double)(c - starts[0]) / (double)(starts[1] - starts[0]);
    return starts[-2] + (int64_t)(share * (double)(starts[-1] - starts[-2]));
}

static void cut_for_device(struct task_list *list, const struct levels *levels)
{
    for (int64_t level = 0; level < levels->depth; level++) {
        int64_t end = levels->starts[level + 1];
        for (int64_t c = levels->starts[level]; c < end;) {
            struct solve_task task = {c, row_to_await(levels, level, c), lanes_for(levels, c)};
            while (++c < end &&
                   (c - task.first + 1) * larger(task.lanes, lanes_for(levels, c)) <= WARP)
                task.lanes = larger(task.lanes, lanes_for(levels, c));
            add_task(list, task);
        }
    }
}

static struct buffer *cut_tasks(struct job *job, struct task_list *list,
                                const struct levels *levels, task_cutter *cut)
{
    if (!levels->chains)
        return NULL;
    cut(list, levels);
    struct buffer *buffer = host_buffer(job, list->count + 1, sizeof(struct solve_task));
    if (!job_ok(job))
        return NULL;
    *list = (struct task_list){.tasks = buffer->copies[HOST]};
    cut(list, levels);
    list->tasks[list->count] = (struct solve_task){.first = levels->starts[levels->depth]};
    return buffer;
}

void schedule_for_host(struct job *job, struct schedule *schedule, const struct matrix *t,
                       bool forward)
{
    struct levels levels = levels_of(job, t, forward);
    struct levels rows = levels;
    int64_t *level_of = host_array(job, t->height, sizeof *level_of);
    sort_by_level(job, &levels, level_of, HOST_SOLVE_CHAIN);
    struct task_list list = {0};
    struct buffer *tasks = cut_tasks(job, &list, &levels, cut_for_host);
    if (!job_ok(job))
        return;
    assign_levels(&rows, level_of, 1);
    schedule->forward = forward;
    schedule->depth = rows.depth;
    /* The widest levels have work for about twice as many threads as the mean one. */
    int64_t workers = smaller(MOST_THREADS, 2 * t->slots / larger(1, list.span));
    if (workers >= 4)
        schedule->host = (struct host_schedule){buffer_retain(levels.buffer), buffer_retain(tasks),
                                                list.count, (int)workers};
}

static struct matrix renumbered(struct job *job, const struct matrix *t, const int64_t *numbers)
{
    size_t scope = job_enter(job);
    struct tuples tuples = {job_new(job, t->slots, sizeof(int64_t)),
                            job_new(job, t->slots, sizeof(int64_t)), true,
                            matrix_of_list(t->type, t->values, t->slots)};
    struct renumber_arguments k = {
        job_read(job, job_borrow(job, numbers, bytes_for(t->height, sizeof *numbers))),
        job_write(job, tuples.rows), job_write(job, tuples.columns)};
    struct matrix pattern = matrix_pattern(t);
    LAUNCH(job, gpu_renumber, &(struct kernel){.a = &pattern}, t->slots, k);
    struct matrix c = matrix_build(job, matrix_shape(t->type, t->height, t->width), &tuples, NULL);
    return matrix_leave(job, scope, matrix_as(job, &c, SPARSE));
}

static void make_device_schedule(struct job *job, struct schedule *schedule, const struct matrix *t)
{
    struct levels levels = levels_of(job, t, schedule->forward);
    int64_t *numbers = host_array(job, t->height, sizeof *numbers);
    sort_by_level(job, &levels, numbers, 1);
    struct task_list list = {0};
    struct device_schedule made = {.tasks = cut_tasks(job, &list, &levels, cut_for_device),
                                   .order = host_buffer(job, t->height, sizeof(int64_t))};
    if (!levels.chains || !job_ok(job))
        return;
    int64_t *order = made.order->copies[HOST];
    for (int64_t number = 0; number < t->height; number++) {
        order[number] = row_of_step(&levels, levels.chains[number].first);
        numbers[order[number]] = number;
    }
    made.task_count = list.count;
    made.renumbered = renumbered(job, t, numbers);
    if (!job_ok(job))
        return;
    matrix_retain(&made.renumbered);
    buffer_retain(made.order);
    buffer_retain(made.tasks);
    fork_postpone();
    schedule->device = made;
    fork_allow();
}

void schedule_for_device(struct job *job, struct schedule *schedule, const struct matrix *t)
{
    size_t scope = job_enter(job);
    work_lock_take(&schedule->lock);
    if (!schedule->device.tasks)
        make_device_schedule(job, schedule, t);
    work_lock_give(&schedule->lock);
    job_leave(job, scope, NULL, 0);
}

void schedule_free(struct schedule *schedule)
{
    buffer_release(schedule->host.chains);
    buffer_release(schedule->host.tasks);
    matrix_release(&schedule->device.renumbered);
    buffer_release(schedule->device.order);
    buffer_release(schedule->device.tasks);
}
