/* The lines of edges. */
#include "io/edges/edges.h"

#include "io/assemble.h"
#include "io/edges/ids.h"
#include "io/text/numbers.h"

struct reading {
    const struct text_input *input;
    struct edge_layout layout;
    bool plain; /* worth trying the fast way on */
    struct entry_list list;
    struct name_table names;
    atomic_bool saw_wide_id;
};

/* Until it is numbered, a name is known by its place in the block. */
static uint64_t pack_name(const struct reading *reading, struct field name)
{
    return (uint64_t)(name.text.at - reading->input->rest.at) << 32 | span_length(name.text) << 1 |
           name.quoted;
}

static struct field unpack_name(const struct reading *reading, uint64_t packed)
{
    const char *at = reading->input->rest.at + (packed >> 32);
    return (struct field){{at, at + ((uint32_t)packed >> 1)}, packed & 1};
}

static bool parse_id(const struct reading *reading, struct field field, uint64_t *id)
{
    if (span_is_empty(field.text))
        return fail(false, "an id is empty");
    if (*field.text.at == '#' && is_spreadsheet_error(field.text))
        return fail(false, "the id %s is a spreadsheet's error", excerpt(field.text).chars);
    if (reading->layout.names) {
        *id = pack_name(reading, field);
        return true;
    }
    if (!parse_numeric_id(field.text, id))
        return fail(false,
                    "the id %s is not a whole number from 0 to 2^64 - 1; if ids are names, give "
                    "--names",
                    excerpt(field.text).chars);
    return true;
}

static bool parse_weight(struct span text, char mark, void *weight)
{
    struct decimal number;
    if (!parse_decimal(text, mark, &number) || number.kind == DECIMAL_NAN)
        return fail(false, "the weight %s is not a number; to read ids alone, name their --columns",
                    excerpt(text).chars);
    return decimal_to_double(&number, weight) ||
           fail(false, "the weight %s is too large", excerpt(text).chars);
}

/* Among names, "#a #b" and a header that comes again could both be edges. */
static bool is_clear_among_names(const struct edge_layout *layout, struct span line)
{
    struct span rest = line;
    struct span word = take_word(&rest);
    while (!span_is_empty(word) && strchr("#%/-=", *word.at))
        word.at++;
    if (is_comment(line) && !span_is_empty(word))
        return fail(false,
                    "%s may be a comment or an edge; put the name in quotes, or a blank after the "
                    "comment's mark",
                    excerpt(line).chars);
    return !layout->header_hash || hash_of_span(line) != layout->header_hash ||
           fail(false, "the header comes again");
}

static int parse_any_line(const struct reading *reading, struct span line, struct entry *entry)
{
    const struct edge_layout *layout = &reading->layout;
    struct row row;
    if (layout->names && !is_clear_among_names(layout, line))
        return LINE_REFUSED;
    if (is_comment(line))
        return 0;
    if (!split_row(&row, line, layout->separator))
        return LINE_REFUSED;
    if (row.filled == 0)
        return 0;
    if (row.count < layout->least_fields)
        return fail(LINE_REFUSED, "%s has too few fields: edges have %d here", excerpt(line).chars,
                    layout->least_fields);
    if (row.filled > layout->most_fields)
        return fail(LINE_REFUSED,
                    "%s has %d fields, but the first edge has %d; if that is meant, choose some "
                    "with --columns",
                    excerpt(line).chars, row.filled, layout->most_fields);
    for (int role = FROM; role <= TO; role++)
        if (!parse_id(reading, row.fields[layout->columns[role]], &entry->indices[role]))
            return LINE_REFUSED;
    if (!reading->list.pattern &&
        !parse_weight(row_text(&row, layout->columns[WEIGHT]), layout->decimal_mark, entry->value))
        return LINE_REFUSED;
    return 1;
}

static bool take_separator(struct span *line, char separator)
{
    if (span_is_empty(*line))
        return false;
    char next = *line->at++;
    return next == separator || (separator == ANY_BLANKS && next == '\t');
}

/* Most lines of most files are bare numbers with one separator between them, and this reads those
 * in one pass. It gives up on anything else. */
static bool parse_plain_line(const struct reading *reading, struct span line, struct entry *entry)
{
    char separator = reading->layout.separator;
    struct decimal weight;
    if (!take_digits(&line, &entry->indices[FROM]) || !take_separator(&line, separator) ||
        !take_digits(&line, &entry->indices[TO]))
        return false;
    if (reading->layout.least_fields > WEIGHT &&
        !(take_separator(&line, separator) && take_decimal(&line, '.', &weight) &&
          weight.kind == DECIMAL_FINITE &&
          (reading->list.pattern || decimal_to_double(&weight, (double *)entry->value))))
        return false;
    skip_blanks(&line);
    return span_is_empty(line);
}

