#include "embedding.h"

static struct {
    const char *n_components;
    const char *min_dist;
    const char *spread;
    const char *n_epochs;
    const char *init;
    const char *learning_rate;
    const char *repulsion_strength;
    const char *negative_sample_rate;
    const char *a;
    const char *b;
} given;

const struct flag embedding_flags[] = {
    {"--n-components", "N", "the result's dimensions; by default 2", &given.n_components},
    {"--min-dist", "X", "how tightly points may pack; by default 0.1", &given.min_dist},
    {"--spread", "X", "the scale of the result; by default 1", &given.spread},
    {"--n-epochs", "N", "by default 500 up to 10,000 points, and else 200", &given.n_epochs},
    {"--init", "NAME", "the start: spectral, random or pca", &given.init},
    {"--learning-rate", "X", "by default 1", &given.learning_rate},
    {"--repulsion-strength", "X", "by default 1", &given.repulsion_strength},
    {"--negative-sample-rate", "N", "by default 5", &given.negative_sample_rate},
    {"-a", "X", "with -b, the curve itself, in place of --min-dist and --spread", &given.a},
    {"-b", "X", "see -a", &given.b},
    {0},
};

enum status parse_whole_option(int *option, const char *text, const char *flag, uint64_t least)
{
    uint64_t number = 0;
    REQUIRE(parse_number(&number, text, flag, least));
    if (number > INT_MAX)
        return complain(BAD_USAGE, "%s takes at most %d", flag, INT_MAX);
    if (text)
        *option = (int)number;
    return DONE;
}

static bool show_stage(void *context, weft_embed_stage stage, double done)
{
    enum { STEPS = 1000 };
    static const char *const tasks[] = {"finding neighbours", "weighing them", "finding a start",
                                        "laying out"};
    progress_show(context, tasks[stage], (uint64_t)(done * STEPS), STEPS);
    return true;
}

enum status parse_embedding_flags(weft_umap_options *options)
{
    static const char *const starts[] = {"spectral", "random", "pca", NULL};
    weft_read_options layout;
    int init = WEFT_INIT_SPECTRAL;
    REQUIRE(parse_input_flags(&layout));
    REQUIRE(parse_whole_option(&options->n_components, given.n_components, "--n-components", 1));
    REQUIRE(parse_real(&options->min_dist, given.min_dist, "--min-dist", false));
    REQUIRE(parse_real(&options->spread, given.spread, "--spread", true));
    REQUIRE(parse_whole_option(&options->n_epochs, given.n_epochs, "--n-epochs", 0));
    REQUIRE(parse_choice(&init, given.init, "--init", starts));
    REQUIRE(parse_real(&options->learning_rate, given.learning_rate, "--learning-rate", false));
    REQUIRE(parse_real(&options->repulsion_strength, given.repulsion_strength,
                       "--repulsion-strength", false));
    REQUIRE(parse_whole_option(&options->negative_sample_rate, given.negative_sample_rate,
                               "--negative-sample-rate", 0));
    REQUIRE(parse_real(&options->a, given.a, "-a", true));
    REQUIRE(parse_real(&options->b, given.b, "-b", true));
    if (!given.a != !given.b)
        return complain(BAD_USAGE, "give both -a and -b, or neither");
    options->init = (weft_init)init;
    options->seed = layout.seed;
    options->progress = show_stage;
    return check_plot_flags();
}

static enum status write_embedding(const float *values, const struct extent *extent,
                                   const weft_column *added, int added_count)
{
    if (is_named(common.output, ".npy"))
        return write_array(values, GrB_FP32, 0, extent->rows, extent->cols);
    size_t width = extent->cols;
    weft_table table = {.rows = extent->rows, .column_count = (int)width + added_count};
    table.columns = allocated((size_t)table.column_count, sizeof *table.columns);
    struct figure *names = allocated(width, sizeof *names);
    for (size_t k = 0; k < width; k++) {
        snprintf(names[k].chars, sizeof names->chars, width <= 3 ? "%c" : "x%d",
                 width <= 3 ? 'x' + (int)k : (int)k);
        table.columns[k] =
            (weft_column){names[k].chars, GrB_FP32, values + k, width * sizeof *values, NULL};
    }
    for (int k = 0; k < added_count; k++)
        table.columns[width + (size_t)k] = added[k];
    enum status status = write_columns(&table, NULL, 0);
    free(table.columns);
    free(names);
    return status;
}

static enum status plot_embedding(const float *values, const struct extent *extent,
                                  struct scatter scatter)
{
    double *x = allocated(extent->rows, sizeof *x);
    double *y = allocated(extent->rows, sizeof *y);
    for (GrB_Index row = 0; row < extent->rows; row++) {
        x[row] = values[row * extent->cols];
        y[row] = extent->cols > 1 ? values[row * extent->cols + 1] : 0;
    }
    scatter.count = extent->rows;
    scatter.x = x;
    scatter.y = y;
    enum status status = draw_scatter(&scatter);
    free(x);
    free(y);
    return status;
}

/* Frees the values, and returns them with a row of NaN for each row that they lack. */
static float *with_gaps(float *values, const struct extent *extent, struct input_rows rows)
{
    size_t width = extent->cols;
    float *all = allocated(rows.count * width, sizeof *all);
    for (size_t k = 0; k < rows.count * width; k++)
        all[k] = NAN;
    for (GrB_Index row = 0; row < extent->rows; row++)
        memcpy(all + rows.embedded[row] * width, values + row * width, width * sizeof *all);
    free(values);
    return all;
}

enum status deliver_embedding(GrB_Matrix Y, struct input_rows rows, const weft_column *added,
                              int added_count, struct scatter scatter)
{
    enum status status;
    struct extent extent;
    float *values = NULL;
    ATTEMPT(measure(&extent, Y));
    ATTEMPT(dense_values((void **)&values, Y, GrB_FP32));
    report_count("rows", extent.rows);
    report_count("dimensions", extent.cols);
    report_line(
        "embedding", "%s x %" PRIu64 "%s", grouped(extent.rows).chars, extent.cols,
        common.output || wants_plot() ? "" : "; keep it with -o FILE, or see it with --plot FILE");
    if (rows.embedded)
        values = with_gaps(values, &extent, rows);
    extent.rows = rows.count;
    if (common.output)
        ATTEMPT(write_embedding(values, &extent, added, added_count));
    if (wants_plot())
        ATTEMPT(plot_embedding(values, &extent, scatter));
done:
    free(values);
    return status;
}
