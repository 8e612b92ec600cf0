/* Supervised fuzzy graphs, against umap-learn's rules applied to the unsupervised ones. */
#include "embed/samples.h"

#include <math.h>

WEFT_SUITE(embed_supervision);

enum { POINTS = 30 };

static struct sheet graph_of(struct sheet points, weft_umap_options options)
{
    struct sheet distances = sheet_through(weft_umap_neighbors, points, options);
    struct sheet graph = sheet_through(weft_umap_fuzzy_graph, distances, options);
    sheet_free(distances);
    return graph;
}

/* NaN gets no entry. */
static GrB_Vector vector_of(const float *values)
{
    GrB_Vector target;
    OK(GrB_Vector_new(&target, GrB_FP32, POINTS));
    for (GrB_Index i = 0; i < POINTS; i++)
        if (!isnan(values[i]))
            OK(GrB_Vector_setElement_FP32(target, values[i], i));
    return target;
}

/* Each row is scaled to a greatest strength of 1, and then the two directions are united. */
static void check_graph(struct sheet points, weft_umap_options options, struct sheet weighed)
{
    struct sheet found = graph_of(points, options);
    double strongest[POINTS] = {0};
    for (int p = 0; p < POINTS * POINTS; p++)
        strongest[p / POINTS] = fmax(strongest[p / POINTS], weighed.cells[p]);
    for (int p = 0; p < POINTS * POINTS; p++) {
        double x = fmax(0, weighed.cells[p] / strongest[p / POINTS]);
        double y = fmax(0, sheet_row(weighed, p % POINTS)[p / POINTS] / strongest[p % POINTS]);
        if (x + y > 0)
            cr_assert_float_eq(found.cells[p], x + y - x * y, 1e-4 * (x + y));
        else
            cr_assert(isnan(found.cells[p]));
    }
    sheet_free(found);
}

Test(embed_supervision, classes_weaken_the_edges_between_them)
{
    static const double weights[] = {0.5, 0, 1};
    struct sheet points = grouped_points(POINTS, 19, 1, 1);
    float classes[POINTS];
    for (int i = 0; i < POINTS; i++)
        classes[i] = i == 4 ? NAN : (float)(i % 4 - 1);
    for (size_t k = 0; k < COUNT_OF(weights); k++) {
        weft_umap_options options = UMAP_WITH(o.n_neighbors = 6, o.target_weight = weights[k]);
        struct sheet weighed = graph_of(points, options);
        for (int p = 0; p < POINTS * POINTS; p++) {
            float a = classes[p / POINTS];
            float b = classes[p % POINTS];
            double distance = !(a >= 0 && b >= 0) ? 1 : a == b ? 0 : 2.5 / (1 - weights[k]);
            weighed.cells[p] *= (float)exp(-distance);
        }
        options.target = vector_of(classes);
        check_graph(points, options, weighed);
        OK(GrB_free(&options.target));
        sheet_free(weighed);
    }
    sheet_free(points);
}

/* From each point to its nearest, with the bandwidth that makes them sum to log2(n_neighbors). */
static struct sheet strengths_among(struct sheet amounts, weft_umap_options options)
{
    struct sheet strengths = sheet_through(weft_umap_neighbors, amounts, options);
    for (int i = 0; i < POINTS; i++) {
        float *row = sheet_row(strengths, i);
        double nearest = INFINITY;
        double width = 1;
        for (int j = 0; j < POINTS; j++)
            nearest = fmin(nearest, row[j]);
        for (int halving = 1; halving < 40; halving++) {
            double sum = 0;
            for (int j = 0; j < POINTS; j++)
                sum += isnan(row[j]) ? 0 : exp((nearest - row[j]) / width);
            width += ldexp(sum > log2(options.n_neighbors) ? -1 : 1, -halving);
        }
        for (int j = 0; j < POINTS; j++)
            row[j] = (float)exp((nearest - row[j]) / width);
    }
    return strengths;
}

static float half_the_least(struct sheet graph)
{
    float least = 1;
    for (int p = 0; p < POINTS * POINTS; p++)
        least = fminf(least, graph.cells[p]);
    return fmaxf(least / 2, 1e-8F);
}

Test(embed_supervision, numbers_bring_a_graph_of_their_own)
{
    struct sheet points = grouped_points(POINTS, 19, 1, 2);
    struct sheet amounts = grouped_points(POINTS, 1, 1, 3);
    weft_umap_options options = UMAP_WITH(o.n_neighbors = 6, o.target_weight = 0.25,
                                          o.target_metric = WEFT_TARGET_CONTINUOUS);
    struct sheet weighed = graph_of(points, options);
    struct sheet alike = strengths_among(amounts, options);
    float fillers[] = {half_the_least(weighed), fminf(half_the_least(alike), 1e-4F)};
    for (int p = 0; p < POINTS * POINTS; p++)
        if (!isnan(weighed.cells[p]) || !isnan(alike.cells[p]))
            weighed.cells[p] = (isnan(weighed.cells[p]) ? fillers[0] : weighed.cells[p]) *
                               cbrtf(isnan(alike.cells[p]) ? fillers[1] : alike.cells[p]);
    options.target = vector_of(amounts.cells);
    check_graph(points, options, weighed);

    GrB_Matrix X = sheet_to_matrix(points);
    GrB_Matrix Y;
    OK(GrB_Vector_removeElement(options.target, 7));
    FAILS_SAYING(GrB_INVALID_VALUE, "nan in row 7", weft_umap(&Y, X, &options));
    OK(GrB_Vector_resize(options.target, 7));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "size is 7", weft_umap(&Y, X, &options));
    OK(GrB_free(&options.target));
    OK(GrB_free(&X));
    sheet_free(points);
    sheet_free(amounts);
    sheet_free(weighed);
    sheet_free(alike);
}
