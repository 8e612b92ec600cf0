/* Paths, groups and triangles on seeded random graphs, against plain code. */
#include "graph/trials.h"

#include <math.h>
#include <string.h>

WEFT_SUITE(graphs);

/* Parents must lead to a source, each by an edge that accounts for its child's distance. */
static void check_tree(GrB_Vector *v, const double *distances, int source, int other_source,
                       bool weighted)
{
    double parents[MOST_VERTICES];
    fetch(parents, v);
    for (int i = 0; i < g.n; i++) {
        cr_assert_eq(isnan(parents[i]), isnan(distances[i]), "seed %d", (int)seed);
        int j = i;
        for (int steps = 0; !isnan(parents[j]) && parents[j] != j; j = (int)parents[j]) {
            int p = (int)parents[j];
            if (!g.edge[p][j] || steps++ == g.n ||
                distances[p] + (weighted ? g.weight[p][j] : 1) != distances[j])
                cr_assert_fail("seed %d: %d is no parent of %d", (int)seed, p, j);
        }
        cr_assert(isnan(parents[i]) || ((j == source || j == other_source) && distances[j] == 0));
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
        check_vertices(&levels, expected, 0);
        if (source % 2 == 0)
            OK(weft_bfs(NULL, &parents, A, kind, (GrB_Index)source));
        check_tree(&parents, expected, source, source, false);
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
    check_vertices(&distances, expected, 0);
    check_tree(&parents, expected, source, source, true);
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

static void check_traversal_with(weft_traversal_options options)
{
    double expected[MOST_VERTICES];
    double other[MOST_VERTICES];
    GrB_Index sources[] = {(GrB_Index)g.n - 1, (GrB_Index)g.n / 3, (GrB_Index)g.n - 1};
    GrB_Vector lengths, parents;
    plain_distances(expected, &g, (int)sources[0]);
    plain_distances(other, &g, (int)sources[1]);
    double horizon =
        fmin(options.has_limit ? options.limit : INFINITY,
             options.has_target ? fmin(expected[options.target], other[options.target]) : INFINITY);
    for (int i = 0; i < g.n; i++)
        expected[i] = fmin(expected[i], other[i]) <= horizon ? fmin(expected[i], other[i]) : NAN;
    OK(weft_traverse(&lengths, &parents, A, kind, sources, 3, &options));
    check_vertices(&lengths, expected, 0);
    check_tree(&parents, expected, (int)sources[0], (int)sources[1], true);
}

static void check_traversals(void)
{
    bool weighted = seed & 2;
    if (!weighted)
        plain_unit_weights(&g);
    for (int k = 0; k < 8 && g.n; k++)
        check_traversal_with((weft_traversal_options){weighted, k & 1, k & 2,
                                                      (k >= 4) * (weighted ? 25 : 10.5),
                                                      (GrB_Index)(k * 11 % g.n), 0});
    if (!weighted || !g.n)
        return;
    for (int i = 0; i < g.n; i++)
        for (int j = 0; j < g.n; j++)
            g.weight[i][j] += i * 7 % 23 - j * 7 % 23;
    g.symmetric = false;
    load();
    check_traversal_with((weft_traversal_options){.weighted = true});
}

Test(graphs, traversals)
{
    on_random_graphs(check_traversals, false);
}

/* One thread takes a sparse graph by another method than four do. */
static void check_forest(void)
{
    static struct plain forest;
    GrB_Matrix F;
    for (int i = 0; i < g.n; i++)
        for (int j = 0; j < g.n; j++)
            g.weight[i][j] -= 4;
    load();
    plain_forest(&forest, &g);
    for (int threads = 1; threads <= 4; threads += 3) {
        OK(weft_set_threads(threads));
        OK(weft_minimum_spanning_forest(&F, A, kind));
        check_ran_on_path();
        check_edges(&F, &forest, 0);
    }
}

Test(graphs, forest)
{
    on_random_graphs(check_forest, true);
}

typedef GrB_Info grouping(GrB_Vector *, GrB_Index *, GrB_Matrix, weft_graph_kind);

static void check_groups(grouping *find, const double *expected)
{
    GrB_Vector labels;
    GrB_Index count;
    OK(find(&labels, &count, A, kind));
    check_vertices(&labels, expected, 0);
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
    on_random_graphs(check_components, true);
}

static void check_strong_components(void)
{
    double expected[MOST_VERTICES];
    plain_strong_components(expected, &g);
    check_groups(weft_strong_components, expected);
}

Test(graphs, strong_components)
{
    on_random_graphs(check_strong_components, true);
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
    check_vertices(&triangles, counts, 0);
    check_vertices(&clustering, shares, 1e-15);
}

Test(graphs, triangles)
{
    on_random_graphs(check_triangles, false);
}

static void check_cores(void)
{
    double expected[MOST_VERTICES];
    GrB_Vector cores;
    plain_cores(expected, &simple);
    OK(weft_core_numbers(&cores, A, kind));
    check_vertices(&cores, expected, 0);
}

Test(graphs, cores)
{
    on_random_graphs(check_cores, false);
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
            check_row(T, i, expected, 0);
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
        check_row(J, i, expected, 0);
    }
    GrB_free(&J);
    GrB_free(&pairs);
}

Test(graphs, jaccard)
{
    on_random_graphs(check_jaccard, false);
}
