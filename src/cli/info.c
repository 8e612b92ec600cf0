/* weft info: what a file holds, as Weft reads it. */
#include "points/tables.h"

/* Looking for reverses takes a quarter as long as reading, and no result here depends on it. */
enum { MOST_EDGES_TO_PAIR = 1000000 };

static enum status report_edge_list(const weft_input *input, const struct extent *extent)
{
    const char *id;
    REQUIRE(checked(weft_id_of_vertex(&id, input->ids, 0)));
    char *first = formatted("%s", id);
    enum status status = checked(weft_id_of_vertex(&id, input->ids, extent->rows - 1));
    if (status == DONE) {
        report_count("vertices", extent->rows);
        report_text("first_id", first);
        report_text("last_id", id);
        report_count("edge_lines", input->data_lines);
        report_truth("header", input->header_lines > 0);
        report_truth("weighted", extent->type != GrB_BOOL);
        report_truth("directed", !input->symmetric);
        report_line("vertices", "%s, with ids from %s to %s", grouped(extent->rows).chars,
                    shown(first).chars, shown(id).chars);
        report_line("lines", "%s of %sedges, %s weights%s", grouped(input->data_lines).chars,
                    input->symmetric ? "undirected " : "",
                    extent->type == GrB_BOOL ? "without" : "with",
                    input->header_lines ? ", after a header" : "");
        report_edge_columns(input, "columns", true);
        if (extent->entries <= MOST_EDGES_TO_PAIR)
            status = report_lack_of_reverses(input);
    }
    free(first);
    return status;
}

static enum status report_input(const weft_input *input, const char *source)
{
    struct extent extent;
    double sum;
    REQUIRE(measure(&extent, input->matrix));
    REQUIRE(sum_values(&sum, input->matrix));
    report_text("source", source);
    report_text("format", input->format_name);
    report_line("source", "%s (%s)", source, input->format_name);
    if (input->ids)
        REQUIRE(report_edge_list(input, &extent));
    else if (input->format != WEFT_FORMAT_MATRIX_MARKET && extent.rows == extent.cols)
        report_count("vertices", extent.rows);
    report_text("type", extent.type_name);
    report_matrix("matrix", &extent, extent.type_name, sum);
    return DONE;
}

/* Each other command reads only graphs or only tables, so none of them is in doubt. */
static enum status describe_both_readings(const char *source)
{
    REQUIRE(describe_dataset(source));
    report_truth("may_be_edge_list", true);
    report_line("or else",
                "an edge list, to the commands on graphs; --format edges describes that");
    return DONE;
}

static enum status run_info(const char *const *operands)
{
    weft_input input = {0};
    weft_source_kind kind;
    REQUIRE(find_source_kind(&kind, operands[0]));
    if (kind == WEFT_SOURCE_EITHER)
        return describe_both_readings(operands[0]);
    if (kind == WEFT_SOURCE_TABLE)
        return describe_dataset(operands[0]);
    REQUIRE(read_input(&input, operands[0], true));
    enum status status = report_input(&input, operands[0]);
    weft_input_free(&input);
    return status;
}

const struct command info_command = {
    .name = "info",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Say what a file holds",
    .details = "Reads a matrix or an edge list, and prints its size, its type and the sum of its\n"
               "values. Symmetric files are mirrored, and repeated entries summed. Of a cloud\n"
               "or a table it prints the columns, the number of points and their bounding box.",
    .flags = {input_flags, table_flags},
    .run = run_info,
};
