/* Concat, split, reshape, resize and diagonals. */
#include "grid.h"

WEFT_SUITE(rearrange);

static struct grid given;
static struct grid wanted;

static int cases(void)
{
    return case_count(300, 60, 25, 100);
}

/* `wanted` becomes the part of `given` that begins at a corner, and may reach beyond it. */
static void want_block(GrB_Index top, GrB_Index left, GrB_Index height, GrB_Index width)
{
    grid_clear(&wanted, height, width);
    EACH_CELL(i, j, &wanted)
        if (top + i < given.height && left + j < given.width)
            CELL(&wanted, i, j) = CELL(&given, top + i, left + j);
}

struct cuts {
    GrB_Index count;
    GrB_Index sizes[3];
    GrB_Index starts[4];
};

static struct cuts draw_cuts(struct random *random)
{
    struct cuts cuts = {.count = 1 + random_below(random, 3)};
    for (GrB_Index k = 0; k < cuts.count; k++) {
        cuts.sizes[k] = random_below(random, 14);
        cuts.starts[k + 1] = cuts.starts[k] + cuts.sizes[k];
    }
    return cuts;
}

Test(rearrange, split_and_concat_undo_each_other)
{
    struct random random = {1};
    for (int round = 0; round < cases(); round++) {
        struct cuts down = draw_cuts(&random);
        struct cuts across = draw_cuts(&random);
        grid_draw(&given, &random, down.starts[down.count], across.starts[across.count]);
        GrB_Matrix A = matrix_from(&given, &random);
        GrB_Matrix tiles[9];
        OK(GxB_Matrix_split(tiles, down.count, across.count, down.sizes, across.sizes, A, NULL));
        GrB_Matrix C = matrix_drawn(&random, given.height, given.width);
        OK(GxB_Matrix_concat(C, tiles, down.count, across.count, NULL));
        check_ran_on_path();
        expect_grid(C, &given);

        /* Again, from tiles that each have a format of their own. */
        for (GrB_Index t = 0; t < down.count * across.count; t++) {
            GrB_Index i = t / across.count;
            GrB_Index j = t % across.count;
            want_block(down.starts[i], across.starts[j], down.sizes[i], across.sizes[j]);
            expect_grid(tiles[t], &wanted);
            tiles[t] = matrix_from(&wanted, &random);
        }
        OK(GxB_Matrix_concat(A, tiles, down.count, across.count, NULL));
        expect_grid(A, &given);
        for (GrB_Index t = 0; t < down.count * across.count; t++)
            OK(GrB_free(&tiles[t]));
    }
}

Test(rearrange, concat_casts_each_tile)
{
    GrB_Matrix tiles[] = {MATRIX(1, 2, {0, 1, 2.5}), NULL};
    OK(GrB_Matrix_new(&tiles[1], GrB_INT64, 1, 1));
    OK(GrB_Matrix_setElement_INT64(tiles[1], 7, 0, 0));
    GrB_Matrix C = EMPTY(1, 3);
    OK(GxB_Matrix_concat(C, tiles, 1, 2, NULL));
    EXPECT(C, {0, 1, 2.5}, {0, 2, 7});
    OK(GrB_free(&tiles[0]));
    OK(GrB_free(&tiles[1]));
}

Test(rearrange, resize_keeps_the_corner)
{
    struct random random = {2};
    for (int round = 0; round < cases(); round++) {
        bool is_vector = round % 3 == 0;
        grid_draw(&given, &random, random_below(&random, 40),
                  is_vector ? 1 : random_below(&random, 40));
        want_block(0, 0, random_below(&random, 40), is_vector ? 1 : random_below(&random, 40));
        GrB_Matrix A = matrix_from(&given, &random);
        OK(is_vector ? GrB_Vector_resize((GrB_Vector)A, wanted.height)
                     : GrB_Matrix_resize(A, wanted.height, wanted.width));
        check_ran_on_path();
        expect_grid(A, &wanted);
    }
}

Test(rearrange, reshape_reads_in_either_order)
{
    struct random random = {3};
    for (int round = 0; round < cases(); round++) {
        GrB_Index a = random_below(&random, 9);
        GrB_Index b = 1 + random_below(&random, 6);
        GrB_Index c = 1 + random_below(&random, 6);
        GrB_Index d = 1 + random_below(&random, 6);
        bool by_column = round % 2;
        grid_draw(&given, &random, a * b, c * d);
        grid_clear(&wanted, b * c, a * d);
        EACH_CELL(i, j, &given) {
            GrB_Index place = j * given.height + i;
            *(by_column ? &CELL(&wanted, place % wanted.height, place / wanted.height)
                        : &wanted.cells[i * given.width + j]) = CELL(&given, i, j);
        }
        GrB_Matrix A = matrix_from(&given, &random);
        GrB_Matrix C;
        OK(GxB_Matrix_reshapeDup(&C, A, by_column, wanted.height, wanted.width, NULL));
        OK(GxB_Matrix_reshape(A, by_column, wanted.height, wanted.width, NULL));
        check_ran_on_path();
        expect_grid(C, &wanted);
        expect_grid(A, &wanted);
    }
}

