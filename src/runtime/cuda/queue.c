/* Which queue a thread works on, and how one queue waits for another.
 *
 * A block of memory remembers queues and not events, because recording an event after each use
 * would cost nearly as much as the launch. The event is recorded when another queue first needs it.
 * That cannot be done on a program's stream, which may have been destroyed by then, so there it is
 * recorded at the end of each call. */
#include "runtime/cuda/queue.h"

#include "base/error.h"
#include "base/locks.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* Further threads share these, which leaves the rest of the queues to programs' streams. */
enum { MOST_OWN_STREAMS = 32 };

struct queue {
    void *stream;
    void *event;
    bool is_borrowed; /* the stream is a program's */
    int holders;      /* the threads that own it or, if it is borrowed, have it open */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct queue queues[MOST_QUEUES];
static struct queue *const legacy = queues;
static int queue_count = 1;
static _Atomic int gpu_threads; /* those alive that have needed a queue of Weft's */

static _Thread_local struct {
    struct queue *open;
    struct queue *own;
    bool is_counted;
    bool has_chosen;
    void *chosen;
} thread;

void queue_choose_stream(void *stream)
{
    /* The per-thread stream is another one on each thread, but the legacy one stands in for it. */
    bool is_default = (uintptr_t)stream <= CU_STREAM_PER_THREAD;
    thread.has_chosen = true;
    thread.chosen = is_default ? NULL : stream;
}

void queue_forget_stream(void)
{
    thread.has_chosen = false;
}

void *queue_chosen_stream(void)
{
    return thread.chosen;
}

bool queue_is_the_programs(void)
{
    return thread.has_chosen;
}

/* It, and the next three, need the lock. */
static int record(struct queue *queue)
{
    int result =
        queue->event ? CUDA_SUCCESS : driver.cuEventCreate(&queue->event, CU_EVENT_DISABLE_TIMING);
    return result == CUDA_SUCCESS ? driver.cuEventRecord(queue->event, queue->stream) : result;
}

static int follow(void *waiter, struct queue *queue)
{
    bool is_closed = queue->is_borrowed && queue->holders == 0;
    if (!is_closed && queue->stream == waiter)
        return CUDA_SUCCESS;
    int result = is_closed ? CUDA_SUCCESS : record(queue);
    return result == CUDA_SUCCESS && queue->event
               ? driver.cuStreamWaitEvent(waiter, queue->event, 0)
               : result;
}

/* One whose thread has ended, or a new one, or else the least shared. */
static void claim_own_queue(void)
{
    struct queue *best = NULL;
    int own_count = 0;
    for (struct queue *queue = legacy + 1; queue < queues + queue_count; queue++) {
        own_count += !queue->is_borrowed;
        if (!queue->is_borrowed && (!best || queue->holders < best->holders))
            best = queue;
    }
    if ((!best || best->holders) && own_count < MOST_OWN_STREAMS && queue_count < MOST_QUEUES &&
        driver.cuStreamCreate(&queues[queue_count].stream, 0) == CUDA_SUCCESS)
        best = &queues[queue_count++];
    thread.own = best ? best : legacy;
    thread.own->holders++;
}

/* The one that has had this stream, or a new one, or else any that is closed; or NULL. */
static struct queue *queue_to_borrow(const void *stream)
{
    struct queue *closed = NULL;
    for (struct queue *queue = queues; queue < queues + queue_count; queue++) {
        if (queue->is_borrowed && queue->stream == stream)
            return queue;
        if (queue->is_borrowed && queue->holders == 0)
            closed = queue;
    }
    return queue_count < MOST_QUEUES ? &queues[queue_count++] : closed;
}

/* Even a stream with the same address may be a new one, so it follows the queue's earlier work. */
static int open_borrowed(void *stream)
{
    int capture = 0;
    int result = driver.cuStreamIsCapturing(stream, &capture);
    if (result != CUDA_SUCCESS || capture)
        return capture ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : result;
    struct queue *queue;
    for (pthread_mutex_lock(&lock); !(queue = queue_to_borrow(stream)); pthread_mutex_lock(&lock)) {
        pthread_mutex_unlock(&lock);
        sched_yield();
    }
    queue->is_borrowed = true;
    result = follow(stream, queue);
    if (result == CUDA_SUCCESS) {
        queue->stream = stream;
        queue->holders++;
        thread.open = queue;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static void note_thread_end(void *unused)
{
    (void)unused;
    gpu_threads--;
    if (!thread.own || driver_is_inherited())
        return;
    pthread_mutex_lock(&lock);
    thread.own->holders--;
    pthread_mutex_unlock(&lock);
}

void queue_open_own(void)
{
    if (!thread.is_counted) {
        thread.is_counted = true;
        gpu_threads++;
        at_thread_end(note_thread_end);
    }
    if (!thread.own && gpu_threads > 1) {
        pthread_mutex_lock(&lock);
        claim_own_queue();
        pthread_mutex_unlock(&lock);
    }
    thread.open = thread.own ? thread.own : legacy;
}

int queue_open(void)
{
    if (thread.open)
        return CUDA_SUCCESS;
    if (thread.has_chosen && thread.chosen)
        return open_borrowed(thread.chosen);
    if (thread.has_chosen)
        thread.open = legacy;
    else
        queue_open_own();
    return CUDA_SUCCESS;
}

void queue_close(void)
{
    struct queue *queue = thread.open;
    thread.open = NULL;
    if (!queue || queue == legacy || queue == thread.own)
        return;
    pthread_mutex_lock(&lock);
    record(queue); /* if that fails, so will the next use of the stream */
    queue->holders--;
    pthread_mutex_unlock(&lock);
}

int queue_number(void)
{
    return (int)(thread.open - queues);
}

void *queue_stream(void)
{
    return thread.open->stream;
}

GrB_Info queue_enter(void)
{
    CHECK(device_enter());
    return driver_check(queue_open(), "preparing to use a stream");
}

int follow_stream(void *waiter, void *stream)
{
    void *event = NULL;
    if (waiter == stream)
        return CUDA_SUCCESS;
    int result = driver.cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (result != CUDA_SUCCESS)
        return result;
    result = driver.cuEventRecord(event, stream);
    if (result == CUDA_SUCCESS)
        result = driver.cuStreamWaitEvent(waiter, event, 0);
    driver.cuEventDestroy_v2(event);
    return result;
}

int follow_queues(void *waiter, uint64_t set)
{
    int result = CUDA_SUCCESS;
    if (!set)
        return result;
    pthread_mutex_lock(&lock);
    for (int number = 0; number < queue_count && result == CUDA_SUCCESS; number++)
        if (set >> number & 1)
            result = follow(waiter, &queues[number]);
    pthread_mutex_unlock(&lock);
    return result;
}

int wait_for_all_queues(void)
{
    int result = follow_queues(NULL, UINT64_MAX);
    return result == CUDA_SUCCESS ? driver.cuStreamSynchronize(NULL) : result;
}

/* Every user comes after the write, so it is enough to follow one. */
static int order_read(queue_set *users)
{
    uint64_t own = (uint64_t)1 << queue_number();
    uint64_t earlier = *users;
    if (earlier & own)
        return CUDA_SUCCESS;
    int result = follow_queues(queue_stream(), earlier & -earlier);
    if (result == CUDA_SUCCESS)
        *users |= own;
    return result;
}

static int order_write(queue_set *users)
{
    uint64_t own = (uint64_t)1 << queue_number();
    int result = follow_queues(queue_stream(), *users & ~own);
    if (result == CUDA_SUCCESS)
        atomic_store_explicit(users, own, memory_order_relaxed);
    return result;
}

GrB_Info queue_order_read(queue_set *users)
{
    return QUEUE_CALL(order_read(users), "ordering streams");
}

GrB_Info queue_order_write(queue_set *users)
{
    return QUEUE_CALL(order_write(users), "ordering streams");
}

GrB_Info queue_follow_stream(void *stream)
{
    return QUEUE_CALL(follow_stream(queue_stream(), stream), "ordering streams");
}

GrB_Info queue_follow_default(void)
{
    return thread.has_chosen ? GrB_SUCCESS : queue_follow_stream(NULL);
}

GrB_Info stream_follow_queue(void *stream)
{
    return QUEUE_CALL(follow_stream(stream, queue_stream()), "ordering streams");
}

GrB_Info stream_follow_all_queues(void *stream)
{
    return DRIVER_CALL(follow_queues(stream, UINT64_MAX), "ordering streams");
}
