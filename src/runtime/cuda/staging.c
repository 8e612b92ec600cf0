#include "runtime/cuda/staging.h"

#include "base/sizes.h"
#include "base/thresholds.h"
#include "runtime/cpu/threads.h"
#include "runtime/cuda/driver.h"

enum {
    STAGING_UNCACHED_MAX_BYTES = 64 << 20
}; /* uploads: 33 MB gain a third; a gigabyte loses 12% */

int ring_open(struct ring *ring)
{
    int result = CUDA_SUCCESS;
    trimming_note_ring();
    for (int k = 0; k < ring->count && result == CUDA_SUCCESS; k++)
        if (!ring->idle[k])
            result = driver.cuEventCreate(&ring->idle[k], CU_EVENT_DISABLE_TIMING);
    if (result != CUDA_SUCCESS || ring->chunks)
        return result;
    return driver.cuMemHostAlloc((void **)&ring->chunks,
                                 bytes_for(ring->count, STAGING_CHUNK_BYTES), 0);
}

void ring_close(struct ring *ring)
{
    for (int k = 0; k < ring->count && ring->idle[k]; k++) {
        driver.cuEventSynchronize(ring->idle[k]);
        driver.cuEventDestroy_v2(ring->idle[k]);
    }
    if (ring->chunks)
        driver.cuMemFreeHost(ring->chunks);
    *ring = (struct ring){.count = ring->count};
}

struct turn turn_in(const struct ring *ring, int chunk, size_t bytes)
{
    return (struct turn){bytes, ring->chunks + bytes_for(chunk, STAGING_CHUNK_BYTES),
                         ring->idle[chunk]};
}

int turn_send(struct turn turn, char *to, void *stream)
{
    int result = driver.cuMemcpyHtoDAsync_v2(to, turn.chunk, turn.bytes, stream);
    return result == CUDA_SUCCESS ? driver.cuEventRecord(turn.idle, stream) : result;
}

/* The chunk's last trip may have been an upload on another stream. */
int turn_request(struct turn turn, const char *from, void *stream)
{
    int result = driver.cuStreamWaitEvent(stream, turn.idle, 0);
    if (result == CUDA_SUCCESS)
        result = driver.cuMemcpyDtoHAsync_v2(turn.chunk, from, turn.bytes, stream);
    return result == CUDA_SUCCESS ? driver.cuEventRecord(turn.idle, stream) : result;
}

/* A copy's first turn is not hidden by the bus, so a short copy has short turns. */
static size_t turn_length(const struct passage *passage)
{
    return passage->bytes < 4 * (size_t)STAGING_CHUNK_BYTES ? STAGING_CHUNK_BYTES / 2
                                                            : STAGING_CHUNK_BYTES;
}

static struct turn turn_at(const struct passage *passage, size_t offset)
{
    size_t length = turn_length(passage);
    return turn_in(passage->ring, (int)(offset / length % (size_t)passage->ring->count),
                   passage->bytes - offset < length ? passage->bytes - offset : length);
}

int passage_send(struct passage *upload)
{
    size_t offset = upload->begun;
    struct turn turn = turn_at(upload, offset);
    int result = driver.cuEventSynchronize(turn.idle);
    if (result != CUDA_SUCCESS)
        return result;
    copy_on_all_threads(turn.chunk, upload->from + offset, turn.bytes,
                        upload->bytes < STAGING_UNCACHED_MAX_BYTES);
    upload->begun += turn.bytes;
    return turn_send(turn, upload->to + offset, upload->stream);
}

static int request(struct passage *download, size_t received, size_t end)
{
    size_t room = bytes_for(download->ring->count, turn_length(download));
    int result = CUDA_SUCCESS;
    while (result == CUDA_SUCCESS && download->begun < end && download->begun < received + room) {
        struct turn turn = turn_at(download, download->begun);
        if (download->begun + turn.bytes > end)
            break;
        result = turn_request(turn, download->from + download->begun, download->stream);
        download->begun += turn.bytes;
    }
    return result;
}

int passage_request(struct passage *download, size_t end)
{
    return request(download, 0, end);
}

int passage_receive(struct passage *download)
{
    for (size_t received = 0; received < download->bytes;) {
        struct turn turn = turn_at(download, received);
        int result = request(download, received, download->bytes);
        if (result == CUDA_SUCCESS)
            result = driver.cuEventSynchronize(turn.idle);
        if (result != CUDA_SUCCESS)
            return result;
        copy_on_all_threads(download->to + received, turn.chunk, turn.bytes, false);
        download->has_landed = true;
        received += turn.bytes;
    }
    return CUDA_SUCCESS;
}

GrB_Info passage_check(const struct passage *download, int result)
{
    GrB_Info info = driver_check(result, "downloading");
    return info != GrB_SUCCESS && download->has_landed ? GrB_PANIC : info;
}
