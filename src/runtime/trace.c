#include "runtime/trace.h"

#include "base/settings.h"
#include "runtime/device.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

static _Thread_local struct call_report latest;

static double milliseconds_when_idle(enum side side)
{
    struct timespec now;
    if (side == DEVICE && device_state() == DEVICE_READY)
        device_wait();
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

struct call_report *trace_report(void)
{
    return &latest;
}

double trace_call_begin(const char *name)
{
    latest.name = name;
    latest.is_deferred = false;
    latest.fallback[0] = '\0';
    return settings.trace ? milliseconds_when_idle(DEVICE) : 0;
}

static const char *tier_of(const struct job_report *report)
{
    if (report->side == DEVICE)
        return "cuda";
    if (report->ran_compiled)
        return report->ran_generic ? "cpu (jit, generic)" : "cpu (jit)";
    return report->ran_generic ? "cpu (generic)" : "cpu";
}

static void copy_report(struct job_report *to, const struct job_report *from)
{
    memcpy(to, from, offsetof(struct job_report, kernels));
    for (int k = 0; k < from->kernel_count; k++)
        to->kernels[k] = from->kernels[k];
}

void trace_call_end(const struct job *job, double started)
{
    copy_report(&latest.job, &job->report);
    latest.gpu_calls += job->report.side == DEVICE;
    if (!settings.trace)
        return;
    char kernels[1024];
    trace_list_kernels(&job->report, kernels, sizeof kernels);
    fprintf(stderr, "weft: %s on %s: %.3f ms, %zu bytes copied, kernels [%s]%s%s%s\n", latest.name,
            tier_of(&job->report), milliseconds_when_idle(job->side) - started,
            job->report.bytes_copied, kernels, job_ok(job) ? "" : ", failed",
            latest.fallback[0] ? ", fallback: " : "", latest.fallback);
}

double trace_kernel_begin(struct job *job)
{
    return settings.trace > 1 ? milliseconds_when_idle(job->side) : 0;
}

void trace_kernel_end(struct job *job, const char *kernel, int64_t count, double started)
{
    struct job_report *report = &job->report;
    if (settings.trace > 1)
        fprintf(stderr, "weft:     %-24s %12lld items %10.3f ms\n", kernel, (long long)count,
                milliseconds_when_idle(job->side) - started);
    for (int k = 0; k < report->kernel_count; k++)
        if (report->kernels[k] == kernel)
            return;
    if (report->kernel_count < JOB_NAMED_KERNELS)
        report->kernels[report->kernel_count++] = kernel;
}

double trace_messages_begin(void)
{
    return settings.trace ? milliseconds_when_idle(HOST) : 0;
}

void trace_messages_end(const char *name, size_t bytes_received, double started)
{
    if (settings.trace)
        fprintf(stderr, "weft: %s between ranks: %.3f ms, %zu bytes received\n", name,
                milliseconds_when_idle(HOST) - started, bytes_received);
}

void trace_deferral(const char *name)
{
    latest.is_deferred = true;
    if (settings.trace)
        fprintf(stderr, "weft: %s is deferred\n", name);
}

void trace_compile(const char *file, enum side side, bool in_background)
{
    if (settings.trace > 1)
        fprintf(stderr, "weft:     compiling %s for %s%s\n", file, side == DEVICE ? "cuda" : "cpu",
                in_background ? ", in the background" : "");
}

void trace_fallback(void)
{
    const char *message = error_message();
    if (latest.fallback[0] || !message[0])
        return;
    snprintf(latest.fallback, sizeof latest.fallback, "%.*s", (int)strcspn(message, "\n"), message);
    memcpy(latest.last_fallback, latest.fallback, sizeof latest.fallback);
    latest.fallbacks++;
}

void trace_list_kernels(const struct job_report *report, char *list, size_t capacity)
{
    size_t length = 0;
    list[0] = '\0';
    for (int k = 0; k < report->kernel_count && length < capacity; k++)
        length += (size_t)snprintf(list + length, capacity - length, "%s%s", k ? " " : "",
                                   report->kernels[k]);
}
