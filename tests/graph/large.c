/* Graphs that are too large for the plain code: long chains, whose results have closed forms, and
 * those on which an algorithm changes its method. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

WEFT_SUITE(large_graphs);

/* Edge k joins order(k) to order(k + 1), and weighs 2. A stride other than 1 shuffles the order. */
static GrB_Matrix chain(GrB_Index n, GrB_Index stride)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_FP64, n, n));
    for (GrB_Index k = 0; k + 1 < n; k++)
        OK(GrB_Matrix_setElement_FP64(A, 2, k * stride % n, (k + 1) * stride % n));
    return A;
}

static double at(GrB_Vector v, GrB_Index i)
{
    double value;
    OK(GrB_Vector_extractElement_FP64(&value, v, i));
    return value;
}

/* A prime. */
static GrB_Index chain_length(void)
{
    return test_path() == PATH_STAND_IN ? 1009 : 200003;
}

Test(large_graphs, a_chain_has_its_components)
{
    GrB_Index n = chain_length();
    for (GrB_Index stride = 1; stride < n; stride += n / 3 * 2) {
        GrB_Matrix A = chain(n, stride);
        GrB_Vector labels;
        GrB_Index count;
        OK(weft_components(&labels, &count, A, WEFT_DIRECTED));
        check_ran_on_path();
        cr_assert(count == 1 && at(labels, n - 1) == 0);
        GrB_free(&labels);
        OK(GrB_Matrix_setElement_FP64(A, 1, n / 2 * stride % n, 0));
        OK(weft_strong_components(&labels, &count, A, WEFT_DIRECTED));
        check_ran_on_path();
        GrB_Index beyond = (n / 2 + 1) * stride % n;
        cr_assert(count == n - n / 2 && at(labels, stride) == 0 &&
                  at(labels, beyond) == (double)beyond);
        GrB_free(&labels);
        GrB_free(&A);
    }
}

Test(large_graphs, a_search_follows_a_chain_to_its_target)
{
    on_one_path();
    GrB_Index n = chain_length();
    GrB_Matrix A = chain(n, 7);
    for (int weighted = 0; weighted < 2; weighted++) {
        weft_traversal_options options = {
            .weighted = weighted, .has_target = true, .target = (n - 5) * 7 % n};
        GrB_Vector lengths, parents, path;
        GrB_Index count;
        OK(weft_traverse(&lengths, &parents, A, WEFT_DIRECTED, (GrB_Index[]){70, 0}, 2, &options));
        OK(GrB_Vector_nvals(&count, lengths));
        cr_assert(count == n - 4 &&
                  at(lengths, options.target) == (double)(n - 15) * (1 + weighted));
        OK(weft_path_to(&path, parents, options.target));
        OK(GrB_Vector_size(&count, path));
        cr_assert(count == n - 14 && at(path, 0) == 70 && at(path, 1) == 77);
        GrB_free(&path);
        OK(GrB_Vector_setElement_INT64(parents, 77, 70));
        FAILS_SAYING(GrB_INVALID_VALUE, "lead to no source",
                     weft_path_to(&path, parents, options.target));
        GrB_free(&lengths);
        GrB_free(&parents);
    }
    GrB_free(&A);
}

Test(large_graphs, a_chain_has_a_sine_for_its_eigenvector)
{
    enum { N = 3000 };
    on_one_path();
    GrB_Matrix A = chain(N, 1);
    GrB_Vector scores = NULL;
    weft_centrality_report report;
    FAILS_SAYING(GrB_INVALID_VALUE, "no cycle",
                 weft_eigenvector_centrality(&scores, NULL, A, WEFT_DIRECTED, NULL));
    OK(GrB_Matrix_eWiseAdd_BinaryOp(A, NULL, NULL, GrB_MAX_FP64, A, A, GrB_DESC_T1));
    FAILS_SAYING(GrB_INVALID_VALUE, "did not converge in 50 iterations",
                 weft_eigenvector_centrality(&scores, NULL, A, WEFT_DIRECTED,
                                             &(weft_centrality_options){.max_iterations = 50}));
    cr_assert_null(scores);
    OK(weft_eigenvector_centrality(&scores, &report, A, WEFT_DIRECTED,
                                   &(weft_centrality_options){.weighted = true}));
    cr_assert_float_eq(report.eigenvalue, 4 * cos(M_PI / (N + 1)), 1e-12);
    for (GrB_Index i = 0; i < N; i++)
        cr_assert_float_eq(at(scores, i),
                           sqrt(2.0 / (N + 1)) * sin(M_PI * (double)(i + 1) / (N + 1)), 1e-9);
    GrB_free(&scores);
    GrB_free(&A);
}

/* A loop of 1 feeds one of 0.999, which feeds a sink. Plain powers would take 28,000 steps. */
Test(large_graphs, a_directed_eigenvector_is_found_across_a_narrow_gap)
{
    on_one_path();
    const double expected[] = {1, 4, 8};
    GrB_Matrix A;
    GrB_Vector scores;
    weft_centrality_report report;
    OK(GrB_Matrix_new(&A, GrB_FP64, 3, 3));
    OK(GrB_Matrix_build_FP64(A, (GrB_Index[]){0, 0, 1, 1}, (GrB_Index[]){0, 1, 1, 2},
                             (double[]){1, 0.004, 0.999, 2}, 4, NULL));
    OK(weft_eigenvector_centrality(&scores, &report, A, WEFT_DIRECTED,
                                   &(weft_centrality_options){.weighted = true}));
    cr_assert_lt(report.iterations, 500);
    cr_assert_float_eq(report.eigenvalue, 1, 1e-9);
    for (GrB_Index i = 0; i < 3; i++)
        cr_assert_float_eq(at(scores, i), expected[i] / 9, 1e-7);
    GrB_free(&scores);
    GrB_free(&A);
}

