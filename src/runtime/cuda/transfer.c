/* Copies to, from and within the device. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/thresholds.h"
#include "runtime/cuda/queue.h"
#include "runtime/cuda/staging.h"

#include <pthread.h>
#include <string.h>

enum {
    RELAY_MIN_BYTES = 64 << 20
}; /* at 32 MB, a download into used pages took 1.8 times as long */

/* A ring pins 64 MB. A second is opened only for a copy that finds the first in use, and so on. */
enum { MOST_RINGS = 4 };

static pthread_mutex_t locks[MOST_RINGS];
static struct ring rings[MOST_RINGS];
static _Atomic bool has_open_ring;

/* The driver copies pageable memory at 10 GB/s, but a ring takes 20 ms to open. */
static bool is_staged(size_t bytes)
{
    return bytes >= (has_open_ring ? STAGED_COPY_MIN_BYTES / 8 : STAGED_COPY_MIN_BYTES);
}

void staging_free(void)
{
    has_open_ring = false;
    for (int k = 0; k < MOST_RINGS; k++) {
        pthread_mutex_lock(&locks[k]);
        ring_close(&rings[k]);
        pthread_mutex_unlock(&locks[k]);
    }
}

static int take_ring(void)
{
    for (int k = 0; k < MOST_RINGS; k++)
        if (pthread_mutex_trylock(&locks[k]) == 0)
            return k;
    pthread_mutex_lock(&locks[queue_number() % MOST_RINGS]);
    return queue_number() % MOST_RINGS;
}

static int send_all(struct passage *passage)
{
    int result = CUDA_SUCCESS;
    while (result == CUDA_SUCCESS && passage->begun < passage->bytes)
        result = passage_send(passage);
    return result;
}

static int relay_one(struct passage *passage, struct transfer transfer)
{
    struct relay relay = {passage->ring, passage->stream, passage->stream, &transfer, .count = 1};
    int result = relay_run(&relay, (struct errand){0});
    passage->has_landed = relay.has_landed;
    return result;
}

static int relay_upload(struct passage *upload)
{
    return relay_one(
        upload, (struct transfer){true, (char *)upload->from, upload->to, .bytes = upload->bytes});
}

static int relay_download(struct passage *download)
{
    return relay_one(download, (struct transfer){false, download->to, (char *)download->from,
                                                 .bytes = download->bytes});
}

static int staged(int (*copy)(struct passage *), struct passage *passage)
{
    int taken = take_ring();
    passage->ring = &rings[taken];
    passage->ring->count = MOST_CHUNKS;
    int result = ring_open(passage->ring);
    has_open_ring = result == CUDA_SUCCESS;
    if (result == CUDA_SUCCESS)
        result = copy(passage);
    pthread_mutex_unlock(&locks[taken]);
    return result;
}

static GrB_Info upload(void *device, const void *host, size_t bytes)
{
    if (is_staged(bytes))
        return driver_check(
            staged(bytes < RELAY_MIN_BYTES ? send_all : relay_upload,
                   &(struct passage){NULL, queue_stream(), device, host, .bytes = bytes}),
            "uploading");
    /* The driver has read pageable memory by the time it returns, but not memory that a user
     * pinned. A small copy passes through the stack, which spares it the wait. */
    char pageable[256];
    if (bytes <= sizeof pageable && bytes)
        host = memcpy(pageable, host, bytes);
    CHECK(driver_check(driver.cuMemcpyHtoDAsync_v2(device, host, bytes, queue_stream()),
                       "uploading"));
    return bytes <= sizeof pageable ? GrB_SUCCESS : device_wait();
}

static GrB_Info download(void *host, const void *device, size_t bytes)
{
    if (bytes <= MAILBOX_BYTES)
        return download_by_mail(host, device, bytes);
    if (is_staged(bytes)) {
        struct passage passage = {NULL, queue_stream(), host, device, .bytes = bytes};
        return passage_check(
            &passage, staged(bytes < RELAY_MIN_BYTES ? passage_receive : relay_download, &passage));
    }
    CHECK(driver_check(driver.cuMemcpyDtoHAsync_v2(host, device, bytes, queue_stream()),
                       "downloading"));
    return device_wait() == GrB_SUCCESS ? GrB_SUCCESS : GrB_PANIC;
}

GrB_Info device_upload(void *device, const void *host, size_t bytes)
{
    return IN_QUEUE(upload(device, host, bytes));
}

GrB_Info device_download(void *host, const void *device, size_t bytes)
{
    return IN_QUEUE(download(host, device, bytes));
}

GrB_Info device_copy(void *to, const void *from, size_t bytes)
{
    return QUEUE_CALL(driver.cuMemcpyDtoDAsync_v2(to, from, bytes, queue_stream()), "copying");
}

GrB_Info device_fill(void *to, int byte, size_t bytes)
{
    return QUEUE_CALL(driver.cuMemsetD8Async(to, (unsigned char)byte, bytes, queue_stream()),
                      "filling");
}
