/* PLY. The vertices are kept; other elements, and lists, are checked and passed over. */
#include "io/table/table.h"

#include "base/memory.h"

#include <stdio.h>

enum { MAX_ELEMENTS = 64 };

enum encoding { ASCII, LITTLE, BIG, ENCODINGS };

static const char *const encodings[] = {"ascii", "binary_little_endian", "binary_big_endian"};

struct header {
    enum encoding encoding;
    struct element elements[MAX_ELEMENTS];
    char names[MAX_ELEMENTS][80];
    int count;
    int vertices; /* which element, or -1 */
};

bool is_ply(struct span head)
{
    const char *end = memchr(head.at, '\n', span_length(head));
    struct span line = {head.at, end ? end : head.end};
    return span_is(take_word(&line), "ply") && is_blank_line(line);
}

const char *const ply_type_names[TYPE_FC32] = {"uchar", "char",  "uchar",  "short", "ushort", "int",
                                               "uint",  "int64", "uint64", "float", "double"};

static GrB_Info parse_type(const struct type **type, struct span word)
{
    /* bool is not in the specification, but some programs write it, as a byte. */
    static const char *const sized[TYPE_FC32] = {"bool",   "int8",    "uint8",  "int16",
                                                 "uint16", "int32",   "uint32", "int64",
                                                 "uint64", "float32", "float64"};
    int64_t code =
        smaller(find_word(word, ply_type_names, TYPE_FC32), find_word(word, sized, TYPE_FC32));
    *type = &built_in_types[code == TYPE_BOOL ? TYPE_UINT8 : code];
    if (code < TYPE_FC32)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "%s is not one of PLY's types", excerpt(word).chars);
}

static GrB_Info parse_format(struct header *header, table_storage *table, struct span word)
{
    header->encoding = (enum encoding)find_word(word, encodings, ENCODINGS);
    if (header->encoding == ENCODINGS)
        return fail(GrB_INVALID_VALUE, "the format %s is not %s, %s or %s", excerpt(word).chars,
                    encodings[ASCII], encodings[LITTLE], encodings[BIG]);
    table->encoding = encodings[header->encoding];
    return GrB_SUCCESS;
}

static GrB_Info parse_element(struct header *header, struct span line)
{
    if (header->count == MAX_ELEMENTS)
        return fail(GrB_INVALID_VALUE, "there are more than the limit of %d elements",
                    MAX_ELEMENTS);
    struct span name = take_word(&line);
    struct span count = take_word(&line);
    struct element *element = &header->elements[header->count];
    if (!parse_count(count, &element->rows) || !is_blank_line(line))
        return fail(GrB_INVALID_VALUE, "the count of an element must be a whole number, not %s",
                    excerpt((struct span){count.at, line.end}).chars);
    snprintf(header->names[header->count], sizeof *header->names, "%s elements",
             excerpt(name).chars);
    element->name = header->names[header->count];
    if (span_is(name, "vertex")) {
        if (header->vertices >= 0)
            return fail(GrB_INVALID_VALUE, "there is a second element named vertex");
        header->vertices = header->count;
        element->name = "vertices";
    }
    header->count++;
    return GrB_SUCCESS;
}

static GrB_Info parse_property(struct header *header, table_storage *table, struct span line)
{
    if (header->count == 0)
        return fail(GrB_INVALID_VALUE, "a property comes before any element");
    struct property property = {0};
    struct span word = take_word(&line);
    if (span_is(word, "list")) {
        property.kind = PROPERTY_LIST;
        CHECK(parse_type(&property.length_type, take_word(&line)));
        word = take_word(&line);
    }
    CHECK(parse_type(&property.type, word));
    skip_blanks(&line);
    while (!span_is_empty(line) && is_blank(line.end[-1]))
        line.end--;
    if (span_is_empty(line))
        return fail(GrB_INVALID_VALUE, "the property has no name");
    return schema_add(&header->elements[header->count - 1].schema, table, property,
                      (struct field){.text = line});
}

static GrB_Info parse_line(struct header *header, table_storage *table, struct span word,
                           struct span line)
{
    if (span_is(word, "format"))
        return parse_format(header, table, take_word(&line));
    if (span_is(word, "element"))
        return parse_element(header, line);
    if (span_is(word, "property"))
        return parse_property(header, table, line);
    if (span_is_empty(word) || span_is(word, "ply") || span_begins_with(word, "comment") ||
        span_is(word, "obj_info"))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "%s is not a word of a PLY header; is end_header missing?",
                excerpt(word).chars);
}

static GrB_Info read_header(struct header *header, table_storage *table, struct text_input *input)
{
    for (;;) {
        struct span line;
        CHECK(take_header_line(input, &line));
        struct span word = take_word(&line);
        if (span_is(word, "end_header"))
            break;
        CHECK(blame_line(input, input->line, parse_line(header, table, word, line)));
    }
    if (header->encoding == ENCODINGS)
        return text_refuse(input, 0, "the header has no format line");
    if (header->vertices < 0 || header->elements[header->vertices].schema.record_size == 0)
        return text_refuse(input, 0, "the header has no vertex element with coordinates");
    return GrB_SUCCESS;
}

static GrB_Info read_elements(const struct header *header, table_storage *table,
                              struct text_input *input)
{
    bool ascii = header->encoding == ASCII;
    CHECK(start_body(input, !ascii));
    for (int k = 0; k < header->count; k++) {
        table_storage *kept = k == header->vertices ? table : NULL;
        const struct element *element = &header->elements[k];
        CHECK(ascii ? read_text_rows(kept, input, element)
                    : read_binary_rows(kept, input, element, header->encoding == BIG));
    }
    return ascii ? check_text_ends(input) : check_binary_ends(input);
}

GrB_Info read_ply(table_storage *table, struct text_input *input, const weft_table_options *options)
{
    (void)options;
    struct header header = {.encoding = ENCODINGS, .vertices = -1};
    GrB_Info info = read_header(&header, table, input);
    if (header.vertices >= 0)
        table->schema = header.elements[header.vertices].schema;
    if (info == GrB_SUCCESS)
        info = read_elements(&header, table, input);
    for (int k = 0; k < header.count; k++)
        if (k != header.vertices)
            memory_free(header.elements[k].schema.properties);
    return info;
}
