/* Device memory: plain, pooled, and counted against the user's limit.
 *
 * A small call makes about as many allocations as launches, and the driver's pool takes nearly as
 * long for each. So small blocks come in powers of two, and freed ones are kept as spares. A spare
 * belongs to one queue, on which it is safe to use again at once.
 *
 * The pool is 25 times slower when many streams use it, and makes them wait for each other. So a
 * queue other than the first also keeps its last few larger blocks, for a call of the same sizes.
 */
#include "runtime/device.h"

#include "base/error.h"
#include "base/settings.h"
#include "base/sizes.h"
#include "runtime/cuda/queue.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    SMALLEST_SPARE_BYTES = 512,
    SPARE_MAX_BITS = 20,   /* of a block's size; with more bytes, kernels outlast the pool's work */
    SPARES_OF_A_SIZE = 16, /* 32 MB for a queue at the most */
    NO_CLASS = -1,
    LARGE_SPARE_MAX_BYTES = 8 << 20,
    LARGE_SPARES = 8,
};

struct large_spare {
    void *block;
    size_t bytes;
};

static atomic_size_t in_use;
static atomic_size_t peak;
static _Thread_local size_t refused_total;
static bool keeps_spares;

static struct spares {
    pthread_mutex_t lock;
    int counts[SPARE_MAX_BITS + 1];
    int large_count;
    void *blocks[SPARE_MAX_BITS + 1][SPARES_OF_A_SIZE];
    struct large_spare large[LARGE_SPARES]; /* the oldest first */
} spares_of[MOST_QUEUES];

void spares_start(void)
{
    keeps_spares = !settings.exact_memory;
}

void spares_free(void *stream)
{
    for (int number = 0; number < MOST_QUEUES; number++) {
        struct spares *spares = &spares_of[number];
        pthread_mutex_lock(&spares->lock);
        uint64_t awaited = (uint64_t)1 << number;
        for (int size_class = 0; size_class <= SPARE_MAX_BITS; size_class++) {
            for (int *count = &spares->counts[size_class]; *count; awaited = 0) {
                follow_queues(stream, awaited);
                driver.cuMemFreeAsync(spares->blocks[size_class][--*count], stream);
            }
        }
        for (; spares->large_count; awaited = 0) {
            follow_queues(stream, awaited);
            driver.cuMemFreeAsync(spares->large[--spares->large_count].block, stream);
        }
        pthread_mutex_unlock(&spares->lock);
    }
}

static int class_of(size_t bytes)
{
    if (!keeps_spares || bytes > (size_t)1 << SPARE_MAX_BITS)
        return NO_CLASS;
    return index_bits(larger(SMALLEST_SPARE_BYTES, (int64_t)bytes));
}

static bool take_spare(void **block, int size_class)
{
    struct spares *spares = &spares_of[queue_number()];
    pthread_mutex_lock(&spares->lock);
    bool found = spares->counts[size_class] > 0;
    if (found)
        *block = spares->blocks[size_class][--spares->counts[size_class]];
    pthread_mutex_unlock(&spares->lock);
    return found;
}

static bool keep_spare(void *block, int size_class)
{
    struct spares *spares = &spares_of[queue_number()];
    pthread_mutex_lock(&spares->lock);
    bool has_room = spares->counts[size_class] < SPARES_OF_A_SIZE;
    if (has_room)
        spares->blocks[size_class][spares->counts[size_class]++] = block;
    pthread_mutex_unlock(&spares->lock);
    return has_room;
}

static bool may_be_large_spare(size_t bytes)
{
    return keeps_spares && queue_number() > 0 && class_of(bytes) == NO_CLASS &&
           bytes <= LARGE_SPARE_MAX_BYTES;
}

static void *remove_large_spare(struct spares *spares, int at)
{
    void *block = spares->large[at].block;
    for (spares->large_count--; at < spares->large_count; at++)
        spares->large[at] = spares->large[at + 1];
    return block;
}

