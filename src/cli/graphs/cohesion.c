/* weft triangles, cores, truss and jaccard. All take the graph as undirected and simple. */
#include "analysis.h"

static struct {
    const char *clustering;
    const char *k;
    const char *source;
} given;

static weft_triangle_count counted;
static uint64_t truss_k = 3;

static const struct flag triangles_flags[] = {
    {"--clustering", NULL, "also find the mean clustering coefficient", &given.clustering},
    {0},
};

static GrB_Info find_triangles(struct analysis *job)
{
    if (job->writes_results || given.clustering)
        return weft_vertex_triangles(&job->columns[0], &job->columns[1], job->input.matrix,
                                     job->kind);
    GrB_Info info = weft_count_triangles(&counted, job->input.matrix, job->kind);
    job->product = counted.product;
    return info;
}

static enum status report_triangles(struct analysis *job)
{
    uint64_t corners = 3 * counted.triangles;
    double shares;
    if (job->columns[0])
        REQUIRE(checked(GrB_Vector_reduce_UINT64(&corners, NULL, GrB_PLUS_MONOID_INT64,
                                                 job->columns[0], NULL)));
    report_count("triangles", corners / 3);
    report_line("triangles", "%s", grouped(corners / 3).chars);
    if (!job->columns[0]) {
        report_truth("ordered_by_degree", counted.ordered_by_degree);
        return DONE;
    }
    REQUIRE(sum_values(&shares, (GrB_Matrix)job->columns[1]));
    double mean = shares / fmax(1, (double)job->vertices);
    report_real("clustering", mean);
    report_line("clustering", "%.6g on average", mean);
    return DONE;
}

static enum status run_triangles(const char *const *operands)
{
    return analyse(operands[0], &(struct method){.simple = true,
                                                 .column_names = "triangles,clustering",
                                                 .run = find_triangles,
                                                 .report = report_triangles});
}

const struct command triangles_command = {
    .name = "triangles",
    .purpose = "Count a graph's triangles",
    .details = "Counts the triangles of a graph, taken as undirected and simple: directions,\n"
               "weights, repeated edges and loops do not matter. -o writes CSV with each vertex's\n"
               "id, triangles and clustering coefficient.",
    .flags = {triangles_flags, timing_flags, input_flags},
    .run = run_triangles,
    ON_A_GRAPH,
};

static GrB_Info find_cores(struct analysis *job)
{
    return weft_core_numbers(&job->columns[0], job->input.matrix, job->kind);
}

static enum status report_cores(struct analysis *job)
{
    double deepest;
    GrB_Index members;
    REQUIRE(find_greatest(&deepest, job->columns[0]));
    REQUIRE(count_equal(&members, job->columns[0], deepest));
    report_count("max_core", (uint64_t)deepest);
    report_count("max_core_vertices", members);
    report_line("cores", "the deepest is the %.0f-core, of %s vertices", deepest,
                grouped(members).chars);
    return DONE;
}

static enum status run_cores(const char *const *operands)
{
    return analyse(operands[0], &(struct method){.simple = true,
                                                 .column_names = "core",
                                                 .run = find_cores,
                                                 .report = report_cores});
}

const struct command cores_command = {
    .name = "cores",
    .purpose = "Find each vertex's core number",
    .details = "The k-core is the largest subgraph whose degrees are all at least k. The graph is\n"
               "taken as undirected and simple. -o writes CSV with each vertex's id and the\n"
               "greatest k whose core it is in.",
    .flags = {timing_flags, input_flags},
    .run = run_cores,
    ON_A_GRAPH,
};

static const struct flag truss_flags[] = {
    {"-k", "K", "from 2; by default 3", &given.k},
    {0},
};

static GrB_Info find_truss(struct analysis *job)
{
    return weft_k_truss(&job->pairs, job->input.matrix, job->kind, truss_k);
}

