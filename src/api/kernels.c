/* Showing and compiling the kernels of a semiring, outside any call. */
#include "api/entry.h"
#include "base/thresholds.h"
#include "common/blas/blas.h"
#include "common/multiply/dot.h"
#include "common/multiply/sddmm.h"
#include "jit/jit.h"
#include "jit/source.h"
#include "launch/kernel_spec.h"
#include "weft/inspect.h"

#include <stdlib.h>
#include <string.h>

/* A template, with the operands and constants of a typical large call. */
struct example {
    const char *name;
    const char *file;
    enum format b_format;
    enum format c_format;
    int constants[JIT_CONSTANTS];
};

static const struct example cpu_examples[] = {
    {"dot_merge", "cpu/multiply/dot_merge.c", SPARSE, BITMAP, {0}},
    {"dot_search", "common/multiply/dot_search.c", SPARSE, BITMAP, {1}},
    {"dot_hash", "cpu/multiply/dot_hash.c", SPARSE, BITMAP, {1}},
    {"dot_dense", "common/multiply/dot_dense.c", FULL, BITMAP, {1}},
    {"pull_rows", "cpu/multiply/pull.c", FULL, BITMAP, {0}},
    {"push", "cpu/multiply/push.c", SPARSE, BITMAP, {0}},
    {"sparse_dense", "cpu/multiply/sparse_dense.c", FULL, FULL, {1, 8, 1}},
    {"row_bitmap", "cpu/multiply/row_bitmap.c", SPARSE, SPARSE, {0}},
    {"row_hash", "cpu/multiply/row_hash.c", SPARSE, SPARSE, {0}},
    {"sddmm", "cpu/multiply/sddmm.c", FULL, FULL, {0}},
};

#define DOT_HASH_CONSTANTS                                                                        \
    {                                                                                             \
        [DOT_HASH_LANES] = DEVICE_DOT_HASH_LANES, DEVICE_DOT_HASH_BATCH, [DOT_KEEPS_SLOTS] = true \
    }

static const struct example cuda_examples[] = {
    {"dot_merge", "cuda/multiply/dot_merge.cu", SPARSE, BITMAP, {0}},
    {"dot_search", "common/multiply/dot_search.c", SPARSE, BITMAP, {0}},
    {"dot_hash", "cuda/multiply/dot_hash.cu", SPARSE, BITMAP, DOT_HASH_CONSTANTS},
    {"dot_dense", "common/multiply/dot_dense.c", FULL, BITMAP, {0}},
    {"pull_rows", "cuda/multiply/pull_rows.cu", FULL, BITMAP, {0}},
    {"pull_tiles", "cuda/multiply/pull_tiles.cu", FULL, BITMAP, {0, PULL_TILE_RUN}},
    {"pull_hot_tiles", "cuda/multiply/pull_hot_tiles.cu", FULL, BITMAP, {0, PULL_TILE_RUN}},
    {"push", "cuda/multiply/push.cu", SPARSE, BITMAP, {0}},
    {"push_block", "cuda/multiply/push_block.cu", SPARSE, SPARSE, {DEVICE_BLOCK_PUSH_ITEMS}},
    {"frontier", "cuda/multiply/frontier.cu", SPARSE, BITMAP, {0}},
    {"sparse_dense", "cuda/multiply/sparse_dense.cu", FULL, FULL, {0, 4}},
    {"stencil_dense", "cuda/multiply/stencil_dense.cu", FULL, FULL, {27, 4}},
    {"row_bitmap", "cuda/multiply/row_bitmap.cu", SPARSE, SPARSE, {0}},
    {"row_hash", "cuda/multiply/row_hash.cu", SPARSE, SPARSE, {0}},
    {"row_warp", "cuda/multiply/row_warp.cu", SPARSE, SPARSE, {0}},
    {"sddmm", "cuda/multiply/sddmm.cu", FULL, FULL, {[SDDMM_RUN] = 1}},
    {"merge_small", "cuda/elementwise/merge_small.cu", SPARSE, SPARSE, {0}},
    {"cloud_gaps", "cuda/cloud/gaps.cu", FULL, FULL, {0}},
    {"cloud_sample", "cuda/cloud/sample.cu", FULL, FULL, {3, 0, DEVICE_SAMPLE_THREADS}},
    {"embed_join", "cuda/embed/join.cu", FULL, FULL, {0, 1}},
    {"graph_searches", "cuda/graph/searches.cu", FULL, FULL, {0}},
    {"graph_strong", "cuda/graph/strong.cu", FULL, FULL, {0}},
    {"graph_waves", "cuda/graph/waves.cu", FULL, FULL, {0}},
    {"blas_guest", "cuda/blas/guest.cu", SPARSE, SPARSE, {0}},
    {"blas_sampled", "cuda/blas/sampled.cu", FULL, FULL, {NUMBERS_SINGLE, 4, 8}},
    {"solve_levels", "cuda/blas/solve_levels.cu", FULL, FULL, {NUMBERS_DOUBLE}},
};

