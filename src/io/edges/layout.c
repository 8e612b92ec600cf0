/* Which columns of an edge list hold the ids, and whether the file is an edge list at all. */
#include "io/edges/edges.h"

#include <math.h>

/* Each edge starts where the one before it ended, so a first column may count up by itself. */
static bool is_path(const struct text_layout *text, int first)
{
    for (const struct row *row = first_row(text); row < last_row(text); row++)
        if (!spans_match(row_text(row, first + 1), row_text(row + 1, first)))
            return false;
    return true;
}

/* Whether two columns of numbers seem to be drawn from one set of vertices. */
static bool are_alike(const struct text_layout *text, int a, int b)
{
    int shared = shared_values(text, a, b);
    double most = text->columns[a].most;
    return (shared > 2 && 3 * shared >= shared_values(text, a, a)) ||
           (text->count > MANY_ROWS && most > SAMPLE_LINES &&
            fabs(text->columns[b].most - most) < most / 20);
}

/* The same text in every line and no name above it, as in "a 1 2" or "1 -> 2". */
static bool is_mark(const struct text_layout *text, int k)
{
    return !text->header.at && !is_numeric(&text->columns[k]) && text->count > 1 &&
           shared_values(text, k, k) == 1;
}

/* Whether the first column counts the rows. The sources of a path do so too, and in a few lines any
 * may by chance; but pandas numbers its rows from 0, before a comma. */
static bool may_number_edges(const struct text_layout *text, int first)
{
    const struct profile *columns = text->columns + first;
    bool has_fourth = text->width - first > ROLE_COUNT;
    if (!counts_rows(&columns[0]) || columns[2].least == columns[2].most)
        return false;
    if (is_path(text, first))
        return has_fourth && is_path(text, first + 1);
    return text->count >= MANY_ROWS || (has_fourth && columns[3].fractions) ||
           (shared_values(text, first + 1, first + 2) > 1 &&
            !shared_values(text, first, first + 1)) ||
           (columns[0].least == 0 && text->separator == ',' && text->count > 2 &&
            !text->header.at) ||
           is_one_of(column_name(text, first), "id index no nr");
}

/* Of three columns of whole numbers: the first or the second is unlike the two others. */
static bool has_odd_column_out(const struct text_layout *text, int first)
{
    const struct profile *columns = text->columns + first;
    double spread = columns[0].most - columns[0].least;
    bool lies_apart =
        spread > 2 * (columns[1].most - columns[1].least) ||
        (spread > 0 && (columns[0].least > columns[1].most || columns[0].most < columns[1].least));
    bool may_be_time = columns[0].least > 10 * fmax(columns[1].most, columns[2].most);
    if (may_be_time && shared_values(text, first + 1, first + 2))
        return true;
    if ((!is_numeric(&columns[0]) || lies_apart) && are_alike(text, first + 1, first + 2))
        return true;
    return text->count >= MANY_ROWS && 4 * columns[1].most < columns[0].most &&
           are_alike(text, first, first + 2);
}

/* Whether the third column, counting from `first`, may hold ids: after an edge's number or a time,
 * around a relation, or in an array of edges that lies on its side, in two or three long lines. */
static bool third_may_be_an_end(const struct text_layout *text, int first)
{
    const struct profile *columns = text->columns + first;
    if (text->width - first < 3 || !columns[2].present)
        return false;
    bool numeric[3] = {is_numeric(&columns[0]), is_numeric(&columns[1]), is_numeric(&columns[2])};
    bool is_bare = !text->header.at && numeric[0] && numeric[2];
    if (is_bare && text->count > 1 && text->count <= ROLE_COUNT && text->width > 4)
        return true;
    if (numeric[2] && (columns[2].fractions || columns[2].least < 0))
        return false;
    if (numeric[1] != numeric[2])
        return numeric[0] == numeric[2] &&
               (shared_values(text, first, first + 2) || is_mark(text, first + 1));
    if (!numeric[2])
        return shared_values(text, first + 1, first + 2) || shared_values(text, first, first + 2) ||
               (!shared_values(text, first, first + 1) && (!text->header.at || numeric[0]));
    return (is_bare && has_quoted_row_numbers(text)) || is_mark(text, first) ||
           may_number_edges(text, first) || has_odd_column_out(text, first);
}

