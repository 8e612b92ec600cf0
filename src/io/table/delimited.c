/* The rows of a table in text. All threads parse the numbers; a text is left as its place in the
 * block, and numbered afterwards by one thread, so that texts are numbered in the file's order. */
#include "io/table/table.h"

#include <math.h>

/* Text in at most one cell of this many is a slip, and does not make a column text. So is any that
 * fractions outnumber, and a lone one among a few numbers. */
enum { STRAY_TEXT_SHARE = 10, FEW_NUMBERS = 3 };

/* The table's schema has a property for each of the layout's columns. */
struct reading {
    table_storage *table;
    struct text_layout layout;
    bool has_text;
};

enum line_kind { COMMENT, ROW, EITHER };

/* Where the first column is text, a line that opens like a comment is a row if it has a row's
 * fields. It may be either if it reads as "# name,1,2" does. */
static enum line_kind judge_comment(const struct reading *reading, struct span line)
{
    const struct text_layout *layout = &reading->layout;
    const struct property *properties = reading->table->schema.properties;
    struct row row;
    split_row(&row, line, layout->separator, false);
    if (properties[0].kind != PROPERTY_TEXT || row.count < larger(2, layout->width) ||
        row.filled > layout->width)
        return COMMENT;
    int numbers = 0;
    for (int k = 1; k < smaller(layout->width, ROW_FIELDS); k++)
        numbers += properties[k].kind == PROPERTY_NUMBER && may_be_number(row_text(&row, k));
    if (layout->separator != ANY_BLANKS && line.at[1] == ' ')
        return numbers ? EITHER : COMMENT;
    return numbers || layout->separator != ANY_BLANKS ? ROW : COMMENT;
}

static int refuse_ragged(const struct text_layout *layout, struct span line)
{
    struct row row;
    split_row(&row, line, layout->separator, false);
    if (row.count > 0 && (row.filled == 0 || span_is(line, "\032")))
        return 0;
    int count = row.count > layout->width ? row.filled : row.count;
    if (row.count > 0)
        error_set("the table is ragged: this line has %d field%s, but its rows have %d", count,
                  count == 1 ? "" : "s", layout->width);
    return LINE_REFUSED;
}

static int refuse_text(const struct reading *reading, int column, struct span line,
                       struct span text)
{
    if (hash_of_span(line) == reading->layout.header_hash || span_is(line, "\032"))
        return 0;
    struct row row;
    split_row(&row, line, reading->layout.separator, false);
    if (row.count < reading->layout.width || row.filled > reading->layout.width)
        return refuse_ragged(&reading->layout, line);
    const table_storage *table = reading->table;
    struct span name = span_of(table_text(table, table->schema.properties[column].name));
    return fail(LINE_REFUSED,
                "%s is not a number, as the rest of column %d%s%s is; mend it, or give --text %d",
                excerpt(text).chars, column, span_is_empty(name) ? "" : " ",
                span_is_empty(name) ? "" : excerpt(name).chars, column);
}

/* Most fields are a plain number and then the separator. */
static inline bool take_plain_number(struct span *line, const struct text_layout *layout,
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
    const struct text_layout *layout = &reading->layout;
    const struct property *properties = reading->table->schema.properties;
    struct span rest = line;
    struct field field;
    bool filled = false;
    enum line_kind kind = is_comment(line) ? judge_comment(reading, line) : ROW;
    if (kind == EITHER)
        return fail(LINE_REFUSED,
                    "%s may be a comment or a row; put its first field in quotes, or delete it",
                    excerpt(line).chars);
    if (kind == COMMENT)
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
            *(uint64_t *)cell = pack_text(layout, field);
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
        uint64_t *cells = (uint64_t *)table->records + row * width;
        for (int k = 0; k < width; k++)
            if (table->schema.properties[k].kind == PROPERTY_TEXT)
                CHECK(table_add_text(table, unpack_text(&reading->layout, cells[k]), &cells[k]));
    }
    return GrB_SUCCESS;
}

static const char *name_in_schema(const void *table, int column)
{
    return table_text(table, ((const table_storage *)table)->schema.properties[column].name);
}

/* Codes such as 007 would lose their zeros as numbers. Months and hours, with two digits, are
 * numbers. */
static bool holds_numbers(const struct text_layout *layout, int k)
{
    const struct profile *column = &layout->columns[k];
    int64_t texts = column->present - column->numbers[layout->decimal_mark == ','];
    bool has_codes = column->padded_digits > 2 && !column->fractions && layout->header.at &&
                     !is_one_of(column_name(layout, k), "x y z");
    bool are_slips = STRAY_TEXT_SHARE * texts <= column->present || texts < column->fractions ||
                     (texts == 1 && column->present > FEW_NUMBERS);
    bool names_rows = layout->has_words || (!layout->header.at && has_quoted_row_numbers(layout));
    return are_slips && !column->has_long_ids && !has_codes && !(k == 0 && names_rows);
}

