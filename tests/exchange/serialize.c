/* Blobs: round trips, their properties, and damage. */
#include "samples.h"

WEFT_SUITE(serialize);

static const int methods[] = {GxB_COMPRESSION_NONE, GxB_COMPRESSION_DEFAULT, GxB_COMPRESSION_LZ4,
                              GxB_COMPRESSION_LZ4HC + 3, GxB_COMPRESSION_ZSTD + 5};

static void go_round(GrB_Matrix matrix, struct sample sample, int method)
{
    struct blob blob = blob_of(matrix, method);
    GrB_Matrix copy;
    OK(GxB_Matrix_deserialize(&copy, NULL, blob.bytes, blob.size, NULL));
    expect_sample(copy, sample);
    /* A matrix with no positions is always written as a sparse one. */
    const int fields[] = {GxB_SPARSITY_STATUS, GxB_SPARSITY_CONTROL, GrB_STORAGE_ORIENTATION_HINT};
    for (size_t k = sample.height == 0; k < COUNT_OF(fields); k++) {
        int32_t value;
        OK(GxB_Serialized_get_INT32(blob.bytes, &value, fields[k], blob.size));
        cr_assert(value == property_of(matrix, fields[k]) && value == property_of(copy, fields[k]));
    }
    free(blob.bytes);
    GrB_free(&copy);
}

Test(serialize, every_storage_goes_round_by_every_method)
{
    struct stored_sample stored;
    for (size_t k = 0; stored_sample(&stored, k); k++) {
        GrB_Matrix matrix = stored_matrix(stored);
        for (size_t m = 0; m < COUNT_OF(methods); m++)
            go_round(matrix, stored.sample, methods[m]);
        GrB_free(&matrix);
    }
}

Test(serialize, large_arrays_are_compressed_in_blocks_and_alike_on_any_thread_count)
{
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    struct sample sample = {601, 499, 90, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_SPARSE, GrB_ROWMAJOR);
    struct blob plain = blob_of(matrix, GxB_COMPRESSION_NONE);
    for (size_t m = 1; m < 3; m++) {
        OK(weft_set_threads(1));
        struct blob alone = blob_of(matrix, methods[m]);
        OK(weft_set_threads(3));
        struct blob together = blob_of(matrix, methods[m]);
        cr_assert(alone.size == together.size && alone.size < plain.size / 2);
        cr_assert_eq(memcmp(alone.bytes, together.bytes, alone.size), 0);
        go_round(matrix, sample, methods[m]);
        free(alone.bytes);
        free(together.bytes);
    }
    free(plain.bytes);
    GrB_free(&matrix);
}

Test(serialize, the_standard_form_needs_room)
{
    struct sample sample = {9, 37, 30, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_SPARSE, GrB_ROWMAJOR);
    GrB_Index size;
    OK(GrB_Matrix_serializeSize(&size, matrix));
    char *unaligned = malloc(size + 1);
    OK(GrB_Matrix_serialize(unaligned + 1, &size, matrix));
    GrB_Index too_little = size - 1;
    FAILS(GrB_INSUFFICIENT_SPACE, GrB_Matrix_serialize(unaligned, &too_little, matrix));
    GrB_free(&matrix);
    FAILS(GrB_DOMAIN_MISMATCH, GrB_Matrix_deserialize(&matrix, GrB_INT64, unaligned + 1, size));
    GrB_Vector vector;
    FAILS_SAYING(GrB_INVALID_OBJECT, "not a vector",
                 GxB_Vector_deserialize(&vector, NULL, unaligned + 1, size, NULL));
    OK(GrB_Matrix_deserialize(&matrix, GrB_FP64, unaligned + 1, size));
    expect_sample(matrix, sample);
    free(unaligned);
    GrB_free(&matrix);
}

Test(serialize, a_bitmaps_empty_slots_stay_out_of_the_blob)
{
    struct sample sample = {2, 2, 100, false};
    GrB_Matrix matrix = sample_matrix(sample, GxB_BITMAP, GrB_ROWMAJOR);
    OK(GrB_Matrix_removeElement(matrix, 1, 1));
    struct blob blob = blob_of(matrix, GxB_COMPRESSION_NONE);
    cr_assert_not_null(memmem(blob.bytes, blob.size, &(double){3}, sizeof(double)));
    cr_assert_null(memmem(blob.bytes, blob.size, &(double){4}, sizeof(double)));
    free(blob.bytes);
    GrB_free(&matrix);
}

static void expect_text(struct blob blob, int field, const char *expected)
{
    char text[GxB_MAX_NAME_LEN];
    size_t room;
    OK(GxB_Serialized_get_SIZE(blob.bytes, &room, field, blob.size));
    OK(GxB_Serialized_get_String(blob.bytes, text, field, blob.size));
    cr_assert_str_eq(text, expected);
    cr_assert_eq(room, strlen(expected) + 1);
}

