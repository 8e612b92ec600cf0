/* The rows that follow a header, as text or as bytes. Memory follows what the file holds, never
 * what its header claims. */
#include "io/table/table.h"

GrB_Info take_header_line(struct text_input *input, struct span *line)
{
    if (!memchr(input->rest.at, '\n', span_length(input->rest)))
        return text_refuse(input, 0, "the header is cut short, or is over the limit of 1 MiB");
    *line = take_line(&input->rest);
    input->line++;
    if (memchr(line->at, '\0', span_length(*line)))
        return text_refuse(input, input->line, "there is a NUL byte in the header");
    return GrB_SUCCESS;
}

GrB_Info start_body(struct text_input *input, bool binary)
{
    bool opened_as_text = input->blocks[0];
    if (binary == opened_as_text)
        return text_refuse(input, 0,
                           "the header does not agree with the file on whether it is binary; was "
                           "it saved by a text editor?");
    if (binary)
        input->stream.unread.at = input->rest.at;
    return GrB_SUCCESS;
}

static GrB_Info refuse_short(const struct text_input *input, const struct element *element,
                             int64_t rows)
{
    if (input->stream.problem)
        return text_refuse(input, 0, "%s", input->stream.problem);
    return text_refuse(input, 0,
                       "the header promises %lld %s but the file holds %lld; is it cut short?",
                       (long long)element->rows, element->name, (long long)rows);
}

/* Text */

struct text_rows {
    table_storage *table;
    const struct element *element;
};

/* Microsoft's C library prints 1.#QNAN, -1.#IND, -nan(ind) and 1.#INF, perhaps with zeros after. */
static struct span without_windows_habits(struct span word)
{
    struct span rest = {word.at + (*word.at == '-'), word.end};
    if (span_begins_with(rest, "1.#INF"))
        return span_of(*word.at == '-' ? "-inf" : "inf");
    bool is_nan = span_begins_with(rest, "1.#QNA") || span_begins_with(rest, "1.#SNA") ||
                  span_begins_with(rest, "1.#IND") || span_begins_with(rest, "nan(");
    return is_nan ? span_of("nan") : word;
}

bool parse_property_value(struct span word, const struct property *property, char *value)
{
    struct decimal number;
    uint64_t aligned;
    const struct type *type = property->type;
    if (!parse_decimal(word, '.', &number) &&
        !parse_decimal(without_windows_habits(word), '.', &number) &&
        (may_be_thousands(word, ',') || !parse_decimal(word, ',', &number)))
        return fail(false, "%s is not a number", excerpt(word).chars);
    /* A colour's bits are written as a whole number, even where its type says float. */
    if (property->kind == PROPERTY_COLOUR && number.kind == DECIMAL_FINITE && !number.exponent &&
        !number.negative)
        type = &built_in_types[TYPE_UINT32];
    if (!decimal_to_value(&number, type, &aligned))
        return fail(false, "%s does not fit its type, %s", excerpt(word).chars, type_name(type));
    memcpy(value, &aligned, type->size);
    return true;
}

static bool parse_property(const struct text_rows *rows, const struct property *property,
                           struct span *line, char *record)
{
    int64_t count = property->count;
    if (property->kind == PROPERTY_LIST && !parse_count(take_word(line), &count))
        return fail(false, "a list of the %s has no length; does the header count them right?",
                    rows->element->name);
    for (int64_t k = 0; k < count; k++) {
        struct span word = take_word(line);
        if (span_is_empty(word))
            return fail(false, "the line has fewer values than the header gives the %s",
                        rows->element->name);
        if (rows->table && property->kind < PROPERTY_PADDING &&
            !parse_property_value(word, property,
                                  record + property->offset + (size_t)k * property->type->size))
            return false;
    }
    return true;
}

static int parse_row(void *context, struct span line, void *record)
{
    const struct text_rows *rows = context;
    const struct schema *schema = &rows->element->schema;
    if (is_blank_line(line))
        return 0;
    for (int p = 0; p < schema->count; p++)
        if (!parse_property(rows, &schema->properties[p], &line, record))
            return LINE_REFUSED;
    if (!is_blank_line(line))
        return fail(LINE_REFUSED, "the line has more values than the header gives the %s",
                    rows->element->name);
    return 1;
}

GrB_Info append_records(void *store, const struct harvest *harvest)
{
    table_storage *table = store;
    size_t size = table->schema.record_size;
    CHECK(table_reserve(table, table->rows + harvest->count));
    for (const struct batch *batch = harvest->batches; batch < harvest->batches + BATCHES; batch++)
        memcpy(table->records + bytes_for(table->rows + batch->first, size), batch->records,
               bytes_for(batch->count, size));
    table->rows += harvest->count;
    return GrB_SUCCESS;
}

