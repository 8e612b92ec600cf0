/* The kNN graph against all pairs. */
#include "embed/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

WEFT_SUITE(embed_neighbours);

/* Checks each row's length and distances, and returns the share that are among the true nearest. */
static double recall_of(struct sheet points, struct sheet found, weft_umap_options options)
{
    int n = points.height;
    int wanted = (options.n_neighbors < n ? options.n_neighbors : n) - 1;
    double *distances = calloc((size_t)n, sizeof *distances);
    bool is_angular = options.metric == WEFT_UMAP_COSINE || options.metric == WEFT_UMAP_CORRELATION;
    int right = 0;
    int wrong = 0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            distances[j] = row_distance(sheet_row(points, i), sheet_row(points, j), points.width,
                                        options.metric);
        int count = 0;
        for (int j = 0; j < n; j++) {
            if (isnan(sheet_row(found, i)[j]))
                continue;
            double slack = 1e-5 * distances[j] + (is_angular ? 1e-6 : 0);
            int nearer = 0;
            for (int other = 0; other < n; other++)
                nearer += other != i && distances[other] < distances[j] - slack;
            count++;
            right += nearer < wanted;
            wrong += j == i || fabs(sheet_row(found, i)[j] - distances[j]) > slack;
        }
        wrong += count != wanted;
    }
    free(distances);
    cr_assert_eq(wrong, 0);
    return (double)right / n / wanted;
}

static void check_search(struct sheet points, weft_umap_options options)
{
    GrB_Matrix X = sheet_to_matrix(points);
    GrB_Matrix D;
    OK(weft_umap_neighbors(&D, X, &options));
    check_ran_on_path();
    bool descends = options.knn_method == WEFT_KNN_DESCENT;
    cr_assert_eq(kernel_ran("keep_nearest"), descends);
    struct sheet found = sheet_from_matrix(D);
    double recall = recall_of(points, found, options);
    cr_assert_geq(recall, descends ? 0.95 : 1, "metric %d: %g", options.metric, recall);
    sheet_free(found);
    OK(GrB_free(&X));
}

Test(embed_neighbours, exact_by_every_metric)
{
    struct sheet points = grouped_points(40, 19, 2, 1);
    memset(sheet_row(points, 7), 0, sizeof(float) * 2 * 19); /* two rows with no direction */
    for (int c = 0; c < 19; c++) {
        sheet_row(points, 9)[c] = 0.1F; /* and one with none about its mean */
        for (int i = 10; i < 40; i++)
            sheet_row(points, i)[c] *= (float)((i * c) % 5 > 1);
    }
    for (weft_umap_metric metric = 0; metric <= WEFT_UMAP_HAMMING; metric++)
        check_search(points, UMAP_WITH(o.n_neighbors = 6, o.metric = metric));
    check_search(points, UMAP_WITH(o.n_neighbors = 1000));
    sheet_free(points);
}

/* The search is of X, which stands for the points. */
static void check_sparse_search(GrB_Matrix X, struct sheet points, weft_umap_options options)
{
    GrB_Matrix D;
    OK(weft_umap_neighbors(&D, X, &options));
    check_ran_on_path();
    cr_assert(kernel_ran("sparse_dense"));
    struct sheet found = sheet_from_matrix(D);
    cr_assert_eq(recall_of(points, found, options), 1, "metric %d", options.metric);
    sheet_free(found);
    OK(GrB_free(&X));
}

/* There are rows for two blocks, and among them empty ones and equal ones. */
Test(embed_neighbours, of_a_sparse_table_by_every_metric)
{
    struct sheet points = grouped_counts(test_path() == PATH_STAND_IN ? 40 : 300, 220, 3, 1);
    memset(sheet_row(points, 7), 0, sizeof(float) * 2 * 220);
    for (int i = 20; i < 32; i++)
        memcpy(sheet_row(points, i), sheet_row(points, 3), sizeof(float) * 220);
    for (weft_umap_metric metric = 0; metric <= WEFT_UMAP_HAMMING; metric++) {
        OK(weft_set_wide_indices(test_path() == PATH_GENERIC && metric % 2));
        check_sparse_search(sheet_without_zeros(points), points,
                            UMAP_WITH(o.n_neighbors = 6, o.metric = metric));
    }
    sheet_free(points);
    points = grouped_counts(270, 220, 3, 2);
    check_sparse_search(sheet_without_zeros(points), points, UMAP_WITH(o.n_neighbors = 3));
    points.height = 9;
    check_sparse_search(sheet_without_zeros(points), points, UMAP_WITH(o.n_neighbors = 1000));
    sheet_free(points);
}

