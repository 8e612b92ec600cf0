/* Many threads at once, and a fork in their midst. tests/survive/sanitize runs these under TSan. */
#include "io/files.h"
#include "runtime/probe.h"
#include "workload.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 6 };

static struct workload shared;

static void start_cold(void)
{
    enter_scratch();
    OK(weft_set_cache_dir("kernels"));
    OK(weft_set_threads(3));
    shared = workload_new();
}

static void finish(void)
{
    workload_free(&shared);
    leave_scratch();
}

TestSuite(threads, .init = start_cold, .fini = finish);

struct worker {
    pthread_t thread;
    int number;
    int wrong;
};

static pthread_barrier_t start;

/* Pairs start on the same step, so that they want the same kernel, copy and transpose at once. */
static void *work(void *context)
{
    struct worker *worker = context;
    pthread_barrier_wait(&start);
    for (int k = 0; k < case_count(2, 2, 1, 10) * workload_steps(); k++)
        worker->wrong += !workload_step(&shared, (worker->number / 2 + k) % workload_steps());
    return NULL;
}

Test(threads, share_inputs_and_a_cold_cache)
{
    struct worker workers[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (int k = 0; k < THREADS; k++) {
        workers[k] = (struct worker){.number = k};
        cr_assert_eq(pthread_create(&workers[k].thread, NULL, work, &workers[k]), 0);
    }
    for (int k = 0; k < THREADS; k++) {
        pthread_join(workers[k].thread, NULL);
        cr_expect_eq(workers[k].wrong, 0, "thread %d was wrong %d times", k, workers[k].wrong);
    }
}

static atomic_bool is_busy;

static void *keep_busy(void *wrong)
{
    for (int k = 0; k == 0 || is_busy; k++)
        *(int *)wrong += !workload_step(&shared, k % workload_steps());
    return NULL;
}

static bool compute_in_child(void)
{
    return weft_set_backend(WEFT_BACKEND_CPU) == GrB_SUCCESS && workload_step(&shared, 0);
}

/* On the paths that compile, the other thread holds the table of kernels at the first forks. */
Test(threads, a_child_computes_though_another_thread_was_in_the_library)
{
    pthread_t thread;
    int wrong = 0;
    is_busy = true;
    cr_assert_eq(pthread_create(&thread, NULL, keep_busy, &wrong), 0);
    for (int k = 0; k < case_count(10, 2, 2, 10); k++) {
        usleep(10000);
        cr_expect(child_succeeded(start_child(compute_in_child)), "child %d", k);
    }
    is_busy = false;
    pthread_join(thread, NULL);
    cr_expect_eq(wrong, 0);
}
