/* A job is one attempt at one call, on one side. It makes operations read as straight lines:
 *
 * - It owns every buffer made for it, and frees them when it ends. A result that is to last must be
 *   retained. Scopes free temporaries sooner.
 * - Its first failure sticks. From then on every function that takes the job does nothing, and
 *   returns NULL or 0. So only code that dereferences memory, loops on a fetched count, or changes
 *   an object has to ask job_ok(). */
#ifndef RUNTIME_JOB_H
#define RUNTIME_JOB_H

#include "base/error.h"
#include "runtime/buffer.h"

enum { JOB_INLINE_HOLDS = 48, JOB_NAMED_KERNELS = 32, CANNOT_GO_HOME = -1 };

struct hold {
    struct buffer *buffer;
    bool pinned;
    void *superseded; /* the host copy from before the job wrote to the device's */
};

/* What a job did, for the trace and for weft_last_call. */
struct job_report {
    enum side side;
    size_t bytes_copied;
    bool ran_compiled;
    bool ran_generic;
    int kernel_count;
    const char *kernels[JOB_NAMED_KERNELS]; /* past the count, neither cleared nor copied */
};

struct job {
    enum side side;
    GrB_Info status;
    bool host_only;       /* it failed because an operator has no text for the GPU */
    bool streams;         /* it is on the host, but sends its work to the device in pieces */
    int64_t time_at_home; /* on the device: picoseconds that a second try on the host would take */
    struct job_report report;
    struct hold *holds;
    size_t hold_count;
    size_t hold_capacity;
    struct hold inline_holds[JOB_INLINE_HOLDS];
};

void job_begin(struct job *job, enum side side);
GrB_Info job_end(struct job *job);

/* For a job of its own that makes what its caller can do without, such as a plan. Its failure is
 * nobody else's, and leaves no message. */
void job_end_optional(struct job *job);

static inline bool job_ok(const struct job *job)
{
    return job->status == GrB_SUCCESS;
}

/* Records the outcome of a step, and says whether the job still stands. */
bool job_check(struct job *job, GrB_Info info);
void job_fail(struct job *job, GrB_Info info, const char *format, ...) PRINTF_LIKE(3);

/* job_leave lets go of all that the job took since job_enter, except the buffers listed. */
size_t job_enter(const struct job *job);
void job_leave(struct job *job, size_t scope, struct buffer *const *kept, size_t count);

struct buffer *job_new(struct job *job, int64_t count, size_t size);
struct buffer *job_filled(struct job *job, int64_t count, size_t size, int byte);

/* Uninitialised, and on the host whichever side the job runs on. */
struct buffer *host_buffer(struct job *job, int64_t count, size_t size);

/* A private copy of host memory, and a loan of it that must not outlive the job. */
struct buffer *job_copy_in(struct job *job, const void *host, size_t bytes);
struct buffer *job_borrow(struct job *job, const void *host, size_t bytes);

/* Takes over a reference. */
struct buffer *job_adopt(struct job *job, struct buffer *buffer);

/* The buffer itself if at most one owner besides this job has it, and otherwise a copy. */
struct buffer *job_unshared(struct job *job, struct buffer *buffer);

/* What job_read does when the address is not at hand. */
const void *job_bring(struct job *job, struct buffer *buffer);

/* The address on the job's side, good until the scope is left. NULL gives NULL. */
static inline const void *job_read(struct job *job, struct buffer *buffer)
{
    if (!buffer || !job_ok(job))
        return NULL;
    const void *at_hand = job->side == HOST ? buffer->copies[HOST] : NULL;
    return at_hand ? at_hand : job_bring(job, buffer);
}

/* The address of a host copy, on whichever side the job runs. A new buffer may be filled through
 * it, until a kernel has read that buffer. */
void *job_read_at_home(struct job *job, struct buffer *buffer);

/* Uninitialised memory on the host that lasts as long as the job's scope. */
static inline void *host_array(struct job *job, int64_t count, size_t size)
{
    return job_read_at_home(job, host_buffer(job, count, size));
}

void *job_write(struct job *job, struct buffer *buffer);

void job_fill(struct job *job, struct buffer *buffer, int byte);
void job_copy(struct job *job, struct buffer *to, size_t to_offset, struct buffer *from,
              size_t from_offset, size_t bytes);

/* Copies part of a buffer to host memory from wherever it is, waiting for the device if need be. */
void job_fetch(struct job *job, void *host, struct buffer *buffer, size_t offset, size_t bytes);
int64_t job_fetch_count(struct job *job, struct buffer *counts, int64_t index);

/* Turns `count` numbers into count + 1 starts: each the sum of the numbers before it. */
void job_scan(struct job *job, struct buffer *numbers, int64_t count);

/* The same, and returns the last start. */
int64_t job_scan_total(struct job *job, struct buffer *numbers, int64_t count);

struct sortable {
    struct buffer *keys;
    struct buffer *payloads; /* NULL if payload_size is 0 */
    int64_t count;
    size_t key_size;     /* 4 or 8 */
    size_t payload_size; /* 0, 4 or 8 */
};

/* Sorts stably on the bits first_bit .. end_bit - 1 of the keys. It overwrites the buffers, and may
 * put others in their place. */
void job_sort(struct job *job, struct sortable *items, int first_bit, int end_bit);

#endif
