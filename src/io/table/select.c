/* From a table's columns to a full matrix. */
#include "io/table/table.h"

#include "api/entry.h"
#include "base/memory.h"
#include "io/assemble.h"
#include "runtime/cpu/threads.h"

#include <math.h>

/* A point with a normal and a colour has nine numbers. */
enum { MOST_WITH_COORDINATES = 9, MOST_INDEX_LEVELS = 4, SOME_ROWS = 4, TASK_ROWS = 1024 };

struct selecting {
    const weft_table *table;
    weft_selection made;
    bool *taken; /* by column; those passed over count too */
    bool single;
    int64_t height;
    bool *complete; /* by row of the table */
    void *values;
    bool by_column;
};

static void take_column(struct selecting *selecting, int column)
{
    if (!selecting->taken[column])
        selecting->made.columns[selecting->made.column_count++] = column;
    selecting->taken[column] = true;
}

static GrB_Info take_listed(struct selecting *selecting, const char *names, bool to_keep)
{
    for (struct span list = span_of(names); list.at;) {
        int range[2];
        CHECK(take_table_columns(range, &list, selecting->table));
        for (int k = range[0]; k <= range[1]; k++)
            if (to_keep)
                take_column(selecting, k);
            else
                selecting->taken[k] = true;
    }
    return GrB_SUCCESS;
}

static bool has_finite_value(const weft_table *table, int column)
{
    for (int64_t row = 0; row < (int64_t)table->rows; row++)
        if (isfinite(column_value(&table->columns[column], row)))
            return true;
    return table->rows == 0;
}

/* pandas writes a column with no name for each level of its index. */
static int count_index_levels(const weft_table *table)
{
    for (int k = 0; k < table->column_count; k++)
        if (!is_unnamed(span_of(table->columns[k].name)))
            return k;
    return 0;
}

/* By its name; or by counting the rows of a text from 0 or 1, ahead of `others` more columns. */
static bool holds_row_ids(const weft_table *table, int k, int others)
{
    struct span name = span_of(table->columns[k].name);
    int levels = k < MOST_INDEX_LEVELS ? count_index_levels(table) : 0;
    if (k == 0 && levels == 1)
        return true;
    bool is_called_so = has_word(name, "no nr num n row level sample") || span_is(name, "x");
    bool may_count = k == 0 || (is_unnamed(name) && *table->columns[0].name);
    bool counts = may_count && is_from_text(table) && table->rows + is_called_so >= SOME_ROWS &&
                  table->column_count > others && column_named(table, "y") != 1;
    bool is_plain = is_called_so || table->rows >= MANY_ROWS; /* or else beside fractions */
    bool named = k < levels || has_word(name, "id rowid uid fid objectid") ||
                 (k == levels && is_one_of(name, "index idx row rownames no nr obs ...1"));
    bool rises = k == levels && span_ends_with(name, "id") && table->rows >= SOME_ROWS;
    double first = table->rows ? column_value(&table->columns[k], 0) : 0;
    for (int64_t row = 0; row < (int64_t)table->rows && (counts || named || rises); row++) {
        double value = column_value(&table->columns[k], row);
        counts &= (first == 0 || first == 1) && value == first + (double)row;
        is_plain |= counts && fmod(column_value(&table->columns[k == 0], row), 1) != 0;
        named &= value == floor(value) || isnan(value);
        rises &=
            value == floor(value) && (!row || value > column_value(&table->columns[k], row - 1));
    }
    return (counts && is_plain) || ((named || rises) && table->column_count > 1);
}

static void take_features(struct selecting *selecting)
{
    const weft_table *table = selecting->table;
    for (int k = 0; k < table->column_count; k++)
        if (!table->columns[k].texts && !holds_row_ids(table, k, 2) && has_finite_value(table, k))
            take_column(selecting, k);
}

/* With no names to go by, a text among the first three is more likely a slip than a property. */
static GrB_Info take_coordinates(struct selecting *selecting)
{
    const weft_table *table = selecting->table;
    int axes[] = {column_named(table, "x"), column_named(table, "y"), column_named(table, "z")};
    bool named = axes[0] >= 0 && axes[1] >= 0;
    for (int k = 0; named && k < 3 && axes[k] >= 0; k++)
        take_column(selecting, axes[k]);
    if (named)
        return GrB_SUCCESS;
    if (table->format == WEFT_TABLE_PLY)
        return fail(GrB_INVALID_VALUE, "the vertices have no properties x and y");
    for (int k = 0; k < table->column_count; k++)
        if (!holds_row_ids(table, k, 3) &&
            (!*table->columns[k].name || has_finite_value(table, k)) &&
            (!table->columns[k].texts || (k > 0 && k < 3 && !*table->columns[k].name)))
            take_column(selecting, k);
    if (selecting->made.column_count <= MOST_WITH_COORDINATES)
        selecting->made.column_count = (int)smaller(3, selecting->made.column_count);
    return GrB_SUCCESS;
}

static GrB_Info refuse_text(const weft_table *table, int k)
{
    const weft_column *column = &table->columns[k];
    const char *text = "";
    double value;
    for (int64_t row = 0; row < (int64_t)table->rows; row++) {
        text = column_text(column, row);
        if (parse_cell(span_of(text), '.', &value) == CELL_TEXT)
            break;
    }
    return fail(GrB_INVALID_VALUE, "column %d%s%s must hold numbers, but holds text such as %s", k,
                *column->name ? " " : "", *column->name ? excerpt(span_of(column->name)).chars : "",
                excerpt(span_of(text)).chars);
}

