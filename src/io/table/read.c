/* Choosing a reader for a cloud or a table. */
#include "io/table/table.h"

#include "api/entry.h"
#include "base/memory.h"
#include "io/generators.h"
#include "io/market/market.h"
#include "io/table/delimited.h"

#include <math.h>
#include <sys/stat.h>

/* Edge lists seldom have this many numbers on a line. */
enum { MANY_NUMERIC_COLUMNS = 5, GUESS_LINES = 20 };

static weft_table_format format_by_name(const char *path)
{
    return has_ending(path, ".ply")   ? WEFT_TABLE_PLY
           : has_ending(path, ".pcd") ? WEFT_TABLE_PCD
           : has_ending(path, ".npy") ? WEFT_TABLE_NPY
           : has_ending(path, ".bin") ? WEFT_TABLE_KITTI
                                      : WEFT_TABLE_AUTO;
}

static weft_table_format format_by_content(struct span head)
{
    return is_npy(head)   ? WEFT_TABLE_NPY
           : is_ply(head) ? WEFT_TABLE_PLY
           : is_pcd(head) ? WEFT_TABLE_PCD
                          : WEFT_TABLE_AUTO;
}

/* By PLY's "format" line or PCD's "DATA" line. */
static bool declares_binary(struct span head)
{
    while (memchr(head.at, '\n', span_length(head))) {
        struct span line = take_line(&head);
        struct span word = take_word(&line);
        if (span_is(word, "format") || span_is(word, "DATA"))
            return span_begins_with(take_word(&line), "binary");
    }
    return false;
}

/* Leaves the file's first lines or bytes in input->rest. Text is decoded before it is judged. */
static GrB_Info open_table(struct text_input *input, const char *path, weft_table_format *format)
{
    struct stream *stream = &input->stream;
    *input = (struct text_input){0};
    CHECK(stream_open(stream, path));
    CHECK(stream_peek(stream, MAX_HEADER_BYTES));
    if (stream->problem || span_is_empty(stream->unread))
        return text_refuse(input, 0, "%s", stream->problem ? stream->problem : "the file is empty");
    struct span head = stream->unread;
    if (span_begins_with(head, "\xef\xbb\xbf"))
        head.at += 3;
    weft_table_format found = *format ? *format : format_by_content(head);
    found = found ? found : format_by_name(path);
    bool has_header = found == WEFT_TABLE_PLY || found == WEFT_TABLE_PCD;
    if (has_header ? declares_binary(head) : found > WEFT_TABLE_TEXT) {
        input->rest = head;
    } else {
        CHECK(text_start(input));
        found = found ? found : format_by_content(input->rest);
    }
    *format = found ? found : WEFT_TABLE_TEXT;
    return GrB_SUCCESS;
}

/* A Velodyne scan has no header: only x, y, z and intensity, as little-endian floats. */
static GrB_Info read_kitti(table_storage *table, struct text_input *input, const char *path)
{
    static const char *const names[] = {"x", "y", "z", "intensity", "ring"};
    size_t count = has_ending(path, ".pcd.bin") ? 5 : 4; /* as nuScenes names and writes them */
    size_t bytes;
    for (size_t k = 0; k < count; k++)
        CHECK(table_add(table, PROPERTY_NUMBER, TYPE_FP32, names[k]));
    CHECK(read_bytes(table, input, SIZE_MAX, &bytes));
    if (bytes % table->schema.record_size)
        return text_refuse(input, 0,
                           "the file has %zu bytes, but a point of a KITTI scan has %zu; is it cut "
                           "short?",
                           bytes, table->schema.record_size);
    table->rows = (int64_t)(bytes / table->schema.record_size);
    table->encoding = "binary";
    for (size_t k = 0; k < count; k++)
        swap_bytes(table, &table->schema.properties[k], false);
    return GrB_SUCCESS;
}

/* These formats begin with the coordinates, though they name no columns. */
static bool is_named_xyz(const char *path)
{
    return has_ending(path, ".xyz") || has_ending(path, ".pts") || has_ending(path, ".xyzn") ||
           has_ending(path, ".xyzrgb");
}

static GrB_Info read_text(table_storage *table, struct text_input *input, const char *path,
                          const weft_table_options *options)
{
    if (has_market_banner(input))
        return text_refuse(input, 0, "the file is Matrix Market, and not a cloud or a table");
    CHECK(read_delimited(table, input, options));
    struct property *properties = table->schema.properties;
    if (!is_named_xyz(path) || table->schema.count < 3 || *table_text(table, properties[1].name))
        return GrB_SUCCESS;
    for (int k = 0; k < 3; k++)
        CHECK(table_add_text(table, (struct field){.text = {&"xyz"[k], &"xyz"[k + 1]}},
                             &properties[k].name));
    return GrB_SUCCESS;
}

