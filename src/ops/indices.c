/* Checking index lists, and putting them in order. Lists are read on the job's side, so one that is
 * a vector on the GPU stays there. */
#include "ops/indices.h"

#include "launch/launch.h"
#include "matrix/matrix.h"

enum {
    INDEX_TABLE_BITS_PER_SEARCH = 64
}; /* a word of the table costs about half a binary search */

struct indices indices_range(int64_t first, int64_t step, int64_t count, int64_t bound)
{
    step = count > 1 ? step : 1;
    return (struct indices){
        .rising = step > 0, .count = count, .first = first, .step = step, .bound = bound};
}

static struct indices indices_of_buffer(struct buffer *list, bool wide, int64_t count,
                                        int64_t bound)
{
    return (struct indices){.list = list, .wide = wide, .count = count, .bound = bound};
}

struct index_view indices_view(struct job *job, const struct indices *indices, int64_t searches)
{
    struct index_view view = {.list = job_read(job, indices->list),
                              .wide = indices->wide,
                              .count = indices->count,
                              .first = indices->first,
                              .step = indices->step};
    if (!indices->list || indices->bound / INDEX_TABLE_BITS_PER_SEARCH >= searches)
        return view;
    struct marking table = marking_new(job, indices->bound);
    struct index_arguments k = {.indices = view, .marks = table.marks};
    LAUNCH(job, tabulate_indices, &(struct kernel){0}, indices->bound / 32 + 1, k);
    marking_rank(job, &table);
    view.table = table.marks;
    return view;
}

static struct indices indices_of_vector(struct job *job, const struct index_list *given,
                                        int64_t bound)
{
    struct matrix v = given->vector->stored;
    if (given->by_indices)
        v = matrix_pattern(&v);
    if (v.format == BITMAP)
        v = matrix_as_sparse(job, &v);
    if (given->by_indices)
        return v.format == FULL ? indices_range(0, 1, given->count, bound)
                                : indices_of_buffer(v.columns, v.wide, given->count, bound);
    /* Read as unsigned, a negative number is out of bounds, as it should be. */
    enum type_code code = v.type->code;
    bool narrow = code == TYPE_UINT32 || (code == TYPE_INT32 && bound <= INT32_MAX);
    if (!narrow && code != TYPE_UINT64)
        v = matrix_cast(job, &v, &built_in_types[TYPE_INT64]);
    return indices_of_buffer(matrix_expand_iso(job, &v).values, !narrow, given->count, bound);
}

static void refuse_index(struct job *job, const struct indices *indices, const char *what,
                         int64_t n)
{
    uint64_t index = (uint64_t)indices->first + (uint64_t)n * (uint64_t)indices->step;
    size_t size = indices->wide ? sizeof(uint64_t) : sizeof(uint32_t);
    if (indices->list)
        job_fetch(job, &index, indices->list, (size_t)n * size, size);
    job_fail(job, GrB_INDEX_OUT_OF_BOUNDS,
             "the %s index at position %lld is %llu, but it must be below %lld", what, (long long)n,
             (unsigned long long)index, (long long)indices->bound);
}

static void check_range(struct job *job, const struct indices *range, const char *what)
{
    if (range->count == 0)
        return;
    if ((uint64_t)range->first >= (uint64_t)range->bound) {
        refuse_index(job, range, what, 0);
        return;
    }
    int64_t room = range->step > 0 ? range->bound - 1 - range->first : range->first;
    if (saturating_product(range->count - 1, larger(range->step, -range->step)) > room)
        refuse_index(job, range, what, range->count - 1);
}

static void inspect_list(struct job *job, struct indices *indices, const char *what)
{
    struct buffer *findings = job_filled(job, INDEX_FINDINGS, sizeof(int64_t), 0);
    struct index_arguments k = {.indices = indices_view(job, indices, 0),
                                .bound = indices->bound,
                                .findings = job_write(job, findings)};
    LAUNCH(job, inspect_indices, &(struct kernel){0}, indices->count, k);
    int64_t found[INDEX_FINDINGS] = {0};
    job_fetch(job, found, findings, 0, sizeof found);
    if (found[INDICES_STRAY])
        refuse_index(job, indices, what, indices->count - found[INDICES_STRAY]);
    indices->rising = !found[INDICES_NOT_RISING];
}

static struct indices indices_of(struct job *job, const struct index_list *given, int64_t bound,
                                 const char *what)
{
    int64_t count = given->count;
    struct indices indices = indices_range(given->first, given->step, count, bound);
    if (given->array && count == 1)
        indices.first = (int64_t)given->array[0];
    else if (given->array && count)
        indices = indices_of_buffer(
            job_borrow(job, given->array, bytes_for(count, sizeof(GrB_Index))), true, count, bound);
    else if (given->vector && count)
        indices = indices_of_vector(job, given, bound);
    if (indices.list)
        inspect_list(job, &indices, what);
    else
        check_range(job, &indices, what);
    if (!job_ok(job))
        return indices_range(0, 1, 0, bound);
    return indices_are_all(&indices) ? indices_all(bound) : indices;
}

struct region region_of(struct job *job, const struct index_lists *lists, struct operand operand)
{
    struct indices rows = indices_of(job, &lists->rows, operand_height(operand), "row");
    int64_t width = operand_width(operand);
    bool same = lists->rows.array && lists->rows.array == lists->columns.array &&
                lists->rows.count == lists->columns.count && rows.bound == width;
    return (struct region){rows, same ? rows : indices_of(job, &lists->columns, width, "column")};
}

static struct indices sorted_list(struct job *job, const struct indices *given,
                                  struct indices *origins)
{
    int64_t count = given->count;
    struct kernel kernel = {0};
    struct sortable items = {job_new(job, count, sizeof(int64_t)),
                             job_new(job, count, sizeof(int64_t)), count, sizeof(int64_t),
                             sizeof(int64_t)};
    struct index_arguments k = {.indices = indices_view(job, given, 0),
                                .keys = job_write(job, items.keys),
                                .origins = job_write(job, items.payloads)};
    LAUNCH(job, key_indices, &kernel, count, k);
    job_sort(job, &items, 0, index_bits(given->bound));

    struct marking last = marking_new(job, count);
    k.keys = job_write(job, items.keys);
    k.origins = job_write(job, items.payloads);
    k.marks = last.marks;
    LAUNCH(job, mark_last_repeats, &kernel, count, k);
    int64_t distinct = marking_total(job, &last);
    if (distinct < count) {
        items.keys = job_new(job, distinct, sizeof(int64_t));
        items.payloads = job_new(job, distinct, sizeof(int64_t));
        k.kept_keys = job_write(job, items.keys);
        k.kept_origins = job_write(job, items.payloads);
        LAUNCH(job, compact_indices, &kernel, count, k);
    }
    *origins = indices_of_buffer(items.payloads, true, distinct, count);
    struct indices sorted = indices_of_buffer(items.keys, true, distinct, given->bound);
    sorted.rising = true;
    return indices_are_all(&sorted) ? indices_all(given->bound) : sorted;
}

struct indices indices_in_order(struct job *job, const struct indices *given,
                                struct indices *origins)
{
    int64_t count = given->count;
    if (given->rising) {
        *origins = indices_all(count);
        return *given;
    }
    if (given->list)
        return sorted_list(job, given, origins);
    *origins = indices_range(count - 1, -1, count, count);
    return indices_range(given->first + (count - 1) * given->step, -given->step, count,
                         given->bound);
}
