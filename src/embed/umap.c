/* The entry points of the stages, and of the whole. */
#include "embed/request.h"

#include "api/entry.h"

#include <float.h>

/* The arguments that a call takes. A call that takes an option's matrix checks it too. */
enum needs {
    NEEDS_TABLE = 1,
    NEEDS_GRAPH = 2,
    TAKES_KNN = 4, /* in place of the table, if need be */
    TAKES_START = 8,
    NEEDS_START = 16,
    TAKES_TARGET = 32
};

static struct matrix graph_for_layout(struct job *job, const struct request *request)
{
    size_t scope = job_enter(job);
    struct matrix graph = graph_of(job, request->graph, "the graph");
    return matrix_leave(job, scope, undirected(job, &graph));
}

static struct matrix prepare_table(struct job *job, const void *context)
{
    const struct request *request = context;
    size_t scope = job_enter(job);
    struct matrix table = features_of(job, request->table, "X");
    if (request->options.standardize && table.format == FULL)
        standardize(job, &table, NULL);
    return matrix_leave(job, scope, table);
}

static struct matrix table_for(struct job *job, const struct request *request)
{
    return request->table ? wherever_it_fits(job, "the table", prepare_table, request)
                          : (struct matrix){0};
}

/* What the stages of a call have made so far. */
struct stages {
    const struct request *request;
    struct matrix table;
    struct matrix distances; /* unless the request has them */
    double unit;
    struct matrix graph;
    struct matrix start;
    bool by_degree;
};

static struct matrix make_fuzzy_graph(struct job *job, const void *context)
{
    const struct stages *stages = context;
    const struct request *request = stages->request;
    struct matrix distances =
        request->graph ? graph_of(job, request->graph, "the kNN graph") : stages->distances;
    return fuzzy_graph(job, &distances, &request->options);
}

static struct matrix make_balanced_graph(struct job *job, const void *context)
{
    struct matrix graph = graph_for_layout(job, context);
    return balanced(job, &graph, false);
}

static struct matrix start_for(struct job *job, const struct request *request,
                               const struct matrix *graph, const struct matrix *table)
{
    if (!request->start)
        return starting_positions(job, graph, table, NULL, &request->options);
    struct matrix given = table_of(job, request->start, "the start");
    given = narrowed(job, &given, NULL);
    return starting_positions(job, graph, table, &given, &request->options);
}

static struct matrix make_start(struct job *job, const void *context)
{
    const struct stages *stages = context;
    const struct request *request = stages->request;
    return start_for(job, request, &stages->graph, request->table ? &stages->table : NULL);
}

static struct matrix make_layout(struct job *job, const void *context)
{
    const struct stages *stages = context;
    return lay_out(job, &stages->graph, &stages->start, stages->by_degree,
                   &stages->request->options);
}

static struct matrix start_and_lay_out(struct job *job, struct stages *stages)
{
    stages->start = wherever_it_fits(job, "the start", make_start, stages);
    return wherever_it_fits(job, "the layout", make_layout, stages);
}

static struct matrix embed_table(struct job *job, const struct request *request)
{
    struct stages stages = {request, .table = table_for(job, request)};
    size_t scope = job_enter(job);
    if (!request->graph)
        stages.distances = nearest_neighbours(job, &stages.table, &stages.unit, &request->options);
    stages.graph =
        matrix_leave(job, scope, wherever_it_fits(job, "the graph", make_fuzzy_graph, &stages));
    return start_and_lay_out(job, &stages);
}

static struct matrix embed_graph(struct job *job, const struct request *request)
{
    struct stages stages = {
        request, .graph = wherever_it_fits(job, "the graph", make_balanced_graph, request),
        .by_degree = true};
    return start_and_lay_out(job, &stages);
}

/* In the table's own unit, and so in doubles if floats cannot hold them. */
static struct matrix true_distances(struct job *job, const void *context)
{
    const struct stages *stages = context;
    double farthest = stages->unit * checked_magnitude(job, &stages->distances, "D");
    bool fits = farthest == 0 || (farthest <= FLT_MAX && farthest * FLT_EPSILON >= FLT_MIN);
    struct matrix distances =
        rescaled(job, &stages->distances, fits ? FLOATS : DOUBLES, stages->unit);
    checked_magnitude(job, &distances, "the matrix of distances");
    return distances;
}

static struct matrix only_neighbours(struct job *job, const struct request *request)
{
    struct stages stages = {request, .table = table_for(job, request)};
    stages.distances = nearest_neighbours(job, &stages.table, &stages.unit, &request->options);
    return wherever_it_fits(job, "the distances", true_distances, &stages);
}

static struct matrix only_fuzzy_graph(struct job *job, const struct request *request)
{
    struct matrix distances = graph_of(job, request->graph, "D");
    return fuzzy_graph(job, &distances, &request->options);
}

static struct matrix only_start(struct job *job, const struct request *request)
{
    struct matrix graph = request->graph ? graph_for_layout(job, request) : (struct matrix){0};
    struct matrix table = table_for(job, request);
    return start_for(job, request, request->graph ? &graph : NULL, request->table ? &table : NULL);
}

static struct matrix only_layout(struct job *job, const struct request *request)
{
    struct matrix graph = graph_for_layout(job, request);
    struct matrix start = table_of(job, request->start, "the start");
    start = table_in(job, &start, FLOATS, "the start");
    return lay_out(job, &graph, &start, false, &request->options);
}