Test(rearrange, a_vector_becomes_a_diagonal)
{
    struct random random = {4};
    for (int round = 0; round < cases(); round++) {
        int64_t k = random_between(&random, -5, 5);
        GrB_Index offset = (GrB_Index)llabs(k);
        grid_draw(&given, &random, random_below(&random, 50), 1);
        grid_clear(&wanted, given.height + offset, given.height + offset);
        for (GrB_Index i = 0; i < given.height; i++)
            CELL(&wanted, i + (k < 0 ? offset : 0), i + (k > 0 ? offset : 0)) = given.cells[i];
        GrB_Vector v = (GrB_Vector)matrix_from(&given, &random);
        GrB_Matrix C = matrix_drawn(&random, wanted.height, wanted.width);
        OK(GxB_Matrix_diag(C, v, k, NULL));
        check_ran_on_path();
        expect_grid(C, &wanted);
        OK(GrB_Matrix_diag(&C, v, k));
        expect_grid(C, &wanted);
        OK(GrB_free(&v));
    }
}

Test(rearrange, a_diagonal_becomes_a_vector)
{
    struct random random = {5};
    for (int round = 0; round < cases(); round++) {
        int64_t k = random_between(&random, -12, 12);
        grid_draw(&given, &random, random_below(&random, 45), random_below(&random, 45));
        grid_clear(&wanted, 0, 1);
        EACH_CELL(i, j, &given)
            if ((int64_t)(j - i) == k)
                wanted.cells[wanted.height++] = CELL(&given, i, j);
        GrB_Matrix A = matrix_from(&given, &random);
        GrB_Matrix v = matrix_drawn(&random, wanted.height, 1);
        OK(GxB_Vector_diag((GrB_Vector)v, A, k, NULL));
        check_ran_on_path();
        expect_grid(v, &wanted);
        OK(GrB_free(&A));
    }
}

Test(rearrange, dimensions_cost_nothing)
{
    const GrB_Index last = GrB_INDEX_MAX;
    const GrB_Index half = HUGE_SIZE / 2;
    GrB_Matrix A = MATRIX(3, 3, {0, 2, 1}, {1, 1, 2});
    OK(GrB_Matrix_resize(A, HUGE_SIZE, HUGE_SIZE));
    OK(GrB_Matrix_setElement_FP64(A, 3, last, last));

    GrB_Vector v = (GrB_Vector)EMPTY(HUGE_SIZE, 1);
    GrB_Matrix C;
    OK(GxB_Vector_diag(v, A, 0, NULL));
    OK(GrB_Matrix_diag(&C, v, 0));
    EXPECT(C, {1, 1, 2}, {last, last, 3});
    OK(GxB_Matrix_reshapeDup(&C, (GrB_Matrix)v, false, 2, half, NULL));
    EXPECT(C, {0, 1, 2}, {1, half - 1, 3});
    EXPECT(v, {1, 0, 2}, {last, 0, 3});

    GrB_Matrix tiles[4];
    const GrB_Index halves[] = {half, half};
    OK(GxB_Matrix_split(tiles, 2, 2, halves, halves, A, NULL));
    C = EMPTY(HUGE_SIZE, HUGE_SIZE);
    OK(GxB_Matrix_concat(C, (GrB_Matrix[]){tiles[3], tiles[2], tiles[1], tiles[0]}, 2, 2, NULL));
    EXPECT(C, {half - 1, half - 1, 3}, {half, half + 2, 1}, {half + 1, half + 1, 2});
    for (size_t t = 0; t < COUNT_OF(tiles); t++)
        OK(GrB_free(&tiles[t]));
    OK(GrB_Matrix_resize(A, 2, 2));
    EXPECT(A, {1, 1, 2});
}

/* The CPU transposes a small matrix by counting, and a larger one through buckets. */
Test(rearrange, a_transpose_is_right_on_either_side_of_the_caches_size)
{
    enum { HEIGHT = 900, WIDTH = 701, STEP = 17, MOST = 36000 };
    static GrB_Index rows[MOST], columns[MOST];
    static double values[MOST];
    for (GrB_Index count = MOST / 4; count <= MOST; count *= 4) {
        GrB_Matrix A = EMPTY(HEIGHT, WIDTH);
        GrB_Matrix C = EMPTY(WIDTH, HEIGHT);
        for (GrB_Index p = 0; p < count; p++) {
            rows[p] = p * STEP / WIDTH;
            columns[p] = p * STEP % WIDTH;
            values[p] = (double)p;
        }
        OK(GrB_Matrix_build_FP64(A, rows, columns, values, count, NULL));
        OK(GrB_Matrix_set_INT32(A, count < MOST ? GxB_HYPERSPARSE : GxB_SPARSE,
                                GxB_SPARSITY_CONTROL));
        OK(GrB_transpose(C, NULL, NULL, A, NULL));
        GrB_Index found = MOST;
        OK(GrB_Matrix_extractTuples_FP64(columns, rows, values, &found, C));
        cr_assert_eq(found, count);
        for (GrB_Index p = 0; p < count; p++) {
            cr_assert(values[p] * STEP == (double)(rows[p] * WIDTH + columns[p]));
            cr_assert(!p || columns[p - 1] * HEIGHT + rows[p - 1] < columns[p] * HEIGHT + rows[p]);
        }
        GrB_free(&A);
        GrB_free(&C);
    }
}
