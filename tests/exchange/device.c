/* Device arrays. The tests reach GPU memory through the library alone: a borrowed array with its
 * owner left out is as good as one of the user's own. */
#include "samples.h"

static void start_on_device(void)
{
    start_library();
    if (!on_device())
        cr_skip_test("this path has no GPU");
}

TestSuite(device_arrays, .init = start_on_device, .fini = finish_library);

/* cudaStreamPerThread: a stream other than the library's that needs no making. */
#define OTHER_STREAM ((void *)2)

static size_t bytes_in_use(void)
{
    weft_device_report report;
    OK(weft_device(&report));
    return report.bytes_in_use;
}

static void release(weft_csr *csr)
{
    OK(weft_array_release(&csr->offsets, OTHER_STREAM));
    OK(weft_array_release(&csr->indices, OTHER_STREAM));
    OK(weft_array_release(&csr->values, OTHER_STREAM));
    cr_assert_null(csr->values.address);
}

static weft_array on_gpu(GrB_Type type, const void *values, uint64_t length, size_t size)
{
    GrB_Vector vector;
    weft_dense dense;
    void *array = (void *)values;
    OK(GrB_Vector_new(&vector, type, 0));
    OK(GxB_Vector_load(vector, &array, type, length, length * size, GxB_IS_READONLY, NULL));
    OK(weft_vector_borrow_dense(&dense, vector, NULL));
    GrB_free(&vector);
    return dense.values;
}

static weft_array as_ones_own(weft_array array)
{
    return (weft_array){array.address, array.bytes, NULL};
}

Test(device_arrays, csr_goes_out_and_in_without_a_copy)
{
    struct stored_sample stored;
    for (size_t k = 0; stored_sample(&stored, k); k += 3) {
        GrB_Matrix matrix = stored_matrix(stored);
        weft_csr csr = {.by_column = k % 2, .iso = k % 4 < 2};
        OK(weft_matrix_borrow_csr(&csr, matrix, OTHER_STREAM));
        cr_assert_eq(csr.entries, sample_entries(stored.sample));
        cr_assert_eq(csr.iso, stored.sample.iso && k % 4 < 2);
        GrB_free(&matrix);

        weft_csr first = csr;
        OK(weft_matrix_from_csr(&matrix, &csr, OTHER_STREAM, NULL));
        cr_assert_null(csr.offsets.owner);
        OK(weft_matrix_borrow_csr(&csr, matrix, NULL));
        cr_assert(csr.offsets.address == first.offsets.address &&
                  csr.indices.address == first.indices.address &&
                  csr.values.address == first.values.address);
        release(&csr);
        expect_sample(matrix, stored.sample);
        GrB_free(&matrix);
    }
    cr_assert_eq(bytes_in_use(), 0);
}

Test(device_arrays, lent_arrays_are_checked_on_request_and_never_changed_or_freed)
{
    weft_csr kept = {.offsets = on_gpu(GrB_INT32, (int32_t[]){0, 2, 4}, 3, 4),
                     .indices = on_gpu(GrB_INT64, (int64_t[]){1, 0, 0, 1}, 4, 8),
                     .values = on_gpu(GrB_FP64, (double[]){2, 1, 3, 4}, 4, 8)};
    size_t before = bytes_in_use();
    weft_csr csr = {GrB_FP64,
                    2,
                    2,
                    0,
                    as_ones_own(kept.offsets),
                    as_ones_own(kept.indices),
                    as_ones_own(kept.values),
                    .offset_bits = 32,
                    .index_bits = 64};
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    GrB_Matrix matrix;
    FAILS_SAYING(GrB_INVALID_OBJECT, "sorted", weft_matrix_from_csr(&matrix, &csr, NULL, secure));
    csr.jumbled = true;
    for (int round = 0; round < 2; round++) {
        OK(weft_matrix_from_csr(&matrix, &csr, OTHER_STREAM, secure));
        expect_sample(matrix, (struct sample){2, 2, 100, false});
        OK(GrB_Matrix_apply(matrix, NULL, GrB_PLUS_FP64, GrB_AINV_FP64, matrix, NULL));
        GrB_free(&matrix);
        OK(weft_stream_wait(OTHER_STREAM));
        cr_assert_eq(bytes_in_use(), before);
    }
    csr.index_bits = 16;
    FAILS(GrB_INVALID_VALUE, weft_matrix_from_csr(&matrix, &csr, NULL, NULL));
    csr.index_bits = 64;
    csr.values.address = (char *)csr.values.address + 8;
    FAILS_SAYING(GrB_INVALID_VALUE, "multiple of 16",
                 weft_matrix_from_csr(&matrix, &csr, NULL, NULL));
    release(&kept);
    GrB_free(&secure);
}

