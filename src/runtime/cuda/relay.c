/* Long copies, in which no thread waits for another: each has chunks of the ring to itself, and
 * takes the next turn when it is free. A thread that loses its core then holds up only its own
 * turn, and a download's fresh pages are cleared by all the threads at once. */
#include "runtime/cuda/staging.h"

#include "base/sizes.h"
#include "base/thresholds.h"
#include "runtime/cpu/threads.h"
#include "runtime/cuda/driver.h"

#include <string.h>

enum {
    RELAY_WHOLE_CHUNKS_BYTES = 256 << 20, /* halves were 10% faster at 128 MB, 8% slower at 512 */
    RELAY_ALIGNMENT = 256,                /* of a turn on the device */
};

struct progress {
    struct relay *relay;
    size_t turn_bytes;
    int workers;
    int *turns_taken; /* by each worker */
    _Atomic int *result;
};

static char *host_address(const struct transfer *transfer, size_t offset)
{
    size_t run = transfer->run_bytes;
    return transfer->host + (run ? offset / run * transfer->pitch + offset % run : offset);
}

static void copy_on_host(const struct transfer *transfer, size_t offset, struct turn turn)
{
    size_t run = transfer->run_bytes ? transfer->run_bytes : transfer->bytes;
    char *host = host_address(transfer, offset);
    for (size_t done = 0, left_in_run = run - offset % run;; left_in_run = run) {
        size_t bytes = left_in_run < turn.bytes - done ? left_in_run : turn.bytes - done;
        if (transfer->is_upload)
            memcpy(turn.chunk + done, host, bytes);
        else
            memcpy(host, turn.chunk + done, bytes);
        done += bytes;
        if (done == turn.bytes)
            return;
        host += bytes + transfer->pitch - run;
    }
}

static void add_to_each(struct turn turn, int64_t addend)
{
    int64_t *numbers = (int64_t *)turn.chunk;
    for (size_t k = 0; addend && k < turn.bytes / sizeof *numbers; k++)
        numbers[k] += addend;
}

static int carry_up(const struct transfer *transfer, size_t offset, struct turn turn, void *stream)
{
    int result = driver.cuEventSynchronize(turn.idle);
    if (result != CUDA_SUCCESS)
        return result;
    copy_on_host(transfer, offset, turn);
    add_to_each(turn, transfer->addend);
    return turn_send(turn, transfer->device + offset, stream);
}

/* While the turn is on the bus, a write that changes nothing has the system clear a fresh page. */
static int carry_down(const struct transfer *transfer, size_t offset, struct turn turn,
                      void *stream)
{
    int result = turn_request(turn, transfer->device + offset, stream);
    __atomic_fetch_or(host_address(transfer, offset), 0, __ATOMIC_RELAXED);
    if (result == CUDA_SUCCESS)
        result = driver.cuEventSynchronize(turn.idle);
    if (result != CUDA_SUCCESS)
        return result;
    add_to_each(turn, transfer->addend);
    copy_on_host(transfer, offset, turn);
    return CUDA_SUCCESS;
}

/* A download's first turn is so much shorter, which gives each of the others its own huge pages. */
static size_t shortfall_of(const struct transfer *transfer, size_t turn_bytes)
{
    if (transfer->is_upload || transfer->run_bytes)
        return 0;
    return (uintptr_t)transfer->host % turn_bytes / RELAY_ALIGNMENT * RELAY_ALIGNMENT;
}

static int64_t turns_of(const struct transfer *transfer, size_t turn_bytes)
{
    size_t bytes = transfer->bytes ? shortfall_of(transfer, turn_bytes) + transfer->bytes : 0;
    return divide_up((int64_t)bytes, (int64_t)turn_bytes);
}

static void take_turn(const void *context, int64_t task, int worker)
{
    const struct progress *progress = context;
    struct relay *relay = progress->relay;
    const struct transfer *transfer = relay->transfers;
    while (task >= turns_of(transfer, progress->turn_bytes))
        task -= turns_of(transfer++, progress->turn_bytes);
    int64_t length = (int64_t)progress->turn_bytes;
    int64_t end = (task + 1) * length - (int64_t)shortfall_of(transfer, progress->turn_bytes);
    int64_t begin = larger(0, end - length);
    int own_chunks = relay->ring->count / progress->workers;
    int chunk = worker * own_chunks + progress->turns_taken[worker]++ % own_chunks;
    struct turn turn =
        turn_in(relay->ring, chunk, (size_t)(smaller(end, (int64_t)transfer->bytes) - begin));

    int result = context_enter();
    if (result == CUDA_SUCCESS && transfer->is_upload)
        result = carry_up(transfer, (size_t)begin, turn, relay->upward);
    else if (result == CUDA_SUCCESS)
        result = carry_down(transfer, (size_t)begin, turn, relay->downward);
    device_leave();
    if (result != CUDA_SUCCESS)
        *progress->result = result;
    else if (!transfer->is_upload)
        relay->has_landed = true;
}

int relay_run(struct relay *relay, struct errand errand)
{
    size_t bytes = 0;
    for (int k = 0; k < relay->count; k++)
        bytes += relay->transfers[k].bytes;
    size_t turn_bytes =
        bytes < RELAY_WHOLE_CHUNKS_BYTES ? STAGING_CHUNK_BYTES / 2 : STAGING_CHUNK_BYTES;
    int64_t turns = 0;
    for (int k = 0; k < relay->count; k++)
        turns += turns_of(&relay->transfers[k], turn_bytes);

    _Atomic int result = CUDA_SUCCESS;
    int turns_taken[MOST_CHUNKS] = {0};
    int workers = (int)smaller(thread_limit(), relay->ring->count);
    run_tasks_beside(errand, take_turn,
                     &(struct progress){relay, turn_bytes, workers, turns_taken, &result}, turns,
                     workers);
    return result;
}
