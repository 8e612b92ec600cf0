/* Chains of calls, loops and threads, and products of halves. These have targets of their own, and
 * no peer. Their names give their sizes at the full scale; at a lesser one the inputs shrink. */
#include "everyday.h"

#include <pthread.h>
#include <weft.h>

enum { MOST_THREADS = 16, SEARCHES = 256, ITERATIONS = 20 };

static void new_ramps(GrB_Vector *vectors, int count, GrB_Index size)
{
    for (int k = 0; k < count; k++)
        vectors[k] = (GrB_Vector)new_ramp(GrB_FP64, size, 1);
}

static void free_vectors(GrB_Vector *vectors, int count)
{
    for (int k = 0; k < count; k++)
        OK(GrB_Vector_free(&vectors[k]));
}

static double dot(GrB_Vector products, GrB_Vector u, GrB_Vector v)
{
    double sum;
    OK(GrB_Vector_eWiseMult_BinaryOp(products, NULL, NULL, GrB_TIMES_FP64, u, v, NULL));
    OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, products, NULL));
    return sum;
}

static void add_multiple(GrB_Vector w, double factor, GrB_Vector u)
{
    OK(GrB_Vector_apply_BinaryOp1st_FP64(w, NULL, GrB_PLUS_FP64, GrB_TIMES_FP64, factor, u, NULL));
}

/* An iteration is nine calls. Each run starts again, or the residual would underflow. */
static void time_conjugate_gradients(const char *name, int side)
{
    enum { B, X, RESIDUAL, DIRECTION, IMAGE, PRODUCTS, VECTORS };
    GrB_Matrix A = NULL;
    GrB_Vector v[VECTORS] = {0};
    double first_norm = 0;
    ROW(name) {
        if (!A) {
            A = generated("lap3d", side, 3);
            new_ramps(v, VECTORS, height_of(A));
            first_norm = dot(v[PRODUCTS], v[B], v[B]);
        }
        double norm = first_norm;
        for (int k = RESIDUAL; k <= DIRECTION; k++)
            OK(GrB_Vector_apply(v[k], NULL, NULL, GrB_IDENTITY_FP64, v[B], NULL));
        for (int k = 0; k < ITERATIONS; k++) {
            OK(GrB_mxv(v[IMAGE], NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, v[DIRECTION], NULL));
            double step = norm / dot(v[PRODUCTS], v[DIRECTION], v[IMAGE]);
            add_multiple(v[X], step, v[DIRECTION]);
            add_multiple(v[RESIDUAL], -step, v[IMAGE]);
            double before = norm;
            norm = dot(v[PRODUCTS], v[RESIDUAL], v[RESIDUAL]);
            OK(GrB_Vector_apply_BinaryOp1st_FP64(v[DIRECTION], NULL, NULL, GrB_TIMES_FP64,
                                                 norm / before, v[DIRECTION], NULL));
            OK(GrB_Vector_eWiseAdd_BinaryOp(v[DIRECTION], NULL, NULL, GrB_PLUS_FP64, v[DIRECTION],
                                            v[RESIDUAL], NULL));
        }
        OK(GrB_Vector_wait(v[X], GrB_MATERIALIZE));
    }
    OK(GrB_Matrix_free(&A));
    free_vectors(v, VECTORS);
}

/* The sum of |2 (a b + c)|. */
static void time_entrywise_chain(void)
{
    enum { A, B, C, W, VECTORS, LENGTH_OVER_N = 32 };
    GrB_Vector v[VECTORS] = {0};
    double sum;
    ROW("chain/entrywise") {
        if (!v[A])
            new_ramps(v, VECTORS, LENGTH_OVER_N * n);
        OK(GrB_Vector_eWiseMult_BinaryOp(v[W], NULL, NULL, GrB_TIMES_FP64, v[A], v[B], NULL));
        OK(GrB_Vector_eWiseAdd_BinaryOp(v[W], NULL, NULL, GrB_PLUS_FP64, v[W], v[C], NULL));
        OK(GrB_Vector_apply_BinaryOp2nd_FP64(v[W], NULL, NULL, GrB_TIMES_FP64, v[W], 2, NULL));
        OK(GrB_Vector_apply(v[W], NULL, NULL, GrB_ABS_FP64, v[W], NULL));
        OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, v[W], NULL));
        note(sum);
    }
    free_vectors(v, VECTORS);
}

