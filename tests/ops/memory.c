/* Each of a call's allocations fails in turn. Nothing may change or leak, and the retry succeeds.
 */
#include "grid.h"
#include "support/allocator.h"

COUNTED_SUITE(operation_memory);

enum attempt {
    SORT,
    TOP_K,
    ARGMAX,
    SPLIT,
    CONCAT,
    RESHAPE,
    RESHAPE_COPY,
    RESIZE,
    DIAGONAL,
    ATTEMPTS
};
enum { SIZE = 6, TILES = 4 };

static GrB_Info attempt(enum attempt which, GrB_Matrix A, GrB_Matrix P, GrB_Vector v,
                        GrB_Matrix made[TILES])
{
    const GrB_Index sizes[] = {2, SIZE - 2};
    switch (which) {
    case SORT:
        return GxB_sort(A, P, GrB_LT_FP64, A, GrB_DESC_T0);
    case TOP_K:
        return weft_matrix_top_k(A, NULL, NULL, GrB_GT_FP64, A, 1, NULL);
    case ARGMAX:
        return weft_matrix_argmax(v, NULL, NULL, A, NULL);
    case SPLIT:
        return GxB_Matrix_split(made, 2, 2, sizes, sizes, A, NULL);
    case CONCAT:
        return GxB_Matrix_concat(A,
                                 (GrB_Matrix[SIZE]){(GrB_Matrix)v, (GrB_Matrix)v, (GrB_Matrix)v,
                                                    (GrB_Matrix)v, (GrB_Matrix)v, (GrB_Matrix)v},
                                 1, SIZE, NULL);
    case RESHAPE:
        return GxB_Matrix_reshape(A, true, 4, 9, NULL);
    case RESHAPE_COPY:
        return GxB_Matrix_reshapeDup(made, A, false, 4, 9, NULL);
    case RESIZE:
        return GrB_Matrix_resize(A, 3, 50);
    default:
        return GrB_Matrix_diag(made, v, -1);
    }
}

static int refusals;

/* Returns whether the call got as far as the allocation that fails. */
static bool fail_once(enum attempt which, uint64_t seed, int64_t skipped)
{
    static struct grid a_grid;
    static struct grid v_grid;
    struct random random = {seed};
    grid_draw(&a_grid, &random, SIZE, SIZE);
    grid_draw(&v_grid, &random, SIZE, 1);
    GrB_Matrix A = matrix_from(&a_grid, &random);
    GrB_Matrix v = matrix_from(&v_grid, &random);
    GrB_Matrix P;
    GrB_Matrix made[TILES] = {NULL};
    OK(GrB_Matrix_new(&P, GrB_INT64, SIZE, SIZE));
    int64_t earlier = host_allocations();
    host_fail_allocation(skipped);
    GrB_Info info = attempt(which, A, P, (GrB_Vector)v, made);
    host_fail_allocation(-1);
    bool reached = host_allocations() - earlier > skipped;
    if (info != GrB_SUCCESS) {
        cr_assert(reached && info == GrB_OUT_OF_MEMORY, "%d: %s", info, last_message());
        refusals++;
        for (int t = 0; t < TILES; t++)
            cr_assert_null(made[t]);
        GrB_Matrix copies[3];
        OK(GrB_Matrix_dup(&copies[0], A));
        OK(GrB_Matrix_dup(&copies[1], v));
        OK(GrB_Matrix_dup(&copies[2], P));
        expect_grid(copies[0], &a_grid);
        expect_grid(copies[1], &v_grid);
        expect_triplets(copies[2], NULL, 0);
        OK(attempt(which, A, P, (GrB_Vector)v, made));
    }
    for (int t = 0; t < TILES; t++)
        OK(GrB_free(&made[t]));
    OK(GrB_free(&A));
    OK(GrB_free(&v));
    OK(GrB_free(&P));
    return reached;
}

Test(operation_memory, a_failed_call_changes_nothing)
{
    for (int round = 0; round < ATTEMPTS * case_count(8, 1, 1, 2); round++) {
        int64_t skipped = 0;
        while (fail_once((enum attempt)(round % ATTEMPTS), (uint64_t)round, skipped))
            skipped++;
    }
    cr_assert_gt(refusals, ATTEMPTS);
}
