/* The GPU's life: untried, then ready or absent, and retired if it fails for good. */
#include "runtime/device.h"

#include "base/error.h"
#include "base/locks.h"
#include "base/settings.h"
#include "runtime/cpu/threads.h"
#include "runtime/cuda/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

/* Like every lock in this folder, it is taken only in a process that may use the GPU. A child that
 * could have inherited one held finds the GPU absent first. */
static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic enum device_state state;
static _Atomic bool is_tried;
static bool is_inherited;
static char absence[512];

static struct {
    int gpu_id; /* that was last tried */
    bool succeeded;
    bool is_called_off;
    _Atomic bool needs_joining;
    pthread_t thread;
} start = {.gpu_id = -1};

static void forget_device_in_child(void)
{
    start.needs_joining = false;
    is_inherited = is_tried;
    if (!is_tried || state == DEVICE_ABSENT)
        return;
    snprintf(absence, sizeof absence, "a forked process cannot use its parent's GPU");
    state = DEVICE_ABSENT;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_device_in_child);
}

bool driver_is_inherited(void)
{
    return is_inherited;
}

enum device_state device_state(void)
{
    return state;
}

/* The caller holds the lock. */
static void start_once(void)
{
    if (start.gpu_id == settings.gpu_id)
        return;
    start.gpu_id = settings.gpu_id;
    start.succeeded = start_device() == GrB_SUCCESS;
    snprintf(absence, sizeof absence, "%s", start.succeeded ? "" : error_message());
}

static void *start_in_background(void *unused)
{
    threads_make_room(1);
    pthread_mutex_lock(&state_lock);
    if (!start.is_called_off && state == DEVICE_UNTRIED)
        start_once();
    pthread_mutex_unlock(&state_lock);
    threads_make_room(-1);
    return unused;
}

static void end_early_start(void *unused)
{
    (void)unused;
    if (!start.needs_joining)
        return;
    pthread_mutex_lock(&state_lock);
    start.is_called_off = true;
    pthread_mutex_unlock(&state_lock);
    if (atomic_exchange(&start.needs_joining, false))
        pthread_join(start.thread, NULL);
}

__attribute__((destructor)) static void end_early_start_at_exit(void)
{
    end_early_start(NULL);
}

void device_start_early(void)
{
    if (state != DEVICE_UNTRIED || atomic_exchange(&is_tried, true))
        return;
    start.needs_joining = start_quiet_thread(&start.thread, start_in_background, NULL);
    /* The exit handlers that the driver adds meanwhile would take it apart around the thread. */
    at_thread_end(end_early_start);
}

GrB_Info device_open(void)
{
    if (state == DEVICE_UNTRIED) {
        is_tried = true;
        pthread_mutex_lock(&state_lock);
        if (state == DEVICE_UNTRIED) {
            start_once();
            state = start.succeeded ? DEVICE_READY : DEVICE_ABSENT;
        }
        pthread_mutex_unlock(&state_lock);
    }
    return state == DEVICE_READY ? GrB_SUCCESS : fail(GxB_GPU_ERROR, "no usable GPU: %s", absence);
}

/* After a kernel's fault, a timeout or a hardware error, all work in the context fails until the
 * process ends. Each driver adds such errors, so they are told by asking again and not by a list.
 * A stream capture of the program's also fails every wait, but only while it lasts. */
static bool has_failed_for_good(void)
{
    int result = context_bind();
    if (result == CUDA_SUCCESS)
        result = driver.cuStreamSynchronize(NULL);
    return result != CUDA_SUCCESS && !is_capture_error(result);
}

static void retire(void)
{
    pthread_mutex_lock(&state_lock);
    if (state == DEVICE_READY) {
        snprintf(absence, sizeof absence, "it was retired after %s", error_message());
        state = DEVICE_RETIRED;
    }
    pthread_mutex_unlock(&state_lock);
}

GrB_Info device_report_loss(void)
{
    return fail(GxB_GPU_ERROR,
                "the data is lost, so free the object or overwrite it: its only copy was on the "
                "GPU, and %s",
                absence);
}

GrB_Info driver_check(int result, const char *doing)
{
    if (result == CUDA_SUCCESS)
        return GrB_SUCCESS;
    const char *cause = NULL;
    driver.cuGetErrorString(result, &cause);
    error_set("CUDA error %d while %s: %s", result, doing, cause ? cause : "unknown cause");
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return GrB_OUT_OF_MEMORY;
    if (state == DEVICE_READY && has_failed_for_good())
        retire();
    return GxB_GPU_ERROR;
}

/* The context stays, for the program may share it, and may start the library again. */
void device_close(void)
{
    end_early_start(NULL);
    if (state != DEVICE_READY)
        return;
    trimming_stop();
    if (context_enter() == CUDA_SUCCESS) {
        trim_pool();
        staging_free();
        exchange_free();
        mailbox_free();
    }
    device_leave();
}

GrB_Info device_wait(void)
{
    return QUEUE_CALL(driver.cuStreamSynchronize(queue_stream()), "running a kernel");
}

GrB_Info device_wait_for_all(void)
{
    return DRIVER_CALL(wait_for_all_queues(), "running a kernel");
}
