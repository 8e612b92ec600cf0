#include "labels.h"

struct names names_new(const char *kind, GrB_Index count)
{
    struct names names = {kind, count, (char **)allocated(count, sizeof *names.texts),
                          allocated(count, sizeof *names.numbers)};
    for (GrB_Index k = 0; k < count; k++)
        names.numbers[k] = (uint32_t)k;
    return names;
}

enum status names_of_vertices(struct names *names, const weft_ids *ids, GrB_Index count)
{
    *names = names_new("id", count);
    for (GrB_Index vertex = 0; vertex < count; vertex++) {
        const char *id;
        REQUIRE(checked(weft_id_of_vertex(&id, ids, vertex)));
        names->texts[vertex] = formatted("%s", id);
    }
    return DONE;
}

void free_names(struct names *names)
{
    for (GrB_Index k = 0; k < names->count; k++)
        free(names->texts[k]);
    free((void *)names->texts);
    free(names->numbers);
    *names = (struct names){0};
}

weft_column column_of_names(const struct names *names)
{
    return (weft_column){names->kind, GrB_UINT32, names->numbers, sizeof *names->numbers,
                         (const char *const *)names->texts};
}

struct listed_name {
    const char *text;
    GrB_Index place;
};

static int by_text(const void *left, const void *right)
{
    return strcmp(((const struct listed_name *)left)->text,
                  ((const struct listed_name *)right)->text);
}

GrB_Index *find_names(const struct names *names, const char *const *wanted, GrB_Index count)
{
    struct listed_name *list = allocated(names->count, sizeof *list);
    GrB_Index *places = allocated(count, sizeof *places);
    for (GrB_Index k = 0; k < names->count; k++)
        list[k] = (struct listed_name){names->texts[k], k};
    qsort(list, names->count, sizeof *list, by_text);
    for (GrB_Index k = 0; k < count; k++) {
        const struct listed_name *found =
            bsearch(&(struct listed_name){wanted[k], 0}, list, names->count, sizeof *list, by_text);
        places[k] = found ? found->place : names->count;
    }
    free(list);
    return places;
}

enum status gather_labels(struct labels *labels, const weft_table *table, int column,
                          const GrB_Index *rows, GrB_Index count)
{
    double *all;
    const weft_column *source = &table->columns[column];
    enum status status = column_values(&all, table, column);
    *labels = (struct labels){formatted("%s", *source->name ? source->name : "label"),
                              allocated(count, sizeof *labels->values),
                              allocated(count, sizeof *labels->places), source->texts};
    for (GrB_Index k = 0; k < count; k++) {
        labels->values[k] = rows[k] < table->rows ? all[rows[k]] : NAN;
        if (source->texts && rows[k] < table->rows)
            labels->places[k] = (uint32_t)labels->values[k];
    }
    free(all);
    return status;
}

void free_labels(struct labels *labels)
{
    free(labels->name);
    free(labels->values);
    free(labels->places);
}

weft_column use_labels(struct scatter *scatter, const struct labels *labels)
{
    scatter->legend = labels->name;
    scatter->values = labels->values;
    scatter->texts = labels->texts;
    if (!labels->texts)
        return COLUMN(labels->name, GrB_FP64, labels->values);
    return (weft_column){labels->name, GrB_UINT32, labels->places, sizeof *labels->places,
                         labels->texts};
}

static GrB_Info read_label_table(struct label_file *file, const char *path,
                                 const weft_table_options *options)
{
    weft_table_free(&file->table);
    return weft_table_read(&file->table, path, options);
}

/* Gives each row the table's row with its name in the first column, and returns how many have one.
 * Names that the rows lack are passed over. */
