/* The lines of edges. */
#include "io/edges/edges.h"

#include "io/assemble.h"
#include "io/edges/ids.h"
#include "io/shares/shares.h"
#include "io/text/plain_entry.h"

#include <math.h>
#include <stdio.h>

struct reading {
    struct edge_layout layout;
    bool plain; /* worth trying the fast way on */
    struct entry_list list;
    struct name_table names;
    atomic_bool saw_wide_id;
    atomic_bool saw_directed; /* in a column of directions */
};

/* Spreadsheets save a number of twelve digits or more as they show it: 1.23457E+11. */
static bool is_rounded(struct span id)
{
    struct decimal number;
    return span_length(id) >= strlen("1E+11") && id.end[-4] == 'E' &&
           parse_decimal(id, '.', &number) && number.written_exponent >= 11 &&
           span_length(number.mantissa) <= strlen("1.23457");
}

static bool parse_id(const struct reading *reading, struct field field, uint64_t *id)
{
    if (span_is_empty(field.text))
        return fail(false, "an id is empty; delete the line, or name the ids' --columns");
    if (*field.text.at == '#' && is_spreadsheet_error(field.text))
        return fail(false, "the id %s is a spreadsheet's error", excerpt(field.text).chars);
    if (reading->layout.names) {
        *id = pack_text(&reading->layout.text, field);
        return true;
    }
    if (is_rounded(field.text))
        return fail(false,
                    "a spreadsheet has rounded the id %s; save the ids with all their digits, or "
                    "give --names",
                    excerpt(field.text).chars);
    if (!parse_numeric_id(field.text, id) || is_padded(field.text))
        return fail(false,
                    "the id %s is not a whole number from 0 to 2^64 - 1 without leading zeros; if "
                    "ids are names, give --names",
                    excerpt(field.text).chars);
    return true;
}

/* An edge whose dictionary has no weight counts 1, as it does in NetworkX. */
static bool parse_weight(const struct edge_layout *layout, const struct row *row, double *weight)
{
    struct span text = row_text(row, layout->columns[WEIGHT]);
    char mark = layout->text.decimal_mark;
    *weight = 1;
    if (layout->weight_key.at && !(text = dictionary_value(row->remark, layout->weight_key)).at)
        return true;
    if (!mark && may_be_thousands(text, ','))
        return fail(false,
                    "the mark in the weight %s may part decimals or thousands; give --decimal",
                    excerpt(text).chars);
    return (parse_cell(text, (char)(mark ? mark : '.'), weight) == CELL_NUMBER &&
            !isnan(*weight)) ||
           fail(false,
                "the weight %s is not a number, or is too large; to read ids alone, name their "
                "--columns",
                excerpt(text).chars);
}

/* Among names, "#a #b" and "% b 0.5" could be edges. */
static int pass_comment(const struct edge_layout *layout, struct span line)
{
    struct row row;
    struct span word = take_word(&(struct span){line.at, line.end});
    if (!layout->names || span_is_empty(word))
        return 0;
    split_row(&row, line, layout->text.separator, true);
    bool has_weight = row.count == layout->least_fields && span_length(row_text(&row, 0)) == 1 &&
                      may_be_number(row_text(&row, layout->columns[WEIGHT]));
    if (has_weight || strspn(word.at, "#%/-=") < span_length(word))
        return fail(LINE_REFUSED, "%s " MAY_BE_AN_EDGE, excerpt(line).chars);
    return 0;
}

/* Between numbers, a blank will do for a tab. */
static bool split_edge(struct row *row, const struct edge_layout *layout, struct span line)
{
    split_row(row, line, layout->text.separator, true);
    if (row->count < layout->least_fields && !layout->names && layout->text.separator == '\t')
        split_row(row, line, ANY_BLANKS, true);
    if (row->filled == 0)
        return row->count > 0;
    if (row->count < layout->least_fields)
        return fail(false,
                    "%s has too few fields: edges have %d here; if that is wrong, give --separator "
                    "or --columns",
                    excerpt(line).chars, layout->least_fields);
    if (row->filled > layout->most_fields)
        return fail(false,
                    "%s has %d fields, but the first edge has %d; if that is meant, choose some "
                    "with --columns; " LISTS_OF_NEIGHBOURS,
                    excerpt(line).chars, row->filled, layout->most_fields);
    if (layout->names && layout->text.header_hash && hash_of_span(line) == layout->text.header_hash)
        return fail(false, "the header comes again");
    if (!span_is_empty(row->remark) && !layout->weight_key.at &&
        layout->columns[WEIGHT] == NO_COLUMN && !layout->options->ignore_weights &&
        !layout->options->columns && dictionary_value(row->remark, span_of("weight")).at)
        return fail(false,
                    "this edge has a weight, but the first have none; give --columns 1,2,weight");
    return true;
}

