/* Reading, writing and drawing a cloud, for the commands that take one. */
#include "matching.h"

#include <strings.h>

static struct {
    const char *type;
    const char *view;
} given;

const struct flag cloud_flags[] = {
    {"--type", "NAME", "compute in fp32 or fp64", &given.type},
    {"--view", "AXES", "the plot's right and up, such as xz or x-y; by default the widest two",
     &given.view},
    {0},
};

struct view {
    int axes[3]; /* to the right, up, and towards the viewer */
    double signs[3];
};

static enum status parse_view(struct view *view)
{
    const char *at = given.view;
    for (int k = 0; k < 2; k++) {
        view->signs[k] = *at == '-' ? -1 : 1;
        at += *at == '-';
        view->axes[k] = *at - 'x';
        if (*at < 'x' || *at > 'z' || (k == 1 && (at[1] || view->axes[0] == view->axes[1])))
            return complain(BAD_USAGE, "--view takes two of x, y and z, such as xz or x-y");
        at += 1 + (k == 0 && at[1] == ',');
    }
    return DONE;
}

static enum status parse_type(GrB_Type *type)
{
    int choice = -1;
    REQUIRE(
        parse_choice(&choice, given.type, "--type", (const char *const[]){"fp32", "fp64", NULL}));
    *type = choice < 0 ? NULL : choice ? GrB_FP64 : GrB_FP32;
    return DONE;
}

enum status check_cloud_flags(void)
{
    struct view view;
    GrB_Type type;
    REQUIRE(parse_type(&type));
    REQUIRE(given.view ? parse_view(&view) : DONE);
    return check_plot_flags();
}

enum status bound_cloud(double **least, double **most, const struct dataset *cloud)
{
    size_t dimension = (size_t)cloud->chosen.column_count;
    GrB_Index rows = cloud->table.rows;
    bool *broken = allocated(rows, sizeof *broken);
    enum status status = DONE;
    *least = allocated(dimension, sizeof **least);
    *most = allocated(dimension, sizeof **most);
    /* The first round finds the points that are not finite. */
    for (size_t k = cloud->chosen.complete_rows < rows ? 0 : dimension;
         k < 2 * dimension && status == DONE; k++) {
        double *values;
        double low = INFINITY;
        double high = -INFINITY;
        status = column_values(&values, &cloud->table, cloud->chosen.columns[k % dimension]);
        for (GrB_Index row = 0; row < rows; row++) {
            broken[row] |= !isfinite(values[row]);
            low = !broken[row] && values[row] < low ? values[row] : low;
            high = !broken[row] && values[row] > high ? values[row] : high;
        }
        (*least)[k % dimension] = low;
        (*most)[k % dimension] = high;
        free(values);
    }
    free(broken);
    return status;
}

static enum status choose_coordinates(struct dataset *cloud, GrB_Type type)
{
    REQUIRE(choose_points(cloud, type));
    const weft_selection *chosen = &cloud->chosen;
    if (!columns_were_given() && chosen->column_count < cloud->table.column_count &&
        strcasecmp(cloud->table.columns[chosen->columns[0]].name, "x") != 0) {
        char *names = column_names(&cloud->table, chosen->columns, chosen->column_count);
        print_error("%s: the coordinates are taken to be the columns %s; --use picks others",
                    cloud->source, names);
        free(names);
    }
    return DONE;
}

enum status read_cloud(struct dataset *cloud, const char *source)
{
    GrB_Type type;
    REQUIRE(parse_type(&type));
    REQUIRE(read_dataset(cloud, source));
    return choose_coordinates(cloud, type);
}

enum status read_queries(struct dataset *queries, const char *source, struct dataset *cloud)
{
    enum status status;
    GrB_Type types[2];
    const char **names = chosen_names(cloud);
    struct wanted_columns wanted = {cloud->source, names, cloud->chosen.column_count};
    ATTEMPT(parse_type(&types[0]));
    ATTEMPT(read_dataset(queries, source));
    if (!names_choose(queries, wanted))
        ATTEMPT(choose_coordinates(queries, types[0]));
    ATTEMPT(match_columns(queries, wanted, weft_table_points, types[0]));
    ATTEMPT(checked(GxB_Matrix_type(&types[0], cloud->chosen.matrix)));
    ATTEMPT(checked(GxB_Matrix_type(&types[1], queries->chosen.matrix)));
    if (types[0] != types[1])
        ATTEMPT(retype_points(types[0] == GrB_FP32 ? cloud : queries, GrB_FP64));
done:
    free((void *)names);
    return status;
}

void report_coordinates(const struct dataset *cloud, const char *key, const char *label)
{
    const weft_selection *chosen = &cloud->chosen;
    char *names = column_names(&cloud->table, chosen->columns, chosen->column_count);
    report_columns(key, &cloud->table, chosen->columns, chosen->column_count);
    report_line(label, "the coordinates are the column%s %s", chosen->column_count == 1 ? "" : "s",
                names);
    free(names);
}

enum status report_cloud(const struct dataset *cloud)
{
    struct extent extent;
    REQUIRE(measure(&extent, cloud->chosen.matrix));
    report_count("points", extent.rows);
    report_count("finite_points", cloud->chosen.complete_rows);
    report_count("dimension", extent.cols);
    report_text("type", extent.type_name);
    char *finite = formatted(", %s of them finite", grouped(cloud->chosen.complete_rows).chars);
    report_line("cloud", "%s points%s, in %" PRIu64 " dimensions (%s)", grouped(extent.rows).chars,
                cloud->chosen.complete_rows < extent.rows ? finite : "", extent.cols,
                extent.type_name);
    free(finite);
    if (cloud->table.clouds) {
        report_count("clouds", cloud->table.clouds);
        report_line("batch", "%s clouds of %s points, each taken on its own",
                    grouped(cloud->table.clouds).chars, grouped(cloud_size(cloud)).chars);
    }
    report_coordinates(cloud, "coordinates", "axes");
    return DONE;
}