GrB_Info read_text_rows(table_storage *table, struct text_input *input,
                        const struct element *element)
{
    if (element->rows == 0 || element->schema.count == 0)
        return GrB_SUCCESS;
    struct record_parser parser = {parse_row,
                                   &(struct text_rows){table, element},
                                   table ? append_records : NULL,
                                   table,
                                   .record_size = table ? element->schema.record_size : 1,
                                   .least_line_bytes = 2 * element->schema.value_count,
                                   .most_lines = element->rows};
    int64_t lines;
    CHECK(parse_records(input, &parser, &lines));
    return lines == element->rows ? GrB_SUCCESS : refuse_short(input, element, lines);
}

GrB_Info check_text_ends(struct text_input *input)
{
    struct span line;
    GrB_Info info;
    while ((info = text_next_line(input, &line)) == GrB_SUCCESS) {
        struct span word = take_word(&line);
        if (!span_is_empty(word) && !span_is(word, "\032"))
            return text_refuse(input, input->line, "the file holds more than its header promises");
    }
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

/* Bytes */

static bool has_more(struct stream *stream)
{
    return !span_is_empty(stream->unread) ||
           (stream_peek(stream) == GrB_SUCCESS && !span_is_empty(stream->unread));
}

/* Returns how many it took. A NULL `to` drops them. */
static size_t take_bytes(struct stream *stream, char *to, size_t bytes)
{
    size_t taken = 0;
    while (taken < bytes && has_more(stream)) {
        size_t held = span_length(stream->unread);
        size_t step = held < bytes - taken ? held : bytes - taken;
        if (to)
            memcpy(to + taken, stream->unread.at, step);
        stream->unread.at += step;
        taken += step;
    }
    return taken;
}

GrB_Info read_bytes(table_storage *table, struct text_input *input, size_t bytes, size_t *got)
{
    GrB_Info info = stream_load(&input->stream, bytes, &table->records, got);
    table->capacity = *got;
    return info;
}

void swap_bytes(table_storage *table, const struct property *property, bool big_endian)
{
    size_t size = property->type->size;
    size_t bytes = property_bytes(property);
    size_t first = property->offset * (table->by_property ? (size_t)table->rows : 1);
    size_t stride = table->by_property ? bytes : table->schema.record_size;
    for (int64_t row = 0; is_foreign(big_endian) && row < table->rows; row++)
        for (size_t at = 0; at < bytes; at += size)
            reverse_bytes(table->records + first + (size_t)row * stride + at, size);
}

static bool skip_list(struct stream *stream, const struct property *list, bool big_endian)
{
    _Alignas(uint64_t) char bytes[sizeof(uint64_t)];
    int64_t length;
    size_t size = list->length_type->size;
    if (take_bytes(stream, bytes, size) < size)
        return false;
    if (is_foreign(big_endian))
        reverse_bytes(bytes, size);
    cast_value(&length, &built_in_types[TYPE_INT64], bytes, list->length_type);
    size_t skipped = bytes_for(length, list->type->size);
    return length >= 0 && take_bytes(stream, NULL, skipped) == skipped;
}

static GrB_Info read_rows_with_lists(table_storage *table, struct stream *stream,
                                     const struct element *element, bool big_endian, int64_t *rows)
{
    const struct schema *schema = &element->schema;
    for (*rows = 0; *rows < element->rows; ++*rows) {
        if (table)
            CHECK(table_reserve(table, *rows + 1));
        char *record = table ? table->records + bytes_for(*rows, schema->record_size) : NULL;
        for (int p = 0; p < schema->count; p++) {
            const struct property *property = &schema->properties[p];
            size_t bytes = property_bytes(property);
            if (property->kind == PROPERTY_LIST
                    ? !skip_list(stream, property, big_endian)
                    : take_bytes(stream, record ? record + property->offset : NULL, bytes) < bytes)
                return GrB_SUCCESS;
        }
    }
    return GrB_SUCCESS;
}

GrB_Info read_binary_rows(table_storage *table, struct text_input *input,
                          const struct element *element, bool big_endian)
{
    const struct schema *schema = &element->schema;
    int64_t rows = element->rows;
    if (schema->has_lists) {
        CHECK(read_rows_with_lists(table, &input->stream, element, big_endian, &rows));
    } else if (schema->record_size) {
        size_t bytes = bytes_for(rows, schema->record_size);
        if (table)
            CHECK(read_bytes(table, input, bytes, &bytes));
        else
            bytes = take_bytes(&input->stream, NULL, bytes);
        rows = (int64_t)(bytes / schema->record_size);
    }
    if (rows < element->rows)
        return refuse_short(input, element, rows);
    if (table)
        table->rows = rows;
    for (int p = 0; table && p < schema->count; p++)
        swap_bytes(table, &schema->properties[p], big_endian);
    return GrB_SUCCESS;
}

/* Reading to the end also has gzip's checksum checked. */
GrB_Info check_binary_ends(struct text_input *input)
{
    struct stream *stream = &input->stream;
    for (; has_more(stream); stream->unread.at = stream->unread.end)
        for (const char *at = stream->unread.at; at < stream->unread.end; at++)
            if (*at && *at != '\n' && !is_blank(*at))
                return text_refuse(input, 0, "the file holds more than its header promises");
    return stream->problem ? text_refuse(input, 0, "%s", stream->problem) : GrB_SUCCESS;
}
