/* Splicing a short delta into a sparse matrix on the host. The stored entries between two updates
 * move together, within their own arrays, so the merge needs little memory and no kernel. */
#include "object/delta.h"

#include "base/thresholds.h"
#include "cpu/dialect.h"
#include "runtime/cpu/threads.h"

#include "common/view.h"

#include <string.h>

/* With more updates than this for its entries, a build and a union are quicker. */
enum { ENTRIES_PER_SPLICED_UPDATE = 16, ALWAYS_SPLICED = 256 };

/* The last update of a position, and where that is among the stored entries. */
struct edit {
    int64_t update;
    int64_t slot;  /* of its entry, or else of the first one after it */
    int64_t shift; /* of the stored entries from there to the next edit */
    bool replaces; /* there is a stored entry, which goes */
};

struct splice {
    const struct delta *delta;
    struct edit *edits;
    int64_t count;
    bool keeps_pattern;
    struct view before;
    struct view after;
};

bool delta_can_splice(const struct object *object)
{
    struct view view;
    return !object->jumbled && !object->loan && !matrix_is_dense(&object->stored) &&
           object->delta.count <=
               ALWAYS_SPLICED + object->stored.slots / ENTRIES_PER_SPLICED_UPDATE &&
           view_at_home(&view, &object->stored);
}

static const int64_t *updates_in_order(struct job *job, const struct object *object)
{
    const struct delta *delta = &object->delta;
    struct sortable items = {job_new(job, delta->count, sizeof(int64_t)),
                             job_new(job, delta->count, sizeof(int64_t)), delta->count,
                             sizeof(int64_t), sizeof(int64_t)};
    for (int by_rows = 0; by_rows < 2; by_rows++) {
        int64_t *keys = job_write(job, items.keys);
        int64_t *order = job_write(job, items.payloads);
        for (int64_t n = 0; job_ok(job) && n < delta->count; n++) {
            order[n] = by_rows ? order[n] : n;
            keys[n] = (by_rows ? delta->rows : delta->columns)[order[n]];
        }
        job_sort(job, &items, 0,
                 index_bits(by_rows ? object->stored.height : object->stored.width));
    }
    return job_read(job, items.payloads);
}

/* The slots of a row, or the place where it would have them. */
static struct span place_of_row(const struct view *a, int64_t row)
{
    if (!(a->layout & LAYOUT_HYPER))
        return stored_row(a, row);
    int64_t k = lower_bound(a->rows, true, 0, a->row_count, row);
    bool is_stored = k < a->row_count && a->rows[k] == row;
    return (struct span){a->starts[k], a->starts[k + is_stored]};
}

static void list_edits(struct splice *splice, const int64_t *order)
{
    const struct delta *delta = splice->delta;
    const struct view *a = &splice->before;
    int64_t shift = 0;
    for (int64_t n = 0; n < delta->count; n++) {
        int64_t update = order[n];
        int64_t column = delta->columns[update];
        if (n + 1 < delta->count && delta->rows[order[n + 1]] == delta->rows[update] &&
            delta->columns[order[n + 1]] == column)
            continue;
        struct span row = place_of_row(a, delta->rows[update]);
        int64_t slot = lower_bound(a->columns, is_wide(a), row.begin, row.end, column);
        bool replaces = slot < row.end && sparse_column(a, slot) == column;
        shift += delta->alive[update] - replaces;
        if (replaces || delta->alive[update])
            splice->edits[splice->count++] = (struct edit){update, slot, shift, replaces};
    }
}

static int64_t shift_before(const struct splice *splice, int64_t n)
{
    return n ? splice->edits[n - 1].shift : 0;
}

