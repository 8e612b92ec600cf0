/* Every algorithm on seeded random graphs, against plain code. */
#include "graph/plain.h"

#include <math.h>
#include <string.h>

WEFT_SUITE(graphs);

static struct plain g;
static struct plain simple;
static uint64_t seed;
static GrB_Matrix A;
static weft_graph_kind kind;

static void load(void)
{
    GrB_free(&A);
    OK(GrB_Matrix_new(&A, GrB_FP64, (GrB_Index)g.n, (GrB_Index)g.n));
    OK(GrB_set(A, seed % 4 == 2 || seed % 8 == 3 ? GrB_COLMAJOR : GrB_ROWMAJOR,
               GrB_STORAGE_ORIENTATION_HINT));
    for (int i = 0; i < g.n; i++)
        for (int j = 0; j < g.n; j++)
            if (g.edge[i][j])
                OK(GrB_Matrix_setElement_FP64(A, g.weight[i][j], (GrB_Index)i, (GrB_Index)j));
    kind = g.symmetric ? WEFT_UNDIRECTED : WEFT_DIRECTED;
}

/* An algorithm needs dozens of kernels, so the paths that compile them in CI take only a few. */
static void on_random_graphs(void (*check)(void), bool on_every_path)
{
    if (!on_every_path && !long_tests() && test_path() != PATH_GENERIC && test_path() != PATH_GPU)
        cr_skip_test("a long test on this path");
    for (seed = 0; seed < (uint64_t)case_count(70, 2, 2, 10); seed++) {
        plain_random(&g, seed);
        plain_simplify(&simple, &g);
        load();
        check();
    }
    GrB_free(&A);
}

/* Frees the vector. */
static void fetch(double *values, GrB_Vector *v)
{
    GrB_Index places[MOST_VERTICES];
    double found[MOST_VERTICES];
    GrB_Index count = MOST_VERTICES;
    OK(GrB_Vector_extractTuples_FP64(places, found, &count, *v));
    for (int i = 0; i < g.n; i++)
        values[i] = NAN;
    for (GrB_Index k = 0; k < count; k++)
        values[places[k]] = found[k];
    OK(GrB_free(v));
}

static void check_values(GrB_Vector *v, const double *expected, double tolerance)
{
    double found[MOST_VERTICES];
    fetch(found, v);
    for (int i = 0; i < g.n; i++)
        if (isnan(expected[i]) ? !isnan(found[i]) : !(fabs(found[i] - expected[i]) <= tolerance))
            cr_assert_fail("seed %d: vertex %d has %.12g, not %.12g", (int)seed, i, found[i],
                           expected[i]);
}

/* Parents must lead to the source, each by an edge that accounts for its child's distance. */
static void check_tree(GrB_Vector *v, const double *distances, int source, bool weighted)
{
    double parents[MOST_VERTICES];
    fetch(parents, v);
    cr_assert_eq(parents[source], source);
    for (int i = 0; i < g.n; i++) {
        cr_assert_eq(isnan(parents[i]), isnan(distances[i]), "seed %d", (int)seed);
        for (int j = i, steps = 0; j != source && !isnan(parents[i]); j = (int)parents[j]) {
            int p = (int)parents[j];
            if (!g.edge[p][j] || steps++ == g.n ||
                distances[p] + (weighted ? g.weight[p][j] : 1) != distances[j])
                cr_assert_fail("seed %d: %d is no parent of %d", (int)seed, p, j);
        }
    }
}

static void check_bfs(void)
{
    double expected[MOST_VERTICES];
    GrB_Vector levels, parents;
    for (int source = g.n - 1; source >= 0; source -= 31) {
        plain_levels(expected, &g, source);
        OK(weft_bfs(&levels, source % 2 ? &parents : NULL, A, kind, (GrB_Index)source));
        check_ran_on_path();
        check_values(&levels, expected, 0);
        if (source % 2 == 0)
            OK(weft_bfs(NULL, &parents, A, kind, (GrB_Index)source));
        check_tree(&parents, expected, source, false);
    }
}

Test(graphs, bfs)
{
    on_random_graphs(check_bfs, true);
}

static void check_paths_from(int source, double delta)
{
    double expected[MOST_VERTICES];
    GrB_Vector distances, parents;
    weft_paths_options options = {delta};
    if (!plain_distances(expected, &g, source)) {
        FAILS_SAYING(GrB_INVALID_VALUE, "cycle of negative length",
                     weft_shortest_paths(&distances, NULL, A, kind, (GrB_Index)source, NULL));
        return;
    }
    OK(weft_shortest_paths(&distances, &parents, A, kind, (GrB_Index)source, &options));
    check_values(&distances, expected, 0);
    check_tree(&parents, expected, source, true);
}

