/* Loading kernels, and launching them and CUB's. */
#include "runtime/device.h"

#include "base/error.h"
#include "runtime/cuda/queue.h"

GrB_Info device_load_module(void **module, const void *image)
{
    return DRIVER_CALL(driver.cuModuleLoadData(module, image), "loading a kernel");
}

void device_unload_module(void *module)
{
    if (device_state() != DEVICE_READY)
        return;
    /* Its kernels may still be queued. */
    if (context_enter() == CUDA_SUCCESS && wait_for_all_queues() == CUDA_SUCCESS)
        driver.cuModuleUnload(module);
    device_leave();
}

static int grant_shared_memory(void *function)
{
    int declared = 0;
    driver.cuFuncGetAttribute(&declared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
    return driver.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                     (int)device_facts()->shared_bytes - declared);
}

GrB_Info device_find_function(void **function, void *module, const char *name)
{
    CHECK(DRIVER_CALL(driver.cuModuleGetFunction(function, module, name), "finding a kernel"));
    return DRIVER_CALL(grant_shared_memory(*function), "granting a kernel shared memory");
}

static int launch_on_queue(void *function, struct device_grid grid, void *argument)
{
    struct launch_attribute attribute = {
        .id = grid.is_cooperative ? CU_LAUNCH_ATTRIBUTE_COOPERATIVE
                                  : CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
        .value = 1};
    bool starts_early = grid.starts_early && device_facts()->architecture >= 90;
    struct launch_configuration configuration = {.blocks = {(unsigned)grid.blocks, 1, 1},
                                                 .threads = {(unsigned)grid.threads, 1, 1},
                                                 .shared_bytes = (unsigned)grid.shared_bytes,
                                                 .stream = queue_stream(),
                                                 .attributes = &attribute,
                                                 .attribute_count =
                                                     starts_early || grid.is_cooperative};
    return driver.cuLaunchKernelEx(&configuration, function, &argument, NULL);
}

GrB_Info device_launch(void *function, struct device_grid grid, void *argument)
{
    if (grid.blocks > INT32_MAX)
        return fail(GrB_OUT_OF_MEMORY, "the work is too large for one launch");
    return QUEUE_CALL(launch_on_queue(function, grid, argument), "launching a kernel");
}

GrB_Info device_scan(void *scratch, size_t *scratch_bytes, int64_t *numbers, int64_t count)
{
    return QUEUE_CALL(driver.weft_cub_scan(scratch, scratch_bytes, numbers, count, queue_stream()),
                      "scanning");
}

GrB_Info device_sort(void *scratch, size_t *scratch_bytes, struct sort_request *request)
{
    return QUEUE_CALL(driver.weft_cub_sort(scratch, scratch_bytes, request, queue_stream()),
                      "sorting");
}
