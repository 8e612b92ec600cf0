/* The calls that LAGraph's algorithms make, for Weft and SuiteSparse alike. LAGraph itself is not
 * packaged. Its components also sample the edges in plain C first, and its search also counts the
 * frontier's edges before it pulls; both are left out here. */
#include "engines/graphs.h"

#include <stdlib.h>

/* A search pulls once its frontier holds more than one vertex in PULL_DIVISOR. The delta is the one
 * that the GAP benchmark has for these graphs. */
enum { PULL_DIVISOR = 512, DELTA = 2, DEGREE_SAMPLES = 1000, DENSE = GxB_BITMAP + GxB_FULL };

#define DO(function, ...)                    \
    do {                                     \
        if (!CALL(g, function, __VA_ARGS__)) \
            return false;                    \
    } while (0)

#define NEW_VECTOR(v, type, formats)                             \
    do {                                                         \
        DO(vector_new, &(v), type, t->n);                        \
        DO(vector_set_option, v, formats, GxB_SPARSITY_CONTROL); \
    } while (0)

static bool search(struct graphblas *g, struct graph_trial *t, bool parents)
{
    GrB_Semiring semiring = parents ? g->any_secondi : g->any_pair;
    NEW_VECTOR(t->result, g->int32, DENSE);
    NEW_VECTOR(t->vectors[0], parents ? g->int32 : g->boolean, GxB_SPARSE);
    GrB_Vector seen = t->result;
    GrB_Vector q = t->vectors[0];
    DO(vector_set_element, q, (int64_t)t->sources[0], t->sources[0]);
    GrB_Index count = 1;
    for (int32_t level = 0; count; level++) {
        bool pull = count > t->n / PULL_DIVISOR;
        if (parents)
            DO(vector_copy, seen, q, NULL, q, g->all, t->n, g->structural);
        else
            DO(vector_assign, seen, q, NULL, level, g->all, t->n, g->structural);
        DO(vector_set_option, q, pull ? GxB_BITMAP : GxB_SPARSE, GxB_SPARSITY_CONTROL);
        if (pull)
            DO(mxv, q, seen, NULL, semiring, t->A, q, g->complemented);
        else
            DO(vxm, q, seen, NULL, semiring, q, t->A, g->complemented);
        DO(vector_nvals, &count, q);
    }
    return true;
}

/* The GAP benchmark's form lets the sinks' scores leak away. To confirm Weft's own function, they
 * are shared out. */
static bool rank(struct graphblas *g, struct graph_trial *t)
{
    NEW_VECTOR(t->result, g->fp32, GxB_AUTO_SPARSITY);
    for (int k = 0; k < 3; k++)
        NEW_VECTOR(t->vectors[k], g->fp32, GxB_AUTO_SPARSITY);
    GrB_Vector w = t->vectors[1];
    GrB_Vector d = t->vectors[2];
    double n = (double)t->n;
    DO(vector_fill, t->result, NULL, NULL, 1 / n, g->all, t->n, NULL);
    DO(vector_fill, d, NULL, NULL, 1 / DAMPING, g->all, t->n, NULL);
    DO(vector_scale, d, NULL, g->max, g->divide, t->degrees, DAMPING, NULL);
    for (int iteration = 0; iteration < PAGERANK_ITERATIONS; iteration++) {
        GrB_Vector old = t->result;
        GrB_Vector r = t->result = t->vectors[0];
        t->vectors[0] = old;
        double sunk = 0;
        double change;
        if (t->problem.by_weft_function) {
            DO(vector_copy, w, t->degrees, NULL, old, g->all, t->n, g->complemented);
            DO(vector_reduce, &sunk, NULL, g->sum_fp64, w, NULL);
        }
        DO(vector_multiply, w, NULL, NULL, g->divide, old, d, NULL);
        DO(vector_fill, r, NULL, NULL, (1 - DAMPING + DAMPING * sunk) / n, g->all, t->n, NULL);
        DO(mxv, r, NULL, g->plus, g->plus_second, t->A, w, NULL);
        DO(vector_copy, old, NULL, g->minus, r, g->all, t->n, NULL);
        DO(vector_apply, old, NULL, NULL, g->abs, old, NULL);
        DO(vector_reduce, &change, NULL, g->sum, old, NULL);
    }
    return true;
}

enum { BUCKET, OFFERS, GAINS, SETTLED, WAITING, NOTHING, PATH_VECTORS };

