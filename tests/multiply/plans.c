/* The plans that a matrix earns when GrB_mxv is called again and again. */
#include "support/tuples.h"

WEFT_SUITE(plans);

enum { MOST_CALLS = 20 };

static struct random seeded = {5};

/* With values that round, so that another order of the sums would show. */
static GrB_Matrix generated(const char *recipe, GrB_Index *side)
{
    GrB_Matrix pattern;
    OK(weft_generate(&pattern, recipe, 1));
    struct listing list = listing_taken(pattern);
    for (GrB_Index p = 0; p < list.count; p++)
        list.values[p] = random_unit(&seeded);
    *side = list.height;
    return matrix_listed(list);
}

static GrB_Matrix product(GrB_Matrix A, GrB_Matrix u, GrB_Index side)
{
    GrB_Vector w;
    OK(GrB_Vector_new(&w, GrB_FP64, side));
    OK(GrB_mxv(w, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, (GrB_Vector)u, NULL));
    return (GrB_Matrix)w;
}

/* Whether the first product had no plan. A later one must have the same bits with one. */
static bool earns_plan(GrB_Matrix A, GrB_Matrix u, GrB_Index side, const char *kernel)
{
    GrB_Matrix first = product(A, u, side);
    bool is_planned = kernel_ran(kernel);
    bool had_none = !is_planned;
    for (int call = 0; call < MOST_CALLS && !is_planned; call++) {
        GrB_Matrix later = product(A, u, side);
        is_planned = kernel_ran(kernel);
        expect_listing(later, listing_of(first));
    }
    cr_expect(is_planned, "%s never ran", kernel);
    OK(GrB_free(&first));
    return had_none;
}

Test(plans, on_the_cpu_follow_a_change_of_a_value)
{
    const char *const cases[][2] = {{"lap3d:16", "pull_diagonals"}, {"kron:12", "pull_bundles"}};
    if (test_path() != PATH_CPU_JIT)
        cr_skip_test("they wait for compiled kernels on the CPU");
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        GrB_Index side;
        GrB_Matrix A = generated(cases[k][0], &side);
        GrB_Matrix u = matrix_full(&seeded, side, 1);
        struct listing entries = listing_of(A);
        cr_expect(earns_plan(A, u, side, cases[k][1]));
        OK(GrB_Matrix_setElement(A, 7.0, entries.rows[9], entries.columns[9]));
        cr_expect(earns_plan(A, u, side, cases[k][1]));
        listing_free(entries);
        OK(GrB_free(&A));
        OK(GrB_free(&u));
    }
}

Test(plans, on_the_gpu_come_back_after_an_eviction)
{
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
    GrB_Index side;
    GrB_Matrix A = generated("kron:8", &side);
    GrB_Matrix u = matrix_full(&seeded, side, 1);
    OK(weft_set_strategy(WEFT_STRATEGY_PULL_TILES));
    for (int round = 0; round < 2; round++) {
        weft_array array;
        cr_expect(earns_plan(A, u, side, "pull_hot_tiles") || round > 0);
        OK(weft_set_device_memory_limit(8));
        OK(weft_array_new(&array, 8, NULL));
        OK(weft_array_release(&array, NULL));
        OK(weft_set_device_memory_limit(0));
    }
    OK(GrB_free(&A));
    OK(GrB_free(&u));
}
