/* What comes before the rows of delimited text: counts, titles, the names of the columns, and their
 * units. A line is judged by what it has in the columns where later lines have numbers. */
#include "io/text/layout.h"

#include "base/sizes.h"

#include <math.h>

struct verdict {
    int count;
    int filled;
    int texts;
    int numbers;
    bool opens_empty;
    bool are_places;
    bool above_text;  /* some column below holds only text */
    double first;     /* of the numbers */
    double step;      /* from each of them to the next, if that is even; else NaN */
    bool in_order;    /* they rise, or they fall */
    bool unlike_rows; /* each is whole above fractions, or of another magnitude than its column */
    bool far_above;   /* each is much the greatest of its column */
};

static struct verdict judge(const struct text_layout *layout, int line)
{
    const struct row *row = &layout->rows[line];
    struct verdict verdict = {.count = row->count,
                              .filled = row->filled,
                              .opens_empty = span_is_empty(row_text(row, 0)),
                              .are_places = counts_columns(row),
                              .far_above = true,
                              .unlike_rows = true};
    int rises = 0;
    int falls = 0;
    double previous = NAN;
    struct field field;
    struct span rest = layout->rows[line].line;
    for (int k = 0; k < smaller(layout->width, row->count); k++) {
        double value;
        take_field(&rest, layout->separator, &field);
        const struct profile *column = &layout->columns[k];
        verdict.above_text |=
            k < row->filled && column->present && !column->numbers[0] && !column->numbers[1];
        if (!is_numeric(column) || parse_cell(field.text, '.', &value) == CELL_MISSING)
            continue;
        if (isnan(value) && parse_cell(field.text, ',', &value) == CELL_TEXT) {
            verdict.texts++;
            continue;
        }
        bool far_above = column->present > 1 && value > 10 * fmax(column->most, -column->least);
        verdict.far_above &= far_above;
        verdict.unlike_rows &= far_above ||
                               (column->present > 1 && value > 0 && 10 * value < column->least) ||
                               (value == floor(value) && 2 * column->fractions > column->present);
        verdict.first = verdict.numbers++ ? verdict.first : value;
        verdict.step =
            verdict.numbers <= 2 || value - previous == verdict.step ? value - previous : NAN;
        rises += value > previous;
        falls += value < previous;
        previous = value;
    }
    verdict.in_order = verdict.numbers > 1 && larger(rises, falls) == verdict.numbers - 1;
    return verdict;
}

bool fields_recur(const struct text_layout *layout, const struct row *row)
{
    for (const struct row *other = layout->rows; other <= last_row(layout); other++)
        for (int pair = 0; pair < 4 && !spans_match(other->line, row->line); pair++)
            if (spans_match(row_text(row, pair / 2), row_text(other, pair % 2)))
                return !span_is_empty(row_text(row, pair / 2));
    return false;
}

/* pandas leaves the row numbers without a name, in each level of names. A Series is named 0. */
static bool lacks_row_number(const struct text_layout *layout, struct verdict verdict)
{
    const struct profile *first = &layout->columns[0];
    bool is_series = !layout->of_edges && verdict.numbers == 1 && verdict.first == 0;
    return verdict.opens_empty && (verdict.filled > 2 || is_series) && is_numeric(first) &&
           !first->falls && !first->fractions;
}

/* Units, a second level of names, or a rule of dashes. */
static bool is_subheading(const struct text_layout *layout, int line)
{
    if (line + 1 >= smaller(layout->count, MAX_TITLE_LINES))
        return false;
    struct verdict verdict = judge(layout, line);
    if (strspn(layout->rows[line].line.at, "-=:,;| \t\r") >= span_length(layout->rows[line].line) ||
        (lacks_row_number(layout, verdict) && lacks_row_number(layout, judge(layout, line - 1))))
        return true;
    /* Below several levels, the name of the row numbers has a line to itself. */
    if (verdict.filled == 1 && verdict.texts)
        return true;
    return verdict.count >= layout->width && !verdict.numbers &&
           verdict.texts > (verdict.opens_empty ? 0
                            : layout->of_edges  ? layout->width
                                                : 1);
}

