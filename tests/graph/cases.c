/* Inputs that broke similar software, refusals, and failing allocations. */
#include "support/allocator.h"

#include <float.h>
#include <math.h>

static void start(void)
{
    if (!long_tests() && (test_path() == PATH_CPU_JIT || test_path() == PATH_STAND_IN))
        cr_skip_test("a long test on this path");
    start_counted_library();
}

TestSuite(graph_cases, .init = start, .fini = finish_counted_library);

struct edge {
    GrB_Index from;
    GrB_Index to;
    double weight;
};

#define GRAPH(type, n, ...)                               \
    graph_of(type, n, (const struct edge[]){__VA_ARGS__}, \
             sizeof((const struct edge[]){__VA_ARGS__}) / sizeof(struct edge))

static GrB_Matrix graph_of(GrB_Type type, GrB_Index n, const struct edge *edges, size_t count)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, type, n, n));
    for (size_t k = 0; k < count; k++)
        OK(GrB_Matrix_setElement_FP64(A, edges[k].weight, edges[k].from, edges[k].to));
    OK(GrB_wait(A, GrB_MATERIALIZE));
    return A;
}

static double at(GrB_Vector v, GrB_Index i)
{
    double value;
    OK(GrB_Vector_extractElement_FP64(&value, v, i));
    return value;
}

Test(graph_cases, a_path_is_one_component_under_every_labelling)
{
    for (GrB_Index code = 0; code < 256; code++) {
        GrB_Index v[] = {code % 4, code / 4 % 4, code / 16 % 4, code / 64};
        if ((1 << v[0] | 1 << v[1] | 1 << v[2] | 1 << v[3]) != 15)
            continue;
        for (GrB_Index n = 4; n <= 64; n += 60) {
            GrB_Matrix A = GRAPH(GrB_BOOL, n, {v[0], v[3], 1}, {v[3], v[2], 1}, {v[2], v[1], 1});
            for (GrB_Index i = 4; i < n; i++)
                OK(GrB_Matrix_setElement_BOOL(A, true, i == 4 ? v[1] : i - 1, i));
            GrB_Vector labels;
            GrB_Index count;
            OK(weft_components(&labels, &count, A, WEFT_DIRECTED));
            cr_assert(count == 1 && at(labels, n - 1) == 0);
            GrB_free(&labels);
            GrB_free(&A);
        }
    }
}

Test(graph_cases, loops_join_no_strong_components)
{
    GrB_Matrix A = GRAPH(GrB_BOOL, 4, {0, 1, 1}, {1, 0, 1}, {2, 0, 1}, {2, 2, 1}, {3, 3, 1});
    GrB_Vector labels;
    GrB_Index count;
    OK(weft_strong_components(&labels, &count, A, WEFT_DIRECTED));
    cr_assert(count == 3 && at(labels, 0) == 0 && at(labels, 1) == 0 && at(labels, 2) == 2 &&
              at(labels, 3) == 3);
    GrB_free(&labels);
    GrB_free(&A);
}

Test(graph_cases, the_largest_weight_is_real_data)
{
    const struct {
        GrB_Type type;
        double largest;
    } cases[] = {{GrB_INT8, 127},     {GrB_INT32, INT32_MAX}, {GrB_UINT64, 0x1p64},
                 {GrB_FP32, FLT_MAX}, {GrB_FP64, DBL_MAX},    {GrB_FP64, INFINITY}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        double w = cases[k].largest;
        GrB_Matrix A = GRAPH(cases[k].type, 4, {0, 1, w}, {1, 2, w}, {2, 0, w});
        GrB_Vector distances, parents;
        GrB_Index reached;
        OK(weft_shortest_paths(&distances, &parents, A, WEFT_DIRECTED, 0, NULL));
        OK(GrB_Vector_nvals(&reached, distances));
        cr_assert(reached == 3 && at(distances, 1) == w && at(distances, 2) == 2 * w);
        cr_assert_eq(at(parents, 2), 1);
        GrB_free(&distances);
        GrB_free(&parents);
        GrB_free(&A);
    }
}

