/* Giving matrices their buffers, and keeping and releasing those. Nothing here runs a kernel. */
#include "matrix/matrix.h"

#include <inttypes.h>

GrB_Info check_dimensions(GrB_Index height, GrB_Index width)
{
    if (height <= GrB_INDEX_MAX + 1 && width <= GrB_INDEX_MAX + 1)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "%" PRIu64 " x %" PRIu64 " is too large; the limit is 2^60",
                height, width);
}

static void allocate_values(struct job *job, struct matrix *c)
{
    if (c->type && !c->iso)
        c->values = job_new(job, c->slots, c->type->size);
}

void matrix_allocate_entries(struct job *job, struct matrix *c, int64_t entries)
{
    c->slots = c->entries = entries;
    c->columns = job_new(job, entries, matrix_column_size(c));
    allocate_values(job, c);
}

struct matrix matrix_empty(struct job *job, struct matrix shape)
{
    struct matrix c = matrix_shape(shape.type, shape.height, shape.width);
    c.format = c.height <= 1 ? SPARSE : HYPERSPARSE;
    c.row_count = c.height <= 1 ? c.height : 0;
    c.starts = job_filled(job, c.row_count + 1, sizeof(int64_t), 0);
    c.rows = c.height <= 1 ? NULL : job_new(job, 0, sizeof(int64_t));
    matrix_allocate_entries(job, &c, 0);
    return c;
}

struct matrix matrix_new_dense(struct job *job, struct matrix shape, enum format format)
{
    struct matrix c = matrix_shape_like(&shape, shape.height, shape.width);
    c.format = format;
    c.row_count = c.height;
    c.slots = matrix_area(&c);
    c.entries = format == FULL ? c.slots : UNKNOWN;
    if (format == BITMAP)
        c.present = job_new(job, c.slots, 1);
    allocate_values(job, &c);
    return c;
}

struct matrix matrix_new_sparse(struct job *job, struct matrix shape, const struct matrix *like)
{
    struct matrix c = matrix_shape_like(&shape, shape.height, shape.width);
    c.format = like->format == HYPERSPARSE ? HYPERSPARSE : SPARSE;
    c.rows = like->rows;
    c.row_count = like->row_count;
    c.starts = job_new(job, saturating_sum(c.row_count, 1), sizeof(int64_t));
    return c;
}

struct matrix matrix_with_new_values(struct job *job, const struct matrix *a,
                                     const struct type *type)
{
    struct matrix c = matrix_pattern(a);
    c.type = type;
    allocate_values(job, &c);
    return c;
}

struct matrix matrix_of_value(struct job *job, const struct type *type, const void *value)
{
    return matrix_of_slots(type, job_copy_in(job, value, type->size), true, NULL, 1, 1);
}

struct matrix matrix_row_list(struct job *job, const struct matrix *a)
{
    struct matrix list = matrix_everywhere(1, a->height);
    if (a->format != HYPERSPARSE)
        return list;
    list.format = SPARSE;
    list.wide = true;
    list.width = INT64_MAX; /* so that the GPU, too, takes the columns to have 64 bits */
    list.slots = list.entries = a->row_count;
    list.starts = job_copy_in(job, (int64_t[]){0, a->row_count}, 2 * sizeof(int64_t));
    list.columns = a->rows;
    return list;
}

struct matrix matrix_leave(struct job *job, size_t scope, struct matrix kept)
{
    job_leave(job, scope, kept.buffers, LENGTH(kept.buffers));
    return kept;
}

void matrix_retain(const struct matrix *a)
{
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        buffer_retain(a->buffers[k]);
}

bool matrix_is_lost(const struct matrix *a)
{
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        if (buffer_is_lost(a->buffers[k]))
            return true;
    return false;
}

void matrix_release(struct matrix *a)
{
    for (size_t k = 0; k < LENGTH(a->buffers); k++) {
        buffer_release(a->buffers[k]);
        a->buffers[k] = NULL;
    }
}
