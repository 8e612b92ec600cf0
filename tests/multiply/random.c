/* mxm, mxv and vxm against the oracle, under each strategy. */
#include "oracle/check.h"

WEFT_SUITE(multiply);

static void check_strategy(weft_strategy strategy)
{
    for_each_case(draw_multiply, (int)strategy, case_count(300, 200, 60, 300),
                  case_count(3, 1, 1, 6), check_case);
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
