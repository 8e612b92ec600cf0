/* Clouds and tables as the commands' inputs and outputs. */
#include "tables.h"

#include <strings.h>
#include <sys/stat.h>

/* No format of clouds has more columns than this, so wider rows are vectors. */
enum { MOST_NAMES_SHOWN = 8, MOST_CLOUD_COLUMNS = 16, JUDGED_ROWS = 256 };

static struct {
    const char *use;
    const char *ignore;
    const char *text;
} given;

const struct flag table_flags[] = {
    {"--use", "COLUMNS", "the columns to compute with: names, numbers from 0, or ranges",
     &given.use},
    {"--ignore", "COLUMNS", "columns to pass over", &given.ignore},
    {"--text", "COLUMNS", "columns of a text file that are text, though they look like numbers",
     &given.text},
    {0},
};

static enum status parse_table_flags(weft_table_options *options, struct format_choice *format)
{
    weft_read_options layout;
    REQUIRE(parse_input_flags(&layout));
    REQUIRE(parse_format(format));
    *options = (weft_table_options){.format = format->table,
                                    .seed = layout.seed,
                                    .header = layout.header,
                                    .separator = layout.separator,
                                    .decimal_mark = layout.decimal_mark,
                                    .as_text = given.text};
    return DONE;
}

enum status find_source_kind(weft_source_kind *kind, const char *source)
{
    weft_table_options options;
    weft_read_options edges;
    struct format_choice format;
    REQUIRE(parse_table_flags(&options, &format));
    REQUIRE(parse_input_flags(&edges));
    if (format.is_graph || edges.columns || edges.names)
        *kind = WEFT_SOURCE_GRAPH;
    else if (given.use || given.ignore || given.text)
        *kind = WEFT_SOURCE_TABLE;
    else
        return checked(weft_source_find_kind(kind, source, &options));
    return DONE;
}

enum status read_dataset(struct dataset *dataset, const char *source)
{
    weft_table_options options;
    struct format_choice format;
    REQUIRE(parse_table_flags(&options, &format));
    if (format.is_graph)
        return complain(BAD_USAGE, "this command reads a cloud or a table, and not a graph");
    dataset->source = source;
    REQUIRE(checked(weft_table_read(&dataset->table, source, &options)));
    GrB_Index clouds = dataset->table.clouds;
    dataset->offsets = clouds ? allocated(clouds + 1, sizeof *dataset->offsets) : NULL;
    for (GrB_Index k = 1; k <= clouds; k++)
        dataset->offsets[k] = dataset->table.rows / clouds * k;
    return DONE;
}

void free_dataset(struct dataset *dataset)
{
    weft_selection_free(&dataset->chosen);
    weft_table_free(&dataset->table);
    free(dataset->offsets);
}

enum status checked_on(const char *source, GrB_Info info)
{
    return info == GrB_SUCCESS ? DONE : complain(BAD_INPUT, "%s: %s", source, library_cause());
}

/* Whether three columns with fractions are followed only by a unit normal and by whole numbers, as
 * colours and labels are. */
static bool has_point_properties(const weft_table *head, const weft_selection *numeric)
{
    double values[JUDGED_ROWS];
    double squares[JUDGED_ROWS] = {0};
    int fractional = 0;
    bool placed = false;
    for (int k = 0; k < numeric->column_count; k++) {
        bool whole = true;
        weft_column_values(values, &head->columns[numeric->columns[k]], head->rows);
        for (GrB_Index row = 0; row < head->rows; row++)
            whole &= !(values[row] - floor(values[row]) > 0);
        placed |= k < 3 && !whole;
        fractional += k >= 3 && !whole;
        for (GrB_Index row = 0; k >= 3 && !whole && row < head->rows; row++)
            squares[row] += values[row] * values[row];
    }
    for (GrB_Index row = 0; fractional && row < head->rows; row++)
        placed &= fractional > 1 && !(fabs(squares[row] - 1) > 0.01 && squares[row] > 0);
    return placed;
}

bool coordinates_are_clear(const struct dataset *dataset)
{
    const weft_selection *chosen = &dataset->chosen;
    const char *first = dataset->table.columns[chosen->columns[0]].name;
    weft_table head = dataset->table;
    weft_selection numeric;
    head.rows = head.rows < JUDGED_ROWS ? head.rows : JUDGED_ROWS;
    if (given.use || strcasecmp(first, "x") == 0 || head.format == WEFT_TABLE_GENERATOR)
        return true;
    if (chosen->column_count > 3)
        return *first || head.format != WEFT_TABLE_TEXT ||
               chosen->column_count > MOST_CLOUD_COLUMNS;
    if (weft_table_features(&numeric, &head, &(weft_select_options){.except = given.ignore}) !=
        GrB_SUCCESS)
        return true;
    bool clear = numeric.column_count <= 3 || has_point_properties(&head, &numeric);
    weft_selection_free(&numeric);
    return clear;
}

GrB_Info try_points(struct dataset *dataset, GrB_Type type)
{
    weft_selection_free(&dataset->chosen);
    return weft_table_points(&dataset->chosen, &dataset->table,
                             &(weft_select_options){given.use, given.ignore, type});
}

