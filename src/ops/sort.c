/* Ranking the entries of each row: sort, top-k, argmin and argmax. Ties go to the lowest column. */
#include "common/structure/order.h"
#include "ops/parts.h"
#include "ops/table.h"

#include <string.h>

enum {
    COUNTED_ROW_MAX = 128,    /* up to here, comparing all pairs of a row beats a radix sort */
    LEAST_ROWS_TO_SHARE = 32, /* of the longest, for CPU threads to take a row each */
    SORT_WORK_PER_ENTRY = 8,  /* a radix sort of 64-bit keys makes about this many passes */
};

static struct key_order key_order_of(const struct type *type, bool descending)
{
    enum type_code code = type->code;
    bool is_signed =
        code == TYPE_INT8 || code == TYPE_INT16 || code == TYPE_INT32 || code == TYPE_INT64;
    bool is_real = code == TYPE_FP32 || code == TYPE_FP64;
    enum number_kind kind = is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED;
    return (struct key_order){is_real ? NUMBER_REAL : kind, descending};
}

static bool is_built_in_family(const struct op *op, const char *prefix)
{
    return op->handle.built_in && strncmp(op->handle.name, prefix, strlen(prefix)) == 0;
}

/* By count_places or order_rows. */
static struct buffer *order_each_row(struct job *job, const struct matrix *a, struct key_order by,
                                     const struct step *step)
{
    struct buffer *order = job_new(job, a->slots, sizeof(int64_t));
    struct order_arguments k = {.keys = job_write(job, job_new(job, a->slots, sizeof(uint64_t))),
                                .by = by};
    struct kernel kernel = {.a = a, .work = a->slots * SORT_WORK_PER_ENTRY};
    LAUNCH(job, key_values, &kernel, a->slots, k);
    k.next = job_write(job, order);
    if (step == &order_rows) {
        k.spare_keys = host_array(job, a->slots, sizeof *k.spare_keys);
        k.spare = host_array(job, a->slots, sizeof *k.spare);
    }
    struct matrix pattern = matrix_pattern(a);
    kernel.a = &pattern;
    LAUNCH(job, *step, &kernel, a->slots, k);
    return order;
}

/* The sort is stable, so sorting by value and then by row is sorting by both. */
static struct buffer *order_by_radix(struct job *job, const struct matrix *a, struct key_order by)
{
    int value_bits = 8 * (int)a->type->size;
    int row_bits = index_bits(a->row_count);
    bool twice = row_bits + value_bits > 64;
    struct sortable items = {job_new(job, a->slots, sizeof(uint64_t)),
                             job_new(job, a->slots, sizeof(int64_t)), a->slots, sizeof(uint64_t),
                             sizeof(int64_t)};
    struct order_arguments k = {
        .keys = job_write(job, items.keys),
        .rows = twice ? job_write(job, job_new(job, a->slots, sizeof(uint64_t))) : NULL,
        .next = job_write(job, items.payloads),
        .by = by,
        .row_shift = row_bits && !twice ? value_bits : 0};
    struct kernel kernel = {.a = a};
    LAUNCH(job, key_values, &kernel, a->slots, k);
    job_sort(job, &items, 0, twice ? value_bits : value_bits + row_bits);
    if (twice) {
        k.keys = job_write(job, items.keys);
        k.order = job_read(job, items.payloads);
        LAUNCH(job, key_rows, &kernel, a->slots, k);
        job_sort(job, &items, 0, row_bits);
    }
    return items.payloads;
}

static int64_t longest_row(struct job *job, const struct matrix *a)
{
    return a->format == FULL ? a->width : matrix_row_census(job, a).longest;
}

static struct buffer *order_by_keys(struct job *job, const struct matrix *given,
                                    const struct type *type, bool descending)
{
    struct matrix a = matrix_cast(job, given, type);
    struct key_order by = key_order_of(type, descending);
    int64_t longest = longest_row(job, &a);
    if (longest <= COUNTED_ROW_MAX)
        return order_each_row(job, &a, by, &count_places);
    bool rows_share_out = job->side == HOST && longest <= a.slots / LEAST_ROWS_TO_SHARE;
    return rows_share_out ? order_each_row(job, &a, by, &order_rows) : order_by_radix(job, &a, by);
}

static struct buffer *merge_rows(struct job *job, const struct matrix *a, const struct op *op,
                                 const struct step *merge)
{
    struct buffer *turns[] = {job_new(job, a->slots, sizeof(int64_t)),
                              job_new(job, a->slots, sizeof(int64_t))};
    struct buffer *order = NULL;
    struct matrix verdicts = matrix_shape(&built_in_types[TYPE_BOOL], 0, 0);
    struct kernel kernel = {.a = a, .b = a, .c = &verdicts, .op.op = op};
    int rounds = index_bits(longest_row(job, a));
    for (int round = 0; round < rounds; round++) {
        struct order_arguments k = {.order = job_read(job, order),
                                    .next = job_write(job, turns[round % 2]),
                                    .length = (int64_t)1 << round};
        LAUNCH(job, *merge, &kernel, a->slots, k);
        order = turns[round % 2];
    }
    return order;
}

