/* What a table's first lines say about the rest: the separator, the width, the header, and which
 * columns hold numbers. Where they leave a doubt, the file is refused with the option that settles
 * it. Later lines that disagree are refused by the parser. */
#include "io/table/delimited.h"

#include "base/memory.h"
#include "io/edges/edges.h"

#include <math.h>

enum {
    SAMPLE_LINES = 200,
    MAX_TITLE_LINES = 20,
    STRAY_TEXT_SHARE = 10, /* text in at most one cell of this many is a slip, and not a column */
};

static const char marks[2] = {'.', ','};

struct tally {
    int64_t present;
    int64_t numbers[2]; /* by decimal mark */
    int64_t fractions;
    int64_t clear[2];  /* numbers under one mark alone */
    struct span doubt; /* a line with a number such as 1,234 */
    bool is_id;        /* it has whole numbers too long for a double */
};

struct sample {
    struct text_input *input;
    const weft_table_options *options;
    struct table_layout *layout;
    table_storage *table;
    struct span lines[SAMPLE_LINES]; /* neither blank nor comments */
    int count;
    struct span comment; /* the last before them */
    struct span header;
    bool unnamed_first; /* the header leaves out the first column, as R's does */
    int first_row;
    struct tally *tallies;
};

static GrB_Info refuse_at(const struct sample *sample, struct span line)
{
    int64_t number = sample->input->line + 1;
    for (struct span rest = sample->input->rest;
         rest.end > rest.at && take_line(&rest).end < line.at;)
        number++;
    return blame_line(sample->input, number, GrB_INVALID_VALUE);
}

static bool is_number(struct span text)
{
    double value;
    return parse_cell(text, '.', &value) == CELL_NUMBER ||
           parse_cell(text, ',', &value) == CELL_NUMBER;
}

/* Spreadsheets write "sep=;" as a first line. */
static GrB_Info take_sample(struct sample *sample)
{
    struct text_input *input = sample->input;
    while (sample->count == 0) {
        GrB_Info info = text_refill(input);
        if (info != GrB_SUCCESS)
            return info == GrB_NO_VALUE ? text_refuse(input, 0, "the file holds no rows") : info;
        sample->comment.at = NULL;
        for (struct span rest = input->rest; rest.at < rest.end && sample->count < SAMPLE_LINES;) {
            struct span line = take_line(&rest);
            struct span ahead = line;
            if (!sample->count && span_begins_with(line, "sep=") && span_length(line) > 4)
                sample->layout->separator = line.at[4];
            else if (!is_comment(line) && strspn(line.at, ",; \t\r\"") < span_length(line))
                sample->lines[sample->count++] = line;
            else if (!sample->count && is_comment(line) && !span_is_empty(take_word(&ahead)))
                sample->comment = line;
        }
        for (struct span line; !sample->count && !span_is_empty(input->rest);)
            CHECK(text_next_line(input, &line));
    }
    return GrB_SUCCESS;
}

/* The most usual number of fields, and how many lines have it. Of two, the one met first among the
 * lines with numbers. */
static int usual_width(const struct sample *sample, char separator, int *lines)
{
    int counts[SAMPLE_LINES];
    int width = 0;
    for (int k = 0; k < sample->count; k++)
        counts[k] = shape_of(sample->lines[k], separator).count;
    *lines = 0;
    for (int k = 0; k < sample->count; k++) {
        int same = 0;
        for (int other = 0; other < sample->count; other++)
            same += counts[other] == counts[k];
        if (counts[k] > 0 && (same > *lines || (same == *lines && counts[k] > width))) {
            *lines = same;
            width = counts[k];
        }
    }
    return width;
}

