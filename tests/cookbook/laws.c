/* weft_semiring_check on semirings that are wrong, and the constructors on what they must refuse.
 */
#include "support/allocator.h"

#include <weft/cookbook/interval.h>
#include <weft/cookbook/path_count.h>

/* The kernels are tried on every path by the recipes' tests; these need not compile more. */
static void start_without_compiling(void)
{
    on_one_path();
    start_counted_library();
}

TestSuite(laws, .init = start_without_compiling, .fini = finish_counted_library);

WEFT_DEFINE(
    mean, static void mean(double *z, const double *x, const double *y) { *z = (*x + *y) / 2; })
WEFT_DEFINE(
    left, static void left(double *z, const double *x, const double *y) { *z = *x != 0 ? *x : *y; })
WEFT_DEFINE(
    hasty, static void hasty(double *z, const double *x, const double *y) {
        *z = *x;
        *z += *y;
    })
WEFT_DEFINE(
    naive, static void naive(double *z, const double *x, const double *y) {
        *z = fmax(*x, *y) + log1p(exp(-fabs(*x - *y)));
    })
WEFT_DEFINE(
    unsafe, static void unsafe(paths *z, const paths *x, const paths *y) {
        z->length = fmin(x->length, y->length);
        z->count = (x->length == z->length) * x->count + (y->length == z->length) * y->count;
    })

static const weft_law *first_broken(const weft_verdict *verdict)
{
    cr_assert_not(verdict->holds);
    const weft_law *law = verdict->laws;
    while (law->holds)
        law++;
    return law;
}

static weft_verdict verdict_on(const weft_recipe *recipe)
{
    weft_algebra algebra;
    weft_verdict verdict;
    OK(weft_algebra_new(&algebra, recipe));
    OK(weft_semiring_check(&verdict, algebra.semiring, &(weft_check_options){.algebra = &algebra}));
    OK(weft_algebra_free(&algebra));
    return verdict;
}

