/* A sparse vector against a dense one. This is too little work to repay a copy, so it runs where
 * the arrays are. */
#include "blas/dense.h"

#include "base/thresholds.h"
#include "runtime/device.h"

enum { DEVICE_DOT_SLICES = 1 << 12 }; /* their sums, 64 KB, are added on the host */

struct indexed_call {
    const struct indexed *vectors;
    struct dense x;
    struct dense y; /* its height is not yet known */
    bool indices_on_device;
    const int32_t *host_indices;
    bool indices_rise;
    struct dense result; /* of a dot product */
    struct indexed_arguments k;
};

static void write_result(struct job *job, const struct dense *result, struct number sum)
{
    double bytes[2];
    if (!job_ok(job))
        return;
    store_number(result->field.traits, result->on_device ? bytes : result->at.values, 0, sum);
    if (result->on_device)
        job_check(job, device_upload(result->at.values, bytes, result->field.type->size));
    if (result->on_device && job_ok(job))
        job_check(job, device_wait());
}

struct dot dot_begin(struct job *job, int64_t count)
{
    struct dot dot = {.count = count, .slice_length = HOST_SLICE};
    if (job->side == DEVICE)
        dot.slice_length = larger(DEVICE_SLICE_MAX, count / DEVICE_DOT_SLICES / 32 * 32);
    dot.slices = divide_up(count, dot.slice_length);
    dot.sums = job_new(job, dot.slices, sizeof(struct number));
    dot.fetched = host_array(job, dot.slices, sizeof(struct number));
    return dot;
}

void dot_finish(struct job *job, const struct dot *dot, struct indexed_arguments k,
                const struct dense *result)
{
    struct kernel kernel = blas_kernel(k.traits, dot->count);
    kernel.slice_length = dot->slice_length;
    k.sums = job_write(job, dot->sums);
    LAUNCH(job, blas_dot, &kernel, dot->count, k);
    job_fetch(job, dot->fetched, dot->sums, 0, bytes_for(dot->slices, sizeof(struct number)));
    struct number sum = {0, 0};
    for (int64_t slice = 0; job_ok(job) && slice < dot->slices; slice++)
        sum = plus(sum, dot->fetched[slice]);
    write_result(job, result, sum);
}

/* Checks the indices, and gives them to the job. y reaches as far as they do. */
static void take_indices(struct job *job, struct indexed_call *call)
{
    const struct indexed *vectors = call->vectors;
    size_t bytes = bytes_for(vectors->count, sizeof(int32_t));
    const int32_t *indices = call->k.indices = vectors->indices;
    if (call->indices_on_device) {
        int32_t *fetched = host_array(job, vectors->count, sizeof(int32_t));
        if (job_ok(job))
            job_check(job, device_download(fetched, indices, bytes));
        indices = fetched;
    } else if (job->side == DEVICE) {
        call->k.indices = job_read(job, job_borrow(job, indices, bytes));
    }
    if (!job_ok(job))
        return;
    int64_t least = vectors->base;
    int64_t most = least - 1;
    call->host_indices = indices;
    call->indices_rise = true;
    for (int64_t p = 0; p < vectors->count; p++) {
        call->indices_rise &= indices[p] > most;
        least = smaller(least, indices[p]);
        most = larger(most, indices[p]);
    }
    if (least < vectors->base)
        job_fail(job, GrB_INDEX_OUT_OF_BOUNDS, "an index is %lld, but they start at %lld",
                 (long long)least, (long long)vectors->base);
    call->y.height = most - vectors->base + 1;
}

/* Where the run of distinct indices from `first` ends. `seen` is clear before and after. */
static int64_t end_of_distinct(const struct indexed_call *call, uint8_t *seen, int64_t first)
{
    int64_t end = first;
    for (; end < call->vectors->count; end++) {
        int64_t i = call->host_indices[end] - call->vectors->base;
        if (seen[i / 8] >> i % 8 & 1)
            break;
        seen[i / 8] |= (uint8_t)(1 << i % 8);
    }
    for (int64_t p = first; p < end; p++)
        seen[(call->host_indices[p] - call->vectors->base) / 8] = 0;
    return end;
}

