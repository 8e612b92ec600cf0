/* Checking a caller's dense arrays, and bringing them to a job and back. Nothing between their
 * values is ever read or written. */
#include "blas/dense.h"

#include "base/settings.h"
#include "runtime/device.h"

static struct field field_of(unsigned traits, GrB_BinaryOp times, GrB_Monoid plus,
                             GrB_IndexUnaryOp differs, GrB_UnaryOp conjugate)
{
    const struct op *op = (const struct op *)times;
    return (struct field){op->z,
                          traits,
                          op,
                          (const struct monoid *)plus,
                          (const struct op *)differs,
                          (const struct op *)conjugate};
}

struct field field_named(char letter)
{
    if (letter == 's')
        return field_of(NUMBERS_SINGLE, GrB_TIMES_FP32, GrB_PLUS_MONOID_FP32, GrB_VALUENE_FP32,
                        NULL);
    if (letter == 'd')
        return field_of(NUMBERS_DOUBLE, GrB_TIMES_FP64, GrB_PLUS_MONOID_FP64, GrB_VALUENE_FP64,
                        NULL);
    if (letter == 'c')
        return field_of(NUMBERS_SINGLE | NUMBERS_COMPLEX, GxB_TIMES_FC32, GxB_PLUS_FC32_MONOID,
                        GxB_VALUENE_FC32, GxB_CONJ_FC32);
    return field_of(NUMBERS_DOUBLE | NUMBERS_COMPLEX, GxB_TIMES_FC64, GxB_PLUS_FC64_MONOID,
                    GxB_VALUENE_FC64, GxB_CONJ_FC64);
}

char letter_of(struct field field)
{
    return "sdcz"[(field.traits & NUMBERS_COMPLEX ? 2 : 0) + !(field.traits & NUMBERS_SINGLE)];
}

GrB_Info check_field(struct field field, char letter)
{
    const struct type *wanted = field_named(letter).type;
    if (field.type == wanted)
        return GrB_SUCCESS;
    return fail(GrB_DOMAIN_MISMATCH, "the matrix holds %s, but this routine is for %s",
                type_name(field.type), type_name(wanted));
}

GrB_Info number_given(struct number *number, struct field field, const void *value,
                      const char *what)
{
    if (!value)
        return fail(GrB_NULL_POINTER, "%s is NULL", what);
    *number = load_number(field.traits, value, 0);
    return GrB_SUCCESS;
}

struct scaling scaling_by(struct field field, struct number alpha, struct number beta)
{
    struct scaling scaling = {
        .alpha_is_one = is_one(alpha), .beta_is_one = is_one(beta), .beta_is_zero = is_zero(beta)};
    store_number(field.traits, scaling.alpha, 0, alpha);
    store_number(field.traits, scaling.beta, 0, beta);
    return scaling;
}

struct kernel blas_kernel(unsigned traits, int64_t work)
{
    /* With traits as constants a kernel is five times as fast. Below this, a call's other costs
     * hide that, and calls can share a kernel. */
    enum { FIXED_TRAITS_WORK = 1 << 10 };
    return (struct kernel){.constants = {work >= FIXED_TRAITS_WORK ? (int)traits : 0},
                           .work = larger(1, work)};
}

static GrB_Info locate(struct dense *dense, const char *what)
{
    if (!dense->at.values && dense_bytes(dense))
        return fail(GrB_NULL_POINTER, "%s is NULL", what);
    return device_holds(&dense->on_device, dense->at.values);
}

GrB_Info dense_vector(struct dense *dense, struct field field, const void *values, int64_t length,
                      int64_t increment, const char *what)
{
    if (increment == 0)
        return fail(GrB_INVALID_VALUE, "the increment of %s is 0", what);
    *dense = (struct dense){field, {(void *)values, increment, 1}, length, 1, false};
    CHECK(locate(dense, what));
    if (increment < 0 && length > 0)
        dense->at.values = (char *)values + bytes_for((1 - length) * increment, field.type->size);
    return GrB_SUCCESS;
}

GrB_Info dense_matrix(struct dense *dense, struct field field, const void *values, int64_t height,
                      int64_t width, struct dense_layout layout, const char *what)
{
    int64_t least = layout.by_column ? height : width;
    if (height < 0 || width < 0)
        return fail(GrB_INVALID_VALUE, "%s is %lld x %lld", what, (long long)height,
                    (long long)width);
    if (layout.leading < least)
        return fail(GrB_INVALID_VALUE,
                    "the leading dimension of %s is %lld, but its %s have %lld values", what,
                    (long long)layout.leading, layout.by_column ? "columns" : "rows",
                    (long long)least);
    struct strided at = {(void *)values, layout.by_column ? 1 : layout.leading,
                         layout.by_column ? layout.leading : 1};
    *dense = (struct dense){field, at, height, width, false};
    return locate(dense, what);
}

bool may_stay_home(const struct dense *x, const struct dense *y)
{
    return !x->on_device && !y->on_device && settings.backend != WEFT_BACKEND_CUDA;
}

GrB_Info run_beside(const struct dense *x, const struct dense *y, struct placement placement,
                    job_body *body, void *context)
{
    placement.name = blas_call_name();
    if (!x->on_device && !y->on_device)
        return run_placed(&placement, body, context);
    CHECK(queue_follow_default());
    CHECK(run_on(DEVICE, placement.name, body, context));
    return device_wait();
}

static bool is_packed_by_rows(const struct dense *a)
{
    return (a->width <= 1 || a->at.column_stride == 1) &&
           (a->height <= 1 || a->at.row_stride == a->width);
}

