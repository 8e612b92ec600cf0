/* The points of weft umap from a sparse matrix, which stays so, and from given neighbours.
 *
 * 10x Genomics' Cell Ranger writes a folder with matrix.mtx, whose rows are the features in
 * features.tsv (genes.tsv before version 3) and whose columns are the cells in barcodes.tsv. Each
 * may be under gzip, and in an archive such as GEO they share a prefix. */
#include "umap.h"

#include <sys/stat.h>

static const char matrix_name[] = "matrix.mtx";

/* The first of these files that exists, perhaps compressed, or NULL. It is to be freed. */
static char *find_file(const char *prefix, int length, const char *const *names)
{
    static const char *const endings[] = {"", ".gz", ".zst"};
    struct stat facts;
    for (; *names; names++) {
        for (size_t k = 0; k < sizeof endings / sizeof *endings; k++) {
            char *path = formatted("%.*s%s%s", length, prefix, *names, endings[k]);
            if (stat(path, &facts) == 0)
                return path;
            free(path);
        }
    }
    return NULL;
}

/* The first column of a file beside the matrix, if there is such a file. */
static enum status read_names_beside(struct names *names, const char *matrix, const char *kind,
                                     const char *const *files, GrB_Index count)
{
    enum status status;
    const char *tail = strstr(file_name(matrix), matrix_name);
    char *path = tail ? find_file(matrix, (int)(tail - matrix), files) : NULL;
    weft_table table = {0};
    double *numbers = NULL;
    if (!path)
        return DONE;
    weft_table_options options = {
        .format = WEFT_TABLE_TEXT, .header = WEFT_HEADER_ABSENT, .separator = '\t', .as_text = "0"};
    ATTEMPT(checked(weft_table_read(&table, path, &options)));
    if (table.rows != count)
        ATTEMPT(complain(
            BAD_INPUT,
            "%s has %s lines, but %s has %s %ss; it must have a line for each, and no header", path,
            grouped(table.rows).chars, matrix, grouped(count).chars, kind));
    ATTEMPT(column_values(&numbers, &table, 0));
    *names = names_new(kind, count);
    for (GrB_Index k = 0; k < count; k++)
        names->texts[k] = formatted("%s", table.columns[0].texts[(size_t)numbers[k]]);
done:
    free(numbers);
    weft_table_free(&table);
    free(path);
    return status;
}

/* A matrix that is stored by columns is transposed with no copy, and 10x's files are in that order.
 */
static enum status read_oriented(weft_input *input, const char *path, bool by_columns)
{
    REQUIRE(checked(GrB_Global_set_INT32(GrB_GLOBAL, by_columns ? GrB_COLMAJOR : GrB_ROWMAJOR,
                                         GrB_STORAGE_ORIENTATION_HINT)));
    enum status status = read_input(input, path, true);
    GrB_Global_set_INT32(GrB_GLOBAL, GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT);
    return status;
}

static enum status read_matrix(struct points *points, const char *path)
{
    static const char *const features[] = {"features.tsv", "genes.tsv", NULL};
    static const char *const barcodes[] = {"barcodes.tsv", NULL};
    enum status status;
    weft_input input;
    struct extent extent;
    REQUIRE(read_oriented(&input, path, points->transposes));
    points->X = input.matrix;
    input.matrix = NULL;
    ATTEMPT(measure(&extent, points->X));
    points->rows.count = extent.rows;
    ATTEMPT(input.ids
                ? names_of_vertices(&points->row_names, input.ids, extent.rows)
                : read_names_beside(&points->row_names, path, "feature", features, extent.rows));
    ATTEMPT(input.ids
                ? names_of_vertices(&points->column_names, input.ids, extent.cols)
                : read_names_beside(&points->column_names, path, "barcode", barcodes, extent.cols));
done:
    weft_input_free(&input);
    return status;
}

enum status transpose_points(struct points *points)
{
    struct extent extent;
    struct names names = points->row_names;
    GrB_Matrix given = points->X;
    REQUIRE(measure(&extent, given));
    REQUIRE(checked(GrB_Matrix_new(&points->X, extent.type, extent.cols, extent.rows)));
    GrB_Info info = GrB_transpose(points->X, NULL, NULL, given, NULL);
    points->row_names = points->column_names;
    points->column_names = names;
    points->rows = (struct input_rows){extent.cols, NULL};
    enum status status = checked(info);
    GrB_free(&given);
    return status;
}

static enum status take_columns(struct points *points, const GrB_Index *columns, GrB_Index count)
{
    struct extent extent;
    GrB_Matrix all = points->X;
    REQUIRE(measure(&extent, all));
    REQUIRE(checked(GrB_Matrix_new(&points->X, extent.type, extent.rows, count)));
    enum status status = checked(
        GrB_Matrix_extract(points->X, NULL, NULL, all, GrB_ALL, extent.rows, columns, count, NULL));
    GrB_free(&all);
    return status;
}

/* By name, if both have names. */
static enum status match_model(struct points *points)
{
    const struct names *own = &points->column_names;
    const char *const *wanted;
    int count;
    REQUIRE(checked(weft_umap_model_names(&wanted, &count, points->model)));
    bool in_order = own->count == (GrB_Index)count;
    for (int k = 0; k < count && in_order; k++)
        in_order = strcmp(own->texts[k], wanted[k]) == 0;
    if (in_order || !own->count || !count || !*wanted[0])
        return DONE;
    GrB_Index *columns = find_names(own, wanted, (GrB_Index)count);
    int found = 0;
    while (found < count && columns[found] < own->count)
        found++;
    enum status status;
    if (found < count)
        status = complain(BAD_INPUT, "%s has no %s \"%s\", which %s has", points->source, own->kind,
                          shown(wanted[found]).chars, points->model_path);
    else
        status = take_columns(points, columns, (GrB_Index)count);
    free(columns);
    return status;
}

