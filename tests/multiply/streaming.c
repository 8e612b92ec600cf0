/* Products and sums on a GPU that cannot hold them, against the CPU. */
#include "support/allocator.h"
#include "support/tuples.h"

#include <string.h>

enum { LIMIT = 96 << 10, SIDE = 1500, ENTRIES = 16000 };

static struct random seeded = {3};

/* Only the call under test goes to the GPU. */
static void start_on_the_host(void)
{
    start_library();
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    OK(weft_set_device_memory_limit(LIMIT));
}

TestSuite(streaming, .init = start_on_the_host, .fini = finish_library);

static weft_call_report streamed;

static void check_it_streamed(void)
{
    weft_device_report device;
    OK(weft_last_call(&streamed));
    OK(weft_device(&device));
    cr_expect_eq(streamed.backend, WEFT_BACKEND_CUDA, "%s", streamed.fallback);
    cr_expect_gt(streamed.bytes_copied, LIMIT);
    cr_expect_leq(device.peak_bytes, LIMIT);
    OK(weft_set_backend(WEFT_BACKEND_CPU));
}

/* C<M> += A * B, where C has a few entries. It frees the operands. */
static void check_product(GrB_Matrix M, GrB_Matrix A, GrB_Matrix B, GrB_Descriptor descriptor,
                          GrB_Index height, GrB_Index width)
{
    GrB_Matrix C[2] = {matrix_scattered(&seeded, height, width, 5)};
    OK(GrB_Matrix_dup(&C[1], C[0]));
    for (int k = 0; k < 2; k++) {
        OK(weft_set_backend(k ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU));
        OK(GrB_mxm(C[k], M, GrB_PLUS_FP64, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, descriptor));
    }
    check_it_streamed();
    expect_listing(C[1], listing_taken(C[0]));
    OK(GrB_free(&M));
    OK(GrB_free(&A));
    OK(GrB_free(&B));
}

static GrB_Matrix square(GrB_Index entries)
{
    return matrix_scattered(&seeded, SIDE, SIDE, entries);
}

Test(streaming, sparse_times_sparse)
{
    check_product(NULL, square(ENTRIES / 8), square(ENTRIES / 2), NULL, SIDE, SIDE);
}

Test(streaming, small_operands_with_a_large_result)
{
    check_product(NULL, matrix_scattered(&seeded, 200, 9, 300),
                  matrix_scattered(&seeded, 9, 200, 900), NULL, 200, 200);
}

Test(streaming, under_a_mask_or_its_complement)
{
    check_product(square(ENTRIES), square(ENTRIES / 2), square(ENTRIES / 2), GrB_DESC_ST1, SIDE,
                  SIDE);
    check_product(square(ENTRIES), square(500), square(ENTRIES / 4), GrB_DESC_CT0, SIDE, SIDE);
}

Test(streaming, sparse_times_dense)
{
    check_product(NULL, square(ENTRIES / 4), matrix_full(&seeded, SIDE, 12), NULL, SIDE, 12);
}

/* Entries near the diagonal, and none in some rows. */
static GrB_Matrix banded(void)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_FP64, SIDE, SIDE));
    for (GrB_Index i = 0; i < SIDE; i += i == 700 ? 200 : 1)
        for (GrB_Index j = i < 9 ? 0 : i - 9; j < SIDE && j < i + 9; j += 1 + (i + j) % 4)
            OK(GrB_Matrix_setElement_FP64(A, (double)((i + 2 * j) % 7), i, j));
    OK(GrB_wait(A, GrB_MATERIALIZE));
    return A;
}

Test(streaming, a_banded_matrix_meets_windows_of_the_other)
{
    check_product(NULL, banded(), square(ENTRIES / 2), NULL, SIDE, SIDE);
    check_product(banded(), banded(), banded(), GrB_DESC_SC, SIDE, SIDE);
    check_product(NULL, banded(), matrix_full(&seeded, SIDE, 9), NULL, SIDE, 9);
    cr_expect(strstr(streamed.kernels, "renumber_columns"));
}

