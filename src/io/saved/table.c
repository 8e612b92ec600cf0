/* A table to and from a saved matrix, in which an absent entry is 0. Its notes:
 *
 *     column TYPE NAME  one for each of the table's columns, in order; TYPE is such as f4, or text
 *     text CELL         one for each row of the first text column, then of the second, and so on
 *     delimited         it came from such text, whose first column may only number the rows
 *     clouds COUNT      of a batch
 *
 * The matrix has only the numeric columns. */
#include "io/saved/saved.h"

#include "base/memory.h"
#include "io/assemble.h"
#include "io/numpy/array.h"
#include "io/table/table.h"

#include <stdio.h>

/* A table has every cell, so a few entries could otherwise claim any amount of memory. */
enum { MOST_CELLS = 1 << 30, FREE_CELLS = 1 << 22, CELLS_PER_BYTE = 200 };

#define unsound() fail(GrB_INVALID_VALUE, "Weft's notes on the columns do not suit the matrix")

/* Reading */

struct filling {
    table_storage *table;
    const struct saved *saved;
    const struct property **numeric; /* for each of the matrix's columns */
    char *text;                      /* with room for any note */
};

static GrB_Info check_size(const struct object *object, uint64_t file_bytes)
{
    long long height = object_height(object);
    long long width = object_width(object);
    int64_t cells = saturating_product(height, width);
    if (object->stored.type->code >= TYPE_FC32)
        return fail(GrB_INVALID_VALUE, "the matrix is complex, but a table has real numbers");
    if (cells == 0)
        return fail(GrB_INVALID_VALUE, "the matrix is %lld x %lld, so it has no cells", height,
                    width);
    if (width > MAX_COLUMNS || cells > MOST_CELLS ||
        (uint64_t)cells > FREE_CELLS + CELLS_PER_BYTE * file_bytes)
        return fail(GrB_INVALID_VALUE,
                    "the matrix is %lld x %lld, but as a table it may have %d columns and 2^30 "
                    "cells, and beyond the first 2^22, %d cells for each byte of the file; reduce "
                    "its columns first, or if it is a graph, try weft embed",
                    height, width, MAX_COLUMNS, CELLS_PER_BYTE);
    return GrB_SUCCESS;
}

/* A bool is a byte, as in every other format. */
static enum type_code code_for_table(const struct type *type)
{
    return type->code == TYPE_BOOL ? TYPE_UINT8 : type->code;
}

static GrB_Info add_noted_column(const struct filling *filling, struct span words)
{
    struct span word = take_word(&words);
    int64_t size;
    if (!decode_note(filling->text, words))
        return unsound();
    if (span_is(word, "text"))
        return table_add(filling->table, PROPERTY_TEXT, TYPE_UINT32, filling->text);
    const struct type *type =
        !span_is_empty(word) && parse_count((struct span){word.at + 1, word.end}, &size)
            ? type_of_letter(*word.at, size)
            : NULL;
    if (!type || type->code >= TYPE_FC32)
        return unsound();
    return table_add(filling->table, PROPERTY_NUMBER, code_for_table(type), filling->text);
}

static GrB_Info add_columns(const struct filling *filling)
{
    const struct object *object = filling->saved->object;
    const struct schema *schema = &filling->table->schema;
    int64_t width = object_width(object);
    for (struct span words, notes = notes_of(filling->saved); take_note(&notes, "column", &words);)
        CHECK(add_noted_column(filling, words));
    for (int64_t left = schema->count ? 0 : width; left > 0; left--)
        CHECK(table_add(filling->table, PROPERTY_NUMBER, code_for_table(object->stored.type), ""));
    int64_t numeric = 0;
    for (int p = 0; p < schema->count; p++)
        if (schema->properties[p].kind == PROPERTY_NUMBER && numeric++ < width)
            filling->numeric[numeric - 1] = &schema->properties[p];
    int64_t texts = saturating_product(schema->count - numeric, object_height(object));
    return numeric == width && (size_t)texts <= filling->saved->notes.length ? GrB_SUCCESS
                                                                             : unsound();
}

static char *cell_of(const table_storage *table, const struct property *property, uint64_t row)
{
    return table->records + row * table->schema.record_size + property->offset;
}

static void fill_numbers(struct job *job, void *context)
{
    const struct filling *filling = context;
    const struct object *object = filling->saved->object;
    struct tuples tuples = matrix_tuples(job, &object->stored);
    const uint64_t *indices[2] = {job_read(job, tuples.rows), job_read(job, tuples.columns)};
    const char *values = job_read(job, tuples.values.values);
    const struct type *type = tuples.values.type;
    for (int64_t k = 0; indices[0] && indices[1] && values && k < tuples.values.slots; k++) {
        const struct property *property = filling->numeric[indices[!object->by_column][k]];
        uint64_t cell;
        cast_value(&cell, property->type, values + (tuples.values.iso ? 0 : (size_t)k) * type->size,
                   type);
        memcpy(cell_of(filling->table, property, indices[object->by_column][k]), &cell,
               property->type->size);
    }
}

