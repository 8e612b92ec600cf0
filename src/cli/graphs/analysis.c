/* The course of every command on a graph. */
#include "analysis.h"

#include <inttypes.h>

static const char *undirected;

const struct flag direction_flags[] = {
    {"--undirected", NULL, "every edge goes both ways", &undirected},
    {0},
};

struct session {
    const struct method *method;
    struct analysis job;
};

static void free_results(struct analysis *job)
{
    for (int k = 0; k < MAX_RESULT_COLUMNS; k++)
        GrB_Vector_free(&job->columns[k]);
    GrB_Matrix_free(&job->pairs);
}

/* An edge that is given both ways is still one edge, so its two weights are not added. */
static enum status mirror_weights(GrB_Matrix A, enum weighting weighting)
{
    GrB_BinaryOp join = weighting == LEAST_WEIGHT_COUNTS ? GrB_MIN_FP64 : GrB_MAX_FP64;
    struct extent extent;
    double sum;
    double least;
    REQUIRE(measure(&extent, A));
    REQUIRE(sum_values(&sum, A));
    /* Joining would hide these, which the algorithm is to refuse. */
    if (isnan(sum) || is_complex(extent.type))
        return complain(BAD_INPUT, "a weight must be a real number, but one is %s",
                        isnan(sum) ? "NaN or minus infinity" : "complex");
    REQUIRE(checked(GrB_Matrix_reduce_FP64(&least, NULL, GrB_MIN_MONOID_FP64, A, NULL)));
    if (least < 0 && weighting == WEIGHTS_ADD_UP)
        return complain(BAD_INPUT, "a weight is %g, but none may be negative", least);
    return checked(GrB_Matrix_eWiseAdd_BinaryOp(A, NULL, NULL, join, A, A, GrB_DESC_T1));
}

static enum status make_undirected(struct analysis *job, const struct method *method)
{
    GrB_Matrix A = job->input.matrix;
    GrB_Matrix G;
    weft_graph_kind kind = job->kind;
    job->kind = WEFT_UNDIRECTED;
    if (method->weighting != UNWEIGHTED && method->simple)
        REQUIRE(checked(GrB_Matrix_select_INT64(A, NULL, NULL, GrB_OFFDIAG, A, 0, NULL)));
    if (method->weighting != UNWEIGHTED)
        return kind == WEFT_DIRECTED ? mirror_weights(A, method->weighting) : DONE;
    REQUIRE(checked((method->simple ? weft_simple_graph : weft_undirected_graph)(&G, A, kind)));
    GrB_Matrix_free(&job->input.matrix);
    job->input.matrix = G;
    return DONE;
}

static enum status read_graph(struct analysis *job, const struct method *method)
{
    weft_read_options options;
    struct extent extent;
    REQUIRE(parse_input_flags(&options));
    options.ignore_weights = method->weighting == UNWEIGHTED;
    options.repeats = method->weighting == LEAST_WEIGHT_COUNTS ? GrB_MIN_FP64 : NULL;
    REQUIRE(checked(weft_read(&job->input, job->path, &options)));
    REQUIRE(measure_graph(&extent, job->input.matrix, job->path));
    job->vertices = extent.rows;
    /* A matrix may be skew, so it vouches for its pattern alone. */
    bool symmetric = job->input.symmetric &&
                     (options.ignore_weights || extent.type == GrB_BOOL || job->input.undirected);
    job->kind = symmetric ? WEFT_UNDIRECTED : WEFT_DIRECTED;
    return undirected || method->simple ? make_undirected(job, method) : DONE;
}

static void report_graph(const struct analysis *job, GrB_Index edges)
{
    report_count("vertices", job->vertices);
    report_count("edges", edges);
    report_truth("directed", job->kind == WEFT_DIRECTED);
    report_line("graph", "%s: %s, %s %sedge%s", job->path,
                quantity(job->vertices, "vertex", "vertices").chars, grouped(edges).chars,
                job->kind == WEFT_DIRECTED ? "directed " : "", edges == 1 ? "" : "s");
}

