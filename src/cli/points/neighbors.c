/* weft neighbors: the k nearest points, or those in a ball. */
#include "search.h"

struct listing {
    struct search search;

    /* The pairs, query by query. */
    GrB_Index count;
    GrB_Index *from;
    GrB_Index *to;
    double *distances;

    /* By query. */
    uint32_t *counts;
    double *means;
};

static enum status list_padded_pairs(struct listing *listing)
{
    struct extent extent;
    REQUIRE(measure(&extent, listing->search.found.indices));
    REQUIRE(dense_values((void **)&listing->to, listing->search.found.indices, GrB_INT64));
    REQUIRE(dense_values((void **)&listing->distances, listing->search.found.distances, GrB_FP64));
    if (is_named(common.output, ".npy"))
        REQUIRE(write_array(listing->to, GrB_INT64, listing->search.queries->table.clouds,
                            extent.rows, extent.cols));
    listing->from = allocated(extent.entries, sizeof *listing->from);
    for (GrB_Index slot = 0; slot < extent.entries; slot++) {
        if ((int64_t)listing->to[slot] < 0)
            continue;
        listing->from[listing->count] = slot / extent.cols;
        listing->to[listing->count] = listing->to[slot];
        listing->distances[listing->count++] = listing->distances[slot];
    }
    return DONE;
}

static enum status list_pairs(struct listing *listing)
{
    if (listing->search.options.padded)
        return list_padded_pairs(listing);
    REQUIRE(checked(GrB_Matrix_nvals(&listing->count, listing->search.found.matrix)));
    listing->from = allocated(listing->count, sizeof *listing->from);
    listing->to = allocated(listing->count, sizeof *listing->to);
    listing->distances = allocated(listing->count, sizeof *listing->distances);
    return checked(GrB_Matrix_extractTuples_FP64(listing->from, listing->to, listing->distances,
                                                 &listing->count, listing->search.found.matrix));
}

static void report_pairs(struct listing *listing)
{
    GrB_Index queries = listing->search.queries->table.rows;
    double sum = 0;
    double farthest = 0;
    uint32_t most = 0;
    listing->counts = allocated(queries, sizeof *listing->counts);
    listing->means = allocated(queries, sizeof *listing->means);
    for (GrB_Index k = 0; k < listing->count; k++) {
        double distance = listing->distances[k] = sqrt(listing->distances[k]);
        listing->counts[listing->from[k]]++;
        listing->means[listing->from[k]] += distance;
        sum += distance;
        farthest = fmax(farthest, distance);
    }
    for (GrB_Index query = 0; query < queries; query++) {
        most = listing->counts[query] > most ? listing->counts[query] : most;
        listing->means[query] =
            listing->counts[query] ? listing->means[query] / listing->counts[query] : NAN;
    }
    double mean = listing->count ? sum / (double)listing->count : 0;
    report_count("queries", queries);
    report_count("pairs", listing->count);
    report_count("most_neighbors", most);
    report_real("mean_distance", mean);
    report_real("max_distance", farthest);
    report_line("neighbours", "%s in all, and at most %s for one of the %s queries",
                grouped(listing->count).chars, grouped(most).chars, grouped(queries).chars);
    report_line("distance", "%.6g on average, and at most %.6g", mean, farthest);
}

static enum status write_neighbors(const struct listing *listing)
{
    const char *path = common.output;
    if (!path || is_named(path, ".npy"))
        return DONE;
    if (is_named(path, ".mtx")) {
        report_line("wrote", "%s", path);
        return checked(weft_write_matrix_market(path, listing->search.found.matrix));
    }
    if (is_named(path, ".ply") || is_named(path, ".xyz")) {
        weft_column added[] = {COLUMN("neighbors", GrB_UINT32, listing->counts),
                               COLUMN("mean_distance", GrB_FP64, listing->means)};
        return write_cloud(listing->search.queries, added, 2, NULL, 0);
    }
    weft_column columns[] = {COLUMN("query", GrB_UINT64, listing->from),
                             COLUMN("neighbor", GrB_UINT64, listing->to),
                             COLUMN("distance", GrB_FP64, listing->distances)};
    return write_columns(
        &(weft_table){.rows = listing->count, .column_count = 3, .columns = columns}, NULL, 0);
}

/* A ball's count shows the density, and so does the distance to a fixed number of neighbours. */
static enum status plot_neighbors(const struct listing *listing)
{
    bool by_count = !listing->search.k;
    for (GrB_Index query = 0; by_count && query < listing->search.queries->table.rows; query++)
        listing->means[query] = listing->counts[query];
    char *subtitle = by_count ? formatted("The number of points within %g", listing->search.radius)
                              : formatted("The mean distance to %s%" PRIu64 " neighbours",
                                          listing->search.is_ball ? "at most " : "the nearest ",
                                          listing->search.k);
    enum status status = plot_cloud(listing->search.queries,
                                    (struct scatter){.subtitle = subtitle,
                                                     .legend = by_count ? "neighbours" : "distance",
                                                     .values = listing->means,
                                                     .kind = AS_AMOUNTS});
    free(subtitle);
    return status;
}

static enum status run_neighbors(const char *const *operands)
{
    enum status status;
    struct listing listing = {0};
    struct search *search = &listing.search;
    struct timing timing;
    ATTEMPT(parse_search(search, "neighbors", 0));
    search->options.padded =
        is_named(common.output, ".npy") || (search->k && !is_named(common.output, ".mtx"));
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_search(search, operands[0]));
    ATTEMPT(time_step(&timing, find_neighbors, search));
    ATTEMPT(report_latest_run(&timing));
    ATTEMPT(list_pairs(&listing));
    report_pairs(&listing);
    ATTEMPT(write_neighbors(&listing));
    ATTEMPT(plot_neighbors(&listing));
done:
    free(listing.from);
    free(listing.to);
    free(listing.distances);
    free(listing.counts);
    free(listing.means);
    free_search(search);
    return status;
}

const struct command neighbors_command = {
    .name = "neighbors",
    .operands = "CLOUD",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Find each point's nearest points, or those in a ball",
    .details =
        "Finds the exact neighbours of each point. Points are numbered from 0, in the file's\n"
        "order. What -o gets depends on its name: for .csv, a line for each pair with its\n"
        "distance; for .npy, a row of indices for each query, padded with -1; for .mtx, the\n"
        "matrix of squared distances; for .ply or .xyz, the queries with their properties,\n"
        "their number of neighbours and the mean distance to them.",
    .flags = {search_flags, cloud_flags, plot_flags, table_flags, layout_flags, timing_flags},
    .has_product = true,
    .writes = ".csv .tsv .xyz .ply .npy .mtx",
    .run = run_neighbors,
};
