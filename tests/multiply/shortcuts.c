/* The methods that only large operands of some shape reach. Each must run, and agree with
 * expand-sort-reduce, which the oracle checks. Values are whole, so the order of a sum is no
 * matter.
 */
#include "support/tuples.h"

WEFT_SUITE(shortcuts);

static struct random seeded = {7};

struct product {
    GrB_Matrix mask; /* structural, or NULL */
    GrB_Semiring semiring;
    GrB_Matrix A;
    GrB_Matrix B;
    bool transposes_b;
};

static GrB_Matrix computed(struct product p, weft_strategy strategy)
{
    GrB_Index height, width;
    GrB_Matrix C;
    OK(GrB_Matrix_nrows(&height, p.A));
    OK((p.transposes_b ? GrB_Matrix_nrows : GrB_Matrix_ncols)(&width, p.B));
    OK(GrB_Matrix_new(&C, GrB_FP64, height, width));
    OK(weft_set_strategy(strategy));
    OK(GrB_mxm(C, p.mask, NULL, p.semiring, p.A, p.B, p.transposes_b ? GrB_DESC_ST1 : GrB_DESC_S));
    check_ran_on_path();
    return C;
}

/* It frees the operands. */
static void check(struct product p, weft_strategy strategy, const char *kernel)
{
    p.semiring = p.semiring ? p.semiring : GrB_PLUS_TIMES_SEMIRING_FP64;
    struct listing expected = listing_taken(computed(p, WEFT_STRATEGY_SORT));
    GrB_Matrix C = computed(p, strategy);
    cr_expect(kernel_ran(kernel), "%s did not run", kernel);
    cr_expect_gt(expected.count, 0);
    expect_listing(C, expected);
    OK(GrB_free(&p.mask));
    OK(GrB_free(&p.A));
    OK(GrB_free(&p.B));
}

static GrB_Matrix banded(GrB_Index side, int64_t reach, GrB_Index length)
{
    struct listing list = listing_new(side, side, side * length);
    for (GrB_Index p = 0; p < side * length; p++) {
        int64_t j = (int64_t)(p / length) + random_between(&seeded, -reach, reach);
        listing_add(&list, p / length, (GrB_Index)(j + (int64_t)side) % side, small_whole(&seeded));
    }
    return matrix_listed(list);
}

Test(shortcuts, sddmm_of_any_length)
{
    const GrB_Index lengths[] = {3, 8, 27, 32, 37, 130};
    for (size_t k = 0; k < COUNT_OF(lengths); k++)
        check((struct product){matrix_scattered(&seeded, 90, 70, 500), NULL,
                               matrix_full(&seeded, 90, lengths[k]),
                               matrix_full(&seeded, 70, lengths[k]), true},
              WEFT_STRATEGY_AUTO, "sddmm");
}

Test(shortcuts, a_diagonal_scales_rows_or_columns)
{
    check((struct product){.A = banded(300, 0, 1), .B = matrix_scattered(&seeded, 300, 500, 3000)},
          WEFT_STRATEGY_AUTO, "scale_rows");
    check((struct product){.A = matrix_scattered(&seeded, 500, 300, 3000), .B = banded(300, 0, 1)},
          WEFT_STRATEGY_AUTO, "scale_columns");
}

Test(shortcuts, a_matrix_as_thin_as_a_diagonal_need_not_be_one)
{
    check((struct product){.A = banded(300, 1, 1), .B = matrix_scattered(&seeded, 300, 500, 3000)},
          WEFT_STRATEGY_AUTO, "find_off_diagonal");
}

Test(shortcuts, few_products_are_pushed_into_a_large_mask)
{
    check((struct product){matrix_scattered(&seeded, 400, 400, 15000), NULL,
                           matrix_scattered(&seeded, 400, 400, 150),
                           matrix_scattered(&seeded, 400, 400, 300), false},
          WEFT_STRATEGY_AUTO, "push_masked");
}

