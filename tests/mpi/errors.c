/* Bad arguments on one rank, and the calls that refuse a distributed matrix. */
#include "ranks.h"

enum { SIDE = 6, VERTICES = SIDE * SIDE };

#define ALL_FAIL(code, words, call)      \
    do {                                 \
        FAILS_SAYING(code, words, call); \
        check_agreed(code);              \
    } while (0)

static bool is_last(void)
{
    return rank == ranks - 1;
}

static void build_badly(void)
{
    GrB_Matrix A;
    GrB_Index entries;
    GrB_Index own[] = {(GrB_Index)rank};
    GrB_Index outside[] = {is_last() ? VERTICES : 0};
    GrB_Index zero[] = {0};
    double values[] = {1};
    OK(GrB_Matrix_new(&A, GrB_FP64, VERTICES, VERTICES));
    OK(weft_distribute(A));
    ALL_FAIL(GrB_INDEX_OUT_OF_BOUNDS, "tuple 0 has the index 36",
             GrB_Matrix_build_FP64(A, own, outside, values, 1, NULL));
    ALL_FAIL(GrB_NULL_POINTER, "(on rank",
             GrB_Matrix_build_FP64(A, own, is_last() ? NULL : own, values, 1, NULL));
    ALL_FAIL(GrB_INVALID_VALUE, "GrB_Matrix_build_FP64",
             GrB_Matrix_build_FP64(A, zero, zero, values, 1, NULL));
    OK(GrB_Matrix_build_FP64(A, own, zero, values, 1, NULL));
    OK(GrB_Matrix_nvals(&entries, A));
    cr_assert_eq(entries, (GrB_Index)ranks);
    OK(GrB_free(&A));
}

static void give_different_arguments(GrB_Matrix A, GrB_Vector v)
{
    GrB_Semiring semiring = GrB_PLUS_TIMES_SEMIRING_FP64;
    GrB_Matrix B;
    GrB_Vector odd;
    OK(GrB_Vector_new(&odd, GrB_FP64, VERTICES + is_last()));
    ALL_FAIL(GrB_DIMENSION_MISMATCH, "the inner sizes must match (on rank",
             GrB_mxv(v, NULL, NULL, semiring, A, odd, NULL));
    ALL_FAIL(GrB_INVALID_VALUE, "differ in their calls or in the arguments",
             GrB_mxv(v, NULL, NULL, semiring, A, v, is_last() ? GrB_DESC_T0 : NULL));
    FAILS_SAYING(GrB_INVALID_VALUE, "differ in their calls",
                 is_last() ? GrB_Matrix_dup(&B, A) : GrB_transpose(A, NULL, NULL, A, NULL));
    ALL_FAIL(GrB_INVALID_VALUE, "differ", weft_generate(&B, "kron:4", is_last()));
    OK(GrB_Matrix_new(&B, GrB_FP64, VERTICES, VERTICES + is_last()));
    ALL_FAIL(GrB_INVALID_VALUE, "differ", weft_distribute(B));
    OK(GrB_mxv(v, NULL, NULL, semiring, A, v, NULL));
    OK(GrB_free(&B));
    OK(GrB_free(&odd));
}

/* The last rank fails by itself, while the others go on to a collective call. */
static void fail_alone(GrB_Matrix A, GrB_Vector v)
{
    GrB_Info info = GrB_Vector_setElement_FP64(v, 1, is_last() ? VERTICES : 0);
    if (info == GrB_SUCCESS)
        FAILS(GrB_INVALID_INDEX, info = GrB_transpose(A, NULL, NULL, A, NULL));
    ALL_FAIL(GrB_INVALID_INDEX, "GrB_Vector_setElement_FP64", weft_agree(info));
    OK(weft_agree(GrB_SUCCESS));
}

#define REFUSES(name, ...) FAILS_SAYING(GrB_NOT_IMPLEMENTED, #name ": ", name(__VA_ARGS__))

static void make_unsupported_calls(GrB_Matrix A, GrB_Vector v)
{
    GrB_Index count = 0;
    void *blob;
    GrB_Vector labels;
    REFUSES(GrB_Matrix_setElement_BOOL, A, true, 0, 0);
    REFUSES(GrB_Matrix_extractElement_BOOL, &(bool){0}, A, 0, 0);
    REFUSES(GrB_Matrix_removeElement, A, 0, 1);
    REFUSES(GrB_Matrix_extractTuples_BOOL, NULL, NULL, NULL, &count, A);
    REFUSES(GrB_Matrix_resize, A, 2, 2);
    REFUSES(GrB_Matrix_assign, A, NULL, NULL, A, GrB_ALL, VERTICES, GrB_ALL, VERTICES, NULL);
    REFUSES(GxB_Vector_diag, v, A, 0, NULL);
    REFUSES(GxB_Matrix_sort, A, NULL, GrB_LT_BOOL, A, NULL);
    REFUSES(GxB_Matrix_serialize, &blob, &count, A, NULL);
    REFUSES(GrB_Matrix_set_INT32, A, GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT);
    REFUSES(weft_write_matrix_market, "never.mtx", A);
    REFUSES(weft_matrix_move, A, WEFT_BACKEND_CPU);
    REFUSES(weft_strong_components, &labels, NULL, A, WEFT_DIRECTED);
}

static void reach_all_ranks(void)
{
    GrB_Matrix A;
    GrB_Vector v;
    OK(weft_generate(&A, "grid2d:6", 0));
    OK(GrB_Vector_new(&v, GrB_FP64, VERTICES));
    cr_assert_gt(ranks, 1, "this test needs several ranks");
    build_badly();
    give_different_arguments(A, v);
    fail_alone(A, v);
    make_unsupported_calls(A, v);
    OK(weft_mpi_finalize());
    FAILS_SAYING(GrB_INVALID_OBJECT, "has ended", GrB_transpose(A, NULL, NULL, A, NULL));
    OK(GrB_free(&A));
    OK(GrB_free(&v));
}

RANKS_TEST(errors, reach_all_ranks)
