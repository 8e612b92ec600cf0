/* The functions of weft/progress.h. None enters the library, so none clears a message. */
#include "weft/progress.h"

#include "runtime/interrupt.h"

static _Thread_local struct {
    weft_progress_handler *handler;
    void *context;
} listener;

GrB_Info weft_set_progress_handler(weft_progress_handler *handler, void *context)
{
    listener.handler = handler;
    listener.context = context;
    return GrB_SUCCESS;
}

GrB_Info weft_set_interrupt_handler(weft_interrupt_handler *handler, void *context, double seconds)
{
    interrupt_watch(handler, context, seconds);
    return GrB_SUCCESS;
}

bool weft_progress_is_followed(void)
{
    return listener.handler;
}

GrB_Info weft_report_progress(const char *task, uint64_t done, uint64_t total)
{
    if (!task)
        return GrB_NULL_POINTER;
    if (listener.handler)
        listener.handler(listener.context, task, done, total);
    return GrB_SUCCESS;
}