Test(streaming, triangles_under_the_operands_own_pattern)
{
    GrB_Matrix A = square(ENTRIES);
    GrB_Matrix copies[2];
    for (int k = 0; k < 2; k++)
        OK(GrB_Matrix_dup(&copies[k], A));
    check_product(A, copies[0], copies[1], GrB_DESC_ST1, SIDE, SIDE);
}

/* Values whose sums show their order. */
static GrB_Matrix inexact(GrB_Matrix A)
{
    OK(GrB_apply(A, NULL, NULL, GrB_DIV_FP64, A, 7.0, NULL));
    OK(GrB_wait(A, GrB_MATERIALIZE));
    return A;
}

/* Some rows and columns are long enough to be cut, and some are empty. */
static GrB_Matrix with_hubs(void)
{
    enum { HUBS = 9 };
    const GrB_Index lines[] = {3, SIDE - 1, SIDE / HUBS + 1};
    GrB_Matrix A = square(ENTRIES / 4);
    GrB_Matrix hubs = matrix_scattered(&seeded, HUBS, SIDE, 4000);
    OK(GrB_assign(A, NULL, NULL, hubs, lines, GxB_STRIDE, GrB_ALL, SIDE, NULL));
    OK(GrB_assign(A, NULL, NULL, hubs, GrB_ALL, SIDE, lines, GxB_STRIDE, GrB_DESC_T0));
    OK(GrB_free(&hubs));
    return inexact(A);
}

/* It frees the operands. */
static void check_rounding(GrB_Matrix A, GrB_Matrix B, GrB_Descriptor descriptor, GrB_Index height,
                           GrB_Index width)
{
    GrB_Matrix C[2];
    for (int k = 0; k < 2; k++) {
        OK(GrB_Matrix_new(&C[k], GrB_FP64, height, width));
        OK(weft_set_device_memory_limit(k ? 0 : LIMIT));
        OK(weft_device(&(weft_device_report){0}));
        OK(weft_set_backend(WEFT_BACKEND_CUDA));
        OK(GrB_mxm(C[k], NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, descriptor));
        if (k == 0)
            check_it_streamed();
    }
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    expect_listing(C[0], listing_taken(C[1]));
    OK(GrB_free(&A));
    OK(GrB_free(&B));
}

static GrB_Matrix dense(GrB_Index height, GrB_Index width)
{
    return inexact(matrix_full(&seeded, height, width));
}

Test(streaming, spmm_rounds_as_it_does_with_room)
{
    check_rounding(with_hubs(), dense(SIDE, 12), NULL, SIDE, 12);
    check_rounding(with_hubs(), dense(SIDE, 4), GrB_DESC_T0, SIDE, 4);
    check_rounding(dense(2, SIDE), with_hubs(), GrB_DESC_T1, 2, SIDE);
    check_rounding(dense(5, SIDE), dense(6, SIDE), GrB_DESC_T1, 5, 6);
}

Test(streaming, spmv_rounds_as_it_does_with_room)
{
    check_rounding(with_hubs(), dense(SIDE, 1), NULL, SIDE, 1);
    check_rounding(dense(1, SIDE), with_hubs(), NULL, 1, SIDE);
    check_rounding(inexact(banded()), dense(SIDE, 1), NULL, SIDE, 1);
    check_rounding(dense(20, SIDE), dense(SIDE, 1), NULL, 20, 1);
}

Test(streaming, a_sum_rounds_as_it_does_with_room)
{
    GrB_Matrix A = dense(SIDE, 12);
    double sums[2];
    OK(weft_set_backend(WEFT_BACKEND_CUDA));
    for (int k = 0; k < 2; k++) {
        OK(GrB_reduce(&sums[k], NULL, GrB_PLUS_MONOID_FP64, A, NULL));
        check_ran_on_path();
        OK(weft_set_device_memory_limit(0));
    }
    cr_expect_eq(sums[0], sums[1]);
    OK(GrB_free(&A));
}

Test(streaming, a_vector_on_either_side)
{
    check_product(NULL, square(ENTRIES), matrix_full(&seeded, SIDE, 1), NULL, SIDE, 1);
    check_product(NULL, matrix_full(&seeded, 1, SIDE), square(ENTRIES), NULL, 1, SIDE);
}