static bool may_have_plain_lines(const struct edge_layout *layout)
{
    return !layout->names && layout->columns[FROM] == FROM && layout->columns[TO] == TO &&
           (layout->columns[WEIGHT] == WEIGHT || layout->columns[WEIGHT] == NO_COLUMN) &&
           layout->least_fields <= ROLE_COUNT && layout->decimal_mark == '.';
}

static int parse_line(void *context, struct span line, void *records)
{
    struct reading *reading = context;
    struct entry *entry = records;
    int count = reading->plain && parse_plain_line(reading, line, entry)
                    ? 1
                    : parse_any_line(reading, line, entry);
    if (count == 1 && (entry->indices[FROM] | entry->indices[TO]) > UINT32_MAX &&
        !reading->saw_wide_id && !reading->layout.names)
        reading->saw_wide_id = true;
    return count;
}

static GrB_Info number_names(struct reading *reading, const struct batch *batch)
{
    size_t size = entry_size(&reading->list);
    for (int64_t k = 0; k < batch->count; k++) {
        uint64_t *ids = ((struct entry *)(batch->records + (size_t)k * size))->indices;
        for (int role = FROM; role <= TO; role++)
            CHECK(name_table_add(&reading->names, unpack_name(reading, ids[role]), &ids[role]));
    }
    return GrB_SUCCESS;
}

static GrB_Info keep_edges(void *context, const struct harvest *harvest)
{
    struct reading *reading = context;
    for (int k = 0; reading->layout.names && k < harvest->batch_count; k++)
        CHECK(number_names(reading, &harvest->batches[k]));
    if (reading->saw_wide_id)
        CHECK(entry_list_set_wide(&reading->list, true));
    return entry_list_append(&reading->list, harvest);
}

/* Some formats open with the numbers of vertices and of edges, and no mark of a comment. */
static bool opens_with_counts(const struct entry_list *list)
{
    uint64_t vertices = entry_list_index(list, FROM, 0);
    uint64_t edges = entry_list_index(list, TO, 0);
    if (edges != (uint64_t)list->count - 1 || edges <= vertices || edges < 8)
        return false;
    for (int64_t k = 1; k < list->count; k++)
        if (entry_list_index(list, FROM, k) > vertices || entry_list_index(list, TO, k) > vertices)
            return false;
    return true;
}

GrB_Info read_edge_list(weft_input *result, struct text_input *input,
                        const weft_read_options *options)
{
    GrB_Info info;
    struct reading reading = {.input = input};
    struct entry_list *list = &reading.list;
    struct object *object;
    weft_ids *ids = NULL;
    CHECK(find_edge_layout(&reading.layout, input, options));
    reading.plain = may_have_plain_lines(&reading.layout);
    list->pattern = reading.layout.columns[WEIGHT] == NO_COLUMN;
    list->type = &built_in_types[list->pattern ? TYPE_BOOL : TYPE_FP64];

    struct record_parser parser = {.context = &reading,
                                   .record_size = entry_size(list),
                                   .most_per_line = 1,
                                   .parse = parse_line,
                                   .keep = keep_edges};
    int64_t first_line = input->line + 1;
    int64_t lines;
    TRY(parse_records(input, &parser, &lines));
    if (!reading.layout.names && options->header == WEFT_HEADER_AUTO && opens_with_counts(list))
        TRY(text_refuse(input, first_line,
                        "this looks like the numbers of vertices and edges; give --header to pass "
                        "over it, or --no-header if it is an edge"));
    TRY(reading.layout.names ? rank_names(&ids, list, &reading.names) : rank_numbers(&ids, list));
    list->height = list->width = ids->count;
    TRY(entry_list_set_wide(list, ids->count > UINT32_MAX));
    TRY(assemble(&object, list, (const struct op *)options->repeats, true));
    *result = (weft_input){.matrix = (GrB_Matrix)object,
                           .ids = ids,
                           .format = WEFT_FORMAT_EDGE_LIST,
                           .named = reading.layout.names,
                           .data_lines = (GrB_Index)lines,
                           .header_lines = (GrB_Index)reading.layout.header_lines};
    ids = NULL;
done:
    ids_free(ids);
    name_table_free(&reading.names);
    entry_list_free(list);
    return info;
}
