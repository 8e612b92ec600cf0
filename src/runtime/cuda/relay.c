/* A long copy, in which no thread waits for another: each has chunks of the ring to itself, and
 * takes the next turn when it is free. A thread that loses its core then holds up only its own
 * turn, and a download's fresh pages are cleared by all the threads at once. */
#include "runtime/cuda/staging.h"

#include "base/sizes.h"
#include "base/thresholds.h"
#include "runtime/cpu/threads.h"
#include "runtime/cuda/driver.h"

#include <string.h>

enum {
    RELAY_WHOLE_CHUNKS_BYTES = 256 << 20
}; /* halves were 10% faster at 128 MB, and 8% slower at 512 */

typedef int carry_function(char *to, const char *from, struct turn turn, void *stream);

struct relay {
    struct passage *passage;
    carry_function *carry;
    size_t turn_bytes;
    int workers;
    int *turns_taken; /* by each worker */
    _Atomic int *result;
};

static int carry_up(char *to, const char *from, struct turn turn, void *stream)
{
    int result = driver.cuEventSynchronize(turn.idle);
    if (result != CUDA_SUCCESS)
        return result;
    memcpy(turn.chunk, from, turn.bytes);
    return turn_send(turn, to, stream);
}

static int carry_down(char *to, const char *from, struct turn turn, void *stream)
{
    int result = turn_request(turn, from, stream);
    if (result == CUDA_SUCCESS)
        result = driver.cuEventSynchronize(turn.idle);
    if (result == CUDA_SUCCESS)
        memcpy(to, turn.chunk, turn.bytes);
    return result;
}

static void take_turn(const void *context, int64_t task, int worker)
{
    const struct relay *relay = context;
    struct passage *passage = relay->passage;
    int own_chunks = passage->ring->count / relay->workers;
    int chunk = worker * own_chunks + relay->turns_taken[worker]++ % own_chunks;
    size_t offset = (size_t)task * relay->turn_bytes;
    struct turn turn = turn_in(passage, chunk, offset, relay->turn_bytes);
    int result = context_enter();
    if (result == CUDA_SUCCESS)
        result = relay->carry(passage->to + offset, passage->from + offset, turn, passage->stream);
    device_leave();
    if (result != CUDA_SUCCESS)
        *relay->result = result;
    else
        passage->has_landed = true;
}

static int run_relay(struct passage *passage, carry_function *carry)
{
    _Atomic int result = CUDA_SUCCESS;
    int turns_taken[MOST_CHUNKS] = {0};
    size_t turn_bytes =
        passage->bytes < RELAY_WHOLE_CHUNKS_BYTES ? STAGING_CHUNK_BYTES / 2 : STAGING_CHUNK_BYTES;
    int workers = (int)smaller(thread_limit(), passage->ring->count);
    run_tasks(take_turn, &(struct relay){passage, carry, turn_bytes, workers, turns_taken, &result},
              divide_up((int64_t)passage->bytes, (int64_t)turn_bytes), workers);
    return result;
}

int relay_upload(struct passage *upload)
{
    return run_relay(upload, carry_up);
}

int relay_download(struct passage *download)
{
    return run_relay(download, carry_down);
}
