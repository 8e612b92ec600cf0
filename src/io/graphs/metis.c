/* METIS's and Chaco's undirected graphs: the counts of vertices and edges, and then a line for each
 * vertex with its neighbours. A blank line is a vertex that has none. */
#include "io/graphs/numbered.h"

#define OR_EDGE_LIST "; if the file is an edge list and not METIS, give --format edges"

struct reading {
    int64_t vertices;
    int64_t edges;
    int64_t vertex_values; /* a size and weights, before the neighbours */
    bool weighted;         /* the file is; the list may not be */
    int64_t header_line;
    int64_t rows;
    int64_t neighbours;
    int64_t loops;
    struct entry_list list;
};

static bool is_remark(struct span line)
{
    skip_blanks(&line);
    return !span_is_empty(line) && (*line.at == '%' || *line.at == '#');
}

/* The third number's digits say whether there are vertex sizes, vertex weights and edge weights.
 * The fourth counts a vertex's weights. */
static bool parse_header(struct reading *reading, struct span line)
{
    int64_t numbers[4] = {0};
    int count = 0;
    for (; count < 4 && !is_blank_line(line) && !is_remark(line); count++)
        if (!parse_count(take_word(&line), &numbers[count]))
            return false;
    int64_t code = numbers[2];
    bool has_vertex_weights = code / 10 % 10;
    reading->vertices = numbers[0];
    reading->edges = numbers[1];
    reading->weighted = code % 10;
    reading->vertex_values =
        saturating_sum(code / 100, has_vertex_weights ? larger(1, numbers[3]) : 0);
    return count >= 2 && (is_blank_line(line) || is_remark(line)) && code <= 111 &&
           code / 10 % 10 <= 1 && code % 10 <= 1 && (has_vertex_weights || numbers[3] == 0);
}

static GrB_Info read_header(struct reading *reading, struct text_input *input)
{
    struct span line;
    do {
        GrB_Info info = text_next_line(input, &line);
        CHECK(info == GrB_NO_VALUE ? text_refuse(input, 0, "the file has no METIS header") : info);
    } while (is_remark(line) || is_blank_line(line));
    reading->header_line = input->line;
    if (parse_header(reading, line))
        return GrB_SUCCESS;
    return text_refuse(input, input->line,
                       "%s is not a header of the form VERTICES EDGES [FMT [NCON]]" OR_EDGE_LIST,
                       excerpt(line).chars);
}

static bool parse_row(struct reading *reading, struct span line)
{
    struct entry_list *list = &reading->list;
    double weight = 0;
    if (reading->rows == reading->vertices)
        return is_blank_line(line) ||
               fail(false, "the header promises %lld vertices, but the file has lines for more",
                    (long long)reading->vertices);
    for (int64_t k = 0; k < reading->vertex_values; k++)
        if (!take_weight(&line, &weight))
            return false;
    for (skip_blanks(&line); !span_is_empty(line) && !is_remark(line); skip_blanks(&line)) {
        uint64_t neighbour;
        if (!take_vertex(&line, reading->vertices, &neighbour) ||
            (reading->weighted && !take_weight(&line, &weight)))
            return false;
        entry_list_set_index(list, 0, list->count, (uint64_t)reading->rows);
        entry_list_set_index(list, 1, list->count, neighbour);
        if (!list->pattern)
            ((double *)list->values)[list->count] = weight;
        list->count++;
        reading->neighbours++;
        reading->loops += neighbour == (uint64_t)reading->rows;
    }
    reading->rows++;
    return true;
}

/* A line's vertex is known only by counting, so each of several ranks goes through all the lines,
 * and they take turns to keep one. */
static GrB_Info read_rows(struct reading *reading, struct text_input *input)
{
    GrB_Info info;
    struct entry_list *list = &reading->list;
    for (struct span line; (info = text_next_line(input, &line)) == GrB_SUCCESS;) {
        int64_t kept = list->count;
        int64_t most = kept + (int64_t)span_length(line) / 2 + 1;
        if (most > list->capacity)
            CHECK(entry_list_reserve(list, most + most / 2));
        if (!is_remark(line) && !parse_row(reading, line))
            return text_refuse(input, input->line, "%s" OR_EDGE_LIST, error_message());
        if (input->is_shared && reading->rows % team.size != team.rank)
            list->count = kept;
    }
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

/* With no line end after it, a last blank line cannot be seen. A loop may be listed once. */
static GrB_Info check_counts(const struct reading *reading, const struct text_input *input)
{
    int64_t listed = reading->neighbours;
    int64_t due = saturating_product(2, reading->edges);
    if (reading->rows < reading->vertices - (reading->vertex_values == 0))
        return text_refuse(input, reading->header_line,
                           "the header promises %lld vertices but the file has lines for %lld; "
                           "one with no neighbours needs a blank line" OR_EDGE_LIST,
                           (long long)reading->vertices, (long long)reading->rows);
    if (listed != due && listed + reading->loops != due)
        return text_refuse(input, reading->header_line,
                           "the header promises %lld edges, each listed at both ends, but the file "
                           "lists %lld neighbours" OR_EDGE_LIST,
                           (long long)reading->edges, (long long)listed);
    return GrB_SUCCESS;
}

GrB_Info read_metis(weft_input *result, struct text_input *input, const weft_read_options *options)
{
    GrB_Info info;
    struct reading reading = {0};
    CHECK(read_header(&reading, input));
    reading.list = numbered_edges(reading.vertices, reading.weighted, input, options);
    TRY(read_rows(&reading, input));
    TRY(check_counts(&reading, input));
    result->data_lines = (GrB_Index)reading.edges;
    TRY(blame_line(input, 0,
                   finish_numbered(result, &reading.list, true,
                                   "a vertex lists a neighbour that does not list it back, with "
                                   "the same weight" OR_EDGE_LIST)));
done:
    entry_list_free(&reading.list);
    return info;
}
