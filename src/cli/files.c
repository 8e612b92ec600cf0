/* The commands' inputs and outputs. */
#include "report.h"

static struct {
    const char *seed;
    const char *columns;
    const char *header;
    const char *no_header;
    const char *names;
    const char *bipartite;
    const char *separator;
    const char *decimal;
    const char *verbatim;
} given;

const struct flag input_flags[] = {
    {"--seed", "N", "the seed of a generator, and of any random choice; by default 1", &given.seed},
    {"--columns", "A,B[,W]", "an edge list's ids and weight, by name or by number from 1",
     &given.columns},
    {"--header", NULL, "its first line names the columns", &given.header},
    {"--no-header", NULL, "its first line is an edge", &given.no_header},
    {"--names", NULL, "its ids are names, even those that look like numbers", &given.names},
    {"--bipartite", NULL, "each column of ids has its own vertices: left:7 is not right:7",
     &given.bipartite},
    {"--separator", "CHAR", "what parts its fields; also 'tab' or 'space'", &given.separator},
    {"--decimal", "CHAR", "its decimal mark: . or ,", &given.decimal},
    {"--verbatim", NULL, "write no apostrophe before text that opens with = + - or @",
     &given.verbatim},
    {"--format", "NAME",
     "the input's format, such as edges or table; by default found from the file", &format_word},
    {0},
};

const struct flag layout_flags[] = {
    {"--seed", "N", "the seed of all that is random; by default 1", &given.seed},
    {"--header", NULL, "a text file's first line names the columns", &given.header},
    {"--no-header", NULL, "its first line is a row", &given.no_header},
    {"--separator", "CHAR", "what parts its fields; also 'tab' or 'space'", &given.separator},
    {"--decimal", "CHAR", "its decimal mark: . or ,", &given.decimal},
    {"--verbatim", NULL, "write no apostrophe before text that opens with = + - or @",
     &given.verbatim},
    {"--format", "NAME",
     "the input's format, such as edges or table; by default found from the file", &format_word},
    {0},
};

enum status parse_input_flags(weft_read_options *options)
{
    const char *separator = given.separator;
    if (separator && strcmp(separator, "space") == 0)
        separator = " ";
    if (separator && (strcmp(separator, "tab") == 0 || strcmp(separator, "\\t") == 0))
        separator = "\t";
    if (separator && strlen(separator) != 1)
        return complain(BAD_USAGE, "--separator takes one character, 'tab' or 'space'");
    if (given.decimal && strcmp(given.decimal, ".") != 0 && strcmp(given.decimal, ",") != 0)
        return complain(BAD_USAGE, "--decimal takes . or ,");
    if (given.header && given.no_header)
        return complain(BAD_USAGE, "give --header or --no-header, not both");
    struct format_choice format;
    REQUIRE(parse_format(&format));
    REQUIRE(checked(weft_set_verbatim(given.verbatim)));
    *options = (weft_read_options){.format = format.matrix,
                                   .seed = 1,
                                   .columns = given.columns,
                                   .header = given.header      ? WEFT_HEADER_PRESENT
                                             : given.no_header ? WEFT_HEADER_ABSENT
                                                               : WEFT_HEADER_AUTO,
                                   .separator = *(separator ? separator : ""),
                                   .decimal_mark = *(given.decimal ? given.decimal : ""),
                                   .names = given.names,
                                   .bipartite = given.bipartite};
    return parse_number(&options->seed, given.seed, "--seed", 0);
}

enum status read_input(weft_input *input, const char *source, bool with_weights)
{
    weft_read_options options;
    REQUIRE(parse_input_flags(&options));
    options.ignore_weights = !with_weights;
    return checked(weft_read(input, source, &options));
}

void report_edge_columns(const weft_input *input, const char *label, bool wants_weights)
{
    const char *weight = input->columns[2];
    if (!*input->columns[0])
        return;
    report_texts("id_columns", (const char *const[]){input->columns[0], input->columns[1]}, 2);
    report_text("weight_column", *weight ? weight : NULL);
    report_line(label, "ids in the columns %s and %s, and %s%s", shown(input->columns[0]).chars,
                shown(input->columns[1]).chars, *weight ? "weights in " : "no weights",
                shown(weight).chars);
    if (input->may_have_header) {
        report_truth("may_have_header", true);
        report_line("first line",
                    "taken as an edge from 0 to 1; if it names the columns, as pandas "
                    "does by default, give --header");
    }
    if (wants_weights && !*weight)
        report_line("weights", "none were found, so each edge counts 1; --columns can name them");
}