Test(graph_cases, ranks_do_not_depend_on_the_scale_of_a_vertexs_weights)
{
    static const double scales[][2] = {
        {1, 1}, {1e37, 1e37}, {1e-44, 1}, {1e300, 1e-300}, {0x1p-1070, 1}};
    double expected = 0;
    for (size_t k = 0; k < 2 * COUNT_OF(scales); k++) {
        const double *s = scales[k / 2];
        GrB_Matrix A = GRAPH(GrB_FP64, 1000, {0, 1, s[0]}, {0, 2, 3 * s[0]}, {1, 0, 2 * s[1]},
                             {1, 2, s[1]}, {2, 0, 0});
        GrB_Vector scores;
        weft_pagerank_options options = {
            .weighted = true, .single_precision = k % 2, .tolerance = 1e-9, .max_iterations = 30};
        OK(weft_pagerank(&scores, NULL, A, WEFT_DIRECTED, &options));
        expected = k ? expected : at(scores, 2);
        cr_expect_float_eq(at(scores, 2) / expected, 1, k % 2 ? 2e-6 : 1e-14, "case %zu", k);
        GrB_free(&scores);
        GrB_free(&A);
    }
    cr_expect_gt(expected, 0.002);
}

Test(graph_cases, rounding_makes_no_cycle_negative)
{
    GrB_Matrix A = GRAPH(GrB_FP64, 40, {0, 1, 0.3}, {1, 2, 1000}, {2, 1, -1000});
    GrB_Vector distances, parents;
    for (GrB_Index i = 2; i < 39; i++)
        OK(GrB_Matrix_setElement_FP64(A, 1, i, i + 1));
    OK(weft_shortest_paths(&distances, &parents, A, WEFT_DIRECTED, 0, NULL));
    cr_expect(at(distances, 1) == 0.3 && at(parents, 1) == 0 && at(parents, 39) == 38);
    cr_expect_float_eq(at(distances, 39), 1037.3, 1e-10);
    GrB_free(&distances);
    GrB_free(&parents);
    OK(GrB_Matrix_setElement_FP64(A, -1000 - 1e-12, 2, 1));
    FAILS_SAYING(GrB_INVALID_VALUE, "negative length",
                 weft_shortest_paths(&distances, NULL, A, WEFT_DIRECTED, 0, NULL));
    GrB_free(&A);
}

/* Each layer of 16 vertices is joined to all of the next, so the last vertex alone has 2^1024. */
Test(graph_cases, too_many_paths_to_the_last_vertex_are_noticed)
{
    enum { WIDTH = 16, LAYERS = 256, LAST = WIDTH * LAYERS + 1 };
    GrB_Matrix A = GRAPH(GrB_BOOL, LAST + 1, {0, 1, 1});
    weft_betweenness_options options = {0};
    GrB_Vector scores;
    for (GrB_Index i = 0; i < LAST; i++) {
        GrB_Index next = (i + WIDTH - 1) / WIDTH * WIDTH + 1;
        for (GrB_Index j = next; j < next + WIDTH && j <= LAST; j++)
            OK(GrB_Matrix_setElement_BOOL(A, true, i, j));
    }
    OK(GrB_Vector_new(&options.sources, GrB_BOOL, LAST + 1));
    OK(GrB_Vector_setElement_BOOL(options.sources, true, 1));
    OK(weft_betweenness(&scores, A, WEFT_DIRECTED, &options));
    cr_expect_float_eq(at(scores, LAST - 1), 1.0 / WIDTH, 1e-12);
    GrB_free(&scores);
    OK(GrB_Vector_setElement_BOOL(options.sources, true, 0));
    FAILS_SAYING(GrB_INVALID_VALUE, "too many to count",
                 weft_betweenness(&scores, A, WEFT_DIRECTED, &options));
    GrB_free(&options.sources);
    GrB_free(&A);
}

Test(graph_cases, a_search_needs_no_place_for_each_vertex)
{
    GrB_Index far = (GrB_Index)1 << 50;
    GrB_Matrix A = GRAPH(GrB_INT8, 2 * far, {far, 3, 2}, {3, far + 1, 5});
    GrB_Vector levels, distances;
    OK(weft_bfs(&levels, NULL, A, WEFT_DIRECTED, far));
    OK(weft_shortest_paths(&distances, NULL, A, WEFT_DIRECTED, far, NULL));
    cr_assert(at(levels, far + 1) == 2 && at(distances, far + 1) == 7);
    GrB_free(&levels);
    GrB_free(&distances);
    GrB_free(&A);
}