/* Rows of up to three entries, so that a warp's slice has more rows than lanes. */
Test(device_arrays, one_flaw_among_many_rows_is_found)
{
    enum { ROWS = 400, ENTRIES = ROWS / 4 * 6 };
    int32_t offsets[ROWS + 1] = {0}, indices[ENTRIES];
    int64_t wide[ENTRIES];
    const float values[ENTRIES] = {0};
    for (int i = 0; i < ROWS; i++) {
        offsets[i + 1] = offsets[i] + i % 4;
        for (int j = 0; j < i % 4; j++)
            indices[offsets[i] + j] = j;
    }
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    for (int last = 5; last < ENTRIES; last += 6 * 7) {
        int wrong = indices[last] = last / 6 % 4; /* of which 2 is right */
        bool is_wide = last > ENTRIES / 2;
        for (int p = 0; p < ENTRIES; p++)
            wide[p] = indices[p];
        weft_csr csr = {GrB_FP32,
                        ROWS,
                        3,
                        .offsets = on_gpu(GrB_INT32, offsets, ROWS + 1, 4),
                        .indices = is_wide ? on_gpu(GrB_INT64, wide, ENTRIES, 8)
                                           : on_gpu(GrB_INT32, indices, ENTRIES, 4),
                        .values = on_gpu(GrB_FP32, values, ENTRIES, 4),
                        .offset_bits = 32,
                        .index_bits = is_wide ? 64 : 32};
        GrB_Matrix matrix;
        cr_assert_eq(weft_matrix_from_csr(&matrix, &csr, NULL, secure),
                     wrong < 2    ? GrB_INVALID_OBJECT
                     : wrong == 2 ? GrB_SUCCESS
                                  : GrB_INDEX_OUT_OF_BOUNDS);
        GrB_Index columns[ENTRIES];
        if (matrix)
            OK(GrB_Matrix_extractTuples_FP32(NULL, columns, NULL, &(GrB_Index){ENTRIES}, matrix));
        cr_assert(!matrix || memcmp(columns, wide, sizeof wide) == 0);
        GrB_free(&matrix);
        release(&csr);
        indices[last] = 2;
    }
    GrB_free(&secure);
}

Test(device_arrays, a_borrowed_dense_array_keeps_its_contents_when_the_matrix_changes)
{
    struct sample sample = {4, 3, 100, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_FULL, GrB_COLMAJOR);
    GrB_Matrix view;
    GrB_Matrix twin;
    weft_dense dense = {.by_column = true};
    OK(weft_matrix_borrow_dense(&dense, matrix, OTHER_STREAM));
    OK(GrB_Matrix_apply(matrix, NULL, GrB_PLUS_FP64, GrB_AINV_FP64, matrix, NULL));
    weft_dense lent = dense;
    lent.values = as_ones_own(dense.values);
    OK(weft_matrix_from_dense(&view, &lent, OTHER_STREAM));
    OK(GrB_Matrix_dup(&twin, view));
    GrB_free(&view);
    OK(weft_array_release(&dense.values, NULL));
    expect_sample(twin, sample);

    OK(GrB_Matrix_removeElement(matrix, 0, 0));
    FAILS(GrB_INVALID_VALUE, weft_matrix_borrow_dense(&dense, matrix, NULL));
    GrB_free(&matrix);
    GrB_free(&twin);
}

Test(device_arrays, a_new_array_is_handed_over)
{
    GrB_Vector vector;
    weft_dense dense = {.type = GrB_FP32, .rows = 11, .columns = 1};
    OK(weft_array_new(&dense.values, 40, OTHER_STREAM));
    const void *address = dense.values.address;
    FAILS_SAYING(GrB_INVALID_VALUE, "needs 44", weft_vector_from_dense(&vector, &dense, NULL));
    dense.rows = 10;
    OK(weft_vector_from_dense(&vector, &dense, OTHER_STREAM));
    cr_assert(!dense.values.owner && bytes_in_use() == 40);
    OK(weft_vector_borrow_dense(&dense, vector, NULL));
    cr_assert_eq(dense.values.address, address);
    OK(weft_array_release(&dense.values, NULL));
    GrB_free(&vector);
    cr_assert_eq(bytes_in_use(), 0);
}

Test(device_arrays, an_object_moves_to_either_side)
{
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    struct sample sample = {35, 1, 40, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_SPARSE, GrB_COLMAJOR);
    cr_assert_eq(bytes_in_use(), 0);
    OK(weft_matrix_move(matrix, WEFT_BACKEND_CUDA));
    cr_assert_geq(bytes_in_use(), sample_entries(sample) * 12);
    OK(weft_vector_move((GrB_Vector)matrix, WEFT_BACKEND_CPU));
    cr_assert_eq(bytes_in_use(), 0);
    FAILS(GrB_INVALID_VALUE, weft_matrix_move(matrix, WEFT_BACKEND_AUTO));
    expect_sample(matrix, sample);
    GrB_free(&matrix);
}
