/* What the names of an edge list's columns, and its comments, say of it. */
#include "io/edges/edges.h"

#include <stdio.h>

static const char id_words[] = "id ids node vertex name";
static const char weight_words[] =
    "weight weights w wt value val cost length len distance dist rating score count strength "
    "capacity similarity km miles meters metres minutes duration travel amount flow trips "
    "volume freq frequency";
static const char other_words[] =
    "id ids index key type kind label class category group layer relation port color colour "
    "timestamp stamp ts unixtime epoch datetime date year month day created updated since lat lon";
static const char label_words[] =
    "idx is flag directed community cluster zip code version rank line route";
static const char time_words[] = "time t week hour step round season";

/* Neo4j's "name:START_ID(Group)" counts as START_ID. */
static struct span next_telling_word(struct span *name, bool *has_id_word)
{
    const char *colon = memchr(name->at, ':', span_length(*name));
    const char *bracket = colon ? memchr(colon, '(', (size_t)(name->end - colon)) : NULL;
    *name = (struct span){colon ? colon + 1 : name->at, bracket ? bracket : name->end};
    struct span word;
    while (is_one_of(word = take_name_word(name), id_words))
        *has_id_word = true;
    return word;
}

/* A pair differs in one word, as source_id and target_id or gene1 and gene2 do. */
static enum pairing pairing_of(struct span from, struct span to)
{
    static const char *const opposites[][2] = {
        [ALIKE_NAMES] = {"1 a", "2 b"},
        [USUAL_NAMES] = {"start tail head subject u i row parent follower caller citing",
                         "end head tail object v j col column child followee callee cited"},
        [CLEAR_NAMES] = {"source src from origin sender",
                         "target dst dest destination to sink receiver recipient"}};
    int pairing = UNPAIRED;
    bool has_id_word = false;
    bool has_other_word = false;
    while (!span_is_empty(from) || !span_is_empty(to)) {
        struct span a = next_telling_word(&from, &has_id_word);
        struct span b = next_telling_word(&to, &has_id_word);
        bool same = spans_match_any_case(a, b);
        has_other_word |= same && !span_is_empty(a);
        if (same ? is_one_of(a, other_words) || span_is(a, "time") : pairing != UNPAIRED)
            return UNPAIRED;
        for (int k = ALIKE_NAMES; k <= CLEAR_NAMES; k++)
            pairing = !same && is_one_of(a, opposites[k][0]) && is_one_of(b, opposites[k][1])
                          ? k
                          : pairing;
        if (!same && !pairing)
            return UNPAIRED;
    }
    if (pairing && (has_other_word || has_id_word))
        return has_other_word ? ALIKE_NAMES : CLEAR_NAMES;
    return pairing == ALIKE_NAMES ? UNPAIRED : (enum pairing)pairing;
}

enum pairing find_ends(int ends[2], const struct row *names)
{
    enum pairing best = UNPAIRED;
    int count = (int)smaller(names->filled, ROW_FIELDS);
    for (int k = 0; k < count * count && best != CLEAR_NAMES; k++) {
        enum pairing pairing = pairing_of(row_text(names, k / count), row_text(names, k % count));
        if (pairing > best) {
            best = pairing;
            ends[FROM] = k / count;
            ends[TO] = k % count;
        }
    }
    return best;
}

/* An item and its label, or its type, may be an edge's ends too, if only a weight follows them. */
bool is_unlike_an_end(struct span name, struct span third_name)
{
    bool has_rival = !span_is_empty(third_name) && !has_word(third_name, weight_words);
    return has_word(name, "time timestamp date year weight edge") ||
           (has_rival && is_one_of(name, "type kind label relation")) ||
           (!span_is_empty(third_name) && span_length(name) > 1 && is_one_of(name, weight_words));
}

int find_name(const struct row *names, struct span name)
{
    for (int column = 0; column < smaller(names->filled, ROW_FIELDS); column++)
        if (spans_match_any_case(row_text(names, column), name))
            return column;
    return NO_COLUMN;
}

static bool has_any_name(const struct row *names, const struct row *list)
{
    for (int k = 0; list && k < list->filled; k++)
        if (!may_be_number(row_text(list, k)) && find_name(names, row_text(list, k)) != NO_COLUMN)
            return true;
    return false;
}

/* Above "node3 node4", "node1 node2" is an edge. */
static void find_named_header(struct text_layout *text, const struct row *list)
{
    int limit = text->wanted_header == WEFT_HEADER_ABSENT ? 0 : MAX_TITLE_LINES;
    for (int k = 0; k < smaller(limit, text->count) && !text->header.at; k++) {
        int ends[2];
        const struct row *row = &text->rows[k];
        if (may_be_number(row_text(row, 0)) && may_be_number(row_text(row, 1)))
            return;
        bool named = find_ends(ends, row) >= USUAL_NAMES && !fields_recur(text, row);
        if (named && k + 1 < text->count && row_text(row, ends[FROM]).end[-1] == '1') {
            struct span names[2] = {row_text(row, ends[FROM]),
                                    row_text(last_row(text), ends[FROM])};
            named = !spans_match(take_name_word(&names[0]), take_name_word(&names[1]));
        }
        if (named || has_any_name(row, list)) {
            text->header = text->rows[k].line;
            text->first_row = k + 1;
        }
    }
}