/* Vertex i has the parent (i - 1) / 2, and is 1 to d edges below the d others that reach it. There
 * are enough sources to fill every bit of a team's word. */
Test(large_graphs, a_tree_has_its_closeness)
{
    GrB_Index n = test_path() == PATH_STAND_IN ? 600 : 40000;
    GrB_Matrix A;
    GrB_Vector closeness;
    OK(GrB_Matrix_new(&A, GrB_BOOL, n, n));
    for (GrB_Index i = 1; i < n; i++)
        OK(GrB_Matrix_setElement_BOOL(A, true, (i - 1) / 2, i));
    OK(weft_closeness(&closeness, NULL, A, WEFT_DIRECTED, NULL));
    for (GrB_Index i = 0; i < n; i++) {
        double d = floor(log2((double)i + 1));
        cr_assert_float_eq(at(closeness, i), 2 / (d + 1) * d / (double)(n - 1), 1e-16);
    }
    GrB_free(&closeness);
    GrB_free(&A);
}

static double greatest_difference(GrB_Vector a, GrB_Vector b)
{
    double greatest;
    OK(GrB_Vector_eWiseAdd_BinaryOp(b, NULL, NULL, GrB_MINUS_FP64, a, b, NULL));
    OK(GrB_Vector_apply(b, NULL, NULL, GrB_ABS_FP64, b, NULL));
    OK(GrB_Vector_reduce_FP64(&greatest, NULL, GrB_MAX_MONOID_FP64, b, NULL));
    GrB_free(&b);
    return greatest;
}

static void check_same_entries(GrB_Vector a, GrB_Vector b)
{
    GrB_Index counts[2];
    OK(GrB_Vector_nvals(&counts[0], a));
    OK(GrB_Vector_nvals(&counts[1], b));
    cr_assert(counts[0] == counts[1] && counts[0] > 2);
    cr_assert_eq(greatest_difference(a, b), 0);
}

/* This graph is large enough for the frontier loop, and shallow enough for it to finish. With
 * weights of 1, both kinds of search must give the whole one's nearest vertices. */
Test(large_graphs, a_wide_search_stops_at_its_target_or_limit)
{
    GrB_Matrix A;
    GrB_Vector all, near, lengths, parents;
    GrB_Index sources[] = {5, 900};
    GrB_Index target = 0;
    if (test_path() != PATH_GPU)
        on_one_path();
    OK(weft_generate(&A, "urand:14", 1));
    OK(GrB_Global_set_INT32(GrB_GLOBAL, 4, GxB_NTHREADS));
    OK(weft_traverse(&all, NULL, A, WEFT_UNDIRECTED, sources, 2, NULL));
    while (at(all, target) != 2)
        target++;
    OK(GrB_Vector_dup(&near, all));
    OK(GrB_Vector_select_INT64(near, NULL, NULL, GrB_VALUELE_INT64, all, 2, NULL));
    for (int k = 0; k < 4; k++) {
        weft_traversal_options options = {k & 1, k & 2, !(k & 2), 2.5, target, 0};
        OK(weft_traverse(&lengths, &parents, A, WEFT_UNDIRECTED, sources, 2, &options));
        cr_assert(!kernel_ran("search_alone"));
        check_same_entries(near, lengths);
        cr_assert_eq(at(all, (GrB_Index)at(parents, target)), 1);
        OK(GrB_Vector_eWiseAdd_BinaryOp(parents, NULL, NULL, GrB_SECOND_INT64, parents, near,
                                        NULL));
        check_same_entries(near, parents);
    }
    GrB_free(&all);
    GrB_free(&near);
    GrB_free(&A);
}

/* Unweighted, the first takes the products, and the second starts with them and gives up. */
Test(large_graphs, betweenness_from_few_sources_is_the_same_by_products)
{
    static const char *const recipes[] = {"kron:16", "lap3d:40"};
    if (test_path() != PATH_GPU)
        on_one_path();
    for (size_t k = 0; k < COUNT_OF(recipes); k++) {
        GrB_Matrix A;
        GrB_Vector plain, weighted;
        weft_betweenness_options options = {.samples = 3, .normalized = true};
        OK(weft_generate(&A, recipes[k], 1));
        OK(GrB_Matrix_apply(A, NULL, NULL, GxB_ONE_FP64, A, NULL));
        OK(weft_betweenness(&plain, A, WEFT_UNDIRECTED, &options));
        options.weighted = true;
        OK(weft_betweenness(&weighted, A, WEFT_UNDIRECTED, &options));
        cr_assert_lt(greatest_difference(plain, weighted), 1e-13, "%s", recipes[k]);
        GrB_free(&plain);
        GrB_free(&A);
    }
}

Test(large_graphs, betweenness_has_the_same_bits_on_any_number_of_threads)
{
    GrB_Matrix A;
    GrB_Vector scores[2];
    on_one_path();
    OK(weft_generate(&A, "grid2d:30", 1));
    for (int k = 0; k < 2; k++) {
        OK(GrB_Global_set_INT32(GrB_GLOBAL, 1 + 2 * k, GxB_NTHREADS));
        OK(weft_betweenness(&scores[k], A, WEFT_UNDIRECTED, NULL));
    }
    cr_assert_eq(greatest_difference(scores[0], scores[1]), 0);
    GrB_free(&scores[0]);
    GrB_free(&A);
}
