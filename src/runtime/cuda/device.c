/* Starting the GPU, and launching on it. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/settings.h"
#include "runtime/cuda/driver.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

/* Kernels rely on lanes of a warp being scheduled independently. */
enum { OLDEST_ARCHITECTURE = 70 };

static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic enum device_state state;
static char absence[512];
static struct device_facts facts;

static int attribute(int device, int which)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, which, device);
    return value;
}

/* A pool of Weft's own, which keeps freed memory, leaves the program's default pool as it was. */
static GrB_Info create_pool(void)
{
    struct pool_properties properties = {.allocation_type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                         .location_type = CU_MEM_LOCATION_TYPE_DEVICE,
                                         .location_id = settings.gpu_id};
    uint64_t keep_all = UINT64_MAX;
    CHECK(driver_check(driver.cuMemPoolCreate(&driver.pool, &properties), "creating a pool"));
    return driver_check(
        driver.cuMemPoolSetAttribute(driver.pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_all),
        "creating a pool");
}

static void forget_device_in_child(void)
{
    snprintf(absence, sizeof absence, "a forked process cannot use its parent's GPU");
    state = DEVICE_ABSENT;
}

static GrB_Info start(void)
{
    int device = 0;
    CHECK(driver_load());
    CHECK(driver_check(driver.cuInit(0), "starting the driver"));
    CHECK(driver_check(driver.cuDeviceGet(&device, settings.gpu_id), "choosing the GPU"));
    driver.cuDeviceGetName(facts.name, sizeof facts.name, device);
    facts.architecture = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    facts.processors = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    facts.shared_bytes =
        (size_t)attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    if (facts.architecture < OLDEST_ARCHITECTURE)
        return fail(GxB_GPU_ERROR, "%s is sm_%d; Weft needs sm_%d or later", facts.name,
                    facts.architecture, OLDEST_ARCHITECTURE);
    CHECK(driver_check(driver.cuDevicePrimaryCtxRetain(&driver.context, device),
                       "creating a context"));
    CHECK(driver_check(driver.cuCtxSetCurrent(driver.context), "creating a context"));
    pthread_atfork(NULL, NULL, forget_device_in_child);
    spares_start();
    return create_pool();
}

enum device_state device_state(void)
{
    return state;
}

GrB_Info device_open(void)
{
    if (state == DEVICE_UNTRIED) {
        pthread_mutex_lock(&start_lock);
        if (state == DEVICE_UNTRIED) {
            bool started = start() == GrB_SUCCESS;
            snprintf(absence, sizeof absence, "%s", started ? "" : error_message());
            state = started ? DEVICE_READY : DEVICE_ABSENT;
        }
        pthread_mutex_unlock(&start_lock);
    }
    if (state == DEVICE_ABSENT)
        return fail(GxB_GPU_ERROR, "no usable GPU: %s", absence);
    return driver_check(driver.cuCtxSetCurrent(driver.context), "binding the context");
}

/* The context stays, for the program may share it, and may start the library again. */
void device_close(void)
{
    if (state != DEVICE_READY || device_wait() != GrB_SUCCESS)
        return;
    staging_free();
    exchange_free();
    mailbox_free();
    spares_free();
    driver.cuStreamSynchronize(NULL);
    driver.cuMemPoolTrimTo(driver.pool, 0);
}

const struct device_facts *device_facts(void)
{
    return &facts;
}

GrB_Info device_wait(void)
{
    CHECK(device_open());
    return driver_check(driver.cuStreamSynchronize(NULL), "running a kernel");
}

GrB_Info device_load_module(void **module, const void *image)
{
    return driver_check(driver.cuModuleLoadData(module, image), "loading a kernel");
}

void device_unload_module(void *module)
{
    if (device_open() == GrB_SUCCESS)
        driver.cuModuleUnload(module);
}

GrB_Info device_find_function(void **function, void *module, const char *name)
{
    int declared = 0;
    CHECK(driver_check(driver.cuModuleGetFunction(function, module, name), "finding a kernel"));
    driver.cuFuncGetAttribute(&declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, *function);
    return driver_check(driver.cuFuncSetAttribute(*function,
                                                  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                  (int)facts.shared_bytes - declared),
                        "granting a kernel shared memory");
}

GrB_Info device_launch(void *function, struct device_grid grid, void *argument)
{
    if (grid.blocks > INT32_MAX)
        return fail(GrB_OUT_OF_MEMORY, "the work is too large for one launch");
    struct launch_attribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                     .value = 1};
    struct launch_configuration configuration = {.blocks = {(unsigned)grid.blocks, 1, 1},
                                                 .threads = {(unsigned)grid.threads, 1, 1},
                                                 .shared_bytes = (unsigned)grid.shared_bytes,
                                                 .attributes = &early,
                                                 .attribute_count =
                                                     grid.starts_early && facts.architecture >= 90};
    return driver_check(driver.cuLaunchKernelEx(&configuration, function, &argument, NULL),
                        "launching a kernel");
}

GrB_Info device_scan(void *scratch, size_t *scratch_bytes, int64_t *numbers, int64_t count)
{
    return driver_check(driver.weft_cub_scan(scratch, scratch_bytes, numbers, count), "scanning");
}

GrB_Info device_sort(void *scratch, size_t *scratch_bytes, struct sort_request *request)
{
    return driver_check(driver.weft_cub_sort(scratch, scratch_bytes, request), "sorting");
}
