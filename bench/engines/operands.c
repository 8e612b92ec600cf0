/* Tuples into a GraphBLAS library and out again. Matrices are built, not handed over as arrays, so
 * that each library picks the format and the index width that it likes best. */
#include "engines/graphblas.h"

#include <stdlib.h>

struct loaded_matrix {
    int serial;
    GrB_Type type;
    GrB_Matrix matrix;
    struct loaded_matrix *next;
};

static bool build(struct graphblas *g, GrB_Matrix *A, const struct tuples *a, GrB_Type type)
{
    GrB_Index count = (GrB_Index)a->count;
    float *narrow = type == g->fp32 ? tuples_values(a, sizeof(float)) : NULL;
    bool built =
        CALL(g, matrix_new, A, type, (GrB_Index)a->height, (GrB_Index)a->width) &&
        (narrow ? CALL(g, matrix_build_fp32, *A, a->rows, a->columns, narrow, count, NULL)
                : CALL(g, matrix_build_fp64, *A, a->rows, a->columns, a->values, count, NULL)) &&
        CALL(g, matrix_wait, *A, GrB_MATERIALIZE);
    free(narrow);
    if (!built)
        g->matrix_free(A);
    return built;
}

bool matrix_recall(const struct graphblas *g, GrB_Matrix *A, const struct tuples *a, GrB_Type type)
{
    for (const struct loaded_matrix *loaded = g->loaded; loaded; loaded = loaded->next) {
        if (loaded->serial == a->serial && loaded->type == type) {
            *A = loaded->matrix;
            return true;
        }
    }
    return false;
}

bool matrix_load(struct graphblas *g, GrB_Matrix *A, const struct tuples *a, GrB_Type type)
{
    if (matrix_recall(g, A, a, type))
        return true;
    if (!build(g, A, a, type))
        return false;
    struct loaded_matrix *loaded = allocate(1, sizeof *loaded);
    *loaded = (struct loaded_matrix){a->serial, type, *A, g->loaded};
    g->loaded = loaded;
    return true;
}

static bool is_read(const struct graphblas *g, const struct loaded_matrix *loaded,
                    const struct problem *problem)
{
    if (!problem || problem->workload == BUILD)
        return false;
    GrB_Type real = problem->semiring == PLUS_TIMES_FP64 ? g->fp64 : g->fp32;
    GrB_Type whole = problem->workload == SHORTEST_PATHS ? g->int32 : g->boolean;
    return loaded->type == (is_graph_algorithm(problem->workload) ? whole : real) &&
           (loaded->serial == problem->a->serial || loaded->serial == problem->b->serial ||
            loaded->serial == problem->mask->serial);
}

void matrices_unload(struct graphblas *g, const struct problem *kept)
{
    for (struct loaded_matrix **link = &g->loaded; *link;) {
        struct loaded_matrix *loaded = *link;
        if (is_read(g, loaded, kept)) {
            link = &loaded->next;
            continue;
        }
        *link = loaded->next;
        g->matrix_free(&loaded->matrix);
        free(loaded);
    }
}

bool matrix_tuples(struct graphblas *g, struct tuples *tuples, GrB_Matrix A)
{
    GrB_Index height, width, count;
    if (!CALL(g, matrix_nrows, &height, A) || !CALL(g, matrix_ncols, &width, A) ||
        !CALL(g, matrix_nvals, &count, A))
        return false;
    *tuples = tuples_new((int64_t)height, (int64_t)width, (int64_t)count);
    return CALL(g, matrix_extract, tuples->rows, tuples->columns, tuples->values, &count, A);
}

bool vector_tuples(struct graphblas *g, struct tuples *tuples, GrB_Vector v, int64_t size)
{
    GrB_Index count;
    if (!CALL(g, vector_nvals, &count, v))
        return false;
    *tuples = tuples_new(size, 1, (int64_t)count);
    return CALL(g, vector_extract, tuples->rows, tuples->values, &count, v);
}