Test(streaming, a_hypersparse_operand)
{
    const GrB_Index vast = (GrB_Index)1 << 40;
    check_product(NULL, matrix_scattered(&seeded, vast, 50, ENTRIES / 4),
                  matrix_scattered(&seeded, 50, 7, 60), NULL, vast, 7);
}

Test(streaming, sums_of_rows_and_of_everything)
{
    GrB_Matrix A = square(2 * (GrB_Index)ENTRIES);
    GrB_Vector rows[2];
    double totals[2];
    for (int k = 0; k < 2; k++) {
        OK(GrB_Vector_new(&rows[k], GrB_FP64, SIDE));
        OK(weft_set_backend(k ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU));
        OK(GrB_reduce(&totals[k], NULL, GrB_PLUS_MONOID_FP64, A, NULL));
        if (k)
            check_ran_on_path();
        OK(GrB_reduce(rows[k], NULL, NULL, GrB_MAX_MONOID_FP64, A, NULL));
    }
    check_it_streamed();
    cr_expect_eq(totals[0], totals[1]);
    expect_listing((GrB_Matrix)rows[1], listing_taken((GrB_Matrix)rows[0]));
    OK(GrB_free(&A));
}

Test(streaming, a_row_that_cannot_fit_goes_to_the_cpu_and_the_report_says_so)
{
    GrB_Matrix u = matrix_full(&seeded, 1, ENTRIES);
    GrB_Matrix C = matrix_full(&seeded, 1, 1);
    weft_call_report call;
    OK(weft_set_backend(WEFT_BACKEND_CUDA));
    OK(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, u, u, GrB_DESC_T1));
    OK(weft_last_call(&call));
    cr_expect(call.backend == WEFT_BACKEND_CPU && strstr(call.fallback, "out of GPU memory"));
    OK(GrB_free(&u));
    OK(GrB_free(&C));
}

