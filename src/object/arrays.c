/* From a description of arrays to a matrix, and back. */
#include "object/arrays.h"

#include "common/structure/arrays.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

int64_t part_length(const struct matrix *a, enum part part)
{
    if (!format_has_part(a->format, part))
        return 0;
    if (part == PART_STARTS || part == PART_ROWS)
        return a->row_count + (part == PART_STARTS);
    return part == PART_VALUES && a->iso ? 1 : a->slots;
}

size_t part_item_size(const struct matrix *a, enum part part)
{
    if (part == PART_VALUES)
        return a->type->size;
    if (part == PART_PRESENT)
        return 1;
    return part == PART_COLUMNS && !a->wide ? sizeof(uint32_t) : sizeof(int64_t);
}

size_t part_bytes(const struct matrix *a, enum part part)
{
    return bytes_for(part_length(a, part), part_item_size(a, part));
}

const char *part_name(enum part part, bool by_column)
{
    static const char *const names[2][PARTS] = {
        {"row offsets", "listed rows", "column indices", "bitmap", "values"},
        {"column offsets", "listed columns", "row indices", "bitmap", "values"}};
    return names[by_column][part];
}

struct arrays arrays_of_matrix(const struct matrix *a, bool by_column)
{
    struct arrays arrays = {.type = a->type,
                            .format = a->format,
                            .height = (uint64_t)(by_column ? a->width : a->height),
                            .width = (uint64_t)(by_column ? a->height : a->width),
                            .row_count = (uint64_t)a->row_count,
                            .entries = (uint64_t)a->entries,
                            .by_column = by_column,
                            .iso = a->iso};
    for (enum part part = 0; part < PARTS; part++)
        if (format_has_part(a->format, part))
            arrays.parts[part] = (struct array){.buffer = a->buffers[part],
                                                .bytes = part_bytes(a, part),
                                                .narrow = part == PART_COLUMNS && !a->wide};
    return arrays;
}

static struct buffer *resized(struct job *job, struct buffer *indices, int64_t count, bool widen)
{
    struct buffer *made = job_new(job, count, widen ? sizeof(int64_t) : sizeof(uint32_t));
    struct resize_arguments arguments = {job_write(job, made), job_read(job, indices), widen};
    LAUNCH(job, resize_indices, &(struct kernel){0}, count, arguments);
    return made;
}

struct array array_resized(struct job *job, struct array indices)
{
    size_t bytes = indices.narrow ? 2 * indices.bytes : indices.bytes / 2;
    size_t count = indices.bytes / (indices.narrow ? sizeof(uint32_t) : sizeof(int64_t));
    return (struct array){.buffer = resized(job, indices.buffer, (int64_t)count, indices.narrow),
                          .bytes = bytes,
                          .narrow = !indices.narrow};
}

struct matrix matrix_with_columns(struct job *job, const struct matrix *a, bool wide)
{
    struct matrix c = *a;
    if (!matrix_is_dense(a) && a->wide != wide) {
        c.columns = resized(job, a->columns, a->slots, wide);
        c.wide = wide;
    }
    return c;
}

/* What is remembered about a buffer holds for one length, and this one is to have another. */
static struct buffer *with_no_past(struct job *job, struct buffer *buffer, enum side side)
{
    if (buffer->editable)
        return buffer;
    if (buffer->references > 1)
        return job_unshared(job, buffer);
    buffer_change(buffer, buffer->copies[side] ? side : side == HOST ? DEVICE : HOST);
    return buffer;
}

/* A buffer around one array, once it is known to be large enough. */
static struct buffer *borrowed(struct job *job, const struct arrays *arrays, enum part part,
                               size_t needed)
{
    const struct array *array = &arrays->parts[part];
    const char *name = part_name(part, arrays->by_column);
    if (!array->buffer && !array->memory && needed)
        job_fail(job, GrB_NULL_POINTER, "the array of the %s is NULL", name);
    if (array->bytes < needed)
        job_fail(job, GrB_INVALID_VALUE, "the array of the %s has %zu bytes, but needs %zu", name,
                 array->bytes, needed);
    if (!job_ok(job))
        return NULL;
    if (array->buffer && part != PART_VALUES && array->bytes > needed)
        return with_no_past(job, array->buffer, arrays->side);
    if (array->buffer)
        return array->buffer;
    if (!array->memory)
        return job_new(job, 0, 1);
    struct buffer *buffer = NULL;
    if (job_check(job, buffer_wrap(&buffer, array->memory, array->bytes, arrays->side, true)))
        buffer->editable = array->editable;
    return job_adopt(job, buffer);
}