/* A CPU takes their columns in three strips, in the first of which some rows have nothing. */
Test(embed_neighbours, of_long_sparse_rows)
{
    struct random random = {8};
    struct sheet points = sheet_new(12, 5000);
    for (int p = 0; p < 12 * 5000; p++) {
        bool is_stored = random_chance(&random, 0.06) && (p % 5000 > 2000 || p > 4 * 5000);
        points.cells[p] = is_stored ? (float)random_below(&random, 4) : NAN;
    }
    GrB_Matrix X = sheet_to_matrix(points);
    for (int p = 0; p < 12 * 5000; p++)
        points.cells[p] = isnan(points.cells[p]) ? 0 : points.cells[p];
    check_sparse_search(X, points, UMAP_WITH(o.n_neighbors = 3));
    sheet_free(points);
}

static void standardize_columns(struct sheet sheet)
{
    for (int c = 0; c < sheet.width; c++) {
        double mean = 0;
        double square = 0;
        for (int i = 0; i < sheet.height; i++)
            mean += sheet_row(sheet, i)[c];
        mean /= sheet.height;
        for (int i = 0; i < sheet.height; i++)
            square += pow(sheet_row(sheet, i)[c] - mean, 2) / sheet.height;
        for (int i = 0; i < sheet.height; i++)
            sheet_row(sheet, i)[c] =
                square > 0 ? (float)((sheet_row(sheet, i)[c] - mean) / sqrt(square)) : 0;
    }
}

Test(embed_neighbours, of_a_standardized_sparse_table_are_those_of_the_full_one)
{
    for (weft_umap_metric metric = 0; metric <= WEFT_UMAP_CORRELATION; metric++) {
        struct sheet points = grouped_counts(30, 220, 3, 3);
        GrB_Matrix X = sheet_without_zeros(points);
        standardize_columns(points);
        check_sparse_search(X, points,
                            UMAP_WITH(o.n_neighbors = 6, o.metric = metric, o.standardize = true));
        sheet_free(points);
    }
}

/* In floats, the squares of the offsets would swallow the differences. */
Test(embed_neighbours, of_a_sparse_table_with_offsets_or_in_any_unit)
{
    for (int k = 0; k < 4; k++) {
        struct sheet points = grouped_counts(40, 220, 2, 4);
        for (int i = 0; i < 40 && k < 2; i += k + 1)
            sheet_row(points, i)[219] = k ? 1e5F : 1e12F;
        for (int p = 0; p < 40 * 220 && k >= 2; p++)
            points.cells[p] *= k == 2 ? 1e30F : 1e-30F;
        check_sparse_search(sheet_without_zeros(points), points, UMAP_WITH(o.n_neighbors = 4));
        sheet_free(points);
    }
}

/* As hashed features have them. */
Test(embed_neighbours, of_a_table_with_two_billion_columns)
{
    struct sheet points = grouped_counts(30, 220, 3, 5);
    GrB_Matrix X;
    OK(GrB_Matrix_new(&X, GrB_INT32, 30, 2000000000));
    for (GrB_Index p = 0; p < 30UL * 220; p++)
        if (points.cells[p] != 0)
            OK(GrB_Matrix_setElement_FP32(X, points.cells[p], p / 220, p % 220 * 9000011));
    check_sparse_search(X, points, UMAP_WITH(o.n_neighbors = 4, o.metric = WEFT_UMAP_COSINE));
    sheet_free(points);
}

static weft_call_report report_within;

static struct sheet found_within(size_t device_bytes, embedding_call *call, GrB_Matrix X,
                                 weft_umap_options options)
{
    GrB_Matrix result;
    OK(weft_matrix_move(X, WEFT_BACKEND_CPU));
    OK(weft_set_device_memory_limit(device_bytes));
    OK(call(&result, X, &options));
    OK(weft_last_call(&report_within));
    OK(weft_set_device_memory_limit(0));
    return sheet_from_matrix(result);
}

/* The table takes 460 KB, or 350 KB as a sparse one. */
Test(embed_neighbours, and_embeddings_are_the_same_where_the_gpu_cannot_hold_the_table)
{
    if (!on_device())
        cr_skip_test("only a GPU is short of room");
    struct sheet points = grouped_points(420, 275, 2, 6);
    for (int k = 0; k < (long_tests() || test_path() == PATH_GPU ? 3 : 2); k++) {
        weft_umap_options options =
            UMAP_WITH(o.n_neighbors = 3, o.n_epochs = 2, o.standardize = k == 0,
                      o.init = WEFT_INIT_PCA, o.knn_method = k ? WEFT_KNN_DESCENT : WEFT_KNN_EXACT);
        GrB_Matrix X = sheet_to_matrix(points);
        if (k == 1) {
            OK(GrB_Matrix_select_FP32(X, NULL, NULL, GrB_VALUEGT_FP32, X, 0.62F, NULL));
            OK(GrB_Matrix_resize(X, 420, 400));
        }
        embedding_call *call = k == 1 ? weft_umap_neighbors : weft_umap;
        struct sheet whole = found_within(0, call, X, options);
        struct sheet banded = found_within(k == 1 ? 88000 : 350000, call, X, options);
        cr_assert(sheets_match(whole, banded), "case %d", k);
        OK(GrB_free(&X));
        sheet_free(whole);
        sheet_free(banded);
    }
    sheet_free(points);
}