/* The edge from 1 to 2 is lost beside the distance that it is added to. */
Test(graph_cases, a_tiny_weight_still_makes_a_path_longer)
{
    GrB_Matrix A = GRAPH(GrB_FP64, 4, {0, 1, 1}, {1, 2, 1e-30}, {2, 1, 1e-30}, {2, 3, 1});
    GrB_Vector scores;
    OK(weft_betweenness(&scores, A, WEFT_DIRECTED, &(weft_betweenness_options){.weighted = true}));
    cr_assert(at(scores, 1) == 2 && at(scores, 2) == 2);
    GrB_free(&scores);
    GrB_free(&A);
}

/* On a ring every source adds the same, so any sample gives the exact total. */
Test(graph_cases, sampled_betweenness_is_scaled_and_seeded)
{
    GrB_Matrix A = GRAPH(GrB_BOOL, 50, {49, 0, 1});
    for (GrB_Index i = 0; i < 49; i++)
        OK(GrB_Matrix_setElement_BOOL(A, true, i, i + 1));
    double first[3];
    for (uint64_t k = 0; k < 3; k++) {
        GrB_Vector scores;
        double total;
        weft_betweenness_options options = {.samples = 7, .seed = k % 2};
        OK(weft_betweenness(&scores, A, WEFT_DIRECTED, &options));
        OK(GrB_Vector_reduce_FP64(&total, NULL, GrB_PLUS_MONOID_FP64, scores, NULL));
        cr_assert_float_eq(total, 50 * 49 * 48 / 2.0, 1e-6);
        first[k] = at(scores, 0);
        GrB_free(&scores);
    }
    cr_assert(first[0] == first[2] && first[0] != first[1]);
    GrB_free(&A);
}

Test(graph_cases, bad_input_is_named)
{
    GrB_Vector v = NULL;
    GrB_Matrix wide;
    GrB_Matrix A = GRAPH(GrB_FP32, 3, {0, 1, NAN}, {1, 2, 1});
    OK(GrB_Matrix_new(&wide, GrB_BOOL, 2, 3));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "weft_components: the matrix is 2 x 3",
                 weft_components(&v, NULL, wide, WEFT_DIRECTED));
    FAILS_SAYING(GrB_INVALID_INDEX, "the source is 3", weft_bfs(&v, NULL, A, WEFT_DIRECTED, 3));
    FAILS_SAYING(GrB_INVALID_VALUE, "NaN",
                 weft_shortest_paths(&v, NULL, A, WEFT_DIRECTED, 2, NULL));
    FAILS_SAYING(
        GrB_INVALID_VALUE, "NaN",
        weft_pagerank(&v, NULL, A, WEFT_DIRECTED, &(weft_pagerank_options){.weighted = true}));
    FAILS_SAYING(GrB_INVALID_VALUE, "damping",
                 weft_pagerank(&v, NULL, A, WEFT_DIRECTED, &(weft_pagerank_options){.damping = 1}));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "pairs is 2 x 3",
                 weft_jaccard(&A, A, WEFT_DIRECTED, wide));
    GrB_Type pair;
    GrB_Matrix pairs;
    OK(GrB_Type_new(&pair, 2 * sizeof(double)));
    OK(GrB_Matrix_new(&pairs, pair, 2, 2));
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "weft_shortest_paths: a weight must be real",
                 weft_shortest_paths(&v, NULL, pairs, WEFT_DIRECTED, 0, NULL));
    GrB_free(&pairs);
    GrB_free(&pair);
    FAILS(GrB_NULL_POINTER, weft_bfs(NULL, NULL, A, WEFT_DIRECTED, 0));
    FAILS(GrB_NULL_POINTER, weft_core_numbers(&v, NULL, WEFT_DIRECTED));
    FAILS(GrB_DIMENSION_MISMATCH, weft_assume_symmetric(wide));
    cr_assert_null(v);
    GrB_free(&wide);
    GrB_free(&A);
}

