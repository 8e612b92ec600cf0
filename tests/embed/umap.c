/* UMAP from end to end: its quality, that it repeats, and the inputs that break others. */
#include "embed/samples.h"

#include <math.h>
#include <string.h>

WEFT_SUITE(embed_umap);

static void check_groups_hold(struct sheet embedding, int groups)
{
    cr_assert(sheet_is_finite(embedding));
    for (int i = 0; i < embedding.height; i++)
        cr_assert_eq(nearest_row(embedding, sheet_row(embedding, i), i) % groups, i % groups);
}

Test(embed_umap, three_distant_groups_stay_apart)
{
    const weft_umap_options cases[] = {
        WEFT_UMAP_DEFAULTS,
        UMAP_WITH(o.n_components = 5, o.init = WEFT_INIT_PCA),
        UMAP_WITH(o.n_components = 1),
        UMAP_WITH(o.n_components = 3, o.init = WEFT_INIT_RANDOM),
        UMAP_WITH(o.metric = WEFT_UMAP_MANHATTAN, o.min_dist = 0),
        UMAP_WITH(o.n_components = 60),
    };
    struct sheet points = grouped_points(45, 19, 3, 8);
    for (int k = 0; k < case_count(6, 2, 1, 6) && k < (int)COUNT_OF(cases); k++) {
        weft_umap_options options = cases[k];
        options.n_neighbors = 5;
        options.n_epochs = few_epochs(40);
        struct sheet embedding = sheet_through(weft_umap, points, options);
        cr_assert_eq(embedding.width, options.n_components);
        check_groups_hold(embedding, 3);
        sheet_free(embedding);
    }
    sheet_free(points);
}

Test(embed_umap, degenerate_inputs_give_finite_results)
{
    struct sheet cliques = sheet_new(13, 13); /* odd and even, and 12 alone */
    for (int i = 0; i < 12; i++)
        for (int j = i % 2; j < i; j += 2)
            join_vertices(cliques, i, j, i % 2 ? 1e-6F : 1e6F);
    struct sheet equal = sheet_new(50, 19);
    memset(equal.cells, 0, sizeof(float) * 50 * 19);
    const struct {
        embedding_call *call;
        struct sheet input;
    } cases[] = {{weft_umap_of_graph, cliques},
                 {weft_umap, grouped_points(3, 19, 1, 9)},
                 {weft_umap, equal},
                 {weft_umap_of_graph, sheet_new(5, 5)}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        struct sheet embedding =
            sheet_through(cases[k].call, cases[k].input, UMAP_WITH(o.n_epochs = few_epochs(10)));
        cr_assert(sheet_is_finite(embedding));
        if (k == 0)
            check_groups_hold((struct sheet){12, 2, embedding.cells}, 2);
        sheet_free(embedding);
        sheet_free(cases[k].input);
    }
}

static GrB_Info with_own_neighbours(GrB_Matrix *Y, GrB_Matrix X, const weft_umap_options *given)
{
    weft_umap_options options = *given;
    OK(weft_umap_neighbors(&options.knn, X, given));
    options.n_neighbors = 2; /* which must not matter */
    OK(weft_umap(Y, X, &options));
    return GrB_free(&options.knn);
}

Test(embed_umap, a_seed_gives_the_same_bits_by_every_route)
{
    bool large = test_path() == PATH_GENERIC || test_path() == PATH_GPU;
    struct sheet points = grouped_points(large ? 4200 : 24, 19, 2, 10);
    weft_umap_options options =
        UMAP_WITH(o.seed = 7, o.n_epochs = 5, o.n_neighbors = large ? 15 : 5);
    OK(weft_set_threads(1));
    struct sheet first = sheet_through(weft_umap, points, options);
    embedding_call *const routes[] = {weft_umap, stage_by_stage, with_own_neighbours};
    for (int k = 0; k < 4; k++) {
        OK(weft_set_threads(2 + k));
        OK(weft_set_wide_indices(large && k == 2));
        if (test_path() == PATH_CPU_JIT && k == 2)
            OK(weft_set_jit(WEFT_JIT_OFF));
        options.seed += k == 3;
        struct sheet again = sheet_through(routes[k % 3], points, options);
        cr_assert_eq(sheets_match(first, again), k < 3, "route %d", k);
        sheet_free(again);
    }
    sheet_free(first);
    sheet_free(points);
}

Test(embed_umap, given_neighbours_need_no_table)
{
    struct sheet points = grouped_points(24, 19, 1, 10);
    GrB_Matrix X = sheet_to_matrix(points);
    GrB_Matrix Y;
    weft_umap_options options = UMAP_WITH(o.n_epochs = 5, o.n_neighbors = 5);
    struct sheet whole = sheet_through(weft_umap, points, options);
    FAILS_SAYING(GrB_NULL_POINTER, "X", weft_umap(&Y, NULL, &options));
    OK(weft_umap_neighbors(&options.knn, X, &options));
    OK(weft_umap(&Y, NULL, &options));
    struct sheet alone = sheet_from_matrix(Y);
    cr_assert(sheets_match(whole, alone));
    options.init = WEFT_INIT_PCA;
    FAILS_SAYING(GrB_INVALID_VALUE, "needs a table", weft_umap(&Y, NULL, &options));
    OK(GrB_free(&options.knn));
    OK(GrB_free(&X));
    sheet_free(points);
    sheet_free(whole);
    sheet_free(alone);
}

