/* Threads and streams that share objects. The stand-in faults on any use of memory that two streams
 * have not ordered, where a GPU would only sometimes give a wrong result. */
#include "driver.h"
#include "runtime/probe.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

enum { THREADS = 16, NON_BLOCKING = 1 };

TestSuite(queues, .init = only_on_a_device, .fini = finish_library);

static GrB_Index long_size(void)
{
    return test_path() == PATH_GPU ? 1 << 21 : 300;
}

static void enter_primary_context(void)
{
    void *primary = NULL;
    CUDA(cuDevicePrimaryCtxRetain, &primary, 0);
    CUDA(cuCtxSetCurrent, primary);
}

struct lane {
    void *stream;
    GxB_Context context;
};

static struct lane lane_new(void)
{
    struct lane lane;
    enter_primary_context();
    CUDA(cuStreamCreate, &lane.stream, NON_BLOCKING);
    OK(GxB_Context_new(&lane.context));
    OK(weft_context_set_stream(lane.context, lane.stream));
    return lane;
}

static void lane_free(struct lane *lane)
{
    OK(GxB_Context_free(&lane->context));
    CUDA(cuStreamDestroy_v2, lane->stream);
}

static void add_into(GrB_Vector w, GrB_Vector u)
{
    OK(GrB_Vector_assign(w, NULL, GrB_PLUS_FP64, u, GrB_ALL, 0, NULL));
}

struct worker {
    pthread_t thread;
    GrB_Vector shared;
    GrB_Vector result;
    int rounds;
    bool has_stream;
};

static void *add_up(void *argument)
{
    struct worker *worker = argument;
    struct lane lane = {0};
    if (worker->has_stream) {
        lane = lane_new();
        OK(GxB_Context_engage(lane.context));
    }
    OK(GrB_Vector_dup(&worker->result, worker->shared));
    for (int round = 1; round < worker->rounds; round++)
        add_into(worker->result, worker->shared);
    if (worker->has_stream)
        lane_free(&lane);
    return NULL;
}

/* Nobody waits, and the streams are gone by the time that their results are read. */
Test(queues, sixteen_threads_share_an_input_and_hand_back_results)
{
    start_on("cuda");
    struct worker workers[THREADS];
    GrB_Vector shared = ramp(long_size());
    for (int round = 0; round < 2; round++) {
        for (int k = 0; k < THREADS; k++) {
            workers[k] = (struct worker){.shared = shared, .rounds = 2 + k, .has_stream = k % 2};
            cr_assert_eq(pthread_create(&workers[k].thread, NULL, add_up, &workers[k]), 0);
        }
        for (int k = 0; k < THREADS; k++)
            pthread_join(workers[k].thread, NULL);
        add_into(shared, shared);
        for (int k = 0; k < THREADS; k++) {
            cr_expect(is_line(workers[k].result, (2 + k) << round, 0), "thread %d", k);
            OK(GrB_free(&workers[k].result));
        }
    }
    OK(GrB_free(&shared));
}

Test(queues, a_stream_keeps_large_blocks_for_a_loop_and_frees_them_at_the_end)
{
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("only the stand-in counts allocations");
    setenv("WEFT_EXACT_MEMORY", "0", 1);
    start_on("cuda");
    struct lane lane = lane_new();
    OK(GxB_Context_engage(lane.context));
    int64_t after_one_round = 0;
    for (int round = 0; round < 3; round++) {
        double sum;
        GrB_Vector u = ramp(140000);
        OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_MAX_MONOID_FP64, u, NULL));
        cr_expect_eq(sum, 139999);
        OK(GrB_free(&u));
        after_one_round = round ? after_one_round : STAND_IN(weft_simt_allocations)();
    }
    cr_expect_eq(STAND_IN(weft_simt_allocations)(), after_one_round);
    lane_free(&lane);
    finish_library();
    cr_expect_eq(STAND_IN(weft_simt_live_allocations)(), 0);
}

Test(queues, objects_pass_between_more_streams_than_there_are_queues)
{
    enum { LANES = 70 };
    start_on("cuda");
    struct lane lanes[LANES];
    GrB_Vector step = ramp(long_size());
    GrB_Vector sum = ramp(long_size());
    for (int k = 0; k < LANES; k++) {
        lanes[k] = lane_new();
        OK(GxB_Context_engage(lanes[k].context));
        add_into(sum, step);
        OK(GrB_wait(sum, GrB_COMPLETE));
    }
    OK(GrB_free(&step));
    for (int k = 0; k < LANES; k++)
        lane_free(&lanes[k]);
    cr_expect(is_line(sum, 1 + LANES, 0));
    OK(GrB_free(&sum));
}

Test(queues, the_world_takes_no_stream)
{
    start_on("cuda");
    FAILS_SAYING(GrB_INVALID_VALUE, "make a context",
                 weft_context_set_stream(GxB_CONTEXT_WORLD, NULL));
}

Test(queues, the_stand_in_sees_a_missing_wait)
{
    only_on_the_stand_in();
    start_on("cuda");
    struct lane lanes[] = {lane_new(), lane_new()};
    weft_array array;
    OK(weft_array_new(&array, 64, lanes[0].stream));
    CUDA(cuMemsetD8Async, array.address, 0, 64, lanes[0].stream);
    cr_expect_neq(CUDA_RESULT(cuMemsetD8Async, array.address, 0, 64, lanes[1].stream), 0);
}

static sem_t gate;
static atomic_bool gave_up;

static void hold_stream(void *unused)
{
    (void)unused;
    struct timespec deadline = {.tv_sec = time(NULL) + 20};
    gave_up = sem_timedwait(&gate, &deadline) != 0;
}

static void use_a_vector(void)
{
    double sum = 0;
    GrB_Vector u = ramp(long_size());
    triple_in_place(u);
    OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, u, NULL));
    cr_expect(is_line(u, 3, 1));
    OK(GrB_free(&u));
}

/* The first round loads the kernels, which the driver does only on an idle GPU. */
Test(queues, work_on_a_programs_stream_passes_a_blocked_default_stream)
{
    start_on("cuda");
    if (test_path() != PATH_GPU)
        cr_skip_test("it needs streams that really wait");
    struct lane lane = lane_new();
    GrB_Vector resident = ramp(4 * long_size());
    OK(GxB_Context_engage(lane.context));
    OK(weft_vector_move(resident, WEFT_BACKEND_CUDA));
    use_a_vector();
    sem_init(&gate, 0, 0);
    CUDA(cuLaunchHostFunc, NULL, hold_stream, NULL);
    use_a_vector();
    cr_expect_not(gave_up);
    sem_post(&gate);
    OK(GrB_free(&resident));
    lane_free(&lane);
}