static const struct example *example_numbered(weft_backend backend, int index)
{
    bool cuda = backend == WEFT_BACKEND_CUDA;
    if (index < 0 || (size_t)index >= (cuda ? LENGTH(cuda_examples) : LENGTH(cpu_examples)))
        return NULL;
    return (cuda ? cuda_examples : cpu_examples) + index;
}

static GrB_Info check_backend(weft_backend backend)
{
    if (backend == WEFT_BACKEND_CPU || backend == WEFT_BACKEND_CUDA)
        return GrB_SUCCESS;
    return fail(GrB_INVALID_VALUE, "the back end must be WEFT_BACKEND_CPU or WEFT_BACKEND_CUDA");
}

static GrB_Info kernel_name(const char **name, weft_backend backend, int index)
{
    CHECK(check_pointer(name, "name"));
    CHECK(check_backend(backend));
    const struct example *example = example_numbered(backend, index);
    *name = example ? example->name : NULL;
    return example ? GrB_SUCCESS : GrB_NO_VALUE;
}

static struct matrix example_matrix(const struct type *type, enum format format)
{
    struct matrix a = matrix_shape(type, 1, 1);
    a.format = format;
    return a;
}

static GrB_Info kernel_source(char **source, const struct semiring *semiring, const char *name,
                              weft_backend backend)
{
    CHECK(check_pointer(source, "source"));
    CHECK(check_handle(semiring, HANDLE_SEMIRING, "the semiring"));
    CHECK(check_pointer(name, "name"));
    CHECK(check_backend(backend));
    const struct example *example;
    for (int index = 0; (example = example_numbered(backend, index)); index++)
        if (strcmp(example->name, name) == 0)
            break;
    if (!example)
        return fail(GrB_INVALID_VALUE, "this back end has no template named \"%s\"", name);

    const struct op *op = semiring->multiply;
    struct matrix a = example_matrix(op->reads_x ? op->x : NULL, SPARSE);
    struct matrix b = example_matrix(op->reads_y ? op->y : NULL, example->b_format);
    struct matrix c = example_matrix(op->z, example->c_format);
    struct kernel kernel = {
        .a = &a, .b = &b, .c = &c, .op.op = op, .add = semiring->add, .team = 8, .batch = 4};
    memcpy(kernel.constants, example->constants, sizeof kernel.constants);
    if (kernel_op_without_text(&kernel))
        return fail(GxB_JIT_ERROR, "%s or one of its types has no name or text",
                    op_name(kernel_op_without_text(&kernel)));
    enum side side = backend == WEFT_BACKEND_CUDA ? DEVICE : HOST;
    struct jit_spec spec = {.file = example->file};
    struct text text = {0};
    kernel_describe(&spec, &kernel, side, KERNEL_FIXED);
    GrB_Info info = write_source(&text, &spec, side);
    if (info == GrB_SUCCESS)
        *source = text.chars;
    else
        text_free(&text);
    return info;
}

static GrB_Info kernel_compile(size_t *bytes, const char *source, const char *target)
{
    CHECK(check_pointer(bytes, "bytes"));
    CHECK(check_pointer(source, "source"));
    CHECK(check_pointer(target, "target"));
    if (strcmp(target, "cpu") == 0)
        return jit_try_compile(source, own_target(HOST), bytes);
    size_t digits = strncmp(target, "sm_", 3) == 0 ? strspn(target + 3, "0123456789") : 0;
    if (digits < 2 || digits > 3 || target[3 + digits])
        return fail(GrB_INVALID_VALUE,
                    "the target is \"%s\"; it must be cpu, or an architecture such as sm_90",
                    target);
    return jit_try_compile(
        source, (struct target){DEVICE, .architecture = (int)strtol(target + 3, NULL, 10)}, bytes);
}

GrB_Info weft_kernel_name(const char **name, weft_backend backend, int index)
{
    return ENTER(NULL, kernel_name(name, backend, index));
}

GrB_Info weft_kernel_source(char **source, GrB_Semiring semiring, const char *name,
                            weft_backend backend)
{
    return ENTER(NULL, kernel_source(source, (const struct semiring *)semiring, name, backend));
}

GrB_Info weft_kernel_compile(size_t *bytes, const char *source, const char *target)
{
    return ENTER(NULL, kernel_compile(bytes, source, target));
}
