/* Calls that need only a few rows of an operand that has a delta: a product with a short frontier,
 * and an extraction. Those rows are read through the delta, and stand in for the operand. */
#include "cpu/dialect.h"
#include "object/delta.h"
#include "ops/table.h"

#include "common/view.h"

#include <stdlib.h>

/* Entries that a merge moves while a row, or one of its entries, is read through the delta. */
enum { COST_OF_A_ROW = 64, COST_OF_AN_ENTRY = 8 };

static bool has_delta(const struct call *call, const struct object *object)
{
    return object->delta.count > 0 && object != call->output && object != call->mask.object &&
           call->a.object != call->b.object;
}

static int64_t cost_of_rows(const struct object *object, int64_t count)
{
    int64_t length = object->stored.slots / larger(1, object->stored.row_count);
    return saturating_product(count, COST_OF_A_ROW + COST_OF_AN_ENTRY * length);
}

/* Returns how many are distinct. */
static int64_t sort_rows(int64_t *rows, int64_t count)
{
    int64_t distinct = 0;
    qsort(rows, (size_t)count, sizeof *rows, compare_indices);
    for (int64_t n = 0; n < count; n++)
        if (distinct == 0 || rows[n] != rows[distinct - 1])
            rows[distinct++] = rows[n];
    return distinct;
}

/* Which rows a call needs: those that an array lists, or else a range. */
struct needed_rows {
    const void *list;
    bool wide;
    int64_t count;
    int64_t first;
    int64_t step;
};

/* `operand` is one of the call's own. A row out of bounds is left for the call to refuse. */
static GrB_Info run_on_rows(struct call *call, struct operand *operand, struct needed_rows needed)
{
    struct object *object = operand->object;
    if (!delta_open_if_cheap(object, cost_of_rows(object, needed.count)))
        return GrB_NO_VALUE;
    struct job job;
    job_begin(&job, HOST);
    int64_t *rows = host_array(&job, needed.count, sizeof *rows);
    int64_t count = 0;
    for (int64_t n = 0; rows && n < needed.count; n++) {
        rows[count] =
            needed.list ? index_at(needed.list, needed.wide, n) : needed.first + n * needed.step;
        count += (uint64_t)rows[count] < (uint64_t)object->stored.height;
    }
    struct rows_wanted wanted = {rows, rows ? sort_rows(rows, count) : 0, 0, object->stored.width};
    struct object part = {.stored = delta_rows(&job, object, wanted),
                          .by_column = object->by_column};
    delta_close(object);
    operand->object = &part;
    if (job_ok(&job))
        job_check(&job, run_call(call->kind, call));
    operand->object = object;
    object_drop_transpose(&part);
    return job_end(&job);
}

GrB_Info extract_shortcut(const struct call *given)
{
    if (!has_delta(given, given->a.object))
        return GrB_NO_VALUE;
    struct call call = *given;
    const struct index_list *list =
        operand_is_by_rows(call.a) ? &call.lists->rows : &call.lists->columns;
    struct needed_rows needed = {list->array, true, list->count, list->first, list->step};
    return list->vector ? GrB_NO_VALUE : run_on_rows(&call, &call.a, needed);
}

/* The columns of the one operand name the rows of the other that it meets. */
static GrB_Info multiply_by_rows_met(struct call *call, struct operand left, struct operand *right,
                                     bool is_flipped)
{
    struct view view;
    if (!has_delta(call, right->object) || !operand_is_by_rows(left) ||
        !operand_is_by_rows(operand_turned(*right, is_flipped)))
        return GrB_NO_VALUE;
    CHECK(object_finish(left.object));
    const struct matrix *a = &left.object->stored;
    if (matrix_is_dense(a) || !view_at_home(&view, a))
        return GrB_NO_VALUE;
    return run_on_rows(call, right, (struct needed_rows){view.columns, a->wide, .count = a->slots});
}

GrB_Info multiply_shortcut(const struct call *given)
{
    if (given->a.object->delta.count == 0 && given->b.object->delta.count == 0)
        return GrB_NO_VALUE;
    struct call call = *given;
    if (call.a.object->stored.slots < call.b.object->stored.slots)
        return multiply_by_rows_met(&call, call.a, &call.b, false);
    return multiply_by_rows_met(&call, operand_turned(call.b, true), &call.a, true);
}