Test(embed_umap, a_given_start_is_stretched_to_the_box)
{
    struct sheet points = grouped_points(10, 19, 1, 11);
    struct sheet given = sheet_new(10, 2);
    for (int p = 0; p < 20; p++)
        given.cells[p] = p % 2 ? 7 : (float)p;
    weft_umap_options options = UMAP_WITH(o.start = sheet_to_matrix(given), o.n_epochs = 0);
    struct sheet embedding = sheet_through(weft_umap, points, options);
    for (int p = 0; p < 20; p++)
        cr_assert_float_eq(embedding.cells[p], p % 2 ? 5 : p / 1.8, 1e-3);
    OK(GrB_free(&options.start));
    sheet_free(points);
    sheet_free(given);
    sheet_free(embedding);
}

static struct sheet real_table(const char *name, const char *columns)
{
    weft_table table;
    weft_selection features;
    OK(weft_table_read(&table, data_path(name), NULL));
    OK(weft_table_features(&features, &table, &(weft_select_options){.columns = columns}));
    struct sheet sheet = sheet_from_matrix(features.matrix);
    features.matrix = NULL;
    OK(weft_selection_free(&features));
    OK(weft_table_free(&table));
    return sheet;
}

Test(embed_umap, is_as_trustworthy_as_umap_learn)
{
    static const struct {
        const char *name;
        const char *columns;
        double level; /* of umap-learn 0.5.12 */
    } tables[] = {{"tables/iris.csv", "0-3", 0.97937},
                  {"tables/penguins.csv", "2-5,7", 0.99695},
                  {"tables/digits.csv.gz", "0-63", 0.9872}};
    if (test_path() == PATH_STAND_IN || (test_path() == PATH_CPU_JIT && !long_tests()))
        cr_skip_test("it is slow, and other tests show that the paths agree");
    for (size_t k = 0; k < COUNT_OF(tables); k++) {
        struct sheet table = real_table(tables[k].name, tables[k].columns);
        struct sheet embedding =
            sheet_through(weft_umap, table, (weft_umap_options)WEFT_UMAP_DEFAULTS);
        cr_assert_gt(trustworthiness(table, embedding), tables[k].level - 0.005, "%s",
                     tables[k].name);
        sheet_free(table);
        sheet_free(embedding);
    }
}

/* With pushes that are not mutual, this graph's clusters fly 70 apart and look like specks. */
Test(embed_umap, uneven_degrees_do_not_propel_clusters)
{
    if (test_path() != PATH_GENERIC && test_path() != PATH_GPU)
        cr_skip_test("it is slow, and other tests show that the paths agree");
    weft_input input;
    GrB_Matrix Y;
    OK(weft_read(&input, data_path("graphs/chameleon_edges.csv.gz"),
                 &(weft_read_options){.ignore_weights = true}));
    OK(weft_umap_of_graph(&Y, input.matrix, NULL));
    struct sheet embedding = sheet_from_matrix(Y);
    for (int p = 0; p < 2 * embedding.height; p++)
        cr_assert_lt(fabsf(embedding.cells[p] - 5), 15);
    sheet_free(embedding);
    OK(weft_input_free(&input));
}

struct watcher {
    int calls;
    int cancel_at;
    double reached; /* the stage, plus half of what is done of it */
};

static bool watch(void *context, weft_embed_stage stage, double done)
{
    struct watcher *watcher = context;
    cr_assert(done >= 0 && done <= 1 && (int)stage + done / 2 >= watcher->reached);
    watcher->reached = (int)stage + done / 2;
    return ++watcher->calls != watcher->cancel_at;
}

Test(embed_umap, progress_rises_and_any_report_can_cancel)
{
    bool descends = test_path() == PATH_GENERIC;
    struct sheet points = grouped_points(descends ? 200 : 8, 19, 1, 12);
    GrB_Matrix X = sheet_to_matrix(points);
    GrB_Matrix Y = NULL;
    struct watcher watcher = {0};
    weft_umap_options options = UMAP_WITH(o.n_epochs = 3, o.knn_method = WEFT_KNN_DESCENT,
                                          o.progress = watch, o.progress_context = &watcher);
    OK(weft_umap(&Y, X, &options));
    cr_assert_eq(watcher.reached, (int)WEFT_STAGE_LAYOUT + 0.5);
    OK(GrB_free(&Y));
    for (int call = watcher.calls; call > 0; call--) {
        watcher = (struct watcher){.cancel_at = call};
        FAILS_SAYING(WEFT_CANCELLED, "cancelled", weft_umap(&Y, X, &options));
        cr_assert(watcher.calls == call && !Y);
    }
    OK(GrB_free(&X));
    sheet_free(points);
}