Test(graph_cases, symmetry_is_assumed_only_until_a_change)
{
    GrB_Matrix A = GRAPH(GrB_FP64, 2, {0, 0, 1}, {0, 1, 2}, {1, 0, 2}, {1, 1, 3});
    GrB_Matrix T;
    double value;
    OK(GrB_Matrix_new(&T, GrB_FP64, 2, 2));
    OK(weft_assume_symmetric(A));
    OK(GrB_Matrix_setElement_FP64(A, 9, 0, 1));
    OK(GrB_Matrix_apply(T, NULL, NULL, GrB_IDENTITY_FP64, A, GrB_DESC_T0));
    OK(GrB_Matrix_extractElement_FP64(&value, T, 1, 0));
    cr_assert_eq(value, 9);
    GrB_free(&T);
    GrB_free(&A);
}

enum { ALGORITHMS = 17 };

static GrB_Info run_algorithm(int which, GrB_Vector *v, GrB_Matrix *C, GrB_Matrix A)
{
    weft_graph_kind kind = WEFT_DIRECTED;
    weft_centrality_options rough = {.weighted = true, .tolerance = 0.2};
    switch (which) {
    case 0:
        return weft_bfs(&v[0], &v[1], A, kind, 0);
    case 1:
        return weft_shortest_paths(&v[0], &v[1], A, kind, 0, NULL);
    case 2:
        return weft_pagerank(v, NULL, A, kind, &(weft_pagerank_options){.max_iterations = 2});
    case 3:
        return weft_betweenness(v, A, kind, &(weft_betweenness_options){.samples = 2});
    case 4:
        return weft_components(v, NULL, A, kind);
    case 5:
        return weft_strong_components(v, NULL, A, kind);
    case 6:
        return weft_label_propagation(v, NULL, A, kind);
    case 7:
        return weft_vertex_triangles(&v[0], &v[1], A, kind);
    case 8:
        return weft_core_numbers(v, A, kind);
    case 9:
        return weft_leiden(v, NULL, A, kind,
                           &(weft_leiden_options){.weighted = true, .iterations = 2});
    case 10:
        return weft_minimum_spanning_forest(C, A, kind);
    case 11:
        return weft_closeness(&v[0], &v[1], A, kind, NULL);
    case 12:
        return weft_edge_betweenness(C, A, kind, NULL);
    case 13:
        return weft_eigenvector_centrality(v, NULL, A, kind, &rough);
    case 14:
        return weft_katz_centrality(v, NULL, A, kind, &rough);
    case 15:
        return weft_hits(&v[0], &v[1], NULL, A, kind, &rough);
    default:
        return weft_k_truss(C, A, kind, 3);
    }
}

/* The suite's end checks that nothing has leaked. */
Test(graph_cases, running_out_of_memory_makes_nothing)
{
    on_one_path();
    GrB_Matrix A = GRAPH(GrB_FP64, 6, {0, 1, 1}, {1, 2, 2}, {2, 0, 3}, {4, 5, 1});
    for (int which = 0; which < ALGORITHMS; which++) {
        GrB_Info info = GrB_OUT_OF_MEMORY;
        for (int64_t allowed = 0; info != GrB_SUCCESS; allowed++) {
            GrB_Vector v[2] = {NULL, NULL};
            GrB_Matrix C = NULL;
            host_run_out_of_memory(allowed);
            info = run_algorithm(which, v, &C, A);
            host_run_out_of_memory(-1);
            cr_assert(info == GrB_SUCCESS || (info == GrB_OUT_OF_MEMORY && !v[0] && !v[1] && !C));
            GrB_free(&v[0]);
            GrB_free(&v[1]);
            GrB_free(&C);
        }
    }
    GrB_free(&A);
}

static void note_progress(void *context, const char *task, uint64_t done, uint64_t total)
{
    cr_assert(task[0] && done <= total);
    *(uint64_t *)context = done;
}

Test(graph_cases, progress_is_reported)
{
    GrB_Matrix A = GRAPH(GrB_BOOL, 4, {0, 1, 1}, {1, 2, 1});
    GrB_Vector levels;
    uint64_t reached = 0;
    OK(weft_set_progress_handler(note_progress, &reached));
    OK(weft_bfs(&levels, NULL, A, WEFT_DIRECTED, 0));
    cr_assert_eq(reached, 3);
    GrB_free(&levels);
    GrB_free(&A);
}
