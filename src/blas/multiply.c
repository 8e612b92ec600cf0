/* y = alpha A x + beta y. The engine's kernels do it, and scale as they store. Only a loose matrix
 * with one vector has kernels of its own, since making its form would cost many products. */
#include "blas/sparse.h"

#include "base/thresholds.h"
#include "ops/multiply/scaled.h"

enum {
    LOOSE_BANDS_MAX = 16, /* threads that a transposed product from a user's arrays can use */
    LOOSE_BAND_ENTRIES = 1 << 16, /* fewer do not repay a thread and a list of sums */
    LOOSE_ENTRIES_PER_SUM = 2, /* clearing and adding one of a band's sums costs about an entry */
};

struct multiplying {
    struct term a;
    const struct update *update;
    struct form *form; /* NULL if the product is not needed, or A's arrays are read */
};

static struct dot begin_dot(struct job *job, const struct update *update)
{
    if (!update->dot.at.values)
        return (struct dot){0};
    return dot_begin(job, smaller(update->x.height, update->y.height));
}

static void finish_dot(struct job *job, const struct update *update, const struct dot *dot,
                       const struct staged *x, const struct staged *y)
{
    struct indexed_arguments k = {
        .traits = update->y.field.traits | READ_CONJUGATED, .x = x->usable.at, .y = y->usable.at};
    if (update->dot.at.values)
        dot_finish(job, dot, k, &update->dot);
}

static void multiply_form(struct job *job, void *context)
{
    const struct multiplying *multiplying = context;
    const struct update *update = multiplying->update;
    struct field field = update->y.field;
    const struct matrix *a = multiplying->form ? &multiplying->form->object.stored : NULL;
    struct dot dot = begin_dot(job, update);
    /* A dot product would come after y has changed, when a second try must not need what it held.
     */
    bool overlaps = a && (is_zero(update->beta) || !update->dot.at.values) &&
                    is_worth_overlapping(job, a, &update->x, &update->y);
    struct staged x = {0};
    if (a || update->dot.at.values)
        x = stage(job, &update->x, (overlaps ? 0 : STAGE_IN) | STAGE_BY_ROWS);
    struct staged y =
        stage(job, &update->y, (is_zero(update->beta) ? 0 : STAGE_IN) | STAGE_BY_ROWS);
    struct scaled_product product = {
        field.times, field.plus,     scaling_by(field, update->alpha, update->beta),
        .a = a,      .b = &x.matrix, .c = &y.matrix};
    if (!a || !a->slots || !job_ok(job))
        dense_update(job, &y.usable, update->alpha, NULL, update->beta, READ_ALL);
    else if (overlaps)
        multiply_overlapped(job, &product, &multiplying->form->reaches, &x, &y);
    else
        multiply_scaled(job, &product);
    finish_dot(job, update, &dot, &x, &y);
    if (!overlaps)
        unstage(job, &y);
}

/* Their number comes from sizes alone, so the sums have the same bits on any thread count. */
static int64_t band_count(const struct sparse *a, int64_t y_height)
{
    int64_t affordable = a->entries / larger(LOOSE_BAND_ENTRIES, LOOSE_ENTRIES_PER_SUM * y_height);
    return larger(1, smaller(LOOSE_BANDS_MAX, affordable));
}

static void multiply_lines(struct job *job, void *context)
{
    const struct multiplying *multiplying = context;
    const struct update *update = multiplying->update;
    const struct sparse *a = multiplying->a.matrix;
    struct dot dot = begin_dot(job, update);
    struct staged x = stage(job, &update->x, STAGE_IN | STAGE_BY_ROWS);
    struct staged y = stage(job, &update->y, STAGE_IN);
    uint8_t faulty = false;
    struct band bands[LOOSE_BANDS_MAX] = {{0}};
    struct lines_arguments k = {.traits = term_line_traits(multiplying->a),
                                .lines = a->lines,
                                .x = x.usable.at,
                                .y = y.usable.at,
                                .alpha = update->alpha,
                                .beta = update->beta,
                                .bands = bands,
                                .band_count = 1,
                                .y_height = update->y.height,
                                .faulty = &faulty};
    struct kernel kernel = blas_kernel(k.traits, a->entries + k.y_height);
    bool scatters = k.traits & (READ_TRANSPOSED | READ_MIRRORED | LINES_OF_COORDINATES);
    if (scatters) {
        k.band_count = band_count(a, k.y_height);
        kernel.slice_length = divide_up(a->lines.count, k.band_count);
    } else {
        bands[0].end = k.y_height;
        kernel.slice_length = larger(1, HOST_SLICE / (1 + a->entries / larger(1, k.y_height)));
    }
    k.sums = host_array(job, k.band_count * k.y_height, a->field.type->size);
    LAUNCH(job, *(scatters ? &blas_scatter : &blas_gather), &kernel, a->lines.count, k);
    check_lines(job, a, faulty);
    kernel.slice_length = 0;
    LAUNCH(job, blas_finish, &kernel, k.y_height, k);
    finish_dot(job, update, &dot, &x, &y);
}

GrB_Info sparse_multiply(struct term a, const struct update *update)
{
    const struct dense *x = &update->x;
    const struct dense *y = &update->y;
    struct multiplying multiplying = {a, update, NULL};
    CHECK(term_check(a));
    bool needed = !is_zero(update->alpha) && dense_bytes(x) && dense_bytes(y);
    if (needed && a.matrix->loose && y->width == 1 && may_stay_home(x, y))
        return run_on(HOST, blas_call_name(), multiply_lines, &multiplying);
    struct placement placement = {
        .host_bytes = (int64_t)(dense_bytes(x) + (is_zero(update->beta) ? 1 : 2) * dense_bytes(y))};
    if (needed) {
        CHECK(form_acquire(&multiplying.form, a));
        placement.objects[0] = &multiplying.form->object;
        placement.work = saturating_product(placement.objects[0]->stored.slots, y->width);
    }
    GrB_Info info = run_beside(x, y, placement, multiply_form, &multiplying);
    form_release(multiplying.form);
    return info;
}
