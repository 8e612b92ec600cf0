/* Most files list their entries in order, by rows or by columns. Such a list already is a sparse
 * matrix but for the row starts, so its arrays are handed over with no sort and no copy. */
#include "io/in_order.h"

#include "base/memory.h"
#include "base/thresholds.h"
#include "runtime/cpu/threads.h"

struct ordering {
    const struct entry_list *list;
    int axis;
    atomic_bool is_broken;
    int64_t *starts;
};

static void check_slice(const void *context, int64_t slice, int worker)
{
    (void)worker;
    struct ordering *ordering = (struct ordering *)context;
    const uint32_t *major = ordering->list->indices[ordering->axis];
    const uint32_t *minor = ordering->list->indices[!ordering->axis];
    int64_t end =
        ordering->is_broken ? 0 : smaller(ordering->list->count, (slice + 1) * HOST_SLICE);
    int broken = 0;
#pragma omp simd reduction(| : broken)
    for (int64_t k = larger(1, slice * HOST_SLICE); k < end; k++)
        broken |=
            (major[k] < major[k - 1]) | ((major[k] == major[k - 1]) & (minor[k] <= minor[k - 1]));
    if (broken)
        ordering->is_broken = true;
}

bool list_suits_row_starts(const struct entry_list *list)
{
    int64_t side = larger(list->height, list->width);
    return !list->wide && !needs_wide_columns(side) && side / SPARSE_ROWS_PER_ENTRY <= list->count;
}

int axis_in_order(const struct entry_list *list)
{
    if (!list_suits_row_starts(list))
        return NO_AXIS;
    for (int axis = 0; axis < 2; axis++) {
        struct ordering ordering = {.list = list, .axis = axis};
        run_tasks(check_slice, &ordering, divide_up(list->count, HOST_SLICE),
                  threads_for(list->count));
        if (!ordering.is_broken)
            return axis;
    }
    return NO_AXIS;
}

/* Over the entries and one more: each starts the rows after that of the entry before. */
static void start_rows(const void *context, int64_t slice, int worker)
{
    (void)worker;
    const struct ordering *ordering = context;
    const struct entry_list *list = ordering->list;
    const uint32_t *major = list->indices[ordering->axis];
    int64_t height = ordering->axis ? list->width : list->height;
    int64_t first = slice * HOST_SLICE;
    int64_t row = first ? (int64_t)major[first - 1] + 1 : 0;
    for (int64_t k = first; k < smaller(list->count + 1, first + HOST_SLICE); k++)
        while (row <= (k < list->count ? (int64_t)major[k] : height))
            ordering->starts[row++] = k;
}

static struct buffer *take_array(struct job *job, void **array, size_t bytes)
{
    struct buffer *buffer = NULL;
    if (job_ok(job) && job_check(job, buffer_wrap(&buffer, *array, bytes, HOST, false)))
        *array = NULL;
    return job_adopt(job, buffer);
}

struct matrix matrix_of_ordered_list(struct job *job, struct entry_list *list, int axis)
{
    struct matrix shape = axis ? matrix_shape(list->type, list->width, list->height)
                               : matrix_shape(list->type, list->height, list->width);
    struct matrix a = matrix_new_sparse(
        job, shape, &(struct matrix){.format = SPARSE, .row_count = shape.height});
    struct ordering ordering = {.list = list, .axis = axis, .starts = job_write(job, a.starts)};
    if (job_ok(job))
        run_tasks(start_rows, &ordering, list->count / HOST_SLICE + 1, threads_for(list->count));
    memory_free(list->indices[axis]);
    list->indices[axis] = NULL;
    a.slots = a.entries = list->count;
    a.columns = take_array(job, &list->indices[!axis], bytes_for(a.slots, sizeof(uint32_t)));
    a.iso = list->pattern;
    a.values = a.iso ? job_copy_in(job, &(bool){true}, sizeof(bool))
                     : take_array(job, &list->values, bytes_for(a.slots, a.type->size));
    return a;
}
