/* Between the user's objects and the matrices that the stages take, and between the two sides. */
#include "embed/stages.h"

#include "api/entry.h"
#include "base/thresholds.h"
#include "object/trial.h"

#include <stdio.h>
#include <string.h>

/* A table with so few cells is made full, for the searches that take less than quadratic time. An
 * entry of a sparse one takes the room of two, and a row's edges in the graph that of 128. */
enum { CELLS_PER_ENTRY = 2, CELLS_PER_ROW = 128 };

GrB_Info check_input(struct object *object, const char *what)
{
    CHECK(check_handle(object, HANDLE_OBJECT, what));
    const struct type *type = object->stored.type;
    if (type->code > TYPE_FP64 && !is_half(type))
        return fail(GrB_DOMAIN_MISMATCH, "%s has the type %s; it must be a real built-in type",
                    what, type_name(type));
    if (larger(object_height(object), object_width(object)) >= INT32_MAX)
        return fail(GrB_INVALID_VALUE, "%s is %lld x %lld; both must be below 2^31 - 1", what,
                    (long long)object_height(object), (long long)object_width(object));
    return object_finish(object);
}

static void refuse_value(struct job *job, const struct matrix *a, int64_t slot, const char *what,
                         const char *rule)
{
    union {
        float narrow;
        double wide;
    } value = {0};
    job_fetch(job, &value, a->values, (size_t)slot * a->type->size, a->type->size);
    int64_t i = slot / a->width;
    int64_t j = slot % a->width;
    if (a->format == SPARSE) {
        const int64_t *starts = job_read_at_home(job, a->starts);
        const void *columns = job_read_at_home(job, a->columns);
        if (!job_ok(job))
            return;
        for (i = 0; starts[i + 1] <= slot; i++)
            continue;
        j = a->wide ? ((const int64_t *)columns)[slot] : ((const uint32_t *)columns)[slot];
    }
    job_fail(job, GrB_INVALID_VALUE, "%s has %g in row %lld, column %lld; %s", what,
             a->type == DOUBLES ? value.wide : value.narrow, (long long)i, (long long)j, rule);
}

static double survey_of(struct job *job, const struct matrix *a, const char *what, bool is_signed)
{
    size_t scope = job_enter(job);
    struct survey survey = {0};
    struct buffer *result = job_filled(job, 1, sizeof survey, 0);
    struct survey_arguments k = {reals_of(job, a), job_write(job, result)};
    LAUNCH(job, survey_values, &(struct kernel){0}, a->slots, k);
    job_fetch(job, &survey, result, 0, sizeof survey);
    job_leave(job, scope, NULL, 0);
    if (survey.not_finite)
        refuse_value(job, a, a->slots - survey.not_finite, what,
                     a->type == DOUBLES ? "values must be finite"
                                        : "values must be finite in single precision");
    else if (survey.negative && !is_signed)
        refuse_value(job, a, a->slots - survey.negative, what, "values must not be negative");
    double largest;
    memcpy(&largest, &survey.largest_bits, sizeof largest);
    return largest;
}

double checked_magnitude(struct job *job, const struct matrix *a, const char *what)
{
    return survey_of(job, a, what, true);
}

static struct matrix held_by(struct job *job, struct matrix a)
{
    matrix_retain(&a);
    for (size_t k = 0; k < LENGTH(a.buffers); k++)
        job_adopt(job, a.buffers[k]);
    return a;
}

static struct matrix as_reals(struct job *job, struct matrix a)
{
    bool fits_floats = !job_ok(job) || a.type == FLOATS || a.type->size <= 2;
    a = matrix_cast(job, &a, fits_floats ? FLOATS : DOUBLES);
    return matrix_expand_iso(job, &a);
}

struct matrix table_of(struct job *job, struct object *object, const char *what)
{
    size_t scope = job_enter(job);
    struct matrix a = operand_rows(job, (struct operand){object, false});
    a.entries = matrix_count(job, &a);
    if (a.width == 0)
        job_fail(job, GrB_INVALID_VALUE, "%s has no columns", what);
    else if (a.entries != matrix_area(&a))
        job_fail(job, GrB_INVALID_VALUE,
                 "%s is %lld x %lld but has %lld entries; it needs them all", what,
                 (long long)a.height, (long long)a.width, (long long)a.entries);
    a = as_reals(job, matrix_as(job, &a, FULL));
    checked_magnitude(job, &a, what);
    return matrix_leave(job, scope, a);
}

struct matrix filled_in(struct job *job, const struct matrix *a, double filler)
{
    struct matrix full = matrix_filled(job, a, DOUBLES, &filler);
    return matrix_expand_iso(job, &full);
}

/* Counts come as integers of 32 or 64 bits, but floats hold them in half the room of doubles. */
static bool has_small_integers(struct job *job, const struct matrix *a)
{
    if (!job_ok(job) || a->type == FLOATS || a->type == DOUBLES || a->type->size <= 2)
        return false;
    size_t scope = job_enter(job);
    struct matrix floats = as_reals(job, matrix_cast(job, a, FLOATS));
    bool fits = checked_magnitude(job, &floats, "X") < 0x1p24;
    job_leave(job, scope, NULL, 0);
    return fits;
}