static bool take_large_spare(void **block, size_t bytes)
{
    struct spares *spares = &spares_of[queue_number()];
    pthread_mutex_lock(&spares->lock);
    int at = spares->large_count - 1;
    while (at >= 0 && spares->large[at].bytes != bytes)
        at--;
    if (at >= 0)
        *block = remove_large_spare(spares, at);
    pthread_mutex_unlock(&spares->lock);
    return at >= 0;
}

/* Returns the block whose place it has taken, or NULL. */
static void *keep_large_spare(void *block, size_t bytes)
{
    struct spares *spares = &spares_of[queue_number()];
    pthread_mutex_lock(&spares->lock);
    void *oldest = spares->large_count == LARGE_SPARES ? remove_large_spare(spares, 0) : NULL;
    spares->large[spares->large_count++] = (struct large_spare){block, bytes};
    pthread_mutex_unlock(&spares->lock);
    return oldest;
}

static GrB_Info refuse(size_t bytes)
{
    spares_free(queue_stream());
    refused_total = bytes + in_use < bytes ? SIZE_MAX : bytes + in_use;
    return fail(GrB_OUT_OF_MEMORY,
                "out of GPU memory: could not allocate %zu bytes beside the %zu in use", bytes,
                (size_t)in_use);
}

static GrB_Info allocate(void **block, size_t bytes)
{
    size_t limit = settings.device_memory_limit ? settings.device_memory_limit : (size_t)1 << 44;
    if (bytes > limit || in_use > limit - bytes)
        return refuse(bytes);
    int size_class = class_of(bytes);
    if (size_class != NO_CLASS && take_spare(block, size_class))
        return GrB_SUCCESS;
    if (may_be_large_spare(bytes) && take_large_spare(block, bytes)) {
        trimming_note_allocation(in_use + bytes);
        return GrB_SUCCESS;
    }
    /* Atomics on one-byte values touch the whole word around them. */
    size_t whole_words = bytes ? (bytes + 3) / 4 * 4 : 4;
    size_t padded = size_class == NO_CLASS ? whole_words : (size_t)1 << size_class;
    int result = driver.cuMemAllocFromPoolAsync(block, padded, driver.pool, queue_stream());
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return refuse(bytes);
    CHECK(driver_check(result, "allocating"));
    trimming_note_allocation(in_use + bytes);
    return GrB_SUCCESS;
}

GrB_Info device_allocate(void **block, size_t bytes)
{
    CHECK(IN_QUEUE(allocate(block, bytes)));
    size_t now = atomic_fetch_add(&in_use, bytes) + bytes;
    if (now > peak)
        peak = now;
    return GrB_SUCCESS;
}

/* Returns whether it is one that trimming counts. */
static bool release(void *block, size_t bytes, uint64_t users)
{
    /* The program may be capturing a graph on its stream, and a free cannot fail. */
    if (queue_open() != CUDA_SUCCESS)
        queue_open_own();
    follow_queues(queue_stream(), users & ~((uint64_t)1 << queue_number()));
    int size_class = class_of(bytes);
    if (size_class != NO_CLASS && keep_spare(block, size_class))
        return false;
    if (may_be_large_spare(bytes))
        block = keep_large_spare(block, bytes);
    if (block)
        driver.cuMemFreeAsync(block, queue_stream());
    return true;
}

void device_free(void *block, size_t bytes, uint64_t users)
{
    in_use -= bytes;
    if (device_state() != DEVICE_READY)
        return;
    bool is_counted = context_enter() == CUDA_SUCCESS && release(block, bytes, users);
    device_leave();
    if (is_counted)
        trimming_note_free();
}

size_t device_refused_total(void)
{
    return refused_total;
}

size_t device_capacity(void)
{
    size_t all = device_facts()->memory_bytes;
    size_t limit = settings.device_memory_limit;
    return limit && limit < all ? limit : all;
}

size_t device_bytes_in_use(void)
{
    return in_use;
}

size_t device_peak_bytes(bool reset)
{
    return reset ? atomic_exchange(&peak, in_use) : peak;
}
