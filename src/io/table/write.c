/* Writing a table's rows as text, PLY or NPY. */
#include "io/table/table.h"

#include "api/entry.h"
#include "io/numpy/array.h"
#include "io/output.h"

#include <math.h>
#include <stdio.h>

/* A column with no name is called after its place. In PLY a name is one word. */
static void append_name(struct text *header, const struct table_rows *chosen, int column)
{
    const char *name = chosen->table->columns[column].name;
    char *copy = memory_new((size_t)most_text_chars(name));
    header->failed |= !copy;
    if (!*name) {
        text_printf(header, "column%d", column);
    } else if (copy && chosen->separator) {
        text_append(header, copy, (size_t)(format_text(copy, name, *name <= '9') - copy));
    } else {
        for (; *name; name++)
            text_append(header, (unsigned char)*name <= ' ' ? "_" : name, 1);
    }
    memory_free(copy);
}

static void describe_text(struct text *header, const struct table_rows *chosen)
{
    for (int k = 0; k < chosen->table->column_count; k++) {
        append_name(header, chosen, k);
        text_append(header, k + 1 < chosen->table->column_count ? &chosen->separator : "\n", 1);
    }
}

static void describe_ply(struct text *header, const struct table_rows *chosen)
{
    text_printf(header, "ply\nformat binary_little_endian 1.0\nelement vertex %lld\n",
                (long long)chosen->count);
    for (int k = 0; k < chosen->table->column_count; k++) {
        text_printf(header, "property %s ",
                    ply_type_names[stored_type(chosen, &chosen->table->columns[k])->code]);
        append_name(header, chosen, k);
        text_printf(header, "\n");
    }
    text_printf(header, "end_header\n");
}

/* The numeric columns' one type, or else the first of int64, float and double that suits them all.
 */
static const struct type *common_type(const weft_table *table)
{
    const struct type *last = NULL;
    bool same = true;
    bool single = true;
    bool whole = true;
    for (int k = 0; k < table->column_count; k++) {
        const struct type *type = type_of(&table->columns[k]);
        if (table->columns[k].texts)
            continue;
        same &= !last || type == last;
        single &= type->code == TYPE_FP32 || type->size <= 2;
        whole &= type->code < TYPE_UINT64;
        last = type;
    }
    return same && last ? last
                        : &built_in_types[whole    ? TYPE_INT64
                                          : single ? TYPE_FP32
                                                   : TYPE_FP64];
}

static void describe_npy(struct text *header, const struct table_rows *chosen)
{
    long long clouds = clouds_among(chosen);
    long long rows = chosen->count;
    int width = chosen->table->column_count;
    char shape[64];
    char bytes[NPY_WRITTEN_HEADER_BYTES];
    if (clouds)
        snprintf(shape, sizeof shape, "%lld, %lld, %d", clouds, rows / clouds, width);
    else
        snprintf(shape, sizeof shape, "%lld, %d", rows, width);
    npy_format_header(bytes, npy_descr_of(chosen->common, false).chars, shape);
    text_append(header, bytes, sizeof bytes);
}

static GrB_Info check_storable(const struct table_rows *chosen, const char *path, bool holds_text)
{
    for (int64_t k = 0; chosen->rows && k < chosen->count; k++)
        if (chosen->rows[k] >= chosen->table->rows)
            return fail(GrB_INDEX_OUT_OF_BOUNDS, "row %llu is listed, but the table has %llu",
                        (unsigned long long)chosen->rows[k],
                        (unsigned long long)chosen->table->rows);
    for (int c = 0; !chosen->separator && c < chosen->table->column_count; c++) {
        const weft_column *column = &chosen->table->columns[c];
        bool widened = (column->type == GrB_INT64 || column->type == GrB_UINT64) &&
                       stored_type(chosen, column)->code == TYPE_FP64;
        bool rounded = false;
        for (int64_t k = 0; widened && k < chosen->count; k++)
            rounded |= fabs(column_value(column, row_at(chosen, k))) >= 0x1p53;
        if ((column->texts && !holds_text) || rounded)
            return fail(GrB_DOMAIN_MISMATCH, "%s cannot hold the %s of column %d; write CSV", path,
                        rounded ? "long integers" : "text", c);
    }
    return GrB_SUCCESS;
}

static GrB_Info write_table(const char *path, const weft_table *table, const GrB_Index *rows,
                            GrB_Index count)
{
    CHECK(check_output_name(path, ".csv .tsv .xyz .ply .npy .mtx .npz .grb", "a table"));
    CHECK(check_table(table));
    struct table_rows chosen = {table, rows, .count = (int64_t)(rows ? count : table->rows)};
    const struct file_format *format = format_by_name(path);
    bool as_matrix = format && format->load;
    if (as_matrix || has_ending(path, ".npy"))
        chosen.common = common_type(table);
    else if (!has_ending(path, ".ply"))
        chosen.separator = (char)(has_ending(path, ".xyz")   ? ' '
                                  : has_ending(path, ".tsv") ? '\t'
                                                             : ',');
    CHECK(check_storable(&chosen, path, as_matrix));
    if (as_matrix)
        return write_saved_table(path, &chosen);

    weft_output *output;
    struct text header = {0};
    CHECK(output_open(&output, path));
    if (chosen.separator != ' ')
        (chosen.separator ? describe_text
         : chosen.common  ? describe_npy
                          : describe_ply)(&header, &chosen);
    GrB_Info info = write_rows(output, &header, &chosen);
    text_free(&header);
    return output_finish(output, info);
}

GrB_Info weft_table_write(const char *path, const weft_table *table, const GrB_Index *rows,
                          GrB_Index count)
{
    return ENTER(NULL, write_table(path, table, rows, count));
}
