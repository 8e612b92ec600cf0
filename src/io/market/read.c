/* The lines of data. */
#include "io/market/market.h"

#include "io/assemble.h"
#include "io/shares/shares.h"
#include "io/text/plain_entry.h"
#include "io/text/values.h"
#include "ops/parts.h"

enum { SHORT_LINE_BYTES = 8 };

struct reading {
    struct market_header header;
    struct entry_list list;
    bool plain; /* worth trying the fast way on */
    enum plain_value plain_value;
    atomic_bool saw_side[2]; /* an entry above the diagonal, and one below */
};

static bool at_word_end(struct span line)
{
    return span_is_empty(line) || is_blank(*line.at);
}

static bool take_index(struct span *line, const char *what, int64_t size, uint64_t *index)
{
    skip_blanks(line);
    struct span start = *line;
    if (!take_digits(line, index) || !at_word_end(*line)) {
        struct decimal number;
        *line = start;
        struct span word = take_word(line);
        if (span_is_empty(word))
            return fail(false, "the line ends before the %s", what);
        if (!parse_decimal(word, '.', &number) || number.negative ||
            !decimal_to_whole(&number, index))
            return fail(false, "the %s %s is not a whole number from 1", what, excerpt(word).chars);
    }
    if (*index - 1 >= (uint64_t)size)
        return fail(false, "the %s is %llu, but %ss run from 1 to %lld", what,
                    (unsigned long long)*index, what, (long long)size);
    --*index;
    return true;
}

/* The opposite must fit too, where it stands for the entry across the diagonal. */
static bool take_part(struct span *line, const struct market_header *header, void *part)
{
    struct decimal number;
    skip_blanks(line);
    struct span start = *line;
    if (span_is_empty(start))
        return fail(false, "the line lacks a number: the banner says that values are %s",
                    market_field_of(header->type));
    if (!take_decimal(line, '.', &number) || !at_word_end(*line))
        return fail(false, "the value %s is not a number", excerpt(take_word(&start)).chars);
    if (!decimal_to_value(&number, header->type, part))
        return fail(false, "the value %s does not fit the file's type, %s",
                    excerpt(take_word(&start)).chars, market_name_of(header->type));
    if (header->symmetry != SKEW_SYMMETRIC)
        return true;
    number.negative = !number.negative;
    if (!decimal_to_value(&number, header->type, &(double){0}))
        return fail(false, "the matrix is skew, but the opposite of %s does not fit %s",
                    excerpt(take_word(&start)).chars, market_name_of(header->type));
    return true;
}

static bool take_value(struct span *line, const struct market_header *header, void *value)
{
    return take_part(line, header, value) &&
           (!is_complex_type(header->type) ||
            take_part(line, header, (char *)value + header->type->size / 2));
}

static bool fits_diagonal(const struct market_header *header, const void *value)
{
    if (header->symmetry == SYMMETRIC || header->pattern)
        return true;
    double parts[2];
    cast_value(parts, &built_in_types[TYPE_FC64], value, header->type);
    if (header->symmetry == HERMITIAN)
        return parts[1] == 0 || fail(false, "the diagonal of a Hermitian matrix must be real");
    return (parts[0] == 0 && parts[1] == 0) ||
           fail(false, "the diagonal of a skew-symmetric matrix must be zero");
}

static void apply_in_place(GrB_UnaryOp op, void *value)
{
    ((GxB_unary_function)((const struct op *)op)->function)(value, value);
}

/* Turns A(i, j) into A(j, i). */
static void mirror_value(void *value, const struct market_header *header)
{
    if (header->symmetry == SKEW_SYMMETRIC)
        apply_in_place((GrB_UnaryOp[])OPS_BY_TYPE(AINV)[header->type->code], value);
    if (header->symmetry == HERMITIAN && is_complex_type(header->type))
        apply_in_place(header->type->code == TYPE_FC32 ? GxB_CONJ_FC32 : GxB_CONJ_FC64, value);
}

