/* The generic build, the pack and compiled kernels give the same bits. */
#include "support/support.h"

#include <stdlib.h>

TestSuite(tiers);

enum { SIZE = 1 << 12, LONG = 100003, WIDTH = 16, SAMPLED_WIDTH = 44, RESULTS = 16 };

struct results {
    int count;
    int compiled;
    GrB_Index lengths[RESULTS];
    double *values[RESULTS];
};

static void keep(struct results *results, GrB_Matrix C)
{
    weft_call_report report;
    GrB_Index *length = &results->lengths[results->count];
    OK(weft_last_call(&report));
    results->compiled += report.compiled;
    OK(GrB_Matrix_nvals(length, C));
    cr_assert_gt(*length, 0);
    double *values = results->values[results->count++] = calloc(*length, sizeof *values);
    OK(GrB_Matrix_extractTuples_FP64(NULL, NULL, values, length, C));
    OK(GrB_free(&C));
}

static GrB_Matrix empty(GrB_Type type, GrB_Index height, GrB_Index width)
{
    GrB_Matrix C;
    OK(GrB_Matrix_new(&C, type, height, width));
    return C;
}

/* About `count` entries, or all, of such mixed sizes that every order of adding rounds its own way.
 */
static GrB_Matrix drawn(struct random *random, GrB_Index height, GrB_Index width, GrB_Index count)
{
    GrB_Matrix A = empty(GrB_FP32, height, width);
    for (GrB_Index p = 0; p < count; p++) {
        GrB_Index at = count == height * width ? p : random_below(random, height * width);
        float value = (float)(random_unit(random) - 0.5) * (float)(1 << random_below(random, 12));
        OK(GrB_Matrix_setElement_FP32(A, value, at / width, at % width));
    }
    OK(GrB_wait(A, GrB_MATERIALIZE));
    return A;
}

static void compute_entrywise(struct results *results, struct random *random)
{
    GrB_Matrix u = drawn(random, 1, LONG, LONG);
    GrB_Matrix v = drawn(random, 1, LONG, LONG);
    GrB_Matrix C = empty(GrB_FP32, 1, LONG);
    OK(GrB_eWiseAdd(C, NULL, NULL, GrB_PLUS_FP32, u, v, NULL));
    keep(results, C);
    OK(GrB_eWiseMult(C = empty(GrB_INT16, 1, LONG), NULL, NULL, GrB_DIV_FP64, u, v, NULL));
    keep(results, C);
    OK(GrB_Matrix_apply_BinaryOp1st_INT8(C = empty(GrB_FP64, 1, LONG), NULL, NULL, GrB_MINUS_INT8,
                                         3, u, NULL));
    keep(results, C);
    OK(GrB_Matrix_select_FP32(C = empty(GrB_FP32, 1, LONG), NULL, NULL, GrB_VALUEGT_FP32, u, 1,
                              NULL));
    keep(results, C);
    float sum;
    OK(GrB_Matrix_reduce_FP32(&sum, NULL, GrB_PLUS_MONOID_FP32, u, NULL));
    OK(GrB_Matrix_setElement_FP32(C = empty(GrB_FP32, 1, 1), sum, 0, 0));
    keep(results, C);
    GrB_free(&u);
    GrB_free(&v);
}

static void compute_products(struct results *results, struct random *random)
{
    GrB_Matrix A = drawn(random, SIZE, SIZE, (GrB_Index)10 * SIZE);
    GrB_Matrix operands[] = {drawn(random, SIZE, 1, SIZE),
                             drawn(random, SIZE, WIDTH, (GrB_Index)SIZE * WIDTH)};
    for (int k = 0; k < 2; k++) {
        GrB_Matrix C = empty(GrB_FP32, SIZE, k ? WIDTH : 1);
        OK(GrB_mxm(C, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, A, operands[k], NULL));
        keep(results, C);
        GrB_free(&operands[k]);
    }
    GrB_Matrix X = drawn(random, SIZE, SAMPLED_WIDTH, (GrB_Index)SIZE * SAMPLED_WIDTH);
    GrB_Matrix sampled = empty(GrB_FP32, SIZE, SIZE);
    GrB_Matrix mask = drawn(random, SIZE, SIZE, SIZE / 4);
    OK(GrB_mxm(sampled, mask, NULL, GrB_PLUS_TIMES_SEMIRING_FP32, X, X, GrB_DESC_ST1));
    keep(results, sampled);
    GrB_free(&mask);
    GrB_free(&X);
    GrB_free(&A);
}

static struct results compute_under(const char *jit, const char *pack)
{
    struct results results = {0};
    struct random random = {21};
    setenv("WEFT_JIT", jit, 1);
    setenv("WEFT_PACK", pack, 1);
    start_library();
    compute_entrywise(&results, &random);
    compute_products(&results, &random);
    finish_library();
    return results;
}

static void expect_same(struct results a, struct results b)
{
    for (int k = 0; k < a.count; k++) {
        cr_assert_eq(a.lengths[k], b.lengths[k], "result %d", k);
        cr_expect_arr_eq(a.values[k], b.values[k], a.lengths[k] * sizeof(double), "result %d", k);
        free(a.values[k]);
        free(b.values[k]);
    }
}

Test(tiers, generic_kernels_give_the_bits_of_compiled_ones)
{
    if (test_path() == PATH_GENERIC)
        cr_skip_test("only where kernels are compiled");
    struct results generic = compute_under("off", "off");
    cr_expect(on_device() || generic.compiled == 0);
    expect_same(generic, compute_under("always", "off"));
}

Test(tiers, the_pack_serves_common_calls_with_no_compiler_and_the_same_bits)
{
    if (test_path() != PATH_CPU_JIT || !WEFT_HAS_PACKS)
        cr_skip_test("only with the CPU's pack");
    setenv("WEFT_CC", "no-such-compiler", 1);
    setenv("WEFT_CACHE_DIR", WEFT_BUILD_DIR "/no-kernels", 1);
    struct results packed = compute_under("auto", "");
    cr_expect_geq(packed.compiled, 3);
    expect_same(packed, compute_under("off", "off"));
}
