/* Copies to, from and within the device. The driver moves pageable memory at a tenth of the bus's
 * speed, so large copies are staged: each thread fills one pinned chunk while its other is sent. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/sizes.h"
#include "base/thresholds.h"
#include "runtime/cpu/threads.h"
#include "runtime/cuda/driver.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { MAX_STAGERS = 16 };

static struct {
    pthread_mutex_t lock;
    char *chunks;
    void *idle[MAX_STAGERS][2]; /* events: the chunk's last copy has ended */
} staging = {.lock = PTHREAD_MUTEX_INITIALIZER};

struct staged_copy {
    char *to;
    const char *from;
    size_t bytes;
    int stagers;
    atomic_int *result;
};

static int staging_create(void)
{
    int result = CUDA_SUCCESS;
    for (int k = 0; k < 2 * MAX_STAGERS && result == CUDA_SUCCESS; k++)
        if (!staging.idle[k / 2][k % 2])
            result = driver.cuEventCreate(&staging.idle[k / 2][k % 2], CU_EVENT_DISABLE_TIMING);
    if (result != CUDA_SUCCESS)
        return result;
    return driver.cuMemHostAlloc((void **)&staging.chunks,
                                 (size_t)2 * MAX_STAGERS * STAGING_CHUNK_BYTES, 0);
}

void staging_free(void)
{
    for (int k = 0; k < 2 * MAX_STAGERS; k++)
        if (staging.idle[k / 2][k % 2])
            driver.cuEventDestroy_v2(staging.idle[k / 2][k % 2]);
    if (staging.chunks)
        driver.cuMemFreeHost(staging.chunks);
    memset(staging.idle, 0, sizeof staging.idle);
    staging.chunks = NULL;
}

/* The part of a copy that a stager handles on one of its turns. */
struct turn {
    size_t offset;
    size_t bytes; /* 0 past the end */
    char *chunk;
    void *idle;
};

static struct turn turn_of(const struct staged_copy *copy, int64_t stager, int64_t turn)
{
    int64_t offset = (turn * copy->stagers + stager) * STAGING_CHUNK_BYTES;
    int64_t bytes = larger(0, smaller(STAGING_CHUNK_BYTES, (int64_t)copy->bytes - offset));
    return (struct turn){(size_t)offset, (size_t)bytes,
                         staging.chunks + (2 * stager + turn % 2) * STAGING_CHUNK_BYTES,
                         staging.idle[stager][turn % 2]};
}

static void note(const struct staged_copy *copy, int result)
{
    if (result != CUDA_SUCCESS)
        *copy->result = result;
}

static void stage_upload(const void *context, int64_t stager, int worker)
{
    (void)worker;
    const struct staged_copy *copy = context;
    note(copy, driver.cuCtxSetCurrent(driver.context));
    for (int64_t k = 0; turn_of(copy, stager, k).bytes; k++) {
        struct turn turn = turn_of(copy, stager, k);
        note(copy, driver.cuEventSynchronize(turn.idle));
        memcpy(turn.chunk, copy->from + turn.offset, turn.bytes);
        note(copy,
             driver.cuMemcpyHtoDAsync_v2(copy->to + turn.offset, turn.chunk, turn.bytes, NULL));
        note(copy, driver.cuEventRecord(turn.idle, NULL));
    }
}

static void request_chunk(const struct staged_copy *copy, struct turn turn)
{
    if (!turn.bytes)
        return;
    note(copy, driver.cuMemcpyDtoHAsync_v2(turn.chunk, copy->from + turn.offset, turn.bytes, NULL));
    note(copy, driver.cuEventRecord(turn.idle, NULL));
}

static void stage_download(const void *context, int64_t stager, int worker)
{
    (void)worker;
    const struct staged_copy *copy = context;
    note(copy, driver.cuCtxSetCurrent(driver.context));
    request_chunk(copy, turn_of(copy, stager, 0));
    for (int64_t k = 0; turn_of(copy, stager, k).bytes; k++) {
        struct turn turn = turn_of(copy, stager, k);
        request_chunk(copy, turn_of(copy, stager, k + 1));
        note(copy, driver.cuEventSynchronize(turn.idle));
        memcpy(copy->to + turn.offset, turn.chunk, turn.bytes);
    }
}

static int staged(task_function *stage, void *to, const void *from, size_t bytes)
{
    int stagers = (int)smaller(smaller(MAX_STAGERS, thread_limit()),
                               divide_up((int64_t)bytes, STAGING_CHUNK_BYTES));
    pthread_mutex_lock(&staging.lock);
    atomic_int result = staging.chunks ? CUDA_SUCCESS : staging_create();
    struct staged_copy copy = {to, from, bytes, stagers, &result};
    if (result == CUDA_SUCCESS)
        run_tasks(stage, &copy, stagers, stagers);
    pthread_mutex_unlock(&staging.lock);
    return result;
}

GrB_Info device_upload(void *device, const void *host, size_t bytes)
{
    if (bytes >= STAGED_COPY_MIN_BYTES)
        return driver_check(staged(stage_upload, device, host, bytes), "uploading");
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
        return driver_check(staged(stage_download, host, device, bytes), "downloading");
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
