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
