/* A program's current CUDA context outlasts every call, on every thread. */
#include "driver.h"
#include "runtime/probe.h"

#include <pthread.h>
#include <stdlib.h>

static void *expected;

static void *current_context(void)
{
    void *context = &expected;
    CUDA(cuCtxGetCurrent, &context);
    return context;
}

#define KEEPS(call)                                             \
    do {                                                        \
        call;                                                   \
        cr_assert_eq(current_context(), expected, "%s", #call); \
    } while (0)

/* The second GPU's, or on a machine with one GPU, a second context on that. */
static void *foreign_context(void)
{
    int device = 0;
    void *context = NULL;
    CUDA(cuInit, 0);
    if (CUDA_RESULT(cuDeviceGet, &device, 1) == 0)
        CUDA(cuDevicePrimaryCtxRetain, &context, device);
    else
        CUDA(cuCtxCreate_v2, &context, 0, 0);
    return context;
}

/* Through the mailbox, a plain copy, the ring, and the relay on other threads. */
static void copy_both_ways(void)
{
    static const GrB_Index sizes[] = {3, SMALL, 1 << 19, (1 << 23) + 1};
    OK(weft_set_threads(3));
    for (size_t k = 0; k < COUNT_OF(sizes); k++) {
        GrB_Vector u = ramp(sizes[k]);
        GrB_Vector w = NULL;
        weft_dense dense = {0};
        KEEPS(OK(weft_vector_borrow_dense(&dense, u, NULL)));
        KEEPS(OK(weft_vector_from_dense(&w, &dense, NULL)));
        KEEPS(cr_expect(is_line(w, 1, 0)));
        KEEPS(OK(GrB_free(&u)));
        KEEPS(OK(GrB_free(&w)));
    }
}

static void compute(void)
{
    static const GrB_Index indices[] = {5, 1, 3, 1};
    static const double values[] = {1, 2, 3, 4};
    double value = 0;
    GrB_Vector u = ramp(SMALL);
    KEEPS(cr_expect_eq(triple_in_place(u).backend, WEFT_BACKEND_CUDA));
    KEEPS(OK(GrB_wait(u, GrB_MATERIALIZE)));
    KEEPS(OK(GrB_Vector_extractElement_FP64(&value, u, 2)));
    cr_expect_eq(value, 7);
    KEEPS(OK(GrB_Vector_clear(u)));
    KEEPS(OK(GrB_Vector_build_FP64(u, indices, values, COUNT_OF(values), GrB_PLUS_FP64)));
    KEEPS(OK(weft_synchronize()));
    KEEPS(OK(weft_set_device_memory_limit(1)));
    KEEPS(cr_expect_eq(probe(triple_op("triple", TRIPLE_TEXT), SMALL).info, GrB_SUCCESS));
    KEEPS(OK(weft_set_device_memory_limit(0)));
    KEEPS(OK(GrB_free(&u)));
}

/* The stream is one of Weft's GPU, whichever context is current when it is passed. */
static void share_an_array(void)
{
    void *primary = NULL;
    void *stream = NULL;
    weft_array array;
    weft_device_report report;
    CUDA(cuDevicePrimaryCtxRetain, &primary, 0);
    CUDA(cuCtxSetCurrent, primary);
    CUDA(cuStreamCreate, &stream, 0);
    CUDA(cuCtxSetCurrent, expected);
    KEEPS(OK(weft_device(&report)));
    KEEPS(OK(weft_array_new(&array, 8 << 20, stream)));
    KEEPS(OK(weft_stream_wait(stream)));
    KEEPS(OK(weft_array_release(&array, stream)));
}

static void *use_weft_from(void *context)
{
    expected = context;
    CUDA(cuCtxSetCurrent, context);
    KEEPS(start_library());
    compute();
    share_an_array();
    copy_both_ways();
    KEEPS(finish_library());
    if (test_path() == PATH_STAND_IN)
        cr_expect_eq(STAND_IN(weft_simt_threads_with_context)(), context != NULL);
    return NULL;
}

Test(cuda_contexts, another_context_stays_current)
{
    only_on_a_device();
    use_weft_from(foreign_context());
}

Test(cuda_contexts, a_thread_that_had_none_has_none)
{
    pthread_t thread;
    only_on_a_device();
    CUDA(cuInit, 0);
    cr_assert_eq(pthread_create(&thread, NULL, use_weft_from, NULL), 0);
    pthread_join(thread, NULL);
}

Test(cuda_contexts, a_gpu_that_fails_leaves_the_context_too)
{
    only_on_the_stand_in();
    expected = foreign_context();
    CUDA(cuCtxSetCurrent, expected);
    start_library();
    STAND_IN(weft_simt_fail_from_launch)(700, 0);
    KEEPS(cr_expect_eq(probe(triple_op("triple", TRIPLE_TEXT), SMALL).info, GxB_GPU_ERROR));
    KEEPS(finish_library());
}

Test(cuda_contexts, a_start_that_fails_leaves_the_context_too)
{
    only_on_the_stand_in();
    expected = foreign_context();
    CUDA(cuCtxSetCurrent, expected);
    setenv("WEFT_SIMT_CUB_ERROR", "209", 1);
    KEEPS(FAILS(GxB_GPU_ERROR, GrB_init(GrB_NONBLOCKING)));
    cr_expect_eq(STAND_IN(weft_simt_contexts)(), 1, "Weft gives its own back");
}
