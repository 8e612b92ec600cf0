/* Uploading an array, computing on it and downloading the result, all at once. It has rings of its
 * own, for the computation may need the one that other copies use. */
#include "runtime/device.h"

#include "base/error.h"
#include "runtime/cuda/queue.h"
#include "runtime/cuda/staging.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ring outward = {.count = MOST_CHUNKS / 4};
static struct ring homeward = {.count = MOST_CHUNKS};
static void *outward_stream;
static void *homeward_stream;

static int open_way(struct ring *ring, void **stream)
{
    int result = *stream ? CUDA_SUCCESS : driver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING);
    return result == CUDA_SUCCESS ? ring_open(ring) : result;
}

static void close_way(struct ring *ring, void **stream)
{
    ring_close(ring);
    if (*stream)
        driver.cuStreamDestroy_v2(*stream);
    *stream = NULL;
}

void exchange_free(void)
{
    pthread_mutex_lock(&lock);
    close_way(&outward, &outward_stream);
    close_way(&homeward, &homeward_stream);
    pthread_mutex_unlock(&lock);
}

static GrB_Info exchange_in_turns(const struct exchange *exchange)
{
    struct passage upload = {&outward, outward_stream, exchange->device_in, exchange->host_in,
                             .bytes = exchange->in_bytes};
    struct passage download = {&homeward, homeward_stream, exchange->host_out, exchange->device_out,
                               .bytes = exchange->out_bytes};
    CHECK(stream_follow_queue(outward_stream));
    while (upload.begun < upload.bytes) {
        size_t made = 0;
        CHECK(driver_check(passage_send(&upload), "uploading"));
        CHECK(queue_follow_stream(outward_stream));
        CHECK(exchange->advance(exchange->context, upload.begun, &made));
        CHECK(stream_follow_queue(homeward_stream));
        CHECK(driver_check(passage_request(&download, made), "downloading"));
    }
    return passage_check(&download, passage_receive(&download));
}

static GrB_Info exchange_alone(const struct exchange *exchange)
{
    pthread_mutex_lock(&lock);
    int result = open_way(&outward, &outward_stream);
    if (result == CUDA_SUCCESS)
        result = open_way(&homeward, &homeward_stream);
    GrB_Info info = driver_check(result, "preparing to copy");
    if (info == GrB_SUCCESS && (info = exchange_in_turns(exchange)) != GrB_SUCCESS) {
        /* The caller is about to free what may still be on the bus. */
        driver.cuStreamSynchronize(outward_stream);
        driver.cuStreamSynchronize(homeward_stream);
    }
    pthread_mutex_unlock(&lock);
    return info;
}

GrB_Info device_exchange(const struct exchange *exchange)
{
    return IN_QUEUE(exchange_alone(exchange));
}
