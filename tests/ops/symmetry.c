/* A matrix whose transpose is wanted again is first checked for being its own. */
#include "grid.h"

WEFT_SUITE(symmetry);

enum { SIDE = 64 };
enum flaw { NONE, ONE_VALUE, ONE_ABOVE, ONE_BELOW, ONE_MOVED, FLAWS };

static void draw_symmetric(struct grid *grid, struct random *random)
{
    grid_clear(grid, SIDE, SIDE);
    EACH_CELL(i, j, grid)
        if (j <= i && random_chance(random, 0.2))
            CELL(grid, i, j) = CELL(grid, j, i) = (struct cell){true, (double)(i + j)};
}

static void add_flaw(struct grid *grid, enum flaw flaw, struct random *random)
{
    GrB_Index i = (GrB_Index)random_between(random, 2, SIDE - 1);
    GrB_Index j = random_below(random, i - 1);
    CELL(grid, i, j) = (struct cell){flaw != ONE_ABOVE && flaw != ONE_MOVED, 1};
    CELL(grid, j, i) = (struct cell){flaw != ONE_BELOW, flaw == ONE_VALUE ? 2 : 1};
    CELL(grid, i, j + 1) = (struct cell){flaw == ONE_MOVED, 1};
    CELL(grid, j + 1, i).present = false;
}

/* Returns whether the call made a transpose. */
static bool check_transposed_use(GrB_Matrix A, const struct grid *grid)
{
    static struct grid expected;
    GrB_Matrix C = EMPTY(SIDE, SIDE);
    OK(GrB_apply(C, NULL, NULL, GrB_ABS_FP64, A, GrB_DESC_T0));
    bool transposed = kernel_ran("order_buckets") || kernel_ran("transpose_by_counting") ||
                      kernel_ran("unpack_transposed");
    grid_transpose(&expected, grid);
    expect_grid(C, &expected);
    return transposed;
}

Test(symmetry, spares_a_transpose_until_the_matrix_changes)
{
    static struct grid grid;
    for (int seed = 0; seed < case_count(100, 100, FLAWS, 4 * FLAWS); seed++) {
        struct random random = {(uint64_t)seed};
        enum flaw flaw = (enum flaw)(seed % FLAWS);
        draw_symmetric(&grid, &random);
        add_flaw(&grid, flaw, &random);
        GrB_Matrix A = matrix_from(&grid, &random);
        OK(GrB_Matrix_set_INT32(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
        OK(GrB_Matrix_set_INT32(A, GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT));
        cr_assert(check_transposed_use(A, &grid));
        cr_assert_eq(check_transposed_use(A, &grid), flaw != NONE || on_device());
        CELL(&grid, 1, 0) = (struct cell){true, 99};
        OK(GrB_Matrix_setElement_FP64(A, 99, 1, 0));
        cr_assert(check_transposed_use(A, &grid));
        OK(GrB_free(&A));
    }
}
