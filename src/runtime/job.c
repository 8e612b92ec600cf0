#include "runtime/job.h"

#include "base/memory.h"
#include "base/sizes.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"

#include <string.h>

void job_begin(struct job *job, enum side side)
{
    job->side = side;
    job->status = side == DEVICE ? device_enter() : GrB_SUCCESS;
    job->host_only = job->streams = false;
    job->time_at_home = CANNOT_GO_HOME;
    job->report.side = side;
    job->report.bytes_copied = 0;
    job->report.ran_compiled = job->report.ran_generic = false;
    job->report.kernel_count = 0;
    job->holds = job->inline_holds;
    job->hold_count = 0;
    job->hold_capacity = JOB_INLINE_HOLDS;
}

GrB_Info job_end(struct job *job)
{
    job_leave(job, 0, NULL, 0);
    if (job->holds != job->inline_holds)
        memory_free(job->holds);
    if (job->side == DEVICE)
        device_leave();
    return job->status;
}

void job_end_optional(struct job *job)
{
    if (job_end(job) != GrB_SUCCESS)
        error_clear();
}

bool job_check(struct job *job, GrB_Info info)
{
    if (job_ok(job))
        job->status = info;
    return job_ok(job);
}

void job_fail(struct job *job, GrB_Info info, const char *format, ...)
{
    if (!job_ok(job))
        return;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(format, arguments);
    va_end(arguments);
    job->status = info;
}

static void let_go(const struct job *job, struct hold hold)
{
    if (hold.superseded)
        buffer_settle(hold.buffer, hold.superseded,
                      !job_ok(job) && device_state() == DEVICE_RETIRED);
    if (hold.pinned)
        buffer_unpin(hold.buffer);
    buffer_release(hold.buffer);
}

static bool make_room_for_hold(struct job *job)
{
    if (job->hold_count < job->hold_capacity)
        return true;
    size_t bytes = job->hold_capacity * sizeof *job->holds;
    struct hold *grown = memory_new(2 * bytes);
    if (!grown)
        return job_check(job, GrB_OUT_OF_MEMORY);
    memcpy(grown, job->holds, bytes);
    if (job->holds != job->inline_holds)
        memory_free(job->holds);
    job->holds = grown;
    job->hold_capacity *= 2;
    return true;
}

static struct buffer *take(struct job *job, struct hold hold)
{
    if (!job_ok(job) || !make_room_for_hold(job)) {
        let_go(job, hold);
        return NULL;
    }
    job->holds[job->hold_count++] = hold;
    return hold.buffer;
}

size_t job_enter(const struct job *job)
{
    return job->hold_count;
}

static bool is_among(const struct buffer *buffer, struct buffer *const *buffers, size_t count)
{
    for (size_t k = 0; k < count; k++)
        if (buffers[k] == buffer)
            return true;
    return false;
}

void job_leave(struct job *job, size_t scope, struct buffer *const *kept, size_t count)
{
    size_t end = job->hold_count;
    job->hold_count = scope;
    for (size_t k = scope; k < end; k++) {
        if (is_among(job->holds[k].buffer, kept, count))
            job->holds[job->hold_count++] = job->holds[k];
        else
            let_go(job, job->holds[k]);
    }
}

struct buffer *job_adopt(struct job *job, struct buffer *buffer)
{
    return buffer ? take(job, (struct hold){.buffer = buffer}) : NULL;
}

struct buffer *job_new(struct job *job, int64_t count, size_t size)
{
    struct buffer *buffer = NULL;
    if (!job_ok(job) || !job_check(job, buffer_new(&buffer, bytes_for(count, size), job->side)))
        return NULL;
    return take(job, (struct hold){buffer, .pinned = job->side == DEVICE});
}

struct buffer *host_buffer(struct job *job, int64_t count, size_t size)
{
    struct buffer *buffer = NULL;
    if (job_ok(job))
        job_check(job, buffer_new(&buffer, bytes_for(count, size), HOST));
    return job_adopt(job, buffer);
}

struct buffer *job_filled(struct job *job, int64_t count, size_t size, int byte)
{
    struct buffer *buffer = job_new(job, count, size);
    job_fill(job, buffer, byte);
    return buffer;
}

void job_fill(struct job *job, struct buffer *buffer, int byte)
{
    void *address = job_write(job, buffer);
    if (address && job->side == HOST)
        parallel_fill(address, byte, buffer->bytes);
    else if (address && buffer->bytes)
        job_check(job, device_fill(address, byte, buffer->bytes));
}

