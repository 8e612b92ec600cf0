/* Every rank reads the row starts, and cuts them in the same places. Its share is then a blob like
 * any other, so the usual reader checks its entries. */
#include "io/shares/blob.h"

#include "GraphBLAS/constants.h"
#include "base/memory.h"
#include "io/bytes.h"
#include "io/shares/shares.h"

bool blob_can_be_shared(const struct blob *blob)
{
    const struct arrays *arrays = &blob->arrays;
    for (enum part part = 0; part < PARTS; part++)
        if (blob->blocks[part].plain_bytes && blob->blocks[part].method >= 0)
            return false;
    return format_has_part(arrays->format, PART_STARTS) && arrays->entries > 0 &&
           arrays->height > 1 && arrays->width > 1;
}

static size_t index_size(const struct blob *blob, enum part part)
{
    return blob->arrays.parts[part].narrow ? sizeof(uint32_t) : sizeof(uint64_t);
}

static int64_t index_in(const struct blob *blob, enum part part, int64_t k)
{
    size_t size = index_size(blob, part);
    return (int64_t)little_endian(blob->blocks[part].packed + bytes_for(k, size), size);
}

static GrB_Info read_starts(int64_t *starts, const struct blob *blob)
{
    int64_t count = (int64_t)blob->arrays.row_count;
    bool rise = index_in(blob, PART_STARTS, 0) == 0;
    for (int64_t k = 0; k <= count; k++) {
        starts[k] = index_in(blob, PART_STARTS, k);
        rise = rise && (k == 0 || starts[k] >= starts[k - 1]);
    }
    if (rise && (uint64_t)starts[count] == blob->arrays.entries)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_OBJECT, "the blob is damaged: its %s do not rise from 0 to %llu",
                part_name(PART_STARTS, blob->arrays.by_column),
                (unsigned long long)blob->arrays.entries);
}

/* Returns the slots of this rank's rows. */
static struct share cut_rows(const struct blob_share *share)
{
    const struct arrays *arrays = &share->blob.arrays;
    struct share own = {0, (int64_t)arrays->entries};
    share->cuts[0] = 0;
    share->cuts[team.size] = (int64_t)arrays->height;
    for (int rank = 1; rank < team.size; rank++) {
        int64_t k = last_start_before(share->starts, (int64_t)arrays->row_count,
                                      even_cut((int64_t)arrays->entries, rank));
        share->cuts[rank] =
            arrays->format == HYPERSPARSE ? index_in(&share->blob, PART_ROWS, k) : k;
        if (rank == team.rank)
            own.first = share->starts[k];
        if (rank == team.rank + 1)
            own.end = share->starts[k];
    }
    return own;
}

static void set_part(struct blob_share *share, enum part part, const void *at, size_t bytes)
{
    share->part_bytes[part] = share->blob.arrays.parts[part].bytes = bytes;
    share->blob.blocks[part] = (struct blocks){GxB_COMPRESSION_NONE, bytes > 0, bytes,
                                               (const char *)&share->part_bytes[part], at};
}

static void keep_items(struct blob_share *share, enum part part, struct share own, size_t size)
{
    set_part(share, part, share->blob.blocks[part].packed + bytes_for(own.first, size),
             bytes_for(own.end - own.first, size));
}

GrB_Info blob_share_open(struct blob_share *share, const struct blob *whole)
{
    struct arrays *arrays = &share->blob.arrays;
    int64_t count = (int64_t)whole->arrays.row_count;
    size_t start_bytes = bytes_for(count + 1, sizeof *share->starts);
    *share = (struct blob_share){.blob = *whole,
                                 .is_transposed = whole->arrays.by_column,
                                 .cuts = memory_new(bytes_for(team.size + 1, sizeof *share->cuts)),
                                 .starts = memory_new(start_bytes)};
    if (!share->cuts || !share->starts)
        return GrB_OUT_OF_MEMORY;
    CHECK(read_starts(share->starts, whole));
    if (share->is_transposed) {
        arrays->by_column = false;
        arrays->height = whole->arrays.width;
        arrays->width = whole->arrays.height;
    }
    struct share own = cut_rows(share);
    for (int64_t k = 0; k <= count; k++)
        share->starts[k] = larger(own.first, smaller(share->starts[k], own.end)) - own.first;
    share->blob.policy.allowed = HYPERSPARSE | SPARSE;
    arrays->entries = (uint64_t)(own.end - own.first);
    arrays->parts[PART_STARTS].narrow = false;
    set_part(share, PART_STARTS, share->starts, start_bytes);
    keep_items(share, PART_COLUMNS, own, index_size(whole, PART_COLUMNS));
    if (!arrays->iso)
        keep_items(share, PART_VALUES, own, whole->type_size);
    return GrB_SUCCESS;
}

void blob_share_close(struct blob_share *share)
{
    memory_free(share->cuts);
    memory_free(share->starts);
}

GrB_Info blob_share_distribute(struct object **object, const struct blob_share *share)
{
    struct object *stored = *object;
    CHECK(distribute_as_cut(stored, share->cuts));
    if (!share->is_transposed)
        return GrB_SUCCESS;
    struct call call = {.name = "read", .a = {stored, true}};
    CHECK(
        object_new(&call.output, stored->stored.type, object_width(stored), object_height(stored)));
    *object = call.output;
    GrB_Info info = run_call(OP_COPY, &call);
    any_object_free(stored);
    return info;
}
