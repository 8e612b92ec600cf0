/* Containers, and vector load and unload. */
#include "samples.h"

WEFT_SUITE(container);

static GrB_Index length_of(GrB_Vector vector)
{
    GrB_Index length;
    OK(GrB_Vector_size(&length, vector));
    return length;
}

static void load_copy(GrB_Vector vector, GrB_Type type, const void *data, size_t length,
                      size_t size)
{
    void *copy = heap_copy(data, length * size);
    OK(GxB_Vector_load(vector, &copy, type, length, length * size, GrB_DEFAULT, NULL));
    cr_assert_null(copy);
}

Test(container, every_storage_goes_in_and_out)
{
    GxB_Container container;
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    struct stored_sample stored;
    OK(GxB_Container_new(&container));
    for (size_t k = 0; stored_sample(&stored, k); k++) {
        GrB_Matrix matrix = stored_matrix(stored);
        int32_t format = property_of(matrix, GxB_SPARSITY_STATUS);
        bool vector = stored.sample.width == 1 && stored.orientation == GrB_COLMAJOR;
        OK(vector ? GxB_unload_Vector_into_Container((GrB_Vector)matrix, container, NULL)
                  : GxB_unload_Matrix_into_Container(matrix, container, NULL));
        cr_assert(container->nrows == stored.sample.height && container->format == format &&
                  container->nvals == sample_entries(stored.sample));
        cr_assert_eq(length_of(container->i), format <= GxB_SPARSE ? container->nvals : 0);
        expect_sample(matrix, (struct sample){.width = vector});
        OK(vector ? GxB_load_Vector_from_Container((GrB_Vector)matrix, container, secure)
                  : GxB_load_Matrix_from_Container(matrix, container, secure));
        cr_assert_eq(length_of(container->x), 0);
        cr_assert_eq(property_of(matrix, GxB_SPARSITY_STATUS), format);
        expect_sample(matrix, stored.sample);
        GrB_free(&matrix);
    }
    GrB_free(&secure);
    OK(GrB_free(&container));
    cr_assert_null(container);
}

/* 2 x 3 with (0, 2) = 5 and (1, 0) = 6, in 32-bit arrays. */
static GxB_Container small_container(void)
{
    GxB_Container container;
    OK(GxB_Container_new(&container));
    container->nrows = 2;
    container->ncols = 3;
    container->format = GxB_SPARSE;
    load_copy(container->p, GrB_UINT32, (uint32_t[]){0, 1, 2}, 3, 4);
    load_copy(container->i, GrB_INT32, (int32_t[]){2, 0}, 2, 4);
    load_copy(container->x, GrB_INT8, (int8_t[]){5, 6}, 2, 1);
    return container;
}

static void expect_entry(GrB_Matrix matrix, GrB_Index i, GrB_Index j, double expected)
{
    double value;
    OK(GrB_Matrix_extractElement_FP64(&value, matrix, i, j));
    cr_assert_eq(value, expected);
}

Test(container, narrow_offsets_are_widened_and_bad_contents_change_nothing)
{
    struct sample sample = {3, 4, 60, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_SPARSE, GrB_COLMAJOR);
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    GxB_Container container = small_container();
    container->format = 3;
    FAILS_SAYING(GrB_INVALID_VALUE, "format",
                 GxB_load_Matrix_from_Container(matrix, container, NULL));
    container->format = GxB_SPARSE;
    container->nrows = 3;
    FAILS_SAYING(GrB_INVALID_VALUE, "offsets",
                 GxB_load_Matrix_from_Container(matrix, container, NULL));
    container->nrows = container->ncols = 2;
    FAILS(GrB_INDEX_OUT_OF_BOUNDS, GxB_load_Matrix_from_Container(matrix, container, secure));
    container->ncols = 3;
    FAILS(GrB_INVALID_VALUE, GxB_load_Vector_from_Container(container->x, container, NULL));
    OK(GrB_Vector_removeElement(container->i, 1));
    FAILS_SAYING(GrB_INVALID_OBJECT, "1 of its 2",
                 GxB_load_Matrix_from_Container(matrix, container, NULL));
    load_copy(container->i, GrB_FP32, (float[]){2, 0}, 2, 4);
    FAILS(GrB_DOMAIN_MISMATCH, GxB_load_Matrix_from_Container(matrix, container, NULL));
    expect_sample(matrix, sample);

    load_copy(container->i, GrB_UINT64, (uint64_t[]){2, 0}, 2, 8);
    OK(GxB_load_Matrix_from_Container(matrix, container, secure));
    cr_assert_eq(entries_of(matrix), 2);
    expect_entry(matrix, 0, 2, 5);
    expect_entry(matrix, 1, 0, 6);
    GrB_free(&container);
    GrB_free(&secure);
    GrB_free(&matrix);
}

static void expect_columns(GrB_Matrix matrix, GrB_Index count, const GrB_Index *expected)
{
    GrB_Index rows[2];
    GrB_Index columns[2];
    cr_assert_eq(entries_of(matrix), count);
    OK(GrB_Matrix_extractTuples_FP64(rows, columns, NULL, &count, matrix));
    cr_assert_arr_eq(columns, expected, count * sizeof *columns);
}

