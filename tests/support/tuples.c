#include "support/tuples.h"

#include <stdlib.h>
#include <string.h>

struct listing listing_new(GrB_Index height, GrB_Index width, GrB_Index room)
{
    return (struct listing){height,
                            width,
                            0,
                            calloc(room + 1, sizeof(GrB_Index)),
                            calloc(room + 1, sizeof(GrB_Index)),
                            calloc(room + 1, sizeof(double))};
}

void listing_add(struct listing *list, GrB_Index i, GrB_Index j, double value)
{
    list->rows[list->count] = i;
    list->columns[list->count] = j;
    list->values[list->count++] = value;
}

void listing_free(struct listing list)
{
    free(list.rows);
    free(list.columns);
    free(list.values);
}

double small_whole(struct random *random)
{
    return (double)random_between(random, 1, 9);
}

GrB_Matrix matrix_full(struct random *random, GrB_Index height, GrB_Index width)
{
    struct listing list = listing_new(height, width, height * width);
    for (GrB_Index p = 0; p < height * width; p++)
        listing_add(&list, p / width, p % width, small_whole(random));
    return matrix_listed(list);
}

GrB_Matrix matrix_scattered(struct random *random, GrB_Index height, GrB_Index width,
                            GrB_Index count)
{
    struct listing list = listing_new(height, width, count);
    while (list.count < count) {
        GrB_Index i = random_below(random, height);
        GrB_Index j = random_below(random, width);
        listing_add(&list, i, j, small_whole(random));
    }
    return matrix_listed(list);
}

struct listing listing_of(GrB_Matrix A)
{
    GrB_Index height, width, count;
    OK(GrB_Matrix_nrows(&height, A));
    OK(GrB_Matrix_ncols(&width, A));
    OK(GrB_Matrix_nvals(&count, A));
    struct listing list = listing_new(height, width, count);
    list.count = count;
    OK(GrB_Matrix_extractTuples_FP64(list.rows, list.columns, list.values, &list.count, A));
    return list;
}

struct listing listing_taken(GrB_Matrix A)
{
    struct listing list = listing_of(A);
    OK(GrB_free(&A));
    return list;
}

GrB_Matrix matrix_listed(struct listing list)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_FP64, list.height, list.width));
    OK(GrB_Matrix_build_FP64(A, list.rows, list.columns, list.values, list.count, GrB_PLUS_FP64));
    listing_free(list);
    return A;
}

void expect_listing(GrB_Matrix A, struct listing expected)
{
    struct listing found = listing_taken(A);
    cr_assert_eq(found.count, expected.count, "%d entries, not %d", (int)found.count,
                 (int)expected.count);
    cr_expect_eq(memcmp(found.rows, expected.rows, found.count * sizeof *found.rows), 0);
    cr_expect_eq(memcmp(found.columns, expected.columns, found.count * sizeof *found.columns), 0);
    cr_expect_eq(memcmp(found.values, expected.values, found.count * sizeof *found.values), 0);
    listing_free(found);
    listing_free(expected);
}
