/* ASPRS's LAS 1.0 to 1.4, with points of formats 0 to 10. Columns are named as laspy names them. */
#include "io/table/table.h"

#include <math.h>

/* Places in the header, in a variable-length record, and in a description of extra bytes. */
enum {
    VERSION_AT = 24,
    HEADER_SIZE_AT = 94,
    POINTS_START_AT = 96,
    RECORD_COUNT_AT = 100,
    POINT_FORMAT_AT = 104,
    POINT_SIZE_AT = 105,
    SHORT_COUNT_AT = 107,
    SCALES_AT = 131,
    OFFSETS_AT = 155,
    WAVES_START_AT = 227,
    LATER_RECORDS_START_AT = 235,
    LONG_COUNT_AT = 247,
};
enum { RECORD_OWNER_AT = 2, RECORD_ID_AT = 18, RECORD_LENGTH_AT = 20, RECORD_HEADER_BYTES = 54 };
enum { EXTRA_TYPE_AT = 2, EXTRA_OPTIONS_AT, EXTRA_NAME_AT, EXTRA_NAME_BYTES = 32 };
enum { EXTRA_SCALE_AT = 112, EXTRA_OFFSET_AT = 136, EXTRA_BYTES = 192 };
enum { EXTRA_RECORD_ID = 4, HAS_SCALE = 8, HAS_OFFSET = 16, COMPRESSED_BITS = 0xc0 };

/* By the minor version, and by the format of points. */
static const size_t header_sizes[] = {227, 227, 227, 235, 375};
static const size_t point_sizes[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};

struct dimension {
    enum type_code type;
    size_t at;
    int shift; /* of a bit field */
    int bits;  /* 0 if it is none */
    bool scaled;
    double scale;
    double offset;
};

/* A bit for each format of points that has the dimension. */
enum { OLD = 0x3f, NEW = 0x7c0 };

#define WHOLE(kind, place)                 \
    {                                      \
        .type = TYPE_##kind, .at = (place) \
    }
#define BITS(place, first, count)                                            \
    {                                                                        \
        .type = TYPE_UINT8, .at = (place), .shift = (first), .bits = (count) \
    }

static const struct {
    const char *name;
    unsigned formats;
    struct dimension dimension;
} standard[] = {
    {"intensity", OLD | NEW, WHOLE(UINT16, 12)},
    {"return_number", OLD, BITS(14, 0, 3)},
    {"return_number", NEW, BITS(14, 0, 4)},
    {"number_of_returns", OLD, BITS(14, 3, 3)},
    {"number_of_returns", NEW, BITS(14, 4, 4)},
    {"classification", OLD, BITS(15, 0, 5)},
    {"classification", NEW, WHOLE(UINT8, 16)},
    {"synthetic", OLD, BITS(15, 5, 1)},
    {"synthetic", NEW, BITS(15, 0, 1)},
    {"key_point", OLD, BITS(15, 6, 1)},
    {"key_point", NEW, BITS(15, 1, 1)},
    {"withheld", OLD, BITS(15, 7, 1)},
    {"withheld", NEW, BITS(15, 2, 1)},
    {"overlap", NEW, BITS(15, 3, 1)},
    {"scanner_channel", NEW, BITS(15, 4, 2)},
    {"scan_direction_flag", OLD, BITS(14, 6, 1)},
    {"scan_direction_flag", NEW, BITS(15, 6, 1)},
    {"edge_of_flight_line", OLD, BITS(14, 7, 1)},
    {"edge_of_flight_line", NEW, BITS(15, 7, 1)},
    {"scan_angle_rank", OLD, WHOLE(INT8, 16)},
    {"scan_angle", NEW, WHOLE(INT16, 18)},
    {"user_data", OLD | NEW, WHOLE(UINT8, 17)},
    {"point_source_id", OLD, WHOLE(UINT16, 18)},
    {"point_source_id", NEW, WHOLE(UINT16, 20)},
    {"gps_time", 1 << 1 | 1 << 3 | 1 << 4 | 1 << 5, WHOLE(FP64, 20)},
    {"gps_time", NEW, WHOLE(FP64, 22)},
    {"red", 1 << 2, WHOLE(UINT16, 20)},
    {"green", 1 << 2, WHOLE(UINT16, 22)},
    {"blue", 1 << 2, WHOLE(UINT16, 24)},
    {"red", 1 << 3 | 1 << 5, WHOLE(UINT16, 28)},
    {"green", 1 << 3 | 1 << 5, WHOLE(UINT16, 30)},
    {"blue", 1 << 3 | 1 << 5, WHOLE(UINT16, 32)},
    {"red", 1 << 7 | 1 << 8 | 1 << 10, WHOLE(UINT16, 30)},
    {"green", 1 << 7 | 1 << 8 | 1 << 10, WHOLE(UINT16, 32)},
    {"blue", 1 << 7 | 1 << 8 | 1 << 10, WHOLE(UINT16, 34)},
    {"nir", 1 << 8 | 1 << 10, WHOLE(UINT16, 36)},
};

