/* The driver moves pageable memory at a tenth of the bus's speed, so a large copy passes through a
 * ring of pinned chunks, in turns: the threads copy some chunks while others are on the bus.
 * Functions that return an int return a CUresult. */
#ifndef RUNTIME_CUDA_STAGING_H
#define RUNTIME_CUDA_STAGING_H

#include "runtime/device.h"

enum { MOST_CHUNKS = 16 };

/* It starts with only its count set, and serves one copy at a time. */
struct ring {
    int count;
    char *chunks;
    void *idle[MOST_CHUNKS]; /* events: the chunk's last trip on the bus has ended */
};

/* Does nothing the second time. */
int ring_open(struct ring *ring);
void ring_close(struct ring *ring);

struct passage {
    struct ring *ring;
    void *stream;
    char *to;
    const char *from;
    size_t bytes;
    size_t begun;    /* bytes whose trip on the bus has been queued */
    bool has_landed; /* some of a download is in the host's array */
};

/* The part of a copy that one chunk carries. */
struct turn {
    size_t bytes;
    char *chunk;
    void *idle;
};

struct turn turn_in(const struct ring *ring, int chunk, size_t bytes);

/* Both queue the chunk's trip on the bus. */
int turn_send(struct turn turn, char *to, void *stream);
int turn_request(struct turn turn, const char *from, void *stream);

/* Queues an upload's next turn. In this and the next two, the threads copy each chunk together, so
 * the turns go in order and the first is soon on the bus. */
int passage_send(struct passage *upload);

/* Queues those turns of a download that lie before `end`, as far as the ring holds them. */
int passage_request(struct passage *download, size_t end);

/* Does all that is left of a download. */
int passage_receive(struct passage *download);

/* driver_check for a download. See device_download for one that fails part way. */
GrB_Info passage_check(const struct passage *download, int result);

/* relay.c: whole transfers, with each turn left to one thread. */

struct relay {
    const struct ring *ring;
    void *upward; /* the streams */
    void *downward;
    const struct transfer *transfers;
    int count;
    _Atomic bool has_landed;
};

int relay_run(struct relay *relay, struct errand errand);

#endif
