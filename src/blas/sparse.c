/* A sparse matrix's life: borrowing arrays, holding a result, and passing between the two. */
#include "blas/sparse.h"

#include "base/memory.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"

static GrB_Info sparse_new(struct sparse **made, const struct sparse *model)
{
    *made = memory_new(sizeof **made);
    if (!*made)
        return GrB_OUT_OF_MEMORY;
    **made = (struct sparse){.field = model->field,
                             .height = model->height,
                             .width = model->width,
                             .scheme = model->scheme};
    return GrB_SUCCESS;
}

static void describe_arrays(struct sparse *a, const struct arrays_given *arrays)
{
    struct scheme scheme = a->scheme;
    bool turned = scheme.storage == STORAGE_CSC;
    bool listed = scheme.storage == STORAGE_COO;
    int64_t height = turned ? a->width : a->height;
    a->lines = (struct lines){.starts = arrays->starts,
                              .ends = arrays->ends,
                              .indices = arrays->indices,
                              .values = arrays->values,
                              .count = listed ? arrays->coordinates : height,
                              .height = height,
                              .width = turned ? a->height : a->width,
                              .base = scheme.base,
                              .block = scheme.block,
                              .block_row_stride = scheme.blocks_by_column ? 1 : scheme.block,
                              .block_column_stride = scheme.blocks_by_column ? scheme.block : 1};
    a->line_traits = (scheme.wide ? LINES_WIDE : 0U) | (scheme.block > 1 ? LINES_OF_BLOCKS : 0U) |
                     (listed ? LINES_OF_COORDINATES : 0U) | (scheme.base ? LINES_FROM_ONE : 0U);
    a->has_arrays = true;
}

static GrB_Info check_side(const struct sparse *a)
{
    const void *arrays[] = {a->lines.starts, a->lines.indices, a->lines.values,
                            a->scheme.storage == STORAGE_COO ? a->lines.starts : a->lines.ends};
    for (size_t k = 0; k < LENGTH(arrays); k++) {
        bool on_device = false;
        CHECK(device_holds(&on_device, arrays[k]));
        if (on_device)
            return fail(GrB_INVALID_VALUE, "a sparse matrix's arrays must be in host memory");
    }
    return GrB_SUCCESS;
}

/* Zeros stand in for values that were not given, so that no kernel need know. */
static void supply_values(struct job *job, void *context)
{
    struct sparse *a = context;
    struct lines lines = lines_of_whole_blocks(a);
    int64_t extent = 0;
    for (int64_t number = 0; number < lines.count; number++)
        extent = larger(extent,
                        line_at(a->line_traits & ~(unsigned)LINES_OF_BLOCKS, &lines, number).end);
    struct buffer *zeros = job_filled(job, saturating_product(extent, lines.block * lines.block),
                                      a->field.type->size, 0);
    a->lines.values = job_write(job, zeros);
    a->owned[2] = buffer_retain(zeros);
    a->lacks_values = true;
}

static GrB_Info check_arrays(struct sparse *a)
{
    struct survey survey;
    CHECK(check_side(a));
    CHECK(lines_survey(&survey, a));
    a->entries = survey.entries;
    return a->entries && !a->lines.values ? run_on(HOST, blas_call_name(), supply_values, a)
                                          : GrB_SUCCESS;
}

/* The entries serve only as a measure of work, so the last line's end is good enough. */
static GrB_Info check_ends(struct sparse *a)
{
    const struct lines *lines = &a->lines;
    bool listed = a->scheme.storage == STORAGE_COO;
    if (!lines->count || !lines->starts || !lines->indices || !lines->values ||
        (!listed && !lines->ends)) {
        CHECK(check_arrays(a));
        return a->lacks_values ? fail(GrB_NULL_POINTER, "the values are NULL") : GrB_SUCCESS;
    }
    CHECK(check_side(a));
    int64_t places = larger(0, line_at(a->line_traits, lines, lines->count - 1).end);
    a->entries = saturating_product(places, lines->block * lines->block);
    return GrB_SUCCESS;
}

static GrB_Info borrow(struct sparse **made, const struct sparse *model,
                       const struct arrays_given *arrays, GrB_Info (*check)(struct sparse *))
{
    struct sparse *a;
    CHECK(sparse_new(&a, model));
    describe_arrays(a, arrays);
    a->loose = true;
    GrB_Info info = check(a);
    if (info == GrB_SUCCESS)
        *made = a;
    else
        sparse_free(a);
    return info;
}