Test(laws, each_kind_of_mistake_gets_its_counterexample)
{
    static const struct {
        weft_ingredient add;
        const char *multiply;
        double zero, one, terminal;
        bool needed;
        const char *counterexample;
    } cases[] = {
        {WEFT_OPERATOR(mean), "times.fp64", 0, 1, 0, true,
         "x = 2\ny = 1\nz = 1\n(x + y) + z = 1.25\nx + (y + z) = 1.5"},
        {WEFT_OPERATOR(left), "times.fp64", 0, 1, 0, true, "x = 2\ny = 1\nx + y = 2\ny + x = 1"},
        {WEFT_BUILT_IN("plus.fp64"), "times.fp64", 1, 1, 0, true, "x = 1\nzero + x = 2"},
        {WEFT_BUILT_IN("plus.fp64"), "times.fp64", 0, 1, 9, true,
         "terminal + x = 10\nterminal = 9"},
        {WEFT_OPERATOR(hasty), "times.fp64", 0, 1, 0, true, "add(&y, &x, &y) = 4\nx + y = 3"},
        {WEFT_OPERATOR(naive), "plus.fp64", -INFINITY, 0, 0, true, "nan"},
        {WEFT_BUILT_IN("plus.fp64"), "minus.fp64", 0, 1, 0, false, "(x * y) * z = -1"},
        {WEFT_BUILT_IN("plus.fp64"), "max.fp64", 0, 1, 0, false, "x * y + x * z = 4"},
        {WEFT_BUILT_IN("max.fp64"), "plus.fp64", 0, 0, 0, false, "zero * x = 1\nzero = 0"},
        {WEFT_BUILT_IN("plus.fp64"), "times.fp64", 0, 2, 0, false, "x = 1\none * x = 2"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        weft_verdict verdict = verdict_on(&(weft_recipe){
            WEFT_BUILT_IN("fp64"), cases[k].add, WEFT_BUILT_IN(cases[k].multiply), &cases[k].zero,
            &cases[k].one, .terminal = cases[k].terminal != 0 ? &cases[k].terminal : NULL});
        const weft_law *law = first_broken(&verdict);
        cr_expect(law->needed == cases[k].needed &&
                      strstr(law->counterexample, cases[k].counterexample),
                  "case %zu: %s\n%s", k, law->name, law->counterexample);
    }
    weft_recipe recipe = path_count_recipe;
    recipe.add = (weft_ingredient)WEFT_OPERATOR(unsafe);
    weft_verdict verdict = verdict_on(&recipe);
    cr_expect_str_eq(first_broken(&verdict)->counterexample,
                     "x = {length 2, count 1}\ny = {length 1, count 1}\n"
                     "add(&x, &x, &y) = {length 1, count 2}\nx + y = {length 1, count 1}");
}

Test(laws, built_in_semirings_are_judged_on_the_laws_that_make_sense)
{
    const struct {
        GrB_Semiring semiring;
        int law_count;
        bool holds;
    } cases[] = {{GrB_PLUS_TIMES_SEMIRING_FP32, 8, true},
                 {GxB_PLUS_TIMES_FC64, 8, true},
                 {GrB_LOR_LAND_SEMIRING_BOOL, 9, true},
                 {GrB_MAX_MIN_SEMIRING_UINT8, 9, true},
                 {GxB_LOR_LT_FP64, 4, true},
                 {GxB_MIN_SECONDI_INT64, 4, true},
                 {GxB_PLUS_PAIR_INT64, 8, false},
                 {GrB_MIN_PLUS_SEMIRING_INT32, 9, false}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        weft_verdict verdict;
        OK(weft_semiring_check(&verdict, cases[k].semiring, NULL));
        cr_expect(verdict.holds == cases[k].holds && verdict.law_count == cases[k].law_count,
                  "case %zu has %d laws", k, verdict.law_count);
        cr_expect(verdict.holds || !first_broken(&verdict)->needed, "case %zu", k);
    }
}

Test(laws, many_samples_are_drawn_from_and_rounding_is_forgiven_as_asked)
{
    weft_verdict verdict;
    weft_check_options options = {0};
    struct random random = {3};
    OK(GrB_Vector_new(&options.samples, GrB_FP64, 1000));
    FAILS(GrB_EMPTY_OBJECT, weft_semiring_check(&verdict, GrB_PLUS_TIMES_SEMIRING_FP32, &options));
    for (GrB_Index k = 0; k < 500; k++)
        OK(GrB_Vector_setElement_FP64(options.samples, random_unit(&random), 2 * k));
    OK(weft_semiring_check(&verdict, GrB_PLUS_TIMES_SEMIRING_FP32, &options));
    cr_expect(verdict.holds && verdict.sample_count > 500);
    options.tolerance = 1e-12;
    OK(weft_semiring_check(&verdict, GrB_PLUS_TIMES_SEMIRING_FP32, &options));
    cr_expect_str_eq(first_broken(&verdict)->name, "the add is associative");
    OK(GrB_free(&options.samples));
}

static bool overlap(const void *x, const void *y)
{
    const interval *a = x;
    const interval *b = y;
    return a->low <= b->high && b->low <= a->high;
}

Test(laws, a_type_with_no_columns_is_compared_by_bytes_or_by_a_function)
{
    weft_algebra algebra;
    weft_verdict verdict;
    weft_check_options options = {0};
    OK(weft_algebra_new(&algebra, &interval_recipe));
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "needs samples",
                 weft_semiring_check(&verdict, algebra.semiring, NULL));
    OK(GrB_Vector_new(&options.samples, algebra.type, 2));
    OK(GrB_Vector_setElement_UDT(options.samples, &(interval){1, 2}, 0));
    OK(GrB_Vector_setElement_UDT(options.samples, &(interval){-1, -1}, 1));
    OK(weft_semiring_check(&verdict, algebra.semiring, &options));
    cr_expect_str_eq(first_broken(&verdict)->name, "the multiply distributes from the left");
    cr_expect(strstr(first_broken(&verdict)->counterexample, "x = bytes 000000000000f03f"));
    options.equal = overlap;
    OK(weft_semiring_check(&verdict, algebra.semiring, &options));
    cr_expect(verdict.holds);
    FAILS(GrB_DOMAIN_MISMATCH, weft_semiring_check(&verdict, GxB_PLUS_PAIR_INT64, &options));
    FAILS(GrB_DOMAIN_MISMATCH, weft_semiring_check(&verdict, GxB_PLUS_PAIR_INT64,
                                                   &(weft_check_options){.algebra = &algebra}));
    FAILS(GrB_NULL_POINTER, weft_semiring_check(&verdict, NULL, NULL));
    OK(GrB_free(&options.samples));
    OK(weft_algebra_free(&algebra));
}

