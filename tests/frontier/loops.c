/* weft_frontier_loop, against a plain loop over a list of edges. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>

WEFT_SUITE(frontier);

struct graph {
    GrB_Index n;
    GrB_Index count;
    GrB_Index *from;
    GrB_Index *to;
    double *weights;
    GrB_Matrix A;
    GrB_Descriptor flags; /* with which A is the graph */
};

enum shape { SKEWED, CHAIN_WITH_A_BULGE, SHAPES };

/* The chain makes the GPU change to a few blocks, and its bulge to many again. */
static void draw_edge(struct graph *graph, struct random *random, enum shape shape, GrB_Index k)
{
    GrB_Index n = graph->n;
    GrB_Index chain = n < 40 ? n : 40;
    graph->from[k] = random_below(random, 1 + random_below(random, n));
    graph->to[k] = random_below(random, n);
    if (shape == CHAIN_WITH_A_BULGE && (k + 1 < chain || graph->from[k] < chain)) {
        graph->from[k] = k % chain;
        graph->to[k] = k % chain + 1 < chain ? k % chain + 1 : graph->to[k];
    }
    graph->weights[k] = (double)random_below(random, 20);
}

static struct graph graph_new(struct random *random, enum shape shape, GrB_Index n, GrB_Index count)
{
    struct graph graph = {n,
                          count,
                          malloc(8 * count),
                          malloc(8 * count),
                          malloc(8 * count),
                          NULL,
                          random_chance(random, 0.3) ? GrB_DESC_T1 : NULL};
    for (GrB_Index k = 0; k < count; k++)
        draw_edge(&graph, random, shape, k);
    GrB_Index *rows = graph.flags ? graph.to : graph.from;
    GrB_Index *columns = graph.flags ? graph.from : graph.to;
    OK(GrB_Matrix_new(&graph.A, GrB_FP64, n, n));
    OK(GrB_Matrix_build_FP64(graph.A, rows, columns, graph.weights, count, GrB_MIN_FP64));
    OK(GrB_Matrix_extractTuples_FP64(rows, columns, graph.weights, &graph.count, graph.A));
    return graph;
}

static void graph_free(struct graph *graph)
{
    OK(GrB_free(&graph->A));
    free(graph->from);
    free(graph->to);
    free(graph->weights);
}

enum kind { PARENTS, PATH_COUNTS, DISTANCES, KINDS };

/* By vertex; NaN or -1 where there is no entry. */
struct search {
    double *values;
    int64_t *steps;
    bool *frontier;
};

static struct search search_new(GrB_Index n)
{
    struct search search = {malloc(8 * n), malloc(8 * n), calloc(n, 1)};
    for (GrB_Index v = 0; v < n; v++) {
        search.values[v] = NAN;
        search.steps[v] = -1;
    }
    return search;
}

static void search_free(struct search *search)
{
    free(search->values);
    free(search->steps);
    free(search->frontier);
}

/* False if no vertex could make an offer. */
static bool take_plain_step(struct search *search, const struct graph *graph, enum kind kind,
                            double limit, int64_t step)
{
    struct search offers = search_new(graph->n);
    bool any = false;
    for (GrB_Index k = 0; k < graph->count; k++) {
        double value = search->values[graph->from[k]];
        double *sum = &offers.values[graph->to[k]];
        if (search->frontier[graph->from[k]] && value <= limit)
            *sum = kind == DISTANCES ? fmin(*sum, value + graph->weights[k])
                                     : value + (isnan(*sum) ? 0 : *sum);
    }
    for (GrB_Index v = 0; v < graph->n; v++) {
        bool offered = search->frontier[v] && search->values[v] <= limit;
        bool gains = isnan(search->values[v])
                         ? !isnan(offers.values[v])
                         : kind == DISTANCES && offers.values[v] < search->values[v];
        any |= offered;
        search->frontier[v] = gains || (search->frontier[v] && !offered);
        search->values[v] = gains ? offers.values[v] : search->values[v];
        search->steps[v] = gains ? step : search->steps[v];
    }
    search_free(&offers);
    return any;
}

