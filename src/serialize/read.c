/* Reading a blob, which may be damaged or lie. No size in it is believed until the bytes that are
 * really there could account for it, and no index until it has been checked. */
#include "serialize/blob.h"

#include "GraphBLAS/constants.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

#define damaged(...) fail(GrB_INVALID_OBJECT, "the blob is damaged: " __VA_ARGS__)

enum { TYPE_CODE_BITS = 0xf, NARROW_COLUMNS = 0x10, NARROW_ROWS = 0x100, NARROW_STARTS = 0x1000 };

struct cursor {
    const char *at;
    size_t left;
};

/* NULL if there are not so many bytes. */
static const char *take(struct cursor *cursor, size_t bytes)
{
    if (bytes > cursor->left)
        return NULL;
    cursor->at += bytes;
    cursor->left -= bytes;
    return cursor->at - bytes;
}

static GrB_Info open_type(struct blob *blob, const struct blob_header *header,
                          struct cursor *cursor)
{
    uint32_t code = (header->encoding & TYPE_CODE_BITS) - 1;
    uint32_t known = TYPE_CODE_BITS | NARROW_COLUMNS | NARROW_ROWS | NARROW_STARTS;
    if (code > TYPE_USER || header->encoding & ~known)
        return damaged("%#x is not the code of a type", header->encoding);
    const struct type *type = code == TYPE_USER ? NULL : &built_in_types[code];
    if (type ? header->type_size != (int64_t)type->size : header->type_size <= 0)
        return damaged("its type cannot have %lld bytes", (long long)header->type_size);
    const char *name = type ? type->source.name : take(cursor, BLOB_TYPE_NAME_BYTES);
    if (!name)
        return damaged("it ends within its type's name");
    snprintf(blob->type_source_name, BLOB_TYPE_NAME_BYTES, "%.*s", BLOB_TYPE_NAME_BYTES - 1, name);
    blob->arrays.type = type;
    blob->type_size = (size_t)header->type_size;
    return GrB_SUCCESS;
}

static GrB_Info open_shape(struct blob *blob, const struct blob_header *header)
{
    struct arrays *arrays = &blob->arrays;
    uint32_t format = header->form >> FORM_FORMAT_SHIFT;
    if (format != HYPERSPARSE && format != SPARSE && format != BITMAP && format != FULL)
        return damaged("%u is not the code of a format", header->form);
    arrays->format = (enum format)format;
    arrays->by_column = header->form & FORM_BY_COLUMN;
    arrays->iso = header->form & FORM_ISO;
    arrays->height = (uint64_t)(arrays->by_column ? header->width : header->height);
    arrays->width = (uint64_t)(arrays->by_column ? header->height : header->width);
    arrays->row_count = (uint64_t)header->row_count;
    arrays->entries = (uint64_t)header->entries;
    arrays->distrusted = true;
    arrays->parts[PART_STARTS].narrow = header->encoding & NARROW_STARTS;
    arrays->parts[PART_ROWS].narrow = header->encoding & NARROW_ROWS;
    arrays->parts[PART_COLUMNS].narrow = header->encoding & NARROW_COLUMNS;
    if (check_dimensions(arrays->height, arrays->width) != GrB_SUCCESS)
        return damaged("%s", error_message());
    if (header->row_count < 0 || header->row_count > header->height ||
        (format != HYPERSPARSE && header->row_count != header->height))
        return damaged("it stores %lld of %lld rows or columns", (long long)header->row_count,
                       (long long)header->height);
    int allowed = (int)(header->control & ANY_FORMAT);
    blob->policy = (struct format_policy){allowed ? allowed : ANY_FORMAT, header->hyper_switch,
                                          header->bitmap_switch};
    return GrB_SUCCESS;
}

/* Before version 8, the count of a sparse matrix's entries was not written. */
static GrB_Info open_sizes(struct blob *blob, const struct blob_header *header)
{
    struct array *parts = blob->arrays.parts;
    for (int k = 0; k < PARTS; k++)
        parts[blob_part(k)].bytes = (size_t)header->array_bytes[k];
    if (header->version < (int32_t)GxB_VERSION(8, 0, 0) && blob->arrays.format <= SPARSE)
        blob->arrays.entries = parts[PART_COLUMNS].bytes / sizeof(int64_t);
    struct matrix a =
        matrix_shape(&(struct type){.size = blob->type_size}, header->height, header->width);
    a.format = blob->arrays.format;
    a.iso = blob->arrays.iso;
    a.wide = true;
    a.row_count = header->row_count;
    a.slots = matrix_is_dense(&a) ? matrix_area(&a) : (int64_t)blob->arrays.entries;
    if (a.slots < 0)
        return damaged("it claims %lld entries", (long long)a.slots);
    for (enum part part = 0; part < PARTS; part++) {
        size_t size = parts[part].narrow ? sizeof(uint32_t) : part_item_size(&a, part);
        size_t needed = bytes_for(part_length(&a, part), size);
        if (parts[part].bytes != needed)
            return damaged("its sizes call for %zu bytes of %s, but it claims %zu", needed,
                           part_name(part, blob->arrays.by_column), parts[part].bytes);
    }
    return GrB_SUCCESS;
}

