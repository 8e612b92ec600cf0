/* The part of the CUDA driver API that Weft uses, found at run time. It is declared here, not taken
 * from cuda.h, so that the library builds without the toolkit. Device addresses are pointers. */
#ifndef RUNTIME_CUDA_DRIVER_H
#define RUNTIME_CUDA_DRIVER_H

#include "GraphBLAS/handles.h"
#include "runtime/device.h"
#include "runtime/mailbox.h"
#include "runtime/sort_request.h"

enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_INSUFFICIENT_DRIVER = 35, /* the runtime's */
    CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER = 36,
    CUDA_ERROR_INVALID_DEVICE_FUNCTION = 98, /* the runtime's */
    CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
    CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221,
    CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_ERROR_JIT_COMPILATION_DISABLED = 223,
    CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900,
    CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD = 908,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
    CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED = 115,
    CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
    CU_MEMPOOL_ATTR_RELEASE_THRESHOLD = 4,
    CU_MEM_ALLOCATION_TYPE_PINNED = 1,
    CU_MEM_LOCATION_TYPE_DEVICE = 1,
    CU_MEMHOSTALLOC_DEVICEMAP = 2,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_STREAM_NON_BLOCKING = 1,
    CU_STREAM_PER_THREAD = 2, /* a handle, as is 1 for the legacy stream */
    CU_STREAM_CAPTURE_MODE_RELAXED = 2,
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
    CU_MEMORYTYPE_DEVICE = 2,
    CU_LAUNCH_ATTRIBUTE_COOPERATIVE = 2,
    CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6,
};

/* CUmemPoolProps. */
struct pool_properties {
    int allocation_type;
    int handle_types;
    int location_type;
    int location_id;
    void *security_attributes;
    unsigned char reserved[64];
};

/* CUlaunchAttribute, for one whose value is an int. */
struct launch_attribute {
    int id;
    _Alignas(8) int value;
    unsigned char reserved[60];
};

/* CUlaunchConfig. */
struct launch_configuration {
    unsigned blocks[3];
    unsigned threads[3];
    unsigned shared_bytes;
    void *stream;
    struct launch_attribute *attributes;
    unsigned attribute_count;
};

/* X(name, parameters); each returns a CUresult. */
#define DRIVER_FUNCTIONS(X)                                                                \
    X(cuInit, (unsigned flags))                                                            \
    X(cuDriverGetVersion, (int *version))                                                  \
    X(cuGetErrorString, (int error, const char **text))                                    \
    X(cuDeviceGet, (int *device, int ordinal))                                             \
    X(cuDeviceGetName, (char *name, int length, int device))                               \
    X(cuDeviceGetAttribute, (int *value, int attribute, int device))                       \
    X(cuDevicePrimaryCtxRetain, (void **context, int device))                              \
    X(cuDevicePrimaryCtxRelease_v2, (int device))                                          \
    X(cuCtxGetCurrent, (void **context))                                                   \
    X(cuCtxSetCurrent, (void *context))                                                    \
    X(cuStreamCreate, (void **stream, unsigned flags))                                     \
    X(cuStreamDestroy_v2, (void *stream))                                                  \
    X(cuStreamSynchronize, (void *stream))                                                 \
    X(cuStreamWaitEvent, (void *stream, void *event, unsigned flags))                      \
    X(cuStreamIsCapturing, (void *stream, int *status))                                    \
    X(cuThreadExchangeStreamCaptureMode, (int *mode))                                      \
    X(cuMemGetInfo_v2, (size_t * available, size_t * total))                               \
    X(cuMemPoolCreate, (void **pool, const struct pool_properties *properties))            \
    X(cuMemPoolDestroy, (void *pool))                                                      \
    X(cuMemPoolSetAttribute, (void *pool, int attribute, void *value))                     \
    X(cuMemPoolTrimTo, (void *pool, size_t bytes))                                         \
    X(cuMemAllocFromPoolAsync, (void **block, size_t bytes, void *pool, void *stream))     \
    X(cuMemFreeAsync, (void *block, void *stream))                                         \
    X(cuMemHostAlloc, (void **block, size_t bytes, unsigned flags))                        \
    X(cuMemFreeHost, (void *block))                                                        \
    X(cuMemcpyHtoDAsync_v2, (void *to, const void *from, size_t bytes, void *stream))      \
    X(cuMemcpyDtoHAsync_v2, (void *to, const void *from, size_t bytes, void *stream))      \
    X(cuMemcpyDtoDAsync_v2, (void *to, const void *from, size_t bytes, void *stream))      \
    X(cuMemsetD8Async, (void *to, unsigned char byte, size_t bytes, void *stream))         \
    X(cuPointerGetAttributes,                                                              \
      (unsigned count, int *attributes, void **values, const void *address))               \
    X(cuEventCreate, (void **event, unsigned flags))                                       \
    X(cuEventRecord, (void *event, void *stream))                                          \
    X(cuEventSynchronize, (void *event))                                                   \
    X(cuEventDestroy_v2, (void *event))                                                    \
    X(cuModuleLoadData, (void **module, const void *image))                                \
    X(cuModuleUnload, (void *module))                                                      \
    X(cuModuleGetFunction, (void **function, void *module, const char *name))              \
    X(cuFuncGetAttribute, (int *value, int attribute, void *function))                     \
    X(cuFuncSetAttribute, (void *function, int attribute, int value))                      \
    X(cuLaunchKernelEx, (const struct launch_configuration *configuration, void *function, \
                         void **arguments, void **extra))