static GrB_Info ask_for_ends(const struct text_layout *text)
{
    return refuse_at(text, text->rows[0].line,
                     "it is not clear which columns of %s hold the ids; name them, as in --columns "
                     "1,2 or --columns 2,3,4 with a weight; for a table, give --format table",
                     excerpt(text->rows[0].line).chars);
}

/* Lines such as "(1, 2) (1, 3)", "[1, 2]" or "1: 2" would leave punctuation in the ids. */
static GrB_Info check_punctuation(const struct text_layout *text)
{
    const struct row *row = first_row(text);
    struct span line = row->line;
    struct span id = row_text(row, 0);
    bool opens_bracket = !is_quoted(row, 0) && (*id.at == '(' || *id.at == '[');
    if (opens_bracket && !memchr(id.at, *id.at == '(' ? ')' : ']', span_length(id)))
        return refuse_at(text, line,
                         "the ids in %s hold the separator, or are in brackets; put them in "
                         "quotes, or part them by another --separator; to take the pieces as they "
                         "are, give --columns",
                         excerpt(line).chars);
    for (; row <= last_row(text); row++)
        if (span_is(row_text(row, TO), "{}") || span_begins_with(row_text(row, TO), "{'"))
            return refuse_at(text, row->line,
                             "%s has one id before its attributes; " LISTS_OF_NEIGHBOURS,
                             excerpt(row->line).chars);
    if (text->separator == ANY_BLANKS && span_ends_with(id, ":") && !span_ends_with(id, "::"))
        return refuse_at(
            text, line,
            "the colon in %s may part the ids; give --separator : if so, or else --columns",
            excerpt(line).chars);
    return GrB_SUCCESS;
}

/* Fractions beside names, which would become names too. */
static bool holds_measures(const struct text_layout *text, int column, int other)
{
    const struct profile *own = &text->columns[column];
    return own->clear[0] && 2 * own->fractions > own->present && !is_numeric(&text->columns[other]);
}

/* By their names, or else the first two after any row numbers. */
static GrB_Info choose_ends(struct edge_layout *layout)
{
    struct text_layout *text = &layout->text;
    int *ends = layout->columns;
    enum pairing pairing = find_ends(ends, &text->names);
    CHECK(check_punctuation(text));
    if (pairing < USUAL_NAMES && likeness_to_adjacency(text) != UNLIKE)
        return text_refuse(text->input, 0,
                           "the file looks like an adjacency matrix; save it as an edge list or as "
                           "Matrix Market, with scipy.io.mmwrite; or give --columns if it is an "
                           "edge list, or --format table");
    int first = first_own_column(text);
    /* Under one name too few, a weight may be unnamed, unless the rows are clearly numbered. */
    bool is_numbered = is_quoted(first_row(text), 0) ||
                       (counts_rows(&text->columns[0]) && text->columns[0].present > ROLE_COUNT &&
                        !is_path(text, 0));
    if ((text->lacks_first_name && !is_numbered) ||
        (first && !pairing && !is_numeric(&text->columns[0])))
        return ask_for_ends(text);
    int leftmost = (int)smaller(ends[FROM], ends[TO]);
    if (pairing == CLEAR_NAMES || (pairing && leftmost <= first + (pairing == USUAL_NAMES)))
        return GrB_SUCCESS;
    bool misnamed = pairing && shared_values(text, first, first + 1) <=
                                   shared_values(text, ends[FROM], ends[TO]);
    ends[FROM] = first;
    ends[TO] = first + 1;
    for (int role = FROM; role <= TO; role++)
        misnamed |= (!layout->options->names && holds_measures(text, ends[role], ends[!role])) ||
                    is_unlike_an_end(column_name(text, ends[role]), column_name(text, first + 2));
    return misnamed || third_may_be_an_end(text, first) ? ask_for_ends(text) : GrB_SUCCESS;
}