static GrB_Info open_blocks(struct blob *blob, const struct blob_header *header,
                            struct cursor *cursor)
{
    for (int k = 0; k < PARTS; k++) {
        struct blocks *blocks = &blob->blocks[blob_part(k)];
        *blocks = (struct blocks){.method = header->blocks[k].method,
                                  .count = header->blocks[k].count,
                                  .plain_bytes = (size_t)header->array_bytes[k]};
        blocks->ends = take(cursor, (size_t)blocks->count * sizeof(uint64_t));
        if (!blocks->ends)
            return damaged("it has no room for a table of %lld blocks", (long long)blocks->count);
    }
    for (int k = 0; k < PARTS; k++) {
        struct blocks *blocks = &blob->blocks[blob_part(k)];
        blocks->packed = cursor->at;
        if (!blocks_are_plausible(blocks, cursor->left))
            return damaged("its blocks cannot hold %zu bytes of %s", blocks->plain_bytes,
                           part_name(blob_part(k), blob->arrays.by_column));
        take(cursor, blocks_packed_bytes(blocks));
    }
    return GrB_SUCCESS;
}

/* Older blobs end without names. */
static GrB_Info open_name(const char **name, struct cursor *cursor)
{
    *name = cursor->left ? take(cursor, strnlen(cursor->at, cursor->left) + 1) : "";
    return *name ? GrB_SUCCESS : damaged("it ends within a name");
}

GrB_Info blob_open(struct blob *blob, const void *bytes, size_t size)
{
    struct blob_header header;
    if (size < sizeof header)
        return damaged("it has %zu bytes, and a header alone has %zu", size, sizeof header);
    memcpy(&header, bytes, sizeof header);
    if (header.bytes != size)
        return damaged("its header says that it has %zu bytes, but it has %zu",
                       (size_t)header.bytes, size);
    struct cursor cursor = {(const char *)bytes + sizeof header, size - sizeof header};
    *blob = (struct blob){0};
    CHECK(open_type(blob, &header, &cursor));
    CHECK(open_shape(blob, &header));
    CHECK(open_sizes(blob, &header));
    CHECK(open_blocks(blob, &header, &cursor));
    CHECK(open_name(&blob->name, &cursor));
    return open_name(&blob->type_name, &cursor);
}

struct reading {
    struct object *object;
    const struct blob *blob;
};

/* Columns that are not compressed, and are to be copied into 32 bits, need no other copy. */
static bool reads_in_place(const struct blob *blob, enum part part)
{
    const struct arrays *arrays = &blob->arrays;
    const struct blocks *blocks = &blob->blocks[part];
    return part == PART_COLUMNS && blocks->method < 0 && blocks->plain_bytes &&
           (uintptr_t)blocks->packed % sizeof(int64_t) == 0 && !arrays->parts[part].narrow &&
           !needs_wide_columns((int64_t)(arrays->by_column ? arrays->height : arrays->width));
}

static void read_in(struct job *job, void *context)
{
    const struct reading *reading = context;
    struct arrays arrays = reading->blob->arrays;
    arrays.type = reading->object->stored.type;
    for (enum part part = 0; part < PARTS; part++) {
        struct array *array = &arrays.parts[part];
        if (reads_in_place(reading->blob, part)) {
            array->buffer = job_borrow(job, reading->blob->blocks[part].packed, array->bytes);
            continue;
        }
        array->buffer = job_new(job, (int64_t)array->bytes, 1);
        void *plain = job_write(job, array->buffer);
        if (plain && !job_check(job, blocks_expand(plain, &reading->blob->blocks[part])) &&
            job->status == GrB_INVALID_OBJECT)
            error_set("a block of the %s does not expand", part_name(part, arrays.by_column));
    }
    struct matrix a = matrix_of_arrays(job, &arrays);
    if (!matrix_is_dense(&a) && (uint64_t)a.entries != arrays.entries)
        job_fail(job, GrB_INVALID_OBJECT, "it claims %llu entries, but holds %lld",
                 (unsigned long long)arrays.entries, (long long)a.entries);
    a = matrix_with_columns(job, &a, needs_wide_columns(a.width));
    object_become(job, reading->object, &a, &arrays);
}

GrB_Info blob_read(const char *name, struct object *object, const struct blob *blob)
{
    object->policy = blob->policy;
    if (blob->name[0]) {
        object->handle.name = memory_copy_string(blob->name);
        if (!object->handle.name)
            return GrB_OUT_OF_MEMORY;
    }
    GrB_Info info = run_on(HOST, name, read_in, &(struct reading){object, blob});
    return info == GrB_SUCCESS || info == GrB_OUT_OF_MEMORY ? info : damaged("%s", error_message());
}
