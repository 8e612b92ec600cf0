/* Compressing and expanding a blob's arrays, a block to a task. */
#include "serialize/blob.h"

#include "GraphBLAS/constants.h"
#include "runtime/cpu/threads.h"

#include <lz4.h>
#include <lz4hc.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    BLOB_COMPRESS_MIN_BYTES = 256, /* a codec's frame and start-up outweigh what less could save */
    BLOB_BLOCK_BYTES = 1 << 20,    /* twice zstd's window at level 1; fixed, so that blobs repeat */
};

/* A method is a codec plus a level. */
enum { LEVELS = 1000, LZ4HC_TOP_LEVEL = 9, ZSTD_TOP_LEVEL = 19 };

/* The most that one byte can expand to: a byte of LZ4 lengthens a match by 255, and four bytes of
 * zstd repeat a byte 128 K times. */
enum { LZ4_MAX_RATIO = 255, ZSTD_MAX_RATIO = 32768 };

static int codec_of(int method)
{
    int codec = method / LEVELS * LEVELS;
    if (method < 0)
        return GxB_COMPRESSION_NONE;
    return codec == GxB_COMPRESSION_LZ4 || codec == GxB_COMPRESSION_LZ4HC ? codec
                                                                          : GxB_COMPRESSION_ZSTD;
}

/* An unknown codec or level means the default, as it does in SuiteSparse. */
static int exact_method(int method)
{
    int codec = codec_of(method);
    int level = method - codec;
    if (codec == GxB_COMPRESSION_LZ4HC)
        return codec + (level >= 1 && level <= LZ4HC_TOP_LEVEL ? level : LZ4HC_TOP_LEVEL);
    if (codec == GxB_COMPRESSION_ZSTD)
        return codec + (level >= 1 && level <= ZSTD_TOP_LEVEL ? level : 1);
    return codec;
}

/* Where a block begins in the array. The arithmetic in doubles is part of the format. */
static size_t plain_start(const struct blocks *blocks, int64_t block)
{
    if (block == blocks->count)
        return blocks->plain_bytes;
    return (size_t)((double)block * (double)blocks->plain_bytes / (double)blocks->count);
}

static size_t packed_start(const struct blocks *blocks, int64_t block)
{
    uint64_t end = 0;
    if (block > 0)
        memcpy(&end, blocks->ends + (size_t)(block - 1) * sizeof end, sizeof end);
    return end;
}

size_t blocks_packed_bytes(const struct blocks *blocks)
{
    return packed_start(blocks, blocks->count);
}

struct block {
    size_t plain_start;
    size_t plain_bytes;
    size_t packed_start;
    size_t packed_bytes;
};

static struct block block_of(const struct blocks *blocks, int64_t k)
{
    size_t plain = plain_start(blocks, k);
    size_t packed = packed_start(blocks, k);
    return (struct block){plain, plain_start(blocks, k + 1) - plain, packed,
                          packed_start(blocks, k + 1) - packed};
}

/* A checksum costs four bytes, and is all that can tell a damaged value from a sound one. */
static size_t compress_zstd(char *to, size_t room, const char *from, size_t bytes, int level)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        return 0;
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t written = ZSTD_compress2(context, to, room, from, bytes);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(written) ? 0 : written;
}

struct compression {
    const struct blocks *blocks;
    const char *plain;
    char *slots;     /* one for each block */
    size_t room;     /* in a slot */
    uint64_t *sizes; /* 0 where the codec ran out of memory */
};

static void compress_block(const void *context, int64_t k, int worker)
{
    (void)worker;
    const struct compression *task = context;
    size_t first = plain_start(task->blocks, k);
    size_t bytes = plain_start(task->blocks, k + 1) - first;
    const char *from = task->plain + first;
    char *to = task->slots + (size_t)k * task->room;
    int codec = codec_of(task->blocks->method);
    int level = task->blocks->method - codec;
    if (codec == GxB_COMPRESSION_ZSTD)
        task->sizes[k] = compress_zstd(to, task->room, from, bytes, level);
    else if (codec == GxB_COMPRESSION_LZ4HC)
        task->sizes[k] = (size_t)LZ4_compress_HC(from, to, (int)bytes, (int)task->room, level);
    else
        task->sizes[k] = (size_t)LZ4_compress_default(from, to, (int)bytes, (int)task->room);
}

static struct blocks compressed(struct job *job, const void *plain, size_t bytes, int method)
{
    struct blocks blocks = {.method = exact_method(method),
                            .count = divide_up((int64_t)bytes, BLOB_BLOCK_BYTES),
                            .plain_bytes = bytes};
    size_t longest = bytes / (size_t)blocks.count + 2;
    size_t room =
        (size_t)larger((int64_t)ZSTD_compressBound(longest), LZ4_compressBound((int)longest));
    struct compression task = {&blocks, plain, job_write(job, job_new(job, blocks.count, room)),
                               room, job_write(job, job_new(job, blocks.count, sizeof(uint64_t)))};
    if (!job_ok(job))
        return (struct blocks){0};
    run_tasks(compress_block, &task, blocks.count, threads_for((int64_t)bytes));
    size_t end = 0;
    for (int64_t k = 0; k < blocks.count; k++) {
        if (task.sizes[k] == 0)
            job_fail(job, GrB_OUT_OF_MEMORY, "out of host memory while compressing");
        memmove(task.slots + end, task.slots + (size_t)k * room, task.sizes[k]);
        task.sizes[k] = end += task.sizes[k];
    }
    blocks.ends = (const char *)task.sizes;
    blocks.packed = task.slots;
    return blocks;
}