static bool relax_light_edges(struct graphblas *g, struct graph_trial *t, int32_t bound)
{
    GrB_Vector *v = t->vectors;
    GrB_Index count;
    DO(vector_nvals, &count, v[BUCKET]);
    while (count) {
        DO(vxm, v[OFFERS], NULL, NULL, g->min_plus_int32, v[BUCKET], t->matrices[0], NULL);
        DO(vector_assign, v[SETTLED], v[BUCKET], NULL, true, g->all, t->n, g->structural);
        DO(vector_nvals, &count, v[OFFERS]);
        if (!count)
            break;
        DO(vector_multiply, v[GAINS], NULL, NULL, g->less, v[OFFERS], t->result, NULL);
        DO(vector_select, v[GAINS], NULL, NULL, g->differs_from, v[GAINS], 0, NULL);
        DO(vector_nvals, &count, v[GAINS]);
        if (!count)
            break;
        DO(vector_assign, v[WAITING], v[GAINS], NULL, true, g->all, t->n, g->structural);
        DO(vector_clear, v[BUCKET]);
        DO(vector_select, v[BUCKET], v[GAINS], NULL, g->below, v[OFFERS], bound, g->structural);
        DO(vector_copy, t->result, v[GAINS], NULL, v[OFFERS], g->all, t->n, g->structural);
        DO(vector_nvals, &count, v[BUCKET]);
    }
    return true;
}

static bool relax_heavy_edges(struct graphblas *g, struct graph_trial *t)
{
    GrB_Vector *v = t->vectors;
    DO(vector_clear, v[BUCKET]);
    DO(vector_copy, v[BUCKET], v[SETTLED], NULL, t->result, g->all, t->n, g->structural);
    DO(vxm, v[OFFERS], NULL, NULL, g->min_plus_int32, v[BUCKET], t->matrices[1], NULL);
    DO(vector_multiply, v[GAINS], NULL, NULL, g->less, v[OFFERS], t->result, NULL);
    DO(vector_copy, t->result, v[GAINS], NULL, v[OFFERS], g->all, t->n, NULL);
    DO(vector_assign, v[WAITING], v[GAINS], NULL, true, g->all, t->n, NULL);
    DO(vector_copy, v[WAITING], v[SETTLED], NULL, v[NOTHING], g->all, t->n, g->structural);
    DO(vector_clear, v[SETTLED]);
    return true;
}

static bool find_paths(struct graphblas *g, struct graph_trial *t)
{
    GrB_Vector *v = t->vectors;
    NEW_VECTOR(t->result, g->int32, GxB_BITMAP);
    for (int k = 0; k < PATH_VECTORS; k++)
        NEW_VECTOR(v[k], k <= OFFERS ? g->int32 : g->boolean,
                   k == WAITING ? GxB_BITMAP : GxB_SPARSE);
    DO(vector_assign, t->result, NULL, NULL, INT32_MAX, g->all, t->n, NULL);
    DO(vector_set_element, t->result, 0, t->sources[0]);
    DO(vector_set_element, v[WAITING], true, t->sources[0]);
    for (int k = 0; k < 2; k++) {
        DO(matrix_new, &t->matrices[k], g->int32, t->n, t->n);
        DO(matrix_select_int32, t->matrices[k], NULL, NULL, k ? g->above : g->below, t->A,
           DELTA + 1 - k, NULL);
    }
    GrB_Index waiting = 1;
    for (int32_t bound = DELTA; waiting; bound += DELTA) {
        DO(vector_clear, v[BUCKET]);
        DO(vector_copy, v[BUCKET], v[WAITING], NULL, t->result, g->all, t->n, NULL);
        DO(vector_select, v[BUCKET], NULL, NULL, g->below, v[BUCKET], bound, NULL);
        if (!relax_light_edges(g, t, bound) || !relax_heavy_edges(g, t))
            return false;
        DO(vector_nvals, &waiting, v[WAITING]);
    }
    return true;
}

/* A matrix with an entry in each column, at the vertex's parent, is lent these for a product. */
struct parent_arrays {
    GrB_Index *starts;
    GrB_Index *parents;
    void *value;
    GrB_Index bytes[3];
};

