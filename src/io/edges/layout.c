/* What an edge list's first lines say about the rest: the separator, the header, which columns hold
 * what, and whether ids are numbers. Where they leave a doubt, the file is refused with the option
 * that settles it. Later lines that disagree are refused by the parser. */
#include "io/edges/edges.h"

#include "io/text/numbers.h"

enum { SAMPLE_LINES = 1000, MAX_TITLE_LINES = 20 };

struct sample {
    struct text_input *input;
    const weft_read_options *options;
    struct edge_layout *layout;
    struct span lines[SAMPLE_LINES]; /* neither blank nor comments */
    int count;
    int first_edge; /* the line before it, if any, is the header */
};

static const char *const usual_names[ROLE_COUNT] = {
    "source src from start origin tail head subject u i row id1 id_1 node1 node_1 vertex1 "
    "fromnodeid from_id source_id src_id source_node :start_id",
    "target dst dest destination to end head tail object v j col column id2 id_2 node2 node_2 "
    "vertex2 tonodeid to_id target_id dst_id target_node :end_id",
    "weight weights value cost length distance rating w",
};

/* A line with unsound quotes counts as empty here; the parser refuses it. */
static struct row row_of(const struct sample *sample, int k)
{
    struct row row;
    if (!split_row(&row, sample->lines[k], sample->layout->separator))
        row.count = row.filled = 0;
    return row;
}

static bool is_number(struct span text, char mark)
{
    struct decimal number;
    return parse_decimal(text, mark, &number);
}

static int numeric_ids(const struct sample *sample, const struct row *row)
{
    return is_number(row_text(row, sample->layout->columns[FROM]), '.') +
           is_number(row_text(row, sample->layout->columns[TO]), '.');
}

static bool is_comma_number(struct span text)
{
    return is_number(text, ',') && !is_number(text, '.');
}

static GrB_Info take_sample(struct sample *sample)
{
    struct text_input *input = sample->input;
    struct span line;
    for (;;) {
        GrB_Info info = text_refill(input);
        if (info != GrB_SUCCESS)
            return info == GrB_NO_VALUE ? text_refuse(input, 0, "the file holds no edges") : info;
        struct span ahead = input->rest;
        line = take_line(&ahead);
        if (declared_separator(line))
            sample->layout->separator = declared_separator(line);
        else if (!is_comment(line))
            break;
        CHECK(text_next_line(input, &line));
    }
    for (struct span rest = input->rest; !span_is_empty(rest) && sample->count < SAMPLE_LINES;) {
        line = take_line(&rest);
        if (!is_comment(line))
            sample->lines[sample->count++] = line;
    }
    return GrB_SUCCESS;
}

/* The first that parts the most lines, and above all into numbers. Empty rows are dropped. */
static void choose_separator(struct sample *sample)
{
    struct edge_layout *layout = sample->layout;
    char chosen =
        (char)(sample->options->separator ? sample->options->separator : layout->separator);
    int best = 0;
    for (const char *candidate = chosen ? "" : "\t;,| "; *candidate; candidate++) {
        layout->separator = *candidate;
        int score = 1;
        for (int k = 0; k < sample->count; k++) {
            struct row row = row_of(sample, k);
            score += 2 * (row.count >= 2) + 4 * (numeric_ids(sample, &row) == 2) +
                     is_comma_number(row_text(&row, 2));
        }
        /* Names hold blanks far more often than they hold the other separators. */
        if (score > best + (*candidate == ANY_BLANKS ? sample->count / 4 : 0)) {
            best = score;
            chosen = *candidate;
        }
    }
    layout->separator = chosen;
    int kept = 0;
    for (int k = 0; k < sample->count; k++) {
        struct row row = row_of(sample, k);
        if (row.filled > 0 || row.count == 0)
            sample->lines[kept++] = sample->lines[k];
    }
    sample->count = kept;
}

static int column_named(const struct row *row, struct span name, int other_than)
{
    for (int column = 0; column < row->filled; column++)
        if (column != other_than && spans_match_any_case(row_text(row, column), name))
            return column;
    return NO_COLUMN;
}

/* The leftmost column with one of the role's usual names. */
static int usual_column(const struct row *row, enum role role, int other_than)
{
    int leftmost = NO_COLUMN;
    for (struct span names = span_of(usual_names[role]); !span_is_empty(names);) {
        int column = column_named(row, take_word(&names), other_than);
        if (column != NO_COLUMN && (leftmost == NO_COLUMN || column < leftmost))
            leftmost = column;
    }
    return leftmost;
}

