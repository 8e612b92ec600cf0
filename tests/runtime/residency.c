/* Device memory: its limit, eviction, large copies, and what a forked child is left with. */
#include "probe.h"
#include "simt/simt.h"

#include <string.h>

WEFT_SUITE(residency);

static void require_device(void)
{
    if (!on_device())
        cr_skip_test("only with a GPU or the stand-in");
}

static weft_device_report device(void)
{
    weft_device_report report;
    OK(weft_device(&report));
    return report;
}

Test(residency, results_go_home_to_stay_under_the_limit)
{
    enum { SIZE = 5000, LIMIT = 3 * SIZE * sizeof(double) };
    GrB_Vector vectors[8];
    require_device();
    OK(weft_set_device_memory_limit(LIMIT));
    GrB_UnaryOp op = triple_op("triple", TRIPLE_TEXT);
    for (size_t k = 0; k < COUNT_OF(vectors); k++)
        vectors[k] = ramp(SIZE);
    for (size_t k = 0; k < 2 * COUNT_OF(vectors); k++) {
        GrB_Vector u = vectors[k % COUNT_OF(vectors)];
        OK(GrB_Vector_apply(u, NULL, NULL, op, u, NULL));
        check_ran_on_path();
    }
    size_t peak = device().peak_bytes;
    cr_expect(peak >= SIZE * sizeof(double) && peak <= LIMIT, "%zu bytes", peak);
    for (size_t k = 0; k < COUNT_OF(vectors); k++) {
        cr_expect(is_line(vectors[k], 9, 4), "vector %zu", k);
        OK(GrB_free(&vectors[k]));
    }
    OK(GrB_free(&op));
    cr_expect_eq(device().bytes_in_use, 0);
    if (test_path() == PATH_STAND_IN)
        cr_expect_eq(STAND_IN(weft_simt_live_allocations)(), 0);
}

/* The other tests on the stand-in have exact allocations. */
Test(spare_blocks, serve_a_loop_and_are_freed_at_the_end)
{
    if (test_path() != PATH_STAND_IN)
        cr_skip_test("only the stand-in counts allocations");
    setenv("WEFT_EXACT_MEMORY", "0", 1);
    start_library();
    GrB_UnaryOp op = triple_op("triple", TRIPLE_TEXT);
    int64_t after_two_rounds = 0;
    for (GrB_Index size = 700; size < 710; size++) {
        GrB_Vector u = ramp(size);
        OK(GrB_Vector_apply(u, NULL, NULL, op, u, NULL));
        cr_expect(is_line(u, 3, 1));
        OK(GrB_free(&u));
        if (size == 701)
            after_two_rounds = STAND_IN(weft_simt_allocations)();
    }
    cr_expect_eq(STAND_IN(weft_simt_allocations)(), after_two_rounds);
    OK(GrB_free(&op));
    finish_library();
    cr_expect_eq(STAND_IN(weft_simt_live_allocations)(), 0);
}

/* From 4 MB the threads copy each chunk together, and from 64 MB each takes chunks of its own. */
Test(residency, large_arrays_arrive_whole_through_any_number_of_threads)
{
    enum { CHUNK = (2 << 20) / sizeof(double) };
    static const struct {
        GrB_Index size;
        int threads;
    } cases[] = {{2 * CHUNK - 1, 2},
                 {2 * CHUNK, 4},
                 {5 * CHUNK + 1, 1},
                 {7 * CHUNK + 37, 3},
                 {32 * CHUNK + 5, 3}};
    require_device();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        OK(weft_set_threads(cases[k].threads));
        struct probe result = probe(triple_op("triple", TRIPLE_TEXT), cases[k].size);
        cr_expect(result.right, "case %zu: %s", k, result.message);
        cr_expect_eq(result.report.bytes_copied, cases[k].size * sizeof(double));
    }
}

static bool compute_in_child(void)
{
    if (on_device()) {
        struct probe refused = probe(triple_op("triple", TRIPLE_TEXT), SMALL);
        if (refused.info != GxB_GPU_ERROR || !strstr(refused.message, "forked"))
            return false;
        weft_set_backend(WEFT_BACKEND_AUTO);
    }
    return probe(triple_op("triple", TRIPLE_TEXT), LARGE).right;
}

Test(residency, a_forked_child_computes_without_its_parents_threads_and_gpu)
{
    OK(weft_set_threads(4));
    cr_assert(probe(triple_op("triple", NULL), LARGE).right);
    cr_assert(probe(triple_op("triple", TRIPLE_TEXT), LARGE).right);
    cr_expect(child_succeeded(start_child(compute_in_child)));
    cr_expect(probe(triple_op("triple", TRIPLE_TEXT), LARGE).right);
}
