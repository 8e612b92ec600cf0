/* A second thread, with a queue of its own, that brings one tile home while the next is sent and
 * computed. The two share the caller's threads. With only one of those, the caller does both. */
#ifndef OPS_STREAMING_RECEIVER_H
#define OPS_STREAMING_RECEIVER_H

#include "ops/streaming/results.h"

#include <pthread.h>
#include <semaphore.h>

struct receiver {
    struct job *caller;
    int threads;
    int earlier_override; /* of the caller's limit on them */

    bool has_thread;
    pthread_t thread;
    sem_t is_given;
    sem_t is_done;
    bool is_busy; /* as far as the caller knows; the rest is then the thread's */

    bool is_over;
    struct tile tile;
    struct job job;
    struct results results;
    char failure[256];
};

void receiver_begin(struct receiver *receiver, struct job *caller, struct matrix shape,
                    enum keeping keeping);

/* Waits for the tile before, and takes over the references to this one's buffers. */
void receiver_give(struct receiver *receiver, struct tile tile);

/* Returns whether it had a tile. A failure of its own becomes the caller's. */
bool receiver_wait(struct receiver *receiver);

/* The whole result, which belongs to the caller. */
struct matrix receiver_end(struct receiver *receiver);

#endif
