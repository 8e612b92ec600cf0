/* The CUDA driver's functions. All work is done by the time a call returns. */
#include "stand_in.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { PROCESSORS = 2, INVALID_VALUE = 1 };

static char token; /* stands for the pool */
static _Atomic int64_t pinned_blocks;
static struct span mapped; /* the latest host memory that kernels may use */

int64_t weft_simt_pinned_blocks(void)
{
    return pinned_blocks;
}

/* For a call that has nothing to do here, but needs a context on a real device. */
static int do_nothing(void)
{
    call_begin();
    return call_end();
}

int cuDriverGetVersion(int *version)
{
    *version = posed("WEFT_SIMT_DRIVER_VERSION", 13000);
    return CUDA_SUCCESS;
}

int cuDeviceGetName(char *name, int length, int device)
{
    snprintf(name, (size_t)length, "stand-in for tests (not a GPU)");
    return CUDA_SUCCESS;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    const int facts[][2] = {
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, PROCESSORS},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, posed_architecture() / 10},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, posed_architecture() % 10},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, posed_shared_bytes()},
        {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, posed("WEFT_SIMT_POOLS", 1)},
    };
    for (size_t k = 0; k < sizeof facts / sizeof *facts; k++) {
        if (facts[k][0] == attribute) {
            *value = facts[k][1];
            return CUDA_SUCCESS;
        }
    }
    return INVALID_VALUE;
}

int cuThreadExchangeStreamCaptureMode(int *mode)
{
    static _Thread_local int current;
    int earlier = current;
    current = *mode;
    *mode = earlier;
    return CUDA_SUCCESS;
}

int cuMemPoolCreate(void **pool, const struct pool_properties *properties)
{
    *pool = &token;
    return do_nothing();
}

int cuMemPoolDestroy(void *pool)
{
    return pool == &token ? do_nothing() : INVALID_VALUE;
}

int cuMemPoolSetAttribute(void *pool, int attribute, void *value)
{
    return do_nothing();
}

int cuMemPoolTrimTo(void *pool, size_t bytes)
{
    if (call_begin())
        pool_trim(bytes);
    return call_end();
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    if (call_begin())
        pool_measure(available, total);
    return call_end();
}

int cuMemAllocFromPoolAsync(void **block, size_t bytes, void *pool, void *stream)
{
    *block = call_begin() && stream_begin(stream) && bytes ? memory_allocate(bytes) : NULL;
    int result = call_end();
    return result || *block || !bytes ? result : CUDA_ERROR_OUT_OF_MEMORY;
}

/* Nobody looks at what a free returns, so its fault is left for the thread's next call. */
int cuMemFreeAsync(void *block, void *stream)
{
    if (call_begin() && stream_begin(stream))
        memory_free(block);
    return call_end_unheeded();
}

int cuMemHostAlloc(void **block, size_t bytes, unsigned flags)
{
    int result = do_nothing();
    *block = result == CUDA_SUCCESS ? malloc(bytes) : NULL;
    pinned_blocks += *block != NULL;
    if (flags == CU_MEMHOSTALLOC_DEVICEMAP)
        mapped = (struct span){*block, bytes};
    return result || *block ? result : CUDA_ERROR_OUT_OF_MEMORY;
}

int cuMemFreeHost(void *block)
{
    free(block);
    pinned_blocks--;
    return do_nothing();
}

static bool is_on(bool device, const void *address, size_t bytes, bool writes, const char *use)
{
    if (device)
        return memory_require(address, bytes, writes, use);
    return !memory_is_device(address) || fault("%s should be host memory", use);
}

static int copy(void *to, bool to_device, const void *from, bool from_device, size_t bytes,
                void *stream)
{
    if (call_begin() && stream_begin(stream) && bytes &&
        is_on(to_device, to, bytes, true, "a copy's target") &&
        is_on(from_device, from, bytes, false, "a copy's source")) {
        memory_expose(true);
        memmove(to, from, bytes);
        memory_expose(false);
    }
    return call_end();
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream)
{
    return copy(to, true, from, false, bytes, stream);
}

static _Atomic int64_t longest_download;

int64_t weft_simt_longest_download(void)
{
    return atomic_exchange(&longest_download, 0);
}

int cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, void *stream)
{
    if ((int64_t)bytes > longest_download)
        longest_download = (int64_t)bytes;
    return copy(to, false, from, true, bytes, stream);
}

int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream)
{
    return copy(to, true, from, true, bytes, stream);
}

int cuMemsetD8Async(void *to, unsigned char byte, size_t bytes, void *stream)
{
    if (call_begin() && stream_begin(stream) && bytes &&
        memory_require(to, bytes, true, "a fill's target")) {
        memory_expose(true);
        memset(to, byte, bytes);
        memory_expose(false);
    }
    return call_end();
}

int cuPointerGetAttributes(unsigned count, int *attributes, void **values, const void *address)
{
    forbid_child();
    for (unsigned k = 0; k < count; k++) {
        bool asks_type = attributes[k] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
        if (!asks_type && attributes[k] != CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            return INVALID_VALUE;
        *(int *)values[k] = asks_type && memory_is_device(address) ? CU_MEMORYTYPE_DEVICE : 0;
    }
    return CUDA_SUCCESS;
}

int cuModuleLoadData(void **module, const void *image)
{
    if (call_begin())
        *module = module_load(image);
    return call_end();
}

int cuModuleUnload(void *module)
{
    if (call_begin())
        module_unload(module);
    return call_end();
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
    if (call_begin())
        *function = module_find(module, name);
    return call_end();
}

/* Static shared memory is known by module, not by kernel, so none is counted. */
int cuFuncGetAttribute(int *value, int attribute, void *function)
{
    *value = 0;
    return attribute == CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES ? do_nothing() : INVALID_VALUE;
}

int cuFuncSetAttribute(void *function, int attribute, int value)
{
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0 ||
        value > posed_shared_bytes())
        return INVALID_VALUE;
    if (call_begin())
        ((struct function *)function)->shared_limit = (unsigned)value;
    return call_end();
}

static bool is_within_limits(const struct function *function, struct simt_place place,
                             unsigned shared_bytes)
{
    const char *name = function->name;
    if (place.blocks == 0 || place.blocks > INT32_MAX)
        return fault("%s is launched with %u blocks", name, place.blocks);
    if (place.threads == 0 || place.threads > MAX_THREADS ||
        place.threads > function->kernel->max_threads)
        return fault("%s is launched with %u threads a block, and its bound is %u", name,
                     place.threads, function->kernel->max_threads);
    if (shared_bytes > function->shared_limit)
        return fault("%s is launched with %u bytes of shared memory, and may have %u", name,
                     shared_bytes, function->shared_limit);
    if (function->kernel->parameter_bytes > MAX_PARAMETER_BYTES)
        return fault("%s has %lu bytes of parameters", name, function->kernel->parameter_bytes);
    return true;
}

/* A launch has ended when it returns, so no attribute that lets two overlap has any effect. */
int cuLaunchKernelEx(const struct launch_configuration *configuration, void *function,
                     void **arguments, void **extra)
{
    const unsigned *blocks = configuration->blocks;
    const unsigned *threads = configuration->threads;
    unsigned shared_bytes = configuration->shared_bytes;
    if (blocks[1] != 1 || blocks[2] != 1 || threads[1] != 1 || threads[2] != 1 || extra)
        return INVALID_VALUE;
    const struct function *called = function;
    const struct simt_image *image = called->module->image;
    struct simt_place place = {.threads = threads[0], .blocks = blocks[0]};
    if (launch_begin() && stream_begin(configuration->stream) &&
        is_within_limits(called, place, shared_bytes)) {
        launch = (struct launch){
            .function = called,
            .parameter = {arguments[0], called->kernel->parameter_bytes},
            .dynamic_shared = {(char *)simt_dynamic_shared, shared_bytes},
            .static_shared = {image->shared, (size_t)(image->end - image->shared)},
            .variables = {image->variables, (size_t)(image->variables_end - image->variables)},
            .constants = {image->first, (size_t)(image->shared - image->first)},
            .mapped = mapped,
            .place = place,
        };
        memory_expose(true);
        run_grid();
        memory_expose(false);
    }
    return call_end();
}
