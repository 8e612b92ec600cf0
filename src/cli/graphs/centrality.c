/* weft pagerank, weft betweenness, weft closeness and weft harmonic. */
#include "analysis.h"

static struct {
    const char *damping;
    const char *tolerance;
    const char *iterations;
    const char *weighted;
    const char *personalize;
    const char *single;
    const char *samples;
    const char *sources;
    const char *normalize;
    const char *edges;
    const char *vertices;
} given;

static weft_pagerank_options ranking;
static weft_pagerank_report ranked;
static weft_betweenness_options betweenness;

static const struct flag pagerank_flags[] = {
    {"--damping", "D", "the chance of following an edge; by default 0.85", &given.damping},
    {"--tolerance", "T", "stop when the scores' changes sum to less; by default 1e-9",
     &given.tolerance},
    {"--iterations", "N", "or else after so many iterations; by default 1000", &given.iterations},
    {"--weighted", NULL, "follow edges in proportion to their weights", &given.weighted},
    {"--personalize", "IDS", "jump only to these vertices: ID,ID,...", &given.personalize},
    {"--single", NULL, "single precision: faster, with a tolerance of 1e-5", &given.single},
    {0},
};

static enum status find_jumps(struct analysis *job)
{
    return given.personalize ? choose_vertices(job, given.personalize, "--personalize") : DONE;
}

static GrB_Info find_ranks(struct analysis *job)
{
    ranking.personalization = job->chosen;
    return weft_pagerank(&job->columns[0], &ranked, job->input.matrix, job->kind, &ranking);
}

static enum status report_ranks(struct analysis *job)
{
    report_count("iterations", ranked.iterations);
    report_truth("converged", ranked.converged);
    report_real("change", ranked.change);
    report_line("pagerank", "%s, %s %s; the last changed it by %.2g",
                ranking.weighted ? "weighted" : "unweighted",
                ranked.converged ? "converged in" : "NOT CONVERGED after",
                quantity(ranked.iterations, "iteration", "iterations").chars, ranked.change);
    return report_top(job, job->columns[0], "score");
}

static enum status run_pagerank(const char *const *operands)
{
    ranking.weighted = given.weighted;
    ranking.single_precision = given.single;
    REQUIRE(parse_real(&ranking.damping, given.damping, "--damping", true));
    REQUIRE(parse_real(&ranking.tolerance, given.tolerance, "--tolerance", true));
    REQUIRE(parse_number(&ranking.max_iterations, given.iterations, "--iterations", 1));
    if (ranking.damping >= 1)
        return complain(BAD_USAGE, "--damping takes a number below 1, not '%s'", given.damping);
    return analyse(operands[0],
                   &(struct method){.weighting = given.weighted ? WEIGHTS_ADD_UP : UNWEIGHTED,
                                    .column_names = "score",
                                    .prepare = find_jumps,
                                    .run = find_ranks,
                                    .report = report_ranks});
}

const struct command pagerank_command = {
    .name = "pagerank",
    .purpose = "Rank a graph's vertices",
    .details =
        "Finds the share of its time that a random walk spends at each vertex. From a vertex\n"
        "with no way out, it jumps. A loop is one of a vertex's ways out. -o writes CSV with\n"
        "each vertex's id and score.",
    .flags = {pagerank_flags, top_flags, direction_flags, timing_flags, input_flags},
    .run = run_pagerank,
    ON_A_GRAPH,
};

static const struct flag length_flags[] = {
    {"--weighted", NULL, "take the weights as the edges' lengths", &given.weighted},
    {0},
};

static enum weighting length_weighting(void)
{
    return given.weighted ? LEAST_WEIGHT_COUNTS : UNWEIGHTED;
}

static const struct flag betweenness_flags[] = {
    {"--edges", NULL, "score the edges, and not the vertices", &given.edges},
    {"--samples", "N", "estimate from N random sources, which --seed chooses", &given.samples},
    {"--sources", "IDS", "count only the paths from these vertices: ID,ID,...", &given.sources},
    {"--normalize", NULL, "divide by the number of pairs that could count", &given.normalize},
    {0},
};

static enum status find_sources(struct analysis *job)
{
    return given.sources ? choose_vertices(job, given.sources, "--sources") : DONE;
}

