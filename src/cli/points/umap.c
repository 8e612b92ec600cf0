/* weft umap: from a table, a sparse matrix or given neighbours to a picture. */
#include "umap.h"

static struct {
    const char *label;
    const char *labels;
    const char *transpose;
    const char *n_neighbors;
    const char *metric;
    const char *knn;
    const char *neighbors;
    const char *local_connectivity;
    const char *set_op_mix_ratio;
    const char *standardize;
    const char *target;
    const char *target_metric;
    const char *target_weight;
    const char *cluster;
    const char *resolution;
    const char *save_model;
    const char *model;
} given;

static const struct flag umap_flags[] = {
    {"--label", "COLUMN", "the column to colour by and not embed: a name, or a number from 0",
     &given.label},
    {"--labels", "TABLE", "take --label and --target from this table, by barcode or by place",
     &given.labels},
    {"--transpose", NULL, "embed the columns, such as the cells of 10x Genomics' matrix.mtx",
     &given.transpose},
    {"--n-neighbors", "N", "by default 15; more shows less detail and more of the whole",
     &given.n_neighbors},
    {"--metric", "NAME", "euclidean, cosine, manhattan, correlation, jaccard or hamming",
     &given.metric},
    {"--standardize", NULL, "first give each column a mean of 0 and a variance of 1",
     &given.standardize},
    {"--knn", "METHOD", "auto, exact or descent", &given.knn},
    {"--neighbors", "FILE", "distances to each point's neighbours, in place of a search",
     &given.neighbors},
    {"--local-connectivity", "X", "by default 1", &given.local_connectivity},
    {"--set-op-mix-ratio", "X", "by default 1", &given.set_op_mix_ratio},
    {"--target", "COLUMN", "supervise: draw together the rows that are alike in it", &given.target},
    {"--target-metric", "NAME", "categorical, or continuous as for fractions",
     &given.target_metric},
    {"--target-weight", "X", "from 0 for the table to 1 for the target; by default 0.5",
     &given.target_weight},
    {"--cluster", NULL, "colour by Leiden's communities of the fuzzy graph", &given.cluster},
    {"--resolution", "R", "a higher one gives smaller clusters; by default 1", &given.resolution},
    {"--save-model", "FILE", "keep what it takes to place new rows later", &given.save_model},
    {"--model", "FILE", "place the rows in a saved embedding, under its options", &given.model},
    {0},
};

enum { COLOURS, TARGET, CLUSTERS, LABEL_KINDS };

struct mapping {
    struct points points;
    weft_umap_options options;
    GrB_Index *row_numbers;
    struct label_file label_file;
    struct labels labels[LABEL_KINDS]; /* one that is not in use has no name */
    weft_leiden_options leiden;
    weft_leiden_report found;
    GrB_Vector communities;
    GrB_Matrix Y;
};

static enum status check_combination(const char *source)
{
    if (!source && !given.neighbors)
        return complain(BAD_USAGE, "too few operands; umap needs a TABLE, or --neighbors FILE");
    if (given.model && (given.standardize || given.save_model))
        return complain(BAD_USAGE, "--model takes neither --standardize nor --save-model; new rows "
                                   "are scaled as the model's own were");
    if (given.model && (given.neighbors || given.target || given.cluster))
        return complain(BAD_USAGE, "--model places each row by itself among the model's, so it "
                                   "takes none of --neighbors, --target and --cluster");
    if (!source && (given.save_model || given.transpose || given.standardize || given.metric))
        return complain(BAD_USAGE,
                        "--save-model, --transpose, --standardize and --metric need a TABLE");
    if ((!source || given.transpose) && (given.label || given.target) && !given.labels)
        return complain(BAD_USAGE, "here --label and --target name columns of --labels TABLE");
    if ((given.target_metric || given.target_weight) && !given.target)
        return complain(BAD_USAGE, "--target-metric and --target-weight need --target");
    if (given.resolution && !given.cluster)
        return complain(BAD_USAGE, "--resolution needs --cluster");
    return DONE;
}

static enum status parse_mapping(struct mapping *mapping)
{
    static const char *const metrics[] = {"euclidean", "cosine",  "manhattan", "correlation",
                                          "jaccard",   "hamming", NULL};
    static const char *const methods[] = {"auto", "exact", "descent", NULL};
    static const char *const targets[] = {"categorical", "continuous", NULL};
    weft_umap_options *options = &mapping->options;
    int metric = WEFT_UMAP_EUCLIDEAN;
    int method = WEFT_KNN_AUTO;
    int target = WEFT_TARGET_CATEGORICAL;
    REQUIRE(parse_whole_option(&options->n_neighbors, given.n_neighbors, "--n-neighbors", 2));
    REQUIRE(parse_choice(&metric, given.metric, "--metric", metrics));
    REQUIRE(parse_choice(&method, given.knn, "--knn", methods));
    REQUIRE(parse_real(&options->local_connectivity, given.local_connectivity,
                       "--local-connectivity", false));
    REQUIRE(parse_real(&options->set_op_mix_ratio, given.set_op_mix_ratio, "--set-op-mix-ratio",
                       false));
    REQUIRE(parse_choice(&target, given.target_metric, "--target-metric", targets));
    REQUIRE(parse_real(&options->target_weight, given.target_weight, "--target-weight", false));
    REQUIRE(parse_real(&mapping->leiden.resolution, given.resolution, "--resolution", true));
    REQUIRE(parse_embedding_flags(options));
    options->metric = (weft_umap_metric)metric;
    options->knn_method = (weft_knn_method)method;
    options->target_metric = (weft_umap_target)target;
    options->standardize = given.standardize;
    mapping->leiden.weighted = true;
    mapping->leiden.seed = options->seed;
    return DONE;
}

