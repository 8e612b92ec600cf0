/* Sparse x dense on the GPU once it has found that the left operand is a stencil. Each product must
 * have the bits of the first, which the general kernel makes. */
#include "simt/simt.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static void start_forced(void)
{
    start_library();
    OK(weft_set_strategy(WEFT_STRATEGY_SPARSE_DENSE));
}

TestSuite(stencils, .init = start_forced, .fini = finish_library);

enum { USES_FOR_PLAN = 4 };

static void only_on_device(void)
{
    if (!on_device())
        cr_skip_test("this plan is the GPU's");
}

/* Offsets that are `spacing` apart, about the diagonal. */
struct shape {
    int height;
    int width;
    int points;
    int spacing;
    bool wraps;    /* around the sides, in place of stopping there */
    int odd_every; /* such a row lacks some entries, and has others elsewhere */
};

static const struct shape plain = {1100, 1100, 5, 30, false, 0};

static GrB_Matrix left_operand(GrB_Type type, struct shape shape)
{
    struct random random = {(uint64_t)shape.points};
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, type, (GrB_Index)shape.height, (GrB_Index)shape.width));
    OK(GrB_Matrix_set_INT32(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    for (int i = 0; i < shape.height; i++) {
        bool is_odd = shape.odd_every && i % shape.odd_every == 0;
        int length = is_odd ? (int)random_between(&random, 1, shape.points) : shape.points;
        for (int n = 0; n < length; n++) {
            int j = is_odd ? (int)random_below(&random, (uint64_t)shape.width)
                           : i + (n - shape.points / 2) * shape.spacing;
            j = shape.wraps ? (j + shape.width) % shape.width : j;
            if (j >= 0 && j < shape.width)
                OK(GrB_Matrix_setElement_FP64(A, 100 * random_unit(&random), (GrB_Index)i,
                                              (GrB_Index)j));
        }
    }
    return A;
}

static GrB_Matrix right_operand(GrB_Type type, int height, int width)
{
    struct random random = {(uint64_t)width};
    GrB_Matrix B;
    OK(GrB_Matrix_new(&B, type, (GrB_Index)height, (GrB_Index)width));
    for (GrB_Index k = 0; k < (GrB_Index)height; k++)
        for (GrB_Index j = 0; j < (GrB_Index)width; j++)
            OK(GrB_Matrix_setElement_FP64(B, 100 * random_unit(&random), k, j));
    OK(GrB_Matrix_set_INT32(B, GxB_FULL, GxB_SPARSITY_CONTROL));
    return B;
}

struct result {
    GrB_Index count;
    double *values;
    bool by_stencil;
};

static struct result multiply(GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B)
{
    GrB_Index height, width;
    GrB_Matrix C;
    OK(GrB_Matrix_nrows(&height, A));
    OK(GrB_Matrix_ncols(&width, B));
    OK(GrB_Matrix_new(&C, GrB_FP64, height, width));
    OK(GrB_mxm(C, NULL, NULL, semiring, A, B, NULL));
    check_ran_on_path();
    struct result result = {height * width, calloc(height * width, sizeof(double)),
                            kernel_ran("stencil_dense")};
    OK(GrB_Matrix_extractTuples_FP64(NULL, NULL, result.values, &result.count, C));
    OK(GrB_free(&C));
    return result;
}

/* Frees the second. */
static void check_same(struct result expected, struct result found)
{
    cr_assert_eq(found.count, expected.count);
    cr_assert(!memcmp((void *)found.values, (void *)expected.values, found.count * sizeof(double)));
    free(found.values);
}

/* Of an A that has not been used yet. */
static void check_uses(GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B, bool is_stencil)
{
    struct result first = multiply(semiring, A, B);
    cr_assert(!first.by_stencil);
    for (int use = 2; use <= USES_FOR_PLAN + 1; use++) {
        struct result later = multiply(semiring, A, B);
        cr_assert_eq(later.by_stencil, is_stencil && use >= USES_FOR_PLAN, "use %d", use);
        check_same(first, later);
    }
    free(first.values);
}

static void check_shape(GrB_Semiring semiring, GrB_Type type, struct shape shape, int width,
                        bool is_stencil)
{
    GrB_Matrix A = left_operand(type, shape);
    GrB_Matrix B = right_operand(type, shape.width, width);
    check_uses(semiring, A, B, is_stencil);
    OK(GrB_free(&A));
    OK(GrB_free(&B));
}

Test(stencils, any_shape_keeps_its_bits)
{
    only_on_device();
    static const struct shape shapes[] = {
        {3, 3, 1, 1, false, 0},       {2500, 2500, 5, 1, true, 0}, {2501, 2400, 5, 150, false, 0},
        {900, 4000, 5, 70, false, 7}, {701, 701, 11, 9, true, 40}, {600, 600, 32, 2, false, 50},
    };
    for (size_t n = 0; n < COUNT_OF(shapes); n++)
        check_shape(GrB_PLUS_TIMES_SEMIRING_FP32, GrB_FP32, shapes[n], 8, true);
}

/* With runs of one value and of several, and in panels of which the last is not full. */
Test(stencils, any_width_keeps_its_bits)
{
    only_on_device();
    static const int widths[] = {2, 3, 20, 35, 134};
    for (size_t n = 0; n < COUNT_OF(widths); n++)
        check_shape(GrB_PLUS_TIMES_SEMIRING_FP64, GrB_FP64,
                    (struct shape){301, 301, 5, 9, false, 9}, widths[n], true);
}

Test(stencils, any_semiring_keeps_its_bits)
{
    only_on_device();
    check_shape(GrB_MIN_PLUS_SEMIRING_INT16, GrB_INT16, plain, 4, true);
    check_shape(GxB_PLUS_TIMES_FC64, GxB_FC64, plain, 4, true);
    GrB_Semiring on_floats[] = {GrB_MAX_SECOND_SEMIRING_FP64, GxB_PLUS_FIRST_FP32,
                                GxB_PLUS_FIRSTI_INT64, GxB_MIN_SECONDI_INT32,
                                GxB_PLUS_SECONDJ_INT64};
    for (size_t n = 0; n < COUNT_OF(on_floats); n++)
        check_shape(on_floats[n], GrB_FP32, plain, 4, true);
}

Test(stencils, other_matrices_keep_the_general_kernel)
{
    only_on_device();
    static const struct shape shapes[] = {
        {600, 600, 33, 2, false, 0}, /* too many points */
        {600, 600, 5, 2, false, 1},  /* no regular rows */
        {610, 600, 5, 2, false, 0},  /* empty rows */
    };
    for (size_t n = 0; n < COUNT_OF(shapes); n++)
        check_shape(GrB_PLUS_TIMES_SEMIRING_FP32, GrB_FP32, shapes[n], 8, false);
}

static GrB_Matrix unused_copy(GrB_Matrix A)
{
    GrB_Matrix copy;
    void *blob;
    GrB_Index bytes;
    OK(GxB_Matrix_serialize(&blob, &bytes, A, NULL));
    OK(GrB_Matrix_deserialize(&copy, NULL, blob, bytes));
    free(blob);
    return copy;
}

Test(stencils, the_plan_outlasts_new_values_but_not_a_new_pattern)
{
    only_on_device();
    GrB_Semiring semiring = GrB_PLUS_TIMES_SEMIRING_FP32;
    GrB_Matrix A = left_operand(GrB_FP32, plain);
    GrB_Matrix B = right_operand(GrB_FP32, plain.width, 8);
    check_uses(semiring, A, B, true);

    OK(GrB_Matrix_apply(A, NULL, NULL, GrB_AINV_FP32, A, NULL));
    GrB_Matrix copy = unused_copy(A);
    struct result expected = multiply(semiring, copy, B);
    struct result found = multiply(semiring, A, B);
    cr_assert(found.by_stencil && !expected.by_stencil);
    check_same(expected, found);
    free(expected.values);

    OK(GrB_Matrix_removeElement(A, 500, 530));
    OK(GrB_Matrix_setElement_FP32(A, 3, 500, 531));
    check_uses(semiring, A, B, true);
    OK(GrB_free(&copy));
    OK(GrB_free(&A));
    OK(GrB_free(&B));
}

/* The fixture then looks for leaks. */
Test(stencils, products_stay_right_after_memory_runs_out_while_planning)
{
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("only the stand-in can be made to fail");
    GrB_Semiring semiring = GrB_PLUS_TIMES_SEMIRING_FP32;
    GrB_Matrix B = right_operand(GrB_FP32, plain.width, 8);
    GrB_Matrix C;
    OK(GrB_Matrix_new(&C, GrB_FP32, (GrB_Index)plain.height, 8));
    for (int64_t skipped = 0, planned = false; !planned; skipped++) {
        GrB_Matrix A = left_operand(GrB_FP32, plain);
        struct result first = multiply(semiring, A, B);
        for (int use = 2; use < USES_FOR_PLAN; use++)
            check_same(first, multiply(semiring, A, B));
        STAND_IN(weft_simt_run_out_of_memory)(skipped);
        GrB_Info info = GrB_mxm(C, NULL, NULL, semiring, A, B, NULL);
        STAND_IN(weft_simt_run_out_of_memory)(-1);
        cr_assert(info == GrB_SUCCESS || info == GrB_OUT_OF_MEMORY);
        planned = info == GrB_SUCCESS && kernel_ran("stencil_dense");
        cr_assert(planned ? skipped > 1 : skipped < 20);
        check_same(first, multiply(semiring, A, B));
        free(first.values);
        OK(GrB_free(&A));
    }
    OK(GrB_free(&C));
    OK(GrB_free(&B));
}
