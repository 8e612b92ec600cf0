/* Timing a command's main step, and saying where it ran. */
#include "report.h"

#include <time.h>

static const char *repeat;

const struct flag timing_flags[] = {
    {"--repeat", "N", "run N times; the first may include compiling and copying", &repeat},
    {0},
};

double seconds_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

enum status timing_begin(struct timing *timing)
{
    *timing = (struct timing){.runs = 1, .started = seconds_now(), .fastest = INFINITY};
    return parse_number(&timing->runs, repeat, "--repeat", 1);
}

enum status time_step(struct timing *timing, GrB_Info (*step)(void *context), void *context)
{
    REQUIRE(checked(weft_synchronize()));
    timing->reading = seconds_now() - timing->started;
    for (uint64_t run = 0; run < timing->runs; run++) {
        double started = seconds_now();
        REQUIRE(checked(step(context)));
        REQUIRE(checked(weft_synchronize()));
        double seconds = seconds_now() - started;
        timing->fastest = fmin(timing->fastest, seconds);
        if (run == 0)
            timing->first = seconds;
    }
    return DONE;
}

static enum status report_place(const weft_call_report *call)
{
    bool on_gpu = call->backend == WEFT_BACKEND_CUDA;
    report_text("backend", on_gpu ? "cuda" : "cpu");
    if (on_gpu) {
        weft_device_report device;
        REQUIRE(checked(weft_device(&device)));
        report_text("device", device.name);
        report_line("ran on", "the GPU: %s (sm_%d)", device.name, device.architecture);
    } else {
        int32_t threads;
        REQUIRE(checked(GrB_Global_get_INT32(GrB_GLOBAL, &threads, GxB_NTHREADS)));
        report_count("threads", (uint64_t)threads);
        report_line("ran on", "the CPU, with up to %d thread%s", threads, threads == 1 ? "" : "s");
    }
    report_text("kernels", call->kernels);
    report_truth("compiled", call->compiled);
    if (call->kernels[0])
        report_line("kernels", "%s (%s)", call->kernels,
                    call->compiled ? "compiled for this semiring" : "generic");
    if (call->fallback[0]) {
        report_text("fallback", call->fallback);
        report_line("fallback", "%s", call->fallback);
    }
    return DONE;
}

enum status report_run(const struct timing *timing, const weft_call_report *call)
{
    REQUIRE(report_place(call));
    report_real("read_seconds", timing->reading);
    report_real("first_seconds", timing->first);
    report_real("seconds", timing->fastest);
    if (timing->runs == 1)
        report_line("time", "%s, with any compiling and copying; the input took %s",
                    duration(timing->first).chars, duration(timing->reading).chars);
    else
        report_line("time", "%s, the best of %" PRIu64 " runs; the first took %s, and the input %s",
                    duration(timing->fastest).chars, timing->runs, duration(timing->first).chars,
                    duration(timing->reading).chars);
    return DONE;
}
