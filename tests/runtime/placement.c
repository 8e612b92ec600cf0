/* Which side a call runs on, and what happens when the GPU cannot serve. */
#include "probe.h"
#include "simt/simt.h"

#include <criterion/redirect.h>
#include <stdlib.h>
#include <string.h>
#include <weft/io.h>

TestSuite(placement, .fini = finish_library);

/* C, but not C++. */
static const char text_for_c[] =
    "void triple(double *z, const double *x) { int class = 3; *z = class * *x + 1; }";

/* With one thread, a LARGE call is worth the GPU on any host. */
static void start_under(const char *backend)
{
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    setenv("WEFT_BACKEND", backend, 1);
    start_library();
    OK(weft_set_threads(1));
}

static void expect_fallback(struct probe result, const char *reason)
{
    cr_expect(result.right, "%s", result.message);
    cr_expect_eq(result.report.backend, WEFT_BACKEND_CPU);
    cr_expect(strstr(result.report.fallback, reason), "\"%s\"", result.report.fallback);
}

static void expect_error(struct probe result, GrB_Info info, const char *reason)
{
    cr_expect_eq(result.info, info);
    cr_expect(strstr(result.message, reason), "%s", result.message);
}

Test(placement, a_small_program_never_starts_the_gpu)
{
    bool stand_in = test_path() == PATH_STAND_IN;
    start_under("auto");
    for (int call = 0; call < 1000; call++) {
        struct probe result = probe(GrB_AINV_FP64, call ? SMALL : LARGE);
        cr_assert(result.info == GrB_SUCCESS && result.report.backend == WEFT_BACKEND_CPU);
    }
    if (stand_in)
        cr_expect_eq(STAND_IN(weft_simt_contexts)(), 0);
    else
        cr_expect_null(dlopen(WEFT_BUILD_DIR "/libweft_cub.so", RTLD_NOW | RTLD_NOLOAD));
}

Test(placement, the_gpu_starts_while_a_large_graph_is_made_and_takes_its_first_large_call)
{
    GrB_Matrix A;
    GrB_Index entries;
    weft_call_report report;
    if (test_path() != PATH_GPU)
        cr_skip_test("too large for the stand-in");
    start_under("auto");
    OK(weft_set_threads(16));
    OK(weft_generate(&A, "kron:19", 1));
    OK(GrB_Matrix_select_INT64(A, NULL, NULL, GrB_TRIL, A, 0, NULL));
    OK(GrB_mxm(A, A, NULL, GxB_ANY_PAIR_BOOL, A, A, GrB_DESC_RST1));
    OK(weft_last_call(&report));
    OK(GrB_Matrix_nvals(&entries, A));
    cr_expect(entries > 0 && report.backend == WEFT_BACKEND_CUDA, "%s", report.fallback);
    OK(GrB_free(&A));
}

static weft_call_report negate(GrB_Vector u)
{
    weft_call_report report;
    OK(GrB_Vector_apply(u, NULL, NULL, GrB_AINV_FP64, u, NULL));
    OK(weft_last_call(&report));
    return report;
}

Test(placement, a_loop_of_large_calls_moves_to_the_gpu_and_then_copies_nothing)
{
    start_under("auto");
    GrB_Vector u = ramp(LARGE);
    int calls = 0;
    weft_call_report report = {.backend = WEFT_BACKEND_CPU};
    for (; calls < 5000 && report.backend == WEFT_BACKEND_CPU; calls++)
        report = negate(u);
    cr_assert(calls > 1 && report.backend == WEFT_BACKEND_CUDA, "after %d calls", calls);
    cr_expect_eq(report.bytes_copied, LARGE * sizeof(double));
    for (int more = 0; more < 3; more++, calls++) {
        report = negate(u);
        cr_expect(report.backend == WEFT_BACKEND_CUDA && report.bytes_copied == 0);
    }
    cr_expect(is_line(u, calls % 2 ? -1 : 1, 0));
    OK(GrB_free(&u));
}

Test(placement, values_that_a_loop_never_reads_do_not_send_it_back)
{
    enum { SIZE = 20000, VALUE_BYTES = 512 };
    GrB_Type wide;
    GrB_Vector mask;
    void *array = calloc(SIZE, VALUE_BYTES);
    start_under("cuda");
    GrB_Vector u = ramp(SIZE);
    GrB_Vector w = ramp(SIZE);
    OK(weft_set_backend(WEFT_BACKEND_AUTO));
    OK(GxB_Type_new(&wide, VALUE_BYTES, "wide", "typedef struct { char bytes[512]; } wide;"));
    OK(GrB_Vector_new(&mask, wide, SIZE));
    OK(GxB_Vector_pack_Full(mask, &array, (size_t)SIZE * VALUE_BYTES, false, NULL));
    int on_gpu = 0;
    for (int call = 0; call < 200 && on_gpu < 4; call++) {
        weft_call_report report;
        OK(GrB_select(w, mask, NULL, GrB_VALUEGE_FP64, u, 0.0, GrB_DESC_RS));
        OK(weft_last_call(&report));
        cr_assert(on_gpu == 0 || report.backend == WEFT_BACKEND_CUDA, "call %d", call);
        on_gpu += report.backend == WEFT_BACKEND_CUDA;
    }
    cr_expect_eq(on_gpu, 4);
    OK(GrB_free(&mask));
    OK(GrB_free(&u));
    OK(GrB_free(&w));
    OK(GrB_free(&wide));
}

