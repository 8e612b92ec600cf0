/* The one writer of rows, for tables, lists of edges and Matrix Market. All threads format a round
 * of slices, and then one writes them in order. */
#include "io/table/table.h"

#include "io/output.h"
#include "runtime/cpu/threads.h"

enum { ROUND_SLICES = 64, SLICE_BYTES = 1 << 18, BYTES_PER_WORK = 8 };

struct round {
    const struct table_rows *chosen;
    int64_t first;
    int64_t slice_rows;
    size_t slice_bytes;
    char *bytes;
    size_t lengths[ROUND_SLICES];
};

const struct type *stored_type(const struct table_rows *chosen, const weft_column *column)
{
    const struct type *real = &built_in_types[TYPE_FP64];
    return chosen->common                        ? chosen->common
           : type_of(column)->size == real->size ? real
                                                 : type_of(column);
}

int64_t column_vertex(const weft_column *column, int64_t row)
{
    int64_t vertex;
    cast_value(&vertex, &built_in_types[TYPE_INT64], cell_at(column, row), type_of(column));
    return vertex;
}

static bool holds_vertices(const struct table_rows *chosen, int column)
{
    return column < 64 && chosen->vertex_columns >> column & 1;
}

/* Ids that are names are always quoted, so that none is taken for a comment or a separator. */
static char *format_cell(char *to, const struct table_rows *chosen, int c, int64_t row)
{
    const weft_column *column = &chosen->table->columns[c];
    const weft_ids *ids = chosen->ids;
    if (holds_vertices(chosen, c)) {
        int64_t vertex = column_vertex(column, row);
        return ids && ids->chars ? format_text(to, ids_name(ids, vertex), true)
                                 : format_whole(to, ids ? ids->keys[vertex] : (uint64_t)vertex + 1);
    }
    if (column->texts)
        return format_text(to, column_text(column, row), false);
    built_in_value value;
    memcpy(&value, cell_at(column, row), type_of(column)->size);
    if (chosen->separator)
        return format_value(to, type_of(column), &value, chosen->separator);
    uint64_t stored;
    const struct type *type = stored_type(chosen, column);
    cast_value(&stored, type, &value, type_of(column));
    load_value(to, (char *)&stored, type->size, false);
    return to + type->size;
}

static void format_slice(const void *context, int64_t slice, int worker)
{
    (void)worker;
    struct round *round = (struct round *)context;
    const struct table_rows *chosen = round->chosen;
    char *start = round->bytes + (size_t)slice * round->slice_bytes;
    char *to = start;
    int64_t first = round->first + slice * round->slice_rows;
    for (int64_t k = first; k < smaller(chosen->count, first + round->slice_rows); k++) {
        for (int c = 0; c < chosen->table->column_count; c++) {
            to = format_cell(to, chosen, c, row_at(chosen, k));
            if (chosen->separator)
                *to++ = (char)(c + 1 < chosen->table->column_count ? chosen->separator : '\n');
        }
    }
    round->lengths[slice] = (size_t)(to - start);
}

static size_t longest_row(const struct table_rows *chosen)
{
    size_t bytes = 0;
    const weft_ids *ids = chosen->ids;
    for (int c = 0; c < chosen->table->column_count; c++) {
        const weft_column *column = &chosen->table->columns[c];
        int64_t chars = chosen->separator ? MAX_VALUE_CHARS : (int64_t)sizeof(double);
        for (int64_t k = 0; column->texts && k < chosen->count; k++)
            chars = larger(chars, most_text_chars(column_text(column, row_at(chosen, k))));
        for (int64_t k = 0; holds_vertices(chosen, c) && ids && ids->chars && k < ids->count; k++)
            chars = larger(chars, most_text_chars(ids_name(ids, k)));
        bytes += (size_t)chars + 1;
    }
    return bytes;
}

GrB_Info write_rows(weft_output *output, const struct text *header, const struct table_rows *chosen)
{
    GrB_Info info;
    size_t row_bytes = longest_row(chosen);
    struct round round = {chosen,
                          .slice_rows = divide_up(SLICE_BYTES, larger(1, (int64_t)row_bytes))};
    round.slice_bytes = (size_t)round.slice_rows * row_bytes;
    int64_t slices = smaller(ROUND_SLICES, divide_up(chosen->count, round.slice_rows));
    int threads = threads_for((int64_t)bytes_for(chosen->count, row_bytes) / BYTES_PER_WORK);
    round.bytes = memory_new(bytes_for(slices, round.slice_bytes));
    TRY(round.bytes ? output_text(output, header) : GrB_OUT_OF_MEMORY);
    for (; round.first < chosen->count; round.first += slices * round.slice_rows) {
        run_tasks(format_slice, &round, slices, threads);
        for (int64_t k = 0; k < slices; k++)
            TRY(output_write(output, round.bytes + (size_t)k * round.slice_bytes,
                             round.lengths[k]));
    }
done:
    memory_free(round.bytes);
    return info;
}
