/* What comes before the rows of delimited text: counts, titles, the names of the columns, and their
 * units. A line is judged by what it has in the columns where later lines have numbers. */
#include "io/text/layout.h"

#include "base/sizes.h"

#include <math.h>
#include <stdlib.h>

/* Of a line's cells in the numeric columns. */
struct verdict {
    int texts;
    int numbers;
    double first;     /* of the numbers */
    double step;      /* from each of them to the next, if that is even; else NaN */
    bool in_order;    /* they rise, or they fall */
    bool unlike_rows; /* each is whole above fractions, or of another magnitude than its column */
    bool far_above;   /* each is much the greatest of its column */
};

static struct verdict judge(const struct text_layout *layout, const struct row *row)
{
    struct verdict verdict = {.far_above = true, .unlike_rows = true};
    int trend = 0;
    double previous = NAN;
    for (int k = 0; k < smaller(layout->width, ROW_FIELDS); k++) {
        double value;
        const struct profile *column = &layout->columns[k];
        if (!is_numeric(column) || parse_cell(row_text(row, k), '.', &value) == CELL_MISSING)
            continue;
        if (isnan(value) && parse_cell(row_text(row, k), ',', &value) == CELL_TEXT) {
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
        trend += (value > previous) - (value < previous);
        previous = value;
    }
    verdict.in_order = verdict.numbers > 1 && abs(trend) == verdict.numbers - 1;
    return verdict;
}

static bool opens_empty(const struct row *row)
{
    return span_is_empty(row_text(row, 0));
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
static bool lacks_row_number(const struct text_layout *layout, const struct row *row)
{
    const struct profile *first = &layout->columns[0];
    bool is_series = !layout->of_edges && row->filled == 2 && span_is(row_text(row, 1), "0");
    return opens_empty(row) && (row->filled > 2 || is_series) && is_numeric(first) &&
           !first->falls && !first->fractions;
}

/* Units, a second level of names, or a rule of dashes. Below several levels, the name of the row
 * numbers has a line to itself. */
static bool is_subheading(const struct text_layout *layout, const struct row *row)
{
    if (row - layout->rows + 1 >= smaller(layout->count, MAX_TITLE_LINES))
        return false;
    struct verdict verdict = judge(layout, row);
    int most_texts = opens_empty(row) ? 0 : layout->of_edges ? layout->width : 1;
    return strspn(row->line.at, "-=:,;| \t\r") >= span_length(row->line) ||
           (lacks_row_number(layout, row) && lacks_row_number(layout, row - 1)) ||
           (row->filled == 1 && verdict.texts) ||
           (row->count >= layout->width && !verdict.numbers && verdict.texts > most_texts);
}

bool is_set_apart(const struct text_layout *layout, const struct row *row)
{
    return row + 2 <= last_row(layout) && row[1].line.at > row[0].line.end + 1 &&
           row[2].line.at == row[1].line.end + 1;
}

/* Words that stand apart, and are not cut as the rows are. */
static bool is_plain_title(const struct text_layout *layout, const struct row *row)
{
    return is_set_apart(layout, row) && row->count != layout->width &&
           !may_be_number(row_text(row, 0)) && !fields_recur(layout, row);
}

static bool is_heading(const struct text_layout *layout, const struct row *row)
{
    struct verdict verdict = judge(layout, row);
    bool above_text = false;
    for (int k = 0; k < smaller(layout->width, row->filled); k++)
        above_text |= layout->columns[k].present && !has_numbers(&layout->columns[k]);
    if (is_plain_title(layout, row) || lacks_row_number(layout, row) ||
        (above_text && counts_columns(row)))
        return true;
    if (layout->of_edges)
        return row->count > 0 &&
               ((row->filled < 2 && !verdict.numbers) || (opens_empty(row) && row->filled > 2) ||
                (verdict.texts > verdict.numbers &&
                 (verdict.texts > 1 || !fields_recur(layout, row))));
    if (row->count < layout->width)
        return row->count > 0 && verdict.texts >= verdict.numbers;
    if (verdict.step == 1 && verdict.first == floor(verdict.first) &&
        layout->separator != ANY_BLANKS &&
        (opens_empty(row) || (verdict.unlike_rows && verdict.numbers > 2 - (verdict.first == 0))))
        return true;
    return verdict.texts > verdict.numbers || (verdict.texts && is_subheading(layout, row + 1)) ||
           (!verdict.numbers && row->filled < layout->width);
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
    bool fits = false;
    for (int fullest = 0; !fits && layout->first_row < smaller(MAX_TITLE_LINES, layout->count);
         layout->first_row++) {
        const struct row *row = first_row(layout);
        if (!awaits_header(layout, row, fullest) && !is_heading(layout, row))
            break;
        if (is_plain_title(layout, row) ||
            (is_set_apart(layout, row) && is_heading(layout, row + 1)))
            continue;
        fits = row->count >= layout->width && row->filled <= layout->width &&
               2 * row->filled > layout->width;
        if (fits || row->filled > fullest) {
            fullest = row->filled;
            layout->header = row->line;
        }
    }
    return fits;
}

static bool opens_with_code(const struct row *row)
{
    return kinds_of_letters(row_text(row, 0)) & 1 << DIGIT;
}

/* Wavelengths, years and pandas' 0, 1, 2 name columns, but are numbers like those of the rows.
 * Clouds have blanks between bare numbers, and often a round first point, so they need more. */
static bool may_name_columns(const struct text_layout *layout, const struct row *row)
{
    enum { FEW_NUMBERS = 3, MANY_NUMBERS = 6 };
    struct verdict own = judge(layout, row);
    struct verdict next = judge(layout, row + 1);
    int64_t below = last_row(layout) - row;
    bool has_label = own.numbers < smaller(row->filled, ROW_FIELDS) || opens_empty(row);
    bool may_be_point = layout->separator == ANY_BLANKS && !has_label && own.numbers <= FEW_NUMBERS;
    bool are_places = counts_columns(row) || (own.first == 0 && own.step == 1);
    bool are_steps =
        own.step > 0 &&
        (own.first > 100 ? own.numbers > 2 || (has_label && own.step == 1)
                         : isnan(next.step) && (own.first == 1 || own.numbers > FEW_NUMBERS));
    if ((are_places || are_steps) &&
        (next.step != own.step || judge(layout, last_row(layout)).step != own.step))
        return are_places || !may_be_point || own.unlike_rows;
    /* Above two columns, the numbers of rows and columns look like a row. */
    if (layout->width == 2 && span_is(row_text(row, 1), "2") && below > 1 &&
        fmin(own.first, (double)(below + SAMPLE_LINES - layout->count)) == (double)below &&
        (own.unlike_rows || layout->count > MANY_ROWS))
        return true;
    bool is_label_a_name = is_one_of(row_text(row, 0), "id name label sample gene country") ||
                           (has_label && !opens_with_code(row) && opens_with_code(row + 1) &&
                            opens_with_code(last_row(layout)));
    bool are_enough = own.numbers > 2 || ((has_label || own.step == 1) && below > 1);
    return own.in_order && (is_label_a_name || (own.numbers >= MANY_NUMBERS && !next.in_order) ||
                            (own.unlike_rows && (own.far_above || (are_enough && !may_be_point))));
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
        layout->has_words = has_words;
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
 * and not always with the rows' separator. */
static void find_header_in_comment(struct text_layout *layout)
{
    struct span names = last_comment(layout);
    struct span rest = names;
    if (span_ends_with(take_word(&rest), ":"))
        names = rest;
    const char separators[] = {layout->separator, ',', ANY_BLANKS};
    for (size_t k = 0; k < LENGTH(separators) && layout->width > 1 && !layout->header.at; k++) {
        split_row(&layout->names, names, layout->names_separator = separators[k], false);
        bool fits = layout->names.count == layout->width;
        for (int column = 0; column < smaller(layout->width, ROW_FIELDS); column++) {
            struct span name = column_name(layout, column);
            bool is_prose =
                span_ends_with(name, ",") || is_one_of(name, "the of by for with and is are this");
            fits &= !may_be_number(name) && !(is_prose && separators[k] == ANY_BLANKS);
        }
        layout->header = fits ? names : layout->header;
    }
}

/* R writes no name above the rows' own names, which are in quotes, or words, or whole numbers. */
static bool lacks_first_name(const struct text_layout *layout)
{
    const struct row *row = first_row(layout);
    const struct profile *first = &layout->columns[0];
    int names = layout->names.count;
    if (names != layout->width - 1 || row->filled <= names)
        return false;
    if (!is_numeric(first))
        return layout->of_edges ? is_quoted(row, 0) && !is_quoted(row, 1)
                                : is_quoted(row, 0) || is_numeric(&first[1]);
    if (is_quoted(row, 0))
        return counts_rows(first) ||
               (!first->fractions && !(is_quoted(row, 1) && is_numeric(&first[1])));
    return names > 1 && !first->fractions &&
           ((counts_rows(first) && first->present > 1) ||
            layout->wanted_header == WEFT_HEADER_PRESENT ||
            (layout->of_edges ? !first[2].fractions && shared_values(layout, 0, 0) == first->present
                              : is_blank(layout->separator) && first[1].fractions));
}

static GrB_Info name_columns(struct text_layout *layout)
{
    struct row *names = &layout->names;
    char separator = layout->names_separator = layout->separator;
    if (layout->header.at) {
        split_row(names, layout->header, separator, false);
        layout->lacks_first_name = lacks_first_name(layout);
    }
    int count = names->count + layout->lacks_first_name;
    bool is_title = names->filled < (layout->of_edges ? 2 : smaller(2, layout->width - 1)) ||
                    (separator == ANY_BLANKS && count != layout->width && !layout->of_edges);
    if (is_title && names->filled > 1 && count == layout->width - 1 &&
        is_numeric(&layout->columns[0]) && !layout->columns[0].fractions)
        return refuse_at(layout, layout->header,
                         "%s may be a title, or may name all columns but the row numbers; put # "
                         "before a title, or else give --header",
                         excerpt(layout->header).chars);
    if (!layout->header.at || is_title) {
        layout->header.at = NULL;
        layout->lacks_first_name = false;
        if (layout->wanted_header != WEFT_HEADER_ABSENT)
            find_header_in_comment(layout);
    } else if (!layout->of_edges &&
               (names->filled > layout->width || count < first_row(layout)->filled)) {
        return refuse_at(layout, layout->header,
                         "the table is ragged: the header names %d columns, but its rows have %d%s",
                         names->filled, layout->width,
                         separator == ',' && layout->width == 2 * names->filled
                             ? "; if the commas mark decimals, give --decimal ,"
                             : "");
    }
    layout->header_hash = layout->header.at ? hash_of_span(layout->header) : 0;
    if (layout->lacks_first_name) {
        memmove(names->fields + 1, names->fields, sizeof names->fields - sizeof *names->fields);
        names->fields[0] = (struct field){.text = span_of("")};
    }
    names->count = layout->header.at
                       ? (int)smaller(layout->width, names->count + layout->lacks_first_name)
                       : 0;
    names->filled = (int)smaller(names->count, names->filled + layout->lacks_first_name);
    return GrB_SUCCESS;
}

static GrB_Info refuse_lone_header(const struct text_layout *layout)
{
    bool has_comments = false;
    for (struct span rest = {last_row(layout)->line.end + 1, layout->input->rest.end};
         !span_is_empty(rest);)
        has_comments |= is_nonblank_comment(take_line(&rest));
    return text_refuse(layout->input, 0, "the file holds a header but no %s%s",
                       layout->of_edges ? "edges" : "rows",
                       has_comments ? ", only comments; put a first field such as #a in quotes"
                                    : "");
}

GrB_Info find_header(struct text_layout *layout)
{
    bool is_open = layout->wanted_header == WEFT_HEADER_AUTO;
    if (layout->wanted_header != WEFT_HEADER_ABSENT) {
        int later = (int)larger(layout->first_row, smaller(MAX_TITLE_LINES, layout->count / 2));
        profile_columns(layout, (int)smaller(later, layout->count - 1), false);
        bool has_rows = layout->of_edges || layout->count > 1;
        for (int k = 0; k < layout->width; k++)
            has_rows |= is_numeric(&layout->columns[k]);
        if (!layout->header.at && is_open)
            find_counts(layout);
        bool has_names = layout->header.at || pass_headings(layout);
        while (layout->header.at && is_subheading(layout, first_row(layout)))
            layout->first_row++;
        if (layout->first_row == layout->count || !has_rows)
            return refuse_lone_header(layout);
        const struct row *row = first_row(layout);
        if (is_open && !layout->of_edges && (!has_names || is_set_apart(layout, row - 1)) &&
            row < last_row(layout) && may_name_columns(layout, row))
            return refuse_at(layout, row->line, ASK_FOR_HEADER("a row"), excerpt(row->line).chars);
    }
    profile_columns(layout, layout->first_row, !layout->of_edges);
    return name_columns(layout);
}