/* A repeated index must lose no update. The host has one thread, and the GPU a launch for each run
 * of distinct indices. */
static void update_y(struct job *job, const struct indexed_call *call, struct indexed_arguments k)
{
    int64_t count = call->vectors->count;
    struct kernel kernel = blas_kernel(k.traits, count);
    kernel.workers = 1;
    if (job->side == HOST || call->indices_rise || k.action == INDEXED_CLEAR) {
        LAUNCH(job, blas_indexed, &kernel, count, k);
        return;
    }
    int64_t bytes = divide_up(call->y.height, 8);
    uint8_t *seen = host_array(job, bytes, 1);
    if (job_ok(job))
        memset(seen, 0, (size_t)bytes);
    for (int64_t first = 0; job_ok(job) && first < count;) {
        int64_t length = end_of_distinct(call, seen, first) - first;
        LAUNCH(job, blas_indexed, &kernel, length, k);
        first += length;
        k.indices += length;
        k.x.values = (char *)k.x.values + bytes_for(length, call->x.field.type->size);
    }
}

static void run_indexed(struct job *job, void *context)
{
    struct indexed_call *call = context;
    int64_t count = call->vectors->count;
    take_indices(job, call);
    struct indexed_arguments k = call->k;
    bool gathers = k.action == INDEXED_GATHER || k.action == INDEXED_CLEAR;
    struct staged x = stage(job, &call->x, gathers ? 0 : STAGE_IN);
    struct staged y = stage(job, &call->y, STAGE_IN);
    k.x = x.usable.at;
    k.y = y.usable.at;
    if (call->result.at.values) {
        struct dot dot = dot_begin(job, count);
        dot_finish(job, &dot, k, &call->result);
        return;
    }
    if (gathers) {
        struct kernel kernel = blas_kernel(k.traits, count);
        struct indexed_arguments gathering = k;
        gathering.action = INDEXED_GATHER;
        LAUNCH(job, blas_indexed, &kernel, count, gathering);
        unstage(job, &x);
    }
    if (k.action != INDEXED_GATHER) {
        update_y(job, call, k);
        unstage(job, &y);
    }
}

static GrB_Info run(struct indexed_call *call)
{
    const struct indexed *given = call->vectors;
    if (given->count < 0)
        return fail(GrB_INVALID_VALUE, "the count of entries is %lld", (long long)given->count);
    if (given->increment < 0)
        return fail(GrB_INVALID_VALUE, "the increment of y is negative, but y has no known end");
    if (given->count && !given->indices)
        return fail(GrB_NULL_POINTER, "the list of indices is NULL");
    CHECK(dense_vector(&call->x, given->field, given->x, given->count, 1, "x"));
    CHECK(dense_vector(&call->y, given->field, given->y, given->count, given->increment, "y"));
    CHECK(device_holds(&call->indices_on_device, given->indices));
    call->k.traits |= given->field.traits;
    call->k.base = given->base;
    bool on_device = call->x.on_device || call->y.on_device || call->indices_on_device;
    if (on_device)
        CHECK(queue_follow_default());
    CHECK(run_on(on_device ? DEVICE : HOST, blas_call_name(), run_indexed, call));
    return on_device ? device_wait() : GrB_SUCCESS;
}

GrB_Info indexed_update(const struct indexed *vectors, enum indexed_action action,
                        struct number alpha)
{
    return run(&(struct indexed_call){.vectors = vectors, .k = {.action = action, .alpha = alpha}});
}

GrB_Info indexed_dot(void *result, const struct indexed *vectors, bool conjugated)
{
    struct indexed_call call = {.vectors = vectors, .k.traits = conjugated ? READ_CONJUGATED : 0};
    CHECK(dense_vector(&call.result, vectors->field, result, 1, 1, "r"));
    return run(&call);
}