/* A bitmap list with an entry at the slots of each row's first `count` in the order. */
static struct matrix leaders_of(struct job *job, const struct matrix *a, struct buffer *order,
                                int64_t count)
{
    struct matrix leaders = matrix_value_list(a);
    leaders.format = BITMAP;
    leaders.entries = UNKNOWN;
    leaders.present = job_filled(job, a->slots, 1, 0);
    struct matrix pattern = matrix_pattern(a);
    struct order_arguments k = {
        .order = job_read(job, order), .length = count, .flags = job_write(job, leaders.present)};
    LAUNCH(job, flag_leaders, &(struct kernel){.a = &pattern}, a->slots, k);
    return leaders;
}

/* A merge in parts may lose entries if the operator is no consistent order, as x < y is not with a
 * NaN. A merge from end to end cannot. */
static struct buffer *order_by_merging(struct job *job, const struct matrix *a, const struct op *op)
{
    struct buffer *order = merge_rows(job, a, op, &merge_runs);
    struct matrix listed = leaders_of(job, a, order, a->slots);
    return matrix_count(job, &listed) == a->slots ? order
                                                  : merge_rows(job, a, op, &merge_whole_runs);
}

/* Of A, which is not a bitmap. NULL means the order in which it is stored. */
static struct buffer *order_of_rows(struct job *job, const struct matrix *a, const struct op *op)
{
    if (a->iso || a->slots == 0)
        return NULL;
    size_t scope = job_enter(job);
    bool rises = is_built_in_family(op, "GrB_LT_") || is_built_in_family(op, "GrB_LE_");
    bool falls = is_built_in_family(op, "GrB_GT_") || is_built_in_family(op, "GrB_GE_");
    struct buffer *order =
        rises || falls ? order_by_keys(job, a, op->x, falls) : order_by_merging(job, a, op);
    job_leave(job, scope, &order, 1);
    return order;
}

static struct matrix rows_without_gaps(struct job *job, struct operand operand)
{
    struct matrix a = operand_rows(job, operand);
    return a.format == BITMAP ? matrix_as_sparse(job, &a) : a;
}

/* Commits to a stand-in for the output, so that neither output changes until both are ready. */
static void stage(struct job *job, struct object *staged, const struct object *output,
                  const struct matrix *rows, bool turned)
{
    if (!output)
        return;
    struct matrix stored = output->by_column == turned ? *rows : matrix_transpose(job, rows);
    staged->policy = output->policy;
    object_commit(job, staged, &stored);
}

static void deliver(struct job *job, struct object *output, struct object *staged)
{
    if (output)
        object_adopt(job, output, &staged->stored);
    matrix_release(&staged->stored);
}

void perform_sort(struct job *job, const struct call *call)
{
    const struct sorting *sorting = call->details;
    struct matrix a = rows_without_gaps(job, call->a);
    struct order_arguments k = {.order = job_read(job, order_of_rows(job, &a, call->op))};
    struct matrix values = sorting->values ? a : matrix_pattern(&a);
    values.wide = needs_wide_columns(a.width);
    if (a.format == FULL)
        values = matrix_new_dense(job, values, FULL);
    else
        matrix_allocate_entries(job, &values, a.slots);
    struct matrix origins = matrix_with_new_values(
        job, &values, sorting->origins ? sorting->origins->stored.type : NULL);
    k.next = job_write(job, origins.values);
    bool unchanged = a.format == FULL && a.iso && !sorting->origins;
    LAUNCH(job, gather_in_order, (&(struct kernel){.a = &a, .c = &values}), unchanged ? 0 : a.slots,
           k);

    struct object staged[2] = {0};
    stage(job, &staged[0], sorting->values, &values, call->a.transposed);
    stage(job, &staged[1], sorting->origins, &origins, call->a.transposed);
    deliver(job, sorting->values, &staged[0]);
    deliver(job, sorting->origins, &staged[1]);
}

int64_t sort_work(const struct call *call)
{
    return saturating_product(call->a.object->stored.slots, SORT_WORK_PER_ENTRY);
}

struct matrix compute_top(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    const struct top *top = call->details;
    struct matrix a = rows_without_gaps(job, operand_turned(call->a, top->of_columns));
    if (a.slots > 0 && top->count < longest_row(job, &a)) {
        struct matrix leaders = leaders_of(job, &a, order_of_rows(job, &a, call->op), top->count);
        a = slot_list_placed(job, &leaders, &a);
        a = matrix_as_sparse(job, &a);
    }
    return turned_like_output(computation, &a, top->of_columns);
}

/* Maxima are the same in any order, so the atomics leave the result repeatable. */
struct matrix compute_extremes(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    struct matrix a = operand_rows(job, call->a);
    a = matrix_cast(job, &a, widened_half(call->a.object->stored.type));
    struct matrix rows = matrix_row_list(job, &a);
    struct matrix list =
        slot_list_new(job, &rows, matrix_shape(&built_in_types[TYPE_INT64], 0, 0), false);
    struct extreme_arguments k = {job_write(job, job_new(job, a.row_count, sizeof(int64_t))),
                                  job_write(job, job_new(job, a.row_count, sizeof(int64_t))),
                                  key_order_of(a.type, *(const bool *)call->details)};
    struct kernel kernel = {.a = &a, .c = &list};
    LAUNCH(job, clear_extremes, &kernel, a.row_count, k);
    LAUNCH(job, raise_scores, &kernel, a.slots, k);
    LAUNCH(job, raise_columns, &kernel, a.slots, k);
    LAUNCH(job, store_extremes, &kernel, a.row_count, k);
    struct matrix t = row_list_placed(job, &list, &rows, 0, a.height);
    return turned_like_output(computation, &t, true);
}
