#include "runtime/streams.h"

#include "base/error.h"
#include "runtime/cuda/driver.h"
#include "runtime/device.h"

GrB_Info stream_follow(void *waiter, void *first)
{
    void *event = NULL;
    CHECK(device_open());
    if (waiter == first)
        return GrB_SUCCESS;
    CHECK(driver_check(driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "ordering streams"));
    int result = driver.cuEventRecord(event, first);
    if (result == CUDA_SUCCESS)
        result = driver.cuStreamWaitEvent(waiter, event, 0);
    driver.cuEventDestroy_v2(event);
    return driver_check(result, "ordering streams");
}