/* Only a table has columns to choose among. */
static enum status read_points(struct points *points)
{
    const char *const names[2] = {given.labels ? NULL : given.label,
                                  given.labels ? NULL : given.target};
    if (given.model)
        REQUIRE(checked(weft_umap_model_load(&points->model, given.model)));
    if (!points->source)
        return DONE;
    if (!columns_were_given() && !names[COLOURS] && !names[TARGET])
        REQUIRE(read_matrix_points(points));
    return points->X ? DONE : read_table_points(points, names);
}

/* With no --label, a table's one text column will do. */
static int only_text_column(const weft_table *table)
{
    int texts = 0;
    int last = -1;
    for (int k = 0; k < table->column_count; k++) {
        texts += table->columns[k].texts != NULL;
        last = table->columns[k].texts ? k : last;
    }
    return texts == 1 ? last : -1;
}

static enum status read_labels(struct mapping *mapping)
{
    const struct points *points = &mapping->points;
    struct labels *labels = mapping->labels;
    GrB_Index count = points->rows.count;
    mapping->row_numbers = allocated(count, sizeof *mapping->row_numbers);
    for (GrB_Index k = 0; k < count; k++)
        mapping->row_numbers[k] = k;
    if (given.labels) {
        struct label_file *file = &mapping->label_file;
        REQUIRE(read_label_file(file, given.labels, &points->row_names, count, "rows"));
        REQUIRE(take_labels(&labels[COLOURS], file, given.label ? given.label : given.target));
        return given.target ? take_labels(&labels[TARGET], file, given.target) : DONE;
    }
    int columns[] = {points->labels[given.label ? COLOURS : TARGET], points->labels[TARGET]};
    if (columns[COLOURS] < 0 && !given.transpose)
        columns[COLOURS] = only_text_column(&points->data.table);
    for (int k = COLOURS; k <= TARGET; k++)
        if (columns[k] >= 0)
            REQUIRE(gather_labels(&labels[k], &points->data.table, columns[k], mapping->row_numbers,
                                  count));
    return DONE;
}

static enum status supervise(struct mapping *mapping)
{
    const struct points *points = &mapping->points;
    const struct labels *labels = &mapping->labels[TARGET];
    weft_umap_options *options = &mapping->options;
    GrB_Index count;
    if (!given.target_metric && !are_classes(labels, points->rows.count))
        options->target_metric = WEFT_TARGET_CONTINUOUS;
    bool is_continuous = options->target_metric == WEFT_TARGET_CONTINUOUS;
    if (is_continuous && labels->texts)
        return complain(BAD_INPUT, "the target, %s, is text, so it cannot be continuous",
                        shown(labels->name).chars);
    report_text("target", labels->name);
    report_text("target_metric", is_continuous ? "continuous" : "categorical");
    report_line("target", "%s, taken as %s", shown(labels->name).chars,
                is_continuous ? "amounts" : "classes");
    REQUIRE(checked(GrB_Matrix_nrows(&count, points->X ? points->X : options->knn)));
    return make_target(&options->target, labels, points->rows, count);
}

/* The four stages in turn, which give what weft_umap does, with Leiden on the second's graph. */
static GrB_Info map_and_cluster(struct mapping *mapping)
{
    const weft_umap_options *options = &mapping->options;
    GrB_Matrix X = mapping->points.X;
    GrB_Matrix D = NULL;
    GrB_Matrix G = NULL;
    GrB_Matrix start = NULL;
    GrB_Info info = options->knn ? GrB_SUCCESS : weft_umap_neighbors(&D, X, options);
    info = info ? info : weft_umap_fuzzy_graph(&G, D ? D : options->knn, options);
    GrB_free(&D);
    info = info ? info
                : weft_leiden(&mapping->communities, &mapping->found, G, WEFT_UNDIRECTED,
                              &mapping->leiden);
    info = info ? info : weft_umap_start(&start, G, X, options);
    info = info ? info : weft_umap_layout(&mapping->Y, G, start, options);
    GrB_free(&G);
    GrB_free(&start);
    return info;
}

