/* Starting the GPU. All that calls will rely on is tried here, while the CPU can still serve them
 * instead. A message ends in its cure, after a semicolon, which `weft doctor` gives as advice. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/machine.h"
#include "base/settings.h"
#include "runtime/cuda/driver.h"

static struct device_facts facts;

const struct device_facts *device_facts(void)
{
    return &facts;
}

static int attribute(int device, int which)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, which, device);
    return value;
}

static GrB_Info examine(int device)
{
    driver.cuDriverGetVersion(&facts.driver_version);
    driver.cuDeviceGetName(facts.name, sizeof facts.name, device);
    facts.architecture = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    facts.processors = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    facts.shared_bytes =
        (size_t)attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    if (facts.architecture < OLDEST_ARCHITECTURE)
        return fail(GxB_GPU_ERROR, "%s is sm_%d; use a GPU of sm_%d or later", facts.name,
                    facts.architecture, OLDEST_ARCHITECTURE);
    if (!attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED))
        return fail(GxB_GPU_ERROR,
                    "the driver has no memory pools for %s; if that is a virtual GPU, have its "
                    "host enable unified memory",
                    facts.name);
    return GrB_SUCCESS;
}

/* A pool of Weft's own leaves the program's default pool as it was. It keeps freed memory until
 * trimming.c gives that back. */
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

static GrB_Info explain_cub_failure(int result)
{
    int major = facts.driver_version / 1000;
    int minor = facts.driver_version % 1000 / 10;
    switch (result) {
    case CUDA_ERROR_INSUFFICIENT_DRIVER:
    case CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
        return fail(GxB_GPU_ERROR,
                    "the driver is older than the Toolkit that built libweft_cub.so (CUDA error "
                    "%d); update the driver, or build Weft with CUDA %d.%d",
                    result, major, minor);
    case CUDA_ERROR_INVALID_DEVICE_FUNCTION:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
        return fail(GxB_GPU_ERROR,
                    "libweft_cub.so has no code for sm_%d (CUDA error %d); build Weft with a CUDA "
                    "Toolkit that supports it, and -DCMAKE_CUDA_ARCHITECTURES=%d",
                    facts.architecture, result, facts.architecture);
    default:
        return driver_check(result, "trying libweft_cub.so");
    }
}

/* The library's kernels come in one image, so one that runs speaks for all. */
static GrB_Info try_cub(void)
{
    void *number = NULL;
    CHECK(driver_check(driver.cuMemAllocFromPoolAsync(&number, sizeof(int64_t), driver.pool, NULL),
                       "allocating"));
    int result = driver.weft_cub_scan_short(number, 0, NULL, NULL);
    driver.cuMemFreeAsync(number, NULL);
    if (result == CUDA_SUCCESS)
        result = driver.cuStreamSynchronize(NULL);
    return explain_cub_failure(result);
}

static GrB_Info prepare_context(void)
{
    GrB_Info info = GrB_SUCCESS;
    TRY(driver_check(context_enter(), "binding the context"));
    TRY(driver_check(driver.cuMemGetInfo_v2(&(size_t){0}, &facts.memory_bytes),
                     "measuring memory"));
    TRY(create_pool());
    TRY(try_cub());
    spares_start();
done:
    if (info != GrB_SUCCESS && driver.pool)
        driver.cuMemPoolDestroy(driver.pool);
    device_leave();
    return info;
}

/* The ranks on a machine take its GPUs in turn, and share them if there are too few. */
static void take_turn_at_gpus(void)
{
    int count = 1;
    while (count <= machine_share.place && driver.cuDeviceGet(&(int){0}, count) == CUDA_SUCCESS)
        count++;
    if (settings.gpu_id == machine_share.place)
        settings.gpu_id %= count;
}

GrB_Info start_device(void)
{
    int device = 0;
    CHECK(driver_load());
    CHECK(driver_check(driver.cuInit(0), "starting the driver"));
    take_turn_at_gpus();
    CHECK(driver_check(driver.cuDeviceGet(&device, settings.gpu_id), "choosing the GPU"));
    CHECK(examine(device));
    CHECK(driver_check(driver.cuDevicePrimaryCtxRetain(&driver.context, device),
                       "creating a context"));
    GrB_Info info = prepare_context();
    if (info != GrB_SUCCESS)
        driver.cuDevicePrimaryCtxRelease_v2(device);
    return info;
}