Test(serialize, a_users_type_must_be_given_and_must_match)
{
    GrB_Type types[3];
    OK(GxB_Type_new(&types[0], 3, "triple", "typedef struct { char c[3]; } triple;"));
    OK(GxB_Type_new(&types[1], 3, "other", "typedef struct { char c[3]; } other;"));
    OK(GrB_Type_new(&types[2], 4));
    GrB_Vector vector;
    struct blob blob;
    char text[GxB_MAX_NAME_LEN];
    OK(GrB_Vector_new(&vector, types[0], GxB_INDEX_MAX));
    OK(GrB_Vector_setElement_UDT(vector, "ab", GrB_INDEX_MAX));
    OK(GxB_Vector_serialize(&blob.bytes, &blob.size, vector, NULL));
    GrB_free(&vector);
    OK(GxB_deserialize_type_name(text, blob.bytes, blob.size));
    cr_assert_str_eq(text, "triple");
    const GrB_Type wrong[] = {NULL, GrB_INT8, types[1], types[2]};
    for (size_t k = 0; k < COUNT_OF(wrong); k++)
        FAILS_SAYING(GrB_DOMAIN_MISMATCH, "triple",
                     GxB_Vector_deserialize(&vector, wrong[k], blob.bytes, blob.size, NULL));
    OK(GxB_Vector_deserialize(&vector, types[0], blob.bytes, blob.size, NULL));
    OK(GrB_Vector_extractElement_UDT(text, vector, GrB_INDEX_MAX));
    cr_assert_str_eq(text, "ab");
    free(blob.bytes);
    GrB_free(&vector);
    for (size_t k = 0; k < COUNT_OF(types); k++)
        GrB_free(&types[k]);
}

Test(serialize, a_blob_tells_its_properties)
{
    static const int32_t numbers[][2] = {{GrB_EL_TYPE_CODE, GrB_FP64_CODE},
                                         {GxB_FORMAT, GxB_BY_COL},
                                         {GxB_ISO, 1},
                                         {GxB_ROWINDEX_INTEGER_BITS, 64},
                                         {GxB_OFFSET_INTEGER_HINT, 0}};
    GrB_Matrix matrix = sample_matrix((struct sample){40, 6, 30, true}, GxB_SPARSE, GrB_COLMAJOR);
    struct blob blob = blob_of(matrix, GxB_COMPRESSION_DEFAULT);
    GrB_Scalar scalar;
    double value;
    OK(GrB_Scalar_new(&scalar, GrB_FP64));
    for (size_t k = 0; k < COUNT_OF(numbers); k++) {
        OK(GxB_Serialized_get_Scalar(blob.bytes, scalar, numbers[k][0], blob.size));
        OK(GrB_Scalar_extractElement_FP64(&value, scalar));
        cr_assert_eq(value, numbers[k][1]);
    }
    OK(GxB_Serialized_get_Scalar(blob.bytes, scalar, GxB_HYPER_SWITCH, blob.size));
    OK(GrB_Scalar_extractElement_FP64(&value, scalar));
    cr_assert_eq(value, 0.0625);
    expect_text(blob, GrB_NAME, "");
    expect_text(blob, GrB_EL_TYPE_STRING, "GrB_FP64");
    expect_text(blob, GxB_JIT_C_NAME, "double");
    FAILS(GrB_INVALID_VALUE, GxB_Serialized_get_Scalar(blob.bytes, scalar, GrB_NAME, blob.size));
    FAILS(GrB_INVALID_VALUE, GxB_Serialized_get_VOID(blob.bytes, &value, GrB_NAME, blob.size));
    FAILS(GrB_INVALID_OBJECT,
          GxB_Serialized_get_Scalar(blob.bytes, scalar, GxB_ISO, blob.size - 1));
    free(blob.bytes);
    GrB_free(&scalar);
    GrB_free(&matrix);
}

Test(serialize, a_property_cannot_go_into_a_scalar_of_a_users_type)
{
    GrB_Matrix matrix = sample_matrix((struct sample){2, 2, 100, false}, GxB_FULL, GrB_ROWMAJOR);
    struct blob blob = blob_of(matrix, GxB_COMPRESSION_NONE);
    GrB_Type type;
    GrB_Scalar scalar;
    OK(GrB_Type_new(&type, sizeof(int32_t)));
    OK(GrB_Scalar_new(&scalar, type));
    FAILS(GrB_DOMAIN_MISMATCH, GxB_Serialized_get_Scalar(blob.bytes, scalar, GxB_ISO, blob.size));
    free(blob.bytes);
    GrB_free(&scalar);
    GrB_free(&type);
    GrB_free(&matrix);
}

