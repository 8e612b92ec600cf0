/* weft convert: any input, in a format that loads without parsing. */
#include "points/tables.h"

static enum status convert_graph(const char *source)
{
    enum status status;
    weft_read_options options;
    weft_input input;
    struct extent extent;
    double sum;
    REQUIRE(parse_input_flags(&options));
    REQUIRE(checked(weft_convert(&input, source, common.output, &options)));
    ATTEMPT(measure(&extent, input.matrix));
    ATTEMPT(sum_values(&sum, input.matrix));
    report_text("source", source);
    report_text("format", input.format_name);
    report_text("type", extent.type_name);
    report_line("source", "%s (%s)", source, input.format_name);
    report_truth("directed", !input.symmetric);
    report_edge_columns(&input, "columns", true);
    report_matrix("matrix", &extent, extent.type_name, sum);
    report_line("wrote", "%s%s", common.output, input.ids ? ", with the ids" : "");
done:
    weft_input_free(&input);
    return status;
}

/* Three columns of whole numbers are as likely to be weighted edges as the cells of a grid. */
static bool may_be_edges(const weft_table *table)
{
    bool whole = table->format == WEFT_TABLE_NPY && !format_word && !table->clouds &&
                 table->column_count <= 3 && table->column_count > 1 && !*table->columns[0].name;
    double *values = allocated(table->rows, sizeof *values);
    for (int k = 0; whole && k < 2; k++) {
        whole = weft_column_values(values, &table->columns[k], table->rows) == GrB_SUCCESS;
        for (GrB_Index row = 0; row < table->rows; row++)
            whole &= values[row] >= 0 && values[row] == floor(values[row]);
    }
    free(values);
    return whole;
}

static enum status save_table(const weft_table *table, const char *source)
{
    report_text("source", source);
    report_text("format", table->format_name);
    report_count("rows", table->rows);
    report_count("columns", (uint64_t)table->column_count);
    report_line("source", "%s (%s)", source, table->format_name);
    report_line("table", "%s rows and %d columns", grouped(table->rows).chars, table->column_count);
    return write_columns(table, NULL, 0);
}

/* The columns that --use and --ignore choose, with all of their rows. */
static enum status save_chosen_columns(struct dataset *dataset)
{
    REQUIRE(choose_features(dataset, NULL, 0));
    const weft_selection *chosen = &dataset->chosen;
    weft_column *kept = allocated((size_t)chosen->column_count, sizeof *kept);
    weft_table table = dataset->table;
    table.columns = kept;
    for (table.column_count = 0; table.column_count < chosen->column_count; table.column_count++)
        *kept++ = dataset->table.columns[chosen->columns[table.column_count]];
    enum status status = save_table(&table, dataset->source);
    free(table.columns);
    return status;
}

static enum status convert_table(struct dataset *dataset, const char *source)
{
    const weft_table *table = &dataset->table;
    REQUIRE(read_dataset(dataset, source));
    if (!columns_were_given() && may_be_edges(table))
        return complain(BAD_INPUT,
                        "%s: its rows may be edges or points; give --format graph or --format npy",
                        source);
    return columns_were_given() ? save_chosen_columns(dataset) : save_table(table, source);
}

/* Only these hold a graph. */
static bool names_a_matrix(const char *path)
{
    return weft_output_check(path, ".grb .npz .mtx") == GrB_SUCCESS;
}

static enum status run_convert(const char *const *operands)
{
    struct dataset dataset = {0};
    weft_source_kind kind;
    if (!common.output)
        return complain(BAD_USAGE, "convert needs -o, with a name that ends in .grb, .npz or .mtx");
    REQUIRE(find_source_kind(&kind, operands[0]));
    if (kind == WEFT_SOURCE_EITHER && names_a_matrix(common.output))
        return complain(
            BAD_INPUT,
            "%s: its lines may be edges or a table's rows; give --format edges or --format table",
            operands[0]);
    enum status status = kind == WEFT_SOURCE_GRAPH ? convert_graph(operands[0])
                                                   : convert_table(&dataset, operands[0]);
    free_dataset(&dataset);
    return status;
}

const struct command convert_command = {
    .name = "convert",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .purpose = "Save any input as .grb, .npz or Matrix Market",
    .details =
        "Writes to -o, whose ending gives the format: .grb, the serialized matrix, which loads\n"
        "fastest; .npz, for scipy.sparse.load_npz; or .mtx. A graph keeps its ids and its\n"
        "direction, and a cloud or a table its columns' names and texts, so every command gives\n"
        "the same results on the new file. A cloud or a table can also become .ply, .npy, .xyz,\n"
        ".tsv or .csv.",
    .flags = {input_flags, table_flags},
    .has_product = true,
    .writes = ".grb .npz .mtx .ply .npy .xyz .tsv .csv",
    .run = run_convert,
};
