/* From tuples to a matrix, and back. */
#include "common/structure/tuples.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

static uint64_t fetch_index(struct job *job, struct buffer *indices, bool wide, int64_t t)
{
    uint64_t index = 0;
    size_t size = wide ? sizeof(uint64_t) : sizeof(uint32_t);
    if (indices)
        job_fetch(job, &index, indices, (size_t)t * size, size);
    return index;
}

static void refuse_stray(struct job *job, const struct matrix *shape, const struct tuples *tuples,
                         int64_t t)
{
    uint64_t i = fetch_index(job, tuples->rows, tuples->wide, t);
    uint64_t j = fetch_index(job, tuples->columns, tuples->wide, t);
    bool bad_row = i >= (uint64_t)shape->height;
    job_fail(job, GrB_INDEX_OUT_OF_BOUNDS,
             "tuple %lld has the index %llu, but it must be below %lld", (long long)t,
             (unsigned long long)(bad_row ? i : j),
             (long long)(bad_row ? shape->height : shape->width));
}

/* Sorts the tuples into `k`, and returns the values that its origins refer to. A value of 4 or 8
 * bytes goes through the sort itself, which spares a random read later. */
static struct matrix sort_tuples(struct job *job, const struct matrix *shape,
                                 const struct tuples *tuples, struct tuple_arguments *k)
{
    struct matrix values = tuples->values;
    int64_t count = values.slots;
    size_t size = values.type && !values.iso ? values.type->size : 0;
    bool carried = k->packed && (size == 0 || size == 4 || size == 8);
    size_t scope = job_enter(job);
    struct sortable items = {job_new(job, count, sizeof(uint64_t)),
                             carried ? NULL : job_new(job, count, sizeof(int64_t)), count,
                             sizeof(uint64_t), carried ? size : sizeof(int64_t)};
    struct buffer *stray = job_filled(job, 1, sizeof(int64_t), 0);
    k->stray = job_write(job, stray);
    k->keys = job_write(job, items.keys);
    k->origins = job_write(job, items.payloads);
    struct kernel kernel = {.c = shape};
    LAUNCH(job, make_keys, &kernel, count, *k);

    int64_t from_the_end = job_fetch_count(job, stray, 0);
    if (from_the_end)
        refuse_stray(job, shape, tuples, count - from_the_end);
    int row_bits = index_bits(shape->height);
    if (!k->packed) {
        job_sort(job, &items, 0, k->column_bits);
        k->keys = job_write(job, items.keys);
        k->origins = job_write(job, items.payloads);
        LAUNCH(job, key_by_row, &kernel, count, *k);
    }
    if (carried && size) {
        items.payloads = job_new(job, count, size);
        job_copy(job, items.payloads, 0, values.values, 0, bytes_for(count, size));
    }
    job_sort(job, &items, 0, k->packed ? row_bits + k->column_bits : row_bits);
    if (carried && size)
        values.values = items.payloads;
    /* The sort may have ended in other buffers than it began in. */
    job_leave(job, scope, (struct buffer *[]){items.keys, items.payloads}, 2);
    k->keys = job_write(job, items.keys);
    k->origins = carried ? NULL : job_write(job, items.payloads);
    return values;
}

static bool are_in_order(struct job *job, const struct matrix *shape, struct tuple_arguments k,
                         int64_t count)
{
    struct buffer *flag = job_filled(job, 1, sizeof(uint8_t), 0);
    uint8_t disorder = false;
    k.disorder = job_write(job, flag);
    LAUNCH(job, mark_if_in_order, &(struct kernel){.c = shape}, count, k);
    job_fetch(job, &disorder, flag, 0, sizeof disorder);
    return !disorder;
}

static void fold(struct job *job, struct kernel kernel, struct tuple_arguments k)
{
    int64_t count = kernel.a->slots;
    if (job->side == DEVICE && count - kernel.c->slots > FOLDED_BLOCK &&
        built_in_monoid_of(kernel.add->op)) {
        struct kernel by_blocks = kernel;
        by_blocks.slice_length = FOLDED_BLOCK;
        k.partials = job_write(job, job_new(job, count / FOLDED_BLOCK, kernel.add->op->z->size));
        LAUNCH(job, fold_blocks, &by_blocks, count, k);
    }
    LAUNCH(job, fold_duplicates, &kernel, count, k);
}

struct matrix matrix_build(struct job *job, struct matrix shape, const struct tuples *tuples,
                           const struct monoid *add)
{
    int64_t count = tuples->values.slots;
    if (count == 0)
        return matrix_empty(job, shape);
    size_t scope = job_enter(job);
    shape = matrix_shape(shape.type, shape.height, shape.width);
    struct tuple_arguments k = {
        .rows = job_read(job, tuples->rows),
        .columns = job_read(job, tuples->columns),
        .height = shape.height,
        .column_bits = index_bits(shape.width),
        .packed = index_bits(shape.height) + index_bits(shape.width) <= 64,
        .wide = tuples->wide,
    };
    struct matrix values = tuples->values;
    struct marking distinct = marking_new(job, count);
    struct marking row_heads = marking_new(job, count);
    k.distinct = distinct.marks;
    k.row_heads = row_heads.marks;
    if (!are_in_order(job, &shape, k, count)) {
        struct matrix c;
        if (matrix_build_in_copy(job, &c, &shape, tuples, add ? add->op : NULL))
            return matrix_leave(job, scope, matrix_cast(job, &c, shape.type));
        values = sort_tuples(job, &shape, tuples, &k);
        LAUNCH(job, mark_distinct, &(struct kernel){.c = &shape}, count, k);
    }
    int64_t entries = marking_total(job, &distinct);
    bool folds = add && values.type && entries < count;

    struct matrix c = values.iso && !folds ? matrix_with_value(&shape, &values) : shape;
    c.type = folds ? shape.type : values.type;
    c.row_count = marking_total(job, &row_heads);
    c.rows = job_new(job, c.row_count, sizeof(int64_t));
    c.starts = job_new(job, c.row_count + 1, sizeof(int64_t));
    matrix_allocate_entries(job, &c, entries);
    struct matrix placed = folds ? matrix_pattern(&c) : c;
    LAUNCH(job, place_tuples, (&(struct kernel){.a = &values, .c = &placed}), count, k);
    if (folds)
        fold(job, (struct kernel){.a = &values, .c = &c, .add = add}, k);
    /* Values pass through the operator's type, whether or not they have a twin. */
    if (add && !folds && c.type)
        c = matrix_cast(job, &c, add->op->z);
    return matrix_leave(job, scope, matrix_cast(job, &c, shape.type));
}

struct tuples matrix_tuples(struct job *job, const struct matrix *given)
{
    struct matrix a = given->format == BITMAP ? matrix_as_sparse(job, given) : *given;
    struct matrix pattern = matrix_pattern(&a);
    struct tuples tuples = {.rows = job_new(job, a.slots, sizeof(int64_t)),
                            .columns = job_new(job, a.slots, sizeof(int64_t)),
                            .wide = true,
                            .values = matrix_value_list(&a)};
    struct listing_arguments lists = {job_write(job, tuples.rows), job_write(job, tuples.columns)};
    LAUNCH(job, list_positions, &(struct kernel){.a = &pattern}, a.slots, lists);
    return tuples;
}
