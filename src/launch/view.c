/* A matrix's addresses on one side. */
#include "launch/launch.h"

#include "base/thresholds.h"
#include "runtime/cpu/threads.h"

struct narrowing {
    const int64_t *wide;
    uint32_t *narrow;
    int64_t count;
};

static void narrow_slice(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct narrowing *narrowing = context;
    int64_t end = smaller(narrowing->count, (task + 1) * HOST_SLICE);
    for (int64_t p = task * HOST_SLICE; p < end; p++)
        narrowing->narrow[p] = (uint32_t)narrowing->wide[p];
}

/* A user's 64-bit columns stay as they are on the host. The device gets half as many bytes. */
static struct buffer *narrow_columns(struct job *job, const struct matrix *a)
{
    if (!job_ok(job))
        return NULL;
    struct buffer *narrow = job_adopt(job, buffer_recall(a->columns, DERIVED_NARROW_COLUMNS));
    if (narrow)
        return narrow;
    const int64_t *wide = job_read_at_home(job, a->columns);
    narrow = host_buffer(job, a->slots, sizeof(uint32_t));
    if (!narrow)
        return NULL;
    struct narrowing narrowing = {wide, narrow->copies[HOST], a->slots};
    run_tasks(narrow_slice, &narrowing, divide_up(a->slots, HOST_SLICE), threads_for(a->slots));
    if (job_write(job, narrow))
        buffer_remember(a->columns, DERIVED_NARROW_COLUMNS, narrow);
    return narrow;
}

static inline void *address_at_home(const struct buffer *buffer, bool *is_missing)
{
    void *address = buffer ? buffer->copies[HOST] : NULL;
    *is_missing |= buffer && !address;
    return address;
}

bool view_at_home(struct view *view, const struct matrix *a)
{
    bool is_missing = false;
    view->starts = address_at_home(a->starts, &is_missing);
    view->rows = address_at_home(a->rows, &is_missing);
    view->columns = address_at_home(a->columns, &is_missing);
    view->present = address_at_home(a->present, &is_missing);
    view->values = address_at_home(a->type ? a->values : NULL, &is_missing);
    view->row_count = a->row_count;
    view->width = a->width;
    view->slots = a->slots;
    view->layout = matrix_layout(a, HOST);
    view->value_size = a->type ? (uint32_t)a->type->size : 0;
    return !is_missing;
}

static OUT_OF_LINE void bring_and_fill_view(struct job *job, struct view *view,
                                            const struct matrix *a)
{
    uint32_t layout = matrix_layout(a, job->side);
    bool narrowed = a->columns && a->wide && !(layout & LAYOUT_WIDE);
    *view = (struct view){
        .starts = (int64_t *)job_read(job, a->starts),
        .rows = (int64_t *)job_read(job, a->rows),
        .columns = (void *)job_read(job, narrowed ? narrow_columns(job, a) : a->columns),
        .present = (uint8_t *)job_read(job, a->present),
        .values = a->type ? (void *)job_read(job, a->values) : NULL,
        .row_count = a->row_count,
        .width = a->width,
        .slots = a->slots,
        .layout = layout,
        .value_size = a->type ? (uint32_t)a->type->size : 0,
    };
}

void matrix_fill_view(struct job *job, struct view *view, const struct matrix *a)
{
    if (!a)
        *view = (struct view){0};
    else if (job->side == DEVICE || !job_ok(job) || !view_at_home(view, a))
        bring_and_fill_view(job, view, a);
}

struct view matrix_view(struct job *job, const struct matrix *a)
{
    struct view view;
    matrix_fill_view(job, &view, a);
    return view;
}

struct view view_brought_home(struct job *job, const struct matrix *a)
{
    struct view view = {0};
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        job_read_at_home(job, a->buffers[k]);
    if (job_ok(job))
        view_at_home(&view, a);
    return view;
}
