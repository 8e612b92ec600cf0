/* The stand-in itself: right kernels give right answers, and each kind of mistake is caught. */
#include "support/support.h"

#include <criterion/redirect.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/cuda/driver.h"
#include "simt/nvrtc.h"
#include "simt/simt.h"

enum { THREADS = 96, BLOCKS = 3 };

/* A body sees its thread t, its lane, and `out`, a zeroed long for each thread of a block. It
 * returns whether all is well. `fault` is part of the message that must end the launch. */
static const struct {
    const char *body;
    const char *fault;
} kernels[] = {
    {"return __shfl_sync(~0u, t * 0.5, 35) == (t - lane + 3) * 0.5;", NULL},
    {"return __shfl_up_sync(~0u, t, 3, 8) == (lane % 8 < 3 ? t : t - 3);", NULL},
    {"return __shfl_down_sync(~0u, t * 1.0f, 5) == (lane > 26 ? t : t + 5);", NULL},
    {"return __shfl_xor_sync(~0u, (long)t << 40, 9) == (long)(t ^ 9) << 40;", NULL},
    {"unsigned team = 0xffu << (lane & 24); int sum = 0;"
     "for (int k = 0; k < lane / 8; k++) sum += __reduce_add_sync(team, -1);"
     "return __all_sync(~0u, sum == lane / 8 * -8) && !__any_sync(team, 0);",
     NULL},
    {"return __reduce_min_sync(~0u, lane - 5) == -5 && __reduce_or_sync(~0u, 1u << lane) == ~0u &&"
     "__reduce_max_sync(~0u, lane - 5u) == ~0u;",
     NULL},
    {"return __match_any_sync(~0u, lane % 2 - 1) == 0x55555555u << lane % 2;", NULL},
    {"if (lane >= 4) return true;"
     "return __ballot_sync(~0u, lane) == 14 && __syncthreads_count(lane < 2) == 6;",
     NULL},
    {"return __syncthreads_or(t == 70) && !__syncthreads_and(t) && __syncthreads_and(1);", NULL},
    {"__shared__ int count; if (!t) count = 0; __syncthreads();"
     "for (int seen = 0, was; (was = atomicCAS(&count, seen, seen + 1)) != seen;) seen = was;"
     "while (*(volatile int *)&count < 96); return true;",
     NULL},
    {"GB_DYNAMIC_SHARED(bytes); __shared__ int own[96];"
     "bool poisoned = bytes[t] == 0xa5 && own[t] == (int)0xa5a5a5a5;"
     "bytes[t] = own[t] = t; __syncthreads(); return poisoned && bytes[95 - t] == own[95 - t];",
     NULL},
    {"return __brev(6) == 0x60000000 && __clz(0) == 32 && __ffsll(1L << 40) == 41 &&"
     "min(t, -1) == -1 && sqrtf(t * t) == t && __ldg((uint4 *)out + t / 2).w == 0 && sizeof(uint4) "
     "== 16;",
     NULL},
    {"__shared__ int cells[96]; cells[t] = 1; return cells[(t + 32) % 96] == 1;", "a trap"},
    {"__shared__ int cells[96]; cells[t] = 1; return cells[t ^ 1] == 1;", "a trap"},
    {"__syncwarp(0xffff); return true;", "not in its own mask"},
    {"if (lane) __syncwarp(); else __syncthreads(); return true;", "deadlock"},
    {"__syncwarp(lane ? ~0u : 3); return true;", "deadlock"},
    {"return out[t + 1] == 0;", "read of 8 bytes at offset 768 of an allocation of 768"},
    {"out[t - 1] = 0; return true;", "8 bytes before an allocation\n    at kernel.cc:"},
    {"GB_DYNAMIC_SHARED(bytes); return bytes[t + 1];", "offset 96 of 96 bytes of dynamic shared"},
    {"return *host == 0;", "not device memory"},
    {"return *(int *)((char *)out + 2) == 0;", "misaligned"},
    {"uint4 words = *(uint4 *)(out + 1); return words.x == 0;", "misaligned"},
};

/* Calls a function of the stand-in, and DO also wants it to succeed. */
#define CALL(name, ...) STAND_IN(name)(__VA_ARGS__)
#define DO(name, ...) cr_assert_eq(CALL(name, __VA_ARGS__), 0, #name)

#define DECLARE_FUNCTION(name, parameters) int name parameters;
DRIVER_FUNCTIONS(DECLARE_FUNCTION)