/* Where the image has the same value, the matrix is mirrored once it is built, which takes half the
 * memory and keeps a list in order. */
static int add_mirror_image(struct reading *reading, struct entry *entry, const void *value)
{
    const struct market_header *header = &reading->header;
    if (entry->indices[0] == entry->indices[1])
        return fits_diagonal(header, value) ? 1 : LINE_REFUSED;
    atomic_bool *saw = &reading->saw_side[entry->indices[0] > entry->indices[1]];
    if (!*saw)
        *saw = true;
    if (reading->list.mirrored)
        return 1;
    mirror_value(add_image(&reading->list, entry)->value, header);
    return 2;
}

static bool parse_any_line(const struct market_header *header, struct span line,
                           struct entry *entry, void *value)
{
    if (!header->array && !(take_index(&line, "row", header->height, &entry->indices[0]) &&
                            take_index(&line, "column", header->width, &entry->indices[1])))
        return false;
    if (!header->pattern && !take_value(&line, header, value))
        return false;
    skip_blanks(&line);
    if (!span_is_empty(line) && *line.at != '%')
        return fail(false, "%s is more than a line of %s %s file holds", excerpt(line).chars,
                    header->array ? "an array" : "a coordinate",
                    header->pattern ? "pattern" : market_field_of(header->type));
    return true;
}

static bool parse_plain_line(const struct reading *reading, struct span line, struct entry *entry,
                             void *value)
{
    uint64_t numbers[2];
    if (!parse_plain_entry(line, ANY_BLANKS, reading->plain_value, numbers, value))
        return false;
    entry->indices[0] = numbers[0] - 1;
    entry->indices[1] = numbers[1] - 1;
    return numbers[0] - 1 < (uint64_t)reading->header.height &&
           numbers[1] - 1 < (uint64_t)reading->header.width;
}

static int parse_line(void *context, struct span line, void *records)
{
    struct reading *reading = context;
    const struct market_header *header = &reading->header;
    struct entry *entry = records;
    uint64_t unkept[2];
    void *value = reading->list.pattern ? unkept : entry->value;
    if (!reading->plain || !parse_plain_line(reading, line, entry, value)) {
        skip_blanks(&line);
        if (span_is_empty(line) || *line.at == '%' || *line.at == '#')
            return 0;
        if (!parse_any_line(header, line, entry, value))
            return LINE_REFUSED;
    }
    return header->array || header->symmetry == GENERAL ? 1
                                                        : add_mirror_image(reading, entry, value);
}

/* An array runs down the columns. With a symmetry, each starts at the diagonal, or just below it if
 * skew. */
static struct matrix unpack_array(struct job *job, const struct object *object, const void *source)
{
    const struct reading *reading = source;
    const struct market_header *header = &reading->header;
    size_t size = header->type->size;
    int64_t height = header->height;
    struct matrix a =
        matrix_new_dense(job, matrix_shape(header->type, header->width, height), FULL);
    char *values = job_write(job, a.values);
    const char *next = reading->list.values;
    for (int64_t j = 0; job_ok(job) && j < header->width; j++) {
        int64_t first = header->symmetry == GENERAL ? 0 : j + (header->symmetry == SKEW_SYMMETRIC);
        char *column = values + (size_t)(j * height) * size;
        size_t bytes = (size_t)(height - first) * size;
        memset(column, 0, (size_t)first * size);
        for (int64_t i = 0; i < smaller(first, j); i++)
            mirror_value(
                memcpy(column + (size_t)i * size, values + (size_t)(i * height + j) * size, size),
                header);
        if (bytes)
            memcpy(column + (size_t)first * size, next, bytes);
        next += bytes;
    }
    return object->by_column ? a : matrix_transpose(job, &a);
}

