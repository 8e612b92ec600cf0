/* The lines of data. */
#include "io/market/market.h"

#include "io/assemble.h"
#include "io/shares/shares.h"
#include "io/text/plain_entry.h"
#include "io/text/values.h"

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
    mirror_value(add_image(&reading->list, entry)->value, header->type, header->symmetry);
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

/* Lines beyond the promise are only counted, for the message. */
static GrB_Info keep_entries(void *context, const struct harvest *harvest)
{
    struct reading *reading = context;
    if (harvest->data_lines > reading->header.promised)
        return GrB_SUCCESS;
    return entry_list_append(&reading->list, harvest);
}

/* The entries that the matrix must have, or UNKNOWN if any number will do: a file that is marked
 * symmetric but lists both halves would have its values doubled. */
static GrB_Info count_entries_due(int64_t *due, const struct text_input *input,
                                  const struct reading *reading)
{
    const struct entry_list *list = &reading->list;
    bool saw_side[2] = {reading->saw_side[0], reading->saw_side[1]};
    CHECK(is_true_of_any_reader(input, &saw_side[0]));
    CHECK(is_true_of_any_reader(input, &saw_side[1]));
    *due = UNKNOWN;
    if (!saw_side[0] || !saw_side[1] || list->pattern)
        return GrB_SUCCESS;
    *due = list->count;
    for (int64_t k = 0; list->mirrored && k < list->count; k++)
        *due += entry_list_index(list, 0, k) != entry_list_index(list, 1, k);
    return sum_over_readers(input, due);
}

/* An array runs down the columns, and this rank's values follow those of the ranks before it. */
static GrB_Info index_own_values(struct entry_list *list)
{
    int64_t place = 0;
    CHECK(team_share(list->count));
    for (int rank = 0; rank < team.rank; rank++)
        place += team.shared[rank];
    struct entry_list indices = {.pattern = true, .wide = list->wide};
    GrB_Info info = entry_list_reserve(&indices, list->count);
    memcpy(list->indices, indices.indices, sizeof list->indices);
    list->capacity = list->count;
    list->values_only = false;
    for (int64_t k = 0; info == GrB_SUCCESS && k < list->count; k++, place++) {
        entry_list_set_index(list, 0, k, (uint64_t)(place % list->height));
        entry_list_set_index(list, 1, k, (uint64_t)(place / list->height));
    }
    return info;
}

static GrB_Info check_halves(const struct text_input *input, const struct reading *reading,
                             struct object *object, int64_t due)
{
    int64_t entries;
    CHECK(any_object_count(object, &entries));
    if (due == UNKNOWN || entries == due)
        return GrB_SUCCESS;
    return text_refuse(input, reading->header.size_line,
                       "the banner gives a symmetry, but entries lie on both sides of the diagonal "
                       "and some repeat; if the file holds the whole matrix, mark it general");
}

static GrB_Info read_entries(struct saved *saved, struct text_input *input,
                             const struct market_header *header, bool ignore_values)
{
    GrB_Info info;
    struct reading reading = {.header = *header};
    /* Of an array, a rank must be able to tell where its values belong. */
    input->is_shared &=
        !header->array || (header->symmetry == GENERAL && can_start_anywhere(input));
    bool pattern = header->pattern || (ignore_values && !header->array);
    reading.list =
        (struct entry_list){.type = pattern ? &built_in_types[TYPE_BOOL] : header->type,
                            .pattern = pattern,
                            .mirrored = !header->array && (pattern ? header->symmetry != GENERAL
                                                                   : header->symmetry == SYMMETRIC),
                            .values_only = header->array,
                            .is_shared = input->is_shared,
                            .wide = larger(header->height, header->width) > UINT32_MAX,
                            .height = header->height,
                            .width = header->width};
    reading.plain_value = header->type->code == TYPE_FP64    ? PLAIN_DOUBLE
                          : header->type->code == TYPE_INT64 ? PLAIN_INT64
                                                             : PLAIN_PATTERN;
    reading.plain = !header->array && (header->pattern || reading.plain_value != PLAIN_PATTERN);
    struct record_parser parser = {.context = &reading,
                                   .record_size = entry_size(&reading.list),
                                   .most_per_line = header->symmetry == GENERAL ? 1 : 2,
                                   .parse = parse_line,
                                   .keep = keep_entries};
    int64_t lines;
    int64_t due;
    int readers = input->is_shared ? team.size : 1;
    /* Growing the list would cost page faults, but the promise is trusted no further than the
     * file's size. */
    TRY(entry_list_reserve(
        &reading.list, smaller(header->promised, input->stream.size / SHORT_LINE_BYTES) / readers));
    TRY(parse_share(input, &parser, &lines));
    if (lines != header->promised)
        TRY(text_refuse(input, header->size_line,
                        "the header promises %lld entries but the file holds %lld",
                        (long long)header->promised, (long long)lines));
    TRY(count_entries_due(&due, input, &reading));
    if (header->array && input->is_shared)
        TRY(index_own_values(&reading.list));
    TRY(reading.list.values_only ? assemble_array(&saved->object, header, reading.list.values)
                                 : blame_line(input, 0, assemble(&saved->object, &reading.list)));
    TRY(check_halves(input, &reading, saved->object, due));
    saved->symmetric = header->symmetry != GENERAL;
    saved->lines = lines;
done:
    entry_list_free(&reading.list);
    return info;
}

GrB_Info load_market(struct saved *saved, struct text_input *input, bool ignore_values)
{
    struct market_header header;
    GrB_Info info = read_market_header(input, &header, &saved->notes);
    if (info == GrB_SUCCESS)
        info = read_entries(saved, input, &header, ignore_values);
    if (info != GrB_INVALID_VALUE || !header.has_sizes_in_comment)
        return info;
    return fail(info, "%s. If the sizes are only in a comment, give --format edges%s",
                error_message(), header.symmetry == GENERAL ? "" : " and --undirected");
}