static void check_refusal(embedding_call *call, struct sheet input, weft_umap_options options,
                          GrB_Info info, const char *words)
{
    GrB_Matrix A = sheet_to_matrix(input);
    GrB_Matrix Y = NULL;
    FAILS_SAYING(info, words, call(&Y, A, &options));
    cr_assert_null(Y);
    OK(GrB_free(&A));
}

Test(embed_umap, bad_inputs_are_named)
{
    const weft_umap_options none = WEFT_UMAP_DEFAULTS;
    struct sheet x = grouped_points(6, 6, 1, 13);
    struct sheet narrow = {6, 3, x.cells};
    check_refusal(weft_umap, (struct sheet){2, 6, x.cells}, none, GrB_INVALID_VALUE,
                  "X has 2 rows");
    check_refusal(weft_umap, (struct sheet){6, 0, x.cells}, none, GrB_INVALID_VALUE, "no columns");
    check_refusal(weft_umap_of_graph, narrow, none, GrB_DIMENSION_MISMATCH, "square");
    check_refusal(weft_spectral_embedding, x, UMAP_WITH(o.n_components = 6), GrB_INVALID_VALUE,
                  "6 vertices");
    check_refusal(weft_umap_of_graph, x, UMAP_WITH(o.init = WEFT_INIT_PCA), GrB_INVALID_VALUE,
                  "needs a table");
    GrB_Matrix other = sheet_to_matrix(narrow);
    check_refusal(weft_umap, x, UMAP_WITH(o.start = other), GrB_DIMENSION_MISMATCH, "3 columns");
    check_refusal(weft_umap, (struct sheet){5, 6, x.cells}, UMAP_WITH(o.knn = other),
                  GrB_DIMENSION_MISMATCH, "5 points");
    OK(GrB_free(&other));
    sheet_row(x, 4)[1] = -1;
    check_refusal(weft_umap_of_graph, x, none, GrB_INVALID_VALUE, "-1 in row 4, column 1");
    sheet_row(x, 3)[2] = INFINITY;
    check_refusal(weft_umap, x, none, GrB_INVALID_VALUE, "inf in row 3, column 2");
    sheet_row(x, 3)[2] = NAN;
    GrB_Matrix X = sheet_to_matrix(x);
    check_refusal(weft_umap, x, UMAP_WITH(o.start = X, o.n_components = 6), GrB_INVALID_VALUE,
                  "has 35 entries");
    OK(GrB_Matrix_setElement_FP32(X, NAN, 3, 2));
    FAILS_SAYING(GrB_INVALID_VALUE, "nan in row 3", weft_umap(&other, X, NULL));
    FAILS(GrB_NULL_POINTER, weft_umap(NULL, X, NULL));
    FAILS(GrB_NULL_POINTER, weft_umap_start(&other, NULL, X, NULL));
    OK(GrB_free(&X));
    OK(GrB_Matrix_new(&X, GxB_FC32, 3, 3));
    FAILS(GrB_DOMAIN_MISMATCH, weft_umap(&other, X, NULL));
    OK(GrB_free(&X));
    sheet_free(x);
}

Test(embed_umap, bad_options_are_named)
{
    const struct {
        weft_umap_options options;
        const char *words;
    } cases[] = {
        {UMAP_WITH(o.n_neighbors = 1), "n_neighbors is 1"},
        {UMAP_WITH(o.n_components = -1), "n_components"},
        {UMAP_WITH(o.min_dist = 2), "spread is 1"},
        {UMAP_WITH(o.spread = NAN), "spread"},
        {UMAP_WITH(o.a = 1), "both or neither"},
        {UMAP_WITH(o.set_op_mix_ratio = 2), "set_op_mix_ratio"},
        {UMAP_WITH(o.n_epochs = -2), "n_epochs"},
        {UMAP_WITH(o.learning_rate = INFINITY), "learning_rate"},
        {UMAP_WITH(o.n_neighbors = 0), "n_neighbors is 0"},
        {UMAP_WITH(o.spread = 0), "spread is 0"},
        {UMAP_WITH(o.a = 0, o.b = 0), "a is 0"},
        {UMAP_WITH(o.min_dist = -1), "min_dist is -1"},
        {UMAP_WITH(o.target_weight = 1.5), "target_weight"},
        {UMAP_WITH(o.standardize = true, o.metric = WEFT_UMAP_JACCARD), "standardize"},
        {{0}, "WEFT_UMAP_DEFAULTS"},
        {{.n_neighbors = 5, .min_dist = 0}, "WEFT_UMAP_DEFAULTS"},
    };
    struct sheet points = grouped_points(6, 3, 1, 14);
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        check_refusal(weft_umap, points, cases[k].options, GrB_INVALID_VALUE, cases[k].words);
    sheet_free(points);
}
