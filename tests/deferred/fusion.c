/* What is deferred, what is fused, and what a deferred call must outlive. */
#include "runtime/probe.h"

#include <malloc.h>
#include <pthread.h>

enum { SIZE = 17000 };

static void start_deferring(void)
{
    start_library();
    if (test_path() == PATH_GENERIC)
        OK(weft_set_jit(WEFT_JIT_CACHED));
}

TestSuite(fusion, .init = start_deferring, .fini = finish_library);

static bool is_pending(GrB_Vector v)
{
    int32_t waits;
    OK(GrB_Vector_get_INT32(v, &waits, GxB_WILL_WAIT));
    return waits;
}

static GrB_Vector empty(void)
{
    GrB_Vector v;
    OK(GrB_Vector_new(&v, GrB_FP64, SIZE));
    return v;
}

static double sum_of(GrB_Vector v)
{
    double sum;
    OK(GrB_Vector_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, v, NULL));
    return sum;
}

static void expect_fused(void)
{
    if (jit_of_path() == WEFT_JIT_ALWAYS)
        cr_expect(kernel_ran("fused_chain"));
    check_ran_on_path();
}

static const double ramp_sum = (double)SIZE * (SIZE - 1) / 2;

Test(fusion, a_chain_and_its_sum_are_one_kernel_and_scratch_is_not_stored)
{
    GrB_Vector u = ramp(SIZE);
    GrB_Vector t = empty();
    for (int round = 1; round <= 3; round++) {
        OK(GrB_apply(t, NULL, NULL, GrB_TIMES_FP64, u, (double)round, NULL));
        OK(GrB_eWiseAdd(t, NULL, NULL, GrB_PLUS_FP64, t, u, NULL));
        cr_expect(is_pending(t));
        cr_expect_eq(sum_of(t), (round + 1) * ramp_sum);
        expect_fused();
    }
    OK(GrB_free(&u));
    cr_expect(is_line(t, 4, 0));
    OK(GrB_free(&t));
}

Test(fusion, built_in_operators_and_casts_are_fused_with_no_compiler)
{
    if (test_path() != PATH_GENERIC)
        cr_skip_test("the other paths compile");
    GrB_Vector u = ramp(SIZE);
    GrB_Vector old = empty();
    OK(GrB_apply(old, NULL, NULL, GrB_TIMES_INT16, u, 1, NULL));
    OK(GrB_apply(u, NULL, NULL, GrB_AINV_FP32, u, NULL));
    OK(GrB_apply(u, NULL, GrB_MINUS_FP64, GrB_PLUS_INT64, old, 3, NULL));
    cr_expect_eq(sum_of(u), -2 * ramp_sum - 3 * SIZE);
    cr_expect(kernel_ran("chain_by_runs"));
    cr_expect(is_line(u, -2, -3));
    cr_expect(is_line(old, 1, 0));
    OK(GrB_free(&u));
    OK(GrB_free(&old));
}

Test(fusion, an_input_may_be_overwritten_or_freed)
{
    GrB_Vector u = ramp(SIZE);
    GrB_Vector w = empty();
    OK(GrB_eWiseAdd(w, NULL, NULL, GrB_PLUS_FP64, u, u, NULL));
    OK(GrB_Vector_setElement_FP64(u, -1, 7));
    OK(GrB_Vector_assign_FP64(u, NULL, GrB_PLUS_FP64, 5, GrB_ALL, SIZE, NULL));
    cr_expect_eq(sum_of(u), ramp_sum - 8 + 5 * SIZE);
    OK(GrB_free(&u));
    cr_expect(is_pending(w));
    cr_expect(is_line(w, 2, 0));
    OK(GrB_free(&w));
}

Test(fusion, errors_in_arguments_are_immediate_and_nvals_forces_nothing)
{
    GrB_Vector u = ramp(SIZE);
    GrB_Vector shorter = ramp(SIZE - 1);
    GrB_Index count;
    OK(GrB_apply(u, NULL, NULL, GrB_AINV_FP64, u, NULL));
    FAILS(GrB_DIMENSION_MISMATCH, GrB_eWiseAdd(u, NULL, NULL, GrB_PLUS_FP64, u, shorter, NULL));
    OK(GrB_Vector_nvals(&count, u));
    cr_expect_eq(count, SIZE);
    cr_expect(is_pending(u));
    OK(GrB_wait(u, GrB_COMPLETE));
    cr_expect_not(is_pending(u));
    cr_expect(is_line(u, -1, 0));
    OK(GrB_free(&u));
    OK(GrB_free(&shorter));
}