/* A batch stays an array of three dimensions if each cloud has as many of the rows, which are in
 * the clouds' order. Otherwise it gets a column with each point's cloud, which the caller frees. */
static uint32_t *mark_clouds(weft_table *all, const struct dataset *cloud, const GrB_Index *rows,
                             GrB_Index count)
{
    GrB_Index clouds = cloud->table.clouds;
    bool even = clouds && is_named(common.output, ".npy") && (!rows || count % clouds == 0);
    for (GrB_Index k = 0; even && rows && k < count; k++)
        even = rows[k] / cloud_size(cloud) == k / (count / clouds);
    all->clouds = even ? clouds : 0;
    if (!clouds || even)
        return NULL;
    uint32_t *numbers = allocated(all->rows, sizeof *numbers);
    for (GrB_Index row = 0; row < all->rows; row++)
        numbers[row] = (uint32_t)(row / cloud_size(cloud));
    all->columns[all->column_count++] = COLUMN("cloud", GrB_UINT32, numbers);
    return numbers;
}

/* The coordinates come first, and a new property replaces an old one of its name. */
enum status write_cloud(const struct dataset *cloud, const weft_column *added, int added_count,
                        const GrB_Index *rows, GrB_Index count)
{
    static const char *const axes[] = {"x", "y", "z"};
    if (!common.output)
        return DONE;
    const weft_table *table = &cloud->table;
    const weft_selection *chosen = &cloud->chosen;
    weft_table all = {
        .rows = table->rows,
        .columns = allocated((size_t)table->column_count + (size_t)added_count + 1, sizeof *added)};
    bool *placed = allocated((size_t)table->column_count, sizeof *placed);
    bool has_x = false;
    for (int k = 0; k < table->column_count; k++)
        has_x |= strcmp(table->columns[k].name, "x") == 0;
    for (int k = 0; k < chosen->column_count; k++) {
        weft_column *column = &all.columns[all.column_count++];
        *column = table->columns[chosen->columns[k]];
        placed[chosen->columns[k]] = true;
        if (chosen->column_count <= 3 && !has_x &&
            (!*column->name || is_named(common.output, ".ply")))
            column->name = axes[k];
    }
    for (int k = 0; k < table->column_count; k++) {
        for (int other = 0; other < added_count; other++)
            placed[k] |= strcmp(table->columns[k].name, added[other].name) == 0;
        if (!placed[k])
            all.columns[all.column_count++] = table->columns[k];
    }
    for (int k = 0; k < added_count; k++)
        all.columns[all.column_count++] = added[k];
    uint32_t *clouds = mark_clouds(&all, cloud, rows, count);
    enum status status = write_columns(&all, rows, count);
    free(clouds);
    free(all.columns);
    free(placed);
    return status;
}

/* It looks along the axis on which the cloud is thinnest. */
static enum status choose_view(struct view *view, const struct dataset *cloud)
{
    int thinnest = 2;
    double *least;
    double *most;
    enum status status = bound_cloud(&least, &most, cloud);
    for (int k = 1; k >= 0 && cloud->chosen.column_count > 2; k--)
        if (most[k] - least[k] < 0.9 * (most[thinnest] - least[thinnest]))
            thinnest = k;
    free(least);
    free(most);
    *view = (struct view){{thinnest == 0, thinnest == 2 ? 1 : 2}, {1, 1}};
    if (given.view)
        parse_view(view);
    view->axes[2] = 3 - view->axes[0] - view->axes[1];
    view->signs[2] =
        view->signs[0] * view->signs[1] * (view->axes[1] == (view->axes[0] + 1) % 3 ? 1 : -1);
    return status;
}

enum status plot_cloud(const struct dataset *cloud, struct scatter scatter)
{
    if (!wants_plot())
        return DONE;
    enum status status;
    struct view view;
    double *values[3] = {0};
    char scale[32];
    ATTEMPT(choose_view(&view, cloud));
    for (int k = 0; k < 3; k++) {
        if (view.axes[k] < cloud->chosen.column_count)
            ATTEMPT(column_values(&values[k], &cloud->table, cloud->chosen.columns[view.axes[k]]));
        else
            values[k] = allocated(cloud->table.rows, sizeof *values[k]);
        for (GrB_Index row = 0; row < cloud->table.rows; row++) {
            values[k][row] *= view.signs[k];
            values[0][row] = isfinite(values[k][row]) ? values[0][row] : NAN;
        }
    }
    snprintf(scale, sizeof scale, "%s%c to the right, %s%c up", view.signs[0] < 0 ? "-" : "",
             'x' + view.axes[0], view.signs[1] < 0 ? "-" : "", 'x' + view.axes[1]);
    scatter.title = file_name(cloud->source);
    scatter.count = cloud->table.rows;
    scatter.x = values[0];
    scatter.y = values[1];
    scatter.depth = cloud->chosen.column_count > 2 ? values[2] : NULL;
    scatter.scale = scale;
    ATTEMPT(draw_scatter(&scatter));
done:
    for (int k = 0; k < 3; k++)
        free(values[k]);
    return status;
}