/* It leaves each edge once. */
static enum status report_truss(struct analysis *job)
{
    GrB_Matrix T = job->pairs;
    GrB_Index members;
    GrB_Index edges;
    REQUIRE(checked(GrB_Vector_new(&job->columns[0], GrB_INT64, job->vertices)));
    REQUIRE(checked(
        GrB_Matrix_reduce_Monoid(job->columns[0], NULL, NULL, GrB_PLUS_MONOID_INT64, T, NULL)));
    REQUIRE(checked(GrB_Vector_nvals(&members, job->columns[0])));
    REQUIRE(keep_each_edge_once(job));
    REQUIRE(checked(GrB_Matrix_nvals(&edges, T)));
    report_count("k", truss_k);
    report_count("truss_vertices", members);
    report_count("truss_edges", edges);
    report_line("truss", "the %" PRIu64 "-truss has %s vertices and %s edges", truss_k,
                grouped(members).chars, grouped(edges).chars);
    return DONE;
}

static enum status run_truss(const char *const *operands)
{
    REQUIRE(parse_number(&truss_k, given.k, "-k", 2));
    return analyse(operands[0], &(struct method){.simple = true,
                                                 .column_names = "triangles",
                                                 .run = find_truss,
                                                 .report = report_truss});
}

const struct command truss_command = {
    .name = "truss",
    .purpose = "Find a graph's k-truss",
    .details =
        "The k-truss is the largest subgraph whose edges each lie in at least k - 2 of its\n"
        "triangles. The graph is taken as undirected and simple. -o writes CSV with each of\n"
        "those edges and its number of triangles.",
    .flags = {truss_flags, timing_flags, input_flags},
    .run = run_truss,
    ON_A_GRAPH,
};

static const struct flag jaccard_flags[] = {
    {"--source", "ID", "compare this vertex with all others, in place of the edges", &given.source},
    {0},
};

static enum status find_source(struct analysis *job)
{
    return given.source ? find_vertex(&job->source, job, given.source, "--source") : DONE;
}

static GrB_Info compare_with_source(struct analysis *job)
{
    GrB_Index n = job->vertices;
    GrB_Matrix row = NULL;
    GrB_Matrix J = NULL;
    GrB_Info info = GrB_Matrix_new(&row, GrB_BOOL, n, n);
    if (info == GrB_SUCCESS)
        info = GrB_Matrix_assign_BOOL(row, NULL, NULL, true, &job->source, 1, GrB_ALL, n, NULL);
    if (info == GrB_SUCCESS)
        info = weft_jaccard(&J, job->input.matrix, job->kind, row);
    if (info == GrB_SUCCESS)
        info = GrB_Vector_new(&job->columns[0], GrB_FP64, n);
    if (info == GrB_SUCCESS)
        info =
            GrB_Col_extract(job->columns[0], NULL, NULL, J, GrB_ALL, n, job->source, GrB_DESC_T0);
    GrB_Matrix_free(&row);
    GrB_Matrix_free(&J);
    return info == GrB_SUCCESS ? GrB_Vector_removeElement(job->columns[0], job->source) : info;
}

static GrB_Info find_similarities(struct analysis *job)
{
    return given.source ? compare_with_source(job)
                        : weft_jaccard(&job->pairs, job->input.matrix, job->kind, NULL);
}

static enum status report_similarities(struct analysis *job)
{
    GrB_Index edges;
    double sum;
    if (given.source) {
        report_line("source", "%s", report_vertex("source", job, job->source).chars);
        return report_top(job, job->columns[0], "score");
    }
    REQUIRE(checked(GrB_Matrix_nvals(&edges, job->pairs)));
    REQUIRE(sum_values(&sum, job->pairs));
    double mean = sum / fmax(1, (double)edges);
    report_real("mean", mean);
    report_line("jaccard", "%.6g on average, between the ends of an edge", mean);
    return DONE;
}

static enum status run_jaccard(const char *const *operands)
{
    return analyse(operands[0], &(struct method){.simple = true,
                                                 .column_names = "jaccard",
                                                 .prepare = find_source,
                                                 .run = find_similarities,
                                                 .report = report_similarities});
}

const struct command jaccard_command = {
    .name = "jaccard",
    .purpose = "Compare vertices by their neighbours",
    .details =
        "Finds, for the two ends of each edge, the neighbours that both have over those that\n"
        "either has. The graph is taken as undirected and simple. -o writes CSV with each\n"
        "edge, or with --source each other vertex, and its similarity.",
    .flags = {jaccard_flags, top_flags, timing_flags, input_flags},
    .run = run_jaccard,
    ON_A_GRAPH,
};