static GrB_Info fill_texts(const struct filling *filling)
{
    table_storage *table = filling->table;
    struct span notes = notes_of(filling->saved);
    for (int p = 0; p < table->schema.count; p++) {
        const struct property *property = &table->schema.properties[p];
        for (int64_t row = 0; property->kind == PROPERTY_TEXT && row < table->rows; row++) {
            struct span words;
            if (!take_note(&notes, "text", &words) || !decode_note(filling->text, words))
                return unsound();
            CHECK(table_add_text(table, (struct field){.text = span_of(filling->text)},
                                 cell_of(table, property, (uint64_t)row)));
        }
    }
    return GrB_SUCCESS;
}

static GrB_Info fill_table(table_storage *table, const struct saved *saved, uint64_t file_bytes)
{
    GrB_Info info;
    CHECK(check_size(saved->object, file_bytes));
    struct filling filling = {table, saved,
                              memory_new(bytes_for(object_width(saved->object), sizeof(void *))),
                              memory_new(saved->notes.length + 1)};
    TRY(filling.numeric && filling.text ? add_columns(&filling) : GrB_OUT_OF_MEMORY);
    table->rows = object_height(saved->object);
    table->capacity = bytes_for(table->rows, table->schema.record_size);
    table->records = memory_new_zeroed(table->capacity);
    table->encoding = "matrix";
    table->was_text = has_note(saved, "delimited");
    TRY(table->records ? run_on(HOST, "read", fill_numbers, &filling) : GrB_OUT_OF_MEMORY);
    TRY(fill_texts(&filling));
    struct span words;
    struct span notes = notes_of(saved);
    if (take_note(&notes, "clouds", &words) && (!parse_count(take_word(&words), &table->clouds) ||
                                                !table->clouds || table->rows % table->clouds))
        info = unsound();
done:
    memory_free(filling.numeric);
    memory_free(filling.text);
    return info;
}

GrB_Info read_saved_table(table_storage *table, struct text_input *input, saved_loader *load)
{
    struct saved saved;
    GrB_Info info = saved_load(&saved, input, load, false);
    if (info == GrB_SUCCESS)
        info = blame_line(input, 0, fill_table(table, &saved, input->stream.bytes_in));
    saved_free(&saved);
    return info;
}

/* Writing */

static struct matrix numeric_cells(struct job *job, const struct object *object, const void *source)
{
    const struct table_rows *chosen = source;
    struct matrix a = matrix_new_dense(job, object->stored, FULL);
    char *values = job_write(job, a.values);
    size_t steps[2] = {object->by_column ? 1 : (size_t)a.width,
                       object->by_column ? (size_t)a.width : 1};
    size_t j = 0;
    for (int c = 0; job_ok(job) && c < chosen->table->column_count; c++) {
        const weft_column *column = &chosen->table->columns[c];
        for (int64_t k = 0; !column->texts && k < chosen->count; k++) {
            uint64_t cell;
            memcpy(&cell, cell_at(column, row_at(chosen, k)), type_of(column)->size);
            cast_value(values + ((size_t)k * steps[0] + j * steps[1]) * a.type->size, a.type, &cell,
                       type_of(column));
        }
        j += !column->texts;
    }
    return a;
}

GrB_Info write_saved_table(const char *path, const struct table_rows *chosen)
{
    const weft_table *table = chosen->table;
    struct saved saved = {0};
    int numeric = 0;
    if (is_from_text(table))
        add_note(&saved, "delimited", "");
    if (clouds_among(chosen))
        text_printf(&saved.notes, "%s clouds %lld\n", NOTE_MARK, (long long)clouds_among(chosen));
    for (int c = 0; c < table->column_count; c++) {
        const weft_column *column = &table->columns[c];
        char key[32];
        snprintf(key, sizeof key, "column %s",
                 column->texts ? "text" : npy_descr_of(type_of(column), false).chars + 1);
        add_note(&saved, key, column->name);
        numeric += !column->texts;
    }
    for (int c = 0; c < table->column_count; c++) {
        const weft_column *column = &table->columns[c];
        for (int64_t k = 0; column->texts && k < chosen->count; k++)
            add_note(&saved, "text", column_text(column, row_at(chosen, k)));
    }
    GrB_Info info =
        numeric && chosen->count
            ? fill_on_host(&saved.object, matrix_shape(chosen->common, chosen->count, numeric),
                           numeric_cells, chosen)
            : fail(GrB_DOMAIN_MISMATCH, "%s cannot hold a table with no numbers; write CSV", path);
    if (info == GrB_SUCCESS)
        info = saved_store(path, &saved);
    saved_free(&saved);
    return info;
}