Test(placement, a_product_in_one_launch_is_worth_the_gpu_sooner_than_a_select)
{
    enum { SIDE = 100 };
    GrB_Matrix A, C;
    weft_call_report report;
    start_under("cuda");
    GrB_Vector u = ramp(SIDE);
    GrB_Vector w = ramp(SIDE);
    OK(GrB_Matrix_new(&A, GrB_FP64, SIDE, SIDE));
    OK(GrB_Matrix_new(&C, GrB_FP64, SIDE, SIDE));
    OK(GrB_mxm(A, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, (GrB_Matrix)u, (GrB_Matrix)u,
               GrB_DESC_T1));
    OK(weft_set_backend(WEFT_BACKEND_AUTO));
    for (int call = 0; call < 5; call++)
        OK(GrB_select(C, NULL, NULL, GrB_VALUEGT_FP64, A, 50.0, NULL));
    OK(weft_last_call(&report));
    cr_expect_eq(report.backend, WEFT_BACKEND_CPU);
    for (int call = 0; call < 5; call++)
        OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, u, NULL));
    OK(weft_last_call(&report));
    cr_expect_eq(report.backend, WEFT_BACKEND_CUDA);
    OK(GrB_free(&A));
    OK(GrB_free(&C));
    OK(GrB_free(&u));
    OK(GrB_free(&w));
}

Test(placement, deterministic_runs_stay_on_one_side)
{
    start_under("cuda");
    OK(weft_set_backend(WEFT_BACKEND_AUTO));
    cr_expect_eq(probe(GrB_AINV_FP64, LARGE).report.backend, WEFT_BACKEND_CUDA);
    OK(weft_set_deterministic(true));
    cr_expect_eq(probe(GrB_AINV_FP64, LARGE).report.backend, WEFT_BACKEND_CPU);
}

Test(placement, a_refused_kernel_is_an_error_under_cuda_and_a_fallback_under_auto)
{
    start_under("cuda");
    expect_error(probe(triple_op("triple", text_for_c), LARGE), GxB_JIT_ERROR, "NVRTC refused");
    OK(weft_set_backend(WEFT_BACKEND_AUTO));
    expect_fallback(probe(triple_op("triple", text_for_c), LARGE), "NVRTC refused");
}

Test(placement, a_call_too_large_for_the_device_falls_back_even_under_cuda)
{
    start_under("cuda");
    OK(weft_set_device_memory_limit(LARGE));
    expect_fallback(probe(triple_op("triple", TRIPLE_TEXT), LARGE), "out of GPU memory");
}

/* Traces one more call, which must fall back. The test must have redirected stderr. */
static void expect_traced_fallback(GrB_UnaryOp op, GrB_Index size, const char *reason)
{
    char trace[4096] = "";
    OK(weft_set_trace(1));
    expect_fallback(probe(op, size), reason);
    fclose(stderr);
    cr_assert_gt(fread(trace, 1, sizeof trace - 1, cr_get_redirected_stderr()), 0);
    const char *why = strstr(trace, "fallback: ");
    cr_expect(strstr(trace, "apply on cpu") && why && strstr(why, reason), "%s", trace);
}

Test(placement, an_operator_with_no_text_falls_back_and_the_trace_says_why,
     .init = cr_redirect_stderr)
{
    start_under("cuda");
    expect_traced_fallback(triple_op("triple", NULL), SMALL, "triple has no source text");
}

/* Enough large calls to pay for starting the GPU, none of which it can serve. */
static void stay_on_the_cpu_with(const char *variable, const char *library)
{
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("only the stand-in can do without NVRTC");
    setenv(variable, library, 1);
    start_under("auto");
    OK(weft_set_jit(WEFT_JIT_OFF));
    OK(weft_set_cache_dir(""));
    for (int call = 0; call < 1000; call++) {
        struct probe result = probe(triple_op("triple", TRIPLE_TEXT), LARGE);
        cr_assert(result.right && result.report.backend == WEFT_BACKEND_CPU, "call %d: %s", call,
                  result.message);
    }
}

Test(placement, a_broken_nvrtc_is_a_fallback_under_auto_and_the_trace_says_why,
     .init = cr_redirect_stderr)
{
    stay_on_the_cpu_with("WEFT_SIMT_NVRTC", WEFT_BUILD_DIR "/no-such-nvrtc.so");
    expect_traced_fallback(triple_op("triple", TRIPLE_TEXT), LARGE, "NVRTC could not");
}

Test(placement, a_driver_without_nvrtc_is_not_started_under_auto_and_is_an_error_under_cuda,
     .init = cr_redirect_stderr)
{
    const char *driver = WEFT_BUILD_DIR "/libweft_simt_driver.so";
    stay_on_the_cpu_with("WEFT_CUDA_LIBRARY", driver);
    cr_expect_eq(STAND_IN_FROM(driver, weft_simt_contexts)(), 0);
    expect_traced_fallback(triple_op("triple", TRIPLE_TEXT), LARGE, "no NVRTC");
    OK(weft_set_trace(0));
    OK(weft_set_backend(WEFT_BACKEND_CUDA));
    expect_error(probe(triple_op("triple", TRIPLE_TEXT), LARGE), GxB_JIT_ERROR, "no NVRTC");
}

Test(placement, no_gpu_is_an_error_under_cuda_and_unnoticed_under_auto)
{
    setenv("WEFT_CUDA_LIBRARY", WEFT_BUILD_DIR "/no-such-driver.so", 1);
    setenv("WEFT_BACKEND", "cuda", 1);
    FAILS_SAYING(GxB_GPU_ERROR, "no NVIDIA driver", GrB_init(GrB_NONBLOCKING));
    setenv("WEFT_BACKEND", "auto", 1);
    start_library();
    struct probe result = probe(triple_op("triple", NULL), LARGE);
    cr_expect(result.right && !result.report.fallback[0]);
}
