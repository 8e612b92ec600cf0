/* The rows of a table in text. All threads parse the numbers; a text is left as its place in the
 * block, and numbered afterwards by one thread, so that texts are numbered in the file's order. */
#include "io/table/delimited.h"

#include "io/text/habits.h"

struct reading {
    table_storage *table;
    struct text_input *input;
    struct table_layout layout;
    bool has_text;
};

/* What a text's eight bytes hold until it is numbered. */
struct text_place {
    uint32_t offset;
    uint32_t length : 31;
    uint32_t quoted : 1;
};

bool is_table_comment(const struct table_layout *layout, struct span line)
{
    if (!is_comment(line))
        return span_is(line, "\032");
    return !layout->opens_with_text || layout->separator == ANY_BLANKS || span_length(line) < 2 ||
           line.at[1] == ' ' || shape_of(line, layout->separator).count < larger(2, layout->width);
}

static int refuse_ragged(const struct table_layout *layout, struct span line)
{
    struct line_shape shape = shape_of(line, layout->separator);
    if (shape.count > 0 && shape.filled == 0)
        return 0;
    int count = shape.count > layout->width ? shape.filled : shape.count;
    if (shape.count > 0)
        error_set("the table is ragged: this line has %d field%s, but its rows have %d", count,
                  count == 1 ? "" : "s", layout->width);
    return LINE_REFUSED;
}

static int refuse_text(const struct reading *reading, int column, struct span line,
                       struct span text)
{
    if (hash_of_span(line) == reading->layout.header_hash)
        return 0;
    struct line_shape shape = shape_of(line, reading->layout.separator);
    if (shape.count < reading->layout.width || shape.filled > reading->layout.width)
        return refuse_ragged(&reading->layout, line);
    const table_storage *table = reading->table;
    struct span name = span_of(table_text(table, table->schema.properties[column].name));
    return fail(LINE_REFUSED,
                "%s is not a number, as the rest of column %d%s%s is; mend it, or give --text %d",
                excerpt(text).chars, column, span_is_empty(name) ? "" : " ",
                span_is_empty(name) ? "" : excerpt(name).chars, column);
}

/* Most fields are a plain number and then the separator. */
static inline bool take_plain_number(struct span *line, const struct table_layout *layout,
                                     double *value)
{
    struct span rest = *line;
    struct decimal number;
    if (!take_decimal(&rest, layout->decimal_mark, &number) || rest.end - rest.at < 2 ||
        *rest.at != layout->separator || (*rest.at == ANY_BLANKS && is_blank(rest.at[1])) ||
        !decimal_to_double(&number, value))
        return false;
    line->at = rest.at + 1;
    return true;
}

static int parse_row(void *context, struct span line, void *record)
{
    const struct reading *reading = context;
    const struct table_layout *layout = &reading->layout;
    const struct property *properties = reading->table->schema.properties;
    struct span rest = line;
    struct field field;
    bool filled = false;
    if (is_table_comment(layout, line))
        return 0;
    for (int column = 0; column < layout->width; column++) {
        double *cell = (double *)record + column;
        bool is_text = properties[column].kind == PROPERTY_TEXT;
        if (rest.at && !is_text && take_plain_number(&rest, layout, cell)) {
            filled = true;
            continue;
        }
        if (!rest.at || !take_field(&rest, layout->separator, &field))
            return refuse_ragged(layout, line);
        filled |= !span_is_empty(field.text);
        if (is_text)
            *(struct text_place *)cell =
                (struct text_place){(uint32_t)(field.text.at - reading->input->rest.at),
                                    span_length(field.text) & INT32_MAX, field.quoted};
        else if (parse_cell(field.text, layout->decimal_mark, cell) == CELL_TEXT)
            return refuse_text(reading, column, line, field.text);
    }
    while (rest.at)
        if (!take_field(&rest, layout->separator, &field) || !span_is_empty(field.text))
            return refuse_ragged(layout, line);
    return filled;
}

static GrB_Info keep_rows(void *context, const struct harvest *harvest)
{
    const struct reading *reading = context;
    table_storage *table = reading->table;
    int64_t width = reading->layout.width;
    int64_t row = table->rows;
    CHECK(append_records(table, harvest));
    for (; reading->has_text && row < table->rows; row++) {
        for (int column = 0; column < width; column++) {
            if (table->schema.properties[column].kind != PROPERTY_TEXT)
                continue;
            struct text_place *place = (struct text_place *)table->records + row * width + column;
            const char *text = reading->input->rest.at + place->offset;
            CHECK(table_add_text(table, (struct field){{text, text + place->length}, place->quoted},
                                 &place->offset));
        }
    }
    return GrB_SUCCESS;
}

GrB_Info read_delimited(table_storage *table, struct text_input *input,
                        const weft_table_options *options)
{
    struct reading reading = {.table = table, .input = input};
    CHECK(find_table_layout(&reading.layout, table, input, options));
    for (int column = 0; column < table->schema.count; column++)
        reading.has_text |= table->schema.properties[column].kind == PROPERTY_TEXT;
    struct record_parser parser = {.context = &reading,
                                   .record_size = table->schema.record_size,
                                   .most_per_line = 1,
                                   .least_line_bytes = (size_t)reading.layout.width,
                                   .parse = parse_row,
                                   .keep = keep_rows};
    int64_t rows;
    CHECK(parse_records(input, &parser, &rows));
    if (reading.layout.promised_rows >= 0 && reading.layout.promised_rows != rows)
        return text_refuse(input, 0, "the first line promises %lld rows but the file holds %lld",
                           (long long)reading.layout.promised_rows, (long long)rows);
    table->encoding = "text";
    return GrB_SUCCESS;
}
