/* The generators' properties, and the triangles of what they make. */
#include "support/support.h"

WEFT_SUITE(generators);

struct graph {
    GrB_Matrix matrix;
    GrB_Index n;
    GrB_Index entries;
    GrB_Index largest_degree;
    double *dense; /* 0 where there is no entry */
};

static struct graph generated(const char *recipe, uint64_t seed)
{
    struct graph graph = {0};
    OK(weft_generate(&graph.matrix, recipe, seed));
    OK(GrB_Matrix_nrows(&graph.n, graph.matrix));
    OK(GrB_Matrix_nvals(&graph.entries, graph.matrix));
    GrB_Index *rows = calloc(2 * graph.entries + 1, sizeof *rows);
    GrB_Index *columns = rows + graph.entries;
    double *values = calloc(graph.entries + 1, sizeof *values);
    graph.dense = calloc(graph.n * graph.n, sizeof *graph.dense);
    OK(GrB_Matrix_extractTuples(rows, columns, values, &graph.entries, graph.matrix));
    for (GrB_Index k = 0, degree = 0; k < graph.entries; k++) {
        graph.dense[rows[k] * graph.n + columns[k]] = values[k];
        degree = k > 0 && rows[k] == rows[k - 1] ? degree + 1 : 1;
        graph.largest_degree = degree > graph.largest_degree ? degree : graph.largest_degree;
    }
    free(rows);
    free(values);
    return graph;
}

static void discard(struct graph graph)
{
    GrB_free(&graph.matrix);
    free(graph.dense);
}

static bool same(struct graph a, struct graph b)
{
    GrB_Index k = 0;
    while (k < a.n * a.n && a.dense[k] == b.dense[k])
        k++;
    discard(b);
    return k == a.n * a.n;
}

Test(generators, random_graphs_are_simple_symmetric_and_repeatable)
{
    for (int skewed = 0; skewed < 2; skewed++) {
        const char *recipe = skewed ? "kron:11" : "urand:11";
        OK(weft_set_threads(1));
        struct graph graph = generated(recipe, 7);
        GrB_Index faults = 0;
        for (GrB_Index i = 0; i < graph.n; i++)
            for (GrB_Index j = 0; j <= i; j++)
                faults +=
                    graph.dense[i * graph.n + j] != (i == j ? 0 : graph.dense[j * graph.n + i]);
        cr_assert(graph.n == 2048 && faults == 0);
        cr_assert(graph.entries <= 32 * graph.n && graph.entries > (skewed ? 20 : 31) * graph.n);
        cr_assert(skewed ? graph.largest_degree > 500 : graph.largest_degree < 70);
        OK(weft_set_threads(3));
        cr_assert(same(graph, generated(recipe, 7)));
        cr_assert(!same(graph, generated(recipe, 8)));
        discard(graph);
    }
}

static double stencil_value(GrB_Index a, GrB_Index b, GrB_Index side, bool box)
{
    long most = 0;
    long total = 0;
    for (; a || b; a /= side, b /= side) {
        long apart = labs((long)(a % side) - (long)(b % side));
        most = apart > most ? apart : most;
        total += apart;
    }
    return !box ? total == 1 : most == 0 ? 26 : -(most == 1);
}

Test(generators, stencils_match_their_definitions)
{
    for (int round = 0; round < 6; round++) {
        char recipe[16];
        bool box = round % 2;
        GrB_Index side = (GrB_Index)round | 1;
        snprintf(recipe, sizeof recipe, "%s:%d", box ? "lap3d" : "grid2d", (int)side);
        OK(weft_set_wide_indices(round >= 4 && test_path() == PATH_GENERIC));
        struct graph graph = generated(recipe, 0);
        cr_assert_eq(graph.n, side * side * (box ? side : 1));
        for (GrB_Index k = 0; k < graph.n * graph.n; k++)
            if (graph.dense[k] != stencil_value(k / graph.n, k % graph.n, side, box))
                cr_assert_fail("%s is wrong at %d", recipe, (int)k);
        discard(graph);
    }
}

Test(generators, refuse_bad_recipes)
{
    static const char *const recipes[] = {"kron:",    "kron:0",   "kron:31",
                                          "urand:4x", "lap3d:-2", "ring:5"};
    GrB_Matrix A = NULL;
    for (size_t k = 0; k < COUNT_OF(recipes); k++)
        FAILS_SAYING(GrB_INVALID_VALUE, recipes[k], weft_generate(&A, recipes[k], 0));
    cr_assert_null(A);
}

static weft_triangle_count counted_by_hand(struct graph graph)
{
    weft_triangle_count count = {0};
    for (GrB_Index i = 0; i < graph.n; i++) {
        for (GrB_Index j = 0; j < i; j++) {
            if (graph.dense[i * graph.n + j] == 0)
                continue;
            count.edges++;
            for (GrB_Index k = 0; k < j; k++)
                count.triangles +=
                    graph.dense[i * graph.n + k] != 0 && graph.dense[j * graph.n + k] != 0;
        }
    }
    return count;
}

Test(generators, triangles_agree_with_a_triple_loop)
{
    static const char *const recipes[] = {"kron:9", "urand:8", "lap3d:4", "grid2d:1"};
    for (size_t k = 0; k < COUNT_OF(recipes); k++) {
        struct graph graph = generated(recipes[k], 3);
        weft_triangle_count expected = counted_by_hand(graph);
        weft_triangle_count count;
        OK(weft_count_triangles(&count, graph.matrix, WEFT_UNDIRECTED));
        cr_assert(count.triangles == expected.triangles && count.edges == expected.edges, "%s",
                  recipes[k]);
        cr_assert_eq(count.ordered_by_degree, k == 0);
        /* Each edge one way only, among far more vertices. */
        OK(GrB_select(graph.matrix, NULL, NULL, GrB_TRIU, graph.matrix, (int64_t)0, NULL));
        OK(GrB_Matrix_resize(graph.matrix, GrB_INDEX_MAX, GrB_INDEX_MAX));
        if (test_path() == PATH_GENERIC) {
            OK(weft_count_triangles(&count, graph.matrix, WEFT_DIRECTED));
            cr_assert(count.triangles == expected.triangles && count.edges == expected.edges);
        }
        OK(GrB_Matrix_resize(graph.matrix, 2, 3));
        FAILS(GrB_DIMENSION_MISMATCH, weft_count_triangles(&count, graph.matrix, WEFT_UNDIRECTED));
        discard(graph);
    }
}