static bool hook_until_settled(struct graphblas *g, struct graph_trial *t, struct parent_arrays *p)
{
    GrB_Vector parents = t->result;
    GrB_Vector least = t->vectors[0];
    GrB_Vector differs = t->vectors[3];
    GrB_Matrix P = t->matrices[0];
    GrB_Index count = t->n;
    bool iso, jumbled;
    double changed = 1;
    for (int round = 0; changed != 0; round++) {
        GrB_Vector before = t->vectors[1 + round % 2];
        GrB_Vector after = t->vectors[2 - round % 2];
        DO(mxv, least, NULL, g->min, g->min_second, t->A, before, NULL);
        DO(matrix_pack_columns, P, &p->starts, &p->parents, &p->value, p->bytes[0], p->bytes[1],
           p->bytes[2], true, false, NULL);
        DO(mxv, parents, NULL, g->min, g->min_second, P, least, NULL);
        DO(matrix_unpack_columns, P, &p->starts, &p->parents, &p->value, &p->bytes[0], &p->bytes[1],
           &p->bytes[2], &iso, &jumbled, NULL);
        DO(vector_add, parents, NULL, g->min, g->min, least, before, NULL);
        DO(vector_extract_indices, NULL, p->parents, &count, parents);
        DO(vector_gather, after, NULL, NULL, parents, p->parents, t->n, NULL);
        DO(vector_multiply, differs, NULL, NULL, g->differ, after, before, NULL);
        DO(vector_reduce, &changed, NULL, g->any_true, differs, NULL);
    }
    return true;
}

static bool find_components(struct graphblas *g, struct graph_trial *t)
{
    NEW_VECTOR(t->result, g->int32, GxB_AUTO_SPARSITY);
    DO(vector_assign, t->result, NULL, NULL, 0, g->all, t->n, NULL);
    DO(vector_apply_index, t->result, NULL, NULL, g->row_index, t->result, 0, NULL);
    for (int k = 0; k < 3; k++)
        DO(vector_dup, &t->vectors[k], t->result);
    NEW_VECTOR(t->vectors[3], g->boolean, GxB_AUTO_SPARSITY);
    DO(matrix_new, &t->matrices[0], g->boolean, t->n, t->n);
    size_t bytes = (t->n + 1) * sizeof(GrB_Index);
    struct parent_arrays p = {graphblas_allocate(bytes),
                              graphblas_allocate(bytes),
                              graphblas_allocate(1),
                              {bytes, bytes, 1}};
    bool allocated = p.starts && p.parents && p.value;
    for (GrB_Index k = 0; allocated && k <= t->n; k++) {
        p.starts[k] = p.parents[k] = k;
        *(bool *)p.value = true;
    }
    bool found = allocated ? hook_until_settled(g, t, &p) : fail("no memory for the parents");
    graphblas_free(p.starts);
    graphblas_free(p.parents);
    graphblas_free(p.value);
    return found;
}

/* A(p, p), with p by rising degree. */
static bool order_vertices(struct graphblas *g, struct graph_trial *t, GrB_Matrix ordered)
{
    int64_t n = (int64_t)t->n;
    GrB_Index *vertices = allocate(n, sizeof *vertices);
    GrB_Index *degrees = allocate(n, sizeof *degrees);
    GrB_Index *next = allocate(n + 2, sizeof *next);
    GrB_Index *p = allocate(n, sizeof *p);
    GrB_Index count = t->n;
    bool listed = CALL(g, vector_extract_indices, vertices, degrees, &count, t->degrees);
    for (GrB_Index k = 0; listed && k < count; k++)
        next[degrees[k] + 1]++;
    for (GrB_Index k = 0, v = 0; listed && v < t->n; v++) {
        if (k < count && vertices[k] == v)
            k++;
        else
            p[next[1]++] = v;
    }
    for (int64_t degree = 1; degree <= n; degree++)
        next[degree + 1] += next[degree];
    for (GrB_Index k = 0; listed && k < count; k++)
        p[next[degrees[k]]++] = vertices[k];
    listed = listed && CALL(g, matrix_gather, ordered, NULL, NULL, t->A, p, t->n, p, t->n, NULL);
    free(vertices);
    free(degrees);
    free(next);
    free(p);
    return listed;
}

/* LAGraph decides from a sample of the degrees to order a skewed graph, as these all are. */
static bool count_triangles(struct graphblas *g, struct graph_trial *t)
{
    GrB_Matrix *M = t->matrices;
    for (uint64_t k = 0; k < DEGREE_SAMPLES; k++) {
        int64_t degree;
        GrB_Info info = g->vector_get_element(&degree, t->degrees, random_bits(0, k) % t->n);
        if (info != GrB_NO_VALUE && !graphblas_succeeded(g, "vector_get_element", info))
            return false;
    }
    for (int k = 0; k < 4; k++)
        DO(matrix_new, &M[k], k == 3 ? g->int64 : g->boolean, t->n, t->n);
    if (!order_vertices(g, t, M[0]))
        return false;
    DO(matrix_select_int32, M[1], NULL, NULL, g->lower, M[0], -1, NULL);
    DO(matrix_select_int32, M[2], NULL, NULL, g->upper, M[0], 1, NULL);
    DO(mxm, M[3], M[1], NULL, g->plus_pair, M[1], M[2], g->masked_dot);
    DO(matrix_count, &t->triangles, NULL, g->sum_int64, M[3], NULL);
    return true;
}