static GrB_Info find_betweenness(struct analysis *job)
{
    betweenness.sources = job->chosen;
    if (given.edges)
        return weft_edge_betweenness(&job->pairs, job->input.matrix, job->kind, &betweenness);
    return weft_betweenness(&job->columns[0], job->input.matrix, job->kind, &betweenness);
}

static enum status report_betweenness(struct analysis *job)
{
    bool sampled = betweenness.samples && betweenness.samples < job->vertices;
    GrB_Index sources = sampled ? betweenness.samples : job->vertices;
    if (job->chosen)
        REQUIRE(checked(GrB_Vector_nvals(&sources, job->chosen)));
    report_count("sources", sources);
    report_truth("sampled", sampled);
    report_line("sources", "%s%s", grouped(sources).chars,
                sampled ? ", at random; the scores are estimates" : "");
    if (!given.edges)
        return report_top(job, job->columns[0], "score");
    REQUIRE(keep_each_edge_once(job));
    return report_top_pairs(job, "score");
}

static enum status run_betweenness(const char *const *operands)
{
    weft_read_options input;
    REQUIRE(parse_input_flags(&input));
    REQUIRE(parse_number(&betweenness.samples, given.samples, "--samples", 1));
    if (given.samples && given.sources)
        return complain(BAD_USAGE, "give --samples or --sources, not both");
    betweenness.seed = input.seed;
    betweenness.normalized = given.normalize;
    betweenness.weighted = given.weighted;
    return analyse(operands[0], &(struct method){.weighting = length_weighting(),
                                                 .column_names = "score",
                                                 .prepare = find_sources,
                                                 .run = find_betweenness,
                                                 .report = report_betweenness});
}

const struct command betweenness_command = {
    .name = "betweenness",
    .purpose = "Find the vertices that most shortest paths pass",
    .details =
        "Sums, over pairs of vertices, the share of their shortest paths that pass through\n"
        "each other vertex, or each edge. The exact sum takes a search from every vertex, so\n"
        "use --samples on a large graph. -o writes CSV with each score.",
    .flags = {betweenness_flags, length_flags, top_flags, direction_flags, timing_flags,
              input_flags},
    .run = run_betweenness,
    ON_A_GRAPH,
};

static const struct flag closeness_flags[] = {
    {"--vertices", "IDS", "score only these: ID,ID,...", &given.vertices},
    {0},
};

static enum status find_vertices(struct analysis *job)
{
    return given.vertices ? choose_vertices(job, given.vertices, "--vertices") : DONE;
}

static GrB_Info find_closeness(struct analysis *job)
{
    return weft_closeness(&job->columns[0], NULL, job->input.matrix, job->kind,
                          &(weft_closeness_options){given.weighted, job->chosen});
}

static GrB_Info find_harmonic(struct analysis *job)
{
    return weft_closeness(NULL, &job->columns[0], job->input.matrix, job->kind,
                          &(weft_closeness_options){given.weighted, job->chosen});
}

static enum status report_closeness(struct analysis *job)
{
    return report_top(job, job->columns[0], "score");
}

static enum status measure_distances(const char *path, GrB_Info (*run)(struct analysis *job))
{
    return analyse(path, &(struct method){length_weighting(), false, "score", find_vertices, run,
                                          report_closeness});
}

static enum status run_closeness(const char *const *operands)
{
    return measure_distances(operands[0], find_closeness);
}

const struct command closeness_command = {
    .name = "closeness",
    .purpose = "Rank vertices by how near the others are",
    .details =
        "A vertex's score is the inverse of its mean distance from those that reach it, times\n"
        "their share of all others. Each score takes a search, so use --vertices on a large\n"
        "graph. -o writes CSV with each id and score.",
    .flags = {closeness_flags, length_flags, top_flags, direction_flags, timing_flags, input_flags},
    .run = run_closeness,
    ON_A_GRAPH,
};

static enum status run_harmonic(const char *const *operands)
{
    return measure_distances(operands[0], find_harmonic);
}

const struct command harmonic_command = {
    .name = "harmonic",
    .purpose = "Rank vertices by harmonic centrality",
    .details =
        "A vertex's score is the sum of the inverses of its distances from the others. Each\n"
        "score takes a search, so use --vertices on a large graph. -o writes CSV with each id\n"
        "and score.",
    .flags = {closeness_flags, length_flags, top_flags, direction_flags, timing_flags, input_flags},
    .run = run_harmonic,
    ON_A_GRAPH,
};