/* A record's length has 16 bits, which bounds its descriptions. */
enum { MOST_DIMENSIONS = 3 + LENGTH(standard) + UINT16_MAX / EXTRA_BYTES };

struct las {
    table_storage *table;
    const char *file;
    size_t size;
    int minor;
    size_t format;
    size_t point_size;
    size_t points_start;
    struct dimension dimensions[MOST_DIMENSIONS]; /* one for each of the table's properties */
};

bool is_las(struct span head)
{
    return span_length(head) > POINT_FORMAT_AT && memcmp(head.at, "LASF", 4) == 0 &&
           head.at[VERSION_AT] < '\t';
}

bool is_laz(struct span head)
{
    return is_las(head) && head.at[POINT_FORMAT_AT] & COMPRESSED_BITS;
}

static double real_at(const char *bytes)
{
    double real;
    memcpy(&real, &(uint64_t){little_endian(bytes, sizeof real)}, sizeof real);
    return real;
}

static GrB_Info add_dimension(struct las *las, struct span name, struct dimension dimension)
{
    struct schema *schema = &las->table->schema;
    if (dimension.at + built_in_types[dimension.type].size > las->point_size)
        return fail(GrB_INVALID_VALUE, "a point has %zu bytes, which leaves no room for %s",
                    las->point_size, excerpt(name).chars);
    if (dimension.scaled &&
        (dimension.scale == 0 || !isfinite(dimension.scale) || !isfinite(dimension.offset)))
        return fail(GrB_INVALID_VALUE, "%s has the scale %g and the offset %g", excerpt(name).chars,
                    dimension.scale, dimension.offset);
    las->dimensions[schema->count] = dimension;
    const struct type *type = &built_in_types[dimension.scaled ? TYPE_FP64 : dimension.type];
    return schema_add(schema, las->table, (struct property){.type = type},
                      (struct field){.text = name});
}

/* Type 0 is so many bytes of no known meaning. Types above 10 are pairs and triples, which the
 * standard has withdrawn. Both are passed over. */
static GrB_Info add_extra_dimensions(struct las *las, struct span descriptions)
{
    static const enum type_code types[] = {TYPE_UINT8,  TYPE_INT8,  TYPE_UINT16, TYPE_INT16,
                                           TYPE_UINT32, TYPE_INT32, TYPE_UINT64, TYPE_INT64,
                                           TYPE_FP32,   TYPE_FP64};
    size_t at = point_sizes[las->format];
    for (; span_length(descriptions) >= EXTRA_BYTES; descriptions.at += EXTRA_BYTES) {
        const char *name = descriptions.at + EXTRA_NAME_AT;
        size_t code = (unsigned char)descriptions.at[EXTRA_TYPE_AT];
        size_t options = (unsigned char)descriptions.at[EXTRA_OPTIONS_AT];
        struct dimension extra = {
            .type = types[(code + 9) % 10],
            .at = at,
            .scaled = options & (HAS_SCALE | HAS_OFFSET),
            .scale = options & HAS_SCALE ? real_at(descriptions.at + EXTRA_SCALE_AT) : 1,
            .offset = options & HAS_OFFSET ? real_at(descriptions.at + EXTRA_OFFSET_AT) : 0};
        at += code == 0 ? options : (code + 9) / 10 * built_in_types[extra.type].size;
        if (code >= 1 && code <= 10)
            CHECK(add_dimension(las, (struct span){name, name + strnlen(name, EXTRA_NAME_BYTES)},
                                extra));
    }
    return GrB_SUCCESS;
}

/* Empty if no variable-length record describes extra bytes. */
static struct span find_descriptions(const struct las *las)
{
    size_t at = little_endian(las->file + HEADER_SIZE_AT, 2);
    for (size_t left = little_endian(las->file + RECORD_COUNT_AT, 4);
         left > 0 && at + RECORD_HEADER_BYTES <= las->points_start; left--) {
        const char *record = las->file + at;
        at += RECORD_HEADER_BYTES + little_endian(record + RECORD_LENGTH_AT, 2);
        if (at <= las->points_start && little_endian(record + RECORD_ID_AT, 2) == EXTRA_RECORD_ID &&
            strcmp("LASF_Spec", record + RECORD_OWNER_AT) == 0)
            return (struct span){record + RECORD_HEADER_BYTES, las->file + at};
    }
    return span_of("");
}

