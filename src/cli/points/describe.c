/* weft info, of a cloud or a table. Nothing marks a file as one or the other, so it says what the
 * file gives as each. */
#include "tables.h"

static void report_layout(const weft_table *table, const char *source)
{
    bool has_encodings = table->format == WEFT_TABLE_PLY || table->format == WEFT_TABLE_PCD;
    report_text("source", source);
    report_text("format", table->format_name);
    report_text("encoding", table->encoding);
    report_line("source", "%s (%s%s%s)", source, table->format_name, has_encodings ? ", " : "",
                has_encodings ? table->encoding : "");
    if (table->format == WEFT_TABLE_TEXT)
        report_truth("header", table->header_lines > 0);
    report_count("rows", table->rows);
    report_count("columns", (uint64_t)table->column_count);
    report_columns("names", table, NULL, table->column_count);
    char *names = column_names(table, NULL, table->column_count);
    report_line("columns", "%s", names);
    free(names);
}

static enum status report_features(struct dataset *dataset)
{
    const weft_table *table = &dataset->table;
    int *texts = allocated((size_t)table->column_count, sizeof *texts);
    int count = 0;
    for (int k = 0; k < table->column_count; k++)
        if (table->columns[k].texts)
            texts[count++] = k;
    report_columns("text_columns", table, texts, count);
    char *names = column_names(table, texts, count);
    if (count)
        report_line("text", "%s", names);
    free(names);
    free(texts);
    if (count == table->column_count) {
        report_count("numeric_columns", 0);
        report_line("table", "%s rows, with no column of numbers", grouped(table->rows).chars);
        return DONE;
    }
    REQUIRE(choose_features(dataset, NULL, 0));
    report_columns("features", table, dataset->chosen.columns, dataset->chosen.column_count);
    report_count("numeric_columns", (uint64_t)dataset->chosen.column_count);
    report_count("complete_rows", dataset->chosen.complete_rows);
    report_line("table", "%s rows, %s of them complete in the %d numeric columns",
                grouped(table->rows).chars, grouped(dataset->chosen.complete_rows).chars,
                dataset->chosen.column_count);
    names = column_names(table, dataset->chosen.columns, dataset->chosen.column_count);
    report_line("features", "%s", names);
    free(names);
    return DONE;
}

static enum status report_box(const struct dataset *cloud)
{
    const weft_selection *chosen = &cloud->chosen;
    double *least;
    double *most;
    enum status status = bound_cloud(&least, &most, cloud);
    report_reals("bbox_min", least, (size_t)chosen->column_count);
    report_reals("bbox_max", most, (size_t)chosen->column_count);
    for (int k = 0; chosen->complete_rows && chosen->column_count <= 3 && k < chosen->column_count;
         k++) {
        char *name = column_names(&cloud->table, &chosen->columns[k], 1);
        int digits = cloud->table.columns[chosen->columns[k]].type == GrB_FP32 ? 7 : 13;
        report_line(k ? "" : "box", "%s from %.*g to %.*g", name, digits, least[k], digits,
                    most[k]);
        free(name);
    }
    free(least);
    free(most);
    return status;
}

enum status describe_dataset(const char *source)
{
    enum status status;
    struct dataset dataset = {0};
    ATTEMPT(read_dataset(&dataset, source));
    report_layout(&dataset.table, source);
    if (dataset.table.format == WEFT_TABLE_TEXT || dataset.table.format == WEFT_TABLE_NPY)
        ATTEMPT(report_features(&dataset));
    /* A table need not be a cloud, unless its columns are named as those of one. */
    int x;
    if (dataset.table.format != WEFT_TABLE_TEXT || columns_were_listed() ||
        weft_table_find(&x, &dataset.table, "x") == GrB_SUCCESS)
        ATTEMPT(checked_on(source, try_points(&dataset, NULL)));
    else
        try_points(&dataset, NULL);
    if (!dataset.chosen.matrix || !coordinates_are_clear(&dataset)) {
        report_line("cloud", "it is not clear which columns are coordinates; --use names them");
        goto done;
    }
    ATTEMPT(report_cloud(&dataset));
    ATTEMPT(report_box(&dataset));
done:
    free_dataset(&dataset);
    return status;
}
