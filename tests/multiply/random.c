/* mxm, mxv and vxm against the oracle, under each strategy. */
#include "oracle/check.h"

#include <stdlib.h>

WEFT_SUITE(multiply);

/* The cases in which the strategy's own kernel had to run. */
static int own_cases, own_large_cases, own_users_cases;

static void check_and_count(const struct library *weft, const struct call *call)
{
    check_case(weft, call);
    if (!call->kernel)
        return;
    own_cases++;
    own_large_cases += call_model(call, INPUT_A)->count + call_model(call, INPUT_B)->count > 32768;
    own_users_cases += call->add.type == TRIPLE;
}

static void check_strategy(weft_strategy strategy)
{
    for_each_case(draw_multiply, (int)strategy, case_count(200, 100, 60, 300),
                  case_count(2, 1, 1, 6), check_and_count);
    if (strategy == WEFT_STRATEGY_AUTO || getenv("WEFT_TEST_SEED") || few_tests())
        return;
    /* A 24-byte sum has no atomic form, so these strategies hand it to another. */
    bool by_rows = strategy == WEFT_STRATEGY_ROW_HASH || strategy == WEFT_STRATEGY_ROW_BITMAP;
    bool atomic = strategy == WEFT_STRATEGY_PUSH || (by_rows && on_device());
    cr_assert(own_cases >= 10 && own_large_cases > 0 && (atomic || own_users_cases > 0),
              "too few cases reach the kernel: %d, of which %d are large and %d the user's",
              own_cases, own_large_cases, own_users_cases);
}

#define STRATEGY_TEST(name, strategy) \
    Test(multiply, name)              \
    {                                 \
        check_strategy(strategy);     \
    }

STRATEGY_TEST(planned, WEFT_STRATEGY_AUTO)
STRATEGY_TEST(dot_merge, WEFT_STRATEGY_DOT_MERGE)
STRATEGY_TEST(dot_search, WEFT_STRATEGY_DOT_SEARCH)
STRATEGY_TEST(dot_hash, WEFT_STRATEGY_DOT_HASH)
STRATEGY_TEST(dot_dense, WEFT_STRATEGY_DOT_DENSE)
STRATEGY_TEST(pull_rows, WEFT_STRATEGY_PULL_ROWS)
STRATEGY_TEST(pull_tiles, WEFT_STRATEGY_PULL_TILES)
STRATEGY_TEST(push, WEFT_STRATEGY_PUSH)
STRATEGY_TEST(sparse_dense, WEFT_STRATEGY_SPARSE_DENSE)
STRATEGY_TEST(row_hash, WEFT_STRATEGY_ROW_HASH)
STRATEGY_TEST(row_bitmap, WEFT_STRATEGY_ROW_BITMAP)
STRATEGY_TEST(sort, WEFT_STRATEGY_SORT)

static bool is_small_with_entries(const struct model *model)
{
    return model && model->count > 0 && model->height <= 16 && model->width <= 16;
}

static void check_as_bitmaps(const struct library *weft, const struct call *given)
{
    for (enum role role = MASK; role <= INPUT_B; role++)
        if (!is_small_with_entries(call_model(given, role)))
            return;
    for (enum role role = MASK; role <= INPUT_B; role++)
        if (given->operands[role]->format != GxB_FULL)
            given->operands[role]->format = GxB_BITMAP;
    struct call call = *given;
    call.kernel = "dot_small";
    check_and_count(weft, &call);
}

Test(multiply, small_dense_operands_under_a_mask)
{
    if (on_device())
        cr_skip_test("the method is the CPU's");
    for_each_case(draw_multiply, WEFT_STRATEGY_AUTO, case_count(2000, 200, 0, 0), 0,
                  check_as_bitmaps);
    cr_assert(own_cases >= 10 || getenv("WEFT_TEST_SEED") || few_tests(), "%d cases", own_cases);
}
