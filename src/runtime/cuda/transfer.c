/* Copies to, from and within the device. The driver moves pageable memory at a tenth of the bus's
 * speed, so large copies pass through a ring of pinned chunks: the threads copy one chunk together
 * while others are on the bus. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/sizes.h"
#include "base/thresholds.h"
#include "runtime/cpu/threads.h"
#include "runtime/cuda/driver.h"

#include <pthread.h>
#include <string.h>

enum { RING = 4 };

static struct {
    pthread_mutex_t lock;
    char *chunks;
    void *idle[RING]; /* events: the chunk's last trip on the bus has ended */
} staging = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int staging_create(void)
{
    int result = CUDA_SUCCESS;
    for (int k = 0; k < RING && result == CUDA_SUCCESS; k++)
        if (!staging.idle[k])
            result = driver.cuEventCreate(&staging.idle[k], CU_EVENT_DISABLE_TIMING);
    if (result != CUDA_SUCCESS)
        return result;
    return driver.cuMemHostAlloc((void **)&staging.chunks, (size_t)RING * STAGING_CHUNK_BYTES, 0);
}

void staging_free(void)
{
    for (int k = 0; k < RING; k++)
        if (staging.idle[k])
            driver.cuEventDestroy_v2(staging.idle[k]);
    if (staging.chunks)
        driver.cuMemFreeHost(staging.chunks);
    memset(staging.idle, 0, sizeof staging.idle);
    staging.chunks = NULL;
}

/* The part of a copy that one chunk carries. */
struct turn {
    size_t offset;
    size_t bytes; /* 0 past the end */
    char *chunk;
    void *idle;
};

static struct turn turn_of(size_t bytes, int64_t number)
{
    int64_t even = power_of_two_above((int64_t)bytes / STAGING_TURNS_WANTED);
    int64_t length = smaller(larger(even, STAGED_COPY_MIN_BYTES / 2), STAGING_CHUNK_BYTES);
    int64_t left = larger(0, (int64_t)bytes - number * length);
    return (struct turn){(size_t)(number * length), (size_t)smaller(left, length),
                         staging.chunks + number % RING * STAGING_CHUNK_BYTES,
                         staging.idle[number % RING]};
}

static int send_turn(char *device, const char *host, struct turn turn)
{
    int result = driver.cuEventSynchronize(turn.idle);
    if (result != CUDA_SUCCESS)
        return result;
    copy_on_all_threads(turn.chunk, host + turn.offset, turn.bytes);
    result = driver.cuMemcpyHtoDAsync_v2(device + turn.offset, turn.chunk, turn.bytes, NULL);
    return result == CUDA_SUCCESS ? driver.cuEventRecord(turn.idle, NULL) : result;
}

static int upload_in_turns(char *device, const char *host, size_t bytes)
{
    int result = CUDA_SUCCESS;
    for (int64_t k = 0; result == CUDA_SUCCESS && turn_of(bytes, k).bytes; k++)
        result = send_turn(device, host, turn_of(bytes, k));
    return result;
}

static int request_turn(const char *device, struct turn turn)
{
    if (!turn.bytes)
        return CUDA_SUCCESS;
    int result = driver.cuMemcpyDtoHAsync_v2(turn.chunk, device + turn.offset, turn.bytes, NULL);
    return result == CUDA_SUCCESS ? driver.cuEventRecord(turn.idle, NULL) : result;
}

static int download_in_turns(char *host, const char *device, size_t bytes)
{
    int result = CUDA_SUCCESS;
    for (int k = 0; result == CUDA_SUCCESS && k < RING; k++)
        result = request_turn(device, turn_of(bytes, k));
    for (int64_t k = 0; result == CUDA_SUCCESS && turn_of(bytes, k).bytes; k++) {
        struct turn turn = turn_of(bytes, k);
        result = driver.cuEventSynchronize(turn.idle);
        if (result != CUDA_SUCCESS)
            break;
        copy_on_all_threads(host + turn.offset, turn.chunk, turn.bytes);
        result = request_turn(device, turn_of(bytes, k + RING));
    }
    return result;
}

static int staged(int (*copy)(char *, const char *, size_t), void *to, const void *from,
                  size_t bytes)
{
    pthread_mutex_lock(&staging.lock);
    int result = driver.cuCtxSetCurrent(driver.context);
    if (result == CUDA_SUCCESS && !staging.chunks)
        result = staging_create();
    if (result == CUDA_SUCCESS)
        result = copy(to, from, bytes);
    pthread_mutex_unlock(&staging.lock);
    return result;
}

GrB_Info device_upload(void *device, const void *host, size_t bytes)
{
    if (bytes >= STAGED_COPY_MIN_BYTES)
        return driver_check(staged(upload_in_turns, device, host, bytes), "uploading");
    /* The driver has read pageable memory by the time it returns, but not memory that a user
     * pinned. A small copy passes through the stack, which spares it the wait. */
    char pageable[256];
    if (bytes <= sizeof pageable && bytes)
        host = memcpy(pageable, host, bytes);
    CHECK(driver_check(driver.cuMemcpyHtoDAsync_v2(device, host, bytes, NULL), "uploading"));
    return bytes <= sizeof pageable ? GrB_SUCCESS : device_wait();
}

GrB_Info device_download(void *host, const void *device, size_t bytes)
{
    CHECK(device_open());
    if (bytes <= MAILBOX_BYTES)
        return download_by_mail(host, device, bytes);
    if (bytes >= STAGED_COPY_MIN_BYTES)
        return driver_check(staged(download_in_turns, host, device, bytes), "downloading");
    CHECK(driver_check(driver.cuMemcpyDtoHAsync_v2(host, device, bytes, NULL), "downloading"));
    return device_wait();
}

GrB_Info device_copy(void *to, const void *from, size_t bytes)
{
    return driver_check(driver.cuMemcpyDtoDAsync_v2(to, from, bytes, NULL), "copying");
}

GrB_Info device_fill(void *to, int byte, size_t bytes)
{
    return driver_check(driver.cuMemsetD8Async(to, (unsigned char)byte, bytes, NULL), "filling");
}