static GrB_Info add_dimensions(struct las *las)
{
    for (size_t k = 0; k < 3; k++)
        CHECK(add_dimension(las, (struct span){&"xyz"[k], &"xyz"[k + 1]},
                            (struct dimension){.type = TYPE_INT32,
                                               .at = 4 * k,
                                               .scaled = true,
                                               .scale = real_at(las->file + SCALES_AT + 8 * k),
                                               .offset = real_at(las->file + OFFSETS_AT + 8 * k)}));
    for (size_t k = 0; k < LENGTH(standard); k++)
        if (standard[k].formats >> las->format & 1)
            CHECK(add_dimension(las, span_of(standard[k].name), standard[k].dimension));
    bool has_extra_bytes = las->point_size > point_sizes[las->format];
    return has_extra_bytes ? add_extra_dimensions(las, find_descriptions(las)) : GrB_SUCCESS;
}

static GrB_Info parse_header(struct las *las)
{
    const char *file = las->file;
    if (!is_las((struct span){file, file + las->size}))
        return fail(GrB_INVALID_VALUE, "the file does not open with a LAS header");
    las->minor = (unsigned char)file[VERSION_AT + 1];
    if (file[VERSION_AT] != 1 || las->minor >= (int)LENGTH(header_sizes))
        return fail(GrB_INVALID_VALUE, "the LAS version is %d.%d, and not 1.0 to 1.4",
                    file[VERSION_AT], las->minor);
    las->points_start = little_endian(file + POINTS_START_AT, 4);
    if (las->points_start < header_sizes[las->minor] || las->points_start > las->size)
        return fail(GrB_INVALID_VALUE, "the header is damaged or cut short");
    las->format = (unsigned char)file[POINT_FORMAT_AT];
    las->point_size = little_endian(file + POINT_SIZE_AT, 2);
    if (las->format >= LENGTH(point_sizes) || las->point_size < point_sizes[las->format])
        return fail(GrB_INVALID_VALUE, "LAS has no points of format %zu and %zu bytes", las->format,
                    las->point_size);
    return GrB_SUCCESS;
}

/* Waveforms and further records may follow the points. */
static GrB_Info count_points(const struct las *las, int64_t *count)
{
    size_t end = las->size;
    for (int minor = 3; minor <= las->minor; minor++) {
        size_t next =
            little_endian(las->file + (minor == 3 ? WAVES_START_AT : LATER_RECORDS_START_AT), 8);
        end = next >= las->points_start && next < end ? next : end;
    }
    size_t promised = las->minor == 4 ? little_endian(las->file + LONG_COUNT_AT, 8) : 0;
    promised = promised ? promised : little_endian(las->file + SHORT_COUNT_AT, 4);
    *count = (int64_t)((end - las->points_start) / las->point_size);
    if ((size_t)*count != promised)
        return fail(GrB_INVALID_VALUE, "the header promises %zu points but the file holds %lld%s",
                    promised, (long long)*count,
                    (size_t)*count < promised ? "; is it cut short?" : "");
    return GrB_SUCCESS;
}

static void decode(char *to, const char *point, const struct dimension *dimension)
{
    const struct type *type = &built_in_types[dimension->type];
    _Alignas(double) char stored[sizeof(double)];
    load_value(stored, point + dimension->at, type->size, false);
    if (dimension->scaled) {
        double value;
        cast_value(&value, &built_in_types[TYPE_FP64], stored, type);
        memcpy(to, &(double){value * dimension->scale + dimension->offset}, sizeof value);
    } else if (dimension->bits) {
        *to = (char)((unsigned char)*stored >> dimension->shift & ((1 << dimension->bits) - 1));
    } else {
        memcpy(to, stored, type->size);
    }
}

static GrB_Info read_points(struct las *las)
{
    table_storage *table = las->table;
    const struct schema *schema = &table->schema;
    CHECK(parse_header(las));
    CHECK(add_dimensions(las));
    CHECK(count_points(las, &table->rows));
    CHECK(table_reserve(table, table->rows));
    for (size_t row = 0; row < (size_t)table->rows; row++)
        for (int k = 0; k < schema->count; k++)
            decode(table->records + row * schema->record_size + schema->properties[k].offset,
                   las->file + las->points_start + row * las->point_size, &las->dimensions[k]);
    table->encoding = "binary";
    return GrB_SUCCESS;
}

GrB_Info read_las(table_storage *table, struct text_input *input, const weft_table_options *options)
{
    (void)options;
    struct span file;
    CHECK(stream_whole(&input->stream, &file));
    struct las las = {.table = table, .file = file.at, .size = span_length(file)};
    return blame_line(input, 0, read_points(&las));
}