bool is_set_apart(const struct text_layout *layout, int line)
{
    const struct row *rows = layout->rows + line;
    return line + 2 < layout->count && rows[1].line.at > rows[0].line.end + 1 &&
           rows[2].line.at == rows[1].line.end + 1;
}

/* Words that stand apart, and are not cut as the rows are. */
static bool is_plain_title(const struct text_layout *layout, int line)
{
    const struct row *row = &layout->rows[line];
    return is_set_apart(layout, line) && row->count != layout->width &&
           !may_be_number(row_text(row, 0)) && !fields_recur(layout, row);
}

static bool is_heading(const struct text_layout *layout, int line)
{
    struct verdict verdict = judge(layout, line);
    if (is_plain_title(layout, line) || lacks_row_number(layout, verdict) ||
        (verdict.are_places && verdict.above_text))
        return true;
    if (layout->of_edges)
        return verdict.count > 0 &&
               ((verdict.filled < 2 && !verdict.numbers) ||
                (verdict.opens_empty && verdict.filled > 2) ||
                (verdict.texts > verdict.numbers &&
                 (verdict.texts > 1 || !fields_recur(layout, &layout->rows[line]))));
    if (verdict.count < layout->width)
        return verdict.count > 0 && verdict.texts >= verdict.numbers;
    if (verdict.step == 1 && verdict.first == floor(verdict.first) &&
        layout->separator != ANY_BLANKS &&
        (verdict.opens_empty ||
         (verdict.unlike_rows && verdict.numbers > 2 - (verdict.first == 0))))
        return true;
    return verdict.texts > verdict.numbers || (verdict.texts && is_subheading(layout, line + 1)) ||
           (!verdict.numbers && verdict.filled < layout->width);
}

/* Whether the header that the caller vouches for is still to come. Above edges, a count or a title
 * may be all that was meant, so only a line of names is taken after one. */
static bool awaits_header(const struct text_layout *layout, const struct row *row, int fullest)
{
    if (layout->wanted_header != WEFT_HEADER_PRESENT)
        return false;
    if (!layout->of_edges)
        return 2 * fullest <= layout->width ||
               (fullest > layout->width && layout->separator == ANY_BLANKS);
    bool has_names = !may_be_number(row_text(row, 0)) && !may_be_number(row_text(row, 1));
    return !fullest || row->count == 1 || (fullest == 1 && has_names);
}

/* The header is the first heading that fits the rows, or else the fullest. Returns whether it
 * fits. */
static bool pass_headings(struct text_layout *layout)
{
    int fullest = 0;
    bool fits = false;
    while (!fits && layout->first_row < smaller(MAX_TITLE_LINES, layout->count)) {
        int line = layout->first_row;
        const struct row *row = &layout->rows[line];
        if (!awaits_header(layout, row, fullest) && !is_heading(layout, line))
            break;
        bool is_title = is_plain_title(layout, line) ||
                        (is_set_apart(layout, line) && is_heading(layout, line + 1));
        fits = row->count >= layout->width && row->filled <= layout->width &&
               2 * row->filled > layout->width && !is_title;
        if (fits || (row->filled > fullest && !is_title)) {
            fullest = row->filled;
            layout->header = first_row(layout)->line;
        }
        layout->first_row++;
    }
    return fits;
}

/* Wavelengths, years and pandas' 0, 1, 2 name columns, but are numbers like those of the rows.
 * Clouds have blanks between bare numbers, and often a round first point, so they need more. */
