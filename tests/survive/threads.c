/* Many threads at once, and a fork in their midst. */
#include "io/files.h"
#include "runtime/probe.h"
#include "workload.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static struct workload shared;

static void start_cold(void)
{
    enter_scratch();
    OK(weft_set_cache_dir("kernels"));
    OK(weft_set_threads(3));
    shared = workload_new(test_path() == PATH_GENERIC || long_tests());
}

static void finish(void)
{
    workload_free(&shared);
    leave_scratch();
}

TestSuite(threads, .init = start_cold, .fini = finish);

Test(threads, share_inputs_and_a_cold_cache)
{
    cr_expect_eq(workload_in_a_crowd(&shared, case_count(2, 2, 1, 10)), 0);
}

static atomic_bool is_busy;

static void *keep_busy(void *wrong)
{
    for (int k = 0; k == 0 || is_busy; k++)
        *(int *)wrong += !workload_step(&shared, k);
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