enum status choose_points(struct dataset *dataset, GrB_Type type)
{
    REQUIRE(checked_on(dataset->source, try_points(dataset, type)));
    if (coordinates_are_clear(dataset))
        return DONE;
    return complain(BAD_INPUT,
                    "%s: it is not clear which of the %d columns are coordinates; name them, as in "
                    "--use 0-2 for the first three or --use 0-%d for all",
                    dataset->source, dataset->table.column_count, dataset->table.column_count - 1);
}

/* A label is named by its place from the end, which no column is likely to have as its name. */
enum status choose_features(struct dataset *dataset, const int *labels, int label_count)
{
    char *except = formatted("%s", given.ignore ? given.ignore : "");
    for (int k = 0; k < label_count; k++) {
        struct figure place;
        snprintf(place.chars, sizeof place.chars, "%d", labels[k] - dataset->table.column_count);
        if (labels[k] >= 0)
            append(&except, ",", place.chars);
    }
    weft_select_options options = {given.use, *except ? except : given.ignore, NULL};
    GrB_Info info = weft_table_features(&dataset->chosen, &dataset->table, &options);
    free(except);
    return checked_on(dataset->source, info);
}

bool columns_were_given(void)
{
    return given.use || given.ignore;
}

bool columns_were_listed(void)
{
    return given.use;
}

char *column_name(const weft_table *table, int column)
{
    const char *name = table->columns[column].name;
    return *name ? formatted("%s", name) : formatted("%d", column);
}

char *column_names(const weft_table *table, const int *columns, int count)
{
    char *list = formatted("%s", "");
    for (int k = 0; k < count && k <= MOST_NAMES_SHOWN; k++) {
        bool rest = k == MOST_NAMES_SHOWN && k + 1 < count;
        char *name = rest ? formatted("and %d more", count - k)
                          : column_name(table, columns ? columns[k] : k);
        append(&list, ", ", shown(name).chars);
        free(name);
    }
    return list;
}

void report_columns(const char *key, const weft_table *table, const int *columns, int count)
{
    char **names = allocated((size_t)count, sizeof *names);
    for (int k = 0; k < count; k++)
        names[k] = column_name(table, columns ? columns[k] : k);
    report_texts(key, (const char *const *)names, (size_t)count);
    for (int k = 0; k < count; k++)
        free(names[k]);
    free(names);
}

enum status column_values(double **values, const weft_table *table, int column)
{
    *values = allocated(table->rows, sizeof **values);
    return checked(weft_column_values(*values, &table->columns[column], table->rows));
}

enum status dense_values(void **values, GrB_Matrix A, GrB_Type type)
{
    GrB_Index count;
    REQUIRE(checked(GrB_Matrix_set_INT32(A, GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT)));
    REQUIRE(checked(GrB_Matrix_nvals(&count, A)));
    *values = allocated(count, type == GrB_FP32 ? sizeof(float) : sizeof(double));
    return checked(type == GrB_FP32 ? GrB_Matrix_extractTuples_FP32(NULL, NULL, *values, &count, A)
                   : type == GrB_FP64
                       ? GrB_Matrix_extractTuples_FP64(NULL, NULL, *values, &count, A)
                       : GrB_Matrix_extractTuples_INT64(NULL, NULL, *values, &count, A));
}

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : strcmp(path, "-") == 0 ? "standard input" : path;
}

bool is_plain_file(const char *path)
{
    struct stat facts;
    return strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

enum status write_columns(const weft_table *table, const GrB_Index *rows, GrB_Index count)
{
    const char *path = common.output;
    weft_table kept = *table;
    kept.columns = allocated((size_t)table->column_count, sizeof(weft_column));
    kept.column_count = 0;
    for (int k = 0; k < table->column_count; k++) {
        if (table->columns[k].texts && (is_named(path, ".ply") || is_named(path, ".npy"))) {
            char *name = column_names(table, &k, 1);
            print_error("%s cannot hold the text of column %s, which is left out", path, name);
            free(name);
        } else {
            kept.columns[kept.column_count++] = table->columns[k];
        }
    }
    enum status status = checked(weft_table_write(path, &kept, rows, count));
    free(kept.columns);
    report_line("wrote", "%s", path);
    return status;
}

enum status write_array(const void *values, GrB_Type type, GrB_Index clouds, GrB_Index rows,
                        GrB_Index width)
{
    size_t size = type == GrB_FP32 ? sizeof(float) : sizeof(int64_t);
    if (width == 0 || width > INT_MAX)
        return complain(BAD_INPUT, "cannot write %s with %" PRIu64 " columns", common.output,
                        width);
    weft_table table = {.rows = rows,
                        .clouds = clouds,
                        .column_count = (int)width,
                        .columns = allocated(width, sizeof(weft_column))};
    for (size_t k = 0; k < width; k++)
        table.columns[k] =
            (weft_column){"", type, (const char *)values + k * size, width * size, NULL};
    enum status status = write_columns(&table, NULL, 0);
    free(table.columns);
    return status;
}

enum status report_latest_run(const struct timing *timing)
{
    weft_call_report call;
    REQUIRE(checked(weft_last_call(&call)));
    if (!common.json)
        call.kernels[0] = '\0';
    return report_run(timing, &call);
}
