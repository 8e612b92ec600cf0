/* Leiden and modularity, on graphs whose communities are known, and at sizes that reach each way of
 * tallying a row. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

WEFT_SUITE(leiden);

static GrB_Matrix new_graph(GrB_Index n)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_FP64, n, n));
    return A;
}

static void join(GrB_Matrix A, GrB_Index i, GrB_Index j, double weight)
{
    OK(GrB_Matrix_setElement_FP64(A, weight, i, j));
    OK(GrB_Matrix_setElement_FP64(A, weight, j, i));
}

/* The result is to be freed. */
static int64_t *communities(weft_leiden_report *report, GrB_Matrix A, weft_leiden_options options)
{
    GrB_Vector labels;
    GrB_Index n;
    OK(weft_leiden(&labels, report, A, WEFT_UNDIRECTED, &options));
    OK(GrB_Vector_size(&n, labels));
    int64_t *found = calloc(n + 1, sizeof *found);
    OK(GrB_Vector_extractTuples_INT64(NULL, found, &n, labels));
    GrB_free(&labels);
    return found;
}

enum { CLIQUES = 12, CLIQUE = 5, RING = CLIQUES * CLIQUE };

static GrB_Matrix ring_of_cliques(double inside, double between)
{
    GrB_Matrix A = new_graph(RING);
    for (GrB_Index i = 0; i < RING; i++)
        for (GrB_Index j = i - i % CLIQUE; j < i; j++)
            join(A, i, j, inside);
    for (GrB_Index i = 0; i < RING; i += CLIQUE)
        join(A, i, (i + RING - 1) % RING, between);
    return A;
}

Test(leiden, finds_a_ring_of_cliques_at_any_scale_of_weights)
{
    static const double scales[] = {1, 1e300, 0x1p-1070};
    for (size_t k = 0; k < COUNT_OF(scales); k++) {
        weft_leiden_report report;
        GrB_Matrix A = ring_of_cliques(scales[k], scales[k]);
        int64_t *labels =
            communities(&report, A, (weft_leiden_options){.weighted = k, .iterations = 2});
        for (int64_t i = 0; i < RING; i++)
            cr_assert_eq(labels[i], i - i % CLIQUE, "case %zu", k);
        cr_assert_eq(report.communities, CLIQUES);
        cr_assert_float_eq(report.modularity, 10.0 / 11 - 1.0 / CLIQUES, 1e-14);
        free(labels);
        GrB_free(&A);
    }
}

Test(leiden, follows_the_weights_and_the_resolution)
{
    weft_leiden_report report;
    GrB_Matrix A = ring_of_cliques(1, 1000);
    int64_t *labels =
        communities(&report, A, (weft_leiden_options){.weighted = true, .iterations = 1});
    cr_assert(labels[CLIQUE - 1] == labels[CLIQUE] && labels[CLIQUE - 1] != labels[0]);
    free(labels);
    free(communities(&report, A, (weft_leiden_options){.resolution = 1e-4, .iterations = 1}));
    cr_assert_eq(report.communities, 1);
    free(communities(&report, A, (weft_leiden_options){.resolution = 100, .iterations = 1}));
    cr_assert_eq(report.communities, RING);
    GrB_free(&A);
}

/* Vertex 0 has a row that a GPU's shared memory cannot hold, and vertex 1 one for a whole block. */
static GrB_Matrix groups_with_hubs(GrB_Index n)
{
    struct random random = {n};
    GrB_Matrix A = new_graph(n);
    for (GrB_Index i = 2; i < n; i++) {
        join(A, i, i / 20 * 20 + random_below(&random, 20), 1 + random_unit(&random));
        join(A, i, 0, random_unit(&random) / 8);
        if (i % 7 == 0)
            join(A, i, 1, 0.5);
    }
    return A;
}

