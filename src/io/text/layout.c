/* The sample of delimited text, what its columns hold, and its decimal mark. */
#include "io/text/layout.h"

#include "base/memory.h"
#include "base/sizes.h"

#include <math.h>

/* A dictionary may be in quotes, and have a separator or a carriage return after it. */
static bool is_remark(struct span rest)
{
    if (span_length(rest) < 2)
        return false;
    if (rest.at[*rest.at == '"'] != '{')
        return (*rest.at == '#' || *rest.at == '%') && rest.at[1] == ' ';
    while (strchr("\",;| \t\r", rest.end[-1]))
        rest.end--;
    return rest.end[-1] == '}';
}

void split_row(struct row *row, struct span line, char separator, bool may_have_remark)
{
    row->line = line;
    row->count = row->filled = 0;
    for (struct field field; line.at && !(may_have_remark && row->count >= 2 && is_remark(line));) {
        if (!take_field(&line, separator, &field)) {
            row->count = row->filled = 0;
            break;
        }
        if (row->count < ROW_FIELDS)
            row->fields[row->count] = field;
        row->count++;
        if (!span_is_empty(field.text))
            row->filled = row->count;
    }
    row->remark =
        line.at ? (struct span){line.at + span_begins_with(line, "\""), line.end} : span_of("");
}

bool counts_columns(const struct row *row)
{
    int64_t place;
    for (int k = 0; k < smaller(row->filled, ROW_FIELDS); k++)
        if (!parse_count(row_text(row, k), &place) || place != k)
            return false;
    return row->filled > 1;
}

/* From the first block that holds more than comments. A spreadsheet may open it with "sep=;". */
static GrB_Info take_sample(struct text_layout *layout)
{
    struct text_input *input = layout->input;
    for (layout->count = 0; layout->count == 0;) {
        GrB_Info info = text_refill(input);
        if (info == GrB_NO_VALUE)
            return text_refuse(input, 0, "the file holds no %s, only blank lines or comments",
                               layout->of_edges ? "edges" : "rows");
        CHECK(info);
        layout->preamble = input->rest;
        for (struct span rest = input->rest; rest.at < rest.end && layout->count < SAMPLE_LINES;) {
            struct span line = take_line(&rest);
            if (!layout->count && span_begins_with(line, "sep=") &&
                span_length(line) > strlen("sep=")) {
                if (!layout->separator)
                    layout->separator = line.at[strlen("sep=")];
                layout->preamble.at = rest.at;
            } else if (!is_comment(line) && strspn(line.at, ",;| \t\r\"") < span_length(line)) {
                layout->rows[layout->count++].line = line;
            }
        }
        if (!layout->count)
            text_advance(input, input->rest.end);
    }
    layout->preamble.end = layout->rows[0].line.at;
    return GrB_SUCCESS;
}

int split_sample(struct text_layout *layout, char separator)
{
    int most = 0;
    layout->width = 1;
    for (struct row *row = layout->rows; row <= last_row(layout); row++) {
        split_row(row, row->line, separator, layout->of_edges);
        int same = 0;
        for (const struct row *other = layout->rows; other <= row; other++)
            same += other->count == row->count;
        if (row->count > 1 && same + (row->count > layout->width) > most) {
            most = same;
            layout->width = row->count;
        }
    }
    return most;
}

