/* The queues, as the rest of this folder sees them. Functions that return an int return a CUresult,
 * and need the context. */
#ifndef RUNTIME_CUDA_QUEUE_H
#define RUNTIME_CUDA_QUEUE_H

#include "runtime/cuda/driver.h"
#include "runtime/queues.h"

/* The current queue is open from the first of these until the thread gives back the context. The
 * second passes over a stream that the program has chosen, and always opens one. */
int queue_open(void);
void queue_open_own(void);
void queue_close(void);

/* Of the open queue. Each queue's mailbox and spares are found by its number. */
int queue_number(void);
void *queue_stream(void);

bool queue_is_the_programs(void);
void *queue_chosen_stream(void);

/* device_enter, and then queue_open. */
GrB_Info queue_enter(void);

/* As IN_CONTEXT and DRIVER_CALL, for work that needs the current queue. */
#define IN_QUEUE(work) device_leave_with(queue_enter() == GrB_SUCCESS ? (work) : GxB_GPU_ERROR)
#define QUEUE_CALL(work, doing) IN_QUEUE(driver_check((work), (doing)))

/* Later work on `waiter` starts only once all that is now on the stream, or the queues, is done. */
int follow_stream(void *waiter, void *stream);
int follow_queues(void *waiter, uint64_t set);

/* Makes the host wait for them all. */
int wait_for_all_queues(void);

#endif