/* A file that is marked symmetric but lists both halves would have its values doubled. */
static GrB_Info assemble_checked(struct object **object, const struct text_input *input,
                                 struct reading *reading)
{
    struct entry_list *list = &reading->list;
    bool saw_side[2] = {reading->saw_side[0], reading->saw_side[1]};
    CHECK(is_true_of_any_reader(input, &saw_side[0]));
    CHECK(is_true_of_any_reader(input, &saw_side[1]));
    bool may_be_doubled = saw_side[0] && saw_side[1] && !list->pattern;
    int64_t due = list->count;
    int64_t entries;
    for (int64_t k = 0; may_be_doubled && list->mirrored && k < list->count; k++)
        due += entry_list_index(list, 0, k) != entry_list_index(list, 1, k);
    CHECK(sum_over_readers(input, &due));
    CHECK(blame_line(input, 0, assemble(object, list)));
    CHECK(any_object_count(*object, &entries));
    if (!may_be_doubled || entries == due)
        return GrB_SUCCESS;
    return text_refuse(input, reading->header.size_line,
                       "the banner gives a symmetry, but entries lie on both sides of the diagonal "
                       "and some repeat; if the file holds the whole matrix, mark it general");
}

static GrB_Info read_entries(struct saved *saved, struct text_input *input, struct reading *reading,
                             bool ignore_values)
{
    const struct market_header *header = &reading->header;
    struct entry_list *list = &reading->list;
    /* Of an array, a rank must be able to tell where its values belong. */
    input->is_shared &=
        !header->array || (header->symmetry == GENERAL && can_start_anywhere(input));
    bool pattern = header->pattern || (ignore_values && !header->array);
    *list = (struct entry_list){.type = pattern ? &built_in_types[TYPE_BOOL] : header->type,
                                .pattern = pattern,
                                .mirrored = pattern ? header->symmetry != GENERAL
                                                    : header->symmetry == SYMMETRIC,
                                .values_only = header->array,
                                .is_shared = input->is_shared,
                                .wide = larger(header->height, header->width) > UINT32_MAX,
                                .height = header->height,
                                .width = header->width};
    reading->plain_value = header->type->code == TYPE_FP64    ? PLAIN_DOUBLE
                           : header->type->code == TYPE_INT64 ? PLAIN_INT64
                                                              : PLAIN_PATTERN;
    reading->plain = !header->array && (header->pattern || reading->plain_value != PLAIN_PATTERN);
    struct record_parser parser = entry_parser(list, parse_line, reading);
    parser.gives_pairs = header->symmetry != GENERAL;
    /* Growing the list would cost page faults, but the promise is trusted no further than the
     * file's size. */
    int64_t expected = smaller(header->promised, input->stream.size / SHORT_LINE_BYTES);
    CHECK(entry_list_reserve(list, expected / (input->is_shared ? team.size : 1)));
    CHECK(parse_share(input, &parser, &saved->lines));
    saved->symmetric = header->symmetry != GENERAL;
    if (saved->lines != header->promised)
        return text_refuse(input, header->size_line,
                           "the header promises %lld entries but the file holds %lld",
                           (long long)header->promised, (long long)saved->lines);
    if (header->array && input->is_shared)
        CHECK(index_own_values(list));
    if (!list->values_only || !list->height || !list->width)
        return assemble_checked(&saved->object, input, reading);
    return fill_on_host(&saved->object, matrix_shape(list->type, list->height, list->width),
                        unpack_array, reading);
}

GrB_Info load_market(struct saved *saved, struct text_input *input, bool ignore_values)
{
    struct reading reading = {0};
    GrB_Info info = read_market_header(input, &reading.header, &saved->notes);
    if (info == GrB_SUCCESS)
        info = read_entries(saved, input, &reading, ignore_values);
    entry_list_free(&reading.list);
    if (info != GrB_INVALID_VALUE || !reading.header.has_sizes_in_comment)
        return info;
    return fail(info, "%s. If the sizes are only in a comment, give --format edges%s",
                error_message(), reading.header.symmetry == GENERAL ? "" : " and --undirected");
}
