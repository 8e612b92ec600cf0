/* The calls of weft/device.h with WEFT_ON_HOST, and claiming a share on either side. */
#include "support/support.h"

WEFT_SUITE(host_arrays);

static int32_t offsets[] = {0, 2, 3};
static int32_t columns[] = {0, 1, 1};
static double values[] = {1, 2, 3};

static weft_csr lent_csr(void)
{
    return (weft_csr){GrB_FP64,
                      2,
                      2,
                      .offsets = {offsets, sizeof offsets, NULL},
                      .indices = {columns, sizeof columns, NULL},
                      .values = {values, sizeof values, NULL},
                      .offset_bits = 32,
                      .index_bits = 32};
}

static void release(weft_csr *csr, void *stream)
{
    OK(weft_array_release(&csr->offsets, stream));
    OK(weft_array_release(&csr->indices, stream));
    OK(weft_array_release(&csr->values, stream));
}

Test(host_arrays, a_product_of_lent_arrays_comes_back_on_the_host)
{
    GrB_Matrix A, C;
    weft_csr csr = lent_csr();
    OK(weft_matrix_from_csr(&A, &csr, WEFT_ON_HOST, NULL));
    OK(GrB_Matrix_new(&C, GrB_FP64, 2, 2));
    OK(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, A, NULL));
    OK(weft_matrix_borrow_csr(&csr, C, WEFT_ON_HOST));
    GrB_free(&A);
    GrB_free(&C);
    const double *square = csr.values.address;
    OK(weft_array_claim(&csr.values, WEFT_ON_HOST));
    cr_assert_eq(csr.values.address, square, "an only share is claimed with no copy");
    cr_assert_arr_eq(square, ((double[]){1, 8, 9}), sizeof values);
    cr_assert_arr_eq(csr.offsets.address, ((int64_t[]){0, 2, 3}), 3 * sizeof(int64_t));
    release(&csr, WEFT_ON_HOST);
}

Test(host_arrays, claiming_copies_what_an_object_still_has)
{
    GrB_Matrix lent, A;
    weft_csr csr = lent_csr();
    OK(weft_matrix_from_csr(&lent, &csr, WEFT_ON_HOST, NULL));
    FAILS_SAYING(GrB_NULL_POINTER, "owner", weft_array_claim(&csr.values, WEFT_ON_HOST));
    OK(GrB_Matrix_dup(&A, lent));
    for (int side = 0; side <= on_device(); side++) {
        void *stream = side ? NULL : WEFT_ON_HOST;
        OK(weft_matrix_borrow_csr(&csr, A, stream));
        const void *shared = csr.values.address;
        OK(weft_array_claim(&csr.values, stream));
        cr_assert_neq(csr.values.address, shared);

        GrB_Matrix again;
        double last;
        OK(weft_matrix_from_csr(&again, &csr, stream, NULL));
        OK(GrB_Matrix_extractElement(&last, again, 1, 1));
        cr_assert_eq(last, 3);
        GrB_free(&again);
    }
    GrB_free(&A);
    GrB_free(&lent);
}

Test(host_arrays, taking_frees_the_object_and_gives_the_widths_asked_for)
{
    GrB_Matrix lent, A, twin;
    weft_csr csr = lent_csr();
    OK(weft_matrix_from_csr(&lent, &csr, WEFT_ON_HOST, NULL));
    for (int side = 0; side <= on_device(); side++) {
        void *stream = side ? NULL : WEFT_ON_HOST;
        OK(GrB_Matrix_dup(&A, lent));
        OK(GrB_Matrix_dup(&twin, A));
        weft_csr taken = {.offset_bits = 16};
        FAILS_SAYING(GrB_INVALID_VALUE, "offset_bits", weft_matrix_take_csr(&taken, &A, stream));
        taken = (weft_csr){.offset_bits = 32, .index_bits = 64};
        OK(weft_matrix_take_csr(&taken, &A, stream));
        cr_assert(!A && taken.offsets.bytes == 3 * sizeof(int32_t) &&
                  taken.indices.bytes == 3 * sizeof(int64_t));

        weft_csr shared = {0};
        weft_csr alone = {0};
        OK(weft_matrix_borrow_csr(&shared, twin, stream));
        cr_assert_neq(taken.values.address, shared.values.address);
        const void *own = shared.values.address;
        release(&shared, stream);
        OK(weft_matrix_take_csr(&alone, &twin, stream));
        cr_assert(alone.values.address == own && !alone.offsets.owner && !alone.indices.owner,
                  "what nothing shares is not copied");
        release(&alone, stream);

        double last;
        OK(weft_matrix_from_csr(&A, &taken, stream, NULL));
        OK(GrB_Matrix_extractElement(&last, A, 1, 1));
        cr_assert_eq(last, 3);
        GrB_free(&A);
    }
    GrB_free(&lent);
}

Test(host_arrays, a_context_keeps_a_small_call_on_its_side)
{
    GxB_Context context;
    GrB_Matrix A;
    weft_call_report report;
    weft_csr csr = lent_csr();
    weft_backend side = on_device() ? WEFT_BACKEND_CUDA : WEFT_BACKEND_CPU;
    OK(weft_set_backend(WEFT_BACKEND_AUTO));
    OK(GxB_Context_new(&context));
    FAILS(GrB_INVALID_VALUE, weft_context_set_backend(context, (weft_backend)3));
    FAILS(GrB_INVALID_VALUE, weft_context_set_backend(GxB_CONTEXT_WORLD, side));
    OK(weft_context_set_backend(context, side));
    OK(GxB_Context_engage(context));
    OK(weft_matrix_from_csr(&A, &csr, WEFT_ON_HOST, NULL));
    OK(GrB_mxm(A, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, A, NULL));
    OK(weft_last_call(&report));
    cr_assert_eq(report.backend, side);
    GrB_free(&A);
    GrB_free(&context);
}
