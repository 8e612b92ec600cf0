/* Whether the first line of an edge list without a header is an edge: it may hold the numbers of
 * vertices and edges, or the names of the columns. */
#include "io/edges/edges.h"

#include "io/edges/ids.h"
#include "io/shares/shares.h"

enum { FEW_EDGES = 3, FEW_LINES = 8, SHORT_NAME = 2, FIRST_VERTICES = 5 };

/* Codes such as P17 are alike by their length or their stem. Words can be any, but a few lines with
 * blanks between the words were typed by hand, without a header. */
static bool is_like_last_edge(const struct edge_layout *layout, const struct row *first)
{
    const struct text_layout *text = &layout->text;
    const struct row *last = last_row(text);
    bool alike = true;
    for (int role = FROM; role <= TO; role++) {
        struct span a = row_text(first, layout->columns[role]);
        struct span b = row_text(last, layout->columns[role]);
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
    const struct row *last = last_row(&layout->text);
    int64_t id;
    return !parse_count(row_text(last, layout->columns[FROM]), &id) ||
           !parse_count(row_text(last, layout->columns[TO]), &id);
}

static bool has_edge(const struct text_layout *text, const struct row *from_row, struct span from,
                     struct span to)
{
    for (const struct row *row = from_row; row <= last_row(text); row++)
        if (spans_match(row_text(row, FROM), from) && spans_match(row_text(row, TO), to))
            return true;
    return false;
}

/* What the other lines of the sample show of a first line 0,1. */
struct sequel {
    int lines;
    int unlike;     /* lines with a number that is not plain digits, such as 2.0 */
    int steps;      /* edges to the next vertex, as a path or a lattice has */
    uint64_t least; /* of the ids */
    bool in_order;  /* the first vertices are numbered as they appear */
    bool is_mutual; /* each edge has its reverse */
};

static struct sequel find_sequel(const struct text_layout *text)
{
    struct sequel sequel = {.least = UINT64_MAX, .in_order = true, .is_mutual = true};
    const char *plain = text->separator == ',' ? "0123456789-\" \t\r," : "0123456789-\" \t\r;|";
    uint64_t next = 2;
    for (const struct row *row = first_row(text) + 1; row <= last_row(text); row++) {
        uint64_t ids[2] = {0};
        for (int role = FROM; role <= TO; role++) {
            parse_numeric_id(row_text(row, role), &ids[role]);
            sequel.least = ids[role] < sequel.least ? ids[role] : sequel.least;
            sequel.in_order &= ids[role] <= next || next >= FIRST_VERTICES;
            next += ids[role] == next;
        }
        sequel.lines++;
        sequel.unlike += strspn(row->line.at, plain) < span_length(row->line);
        sequel.steps += ids[TO] == ids[FROM] + 1;
        /* In a longer list, the reverse of an edge to a higher vertex may be still to come. */
        sequel.is_mutual &= (ids[TO] > ids[FROM] && text->count == SAMPLE_LINES) ||
                            has_edge(text, first_row(text), row_text(row, TO), row_text(row, FROM));
    }
    return sequel;
}

/* If vertex 0 is not met again, the other edges may be a whole list that counts from 1. */
static bool goes_on_from_first_edge(const struct text_layout *text, struct sequel sequel)
{
    const struct row *second = first_row(text) + 1;
    bool is_path = sequel.steps == sequel.lines && text->width == 2;
    if (sequel.least > 0)
        return sequel.in_order &&
               (is_path || (sequel.lines >= MANY_ROWS && !span_is(row_text(second, FROM), "1")));
    return sequel.in_order ||
           (sequel.steps > FEW_EDGES && 4 * sequel.steps > sequel.lines + FEW_EDGES) ||
           (sequel.is_mutual && has_edge(text, second, span_of("1"), span_of("0")));
}

/* pandas names columns 0, 1 and 2, but no first edge is more usual than that. So the line is an
 * edge only if the list goes on from it. pandas writes no comments, and seldom blanks between
 * fields, so in such files it is an edge unless the list breaks off. */
static bool may_be_column_numbers(const struct edge_layout *layout)
{
    const struct text_layout *text = &layout->text;
    const struct row *first = first_row(text);
    if (first == last_row(text))
        return false;
    bool repeats = has_edge(text, first + 1, span_of("0"), span_of("1"));
    if (repeats && layout->columns[WEIGHT] == NO_COLUMN)
        return false; /* both readings give one graph */
    struct sequel sequel = find_sequel(text);
    bool is_unlike_pandas = text->separator == ANY_BLANKS || !span_is_empty(last_comment(text));
    if (first->filled > ROLE_COUNT ||
        (sequel.unlike >= FEW_EDGES + is_unlike_pandas && 4 * sequel.unlike > 3 * sequel.lines))
        return true;
    bool goes_on = !repeats && goes_on_from_first_edge(text, sequel);
    if (goes_on || !is_unlike_pandas)
        return !goes_on;
    if (sequel.lines < MANY_ROWS)
        return sequel.lines >= FEW_EDGES && sequel.least > 2;
    bool stays_at_zero = sequel.least == 0 && (is_one_of(row_text(first + 1, FROM), "0 1 2") ||
                                               is_one_of(row_text(first + 1, TO), "0 1 2"));
    return repeats || !(sequel.in_order || (stays_at_zero && text->width == 2));
}

GrB_Info note_first_edge(struct first_edge *first, const struct edge_layout *layout)
{
    const struct text_layout *text = &layout->text;
    const struct row *row = first_row(text);
    *first = (struct first_edge){.text = excerpt(row->line),
                                 .line = text_line_ahead(text->input, row->line)};
    if (text->wanted_header != WEFT_HEADER_AUTO || layout->is_konect || text->promised_rows >= 0 ||
        (text->header.at && (text->first_row || layout->names)))
        return GrB_SUCCESS;
    int numbers = 0;
    int counts = 0;
    for (int k = 0; k < row->filled && k < ROW_FIELDS; k++) {
        numbers += may_be_number(row_text(row, k));
        counts += k < ROLE_COUNT && parse_count(row_text(row, k), &first->counts[k]);
    }
    first->count = counts == row->filled ? counts : 0;
    bool is_unlike =
        numbers ? first->count && ends_with_names(layout) : !is_like_last_edge(layout, row);
    first->may_be_names = layout->names && (is_unlike || is_set_apart(text, row));
    first->counts_columns = !text->header.at && counts_columns(row) && span_is_empty(row->remark);
    if (first->counts_columns && !layout->names && may_be_column_numbers(layout))
        return text_refuse(text->input, first->line, ASK_FOR_HEADER("an edge"), first->text.chars);
    return GrB_SUCCESS;
}

/* Vertices and edges; or rows, columns and entries, as in Matrix Market. The first of two may count
 * the ids rather than bound them, and as an edge the line has added up to two. */
static bool holds_counts(const struct first_edge *first, const struct entry_list *list,
                         const weft_ids *ids, int64_t edges, bool has_first)
{
    if (first->count < 2 || first->counts[first->count - 1] != edges || edges + first->count < 5)
        return false;
    if (first->counts[0] == first->counts[first->count - 2] && first->counts[0] <= ids->count &&
        first->counts[0] + 2 >= ids->count)
        return true;
    for (int64_t k = has_first; k < list->count; k++)
        if (ids->keys[entry_list_index(list, FROM, k)] > (uint64_t)first->counts[0] ||
            ids->keys[entry_list_index(list, TO, k)] > (uint64_t)first->counts[first->count - 2])
            return false;
    return true;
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
                          const struct entry_list *list, const weft_ids *ids)
{
    const struct text_input *input = layout->text.input;
    bool has_first = list->count && (!input->is_shared || team.rank == 0);
    int64_t edges = list->count;
    CHECK(sum_over_readers(input, &edges));
    bool is_no_count = layout->names || !holds_counts(first, list, ids, edges - 1, has_first);
    bool names_recur = true;
    CHECK(is_true_of_any_reader(input, &is_no_count));
    if (first->may_be_names)
        CHECK(find_recurring_names(&names_recur, input, list, has_first));
    if (!is_no_count)
        return text_refuse(layout->text.input, first->line,
                           "this looks like the numbers of vertices and edges%s; give --header to "
                           "pass over it, or --no-header if it is an edge",
                           first->count == 3 ? " of Matrix Market without its banner"
                                             : " (for METIS, give --format metis)");
    return names_recur
               ? GrB_SUCCESS
               : text_refuse(input, first->line, ASK_FOR_HEADER("an edge"), first->text.chars);
}
