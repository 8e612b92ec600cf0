/* What a table's first lines say about the rest: the separator, the width, the header, and which
 * columns hold numbers. Where they leave a doubt, the file is refused with the option that settles
 * it. Later lines that disagree are refused by the parser. */
#include "io/table/sample.h"

#include "base/memory.h"
#include "io/text/habits.h"

#include <math.h>

/* Text in at most one cell of this many is a slip, and does not make a column text. */
enum { STRAY_TEXT_SHARE = 10 };

static const char marks[2] = {'.', ','};

static GrB_Info take_sample(struct sample *sample)
{
    struct text_input *input = sample->input;
    while (sample->count == 0) {
        GrB_Info info = text_refill(input);
        if (info != GrB_SUCCESS)
            return info == GrB_NO_VALUE ? text_refuse(input, 0, "the file holds no rows") : info;
        sample->comment.at = NULL;
        sample->start = input->rest.at;
        for (struct span rest = input->rest; rest.at < rest.end && sample->count < SAMPLE_LINES;) {
            struct span line = take_line(&rest);
            if (!sample->count && declared_separator(line)) {
                sample->layout->separator = declared_separator(line);
                sample->start = rest.at;
            } else if (!is_comment(line) && strspn(line.at, ",; \t\r\"") < span_length(line)) {
                sample->lines[sample->count++] = line;
            } else if (!sample->count && is_nonblank_comment(line)) {
                sample->comment = line;
            }
        }
        for (struct span line; !sample->count && !span_is_empty(input->rest);)
            CHECK(text_next_line(input, &line));
    }
    return GrB_SUCCESS;
}

/* The most usual number of fields, and how many lines have it. Of two, the greater. */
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
                score += may_be_number(field.text) ? (int64_t)span_length(field.text) : 0;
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

static void tally_cell(struct tally *tally, struct span text, struct span line, char separator)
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
    if (!plain && numbers[0] && numbers[1] && !tally->doubt.at &&
        (separator == ';' || memchr(text.at, ',', span_length(text))))
        tally->doubt = line;
}

/* Files that were joined repeat their header. */
static void tally_lines(struct sample *sample, struct span lines, struct span header)
{
    const struct table_layout *layout = sample->layout;
    memset(sample->tallies, 0, bytes_for(layout->width, sizeof *sample->tallies));
    while (!span_is_empty(lines)) {
        struct span line = take_line(&lines);
        struct span rest = line;
        struct field field;
        if (is_comment(line) || (header.at && spans_match(line, header)))
            continue;
        for (int k = 0;
             k < layout->width && rest.at && take_field(&rest, layout->separator, &field); k++)
            tally_cell(&sample->tallies[k], field.text, line, layout->separator);
    }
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
    if (clear[0] || clear[1] || !doubt.at)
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
        struct span later = sample->lines[smaller(MAX_TITLE_LINES, sample->count / 2)];
        tally_lines(sample, (struct span){later.at, sample->lines[sample->count - 1].end + 1},
                    sample->count > 1 ? sample->lines[0] : sample->header);
        CHECK(find_header(sample));
    }
    const char *first_row = sample->lines[sample->first_row].at;
    tally_lines(sample, (struct span){first_row, input->rest.end}, sample->header);
    CHECK(find_decimal_mark(sample));
    CHECK(make_schema(sample));
    sample->table->header_lines = larger(sample->first_row, sample->header.at != NULL);
    if (sample->header.at)
        sample->layout->header_hash = hash_of_span(sample->header);
    /* What looks like a comment after any header is left for the parser to judge. */
    if (sample->first_row)
        first_row = sample->lines[sample->first_row - 1].end + 1;
    else if (!sample->header.at)
        first_row = sample->start;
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
