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
    RELAY_MOST_RUNS = 8192,               /* in a turn, since each is a miss in the caches */
    RELAY_RUNS_AHEAD = 16,                /* that are prefetched, */
    RELAY_SHORT_RUN_BYTES = 512, /* unless they are long enough for the processor to do that */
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

static void prefetch(const char *run, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += CACHE_LINE_BYTES)
        __builtin_prefetch(run + at);
    __builtin_prefetch(run + bytes - 1);
}

static void copy_on_host(const struct transfer *transfer, size_t offset, struct turn turn)
{
    size_t run = transfer->run_bytes ? transfer->run_bytes : transfer->bytes;
    char *host = host_address(transfer, offset);
    for (size_t done = 0, left_in_run = run - offset % run;; left_in_run = run) {
        size_t bytes = left_in_run < turn.bytes - done ? left_in_run : turn.bytes - done;
        if (bytes <= RELAY_SHORT_RUN_BYTES && done + (RELAY_RUNS_AHEAD + 1) * run <= turn.bytes)
            prefetch(host + RELAY_RUNS_AHEAD * transfer->pitch, bytes);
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

struct turns {
    int64_t length;
    int64_t
        shortfall; /* of a download's first, which gives each of the others its own huge pages */
    int64_t count;
};

static struct turns turns_of(const struct transfer *transfer, size_t most_bytes)
{
    struct turns turns = {.length = (int64_t)most_bytes};
    if (transfer->run_bytes)
        turns.length = smaller(turns.length, RELAY_MOST_RUNS * (int64_t)transfer->run_bytes);
    else if (!transfer->is_upload && transfer->bytes)
        turns.shortfall =
            (int64_t)((uintptr_t)transfer->host % most_bytes / RELAY_ALIGNMENT * RELAY_ALIGNMENT);
    turns.count = divide_up(turns.shortfall + (int64_t)transfer->bytes, turns.length);
    return turns;
}

static void take_turn(const void *context, int64_t task, int worker)
{
    const struct progress *progress = context;
    struct relay *relay = progress->relay;
    const struct transfer *transfer = relay->transfers;
    struct turns turns;
    for (; (turns = turns_of(transfer, progress->turn_bytes)).count <= task; transfer++)
        task -= turns.count;
    int64_t end = (task + 1) * turns.length - turns.shortfall;
    int64_t begin = larger(0, end - turns.length);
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
        turns += turns_of(&relay->transfers[k], turn_bytes).count;

    _Atomic int result = CUDA_SUCCESS;
    int turns_taken[MOST_CHUNKS] = {0};
    int workers = (int)smaller(thread_limit(), relay->ring->count);
    run_tasks_beside(errand, take_turn,
                     &(struct progress){relay, turn_bytes, workers, turns_taken, &result}, turns,
                     workers);
    return result;
}
