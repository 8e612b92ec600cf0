/* The graphs of the DIMACS challenges. Each line opens with a letter: c for a comment, p for the
 * problem and its sizes, and then a for each arc or e for each undirected edge. */
#include "io/graphs/numbered.h"

#include "io/text/cells.h"

enum { MANY_EDGES = 100 };

static const struct problem {
    const char *word;
    const char *mark; /* of an edge's line; PACE's files have none */
    bool undirected;
    const char *refusal;
} problems[] = {
    {"sp", .mark = "a"},
    {"max", .mark = "a"},
    {"asn", .mark = "a"},
    {"edge", "e", .undirected = true},
    {"edges", "e", .undirected = true},
    {"col", "e", .undirected = true},
    {"clq", "e", .undirected = true},
    {"tw", "", .undirected = true},
    {"td", "", .undirected = true},
    {"ds", "", .undirected = true},
    {"min", .refusal = "an arc of a minimum-cost flow has both a capacity and a cost; for an edge "
                       "list of costs, or with $5 of capacities: "
                       "awk '$1 == \"a\" {print $2, $3, $6}' FILE"},
    {"aux", .refusal = "the file holds DIMACS coordinates or queries, and no graph; for a cloud: "
                       "awk '$1 == \"v\" {print $3, $4}' FILE"},
    {"cnf", .refusal = "the file holds a DIMACS formula, and no graph"},
};

struct reading {
    const struct problem *problem;
    int64_t vertices;
    int64_t promised;
    int64_t problem_line;
    bool weighted; /* the file is; the list may not be */
    struct entry_list list;
};

static bool is_remark(struct span line)
{
    skip_blanks(&line);
    return is_comment(line) || (*line.at | 0x20) == 'c';
}

/* A source, a sink, a vertex's weight or place, or a generator's parameter. */
static bool describes_no_edge(struct span line)
{
    struct span rest = line;
    struct span word = take_word(&rest);
    return is_remark(line) || (span_length(word) == 1 && strchr("nvdx", *word.at | 0x20));
}

static const struct problem *take_problem(struct span *line)
{
    struct span mark = take_word(line);
    struct span word = take_word(line);
    for (size_t k = 0; span_is(mark, "p") && k < LENGTH(problems); k++)
        if (span_is(word, problems[k].word))
            return &problems[k];
    return NULL;
}

bool is_dimacs(struct span head)
{
    while (!span_is_empty(head)) {
        struct span line = take_line(&head);
        if (!is_remark(line))
            return take_problem(&line) && !span_is_empty(take_word(&line)) &&
                   !span_is_empty(take_word(&line));
    }
    return false;
}

static GrB_Info read_problem(struct reading *reading, struct text_input *input)
{
    struct span line;
    do {
        GrB_Info info = text_next_line(input, &line);
        CHECK(info == GrB_NO_VALUE ? text_refuse(input, 0, "the file has no DIMACS problem line")
                                   : info);
    } while (is_remark(line));
    struct span rest = line;
    reading->problem = take_problem(&rest);
    reading->problem_line = input->line;
    if (reading->problem && reading->problem->refusal)
        return text_refuse(input, input->line, "%s", reading->problem->refusal);
    if (!reading->problem || !parse_count(take_word(&rest), &reading->vertices) ||
        !parse_count(take_word(&rest), &reading->promised) || !is_comment(rest))
        return text_refuse(input, input->line,
                           "%s is not a DIMACS problem line, such as \"p sp VERTICES ARCS\" or "
                           "\"p edge VERTICES EDGES\"; for an edge list, give --format edges",
                           excerpt(line).chars);
    if (reading->vertices > (int64_t)GrB_INDEX_MAX + 1)
        return text_refuse(input, input->line, "the vertices are beyond the limit of 2^60");
    return GrB_SUCCESS;
}

/* The first edge shows whether there are weights. It stays in the input. */
static GrB_Info find_first_edge(struct reading *reading, struct text_input *input)
{
    GrB_Info info;
    while ((info = text_refill(input)) == GrB_SUCCESS) {
        struct span rest = input->rest;
        struct span line = take_line(&rest);
        if (!describes_no_edge(line)) {
            for (int word = 0; word < (*reading->problem->mark ? 3 : 2); word++)
                take_word(&line);
            reading->weighted = !is_comment(line);
            break;
        }
        CHECK(text_next_line(input, &line));
    }
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

static int parse_line(void *context, struct span line, void *record)
{
    const struct reading *reading = context;
    const char *mark = reading->problem->mark;
    struct entry *entry = record;
    struct span rest = line;
    double weight = 0;
    if (describes_no_edge(line))
        return 0;
    if (*mark && !span_is(take_word(&rest), mark))
        return fail(LINE_REFUSED, "%s does not open with %s, as each edge of \"p %s\" must",
                    excerpt(line).chars, mark, reading->problem->word);
    if (!take_vertex(&rest, reading->vertices, &entry->indices[0]) ||
        !take_vertex(&rest, reading->vertices, &entry->indices[1]) ||
        (reading->weighted && !take_weight(&rest, &weight)))
        return LINE_REFUSED;
    if (!is_comment(rest))
        return fail(LINE_REFUSED, "%s has more than %s", excerpt(line).chars,
                    reading->weighted ? "two vertices and a weight" : "the first edge has");
    if (!reading->list.pattern)
        memcpy(entry->value, &weight, sizeof weight);
    return 1;
}

/* Some undirected files list each edge both ways and count it once. Others list it once and count
 * it twice, which in a small file is as likely to mean that half of it is missing. */
static GrB_Info check_count(const struct reading *reading, const struct text_input *input,
                            const weft_input *result)
{
    int64_t entries;
    int64_t lines = (int64_t)result->data_lines;
    CHECK(any_object_count((struct object *)result->matrix, &entries));
    int64_t promised = reading->promised;
    bool listed_twice = lines == entries && lines == saturating_product(2, promised);
    bool counted_twice = promised == entries && promised == 2 * lines && lines >= MANY_EDGES;
    if (lines == promised || (result->undirected && (listed_twice || counted_twice)))
        return GrB_SUCCESS;
    return text_refuse(input, reading->problem_line,
                       "the problem line promises %lld edges but the file holds %lld",
                       (long long)reading->promised, (long long)lines);
}

GrB_Info read_dimacs(weft_input *result, struct text_input *input, const weft_read_options *options)
{
    GrB_Info info;
    struct reading reading = {0};
    int64_t lines;
    CHECK(read_problem(&reading, input));
    CHECK(find_first_edge(&reading, input));
    reading.list = numbered_edges(reading.vertices, reading.weighted, input, options);
    reading.list.mirrored = reading.problem->undirected;
    struct record_parser parser = entry_parser(&reading.list, parse_line, &reading);
    TRY(parse_share(input, &parser, &lines));
    result->data_lines = (GrB_Index)lines;
    TRY(blame_line(input, 0,
                   finish_numbered(result, &reading.list, reading.problem->undirected,
                                   "an undirected edge is given both ways, with two weights")));
    TRY(check_count(&reading, input, result));
done:
    entry_list_free(&reading.list);
    return info;
}
