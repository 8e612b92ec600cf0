/* The standard's import and export. */
#include "forms.h"

WEFT_SUITE(import);

static void copy_out_and_in(struct stored_sample stored, int format)
{
    struct sample sample = stored.sample;
    GrB_Matrix matrix = stored_matrix(stored);
    GrB_Index lengths[3];
    OK(GrB_Matrix_exportSize(&lengths[0], &lengths[1], &lengths[2], format, matrix));
    struct unpacked u = {.form = format == GrB_CSR_FORMAT ? CSR : CSC,
                         .p_size = lengths[0] * 8,
                         .i_size = lengths[1] * 8,
                         .x_size = lengths[2] * 8};
    u.p = malloc(u.p_size + 1);
    u.i = malloc(u.i_size + 1);
    double *values = u.x = malloc(u.x_size + 1);
    lengths[1] += 5;
    OK(GrB_Matrix_export(u.p, u.i, values, &lengths[0], &lengths[1], &lengths[2], format, matrix));
    cr_assert_eq(lengths[1], sample_entries(sample));
    if (format != GrB_COO_FORMAT)
        expect_unpacked(&u, sample);
    expect_sample(matrix, sample);
    GrB_free(&matrix);

    OK(GrB_Matrix_import(&matrix, GrB_FP64, sample.height, sample.width, u.p, u.i, values,
                         lengths[0], lengths[1], lengths[2], format));
    memset(u.p, 0xff, u.p_size);
    memset(u.i, 0xff, u.i_size);
    memset(u.x, 0xff, u.x_size);
    expect_sample(matrix, sample);
    free(u.p);
    free(u.i);
    free(u.x);
    GrB_free(&matrix);
}

Test(import, every_storage_is_copied_out_and_in)
{
    struct stored_sample stored;
    for (size_t k = 0; stored_sample(&stored, k); k += test_path() == PATH_STAND_IN ? 5 : 1)
        for (int format = GrB_CSR_FORMAT; format <= GrB_COO_FORMAT; format++)
            copy_out_and_in(stored, format);
}

/* One row, given out of order, comes back sorted. */
#define TRY_TYPE(NAME, T, type, first, second)                                                    \
    {                                                                                             \
        T given[2] = {first, second};                                                             \
        T found[2];                                                                               \
        OK(GB_TYPED(Matrix_import, NAME)(&matrix, type, 1, 9, starts, unsorted, given, 2, 2, 2,   \
                                         GrB_CSR_FORMAT));                                        \
        OK(GB_TYPED(Matrix_export, NAME)(starts, sorted, found, &two, &two, &two, GrB_CSR_FORMAT, \
                                         matrix));                                                \
        expect_swapped(given, found, sizeof(T), sorted);                                          \
        GrB_Matrix_free(&matrix);                                                                 \
    }
#define TRY_BUILT_IN(NAME, T) TRY_TYPE(NAME, T, GB_PREFIX_##NAME(NAME), 0, 1)

static void expect_swapped(const void *given, const void *found, size_t size,
                           const GrB_Index *sorted)
{
    cr_assert(sorted[0] == 2 && sorted[1] == 8);
    cr_assert_arr_eq(given, (const char *)found + size, size);
    cr_assert_arr_eq((const char *)given + size, found, size);
}

Test(import, has_a_variant_for_each_type)
{
    GrB_Index starts[] = {0, 2};
    const GrB_Index unsorted[] = {8, 2};
    GrB_Index sorted[2];
    GrB_Index two = 2;
    GrB_Matrix matrix;
    GrB_Type user;
    OK(GrB_Type_new(&user, sizeof(int16_t)));
    GB_FOR_EACH_TYPE(TRY_BUILT_IN)
    TRY_TYPE(UDT, int16_t, user, 300, -4)
    GrB_free(&user);
}

Test(import, casts_values_and_keeps_the_last_of_two_entries)
{
    GrB_Matrix matrix;
    int32_t value;
    OK(GrB_Matrix_import_FP64(&matrix, GrB_INT32, 4, 1, (GrB_Index[]){0, 3}, (GrB_Index[]){2, 0, 2},
                              (double[]){1.5, 2.5, 3.5}, 2, 3, 3, GrB_CSC_FORMAT));
    cr_assert_eq(entries_of(matrix), 2);
    OK(GrB_Matrix_extractElement_INT32(&value, matrix, 2, 0));
    cr_assert_eq(value, 3);
    GrB_free(&matrix);
}

Test(import, refuses_bad_lists)
{
    static const struct {
        GrB_Index first[3];
        GrB_Index lengths[3];
        int format;
        GrB_Info code;
    } cases[] = {
        {{0, 1, 2}, {2, 3, 3}, GrB_CSR_FORMAT, GrB_INVALID_VALUE},
        {{0, 1, 2}, {3, 1, 3}, GrB_CSR_FORMAT, GrB_INVALID_VALUE},
        {{0, 1, 2}, {3, 3, 1}, GrB_CSC_FORMAT, GrB_INVALID_VALUE},
        {{0, 3, 2}, {3, 3, 3}, GrB_CSR_FORMAT, GrB_INVALID_OBJECT},
        {{0, 1, 3}, {3, 3, 3}, GrB_CSC_FORMAT, GrB_INDEX_OUT_OF_BOUNDS},
        {{0, 1, 1}, {3, 3, 3}, GrB_COO_FORMAT, GrB_INDEX_OUT_OF_BOUNDS},
        {{0, 1, 1}, {3, 2, 2}, GrB_COO_FORMAT, GrB_INVALID_VALUE},
        {{0, 1, 2}, {3, 3, 3}, 3, GrB_INVALID_VALUE},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        GrB_Matrix matrix;
        const GrB_Index *lengths = cases[k].lengths;
        FAILS(cases[k].code,
              GrB_Matrix_import_FP64(&matrix, GrB_FP64, 2, 2, cases[k].first,
                                     (GrB_Index[]){0, 1, 2}, (double[]){1, 2, 3}, lengths[0],
                                     lengths[1], lengths[2], cases[k].format));
        cr_assert_null(matrix);
    }
}

Test(import, export_needs_room_and_has_a_hint)
{
    static const int hints[][3] = {{GxB_SPARSE, GrB_ROWMAJOR, GrB_CSR_FORMAT},
                                   {GxB_BITMAP, GrB_COLMAJOR, GrB_CSC_FORMAT},
                                   {GxB_HYPERSPARSE, GrB_ROWMAJOR, GrB_COO_FORMAT}};
    for (size_t k = 0; k < COUNT_OF(hints); k++) {
        GrB_Matrix matrix =
            sample_matrix((struct sample){2, 2, 100, false}, hints[k][0], hints[k][1]);
        int format;
        OK(GrB_Matrix_exportHint(&format, matrix));
        cr_assert_eq(format, hints[k][2]);
        GrB_Index indices[4];
        double values[3];
        GrB_Index room[] = {4, 4, 3};
        FAILS_SAYING(GrB_INSUFFICIENT_SPACE, "Ax has room for 3",
                     GrB_Matrix_export(indices, indices, values, &room[0], &room[1], &room[2],
                                       format, matrix));
        GrB_free(&matrix);
    }
}