struct buffer *job_copy_in(struct job *job, const void *host, size_t bytes)
{
    struct buffer *buffer = host_buffer(job, (int64_t)bytes, 1);
    if (buffer)
        parallel_copy(buffer->copies[HOST], host, bytes);
    return buffer;
}

struct buffer *job_borrow(struct job *job, const void *host, size_t bytes)
{
    struct buffer *buffer = NULL;
    if (bytes == 0)
        return job_new(job, 0, 1);
    if (job_ok(job))
        job_check(job, buffer_wrap(&buffer, (void *)host, bytes, HOST, true));
    return job_adopt(job, buffer);
}

struct buffer *job_unshared(struct job *job, struct buffer *buffer)
{
    if (!buffer || !job_ok(job))
        return NULL;
    int owners = buffer->references;
    for (size_t k = 0; k < job->hold_count; k++)
        owners -= job->holds[k].buffer == buffer;
    if (owners <= 1 && !buffer_is_lent(buffer))
        return buffer;
    struct buffer *copy = job_new(job, (int64_t)buffer->bytes, 1);
    job_copy(job, copy, 0, buffer, 0, buffer->bytes);
    return copy;
}

static bool has_pinned(const struct job *job, const struct buffer *buffer)
{
    for (size_t k = job->hold_count; k-- > 0;)
        if (job->holds[k].buffer == buffer && job->holds[k].pinned)
            return true;
    return false;
}

const void *job_bring(struct job *job, struct buffer *buffer)
{
    if (job->side == DEVICE && has_pinned(job, buffer))
        return buffer->copies[DEVICE];
    if (!job_check(job, buffer_bring(buffer, job->side, &job->report.bytes_copied)))
        return NULL;
    if (job->side == DEVICE && !take(job, (struct hold){buffer_retain(buffer), .pinned = true}))
        return NULL;
    return buffer->copies[job->side];
}

void *job_read_at_home(struct job *job, struct buffer *buffer)
{
    if (!buffer || !job_ok(job) ||
        !job_check(job, buffer_bring(buffer, HOST, &job->report.bytes_copied)))
        return NULL;
    return buffer->copies[HOST];
}

/* If the GPU fails for good under a write in place, the host's copy is all that is left. */
static bool set_host_copy_aside(struct job *job, struct buffer *buffer)
{
    if (job->side == HOST || !buffer->copies[HOST] || buffer->lent[HOST])
        return true;
    return make_room_for_hold(job) &&
           take(job, (struct hold){buffer_retain(buffer), .superseded = buffer_supersede(buffer)});
}

void *job_write(struct job *job, struct buffer *buffer)
{
    void *address = (void *)job_read(job, buffer);
    if (!address || (job->side == DEVICE && !job_check(job, queue_order_write(&buffer->users))) ||
        !set_host_copy_aside(job, buffer))
        return NULL;
    buffer_change(buffer, job->side);
    return address;
}

void job_copy(struct job *job, struct buffer *to, size_t to_offset, struct buffer *from,
              size_t from_offset, size_t bytes)
{
    const char *source = job_read(job, from);
    char *target = job_write(job, to);
    if (!job_ok(job) || bytes == 0)
        return;
    if (job->side == HOST)
        parallel_copy(target + to_offset, source + from_offset, bytes);
    else
        job_check(job, device_copy(target + to_offset, source + from_offset, bytes));
}

void job_fetch(struct job *job, void *host, struct buffer *buffer, size_t offset, size_t bytes)
{
    if (!job_ok(job) || bytes == 0)
        return;
    const char *at_home = buffer->copies[HOST];
    if (at_home) {
        parallel_copy(host, at_home + offset, bytes);
        return;
    }
    GrB_Info info = buffer_bring(buffer, DEVICE, &job->report.bytes_copied);
    if (info == GrB_SUCCESS) {
        info = device_download(host, (char *)buffer->copies[DEVICE] + offset, bytes);
        job->report.bytes_copied += bytes;
        buffer_unpin(buffer);
    }
    bool is_lost = info != GrB_SUCCESS && job->side == HOST && buffer_is_lost(buffer);
    job_check(job, is_lost ? device_report_loss() : info);
}

int64_t job_fetch_count(struct job *job, struct buffer *counts, int64_t index)
{
    int64_t count = 0;
    job_fetch(job, &count, counts, (size_t)index * sizeof count, sizeof count);
    return job_ok(job) ? count : 0;
}