/* The entries before edit n and after the one before it; the last has no edit. */
static void move_run(const struct splice *splice, int64_t n, char *to, const char *from,
                     size_t size)
{
    int64_t first = n ? splice->edits[n - 1].slot + splice->edits[n - 1].replaces : 0;
    int64_t end = n < splice->count ? splice->edits[n].slot : splice->before.slots;
    int64_t shift = shift_before(splice, n);
    if (first >= end || (!shift && to == from))
        return;
    size_t bytes = bytes_for(end - first, size);
    if (to == from)
        memmove(to + bytes_for(first + shift, size), from + bytes_for(first, size), bytes);
    else
        parallel_copy(to + bytes_for(first + shift, size), from + bytes_for(first, size), bytes);
}

/* Runs that move down go first to last, and those that move up last to first, so that none lands on
 * one that has yet to move. */
static void move_runs(const struct splice *splice, void *to, const void *from, size_t size)
{
    for (int64_t n = 0; n <= splice->count; n++)
        if (shift_before(splice, n) <= 0)
            move_run(splice, n, to, from, size);
    for (int64_t n = splice->count; n > 0; n--)
        if (shift_before(splice, n) > 0)
            move_run(splice, n, to, from, size);
}

static void splice_columns(const struct splice *splice)
{
    const struct view *after = &splice->after;
    move_runs(splice, after->columns, splice->before.columns,
              is_wide(after) ? sizeof(int64_t) : sizeof(uint32_t));
    for (int64_t n = 0; n < splice->count; n++) {
        struct edit edit = splice->edits[n];
        if (splice->delta->alive[edit.update])
            set_column(after, edit.slot + shift_before(splice, n),
                       splice->delta->columns[edit.update]);
    }
}

static void splice_values(const struct splice *splice)
{
    const struct view *after = &splice->after;
    struct view updates = {.values = splice->delta->values};
    if (after->layout & LAYOUT_ISO)
        return;
    if (splice->before.layout & LAYOUT_ISO)
        for (int64_t p = 0; splice->before.slots && p < after->slots; p++)
            move_value(after, p, &splice->before, 0);
    else
        move_runs(splice, after->values, splice->before.values, after->value_size);
    for (int64_t n = 0; n < splice->count; n++) {
        struct edit edit = splice->edits[n];
        if (splice->delta->alive[edit.update])
            move_value(after, edit.slot + shift_before(splice, n), &updates, edit.update);
    }
}

static int64_t row_of_edit(const struct splice *splice, int64_t n)
{
    return n < splice->count ? splice->delta->rows[splice->edits[n].update] : INT64_MAX;
}

static void shift_starts(const struct splice *splice)
{
    int64_t *starts = splice->after.starts;
    const int64_t *before = splice->before.starts;
    for (int64_t n = 0, row = 0; n <= splice->count; n++) {
        int64_t last = smaller(row_of_edit(splice, n), splice->before.row_count);
        int64_t shift = shift_before(splice, n);
        for (; (shift || starts != before) && row <= last; row++)
            starts[row] = before[row] + shift;
        row = last + 1;
    }
}

/* For a hypersparse matrix, into new arrays. Returns the rows that have entries. */
static int64_t merge_rows(const struct splice *splice)
{
    const struct view *before = &splice->before;
    int64_t count = 0;
    splice->after.starts[0] = 0;
    for (int64_t k = 0, n = 0; k < before->row_count || n < splice->count;) {
        int64_t row =
            smaller(k < before->row_count ? before->rows[k] : INT64_MAX, row_of_edit(splice, n));
        k += k < before->row_count && before->rows[k] == row;
        while (row_of_edit(splice, n) == row)
            n++;
        int64_t end = before->starts[k] + shift_before(splice, n);
        if (end > splice->after.starts[count]) {
            splice->after.rows[count++] = row;
            splice->after.starts[count] = end;
        }
    }
    return count;
}

static void splice_array(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct splice *splice = context;
    if (task == 0)
        splice_values(splice);
    else if (task == 1)
        splice_columns(splice);
    else if (!(splice->before.layout & LAYOUT_HYPER))
        shift_starts(splice);
}

