/* GxB pack, unpack, import and export. */
#include "forms.h"

WEFT_SUITE(pack);

static void expect_taken(const struct unpacked *u)
{
    cr_assert(!u->p && !u->h && !u->i && !u->b && !u->x);
}

static void go_round(struct stored_sample stored, enum form form, GrB_Descriptor secure)
{
    GrB_Matrix matrix = stored_matrix(stored);
    struct unpacked u = {.form = form, .width = 1};
    OK(unpack_form(matrix, &u));
    expect_unpacked(&u, stored.sample);
    cr_assert_eq(entries_of(matrix), 0);
    cr_assert_eq(u.iso, stored.sample.iso);

    struct unpacked first = u;
    OK(pack_form(matrix, &u, secure));
    expect_taken(&u);
    OK(export_form(&matrix, &u));
    cr_assert_null(matrix);
    cr_assert(u.p == first.p && u.h == first.h && u.i == first.i && u.b == first.b &&
                  u.x == first.x,
              "form %d copied an array", form);
    OK(import_form(&matrix, &u));
    expect_taken(&u);
    expect_sample(matrix, stored.sample);
    GrB_free(&matrix);
}

Test(pack, every_storage_goes_out_and_in_through_every_form)
{
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    struct stored_sample stored;
    size_t stride = test_path() == PATH_STAND_IN ? 5 : 1;
    for (size_t k = 0; stored_sample(&stored, k); k += stride)
        for (enum form form = 0; form < FORMS; form++)
            if (form_can_hold(form, stored.sample))
                go_round(stored, form, secure);
    GrB_free(&secure);
}

/* A 3 x 4 matrix with three entries; its values are 1, 2, 3. */
static struct unpacked small(enum form form, const GrB_Index p[4], const GrB_Index h[3],
                             const GrB_Index i[3])
{
    return (struct unpacked){.form = form,
                             .type = GrB_FP64,
                             .height = 3,
                             .width = 4,
                             .p = heap_copy(p, 32),
                             .h = h ? heap_copy(h, 24) : NULL,
                             .i = heap_copy(i, 24),
                             .x = heap_copy((double[]){1, 2, 3}, 24),
                             .p_size = 32,
                             .h_size = 24,
                             .i_size = 24,
                             .x_size = 24,
                             .count = 3};
}

static void unpacked_free(struct unpacked *u)
{
    free(u->p);
    free(u->h);
    free(u->i);
    free(u->b);
    free(u->x);
}

Test(pack, jumbled_rows_come_back_as_they_were_or_sorted)
{
    GrB_Matrix matrix;
    struct unpacked u = small(CSR, (GrB_Index[]){0, 0, 3, 3}, NULL, (GrB_Index[]){3, 0, 2});
    u.jumbled = true;
    const GrB_Index *indices = u.i;
    OK(import_form(&matrix, &u));
    OK(unpack_form(matrix, &u));
    cr_assert(u.jumbled && u.i == indices && u.i[0] == 3);
    OK(pack_form(matrix, &u, NULL));
    OK(GxB_Matrix_unpack_CSR(matrix, &u.p, &u.i, &u.x, &u.p_size, &u.i_size, &u.x_size, NULL, NULL,
                             NULL));
    cr_assert_arr_eq(u.i, ((GrB_Index[]){0, 2, 3}), 24);
    cr_assert_arr_eq(u.x, ((double[]){2, 3, 1}), 24);
    unpacked_free(&u);
    GrB_free(&matrix);
}

Test(pack, spare_room_is_remembered_and_iso_values_expand_on_request)
{
    GrB_Matrix matrix;
    struct unpacked u = small(CSR, (GrB_Index[]){0, 1, 2, 2}, NULL, (GrB_Index[]){3, 0, 99});
    u.iso = true;
    OK(import_form(&matrix, &u));
    OK(GxB_Matrix_unpack_CSR(matrix, &u.p, &u.i, &u.x, &u.p_size, &u.i_size, &u.x_size, NULL, NULL,
                             NULL));
    cr_assert_eq(u.i_size, 24);
    cr_assert_arr_eq(u.x, ((double[]){1, 1}), 16);
    unpacked_free(&u);
    GrB_free(&matrix);
}

Test(pack, unpacking_leaves_a_duplicate_whole_and_includes_pending_updates)
{
    struct sample sample = {9, 37, 30, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_SPARSE, GrB_ROWMAJOR);
    GrB_Matrix twin;
    struct unpacked u = {.form = CSR};
    OK(GrB_Matrix_dup(&twin, matrix));
    OK(unpack_form(matrix, &u));
    memset(u.p, 0xff, u.p_size);
    memset(u.x, 0xff, u.x_size);
    unpacked_free(&u);
    expect_sample(twin, sample);

    OK(GrB_Matrix_setElement_FP64(twin, 0.5, 0, 0));
    OK(unpack_form(twin, &u));
    cr_assert(u.p[1] == 1 && *(double *)u.x == 0.5);
    unpacked_free(&u);
    GrB_free(&matrix);
    GrB_free(&twin);
}

Test(pack, a_full_iso_matrix_may_have_any_size)
{
    GrB_Matrix matrix;
    struct unpacked u = {.form = FULL_R,
                         .type = GrB_FP64,
                         .height = GxB_INDEX_MAX,
                         .width = GxB_INDEX_MAX + 1,
                         .x = heap_copy(&(double){5}, 8),
                         .x_size = 8,
                         .iso = true};
    FAILS_SAYING(GrB_INVALID_VALUE, "2^60", import_form(&matrix, &u));
    u.width--;
    OK(import_form(&matrix, &u));
    u.form = CSR;
    FAILS(GrB_OUT_OF_MEMORY, unpack_form(matrix, &u));
    u.form = FULL_C;
    OK(export_form(&matrix, &u));
    cr_assert(u.iso && *(double *)u.x == 5 && u.width == GxB_INDEX_MAX);
    unpacked_free(&u);
}

