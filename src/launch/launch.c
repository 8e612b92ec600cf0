#include "launch/kernel_spec.h"

#include "base/settings.h"
#include "base/thresholds.h"
#include "jit/jit.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"
#include "runtime/interrupt.h"
#include "runtime/trace.h"

#include <string.h>

/* A unit of work is about one entry read or one product formed. */
enum { JIT_COUNTED_WORK = 16 }; /* less is not worth a look in the table of kernels */

enum { MAX_ARGUMENT_BYTES = 512 };

/* A kernel with its defaults settled. It points to the caller's, since copying a struct that was
 * just written stalls the processor, which shows in tiny calls. */
struct dispatch {
    struct job *job;
    const struct step *step;
    const struct kernel *kernel;
    int64_t count;
    int64_t work;
    int64_t slice_length;
};

/* Short slices keep a small launch's latency down; long ones spread the cost of finding a row. */
int64_t default_slice_length(enum side side, int64_t count)
{
    if (side == HOST)
        return HOST_SLICE;
    return smaller(DEVICE_SLICE_MAX,
                   larger(WARP, power_of_two_above(count / DEVICE_SLICES_WANTED)));
}

static uint64_t truth_bits(const struct type *type)
{
    const uint64_t sign = (uint64_t)1 << 63;
    switch (type ? type->code : TYPE_USER) {
    case TYPE_FP32:
    case TYPE_FC32:
        return ~(sign | sign >> 32);
    case TYPE_FP16:
    case TYPE_BF16:
        return INT16_MAX;
    case TYPE_FP64:
    case TYPE_FC64:
        return ~sign;
    default:
        return UINT64_MAX;
    }
}

static void fill_operands(struct operands *on, const struct dispatch *dispatch)
{
    struct job *job = dispatch->job;
    const struct kernel *kernel = dispatch->kernel;
    const struct mask *mask = kernel->mask;
    matrix_fill_view(job, &on->a, kernel->a);
    matrix_fill_view(job, &on->b, kernel->b);
    matrix_fill_view(job, &on->c, kernel->c);
    matrix_fill_view(job, &on->mask, mask ? &mask->matrix : NULL);
    on->mask_bits = mask ? truth_bits(mask->matrix.type) : 0;
    on->masked = mask != NULL;
    on->complemented = mask && mask->complemented;
    on->alone = false;
    on->theta = kernel->op.op ? job_read(job, kernel->op.op->theta) : NULL;
    on->generic = NULL;
    on->count = dispatch->count;
    on->slice_length = dispatch->slice_length;
}

static uint64_t key_of(const void *subject, enum kernel_form form)
{
    const struct dispatch *dispatch = subject;
    return kernel_key(dispatch->kernel, dispatch->job->side, form);
}

static void describe(struct jit_spec *spec, const void *subject, enum kernel_form form)
{
    const struct dispatch *dispatch = subject;
    kernel_describe(spec, dispatch->kernel, dispatch->job->side, form);
}

static const enum jit_need needs[] = {[WEFT_JIT_AUTO] = NEED_IF_EARNED,
                                      [WEFT_JIT_ALWAYS] = NEED_NOW,
                                      [WEFT_JIT_OFF] = NEED_FROM_PACK,
                                      [WEFT_JIT_CACHED] = NEED_IF_CACHED,
                                      [WEFT_JIT_WARM] = NEED_NOW};

static struct jit_request request_for(const struct dispatch *dispatch)
{
    const struct kernel *kernel = dispatch->kernel;
    enum side side = dispatch->job->side;
    bool has_matrices = kernel->a || kernel->b || kernel->c || kernel->mask;
    bool is_fixed = kernel->fixes_layouts || dispatch->work >= JIT_LAYOUT_WORK;
    enum kernel_form form = has_matrices && is_fixed ? KERNEL_FIXED : KERNEL_TYPED;
    enum jit_need need = needs[settings.jit];
    /* The GPU has no generic build but what is compiled. */
    if (side == DEVICE && settings.jit == WEFT_JIT_OFF) {
        form = kernel_has_codes(kernel) ? KERNEL_GENERIC : KERNEL_TYPED;
        need = NEED_NOW;
    }
    return (struct jit_request){dispatch->step->file,
                                dispatch->step->name,
                                side,
                                form,
                                kernel_key(kernel, side, form),
                                dispatch,
                                key_of,
                                describe,
                                .work = dispatch->work,
                                .need = need,
                                .is_optional = kernel->chain != NULL};
}

