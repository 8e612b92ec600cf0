/* Products on a GPU that may hold only a quarter of their operands, each beside the CPU's. */
#include "everyday.h"

#include <stdlib.h>
#include <string.h>
#include <weft.h>

struct factors {
    GrB_Matrix mask;
    GrB_Matrix a;
    GrB_Matrix b;
    GrB_Semiring semiring;
    GrB_Descriptor descriptor;
    GrB_Type type;
    GrB_Index width;
};

/* Values of 0 to 3, by position, whose sums in fp32 have no rounding. It frees the pattern. */
static GrB_Matrix with_small_values(GrB_Matrix pattern, GrB_IndexUnaryOp index)
{
    GrB_Matrix A;
    GrB_Index width;
    OK(GrB_Matrix_ncols(&width, pattern));
    OK(GrB_Matrix_new(&A, GrB_FP32, height_of(pattern), width));
    OK(GrB_Matrix_apply_IndexOp_INT32(A, NULL, NULL, index, pattern, 0, NULL));
    OK(GrB_Matrix_apply_BinaryOp2nd_INT32(A, NULL, NULL, GrB_BAND_INT32, A, 3, NULL));
    OK(GrB_Matrix_free(&pattern));
    return A;
}

static struct factors of_square(void)
{
    GrB_Matrix A = with_small_values(generated("lap3d", 100, 3), GrB_COLINDEX_INT32);
    return (struct factors){NULL, A, A, GrB_PLUS_TIMES_SEMIRING_FP32, NULL, GrB_FP32, height_of(A)};
}

/* The labels stay shuffled, as they are drawn. */
static struct factors of_triangles(void)
{
    GrB_Matrix L = generated("kron", 20, 0);
    OK(GrB_Matrix_select_INT64(L, NULL, NULL, GrB_TRIL, L, -1, NULL));
    return (struct factors){L, L, L, GxB_PLUS_PAIR_INT64, GrB_DESC_ST1, GrB_INT64, height_of(L)};
}

static struct factors of_sparse_by_dense(void)
{
    enum { WIDTH = 128 };
    GrB_Matrix A = with_small_values(generated("kron", 20, 0), GrB_COLINDEX_INT32);
    GrB_Matrix B = with_small_values(new_ramp(GrB_FP32, height_of(A), WIDTH), GrB_DIAGINDEX_INT32);
    return (struct factors){NULL, A, B, GrB_PLUS_TIMES_SEMIRING_FP32, NULL, GrB_FP32, WIDTH};
}

static size_t bytes_of(GrB_Matrix A)
{
    size_t bytes = 0;
    if (A) {
        OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
        OK(GxB_Matrix_memoryUsage(&bytes, A));
    }
    return bytes;
}

/* The operands are made on the host. */
static void time_product(const char *name, struct factors (*make)(void), weft_backend backend)
{
    struct factors of = {0};
    ROW(name) {
        if (!of.a) {
            OK(weft_set_backend(WEFT_BACKEND_CPU));
            of = make();
            OK(weft_set_device_memory_limit((bytes_of(of.mask) + bytes_of(of.a) + bytes_of(of.b)) /
                                            4));
            OK(weft_set_backend(backend));
        }
        GrB_Matrix C = result(of.type, height_of(of.a), of.width);
        OK(GrB_mxm(C, of.mask, NULL, of.semiring, of.a, of.b, of.descriptor));
    }
    if (of.b != of.a)
        OK(GrB_Matrix_free(&of.b));
    OK(GrB_Matrix_free(&of.a));
}

void time_streaming(void)
{
    const char *backend = getenv("WEFT_BACKEND");
    if (!backend || strcmp(backend, "cuda") != 0)
        return;
    time_product("stream/square", of_square, WEFT_BACKEND_CUDA);
    time_product("stream/triangles", of_triangles, WEFT_BACKEND_CUDA);
    time_product("stream/by-128", of_sparse_by_dense, WEFT_BACKEND_CUDA);
    time_product("stream/square-on-the-cpu", of_square, WEFT_BACKEND_CPU);
    time_product("stream/triangles-on-the-cpu", of_triangles, WEFT_BACKEND_CPU);
    time_product("stream/by-128-on-the-cpu", of_sparse_by_dense, WEFT_BACKEND_CPU);
}