/* Whether an id of line k is on some different line too, as a column's name would not be. */
static bool ids_recur(const struct sample *sample, int k, const int *columns)
{
    struct row row = row_of(sample, k);
    for (int other = 0; other < sample->count; other++) {
        if (spans_match(sample->lines[other], sample->lines[k]))
            continue;
        struct row compared = row_of(sample, other);
        for (int pair = 0; pair < 4; pair++)
            if (spans_match(row_text(&row, columns[pair / 2]),
                            row_text(&compared, columns[pair % 2])))
                return true;
    }
    return false;
}

static int title_limit(const struct sample *sample)
{
    bool absent = sample->options->header == WEFT_HEADER_ABSENT;
    return absent ? 0 : (int)smaller(sample->count, MAX_TITLE_LINES);
}

static void find_usual_header(struct sample *sample)
{
    for (int k = 0; k < title_limit(sample) && !sample->first_edge; k++) {
        struct row row = row_of(sample, k);
        int columns[2] = {usual_column(&row, FROM, NO_COLUMN)};
        columns[TO] = usual_column(&row, TO, columns[FROM]);
        if (columns[FROM] != NO_COLUMN && columns[TO] != NO_COLUMN &&
            !ids_recur(sample, k, columns)) {
            memcpy(sample->layout->columns, columns, sizeof columns);
            sample->first_edge = k + 1;
        } else if (numeric_ids(sample, &row) == 2) {
            break;
        }
    }
    /* pandas and R write the row's own number first, under no name. */
    struct row first = row_of(sample, 0);
    if (!sample->first_edge && title_limit(sample) && first.filled >= 3 &&
        span_is_empty(row_text(&first, 0))) {
        sample->layout->columns[FROM] = 1;
        sample->layout->columns[TO] = 2;
        sample->first_edge = 1;
    }
}

static GrB_Info find_given_columns(struct sample *sample)
{
    struct row given;
    if (!split_row(&given, span_of(sample->options->columns), ',') || given.filled < 2 ||
        given.count > ROLE_COUNT)
        return fail(GrB_INVALID_VALUE, "the columns must be given as FROM,TO or FROM,TO,WEIGHT");
    for (int role = 0; role < given.filled; role++) {
        struct span name = row_text(&given, role);
        struct span rest = name;
        uint64_t number;
        int *column = &sample->layout->columns[role];
        bool numbered = take_digits(&rest, &number) && span_is_empty(rest);
        *column = numbered && number <= ROW_FIELDS ? (int)number - 1 : NO_COLUMN;
        for (int k = 0; !numbered && *column == NO_COLUMN && k < title_limit(sample); k++) {
            struct row row = row_of(sample, k);
            *column = column_named(&row, name, NO_COLUMN);
            sample->first_edge = k + 1;
        }
        if (*column == NO_COLUMN)
            return text_refuse(sample->input, 0, "there is no column %s among the first %d",
                               excerpt(name).chars, ROW_FIELDS);
    }
    return GrB_SUCCESS;
}

/* Ids are numbers if at least half of the lines say so; the lines before the first number are then
 * titles and a header. */
static bool find_numeric_ids(struct sample *sample)
{
    int first = sample->first_edge;
    for (; first < title_limit(sample); first++) {
        struct row row = row_of(sample, first);
        if (numeric_ids(sample, &row) > 0)
            break;
    }
    int numeric = 0;
    for (int k = first; k < sample->count; k++) {
        struct row row = row_of(sample, k);
        numeric += numeric_ids(sample, &row) == 2;
    }
    if (numeric == 0 || 2 * numeric < sample->count - first || numeric < first - sample->first_edge)
        return false;
    if (!sample->first_edge)
        sample->first_edge = first;
    return true;
}

static int count_numbers(const struct sample *sample, int column, int first, int end)
{
    int numbers = 0;
    for (int k = first; k < end; k++) {
        struct row row = row_of(sample, k);
        numbers += is_number(row_text(&row, column), '.') || is_number(row_text(&row, column), ',');
    }
    return numbers;
}

static int column_after_ids(const struct edge_layout *layout)
{
    return (int)larger(layout->columns[FROM], layout->columns[TO]) + 1;
}

/* Among names, a first line with no usual words is a header if it has text where others have
 * numbers. It is an edge if its names recur, or the file is no CSV. */
static GrB_Info judge_first_names(struct sample *sample)
{
    const struct edge_layout *layout = sample->layout;
    const int columns[] = {layout->columns[FROM], layout->columns[TO], column_after_ids(layout)};
    if (ids_recur(sample, 0, columns))
        return GrB_SUCCESS;
    bool has_number = false;
    for (size_t k = 0; k < LENGTH(columns); k++) {
        if (count_numbers(sample, columns[k], 0, 1))
            has_number = true;
        else if (2 * count_numbers(sample, columns[k], 1, sample->count) >= sample->count)
            sample->first_edge = 1;
    }
    if (has_number)
        sample->first_edge = 0;
    if (has_number || sample->first_edge || is_blank(layout->separator))
        return GrB_SUCCESS;
    return text_refuse(sample->input, text_line_ahead(sample->input, sample->lines[0]),
                       "%s may be a header or an edge; say which with --header or --no-header",
                       excerpt(sample->lines[0]).chars);
}

