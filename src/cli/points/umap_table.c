/* The points of weft umap from a table of named columns. */
#include "matching.h"
#include "umap.h"

static enum status choose_columns(struct points *points)
{
    struct wanted_columns wanted = {.owner = points->model_path};
    if (!points->model || points->transposes)
        return choose_features(&points->data, points->labels, 2);
    REQUIRE(checked(weft_umap_model_names(&wanted.names, &wanted.count, points->model)));
    if (!names_choose(&points->data, wanted))
        REQUIRE(choose_features(&points->data, points->labels, 2));
    return match_columns(&points->data, wanted, weft_table_features, NULL);
}

static void report_left_out(const struct points *points)
{
    const weft_table *table = &points->data.table;
    const weft_selection *chosen = &points->data.chosen;
    bool *used = allocated((size_t)table->column_count, sizeof *used);
    int *columns = allocated((size_t)table->column_count, sizeof *columns);
    int count = 0;
    int texts = 0;
    for (int k = 0; k < chosen->column_count; k++)
        used[chosen->columns[k]] = true;
    for (int k = 0; k < table->column_count; k++) {
        if (!used[k] && k != points->labels[0] && k != points->labels[1]) {
            columns[count++] = k;
            texts += table->columns[k].texts != NULL;
        }
    }
    char *names = column_names(table, columns, count);
    report_columns("left_out", table, columns, count);
    if (count && (texts || !columns_were_given()))
        print_error("these %s are left out: %s",
                    texts == count ? "text columns"
                    : columns_were_given() || points->model
                        ? "columns"
                        : "columns, which are text, empty or row numbers,",
                    names);
    free(names);
    free(columns);
    free(used);
}

static enum status report_features(const struct points *points)
{
    const struct dataset *data = &points->data;
    GrB_Index complete = data->chosen.complete_rows;
    GrB_Index dropped = data->table.rows - complete;
    report_left_out(points);
    if (dropped) {
        GrB_Index first = 0;
        while (first < complete && data->chosen.rows[first] == first)
            first++;
        print_error("%s of %s rows are dropped for a missing or infinite value, and get NaN; the "
                    "first is row %" PRIu64 ", counting from 0",
                    grouped(dropped).chars, grouped(data->table.rows).chars, first);
    }
    if (complete < (points->model || points->transposes ? 1 : 3))
        return complain(BAD_INPUT, "%s has too few complete rows: %" PRIu64 ", but %s",
                        data->source, complete,
                        points->model ? "one is needed" : "UMAP needs at least 3");
    char *names = column_names(&data->table, data->chosen.columns, data->chosen.column_count);
    report_count("dropped_rows", dropped);
    report_count("numeric_columns", (uint64_t)data->chosen.column_count);
    report_columns("features", &data->table, data->chosen.columns, data->chosen.column_count);
    report_line("table", "%s: %s rows of %d columns (%s)", data->source, grouped(complete).chars,
                data->chosen.column_count, names);
    free(names);
    return DONE;
}

static struct names names_of_columns(const struct dataset *data)
{
    struct names names = names_new("column", (GrB_Index)data->chosen.column_count);
    for (GrB_Index k = 0; k < names.count; k++)
        names.texts[k] = formatted("%s", data->table.columns[data->chosen.columns[k]].name);
    return names;
}

enum status read_table_points(struct points *points, const char *const label_names[2])
{
    struct dataset *data = &points->data;
    REQUIRE(read_dataset(data, points->source));
    if (data->table.clouds)
        return complain(BAD_INPUT,
                        "%s: the array has 3 dimensions; reshape it to have a row for each item",
                        points->source);
    for (int k = 0; k < 2; k++)
        if (label_names[k])
            REQUIRE(checked(weft_table_find(&points->labels[k], &data->table, label_names[k])));
    REQUIRE(choose_columns(points));
    REQUIRE(report_features(points));
    points->X = data->chosen.matrix;
    data->chosen.matrix = NULL;
    points->column_names = names_of_columns(data);
    if (points->transposes)
        return transpose_points(points);
    points->rows = (struct input_rows){data->table.rows, data->chosen.rows};
    return DONE;
}
