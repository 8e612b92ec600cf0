/* Choosing a call's side. The estimate reads sizes, never clocks, so a run repeats.
 *
 * Data moves by the rule for renting skis: while it is on the slower side, each call adds the time
 * that this loses to the object's regret, and once the regret would have paid for the copy, the
 * copy is made. For like calls that is at worst twice the best in hindsight. A call that gains by
 * where the data is takes its gain off again, so that mixed calls do not send it to and fro. What a
 * call has paid for and did not need, such as a mask's values, stays paid for. */
#include "object/object.h"

#include "base/settings.h"
#include "base/thresholds.h"
#include "jit/jit.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"
#include "runtime/trace.h"

/* The cost model, in picoseconds. */
enum {
    HOST_PS_PER_WORK = 3000, /* on one thread */
    DEVICE_PS_PER_WORK = 15,
    EARLY_START_ENTRIES = 1 << 23,   /* an algorithm on fewer seldom outlasts the GPU's start */
    MAKING_PS_PER_ENTRY = 25000,     /* reading or drawing it, and sorting it into place */
    COPY_PS = 8000000,               /* of an object, however small */
    DEVICE_CALL_PS = 40000000,       /* a select of 1,000 entries takes 36 to 50 us */
    DEVICE_ONE_LAUNCH_PS = 13000000, /* and their product with a dense vector 10 to 13 */
};

enum {
    MOST_WORKSPACE =
        64, /* bytes that a call may need for a byte of its operands, or a unit of work */
    STREAMED_PS_PER_BYTE = 30,      /* on the bus, and waiting for it */
    STAGED_PS_PER_BYTE = 300,       /* for one thread to pass it through pinned memory */
    STREAMED_TILE_PS = 300000000,   /* each moves about a quarter of the GPU's memory */
    LEAST_STREAMED_BYTES = 1 << 16, /* of memory; with less, a piece is hardly more than a row */
};

#define DEVICE_START_PS 4e11 /* a context, and the first kernels loaded */

/* Time lost for want of a started GPU, and time that its early start has had. */
static _Atomic int64_t start_regret;
static _Atomic bool started_early;

static _Thread_local weft_backend overridden_backend;
static _Atomic bool was_ever_overridden; /* until then, no thread need find its own variable */

void placement_override(weft_backend backend)
{
    was_ever_overridden = true;
    overridden_backend = backend;
}

static weft_backend own_backend(void)
{
    return was_ever_overridden ? overridden_backend : WEFT_BACKEND_AUTO;
}

weft_backend placement_backend(void)
{
    return own_backend() == WEFT_BACKEND_AUTO ? settings.backend : own_backend();
}

static int64_t bytes_missing(const struct object *object, enum side side)
{
    int64_t bytes = 0;
    for (size_t k = 0; object && k < LENGTH(object->stored.buffers); k++) {
        const struct buffer *buffer = object->stored.buffers[k];
        bool narrowed = side == DEVICE && buffer && buffer->derived[DERIVED_NARROW_COLUMNS];
        if (buffer && !buffer->copies[side] && !narrowed && !buffer->editable)
            bytes += (int64_t)buffer->bytes;
    }
    return bytes;
}

/* What must cross to or from the device in this call, and again in the next. */
static int64_t bytes_passing(const struct placement *call)
{
    int64_t bytes = smaller(call->host_bytes, (int64_t)1 << 48);
    for (int k = 0; k < PLACED_OBJECTS; k++) {
        const struct object *object = call->objects[k];
        for (size_t n = 0; object && n < LENGTH(object->stored.buffers); n++)
            if (buffer_is_editable(object->stored.buffers[n]))
                bytes += (int64_t)object->stored.buffers[n]->bytes;
    }
    return bytes;
}

/* Objects that share a pattern share an account. Otherwise a function that works on a copy of its
 * argument would start from nothing on every call. */
static _Atomic int64_t *regret_of(struct object *object, enum side side)
{
    struct buffer *columns = object->stored.columns;
    return columns && columns->references > 1 ? &columns->regret[side] : &object->regret[side];
}

/* The copies that a side lacks for a call. */
struct lack {
    int64_t times[PLACED_OBJECTS];
    int64_t total;
};

static bool is_named_earlier(const struct placement *call, int k)
{
    for (int earlier = 0; earlier < k; earlier++)
        if (call->objects[earlier] == call->objects[k])
            return true;
    return false;
}

static struct lack lack_on(const struct placement *call, enum side side)
{
    struct lack lack = {0};
    for (int k = 0; k < PLACED_OBJECTS; k++) {
        int64_t bytes = bytes_missing(call->objects[k], side);
        for (int n = 0; k == 0 && n < call->array_count; n++)
            bytes += call->arrays[n]->copies[side] ? 0 : (int64_t)call->arrays[n]->bytes;
        lack.times[k] =
            bytes && !is_named_earlier(call, k) ? COPY_PS + bytes * COPY_PS_PER_BYTE : 0;
        lack.total += lack.times[k];
    }
    return lack;
}