static double offset;

static void add_offset(void *z, const void *x)
{
    *(double *)z = *(const double *)x + offset;
}

Test(fusion, an_operator_with_no_text_runs_at_once)
{
    GrB_UnaryOp op;
    GrB_Vector u = ramp(SIZE);
    OK(GrB_UnaryOp_new(&op, add_offset, GrB_FP64, GrB_FP64));
    for (int round = 1; round <= 3; round++) {
        offset = round;
        OK(GrB_apply(u, NULL, NULL, op, u, NULL));
    }
    cr_expect(is_line(u, 1, 6));
    OK(GrB_free(&u));
    OK(GrB_free(&op));
}

Test(fusion, a_call_on_a_lent_array_runs_at_once)
{
    on_one_path();
    static double lent[SIZE];
    void *values = lent;
    GrB_Vector u = empty();
    GrB_Vector w = empty();
    OK(GxB_Vector_load(u, &values, GrB_FP64, SIZE, sizeof lent, GxB_IS_READONLY, NULL));
    OK(GrB_apply(w, NULL, NULL, GrB_PLUS_FP64, u, 1.0, NULL));
    lent[0] = 100;
    cr_expect(is_line(w, 0, 1));
    OK(GrB_free(&u));
    OK(GrB_free(&w));
}

/* The first round shows that the texts compile, after which they may wait. */
Test(fusion, users_operators_and_types_may_be_freed_first)
{
    if (jit_of_path() != WEFT_JIT_ALWAYS)
        cr_skip_test("it needs compiled kernels");
    GrB_Type pair;
    GrB_UnaryOp split;
    GrB_UnaryOp join;
    GrB_Vector pairs;
    GrB_Vector u = ramp(SIZE);
    OK(GxB_Type_new(&pair, 2 * sizeof(double), "pair", "typedef struct { double a, b; } pair;"));
    OK(GxB_UnaryOp_new(&split, NULL, pair, GrB_FP64, "split",
                       "void split(pair *z, const double *x) { z->a = *x; z->b = 2 * *x; }"));
    OK(GxB_UnaryOp_new(&join, NULL, GrB_FP64, pair, "join",
                       "void join(double *z, const pair *x) { *z = x->a + x->b; }"));
    OK(GrB_Vector_new(&pairs, pair, SIZE));
    for (int round = 0; round < 2; round++) {
        OK(GrB_apply(pairs, NULL, NULL, split, u, NULL));
        OK(GrB_apply(u, NULL, NULL, join, pairs, NULL));
        cr_expect_eq(is_pending(u), round == 1);
    }
    OK(GrB_free(&pairs));
    OK(GrB_free(&split));
    OK(GrB_free(&join));
    OK(GrB_free(&pair));
    cr_expect_eq(sum_of(u), 9 * ramp_sum);
    expect_fused();
    OK(GrB_free(&u));
}

static size_t bytes_allocated(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

Test(fusion, inputs_that_the_program_has_freed_do_not_pile_up)
{
    on_one_path();
    GrB_Vector sum = ramp(SIZE);
    size_t at_first = bytes_allocated();
    for (int round = 0; round < 20; round++) {
        GrB_Vector term = ramp(SIZE);
        OK(GrB_Vector_assign(sum, NULL, GrB_PLUS_FP64, term, GrB_ALL, SIZE, NULL));
        OK(GrB_free(&term));
        cr_assert_leq(bytes_allocated(), at_first + sizeof(double) * SIZE * 9 / 2);
    }
    cr_expect(is_line(sum, 21, 0));
    OK(GrB_free(&sum));
}

static void *read_sum(void *vector)
{
    return sum_of(vector) == 3 * ramp_sum ? vector : NULL;
}

Test(fusion, other_threads_may_read_a_pending_object)
{
    pthread_t threads[4];
    GrB_Vector u = ramp(SIZE);
    GrB_Vector t = empty();
    OK(GrB_apply(t, NULL, NULL, GrB_TIMES_FP64, u, 2.0, NULL));
    OK(GrB_eWiseAdd(t, NULL, NULL, GrB_PLUS_FP64, t, u, NULL));
    for (size_t k = 0; k < COUNT_OF(threads); k++)
        cr_assert_eq(pthread_create(&threads[k], NULL, read_sum, t), 0);
    for (size_t k = 0; k < COUNT_OF(threads); k++) {
        void *answer;
        pthread_join(threads[k], &answer);
        cr_expect_not_null(answer);
    }
    OK(GrB_free(&u));
    OK(GrB_free(&t));
}
