/* Scan and sort on whichever side a job runs. */
#include "runtime/job.h"

#include "runtime/cpu/primitives.h"
#include "runtime/device.h"
#include "runtime/trace.h"

enum {
    DEVICE_SHORT_SCAN = 1 << 13
}; /* two tiles, which one block does in the time of a second launch */

static void scan_on_device(struct job *job, int64_t *address, int64_t count)
{
    size_t scope = job_enter(job);
    size_t bytes = 0;
    job_check(job, device_scan(NULL, &bytes, address, count + 1));
    void *scratch = job_write(job, job_new(job, (int64_t)bytes, 1));
    if (job_ok(job))
        job_check(job, device_scan(scratch, &bytes, address, count + 1));
    job_leave(job, scope, NULL, 0);
}

/* `total` may be NULL. */
static void scan(struct job *job, struct buffer *numbers, int64_t count, int64_t *total)
{
    int64_t *address = job_write(job, numbers);
    if (!job_ok(job))
        return;
    double started = trace_kernel_begin(job);
    bool is_short = job->side == DEVICE && count < DEVICE_SHORT_SCAN;
    if (is_short) {
        job_check(job, device_scan_short(address, (int)count, total));
        job->report.bytes_copied += total ? sizeof *total : 0;
    } else if (job->side == DEVICE) {
        scan_on_device(job, address, count);
    } else {
        address[count] = 0;
        host_scan(address, count + 1);
    }
    trace_kernel_end(job, "scan", count, started);
    if (total && !is_short)
        *total = job_fetch_count(job, numbers, count);
}

void job_scan(struct job *job, struct buffer *numbers, int64_t count)
{
    scan(job, numbers, count, NULL);
}

int64_t job_scan_total(struct job *job, struct buffer *numbers, int64_t count)
{
    int64_t total = 0;
    scan(job, numbers, count, &total);
    return job_ok(job) ? total : 0;
}

static void sort_on_device(struct job *job, struct sort_request *request)
{
    size_t bytes = 0;
    job_check(job, device_sort(NULL, &bytes, request));
    void *scratch = job_write(job, job_new(job, (int64_t)bytes, 1));
    if (job_ok(job))
        job_check(job, device_sort(scratch, &bytes, request));
}

void job_sort(struct job *job, struct sortable *items, int first_bit, int end_bit)
{
    if (items->count < 2 || first_bit == end_bit)
        return;
    size_t scope = job_enter(job);
    struct buffer *keys[2] = {items->keys, job_new(job, items->count, items->key_size)};
    struct buffer *payloads[2] = {items->payloads, NULL};
    if (items->payload_size)
        payloads[1] = job_new(job, items->count, items->payload_size);
    struct sort_request request = {
        .keys = {job_write(job, keys[0]), job_write(job, keys[1])},
        .payloads = {job_write(job, payloads[0]), job_write(job, payloads[1])},
        .count = items->count,
        .key_size = items->key_size,
        .payload_size = items->payload_size,
        .first_bit = first_bit,
        .end_bit = end_bit,
    };
    double started = trace_kernel_begin(job);
    if (job_ok(job) && job->side == HOST)
        job_check(job, host_sort(&request));
    else if (job_ok(job))
        sort_on_device(job, &request);
    trace_kernel_end(job, "sort", items->count, started);
    items->keys = keys[request.sorted];
    items->payloads = payloads[request.sorted];
    job_leave(job, scope, (struct buffer *[]){items->keys, items->payloads}, 2);
}
