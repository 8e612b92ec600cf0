/* What comes before a table's rows: titles, the names of the columns, and their units. A line is
 * judged by what it has in the columns where later lines have numbers. */
#include "io/table/sample.h"

#include "io/text/habits.h"

#include <math.h>

struct verdict {
    int numbers;
    int texts;
    bool counts_up; /* as the names 0, 1, 2 or 2019, 2020, 2021 do, above values that do not */
};

static struct verdict judge(const struct sample *sample, struct span line)
{
    const struct table_layout *layout = sample->layout;
    struct verdict verdict = {.counts_up = layout->separator != ANY_BLANKS};
    bool row_names = false;
    double previous = NAN;
    struct field field;
    for (int k = 0; k < layout->width && line.at && take_field(&line, layout->separator, &field);
         k++) {
        const struct tally *tally = &sample->tallies[k];
        double value;
        row_names |= k == 0 && span_is_empty(field.text) && tally->present && !tally->fractions;
        if (2 * larger(tally->numbers[0], tally->numbers[1]) < larger(1, tally->present) ||
            parse_cell(field.text, '.', &value) == CELL_MISSING)
            continue;
        if (!may_be_number(field.text)) {
            verdict.texts++;
            continue;
        }
        verdict.numbers++;
        verdict.counts_up &= (isnan(previous) || value == previous + 1) && value == floor(value) &&
                             (row_names || 2 * tally->fractions > tally->present);
        previous = value;
    }
    verdict.counts_up &= verdict.numbers >= 3 - row_names;
    return verdict;
}

static bool is_heading(const struct sample *sample, struct span line, struct line_shape shape)
{
    struct verdict verdict = judge(sample, line);
    if (shape.count < sample->layout->width)
        return shape.count > 0 && verdict.texts >= verdict.numbers;
    return verdict.counts_up || verdict.texts > verdict.numbers ||
           (!verdict.numbers && shape.filled < sample->layout->width);
}

static bool is_units(const struct sample *sample, struct span line)
{
    struct verdict verdict = judge(sample, line);
    return shape_of(line, sample->layout->separator).count >= sample->layout->width &&
           verdict.texts > 1 && !verdict.numbers;
}

/* The header is the first heading that fits the rows, or else the fullest. */
static void pass_headings(struct sample *sample)
{
    const struct table_layout *layout = sample->layout;
    int limit = (int)smaller(MAX_TITLE_LINES, sample->count);
    int fullest = 0;
    bool fits = false;
    for (; sample->first_row < limit && !fits; sample->first_row++) {
        struct span line = sample->lines[sample->first_row];
        struct line_shape shape = shape_of(line, layout->separator);
        bool told = sample->options->header == WEFT_HEADER_PRESENT && 2 * fullest <= layout->width;
        if (!told && !is_heading(sample, line, shape))
            return;
        fits = shape.count >= layout->width && shape.filled <= layout->width &&
               2 * shape.filled > layout->width;
        if (fits || shape.filled > fullest) {
            fullest = shape.filled;
            sample->header = line;
        }
    }
    while (sample->first_row < limit && is_units(sample, sample->lines[sample->first_row]))
        sample->first_row++;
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
        has_number |= may_be_number(field.text);
    }
    if (shape_of(names, separator).count == sample->layout->width && sample->layout->width > 1 &&
        !has_number && (has_x || separator != ANY_BLANKS))
        sample->header = names;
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

static GrB_Info refuse_lone_header(const struct sample *sample)
{
    struct span rest = {sample->lines[sample->count - 1].at, sample->input->rest.end};
    bool has_comments = false;
    for (take_line(&rest); !span_is_empty(rest);)
        has_comments |= is_nonblank_comment(take_line(&rest));
    return text_refuse(sample->input, 0, "the file holds a header but no rows%s",
                       has_comments ? ", only comments; put a first field such as #a in quotes"
                                    : "");
}

GrB_Info find_header(struct sample *sample)
{
    bool has_numbers = false;
    for (int k = 0; k < sample->layout->width; k++)
        has_numbers |= sample->tallies[k].numbers[0] || sample->tallies[k].numbers[1];
    find_count(sample);
    pass_headings(sample);
    if (sample->first_row == sample->count || (sample->count == 1 && !has_numbers))
        return refuse_lone_header(sample);
    if (sample->header.at)
        CHECK(check_header(sample));
    if (!sample->header.at)
        find_header_in_comment(sample);
    return GrB_SUCCESS;
}
