/* Writing a blob. Its indices always have 64 bits, so that version 9 reads it as well as 10. */
#include "serialize/blob.h"

#include "GraphBLAS/constants.h"
#include "base/memory.h"
#include "common/structure/arrays.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "runtime/cpu/threads.h"

#include <stdio.h>
#include <string.h>

enum { WRITTEN_VERSION = GxB_VERSION(9, 4, 5) };

static const char *name_or_nothing(const char *name)
{
    return name ? name : "";
}

/* Everything but the arrays and their tables. */
static size_t frame_bytes(const struct object *object)
{
    const struct type *type = object->stored.type;
    return sizeof(struct blob_header) + (type->code >= TYPE_USER ? BLOB_TYPE_NAME_BYTES : 0) +
           strlen(name_or_nothing(object->handle.name)) + 1 +
           strlen(name_or_nothing(type->handle.name)) + 1;
}

GrB_Info blob_size_limit(size_t *bytes, struct object *object)
{
    CHECK(object_finish(object));
    struct matrix a = object->stored;
    a.wide = true;
    *bytes = frame_bytes(object) + 2 * sizeof(int64_t); /* the starts of an empty matrix */
    for (enum part part = 0; part < PARTS; part++)
        *bytes += sizeof(uint64_t) + part_bytes(&a, part);
    return GrB_SUCCESS;
}

/* What a bitmap's empty slots hold is whatever was in memory, which must not reach a file. */
static struct matrix with_empty_slots_cleared(struct job *job, const struct matrix *a)
{
    struct matrix c = *a;
    if (a->format == BITMAP && !a->iso) {
        c.values = job_filled(job, a->slots, a->type->size, 0);
        LAUNCH_PLAIN(job, copy_present_values, (&(struct kernel){.a = a, .c = &c}), a->slots);
    }
    return c;
}

static struct blob_header header_of(struct job *job, const struct object *object,
                                    const struct matrix *a)
{
    return (struct blob_header){
        .bytes = frame_bytes(object),
        .encoding = (uint32_t)smaller(a->type->code, TYPE_USER) + 1,
        .version = WRITTEN_VERSION,
        .width = a->width,
        .height = a->height,
        .row_count = a->row_count,
        .filled_rows = !matrix_is_dense(a) ? matrix_row_census(job, a).filled
                       : a->width          ? a->height
                                           : 0,
        .entries = a->format == FULL ? 0 : a->entries,
        .type_size = (int64_t)a->type->size,
        .hyper_switch = object->policy.hyper_switch,
        .bitmap_switch = object->policy.bitmap_switch,
        .control = (uint32_t)object->policy.allowed,
        .form = (uint32_t)a->format << FORM_FORMAT_SHIFT | (a->iso ? FORM_ISO : 0U) |
                (object->by_column ? FORM_BY_COLUMN : 0U),
    };
}

static char *put(char *cursor, const void *data, size_t bytes)
{
    parallel_copy(cursor, data, bytes);
    return cursor + bytes;
}

static void assemble(char *cursor, const struct blob_header *header,
                     const struct blocks blocks[PARTS], const struct object *object)
{
    const struct type *type = object->stored.type;
    cursor = put(cursor, header, sizeof *header);
    if (type->code >= TYPE_USER) {
        char name[BLOB_TYPE_NAME_BYTES] = {0};
        snprintf(name, sizeof name, "%s",
                 is_half(type) ? type->handle.name : name_or_nothing(type->source.name));
        cursor = put(cursor, name, sizeof name);
    }
    for (int k = 0; k < PARTS; k++)
        cursor = put(cursor, blocks[k].ends, (size_t)blocks[k].count * sizeof(uint64_t));
    for (int k = 0; k < PARTS; k++)
        cursor = put(cursor, blocks[k].packed, blocks_packed_bytes(&blocks[k]));
    cursor = stpcpy(cursor, name_or_nothing(object->handle.name)) + 1;
    stpcpy(cursor, name_or_nothing(type->handle.name));
}

struct writing {
    const struct object *object;
    int method;
    void *blob;
    size_t bytes;
};

static void write_in(struct job *job, struct matrix a, void *context)
{
    struct writing *writing = context;
    /* Version 9 cannot read a dense matrix that has no positions, though it writes them. */
    if (matrix_area(&a) == 0)
        a = matrix_empty(job, a);
    struct blob_header header = header_of(job, writing->object, &a);
    struct blocks blocks[PARTS];
    a = matrix_with_columns(job, &a, true);
    a = with_empty_slots_cleared(job, &a);
    for (int k = 0; k < PARTS; k++) {
        size_t bytes = part_bytes(&a, blob_part(k));
        blocks[k] =
            blocks_compress(job, job_read(job, a.buffers[blob_part(k)]), bytes, writing->method);
        header.array_bytes[k] = (int64_t)bytes;
        header.blocks[k].count = (int32_t)blocks[k].count;
        header.blocks[k].method = blocks[k].method;
        header.bytes +=
            (size_t)blocks[k].count * sizeof(uint64_t) + blocks_packed_bytes(&blocks[k]);
    }
    if (writing->blob && writing->bytes < header.bytes)
        job_fail(job, GrB_INSUFFICIENT_SPACE, "the blob needs %zu bytes, but there is room for %zu",
                 (size_t)header.bytes, writing->bytes);
    if (job_ok(job) && !writing->blob) {
        writing->blob = memory_new(header.bytes);
        job_check(job, writing->blob ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    }
    if (!job_ok(job))
        return;
    assemble(writing->blob, &header, blocks, writing->object);
    writing->bytes = header.bytes;
}

GrB_Info blob_write(const char *name, void **blob, size_t *bytes, struct object *object, int method)
{
    CHECK(object_finish(object));
    struct arrangement as_stored = {.name = name,
                                    .format = object->stored.format,
                                    .by_column = object->by_column,
                                    .allows_iso = true};
    struct writing writing = {object, method, *blob, *bytes};
    CHECK(run_arranged(object, &as_stored, write_in, &writing));
    *blob = writing.blob;
    *bytes = writing.bytes;
    return GrB_SUCCESS;
}
