/* Changing a matrix's arrays in place: its values, and the order of its entries. */
#include "blas/sparse.h"

#include "runtime/cpu/threads.h"

#include <stdlib.h>
#include <string.h>

struct position {
    int64_t i;
    int64_t j;
};

/* Whether the lines have an entry there. Given a value, the first such takes it and the others take
 * zero, since they are summed. */
static bool visit(const struct sparse *a, struct position at, const struct number *value)
{
    unsigned traits = a->line_traits | a->field.traits;
    const struct lines *lines = &a->lines;
    bool listed = traits & LINES_OF_COORDINATES;
    bool found = false;
    if (!is_below(at.i, lines->height))
        return false;
    for (int64_t number = listed ? 0 : at.i; number < (listed ? lines->count : at.i + 1);
         number++) {
        struct line line = line_at(traits, lines, number);
        if (line.i != at.i || !line_is_sound(traits, lines, line))
            continue;
        EACH_STORED(entry, traits, lines, line) {
            if (entry.j == at.j && value)
                store_number(traits, lines->values, entry.slot, found ? number_of(0, 0) : *value);
            found = found || entry.j == at.j;
        }
    }
    return found;
}

static struct position among_lines(const struct sparse *a, int64_t row, int64_t column)
{
    struct position at = {row - a->scheme.base, column - a->scheme.base};
    return a->scheme.storage == STORAGE_CSC ? (struct position){at.j, at.i} : at;
}

struct setting {
    struct sparse *a;
    int64_t count;
    const void *rows;
    const void *columns;
    bool wide;
    const void *values;
};

static struct position position_of(const struct setting *setting, int64_t k)
{
    return among_lines(setting->a, signed_at(setting->rows, setting->wide, k),
                       signed_at(setting->columns, setting->wide, k));
}

/* In the arrays, and in their snapshot if there is one. */
static void set_listed(struct job *job, const struct setting *setting)
{
    struct sparse *a = setting->a;
    struct matrix snapshot = a->held;
    snapshot.values = job_unshared(job, snapshot.values);
    job_write(job, snapshot.values);
    struct view view = snapshot.starts ? matrix_view(job, &snapshot) : (struct view){0};
    if (!job_ok(job))
        return;
    buffer_retain(snapshot.values);
    buffer_release(a->held.values);
    a->held.values = snapshot.values;
    for (int64_t k = 0; k < setting->count; k++) {
        struct number value = load_number(a->field.traits, setting->values, k);
        struct position at = position_of(setting, k);
        visit(a, at, &value);
        int64_t p = view.starts ? find_entry(&view, at.i, at.j) : -1;
        if (p >= 0)
            store_number(a->field.traits, view.values, p, value);
    }
}

GrB_Info sparse_set_values(struct sparse *a, int64_t count, const void *rows, const void *columns,
                           bool wide, const void *values)
{
    CHECK(sparse_write_arrays(a));
    for (int64_t k = 0; k < count; k++) {
        long long row = signed_at(rows, wide, k);
        long long column = signed_at(columns, wide, k);
        if (!visit(a, among_lines(a, row, column), NULL))
            return fail(GrB_INVALID_INDEX, "the matrix has no entry at (%lld, %lld)", row, column);
    }
    struct job job;
    sparse_drop_forms(a);
    job_begin(&job, HOST);
    set_listed(&job, &(struct setting){a, count, rows, columns, wide, values});
    return job_end(&job);
}

GrB_Info sparse_set_all_values(struct sparse *a, int64_t count, const void *values)
{
    struct survey survey;
    CHECK(sparse_write_arrays(a));
    CHECK(lines_survey(&survey, a));
    if (count && count != survey.entries)
        return fail(GrB_INVALID_VALUE, "%lld values were given, but the matrix has %lld",
                    (long long)count, (long long)survey.entries);
    if (count && !survey.gapless && values != a->lines.values)
        return fail(GrB_INVALID_VALUE,
                    "the matrix's arrays have gaps or lines out of order; give a count of 0 and "
                    "values that are laid out as its own, or list the positions");
    a->matches_snapshot =
        a->matches_snapshot && survey.gapless && survey.in_order && survey.entries == a->held.slots;
    CHECK(sparse_renew(a, values));
    struct lines lines = lines_of_whole_blocks(a);
    size_t size = bytes_for(lines.block * lines.block, a->field.type->size);
    if (values != lines.values && survey.gapless)
        parallel_copy(lines.values, values, bytes_for(survey.entries, a->field.type->size));
    for (int64_t k = 0; values != lines.values && !survey.gapless && k < lines.count; k++) {
        struct line line = line_at(a->line_traits & ~(unsigned)LINES_OF_BLOCKS, &lines, k);
        size_t offset = bytes_for(line.first, size);
        memcpy((char *)lines.values + offset, (const char *)values + offset,
               bytes_for(line.end - line.first, size));
    }
    return GrB_SUCCESS;
}