/* Shares out a loss among the objects that are lacking, or a gain, which pays off their regret. */
static void charge(const struct placement *call, enum side side, const struct lack *lack,
                   int64_t loss)
{
    for (int k = 0; k < PLACED_OBJECTS; k++) {
        if (!lack->times[k])
            continue;
        _Atomic int64_t *regret = regret_of(call->objects[k], side);
        double share = (double)lack->times[k] / (double)lack->total;
        *regret = larger(0, *regret + (int64_t)((double)loss * share));
    }
}

/* Whether to pay for the copies that the faster side lacks, given what the slower one would lose,
 * and the copies that it lacks itself. */
static bool is_worth_moving(const struct placement *call, enum side faster, int64_t loss)
{
    enum side slower = faster == HOST ? DEVICE : HOST;
    struct lack lack = lack_on(call, faster);
    struct lack other_lack = lack_on(call, slower);
    int64_t unpaid = lack.total - other_lack.total;
    for (int k = 0; k < PLACED_OBJECTS; k++)
        if (lack.times[k])
            unpaid -= *regret_of(call->objects[k], faster);
    if (unpaid > loss) {
        charge(call, faster, &lack, loss + other_lack.total);
        return false;
    }
    for (int k = 0; k < PLACED_OBJECTS; k++)
        if (lack.times[k])
            *regret_of(call->objects[k], faster) = lack.times[k];
    charge(call, slower, &other_lack, -loss);
    return true;
}

/* After a call: the copies that it has made use up the regret that paid for them. Its arrays may
 * be gone. */
static OUT_OF_LINE void settle_regret(const struct placement *call, enum side side)
{
    struct placement objects = *call;
    objects.array_count = 0;
    struct lack lack = lack_on(&objects, side);
    for (int k = 0; k < PLACED_OBJECTS; k++) {
        struct object *object = call->objects[k];
        if (!object || is_named_earlier(call, k))
            continue;
        _Atomic int64_t *accounts[] = {&object->regret[side], regret_of(object, side)};
        for (size_t n = 0; n < LENGTH(accounts); n++)
            if (*accounts[n] > lack.times[k])
                *accounts[n] = lack.times[k];
    }
}

/* Whether an NVRTC suits the GPU is known only once that is started. */
static bool device_serves(void)
{
    bool serves =
        (device_state() == DEVICE_READY || (jit_serves_device() && device_open() == GrB_SUCCESS)) &&
        jit_serves_device();
    /* A machine with no driver has lost nothing that its user needs to hear of. */
    if (!serves && device_has_driver())
        trace_fallback();
    error_clear();
    return serves;
}

static bool device_is_worth_starting(int64_t loss)
{
    start_regret = saturating_sum(start_regret, loss);
    return (double)start_regret >= DEVICE_START_PS && device_serves();
}

static bool may_choose_device(void)
{
    return placement_backend() == WEFT_BACKEND_AUTO && !settings.deterministic;
}

void placement_begin_making(int64_t entries)
{
    if (entries < EARLY_START_ENTRIES || device_state() != DEVICE_UNTRIED || !may_choose_device())
        return;
    started_early = device_has_driver() && jit_serves_device();
    if (started_early)
        device_start_early();
    error_clear();
}

void placement_end_making(int64_t entries)
{
    if (started_early && may_choose_device())
        start_regret =
            saturating_sum(start_regret, saturating_product(entries, MAKING_PS_PER_ENTRY));
}

/* Even under WEFT_BACKEND_CUDA, so that a program can still reach what is on the host. */
static enum side do_without_device(void)
{
    if (placement_backend() == WEFT_BACKEND_CUDA && device_open() != GrB_SUCCESS)
        trace_fallback();
    error_clear();
    return HOST;
}

static int64_t host_time(const struct placement *call)
{
    int64_t work = smaller(call->work, (int64_t)1 << 48);
    return work * HOST_PS_PER_WORK / threads_for(work);
}

static int64_t device_time(const struct placement *call)
{
    return (call->is_one_launch ? DEVICE_ONE_LAUNCH_PS : DEVICE_CALL_PS) +
           smaller(call->work, (int64_t)1 << 48) * DEVICE_PS_PER_WORK +
           bytes_passing(call) * COPY_PS_PER_BYTE;
}

/* What the call would take on the host, if the device turned out to lack a kernel. */
static int64_t time_at_home(const struct placement *call)
{
    if (placement_backend() != WEFT_BACKEND_AUTO)
        return CANNOT_GO_HOME;
    return host_time(call) + lack_on(call, HOST).total;
}

