/* Placing new points, and the model's file. */
#include "embed/samples.h"

#include "io/files.h"
#include "support/allocator.h"

#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define VERSION_1 WEFT_SOURCE_DIR "/tests/embed/version-1.umap"

FILE_SUITE(embed_model);
COUNTED_SUITE(embed_memory);

static struct sheet placed(const weft_umap_model *model, struct sheet points)
{
    GrB_Matrix X = sheet_to_matrix(points);
    GrB_Matrix Y;
    OK(weft_umap_transform(&Y, model, X, NULL, NULL));
    check_ran_on_path();
    OK(GrB_free(&X));
    return sheet_from_matrix(Y);
}

Test(embed_model, a_new_point_lands_in_its_group_whatever_its_company)
{
    struct sheet known = grouped_points(30, 19, 3, 15);
    struct sheet fresh = grouped_points(100, 19, 3, 16);
    weft_umap_options options = {.n_neighbors = 5, .n_epochs = few_epochs(15)};
    struct sheet embedding = sheet_through(weft_umap, known, options);
    GrB_Matrix X = sheet_to_matrix(known);
    GrB_Matrix Y = sheet_to_matrix(embedding);
    weft_umap_model *model;
    OK(weft_umap_model_new(&model, X, Y, &options));
    OK(GrB_Matrix_clear(X));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "2 columns",
                 weft_umap_transform(&X, model, Y, NULL, NULL));

    struct sheet all = placed(model, fresh);
    for (int i = 0; i < 100; i++)
        cr_assert_eq(nearest_row(embedding, sheet_row(all, i), -1) % 3, i % 3);
    OK(weft_umap_model_save("model.gz", model));
    OK(weft_umap_model_free(&model));
    OK(weft_umap_model_load(&model, "model.gz"));
    struct sheet alone = placed(model, (struct sheet){1, 19, sheet_row(fresh, 61)});
    cr_assert(sheets_match(alone, (struct sheet){1, 2, sheet_row(all, 61)}));
    struct sheet none = placed(model, (struct sheet){0, 19, NULL});
    cr_assert(none.height == 0 && none.width == 2);

    OK(weft_umap_model_free(&model));
    OK(GrB_free(&X));
    OK(GrB_free(&Y));
    struct sheet all_sheets[] = {known, fresh, embedding, all, alone, none};
    for (size_t k = 0; k < COUNT_OF(all_sheets); k++)
        sheet_free(all_sheets[k]);
}

static size_t read_bytes(char *bytes, size_t capacity, const char *path)
{
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file);
    size_t count = fread(bytes, 1, capacity, file);
    cr_assert_eq(fclose(file), 0);
    return count;
}

/* The file was written from the format's description. It must open for ever, so never replace it.
 */
Test(embed_model, version_1_opens_and_is_what_is_written)
{
    weft_umap_model *model;
    weft_umap_options options;
    GrB_Matrix X;
    GrB_Matrix Y;
    OK(weft_umap_model_load(&model, VERSION_1));
    OK(weft_umap_model_contents(&X, &Y, &options, model));
    cr_assert(options.n_neighbors == 3 && options.metric == WEFT_UMAP_MANHATTAN);
    cr_assert(options.seed == 42 && options.n_epochs == 30 && options.min_dist == WEFT_ZERO);
    cr_assert(options.a == 1.5 && options.b == 0.75 && options.negative_sample_rate == 4);
    struct sheet table = sheet_from_matrix(X);
    struct sheet embedding = sheet_from_matrix(Y);
    cr_assert(table.height == 4 && table.width == 3 && embedding.width == 2);
    for (int p = 0; p < 12; p++)
        cr_assert(table.cells[p] == (float)p && (p >= 8 || embedding.cells[p] == (float)p / -2));

    char old[512];
    char written[512];
    OK(weft_umap_model_save("again", model));
    size_t count = read_bytes(old, sizeof old, VERSION_1);
    cr_assert_eq(read_bytes(written, sizeof written, "again"), count);
    cr_assert_arr_eq(old, written, count);
    FAILS(GrB_INVALID_VALUE, weft_umap_model_save("no/such/folder", model));
    OK(weft_umap_model_free(&model));
    sheet_free(table);
    sheet_free(embedding);
}

