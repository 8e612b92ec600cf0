/* The banner, the comments and the size line. */
#include "io/market/market.h"

#include "io/text/values.h"

static const char *const type_names[TYPE_USER] = {
    "bool",    "int8_t",   "uint8_t", "int16_t", "uint16_t",      "int32_t",       "uint32_t",
    "int64_t", "uint64_t", "float",   "double",  "float complex", "double complex"};

const char *market_name_of(const struct type *type)
{
    return type_names[type->code];
}

const char *market_field_of(const struct type *type)
{
    return is_complex_type(type) ? "complex" : type->code >= TYPE_FP32 ? "real" : "integer";
}

/* Takes "%%keyword" off a line. Some collections write one percent sign, or a blank after them. */
static bool take_directive(struct span *line, const char *keyword)
{
    struct span rest = *line;
    skip_blanks(&rest);
    if (!span_begins_with(rest, "%"))
        return false;
    while (!span_is_empty(rest) && (is_blank(*rest.at) || *rest.at == '%'))
        rest.at++;
    if (!span_begins_with(rest, keyword))
        return false;
    *line = (struct span){rest.at + strlen(keyword), rest.end};
    return true;
}

static bool is_blank_or_comment(struct span line)
{
    skip_blanks(&line);
    return span_is_empty(line) || *line.at == '%' || *line.at == '#';
}

bool has_market_banner(struct span head)
{
    while (!span_is_empty(head)) {
        struct span line = take_line(&head);
        if (!is_blank_or_comment(line))
            break;
        if (take_directive(&line, "MatrixMarket"))
            return true;
    }
    return false;
}

static bool parse_banner(struct span banner, struct market_header *header)
{
    enum { OBJECT, FORMAT, FIELD, SYMMETRY, WORDS };
    static const char *const words[WORDS][2] = {
        {"object", "matrix"},
        {"format", "coordinate array"},
        {"field", "pattern real double integer unsigned-integer complex"},
        {"symmetry", "general symmetric skew-symmetric hermitian"}};
    static const enum type_code field_types[] = {TYPE_BOOL,  TYPE_FP64,   TYPE_FP64,
                                                 TYPE_INT64, TYPE_UINT64, TYPE_FC64};
    int places[WORDS];
    for (int k = 0; k < WORDS; k++) {
        struct span word = take_word(&banner);
        if ((places[k] = place_in(word, words[k][1])) < 0)
            return fail(false, "the banner gives the %s as %s, which is not one of: %s",
                        words[k][0], excerpt(word).chars, words[k][1]);
    }
    *header = (struct market_header){.array = places[FORMAT] == 1,
                                     .pattern = places[FIELD] == 0,
                                     .type = &built_in_types[field_types[places[FIELD]]],
                                     .symmetry = (enum symmetry)places[SYMMETRY]};
    if (header->pattern && (header->array || header->symmetry == SKEW_SYMMETRIC))
        return fail(false, "a pattern has no values, so it can be neither an array nor skew");
    return true;
}

static bool parse_type_comment(struct span comment, struct market_header *header)
{
    if (!take_directive(&comment, "GraphBLAS") || !span_is(take_word(&comment), "type") ||
        header->pattern)
        return true;
    struct field name;
    if (!take_field(&comment, '%', &name))
        return false;
    int code = find_word(name.text, type_names, TYPE_USER);
    if (code == TYPE_USER ||
        is_complex_type(&built_in_types[code]) != is_complex_type(header->type))
        return fail(false, "%s is not a type for %s values", excerpt(name.text).chars,
                    market_field_of(header->type));
    header->type = &built_in_types[code];
    return true;
}

static int64_t array_length(const struct market_header *header)
{
    int64_t area = saturating_product(header->height, header->width);
    if (header->symmetry == GENERAL || area == INT64_MAX)
        return area;
    return (area - header->height) / 2 + (header->symmetry == SKEW_SYMMETRIC ? 0 : header->height);
}

static bool parse_sizes(struct span line, struct market_header *header)
{
    int64_t sizes[3] = {0};
    struct span rest = line;
    bool sound = true;
    for (int k = 0; sound && k < (header->array ? 2 : 3); k++)
        sound = parse_count(take_word(&rest), &sizes[k]);
    if (!sound || !is_blank_or_comment(rest))
        return fail(false, "%s should be the numbers of %s", excerpt(line).chars,
                    header->array ? "rows and columns" : "rows, columns and entries");
    if (larger(sizes[0], sizes[1]) > (int64_t)GrB_INDEX_MAX + 1)
        return fail(false, "the sizes %s are beyond the limit of 2^60", excerpt(line).chars);
    header->height = sizes[0];
    header->width = sizes[1];
    header->promised = header->array ? array_length(header) : sizes[2];
    if (header->symmetry != GENERAL && header->height != header->width)
        return fail(false, "the matrix is %lld x %lld, but only a square one can have a symmetry",
                    (long long)header->height, (long long)header->width);
    return true;
}

static bool is_comment_of_sizes(struct span line)
{
    int count = 0;
    bool opened = take_directive(&line, "");
    while (opened && parse_count(take_word(&line), &(int64_t){0}))
        count++;
    return count >= 2 && is_blank_line(line);
}

GrB_Info read_market_header(struct text_input *input, struct market_header *header,
                            struct text *notes)
{
    *header = (struct market_header){0};
    while (!header->size_line) {
        struct span line;
        GrB_Info info = text_next_line(input, &line);
        if (info == GrB_NO_VALUE)
            return text_refuse(input, input->line, "the file ends before its %s",
                               header->type ? "size line" : "%%MatrixMarket banner");
        CHECK(info);
        bool sound = true;
        if (!header->type && take_directive(&line, "MatrixMarket")) {
            sound = parse_banner(line, header);
        } else if (span_begins_with(line, NOTE_MARK " ")) {
            text_append(notes, line.at, span_length(line) + 1);
        } else if (is_blank_or_comment(line)) {
            header->has_sizes_in_comment |= is_comment_of_sizes(line);
            sound = !header->type || parse_type_comment(line, header);
        } else if (!header->type) {
            sound = fail(false, "a banner such as \"%%%%MatrixMarket matrix coordinate real "
                                "general\" must come before this line");
        } else {
            sound = parse_sizes(line, header);
            header->size_line = input->line;
        }
        if (!sound)
            return blame_line(input, input->line, GrB_INVALID_VALUE);
    }
    return GrB_SUCCESS;
}
