/* What each of the driver's calls goes through: its context, its faults, and errors that stick. */
#include "stand_in.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { INVALID_VALUE = 1, INVALID_DEVICE = 101, LAUNCH_FAILED = 719 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int64_t contexts;
static _Atomic int64_t threads_with_context;
static char primary_contexts[GPUS];
static bool is_inherited;
static _Thread_local void *current_context;
static _Thread_local bool faulted;
static _Thread_local char message[4096];

static struct {
    int error;
    int64_t calls_left;
    bool counts_only_launches;
    bool has_struck;
} doom;

int64_t weft_simt_contexts(void)
{
    return contexts;
}

int64_t weft_simt_threads_with_context(void)
{
    return threads_with_context;
}

static void arm_doom(int error, int64_t skipped, bool counts_only_launches)
{
    pthread_mutex_lock(&lock);
    doom.error = error;
    doom.calls_left = skipped;
    doom.counts_only_launches = counts_only_launches;
    pthread_mutex_unlock(&lock);
}

void weft_simt_fail_from_launch(int error, int64_t skipped)
{
    arm_doom(error, skipped, true);
}

void weft_simt_fail_from_call(int error, int64_t skipped)
{
    arm_doom(error, skipped, false);
}

bool fault(const char *format, ...)
{
    if (faulted)
        return false;
    faulted = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "GPU stand-in: %s\n", message);
    return false;
}

static void note_fork(void)
{
    is_inherited = true;
}

/* It ends the process, since nobody looks at what some calls return. */
void forbid_child(void)
{
    if (is_inherited) {
        fault("a forked process calls its parent's driver");
        abort();
    }
}

static bool begin(bool is_launch)
{
    forbid_child();
    pthread_mutex_lock(&lock);
    if (doom.error && (is_launch || !doom.counts_only_launches) && doom.calls_left-- == 0)
        doom.has_struck = true;
    if (current_context != primary_contexts)
        return fault("this thread has %s",
                     current_context ? "another GPU's context" : "no current context");
    return !doom.has_struck;
}

bool call_begin(void)
{
    return begin(false);
}

bool launch_begin(void)
{
    return begin(true);
}

int call_end_unheeded(void)
{
    int result = doom.has_struck ? doom.error : faulted ? LAUNCH_FAILED : CUDA_SUCCESS;
    pthread_mutex_unlock(&lock);
    return result;
}

int call_end(void)
{
    int result = call_end_unheeded();
    faulted = false;
    return result;
}

int cuInit(unsigned flags)
{
    static atomic_flag is_started = ATOMIC_FLAG_INIT;
    forbid_child();
    if (!atomic_flag_test_and_set(&is_started))
        pthread_atfork(NULL, NULL, note_fork);
    return flags ? INVALID_VALUE : CUDA_SUCCESS;
}

int cuGetErrorString(int error, const char **text)
{
    *text = doom.has_struck                     ? "the GPU has failed for good"
            : error == LAUNCH_FAILED            ? message
            : error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory"
            : error == INVALID_DEVICE           ? "invalid device ordinal"
                                                : "invalid argument";
    return CUDA_SUCCESS;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return ordinal >= 0 && ordinal < posed("WEFT_SIMT_GPUS", GPUS) ? CUDA_SUCCESS : INVALID_DEVICE;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    contexts++;
    *context = &primary_contexts[device];
    return CUDA_SUCCESS;
}

int cuDevicePrimaryCtxRelease_v2(int device)
{
    contexts--;
    return CUDA_SUCCESS;
}

int cuCtxGetCurrent(void **context)
{
    forbid_child();
    *context = current_context;
    return CUDA_SUCCESS;
}

int cuCtxSetCurrent(void *context)
{
    forbid_child();
    threads_with_context += (context != NULL) - (current_context != NULL);
    current_context = context;
    return CUDA_SUCCESS;
}
