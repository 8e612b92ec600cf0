/* The element-wise union of two matrices. */
#include "common/elementwise/update.h"
#include "matrix/small_merge.h"

#include "base/thresholds.h"

enum {
    DEVICE_MERGE_SLICE = 128
}; /* on kron:22, filling was 9% slower at 256, and marking 10% at 32 */

static struct matrix dense_union(struct job *job, const struct matrix *a, const struct matrix *b,
                                 struct turned_op op, struct matrix shape)
{
    struct matrix dense = matrix_as_dense(job, a);
    bool full = a->format == FULL || b->format == FULL;
    struct matrix c = matrix_new_dense(job, shape, full ? FULL : BITMAP);
    struct kernel kernel = {.a = &dense, .b = b, .c = &c, .op = op, .casts = true};
    struct update_arguments arguments = {.keep_alone = true};
    if (c.iso) {
        struct matrix patterns[] = {matrix_pattern(&dense), matrix_pattern(b), matrix_pattern(&c)};
        kernel = (struct kernel){.a = &patterns[0], .b = &patterns[1], .c = &patterns[2]};
        LAUNCH(job, update_everywhere, &kernel, full ? 0 : c.slots, arguments);
    } else {
        LAUNCH(job, update_everywhere, &kernel, c.slots, arguments);
    }
    return c;
}

/* On the GPU. */
static int64_t merge_slice_length(int64_t count)
{
    return smaller(DEVICE_MERGE_SLICE, default_slice_length(DEVICE, count));
}

/* Returns how many are distinct. The marks of B's entries come ranked. */
static int64_t mark_places(struct job *job, const struct matrix *a, const struct matrix *b,
                           struct merge_arguments *arguments)
{
    int64_t words = merged_words(a, b);
    struct marking distinct = marking_new(job, a->slots + b->slots);
    arguments->from_b = marking_new(job, distinct.count).marks;
    arguments->distinct = distinct.marks;
    struct matrix patterns[] = {matrix_pattern(a), matrix_pattern(b)};
    struct kernel kernel = {.a = &patterns[0], .b = &patterns[1], .work = distinct.count};
    kernel.slice_length = job->side == HOST ? HOST_SLICE / 32 : merge_slice_length(words);
    LAUNCH(job, mark_merge, &kernel, words, *arguments);
    return marking_total(job, &distinct);
}

/* Of sparse matrices that store the same rows. `fillers` may be NULL. */
static struct matrix aligned_union(struct job *job, const struct matrix *a, const struct matrix *b,
                                   struct turned_op op, struct matrix shape,
                                   const struct matrix *fillers)
{
    int64_t places = a->slots + b->slots;
    struct merge_arguments arguments = {0};
    struct matrix c = matrix_new_sparse(job, shape, a);
    struct kernel kernel = {.a = a, .b = b, .c = &c, .op = op, .casts = c.type && !c.iso};
    if (fillers) {
        kernel.constants[MERGE_HAS_FILLERS] = true;
        arguments.a_filler = job_read(job, fillers[0].values);
        arguments.b_filler = job_read(job, fillers[1].values);
    }
    if (is_small_merge(job, a, b))
        return small_merge(job, kernel, arguments);

    matrix_allocate_entries(job, &c, mark_places(job, a, b, &arguments));
    kernel.slice_length = job->side == HOST ? HOST_SLICE : merge_slice_length(places);
    LAUNCH(job, fill_union, &kernel, larger(places, a->row_count + 1), arguments);
    if (job_ok(job))
        c.starts->facts[FACT_FILLED_ROWS_AT_LEAST] =
            larger(matrix_filled_rows_at_least(a), matrix_filled_rows_at_least(b));
    return c;
}

/* A matrix that stores each row that A or B stores. Only its rows mean anything. */
static struct matrix rows_of_either(struct job *job, const struct matrix *a, const struct matrix *b)
{
    if (a->format == SPARSE || a->rows == b->rows || a->row_count == a->height)
        return *a;
    if (b->format == SPARSE)
        return *b;
    struct matrix lists[] = {matrix_row_list(job, a), matrix_row_list(job, b)};
    struct matrix both =
        aligned_union(job, &lists[0], &lists[1], (struct turned_op){0}, lists[0], NULL);
    return (struct matrix){.format = HYPERSPARSE, .row_count = both.slots, .rows = both.columns};
}

static struct matrix sparse_union(struct job *job, const struct matrix *a, const struct matrix *b,
                                  struct turned_op op, struct matrix shape,
                                  const struct matrix *fillers)
{
    struct matrix rows = rows_of_either(job, a, b);
    struct matrix left = matrix_on_rows_of(job, a, &rows);
    struct matrix right = matrix_on_rows_of(job, b, &rows);
    return aligned_union(job, &left, &right, op, shape, fillers);
}

/* One value serves the result if every case gives the same bytes. */
static struct matrix result_shape(struct job *job, const struct matrix *a, const struct matrix *b,
                                  struct turned_op op, const struct type *type)
{
    struct matrix shape = matrix_shape(type, a->height, a->width);
    if (!type || !a->iso || !b->iso || (op.op && op.op->positional))
        return shape;
    struct matrix x = matrix_iso_value(a);
    struct matrix y = matrix_iso_value(b);
    bool all_pairs = a->format == FULL && b->format == FULL;
    struct matrix pair = op.op ? matrix_apply(job, &x, op, &y) : y;
    struct matrix values[] = {matrix_cast(job, &pair, type), matrix_cast(job, &x, type),
                              matrix_cast(job, &y, type)};
    for (size_t k = 0; k < LENGTH(values) && !all_pairs; k++)
        job_read_at_home(job, values[k].values);
    if (all_pairs ||
        (matrix_same_iso(&values[0], &values[1]) && matrix_same_iso(&values[0], &values[2])))
        return matrix_with_value(&shape, &values[0]);
    return shape;
}

struct matrix matrix_union(struct job *job, const struct matrix *a, const struct matrix *b,
                           struct turned_op op, const struct type *type)
{
    if (a->entries == 0 || b->entries == 0)
        return matrix_cast(job, a->entries == 0 ? b : a, type);
    size_t scope = job_enter(job);
    struct matrix shape = result_shape(job, a, b, op, type);
    if (matrix_is_dense(a) || matrix_is_dense(b))
        return matrix_leave(job, scope, dense_union(job, a, b, op, shape));
    return matrix_leave(job, scope, sparse_union(job, a, b, op, shape, NULL));
}

struct matrix matrix_filled_union(struct job *job, const struct matrix *a, const struct matrix *b,
                                  const struct op *op, const struct matrix fillers[2])
{
    size_t scope = job_enter(job);
    struct matrix cast[] = {matrix_cast(job, &fillers[0], op->x),
                            matrix_cast(job, &fillers[1], op->y)};
    struct matrix shape = matrix_shape(op->z, a->height, a->width);
    return matrix_leave(job, scope,
                        sparse_union(job, a, b, (struct turned_op){.op = op}, shape, cast));
}

struct matrix matrix_filled(struct job *job, const struct matrix *a, const struct type *type,
                            const void *value)
{
    if (a->format == FULL || !job_ok(job))
        return *a;
    struct matrix everywhere = matrix_everywhere(a->height, a->width);
    struct matrix filler = matrix_of_value(job, type, value);
    everywhere = matrix_with_value(&everywhere, &filler);
    return matrix_union(job, &everywhere, a, (struct turned_op){0}, a->type);
}