/* An undirected edge is listed both ways, unless it is a loop. */
static int follow_direction(struct reading *reading, const struct row *row, struct entry *entry)
{
    const struct edge_layout *layout = &reading->layout;
    struct span direction = row_text(row, layout->direction_column);
    if (!has_word(direction, "undirected") && !is_one_of(direction, layout->undirected_words)) {
        if (!reading->saw_directed)
            reading->saw_directed = true;
        return 1;
    }
    if (layout->names
            ? spans_match(row_text(row, layout->columns[FROM]), row_text(row, layout->columns[TO]))
            : entry->indices[FROM] == entry->indices[TO])
        return 1;
    add_image(&reading->list, entry);
    return 2;
}

static int parse_any_line(struct reading *reading, struct span line, struct entry *entry)
{
    const struct edge_layout *layout = &reading->layout;
    struct row row;
    if (is_comment(line))
        return pass_comment(layout, line);
    if (!split_edge(&row, layout, line))
        return LINE_REFUSED;
    if (row.filled == 0)
        return 0;
    for (int role = FROM; role <= TO; role++)
        if (!parse_id(reading, row.fields[layout->columns[role]], &entry->indices[role]))
            return LINE_REFUSED;
    if (!reading->list.pattern && !parse_weight(layout, &row, (double *)entry->value))
        return LINE_REFUSED;
    if (layout->direction_column == NO_COLUMN)
        return 1;
    return follow_direction(reading, &row, entry);
}

static bool may_have_plain_lines(const struct edge_layout *layout)
{
    return !layout->names && layout->columns[FROM] == FROM && layout->columns[TO] == TO &&
           (layout->columns[WEIGHT] == WEIGHT || layout->columns[WEIGHT] == NO_COLUMN) &&
           layout->least_fields <= ROLE_COUNT && layout->text.decimal_mark != ',' &&
           !layout->weight_key.at && layout->direction_column == NO_COLUMN;
}

static bool parse_plain_line(const struct reading *reading, struct span line, struct entry *entry)
{
    const struct edge_layout *layout = &reading->layout;
    double unkept;
    return parse_plain_entry(
        line, layout->text.separator, layout->least_fields > WEIGHT ? PLAIN_DOUBLE : PLAIN_PATTERN,
        entry->indices, reading->list.pattern ? &unkept : (double *)entry->value);
}

static int parse_line(void *context, struct span line, void *records)
{
    struct reading *reading = context;
    struct entry *entry = records;
    int count = reading->plain && parse_plain_line(reading, line, entry)
                    ? 1
                    : parse_any_line(reading, line, entry);
    if (count > 0 && (entry->indices[FROM] | entry->indices[TO]) > UINT32_MAX &&
        !reading->saw_wide_id && !reading->layout.names)
        reading->saw_wide_id = true;
    return count;
}

static GrB_Info number_names(struct reading *reading, const struct batch *batch)
{
    size_t size = entry_size(&reading->list);
    const struct span sides[] = {span_of(reading->layout.sides[FROM]),
                                 span_of(reading->layout.sides[TO])};
    for (int64_t k = 0; k < batch->count; k++) {
        uint64_t *ids = ((struct entry *)(batch->records + (size_t)k * size))->indices;
        for (int role = FROM; role <= TO; role++)
            CHECK(name_table_add(&reading->names, sides[role],
                                 unpack_text(&reading->layout.text, ids[role]), &ids[role]));
    }
    return GrB_SUCCESS;
}