static bool may_name_columns(const struct text_layout *layout, int line)
{
    struct verdict verdict = judge(layout, line);
    bool has_label = verdict.numbers < verdict.filled || verdict.opens_empty;
    bool may_be_point = layout->separator == ANY_BLANKS && !has_label && verdict.numbers <= 3;
    bool are_places = verdict.are_places || (verdict.first == 0 && verdict.step == 1);
    bool are_steps = verdict.first > 100 && verdict.step > 0 &&
                     (verdict.numbers > 2 || (has_label && verdict.step == 1));
    bool rows_step_alike = judge(layout, line + 1).step == verdict.step &&
                           judge(layout, layout->count - 1).step == verdict.step;
    if ((are_places || are_steps) && !rows_step_alike)
        return are_places || !may_be_point || verdict.unlike_rows;
    const struct row *row = &layout->rows[line];
    if (verdict.in_order && is_one_of(row_text(row, 0), "id name label sample gene country"))
        return true;
    /* Above two columns, the numbers of rows and columns look like a row. */
    if (layout->width == 2 && span_is(row_text(row, 1), "2") && layout->count - line > 2 &&
        fmin(verdict.first, SAMPLE_LINES - line - 1) == layout->count - line - 1 &&
        (verdict.unlike_rows || layout->count > MANY_ROWS))
        return true;
    bool are_enough = verdict.numbers > 2 || (has_label && line + 2 < layout->count);
    return verdict.in_order && verdict.unlike_rows &&
           (verdict.far_above || (are_enough && !may_be_point));
}

static GrB_Info check_first_numbers(const struct text_layout *layout)
{
    int line = layout->first_row;
    if (layout->of_edges || line + 1 >= layout->count || !may_name_columns(layout, line))
        return GrB_SUCCESS;
    return refuse_at(layout, layout->rows[line].line,
                     "%s may be a header or a row; say which with --header or --no-header",
                     excerpt(layout->rows[line].line).chars);
}

/* A count of rows opens a PTS file. That of the columns may follow it, or in word2vec's files, that
 * of the numbers after each word. Above edges, theirs may be on the line after that of the
 * vertices. */
static void find_counts(struct text_layout *layout)
{
    const struct row *row = &layout->rows[0];
    int64_t rows;
    int64_t columns = 0;
    if (row->count == 2 && !layout->of_edges)
        parse_count(row_text(row, 1), &columns);
    bool has_words = layout->separator == ANY_BLANKS && columns == layout->width - 1;
    if (layout->count > 1 && row->count < layout->width &&
        (row->count == 1 || has_words || columns == layout->width) &&
        parse_count(row_text(row, 0), &rows)) {
        layout->promised_rows = rows;
        layout->has_row_names = has_words;
        layout->first_row = 1;
        row++;
        layout->first_row += layout->of_edges && layout->count > 2 && row->count == 1 &&
                             parse_count(row_text(row, 0), &layout->promised_rows);
    }
}

struct span last_comment(const struct text_layout *layout)
{
    struct span last = span_of("");
    for (struct span rest = layout->preamble; !span_is_empty(rest);) {
        struct span line = take_line(&rest);
        last = is_nonblank_comment(line) ? line : last;
    }
    skip_blanks(&last);
    last.at += strspn(last.at, "#%/ ");
    return last;
}

/* NumPy, SNAP and CloudCompare put the names in a comment, perhaps after a label such as "Fields:",
 * and not always with the rows' separator. Returns the one that they have. */
static char find_header_in_comment(struct text_layout *layout)
{
    struct span names = last_comment(layout);
    struct span rest = names;
    if (span_ends_with(take_word(&rest), ":"))
        names = rest;
    const char separators[] = {layout->separator, ',', ANY_BLANKS};
    for (size_t k = 0; k < LENGTH(separators) && layout->width > 1; k++) {
        struct row row;
        split_row(&row, names, separators[k], false);
        bool fits = row.count == layout->width;
        for (int column = 0; column < smaller(row.count, ROW_FIELDS); column++)
            fits &= !may_be_number(row_text(&row, column)) &&
                    !(separators[k] == ANY_BLANKS &&
                      (span_ends_with(row_text(&row, column), ",") ||
                       is_one_of(row_text(&row, column), "the of by for with and is are this")));
        if (fits) {
            layout->header = names;
            layout->names_may_be_prose = separators[k] == ANY_BLANKS;
            return separators[k];
        }
    }
    return layout->separator;
}

/* R writes no name above the rows' own names, which are in quotes, or words, or whole numbers. */
static bool lacks_first_name(const struct text_layout *layout, const struct row *header)
{
    const struct row *row = first_row(layout);
    const struct profile *first = &layout->columns[0];
    if (header->count != layout->width - 1 || row->filled <= header->count)
        return false;
    if (!is_numeric(first))
        return layout->of_edges ? is_quoted(row, 0) && !is_quoted(row, 1)
                                : is_quoted(row, 0) || is_numeric(&layout->columns[1]);
    if (is_quoted(row, 0))
        return counts_rows(first) || (!first->fractions && !is_quoted(row, 1));
    return header->count > 1 && !first->fractions &&
           ((counts_rows(first) && first->present > 1) ||
            layout->wanted_header == WEFT_HEADER_PRESENT ||
            (!layout->of_edges && is_blank(layout->separator) && layout->columns[1].fractions));
}