/* Empty columns at the right, which only a separator at each line's end made, are dropped. */
static GrB_Info make_schema(struct reading *reading, const char *as_text)
{
    struct text_layout *layout = &reading->layout;
    table_storage *table = reading->table;
    while (layout->width > larger(1, layout->names.filled) &&
           !layout->columns[layout->width - 1].present)
        layout->width--;
    /* In chemistry's XYZ, the element comes first. */
    int x = layout->width > 3 && !is_numeric(&layout->columns[0]);
    bool has_axes = is_named_xyz(layout->input->stream.name) && layout->width >= 3 &&
                    span_is_empty(column_name(layout, 1));
    struct span names = layout->header;
    for (int k = 0; k < layout->width; k++) {
        struct field name = {.text = span_of("")};
        struct property property = {.kind =
                                        holds_numbers(layout, k) ? PROPERTY_NUMBER : PROPERTY_TEXT,
                                    .type = &built_in_types[TYPE_FP64]};
        if (names.at && k >= layout->lacks_first_name)
            take_field(&names, layout->names_separator, &name);
        if (has_axes && k >= x && k < x + 3)
            name.text = span_of((const char *[]){"x", "y", "z"}[k - x]);
        reading->has_text |= property.kind == PROPERTY_TEXT || as_text;
        CHECK(schema_add(&table->schema, table, property, name));
    }
    for (struct span list = as_text ? span_of(as_text) : (struct span){0}; list.at;) {
        int range[2];
        CHECK(blame_line(layout->input, 0,
                         take_columns(range, &list, layout->width, name_in_schema, table)));
        for (int k = range[0]; k <= range[1]; k++)
            table->schema.properties[k].kind = PROPERTY_TEXT;
    }
    return GrB_SUCCESS;
}

/* A last row is one of totals if it is called so, and most of its numbers are their columns' sums;
 * or if it has no label, and all are. */
static bool ends_with_totals(const table_storage *table)
{
    int64_t width = table->schema.count;
    const double *cells = (const double *)table->records;
    const double *last = cells + (table->rows - 1) * width;
    bool called = false;
    bool unlabelled = false;
    for (int k = 0; k < width; k++) {
        if (table->schema.properties[k].kind != PROPERTY_TEXT)
            continue;
        const char *label = table_text(table, *(const uint32_t *)&last[k]);
        called |= has_word(span_of(label), "total totals sum");
        unlabelled |= k == 0 && !*label;
    }
    int sums = 0;
    int others = 0;
    for (int k = 0; (called || unlabelled) && k < width; k++) {
        if (table->schema.properties[k].kind != PROPERTY_NUMBER || isnan(last[k]))
            continue;
        double sum = 0;
        for (const double *cell = cells + k; cell < last; cell += width)
            sum += isnan(*cell) ? 0 : *cell;
        bool is_sum = fabs(sum - last[k]) <= 1e-4 * fabs(sum);
        sums += is_sum && (called || sum != 0);
        others += !is_sum;
    }
    return called ? 2 * sums > others : sums > 1 && !others;
}

static GrB_Info read_rows(struct reading *reading, const char *as_text)
{
    struct text_layout *layout = &reading->layout;
    table_storage *table = reading->table;
    CHECK(sample_layout(layout));
    CHECK(find_header(layout));
    CHECK(find_decimal_mark(layout, 0, layout->width));
    if (!layout->decimal_mark)
        layout->decimal_mark = '.';
    CHECK(make_schema(reading, as_text));
    start_rows(layout);
    struct record_parser parser = {parse_row,
                                   reading,
                                   keep_rows,
                                   reading,
                                   .record_size = table->schema.record_size,
                                   .least_line_bytes = layout->width};
    int64_t rows;
    CHECK(parse_records(layout->input, &parser, &rows));
    table->rows -= rows > 2 && ends_with_totals(table);
    table->header_lines = larger(layout->first_row, layout->header.at != NULL);
    table->encoding = "text";
    return check_promised_rows(layout, rows);
}

GrB_Info read_text_table(table_storage *table, struct text_input *input,
                         const weft_table_options *options)
{
    struct reading reading = {.table = table,
                              .layout = {.input = input,
                                         .wanted_header = options->header,
                                         .separator = options->separator,
                                         .decimal_mark = options->decimal_mark}};
    GrB_Info info = read_rows(&reading, options->as_text);
    layout_free(&reading.layout);
    return info;
}
