/* Finding a table's columns, and reading their values. */
#include "io/table/table.h"

#include "api/entry.h"

static GrB_Info check_column(const weft_column *column, GrB_Index rows)
{
    CHECK(check_pointer(column, "a column"));
    CHECK(check_pointer(column->name, "a column's name"));
    CHECK(check_handle(column->type, HANDLE_TYPE, "a column's type"));
    if (type_of(column)->code > TYPE_FP64 || (column->texts && column->type != GrB_UINT32))
        return fail(GrB_DOMAIN_MISMATCH, "a column must hold real numbers, or texts by GrB_UINT32");
    return rows ? check_pointer(column->values, "a column's values") : GrB_SUCCESS;
}

GrB_Info check_table(const weft_table *table)
{
    CHECK(check_pointer(table, "the table"));
    if (table->column_count < 1 || table->column_count > 4 * MAX_COLUMNS || table->rows > INT64_MAX)
        return fail(GrB_INVALID_VALUE, "the table has no columns, or is too large");
    CHECK(check_pointer(table->columns, "the table's columns"));
    for (int k = 0; k < table->column_count; k++)
        CHECK(check_column(&table->columns[k], table->rows));
    return GrB_SUCCESS;
}

/* The first with just that name, or else the first with it in any letter case, or else -1. */
static int first_named(struct span name, int count, column_namer *name_of, const void *context)
{
    for (int any_case = 0; any_case < 2 && !span_is_empty(name); any_case++)
        for (int k = 0; k < count; k++)
            if ((any_case ? spans_match_any_case : spans_match)(name, span_of(name_of(context, k))))
                return k;
    return -1;
}

static bool take_column_number(struct span *text, int count, int *column)
{
    uint64_t number;
    bool from_end = span_begins_with(*text, "-");
    text->at += from_end;
    if (!take_digits(text, &number) || number > (uint64_t)count)
        return false;
    *column = from_end ? count - (int)number : (int)number;
    return *column < count;
}

static GrB_Info find_range(int range[2], struct span text, int count, column_namer *name_of,
                           const void *context)
{
    struct span rest = text;
    range[0] = range[1] = first_named(text, count, name_of, context);
    if (range[0] >= 0)
        return GrB_SUCCESS;
    bool found = take_column_number(&rest, count, &range[0]);
    range[1] = range[0];
    if (found && span_begins_with(rest, "-")) {
        rest.at++;
        found = take_column_number(&rest, count, &range[1]) && range[0] <= range[1];
    }
    if (found && span_is_empty(rest))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "there is no column %s; give a name, or a number from 0 to %d",
                excerpt(text).chars, count - 1);
}

GrB_Info take_columns(int range[2], struct span *list, int count, column_namer *name_of,
                      const void *context)
{
    struct field field = {.text = *list};
    if (first_named(*list, count, name_of, context) >= 0)
        list->at = NULL;
    else if (!take_field(list, ',', &field))
        return GrB_INVALID_VALUE;
    return find_range(range, field.text, count, name_of, context);
}

static const char *name_in_table(const void *table, int column)
{
    return ((const weft_table *)table)->columns[column].name;
}

int column_named(const weft_table *table, const char *name)
{
    return first_named(span_of(name), table->column_count, name_in_table, table);
}

GrB_Info take_table_columns(int range[2], struct span *list, const weft_table *table)
{
    return take_columns(range, list, table->column_count, name_in_table, table);
}

static GrB_Info find_column(int *column, const weft_table *table, const char *name)
{
    int range[2];
    CHECK(check_pointer(column, "the column"));
    CHECK(check_pointer(name, "the name"));
    CHECK(check_table(table));
    CHECK(find_range(range, span_of(name), table->column_count, name_in_table, table));
    if (range[0] != range[1])
        return fail(GrB_INVALID_VALUE, "%s is more than one column", name);
    *column = range[0];
    return GrB_SUCCESS;
}

GrB_Info weft_table_find(int *column, const weft_table *table, const char *name)
{
    return ENTER(NULL, find_column(column, table, name));
}

static GrB_Info list_values(double *values, const weft_column *column, GrB_Index rows)
{
    CHECK(check_pointer(values, "the values"));
    CHECK(check_column(column, rows));
    for (GrB_Index row = 0; row < rows; row++)
        values[row] = column_value(column, (int64_t)row);
    return GrB_SUCCESS;
}

GrB_Info weft_column_values(double *values, const weft_column *column, GrB_Index rows)
{
    return ENTER(NULL, list_values(values, column, rows));
}
