/* weft components and weft communities. */
#include "analysis.h"

static const char *strong;

static const struct flag components_flags[] = {
    {"--strong", NULL, "every vertex must reach every other along the edges", &strong},
    {0},
};

/* A group's size is the number of times that its label repeats. */
static enum status report_groups(const struct analysis *job, const char *key)
{
    enum status status;
    GrB_Index n = job->vertices;
    GrB_Vector ones = NULL;
    GrB_Vector sizes = NULL;
    GrB_Index alone;
    double largest;
    ATTEMPT(checked(GrB_Vector_new(&ones, GrB_INT64, n)));
    ATTEMPT(checked(GrB_Vector_assign_INT64(ones, NULL, NULL, 1, GrB_ALL, n, NULL)));
    ATTEMPT(checked(GrB_Vector_new(&sizes, GrB_INT64, n)));
    ATTEMPT(checked(GxB_Vector_build_Vector(sizes, job->columns[0], ones, GrB_PLUS_INT64, NULL)));
    ATTEMPT(find_greatest(&largest, sizes));
    ATTEMPT(count_equal(&alone, sizes, 1));
    report_count(key, job->count);
    report_count("largest", (uint64_t)largest);
    report_count("singletons", alone);
    report_line(key, "%s; the largest has %s vertices, and %s have one", grouped(job->count).chars,
                grouped((uint64_t)largest).chars, grouped(alone).chars);
done:
    GrB_Vector_free(&ones);
    GrB_Vector_free(&sizes);
    return status;
}

static GrB_Info find_components(struct analysis *job)
{
    return (strong ? weft_strong_components : weft_components)(&job->columns[0], &job->count,
                                                               job->input.matrix, job->kind);
}

static enum status report_components(struct analysis *job)
{
    report_truth("strong", strong);
    return report_groups(job, "components");
}

static enum status run_components(const char *const *operands)
{
    return analyse(operands[0], &(struct method){.simple = !strong,
                                                 .column_names = "@component",
                                                 .run = find_components,
                                                 .report = report_components});
}

const struct command components_command = {
    .name = "components",
    .operands = "GRAPH",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Find a graph's connected components",
    .details =
        "Finds the groups of vertices that are connected, whatever the edges' directions. -o\n"
        "writes CSV with each vertex's id and component, which is named by its least id.",
    .flags = {components_flags, direction_flags, timing_flags, input_flags},
    .has_product = true,
    .run = run_components,
};

static GrB_Info find_communities(struct analysis *job)
{
    return weft_label_propagation(&job->columns[0], &job->count, job->input.matrix, job->kind);
}

static enum status report_communities(struct analysis *job)
{
    return report_groups(job, "communities");
}

static enum status run_communities(const char *const *operands)
{
    return analyse(operands[0], &(struct method){.simple = true,
                                                 .column_names = "@community",
                                                 .run = find_communities,
                                                 .report = report_communities});
}

const struct command communities_command = {
    .name = "communities",
    .operands = "GRAPH",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Find communities by label propagation",
    .details =
        "Lets each vertex join the community that most of its neighbours are in, until none\n"
        "moves. The graph is taken as undirected and simple. -o writes CSV with each\n"
        "vertex's id and community, which is named by its least id.",
    .flags = {timing_flags, input_flags},
    .has_product = true,
    .run = run_communities,
};