Test(shortcuts, a_small_frontier_is_pushed_in_one_go)
{
    enum { SIDE = 50000 };
    const char *kernel = on_device() ? "push_block" : "push_few";
    check((struct product){.A = matrix_scattered(&seeded, 1, SIDE, 300),
                           .B = matrix_scattered(&seeded, SIDE, SIDE, 100000)},
          WEFT_STRATEGY_AUTO, kernel);
    check((struct product){.A = matrix_scattered(&seeded, 1, SIDE, 300), .B = banded(SIDE, 200, 2)},
          WEFT_STRATEGY_AUTO, kernel);
}

/* With the longer reach, some rows have more entries than a warp holds. */
Test(shortcuts, short_rows_of_a_product_take_one_warp)
{
    const char *kernel = on_device() ? "row_warp_place" : "row_bitmap_fill";
    check((struct product){.A = banded(300, 5, 6), .B = banded(300, 5, 6)}, WEFT_STRATEGY_AUTO,
          kernel);
    check((struct product){.A = matrix_scattered(&seeded, 60, 2000, 1000),
                           .B = banded(2000, 900, 16)},
          WEFT_STRATEGY_AUTO, kernel);
}

Test(shortcuts, a_batch_of_searches_is_pushed_into_a_dense_result)
{
    enum { SOURCES = 70, SIDE = 2000 };
    GrB_Matrix A = matrix_scattered(&seeded, SIDE, SIDE, 36000);
    GrB_Matrix frontier = matrix_scattered(&seeded, SOURCES, SIDE, 800);
    GrB_Matrix next[2];
    for (int k = 0; k < 2; k++) {
        OK(weft_set_strategy(k ? WEFT_STRATEGY_AUTO : WEFT_STRATEGY_SORT));
        OK(GrB_Matrix_new(&next[k], GrB_FP64, SOURCES, SIDE));
        OK(GrB_mxm(next[k], frontier, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, frontier, A,
                   GrB_DESC_SC));
    }
    cr_expect(kernel_ran("push_scatter"));
    expect_listing(next[1], listing_taken(next[0]));
    OK(GrB_free(&frontier));
    OK(GrB_free(&A));
}

Test(shortcuts, hypersparse_rows_are_looked_up_once)
{
    enum { IDS = 3000, ENTRIES = 9000 };
    const GrB_Index vast = (GrB_Index)1 << 40;
    GrB_Matrix factors[2];
    if (on_device())
        cr_skip_test("the GPU searches for them");
    for (int k = 0; k < 2; k++) {
        struct listing list = listing_new(vast, vast, ENTRIES);
        for (GrB_Index p = 0; p < ENTRIES; p++)
            listing_add(&list, (GrB_Index)random_between(&seeded, 0, IDS) * 300000007,
                        (GrB_Index)random_between(&seeded, 0, IDS) * 300000007,
                        small_whole(&seeded));
        factors[k] = matrix_listed(list);
    }
    check((struct product){.A = factors[0], .B = factors[1]}, WEFT_STRATEGY_AUTO,
          "renumber_columns");
}

Test(shortcuts, rows_that_are_most_of_a_product_are_shared_out_with_the_same_bits)
{
    enum { SIDE = 6000 };
    if (on_device())
        cr_skip_test("only the CPU has a task for each row");
    GrB_Matrix A = matrix_scattered(&seeded, 700, SIDE, 3000);
    GrB_Matrix hubs = matrix_full(&seeded, 2, SIDE);
    GrB_Matrix B = matrix_scattered(&seeded, SIDE, 900, 30000);
    OK(GrB_assign(A, NULL, NULL, hubs, ((GrB_Index[]){5, 699}), 2, GrB_ALL, SIDE, NULL));
    OK(GrB_apply(B, NULL, NULL, GrB_DIV_FP64, B, 7.0, NULL));
    struct product p = {NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, B, false};
    OK(weft_set_threads(1));
    struct listing alone = listing_taken(computed(p, WEFT_STRATEGY_AUTO));
    OK(weft_set_threads(8));
    GrB_Matrix C = computed(p, WEFT_STRATEGY_AUTO);
    cr_expect(kernel_ran("fill_identity") && kernel_ran("survey_rows"));
    expect_listing(C, alone);
    OK(GrB_free(&A));
    OK(GrB_free(&hubs));
    OK(GrB_free(&B));
}