static enum status report_matrix_points(const struct points *points)
{
    struct extent extent;
    REQUIRE(measure(&extent, points->X));
    report_count("dropped_rows", 0);
    report_count("numeric_columns", extent.cols);
    report_count("entries", extent.entries);
    report_line("matrix", "%s%s: %s rows of %s columns, with %s entries", points->source,
                points->transposes ? ", transposed" : "", grouped(extent.rows).chars,
                grouped(extent.cols).chars, grouped(extent.entries).chars);
    if (!points->transposes && points->column_names.count &&
        strcmp(points->column_names.kind, "barcode") == 0)
        print_error("%s: its rows, which are embedded, are features; --transpose embeds the cells",
                    points->source);
    return DONE;
}

static enum status read_folder(struct points *points)
{
    char *folder = formatted("%s%s", points->source, has_suffix(points->source, "/") ? "" : "/");
    char *path = find_file(folder, (int)strlen(folder), (const char *const[]){matrix_name, NULL});
    if (!path)
        print_error("%s is a folder with no matrix.mtx or matrix.mtx.gz in it", points->source);
    enum status status = path ? read_matrix(points, path) : BAD_INPUT;
    free(path);
    free(folder);
    return status;
}

/* A matrix with every entry may be a converted table, with names, texts and incomplete rows. */
enum status read_matrix_points(struct points *points)
{
    const char *source = points->source;
    struct format_choice format;
    struct extent extent;
    struct stat facts;
    REQUIRE(parse_format(&format));
    bool is_folder = stat(source, &facts) == 0 && S_ISDIR(facts.st_mode);
    bool is_matrix =
        is_named(source, ".mtx") || is_named(source, ".npz") || is_named(source, ".grb");
    if (format.table || !(format.is_graph || is_folder || is_matrix))
        return DONE;
    REQUIRE(is_folder ? read_folder(points) : read_matrix(points, source));
    REQUIRE(measure(&extent, points->X));
    bool is_full = (double)extent.entries == (double)extent.rows * (double)extent.cols;
    if (is_full && !format.is_graph && is_plain_file(source) && !points->row_names.count &&
        !points->column_names.count)
        return checked(GrB_free(&points->X));
    if (points->transposes)
        REQUIRE(transpose_points(points));
    if (points->model)
        REQUIRE(match_model(points));
    return report_matrix_points(points);
}

/* An edge list's ids must be the numbers of the embedded rows, from 0 or from 1, or their names. */
static enum status check_neighbor_ids(const struct points *points, const struct names *ids,
                                      const char *path)
{
    GrB_Index origin = 0;
    for (GrB_Index k = 0; k < ids->count; k++) {
        GrB_Index row = points->rows.embedded ? points->rows.embedded[k] : k;
        char *end;
        GrB_Index number = strtoull(ids->texts[k], &end, 10);
        origin = k ? origin : number - row;
        bool is_row = !*end && origin <= 1 && number == row + origin;
        if (!is_row &&
            !(points->row_names.count && strcmp(points->row_names.texts[row], ids->texts[k]) == 0))
            return complain(BAD_INPUT,
                            "%s has the id \"%s\" where %s has row %" PRIu64
                            "; its ids must be the numbers of the rows",
                            path, shown(ids->texts[k]).chars, points->source, row);
    }
    return DONE;
}

static enum status fit_neighbors(struct points *points, const weft_input *input, const char *path,
                                 GrB_Index count)
{
    GrB_Index rows = count;
    struct names ids = {0};
    if (points->X)
        REQUIRE(checked(GrB_Matrix_nrows(&rows, points->X)));
    if (rows != count)
        return complain(BAD_INPUT, "%s has the neighbours of %s points, but %s has %s", path,
                        grouped(count).chars, points->source, grouped(rows).chars);
    if (!points->X)
        points->rows.count = count;
    if (!input->ids)
        return DONE;
    if (!points->X)
        return names_of_vertices(&points->row_names, input->ids, count);
    enum status status = names_of_vertices(&ids, input->ids, count);
    if (status == DONE)
        status = check_neighbor_ids(points, &ids, path);
    free_names(&ids);
    return status;
}

static enum status cut_to_nearest(GrB_Matrix D, int most)
{
    REQUIRE(checked(GrB_Matrix_select_INT64(D, NULL, NULL, GrB_OFFDIAG, D, 0, NULL)));
    return checked(weft_matrix_top_k(D, NULL, NULL, GrB_LT_FP64, D, (GrB_Index)most, NULL));
}

enum status read_neighbors(GrB_Matrix *D, struct points *points, const char *path, int most,
                           bool cuts)
{
    enum status status;
    weft_input input;
    weft_read_options options = {0};
    struct extent extent;
    if (!points->source)
        REQUIRE(parse_input_flags(&options));
    options.repeats = GrB_MIN_FP64;
    REQUIRE(checked(weft_read(&input, path, &options)));
    *D = input.matrix;
    input.matrix = NULL;
    ATTEMPT(measure_graph(&extent, *D, path));
    if (extent.type == GrB_BOOL)
        ATTEMPT(complain(BAD_INPUT,
                         "%s has no distances; weft embed lays out a graph that has none", path));
    ATTEMPT(fit_neighbors(points, &input, path, extent.rows));
    if (cuts || (double)extent.entries > (double)extent.rows * (double)extent.rows / 2)
        ATTEMPT(cut_to_nearest(*D, most));
    report_line("neighbours", "%s: %s distances among %s points", path,
                grouped(extent.entries).chars, grouped(extent.rows).chars);
    report_edge_columns(&input, "columns", true);
done:
    weft_input_free(&input);
    return status;
}