static GrB_Index match_by_name(struct label_file *file, const struct names *names)
{
    const weft_table *table = &file->table;
    double *numbers = allocated(table->rows, sizeof *numbers);
    const char **texts = (const char **)allocated(table->rows, sizeof *texts);
    weft_column_values(numbers, &table->columns[0], table->rows);
    for (GrB_Index row = 0; row < table->rows; row++)
        texts[row] = table->columns[0].texts[(size_t)numbers[row]];
    GrB_Index *places = find_names(names, texts, table->rows);
    GrB_Index labelled = 0;
    memset(file->rows, 0xff, file->count * sizeof *file->rows);
    for (GrB_Index row = 0; row < table->rows; row++) {
        if (places[row] < file->count) {
            labelled += file->rows[places[row]] >= table->rows;
            file->rows[places[row]] = row;
        }
    }
    free(places);
    free((void *)texts);
    free(numbers);
    return labelled;
}

/* Blanks part the columns only if the first then has the rows' names, for a plain list of labels
 * such as "T cell" has blanks too. A list is read as if it had tabs. */
static enum status find_columns(struct label_file *file, const char *path,
                                const struct names *names, weft_table_options *options)
{
    const weft_table *table = &file->table;
    if (names->count && read_label_table(file, path, options) == GrB_SUCCESS &&
        table->column_count > 1 && match_by_name(file, names))
        return DONE;
    for (const char *separator = ",;"; *separator; separator++) {
        options->separator = *separator;
        if (read_label_table(file, path, options) == GrB_SUCCESS && table->column_count > 1)
            return DONE;
    }
    options->separator = '\t';
    return checked(read_label_table(file, path, options));
}

static bool is_a_name(const struct names *names, const char *text)
{
    GrB_Index *place = find_names(names, &text, 1);
    bool is_found = *place < names->count;
    free(place);
    return is_found;
}

/* The first line is a header, unless it names a row or makes up their number. */
static enum status find_layout(struct label_file *file, const char *path, const struct names *names,
                               weft_table_options *options)
{
    const weft_table *table = &file->table;
    REQUIRE(find_columns(file, path, names, options));
    bool by_name = names->count && table->column_count > 1;
    if (by_name ? is_a_name(names, table->columns[0].name) : table->rows + 1 == file->count)
        options->header = WEFT_HEADER_ABSENT;
    options->as_text = by_name ? "0" : NULL;
    return DONE;
}

/* A pipe can be read only once, so it must have a header. */
enum status read_label_file(struct label_file *file, const char *path, const struct names *names,
                            GrB_Index count, const char *what)
{
    const weft_table *table = &file->table;
    weft_table_options options = {.format = WEFT_TABLE_TEXT,
                                  .header = WEFT_HEADER_PRESENT,
                                  .as_text = names->count ? "0" : NULL};
    file->rows = allocated(count, sizeof *file->rows);
    file->count = count;
    if (is_plain_file(path))
        REQUIRE(find_layout(file, path, names, &options));
    REQUIRE(checked(read_label_table(file, path, &options)));
    bool by_name = names->count && table->column_count > 1;
    for (GrB_Index k = 0; k < count; k++)
        file->rows[k] = k;
    GrB_Index labelled = by_name ? match_by_name(file, names) : table->rows;
    if (!by_name && labelled != count)
        return complain(BAD_INPUT, "%s has %s rows below its first line, but there are %s %s", path,
                        grouped(labelled).chars, grouped(count).chars, what);
    if (labelled < count)
        print_error("%s labels %s of the %s %s, whose names are such as \"%s\"", path,
                    grouped(labelled).chars, grouped(count).chars, what,
                    shown(names->texts[0]).chars);
    return DONE;
}

void free_label_file(struct label_file *file)
{
    weft_table_free(&file->table);
    free(file->rows);
}

enum status take_labels(struct labels *labels, const struct label_file *file, const char *column)
{
    int place = file->table.column_count > 1;
    if (column)
        REQUIRE(checked(weft_table_find(&place, &file->table, column)));
    return gather_labels(labels, &file->table, place, file->rows, file->count);
}
