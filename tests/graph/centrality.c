/* The centralities on seeded random graphs, against plain code. */
#include "graph/trials.h"

#include <math.h>
#include <string.h>

WEFT_SUITE(centrality);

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
    check_vertices(&scores, expected, options.single_precision ? 1e-4 : 1e-8);
    GrB_free(&options.personalization);
}

Test(centrality, pagerank)
{
    on_random_graphs(check_pagerank, false);
}

/* Some of the vertices, or NULL for all. The stand-in has time for no more than some. */
static GrB_Vector choose(bool *chosen)
{
    GrB_Vector some = NULL;
    if (seed & 4 || test_path() == PATH_STAND_IN)
        OK(GrB_Vector_new(&some, GrB_BOOL, (GrB_Index)g.n));
    for (int i = 0; i < g.n; i++)
        if ((chosen[i] = !some || i % 9 == 2) && some)
            OK(GrB_Vector_setElement_BOOL(some, false, (GrB_Index)i));
    return some;
}

static void check_betweenness_with(bool weighted)
{
    static struct plain by_edge, both_ways;
    double expected[MOST_VERTICES];
    bool sources[MOST_VERTICES];
    GrB_Vector centrality;
    GrB_Matrix edges;
    weft_betweenness_options options = {
        .sources = choose(sources), .normalized = seed & 2, .weighted = weighted};
    plain_betweenness(expected, &by_edge, &g, sources);
    both_ways = by_edge;
    for (int i = 0; i < g.n; i++) {
        expected[i] /= options.normalized && g.n > 2 ? (g.n - 1) * (g.n - 2) : 1 + g.symmetric;
        for (int j = 0; j < g.n; j++)
            both_ways.weight[i][j] =
                (by_edge.weight[i][j] + g.symmetric * by_edge.weight[j][i]) /
                (options.normalized && g.n > 1 ? g.n * (g.n - 1) : 1 + g.symmetric);
    }
    OK(weft_betweenness(&centrality, A, kind, &options));
    check_ran_on_path();
    check_vertices(&centrality, expected, 1e-10);
    OK(weft_edge_betweenness(&edges, A, kind, &options));
    check_edges(&edges, &both_ways, 1e-10);
    GrB_free(&options.sources);
}

static void check_betweenness(void)
{
    for (int i = 0; i < g.n; i++)
        for (int j = 0; j < g.n; j++)
            g.weight[i][j] = floor(g.weight[i][j] / 3) + 1;
    load();
    check_betweenness_with(true);
    plain_unit_weights(&g);
    check_betweenness_with(false);
}

Test(centrality, betweenness)
{
    on_random_graphs(check_betweenness, true);
}

static void check_closeness(void)
{
    double closeness[MOST_VERTICES];
    double harmonic[MOST_VERTICES];
    bool chosen[MOST_VERTICES];
    GrB_Vector found[2];
    weft_closeness_options options = {.vertices = choose(chosen)};
    for (int weighted = 1; weighted >= 0; weighted--) {
        plain_closeness(closeness, harmonic, &g);
        for (int i = 0; i < g.n; i++)
            if (!chosen[i])
                closeness[i] = harmonic[i] = NAN;
        options.weighted = weighted;
        OK(weft_closeness(&found[0], &found[1], A, kind, &options));
        check_ran_on_path();
        check_vertices(&found[0], closeness, 1e-12);
        check_vertices(&found[1], harmonic, 1e-12);
        plain_unit_weights(&g);
    }
    GrB_free(&options.vertices);
}

Test(centrality, closeness)
{
    on_random_graphs(check_closeness, true);
}

/* Divides by the sum of the values, or by the root of the sum of their squares. */
static void scale_to_one(double *v, int power)
{
    double sum = 0;
    for (int i = 0; i < g.n; i++)
        sum += pow(v[i], power);
    for (int i = 0; i < g.n; i++)
        v[i] = sum > 0 ? v[i] / pow(sum, 1.0 / power) : 1.0 / g.n;
}

enum recurrence { EIGENVECTOR, AUTHORITIES, KATZ };

/* Iterates from all ones. False if that does not settle. */
static bool iterate(double *x, enum recurrence recurrence, double alpha)
{
    double through[MOST_VERTICES];
    double next[MOST_VERTICES];
    double change = 1;
    for (int i = 0; i < g.n; i++)
        x[i] = 1;
    for (int round = 0; round < 1500 && change > 1e-14; round++) {
        if (recurrence == AUTHORITIES)
            plain_flow(through, &g, x, true);
        plain_flow(next, &g, recurrence == AUTHORITIES ? through : x, false);
        for (int i = 0; i < g.n; i++)
            next[i] = recurrence == KATZ ? 1 + alpha * next[i] : x[i] + next[i];
        if (recurrence != KATZ)
            scale_to_one(next, 2);
        change = 0;
        for (int i = 0; i < g.n; i++)
            change = fmax(change, fabs(next[i] - x[i]) / fmax(1, x[i]));
        memcpy(x, next, sizeof next);
    }
    scale_to_one(x, recurrence == AUTHORITIES ? 1 : 2);
    return change <= 1e-14;
}

static int compared;

static void check_flows(void)
{
    double expected[MOST_VERTICES];
    double hubs[MOST_VERTICES];
    GrB_Vector found[2];
    weft_centrality_report report;
    weft_centrality_options options = {.weighted = seed & 2};
    if (!options.weighted)
        plain_unit_weights(&g);
    OK(weft_katz_centrality(&found[0], &report, A, kind, &options));
    cr_assert(iterate(expected, KATZ, report.alpha), "seed %d", (int)seed);
    check_vertices(&found[0], expected, 1e-9);
    if (iterate(expected, EIGENVECTOR, 0)) {
        OK(weft_eigenvector_centrality(&found[0], NULL, A, seed & 4 ? kind : WEFT_DIRECTED,
                                       &options));
        check_vertices(&found[0], expected, 1e-8);
        compared++;
    }
    if (iterate(expected, AUTHORITIES, 0)) {
        OK(weft_hits(&found[0], &found[1], NULL, A, kind, &options));
        plain_flow(hubs, &g, expected, true);
        scale_to_one(hubs, 1);
        check_vertices(&found[0], hubs, 1e-8);
        check_vertices(&found[1], expected, 1e-8);
        compared++;
    }
}

Test(centrality, eigenvector_katz_and_hits)
{
    on_random_graphs(check_flows, false);
    cr_assert_gt(compared, (int)seed * 5 / 4);
}
