/* Uploading, computing and downloading, all at once. The copies have streams and rings of their
 * own, for the computation may need the ring that other copies use. */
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

static int open_stream(void **stream)
{
    return *stream ? CUDA_SUCCESS : driver.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING);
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
    CHECK(driver_check(ring_open(&outward), "preparing to copy"));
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

/* The larger ring serves both ways. */
static GrB_Info relay_both_ways(struct errand errand, const struct transfer *transfers, int count)
{
    struct relay relay = {&homeward, outward_stream, homeward_stream, transfers, .count = count};
    CHECK(stream_follow_queue(outward_stream));
    CHECK(stream_follow_queue(homeward_stream));
    CHECK(driver_check(relay_run(&relay, errand), "copying"));
    return queue_follow_stream(outward_stream);
}

/* It needs end_copying, even if it fails. */
static GrB_Info begin_copying(void)
{
    pthread_mutex_lock(&lock);
    int result = open_stream(&outward_stream);
    if (result == CUDA_SUCCESS)
        result = open_stream(&homeward_stream);
    return driver_check(result == CUDA_SUCCESS ? ring_open(&homeward) : result,
                        "preparing to copy");
}

/* After a failure, the caller is about to free what may still be on the bus. */
static GrB_Info end_copying(GrB_Info info)
{
    if (info != GrB_SUCCESS && homeward_stream) {
        driver.cuStreamSynchronize(outward_stream);
        driver.cuStreamSynchronize(homeward_stream);
    }
    pthread_mutex_unlock(&lock);
    return info;
}

static GrB_Info exchange_alone(const struct exchange *exchange)
{
    GrB_Info info = begin_copying();
    return end_copying(info == GrB_SUCCESS ? exchange_in_turns(exchange) : info);
}

static GrB_Info transfer_alone(struct errand errand, const struct transfer *transfers, int count)
{
    GrB_Info info = begin_copying();
    return end_copying(info == GrB_SUCCESS ? relay_both_ways(errand, transfers, count) : info);
}

GrB_Info device_exchange(const struct exchange *exchange)
{
    return IN_QUEUE(exchange_alone(exchange));
}

GrB_Info device_transfer_beside(struct errand errand, const struct transfer *transfers, int count)
{
    return IN_QUEUE(transfer_alone(errand, transfers, count));
}