/* Places in the header. */
enum { SIZE_AT = 0, WIDTH_AT = 16, ENTRIES_AT = 48, INDEX_BYTES_AT = 88, VALUE_BYTES_AT = 96 };

static void overwrite(struct blob blob, size_t offset, uint64_t number)
{
    memcpy((char *)blob.bytes + offset, &number, sizeof number);
}

Test(serialize, sizes_that_agree_but_lie_are_refused_before_anything_is_allocated)
{
    GrB_Matrix matrix = sample_matrix((struct sample){9, 37, 90, false}, GxB_SPARSE, GrB_ROWMAJOR);
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        struct blob blob = blob_of(matrix, methods[m]);
        GrB_Matrix copy;
        overwrite(blob, WIDTH_AT, 20);
        FAILS_SAYING(GrB_INVALID_OBJECT, "outside the matrix",
                     GrB_Matrix_deserialize(&copy, NULL, blob.bytes, blob.size));
        for (uint64_t entries = 1 << 17; entries < 1ULL << 56; entries <<= 8) {
            overwrite(blob, ENTRIES_AT, entries);
            overwrite(blob, INDEX_BYTES_AT, entries * 8);
            overwrite(blob, VALUE_BYTES_AT, entries * 8);
            FAILS_SAYING(GrB_INVALID_OBJECT, "blocks cannot hold",
                         GrB_Matrix_deserialize(&copy, NULL, blob.bytes, blob.size));
            cr_assert_null(copy);
        }
        free(blob.bytes);
    }
    GrB_free(&matrix);
}

/* The damage is to a copy of just the right size, so that a sanitizer sees any read past it. */
static struct blob damaged_copy(struct blob sound, struct random *random)
{
    static const uint64_t numbers[] = {0,          1,          2,         255,       INT32_MAX,
                                       UINT32_MAX, 1ULL << 60, INT64_MAX, UINT64_MAX};
    size_t size = random_chance(random, 0.2) ? random_below(random, sound.size) : sound.size;
    struct blob blob = {heap_copy(sound.bytes, size), size};
    if (size < 160)
        return blob;
    overwrite(blob, SIZE_AT, size);
    for (int64_t blows = random_between(random, 1, 3); blows > 0; blows--) {
        size_t at = random_below(random, (random_chance(random, 0.5) ? 160 : size) - 8);
        if (random_chance(random, 0.3))
            overwrite(blob, at / 4 * 4, RANDOM_PICK(random, numbers));
        else
            ((uint8_t *)blob.bytes)[at] ^= (uint8_t)(1 << random_below(random, 8));
    }
    return blob;
}

/* Some damage, as to a plain value, leaves a sound matrix. That must then be sound indeed. */
static bool is_refused(struct blob blob)
{
    GrB_Matrix matrix;
    GrB_Info info = GrB_Matrix_deserialize(&matrix, NULL, blob.bytes, blob.size);
    if (info != GrB_SUCCESS) {
        if (matrix || (info != GrB_INVALID_OBJECT && info != GrB_DOMAIN_MISMATCH))
            cr_assert_fail("%d: %s", info, last_message());
        return true;
    }
    GrB_Index height;
    GrB_Index width;
    GrB_Index count = entries_of(matrix);
    OK(GrB_Matrix_nrows(&height, matrix));
    OK(GrB_Matrix_ncols(&width, matrix));
    GrB_Index rows[400];
    GrB_Index columns[400];
    if (count <= COUNT_OF(rows))
        OK(GrB_Matrix_extractTuples_FP64(rows, columns, NULL, &count, matrix));
    for (GrB_Index k = 0; k < count && count <= COUNT_OF(rows); k++)
        if (rows[k] >= height || columns[k] >= width)
            cr_assert_fail("an entry is outside the matrix");
    GrB_free(&matrix);
    return false;
}

Test(serialize, random_damage_is_refused_or_harmless)
{
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    OK(weft_set_jit(WEFT_JIT_OFF));
    struct random random = {7};
    struct stored_sample stored;
    int tries = 0;
    int refusals = 0;
    for (size_t k = 0; stored_sample(&stored, k); k++) {
        GrB_Matrix matrix = stored_matrix(stored);
        for (size_t m = 0; m < 3; m++) {
            struct blob sound = blob_of(matrix, methods[m]);
            for (int n = case_count(200, 10, 10, 10); n > 0; n--, tries++) {
                struct blob blob = damaged_copy(sound, &random);
                refusals += is_refused(blob);
                free(blob.bytes);
            }
            free(sound.bytes);
        }
        GrB_free(&matrix);
    }
    cr_assert_gt(refusals, tries / 2);
}