static void *open_device(void)
{
    void *context = NULL;
    void *block = NULL;
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("only on the stand-in");
    DO(cuDevicePrimaryCtxRetain, &context, 0);
    DO(cuCtxSetCurrent, context);
    DO(cuMemAllocFromPoolAsync, &block, THREADS * sizeof(long), NULL, NULL);
    return block;
}

static void *load_kernels(void)
{
    char *source = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&source, &bytes);
    fputs("struct given { long *out; long *host; };\n", out);
    for (size_t k = 0; k < COUNT_OF(kernels); k++)
        fprintf(out,
                "static bool body%zu(int t, int lane, long *out, long *host) { %s }\n"
                "GB_SIGNATURE(kernel%zu, given, 96) {"
                " if (!body%zu(threadIdx.x, threadIdx.x %% 32, launch.out, launch.host)) __trap();"
                "}\n",
                k, kernels[k].body, k, k);
    fclose(out);

    void *program = NULL;
    void *module = NULL;
    unsetenv("WEFT_SIMT_NVRTC");
    DO(nvrtcCreateProgram, &program, source, "kernel.cu", 0, NULL, NULL);
    DO(nvrtcCompileProgram, program, 0, NULL);
    DO(nvrtcGetCUBINSize, program, &bytes);
    char *image = malloc(bytes);
    DO(nvrtcGetCUBIN, program, image);
    DO(nvrtcDestroyProgram, &program);
    DO(cuModuleLoadData, &module, image);
    free(image);
    free(source);
    return module;
}

/* Returns the error's message, or NULL. */
static const char *run(void *module, size_t kernel, unsigned threads, unsigned shared, long *out)
{
    char name[32];
    void *function = NULL;
    long on_host = 0;
    long *parameter[] = {out, &on_host};
    void *argument = (void *)parameter;
    const char *message = NULL;
    snprintf(name, sizeof name, "kernel%zu", kernel);
    DO(cuModuleGetFunction, &function, module, name);
    DO(cuMemsetD8Async, out, 0, THREADS * sizeof *out, NULL);
    struct launch_configuration configuration = {
        .blocks = {BLOCKS, 1, 1}, .threads = {threads, 1, 1}, .shared_bytes = shared};
    int result = CALL(cuLaunchKernelEx, &configuration, function, &argument, NULL);
    if (result)
        DO(cuGetErrorString, result, &message);
    return message;
}

static void expect_fault(const char *message, const char *words, const char *what)
{
    cr_expect(words ? message && strstr(message, words) : !message, "%s: %s", what,
              message ? message : "no fault");
}

Test(stand_in, runs_right_kernels_and_stops_wrong_ones, .init = cr_redirect_stderr)
{
    long *out = open_device();
    void *module = load_kernels();
    for (size_t k = 0; k < COUNT_OF(kernels); k++)
        expect_fault(run(module, k, THREADS, THREADS, out), kernels[k].fault, kernels[k].body);
    expect_fault(run(module, 0, THREADS + 1, 0, out), "its bound is 96", "too many threads");
    expect_fault(run(module, 0, THREADS, 49 << 10, out), "may have 49152", "too much memory");
    DO(cuModuleUnload, module);
}

Test(stand_in, checks_copies_and_frees, .init = cr_redirect_stderr)
{
    long host[THREADS + 1];
    long *block = open_device();
    cr_expect_neq(CALL(cuMemcpyDtoHAsync_v2, host, block, sizeof host, NULL), 0);
    DO(cuMemcpyDtoHAsync_v2, host, block, sizeof *host, NULL);
    cr_expect_eq((unsigned long)host[0], 0xa5a5a5a5a5a5a5a5);
    cr_expect_eq(STAND_IN(weft_simt_live_allocations)(), 1);
    DO(cuMemFreeAsync, block, NULL);
    cr_expect_eq(STAND_IN(weft_simt_live_allocations)(), 0);
    cr_expect_neq(CALL(cuMemFreeAsync, block, NULL), 0);
}

Test(stand_in, fails_the_chosen_allocation_once)
{
    void *block = open_device();
    STAND_IN(weft_simt_fail_allocation)(1);
    for (int k = 0; k < 3; k++)
        cr_expect_eq(CALL(cuMemAllocFromPoolAsync, &block, 8, NULL, NULL),
                     k == 1 ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS);
    cr_expect_eq(STAND_IN(weft_simt_allocations)(), 4);
}

Test(stand_in, keeps_device_memory_from_the_host)
{
    int ends[2];
    const void *block = open_device();
    cr_assert_eq(pipe(ends), 0);
    cr_expect(write(ends[1], block, 1) < 0 && errno == EFAULT);
}