/* A symmetric matrix holds each edge twice, but for loops. */
static enum status count_edges(GrB_Index *edges, const struct analysis *job)
{
    enum status status;
    GrB_Matrix loops = NULL;
    GrB_Index count;
    REQUIRE(checked(GrB_Matrix_nvals(edges, job->input.matrix)));
    if (job->kind == WEFT_DIRECTED)
        return DONE;
    ATTEMPT(checked(GrB_Matrix_new(&loops, GrB_BOOL, job->vertices, job->vertices)));
    ATTEMPT(
        checked(GrB_Matrix_select_INT64(loops, NULL, NULL, GrB_DIAG, job->input.matrix, 0, NULL)));
    ATTEMPT(checked(GrB_Matrix_nvals(&count, loops)));
    *edges = (*edges + count) / 2;
done:
    GrB_Matrix_free(&loops);
    return status;
}

enum status keep_each_edge_once(struct analysis *job)
{
    if (job->kind == WEFT_DIRECTED)
        return DONE;
    return checked(GrB_Matrix_select_INT64(job->pairs, NULL, NULL, GrB_TRIU, job->pairs, 0, NULL));
}

static GrB_Info run_afresh(void *context)
{
    struct session *session = context;
    free_results(&session->job);
    return session->method->run(&session->job);
}

/* An algorithm makes many calls, and under `auto` each is placed on its own. */
static enum status run_and_place(struct session *session, struct timing *timing)
{
    weft_call_report before;
    weft_call_report after;
    uint64_t fallbacks[2];
    const char *reason;
    REQUIRE(checked(weft_last_call(&before)));
    REQUIRE(checked(weft_fallbacks(&fallbacks[0], &reason)));
    REQUIRE(time_step(timing, run_afresh, session));
    REQUIRE(checked(weft_last_call(&after)));
    REQUIRE(checked(weft_fallbacks(&fallbacks[1], &reason)));
    weft_call_report *product = &session->job.product;
    if (fallbacks[1] > fallbacks[0] && !product->fallback[0])
        snprintf(product->fallback, sizeof product->fallback, "in %" PRIu64 " of its calls: %s",
                 fallbacks[1] - fallbacks[0], reason);
    if (!product->kernels[0]) {
        product->backend =
            after.gpu_calls > before.gpu_calls ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU;
        product->compiled = after.compiled;
    }
    return DONE;
}

static enum status write_results(const struct analysis *job, const char *names)
{
    const weft_ids *ids = job->input.ids;
    if (job->pairs)
        return checked(weft_write_edge_list(common.output, &job->pairs, 1, names, ids));
    int count = job->columns[1] ? 2 : 1;
    return checked(weft_write_vertex_list(common.output, job->columns, count, names, ids));
}

enum status analyse(const char *path, const struct method *method)
{
    enum status status;
    bool copies_report = is_named(common.output, ".json");
    struct session session = {method,
                              {.path = path, .writes_results = common.output && !copies_report}};
    struct analysis *job = &session.job;
    struct timing timing;
    GrB_Index edges;
    ATTEMPT(check_top_flags());
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_graph(job, method));
    ATTEMPT(count_edges(&edges, job));
    if (method->prepare)
        ATTEMPT(method->prepare(job));
    ATTEMPT(run_and_place(&session, &timing));

    report_graph(job, edges);
    ATTEMPT(method->report(job));
    report_edge_columns(&job->input, "columns", method->weighting != UNWEIGHTED);
    if (job->kind == WEFT_DIRECTED)
        ATTEMPT(report_lack_of_reverses(&job->input));
    ATTEMPT(report_run(&timing, &job->product));
    process_report();
    if (copies_report)
        report_is_product();
    ATTEMPT(process_agree(DONE));
    if (job->writes_results && process_speaks())
        ATTEMPT(write_results(job, method->column_names));
done:
    free_results(job);
    GrB_Vector_free(&job->chosen);
    weft_input_free(&job->input);
    return status;
}
