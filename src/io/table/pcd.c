/* The Point Cloud Library's PCD: text, binary, or binary by property and compressed with LZF. */
#include "io/table/table.h"

#include "base/memory.h"
#include "io/numpy/array.h"

enum key { FIELDS, SIZE, TYPE, COUNT, WIDTH, HEIGHT, POINTS, VERSION, VIEWPOINT, DATA, KEYS };

static const char *const keys[] = {"FIELDS", "SIZE",   "TYPE",    "COUNT",     "WIDTH",
                                   "HEIGHT", "POINTS", "VERSION", "VIEWPOINT", "DATA"};

/* LZF's longest copy is of 264 bytes, and takes 3. */
enum { LZF_MOST_EXPANSION = 88 };

bool is_pcd(struct span head)
{
    while (memchr(head.at, '\n', span_length(head))) {
        struct span line = take_line(&head);
        struct span word = take_word(&line);
        if (span_is(word, "#") && span_is(take_word(&line), ".PCD"))
            return true;
        if (!span_is_empty(word) && *word.at != '#')
            return spans_match(word, span_of("VERSION")) || spans_match(word, span_of("FIELDS"));
    }
    return false;
}

/* Each key's values; `at` is NULL if it is absent. */
static GrB_Info read_header(struct span values[KEYS], struct text_input *input)
{
    while (!values[DATA].at) {
        struct span line;
        CHECK(take_header_line(input, &line));
        struct span word = take_word(&line);
        if (span_is_empty(word) || *word.at == '#')
            continue;
        int key = span_is(word, "COLUMNS") ? FIELDS : find_word(word, keys, KEYS);
        if (key == KEYS)
            return text_refuse(input, input->line,
                               "%s is not a word of a PCD header; is the DATA line missing?",
                               excerpt(word).chars);
        values[key] = line;
    }
    return GrB_SUCCESS;
}

static struct span take_value(struct span values[KEYS], enum key key, const char *otherwise)
{
    return values[key].at ? take_word(&values[key]) : span_of(otherwise);
}

static GrB_Info add_field(table_storage *table, struct span values[KEYS], struct span name)
{
    int64_t size;
    int64_t count;
    struct span letter = take_value(values, TYPE, "F");
    if (!parse_count(take_value(values, SIZE, "4"), &size) ||
        !parse_count(take_value(values, COUNT, "1"), &count) || span_length(letter) != 1)
        return fail(GrB_INVALID_VALUE, "the field %s lacks a SIZE, a TYPE or a COUNT",
                    excerpt(name).chars);
    struct property property = {.type = type_of_letter(*letter.at, size),
                                .count = (int)smaller(count, MAX_COLUMNS + 1)};
    if (!property.type || !strchr("IUFiuf", *letter.at))
        return fail(GrB_INVALID_VALUE,
                    "the field %s has the TYPE %s and the SIZE %lld, which no "
                    "number has",
                    excerpt(name).chars, excerpt(letter).chars, (long long)size);
    if (span_is(name, "_"))
        property.kind = PROPERTY_PADDING;
    if ((span_is(name, "rgb") || span_is(name, "rgba")) && size == 4 && count == 1)
        property.kind = PROPERTY_COLOUR;
    return count ? schema_add(&table->schema, table, property, (struct field){.text = name})
                 : GrB_SUCCESS;
}

static GrB_Info describe_points(struct element *points, table_storage *table,
                                struct span values[KEYS])
{
    for (struct span name; !span_is_empty(name = take_value(values, FIELDS, ""));)
        CHECK(add_field(table, values, name));
    if (table->schema.count == 0)
        return fail(GrB_INVALID_VALUE, "the header names no FIELDS");
    for (enum key key = SIZE; key <= COUNT; key++)
        if (!span_is_empty(take_value(values, key, "")))
            return fail(GrB_INVALID_VALUE, "%s has more values than there are FIELDS", keys[key]);

    int64_t counts[KEYS] = {[HEIGHT] = 1};
    for (enum key key = WIDTH; key <= POINTS; key++)
        if (values[key].at && !parse_count(take_word(&values[key]), &counts[key]))
            return fail(GrB_INVALID_VALUE, "%s must be a whole number", keys[key]);
    if (!values[WIDTH].at && !values[POINTS].at)
        return fail(GrB_INVALID_VALUE, "the header has neither POINTS nor WIDTH");
    int64_t area = saturating_product(counts[WIDTH], counts[HEIGHT]);
    if (values[WIDTH].at && values[POINTS].at && area != counts[POINTS])
        return fail(GrB_INVALID_VALUE, "POINTS is %lld, but WIDTH times HEIGHT is %lld",
                    (long long)counts[POINTS], (long long)area);
    *points = (struct element){"points", values[POINTS].at ? counts[POINTS] : area, table->schema};
    return GrB_SUCCESS;
}

