#include "search.h"

static struct {
    const char *k;
    const char *radius;
    const char *min_radius;
    const char *keep;
    const char *queries;
    const char *no_self;
} given;

const struct flag search_flags[] = {
    {"-k", "K", "the K nearest points; with --radius, at most K", &given.k},
    {"--radius", "R", "the points nearer than R", &given.radius},
    {"--min-radius", "R", "but not those nearer than this, unless they coincide",
     &given.min_radius},
    {"--keep", "RULE", "which K of a ball stay: nearest, first, spread or random", &given.keep},
    {"--queries", "CLOUD", "the points to search around; by default the cloud's own",
     &given.queries},
    {"--no-self", NULL, "a point is not its own neighbour", &given.no_self},
    {0},
};

enum status parse_search(struct search *search, const char *command, uint64_t default_k)
{
    static const char *const rules[] = {"nearest", "first", "spread", "random", NULL};
    weft_read_options layout;
    int keep = WEFT_KEEP_NEAREST;
    search->is_ball = given.radius;
    search->k = given.radius ? 0 : default_k;
    if (!given.k && !given.radius && !default_k)
        return complain(BAD_USAGE, "%s needs -k, --radius or both", command);
    if ((given.keep && !(given.k && given.radius)) || (given.min_radius && !given.radius))
        return complain(BAD_USAGE, "--min-radius needs --radius, and --keep needs -k too");
    if (given.no_self && given.queries)
        return complain(BAD_USAGE, "give --no-self or --queries, not both");
    REQUIRE(parse_number(&search->k, given.k, "-k", 1));
    REQUIRE(parse_real(&search->radius, given.radius, "--radius", false));
    REQUIRE(parse_real(&search->options.min_radius, given.min_radius, "--min-radius", false));
    REQUIRE(parse_choice(&keep, given.keep, "--keep", rules));
    REQUIRE(parse_input_flags(&layout));
    search->options.keep = (weft_keep)keep;
    search->options.seed = layout.seed;
    search->options.exclude_self = given.no_self;
    return check_cloud_flags();
}

enum status read_search(struct search *search, const char *source)
{
    REQUIRE(read_cloud(&search->cloud, source));
    search->queries = given.queries ? &search->others : &search->cloud;
    if (given.queries)
        REQUIRE(read_queries(&search->others, given.queries, &search->cloud));
    REQUIRE(report_cloud(&search->cloud));
    if (given.queries)
        report_coordinates(&search->others, "query_coordinates", "queries");
    return DONE;
}

GrB_Info find_neighbors(void *context)
{
    struct search *search = context;
    weft_cloud cloud = cloud_of(&search->cloud);
    weft_cloud others = cloud_of(&search->others);
    const weft_cloud *queries = given.queries ? &others : NULL;
    GrB_Index points = cloud_size(&search->cloud);
    GrB_Index k = search->k > points && points ? points : search->k;
    weft_neighbors_free(&search->found);
    if (!search->is_ball)
        return weft_cloud_knn(&search->found, &cloud, queries, k, &search->options);
    search->options.cap = k;
    return weft_cloud_ball_query(&search->found, &cloud, queries, search->radius, &search->options);
}

void free_search(struct search *search)
{
    weft_neighbors_free(&search->found);
    free_dataset(&search->cloud);
    free_dataset(&search->others);
}