/* The separator that leaves the most characters in numbers, of those that part lines evenly. */
static void choose_separator(struct sample *sample)
{
    struct table_layout *layout = sample->layout;
    if (sample->options->separator)
        layout->separator = sample->options->separator;
    int lines;
    int64_t best = -1;
    for (const char *candidate = layout->separator ? "" : "\t;| ,"; *candidate; candidate++) {
        int64_t score = 0;
        int width = usual_width(sample, *candidate, &lines);
        if (*candidate == sample->options->decimal_mark)
            continue;
        for (int k = 0; width > 1 && k < sample->count; k++) {
            struct field field;
            for (struct span rest = sample->lines[k];
                 rest.at && take_field(&rest, *candidate, &field);)
                score += is_number(field.text) ? (int64_t)span_length(field.text) : 0;
        }
        /* Texts hold blanks far more often than they hold the other separators. */
        score = width > 1 ? (4 * score + (*candidate != ANY_BLANKS)) * lines : *candidate == ',';
        if (score > best) {
            best = score;
            layout->separator = *candidate;
        }
    }
    layout->width = usual_width(sample, layout->separator, &lines);
}

static void tally_cell(struct tally *tally, struct span text, struct span line)
{
    double values[2];
    enum cell cell = parse_cell(text, marks[0], &values[0]);
    if (cell == CELL_MISSING)
        return;
    bool plain = cell == CELL_NUMBER && !memchr(text.at, '.', span_length(text)) &&
                 !memchr(text.at, ',', span_length(text));
    bool numbers[2] = {cell == CELL_NUMBER,
                       plain || parse_cell(text, marks[1], &values[1]) == CELL_NUMBER};
    tally->present++;
    for (int k = 0; k < 2; k++) {
        tally->numbers[k] += numbers[k];
        tally->clear[k] += numbers[k] && !numbers[!k];
    }
    tally->fractions += !plain && (numbers[0] || numbers[1]);
    tally->is_id |= plain && span_length(text) > 15 && fabs(values[0]) >= 0x1p53 &&
                    !memchr(text.at, 'e', span_length(text));
    if (!plain && numbers[0] && numbers[1] && !tally->doubt.at)
        tally->doubt = line;
}

static void tally_lines(struct sample *sample, struct span lines)
{
    const struct table_layout *layout = sample->layout;
    memset(sample->tallies, 0, bytes_for(layout->width, sizeof *sample->tallies));
    while (!span_is_empty(lines)) {
        struct span line = take_line(&lines);
        struct span rest = line;
        struct field field;
        if (is_comment(line) || (sample->header.at && spans_match(line, sample->header)))
            continue;
        for (int k = 0;
             k < layout->width && rest.at && take_field(&rest, layout->separator, &field); k++)
            tally_cell(&sample->tallies[k], field.text, line);
    }
}

/* Whether a line is a title or a header, by the columns where later lines have numbers: it has text
 * there, or names such as 0, 1, 2 or 2019, 2020, 2021 above fractions. */
static bool is_heading(const struct sample *sample, struct span line, bool after_header)
{
    int numbers = 0;
    int texts = 0;
    int counting = 0;
    double previous = NAN;
    struct field field;
    struct line_shape shape = shape_of(line, sample->layout->separator);
    bool row_names = false;
    for (int k = 0; k < sample->layout->width && line.at &&
                    take_field(&line, sample->layout->separator, &field);
         k++) {
        const struct tally *tally = &sample->tallies[k];
        double value;
        row_names |= k == 0 && span_is_empty(field.text) && tally->present && !tally->fractions;
        if (2 * larger(tally->numbers[0], tally->numbers[1]) <= tally->present ||
            parse_cell(field.text, '.', &value) == CELL_MISSING)
            continue;
        numbers += is_number(field.text);
        texts += !is_number(field.text);
        counting += (isnan(previous) || value == previous + 1) && value == floor(value) &&
                    (row_names || 2 * tally->fractions > tally->present);
        previous = value;
    }
    bool fits = shape.count >= sample->layout->width;
    if (after_header)
        return fits && texts > 1 && !numbers;
    if (counting == numbers && numbers >= 3 - row_names && sample->layout->separator != ANY_BLANKS)
        return true;
    return fits ? texts > numbers || (!numbers && shape.filled < sample->layout->width)
                : texts >= numbers;
}

/* A line that holds only a count opens a PTS file. */
static void find_count(struct sample *sample)
{
    struct span line = sample->lines[0];
    int64_t count;
    if (sample->count > 1 && sample->layout->width > 2 && sample->layout->separator == ANY_BLANKS &&
        parse_count(take_word(&line), &count) && span_is_empty(take_word(&line))) {
        sample->layout->promised_rows = count;
        sample->first_row = 1;
    }
}