/* Of the entries below the diagonal, it looks for one whose image is there too. */
enum status report_lack_of_reverses(const weft_input *input)
{
    enum status status;
    GrB_Matrix A = input->matrix;
    GrB_Matrix lower = NULL;
    GrB_Index count;
    if (common.json || !*input->columns[0] || input->symmetric)
        return DONE;
    REQUIRE(checked(GrB_Matrix_nrows(&count, A)));
    ATTEMPT(checked(GrB_Matrix_new(&lower, GrB_BOOL, count, count)));
    ATTEMPT(checked(GrB_Matrix_select_INT64(lower, NULL, NULL, GrB_TRIL, A, -1, NULL)));
    ATTEMPT(checked(
        GrB_Matrix_eWiseMult_BinaryOp(lower, NULL, NULL, GrB_ONEB_BOOL, lower, A, GrB_DESC_T0)));
    ATTEMPT(checked(GrB_Matrix_nvals(&count, lower)));
    if (count == 0)
        report_line("direction",
                    "taken as directed, but no edge has its reverse; "
                    "for edges that go both ways, commands on graphs take --undirected");
done:
    GrB_Matrix_free(&lower);
    return status;
}

enum status name_type(const char **name, GrB_Type type)
{
    static const char *const names[] = {"bool",  "int8",   "uint8", "int16",  "uint16",
                                        "int32", "uint32", "int64", "uint64", "fp32",
                                        "fp64",  "fc32",   "fc64"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        GrB_Type named;
        REQUIRE(checked(weft_type_named(&named, names[k])));
        *name = names[k];
        if (named == type)
            return DONE;
    }
    *name = "a user's type";
    return DONE;
}

enum status measure(struct extent *extent, GrB_Matrix A)
{
    REQUIRE(checked(GrB_Matrix_nrows(&extent->rows, A)));
    REQUIRE(checked(GrB_Matrix_ncols(&extent->cols, A)));
    REQUIRE(checked(GrB_Matrix_nvals(&extent->entries, A)));
    REQUIRE(checked(GxB_Matrix_type(&extent->type, A)));
    return name_type(&extent->type_name, extent->type);
}

enum status measure_graph(struct extent *extent, GrB_Matrix A, const char *source)
{
    REQUIRE(measure(extent, A));
    if (extent->rows == extent->cols)
        return DONE;
    return complain(BAD_INPUT,
                    "%s: the matrix is %" PRIu64 " x %" PRIu64 ", but a graph's must be square",
                    source, extent->rows, extent->cols);
}

enum status sum_values(double *sum, GrB_Matrix A)
{
    return checked(GrB_Matrix_reduce_FP64(sum, NULL, GrB_PLUS_MONOID_FP64, A, NULL));
}

enum status write_bytes(const char *path, const void *bytes, size_t count)
{
    weft_output *output;
    REQUIRE(checked(weft_output_open(&output, path)));
    /* A failed write makes the close fail too. */
    weft_output_write(output, bytes, count);
    return checked(weft_output_close(&output, true));
}

enum status write_text(const char *path, const char *text)
{
    return write_bytes(path, text, strlen(text));
}

enum status deliver_text(const char *key, const char *text)
{
    if (common.output)
        return write_text(common.output, text);
    if (common.json) {
        report_text(key, text);
    } else {
        fputs(text, stdout);
        report_aside();
    }
    return DONE;
}

enum status deliver_printed(const char *key, void (*print)(FILE *to))
{
    char *text = NULL;
    size_t length;
    FILE *to = open_memstream(&text, &length);
    if (to)
        print(to);
    if (!to || fclose(to) != 0)
        exit(complain(BAD_INPUT, "out of memory"));
    enum status status = deliver_text(key, text);
    free(text);
    return status;
}