static struct matrix only_eigenvectors(struct job *job, const struct request *request)
{
    const weft_umap_options *options = &request->options;
    if (request->points <= options->n_components)
        job_fail(job, GrB_INVALID_VALUE, "a graph of %lld vertices has no %d eigenvectors to give",
                 (long long)request->points, options->n_components);
    report_progress(job, options, WEFT_STAGE_START, 0);
    struct matrix graph = graph_for_layout(job, request);
    struct matrix embedding = spectral_embedding(job, &graph, NULL, false, options);
    report_progress(job, options, WEFT_STAGE_START, 1);
    return embedding;
}

/* The first input sets the number of points, and the others must agree. */
static GrB_Info take_input(struct request *request, struct object *object, bool needed,
                           const char *what)
{
    if (!object)
        return needed ? check_pointer(object, what) : GrB_SUCCESS;
    CHECK(check_input(object, what));
    long long rows = object_height(object);
    if (request->points && rows != request->points)
        return fail(GrB_DIMENSION_MISMATCH, "%s has %lld rows, but there are %lld points", what,
                    rows, (long long)request->points);
    if (rows < FEWEST_POINTS)
        return fail(GrB_INVALID_VALUE, "%s has %lld row%s; an embedding needs at least %d", what,
                    rows, rows == 1 ? "" : "s", FEWEST_POINTS);
    request->points = rows;
    return GrB_SUCCESS;
}

static GrB_Info check_start(const struct request *request)
{
    const weft_umap_options *options = &request->options;
    if (request->start && object_width(request->start) != options->n_components)
        return fail(GrB_DIMENSION_MISMATCH, "the start has %lld columns, but n_components is %d",
                    (long long)object_width(request->start), options->n_components);
    if (!request->start && options->init == WEFT_INIT_PCA && !request->table)
        return fail(GrB_INVALID_VALUE, "a start by PCA needs a table, and there is only a graph");
    return GrB_SUCCESS;
}

static GrB_Info check_target(const struct request *request)
{
    struct object *target = (struct object *)request->options.target;
    CHECK(check_input(target, "the target"));
    if (object_height(target) == request->points && object_width(target) == 1)
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH, "the target's size is %lld, but there are %lld points",
                (long long)matrix_area(&target->stored), (long long)request->points);
}

static GrB_Info embed(GrB_Matrix *result, struct request request, unsigned needs,
                      const weft_umap_options *given)
{
    CHECK(check_pointer(result, "the result"));
    CHECK(options_complete(&request.options, given));
    if (needs & TAKES_KNN)
        request.graph = (struct object *)request.options.knn;
    if (needs & TAKES_START)
        request.start = (struct object *)request.options.start;
    CHECK(take_input(&request, request.table, needs & NEEDS_TABLE && !request.graph, "X"));
    CHECK(take_input(&request, request.graph, needs & NEEDS_GRAPH, "the graph"));
    CHECK(take_input(&request, request.start, needs & NEEDS_START, "the start"));
    if (needs & (TAKES_START | NEEDS_START))
        CHECK(check_start(&request));
    if (needs & TAKES_TARGET && request.options.target)
        CHECK(check_target(&request));
    return run_request(result, &request);
}

#define EMBED(result, stages, needs, ...) \
    ENTER(NULL, embed(result, (struct request){__func__, stages, __VA_ARGS__}, needs, options))

GrB_Info weft_umap(GrB_Matrix *Y, GrB_Matrix X, const weft_umap_options *options)
{
    return EMBED(Y, embed_table, NEEDS_TABLE | TAKES_KNN | TAKES_START | TAKES_TARGET,
                 .table = (struct object *)X);
}

GrB_Info weft_umap_of_graph(GrB_Matrix *Y, GrB_Matrix A, const weft_umap_options *options)
{
    return EMBED(Y, embed_graph, NEEDS_GRAPH | TAKES_START, .graph = (struct object *)A);
}

GrB_Info weft_umap_neighbors(GrB_Matrix *D, GrB_Matrix X, const weft_umap_options *options)
{
    return EMBED(D, only_neighbours, NEEDS_TABLE, .table = (struct object *)X);
}

GrB_Info weft_umap_fuzzy_graph(GrB_Matrix *G, GrB_Matrix D, const weft_umap_options *options)
{
    return EMBED(G, only_fuzzy_graph, NEEDS_GRAPH | TAKES_TARGET, .graph = (struct object *)D);
}

GrB_Info weft_umap_start(GrB_Matrix *Y, GrB_Matrix G, GrB_Matrix X,
                         const weft_umap_options *options)
{
    bool spectral = !options || (options->init == WEFT_INIT_SPECTRAL && !options->start);
    bool has_points = X || (options && options->start);
    return EMBED(Y, only_start, TAKES_START | (spectral || !has_points ? NEEDS_GRAPH : 0),
                 .table = (struct object *)X, .graph = (struct object *)G);
}

GrB_Info weft_umap_layout(GrB_Matrix *Y, GrB_Matrix G, GrB_Matrix start,
                          const weft_umap_options *options)
{
    return EMBED(Y, only_layout, NEEDS_GRAPH | NEEDS_START, .graph = (struct object *)G,
                 .start = (struct object *)start);
}

GrB_Info weft_spectral_embedding(GrB_Matrix *Y, GrB_Matrix A, const weft_umap_options *options)
{
    return EMBED(Y, only_eigenvectors, NEEDS_GRAPH, .graph = (struct object *)A);
}

static GrB_Info curve(double *a, double *b, double min_dist, double spread)
{
    CHECK(check_pointer(a, "a"));
    CHECK(check_pointer(b, "b"));
    return fit_curve(a, b, min_dist, spread);
}

GrB_Info weft_umap_curve(double *a, double *b, double min_dist, double spread)
{
    return ENTER(NULL, curve(a, b, min_dist, spread));
}