/* NumPy and CloudCompare put the names in a comment. */
static void find_header_in_comment(struct sample *sample)
{
    struct span names = sample->comment;
    char separator = sample->layout->separator;
    if (!names.at)
        return;
    names.at += strspn(names.at, "#%/ \t");
    bool has_x = false;
    bool has_number = false;
    struct field field;
    for (struct span rest = names; rest.at && take_field(&rest, separator, &field);) {
        has_x |= span_is(field.text, "x");
        has_number |= is_number(field.text);
    }
    if (shape_of(names, separator).count == sample->layout->width && sample->layout->width > 1 &&
        !has_number && (has_x || separator != ANY_BLANKS))
        sample->header = names;
}

static GrB_Info find_header(struct sample *sample)
{
    const struct table_layout *layout = sample->layout;
    const struct span *lines = sample->lines;
    int later = (int)smaller(MAX_TITLE_LINES, sample->count / 2);
    tally_lines(sample, (struct span){lines[later].at, lines[sample->count - 1].end + 1});
    find_count(sample);
    bool told = sample->options->header == WEFT_HEADER_PRESENT;
    int named = 0; /* how many columns the header names */
    for (; sample->first_row < smaller(MAX_TITLE_LINES, sample->count); sample->first_row++) {
        struct span line = lines[sample->first_row];
        struct line_shape shape = shape_of(line, layout->separator);
        bool heading =
            is_heading(sample, line, 2 * named > layout->width && shape.count >= layout->width);
        if (shape.count == 0 || (!heading && (!told || named)))
            break;
        bool fits = shape.count >= layout->width && shape.filled <= layout->width;
        if (2 * named > layout->width && !fits && shape.filled < named)
            break;
        if (shape.filled > named ||
            (fits && shape_of(sample->header, layout->separator).count != shape.count)) {
            named = shape.filled;
            sample->header = line;
        }
    }
    if (sample->first_row == sample->count)
        return text_refuse(sample->input, 0, "the file holds a header but no rows");
    return GrB_SUCCESS;
}

/* What was taken for the header may be a title, or may lack a name for R's row names. */
static GrB_Info check_header(struct sample *sample)
{
    const struct table_layout *layout = sample->layout;
    struct line_shape shape = shape_of(sample->header, layout->separator);
    struct span row = sample->lines[sample->first_row];
    int needed = shape_of(row, layout->separator).filled;
    sample->unnamed_first =
        shape.count == layout->width - 1 && *row.at == '"' && needed > shape.count;
    if (shape.filled < smaller(2, layout->width - 1) ||
        (layout->separator == ANY_BLANKS && shape.count + sample->unnamed_first != layout->width))
        sample->header.at = NULL;
    else if (shape.filled > layout->width || shape.count + sample->unnamed_first < needed)
        return fail(refuse_at(sample, sample->header),
                    "the table is ragged: the header names %d columns, but its rows have %d",
                    shape.filled, layout->width);
    return GrB_SUCCESS;
}

static bool holds_numbers(const struct tally *tally, int mark)
{
    return STRAY_TEXT_SHARE * (tally->present - tally->numbers[mark]) <= tally->present &&
           !tally->is_id;
}

/* One number such as 0,5 settles the mark. If all that have a mark read like 1,234, or like 1.234
 * between semicolons, nothing tells decimals from thousands. */
static GrB_Info find_decimal_mark(struct sample *sample)
{
    struct table_layout *layout = sample->layout;
    int64_t clear[2] = {0};
    struct span doubt = {0};
    for (int k = 0; k < layout->width; k++) {
        const struct tally *tally = &sample->tallies[k];
        for (int mark = 0; mark < 2; mark++)
            clear[mark] += holds_numbers(tally, mark) ? tally->clear[mark] : 0;
        if (tally->doubt.at && holds_numbers(tally, 0))
            doubt = tally->doubt;
    }
    layout->decimal_mark = sample->options->decimal_mark;
    if (layout->decimal_mark)
        return GrB_SUCCESS;
    layout->decimal_mark = marks[clear[1] > clear[0]];
    if (clear[0] || clear[1] || !doubt.at || layout->separator == ',' ||
        (layout->separator != ';' && !memchr(doubt.at, ',', span_length(doubt))))
        return GrB_SUCCESS;
    return fail(
        refuse_at(sample, doubt),
        "the marks in %s may part decimals or thousands; give the decimal mark with --decimal",
        excerpt(doubt).chars);
}