static GrB_Info choose_columns(struct selecting *selecting, const weft_select_options *options,
                               bool points)
{
    if (options->except)
        CHECK(take_listed(selecting, options->except, false));
    if (options->columns)
        CHECK(take_listed(selecting, options->columns, true));
    else if (points)
        CHECK(take_coordinates(selecting));
    else
        take_features(selecting);
    if (selecting->made.column_count == 0)
        return fail(GrB_INVALID_VALUE, "the table has no column of numbers to use");
    bool exact = true;
    for (int k = 0; k < selecting->made.column_count; k++) {
        const weft_column *column = &selecting->table->columns[selecting->made.columns[k]];
        if (column->texts)
            return refuse_text(selecting->table, selecting->made.columns[k]);
        exact &= column->type == GrB_FP32 || type_of(column)->size <= 2;
    }
    selecting->single = options->type ? options->type == GrB_FP32 : exact;
    return GrB_SUCCESS;
}

static double value_at(const struct selecting *selecting, int64_t row, int k)
{
    double value = column_value(&selecting->table->columns[selecting->made.columns[k]], row);
    return selecting->single ? (float)value : value;
}

static void mark_complete(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct selecting *selecting = context;
    int64_t end = smaller((int64_t)selecting->table->rows, (task + 1) * TASK_ROWS);
    for (int64_t row = task * TASK_ROWS; row < end; row++) {
        bool complete = true;
        for (int k = 0; k < selecting->made.column_count; k++)
            complete &= isfinite(value_at(selecting, row, k)) != 0;
        selecting->complete[row] = complete;
    }
}

static void copy_rows(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct selecting *selecting = context;
    int64_t width = selecting->made.column_count;
    for (int64_t i = task * TASK_ROWS; i < smaller(selecting->height, (task + 1) * TASK_ROWS);
         i++) {
        int64_t row = selecting->made.rows ? (int64_t)selecting->made.rows[i] : i;
        for (int k = 0; k < width; k++) {
            int64_t slot = selecting->by_column ? k * selecting->height + i : i * width + k;
            if (selecting->single)
                ((float *)selecting->values)[slot] = (float)value_at(selecting, row, k);
            else
                ((double *)selecting->values)[slot] = value_at(selecting, row, k);
        }
    }
}

static void run_over_rows(task_function *task, const struct selecting *selecting, int64_t rows)
{
    run_tasks(task, selecting, divide_up(rows, TASK_ROWS),
              threads_for(saturating_product(rows, selecting->made.column_count)));
}

static GrB_Info choose_rows(struct selecting *selecting, bool all)
{
    weft_selection *made = &selecting->made;
    GrB_Index rows = selecting->table->rows;
    run_over_rows(mark_complete, selecting, (int64_t)rows);
    for (GrB_Index row = 0; row < rows; row++)
        made->complete_rows += selecting->complete[row];
    selecting->height = (int64_t)(all ? rows : made->complete_rows);
    if (selecting->height == (int64_t)rows)
        return GrB_SUCCESS;
    made->rows = memory_new(bytes_for(selecting->height, sizeof *made->rows));
    for (GrB_Index row = 0, kept = 0; made->rows && row < rows; row++)
        if (selecting->complete[row])
            made->rows[kept++] = row;
    return made->rows ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

static struct matrix copy_values(struct job *job, const struct object *object, const void *source)
{
    struct selecting selecting = *(const struct selecting *)source;
    struct matrix a = matrix_new_dense(job, object->stored, FULL);
    selecting.values = job_write(job, a.values);
    selecting.by_column = object->by_column;
    if (job_ok(job))
        run_over_rows(copy_rows, &selecting, selecting.height);
    return a;
}

static void free_selection(weft_selection *selection)
{
    if (selection->matrix)
        object_free((struct object *)selection->matrix);
    memory_free(selection->columns);
    memory_free(selection->rows);
    *selection = (weft_selection){0};
}

static GrB_Info select_from(weft_selection *selection, const weft_table *table,
                            const weft_select_options *options, bool points)
{
    static const weft_select_options defaults;
    options = options ? options : &defaults;
    CHECK(check_pointer(selection, "the selection"));
    CHECK(check_table(table));
    if (options->type && options->type != GrB_FP32 && options->type != GrB_FP64)
        return fail(GrB_DOMAIN_MISMATCH, "the type must be GrB_FP32 or GrB_FP64");

    GrB_Info info;
    struct object *object;
    struct selecting selecting = {
        .table = table,
        .made.columns = memory_new(bytes_for(table->column_count, sizeof(int))),
        .taken = memory_new_zeroed((size_t)table->column_count),
        .complete = memory_new(table->rows),
    };
    TRY(selecting.made.columns && selecting.taken && selecting.complete ? GrB_SUCCESS
                                                                        : GrB_OUT_OF_MEMORY);
    TRY(choose_columns(&selecting, options, points));
    TRY(choose_rows(&selecting, points));
    const struct type *type = &built_in_types[selecting.single ? TYPE_FP32 : TYPE_FP64];
    TRY(fill_on_host(&object, matrix_shape(type, selecting.height, selecting.made.column_count),
                     copy_values, &selecting));
    *selection = selecting.made;
    selection->matrix = (GrB_Matrix)object;
done:
    if (info != GrB_SUCCESS)
        free_selection(&selecting.made);
    memory_free(selecting.taken);
    memory_free(selecting.complete);
    return info;
}

GrB_Info weft_table_points(weft_selection *points, const weft_table *table,
                           const weft_select_options *options)
{
    return ENTER(NULL, select_from(points, table, options, true));
}

GrB_Info weft_table_features(weft_selection *features, const weft_table *table,
                             const weft_select_options *options)
{
    return ENTER(NULL, select_from(features, table, options, false));
}

GrB_Info weft_selection_free(weft_selection *selection)
{
    if (selection)
        free_selection(selection);
    return GrB_SUCCESS;
}
