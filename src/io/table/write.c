/* Writing a table's rows as text, PLY or NPY. */
#include "io/table/table.h"

#include "api/entry.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/numpy/array.h"
#include "io/output.h"

#include <math.h>
#include <stdio.h>

struct writing {
    struct table_rows chosen;
    char separator;            /* of text, and else 0 */
    const struct type *common; /* of the values of an NPY file or a matrix, and else NULL */
};

static bool is_long_integer(const struct type *type)
{
    return type->code == TYPE_INT64 || type->code == TYPE_UINT64;
}

/* PLY has no integers of 64 bits. */
static const struct type *stored_type(const struct writing *writing, const weft_column *column)
{
    if (writing->common)
        return writing->common;
    return is_long_integer(type_of(column)) ? &built_in_types[TYPE_FP64] : type_of(column);
}

static char *format_cell(char *to, const struct writing *writing, const weft_column *column,
                         int64_t row)
{
    uint64_t value;
    uint64_t stored;
    memcpy(&value, (const char *)column->values + (size_t)row * column->stride,
           type_of(column)->size);
    if (writing->separator) {
        to = column->texts
                 ? format_text(to, column->texts[(uint32_t)column_value(column, row)], false)
                 : format_value(to, type_of(column), &value, 0);
        *to = writing->separator;
        return to + 1;
    }
    const struct type *type = stored_type(writing, column);
    cast_value(&stored, type, &value, type_of(column));
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        reverse_bytes((char *)&stored, type->size);
    return mempcpy(to, &stored, type->size);
}

static char *format_row(char *to, const void *context, int64_t k)
{
    const struct writing *writing = context;
    for (int column = 0; column < writing->chosen.table->column_count; column++)
        to = format_cell(to, writing, &writing->chosen.table->columns[column],
                         row_at(&writing->chosen, k));
    if (writing->separator)
        to[-1] = '\n';
    return to;
}

static size_t longest_row(const struct writing *writing)
{
    size_t bytes = 0;
    for (int c = 0; c < writing->chosen.table->column_count; c++) {
        const weft_column *column = &writing->chosen.table->columns[c];
        int64_t chars = writing->separator ? MAX_VALUE_CHARS : (int64_t)sizeof(double);
        for (int64_t k = 0; column->texts && k < writing->chosen.count; k++) {
            const char *text =
                column->texts[(uint32_t)column_value(column, row_at(&writing->chosen, k))];
            chars = larger(chars, (int64_t)most_text_chars(text));
        }
        bytes += (size_t)chars + 1;
    }
    return bytes;
}

/* A column with no name is called after its place. In PLY a name is one word. */
static void append_name(struct text *header, const struct writing *writing, int column)
{
    const char *name = writing->chosen.table->columns[column].name;
    char *copy = memory_new(most_text_chars(name));
    header->failed |= !copy;
    if (!*name) {
        text_printf(header, "column%d", column);
    } else if (copy && writing->separator) {
        text_append(header, copy, (size_t)(format_text(copy, name, *name <= '9') - copy));
    } else {
        for (; *name; name++)
            text_append(header, (unsigned char)*name <= ' ' ? "_" : name, 1);
    }
    memory_free(copy);
}

static void describe_text(struct text *header, const struct writing *writing)
{
    for (int k = 0; k < writing->chosen.table->column_count; k++) {
        append_name(header, writing, k);
        text_append(header,
                    k + 1 < writing->chosen.table->column_count ? &writing->separator : "\n", 1);
    }
}

static void describe_ply(struct text *header, const struct writing *writing)
{
    text_printf(header, "ply\nformat binary_little_endian 1.0\nelement vertex %lld\n",
                (long long)writing->chosen.count);
    for (int k = 0; k < writing->chosen.table->column_count; k++) {
        text_printf(header, "property %s ",
                    ply_type_names[stored_type(writing, &writing->chosen.table->columns[k])->code]);
        append_name(header, writing, k);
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

static void describe_npy(struct text *header, const struct writing *writing)
{
    long long clouds = clouds_among(&writing->chosen);
    long long rows = writing->chosen.count;
    int width = writing->chosen.table->column_count;
    char shape[64];
    char bytes[NPY_WRITTEN_HEADER_BYTES];
    if (clouds)
        snprintf(shape, sizeof shape, "%lld, %lld, %d", clouds, rows / clouds, width);
    else
        snprintf(shape, sizeof shape, "%lld, %d", rows, width);
    npy_format_header(bytes, npy_descr_of(writing->common, false).chars, shape);
    text_append(header, bytes, sizeof bytes);
}

static GrB_Info check_storable(const struct writing *writing, const char *path, bool holds_text)
{
    for (int64_t k = 0; writing->chosen.rows && k < writing->chosen.count; k++)
        if (writing->chosen.rows[k] >= writing->chosen.table->rows)
            return fail(GrB_INDEX_OUT_OF_BOUNDS, "row %llu is listed, but the table has %llu",
                        (unsigned long long)writing->chosen.rows[k],
                        (unsigned long long)writing->chosen.table->rows);
    for (int c = 0; !writing->separator && c < writing->chosen.table->column_count; c++) {
        const weft_column *column = &writing->chosen.table->columns[c];
        bool widened =
            is_long_integer(type_of(column)) && stored_type(writing, column)->code == TYPE_FP64;
        bool rounded = false;
        for (int64_t k = 0; widened && k < writing->chosen.count; k++)
            rounded |= fabs(column_value(column, row_at(&writing->chosen, k))) >= 0x1p53;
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
    struct writing writing = {.chosen = {table, rows, (int64_t)(rows ? count : table->rows)}};
    const struct file_format *format = format_by_name(path);
    bool as_matrix = format && format->load;
    if (as_matrix || has_ending(path, ".npy"))
        writing.common = common_type(table);
    else if (!has_ending(path, ".ply"))
        writing.separator = (char)(has_ending(path, ".xyz")   ? ' '
                                   : has_ending(path, ".tsv") ? '\t'
                                                              : ',');
    CHECK(check_storable(&writing, path, as_matrix));
    if (as_matrix)
        return write_saved_table(path, &writing.chosen, writing.common);

    GrB_Info info;
    weft_output *output = NULL;
    struct text header = {0};
    if (writing.separator != ' ')
        (writing.separator ? describe_text
         : writing.common  ? describe_npy
                           : describe_ply)(&header, &writing);
    TRY(output_open(&output, path));
    TRY(output_text(output, &header));
    TRY(output_rows(output, writing.chosen.count, longest_row(&writing), format_row, &writing));
done:
    text_free(&header);
    return output_finish(output, info);
}

GrB_Info weft_table_write(const char *path, const weft_table *table, const GrB_Index *rows,
                          GrB_Index count)
{
    return ENTER(NULL, write_table(path, table, rows, count));
}
