/* Embedding a sparse table, placing new rows by it, and the memory that this takes. */
#include "embed/samples.h"

#include "io/files.h"
#include "simt/simt.h"
#include "support/allocator.h"

#include <math.h>

FILE_SUITE(embed_sparse);
COUNTED_SUITE(embed_sparse_memory);

static struct sheet embedded(embedding_call *call, struct sheet counts, weft_umap_options options)
{
    GrB_Matrix X = sheet_without_zeros(counts);
    GrB_Matrix Y;
    OK(call(&Y, X, &options));
    check_ran_on_path();
    OK(GrB_free(&X));
    return sheet_from_matrix(Y);
}

Test(embed_sparse, keeps_its_groups_with_the_same_bits_by_every_route)
{
    struct sheet counts = grouped_counts(test_path() == PATH_STAND_IN ? 30 : 1500, 300, 3, 1);
    weft_umap_options options = UMAP_WITH(o.metric = WEFT_UMAP_JACCARD, o.n_neighbors = 6,
                                          o.n_epochs = test_path() == PATH_STAND_IN ? 5 : 30);
    OK(weft_set_threads(1));
    struct sheet first = embedded(weft_umap, counts, options);
    for (int i = 0; i < counts.height; i++)
        cr_assert_eq(nearest_row(first, sheet_row(first, i), i) % 3, i % 3);
    OK(weft_set_threads(3));
    struct sheet again = embedded(stage_by_stage, counts, options);
    cr_assert(sheets_match(first, again));
    sheet_free(counts);
    sheet_free(first);
    sheet_free(again);
}

Test(embed_sparse, has_the_principal_components_of_the_full_table)
{
    struct sheet counts = grouped_counts(40, 220, 3, 2);
    for (int k = 0; k < 2; k++) {
        weft_umap_options options = UMAP_WITH(o.init = WEFT_INIT_PCA, o.standardize = k);
        struct sheet sparse = embedded(start_of_table, counts, options);
        struct sheet full = sheet_through(start_of_table, counts, options);
        for (int p = 0; p < 80; p++)
            cr_assert_float_eq(sparse.cells[p], full.cells[p], 1e-3);
        sheet_free(sparse);
        sheet_free(full);
    }
    sheet_free(counts);
}

static struct sheet placed_without_zeros(const weft_umap_model *model, struct sheet counts)
{
    GrB_Matrix X = sheet_without_zeros(counts);
    GrB_Matrix Y;
    OK(weft_umap_transform(&Y, model, X, NULL, NULL));
    OK(GrB_free(&X));
    return sheet_from_matrix(Y);
}

/* The model's table and the new rows are each sparse or full. */
Test(embed_sparse, a_new_row_lands_in_its_group_in_any_form_and_company)
{
    struct sheet known = grouped_counts(30, 220, 3, 3);
    struct sheet fresh = grouped_counts(70, 220, 3, 4);
    for (int k = 0; k < (test_path() == PATH_STAND_IN ? 1 : 3); k++) {
        weft_umap_options options =
            UMAP_WITH(o.n_neighbors = 5, o.n_epochs = few_epochs(6), o.standardize = k < 2,
                      o.metric = k < 2 ? WEFT_UMAP_CORRELATION : WEFT_UMAP_JACCARD);
        struct sheet embedding = embedded(weft_umap, known, options);
        GrB_Matrix X = k ? sheet_to_matrix(known) : sheet_without_zeros(known);
        GrB_Matrix Y = sheet_to_matrix(embedding);
        weft_umap_model *model;
        OK(weft_umap_model_new(&model, X, Y, &options));
        struct sheet all = placed_without_zeros(model, fresh);
        for (int i = 0; i < 70; i++)
            cr_assert_eq(nearest_row(embedding, sheet_row(all, i), -1) % 3, i % 3);
        OK(weft_umap_model_save("model", model));
        OK(weft_umap_model_free(&model));
        OK(weft_umap_model_load(&model, "model"));
        struct sheet alone = sheet_placed(model, (struct sheet){1, 220, sheet_row(fresh, 67)});
        cr_assert(sheets_match(alone, (struct sheet){1, 2, sheet_row(all, 67)}));
        OK(weft_umap_model_free(&model));
        OK(GrB_free(&X));
        OK(GrB_free(&Y));
        sheet_free(embedding);
        sheet_free(all);
        sheet_free(alone);
    }
    sheet_free(known);
    sheet_free(fresh);
}

Test(embed_sparse, bad_values_are_named)
{
    struct sheet counts = grouped_counts(12, 220, 1, 5);
    GrB_Matrix Y;
    sheet_row(counts, 5)[200] = INFINITY;
    GrB_Matrix X = sheet_without_zeros(counts);
    FAILS_SAYING(GrB_INVALID_VALUE, "inf in row 5, column 200", weft_umap(&Y, X, NULL));
    OK(GrB_Matrix_clear(X));
    OK(weft_umap(&Y, X, (weft_umap_options[]){UMAP_WITH(o.n_epochs = 2)}));
    struct sheet embedding = sheet_from_matrix(Y);
    cr_assert(sheet_is_finite(embedding));
    OK(GrB_free(&X));
    sheet_free(counts);
    sheet_free(embedding);
}

