/* Results computed slot by slot. A kernel needs no count beforehand: it fills a list as long as the
 * pattern that it follows, and the gaps are closed afterwards. */
#include "common/structure/filter.h"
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

struct matrix row_list_placed(struct job *job, const struct matrix *list, const struct matrix *rows,
                              int64_t first, int64_t count)
{
    struct matrix placed = slot_list_placed(job, list, rows);
    struct region part = {indices_all(1), indices_range(first, 1, count, placed.width)};
    return matrix_extract(job, &placed, &part);
}