static GrB_Info keep_edges(void *context, const struct harvest *harvest)
{
    struct reading *reading = context;
    for (int k = 0; reading->layout.names && k < BATCHES; k++)
        CHECK(number_names(reading, &harvest->batches[k]));
    if (reading->saw_wide_id)
        CHECK(entry_list_set_wide(&reading->list, true));
    return entry_list_append(&reading->list, harvest);
}

/* If no edge is directed, the list is mirrored as a whole, and needs the images no more. */
static void drop_images(struct entry_list *list)
{
    int64_t kept = 0;
    for (int64_t k = 0; k < list->count; k++, kept++) {
        for (int axis = 0; axis < 2; axis++)
            entry_list_set_index(list, axis, kept, entry_list_index(list, axis, k));
        if (!list->pattern)
            ((double *)list->values)[kept] = ((double *)list->values)[k];
        k += entry_list_index(list, FROM, k) != entry_list_index(list, TO, k);
    }
    list->count = kept;
}

static void name_roles(weft_input *result, const struct edge_layout *layout)
{
    for (int role = 0; role < ROLE_COUNT; role++) {
        struct span name = role == WEIGHT && layout->weight_key.at
                               ? layout->weight_key
                               : column_name(&layout->text, layout->columns[role]);
        char *to = result->columns[role];
        if (!span_is_empty(name) && !may_be_number(name))
            snprintf(to, sizeof *result->columns, "%.*s", (int)span_length(name), name.at);
        else if (layout->columns[role] != NO_COLUMN)
            snprintf(to, sizeof *result->columns, "%d", layout->columns[role] + 1);
    }
}

static GrB_Info read_edges(weft_input *result, struct reading *reading)
{
    struct edge_layout *layout = &reading->layout;
    struct entry_list *list = &reading->list;
    CHECK(find_edge_layout(layout));
    name_roles(result, layout);
    struct first_edge first;
    CHECK(note_first_edge(&first, layout));
    start_rows(&layout->text);
    reading->plain = may_have_plain_lines(layout);
    *list = list_of_edges(*result->columns[WEIGHT], layout->options->repeats,
                          layout->text.input->is_shared);

    bool has_directions = layout->direction_column != NO_COLUMN;
    struct record_parser parser = {parse_line,
                                   reading,
                                   keep_edges,
                                   reading,
                                   .record_size = entry_size(list),
                                   .gives_pairs = has_directions};
    int64_t lines;
    CHECK(parse_share(layout->text.input, &parser, &lines));
    CHECK(check_promised_rows(&layout->text, lines));
    if (lines == 0)
        return text_refuse(layout->text.input, 0, "the file holds no edges");
    CHECK(rank_ids(&result->ids, list, layout->names ? &reading->names : NULL));
    CHECK(check_first_edge(&first, layout, list, result->ids));
    bool saw_directed = reading->saw_directed;
    CHECK(is_true_of_any_reader(layout->text.input, &saw_directed));
    result->data_lines = (GrB_Index)lines;
    result->header_lines = (GrB_Index)layout->text.first_row;
    result->named = layout->names;
    result->may_have_header = first.counts_columns;
    if (has_directions && !saw_directed)
        drop_images(list);
    result->symmetric = result->undirected = list->mirrored =
        has_directions ? !saw_directed : layout->undirected;
    /* An edge that is given both ways is still one edge, so its two weights are not added. */
    if (!list->pattern)
        list->both_ways =
            (const struct op *)(layout->options->repeats == GrB_MIN_FP64 ? GrB_MIN_FP64
                                                                         : GrB_MAX_FP64);
    return assemble((struct object **)&result->matrix, list);
}

GrB_Info read_edge_list(weft_input *result, struct text_input *input,
                        const weft_read_options *options)
{
    struct reading reading = {.layout = {.options = options,
                                         .text = {.input = input,
                                                  .of_edges = true,
                                                  .wanted_header = options->header,
                                                  .separator = options->separator,
                                                  .decimal_mark = options->decimal_mark}}};
    GrB_Info info = read_edges(result, &reading);
    layout_free(&reading.layout.text);
    name_table_free(&reading.names);
    entry_list_free(&reading.list);
    return info;
}