struct searcher {
    pthread_t thread;
    GrB_Matrix graph;
    GrB_Index first_source;
    GrB_Index searches;
    double sum_of_levels;
};

static void *search(void *context)
{
    struct searcher *searcher = context;
    for (GrB_Index k = 0; k < searcher->searches; k++) {
        GrB_Vector levels;
        GrB_Index source = (searcher->first_source + k) % height_of(searcher->graph);
        OK(weft_bfs(&levels, NULL, searcher->graph, WEFT_UNDIRECTED, source));
        OK(GrB_Vector_reduce_FP64(&searcher->sum_of_levels, GrB_PLUS_FP64, GrB_PLUS_MONOID_FP64,
                                  levels, NULL));
        OK(GrB_Vector_free(&levels));
    }
    return NULL;
}

static void time_grid_search(void)
{
    struct searcher searcher = {.searches = 1};
    ROW("chain/search-grid2d:2048") {
        if (!searcher.graph)
            searcher.graph = generated("grid2d", 2048, 2);
        search(&searcher);
        note(searcher.sum_of_levels);
    }
    OK(GrB_Matrix_free(&searcher.graph));
}

static void time_searches(const char *name, int threads)
{
    GrB_Matrix graph = NULL;
    struct searcher searchers[MOST_THREADS];
    GrB_Index each = SEARCHES / (GrB_Index)threads;
    ROW(name) {
        graph = graph ? graph : generated("urand", 18, 0);
        for (int k = 0; k < threads; k++) {
            searchers[k] = (struct searcher){
                .graph = graph, .first_source = (GrB_Index)k * each, .searches = each};
            OK(pthread_create(&searchers[k].thread, NULL, search, &searchers[k]) ? GrB_PANIC
                                                                                 : GrB_SUCCESS);
        }
        for (int k = 0; k < threads; k++) {
            pthread_join(searchers[k].thread, NULL);
            note(searchers[k].sum_of_levels);
        }
    }
    OK(GrB_Matrix_free(&graph));
}

static void time_sparse_by_dense(const char *name, GrB_Type type, GrB_Index width)
{
    GrB_Matrix A = NULL;
    GrB_Matrix B = NULL;
    GrB_Matrix C = NULL;
    ROW(name) {
        if (!A) {
            A = with_column_ramp(generated("kron", 20, 0), type);
            GrB_Index size = height_of(A);
            OK(GrB_Matrix_new(&C, type, size, width));
            B = new_ramp(type, size, width);
        }
        OK(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, A, B, NULL));
        OK(GrB_Matrix_wait(C, GrB_MATERIALIZE));
    }
    OK(GrB_Matrix_free(&A));
    OK(GrB_Matrix_free(&B));
    OK(GrB_Matrix_free(&C));
}

void time_chains(void)
{
    time_conjugate_gradients("chain/cg-lap3d:32 x20", 32);
    time_conjugate_gradients("chain/cg-lap3d:160 x20", 160);
    time_entrywise_chain();
    time_grid_search();
    time_searches("chain/searches-on-1-thread x256", 1);
    time_searches("chain/searches-on-16-threads x256", MOST_THREADS);
    time_sparse_by_dense("half/fp16-by-32", WEFT_FP16, 32);
    time_sparse_by_dense("half/fp16-by-128", WEFT_FP16, 128);
    time_sparse_by_dense("half/bf16-by-128", WEFT_BF16, 128);
}