/* In any format and orientation, and with one value or many. */
static GrB_Matrix drawn_operand(struct random *random, GrB_Index height, GrB_Index width)
{
    const int formats[] = {GxB_HYPERSPARSE, GxB_SPARSE, GxB_SPARSE, GxB_BITMAP};
    bool may_be_dense = height * width <= ENTRIES;
    GrB_Matrix A = may_be_dense && random_chance(random, 0.4)
                       ? matrix_full(random, height, width)
                       : matrix_scattered(random, height, width, random_below(random, ENTRIES / 4));
    if (random_chance(random, 0.2))
        OK(GrB_apply(A, NULL, NULL, GxB_ONE_FP64, A, NULL));
    if (random_chance(random, 0.3))
        OK(GrB_set(A, GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    if (random_chance(random, 0.5))
        OK(GrB_set(A, formats[random_below(random, may_be_dense ? 4 : 3)], GxB_SPARSITY_CONTROL));
    return A;
}

Test(streaming, any_operands_under_any_limit)
{
    const GrB_Index sides[] = {1, 9, 70, 200};
    const GrB_Semiring semirings[] = {GrB_PLUS_TIMES_SEMIRING_FP64, GxB_PLUS_SECOND_FP64,
                                      GxB_ANY_PAIR_FP64};
    const GrB_Descriptor descriptors[] = {NULL, GrB_DESC_S, GrB_DESC_SC};
    int streamed_count = 0;
    for (int seed = 0; seed < case_count(0, 0, 24, 60); seed++) {
        struct random random = {(uint64_t)seed};
        GrB_Index height = RANDOM_PICK(&random, sides), width = RANDOM_PICK(&random, sides);
        GrB_Index inner = random_chance(&random, 0.5) ? SIDE : 70;
        GrB_Matrix A = drawn_operand(&random, height, inner);
        GrB_Matrix B = drawn_operand(&random, inner, width);
        GrB_Matrix M = random_chance(&random, 0.4) ? drawn_operand(&random, height, width) : NULL;
        GrB_Semiring semiring = RANDOM_PICK(&random, semirings);
        GrB_Descriptor descriptor = M ? RANDOM_PICK(&random, descriptors) : NULL;
        OK(weft_set_device_memory_limit((size_t)random_between(&random, 64 << 10, LIMIT)));
        GrB_Matrix C[2];
        for (int k = 0; k < 2; k++) {
            OK(GrB_Matrix_new(&C[k], GrB_FP64, height, width));
            OK(weft_set_backend(k ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU));
            OK(GrB_mxm(C[k], M, NULL, semiring, A, B, descriptor));
        }
        OK(weft_last_call(&streamed));
        streamed_count += streamed.backend == WEFT_BACKEND_CUDA && streamed.bytes_copied > LIMIT;
        OK(weft_set_backend(WEFT_BACKEND_CPU));
        expect_listing(C[1], listing_taken(C[0]));
        OK(GrB_free(&M));
        OK(GrB_free(&A));
        OK(GrB_free(&B));
    }
    cr_expect_gt(streamed_count, 0);
}

/* A chunk of pinned memory has some megabytes, and ends within a row of the panel. */
Test(streaming, panels_and_tiles_of_several_chunks)
{
    enum { HEIGHT = 12000, WIDTH = 100, ROOM = 8 << 20 };
    GrB_Index height = test_path() == PATH_GPU ? HEIGHT : 50;
    GrB_Matrix A = matrix_scattered(&seeded, height, HEIGHT, 2 * height);
    GrB_Matrix B = matrix_full(&seeded, HEIGHT, WIDTH);
    GrB_Matrix C[2];
    OK(weft_set_device_memory_limit(ROOM));
    for (int k = 0; k < 2; k++) {
        OK(GrB_Matrix_new(&C[k], GrB_FP64, height, WIDTH));
        OK(weft_set_backend(k ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU));
        OK(GrB_mxm(C[k], NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, NULL));
    }
    check_ran_on_path();
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    expect_listing(C[1], listing_taken(C[0]));
    OK(GrB_free(&A));
    OK(GrB_free(&B));
}

COUNTED_SUITE(streaming_memory);

/* C<M> = A * B, with every so many of the host's allocations failing in turn. */
static void fail_in_turn(GrB_Matrix M, GrB_Matrix A, GrB_Matrix B, GrB_Index height,
                         GrB_Index width)
{
    const int64_t stride = long_tests() ? 1 : 37;
    GrB_Matrix C[2];
    for (int k = 0; k < 2; k++)
        OK(GrB_Matrix_new(&C[k], GrB_FP64, height, width));
    OK(GrB_mxm(C[0], M, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, GrB_DESC_S));
    for (int64_t skipped = 0, is_reached = true; is_reached; skipped += stride) {
        OK(GrB_Matrix_clear(C[1]));
        OK(weft_set_backend(WEFT_BACKEND_CUDA));
        int64_t earlier = host_allocations();
        host_fail_allocation(skipped);
        GrB_Info info = GrB_mxm(C[1], M, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, GrB_DESC_S);
        host_fail_allocation(-1);
        is_reached = host_allocations() - earlier > skipped;
        cr_assert(info == GrB_SUCCESS || info == GrB_OUT_OF_MEMORY, "%s", last_message());
        if (!is_reached)
            check_it_streamed();
        OK(weft_set_backend(WEFT_BACKEND_CPU));
        GrB_Matrix copy;
        OK(GrB_Matrix_dup(&copy, C[1]));
        expect_listing(copy,
                       info == GrB_SUCCESS ? listing_of(C[0]) : listing_new(height, width, 1));
    }
    for (int k = 0; k < 2; k++)
        OK(GrB_free(&C[k]));
    OK(GrB_free(&M));
    OK(GrB_free(&A));
    OK(GrB_free(&B));
}

Test(streaming_memory, a_failed_allocation_leaves_the_right_result_or_none)
{
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    OK(weft_set_device_memory_limit(LIMIT));
    fail_in_turn(square(ENTRIES / 8), square(ENTRIES / 16), square(ENTRIES / 4), SIDE, SIDE);
    fail_in_turn(NULL, matrix_full(&seeded, 1, SIDE), square(ENTRIES / 2), 1, SIDE);
    fail_in_turn(NULL, square(ENTRIES / 8), matrix_full(&seeded, SIDE, 5), SIDE, 5);
}