static GrB_Info read_file(table_storage *table, const char *path, weft_table_format *format,
                          const weft_table_options *options)
{
    struct text_input input;
    GrB_Info info = open_table(&input, path, format);
    if (info == GrB_SUCCESS)
        info = *format == WEFT_TABLE_PLY     ? read_ply(table, &input)
               : *format == WEFT_TABLE_PCD   ? read_pcd(table, &input)
               : *format == WEFT_TABLE_NPY   ? read_npy(table, &input)
               : *format == WEFT_TABLE_KITTI ? read_kitti(table, &input, path)
                                             : read_text(table, &input, path, options);
    text_close(&input);
    return info;
}

static GrB_Info check_arguments(const void *result, const char *source,
                                const weft_table_options *options)
{
    CHECK(check_pointer(result, "the result"));
    CHECK(check_pointer(source, "the source"));
    if (options->format > WEFT_TABLE_GENERATOR || options->header > WEFT_HEADER_ABSENT)
        return fail(GrB_INVALID_VALUE, "the options' format or header is not one of the choices");
    if (options->separator && options->separator == options->decimal_mark)
        return fail(GrB_INVALID_VALUE, "the separator cannot be the decimal mark too");
    return check_marks(options->separator, options->decimal_mark);
}

static GrB_Info read_table(weft_table *result, const char *source,
                           const weft_table_options *options)
{
    CHECK(check_arguments(result, source, options));
    weft_table_format format = options->format;
    if (!format && is_recipe(source))
        return fail(GrB_INVALID_VALUE,
                    "%s makes a graph; for points, try blobs:10000 or uniform:10000", source);
    if (!format && is_table_recipe(source))
        format = WEFT_TABLE_GENERATOR;
    table_storage *table = memory_new_zeroed(sizeof *table);
    if (!table)
        return GrB_OUT_OF_MEMORY;
    GrB_Info info = format == WEFT_TABLE_GENERATOR ? generate_table(table, source, options->seed)
                                                   : read_file(table, source, &format, options);
    if (info == GrB_SUCCESS)
        info = table_publish(result, table, format);
    if (info != GrB_SUCCESS)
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

/* Ids are never fractions. */
static bool opens_with_fractions(const struct table_layout *layout, struct span lines)
{
    int balance = 0;
    for (int k = 0; k < GUESS_LINES && !span_is_empty(lines); k++) {
        struct span line = take_line(&lines);
        struct field field;
        double value;
        bool fraction = false;
        for (int n = 0; n < 2 && line.at && take_field(&line, layout->separator, &field); n++)
            fraction |= parse_cell(field.text, layout->decimal_mark, &value) == CELL_NUMBER &&
                        value != floor(value);
        balance += fraction ? 1 : -1;
    }
    return balance > 0;
}

static bool looks_like_table(struct text_input *input, const weft_table_options *options)
{
    struct table_layout layout;
    table_storage *table = memory_new_zeroed(sizeof *table);
    bool is_table = table && find_table_layout(&layout, table, input, options) == GrB_SUCCESS;
    int numeric = 0;
    int axes = 0;
    for (int k = 0; is_table && k < layout.width; k++) {
        const struct property *property = &table->schema.properties[k];
        struct span name = span_of(table_text(table, property->name));
        numeric += property->kind == PROPERTY_NUMBER;
        axes += span_is(name, "x") || span_is(name, "y") || span_is(name, "z");
        is_table = !span_is(name, "source") && !span_is(name, "src") && !span_is(name, "from");
    }
    table_free(table);
    return is_table && (axes >= 3 || numeric >= MANY_NUMERIC_COLUMNS ||
                        opens_with_fractions(&layout, input->rest));
}

/* A file that cannot be read is left for its reader to refuse. */
static GrB_Info guess(bool *is_table, const char *source, const weft_table_options *options)
{
    struct stat facts;
    CHECK(check_arguments(is_table, source, options));
    *is_table = options->format || is_table_recipe(source) || format_by_name(source) ||
                is_named_xyz(source);
    if (*is_table || is_recipe(source) || has_ending(source, ".mtx") ||
        has_ending(source, ".edges") || stat(source, &facts) != 0 || !S_ISREG(facts.st_mode))
        return GrB_SUCCESS;
    struct text_input input;
    weft_table_format format = WEFT_TABLE_AUTO;
    GrB_Info info = open_table(&input, source, &format);
    *is_table =
        info == GrB_SUCCESS && (format != WEFT_TABLE_TEXT ||
                                (!has_market_banner(&input) && looks_like_table(&input, options)));
    text_close(&input);
    return info == GrB_OUT_OF_MEMORY ? info : GrB_SUCCESS;
}

GrB_Info weft_source_is_table(bool *is_table, const char *source, const weft_table_options *options)
{
    return ENTER(NULL, guess(is_table, source, options ? options : &(weft_table_options){0}));
}