static void borrow_part(struct job *job, struct matrix *a, const struct arrays *arrays,
                        enum part part)
{
    if (!format_has_part(a->format, part))
        return;
    bool widen = arrays->parts[part].narrow && (part == PART_STARTS || part == PART_ROWS);
    int64_t length = part_length(a, part);
    size_t needed = widen ? bytes_for(length, sizeof(uint32_t)) : part_bytes(a, part);
    a->buffers[part] = borrowed(job, arrays, part, needed);
    if (widen)
        a->buffers[part] = resized(job, a->buffers[part], length, true);
}

static void borrow_rows(struct job *job, struct matrix *a, const struct arrays *arrays)
{
    if (a->format == HYPERSPARSE && arrays->row_count > (uint64_t)a->height)
        job_fail(job, GrB_INVALID_VALUE, "there are %llu %s, but the matrix has only %lld",
                 (unsigned long long)arrays->row_count, part_name(PART_ROWS, arrays->by_column),
                 (long long)a->height);
    else if (a->format == HYPERSPARSE)
        a->row_count = (int64_t)arrays->row_count;
    if (arrays->starts_implied)
        a->starts = job_copy_in(job, (uint64_t[]){0, arrays->entries}, 2 * sizeof(uint64_t));
    else
        borrow_part(job, a, arrays, PART_STARTS);
    borrow_part(job, a, arrays, PART_ROWS);
    int64_t first = job_fetch_count(job, a->starts, 0);
    a->slots = a->entries = job_fetch_count(job, a->starts, a->row_count);
    if (first != 0 || a->slots < 0 || (a->slots > 0 && a->row_count == 0))
        job_fail(job, GrB_INVALID_VALUE,
                 "the %s run from %llu to %llu, but must run from 0 to the number of entries",
                 part_name(PART_STARTS, arrays->by_column), (unsigned long long)first,
                 (unsigned long long)a->slots);
    a->wide = !arrays->parts[PART_COLUMNS].narrow;
}

static void count_dense(struct job *job, struct matrix *a, const struct arrays *arrays)
{
    a->slots = a->entries = matrix_area(a);
    if (a->format == BITMAP && arrays->entries > (uint64_t)a->slots)
        job_fail(job, GrB_INVALID_VALUE, "a bitmap of %lld positions cannot hold %llu entries",
                 (long long)a->slots, (unsigned long long)arrays->entries);
    else if (a->format == BITMAP)
        a->entries = (int64_t)arrays->entries;
}

/* Wide columns stay so on the host. Narrowing those that are on the GPU alone cannot be left to the
 * first kernel that reads them, which would do it by way of the host. */
static struct matrix checked_and_usable(struct job *job, struct matrix a, struct arrays *arrays)
{
    if (!job_ok(job))
        return a;
    bool stays_wide =
        a.wide && !matrix_is_dense(&a) && (a.columns->copies[HOST] || job->side == HOST);
    bool wide = stays_wide || needs_wide_columns(a.width);
    bool check_narrows = arrays->distrusted && !matrix_is_dense(&a) && a.wide && !wide;
    struct buffer *narrowed = check_narrows ? job_new(job, a.slots, sizeof(uint32_t)) : NULL;
    if (arrays->distrusted && matrix_check(job, &a, arrays, narrowed))
        arrays->jumbled = false;
    if (check_narrows) {
        a.columns = narrowed;
        a.wide = false;
    }
    return job_ok(job) ? matrix_with_columns(job, &a, wide) : a;
}

struct matrix matrix_of_arrays(struct job *job, struct arrays *arrays)
{
    job_check(job, check_dimensions(arrays->height, arrays->width));
    if (!job_ok(job))
        return matrix_shape(arrays->type, 0, 0);
    int64_t height = (int64_t)(arrays->by_column ? arrays->width : arrays->height);
    int64_t width = (int64_t)(arrays->by_column ? arrays->height : arrays->width);
    struct matrix a = matrix_shape(arrays->type, height, width);
    a.format = arrays->format;
    a.row_count = height;
    if (matrix_is_dense(&a))
        count_dense(job, &a, arrays);
    else
        borrow_rows(job, &a, arrays);
    a.iso = arrays->iso && a.slots > 0;
    for (enum part part = PART_COLUMNS; part < PARTS && job_ok(job); part++)
        borrow_part(job, &a, arrays, part);
    arrays->jumbled &= !matrix_is_dense(&a) && a.slots > 1;
    return checked_and_usable(job, a, arrays);
}