struct vectors {
    GrB_Vector values;
    GrB_Vector steps;
    GrB_Vector frontier;
};

/* Vertex 0 and some others start. One more has a value but makes no offers, and one the reverse. */
static struct vectors seed(struct search *search, struct random *random, enum kind kind,
                           GrB_Index n)
{
    struct vectors vectors;
    OK(GrB_Vector_new(&vectors.values, kind == PARENTS ? GrB_INT64 : GrB_FP64, n));
    OK(GrB_Vector_new(&vectors.steps, GrB_INT64, n));
    OK(GrB_Vector_new(&vectors.frontier, GrB_BOOL, n));
    OK(GrB_Vector_setElement_BOOL(vectors.frontier, false, n - 1));
    for (GrB_Index k = 0, sources = 1 + random_below(random, 2); k <= sources; k++) {
        GrB_Index v = k ? n / 2 + k : 0;
        OK(GrB_Vector_setElement_FP64(vectors.values, search->values[v] = 1, v));
        OK(GrB_Vector_setElement_INT64(vectors.steps, search->steps[v] = 0, v));
        if ((search->frontier[v] = k < sources))
            OK(GrB_Vector_setElement_BOOL(vectors.frontier, true, v));
    }
    return vectors;
}

static void expect_same(struct vectors vectors, const struct search *search,
                        const struct graph *graph, enum kind kind, bool has_same_steps, int seed)
{
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    for (GrB_Index v = 0; v < graph->n; v++) {
        double value = NAN;
        int64_t step = -1;
        GrB_Vector_extractElement_FP64(&value, vectors.values, v);
        GrB_Vector_extractElement_INT64(&step, vectors.steps, v);
        bool waits = GxB_Vector_isStoredElement(vectors.frontier, v) == GrB_SUCCESS;
        bool is_right = isnan(search->values[v]) ? isnan(value) : value == search->values[v];
        if (kind == PARENTS && step > 0) {
            GrB_Index parent = (GrB_Index)value;
            is_right = search->steps[parent] == step - 1 &&
                       GxB_Matrix_isStoredElement(graph->A, graph->flags ? v : parent,
                                                  graph->flags ? parent : v) == GrB_SUCCESS;
        }
        if (!is_right || waits != search->frontier[v] ||
            (has_same_steps && step != search->steps[v]))
            cr_assert_fail("seed %d, vertex %d: %g at step %d, waiting %d; not %g, %d, %d", seed,
                           (int)v, value, (int)step, waits, search->values[v],
                           (int)search->steps[v], search->frontier[v]);
    }
    OK(weft_set_backend(on_device() ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU));
}

static GrB_Scalar scalar_of(double value)
{
    GrB_Scalar scalar;
    OK(GrB_Scalar_new(&scalar, GrB_FP64));
    OK(GrB_Scalar_setElement_FP64(scalar, value));
    return scalar;
}

/* Some searches are made in two calls. With a stride, the steps are the loop's own affair. */
static void check_search(const struct graph *graph, struct random *random, enum kind kind,
                         int number)
{
    const GrB_Semiring semirings[] = {GxB_ANY_SECONDI_INT64, GxB_PLUS_FIRST_FP64,
                                      GrB_MIN_PLUS_SEMIRING_FP64};
    struct search search = search_new(graph->n);
    struct vectors vectors = seed(&search, random, kind, graph->n);
    bool accumulates = kind == DISTANCES;
    double limit = accumulates && random_chance(random, 0.4) ? 25 : INFINITY;
    weft_frontier_options options = {accumulates, 0, (int64_t)random_below(random, 4),
                                     limit < INFINITY ? scalar_of(limit) : NULL,
                                     accumulates && random_chance(random, 0.6) ? scalar_of(2)
                                                                               : NULL};
    for (int64_t step = 0, call = options.most_steps ? 0 : 1; call < 2; call++) {
        OK(weft_frontier_loop(vectors.values, vectors.steps, vectors.frontier, semirings[kind],
                              graph->A, &options, graph->flags));
        cr_assert_eq(kernel_ran("frontier_loop"), on_device());
        while ((call || step < options.most_steps) &&
               take_plain_step(&search, graph, kind, limit, ++step))
            continue;
        if (call || !options.stride)
            expect_same(vectors, &search, graph, kind, !options.stride, number);
        options.first_step = step = options.most_steps;
        options.most_steps = 0;
    }
    OK(GrB_free(&options.limit));
    OK(GrB_free(&options.stride));
    OK(GrB_free(&vectors.values));
    OK(GrB_free(&vectors.steps));
    OK(GrB_free(&vectors.frontier));
    search_free(&search);
}

