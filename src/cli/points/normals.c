/* weft normals: the plane that best fits each point's neighbours. */
#include "search.h"

enum { DEFAULT_NEIGHBORS = 30, MOST_AXES = 3 }; /* Open3D's default */

static const char *given_viewpoint;

static const struct flag normal_flags[] = {
    {"--viewpoint", "X,Y,Z", "the place that the normals face, such as the scanner's",
     &given_viewpoint},
    {0},
};

struct surface {
    struct search search;
    double viewpoint[MOST_AXES];
    int viewpoint_axes;
    GrB_Matrix normals;
    GrB_Vector curvature;
};

static enum status parse_viewpoint(struct surface *surface)
{
    char *end = NULL;
    for (const char *at = given_viewpoint; at; at = *end ? end + 1 : NULL) {
        double coordinate = strtod(at, &end);
        if (end == at || (*end && *end != ',') || !isfinite(coordinate) ||
            surface->viewpoint_axes == MOST_AXES)
            return complain(BAD_USAGE, "--viewpoint takes coordinates such as 0,0,1.5, not '%s'",
                            given_viewpoint);
        surface->viewpoint[surface->viewpoint_axes++] = coordinate;
    }
    return DONE;
}

static enum status check_axes(const struct surface *surface)
{
    const struct dataset *cloud = &surface->search.cloud;
    int axes = cloud->chosen.column_count;
    if (axes < 2 || axes > MOST_AXES)
        return complain(BAD_INPUT,
                        "%s: the points have %d coordinates, but a normal needs 2 or 3; choose "
                        "them with --use",
                        cloud->source, axes);
    if (given_viewpoint && surface->viewpoint_axes != axes)
        return complain(BAD_USAGE, "the points have %d coordinates, but --viewpoint has %d", axes,
                        surface->viewpoint_axes);
    return DONE;
}

static GrB_Info find_normals(void *context)
{
    struct surface *surface = context;
    struct search *search = &surface->search;
    weft_normal_options options = {given_viewpoint ? surface->viewpoint : NULL,
                                   search->queries->chosen.matrix};
    GrB_free(&surface->normals);
    GrB_free(&surface->curvature);
    GrB_Info info = find_neighbors(search);
    return info != GrB_SUCCESS
               ? info
               : weft_cloud_normals(&surface->normals, &surface->curvature, search->found.matrix,
                                    search->cloud.chosen.matrix, &options);
}

static void report_normals(const double *curvatures, GrB_Index count)
{
    GrB_Index found = 0;
    double sum = 0;
    for (GrB_Index query = 0; query < count; query++) {
        found += isnan(curvatures[query]) ? 0 : 1;
        sum += isnan(curvatures[query]) ? 0 : curvatures[query];
    }
    report_count("normals", found);
    report_count("without_normal", count - found);
    report_real("mean_curvature", found ? sum / (double)found : NAN);
    report_line("normals", "%s; %s points have too few distinct neighbours for one, and get NaN",
                grouped(found).chars, grouped(count - found).chars);
}

/* Under the names that PLY files give them. Single precision is what viewers expect. */
static enum status write_normals(const struct surface *surface, const double *curvatures)
{
    static const char *const names[] = {"nx", "ny", "nz"};
    const struct dataset *queries = surface->search.queries;
    int axes = queries->chosen.column_count;
    weft_column added[MOST_AXES + 1];
    float *normals = NULL;
    enum status status = dense_values((void **)&normals, surface->normals, GrB_FP32);
    for (int k = 0; k < axes && status == DONE; k++)
        added[k] =
            (weft_column){names[k], GrB_FP32, normals + k, (size_t)axes * sizeof *normals, NULL};
    added[axes] = COLUMN("curvature", GrB_FP64, curvatures);
    if (status == DONE)
        status = write_cloud(queries, added, axes + 1, NULL, 0);
    free(normals);
    return status;
}

static enum status run_normals(const char *const *operands)
{
    enum status status;
    struct surface surface = {0};
    struct timing timing;
    double *curvatures = NULL;
    ATTEMPT(parse_search(&surface.search, "normals", DEFAULT_NEIGHBORS));
    ATTEMPT(parse_viewpoint(&surface));
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_search(&surface.search, operands[0]));
    ATTEMPT(check_axes(&surface));
    ATTEMPT(time_step(&timing, find_normals, &surface));
    ATTEMPT(report_latest_run(&timing));
    GrB_Index count = surface.search.queries->table.rows;
    curvatures = allocated(count, sizeof *curvatures);
    ATTEMPT(checked(GrB_Vector_extractTuples_FP64(NULL, curvatures, &count, surface.curvature)));
    report_normals(curvatures, count);
    ATTEMPT(write_normals(&surface, curvatures));
    ATTEMPT(plot_cloud(surface.search.queries,
                       (struct scatter){.subtitle = "The share of variance along each normal",
                                        .legend = "curvature",
                                        .values = curvatures,
                                        .kind = AS_AMOUNTS}));
done:
    free(curvatures);
    GrB_free(&surface.normals);
    GrB_free(&surface.curvature);
    free_search(&surface.search);
    return status;
}

const struct command normals_command = {
    .name = "normals",
    .operands = "CLOUD",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Estimate the surface's normal at each point",
    .details =
        "Fits a plane to each point's neighbours, by default its nearest 30. -o gets every point\n"
        "with its properties, its unit normal as nx, ny and nz, and its curvature: the share of\n"
        "the neighbours' variance that lies along the normal.",
    .flags = {normal_flags, search_flags, cloud_flags, plot_flags, table_flags, layout_flags,
              timing_flags},
    .has_product = true,
    .writes = ".csv .tsv .xyz .ply .npy",
    .run = run_normals,
};
