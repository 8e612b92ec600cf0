/* Small dense tables of doubles, in which the tests of this folder work out what they expect. */
#ifndef TESTS_OPS_GRID_H
#define TESTS_OPS_GRID_H

#include "support/support.h"

enum { GRID_CELLS = 4096 };

#define HUGE_SIZE (GrB_INDEX_MAX + 1)

struct cell {
    bool present;
    double value;
};

struct grid {
    GrB_Index height;
    GrB_Index width;
    struct cell cells[GRID_CELLS];
};

#define CELL(grid, i, j) ((grid)->cells[(i) * (grid)->width + (j)])
#define EACH_CELL(i, j, grid)                          \
    for (GrB_Index i = 0; (i) < (grid)->height; (i)++) \
        for (GrB_Index j = 0; (j) < (grid)->width; (j)++)

void grid_clear(struct grid *grid, GrB_Index height, GrB_Index width);

/* Empty, sparse or full, of whole numbers from -9 to 9, which are sometimes all the same. */
void grid_draw(struct grid *grid, struct random *random, GrB_Index height, GrB_Index width);
void grid_transpose(struct grid *to, const struct grid *from);

/* Of GrB_FP64, in a random format and orientation. One column may be cast to a vector. */
GrB_Matrix matrix_from(const struct grid *grid, struct random *random);

/* Random contents, for an output. */
GrB_Matrix matrix_drawn(struct random *random, GrB_Index height, GrB_Index width);

/* Each frees the object after checking its entries. Triplets are in row-major order. */
void expect_grid(GrB_Matrix matrix, const struct grid *grid);

struct triplet {
    GrB_Index i;
    GrB_Index j;
    double value;
};

void expect_triplets(GrB_Matrix matrix, const struct triplet *triplets, size_t count);
GrB_Matrix matrix_of_triplets(GrB_Index height, GrB_Index width, const struct triplet *triplets,
                              size_t count);

#define TRIPLETS(...) (struct triplet[]){__VA_ARGS__}, COUNT_OF(((struct triplet[]){__VA_ARGS__}))
#define MATRIX(height, width, ...) matrix_of_triplets(height, width, TRIPLETS(__VA_ARGS__))
#define VECTOR(size, ...) ((GrB_Vector)MATRIX(size, 1, __VA_ARGS__))
#define EMPTY(height, width) matrix_of_triplets(height, width, NULL, 0)
#define EXPECT(object, ...) expect_triplets((GrB_Matrix)(object), TRIPLETS(__VA_ARGS__))

#endif