Test(leiden, gives_one_result_on_every_back_end_and_thread_count)
{
    GrB_Index n = test_path() == PATH_STAND_IN ? 1600 : 40000;
    GrB_Matrix A = groups_with_hubs(n);
    weft_leiden_options options = {.weighted = true, .seed = 7, .iterations = 1 + !on_device()};
    weft_leiden_report report, again;
    int64_t *first = communities(&report, A, options);
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    for (int threads = 1; threads <= 3; threads += 2) {
        OK(GrB_Global_set_INT32(GrB_GLOBAL, threads, GxB_NTHREADS));
        int64_t *second = communities(&again, A, options);
        cr_assert(memcmp(first, second, n * sizeof *first) == 0, "%d threads", threads);
        cr_assert(again.modularity == report.modularity && report.modularity > 0.7);
        free(second);
    }
    options.seed++;
    int64_t *other = communities(&again, A, options);
    cr_assert(memcmp(first, other, n * sizeof *first) != 0);
    free(first);
    free(other);
    GrB_free(&A);
}

/* Each is the mean of eight runs of igraph 1.0's Leiden, with twelve iterations. */
Test(leiden, is_level_with_igraph_on_real_graphs)
{
    static const struct {
        const char *file;
        double modularity;
    } cases[] = {{"graphs/Wiki-Vote.txt.gz", 0.4286},
                 {"graphs/chameleon_edges.csv.gz", 0.6977},
                 {"graphs/facebook_combined.txt.gz", 0.8358},
                 {"graphs/road-euroroad.edges", 0.8875},
                 {"graphs/soc-sign-bitcoinotc.csv.gz", 0.5163},
                 {"graphs/twitter-256497288.edges.gz", 0.0743}};
    if (!few_tests() && test_path() != PATH_GPU)
        on_one_path();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        weft_input input;
        weft_leiden_report report;
        GrB_Matrix G;
        OK(weft_read(&input, data_path(cases[k].file),
                     &(weft_read_options){.ignore_weights = true}));
        OK(weft_simple_graph(&G, input.matrix, WEFT_DIRECTED));
        free(communities(&report, G, (weft_leiden_options){0}));
        cr_expect_gt(report.modularity, cases[k].modularity - 0.01, "%s", cases[k].file);
        GrB_free(&G);
        weft_input_free(&input);
    }
}

Test(leiden, names_bad_input)
{
    on_one_path();
    GrB_Vector labels = NULL;
    double modularity;
    GrB_Matrix A = new_graph(3);
    weft_leiden_options weighted = {.weighted = true};
    join(A, 0, 1, 1);
    OK(GrB_Matrix_setElement_FP64(A, -1, 1, 0));
    FAILS_SAYING(GrB_INVALID_VALUE, "weft_leiden: a weight is -1",
                 weft_leiden(&labels, NULL, A, WEFT_DIRECTED, &weighted));
    join(A, 0, 1, INFINITY);
    FAILS_SAYING(GrB_INVALID_VALUE, "infinite",
                 weft_leiden(&labels, NULL, A, WEFT_DIRECTED, &weighted));
    FAILS_SAYING(
        GrB_INVALID_VALUE, "the resolution is",
        weft_leiden(&labels, NULL, A, WEFT_DIRECTED, &(weft_leiden_options){.resolution = NAN}));
    cr_assert_null(labels);
    OK(GrB_Vector_new(&labels, GrB_FP64, 3));
    OK(GrB_Vector_setElement_FP64(labels, 2, 0));
    OK(GrB_Vector_setElement_FP64(labels, 2, 1));
    FAILS_SAYING(GrB_INVALID_VALUE, "only 2 have one",
                 weft_modularity(&modularity, labels, A, WEFT_DIRECTED, NULL));
    static const double strays[] = {3, 0.5, -1, NAN};
    for (size_t k = 0; k < COUNT_OF(strays); k++) {
        OK(GrB_Vector_setElement_FP64(labels, strays[k], 2));
        FAILS_SAYING(GrB_INVALID_VALUE, "label",
                     weft_modularity(&modularity, labels, A, WEFT_DIRECTED, NULL));
    }
    GrB_free(&labels);
    GrB_free(&A);
}
