/* The layouts are those of PKWARE's APPNOTE. Sizes come from the central directory alone. */
#include "io/numpy/zip.h"

#include "base/memory.h"
#include "base/sizes.h"
#include "base/text.h"
#include "io/bytes.h"
#include "io/output.h"
#include "io/stream.h"
#include "ops/distributed/cuts.h"

#include <stdio.h>

enum { LOCAL_BYTES = 30, CENTRAL_BYTES = 46, END_BYTES = 22, LOCATOR_BYTES = 20, END64_BYTES = 56 };
enum { STORED = 0, DEFLATED = 8, ENCRYPTED = 1, ZIP64_FIELD = 1, ZIP64_VERSION = 45 };

static const char local_mark[] = "PK\3\4";
static const char central_mark[] = "PK\1\2";
static const char end_mark[] = "PK\5\6";
static const char end64_mark[] = "PK\6\6";
static const char locator_mark[] = "PK\6\7";

enum { PLAIN_SIZE, PACKED_SIZE, START, NUMBERS };

struct entry {
    struct span name;
    uint64_t flags;
    uint64_t method;
    uint64_t checksum;
    uint64_t numbers[NUMBERS];
};

static GrB_Info damaged(void)
{
    return fail(GrB_INVALID_VALUE, "the zip archive is damaged or cut short");
}

/* NULL unless the text has so many bytes there, and they open with the mark. */
static const char *record_at(struct span text, uint64_t start, uint64_t bytes, const char *mark)
{
    bool fits = start <= span_length(text) && bytes <= span_length(text) - start;
    return fits && memcmp(text.at + start, mark, strlen(mark)) == 0 ? text.at + start : NULL;
}

/* A number that is all ones has its true value in an extra field. */
static void widen_numbers(struct entry *entry, struct span extra)
{
    while (span_length(extra) >= 4) {
        size_t bytes = (size_t)smaller((int64_t)little_endian(extra.at + 2, 2),
                                       (int64_t)span_length(extra) - 4);
        struct span field = {extra.at + 4, extra.at + 4 + bytes};
        for (int k = 0; little_endian(extra.at, 2) == ZIP64_FIELD && k < NUMBERS; k++) {
            if (entry->numbers[k] == UINT32_MAX && span_length(field) >= 8) {
                entry->numbers[k] = little_endian(field.at, 8);
                field.at += 8;
            }
        }
        extra.at = field.end;
    }
}

static bool take_entry(struct span *directory, struct entry *entry)
{
    const char *at = record_at(*directory, 0, CENTRAL_BYTES, central_mark);
    if (!at)
        return false;
    size_t name_end = CENTRAL_BYTES + little_endian(at + 28, 2);
    size_t extra_end = name_end + little_endian(at + 30, 2);
    size_t comment_end = extra_end + little_endian(at + 32, 2);
    if (comment_end > span_length(*directory))
        return false;
    *entry = (struct entry){.name = {at + CENTRAL_BYTES, at + name_end},
                            .flags = little_endian(at + 8, 2),
                            .method = little_endian(at + 10, 2),
                            .checksum = little_endian(at + 16, 4),
                            .numbers = {little_endian(at + 24, 4), little_endian(at + 20, 4),
                                        little_endian(at + 42, 4)}};
    widen_numbers(entry, (struct span){at + name_end, at + extra_end});
    directory->at += comment_end;
    return true;
}

/* The record that locates it is last, but for a comment of up to 64 KiB. */
static bool find_directory(struct zip *zip)
{
    struct span file = zip->file;
    const char *end = NULL;
    for (size_t back = END_BYTES; !end && back <= END_BYTES + UINT16_MAX; back++)
        end = record_at(file, span_length(file) - back, END_BYTES, end_mark);
    if (!end)
        return false;
    const char *locator =
        record_at(file, (uint64_t)(end - file.at) - LOCATOR_BYTES, LOCATOR_BYTES, locator_mark);
    const char *wide =
        locator ? record_at(file, little_endian(locator + 8, 8), END64_BYTES, end64_mark) : NULL;
    uint64_t bytes = wide ? little_endian(wide + 40, 8) : little_endian(end + 12, 4);
    uint64_t start = wide ? little_endian(wide + 48, 8) : little_endian(end + 16, 4);
    const char *first = record_at(file, start, bytes, "");
    zip->directory = (struct span){first, first ? first + bytes : NULL};
    return first;
}