static GrB_Info take_given_columns(struct edge_layout *layout, const struct row *given)
{
    const struct text_layout *text = &layout->text;
    bool has_dictionary = span_begins_with(first_row(text)->remark, "{");
    for (int role = 0; role < given->filled; role++) {
        struct span name = row_text(given, role);
        int64_t number;
        bool numbered = parse_count(name, &number) && number <= ROW_FIELDS;
        layout->columns[role] = numbered ? (int)number - 1 : find_name(&text->names, name);
        if (layout->columns[role] == NO_COLUMN && role == WEIGHT && has_dictionary)
            layout->weight_key = name;
        else if (layout->columns[role] == NO_COLUMN)
            return text_refuse(text->input, 0, "there is no column %s among the first %d",
                               excerpt(name).chars, ROW_FIELDS);
    }
    return GrB_SUCCESS;
}

/* A first line of counts, or an edge that passed for a comment. */
static GrB_Info check_first_lines(const struct edge_layout *layout)
{
    const struct text_layout *text = &layout->text;
    struct span line = first_row(text)->line;
    bool counts = text->wanted_header == WEFT_HEADER_AUTO && !text->first_row && text->count > 2 &&
                  first_row(text)->count != text->width && !layout->options->columns &&
                  strspn(line.at, "0123456789,; \t\r") >= span_length(line);
    if (counts)
        return refuse_at(
            text, line,
            "%s is unlike the lines below it; if it holds the numbers of vertices and "
            "edges, give --header to pass over it, or else give --columns; " LISTS_OF_NEIGHBOURS,
            excerpt(line).chars);
    struct span comment = last_comment(text);
    if (span_is_empty(comment) || comment.at[-1] == ' ' || !layout->names)
        return GrB_SUCCESS;
    struct row edge;
    split_row(&edge, comment, text->separator, true);
    if (edge.count == text->width && fields_recur(text, &edge))
        return refuse_at(text, comment, "%s " MAY_BE_AN_EDGE, excerpt(comment).chars);
    return GrB_SUCCESS;
}

/* Ids are numbers if at least half of each column are, and none has zeros to lose, as 007 has. */
static bool has_names(const struct edge_layout *layout)
{
    bool names = layout->options->names || *layout->sides[FROM];
    for (int role = FROM; role <= TO && layout->columns[role] < layout->text.width; role++) {
        const struct profile *column = &layout->text.columns[layout->columns[role]];
        names |= 2 * column->numbers[0] < larger(1, column->present) || column->padded_digits > 1;
    }
    return names;
}

GrB_Info find_edge_layout(struct edge_layout *layout)
{
    struct text_layout *text = &layout->text;
    const char *columns = layout->options->columns;
    struct row given = {.count = 0};
    if (columns)
        split_row(&given, span_of(columns), ',', false);
    if (columns && (given.filled < 2 || given.count > ROLE_COUNT))
        return fail(GrB_INVALID_VALUE, "the columns must be given as FROM,TO or FROM,TO,WEIGHT");
    CHECK(lay_out_edges(text, &given));
    CHECK(read_comments(layout));
    memcpy(layout->columns, (int[]){0, 1, NO_COLUMN}, sizeof layout->columns);
    if (columns || !layout->is_konect)
        CHECK(columns ? take_given_columns(layout, &given) : choose_ends(layout));
    find_sides_and_directions(layout);
    layout->names = has_names(layout);
    CHECK(check_first_lines(layout));
    CHECK(choose_weight(layout));

    /* Lines of uneven length are most likely something else, such as lists of neighbours. */
    const struct row *first = first_row(text);
    int64_t needed =
        1 + larger(larger(layout->columns[FROM], layout->columns[TO]), layout->columns[WEIGHT]);
    layout->least_fields = (int)(columns ? needed : larger(needed, first->filled));
    layout->most_fields = (int)(columns ? INT32_MAX : larger(needed, first->count));
    return GrB_SUCCESS;
}