/* Adding p(i) - p(j) makes weights negative but no cycle. Lowering one weight then may. */
static void check_paths(void)
{
    for (int source = 0; source < g.n; source += 29)
        check_paths_from(source, source / 20.0);
    for (int i = 0; i < g.n; i++)
        for (int j = 0; j < g.n; j++)
            g.weight[i][j] += i * 7 % 23 - j * 7 % 23 - (seed % 3 && i == g.n / 2 ? 9 : 0);
    g.symmetric = false;
    load();
    for (int source = 0; source < g.n; source += 17)
        check_paths_from(source, 0);
}

Test(graphs, shortest_paths)
{
    on_random_graphs(check_paths, false);
}

static void check_pagerank(void)
{
    double wishes[MOST_VERTICES];
    double expected[MOST_VERTICES];
    GrB_Vector scores;
    weft_pagerank_report report;
    weft_pagerank_options options = {
        .damping = seed % 3 ? 0 : 0.6, .weighted = seed & 2, .single_precision = seed & 8};
    if (seed & 4 && g.n)
        OK(GrB_Vector_new(&options.personalization, GrB_INT32, (GrB_Index)g.n));
    for (int i = 0; i < g.n; i++) {
        wishes[i] = !options.personalization ? 1 : i % 9 ? 0 : i + 1;
        if (options.personalization && i % 3 == 0)
            OK(GrB_Vector_setElement_FP64(options.personalization, wishes[i], (GrB_Index)i));
    }
    plain_pagerank(expected, &g, seed % 3 ? 0.85 : 0.6, options.weighted, wishes);
    OK(weft_pagerank(&scores, &report, A, kind, &options));
    cr_assert(report.converged);
    check_values(&scores, expected, options.single_precision ? 1e-4 : 1e-8);
    GrB_free(&options.personalization);
}

Test(graphs, pagerank)
{
    on_random_graphs(check_pagerank, false);
}

typedef GrB_Info grouping(GrB_Vector *, GrB_Index *, GrB_Matrix, weft_graph_kind);

static void check_groups(grouping *find, const double *expected)
{
    GrB_Vector labels;
    GrB_Index count;
    OK(find(&labels, &count, A, kind));
    check_values(&labels, expected, 0);
    for (int i = 0; i < g.n; i++)
        count -= expected[i] == i;
    cr_assert_eq(count, 0, "seed %d", (int)seed);
}

static void check_components(void)
{
    double expected[MOST_VERTICES];
    plain_strong_components(expected, &simple);
    check_groups(weft_components, expected);
}

Test(graphs, components)
{
    on_random_graphs(check_components, false);
}

static void check_strong_components(void)
{
    double expected[MOST_VERTICES];
    plain_strong_components(expected, &g);
    check_groups(weft_strong_components, expected);
}

Test(graphs, strong_components)
{
    on_random_graphs(check_strong_components, false);
}

static void check_communities(void)
{
    double expected[MOST_VERTICES];
    plain_communities(expected, &simple);
    check_groups(weft_label_propagation, expected);
}

Test(graphs, label_propagation)
{
    on_random_graphs(check_communities, false);
}

/* The communities must be the components of the edges within them. */
static void check_leiden(void)
{
    static struct plain within;
    double labels[MOST_VERTICES];
    double pieces[MOST_VERTICES];
    double scored;
    GrB_Vector found;
    weft_leiden_report report;
    weft_modularity_options scoring = {.weighted = seed & 2, .resolution = seed % 3 ? 1 : 2.5};
    weft_leiden_options options = {scoring.weighted, scoring.resolution, seed,
                                   test_path() == PATH_STAND_IN};
    OK(weft_leiden(&found, &report, A, kind, &options));
    check_ran_on_path();
    OK(weft_modularity(&scored, found, A, kind, &scoring));
    fetch(labels, &found);
    double modularity = plain_modularity(&g, labels, scoring.weighted, scoring.resolution);
    cr_assert_float_eq(report.modularity, modularity, 1e-13, "seed %d", (int)seed);
    cr_assert_eq(scored, report.modularity);
    within = simple;
    for (int i = 0; i < g.n; i++)
        for (int j = 0; j < g.n; j++)
            within.edge[i][j] &= labels[i] == labels[j];
    plain_strong_components(pieces, &within);
    for (int i = 0; i < g.n; i++) {
        cr_assert_eq(labels[i], pieces[i], "seed %d", (int)seed);
        report.communities -= labels[i] == i;
    }
    cr_assert_eq(report.communities, 0);
    if (options.iterations) /* one is all that the stand-in has time for, and may fall short */
        return;
    plain_communities(pieces, &simple);
    cr_assert_geq(modularity + 1e-13,
                  plain_modularity(&g, pieces, scoring.weighted, scoring.resolution), "seed %d",
                  (int)seed);
}

