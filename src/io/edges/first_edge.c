/* Whether the first line of an edge list without a header is an edge: it may hold the numbers of
 * vertices and edges, or the names of the columns. */
#include "io/edges/edges.h"

#include "io/shares/shares.h"

#include <math.h>

enum { FEW_EDGES = 3, FEW_LINES = 8, SHORT_NAME = 2 };

/* A bit for each of digits, capitals, small letters and the rest. */
static int kinds_of_letters(struct span name)
{
    int kinds = 0;
    for (const char *at = name.at; at < name.end; at++)
        kinds |= 1 << kind_of_letter(*at);
    return kinds;
}

/* Codes such as P17 are alike by their length or their stem. Words can be any, but a few lines with
 * blanks between the words were typed by hand, without a header. */
static bool is_like_last_edge(const struct edge_layout *layout, const struct row *first)
{
    const struct text_layout *text = &layout->text;
    struct row last = sample_row(text, text->count - 1);
    bool alike = true;
    for (int role = FROM; role <= TO; role++) {
        struct span a = row_text(first, layout->columns[role]);
        struct span b = row_text(&last, layout->columns[role]);
        struct span stem = take_name_word(&(struct span){a.at, a.end});
        bool is_code = kinds_of_letters(a) & 1 << DIGIT &&
                       (span_length(a) == span_length(b) ||
                        spans_match(stem, take_name_word(&(struct span){b.at, b.end})));
        bool is_typed = text->count < FEW_LINES && !is_quoted(first, 0) &&
                        (text->separator == ANY_BLANKS ||
                         (text->separator == '\t' &&
                          ((span_length(a) <= SHORT_NAME && span_length(b) <= SHORT_NAME) ||
                           text->count == 1)));
        alike &= kinds_of_letters(a) == kinds_of_letters(b) && (is_code || is_typed);
    }
    return alike;
}

static bool ends_with_names(const struct edge_layout *layout)
{
    struct row last = sample_row(&layout->text, layout->text.count - 1);
    int64_t id;
    return !parse_count(row_text(&last, layout->columns[FROM]), &id) ||
           !parse_count(row_text(&last, layout->columns[TO]), &id);
}

struct first_edge note_first_edge(const struct edge_layout *layout)
{
    const struct text_layout *text = &layout->text;
    struct row row = sample_row(text, text->first_row);
    struct first_edge first = {.text = excerpt(text->lines[text->first_row]),
                               .line = text_line_ahead(text->input, text->lines[text->first_row])};
    if (text->wanted_header != WEFT_HEADER_AUTO || layout->is_konect || text->promised_rows >= 0 ||
        (text->header.at && (text->first_row || layout->names)))
        return first;
    int numbers = 0;
    int counts = 0;
    for (int k = 0; k < row.filled && k < ROW_FIELDS; k++) {
        numbers += may_be_number(row_text(&row, k));
        counts += k < ROLE_COUNT && parse_count(row_text(&row, k), &first.counts[k]);
    }
    first.may_be_places = counts_columns(&row);
    first.count = counts == row.filled ? counts : 0;
    first.may_be_names = layout->names && (numbers ? first.count && ends_with_names(layout)
                                                   : !is_like_last_edge(layout, &row));
    return first;
}

/* Vertices and edges; or rows, columns and entries, as in Matrix Market. */
static bool holds_counts(const struct first_edge *first, const struct entry_list *list,
                         int64_t edges, bool has_first)
{
    if (first->count < 2 || first->counts[first->count - 1] != edges || edges + first->count < 5)
        return false;
    for (int64_t k = has_first; k < list->count; k++)
        if (entry_list_index(list, FROM, k) > (uint64_t)first->counts[0] ||
            entry_list_index(list, TO, k) > (uint64_t)first->counts[first->count - 2])
            return false;
    return true;
}

