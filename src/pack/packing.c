/* Compiling the listed kernels, and writing them as jit/pack.h lays out. */
#include "pack/packing.h"

#include "jit/pack.h"
#include "jit/source.h"
#include "launch/kernel_spec.h"
#include "runtime/cpu/threads.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { MOST_KERNELS = 1024, COMPRESSION_LEVEL = 9 };

struct packed_kernel {
    struct pack_entry entry;
    const char *file;
    struct text source;
    void *stored;
    char *failure;
};

void pack_kernel(struct packing *packing, const char *file, const struct kernel *kernel,
                 enum kernel_form form)
{
    enum side side = packing->target.side;
    uint64_t key = kernel_key(kernel, side, form);
    if (packing->status != GrB_SUCCESS)
        return;
    if (!key || packing->count == MOST_KERNELS) {
        packing->status = fail(GrB_INVALID_VALUE, "%s cannot be packed as listed", file);
        return;
    }
    struct packed_kernel *packed = &packing->kernels[packing->count++];
    struct jit_spec spec = {.file = file};
    packed->entry.id = pack_id(file, key);
    packed->file = file;
    kernel_describe(&spec, kernel, side, form);
    packing->status = write_source(&packed->source, &spec, side);
}

/* Through the cache on disk, so that a second build compiles only what has changed. */
static GrB_Info find_binary(struct text *binary, const struct text *source, struct target target)
{
    struct kernel_name name;
    CHECK(disk_name(&name, source, target));
    if (disk_read(binary, &name))
        return GrB_SUCCESS;
    CHECK(compile_for(binary, source->chars, target));
    disk_write(binary, &name, false);
    return GrB_SUCCESS;
}

static GrB_Info compress(struct packed_kernel *packed, const struct text *binary)
{
    size_t bytes = ZSTD_compressBound(binary->length);
    packed->stored = malloc(bytes);
    if (packed->stored)
        bytes =
            ZSTD_compress(packed->stored, bytes, binary->chars, binary->length, COMPRESSION_LEVEL);
    if (!packed->stored || ZSTD_isError(bytes))
        return fail(GrB_OUT_OF_MEMORY, "out of host memory");
    packed->entry.bytes = (uint32_t)binary->length;
    packed->entry.stored_bytes = (uint32_t)bytes;
    return GrB_SUCCESS;
}

static void compile_one(const void *context, int64_t task, int worker)
{
    const struct packing *packing = context;
    struct packed_kernel *packed = &packing->kernels[task];
    struct text binary = {0};
    (void)worker;
    if (find_binary(&binary, &packed->source, packing->target) != GrB_SUCCESS ||
        compress(packed, &binary) != GrB_SUCCESS)
        packed->failure = strdup(error_message());
    text_free(&binary);
}

static int by_id(const void *a, const void *b)
{
    uint64_t x = ((const struct packed_kernel *)a)->entry.id;
    uint64_t y = ((const struct packed_kernel *)b)->entry.id;
    return (x > y) - (x < y);
}

static GrB_Info compile_all(struct packing *packing)
{
    CHECK(packing->status);
    run_tasks(compile_one, packing, (int64_t)packing->count, thread_limit());
    qsort(packing->kernels, packing->count, sizeof *packing->kernels, by_id);
    for (const struct packed_kernel *packed = packing->kernels;
         packed < packing->kernels + packing->count; packed++) {
        if (!packed->entry.stored_bytes)
            return fail(GxB_JIT_ERROR, "%s: %s", packed->file,
                        packed->failure ? packed->failure : "");
        if (packed > packing->kernels && by_id(packed - 1, packed) == 0)
            return fail(GrB_INVALID_VALUE, "a kernel of %s is listed twice", packed->file);
    }
    return GrB_SUCCESS;
}

static GrB_Info write_pack(const struct packing *packing, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return fail(GrB_INVALID_VALUE, "cannot write %s: %s", path, strerror(errno));
    struct pack_header header = {.count = packing->count};
    memcpy(header.stamp, embedded_stamp, strnlen(embedded_stamp, sizeof header.stamp));
    fwrite(&header, sizeof header, 1, file);
    uint64_t offset = sizeof header + packing->count * sizeof(struct pack_entry);
    for (size_t k = 0; k < packing->count; k++) {
        struct pack_entry entry = packing->kernels[k].entry;
        entry.offset = offset;
        offset += entry.stored_bytes;
        fwrite(&entry, sizeof entry, 1, file);
    }
    for (size_t k = 0; k < packing->count; k++)
        fwrite(packing->kernels[k].stored, packing->kernels[k].entry.stored_bytes, 1, file);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return fail(GrB_INVALID_VALUE, "cannot write %s: %s", path, strerror(errno));
    return GrB_SUCCESS;
}

GrB_Info make_pack(const char *target, const char *path)
{
    struct packing packing = {{HOST, .processor = target},
                              .kernels = calloc(MOST_KERNELS, sizeof *packing.kernels)};
    if (!packing.kernels)
        return fail(GrB_OUT_OF_MEMORY, "out of host memory");
    if (strncmp(target, "sm_", 3) == 0)
        packing.target = (struct target){DEVICE, .architecture = (int)strtol(target + 3, NULL, 10)};
    list_kernels(&packing);
    GrB_Info info = compile_all(&packing);
    if (info == GrB_SUCCESS)
        info = write_pack(&packing, path);
    for (size_t k = 0; k < packing.count; k++) {
        text_free(&packing.kernels[k].source);
        free(packing.kernels[k].stored);
        free(packing.kernels[k].failure);
    }
    free(packing.kernels);
    return info;
}