/* The one value that every entry will have, or NULL. */
static const void *common_value(const struct splice *splice)
{
    const struct view *before = &splice->before;
    const void *common = before->slots ? before->values : NULL;
    if (before->slots && !(before->layout & LAYOUT_ISO))
        return NULL;
    for (int64_t n = 0; n < splice->count; n++) {
        int64_t update = splice->edits[n].update;
        const void *value = splice->delta->values + bytes_for(update, before->value_size);
        if (!splice->delta->alive[update])
            continue;
        if (common && memcmp(common, value, before->value_size) != 0)
            return NULL;
        common = value;
    }
    return common;
}

/* The buffer itself, grown if need be, unless something else has it. */
static struct buffer *room_for(struct job *job, struct buffer *buffer, int64_t count, size_t size)
{
    if (buffer->references > 1 || buffer_is_lent(buffer))
        return job_new(job, count, size);
    if (job_ok(job))
        job_check(job, buffer_grow(buffer, bytes_for(count, size)));
    return buffer;
}

static bool only_overwrites(const struct splice *splice)
{
    for (int64_t n = 0; n < splice->count; n++)
        if (!splice->edits[n].replaces || !splice->delta->alive[splice->edits[n].update])
            return false;
    return true;
}

static struct matrix room_for_result(struct job *job, const struct splice *splice,
                                     const struct matrix *a)
{
    struct matrix c = *a;
    const void *common = common_value(splice);
    c.slots = c.entries = a->slots + shift_before(splice, splice->count);
    c.iso = common != NULL;
    if (c.iso)
        c.values = job_copy_in(job, common, c.type->size);
    else
        c.values = a->iso ? job_new(job, c.slots, c.type->size)
                          : room_for(job, a->values, c.slots, c.type->size);
    if (splice->keeps_pattern)
        return c;
    c.columns = room_for(job, a->columns, c.slots, matrix_column_size(&c));
    if (a->format == SPARSE) {
        c.starts = room_for(job, a->starts, a->row_count + 1, sizeof(int64_t));
    } else {
        c.rows = job_new(job, a->row_count + splice->count, sizeof(int64_t));
        c.starts = job_new(job, a->row_count + splice->count + 1, sizeof(int64_t));
    }
    return c;
}

/* Past this point nothing may fail, for the stored arrays are about to change. */
static void rewrite(struct job *job, struct object *object, struct splice *splice, struct matrix c)
{
    for (size_t k = 0; k < LENGTH(c.buffers); k++)
        if (!splice->keeps_pattern || c.buffers[k] == c.values)
            job_write(job, c.buffers[k]);
    view_at_home(&splice->before, &object->stored);
    view_at_home(&splice->after, &c);
    if (c.format == HYPERSPARSE && !splice->keeps_pattern)
        c.row_count = merge_rows(splice);
    run_tasks(splice_array, splice, splice->keeps_pattern ? 1 : 3,
              threads_for(c.slots / ENTRIES_PER_SEARCH));
    object_store(object, &c);
    object->delta.counted = object->delta.gained = 0;
}

void delta_splice(struct job *job, struct object *object)
{
    struct splice splice = {&object->delta,
                            .edits = host_array(job, object->delta.count, sizeof(struct edit))};
    const int64_t *order = updates_in_order(job, object);
    if (!job_ok(job) || !view_at_home(&splice.before, &object->stored))
        return;
    list_edits(&splice, order);
    splice.keeps_pattern = only_overwrites(&splice);
    struct matrix c = room_for_result(job, &splice, &object->stored);
    if (!job_ok(job))
        return;
    fork_postpone();
    rewrite(job, object, &splice, c);
    fork_allow();
    /* Until the delta goes, applying it again changes nothing. So a failure here loses nothing. */
    c = object_fitted(job, object, &object->stored);
    fork_postpone();
    object_adopt(job, object, &c);
    fork_allow();
}
