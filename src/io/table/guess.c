/* Whether a file is a table or a graph. */
#include "io/formats.h"

#include "api/entry.h"
#include "io/edges/edges.h"
#include "io/generators.h"
#include "io/table/table.h"

#include <sys/stat.h>

/* Edge lists seldom have this many numbers on a line. */
enum { MANY_NUMERIC_COLUMNS = 5 };

static bool is_named_key(struct span name)
{
    return is_one_of(name, "id index idx key no nr row") ||
           has_word(name, "time timestamp date year month day step epoch");
}

/* Two columns of ids and a weight look like any three columns of numbers, and in a few rows the
 * first has no repeats by chance. So a table must name its key, or keep it apart over many rows. */
static bool may_be_weighted_edges(const struct text_layout *text, int first)
{
    const struct profile *from = &text->columns[first];
    const struct profile *to = from + 1;
    const struct profile *weight = from + 2;
    if (!is_numeric(from))
        return false;
    if (is_one_of(column_name(text, first + WEIGHT), "w weight"))
        return true;
    if (!is_numeric(to) || !is_numeric(weight) || from->least < 0 || to->least < 0 || to->fractions)
        return false;
    bool overlap = from->least <= to->most && to->least <= from->most;
    return !is_named_key(column_name(text, first)) &&
           (from->present < MANY_ROWS || (overlap && !counts_rows(from)));
}

/* Ids are never fractions, nor huge. But 0,1 may be a place in a grid. */
static weft_source_kind kind_with_fractions(const struct profile *own, int count, int shared)
{
    if (own[0].numbers[0] || own[1].numbers[0] || count > ROLE_COUNT)
        return WEFT_SOURCE_TABLE;
    if (count == ROLE_COUNT && own[WEIGHT].clear[0])
        return WEFT_SOURCE_GRAPH;
    return shared ? WEFT_SOURCE_EITHER : WEFT_SOURCE_TABLE;
}

static weft_source_kind kind_of_layout(const struct text_layout *text)
{
    const struct profile *columns = text->columns;
    int ends[2];
    enum pairing pairing = find_ends(ends, &text->names);
    int first = first_own_column(text);
    int count = 0;
    int numeric = 0;
    int axes = 0;
    for (int k = 0; k < text->width; k++) {
        count += k >= first && (columns[k].present || !span_is_empty(column_name(text, k)));
        numeric += is_numeric(&columns[k]);
        axes += is_one_of(column_name(text, k), "x y z") && is_numeric(&columns[k]);
    }
    if (pairing == CLEAR_NAMES || span_begins_with(first_row(text)->remark, "{") ||
        (likeness_to_adjacency(text) == BY_NAMES && !is_numeric(&columns[0])))
        return WEFT_SOURCE_GRAPH;
    const struct profile *own = &columns[first];
    int shared = shared_values(text, first, first + 1);
    for (int k = 0; k < 2; k++) {
        bool is_beside_ids = pairing && ((pairing == USUAL_NAMES && ends[FROM] > first + k) ||
                                         !is_numeric(&columns[ends[FROM]]));
        if (2 * own[k].fractions > own[k].present || own[k].most > 0x1p64)
            return is_numeric(&own[k]) && !is_beside_ids ? kind_with_fractions(own, count, shared)
                                                         : WEFT_SOURCE_GRAPH;
    }
    bool are_names = !is_numeric(&own[0]) && !is_numeric(&own[1]);
    if ((pairing == USUAL_NAMES && axes < 3) || (are_names && (shared || pairing)))
        return WEFT_SOURCE_GRAPH;
    if (axes >= 2 || (first && !is_numeric(&columns[0])) || numeric >= MANY_NUMERIC_COLUMNS ||
        text->width == 1)
        return WEFT_SOURCE_TABLE;
    /* A table's first column tells its rows apart, and the second has other things in it. */
    bool is_labelled = !is_numeric(&own[0]) && is_numeric(&own[1]);
    bool has_key = (text->header.at || is_labelled) && !pairing && !shared &&
                   count > 2 + are_names &&
                   (shared_values(text, first, first) == text->count - text->first_row ||
                    text->width >= MANY_NUMERIC_COLUMNS);
    if (!has_key || (count == ROLE_COUNT && may_be_weighted_edges(text, first)))
        return WEFT_SOURCE_GRAPH;
    return count == ROLE_COUNT && is_numeric(&own[WEIGHT]) &&
                   !is_named_key(column_name(text, first))
               ? WEFT_SOURCE_EITHER
               : WEFT_SOURCE_TABLE;
}

/* It is laid out as an edge list, which a first line of numbers never makes doubtful. */
static GrB_Info judge_text(weft_source_kind *kind, struct text_input *input,
                           const weft_table_options *options)
{
    struct text_layout text = {.input = input,
                               .of_edges = true,
                               .wanted_header = options->header,
                               .separator = options->separator,
                               .decimal_mark = options->decimal_mark};
    GrB_Info info = lay_out_edges(&text, NULL);
    *kind = info == GrB_SUCCESS ? kind_of_layout(&text) : WEFT_SOURCE_GRAPH;
    layout_free(&text);
    return info;
}

/* A file that cannot be read is left for its reader to refuse. */
static GrB_Info guess(weft_source_kind *kind, const char *source, const weft_table_options *options)
{
    struct stat facts;
    CHECK(check_table_arguments(kind, source, options));
    const struct file_format *format = format_by_name(source);
    bool is_told = options->format || is_table_recipe(source) || is_named_xyz(source);
    *kind = is_told || (format && format->read_table && !format->read_matrix) ? WEFT_SOURCE_TABLE
                                                                              : WEFT_SOURCE_GRAPH;
    if (is_told || is_recipe(source) || has_ending(source, ".edges") || stat(source, &facts) != 0 ||
        !S_ISREG(facts.st_mode))
        return GrB_SUCCESS;
    struct text_input input;
    format = NULL;
    GrB_Info info = open_source(&input, source, &format);
    if (info == GrB_SUCCESS && format == &delimited_text)
        info = judge_text(kind, &input, options);
    else if (info == GrB_SUCCESS)
        *kind = format->read_table && !(format->read_matrix && npy_looks_like_edges(input.rest))
                    ? WEFT_SOURCE_TABLE
                    : WEFT_SOURCE_GRAPH;
    text_close(&input);
    return info == GrB_OUT_OF_MEMORY ? info : GrB_SUCCESS;
}

GrB_Info weft_source_find_kind(weft_source_kind *kind, const char *source,
                               const weft_table_options *options)
{
    return ENTER(NULL, guess(kind, source, options ? options : &(weft_table_options){0}));
}

static GrB_Info guess_table(bool *is_table, const char *source, const weft_table_options *options)
{
    weft_source_kind kind = WEFT_SOURCE_GRAPH;
    CHECK(check_pointer(is_table, "the result"));
    CHECK(guess(&kind, source, options));
    *is_table = kind != WEFT_SOURCE_GRAPH;
    return GrB_SUCCESS;
}

GrB_Info weft_source_is_table(bool *is_table, const char *source, const weft_table_options *options)
{
    return ENTER(NULL, guess_table(is_table, source, options ? options : &(weft_table_options){0}));
}