GrB_Info sample_layout(struct text_layout *layout)
{
    layout->promised_rows = -1;
    layout->rows = memory_new(SAMPLE_LINES * sizeof *layout->rows);
    CHECK(layout->rows ? take_sample(layout) : GrB_OUT_OF_MEMORY);
    if (!layout->separator)
        CHECK(find_separator(layout));
    text_join_quoted_lines(layout->input, layout->separator);
    CHECK(take_sample(layout));
    split_sample(layout, layout->separator);
    if (layout->width > MAX_COLUMNS)
        return text_refuse(layout->input, 0, "there are more than the limit of %d columns",
                           MAX_COLUMNS);
    layout->columns =
        memory_new_zeroed(bytes_for(larger(2, layout->width), sizeof(struct profile)));
    return layout->columns ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

void layout_free(struct text_layout *layout)
{
    memory_free(layout->rows);
    memory_free(layout->columns);
}

static const struct row *first_with(const struct text_layout *layout, int column, struct span text)
{
    for (const struct row *row = first_row(layout); row <= last_row(layout); row++)
        if (spans_match(row_text(row, column), text))
            return row;
    return NULL;
}

int shared_values(const struct text_layout *layout, int a, int b)
{
    int shared = 0;
    for (const struct row *row = first_row(layout); row <= last_row(layout); row++)
        shared += first_with(layout, a, row_text(row, a)) == row &&
                  first_with(layout, b, row_text(row, a));
    return shared;
}

static void profile_cell(struct profile *column, struct span text, struct span line, char separator)
{
    double values[2];
    enum cell cell = parse_cell(text, '.', &values[0]);
    if (cell == CELL_MISSING)
        return;
    uint64_t ignored = 0;
    bool whole = add_digits(text.at + (*text.at == '-'), text.end, &ignored) == text.end;
    bool plain = cell == CELL_NUMBER && (whole || (!memchr(text.at, '.', span_length(text)) &&
                                                   !memchr(text.at, ',', span_length(text))));
    bool numbers[2] = {cell == CELL_NUMBER,
                       plain || parse_cell(text, ',', &values[1]) == CELL_NUMBER};
    column->present++;
    if (!numbers[0] && !numbers[1])
        return;
    double value = values[!numbers[0]];
    bool first = !has_numbers(column);
    column->falls |= !first && value <= column->most;
    column->least = first || value < column->least ? value : column->least;
    column->most = first || value > column->most ? value : column->most;
    column->fractions += !whole && value != floor(value);
    for (int k = 0; k < 2; k++) {
        column->numbers[k] += numbers[k];
        column->clear[k] += numbers[k] && !numbers[!k];
    }
    column->has_long_ids |= whole && fabs(value) >= 0x1p53;
    if (whole && *text.at == '0' && span_length(text) > column->padded_digits)
        column->padded_digits = span_length(text);
    if (!plain && numbers[0] && numbers[1] && !column->doubt.at &&
        (separator == ';' || memchr(text.at, ',', span_length(text))))
        column->doubt = line;
}

/* Files that were joined repeat their header. */
void profile_columns(struct text_layout *layout, int first_line, bool whole_block)
{
    struct span header = first_line && !layout->header.at ? layout->rows[0].line : layout->header;
    struct span lines = {layout->rows[first_line].line.at,
                         whole_block ? layout->input->rest.end : last_row(layout)->line.end + 1};
    memset(layout->columns, 0, bytes_for(layout->width, sizeof *layout->columns));
    while (!span_is_empty(lines)) {
        struct span line = take_line(&lines);
        struct span rest = line;
        struct field field;
        if (is_comment(line) || (header.at && spans_match(line, header)))
            continue;
        for (int k = 0;
             k < layout->width && rest.at && take_field(&rest, layout->separator, &field); k++)
            profile_cell(&layout->columns[k], field.text, line, layout->separator);
    }
}

bool has_quoted_row_numbers(const struct text_layout *layout)
{
    const struct profile *columns = layout->columns;
    const struct row *row = first_row(layout);
    int k = 1;
    while (k < smaller(layout->width, ROW_FIELDS) && !is_numeric(&columns[k]))
        k++;
    return k < smaller(layout->width, ROW_FIELDS) && !is_quoted(row, k) && is_quoted(row, 0) &&
           is_numeric(columns) && !columns->fractions;
}

/* One number such as 0,5 settles the mark. If all that have a mark read like 1,234, or like 1.234
 * between semicolons, nothing tells decimals from thousands. */
GrB_Info find_decimal_mark(struct text_layout *layout, int first, int count)
{
    int64_t clear[2] = {0};
    struct span doubt = {0};
    for (int k = first; k < first + count && !layout->decimal_mark; k++) {
        const struct profile *column = &layout->columns[k];
        for (int mark = 0; mark < 2; mark++)
            clear[mark] += 2 * column->numbers[mark] > column->present ? column->clear[mark] : 0;
        if (column->doubt.at && is_numeric(column))
            doubt = column->doubt;
    }
    if (clear[0] || clear[1])
        layout->decimal_mark = clear[1] > clear[0] ? ',' : '.';
    else if (doubt.at)
        return refuse_at(layout, doubt,
                         "the mark in the %s of %s may part decimals or thousands; give the "
                         "decimal mark with --decimal",
                         layout->of_edges ? "weight" : "numbers", excerpt(doubt).chars);
    return GrB_SUCCESS;
}

/* What looks like a comment below the header, or in a file without one, is for the parser. */
void start_rows(struct text_layout *layout)
{
    const char *start = layout->first_row   ? layout->rows[layout->first_row - 1].line.end + 1
                        : layout->header.at ? layout->header.end + 1
                        : layout->of_edges  ? layout->preamble.end
                                            : layout->preamble.at;
    text_advance(layout->input, start);
    error_clear();
}

GrB_Info check_promised_rows(const struct text_layout *layout, int64_t rows)
{
    if (layout->promised_rows < 0 || layout->promised_rows == rows)
        return GrB_SUCCESS;
    return text_refuse(layout->input, 0,
                       "the first line promises %lld rows but the file holds %lld; if it counts "
                       "something else, give --header",
                       (long long)layout->promised_rows, (long long)rows);
}