struct dense dense_turned(const struct dense *a)
{
    return (struct dense){a->field,
                          {a->at.values, a->at.column_stride, a->at.row_stride},
                          a->width,
                          a->height,
                          a->on_device};
}

static bool is_packed(const struct dense *a)
{
    struct dense turned = dense_turned(a);
    return is_packed_by_rows(a) || is_packed_by_rows(&turned);
}

static struct dense packed_like(const struct dense *model, void *values, bool by_column)
{
    struct dense packed = *model;
    packed.at = by_column ? (struct strided){values, 1, model->height}
                          : (struct strided){values, model->width, 1};
    return packed;
}

struct dense dense_scratch(struct job *job, const struct dense *model, bool by_column)
{
    void *values = job_write(job, job_new(job, (int64_t)dense_bytes(model), 1));
    struct dense scratch = packed_like(model, values, by_column);
    scratch.on_device = job->side == DEVICE;
    return scratch;
}

void dense_update(struct job *job, const struct dense *to, struct number alpha,
                  const struct dense *from, struct number beta, unsigned part)
{
    struct dense sides[] = {*to, from ? *from : (struct dense){.height = 0}};
    if (to->at.column_stride == 1 && to->width >= UPDATE_RUN / 2) {
        sides[0] = dense_turned(&sides[0]);
        sides[1] = dense_turned(&sides[1]);
        part = reading_of_other_half(part);
    }
    struct update_dense_arguments k = {
        to->field.traits | part, sides[0].at, sides[1].at, sides[0].height,
        sides[0].width,          alpha,       beta};
    struct kernel kernel = blas_kernel(k.traits, to->height * to->width);
    kernel.slice_length = larger(1, default_slice_length(job->side, kernel.work) / UPDATE_RUN);
    LAUNCH(job, blas_update, &kernel, divide_up(k.height, UPDATE_RUN) * k.width, k);
}

void dense_copy(struct job *job, const struct dense *to, const struct dense *from)
{
    dense_update(job, to, number_of(1, 0), from, number_of(0, 0), READ_ALL);
}

static void copy_at_home(struct job *job, const struct dense *to, const struct dense *from)
{
    struct job home;
    if (!job_ok(job))
        return;
    job_begin(&home, HOST);
    dense_copy(&home, to, from);
    job_check(job, job_end(&home));
}

/* What crosses the bus has no gaps: the array itself if it has none, and else room for its values.
 */
static struct dense crossing_form(struct job *job, const struct dense *given)
{
    if (is_packed(given))
        return *given;
    return packed_like(given, host_array(job, (int64_t)dense_bytes(given), 1), false);
}

static void move_to_device(struct job *job, struct staged *staged, bool reads)
{
    size_t bytes = dense_bytes(&staged->given);
    staged->crossing = crossing_form(job, &staged->given);
    if (reads && !is_packed(&staged->given))
        copy_at_home(job, &staged->crossing, &staged->given);
    staged->bridge = reads ? job_borrow(job, staged->crossing.at.values, bytes)
                           : job_new(job, (int64_t)bytes, 1);
    staged->moved = staged->crossing;
    staged->moved.at.values = job_write(job, staged->bridge);
    staged->moved.on_device = true;
}

static struct matrix matrix_around(struct job *job, const struct dense *a)
{
    struct buffer *values = NULL;
    if (job_ok(job))
        job_check(job, buffer_wrap(&values, a->at.values, dense_bytes(a), job->side, true));
    struct matrix c = matrix_of_list(a->field.type, job_adopt(job, values), a->height * a->width);
    c.row_count = c.height = a->height;
    c.width = a->width;
    return c;
}

struct staged stage(struct job *job, const struct dense *given, int use)
{
    struct staged staged = {.given = *given, .moved = *given};
    if (job->side == DEVICE && !given->on_device)
        move_to_device(job, &staged, use & STAGE_IN);
    staged.usable = staged.moved;
    if (!(use & STAGE_BY_ROWS))
        return staged;
    if (!is_packed_by_rows(&staged.moved)) {
        staged.usable = dense_scratch(job, given, false);
        if (use & STAGE_IN)
            dense_copy(job, &staged.usable, &staged.moved);
    }
    staged.matrix = matrix_around(job, &staged.usable);
    return staged;
}

void unstage(struct job *job, const struct staged *staged)
{
    if (staged->usable.at.values != staged->moved.at.values)
        dense_copy(job, &staged->moved, &staged->usable);
    if (!staged->bridge)
        return;
    job_fetch(job, staged->crossing.at.values, staged->bridge, 0, dense_bytes(&staged->given));
    if (!is_packed(&staged->given))
        copy_at_home(job, &staged->given, &staged->crossing);
}

struct assigning {
    const struct dense *to;
    const struct dense *from;
    struct number alpha;
    struct number beta;
    unsigned part;
};

static void assign(struct job *job, void *context)
{
    const struct assigning *call = context;
    bool keeps_some = !is_zero(call->beta) || (call->part & READ_ALL) != READ_ALL;
    struct staged from = stage(job, call->from, STAGE_IN);
    struct staged to = stage(job, call->to, keeps_some ? STAGE_IN : 0);
    dense_update(job, &to.usable, call->alpha, &from.usable, call->beta, call->part);
    unstage(job, &to);
}

GrB_Info dense_assign(const struct dense *to, struct number alpha, const struct dense *from,
                      struct number beta, unsigned part)
{
    struct placement placement = {.host_bytes = 2 * (int64_t)dense_bytes(to)};
    return run_beside(to, from, placement, assign,
                      &(struct assigning){to, from, alpha, beta, part});
}