static enum side choose_side(const struct placement *call)
{
    if (own_backend() == WEFT_BACKEND_CPU)
        return HOST;
    if (device_state() == DEVICE_RETIRED)
        return do_without_device();
    if (placement_backend() != WEFT_BACKEND_AUTO)
        return placement_backend() == WEFT_BACKEND_CUDA ? DEVICE : HOST;
    if (settings.deterministic || device_state() == DEVICE_ABSENT)
        return HOST;
    if (device_state() == DEVICE_UNTRIED && call->work < DEVICE_ONE_LAUNCH_PS / HOST_PS_PER_WORK)
        return HOST;
    int64_t on_host = host_time(call);
    int64_t on_device = device_time(call);
    if (device_state() == DEVICE_UNTRIED &&
        (on_host <= on_device || !device_is_worth_starting(on_host - on_device)))
        return HOST;
    if (on_host <= on_device)
        return is_worth_moving(call, HOST, on_device - on_host) ? HOST : DEVICE;
    return device_serves() && is_worth_moving(call, DEVICE, on_host - on_device) ? DEVICE : HOST;
}

GrB_Info finish_placed(const struct placement *placement)
{
    for (int k = 0; k < PLACED_OBJECTS; k++)
        if (placement->objects[k])
            CHECK(object_finish(placement->objects[k]));
    return GrB_SUCCESS;
}

enum way { ON_HOST = HOST, ON_DEVICE = DEVICE, STREAMED };

static GrB_Info attempt(struct job *job, enum way way, const struct placement *placement,
                        job_body *body, void *context)
{
    job_begin(job, way == ON_DEVICE ? DEVICE : HOST);
    if (way != ON_HOST && placement) {
        job->time_at_home = time_at_home(placement);
        job->streams = way == STREAMED;
        job->report.side = DEVICE;
    }
    if (job_ok(job))
        body(job, context);
    return job_end(job);
}

GrB_Info run_on(enum side side, const char *name, job_body *body, void *context)
{
    struct job job;
    double started = trace_call_begin(name);
    attempt(&job, (enum way)side, NULL, body, context);
    trace_call_end(&job, started);
    return job.status;
}

static int64_t operand_bytes(const struct placement *call)
{
    int64_t bytes = smaller(call->host_bytes, (int64_t)1 << 48);
    for (int k = 0; k < PLACED_OBJECTS; k++)
        if (call->objects[k] && !is_named_earlier(call, k))
            bytes += matrix_bytes(&call->objects[k]->stored);
    return bytes;
}

/* Whether the call's own size explains a want of memory, as against others' use of the GPU. A
 * result that no estimate foresaw, such as a wide ball's, shows only in what was refused. */
static bool outgrew_device(const struct job *job, const struct placement *call)
{
    return job->status == GrB_OUT_OF_MEMORY && device_state() == DEVICE_READY &&
           (larger(operand_bytes(call), call->work) >=
                (int64_t)device_capacity() / MOST_WORKSPACE ||
            device_refused_total() > device_capacity() / 2);
}

/* One operand is sent again for each panel of the other. A result is taken to have a byte for each
 * unit of work. */
static bool is_worth_streaming(const struct placement *call)
{
    if (call->streaming == CANNOT_STREAM || device_capacity() < LEAST_STREAMED_BYTES)
        return false;
    double bytes = (double)operand_bytes(call);
    double copied = bytes * (2 + 2 * bytes / (double)device_capacity()) + (double)call->work;
    double tiles = 4 * copied / (double)device_capacity();
    double time = (double)device_time(call) + tiles * STREAMED_TILE_PS +
                  copied * (STREAMED_PS_PER_BYTE + STAGED_PS_PER_BYTE / (double)thread_limit());
    return placement_backend() == WEFT_BACKEND_CUDA ||
           (call->streaming == STREAMS_IF_FASTER && time < (double)host_time(call));
}

static bool host_may_succeed(const struct job *job, const struct placement *call)
{
    bool device_fault = job->status == GrB_OUT_OF_MEMORY || job->status == GxB_JIT_ERROR ||
                        job->status == GxB_GPU_ERROR;
    return job->host_only || outgrew_device(job, call) ||
           (device_fault && placement_backend() == WEFT_BACKEND_AUTO);
}

/* It spares an attempt whose uploads would push everything else off the device, and then fail. */
static bool must_stream(const struct placement *call)
{
    return call->streaming != CANNOT_STREAM && device_state() == DEVICE_READY &&
           operand_bytes(call) > (int64_t)device_capacity() && is_worth_streaming(call);
}

static OUT_OF_LINE void run_on_device(struct job *job, const struct placement *placement,
                                      job_body *body, void *context)
{
    bool streams = must_stream(placement);
    if (!streams && attempt(job, ON_DEVICE, placement, body, context) != GrB_SUCCESS)
        streams = outgrew_device(job, placement) && is_worth_streaming(placement);
    if (streams && attempt(job, STREAMED, placement, body, context) == GrB_SUCCESS)
        error_clear();
    if (!job_ok(job) && host_may_succeed(job, placement)) {
        trace_fallback();
        attempt(job, ON_HOST, placement, body, context);
    }
}

GrB_Info run_placed(const struct placement *placement, job_body *body, void *context)
{
    struct job job;
    double started = trace_call_begin(placement->name);
    if (choose_side(placement) == DEVICE)
        run_on_device(&job, placement, body, context);
    else
        attempt(&job, ON_HOST, placement, body, context);
    if (job.report.bytes_copied)
        settle_regret(placement, job.side);
    trace_call_end(&job, started);
    return job.status;
}
