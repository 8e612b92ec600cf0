#include "runtime/interrupt.h"

#include <time.h>

static _Thread_local struct {
    weft_interrupt_handler *handler;
    void *context;
    double interval;
    double next_question;
    bool stopped;
} watch;

static _Atomic bool was_ever_watched; /* until then, no thread need find its own variable */

/* The coarse clock costs a few nanoseconds, so it can be read before every task. */
static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void interrupt_watch(weft_interrupt_handler *handler, void *context, double seconds)
{
    was_ever_watched = true;
    watch.handler = handler;
    watch.context = context;
    watch.interval = seconds;
    watch.next_question = now() + seconds;
    watch.stopped = false;
}

static bool is_interrupted(void)
{
    if (watch.handler && !watch.stopped && now() >= watch.next_question) {
        watch.stopped = watch.handler(watch.context);
        watch.next_question = now() + watch.interval;
    }
    return watch.stopped;
}

bool interrupt_spares(struct job *job)
{
    if (was_ever_watched && is_interrupted())
        job_fail(job, WEFT_CANCELLED, "the interrupt handler cancelled it");
    return job_ok(job);
}

struct watched_tasks {
    task_function *function;
    const void *context;
    _Atomic bool *stopped;
};

/* Worker 0 is the caller's own thread. */
static void run_watched(const void *context, int64_t task, int worker)
{
    const struct watched_tasks *tasks = context;
    if (atomic_load_explicit(tasks->stopped, memory_order_relaxed))
        return;
    tasks->function(tasks->context, task, worker);
    if (worker == 0 && is_interrupted())
        *tasks->stopped = true;
}

void run_tasks_until_interrupt(struct job *job, task_function *function, const void *context,
                               int64_t tasks, int threads)
{
    if (tasks <= 1 || !watch.handler) {
        run_tasks(function, context, tasks, threads);
        return;
    }
    _Atomic bool stopped = false;
    run_tasks(run_watched, &(struct watched_tasks){function, context, &stopped}, tasks, threads);
    interrupt_spares(job);
}
