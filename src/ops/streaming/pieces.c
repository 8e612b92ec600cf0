/* Cutting operands into pieces. */
#include "ops/streaming/streaming.h"

static struct buffer *borrow_items(struct job *job, struct buffer *buffer, struct range items,
                                   size_t size)
{
    const char *all = job_read_at_home(job, buffer);
    return all ? job_borrow(job, all + bytes_for(items.first, size), bytes_for(items.count, size))
               : NULL;
}

/* Points C at some of A's slots. */
static void borrow_slots(struct job *job, struct matrix *c, const struct matrix *a,
                         struct range slots)
{
    c->slots = slots.count;
    c->entries = a->format == BITMAP ? UNKNOWN : slots.count;
    c->columns = borrow_items(job, a->columns, slots, a->wide ? sizeof(int64_t) : sizeof(uint32_t));
    c->present = borrow_items(job, a->present, slots, sizeof(uint8_t));
    if (a->type && !a->iso)
        c->values = borrow_items(job, a->values, slots, a->type->size);
}

/* Gives C its own row starts, and returns its slots in A. */
static struct range start_rows_anew(struct job *job, struct matrix *c, struct range rows)
{
    const int64_t *starts = job_read_at_home(job, c->starts);
    c->starts = host_buffer(job, rows.count + 1, sizeof(int64_t));
    int64_t *own = job_read_at_home(job, c->starts);
    if (!job_ok(job))
        return (struct range){0, 0};
    starts += rows.first;
    for (int64_t i = 0; i <= rows.count; i++)
        own[i] = starts[i] - starts[0];
    return (struct range){starts[0], own[rows.count]};
}

struct matrix piece_of(struct job *job, const struct matrix *a, struct range rows,
                       struct range columns)
{
    struct region region = {indices_range(rows.first, 1, rows.count, a->height),
                            indices_range(columns.first, 1, columns.count, a->width)};
    struct matrix c = *a;
    if (a->height == 1 && matrix_is_dense(a) && columns.count < a->width) {
        c.width = columns.count;
        borrow_slots(job, &c, a, columns);
        return c;
    }
    if (columns.count < a->width || rows.count == a->height || a->format == HYPERSPARSE)
        return matrix_extract(job, a, &region);
    c.height = c.row_count = rows.count;
    borrow_slots(job, &c, a,
                 a->format == SPARSE
                     ? start_rows_anew(job, &c, rows)
                     : (struct range){rows.first * a->width, rows.count * a->width});
    return c;
}
