/* Small parts of an object, read through its delta. */
#include "object/delta.h"

#include "cpu/dialect.h"

#include "common/view.h"

#include <stdlib.h>
#include <string.h>

/* A hypersparse matrix of the object's shape, that is being filled in order on the host. */
struct filling {
    struct matrix c;
    struct view view;
    int64_t entries;
};

static struct filling filling_new(struct job *job, const struct object *object, int64_t rows,
                                  int64_t entries)
{
    const struct matrix *stored = &object->stored;
    struct filling filling = {.c = matrix_shape(stored->type, stored->height, stored->width)};
    struct matrix *c = &filling.c;
    c->starts = host_buffer(job, rows + 1, sizeof(int64_t));
    c->rows = host_buffer(job, rows, sizeof(int64_t));
    c->columns = host_buffer(job, entries, matrix_column_size(c));
    c->values = host_buffer(job, entries, c->type->size);
    filling.view = view_brought_home(job, c);
    if (filling.view.starts)
        filling.view.starts[0] = 0;
    return filling;
}

static void add_entry(struct filling *filling, int64_t column, const void *value)
{
    struct view *view = &filling->view;
    set_column(view, filling->entries, column);
    memcpy((char *)view->values + bytes_for(filling->entries++, view->value_size), value,
           view->value_size);
}

static void end_row(struct filling *filling, int64_t row)
{
    struct matrix *c = &filling->c;
    if (filling->entries == c->slots)
        return;
    filling->view.rows[c->row_count++] = row;
    filling->view.starts[c->row_count] = c->slots = c->entries = filling->entries;
}

struct matrix delta_entries_at(struct job *job, const struct object *object,
                               const struct matrix *where)
{
    struct view wanted = view_brought_home(job, where);
    struct filling filling =
        filling_new(job, object, smaller(where->row_count, where->slots), where->slots);
    struct walk walk = {0};
    for (int64_t p = 0; filling.view.starts && p < where->slots; p++) {
        int64_t column = walk_to(&wanted, &walk, p);
        const void *value = delta_find(object, walk.i, column);
        if (value)
            add_entry(&filling, column, value);
        if (p + 1 == walk.end)
            end_row(&filling, walk.i);
    }
    return filling.c;
}

static struct span stored_part(const struct view *stored, int64_t row, struct rows_wanted wanted)
{
    struct span span = find_row(stored, row);
    bool wide = is_wide(stored);
    span.begin = lower_bound(stored->columns, wide, span.begin, span.end, wanted.first_column);
    span.end = lower_bound(stored->columns, wide, span.begin, span.end, wanted.end_column);
    return span;
}

/* Counts the row's updates within the columns, and lists those columns if there is a list. */
static int64_t list_updated(int64_t *columns, const struct delta *delta, int64_t row,
                            struct rows_wanted wanted)
{
    int64_t count = 0;
    for (int64_t update = -1; (update = delta_next_in_row(delta, row, update)) >= 0;) {
        int64_t column = delta->columns[update];
        if (column < wanted.first_column || column >= wanted.end_column)
            continue;
        if (columns)
            columns[count] = column;
        count++;
    }
    return count;
}

int compare_indices(const void *x, const void *y)
{
    return (*(const int64_t *)x > *(const int64_t *)y) -
           (*(const int64_t *)x < *(const int64_t *)y);
}

/* `updated` has room for the row's updates, and one more. */
static void fill_row(struct filling *filling, const struct object *object,
                     const struct view *stored, int64_t row, struct rows_wanted wanted,
                     int64_t *updated)
{
    struct span span = stored_part(stored, row, wanted);
    int64_t count = list_updated(updated, &object->delta, row, wanted);
    qsort(updated, (size_t)count, sizeof *updated, compare_indices);
    updated[count] = INT64_MAX;
    for (int64_t n = 0; n <= count; n++) {
        for (; span.begin < span.end && sparse_column(stored, span.begin) <= updated[n];
             span.begin++) {
            size_t offset = object->stored.iso ? 0 : bytes_for(span.begin, stored->value_size);
            if (sparse_column(stored, span.begin) < updated[n])
                add_entry(filling, sparse_column(stored, span.begin),
                          (char *)stored->values + offset);
        }
        const void *value = n < count ? delta_find(object, row, updated[n]) : NULL;
        if (value)
            add_entry(filling, updated[n], value);
    }
    end_row(filling, row);
}

struct matrix delta_rows(struct job *job, const struct object *object, struct rows_wanted wanted)
{
    struct view stored = view_brought_home(job, &object->stored);
    int64_t entries = 0;
    int64_t updates = 0;
    for (int64_t n = 0; job_ok(job) && n < wanted.count; n++) {
        struct span span = stored_part(&stored, wanted.rows[n], wanted);
        entries += span.end - span.begin;
        updates += list_updated(NULL, &object->delta, wanted.rows[n], wanted);
    }
    int64_t *updated = host_array(job, updates + 1, sizeof *updated);
    struct filling filling = filling_new(job, object, wanted.count, entries + updates);
    for (int64_t n = 0; job_ok(job) && n < wanted.count; n++)
        fill_row(&filling, object, &stored, wanted.rows[n], wanted, updated);
    return filling.c;
}