GrB_Info zip_open(struct zip *zip, struct span file, uint64_t stored_bytes)
{
    zip->file = file;
    if (!find_directory(zip))
        return span_begins_with(file, local_mark)
                   ? damaged()
                   : fail(GrB_INVALID_VALUE, "the file is not a zip archive, as an .npz must be");
    uint64_t total = 0;
    for (struct span rest = zip->directory; !span_is_empty(rest);) {
        struct entry entry;
        if (!take_entry(&rest, &entry))
            return damaged();
        if (__builtin_add_overflow(total, entry.numbers[PLAIN_SIZE], &total) ||
            expands_too_far(total, stored_bytes))
            return fail(GrB_INVALID_VALUE, "the archive " EXPANDS_TOO_FAR
                                           "; if you trust it, save it with compressed=False");
    }
    return GrB_SUCCESS;
}

static GrB_Info inflate_member(struct zip_member *member, size_t size)
{
    z_stream zlib = {.next_in = (Bytef *)member->bytes.at};
    char *plain = member->memory = memory_new(size + 1);
    if (!plain || inflateInit2(&zlib, -MAX_WBITS) != Z_OK)
        return fail(GrB_OUT_OF_MEMORY, "out of host memory");
    zlib.next_out = (Bytef *)plain;
    int outcome = Z_OK;
    while (outcome == Z_OK) {
        zlib.avail_in = (uInt)smaller(member->bytes.end - (char *)zlib.next_in, INT32_MAX);
        zlib.avail_out = (uInt)smaller(plain + size + 1 - (char *)zlib.next_out, INT32_MAX);
        outcome = inflate(&zlib, Z_NO_FLUSH);
    }
    member->bytes = (struct span){plain, (char *)zlib.next_out};
    inflateEnd(&zlib);
    return outcome == Z_STREAM_END ? GrB_SUCCESS : damaged();
}

/* zlib takes no bytes at NULL as a call to start afresh. */
static uLong extend_checksum(uLong checksum, struct span bytes)
{
    return bytes.at ? crc32_z(checksum, (const Bytef *)bytes.at, span_length(bytes)) : checksum;
}

/* Ranks that share the archive each take one part of the bytes. */
static GrB_Info find_checksum(uLong *checksum, const struct zip *zip, struct span bytes)
{
    int64_t length = (int64_t)span_length(bytes);
    struct share own = own_share(length, zip->is_shared);
    *checksum = extend_checksum(0, (struct span){bytes.at + own.first, bytes.at + own.end});
    if (!zip->is_shared)
        return GrB_SUCCESS;
    CHECK(team_share((int64_t)*checksum));
    *checksum = 0;
    for (int rank = 0; rank < team.size; rank++)
        *checksum = crc32_combine(*checksum, (uLong)team.shared[rank],
                                  even_cut(length, rank + 1) - even_cut(length, rank));
    return GrB_SUCCESS;
}

static GrB_Info extract(struct zip_member *member, const struct zip *zip, const struct entry *entry)
{
    const uint64_t *numbers = entry->numbers;
    if (entry->flags & ENCRYPTED || (entry->method != STORED && entry->method != DEFLATED))
        return fail(GrB_INVALID_VALUE, "%s is encrypted, or is neither stored nor deflated",
                    excerpt(entry->name).chars);
    const char *local = record_at(zip->file, numbers[START], LOCAL_BYTES, local_mark);
    if (!local)
        return damaged();
    uint64_t skipped = LOCAL_BYTES + little_endian(local + 26, 2) + little_endian(local + 28, 2);
    const char *packed = record_at(zip->file, numbers[START] + skipped, numbers[PACKED_SIZE], "");
    if (!packed)
        return damaged();
    member->bytes = (struct span){packed, packed + numbers[PACKED_SIZE]};
    if (entry->method == DEFLATED)
        CHECK(inflate_member(member, numbers[PLAIN_SIZE]));
    uLong checksum;
    CHECK(find_checksum(&checksum, zip, member->bytes));
    bool sound = span_length(member->bytes) == numbers[PLAIN_SIZE] && checksum == entry->checksum;
    return sound || IS_FUZZED ? GrB_SUCCESS : damaged();
}