static uint64_t lesser_end(const struct entry_list *list, int64_t k)
{
    uint64_t from = entry_list_index(list, FROM, k);
    uint64_t to = entry_list_index(list, TO, k);
    return from < to ? from : to;
}

/* pandas names columns 0, 1 and 2, but no first edge is more usual than that: a list that is
 * sorted, or numbered as its vertices appear, opens so. The other edges must set the line apart, by
 * not going on from there, by weights that are fractions, or by giving the edge another weight. */
static bool holds_places(const struct first_edge *first, const struct entry_list *list,
                         char separator)
{
    int64_t others = smaller(list->count, SAMPLE_LINES) - 1;
    if (!first->may_be_places || others < 2)
        return false;
    bool all_higher = true;
    bool repeats = false;
    bool zero_recurs = false;
    int64_t fractions = 0;
    for (int64_t k = 1; k <= others; k++) {
        all_higher &= lesser_end(list, k) > (others < FEW_EDGES ? SAMPLE_LINES : 2);
        zero_recurs |= lesser_end(list, k) == 0;
        repeats |= entry_list_index(list, FROM, k) == 0 && entry_list_index(list, TO, k) == 1;
        fractions += !list->pattern && fmod(((const double *)list->values)[k], 1) != 0;
    }
    /* Numbered as they appear, the second edge's vertices would be 3 at most. */
    bool skips_ids = entry_list_index(list, FROM, 1) > 3 || entry_list_index(list, TO, 1) > 3;
    /* A few lines with blanks in them were typed by hand. */
    bool are_enough = fractions >= FEW_EDGES + (separator == ANY_BLANKS);
    bool breaks_off =
        skips_ids && !zero_recurs && others >= (separator == ANY_BLANKS ? MANY_ROWS : FEW_EDGES);
    return all_higher || breaks_off || (are_enough && 4 * fractions > 3 * others) ||
           (others >= FEW_EDGES && !first->count /* there are more than three columns */) ||
           (others >= MANY_ROWS && (lesser_end(list, 1) > 2 || (repeats && !list->pattern)));
}

static GrB_Info find_recurring_names(bool *recur, const struct text_input *input,
                                     const struct entry_list *list, bool has_first)
{
    int64_t ends[2];
    for (int role = FROM; role <= TO; role++) {
        ends[role] = has_first ? (int64_t)entry_list_index(list, role, 0) : 0;
        CHECK(sum_over_readers(input, &ends[role]));
    }
    *recur = false;
    for (int64_t k = 2 * (int64_t)has_first; k < 2 * list->count && !*recur; k++) {
        int64_t name = (int64_t)entry_list_index(list, (int)(k % 2), k / 2);
        *recur = name == ends[FROM] || name == ends[TO];
    }
    return is_true_of_any_reader(input, recur);
}

GrB_Info check_first_edge(const struct first_edge *first, const struct edge_layout *layout,
                          const struct entry_list *list)
{
    const struct text_input *input = layout->text.input;
    bool has_first = list->count && (!input->is_shared || team.rank == 0);
    int64_t edges = list->count;
    CHECK(sum_over_readers(input, &edges));
    bool is_no_count = layout->names || !holds_counts(first, list, edges - 1, has_first);
    bool names_recur = true;
    CHECK(is_true_of_any_reader(input, &is_no_count));
    if (first->may_be_names && edges)
        CHECK(find_recurring_names(&names_recur, input, list, has_first));
    if (!is_no_count)
        return text_refuse(layout->text.input, first->line,
                           "this looks like the numbers of vertices and edges%s; give --header to "
                           "pass over it, or --no-header if it is an edge",
                           first->count == 3 ? " of Matrix Market without its banner"
                                             : " (for METIS, give --format metis)");
    if (layout->names ? !names_recur
                      : has_first && holds_places(first, list, layout->text.separator))
        return text_refuse(layout->text.input, first->line,
                           "%s may be a header or an edge; say which with --header or --no-header",
                           first->text.chars);
    return GrB_SUCCESS;
}
