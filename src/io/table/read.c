/* Choosing a reader for a cloud or a table. */
#include "io/table/table.h"

#include "api/entry.h"
#include "base/memory.h"
#include "io/generators.h"

/* These formats begin with the coordinates, though they name no columns. */
bool is_named_xyz(const char *path)
{
    return has_ending(path, ".xyz") || has_ending(path, ".pts") || has_ending(path, ".xyzn") ||
           has_ending(path, ".xyzrgb");
}

static GrB_Info read_file(table_storage *table, const char *path, const struct file_format **format,
                          const weft_table_options *options)
{
    struct text_input input;
    GrB_Info info = open_source(&input, path, format);
    if (info == GrB_SUCCESS)
        info = (*format)->load ? read_saved_table(table, &input, (*format)->load)
               : (*format)->read_table
                   ? (*format)->read_table(table, &input, options)
                   : text_refuse(&input, 0, "the file is %s: a graph, and not a cloud or a table",
                                 (*format)->name);
    text_close(&input);
    return info;
}

GrB_Info check_table_arguments(const void *result, const char *source,
                               const weft_table_options *options)
{
    CHECK(check_pointer(result, "the result"));
    CHECK(check_pointer(source, "the source"));
    if (options->format > WEFT_TABLE_MATRIX || options->header > WEFT_HEADER_ABSENT)
        return fail(GrB_INVALID_VALUE, "the options' format or header is not one of the choices");
    if (options->separator && options->separator == options->decimal_mark)
        return fail(GrB_INVALID_VALUE, "the separator cannot be the decimal mark too");
    return check_marks(options->separator, options->decimal_mark);
}

static GrB_Info read_table(weft_table *result, const char *source,
                           const weft_table_options *options)
{
    CHECK(check_table_arguments(result, source, options));
    if (!options->format && is_recipe(source))
        return fail(GrB_INVALID_VALUE,
                    "%s makes a graph; for points, try blobs:10000 or uniform:10000", source);
    bool generated =
        options->format ? options->format == WEFT_TABLE_GENERATOR : is_table_recipe(source);
    const struct file_format *format = table_format(options->format);
    table_storage *table = memory_new_zeroed(sizeof *table);
    if (!table)
        return GrB_OUT_OF_MEMORY;
    GrB_Info info = generated ? generate_table(table, source, options->seed)
                              : read_file(table, source, &format, options);
    if (info == GrB_SUCCESS)
        info = table_publish(result, table, generated ? WEFT_TABLE_GENERATOR : format->as_table);
    if (info == GrB_SUCCESS)
        result->format_name = generated ? "generated" : format->name;
    else
        table_free(table);
    return info;
}

GrB_Info weft_table_read(weft_table *table, const char *source, const weft_table_options *options)
{
    return ENTER(NULL, read_table(table, source, options ? options : &(weft_table_options){0}));
}

/* It leaves the latest message alone, since it is often called on the way out of a failure. */
GrB_Info weft_table_free(weft_table *table)
{
    if (table) {
        table_free(table->storage);
        *table = (weft_table){0};
    }
    return GrB_SUCCESS;
}
