/* weft forest. */
#include "analysis.h"

static GrB_Info find_forest(struct analysis *job)
{
    return weft_minimum_spanning_forest(&job->pairs, job->input.matrix, job->kind);
}

static enum status report_forest(struct analysis *job)
{
    GrB_Index edges;
    double weight;
    REQUIRE(keep_each_edge_once(job));
    REQUIRE(checked(GrB_Matrix_nvals(&edges, job->pairs)));
    REQUIRE(sum_values(&weight, job->pairs));
    report_count("trees", job->vertices - edges);
    report_count("forest_edges", edges);
    report_real("weight", weight);
    report_line("forest", "%s, with %s and a weight of %.15g",
                quantity(job->vertices - edges, "tree", "trees").chars,
                quantity(edges, "edge", "edges").chars, weight);
    return DONE;
}

static enum status run_forest(const char *const *operands)
{
    return analyse(operands[0], &(struct method){.weighting = LEAST_WEIGHT_COUNTS,
                                                 .simple = true,
                                                 .column_names = "weight",
                                                 .run = find_forest,
                                                 .report = report_forest});
}

const struct command forest_command = {
    .name = "forest",
    .purpose = "Find a minimum spanning forest",
    .details =
        "Finds the edges of least total weight that keep each component connected. The graph\n"
        "is taken as undirected and simple, and weights are 1 if the file has none. -o writes\n"
        "CSV with each of those edges and its weight.",
    .flags = {timing_flags, input_flags},
    .run = run_forest,
    ON_A_GRAPH,
};