GrB_Info sparse_borrow(struct sparse **made, const struct sparse *model,
                       const struct arrays_given *arrays)
{
    return borrow(made, model, arrays, check_arrays);
}

GrB_Info sparse_glance(struct sparse **made, const struct sparse *model,
                       const struct arrays_given *arrays)
{
    return borrow(made, model, arrays, check_ends);
}

void sparse_hold(struct job *job, struct sparse **made, struct field field, struct scheme scheme,
                 const struct matrix *a)
{
    struct matrix held = matrix_as(job, a, SPARSE);
    held = matrix_expand_iso(job, &held);
    held = matrix_without_loans(job, held, &(struct object){0});
    struct sparse model = {
        .field = field, .height = a->height, .width = a->width, .scheme = scheme};
    *made = NULL;
    if (job_ok(job))
        job_check(job, sparse_new(made, &model));
    if (!*made)
        return;
    matrix_retain(&held);
    (*made)->held = held;
    (*made)->entries = held.slots;
}

static void take_arrays(struct sparse *a, struct buffer *const buffers[3],
                        const struct arrays_given *arrays)
{
    for (size_t k = 0; k < LENGTH(a->owned); k++)
        a->owned[k] = buffer_retain(buffers[k]);
    describe_arrays(a, arrays);
    a->entries = (int64_t)(buffers[2]->bytes / a->field.type->size);
}

void sparse_own(struct job *job, struct sparse **made, const struct sparse *model,
                struct buffer *const buffers[3], const struct arrays_given *arrays)
{
    *made = NULL;
    if (job_ok(job))
        job_check(job, sparse_new(made, model));
    if (*made)
        take_arrays(*made, buffers, arrays);
}

static void drop_forms(struct sparse *a)
{
    fork_postpone();
    while (a->forms) {
        struct form *form = a->forms;
        a->forms = form->next;
        form_release(form);
    }
    fork_allow();
}

static void drop_contents(struct sparse *a)
{
    drop_forms(a);
    matrix_release(&a->held);
    for (size_t k = 0; k < LENGTH(a->owned); k++)
        buffer_release(a->owned[k]);
}

void sparse_free(struct sparse *a)
{
    if (a)
        drop_contents(a);
    memory_free(a);
}

static void write_arrays(struct job *job, void *context)
{
    struct sparse *a = context;
    struct buffer *buffers[LENGTH(a->owned)];
    write_lines(job, buffers, &a->held, a->scheme);
    void *addresses[LENGTH(buffers)];
    for (size_t k = 0; k < LENGTH(buffers); k++) {
        buffers[k] = job_unshared(job, buffers[k]);
        addresses[k] = job_write(job, buffers[k]);
    }
    if (!job_ok(job))
        return;
    char *ends = (char *)addresses[0] + (a->scheme.wide ? sizeof(int64_t) : sizeof(int32_t));
    fork_postpone();
    take_arrays(
        a, buffers,
        &(struct arrays_given){addresses[0], ends, addresses[1], addresses[2], a->held.slots});
    matrix_release(&a->held);
    fork_allow();
}

struct sparse sparse_arrays_alone(const struct sparse *a)
{
    return (struct sparse){.field = a->field,
                           .height = a->height,
                           .width = a->width,
                           .scheme = a->scheme,
                           .has_arrays = true,
                           .lines = a->lines,
                           .line_traits = a->line_traits,
                           .entries = a->entries,
                           .loose = true};
}

/* It needs the lock. With no matrix, A is left with its arrays alone. */
static void keep_snapshot(struct sparse *a, const struct matrix *snapshot)
{
    struct matrix earlier = a->held;
    drop_forms(a);
    fork_postpone();
    a->held = snapshot ? *snapshot : (struct matrix){0};
    matrix_retain(&a->held);
    matrix_release(&earlier);
    fork_allow();
}

struct snapping {
    struct sparse *a;
    const void *values; /* in place of A's own, or NULL */
};

