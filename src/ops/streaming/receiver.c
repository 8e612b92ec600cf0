#include "ops/streaming/receiver.h"

#include "base/locks.h"
#include "runtime/cpu/threads.h"

#include <stdio.h>

/* A signal's handler ends the wait early. */
static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

/* A message stays with its thread, so it is copied. */
static void receive(struct receiver *receiver)
{
    results_add(&receiver->results, receiver->tile);
    if (!job_ok(&receiver->job) && !receiver->failure[0])
        snprintf(receiver->failure, sizeof receiver->failure, "%s", error_message());
}

static void *receive_all(void *context)
{
    struct receiver *receiver = context;
    thread_limit_override(receiver->threads / 2);
    for (await(&receiver->is_given); !receiver->is_over; await(&receiver->is_given)) {
        receive(receiver);
        error_clear();
        sem_post(&receiver->is_done);
    }
    return NULL;
}

void receiver_begin(struct receiver *receiver, struct job *caller, struct matrix shape,
                    enum keeping keeping)
{
    *receiver = (struct receiver){caller, thread_limit(),
                                  .results = {&receiver->job, keeping, .whole = shape}};
    job_begin(&receiver->job, HOST);
    sem_init(&receiver->is_given, 0, 0);
    sem_init(&receiver->is_done, 0, 0);
    receiver->has_thread =
        receiver->threads > 1 && start_quiet_thread(&receiver->thread, receive_all, receiver);
    if (receiver->has_thread)
        receiver->earlier_override =
            thread_limit_override(receiver->threads - receiver->threads / 2);
}

bool receiver_wait(struct receiver *receiver)
{
    bool was_busy = receiver->is_busy;
    if (was_busy)
        await(&receiver->is_done);
    receiver->is_busy = false;
    if (!job_ok(&receiver->job))
        job_fail(receiver->caller, receiver->job.status, "%s", receiver->failure);
    return was_busy;
}

void receiver_give(struct receiver *receiver, struct tile tile)
{
    receiver_wait(receiver);
    receiver->tile = tile;
    receiver->is_busy = receiver->has_thread;
    if (receiver->has_thread)
        sem_post(&receiver->is_given);
    else
        receive(receiver);
}

struct matrix receiver_end(struct receiver *receiver)
{
    struct job *caller = receiver->caller;
    receiver_wait(receiver);
    if (receiver->has_thread) {
        receiver->is_over = true;
        sem_post(&receiver->is_given);
        pthread_join(receiver->thread, NULL);
        thread_limit_override(receiver->earlier_override);
    }
    sem_destroy(&receiver->is_given);
    sem_destroy(&receiver->is_done);
    job_check(&receiver->job, caller->status);
    struct matrix whole = results_whole(&receiver->results);
    for (size_t k = 0; k < LENGTH(whole.buffers) && job_ok(&receiver->job); k++)
        job_adopt(caller, buffer_retain(whole.buffers[k]));
    caller->report.bytes_copied += receiver->job.report.bytes_copied;
    return job_check(caller, job_end(&receiver->job))
               ? whole
               : matrix_shape(whole.type, whole.height, whole.width);
}