/* The GPU keeps a narrowed copy of 64-bit indices, which must not outlive a change of them. */
Test(container, vectors_may_be_edited_between_unload_and_load)
{
    GxB_Container container = small_container();
    GrB_Matrix matrix = sample_matrix((struct sample){0}, GxB_SPARSE, GrB_ROWMAJOR);
    GrB_Vector twin;
    load_copy(container->i, GrB_UINT64, (uint64_t[]){2, 0}, 2, 8);
    OK(GrB_Vector_dup(&twin, container->i));
    container->nrows = 1;
    OK(GxB_load_Matrix_from_Container(matrix, container, NULL));
    expect_columns(matrix, 1, (GrB_Index[]){2});
    GrB_free(&container);

    container = small_container();
    GrB_free(&container->i);
    container->i = twin;
    OK(GxB_load_Matrix_from_Container(matrix, container, NULL));
    expect_columns(matrix, 2, (GrB_Index[]){2, 0});
    OK(GxB_unload_Matrix_into_Container(matrix, container, NULL));
    load_copy(container->i, GrB_UINT64, (uint64_t[]){2, 2}, 2, 8);
    OK(GxB_load_Matrix_from_Container(matrix, container, NULL));
    expect_columns(matrix, 2, (GrB_Index[]){2, 2});
    OK(GxB_unload_Matrix_into_Container(matrix, container, NULL));
    OK(GrB_Vector_setElement_UINT64(container->i, 1, 1));
    OK(GxB_load_Matrix_from_Container(matrix, container, NULL));
    expect_columns(matrix, 2, (GrB_Index[]){2, 1});
    GrB_free(&container);
    GrB_free(&matrix);
}

Test(container, a_vector_gives_back_the_array_that_it_was_loaded_with)
{
    GrB_Vector vector;
    GrB_Type type;
    uint64_t length;
    uint64_t bytes;
    int handling;
    int16_t *values = heap_copy((int16_t[]){4, 5, 6, 0}, 8);
    void *array = values;
    OK(GrB_Vector_new(&vector, GrB_FP64, 9));
    FAILS(GrB_INVALID_OBJECT,
          GxB_Vector_unload(vector, &array, &type, &length, &bytes, &handling, NULL));
    FAILS(GrB_INVALID_VALUE, GxB_Vector_load(vector, &array, GrB_INT16, 5, 8, GrB_DEFAULT, NULL));
    FAILS(GrB_INVALID_VALUE, GxB_Vector_load(vector, &array, GrB_INT16, 3, 8, 1, NULL));
    cr_assert_eq(length_of(vector), 9);
    OK(GxB_Vector_load(vector, &array, GrB_INT16, 3, 8, GrB_DEFAULT, NULL));
    expect_entry((GrB_Matrix)vector, 2, 0, 6);
    OK(GxB_Vector_unload(vector, &array, &type, &length, &bytes, &handling, NULL));
    cr_assert(array == values && type == GrB_INT16 && length == 3 && bytes == 8 &&
              handling == GrB_DEFAULT && length_of(vector) == 0);
    free(array);
    GrB_free(&vector);
}

Test(container, a_read_only_array_is_never_written_freed_or_shared)
{
    double values[] = {1, 2, 3};
    void *array = values;
    GrB_Vector vector;
    GrB_Vector twin;
    GrB_Vector result;
    GrB_Vector listed;
    GrB_Type type;
    uint64_t size;
    int handling;
    OK(GrB_Vector_new(&vector, GrB_BOOL, 0));
    OK(GrB_Vector_new(&listed, GrB_FP64, 3));
    OK(GrB_Vector_new(&result, GrB_FP64, 3));
    OK(GxB_Vector_load(vector, &array, GrB_FP64, 3, sizeof values, GxB_IS_READONLY, NULL));
    OK(GrB_Vector_dup(&twin, vector));
    OK(GrB_Vector_extract(result, NULL, NULL, vector, GrB_ALL, 3, NULL));
    OK(GxB_Vector_extractTuples_Vector(NULL, listed, vector, NULL));
    OK(GxB_Vector_unload(vector, &array, &type, &size, &size, &handling, NULL));
    cr_assert(array == values && handling == GxB_IS_READONLY);
    values[1] = -1;
    expect_entry((GrB_Matrix)twin, 1, 0, 2);
    expect_entry((GrB_Matrix)result, 1, 0, 2);
    expect_entry((GrB_Matrix)listed, 1, 0, 2);

    OK(GxB_Vector_load(vector, &array, GrB_FP64, 3, sizeof values, GxB_IS_READONLY, NULL));
    OK(GxB_Vector_unpack_Full(vector, &array, &size, NULL, NULL));
    cr_assert(array != values && ((double *)array)[1] == -1);
    free(array);
    array = values;
    OK(GxB_Vector_load(vector, &array, GrB_FP64, 3, sizeof values, GxB_IS_READONLY, NULL));
    OK(GrB_Vector_setElement_FP64(vector, 9, 0));
    expect_entry((GrB_Matrix)vector, 0, 0, 9);
    cr_assert_eq(values[0], 1);
    GrB_free(&vector);
    GrB_free(&twin);
    GrB_free(&result);
    GrB_free(&listed);
}