static GrB_Info fit_and_place(GrB_Matrix X, GrB_Vector target)
{
    weft_umap_options options =
        UMAP_WITH(o.n_neighbors = 4, o.n_epochs = 3, o.standardize = true, o.init = WEFT_INIT_PCA,
                  o.target = target, o.target_metric = WEFT_TARGET_CONTINUOUS);
    weft_umap_model *model = NULL;
    GrB_Matrix Y = NULL;
    GrB_Matrix placed = NULL;
    GrB_Info info = weft_umap(&Y, X, &options);
    info = info ? info : weft_umap_model_new(&model, X, Y, &options);
    info = info ? info : weft_umap_transform(&placed, model, X, NULL, NULL);
    OK(weft_umap_model_free(&model));
    OK(GrB_free(&Y));
    OK(GrB_free(&placed));
    return info;
}

/* The first column's offset blurs the floats, so rows are searched again. */
Test(embed_sparse, a_table_on_the_gpu_stays_there)
{
    enum { ROWS = 200, GRAM_BYTES = 3 * 8 * 8 * 8 };
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("only the stand-in counts downloads");
    struct sheet counts = grouped_counts(ROWS, 220, 1, 8);
    GrB_Vector target;
    OK(GrB_Vector_new(&target, GrB_FP64, ROWS));
    for (int i = 0; i < ROWS; i++) {
        sheet_row(counts, i)[0] = 1e5F;
        OK(GrB_Vector_setElement_FP64(target, i, (GrB_Index)i));
    }
    GrB_Matrix X = sheet_without_zeros(counts);
    GrB_Matrix Y;
    OK(GrB_Matrix_resize(X, ROWS, 1 << 20));
    OK(GrB_Matrix_apply(X, NULL, NULL, GrB_AINV_FP32, X, NULL));
    OK(GrB_Vector_apply(target, NULL, NULL, GrB_AINV_FP64, target, NULL));
    STAND_IN(weft_simt_longest_download)();
    for (weft_init init = WEFT_INIT_SPECTRAL; init <= WEFT_INIT_PCA; init++) {
        weft_umap_options options =
            UMAP_WITH(o.n_neighbors = 8, o.n_epochs = 1, o.init = init, o.target = target,
                      o.target_metric = WEFT_TARGET_CONTINUOUS);
        OK(weft_umap(&Y, X, &options));
        OK(GrB_free(&Y));
    }
    cr_assert_eq(STAND_IN(weft_simt_longest_download)(), GRAM_BYTES);
    OK(GrB_free(&X));
    OK(GrB_free(&target));
    sheet_free(counts);
}

Test(embed_sparse_memory, every_allocation_may_fail)
{
    on_one_path();
    struct sheet counts = grouped_counts(12, 220, 2, 6);
    GrB_Vector target;
    OK(GrB_Vector_new(&target, GrB_FP32, 12));
    for (int i = 0; i < 12; i++) {
        sheet_row(counts, i)[219] = 1e5F + (float)i;
        OK(GrB_Vector_setElement_FP32(target, (float)i, (GrB_Index)i));
    }
    GrB_Matrix X = sheet_without_zeros(counts);
    OK(GrB_Matrix_resize(X, 12, 1 << 20));
    GrB_Info info = GrB_OUT_OF_MEMORY;
    for (int64_t skipped = 0; info == GrB_OUT_OF_MEMORY; skipped++) {
        host_run_out_of_memory(skipped);
        info = fit_and_place(X, target);
        host_run_out_of_memory(-1);
    }
    OK(info);
    OK(GrB_free(&X));
    OK(GrB_free(&target));
    sheet_free(counts);
}

/* As a full table it would take ten times its room, and its pairs five times. */
Test(embed_sparse_memory, is_less_than_twice_the_tables_own)
{
    enum { ROWS = 2500, COLUMNS = 5000, LENGTH = 250 };
    on_one_path();
    struct random random = {7};
    GrB_Matrix X;
    GrB_Matrix Y;
    OK(GrB_Matrix_new(&X, GrB_FP32, ROWS, COLUMNS));
    for (GrB_Index p = 0; p < (GrB_Index)ROWS * LENGTH; p++)
        GrB_Matrix_setElement_FP32(X, (float)(1 + p % 7), p / LENGTH,
                                   p % LENGTH * 20 + random_below(&random, 20));
    OK(GrB_wait(X, GrB_MATERIALIZE));
    host_limit_memory(host_bytes_in_use() + (int64_t)ROWS * LENGTH * 8);
    OK(weft_umap(&Y, X, (weft_umap_options[]){UMAP_WITH(o.n_epochs = 2)}));
    OK(GrB_free(&X));
    OK(GrB_free(&Y));
}