static GrB_Info find_first_edge(struct sample *sample)
{
    const weft_read_options *options = sample->options;
    if (options->columns)
        CHECK(find_given_columns(sample));
    else
        find_usual_header(sample);
    if (options->header == WEFT_HEADER_PRESENT && !sample->first_edge)
        sample->first_edge = 1;
    sample->layout->names = !find_numeric_ids(sample) || options->names;
    if (sample->layout->names && !sample->first_edge && options->header == WEFT_HEADER_AUTO)
        CHECK(judge_first_names(sample));
    if (sample->first_edge >= sample->count)
        return text_refuse(sample->input, 0, "the file holds a header but no edges");
    return GrB_SUCCESS;
}

static void find_weights(struct sample *sample)
{
    struct edge_layout *layout = sample->layout;
    int *weight = &layout->columns[WEIGHT];
    if (!sample->options->columns && sample->first_edge) {
        struct row header = row_of(sample, sample->first_edge - 1);
        *weight = usual_column(&header, WEIGHT, NO_COLUMN);
    }
    int next = column_after_ids(layout);
    if (!sample->options->columns && *weight == NO_COLUMN &&
        row_of(sample, sample->first_edge).count > next &&
        count_numbers(sample, next, sample->first_edge, sample->count) > 0)
        *weight = next;
    if (sample->options->ignore_weights)
        *weight = NO_COLUMN;
}

/* One weight such as 0,5 shows that commas are decimal marks. Where semicolons hint at them but all
 * weights with a mark read like 1.234, nothing tells decimals from thousands. */
static GrB_Info find_decimal_mark(struct sample *sample)
{
    struct edge_layout *layout = sample->layout;
    int doubtful = -1;
    for (int k = sample->first_edge; k < sample->count && !layout->decimal_mark; k++) {
        struct row row = row_of(sample, k);
        struct span text = row_text(&row, layout->columns[WEIGHT]);
        if (may_be_thousands(text, ',') ||
            (may_be_thousands(text, '.') && layout->separator == ';'))
            doubtful = doubtful < 0 ? k : doubtful;
        else if (is_number(text, '.') != is_number(text, ','))
            layout->decimal_mark = is_number(text, '.') ? '.' : ',';
    }
    if (!layout->decimal_mark && doubtful >= 0)
        return text_refuse(sample->input, text_line_ahead(sample->input, sample->lines[doubtful]),
                           "the mark in the weight of %s may part decimals or thousands; give the "
                           "decimal mark with --decimal",
                           excerpt(sample->lines[doubtful]).chars);
    if (!layout->decimal_mark)
        layout->decimal_mark = '.';
    return GrB_SUCCESS;
}

/* Lines of uneven length are most likely something else, such as lists of neighbours. */
static void find_widths(struct sample *sample)
{
    struct edge_layout *layout = sample->layout;
    struct row first = row_of(sample, sample->first_edge);
    int needed = (int)larger(column_after_ids(layout), layout->columns[WEIGHT] + 1);
    layout->least_fields = sample->options->columns ? needed : (int)larger(needed, first.filled);
    layout->most_fields = sample->options->columns ? ROW_FIELDS : (int)larger(needed, first.count);
}

GrB_Info find_edge_layout(struct edge_layout *layout, struct text_input *input,
                          const weft_read_options *options)
{
    *layout =
        (struct edge_layout){.columns = {0, 1, NO_COLUMN}, .decimal_mark = options->decimal_mark};
    struct sample sample = {.input = input, .options = options, .layout = layout};
    CHECK(take_sample(&sample));
    choose_separator(&sample);
    if (sample.count == 0)
        return text_refuse(input, 0, "the file holds no edges");
    CHECK(find_first_edge(&sample));
    find_weights(&sample);
    CHECK(find_decimal_mark(&sample));
    find_widths(&sample);
    error_clear();

    layout->header_lines = sample.first_edge;
    const char *body = sample.lines[0].at;
    if (sample.first_edge) {
        /* What looks like a comment after the header is left for the parser to judge. */
        struct span header = sample.lines[sample.first_edge - 1];
        layout->header_hash = hash_of_span(header);
        body = header.end;
    }
    for (struct span line; input->rest.at < body;)
        CHECK(text_next_line(input, &line));
    return GrB_SUCCESS;
}