static void check_unreadable(const char *bytes, size_t count, const char *words)
{
    weft_umap_model *model = NULL;
    FAILS_SAYING(GrB_INVALID_VALUE, words,
                 weft_umap_model_load(&model, put_bytes("damaged", bytes, count)));
    cr_assert_null(model);
}

Test(embed_model, any_damage_is_refused)
{
    static const struct {
        size_t offset;
        int32_t value;
        const char *words;
    } forged[] = {{8, 2, "version 2"},
                  {12, INT32_MAX - 1, "ends early"},
                  {12, -4, "gives -4 points"},
                  {24, 1, "n_neighbors is 1"},
                  {28, 3, "metric is 3"}};
    char bytes[512] = {0};
    size_t count = read_bytes(bytes, sizeof bytes, VERSION_1);
    for (size_t at = 0; at < count; at++) {
        check_unreadable(bytes, at, at < 12 ? "not a UMAP model" : "ends early");
        bytes[at] ^= 4;
        check_unreadable(bytes, count, at < 12 ? "damaged: " : "hash");
        bytes[at] ^= 4;
    }
    check_unreadable(bytes, count + 1, "goes on");
    for (size_t k = 0; k < COUNT_OF(forged); k++) {
        char copy[sizeof bytes];
        memcpy(copy, bytes, sizeof bytes);
        memcpy(copy + forged[k].offset, &forged[k].value, sizeof(int32_t));
        memcpy(copy + 120, &(uint64_t){XXH64(copy, 120, 0)}, sizeof(uint64_t));
        check_unreadable(copy, count, forged[k].words);
    }
}

static GrB_Info fit_and_place(GrB_Matrix X)
{
    weft_umap_options options = {
        .n_neighbors = 5, .n_epochs = 3, .knn_method = WEFT_KNN_DESCENT, .set_op_mix_ratio = 0.5};
    weft_umap_model *models[2] = {NULL, NULL};
    GrB_Matrix results[2] = {NULL, NULL};
    GrB_Info info = weft_umap(&results[0], X, &options);
    if (info == GrB_SUCCESS)
        info = weft_umap_model_new(&models[0], X, results[0], &options);
    if (info == GrB_SUCCESS)
        info = weft_umap_transform(&results[1], models[0], X, NULL, NULL);
    if (info == GrB_SUCCESS)
        info = weft_umap_model_load(&models[1], VERSION_1);
    for (int k = 0; k < 2; k++) {
        OK(weft_umap_model_free(&models[k]));
        OK(GrB_free(&results[k]));
    }
    return info;
}

Test(embed_memory, every_allocation_may_fail)
{
    on_one_path();
    struct sheet points = grouped_points(66, 3, 2, 17);
    GrB_Matrix X = sheet_to_matrix(points);
    GrB_Info info = GrB_OUT_OF_MEMORY;
    for (int64_t skipped = 0; info == GrB_OUT_OF_MEMORY; skipped++) {
        host_run_out_of_memory(skipped);
        info = fit_and_place(X);
        host_run_out_of_memory(-1);
    }
    OK(info);
    OK(GrB_free(&X));
    sheet_free(points);
}

/* All pairs of these points would take 100 MB, even at a byte each. */
Test(embed_memory, grows_with_the_points_and_not_their_pairs)
{
    on_one_path();
    struct sheet points = grouped_points(10000, 4, 1, 18);
    host_limit_memory((int64_t)10000 * 15 * 150);
    struct sheet embedding = sheet_through(
        weft_umap, points, (weft_umap_options){.n_epochs = 2, .knn_method = WEFT_KNN_DESCENT});
    cr_assert(sheet_is_finite(embedding));
    sheet_free(points);
    sheet_free(embedding);
}
