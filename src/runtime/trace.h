/* The record of what ran where: printed under WEFT_TRACE, and kept for the thread's last call. */
#ifndef RUNTIME_TRACE_H
#define RUNTIME_TRACE_H

#include "runtime/job.h"

struct call_report {
    const char *name;
    struct job_report job;
    char fallback[200]; /* why it did not run as first planned, or empty */
    bool is_deferred;   /* so the rest is of an earlier call */
    uint64_t gpu_calls; /* this one and all before it */
    uint64_t fallbacks; /* likewise */
    char last_fallback[200];
};

/* The calling thread's current or latest call. */
struct call_report *trace_report(void);

/* The clock is read, and the device waited for, only when the trace is on. */
double trace_call_begin(const char *name);
void trace_call_end(const struct job *job, double started);
double trace_kernel_begin(struct job *job);
void trace_kernel_end(struct job *job, const char *kernel, int64_t count, double started);

/* Around the messages between ranks. The time includes that of waiting for the others. */
double trace_messages_begin(void);
void trace_messages_end(const char *name, size_t bytes_received, double started);

void trace_deferral(const char *name);
void trace_compile(const char *file, enum side side, bool in_background);

/* Keeps the first line of the error message as the reason for a call's first fallback. */
void trace_fallback(void);

/* Writes the names of the kernels, separated by spaces. */
void trace_list_kernels(const struct job_report *report, char *list, size_t capacity);

#endif