struct sort_key {
    int64_t row; /* 0 except in a list of coordinates */
    int64_t index;
    int64_t place;
};

struct ordering {
    struct lines lines; /* with blocks taken as entries */
    unsigned traits;
    size_t value_size;
    int64_t longest;
    struct sort_key *keys; /* by worker */
    char *spare;           /* likewise: room for a line of any one array */
};

static int compare_keys(const void *first, const void *second)
{
    const struct sort_key *x = first;
    const struct sort_key *y = second;
    if (x->row != y->row)
        return x->row < y->row ? -1 : 1;
    if (x->index != y->index)
        return x->index < y->index ? -1 : 1;
    return (x->place > y->place) - (x->place < y->place);
}

static size_t spare_item_size(const struct ordering *ordering)
{
    return (size_t)larger((int64_t)ordering->value_size, sizeof(int64_t));
}

static void rearrange(char *array, size_t size, struct line line, const struct sort_key *keys,
                      char *spare)
{
    for (int64_t n = 0; n < line.end - line.first; n++)
        memcpy(spare + bytes_for(n, size), array + bytes_for(keys[n].place, size), size);
    memcpy(array + bytes_for(line.first, size), spare, bytes_for(line.end - line.first, size));
}

static void order_line(const struct ordering *ordering, struct line line, int worker)
{
    const struct lines *lines = &ordering->lines;
    bool wide = ordering->traits & LINES_WIDE;
    bool listed = ordering->traits & LINES_OF_COORDINATES;
    struct sort_key *keys = ordering->keys + worker * ordering->longest;
    char *spare =
        ordering->spare + bytes_for(worker * ordering->longest, spare_item_size(ordering));
    bool sorted = true;
    for (int64_t p = line.first, n = 0; p < line.end; p++, n++) {
        keys[n] = (struct sort_key){listed ? signed_at(lines->starts, wide, p) : 0,
                                    signed_at(lines->indices, wide, p), p};
        sorted = sorted && (n == 0 || compare_keys(&keys[n - 1], &keys[n]) < 0);
    }
    if (sorted)
        return;
    qsort(keys, (size_t)(line.end - line.first), sizeof *keys, compare_keys);
    size_t index_size = wide ? sizeof(int64_t) : sizeof(int32_t);
    if (listed)
        rearrange(lines->starts, index_size, line, keys, spare);
    rearrange(lines->indices, index_size, line, keys, spare);
    rearrange(lines->values, ordering->value_size, line, keys, spare);
}

static void order_lines(const void *context, int64_t task, int worker)
{
    const struct ordering *ordering = context;
    int64_t end = smaller(ordering->lines.count, (task + 1) * LINES_PER_TASK);
    for (int64_t number = task * LINES_PER_TASK; number < end; number++)
        order_line(ordering, line_at(ordering->traits, &ordering->lines, number), worker);
}

static void order_arrays(struct job *job, void *context)
{
    const struct sparse *a = context;
    struct ordering ordering = {
        .lines = lines_of_whole_blocks(a),
        .traits = a->line_traits & ~(unsigned)LINES_OF_BLOCKS,
        .value_size = bytes_for(a->lines.block * a->lines.block, a->field.type->size)};
    int64_t count = ordering.lines.count;
    bool listed = ordering.traits & LINES_OF_COORDINATES;
    int threads = listed ? 1 : threads_for(a->entries);
    ordering.longest = listed ? count : 0;
    for (int64_t number = 0; !listed && number < count; number++) {
        struct line line = line_at(ordering.traits, &ordering.lines, number);
        ordering.longest = larger(ordering.longest, line.end - line.first);
    }
    ordering.keys = host_array(job, threads * ordering.longest, sizeof *ordering.keys);
    ordering.spare = host_array(job, threads * ordering.longest, spare_item_size(&ordering));
    if (job_ok(job) && listed)
        order_line(&ordering, (struct line){.end = count}, 0);
    else if (job_ok(job))
        run_tasks(order_lines, &ordering, divide_up(count, LINES_PER_TASK), threads);
}

GrB_Info sparse_order(struct sparse *a)
{
    struct survey survey = {.in_order = true};
    if (a->has_arrays)
        CHECK(lines_survey(&survey, a));
    if (survey.in_order)
        return GrB_SUCCESS;
    CHECK(run_on(HOST, blas_call_name(), order_arrays, a));
    sparse_drop_forms(a);
    return GrB_SUCCESS;
}
