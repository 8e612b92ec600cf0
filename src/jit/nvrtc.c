/* NVRTC, found at run time. It needs no GPU and no driver. */
#include "jit/compilers.h"

#include "base/library.h"
#include "base/sizes.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    int (*nvrtcVersion)(int *major, int *minor);
    int (*nvrtcCreateProgram)(void **program, const char *source, const char *name, int count,
                              const char *const *headers, const char *const *header_names);
    int (*nvrtcCompileProgram)(void *program, int count, const char *const *options);
    int (*nvrtcGetProgramLogSize)(void *program, size_t *bytes);
    int (*nvrtcGetProgramLog)(void *program, char *log);
    int (*nvrtcGetCUBINSize)(void *program, size_t *bytes);
    int (*nvrtcGetCUBIN)(void *program, char *cubin);
    int (*nvrtcDestroyProgram)(void **program);
} nvrtc;

static bool found;
static int major;
static int minor;

/* Contraction is off so that every plan gives the same bits. */
static const char *const flags[] = {"-std=c++20", "-default-device", "-fmad=false", "-w"};

/* Operators written for C may include these. The dialect supplies what they would declare. */
static const char *const standard_headers[] = {
    "assert.h", "complex.h", "float.h", "inttypes.h", "limits.h", "math.h",     "stdbool.h",
    "stddef.h", "stdint.h",  "stdio.h", "stdlib.h",   "string.h", "GraphBLAS.h"};

static void find_nvrtc(void)
{
    static const struct library_symbol symbols[] = {
        {"nvrtcVersion", &nvrtc.nvrtcVersion},
        {"nvrtcCreateProgram", &nvrtc.nvrtcCreateProgram},
        {"nvrtcCompileProgram", &nvrtc.nvrtcCompileProgram},
        {"nvrtcGetProgramLogSize", &nvrtc.nvrtcGetProgramLogSize},
        {"nvrtcGetProgramLog", &nvrtc.nvrtcGetProgramLog},
        {"nvrtcGetCUBINSize", &nvrtc.nvrtcGetCUBINSize},
        {"nvrtcGetCUBIN", &nvrtc.nvrtcGetCUBIN},
        {"nvrtcDestroyProgram", &nvrtc.nvrtcDestroyProgram},
    };
    static const char *const usual[] = {WEFT_TOOLKIT_NVRTC, "libnvrtc.so.13", "libnvrtc.so.12",
                                        "/usr/local/cuda/lib64/libnvrtc.so"};
    const char *substitute = secure_getenv("WEFT_CUDA_LIBRARY");
    if (substitute)
        found = library_bind(substitute, symbols, LENGTH(symbols));
    for (size_t k = 0; k < LENGTH(usual) && !found && !substitute; k++)
        found = library_bind(usual[k], symbols, LENGTH(symbols));
    if (found)
        nvrtc.nvrtcVersion(&major, &minor);
    error_clear();
}

GrB_Info nvrtc_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_nvrtc);
    if (!found)
        return fail(GxB_JIT_ERROR, "there is no NVRTC; install libnvrtc from CUDA 12 or later");
    return GrB_SUCCESS;
}

GrB_Info nvrtc_describe(struct text *description, int architecture)
{
    CHECK(nvrtc_open());
    text_printf(description, "nvrtc %d.%d sm_%d", major, minor, architecture);
    for (size_t k = 0; k < LENGTH(flags); k++)
        text_printf(description, " %s", flags[k]);
    return GrB_SUCCESS;
}

static bool take_output(struct text *output, void *program, int (*measure)(void *, size_t *),
                        int (*copy)(void *, char *))
{
    size_t bytes = 0;
    char *chars = measure(program, &bytes) == 0 && bytes ? calloc(bytes + 1, 1) : NULL;
    *output = (struct text){.chars = chars, .length = bytes, .capacity = bytes + 1};
    return chars && copy(program, chars) == 0;
}

GrB_Info nvrtc_compile(struct text *cubin, const char *source, int architecture)
{
    CHECK(nvrtc_open());
    const char *empty[LENGTH(standard_headers)];
    for (size_t k = 0; k < LENGTH(empty); k++)
        empty[k] = "";
    char target[32];
    snprintf(target, sizeof target, "-arch=sm_%d", architecture);
    const char *options[LENGTH(flags) + 2] = {target};
    memcpy(options + 1, flags, sizeof flags);
    int count = 1 + LENGTH(flags);
    /* Leaving textures and the device runtime undeclared saves a twelfth of the time. */
    if (major > 12 || (major == 12 && minor >= 4))
        options[count++] = "-minimal";

    void *program = NULL;
    if (nvrtc.nvrtcCreateProgram(&program, source, "kernel.cu", LENGTH(empty), empty,
                                 standard_headers) != 0)
        return fail(GxB_JIT_ERROR, "NVRTC could not create a program");
    GrB_Info info = GrB_SUCCESS;
    if (nvrtc.nvrtcCompileProgram(program, count, options) != 0 ||
        !take_output(cubin, program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)) {
        struct text log;
        bool logged =
            take_output(&log, program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog);
        info = fail(GxB_JIT_ERROR, "NVRTC refused a kernel:\n%s", logged ? log.chars : "");
        text_free(&log);
    }
    nvrtc.nvrtcDestroyProgram(&program);
    return info;
}