static void expect_refusal(GrB_Info code, const char *words, struct unpacked u)
{
    struct sample sample = {3, 4, 60, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_SPARSE, GrB_COLMAJOR);
    GrB_Descriptor secure = descriptor_with(GxB_IMPORT, GxB_SECURE_IMPORT);
    FAILS_SAYING(code, words, pack_form(matrix, &u, secure));
    cr_assert_not_null(u.x);
    expect_sample(matrix, sample);
    unpacked_free(&u);
    GrB_free(&secure);
    GrB_free(&matrix);
}

Test(pack, bad_indices_are_refused_by_a_secure_import)
{
    static const struct {
        GrB_Index p[4];
        GrB_Index h[3];
        GrB_Index i[3];
        GrB_Info code;
        const char *words;
    } cases[] = {
        {{1, 1, 2, 3}, {0, 1, 2}, {0, 0, 0}, GrB_INVALID_VALUE, "run from 1 to 3"},
        {{0, 1, 2, 4}, {0, 1, 2}, {0, 0, 0}, GrB_INVALID_VALUE, "has 24 bytes, but needs 32"},
        {{0, 1, 2, UINT64_MAX}, {0, 1, 2}, {0, 0, 0}, GrB_INVALID_VALUE, "row offsets"},
        {{0, 9, 2, 3}, {0, 1, 2}, {0, 0, 0}, GrB_INVALID_OBJECT, "item 1 of the row offsets"},
        {{0, 1, 2, 3}, {0, 1, 1}, {0, 0, 0}, GrB_INVALID_OBJECT, "item 2 of the listed rows"},
        {{0, 1, 2, 3}, {0, 1, 3}, {0, 0, 0}, GrB_INVALID_OBJECT, "item 2 of the listed rows"},
        {{0, 1, 2, 3}, {0, 1, 2}, {0, 4, 0}, GrB_INDEX_OUT_OF_BOUNDS, "item 1 of the column"},
        {{0, 1, 2, 3}, {0, 1, 2}, {UINT64_MAX, 0, 0}, GrB_INDEX_OUT_OF_BOUNDS, "item 0"},
        {{0, 1, 1, 3}, {0, 1, 2}, {3, 2, 2}, GrB_INVALID_OBJECT, "item 2 of the column"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        expect_refusal(cases[k].code, cases[k].words,
                       small(HYPER_CSR, cases[k].p, cases[k].h, cases[k].i));
}

static struct unpacked small_bitmap(int8_t flag, GrB_Index count)
{
    return (struct unpacked){.form = BITMAP_R,
                             .b = heap_copy((int8_t[12]){0, 1, flag}, 12),
                             .x = calloc(12, sizeof(double)),
                             .b_size = 12,
                             .x_size = 96,
                             .count = count};
}

Test(pack, bad_counts_and_pointers_are_refused)
{
    expect_refusal(GrB_INVALID_OBJECT, "neither 0 nor 1", small_bitmap(2, 2));
    expect_refusal(GrB_INVALID_OBJECT, "said to hold 3", small_bitmap(1, 3));
    expect_refusal(GrB_INVALID_VALUE, "cannot hold 13", small_bitmap(1, 13));
    struct unpacked u = small_bitmap(1, 2);
    u.form = CSR;
    expect_refusal(GrB_NULL_POINTER, "row offsets", u);
    u = small(HYPER_CSR, (GrB_Index[4]){0}, (GrB_Index[3]){0}, (GrB_Index[3]){0});
    u.count = 4;
    expect_refusal(GrB_INVALID_VALUE, "4 listed rows", u);

    struct sample sample = {3, 4, 60, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_BITMAP, GrB_ROWMAJOR);
    void *values = calloc(12, sizeof(double));
    int8_t *flags = values;
    FAILS_SAYING(GrB_INVALID_VALUE, "both",
                 GxB_Matrix_pack_BitmapR(matrix, &flags, &values, 96, 96, false, 0, NULL));
    free(values);
    u = (struct unpacked){.form = FULL_R};
    FAILS_SAYING(GrB_INVALID_VALUE, "all 3 x 4", export_form(&matrix, &u));
    u.form = VECTOR_CSC;
    FAILS_SAYING(GrB_INVALID_OBJECT, "not a vector", unpack_form(matrix, &u));
    FAILS(GrB_NULL_POINTER, GxB_Matrix_unpack_FullR(matrix, NULL, &u.x_size, NULL, NULL));
    FAILS(GrB_NULL_POINTER, unpack_form(NULL, &u));
    expect_sample(matrix, sample);
    GrB_free(&matrix);
}

Test(pack, no_matrix_has_a_hyper_hash)
{
    struct sample sample = {40, 6, 30, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_HYPERSPARSE, GrB_ROWMAJOR);
    GrB_Matrix other = sample_matrix(sample, GxB_SPARSE, GrB_COLMAJOR);
    GrB_Matrix hash = other;
    OK(GxB_pack_HyperHash(matrix, &hash, NULL));
    cr_assert_eq(hash, other);
    OK(GxB_unpack_HyperHash(matrix, &hash, NULL));
    cr_assert_null(hash);
    FAILS(GrB_NULL_POINTER, GxB_unpack_HyperHash(matrix, NULL, NULL));
    expect_sample(matrix, sample);
    GrB_free(&matrix);
    GrB_free(&other);
}