struct blocks blocks_compress(struct job *job, const void *plain, size_t bytes, int method)
{
    if (method >= 0 && bytes >= BLOB_COMPRESS_MIN_BYTES) {
        size_t scope = job_enter(job);
        struct blocks blocks = compressed(job, plain, bytes, method);
        if (blocks_packed_bytes(&blocks) + (size_t)blocks.count * sizeof(uint64_t) < bytes)
            return blocks;
        job_leave(job, scope, NULL, 0);
    }
    const char *end = job_read(job, job_copy_in(job, &(uint64_t){bytes}, sizeof(uint64_t)));
    return (struct blocks){GxB_COMPRESSION_NONE, end && bytes, bytes, end, plain};
}

static bool block_is_plausible(const struct blocks *blocks, struct block block)
{
    const char *packed = blocks->packed + block.packed_start;
    switch (codec_of(blocks->method)) {
    case GxB_COMPRESSION_NONE:
        return block.packed_bytes == block.plain_bytes;
    case GxB_COMPRESSION_ZSTD:
        return block.plain_bytes / ZSTD_MAX_RATIO <= block.packed_bytes &&
               ZSTD_getFrameContentSize(packed, block.packed_bytes) == block.plain_bytes &&
               ZSTD_findFrameCompressedSize(packed, block.packed_bytes) == block.packed_bytes;
    default:
        return block.plain_bytes / LZ4_MAX_RATIO <= block.packed_bytes &&
               block.plain_bytes <= LZ4_MAX_INPUT_SIZE && block.packed_bytes <= INT32_MAX;
    }
}

bool blocks_are_plausible(const struct blocks *blocks, size_t available)
{
    if (blocks->count == 0 || blocks->plain_bytes / ZSTD_MAX_RATIO > available)
        return blocks->plain_bytes == 0;
    for (int64_t k = 0; k < blocks->count; k++) {
        struct block block = block_of(blocks, k);
        if (block.packed_bytes > available - block.packed_start ||
            !block_is_plausible(blocks, block))
            return false;
    }
    return true;
}

struct expansion {
    const struct blocks *blocks;
    int64_t first; /* the block that begins at `plain` */
    char *plain;
    _Atomic GrB_Info *outcome;
};

static void expand_block(const void *context, int64_t k, int worker)
{
    (void)worker;
    const struct expansion *task = context;
    struct block block = block_of(task->blocks, task->first + k);
    const char *from = task->blocks->packed + block.packed_start;
    char *to = task->plain + (block.plain_start - plain_start(task->blocks, task->first));
    int codec = codec_of(task->blocks->method);
    size_t written = block.plain_bytes;
    if (*task->outcome != GrB_SUCCESS)
        return;
    if (codec == GxB_COMPRESSION_NONE)
        parallel_copy(to, from, block.plain_bytes);
    else if (codec == GxB_COMPRESSION_ZSTD)
        written = ZSTD_decompress(to, block.plain_bytes, from, block.packed_bytes);
    else
        written =
            (size_t)LZ4_decompress_safe(from, to, (int)block.packed_bytes, (int)block.plain_bytes);
    if (codec == GxB_COMPRESSION_ZSTD && ZSTD_getErrorCode(written) == ZSTD_error_memory_allocation)
        *task->outcome = GrB_OUT_OF_MEMORY;
    else if (written != block.plain_bytes)
        *task->outcome = GrB_INVALID_OBJECT;
}

struct block_run blocks_around(const struct blocks *blocks, size_t first_byte, size_t end_byte)
{
    struct block_run run = {0};
    while (run.first < blocks->count && plain_start(blocks, run.first + 1) <= first_byte)
        run.first++;
    for (run.end = run.first; run.end < blocks->count && plain_start(blocks, run.end) < end_byte;)
        run.end++;
    run.first_byte = plain_start(blocks, run.first);
    run.bytes = plain_start(blocks, run.end) - run.first_byte;
    return run;
}

GrB_Info blocks_expand_run(void *plain, const struct blocks *blocks, struct block_run run)
{
    _Atomic GrB_Info outcome = GrB_SUCCESS;
    run_tasks(expand_block, &(struct expansion){blocks, run.first, plain, &outcome},
              run.end - run.first, threads_for((int64_t)(run.bytes / sizeof(int64_t))));
    if (outcome == GrB_OUT_OF_MEMORY)
        return fail(GrB_OUT_OF_MEMORY, "out of host memory while expanding a blob");
    return outcome;
}

GrB_Info blocks_expand(void *plain, const struct blocks *blocks)
{
    return blocks_expand_run(plain, blocks,
                             (struct block_run){0, blocks->count, 0, blocks->plain_bytes});
}
