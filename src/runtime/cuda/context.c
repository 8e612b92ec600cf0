/* Borrowing a thread's current CUDA context. The program may be using another GPU on that thread,
 * so it gets its own back, or none if it had none. */
#include "runtime/device.h"

#include "runtime/cuda/queue.h"

static _Thread_local struct {
    int depth;
    bool is_bound;
    void *displaced;
} borrowing;

int context_bind(void)
{
    if (borrowing.is_bound)
        return CUDA_SUCCESS;
    int result = driver.cuCtxGetCurrent(&borrowing.displaced);
    if (result == CUDA_SUCCESS && borrowing.displaced != driver.context)
        result = driver.cuCtxSetCurrent(driver.context);
    borrowing.is_bound = result == CUDA_SUCCESS;
    return result;
}

static void give_back(void)
{
    queue_close();
    if (borrowing.is_bound && borrowing.displaced != driver.context)
        driver.cuCtxSetCurrent(borrowing.displaced);
    borrowing.is_bound = false;
}

int context_enter(void)
{
    borrowing.depth++;
    return context_bind();
}

bool context_is_entered(void)
{
    return borrowing.depth > 0;
}

GrB_Info device_enter(void)
{
    GrB_Info info = device_open();
    borrowing.depth++;
    return info == GrB_SUCCESS ? driver_check(context_bind(), "binding the context") : info;
}

void device_leave(void)
{
    if (--borrowing.depth == 0)
        give_back();
}

int device_suspend(void)
{
    int depth = borrowing.depth;
    borrowing.depth = 0;
    give_back();
    return depth;
}

void device_resume(int suspended)
{
    borrowing.depth = suspended;
}
