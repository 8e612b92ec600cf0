/* Results of a few bytes, through the current queue's mailbox. */
#include "runtime/device.h"

#include "base/error.h"
#include "runtime/cuda/queue.h"

#include <pthread.h>
#include <string.h>

enum { POLLS = 1 << 18 }; /* about 0.1 ms, after which waking from a wait hardly matters */

/* One allocation holds them all, since pinning memory may wait for the whole GPU. */
static struct spaced_mailbox {
    struct mailbox mailbox;
    char gap[128 - sizeof(struct mailbox) % 128]; /* so that no two share a cache line */
} * _Atomic mailboxes;

static pthread_mutex_t allocating = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t in_use[MOST_QUEUES]; /* for threads that share a queue */

void mailbox_free(void)
{
    if (mailboxes)
        driver.cuMemFreeHost(mailboxes);
    mailboxes = NULL;
}

static int allocate_mailboxes(void)
{
    void *block = NULL;
    int result = CUDA_SUCCESS;
    pthread_mutex_lock(&allocating);
    if (!mailboxes)
        result = driver.cuMemHostAlloc(&block, MOST_QUEUES * sizeof(struct spaced_mailbox),
                                       CU_MEMHOSTALLOC_DEVICEMAP);
    if (result == CUDA_SUCCESS && block)
        mailboxes = block;
    pthread_mutex_unlock(&allocating);
    return result;
}

static bool arrives_soon(const struct mailbox *mailbox)
{
    for (int polls = 0; polls < POLLS; polls++)
        if (__atomic_load_n(&mailbox->is_full, __ATOMIC_ACQUIRE))
            return true;
    return false;
}

static GrB_Info receive(void *host, size_t bytes, mail_sender *send, const void *context)
{
    if (!mailboxes)
        CHECK(driver_check(allocate_mailboxes(), "allocating a mailbox"));
    struct mailbox *mailbox = &mailboxes[queue_number()].mailbox;
    pthread_mutex_lock(&in_use[queue_number()]);
    mailbox->number = queue_number();
    __atomic_store_n(&mailbox->is_full, 0, __ATOMIC_SEQ_CST);
    GrB_Info info = send(mailbox, context);
    /* After a fault nothing arrives, and it is the wait that reports it. */
    if (info == GrB_SUCCESS && !arrives_soon(mailbox))
        info = device_wait();
    if (info == GrB_SUCCESS)
        memcpy(host, mailbox->bytes, bytes);
    pthread_mutex_unlock(&in_use[queue_number()]);
    return info;
}

GrB_Info device_receive(void *host, size_t bytes, mail_sender *send, const void *context)
{
    return IN_QUEUE(receive(host, bytes, send, context));
}

struct items {
    void *address;
    int count;
};

static GrB_Info post_bytes(struct mailbox *mailbox, const void *context)
{
    const struct items *bytes = context;
    return driver_check(driver.weft_cub_post(mailbox, bytes->address, bytes->count, queue_stream()),
                        "running a kernel");
}

GrB_Info download_by_mail(void *host, const void *device, size_t bytes)
{
    return receive(host, bytes, post_bytes, &(struct items){(void *)device, (int)bytes});
}

static GrB_Info scan_and_post(struct mailbox *mailbox, const void *context)
{
    const struct items *numbers = context;
    return driver_check(
        driver.weft_cub_scan_short(numbers->address, numbers->count, mailbox, queue_stream()),
        "scanning");
}

GrB_Info device_scan_short(int64_t *numbers, int count, int64_t *total)
{
    struct items items = {numbers, count};
    return total ? device_receive(total, sizeof *total, scan_and_post, &items)
                 : IN_QUEUE(scan_and_post(NULL, &items));
}
