/* Serialized matrices. docs/exchange.md describes the format, which is SuiteSparse's. */
#ifndef SERIALIZE_BLOB_H
#define SERIALIZE_BLOB_H

#include "object/arrays.h"

enum { BLOB_TYPE_NAME_BYTES = 128 };

/* Its arrays are in the order of blob_part, and its sizes are those of the stored matrix. */
struct blob_header {
    uint64_t bytes;
    uint32_t encoding; /* the type's code, and which indices are narrow */
    int32_t version;
    int64_t width;
    int64_t height;
    int64_t row_count;
    int64_t filled_rows;
    int64_t entries;
    int64_t type_size;
    int64_t array_bytes[PARTS];
    float hyper_switch;
    float bitmap_switch;
    uint32_t control; /* the formats allowed; version 10 keeps hints in the higher bits */
    uint32_t form;
    struct {
        int32_t count;
        int32_t method;
    } blocks[PARTS];
};

_Static_assert(sizeof(struct blob_header) == 160, "the header has no padding");

enum { FORM_BY_COLUMN = 1, FORM_ISO = 2, FORM_FORMAT_SHIFT = 2 };

static inline enum part blob_part(int position)
{
    static const enum part order[PARTS] = {PART_STARTS, PART_ROWS, PART_PRESENT, PART_COLUMNS,
                                           PART_VALUES};
    return order[position];
}

/* blocks.c */

/* An array, cut into blocks of nearly equal size that are compressed one by one. */
struct blocks {
    int method; /* a GxB_COMPRESSION_ value, with its level */
    int64_t count;
    size_t plain_bytes;
    const char *ends; /* uint64_t[count], perhaps unaligned: where each ends in `packed` */
    const char *packed;
};

size_t blocks_packed_bytes(const struct blocks *blocks);

/* On the host. The result lasts as long as the job and `plain`. It is never larger than the array
 * as one block that is not compressed. */
struct blocks blocks_compress(struct job *job, const void *plain, size_t bytes, int method);

/* Whether `available` packed bytes could expand to what is claimed, without expanding them. */
bool blocks_are_plausible(const struct blocks *blocks, size_t available);

/* Of plausible blocks. GrB_INVALID_OBJECT, with no message, if one is damaged. */
GrB_Info blocks_expand(void *plain, const struct blocks *blocks);

/* Blocks first .. end - 1, and the part of the array that they hold. */
struct block_run {
    int64_t first;
    int64_t end;
    size_t first_byte;
    size_t bytes;
};

/* The fewest that hold a range of the array, and the expansion of those alone. */
struct block_run blocks_around(const struct blocks *blocks, size_t first_byte, size_t end_byte);
GrB_Info blocks_expand_run(void *plain, const struct blocks *blocks, struct block_run run);

/* write.c */

/* The most bytes that the object's blob can have. */
GrB_Info blob_size_limit(size_t *bytes, struct object *object);

/* Into the *bytes at *blob, or if *blob is NULL into new memory. */
GrB_Info blob_write(const char *name, void **blob, size_t *bytes, struct object *object,
                    int method);

/* read.c */

struct blob {
    struct arrays arrays; /* with sizes but no memory; the type is NULL if it is a user's */
    struct blocks blocks[PARTS];
    struct format_policy policy;
    size_t type_size;
    char type_source_name[BLOB_TYPE_NAME_BYTES];
    const char *type_name;
    const char *name;
};

/* Checks all that can be checked without expanding an array. It allocates nothing. */
GrB_Info blob_open(struct blob *blob, const void *bytes, size_t size);

/* Fills a new object of the blob's type. */
GrB_Info blob_read(const char *name, struct object *object, const struct blob *blob);

#endif
