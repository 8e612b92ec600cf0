/* Large blocks of host memory that are kept from one call for the next. */
#include "support/allocator.h"

#include <stdlib.h>

enum { SIZE = 1 << 20, ARRAY_BYTES = SIZE * sizeof(int64_t), SMALL_BYTES = ARRAY_BYTES / 16 };

static void start(void)
{
    if (test_path() != PATH_GENERIC)
        cr_skip_test("the same on every path");
    setenv("WEFT_EXACT_MEMORY", "0", 1);
    start_counted_library();
}

/* w(k) = k + first. */
static GrB_Vector counting(GrB_Index size, int64_t first)
{
    GrB_Vector w = NULL;
    OK(GrB_Vector_new(&w, GrB_INT64, size));
    OK(GrB_Vector_assign_INT64(w, NULL, NULL, 0, GrB_ALL, size, NULL));
    OK(GrB_Vector_apply_IndexOp_INT64(w, NULL, NULL, GrB_ROWINDEX_INT64, w, first, NULL));
    return w;
}

static void expect_counting(GrB_Vector w, int64_t size, int64_t first)
{
    int64_t sum = 0;
    OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, w, NULL));
    cr_expect_eq(sum, size * (size - 1) / 2 + size * first);
}

static int64_t arrays_held(void)
{
    return (host_bytes_in_use() + SMALL_BYTES) / ARRAY_BYTES;
}

/* Returns a vector, and leaves a block of its size kept. */
static GrB_Vector counting_beside_a_kept_block(void)
{
    GrB_Vector u = counting(SIZE, 0);
    for (int round = 1; round <= 2; round++) {
        GrB_Vector w = counting(SIZE, round);
        OK(GrB_free(&w));
        cr_assert_eq(arrays_held(), round, "only a size that recurs is kept");
    }
    return u;
}

Test(recycling, a_loop_reuses_its_block_and_the_last_array_takes_it_along)
{
    start();
    GrB_Vector u = counting_beside_a_kept_block();
    host_peak_bytes();
    int64_t earlier = host_allocations();
    GrB_Vector w = counting(SIZE - 5, 7);
    int64_t with_kept_block = host_allocations() - earlier;
    expect_counting(w, SIZE - 5, 7);
    cr_expect_lt(host_peak_bytes(), 2 * ARRAY_BYTES + SMALL_BYTES);

    earlier = host_allocations();
    GrB_Vector fresh = counting(SIZE - 5, 7);
    cr_expect_eq(host_allocations() - earlier, with_kept_block + 1);
    GrB_Vector third = counting(SIZE - 5, 7);
    OK(GrB_free(&third));
    OK(GrB_free(&fresh));
    OK(GrB_free(&w));
    cr_expect_eq(arrays_held(), 3, "no more is kept than twice what is in use");
    expect_counting(u, SIZE, 0);
    OK(GrB_free(&u));
    cr_expect_eq(arrays_held(), 0);
    finish_counted_library();
}

Test(recycling, a_kept_block_gives_way_to_another_size)
{
    start();
    for (GrB_Index size = SIZE * 3 / 4; size <= 2 * (GrB_Index)SIZE; size += SIZE * 5 / 4) {
        GrB_Vector u = counting_beside_a_kept_block();
        host_peak_bytes();
        GrB_Vector w = counting(size, 3);
        expect_counting(w, (int64_t)size, 3);
        int64_t most = ARRAY_BYTES + (size > SIZE ? (int64_t)(size * sizeof size) : ARRAY_BYTES);
        cr_expect_lt(host_peak_bytes(), most + SMALL_BYTES);
        OK(GrB_free(&w));
        OK(GrB_free(&u));
    }
    finish_counted_library();
}

Test(recycling, a_kept_block_is_freed_before_memory_runs_out)
{
    start();
    GrB_Vector u = counting_beside_a_kept_block();
    host_limit_memory(host_bytes_in_use());
    GrB_Vector small = counting(100, 2);
    expect_counting(small, 100, 2);
    cr_expect_eq(arrays_held(), 1);
    OK(GrB_free(&small));
    OK(GrB_free(&u));
    finish_counted_library();
}

Test(recycling, nothing_is_kept_after_finalize)
{
    start();
    GrB_Vector u = counting_beside_a_kept_block();
    OK(GrB_finalize());
    cr_expect_eq(arrays_held(), 1);
    OK(GrB_free(&u));
    cr_expect_eq(host_live_allocations(), 0);
}