/* A control byte starts up to 32 literal bytes, or a copy of earlier output, which it may overlap.
 */
static bool expand_lzf(char *to, size_t size, const unsigned char *at, const unsigned char *end)
{
    size_t made = 0;
    while (at < end) {
        size_t control = *at++;
        size_t length = control >> 5;
        if (length == 0) {
            if (control >= (size_t)(end - at) || control >= size - made)
                return false;
            memcpy(to + made, at, control + 1);
            made += control + 1;
            at += control + 1;
            continue;
        }
        if (end - at < 1 + (length == 7))
            return false;
        length += 2 + (length == 7 ? *at++ : 0U);
        size_t back = ((control & 31) << 8 | *at++) + 1;
        if (back > made || length > size - made)
            return false;
        for (; length > 0; length--, made++)
            to[made] = to[made - back];
    }
    return made == size;
}

/* Padding is left out of compressed data. */
static void drop_padding(struct schema *schema)
{
    schema->record_size = 0;
    for (int p = 0; p < schema->count; p++) {
        struct property *property = &schema->properties[p];
        property->count *= property->kind != PROPERTY_PADDING;
        property->offset = schema->record_size;
        schema->record_size += property_bytes(property);
    }
}

static GrB_Info read_compressed(table_storage *table, struct text_input *input, int64_t points)
{
    unsigned char sizes[8];
    size_t got = stream_read(&input->stream, sizes, sizeof sizes);
    if (got < sizeof sizes)
        return points ? text_refuse(input, 0, "the compressed data is cut short") : GrB_SUCCESS;
    size_t packed = little_endian(sizes, 4);
    size_t size = little_endian(sizes + 4, 4);
    if (size != bytes_for(points, table->schema.record_size))
        drop_padding(&table->schema);
    if (size != bytes_for(points, table->schema.record_size) || !table->schema.record_size ||
        size > LZF_MOST_EXPANSION * packed)
        return text_refuse(input, 0,
                           "the header promises %lld points, which %zu compressed bytes that claim "
                           "to expand to %zu cannot hold",
                           (long long)points, packed, size);
    CHECK(read_bytes(table, input, packed, &got));
    if (got < packed)
        return text_refuse(input, 0,
                           "the header promises %zu compressed bytes but the file holds %zu; is it "
                           "cut short?",
                           packed, got);
    unsigned char *source = (unsigned char *)table->records;
    table->records = memory_new(table->capacity = size);
    bool sound =
        table->records && (!packed || expand_lzf(table->records, size, source, source + packed));
    memory_free(source);
    if (!sound)
        return table->records ? text_refuse(input, 0, "the compressed data is damaged")
                              : GrB_OUT_OF_MEMORY;
    table->rows = points;
    table->by_property = true;
    for (int p = 0; p < table->schema.count; p++)
        swap_bytes(table, &table->schema.properties[p], false);
    return GrB_SUCCESS;
}

GrB_Info read_pcd(table_storage *table, struct text_input *input, const weft_table_options *options)
{
    (void)options;
    enum { ASCII, BINARY, COMPRESSED, ENCODINGS };
    static const char *const encodings[] = {"ascii", "binary", "binary_compressed"};
    struct span values[KEYS] = {{0}};
    struct element points = {0};
    CHECK(read_header(values, input));
    CHECK(blame_line(input, 0, describe_points(&points, table, values)));
    struct span word = take_word(&values[DATA]);
    int encoding = find_word(word, encodings, ENCODINGS);
    if (encoding == ENCODINGS)
        return text_refuse(input, input->line,
                           "DATA is %s, and not ascii, binary or binary_compressed",
                           excerpt(word).chars);
    table->encoding = encodings[encoding];
    CHECK(start_body(input, encoding != ASCII));
    CHECK(encoding == ASCII    ? read_text_rows(table, input, &points)
          : encoding == BINARY ? read_binary_rows(table, input, &points, false)
                               : read_compressed(table, input, points.rows));
    return encoding == ASCII ? check_text_ends(input) : check_binary_ends(input);
}
