/* Device memory: plain, pooled, and counted against the user's limit. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/settings.h"
#include "runtime/cuda/driver.h"

#include <stdatomic.h>

static atomic_size_t in_use;
static atomic_size_t peak;

/* Atomics on one-byte values touch the whole word around them. */
static size_t padded(size_t bytes)
{
    return bytes ? (bytes + 3) / 4 * 4 : 4;
}

GrB_Info device_allocate(void **block, size_t bytes)
{
    size_t limit = settings.device_memory_limit ? settings.device_memory_limit : (size_t)1 << 44;
    int result = CUDA_ERROR_OUT_OF_MEMORY;
    if (bytes <= limit && in_use <= limit - bytes)
        result = driver.cuMemAllocFromPoolAsync(block, padded(bytes), driver.pool, NULL);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return fail(GrB_OUT_OF_MEMORY,
                    "out of GPU memory: could not allocate %zu bytes beside the %zu in use", bytes,
                    (size_t)in_use);
    CHECK(driver_check(result, "allocating"));
    size_t now = atomic_fetch_add(&in_use, bytes) + bytes;
    if (now > peak)
        peak = now;
    return GrB_SUCCESS;
}

void device_free(void *block, size_t bytes)
{
    if (device_state() == DEVICE_READY && driver.cuCtxSetCurrent(driver.context) == CUDA_SUCCESS)
        driver.cuMemFreeAsync(block, NULL);
    in_use -= bytes;
}

size_t device_bytes_in_use(void)
{
    return in_use;
}

size_t device_peak_bytes(bool reset)
{
    return reset ? atomic_exchange(&peak, in_use) : peak;
}
