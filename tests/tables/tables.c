#include "tables/tables.h"

static const char *table_listing(const weft_table *table)
{
    static char text[4096];
    double values[64];
    cr_assert_leq(table->rows, COUNT_OF(values));
    text[0] = '\0';
    FILE *to = fmemopen(text, sizeof text, "w");
    for (int k = 0; k < table->column_count; k++) {
        const weft_column *column = &table->columns[k];
        OK(weft_column_values(values, column, table->rows));
        fprintf(to, "%s%s=", k ? " " : "", column->name);
        for (GrB_Index row = 0; row < table->rows; row++) {
            fputs(row ? "," : "", to);
            if (column->texts)
                fprintf(to, "'%s'", column->texts[(size_t)values[row]]);
            else
                fprintf(to, "%.12g", values[row]);
        }
    }
    fclose(to);
    return text;
}

void check_table_reads(const char *name, const weft_table_options *options, const char *columns)
{
    weft_table table = {0};
    GrB_Info info = weft_table_read(&table, name, options);
    check_outcome(info == GrB_SUCCESS ? table_listing(&table) : NULL, columns);
    weft_table_free(&table);
}

void check_table_refused(const char *name, const weft_table_options *options, const char *words)
{
    weft_table table = {0};
    GrB_Info info = weft_table_read(&table, name, options);
    check_refusal(info, table.columns, words);
    weft_table_free(&table);
}
