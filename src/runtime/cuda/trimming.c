/* Giving freed memory back to the driver, once Weft holds little of the most that it has held.
 *
 * Growing the pool again takes milliseconds, and when a block is freed nobody can tell whether a
 * loop is about to ask for it again. So a program's own frees trim the pool at once only until it
 * has regrown a couple of times, and a call's temporaries never do. The rest is left to a thread
 * that waits for the pool to go idle, trims it, frees the pinned rings, and ends. */
#include "runtime/device.h"

#include "base/locks.h"
#include "runtime/cuda/queue.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    TRIM_HELD_FRACTION = 4,   /* Weft holds little at a quarter of its peak */
    TRIM_MIN_BYTES = 4 << 20, /* below this, the small blocks kept for reuse are most of it */
    TRIM_MAX_REGROWTHS = 2,   /* all that a loop pays for */
    TRIM_IDLE_SECONDS = 1,    /* beside which the milliseconds of a regrowth hardly count */
    TRIM_RINGS_MAX_HELD_BYTES = 32 << 20, /* with more on the GPU, a large copy is likely */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    size_t most_held; /* since the latest trim */
    bool is_trimmed;  /* and has not grown since */
    int regrowths;    /* since it was last idle */
    bool is_busy;
} pool;

static struct {
    pthread_t thread;
    pthread_cond_t stop;
    bool needs_joining;
    bool is_running;
    bool is_barred;
    bool is_stopped_at_exit;
} watcher = {.stop = PTHREAD_COND_INITIALIZER};

static bool holds_little(void)
{
    size_t held = device_bytes_in_use();
    return held <= pool.most_held / TRIM_HELD_FRACTION && pool.most_held - held >= TRIM_MIN_BYTES;
}

/* The driver counts a block as free only once the host has waited for its stream. */
void trim_pool(void)
{
    spares_free(NULL);
    wait_for_all_queues();
    driver.cuMemPoolTrimTo(driver.pool, 0);
    pthread_mutex_lock(&lock);
    pool.most_held = device_bytes_in_use();
    pool.is_trimmed = true;
    pthread_mutex_unlock(&lock);
}

/* The program may be capturing a graph, which these calls would spoil unless the thread's mode is
 * relaxed. If the capture ties up the default stream, they must be put off: that returns false. */
static bool give_back(bool trims, bool frees_rings)
{
    int mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    int status = 0;
    int result = context_enter();
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    if (result == CUDA_SUCCESS)
        result = driver.cuStreamIsCapturing(NULL, &status);
    if (result == CUDA_SUCCESS && frees_rings) {
        staging_free();
        exchange_free();
    }
    if (result == CUDA_SUCCESS && trims)
        trim_pool();
    driver.cuThreadExchangeStreamCaptureMode(&mode);
    device_leave();
    return !is_capture_error(result);
}

static bool stays_idle(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += TRIM_IDLE_SECONDS;
    pool.is_busy = false;
    while (!watcher.is_barred && pthread_cond_timedwait(&watcher.stop, &lock, &deadline) == 0)
        continue;
    return !pool.is_busy && !watcher.is_barred;
}

static void *watch(void *unused)
{
    pthread_mutex_lock(&lock);
    for (bool is_done = false; !is_done && !watcher.is_barred;) {
        if (!stays_idle())
            continue;
        bool trims = holds_little();
        pthread_mutex_unlock(&lock);
        is_done = device_state() != DEVICE_READY ||
                  give_back(trims, device_bytes_in_use() < TRIM_RINGS_MAX_HELD_BYTES);
        pthread_mutex_lock(&lock);
        is_done = is_done && !pool.is_busy;
    }
    pool.is_trimmed = false;
    pool.regrowths = 0;
    watcher.is_running = false;
    pthread_mutex_unlock(&lock);
    return unused;
}

static void stop_watcher(bool for_good)
{
    pthread_mutex_lock(&lock);
    bool needs_joining = watcher.needs_joining;
    watcher.needs_joining = false;
    watcher.is_barred = true;
    pthread_cond_signal(&watcher.stop);
    pthread_mutex_unlock(&lock);
    if (needs_joining)
        pthread_join(watcher.thread, NULL);
    pthread_mutex_lock(&lock);
    watcher.is_barred = for_good;
    pthread_mutex_unlock(&lock);
}

void trimming_stop(void)
{
    stop_watcher(false);
}

/* It also runs when the library is unloaded, and in either case before the driver shuts down. */
static void stop_at_exit(void)
{
    if (!driver_is_inherited())
        stop_watcher(true);
}

static void ensure_watcher(void)
{
    if (watcher.is_running || watcher.is_barred)
        return;
    if (watcher.needs_joining)
        pthread_join(watcher.thread, NULL);
    if (!watcher.is_stopped_at_exit)
        watcher.is_stopped_at_exit = atexit(stop_at_exit) == 0;
    watcher.is_running = start_quiet_thread(&watcher.thread, watch, NULL);
    watcher.needs_joining = watcher.is_running;
}

void trimming_note_allocation(size_t held)
{
    pthread_mutex_lock(&lock);
    pool.most_held = held > pool.most_held ? held : pool.most_held;
    pool.regrowths += pool.is_trimmed;
    pool.is_trimmed = false;
    pool.is_busy = true;
    pthread_mutex_unlock(&lock);
}

void trimming_note_free(void)
{
    pthread_mutex_lock(&lock);
    bool is_due = holds_little();
    bool may_wait = !context_is_entered() && !queue_is_the_programs();
    bool trims = is_due && may_wait && pool.regrowths < TRIM_MAX_REGROWTHS;
    pool.is_busy = true;
    if (is_due)
        ensure_watcher();
    pthread_mutex_unlock(&lock);
    if (trims)
        give_back(true, false);
}

void trimming_note_ring(void)
{
    pthread_mutex_lock(&lock);
    pool.is_busy = true;
    ensure_watcher();
    pthread_mutex_unlock(&lock);
}