Test(laws, a_faulty_recipe_is_refused_with_its_cause)
{
    weft_algebra algebra;
    weft_recipe recipes[5];
    static const char *const causes[] = {"needs a type", "name its columns", "does not give",
                                         "no built-in binary operator", "WEFT_OPERATOR"};
    for (size_t k = 0; k < COUNT_OF(recipes); k++)
        recipes[k] = path_count_recipe;
    recipes[0].zero = NULL;
    recipes[1].columns = NULL;
    recipes[2].multiply = (weft_ingredient)WEFT_BUILT_IN("plus.fp64");
    recipes[3].add = (weft_ingredient)WEFT_BUILT_IN("sum.fp64");
    recipes[4].read = (weft_ingredient)WEFT_BUILT_IN("plus.fp64");
    for (size_t k = 0; k < COUNT_OF(recipes); k++) {
        cr_expect_lt(weft_algebra_new(&algebra, &recipes[k]), 0);
        cr_expect(strstr(last_message(), causes[k]), "%s", last_message());
        cr_expect_null(algebra.type);
    }
}

static GrB_Info make_and_check(GrB_Vector samples)
{
    weft_algebra algebra;
    weft_verdict verdict;
    GrB_Info info = weft_algebra_new(&algebra, &path_count_recipe);
    if (info == GrB_SUCCESS)
        info = weft_semiring_check(&verdict, algebra.semiring,
                                   &(weft_check_options){.samples = samples, .algebra = &algebra});
    weft_algebra_free(&algebra);
    return info;
}

Test(laws, every_allocation_may_fail)
{
    GrB_Info info = GrB_OUT_OF_MEMORY;
    GrB_Vector samples;
    OK(GrB_Vector_new(&samples, GrB_FP64, 1));
    OK(GrB_Vector_setElement_FP64(samples, 1, 0));
    for (int64_t skipped = 0; info == GrB_OUT_OF_MEMORY; skipped += 1 + skipped / 64) {
        host_run_out_of_memory(skipped);
        info = make_and_check(samples);
        host_run_out_of_memory(-1);
    }
    OK(info);
    OK(GrB_free(&samples));
}

WEFT_DEFINE(
    halve, static void halve(double *z, const double *x) { *z = *x / 2; })
WEFT_DEFINE(
    row, static void row(double *z, const double *x, GrB_Index i, GrB_Index j, const double *y) {
        *z = (double)i;
    })
WEFT_DEFINE(
    column,
    static void column(double *z, const double *x, GrB_Index ix, GrB_Index jx, const double *y,
                       GrB_Index iy, GrB_Index jy, const double *theta) { *z = (double)jy; })

Test(laws, one_definition_gives_the_function_and_its_text)
{
    GrB_Type type;
    GrB_UnaryOp unary;
    GrB_BinaryOp binary;
    GrB_IndexUnaryOp index_unary;
    GxB_IndexBinaryOp index_binary;
    char texts[5][256];
    OK(WEFT_TYPE_NEW(&type, paths));
    OK(WEFT_UNARY_OP_NEW(&unary, halve, GrB_FP64, GrB_FP64));
    OK(WEFT_BINARY_OP_NEW(&binary, paths_add, type, type, type));
    OK(WEFT_INDEX_UNARY_OP_NEW(&index_unary, row, GrB_FP64, GrB_FP64, GrB_FP64));
    OK(WEFT_INDEX_BINARY_OP_NEW(&index_binary, column, GrB_FP64, GrB_FP64, GrB_FP64, GrB_FP64));
    OK(GrB_get(type, texts[0], GxB_JIT_C_DEFINITION));
    OK(GrB_get(unary, texts[1], GxB_JIT_C_DEFINITION));
    OK(GrB_get(binary, texts[2], GxB_JIT_C_NAME));
    OK(GrB_get(index_unary, texts[3], GxB_JIT_C_NAME));
    OK(GrB_get(index_binary, texts[4], GxB_JIT_C_NAME));
    static const char *const expected[] = {
        "typedef struct { double length, count; } paths;",
        "static void halve(double *z, const double *x) { *z = *x / 2; }", "paths_add", "row",
        "column"};
    for (size_t k = 0; k < COUNT_OF(expected); k++)
        cr_expect_str_eq(texts[k], expected[k]);
    OK(GrB_free(&index_binary));
    OK(GrB_free(&index_unary));
    OK(GrB_free(&binary));
    OK(GrB_free(&unary));
    OK(GrB_free(&type));
}