static void note_compiled(const struct kernel *kernel, enum side side)
{
    struct op *op = (struct op *)kernel->op.op;
    if (op && !op->handle.built_in && !op->was_compiled[side])
        op->was_compiled[side] = true;
}

/* NULL means the generic build, unless the job has failed. */
static task_function *compiled_task(const struct dispatch *dispatch)
{
    struct job *job = dispatch->job;
    const struct kernel *kernel = dispatch->kernel;
    const struct op *only_text = kernel_op_without_function(kernel);
    const struct op *textless = kernel_op_without_text(kernel);
    bool waits = only_text || needs[settings.jit] == NEED_NOW;
    if (only_text && (textless || settings.jit == WEFT_JIT_OFF))
        job_fail(job, GxB_JIT_ERROR, "%s has no function, so it must be compiled, but %s %s",
                 op_name(only_text), textless ? op_name(textless) : "the JIT",
                 textless ? "or one of its types has no name or text" : "is off");
    if (textless || !job_ok(job) || (!waits && dispatch->work < JIT_COUNTED_WORK))
        return NULL;

    void *function = NULL;
    struct jit_request request = request_for(dispatch);
    request.is_vital = only_text != NULL;
    GrB_Info info = jit_find(&function, &request);
    if (only_text && info == GrB_SUCCESS && !function)
        info = fail(GxB_JIT_ERROR,
                    "%s has no function, so it must be compiled, but the JIT may only use kernels "
                    "that exist",
                    op_name(only_text));
    if (only_text)
        job_check(job, info);
    else if (info != GrB_SUCCESS)
        trace_fallback();
    if (function)
        note_compiled(kernel, HOST);
    task_function *task;
    memcpy(&task, &function, sizeof task);
    return task;
}

static void launch_on_host(const struct dispatch *dispatch, const void *arguments)
{
    struct job *job = dispatch->job;
    const struct kernel *kernel = dispatch->kernel;
    int64_t count = dispatch->count;
    task_function *task = compiled_task(dispatch);
    struct generic_algebra algebra;
    if (!task)
        algebra = kernel_generic_algebra(kernel);
    struct task_context context;
    fill_operands(&context.on, dispatch);
    context.arguments = arguments;
    if (!job_ok(job))
        return;
    int64_t slices = count <= dispatch->slice_length ? 1 : divide_up(count, dispatch->slice_length);
    int threads = threads_for(dispatch->work);
    if (kernel->workers && kernel->workers < threads)
        threads = kernel->workers;
    context.on.generic = task ? NULL : &algebra;
    context.on.alone = threads == 1 || slices == 1;
    *(task ? &job->report.ran_compiled : &job->report.ran_generic) = true;
    double started = trace_kernel_begin(job);
    if (!task)
        task = dispatch->step->generic;
    if (kernel->is_in_place)
        run_tasks(task, &context, slices, threads);
    else
        run_tasks_until_interrupt(job, task, &context, slices, threads);
    trace_kernel_end(job, dispatch->step->name, count, started);
}

/* If the CPU would have to compile too, nothing is gained by leaving the call to it. */
static struct jit_request device_request(const struct dispatch *dispatch)
{
    struct jit_request request = request_for(dispatch);
    bool must_stay = dispatch->job->time_at_home == CANNOT_GO_HOME;
    request.decides_side = true;
    request.is_vital = must_stay || kernel_op_without_function(dispatch->kernel);
    if (must_stay && request.need == NEED_IF_CACHED)
        request.need = NEED_IF_EARNED;
    return request;
}

