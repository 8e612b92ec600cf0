#include "samples.h"

bool sample_has(struct sample sample, GrB_Index i, GrB_Index j)
{
    if (sample.percent < 50 && (i % 3 == 0 || j % 5 == 1))
        return false;
    struct random random = {i * sample.width + j};
    return random_below(&random, 100) < sample.percent;
}

double sample_value(struct sample sample, GrB_Index i, GrB_Index j)
{
    return sample.iso ? 7 : (double)(i * sample.width + j + 1);
}

GrB_Index sample_entries(struct sample sample)
{
    GrB_Index entries = 0;
    for (GrB_Index p = 0; p < sample.height * sample.width; p++)
        entries += sample_has(sample, p / sample.width, p % sample.width);
    return entries;
}

struct entries {
    GrB_Index *rows;
    GrB_Index *columns;
    double *values;
};

static struct entries entries_new(GrB_Index count)
{
    return (struct entries){calloc(count + 1, sizeof(GrB_Index)),
                            calloc(count + 1, sizeof(GrB_Index)),
                            calloc(count + 1, sizeof(double))};
}

static void entries_free(struct entries entries)
{
    free(entries.rows);
    free(entries.columns);
    free(entries.values);
}

GrB_Matrix sample_matrix(struct sample sample, int sparsity, int orientation)
{
    struct entries list = entries_new(sample_entries(sample));
    GrB_Index count = 0;
    for (GrB_Index p = 0; p < sample.height * sample.width; p++) {
        list.rows[count] = p / sample.width;
        list.columns[count] = p % sample.width;
        list.values[count] = sample_value(sample, list.rows[count], list.columns[count]);
        count += sample_has(sample, list.rows[count], list.columns[count]);
    }
    GrB_Matrix matrix;
    OK(GrB_Matrix_new(&matrix, GrB_FP64, sample.height, sample.width));
    OK(GrB_Matrix_set_INT32(matrix, orientation, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_Matrix_set_INT32(matrix, sparsity, GxB_SPARSITY_CONTROL));
    OK(GrB_Matrix_build_FP64(matrix, list.rows, list.columns, list.values, count, NULL));
    entries_free(list);
    return matrix;
}

void expect_sample(GrB_Matrix matrix, struct sample sample)
{
    GrB_Index height;
    GrB_Index width;
    GrB_Index count = sample_entries(sample);
    OK(GrB_Matrix_nrows(&height, matrix));
    OK(GrB_Matrix_ncols(&width, matrix));
    cr_assert(height == sample.height && width == sample.width);
    cr_assert_eq(entries_of(matrix), count);
    struct entries list = entries_new(count);
    OK(GrB_Matrix_extractTuples_FP64(list.rows, list.columns, list.values, &count, matrix));
    bool by_column = property_of(matrix, GrB_STORAGE_ORIENTATION_HINT) == GrB_COLMAJOR;
    GrB_Index passed = 0;
    for (GrB_Index k = 0; k < count; k++) {
        GrB_Index i = list.rows[k];
        GrB_Index j = list.columns[k];
        GrB_Index position = by_column ? j * height + i : i * width + j;
        if (position < passed || !sample_has(sample, i, j) ||
            list.values[k] != sample_value(sample, i, j))
            cr_assert_fail("(%" PRIu64 ", %" PRIu64 ") = %g is wrong or out of order", i, j,
                           list.values[k]);
        passed = position + 1;
    }
    entries_free(list);
}

bool stored_sample(struct stored_sample *stored, size_t index)
{
    static const struct sample samples[] = {
        {9, 37, 30, false}, {40, 6, 30, true}, {4, 3, 100, false}, {3, 5, 100, true},
        {5, 4, 0, false},   {0, 3, 0, false},  {35, 1, 40, false}, {6, 1, 100, false},
    };
    if (index / 8 >= COUNT_OF(samples))
        return false;
    *stored = (struct stored_sample){samples[index / 8], 1 << index % 4, (int)(index / 4 % 2)};
    return true;
}

GrB_Matrix stored_matrix(struct stored_sample stored)
{
    return sample_matrix(stored.sample, stored.sparsity, stored.orientation);
}

GrB_Index entries_of(GrB_Matrix matrix)
{
    GrB_Index entries;
    OK(GrB_Matrix_nvals(&entries, matrix));
    return entries;
}

int32_t property_of(GrB_Matrix matrix, int field)
{
    int32_t value;
    OK(GrB_Matrix_get_INT32(matrix, &value, field));
    return value;
}

GrB_Descriptor descriptor_with(int field, int32_t value)
{
    GrB_Descriptor descriptor;
    OK(GrB_Descriptor_new(&descriptor));
    OK(GrB_Descriptor_set(descriptor, field, value));
    return descriptor;
}

struct blob blob_of(GrB_Matrix matrix, int compression)
{
    struct blob blob;
    GrB_Descriptor descriptor = descriptor_with(GxB_COMPRESSION, compression);
    OK(GxB_Matrix_serialize(&blob.bytes, &blob.size, matrix, descriptor));
    GrB_free(&descriptor);
    return blob;
}

void *heap_copy(const void *data, size_t bytes)
{
    void *copy = malloc(bytes ? bytes : 1);
    cr_assert_not_null(copy);
    return memcpy(copy, data, bytes);
}
