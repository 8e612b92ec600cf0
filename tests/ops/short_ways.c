/* The short ways that only large operands take, against plain loops. */
#include "support/tuples.h"

WEFT_SUITE(short_ways);

enum { SIDE = 1000, ENTRIES = 20000 };

static struct random seeded = {11};

static GrB_Matrix large(void)
{
    return matrix_scattered(&seeded, SIDE, SIDE, ENTRIES);
}

static bool is_kept(GrB_IndexUnaryOp op, int64_t i, int64_t j, int64_t bound)
{
    if (op == GrB_TRIL || op == GrB_TRIU || op == GrB_DIAG)
        return (j - i <= bound || op == GrB_TRIU) && (j - i >= bound || op == GrB_TRIL);
    return op == GrB_ROWLE ? i <= bound : j > bound;
}

static void check_selection(GrB_Matrix A, GrB_IndexUnaryOp op, int64_t bound, int32_t orientation)
{
    struct listing all = listing_of(A);
    struct listing kept = listing_new(SIDE, SIDE, all.count);
    for (GrB_Index p = 0; p < all.count; p++)
        if (is_kept(op, (int64_t)all.rows[p], (int64_t)all.columns[p], bound))
            listing_add(&kept, all.rows[p], all.columns[p], all.values[p]);
    GrB_Matrix C;
    OK(GrB_Matrix_new(&C, GrB_FP64, SIDE, SIDE));
    OK(GrB_Matrix_set_INT32(C, orientation, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_select(C, NULL, NULL, op, A, bound, NULL));
    OK(GrB_Matrix_set_INT32(C, GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    expect_listing(C, kept);
    listing_free(all);
}

Test(short_ways, select_takes_a_band_or_some_lines)
{
    const GrB_IndexUnaryOp ops[] = {GrB_TRIL, GrB_TRIU, GrB_DIAG, GrB_ROWLE, GrB_COLGT};
    const int64_t bounds[] = {-7, 300, INT64_MAX};
    GrB_Matrix A = large();
    for (size_t k = 0; k < COUNT_OF(ops) * COUNT_OF(bounds); k++)
        for (int by_column = 0; by_column < 2; by_column++)
            check_selection(A, ops[k / COUNT_OF(bounds)], bounds[k % COUNT_OF(bounds)],
                            by_column ? GrB_COLMAJOR : GrB_ROWMAJOR);
    OK(GrB_free(&A));
}

Test(short_ways, tiles_join_as_they_were_split)
{
    const GrB_Index sizes[] = {1, 499, 0, 500};
    GrB_Matrix A = large();
    GrB_Matrix tiles[16], C;
    OK(GxB_Matrix_split(tiles, 4, 4, sizes, sizes, A, NULL));
    OK(GrB_Matrix_new(&C, GrB_FP64, SIDE, SIDE));
    OK(GxB_Matrix_concat(C, tiles, 4, 4, NULL));
    cr_expect(kernel_ran("place_tile"));
    expect_listing(C, listing_taken(A));
    for (size_t k = 0; k < COUNT_OF(tiles); k++)
        OK(GrB_free(&tiles[k]));
}

Test(short_ways, a_build_sums_a_position_that_most_tuples_have)
{
    struct listing tuples = listing_new(3, 3, ENTRIES);
    struct listing sums = listing_new(3, 3, 3);
    for (GrB_Index k = 0; k < 3; k++)
        listing_add(&sums, k, k, 0);
    for (GrB_Index p = 0; p < ENTRIES; p++) {
        GrB_Index k = p % 100 < 3 ? p % 100 : 1;
        listing_add(&tuples, k, k, small_whole(&seeded));
        sums.values[k] += tuples.values[p];
    }
    GrB_Matrix A = matrix_listed(tuples);
    cr_expect_eq(kernel_ran("fold_blocks"), on_device());
    expect_listing(A, sums);
}

Test(short_ways, entries_that_exist_are_updated_in_place_but_not_in_a_duplicate)
{
    GrB_Matrix A = large();
    GrB_Matrix copy;
    struct listing before = listing_of(A);
    struct listing after = listing_of(A);
    struct listing added = listing_new(SIDE, SIDE, after.count);
    for (GrB_Index p = 0; p < after.count; p += 2) {
        listing_add(&added, after.rows[p], after.columns[p], 5);
        after.values[p] += 5;
    }
    GrB_Matrix T = matrix_listed(added);
    OK(GrB_Matrix_dup(&copy, A));
    OK(GrB_assign(A, NULL, GrB_PLUS_FP64, T, GrB_ALL, SIDE, GrB_ALL, SIDE, NULL));
    cr_expect(on_device() || kernel_ran("update_slots"));
    expect_listing(A, after);
    expect_listing(copy, before);
    OK(GrB_free(&T));
}

Test(short_ways, many_long_rows_are_sorted_stably)
{
    GrB_Matrix A = matrix_scattered(&seeded, 50, SIDE, 8000);
    GrB_Matrix values, origins;
    OK(GrB_Matrix_new(&values, GrB_FP64, 50, SIDE));
    OK(GrB_Matrix_new(&origins, GrB_INT64, 50, SIDE));
    OK(GxB_Matrix_sort(values, origins, GrB_GT_FP64, A, NULL));
    cr_expect(on_device() || kernel_ran("order_rows"));
    struct listing sorted = listing_taken(values);
    struct listing from = listing_taken(origins);
    for (GrB_Index p = 0; p < sorted.count; p++) {
        double value = 0;
        OK(GrB_Matrix_extractElement(&value, A, from.rows[p], (GrB_Index)from.values[p]));
        bool follows = sorted.columns[p] == 0 || value < sorted.values[p - 1] ||
                       (value == sorted.values[p - 1] && from.values[p] > from.values[p - 1]);
        if (value != sorted.values[p] || !follows)
            cr_assert_fail("entry %d is out of place", (int)p);
    }
    listing_free(sorted);
    listing_free(from);
    OK(GrB_free(&A));
}

Test(short_ways, a_sum_that_can_stop_early_finds_its_terminal_anywhere)
{
    enum { SIZE = 300000 };
    const GrB_Index places[] = {0, 255, 256, 9000, SIZE - 1, SIZE};
    for (size_t k = 0; k < COUNT_OF(places); k++) {
        struct listing list = listing_new(1, SIZE, SIZE);
        for (GrB_Index j = 0; j < SIZE; j++)
            listing_add(&list, 0, j, j == places[k] ? 0 : (double)(1 + j % 2));
        GrB_Matrix A = matrix_listed(list);
        bool all = false;
        OK(GrB_reduce(&all, NULL, GrB_LAND_MONOID_BOOL, A, NULL));
        cr_expect_eq(all, places[k] == SIZE);
        OK(GrB_free(&A));
    }
}

/* The search starts where a column would be in an even row. */
Test(short_ways, single_entries_are_found_in_rows_that_are_crowded_at_one_place)
{
    enum { WIDTH = 3000, SPAN = 600 };
    const GrB_Index firsts[] = {0, 1201, WIDTH - SPAN + 1};
    GrB_Matrix A;
    on_one_path();
    OK(GrB_Matrix_new(&A, GrB_INT64, 100, WIDTH));
    for (GrB_Index i = 0; i < COUNT_OF(firsts); i++)
        for (GrB_Index j = firsts[i]; j < firsts[i] + SPAN; j += 2)
            OK(GrB_Matrix_setElement_INT64(A, (int64_t)j, i, j));
    OK(GrB_Matrix_wait(A, GrB_MATERIALIZE));
    for (GrB_Index i = 0; i < COUNT_OF(firsts); i++) {
        for (GrB_Index j = 0; j < WIDTH; j++) {
            int64_t value = -1;
            bool exists = j >= firsts[i] && j - firsts[i] < SPAN && (j - firsts[i]) % 2 == 0;
            GrB_Matrix_extractElement_INT64(&value, A, i, j);
            cr_assert_eq(value, exists ? (int64_t)j : -1);
        }
    }
    GrB_free(&A);
}
