/* weft bfs and weft paths. */
#include "analysis.h"

static struct {
    const char *source;
    const char *target;
    const char *depth;
    const char *distance;
    const char *delta;
} given;

static weft_traversal_options options;
static GrB_Index *sources;
static GrB_Index source_count;

static const struct flag search_flags[] = {
    {"--source", "IDS", "where to start: ID, or ID,ID,... for the nearest; it must be given",
     &given.source},
    {"--target", "ID", "go no farther than this vertex, and show a path to it", &given.target},
    {0},
};

static const struct flag bfs_flags[] = {
    {"--depth", "N", "go no farther than N edges", &given.depth},
    {0},
};

static const struct flag paths_flags[] = {
    {"--max-distance", "D", "go no farther than this", &given.distance},
    {"--delta", "D", "the least width of a bucket of distances", &given.delta},
    {0},
};

static enum status find_ends(struct analysis *job)
{
    REQUIRE(choose_vertices(job, given.source, "--source"));
    REQUIRE(checked(GrB_Vector_nvals(&source_count, job->chosen)));
    sources = allocated(source_count, sizeof *sources);
    REQUIRE(checked(GrB_Vector_extractTuples_BOOL(sources, NULL, &source_count, job->chosen)));
    return given.target ? find_vertex(&options.target, job, given.target, "--target") : DONE;
}

static GrB_Info search(struct analysis *job)
{
    bool wants_parents = job->writes_results || given.target;
    return weft_traverse(&job->columns[0], wants_parents ? &job->columns[1] : NULL,
                         job->input.matrix, job->kind, sources, source_count, &options);
}

static enum status report_path(const struct analysis *job)
{
    enum status status;
    GrB_Vector path = NULL;
    GrB_Index count;
    GrB_Index *vertices = NULL;
    double length = NAN;
    ATTEMPT(checked(weft_path_to(&path, job->columns[1], options.target)));
    ATTEMPT(checked(GrB_Vector_size(&count, path)));
    vertices = allocated(count, sizeof *vertices);
    ATTEMPT(checked(GrB_Vector_extractTuples_UINT64(NULL, vertices, &count, path)));
    if (count)
        ATTEMPT(checked(GrB_Vector_extractElement_FP64(&length, job->columns[0], options.target)));
    struct shown_name target = report_vertex("target", job, options.target);
    report_real("length", length);
    char *names = report_vertices("path", job, vertices, count, " -> ");
    if (count)
        report_line("target", "%s, at a %s of %.15g", target.chars,
                    options.weighted ? "distance" : "depth", length);
    else
        report_line("target", "%s is not reached", target.chars);
    report_line("path", "%s", count ? names : "none");
    free(names);
done:
    free(vertices);
    GrB_Vector_free(&path);
    return status;
}

static enum status report_search(struct analysis *job)
{
    GrB_Index reached;
    double farthest;
    REQUIRE(checked(GrB_Vector_nvals(&reached, job->columns[0])));
    REQUIRE(find_greatest(&farthest, job->columns[0]));
    char *names = report_vertices("sources", job, sources, source_count, ", ");
    report_vertex("source", job, sources[0]);
    report_line("reached", "%s from %s, %s included", quantity(reached, "vertex", "vertices").chars,
                names, source_count == 1 ? "itself" : "themselves");
    free(names);
    report_count("reached", reached);
    if (options.weighted) {
        report_real("max_distance", farthest);
        report_line("distance", "at most %.15g", farthest);
    } else {
        report_count("max_depth", (uint64_t)farthest);
        report_line("depth", "at most %s", grouped((uint64_t)farthest).chars);
    }
    return given.target ? report_path(job) : DONE;
}

static enum status run_search(const char *path, enum weighting weighting, const char *column_names)
{
    if (!given.source)
        return complain(BAD_USAGE, "say where to start with --source ID");
    options.weighted = weighting != UNWEIGHTED;
    options.has_target = given.target;
    options.has_limit = given.depth || given.distance;
    enum status status = analyse(path, &(struct method){.weighting = weighting,
                                                        .column_names = column_names,
                                                        .prepare = find_ends,
                                                        .run = search,
                                                        .report = report_search});
    free(sources);
    return status;
}

static enum status run_bfs(const char *const *operands)
{
    uint64_t depth = 0;
    REQUIRE(parse_number(&depth, given.depth, "--depth", 0));
    options.limit = (double)depth;
    return run_search(operands[0], UNWEIGHTED, "depth,@parent");
}

const struct command bfs_command = {
    .name = "bfs",
    .purpose = "Search a graph breadth first",
    .details =
        "Finds how many edges each vertex is from a source. -o writes CSV with the id, depth\n"
        "and parent of each vertex that is reached.",
    .flags = {search_flags, bfs_flags, direction_flags, timing_flags, input_flags},
    .run = run_bfs,
    ON_A_GRAPH,
};

static enum status run_paths(const char *const *operands)
{
    REQUIRE(parse_real(&options.delta, given.delta, "--delta", true));
    REQUIRE(parse_real(&options.limit, given.distance, "--max-distance", false));
    return run_search(operands[0], LEAST_WEIGHT_COUNTS, "distance,@parent");
}

const struct command paths_command = {
    .name = "paths",
    .purpose = "Find the shortest paths from a vertex",
    .details =
        "Finds the least total weight from a source to each vertex. Weights may be negative,\n"
        "and are 1 if the file has none; in an edge list, a repeated edge has its least. -o\n"
        "writes CSV with the id, distance and parent of each vertex that is reached.",
    .flags = {search_flags, paths_flags, direction_flags, timing_flags, input_flags},
    .run = run_paths,
    ON_A_GRAPH,
};