/* What libweft_cub.so adds, compiled ahead of time. Each returns a cudaError_t. */
#define CUB_FUNCTIONS(X)                                                                          \
    X(weft_cub_scan,                                                                              \
      (void *scratch, size_t *scratch_bytes, int64_t *numbers, int64_t count, void *stream))      \
    X(weft_cub_scan_short, (int64_t * numbers, int count, struct mailbox *mailbox, void *stream)) \
    X(weft_cub_post, (struct mailbox * mailbox, const void *from, int bytes, void *stream))       \
    X(weft_cub_sort,                                                                              \
      (void *scratch, size_t *scratch_bytes, struct sort_request *request, void *stream))

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define DRIVER_MEMBER(name, parameters) int(*name) parameters;

struct driver {
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
    CUB_FUNCTIONS(DRIVER_MEMBER)
    void *context;
    void *pool;
};

extern struct driver driver;

/* Finds the functions. WEFT_CUDA_LIBRARY names one library to take them all from instead. */
GrB_Info driver_load(void);

/* The library that holds the driver's functions. */
const char *driver_path(void);

GrB_Info start_device(void);

/* Whether this is a fork of a process that had tried the GPU. It must never call the driver. */
bool driver_is_inherited(void);

/* Turns a CUresult into a code and a message, and retires a GPU that has failed for good. It is
 * called between device_enter and device_leave. */
GrB_Info driver_check(int result, const char *doing);

static inline bool is_capture_error(int result)
{
    return result >= CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED &&
           result <= CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
}

static inline GrB_Info device_leave_with(GrB_Info info)
{
    device_leave();
    return info;
}

/* Both evaluate their work in Weft's context, if the GPU is ready. The second's gives a CUresult.
 */
#define IN_CONTEXT(work) device_leave_with(device_enter() == GrB_SUCCESS ? (work) : GxB_GPU_ERROR)
#define DRIVER_CALL(work, doing) IN_CONTEXT(driver_check((work), (doing)))

/* device_enter for a GPU that is known to be there. It returns a CUresult, and sets no message. */
int context_enter(void);
int context_bind(void);
bool context_is_entered(void);

GrB_Info download_by_mail(void *host, const void *device, size_t bytes);

void spares_start(void);

/* Each gives back what the driver lent for its purpose. They need the context. */
void spares_free(void *stream);
void staging_free(void);
void exchange_free(void);
void mailbox_free(void);
void trim_pool(void);

/* What trimming.c is told of: the pool's blocks, with the bytes then in use, and staged copies. */
void trimming_note_allocation(size_t held);
void trimming_note_free(void);
void trimming_note_ring(void);
void trimming_stop(void);

#endif