/* Searches are repeated on one graph, which earns it the transpose to pull from. */
Test(frontier, agrees_with_a_plain_loop)
{
    for (int number = 0; number < case_count(60, 10, 4, 40); number++) {
        struct random random = {(uint64_t)number};
        bool is_large = number % 10 < 2 && (test_path() == PATH_GPU || long_tests());
        GrB_Index n = is_large ? 60000 : 8 + random_below(&random, 300);
        struct graph graph = graph_new(&random, (enum shape)(number % SHAPES), n,
                                       n * (1 + random_below(&random, 12)) * (is_large ? 2 : 1));
        for (int round = 0; round < 7; round++)
            check_search(&graph, &random,
                         round < 5 && round != 1 ? PARENTS
                         : round == 1            ? PATH_COUNTS
                                                 : DISTANCES,
                         number);
        graph_free(&graph);
    }
}

Test(frontier, serves_a_graph_with_far_more_vertices_than_edges)
{
    const GrB_Index n = (GrB_Index)1 << 50;
    GrB_Matrix A;
    GrB_Vector values;
    GrB_Vector frontier;
    double last = 0;
    OK(GrB_Matrix_new(&A, GrB_FP64, n, n));
    OK(GrB_Vector_new(&values, GrB_FP64, n));
    OK(GrB_Vector_new(&frontier, GrB_BOOL, n));
    for (GrB_Index k = 0; k < 5; k++)
        OK(GrB_Matrix_setElement_FP64(A, 3, k << 40, (k + 1) << 40));
    OK(GrB_Vector_setElement_FP64(values, 0, 0));
    OK(GrB_Vector_setElement_BOOL(frontier, true, 0));
    OK(weft_frontier_loop(values, NULL, frontier, GrB_MIN_PLUS_SEMIRING_FP64, A,
                          &(weft_frontier_options){.accumulates = true}, NULL));
    OK(GrB_Vector_extractElement_FP64(&last, values, (GrB_Index)5 << 40));
    cr_expect_eq(last, 15);
    OK(GrB_free(&A));
    OK(GrB_free(&values));
    OK(GrB_free(&frontier));
}

Test(frontier, refuses_what_it_cannot_mean)
{
    on_one_path();
    GrB_Matrix A;
    GrB_Vector values;
    GrB_Vector flags;
    GrB_Semiring paths = GrB_MIN_PLUS_SEMIRING_FP64;
    weft_frontier_options masked = {.stride = scalar_of(1)};
    OK(GrB_Matrix_new(&A, GrB_FP64, 4, 4));
    OK(GrB_Vector_new(&values, GrB_FP64, 4));
    OK(GrB_Vector_new(&flags, GrB_BOOL, 4));
    FAILS_SAYING(GrB_INVALID_VALUE, "different",
                 weft_frontier_loop(values, NULL, values, paths, A, NULL, NULL));
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "must have GrB_FP64",
                 weft_frontier_loop(flags, NULL, values, paths, A, NULL, NULL));
    FAILS_SAYING(GrB_INVALID_VALUE, "accumulates",
                 weft_frontier_loop(values, NULL, flags, paths, A, &masked, NULL));
    OK(GrB_Matrix_resize(A, 4, 5));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "square",
                 weft_frontier_loop(values, NULL, flags, paths, A, NULL, NULL));
    OK(GrB_free(&masked.stride));
    OK(GrB_free(&A));
    OK(GrB_free(&values));
    OK(GrB_free(&flags));
}