GrB_Info zip_extract(struct zip_member *member, const struct zip *zip, const char *name)
{
    struct entry entry;
    *member = (struct zip_member){0};
    for (struct span rest = zip->directory; take_entry(&rest, &entry);)
        if (spans_match(entry.name, span_of(name)))
            return extract(member, zip, &entry);
    return GrB_NO_VALUE;
}

void zip_list(char *to, size_t room, const struct zip *zip)
{
    struct entry entry;
    size_t used = 0;
    *to = '\0';
    for (struct span rest = zip->directory; used < room && take_entry(&rest, &entry);)
        used += (size_t)snprintf(to + used, room - used, "%s%s", used ? ", " : "",
                                 excerpt(entry.name).chars);
}

/* Writing. Every member is stored and has ZIP64's fields, so that all sizes go one way. */

/* Appends a mark, and then numbers in as many bytes as each digit of `widths` says. */
static void put_record(struct text *text, const char *mark, const char *widths,
                       const uint64_t *numbers)
{
    text_append(text, mark, strlen(mark));
    for (; *widths; widths++, numbers++)
        for (int k = 0; k < *widths - '0'; k++)
            text_append(text, &(char){(char)(*numbers >> 8 * k)}, 1);
}

#define PUT(text, mark, widths, ...) put_record(text, mark, widths, (const uint64_t[]){__VA_ARGS__})

static void describe_member(struct text *local, struct text *directory,
                            const struct zip_source *member, uint64_t start)
{
    enum { FIRST_OF_1980 = 1 << 5 | 1 };
    uint64_t size = span_length(member->header) + span_length(member->body);
    uint64_t checksum = extend_checksum(extend_checksum(0, member->header), member->body);
    const uint64_t shared[] = {ZIP64_VERSION,       0,        STORED,     0,
                               FIRST_OF_1980,       checksum, UINT32_MAX, UINT32_MAX,
                               strlen(member->name)};
    put_record(local, local_mark, "222224442", shared);
    PUT(local, "", "2", 20);
    PUT(local, member->name, "2288", ZIP64_FIELD, 16, size, size);

    PUT(directory, central_mark, "2", ZIP64_VERSION);
    put_record(directory, "", "222224442", shared);
    PUT(directory, "", "222244", 28, 0, 0, 0, 0, UINT32_MAX);
    PUT(directory, member->name, "22888", ZIP64_FIELD, 24, size, size, start);
}

GrB_Info zip_write(weft_output *output, const struct zip_source *members, int count)
{
    GrB_Info info = GrB_SUCCESS;
    struct text directory = {0};
    struct text local = {0};
    uint64_t start = 0;
    for (int k = 0; k < count; k++) {
        local.length = 0;
        describe_member(&local, &directory, &members[k], start);
        TRY(output_text(output, &local));
        TRY(output_write(output, members[k].header.at, span_length(members[k].header)));
        TRY(output_write(output, members[k].body.at, span_length(members[k].body)));
        start += local.length + span_length(members[k].header) + span_length(members[k].body);
    }
    uint64_t bytes = directory.length;
    uint64_t entries = (uint64_t)count;
    PUT(&directory, end64_mark, "822448888", END64_BYTES - 12, ZIP64_VERSION, ZIP64_VERSION, 0, 0,
        entries, entries, bytes, start);
    PUT(&directory, locator_mark, "484", 0, start + bytes, 1);
    PUT(&directory, end_mark, "2222442", 0, 0, entries, entries, bytes,
        start < UINT32_MAX ? start : UINT32_MAX, 0);
    TRY(output_text(output, &directory));
done:
    text_free(&directory);
    text_free(&local);
    return info;
}
