#include "grid.h"

void grid_clear(struct grid *grid, GrB_Index height, GrB_Index width)
{
    cr_assert_leq(height * width, GRID_CELLS);
    grid->height = height;
    grid->width = width;
    memset(grid->cells, 0, height * width * sizeof *grid->cells);
}

void grid_draw(struct grid *grid, struct random *random, GrB_Index height, GrB_Index width)
{
    static const double densities[] = {0, 0.05, 0.3, 0.3, 0.8, 1, 1};
    double density = RANDOM_PICK(random, densities);
    bool same = random_chance(random, 0.2);
    grid_clear(grid, height, width);
    EACH_CELL(i, j, grid)
        CELL(grid, i, j) = (struct cell){random_chance(random, density),
                                         same ? 3 : (double)random_between(random, -9, 9)};
}

void grid_transpose(struct grid *to, const struct grid *from)
{
    grid_clear(to, from->width, from->height);
    EACH_CELL(i, j, from)
        CELL(to, j, i) = CELL(from, i, j);
}

static size_t list_cells(struct triplet *triplets, const struct grid *grid)
{
    size_t count = 0;
    EACH_CELL(i, j, grid)
        if (CELL(grid, i, j).present)
            triplets[count++] = (struct triplet){i, j, CELL(grid, i, j).value};
    return count;
}

GrB_Matrix matrix_of_triplets(GrB_Index height, GrB_Index width, const struct triplet *triplets,
                              size_t count)
{
    static GrB_Index rows[GRID_CELLS];
    static GrB_Index columns[GRID_CELLS];
    static double values[GRID_CELLS];
    for (size_t k = 0; k < count; k++) {
        rows[k] = triplets[k].i;
        columns[k] = triplets[k].j;
        values[k] = triplets[k].value;
    }
    GrB_Matrix matrix;
    OK(GrB_Matrix_new(&matrix, GrB_FP64, height, width));
    OK(GrB_Matrix_build_FP64(matrix, rows, columns, values, count, NULL));
    return matrix;
}

GrB_Matrix matrix_from(const struct grid *grid, struct random *random)
{
    static const int formats[] = {GxB_HYPERSPARSE, GxB_SPARSE, GxB_BITMAP, GxB_FULL,
                                  GxB_AUTO_SPARSITY};
    static struct triplet triplets[GRID_CELLS];
    GrB_Matrix matrix =
        matrix_of_triplets(grid->height, grid->width, triplets, list_cells(triplets, grid));
    if (grid->width != 1 && random_chance(random, 0.5))
        OK(GrB_Matrix_set_INT32(matrix, GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_Matrix_set_INT32(matrix, RANDOM_PICK(random, formats), GxB_SPARSITY_CONTROL));
    return matrix;
}

GrB_Matrix matrix_drawn(struct random *random, GrB_Index height, GrB_Index width)
{
    static struct grid grid;
    grid_draw(&grid, random, height, width);
    return matrix_from(&grid, random);
}

void expect_triplets(GrB_Matrix matrix, const struct triplet *triplets, size_t count)
{
    GrB_Index entries;
    OK(GrB_Matrix_nvals(&entries, matrix));
    cr_assert_eq(entries, count, "%" PRIu64 " entries, not %zu", entries, count);

    GrB_Index *rows = calloc(count + 1, sizeof *rows);
    GrB_Index *columns = calloc(count + 1, sizeof *columns);
    double *values = calloc(count + 1, sizeof *values);
    OK(GrB_Matrix_set_INT32(matrix, GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_Matrix_extractTuples_FP64(rows, columns, values, &entries, matrix));
    for (size_t k = 0; k < count; k++) {
        struct triplet want = triplets[k];
        bool same = values[k] == want.value || (isnan(values[k]) && isnan(want.value));
        if (rows[k] != want.i || columns[k] != want.j || !same)
            cr_assert_fail("found (%" PRIu64 ", %" PRIu64 ") = %g, not (%" PRIu64 ", %" PRIu64
                           ") = %g",
                           rows[k], columns[k], values[k], want.i, want.j, want.value);
    }
    free(rows);
    free(columns);
    free(values);
    OK(GrB_Matrix_free(&matrix));
}

void expect_grid(GrB_Matrix matrix, const struct grid *grid)
{
    static struct triplet triplets[GRID_CELLS];
    GrB_Index height;
    GrB_Index width;
    OK(GrB_Matrix_nrows(&height, matrix));
    OK(GrB_Matrix_ncols(&width, matrix));
    cr_assert(height == grid->height && width == grid->width);
    expect_triplets(matrix, triplets, list_cells(triplets, grid));
}
