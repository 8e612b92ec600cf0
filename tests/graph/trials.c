#include "graph/trials.h"

#include <math.h>

struct plain g;
struct plain simple;
uint64_t seed;
GrB_Matrix A;
weft_graph_kind kind;

void load(void)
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

void on_random_graphs(void (*check)(void), bool on_every_path)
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

void fetch(double *values, GrB_Vector *v)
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

void check_vertices(GrB_Vector *v, const double *expected, double tolerance)
{
    double found[MOST_VERTICES];
    fetch(found, v);
    for (int i = 0; i < g.n; i++)
        if (isnan(expected[i]) ? !isnan(found[i]) : !(fabs(found[i] - expected[i]) <= tolerance))
            cr_assert_fail("seed %d: vertex %d has %.12g, not %.12g", (int)seed, i, found[i],
                           expected[i]);
}

void check_row(GrB_Matrix C, int i, const double *expected, double tolerance)
{
    GrB_Vector row;
    OK(GrB_Vector_new(&row, GrB_FP64, (GrB_Index)g.n));
    OK(GrB_Col_extract(row, NULL, NULL, C, GrB_ALL, (GrB_Index)g.n, (GrB_Index)i, GrB_DESC_T0));
    check_vertices(&row, expected, tolerance);
}

void check_edges(GrB_Matrix *C, const struct plain *expected, double tolerance)
{
    GrB_Index rows[MOST_VERTICES * MOST_VERTICES];
    GrB_Index columns[COUNT_OF(rows)];
    double values[COUNT_OF(rows)];
    GrB_Index count = COUNT_OF(rows);
    OK(GrB_Matrix_extractTuples_FP64(rows, columns, values, &count, *C));
    for (GrB_Index k = 0; k < count; k++)
        if (!expected->edge[rows[k]][columns[k]] ||
            !(fabs(values[k] - expected->weight[rows[k]][columns[k]]) <= tolerance))
            cr_assert_fail("seed %d: the edge (%d, %d) has %.12g", (int)seed, (int)rows[k],
                           (int)columns[k], values[k]);
    for (int i = 0; i < g.n; i++)
        for (int j = 0; j < g.n; j++)
            count -= expected->edge[i][j];
    cr_assert_eq(count, 0, "seed %d", (int)seed);
    OK(GrB_free(C));
}