/* A comment of as many words as there are columns may be just that, unless some are known. */
GrB_Info lay_out_edges(struct text_layout *text, const struct row *given)
{
    CHECK(sample_layout(text));
    find_named_header(text, given);
    CHECK(find_header(text));
    bool may_be_prose = text->header.at && text->header.at < text->preamble.end &&
                        text->names_separator == ANY_BLANKS;
    if (given && may_be_prose && !find_ends((int[2]){0}, &text->names) &&
        !has_any_name(&text->names, given) && !has_word(text->header, "weight time timestamp")) {
        text->header.at = NULL;
        text->names.count = text->names.filled = 0;
    }
    return GrB_SUCCESS;
}

/* KONECT opens with a line such as "% bip unweighted", and SNAP with "# Undirected graph". */
GrB_Info read_comments(struct edge_layout *layout)
{
    struct span comments = layout->text.preamble;
    bool directed = false;
    for (struct span lines = comments; !span_is_empty(lines);) {
        struct span line = take_line(&lines);
        layout->undirected |=
            has_word(line, "undirected") && !has_word(line, "directed not no false");
        directed |= span_is(take_name_word(&line), "directed");
    }
    layout->undirected &= !directed;
    struct span first = span_is_empty(comments) ? comments : take_line(&comments);
    struct span rest = first;
    struct span kind = take_name_word(&rest);
    struct span weights = take_name_word(&rest);
    if (!span_begins_with(first, "%") || !is_one_of(kind, "sym asym bip"))
        return GrB_SUCCESS;
    layout->is_konect = true;
    layout->bipartite = span_is(kind, "bip");
    layout->undirected = !span_is(kind, "asym");
    layout->unweighted = span_is(weights, "unweighted");
    if (span_is(weights, "dynamic") && !layout->options->columns)
        return refuse_at(&layout->text, first,
                         "the lines of this dynamic network add and remove edges; to take every "
                         "edge that ever was, give --columns 1,2");
    return GrB_SUCCESS;
}

/* Of Neo4j's ":START_ID(Person)". Each group numbers its vertices by itself. */
static struct span id_group(struct span name)
{
    for (; span_ends_with(name, ")"); name.at++)
        if (span_begins_with(name, "_ID("))
            return (struct span){name.at + strlen("_ID("), name.end - 1};
    return span_of("");
}

void find_sides_and_directions(struct edge_layout *layout)
{
    struct span groups[2] = {id_group(column_name(&layout->text, layout->columns[FROM])),
                             id_group(column_name(&layout->text, layout->columns[TO]))};
    bool bipartite = layout->bipartite || layout->options->bipartite;
    layout->direction_column = NO_COLUMN;
    for (int role = FROM; role <= TO && (bipartite || !spans_match(groups[FROM], groups[TO]));
         role++) {
        struct span side = bipartite ? span_of(role == FROM ? "left" : "right") : groups[role];
        snprintf(layout->sides[role], sizeof *layout->sides, "%.*s:", (int)span_length(side),
                 side.at);
    }
    if (*layout->sides[FROM] || layout->undirected)
        return;
    int flag = find_name(&layout->text.names, span_of("directed"));
    layout->direction_column =
        flag != NO_COLUMN ? flag : find_name(&layout->text.names, span_of("type"));
    int last_id = (int)larger(layout->columns[FROM], layout->columns[TO]);
    for (int k = last_id + 1; k < layout->text.width; k++)
        if (is_one_of(row_text(first_row(&layout->text), k), "directed undirected"))
            layout->direction_column = k;
    layout->undirected_words = flag != NO_COLUMN ? "false no 0" : "mutual";
}

/* NumPy writes its numbers there as np.float64(2.5). */
struct span dictionary_value(struct span dictionary, struct span key)
{
    size_t length = span_length(key);
    const char *at = span_begins_with(dictionary, "{") ? dictionary.at : dictionary.end;
    for (; (at = memmem(at, (size_t)(dictionary.end - at), key.at, length)); at++) {
        if ((at[-1] != '\'' && at[-1] != '"') || at[length] != at[-1] || at[length + 1] != ':')
            continue;
        const char *first = at + length + 2;
        const char *end = first + strcspn(first, ",)}\n");
        const char *bracket = memchr(first, '(', (size_t)(end - first));
        return take_word(&(struct span){bracket ? bracket + 1 : first, end});
    }
    return (struct span){NULL, NULL};
}