struct stage_call {
    stage_function *stage;
    const void *context;
    struct job *owner;
    struct matrix result;
};

static void run_stage(struct job *job, void *context)
{
    struct stage_call *call = context;
    struct matrix result = call->stage(job, call->context);
    if (job_ok(job))
        call->result = held_by(call->owner, result);
    else
        call->result = matrix_shape(result.type, result.height, result.width);
}

struct matrix at_home(struct job *job, stage_function *stage, const void *context)
{
    struct stage_call call = {stage, context, job, {0}};
    do_at_home(job, run_stage, &call);
    return call.result;
}

/* The fallback becomes "REASON; on the CPU: the start, the layout". */
static void report_at_home(const char *name, bool is_partly)
{
    static const char heading[] = "; on the CPU: ";
    struct call_report *report = trace_report();
    size_t length = strlen(report->fallback);
    snprintf(report->fallback + length, sizeof report->fallback - length, "%s%s%s",
             strstr(report->fallback, heading) ? ", " : heading, is_partly ? "part of " : "", name);
}

struct matrix wherever_it_fits(struct job *job, const char *name, stage_function *stage,
                               const void *context)
{
    struct stage_call call = {stage, context, job, {0}};
    if (job->side == HOST || !job_ok(job))
        return stage(job, context);
    struct call_report before = *trace_report();
    int kernel_count = job->report.kernel_count;
    if (has_room_for(job, run_stage, &call))
        return call.result;
    job->report.kernel_count = kernel_count;
    before.gpu_calls = trace_report()->gpu_calls;
    *trace_report() = before;
    trace_fallback();
    struct matrix result = at_home(job, stage, context);
    report_at_home(name, trace_report()->gpu_calls > before.gpu_calls);
    return result;
}

struct matrix features_of(struct job *job, struct object *object, const char *what)
{
    if (!job_ok(job) || matrix_count(job, &object->stored) == matrix_area(&object->stored))
        return table_of(job, object, what);
    size_t scope = job_enter(job);
    struct matrix a = operand_rows(job, (struct operand){object, false});
    a = matrix_as(job, &a, SPARSE);
    a = as_reals(job, has_small_integers(job, &a) ? matrix_cast(job, &a, FLOATS) : a);
    checked_magnitude(job, &a, what);
    bool is_small = matrix_area(&a) <= CELLS_PER_ENTRY * a.slots + CELLS_PER_ROW * a.height;
    return matrix_leave(job, scope, is_small ? filled_in(job, &a, 0) : a);
}

struct matrix table_in(struct job *job, const struct matrix *table, const struct type *type,
                       const char *what)
{
    struct matrix a = matrix_cast(job, table, type);
    checked_magnitude(job, &a, what);
    return a;
}

struct matrix graph_of(struct job *job, struct object *object, const char *what)
{
    size_t scope = job_enter(job);
    struct matrix a = operand_rows(job, (struct operand){object, false});
    if (a.height != a.width)
        job_fail(job, GrB_DIMENSION_MISMATCH, "%s is %lld x %lld; it must be square", what,
                 (long long)a.height, (long long)a.width);
    struct matrix zero = matrix_of_value(job, &built_in_types[TYPE_INT64], &(int64_t){0});
    a = matrix_select(job, &a, (struct turned_op){.op = (const struct op *)GrB_OFFDIAG}, &zero);
    a = as_reals(job, matrix_as(job, &a, SPARSE));
    double magnitude = survey_of(job, &a, what, false);
    if (a.type == DOUBLES)
        a = rescaled(job, &a, FLOATS, scale_for(magnitude));
    return matrix_leave(job, scope, a);
}

struct object *object_of(struct job *job, const struct matrix *a)
{
    struct object *object = NULL;
    if (!job_ok(job) || !job_check(job, object_new(&object, a->type, a->height, a->width)))
        return NULL;
    struct matrix stored = object->by_column ? matrix_transpose(job, a) : *a;
    object_commit(job, object, &stored);
    if (job_ok(job))
        return object;
    object_free(object);
    return NULL;
}

struct matrix take_sparse(struct job *job, GrB_Matrix A, struct matrix shape)
{
    if (!job_ok(job) || !job_check(job, object_finish((struct object *)A)))
        return matrix_shape(shape.type, shape.height, shape.width);
    struct matrix a = held_by(job, operand_rows(job, (struct operand){(struct object *)A, false}));
    a = matrix_as(job, &a, SPARSE);
    return matrix_expand_iso(job, &a);
}

void resume_report(const struct call_report *outer)
{
    if (outer->fallback[0])
        memcpy(trace_report()->fallback, outer->fallback, sizeof outer->fallback);
    trace_report()->name = outer->name;
}

struct matrix host_reals(struct job *job, const struct type *type, int64_t height, int64_t width)
{
    struct matrix table = matrix_new_dense(job, matrix_shape(NULL, height, width), FULL);
    table.type = type;
    table.values = host_buffer(job, table.slots, type->size);
    return table;
}

struct kernel kernel_for(const struct job *job, int64_t items, int64_t work_per_item)
{
    int64_t on_a_thread = larger(1, HOST_SLICE / larger(1, work_per_item));
    return (struct kernel){.work = saturating_product(items, work_per_item),
                           .slice_length = job->side == HOST ? on_a_thread : 32};
}
