#include "matrix/launch.h"

#include "base/settings.h"
#include "base/thresholds.h"
#include "jit/jit.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"
#include "runtime/trace.h"

#include <string.h>

enum { MAX_ARGUMENT_BYTES = 512 };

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
    case TYPE_FP64:
    case TYPE_FC64:
        return ~sign;
    default:
        return UINT64_MAX;
    }
}

static struct operands operands_of(struct job *job, const struct kernel *kernel, int64_t count)
{
    const struct mask *mask = kernel->mask;
    return (struct operands){
        .a = matrix_view(job, kernel->a),
        .b = matrix_view(job, kernel->b),
        .c = matrix_view(job, kernel->c),
        .mask = matrix_view(job, mask ? &mask->matrix : NULL),
        .mask_bits = mask ? truth_bits(mask->matrix.type) : 0,
        .masked = mask != NULL,
        .complemented = mask && mask->complemented,
        .alone = false, /* with every field named, the struct is not cleared first */
        .theta = kernel->op.op ? job_read(job, kernel->op.op->theta) : NULL,
        .generic = NULL,
        .count = count,
        .slice_length = kernel->slice_length,
    };
}

static void describe_for_host(struct jit_spec *spec, const void *kernel)
{
    kernel_describe(spec, kernel, HOST);
}

static void describe_for_device(struct jit_spec *spec, const void *kernel)
{
    kernel_describe(spec, kernel, DEVICE);
}

static GrB_Info find_compiled(void **function, const struct step *step, const struct kernel *kernel,
                              enum side side, bool required)
{
    struct jit_request request = {.file = step->file,
                                  .entry = step->name,
                                  .side = side,
                                  .key = kernel_key(kernel, side),
                                  .describe =
                                      side == HOST ? describe_for_host : describe_for_device,
                                  .subject = kernel,
                                  .work = kernel->work,
                                  .required = required};
    return jit_find(function, &request);
}

/* NULL means the generic build, unless the job has failed. */
static task_function *compiled_task(struct job *job, const struct step *step,
                                    const struct kernel *kernel)
{
    const struct op *only_text = kernel_op_without_function(kernel);
    const struct op *textless = kernel_op_without_text(kernel);
    bool required = only_text || settings.jit == WEFT_JIT_ALWAYS;
    if (only_text && (textless || settings.jit == WEFT_JIT_OFF))
        job_fail(job, GxB_JIT_ERROR, "%s has no function, so it must be compiled, but %s %s",
                 op_name(only_text), textless ? op_name(textless) : "the JIT",
                 textless ? "or one of its types has no name or text" : "is off");
    if (textless || settings.jit == WEFT_JIT_OFF || (!required && kernel->work < JIT_COUNTED_WORK))
        return NULL;

    void *function = NULL;
    GrB_Info info = find_compiled(&function, step, kernel, HOST, required);
    if (only_text)
        job_check(job, info);
    else if (info != GrB_SUCCESS)
        trace_fallback();
    task_function *task;
    memcpy(&task, &function, sizeof task);
    return task;
}

static void launch_on_host(struct job *job, const struct step *step, const struct kernel *kernel,
                           int64_t count, const void *arguments)
{
    task_function *task = compiled_task(job, step, kernel);
    struct generic_algebra algebra;
    if (!task)
        algebra = kernel_generic_algebra(kernel);
    struct task_context context = {operands_of(job, kernel, count), arguments};
    if (!job_ok(job))
        return;
    int64_t slices = count <= kernel->slice_length ? 1 : divide_up(count, kernel->slice_length);
    int threads = threads_for(kernel->work);
    if (kernel->workers && kernel->workers < threads)
        threads = kernel->workers;
    context.on.generic = task ? NULL : &algebra;
    context.on.alone = threads == 1 || slices == 1;
    *(task ? &job->report.ran_compiled : &job->report.ran_generic) = true;
    double started = trace_kernel_begin(job);
    run_tasks(task ? task : step->generic, &context, slices, threads);
    trace_kernel_end(job, step->name, count, started);
}

static void launch_on_device(struct job *job, const struct step *step, const struct kernel *kernel,
                             int64_t count, const void *arguments, size_t bytes)
{
    const struct op *textless = kernel_op_without_text(kernel);
    if (textless) {
        job_fail(job, GxB_JIT_ERROR, "%s has no source text", op_name(textless));
        job->host_only = true;
        return;
    }
    void *function = NULL;
    job_check(job, find_compiled(&function, step, kernel, DEVICE, true));
    struct {
        struct operands on;
        char arguments[MAX_ARGUMENT_BYTES];
    } parameter = {.on = operands_of(job, kernel, count)};
    if (!job_ok(job))
        return;
    memcpy(parameter.arguments, arguments, bytes);
    int64_t slices = divide_up(count, kernel->slice_length);
    struct device_grid grid = {slices, kernel->block_threads, kernel->shared_bytes};
    if (!kernel->block_threads) {
        grid.blocks = divide_up(slices, WARP_KERNEL_THREADS / WARP);
        grid.threads = WARP_KERNEL_THREADS;
    }
    job->report.ran_compiled = true;
    double started = trace_kernel_begin(job);
    job_check(job, device_launch(function, grid, &parameter));
    trace_kernel_end(job, step->name, count, started);
}

void launch(struct job *job, const struct step *step, const struct kernel *given, int64_t count,
            const void *arguments, size_t bytes)
{
    if (count == INT64_MAX)
        job_fail(job, GrB_OUT_OF_MEMORY, "the matrix has too many entries to visit each one");
    if (!job_ok(job) || count == 0)
        return;
    struct kernel kernel = *given;
    if (!kernel.work)
        kernel.work = count;
    if (!kernel.slice_length)
        kernel.slice_length = default_slice_length(job->side, count);
    if (job->side == HOST)
        launch_on_host(job, step, &kernel, count, arguments);
    else
        launch_on_device(job, step, &kernel, count, arguments, bytes);
}