static void check_stages_at_home(weft_backend backend, const char *stages)
{
    weft_call_report report = report_within;
    const char *list = strstr(report.fallback, "; on the CPU: ");
    cr_assert(list && strcmp(list + strlen("; on the CPU: "), stages) == 0, "%s", report.fallback);
    cr_assert_eq(report.backend, backend);
}

/* The table takes 7 KB, the distances 43 KB and the graph more. */
Test(embed_neighbours, are_searched_on_a_gpu_that_cannot_hold_the_graph)
{
    if (!on_device())
        cr_skip_test("only a GPU is short of room");
    struct sheet points = grouped_points(600, 3, 2, 6);
    GrB_Matrix X = sheet_to_matrix(points);
    weft_umap_options options = UMAP_WITH(o.n_neighbors = 9, o.n_epochs = 2);
    struct sheet short_of_room = found_within(30000, weft_umap, X, options);
    check_stages_at_home(WEFT_BACKEND_CUDA, "part of the search, the graph, the start, the layout");
    GrB_Matrix G;
    OK(weft_umap_neighbors(&G, X, &options));
    sheet_free(found_within(1000, weft_umap_of_graph, G, options));
    check_stages_at_home(WEFT_BACKEND_CPU, "the graph, the start, the layout");
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    struct sheet at_home = found_within(0, weft_umap, X, options);
    cr_assert(sheets_match(short_of_room, at_home));
    OK(GrB_free(&G));
    OK(GrB_free(&X));
    sheet_free(at_home);
    sheet_free(short_of_room);
    sheet_free(points);
}

Test(embed_neighbours, values_whose_squares_do_not_fit)
{
    static const float scales[] = {1e30F, 1e-30F};
    for (size_t k = 0; k < COUNT_OF(scales); k++) {
        struct sheet points = grouped_points(20, 19, 1, 2);
        for (int p = 0; p < 20 * 19; p++)
            points.cells[p] *= scales[k];
        check_search(points, UMAP_WITH(o.n_neighbors = 4));
        sheet_free(points);
    }
}

Test(embed_neighbours, descent_reaches_its_recall)
{
    static const struct {
        weft_umap_metric metric;
        int n_neighbors;
        int points;
        int width;
    } cases[] = {
        {WEFT_UMAP_EUCLIDEAN, 4, 130, 37}, {WEFT_UMAP_EUCLIDEAN, 15, 1000, 50},
        {WEFT_UMAP_MANHATTAN, 5, 500, 19}, {WEFT_UMAP_COSINE, 40, 400, 19},
        {WEFT_UMAP_EUCLIDEAN, 2, 300, 1},
    };
    for (int k = 0; k < case_count(5, 2, 1, 5) && k < (int)COUNT_OF(cases); k++) {
        struct sheet points = grouped_points(cases[k].points, cases[k].width, 1, 3);
        check_search(points,
                     UMAP_WITH(o.n_neighbors = cases[k].n_neighbors, o.metric = cases[k].metric,
                               o.knn_method = WEFT_KNN_DESCENT));
        sheet_free(points);
    }
}

/* Noise in so many dimensions that the first lists stall, with a crowd of equal points. */
Test(embed_neighbours, descent_on_hard_points_repeats_on_any_threads)
{
    if (test_path() != PATH_GENERIC && test_path() != PATH_GPU)
        cr_skip_test("it is large, and the kernels have a smaller test");
    struct sheet points = grouped_points(1800, 100, 1, 4);
    for (int i = 1; i < 150; i++)
        memcpy(sheet_row(points, i), points.cells, 100 * sizeof(float));
    weft_umap_options options = UMAP_WITH(o.n_neighbors = 3, o.knn_method = WEFT_KNN_DESCENT);
    OK(weft_set_threads(1));
    struct sheet alone = sheet_through(weft_umap_neighbors, points, options);
    cr_assert_geq(recall_of(points, alone, options), 0.95);
    OK(weft_set_threads(5));
    struct sheet together = sheet_through(weft_umap_neighbors, points, options);
    cr_assert(sheets_match(alone, together));
    sheet_free(points);
    sheet_free(alone);
    sheet_free(together);
}