/* Years, dates such as 20240131, or Unix times in seconds down to nanoseconds. */
static bool holds_stamps(const struct profile *column)
{
    static const double eras[][2] = {{1900, 2100},   {19e6, 21e6},   {3e8, 4.1e9},
                                     {3e11, 4.1e12}, {3e14, 4.1e15}, {3e17, 4.1e18}};
    for (size_t k = 0; k < LENGTH(eras); k++)
        if (column->least > eras[k][0] && column->most < eras[k][1])
            return k > 1 || (!column->fractions && column->least < column->most);
    return false;
}

/* Such as $5 or 20%, which are refused as weights rather than passed over. */
static bool is_amount(struct span text)
{
    static const char signs[] = "$€£%,; ";
    while (text.at < text.end && strchr(signs, *text.at))
        text.at++;
    while (text.at < text.end && strchr(signs, text.end[-1]))
        text.end--;
    return may_be_number(text);
}

/* A p-value tells how sure an edge is, and is the less the surer. */
static bool is_significance(struct span name)
{
    return has_word(name, "pvalue pval qvalue qval padj fdr") ||
           (has_word(name, "p q") && has_word(name, "value val adj"));
}

/* 0 if a column holds no weights, and else the more the surer its name is. */
static int weight_rank(const struct edge_layout *layout, int k)
{
    const struct profile *column = &layout->text.columns[k];
    struct span name = column_name(&layout->text, k);
    if (k == layout->columns[FROM] || k == layout->columns[TO])
        return 0;
    if (is_one_of(name, "weight weights"))
        return 3;
    bool follows = k > larger(layout->columns[FROM], layout->columns[TO]);
    if (!follows && !(has_word(name, weight_words) && is_numeric(column)))
        return 0;
    bool is_rate = has_word(name, "per"); /* such as trips_per_day */
    if ((has_word(name, other_words) && !is_rate) ||
        (has_word(name, "time t at") && holds_stamps(column)) || is_significance(name) ||
        (span_is_empty(name) && k != layout->columns[TO] + 1))
        return 0;
    if (has_word(name, weight_words) && column->present)
        return 2;
    if (has_word(name, label_words))
        return 0;
    return has_numbers(column) || is_amount(row_text(first_row(&layout->text), k));
}

static GrB_Info find_weight(struct edge_layout *layout)
{
    const struct text_layout *text = &layout->text;
    int *weight = &layout->columns[WEIGHT];
    int width = text->header.at ? text->width : (int)smaller(text->width, first_row(text)->count);
    int best = 0;
    int rival = NO_COLUMN;
    for (int k = 0; k < smaller(width, ROW_FIELDS); k++) {
        int rank = weight_rank(layout, k);
        rival = rank > best ? NO_COLUMN : rank == best && rank ? k : rival;
        *weight = rank > best ? k : *weight;
        best = (int)larger(best, rank);
    }
    if (best == 0)
        return GrB_SUCCESS;
    const struct profile *column = &text->columns[*weight];
    bool may_be_time = best == 1 && !layout->is_konect &&
                       (holds_stamps(column) || has_word(column_name(text, *weight), time_words));
    if (rival == NO_COLUMN && !may_be_time)
        return GrB_SUCCESS;
    char doubt[48] = "may hold weights or times";
    if (rival != NO_COLUMN)
        snprintf(doubt, sizeof doubt, "or %d may hold the weights", rival + 1);
    return refuse_at(text, text->rows[0].line,
                     "column %d %s; give --columns %d,%d,%d to take it, or --columns %d,%d for no "
                     "weights",
                     *weight + 1, doubt, layout->columns[FROM] + 1, layout->columns[TO] + 1,
                     *weight + 1, layout->columns[FROM] + 1, layout->columns[TO] + 1);
}

/* In a dictionary, NetworkX takes no other key than "weight" unless it is told to. */
GrB_Info choose_weight(struct edge_layout *layout)
{
    struct text_layout *text = &layout->text;
    int *weight = &layout->columns[WEIGHT];
    struct span remark = first_row(text)->remark;
    if (layout->options->ignore_weights) {
        *weight = NO_COLUMN;
        layout->weight_key.at = NULL;
    } else if (!layout->options->columns && !layout->unweighted) {
        for (int k = text->first_row; k < text->count; k++)
            if (dictionary_value(text->rows[k].remark, span_of("weight")).at)
                layout->weight_key = span_of("weight");
        if (!layout->weight_key.at && span_begins_with(remark, "{") &&
            has_word(remark, weight_words))
            return refuse_at(text, remark,
                             "%s may hold a weight; give --columns 1,2,KEY to take it, or "
                             "--columns 1,2 for no weights",
                             excerpt(remark).chars);
        if (!layout->weight_key.at)
            CHECK(find_weight(layout));
    }
    return find_decimal_mark(text, *weight, *weight != NO_COLUMN && *weight < text->width);
}