Test(graphs, leiden)
{
    on_random_graphs(check_leiden, true);
}

static void check_triangles(void)
{
    double counts[MOST_VERTICES] = {0};
    double shares[MOST_VERTICES];
    double corners = 0;
    for (int i = 0; i < g.n; i++) {
        int degree = plain_degree(&simple, i);
        for (int j = 0; j < g.n; j++)
            counts[i] += simple.edge[i][j] * plain_common(&simple, i, j) / 2.0;
        shares[i] = degree > 1 ? 2 * counts[i] / (degree * (degree - 1)) : 0;
        corners += counts[i];
    }
    GrB_Vector triangles, clustering;
    weft_triangle_count total;
    OK(weft_count_triangles(&total, A, kind));
    cr_assert_eq(3 * (double)total.triangles, corners, "seed %d", (int)seed);
    OK(weft_vertex_triangles(&triangles, &clustering, A, kind));
    check_values(&triangles, counts, 0);
    check_values(&clustering, shares, 1e-15);
}

Test(graphs, triangles)
{
    on_random_graphs(check_triangles, false);
}

static void check_betweenness(void)
{
    double expected[MOST_VERTICES];
    bool sources[MOST_VERTICES];
    GrB_Vector centrality;
    weft_betweenness_options options = {.normalized = seed & 2};
    if (seed & 4)
        OK(GrB_Vector_new(&options.sources, GrB_BOOL, (GrB_Index)g.n));
    for (int i = 0; i < g.n; i++)
        if ((sources[i] = !options.sources || i % 5 == 2) && options.sources)
            OK(GrB_Vector_setElement_BOOL(options.sources, false, (GrB_Index)i));
    plain_betweenness(expected, &g, sources);
    for (int i = 0; i < g.n; i++)
        expected[i] /= options.normalized && g.n > 2 ? (g.n - 1) * (g.n - 2) : 1 + g.symmetric;
    OK(weft_betweenness(&centrality, A, kind, &options));
    check_values(&centrality, expected, 1e-10);
    GrB_free(&options.sources);
}

Test(graphs, betweenness)
{
    on_random_graphs(check_betweenness, false);
}

static void check_cores(void)
{
    double expected[MOST_VERTICES];
    GrB_Vector cores;
    plain_cores(expected, &simple);
    OK(weft_core_numbers(&cores, A, kind));
    check_values(&cores, expected, 0);
}

Test(graphs, cores)
{
    on_random_graphs(check_cores, false);
}

static void check_row(GrB_Matrix C, int i, const double *expected)
{
    GrB_Vector row;
    OK(GrB_Vector_new(&row, GrB_FP64, (GrB_Index)g.n));
    OK(GrB_Col_extract(row, NULL, NULL, C, GrB_ALL, (GrB_Index)g.n, (GrB_Index)i, GrB_DESC_T0));
    check_values(&row, expected, 0);
}

static void check_truss(void)
{
    double expected[MOST_VERTICES];
    GrB_Matrix T;
    for (int k = 2; k <= 5; k++) {
        plain_truss(&simple, k);
        OK(weft_k_truss(&T, A, kind, (GrB_Index)k));
        for (int i = 0; i < g.n; i++) {
            for (int j = 0; j < g.n; j++)
                expected[j] = simple.edge[i][j] ? (double)plain_common(&simple, i, j) : NAN;
            check_row(T, i, expected);
        }
        GrB_free(&T);
    }
}

Test(graphs, truss)
{
    on_random_graphs(check_truss, false);
}

/* At the edges, or else at every pair. */
static void check_jaccard(void)
{
    double expected[MOST_VERTICES];
    GrB_Index n = (GrB_Index)g.n;
    GrB_Matrix pairs = NULL;
    GrB_Matrix J;
    if (seed & 2) {
        OK(GrB_Matrix_new(&pairs, GrB_BOOL, n, n));
        OK(GrB_Matrix_assign_BOOL(pairs, NULL, NULL, false, GrB_ALL, n, GrB_ALL, n, NULL));
    }
    OK(weft_jaccard(&J, A, kind, pairs));
    for (int i = 0; i < g.n; i++) {
        for (int j = 0; j < g.n; j++) {
            double both = plain_common(&simple, i, j);
            double either = plain_degree(&simple, i) + plain_degree(&simple, j) - both;
            expected[j] = pairs || (i < j && simple.edge[i][j]) ? both / fmax(either, 1) : NAN;
        }
        check_row(J, i, expected);
    }
    GrB_free(&J);
    GrB_free(&pairs);
}

Test(graphs, jaccard)
{
    on_random_graphs(check_jaccard, false);
}
