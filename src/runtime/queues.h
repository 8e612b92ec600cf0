/* A queue is a CUDA stream with a mailbox and spare blocks of its own. A thread's GPU work goes to
 * its current queue, which is the first of these that applies:
 *
 * - the stream that the program has chosen for the thread;
 * - the legacy default stream, while no other thread uses the GPU;
 * - a stream of the thread's own. It is a blocking one, so it keeps in step with the legacy stream.
 *
 * Queues wait for each other only where they share memory, and the host waits for none of that. */
#ifndef RUNTIME_QUEUES_H
#define RUNTIME_QUEUES_H

#include "GraphBLAS/handles.h"

/* The queues that have used a block since it was last written, the writer included: a bit each. */
typedef _Atomic uint64_t queue_set;
enum { MOST_QUEUES = 64 };

/* Each makes the current queue wait for what that use of the block must come after, and notes it.
 */
GrB_Info queue_order_read(queue_set *users);
GrB_Info queue_order_write(queue_set *users);

/* For the calling thread. NULL is the legacy default stream. */
void queue_choose_stream(void *stream);
void queue_forget_stream(void);

/* Later work on the first starts only once all that is now on the second is done. Each starts the
 * GPU. */
GrB_Info queue_follow_stream(void *stream);
GrB_Info stream_follow_queue(void *stream);
GrB_Info stream_follow_all_queues(void *stream);

/* For arrays that come with no stream: follows the legacy one, unless the program has chosen. */
GrB_Info queue_follow_default(void);

#endif
