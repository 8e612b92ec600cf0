/* weft cluster: Euclidean clustering, and DBSCAN. */
#include "tables.h"

static struct {
    const char *radius;
    const char *min_points;
    const char *min_size;
    const char *max_size;
} given;

static const struct flag cluster_flags[] = {
    {"--radius", "R", "join the points that are nearer than R", &given.radius},
    {"--min-points", "N", "DBSCAN: a core point has N or more within R, itself included",
     &given.min_points},
    {"--min-size", "N", "leave out the clusters with fewer points", &given.min_size},
    {"--max-size", "N", "leave out those with more", &given.max_size},
    {0},
};

struct clustering {
    struct dataset cloud;
    double radius;
    uint64_t min_points;
    weft_cluster_options options;
    GrB_Vector found;
    GrB_Vector core;
    GrB_Index count;
    int32_t *labels;
    uint8_t *is_core;
};

static enum status parse_clustering(struct clustering *clustering)
{
    if (!given.radius)
        return complain(BAD_USAGE,
                        "cluster needs --radius; weft neighbors -k 8 shows how near points are");
    REQUIRE(parse_real(&clustering->radius, given.radius, "--radius", true));
    REQUIRE(parse_number(&clustering->min_points, given.min_points, "--min-points", 1));
    REQUIRE(parse_number(&clustering->options.min_size, given.min_size, "--min-size", 1));
    REQUIRE(parse_number(&clustering->options.max_size, given.max_size, "--max-size",
                         given.min_size ? clustering->options.min_size : 1));
    return check_cloud_flags();
}

static GrB_Info find_clusters(void *context)
{
    struct clustering *clustering = context;
    weft_cloud cloud = cloud_of(&clustering->cloud);
    GrB_free(&clustering->found);
    GrB_free(&clustering->core);
    if (given.min_points)
        return weft_cloud_dbscan(&clustering->found, &clustering->core, &clustering->count, &cloud,
                                 clustering->radius, clustering->min_points, &clustering->options);
    return weft_cloud_cluster(&clustering->found, &clustering->count, &cloud, clustering->radius,
                              &clustering->options);
}

static void report_clusters(const struct clustering *clustering)
{
    uint64_t *sizes = allocated(clustering->count, sizeof *sizes);
    uint64_t largest = 0;
    uint64_t left_out = 0;
    for (GrB_Index point = 0; point < clustering->cloud.table.rows; point++) {
        int32_t label = clustering->labels[point];
        left_out += label < 0;
        if (label >= 0 && ++sizes[label] > largest)
            largest++;
    }
    report_count("clusters", clustering->count);
    report_count("largest", largest);
    report_count("unclustered", left_out);
    if (common.json)
        report_counts("sizes", sizes, clustering->count);
    report_line("clusters", "%s, the largest of %s points; %s points are in none",
                grouped(clustering->count).chars, grouped(largest).chars, grouped(left_out).chars);
    free(sizes);
}

static enum status report_core_points(struct clustering *clustering)
{
    GrB_Index points = clustering->cloud.table.rows;
    uint64_t count = 0;
    clustering->is_core = allocated(points, sizeof *clustering->is_core);
    REQUIRE(checked(
        GrB_Vector_extractTuples_UINT8(NULL, clustering->is_core, &points, clustering->core)));
    for (GrB_Index point = 0; point < points; point++)
        count += clustering->is_core[point];
    report_count("core_points", count);
    report_line("core", "%s points have %" PRIu64 " or more within %g", grouped(count).chars,
                clustering->min_points, clustering->radius);
    return DONE;
}

static enum status plot_clusters(const struct clustering *clustering)
{
    char subtitle[128];
    double *values = allocated(clustering->cloud.table.rows, sizeof *values);
    for (GrB_Index point = 0; point < clustering->cloud.table.rows; point++)
        values[point] = clustering->labels[point] < 0 ? (double)NAN : clustering->labels[point];
    snprintf(subtitle, sizeof subtitle, "%s cluster%s %s %g", grouped(clustering->count).chars,
             clustering->count == 1 ? "" : "s",
             given.min_points ? "by DBSCAN with a radius of" : "of points nearer than",
             clustering->radius);
    enum status status = plot_cloud(&clustering->cloud, (struct scatter){.subtitle = subtitle,
                                                                         .legend = "cluster",
                                                                         .values = values,
                                                                         .kind = AS_CLASSES});
    free(values);
    return status;
}

static enum status run_cluster(const char *const *operands)
{
    enum status status;
    struct clustering clustering = {0};
    struct timing timing;
    ATTEMPT(parse_clustering(&clustering));
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_cloud(&clustering.cloud, operands[0]));
    ATTEMPT(report_cloud(&clustering.cloud));
    ATTEMPT(time_step(&timing, find_clusters, &clustering));
    ATTEMPT(report_latest_run(&timing));
    GrB_Index points = clustering.cloud.table.rows;
    clustering.labels = allocated(points, sizeof *clustering.labels);
    ATTEMPT(checked(
        GrB_Vector_extractTuples_INT32(NULL, clustering.labels, &points, clustering.found)));
    report_clusters(&clustering);
    if (given.min_points)
        ATTEMPT(report_core_points(&clustering));
    weft_column added[] = {COLUMN("cluster", GrB_INT32, clustering.labels),
                           COLUMN("core", GrB_UINT8, clustering.is_core)};
    ATTEMPT(write_cloud(&clustering.cloud, added, given.min_points ? 2 : 1, NULL, 0));
    ATTEMPT(plot_clusters(&clustering));
done:
    free(clustering.labels);
    free(clustering.is_core);
    GrB_free(&clustering.found);
    GrB_free(&clustering.core);
    free_dataset(&clustering.cloud);
    return status;
}

const struct command cluster_command = {
    .name = "cluster",
    .operands = "CLOUD",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Split a cloud where its points lie apart",
    .details =
        "Joins points that are nearer than a radius, and numbers the clusters from 0 in the\n"
        "order of their first points. -o gets every point, with its properties and a new one,\n"
        "cluster, which is -1 for a point that is in none. With --min-points it is DBSCAN, with\n"
        "scikit-learn's labels: points exactly R apart count, and -o also gets core, 0 or 1.",
    .flags = {cluster_flags, cloud_flags, plot_flags, table_flags, layout_flags, timing_flags},
    .has_product = true,
    .writes = ".csv .tsv .xyz .ply .npy",
    .run = run_cluster,
};
