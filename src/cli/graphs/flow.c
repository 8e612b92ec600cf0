/* weft eigenvector, weft katz and weft hits. */
#include "analysis.h"

static struct {
    const char *weighted;
    const char *tolerance;
    const char *iterations;
    const char *alpha;
} given;

static weft_centrality_options options;
static weft_centrality_report solved;

static const struct flag solver_flags[] = {
    {"--weighted", NULL, "take the weights as the edges' strengths", &given.weighted},
    {"--tolerance", "T", "on the relative residual; by default 1e-11", &given.tolerance},
    {"--iterations", "N", "fail after so many; by default 10000", &given.iterations},
    {0},
};

static const struct flag katz_flags[] = {
    {"--alpha", "A", "what each edge of a walk counts for; by default 0.1, or less if need be",
     &given.alpha},
    {0},
};

static enum status solve(const char *path, struct method method)
{
    REQUIRE(parse_real(&options.tolerance, given.tolerance, "--tolerance", true));
    REQUIRE(parse_number(&options.max_iterations, given.iterations, "--iterations", 1));
    REQUIRE(parse_real(&options.alpha, given.alpha, "--alpha", true));
    options.weighted = given.weighted;
    method.weighting = given.weighted ? WEIGHTS_ADD_UP : UNWEIGHTED;
    return analyse(path, &method);
}

static void report_solution(const char *key, double value)
{
    report_count("iterations", solved.iterations);
    report_real(key, value);
    report_line(key, "%.10g; %s, converged in %s", value,
                options.weighted ? "weighted" : "unweighted",
                quantity(solved.iterations, "iteration", "iterations").chars);
}

static GrB_Info find_eigenvector(struct analysis *job)
{
    return weft_eigenvector_centrality(&job->columns[0], &solved, job->input.matrix, job->kind,
                                       &options);
}

static enum status report_eigenvector(struct analysis *job)
{
    report_solution("eigenvalue", solved.eigenvalue);
    return report_top(job, job->columns[0], "score");
}

static enum status run_eigenvector(const char *const *operands)
{
    return solve(operands[0], (struct method){.column_names = "score",
                                              .run = find_eigenvector,
                                              .report = report_eigenvector});
}

const struct command eigenvector_command = {
    .name = "eigenvector",
    .purpose = "Rank vertices by eigenvector centrality",
    .details =
        "Each vertex's score is in proportion to the sum of the scores of those that point to\n"
        "it. The squares sum to 1. -o writes CSV with each vertex's id and score.",
    .flags = {solver_flags, top_flags, direction_flags, timing_flags, input_flags},
    .run = run_eigenvector,
    ON_A_GRAPH,
};

static GrB_Info find_katz(struct analysis *job)
{
    return weft_katz_centrality(&job->columns[0], &solved, job->input.matrix, job->kind, &options);
}

static enum status report_katz(struct analysis *job)
{
    report_solution("alpha", solved.alpha);
    return report_top(job, job->columns[0], "score");
}

static enum status run_katz(const char *const *operands)
{
    return solve(operands[0],
                 (struct method){.column_names = "score", .run = find_katz, .report = report_katz});
}

const struct command katz_command = {
    .name = "katz",
    .purpose = "Rank vertices by Katz centrality",
    .details =
        "Counts the walks that end at each vertex, one of k edges as alpha^k. The squares of\n"
        "the scores sum to 1. -o writes CSV with each vertex's id and score.",
    .flags = {katz_flags, solver_flags, top_flags, direction_flags, timing_flags, input_flags},
    .run = run_katz,
    ON_A_GRAPH,
};

static GrB_Info find_hubs(struct analysis *job)
{
    return weft_hits(&job->columns[0], &job->columns[1], &solved, job->input.matrix, job->kind,
                     &options);
}

static enum status report_hubs(struct analysis *job)
{
    report_solution("eigenvalue", solved.eigenvalue);
    REQUIRE(report_ranking(job, &(struct ranking){"hubs", "hubs", "score", job->columns[0], NULL}));
    return report_ranking(
        job, &(struct ranking){"authorities", "authority", "score", job->columns[1], NULL});
}

static enum status run_hits(const char *const *operands)
{
    return solve(
        operands[0],
        (struct method){.column_names = "hub,authority", .run = find_hubs, .report = report_hubs});
}

const struct command hits_command = {
    .name = "hits",
    .purpose = "Find a graph's hubs and authorities",
    .details =
        "A good hub points to good authorities, and good hubs point to a good authority. Each\n"
        "kind of score sums to 1. -o writes CSV with each vertex's id and both scores.",
    .flags = {solver_flags, top_flags, direction_flags, timing_flags, input_flags},
    .run = run_hits,
    ON_A_GRAPH,
};
