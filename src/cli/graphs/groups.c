/* weft components and weft communities. */
#include "analysis.h"

static struct {
    const char *strong;
    const char *method;
    const char *resolution;
    const char *weighted;
    const char *iterations;
} given;

static const struct flag components_flags[] = {
    {"--strong", NULL, "every vertex must reach every other along the edges", &given.strong},
    {0},
};

static enum status report_groups(const struct analysis *job, const char *key)
{
    GrB_Index n = job->vertices;
    GrB_Index *labels = allocated(n, sizeof *labels);
    GrB_Index *sizes = allocated(n, sizeof *sizes);
    GrB_Index largest = 0;
    GrB_Index alone = 0;
    enum status status =
        checked(GrB_Vector_extractTuples_UINT64(NULL, labels, &n, job->columns[0]));
    for (GrB_Index i = 0; status == DONE && i < n; i++)
        sizes[labels[i]]++;
    for (GrB_Index i = 0; i < job->vertices; i++) {
        largest = sizes[i] > largest ? sizes[i] : largest;
        alone += sizes[i] == 1;
    }
    report_count(key, job->count);
    report_count("largest", largest);
    report_count("singletons", alone);
    report_line(key, "%s; the largest has %s vertices, and %s have one", grouped(job->count).chars,
                grouped(largest).chars, grouped(alone).chars);
    free(labels);
    free(sizes);
    return status;
}

static GrB_Info find_components(struct analysis *job)
{
    return (given.strong ? weft_strong_components : weft_components)(&job->columns[0], &job->count,
                                                                     job->input.matrix, job->kind);
}

static enum status report_components(struct analysis *job)
{
    report_truth("strong", given.strong);
    return report_groups(job, "components");
}

static enum status run_components(const char *const *operands)
{
    return analyse(operands[0], &(struct method){.simple = !given.strong,
                                                 .column_names = "@component",
                                                 .run = find_components,
                                                 .report = report_components});
}

const struct command components_command = {
    .name = "components",
    .purpose = "Find a graph's connected components",
    .details =
        "Finds the groups of vertices that are connected, whatever the edges' directions. -o\n"
        "writes CSV with each vertex's id and component, which is named by its least id.",
    .flags = {components_flags, direction_flags, timing_flags, input_flags},
    .run = run_components,
    ON_A_GRAPH,
};

enum { LEIDEN, LABEL_PROPAGATION };

static const char *const method_names[] = {"leiden", "label-propagation", NULL};
static int method;
static weft_leiden_options leiden;
static weft_leiden_report found;

static const struct flag communities_flags[] = {
    {"--method", "NAME", "leiden, the default, or label-propagation", &given.method},
    {"--resolution", "R", "a higher one gives smaller communities; by default 1",
     &given.resolution},
    {"--weighted", NULL, "take the weights as the edges' strengths", &given.weighted},
    {"--iterations", "N", "by default, until one gains little", &given.iterations},
    {0},
};

static GrB_Info find_communities(struct analysis *job)
{
    if (method == LABEL_PROPAGATION)
        return weft_label_propagation(&job->columns[0], &job->count, job->input.matrix, job->kind);
    GrB_Info info = weft_leiden(&job->columns[0], &found, job->input.matrix, job->kind, &leiden);
    job->count = found.communities;
    return info;
}

static enum status report_communities(struct analysis *job)
{
    if (method == LABEL_PROPAGATION)
        REQUIRE(checked(weft_modularity(&found.modularity, job->columns[0], job->input.matrix,
                                        job->kind, NULL)));
    REQUIRE(report_groups(job, "communities"));
    report_text("method", method_names[method]);
    report_real("modularity", found.modularity);
    report_line("modularity", "%.4f, by %s", found.modularity,
                method == LEIDEN ? "the Leiden method" : "label propagation");
    return DONE;
}

static enum status run_communities(const char *const *operands)
{
    weft_read_options input;
    REQUIRE(parse_input_flags(&input));
    REQUIRE(parse_choice(&method, given.method, "--method", method_names));
    REQUIRE(parse_real(&leiden.resolution, given.resolution, "--resolution", true));
    REQUIRE(parse_number(&leiden.iterations, given.iterations, "--iterations", 1));
    if (method == LABEL_PROPAGATION && (given.resolution || given.weighted || given.iterations))
        return complain(BAD_USAGE,
                        "--resolution, --weighted and --iterations are for --method leiden");
    leiden.seed = input.seed;
    leiden.weighted = given.weighted;
    return analyse(operands[0],
                   &(struct method){.weighting = given.weighted ? WEIGHTS_ADD_UP : UNWEIGHTED,
                                    .simple = true,
                                    .column_names = "@community",
                                    .run = find_communities,
                                    .report = report_communities});
}

const struct command communities_command = {
    .name = "communities",
    .purpose = "Find communities by the Leiden method",
    .details = "Finds connected groups of vertices with a high modularity; one --seed gives one\n"
               "result. The graph is taken as undirected and simple. -o writes CSV with each\n"
               "vertex's id and community, which is named by its least id.",
    .flags = {communities_flags, timing_flags, input_flags},
    .run = run_communities,
    ON_A_GRAPH,
};