static void *device_function(const struct dispatch *dispatch, bool *may_be_generic)
{
    struct job *job = dispatch->job;
    const struct op *textless = kernel_op_without_text(dispatch->kernel);
    void *function = NULL;
    if (textless) {
        job_fail(job, GxB_JIT_ERROR, "%s has no source text", op_name(textless));
        job->host_only = true;
        return NULL;
    }
    struct jit_request request = device_request(dispatch);
    request.forgone = larger(0, job->time_at_home);
    if (job_check(job, jit_find(&function, &request)) && !function)
        job_fail(job, GxB_JIT_ERROR, "%s is not compiled for the GPU yet", dispatch->step->name);
    *may_be_generic = request.form == KERNEL_GENERIC || !jit_found_own_form(&request);
    if (function)
        note_compiled(dispatch->kernel, DEVICE);
    return function;
}

void launch_prepare(struct job *job, const struct step *step, const struct kernel *kernel)
{
    void *function;
    if (!job_ok(job) || settings.jit != WEFT_JIT_AUTO || kernel_op_without_text(kernel))
        return;
    struct dispatch dispatch = {job, step, kernel, .work = kernel->work};
    struct jit_request request = request_for(&dispatch);
    request.decides_side = true;
    request.work = 0;
    if (jit_find(&function, &request) != GrB_SUCCESS)
        error_clear();
}

bool launch_is_ready(struct job *job, const struct step *step, const struct kernel *kernel)
{
    void *function = NULL;
    if (!job_ok(job) || kernel_op_without_text(kernel) ||
        (job->side == DEVICE && settings.jit == WEFT_JIT_OFF))
        return false;
    struct dispatch dispatch = {job, step, kernel, .work = kernel->work};
    struct jit_request request = request_for(&dispatch);
    if (jit_find(&function, &request) != GrB_SUCCESS)
        error_clear();
    return function != NULL;
}

static void launch_on_device(const struct dispatch *dispatch, const void *arguments, size_t bytes)
{
    struct job *job = dispatch->job;
    const struct kernel *kernel = dispatch->kernel;
    bool may_be_generic = false;
    void *function = device_function(dispatch, &may_be_generic);
    struct {
        struct operands on;
        struct coded_algebra coded;
        char arguments[MAX_ARGUMENT_BYTES];
    } parameter = {0};
    if (may_be_generic && kernel_has_codes(kernel))
        parameter.coded = kernel_codes(kernel);
    fill_operands(&parameter.on, dispatch);
    if (!job_ok(job))
        return;
    memcpy(parameter.arguments, arguments, bytes);
    int64_t slices = divide_up(dispatch->count, dispatch->slice_length);
    struct device_grid grid = {slices, kernel->block_threads, kernel->shared_bytes,
                               kernel->starts_early, kernel->is_cooperative};
    if (!kernel->block_threads) {
        grid.blocks = divide_up(slices, WARP_KERNEL_THREADS / WARP);
        grid.threads = WARP_KERNEL_THREADS;
    }
    job->report.ran_compiled = true;
    double started = trace_kernel_begin(job);
    job_check(job, device_launch(function, grid, &parameter));
    trace_kernel_end(job, dispatch->step->name, dispatch->count, started);
}

void launch(struct job *job, const struct step *step, const struct kernel *kernel, int64_t count,
            const void *arguments, size_t bytes)
{
    if (count == INT64_MAX)
        job_fail(job, GrB_OUT_OF_MEMORY, "the matrix has too many entries to visit each one");
    if (!interrupt_spares(job) || count == 0)
        return;
    struct dispatch dispatch = {job, step, kernel, count, kernel->work, kernel->slice_length};
    if (!dispatch.work)
        dispatch.work = count;
    if (!dispatch.slice_length)
        dispatch.slice_length = default_slice_length(job->side, count);
    if (job->side == HOST)
        launch_on_host(&dispatch, arguments);
    else
        launch_on_device(&dispatch, arguments, bytes);
}