static GrB_Info name_columns(struct text_layout *layout)
{
    struct row header = {.count = 0};
    char separator = layout->separator;
    if (layout->header.at) {
        split_row(&header, layout->header, separator, false);
        layout->has_row_names = lacks_first_name(layout, &header);
    }
    int count = header.count + layout->has_row_names;
    bool is_title = header.filled < (layout->of_edges ? 2 : smaller(2, layout->width - 1)) ||
                    (separator == ANY_BLANKS && count != layout->width && !layout->of_edges);
    if (is_title && header.filled > 1 && count == layout->width - 1 &&
        is_numeric(&layout->columns[0]) && !layout->columns[0].fractions)
        return refuse_at(layout, layout->header,
                         "%s may be a title, or may name all columns but the row numbers; put # "
                         "before a title, or else give --header",
                         excerpt(layout->header).chars);
    if (!layout->header.at || is_title) {
        layout->header.at = NULL;
        layout->has_row_names &= header.count == 0;
        if (layout->wanted_header != WEFT_HEADER_ABSENT)
            separator = find_header_in_comment(layout);
    } else if (!layout->of_edges &&
               (header.filled > layout->width || count < first_row(layout)->filled)) {
        return refuse_at(layout, layout->header,
                         "the table is ragged: the header names %d columns, but its rows have %d%s",
                         header.filled, layout->width,
                         separator == ',' && layout->width == 2 * header.filled
                             ? "; if the commas mark decimals, give --decimal ,"
                             : "");
    }
    struct span names = layout->header;
    layout->header_hash = names.at ? hash_of_span(names) : 0;
    for (int k = header.count && layout->has_row_names; k < layout->width && names.at; k++)
        if (!take_field(&names, separator, &layout->columns[k].name))
            return refuse_at(layout, layout->header, "%s", error_message());
    for (int k = 0; layout->header.at && k < smaller(layout->width, ROW_FIELDS); k++) {
        layout->names.fields[k] = layout->columns[k].name;
        layout->names.count = layout->names.filled = k + 1;
    }
    return GrB_SUCCESS;
}

static GrB_Info refuse_lone_header(const struct text_layout *layout)
{
    struct span rest = {last_row(layout)->line.at, layout->input->rest.end};
    bool has_comments = false;
    for (take_line(&rest); !span_is_empty(rest);)
        has_comments |= is_nonblank_comment(take_line(&rest));
    return text_refuse(layout->input, 0, "the file holds a header but no %s%s",
                       layout->of_edges ? "edges" : "rows",
                       has_comments ? ", only comments; put a first field such as #a in quotes"
                                    : "");
}

GrB_Info find_header(struct text_layout *layout)
{
    bool found = layout->wanted_header == WEFT_HEADER_AUTO;
    if (layout->wanted_header != WEFT_HEADER_ABSENT) {
        int later = (int)larger(layout->first_row, smaller(MAX_TITLE_LINES, layout->count / 2));
        profile_columns(layout, (int)smaller(later, layout->count - 1), false);
        bool has_numbers = layout->of_edges || layout->count > 1;
        for (int k = 0; k < layout->width; k++)
            has_numbers |= is_numeric(&layout->columns[k]);
        if (!layout->header.at && found)
            find_counts(layout);
        bool has_names = layout->header.at || pass_headings(layout);
        while (layout->header.at && is_subheading(layout, layout->first_row))
            layout->first_row++;
        if (layout->first_row == layout->count || !has_numbers)
            return refuse_lone_header(layout);
        if (found && (!has_names || is_set_apart(layout, layout->first_row - 1)))
            CHECK(check_first_numbers(layout));
    }
    profile_columns(layout, layout->first_row, !layout->of_edges);
    return name_columns(layout);
}
