/* Copies to, from and within the device. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/thresholds.h"
#include "runtime/cuda/driver.h"
#include "runtime/cuda/staging.h"

#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct ring ring = {.count = MOST_CHUNKS};

void staging_free(void)
{
    ring_close(&ring);
}

static int send_all(struct passage *upload)
{
    int result = CUDA_SUCCESS;
    while (result == CUDA_SUCCESS && upload->begun < upload->bytes)
        result = passage_send(upload);
    return result;
}

static int staged(int (*copy)(struct passage *), void *to, const void *from, size_t bytes)
{
    pthread_mutex_lock(&lock);
    int result = ring_open(&ring);
    if (result == CUDA_SUCCESS)
        result = copy(&(struct passage){&ring, to, from, bytes, 0});
    pthread_mutex_unlock(&lock);
    return result;
}

GrB_Info device_upload(void *device, const void *host, size_t bytes)
{
    if (bytes >= STAGED_COPY_MIN_BYTES)
        return driver_check(
            staged(bytes < RELAY_MIN_BYTES ? send_all : relay_upload, device, host, bytes),
            "uploading");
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
        return driver_check(
            staged(bytes < RELAY_MIN_BYTES ? passage_receive : relay_download, host, device, bytes),
            "downloading");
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