static GrB_Info map_rows(void *context)
{
    struct mapping *mapping = context;
    const struct points *points = &mapping->points;
    GrB_free(&mapping->Y);
    GrB_free(&mapping->communities);
    if (given.model)
        return weft_umap_transform(&mapping->Y, points->model, points->X, mapping->options.progress,
                                   NULL);
    return given.cluster ? map_and_cluster(mapping)
                         : weft_umap(&mapping->Y, points->X, &mapping->options);
}

static enum status save_model(struct mapping *mapping)
{
    struct points *points = &mapping->points;
    REQUIRE(checked(weft_umap_model_new(&points->model, points->X, mapping->Y, &mapping->options)));
    if (points->column_names.count)
        REQUIRE(checked(weft_umap_model_set_names(
            points->model, (const char *const *)points->column_names.texts)));
    report_line("model", "%s", given.save_model);
    return checked(weft_umap_model_save(given.save_model, points->model));
}

/* The last labels give the colours. */
static enum status deliver_rows(const struct mapping *mapping)
{
    const struct points *points = &mapping->points;
    const struct labels *labels = mapping->labels;
    struct extent extent;
    REQUIRE(measure(&extent, points->X ? points->X : mapping->Y));
    char *subtitle = points->X ? formatted("UMAP of %s rows of %s numbers",
                                           grouped(extent.rows).chars, grouped(extent.cols).chars)
                               : formatted("UMAP of %s points", grouped(extent.rows).chars);
    struct scatter scatter = {.title = file_name(points->X ? points->source : given.neighbors),
                              .subtitle = subtitle,
                              .kind = given.cluster ? AS_CLASSES : AS_THEY_SEEM};
    weft_column added[4] = {COLUMN("row", GrB_UINT64, mapping->row_numbers)};
    int count = 1;
    if (points->row_names.count && *points->row_names.texts[0])
        added[count++] = column_of_names(&points->row_names);
    if (labels[COLOURS].name)
        added[count++] = use_labels(&scatter, &labels[COLOURS]);
    if (labels[CLUSTERS].name)
        added[count++] = use_labels(&scatter, &labels[CLUSTERS]);
    enum status status = deliver_embedding(mapping->Y, points->rows, added, count, scatter);
    free(subtitle);
    return status;
}

static void free_mapping(struct mapping *mapping)
{
    for (int k = 0; k < LABEL_KINDS; k++)
        free_labels(&mapping->labels[k]);
    free_label_file(&mapping->label_file);
    free(mapping->row_numbers);
    GrB_free(&mapping->options.knn);
    GrB_free(&mapping->options.target);
    GrB_free(&mapping->communities);
    GrB_free(&mapping->Y);
    GrB_free(&mapping->points.X);
    weft_umap_model_free(&mapping->points.model);
    free_names(&mapping->points.row_names);
    free_names(&mapping->points.column_names);
    free_dataset(&mapping->points.data);
}

static enum status run_umap(const char *const *operands)
{
    enum status status;
    struct mapping mapping = {
        .points = {operands[0], given.transpose, given.model, .labels = {-1, -1}},
        .options = WEFT_UMAP_DEFAULTS};
    struct timing timing;
    ATTEMPT(check_combination(operands[0]));
    ATTEMPT(parse_mapping(&mapping));
    ATTEMPT(timing_begin(&timing));
    ATTEMPT(read_points(&mapping.points));
    if (given.neighbors)
        ATTEMPT(read_neighbors(&mapping.options.knn, &mapping.points, given.neighbors,
                               mapping.options.n_neighbors - 1, given.n_neighbors));
    ATTEMPT(read_labels(&mapping));
    if (given.target)
        ATTEMPT(supervise(&mapping));
    ATTEMPT(time_step(&timing, map_rows, &mapping));
    ATTEMPT(report_latest_run(&timing));
    if (given.cluster)
        ATTEMPT(label_communities(&mapping.labels[CLUSTERS], mapping.communities, &mapping.found,
                                  mapping.points.rows));
    ATTEMPT(deliver_rows(&mapping));
    if (given.save_model)
        ATTEMPT(save_model(&mapping));
done:
    free_mapping(&mapping);
    return status;
}

const struct command umap_command = {
    .name = "umap",
    .operands = "[TABLE]",
    .most_operands = 1,
    .purpose = "Map the rows of a table or a sparse matrix to a picture",
    .details =
        "Embeds the rows of a table by UMAP, with umap-learn's names and defaults. Text columns\n"
        "are left out and incomplete rows get NaN, with a warning. A sparse matrix stays sparse.\n"
        "For the cells of a 10x Genomics folder, or of its matrix.mtx.gz, add --transpose. One\n"
        "seed gives one result. -o gets the coordinates as .npy; or as .csv, with each row's\n"
        "number, and any barcode, label and cluster.",
    .flags = {umap_flags, plot_flags, embedding_flags, table_flags, layout_flags, timing_flags},
    .has_product = true,
    .writes = ".csv .tsv .xyz .ply .npy",
    .run = run_umap,
};