enum { PATH_COUNTS, FRONTIER, UPDATES, BETWEENNESS_MATRICES };

/* F<mask> = F * A, as dot products with a bitmap or as sums of rows. */
static bool advance(struct graphblas *g, struct graph_trial *t, GrB_Matrix mask, bool outside,
                    bool pull)
{
    GrB_Descriptor pushing = outside ? g->complemented : g->masked;
    GrB_Descriptor pulling = outside ? g->complemented_dot : g->masked_dot;
    GrB_Matrix F = t->matrices[FRONTIER];
    DO(matrix_set_option, F, pull ? GxB_BITMAP : GxB_SPARSE, GxB_SPARSITY_CONTROL);
    DO(mxm, F, mask, NULL, g->plus_first, F, t->A, pull ? pulling : pushing);
    return true;
}

static bool sweep_both_ways(struct graphblas *g, struct graph_trial *t, GrB_Matrix *levels)
{
    GrB_Matrix paths = t->matrices[PATH_COUNTS];
    GrB_Matrix F = t->matrices[FRONTIER];
    GrB_Matrix updates = t->matrices[UPDATES];
    double area = BETWEENNESS_SOURCES * (double)t->n;
    int64_t depth = 0;
    bool pull = false;
    for (GrB_Index count = 1; count; depth++) {
        DO(matrix_new, &levels[depth], g->boolean, BETWEENNESS_SOURCES, t->n);
        DO(matrix_assign, levels[depth], F, NULL, 1, g->all, BETWEENNESS_SOURCES, g->all, t->n,
           g->structural);
        DO(matrix_copy, paths, NULL, g->plus_fp64, F, g->all, BETWEENNESS_SOURCES, g->all, t->n,
           NULL);
        pull = (double)count / area > (pull ? 0.06 : 0.1);
        if (!advance(g, t, paths, true, pull))
            return false;
        DO(matrix_nvals, &count, F);
    }
    DO(matrix_assign, updates, NULL, NULL, 1, g->all, BETWEENNESS_SOURCES, g->all, t->n, NULL);
    while (--depth > 1) {
        GrB_Index count, earlier;
        DO(matrix_multiply, F, levels[depth], NULL, g->divide_fp64, updates, paths, g->masked);
        DO(matrix_nvals, &count, F);
        DO(matrix_nvals, &earlier, levels[depth - 1]);
        double density = (double)count / area;
        pull = (density > 0.1 && count > earlier) || (density > 0.01 && count > 10 * earlier);
        if (!advance(g, t, levels[depth - 1], false, pull))
            return false;
        DO(matrix_multiply, updates, NULL, g->plus_fp64, g->times_fp64, F, paths, NULL);
    }
    return true;
}

/* The result is the centrality plus the number of sources. */
static bool find_betweenness(struct graphblas *g, struct graph_trial *t)
{
    GrB_Matrix *M = t->matrices;
    for (int k = 0; k < BETWEENNESS_MATRICES; k++)
        DO(matrix_new, &M[k], g->fp64, BETWEENNESS_SOURCES, t->n);
    DO(matrix_set_option, M[PATH_COUNTS], DENSE, GxB_SPARSITY_CONTROL);
    for (GrB_Index k = 0; k < BETWEENNESS_SOURCES; k++)
        DO(matrix_set_element, M[FRONTIER], 1, k, t->sources[k]);
    NEW_VECTOR(t->result, g->fp64, GxB_AUTO_SPARSITY);
    GrB_Matrix *levels = allocate((int64_t)t->n + 1, sizeof(GrB_Matrix));
    bool found = sweep_both_ways(g, t, levels) && CALL(g, matrix_sum_rows, t->result, NULL, NULL,
                                                       g->sum_fp64, M[UPDATES], g->turned);
    for (GrB_Matrix *level = levels; *level; level++)
        g->matrix_free(level);
    free((void *)levels);
    return found;
}

bool run_sequence(struct graph_trial *t)
{
    switch (t->problem.workload) {
    case PAGERANK:
        return rank(t->g, t);
    case SHORTEST_PATHS:
        return find_paths(t->g, t);
    case COMPONENTS:
        return find_components(t->g, t);
    case TRIANGLES:
        return count_triangles(t->g, t);
    case BETWEENNESS:
        return find_betweenness(t->g, t);
    default:
        return search(t->g, t, t->problem.workload == BFS_PARENTS);
    }
}
