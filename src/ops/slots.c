/* Results computed slot by slot. A kernel needs no count beforehand: it fills a list as long as the
 * pattern that it follows, and the gaps are closed afterwards. */
#include "common/filter.h"
#include "ops/parts.h"

struct matrix slot_list_new(struct job *job, const struct matrix *where, struct matrix like,
                            bool certain)
{
    like.height = 1;
    like.width = where->slots;
    return matrix_new_dense(job, like, certain ? FULL : BITMAP);
}

struct matrix slot_list_placed(struct job *job, const struct matrix *list,
                               const struct matrix *where)
{
    struct matrix c = matrix_with_values_of(where, list);
    if (list->format == FULL)
        return c;
    if (matrix_is_dense(where)) {
        c.format = BITMAP;
        c.present = list->present;
        c.entries = UNKNOWN;
        return c;
    }
    size_t scope = job_enter(job);
    struct matrix flags = matrix_pattern(list);
    struct marking kept = marking_new(job, list->slots);
    LAUNCH(job, mark_entries, &(struct kernel){.a = &flags}, list->slots, kept.marks);
    return matrix_leave(job, scope, matrix_compact(job, &c, &kept));
}

struct matrix matrix_with_values_of(const struct matrix *pattern, const struct matrix *values)
{
    struct matrix c = matrix_with_value(pattern, values);
    c.iso = values->iso;
    return c;
}

struct matrix matrix_everywhere(int64_t height, int64_t width)
{
    struct matrix c = matrix_shape(NULL, height, width);
    c.format = FULL;
    c.row_count = height;
    c.slots = c.entries = matrix_area(&c);
    return c;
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

struct matrix row_list_placed(struct job *job, const struct matrix *list, const struct matrix *rows,
                              int64_t first, int64_t count)
{
    struct matrix placed = slot_list_placed(job, list, rows);
    struct region part = {indices_all(1), indices_range(first, 1, count, placed.width)};
    return matrix_extract(job, &placed, &part);
}

struct matrix matrix_value_list(const struct matrix *a)
{
    struct matrix list = matrix_everywhere(1, a->slots);
    return matrix_with_values_of(&list, a);
}
