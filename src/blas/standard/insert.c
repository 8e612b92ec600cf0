/* Inserting entries. They are written past the end of the matrix's list, and count only once every
 * one has passed its checks. */
#include "blas/standard/standard.h"

#include "base/memory.h"

#include <string.h>

struct insertion {
    struct standard_matrix *a;
    unsigned reading;
    bool has_both_halves; /* it lies across the diagonal, and is square */
    int64_t count;
};

static GrB_Info grow(void *pointer, int64_t count, int64_t capacity, size_t size)
{
    void **array = pointer;
    void *grown = memory_grow(*array, bytes_for(count, size), bytes_for(capacity, size));
    if (!grown)
        return GrB_OUT_OF_MEMORY;
    *array = grown;
    return GrB_SUCCESS;
}

static GrB_Info find_open(struct standard_matrix **a, blas_sparse_matrix handle, char letter)
{
    CHECK(standard_find(a, handle, letter));
    if ((*a)->state == blas_valid_handle)
        return fail(GrB_INVALID_VALUE, "the matrix's construction has ended");
    return GrB_SUCCESS;
}

static GrB_Info begin(struct insertion *insertion, struct standard_matrix *a, int64_t height,
                      int64_t width, bool has_arrays)
{
    if (height < 0 || width < 0)
        return fail(GrB_INVALID_VALUE, "a count of entries is %lld",
                    (long long)smaller(height, width));
    if (height && width && !has_arrays)
        return fail(GrB_NULL_POINTER, "the values or the indices are NULL");
    *insertion = (struct insertion){a, standard_reading(a), false, a->count};
    int64_t needed = a->count + height * width;
    if (needed <= a->capacity)
        return GrB_SUCCESS;
    int64_t capacity = larger(needed, 2 * a->capacity);
    CHECK(grow(&a->rows, a->count, capacity, sizeof *a->rows));
    CHECK(grow(&a->columns, a->count, capacity, sizeof *a->columns));
    CHECK(grow(&a->values, a->count, capacity, a->field.type->size));
    a->capacity = capacity;
    return GrB_SUCCESS;
}

/* i and j count from 0. */
static GrB_Info add(struct insertion *insertion, int64_t i, int64_t j, const void *values,
                    int64_t p)
{
    struct standard_matrix *a = insertion->a;
    long long row = i + a->base;
    long long column = j + a->base;
    if (!is_below(i, a->height) || !is_below(j, a->width))
        return fail(GrB_INVALID_INDEX,
                    "(%lld, %lld) is outside a %lld x %lld matrix with base %lld", row, column,
                    (long long)a->height, (long long)a->width, (long long)a->base);
    struct number value = load_number(a->field.traits, values, p);
    if (!is_read(insertion->reading, 1, i, j)) {
        bool implied = i == j || (insertion->has_both_halves && insertion->reading & READ_MIRRORED);
        if (implied || is_zero(value))
            return GrB_SUCCESS;
        return fail(GrB_INVALID_INDEX, "(%lld, %lld) is outside the half that the matrix stores",
                    row, column);
    }
    a->rows[insertion->count] = (uint32_t)i;
    a->columns[insertion->count] = (uint32_t)j;
    store_number(a->field.traits, a->values, insertion->count++, value);
    return GrB_SUCCESS;
}

static GrB_Info commit(const struct insertion *insertion)
{
    insertion->a->count = insertion->count;
    insertion->a->state = blas_open_handle;
    return GrB_SUCCESS;
}

GrB_Info standard_insert_list(blas_sparse_matrix handle, char letter, int count, const void *values,
                              struct index_list rows, struct index_list columns)
{
    struct standard_matrix *a;
    struct insertion insertion;
    CHECK(find_open(&a, handle, letter));
    CHECK(begin(&insertion, a, count, 1, values && rows.indices && columns.indices));
    for (int64_t p = 0; p < count; p++)
        CHECK(add(&insertion, rows.indices[p * rows.step] - a->base,
                  columns.indices[p * columns.step] - a->base, values, p));
    return commit(&insertion);
}

GrB_Info standard_insert_clique(blas_sparse_matrix handle, char letter, int height, int width,
                                struct patch patch, const int *rows, const int *columns)
{
    struct standard_matrix *a;
    struct insertion insertion;
    CHECK(find_open(&a, handle, letter));
    CHECK(begin(&insertion, a, height, width, patch.values && rows && columns));
    insertion.has_both_halves =
        height && height == width && memcmp(rows, columns, bytes_for(height, sizeof *rows)) == 0;
    for (int64_t r = 0; r < height; r++)
        for (int64_t c = 0; c < width; c++)
            CHECK(add(&insertion, rows[r] - a->base, columns[c] - a->base, patch.values,
                      r * patch.row_stride + c * patch.column_stride));
    return commit(&insertion);
}

static struct span block_span(const struct partition *partition, int64_t k)
{
    if (partition->starts)
        return (struct span){partition->starts[k], partition->starts[k + 1]};
    return (struct span){k * partition->size, (k + 1) * partition->size};
}

GrB_Info standard_insert_block(blas_sparse_matrix handle, char letter, struct patch patch, int i,
                               int j)
{
    struct standard_matrix *a;
    struct insertion insertion;
    CHECK(find_open(&a, handle, letter));
    const struct partition *sides = a->partitions;
    if (!is_below(i - a->base, sides[0].count) || !is_below(j - a->base, sides[1].count))
        return fail(GrB_INVALID_INDEX,
                    "block (%d, %d) is outside %lld x %lld blocks with base %lld", i, j,
                    (long long)sides[0].count, (long long)sides[1].count, (long long)a->base);
    struct span rows = block_span(&sides[0], i - a->base);
    struct span columns = block_span(&sides[1], j - a->base);
    CHECK(begin(&insertion, a, rows.end - rows.begin, columns.end - columns.begin, patch.values));
    insertion.has_both_halves = rows.begin == columns.begin && rows.end == columns.end;
    for (int64_t r = 0; r < rows.end - rows.begin; r++)
        for (int64_t c = 0; c < columns.end - columns.begin; c++)
            CHECK(add(&insertion, rows.begin + r, columns.begin + c, patch.values,
                      r * patch.row_stride + c * patch.column_stride));
    return commit(&insertion);
}