static void snap(struct job *job, void *context)
{
    const struct snapping *snapping = context;
    struct sparse *a = snapping->a;
    struct sparse arrays = sparse_arrays_alone(a);
    struct matrix c = a->held;
    if (snapping->values)
        arrays.lines.values = (void *)snapping->values;
    /* A pattern that stays keeps its plans, and its copy on the GPU. */
    bool is_slot_for_slot = snapping->values && a->matches_snapshot;
    if (is_slot_for_slot) {
        c.values = job_copy_in(job, snapping->values, bytes_for(c.slots, c.type->size));
    } else {
        c = lines_matrix(job, &arrays);
        is_slot_for_slot = c.format == SPARSE && buffer_is_lent(c.values);
        c = matrix_as(job, &c, SPARSE);
        c = matrix_expand_iso(job, &c);
        c = matrix_without_loans(job, c, &(struct object){0});
    }
    if (!job_ok(job))
        return;
    keep_snapshot(a, &c);
    a->matches_snapshot = is_slot_for_slot;
}

GrB_Info sparse_renew(struct sparse *a, const void *values)
{
    work_lock_take(&a->lock);
    GrB_Info info = GrB_SUCCESS;
    if (a->settled && a->has_arrays)
        info = run_on(HOST, blas_call_name(), snap, &(struct snapping){a, values});
    else
        drop_forms(a);
    work_lock_give(&a->lock);
    return info;
}

void sparse_drop_forms(struct sparse *a)
{
    work_lock_take(&a->lock);
    drop_forms(a);
    work_lock_give(&a->lock);
}

/* An optimized matrix that has no memory for its snapshot stays loose, and right. */
GrB_Info sparse_write_arrays(struct sparse *a)
{
    work_lock_take(&a->lock);
    bool is_new = !a->has_arrays;
    if (is_new || !a->settled)
        drop_forms(a);
    GrB_Info info = is_new ? run_on(HOST, blas_call_name(), write_arrays, a) : GrB_SUCCESS;
    if (is_new && a->has_arrays && a->settled) {
        info = run_on(HOST, blas_call_name(), snap, &(struct snapping){a, NULL});
        a->settled = info == GrB_SUCCESS;
    }
    a->loose = a->has_arrays && !a->settled;
    work_lock_give(&a->lock);
    return info;
}

static bool has_room_for(const struct sparse *a, const struct sparse *b)
{
    struct scheme x = a->scheme;
    struct scheme y = b->scheme;
    bool fits = a->field.type == b->field.type && x.storage == y.storage && x.base == y.base &&
                x.wide == y.wide && x.block == y.block && x.blocks_by_column == y.blocks_by_column;
    for (size_t k = 0; k < LENGTH(a->owned); k++)
        fits = fits && a->owned[k] && a->owned[k]->bytes == b->owned[k]->bytes;
    return fits && a->height == b->height && a->width == b->width;
}

GrB_Info sparse_replace(struct sparse *a, struct sparse *b)
{
    b->settled = a->settled;
    b->frugal = a->frugal;
    GrB_Info info = a->has_arrays ? sparse_write_arrays(b) : GrB_SUCCESS;
    if (info == GrB_SUCCESS && a->has_arrays && has_room_for(a, b)) {
        keep_snapshot(a, &b->held);
        a->matches_snapshot = b->matches_snapshot;
        for (size_t k = 0; k < LENGTH(a->owned); k++)
            parallel_copy(a->owned[k]->copies[HOST], b->owned[k]->copies[HOST], b->owned[k]->bytes);
    } else if (info == GrB_SUCCESS) {
        drop_contents(a);
        *a = *b;
        *b = (struct sparse){0};
    }
    sparse_free(b);
    return info;
}

GrB_Info sparse_loosen(struct sparse *a)
{
    bool was_settled = a->settled;
    a->settled = false;
    GrB_Info info = sparse_write_arrays(a);
    a->settled = was_settled && info != GrB_SUCCESS;
    work_lock_take(&a->lock);
    if (info == GrB_SUCCESS)
        keep_snapshot(a, NULL);
    work_lock_give(&a->lock);
    return info;
}

GrB_Info sparse_settle(struct sparse *a, const unsigned *readings, int count)
{
    bool was_settled = a->settled;
    a->settled = true;
    GrB_Info info = sparse_renew(a, NULL);
    a->loose = a->loose && info != GrB_SUCCESS;
    for (int k = 0; k < count && info == GrB_SUCCESS; k++) {
        struct form *form = NULL;
        info = form_acquire(&form, (struct term){a, readings[k]});
        form_release(form);
    }
    a->settled = was_settled || info == GrB_SUCCESS;
    if (!a->settled && a->has_arrays)
        sparse_loosen(a);
    return info;
}