static const char *name_in_schema(const void *table, int column)
{
    return table_text(table, ((const table_storage *)table)->schema.properties[column].name);
}

/* Empty columns at the right, which only a separator at each line's end made, are dropped. */
static GrB_Info make_schema(struct sample *sample)
{
    struct table_layout *layout = sample->layout;
    table_storage *table = sample->table;
    struct span names = sample->header;
    int named = shape_of(names, layout->separator).filled + sample->unnamed_first;
    while (layout->width > larger(1, named) && !sample->tallies[layout->width - 1].present)
        layout->width--;
    for (int k = 0; k < layout->width; k++) {
        struct field name = {.text = span_of("")};
        if (names.at && k >= sample->unnamed_first)
            take_field(&names, layout->separator, &name);
        bool numeric = holds_numbers(&sample->tallies[k], layout->decimal_mark == ',');
        CHECK(schema_add(&table->schema, table,
                         (struct property){.kind = numeric ? PROPERTY_NUMBER : PROPERTY_TEXT,
                                           .type = &built_in_types[TYPE_FP64]},
                         name));
    }
    const char *as_text = sample->options->as_text;
    for (struct span list = as_text ? span_of(as_text) : (struct span){0}; list.at;) {
        int range[2];
        CHECK(blame_line(sample->input, 0,
                         take_columns(range, &list, layout->width, name_in_schema, table)));
        for (int k = range[0]; k <= range[1]; k++)
            table->schema.properties[k].kind = PROPERTY_TEXT;
    }
    layout->opens_with_text = table->schema.properties[0].kind == PROPERTY_TEXT;
    return GrB_SUCCESS;
}

static GrB_Info study_sample(struct sample *sample)
{
    struct text_input *input = sample->input;
    if (sample->options->header != WEFT_HEADER_ABSENT) {
        CHECK(find_header(sample));
        if (sample->header.at)
            CHECK(check_header(sample));
        if (!sample->header.at)
            find_header_in_comment(sample);
    }
    const char *first_row = sample->lines[sample->first_row].at;
    tally_lines(sample, (struct span){first_row, input->rest.end});
    CHECK(find_decimal_mark(sample));
    CHECK(make_schema(sample));
    sample->table->header_lines = larger(sample->first_row, sample->header.at != NULL);
    if (sample->header.at)
        sample->layout->header_hash = hash_of_span(sample->header);
    /* What looks like a comment after the header is left for the parser to judge. */
    if (sample->header.at && sample->first_row)
        first_row = sample->lines[sample->first_row - 1].end + 1;
    for (struct span line; input->rest.at < first_row;)
        CHECK(text_next_line(input, &line));
    return GrB_SUCCESS;
}

GrB_Info find_table_layout(struct table_layout *layout, table_storage *table,
                           struct text_input *input, const weft_table_options *options)
{
    *layout = (struct table_layout){.promised_rows = -1};
    struct sample sample = {.input = input, .options = options, .layout = layout, .table = table};
    CHECK(take_sample(&sample));
    choose_separator(&sample);
    if (layout->width == 0)
        return refuse_at(&sample, sample.lines[sample.count - 1]);
    if (layout->width > MAX_COLUMNS)
        return text_refuse(input, 0, "there are more than the limit of %d columns", MAX_COLUMNS);
    sample.tallies = memory_new(bytes_for(layout->width, sizeof *sample.tallies));
    GrB_Info info = sample.tallies ? study_sample(&sample) : GrB_OUT_OF_MEMORY;
    memory_free(sample.tallies);
    if (info == GrB_SUCCESS)
        error_clear();
    return info;
}
