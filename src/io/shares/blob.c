/* Every rank reads the row starts, and cuts them in the same places; a dense matrix is cut evenly.
 * A rank expands only the compressed blocks that hold its rows. Its share is then a blob like any
 * other, so the usual reader checks its entries. */
#include "io/shares/blob.h"

#include "GraphBLAS/constants.h"
#include "base/memory.h"
#include "io/bytes.h"
#include "io/shares/shares.h"
#include "ops/parts.h"

bool blob_can_be_shared(const struct blob *blob)
{
    const struct arrays *arrays = &blob->arrays;
    return (arrays->entries > 0 || arrays->format == FULL) && arrays->height > 1 &&
           arrays->width > 1;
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

static GrB_Info read_starts(int64_t *starts, const struct blob *blob, bool by_column)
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
                part_name(PART_STARTS, by_column), (unsigned long long)blob->arrays.entries);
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

static GrB_Info keep_items(struct blob_share *share, enum part part, struct share own, size_t size)
{
    const struct blocks *blocks = &share->whole->blocks[part];
    size_t first = bytes_for(own.first, size);
    size_t end = bytes_for(own.end, size);
    if (blocks->method < 0 || first == end) {
        set_part(share, part, blocks->packed + (first < end ? first : 0), end - first);
        return GrB_SUCCESS;
    }
    struct block_run run = blocks_around(blocks, first, end);
    share->expanded[part] = memory_new(run.bytes);
    if (!share->expanded[part])
        return GrB_OUT_OF_MEMORY;
    set_part(share, part, share->expanded[part] + (first - run.first_byte), end - first);
    GrB_Info info = blocks_expand_run(share->expanded[part], blocks, run);
    if (info != GrB_INVALID_OBJECT)
        return info;
    return fail(info, "the blob is damaged: a block of the %s does not expand",
                part_name(part, share->whole->arrays.by_column));
}

static GrB_Info keep_sparse_rows(struct blob_share *share, struct share *own)
{
    const struct blob *whole = share->whole;
    int64_t count = (int64_t)whole->arrays.row_count;
    size_t start_bytes = bytes_for(count + 1, sizeof *share->starts);
    share->starts = memory_new(start_bytes);
    if (!share->starts)
        return GrB_OUT_OF_MEMORY;
    CHECK(keep_items(share, PART_STARTS, (struct share){0, count + 1},
                     index_size(whole, PART_STARTS)));
    if (whole->arrays.format == HYPERSPARSE)
        CHECK(keep_items(share, PART_ROWS, (struct share){0, count}, index_size(whole, PART_ROWS)));
    CHECK(read_starts(share->starts, &share->blob, whole->arrays.by_column));
    *own = cut_rows(share);
    for (int64_t k = 0; k <= count; k++)
        share->starts[k] = larger(own->first, smaller(share->starts[k], own->end)) - own->first;
    share->blob.arrays.entries = (uint64_t)(own->end - own->first);
    share->blob.arrays.parts[PART_STARTS].narrow = false;
    set_part(share, PART_STARTS, share->starts, start_bytes);
    return keep_items(share, PART_COLUMNS, *own, index_size(whole, PART_COLUMNS));
}

static GrB_Info keep_dense_rows(struct blob_share *share, struct share *own)
{
    struct arrays *arrays = &share->blob.arrays;
    int64_t width = (int64_t)arrays->width;
    struct share rows = own_share((int64_t)arrays->height, true);
    cut_evenly(share->cuts, (int64_t)arrays->height);
    *own =
        (struct share){saturating_product(rows.first, width), saturating_product(rows.end, width)};
    arrays->height = arrays->row_count = (uint64_t)(rows.end - rows.first);
    if (arrays->format == FULL)
        return GrB_SUCCESS;
    CHECK(keep_items(share, PART_PRESENT, *own, 1));
    const char *present = share->blob.blocks[PART_PRESENT].packed;
    arrays->entries = 0;
    for (int64_t p = 0; p < own->end - own->first; p++)
        arrays->entries += present[p] != 0;
    return GrB_SUCCESS;
}

static bool has_starts(const struct blob_share *share)
{
    return format_has_part(share->whole->arrays.format, PART_STARTS);
}

GrB_Info blob_share_open(struct blob_share *share, const struct blob *whole)
{
    struct arrays *arrays = &share->blob.arrays;
    struct share own;
    *share = (struct blob_share){.blob = *whole,
                                 .whole = whole,
                                 .cuts = memory_new(bytes_for(team.size + 1, sizeof *share->cuts))};
    if (!share->cuts)
        return GrB_OUT_OF_MEMORY;
    if (arrays->by_column) {
        arrays->by_column = false;
        arrays->height = whole->arrays.width;
        arrays->width = whole->arrays.height;
    }
    share->blob.policy.allowed = HYPERSPARSE | SPARSE;
    CHECK((has_starts(share) ? keep_sparse_rows : keep_dense_rows)(share, &own));
    return arrays->iso ? GrB_SUCCESS : keep_items(share, PART_VALUES, own, whole->type_size);
}

void blob_share_close(struct blob_share *share)
{
    memory_free(share->cuts);
    memory_free(share->starts);
    for (enum part part = 0; part < PARTS; part++)
        memory_free(share->expanded[part]);
}

/* Gives a rank's dense rows their places in a sparse matrix of the whole size. */
static GrB_Info place_dense_rows(struct object *own, const struct blob_share *share)
{
    struct job job;
    const struct matrix *a = &own->stored;
    int64_t entries = a->entries;
    struct region region = {
        indices_range(share->cuts[team.rank], 1, a->height, share->cuts[team.size]),
        indices_all(a->width)};
    CHECK(team_sum(&entries));
    if (share->whole->arrays.format == BITMAP && (uint64_t)entries != share->whole->arrays.entries)
        return fail(GrB_INVALID_OBJECT,
                    "the blob is damaged: it claims %llu entries, but holds %lld",
                    (unsigned long long)share->whole->arrays.entries, (long long)entries);
    job_begin(&job, HOST);
    struct matrix placed = matrix_spread(&job, a, &region);
    object_adopt(&job, own, &placed);
    return job_end(&job);
}

GrB_Info blob_share_distribute(struct object **object, const struct blob_share *share)
{
    struct object *stored = *object;
    if (!has_starts(share))
        CHECK(place_dense_rows(stored, share));
    CHECK(distribute_as_cut(stored, share->cuts));
    if (!share->whole->arrays.by_column)
        return GrB_SUCCESS;
    struct call call = {.name = "read", .a = {stored, true}};
    CHECK(
        object_new(&call.output, stored->stored.type, object_width(stored), object_height(stored)));
    *object = call.output;
    GrB_Info info = run_call(OP_COPY, &call);
    any_object_free(stored);
    return info;
}
