/* The engine's ways for the steps of a search, at sizes that small graphs do not reach. */
#include "support/support.h"

#include <stdlib.h>

WEFT_SUITE(search_steps);

static GrB_Matrix random_rows(struct random *random, GrB_Index height, GrB_Index width, int count,
                              GrB_Index spacing)
{
    GrB_Matrix A;
    OK(GrB_Matrix_new(&A, GrB_INT32, height, width));
    for (int k = 0; k < count; k++)
        OK(GrB_Matrix_setElement_INT32(
            A, (int32_t)random_below(random, 99), random_below(random, height),
            width - 1 - random_below(random, width / spacing) * spacing));
    OK(GrB_wait(A, GrB_MATERIALIZE));
    return A;
}

struct entries {
    GrB_Index count;
    GrB_Index *rows;
    GrB_Index *columns;
    int32_t *values;
};

static struct entries entries_of(GrB_Matrix A)
{
    struct entries e;
    OK(GrB_Matrix_nvals(&e.count, A));
    e.rows = calloc(3 * e.count + 1, sizeof *e.rows);
    e.columns = e.rows + e.count;
    e.values = (int32_t *)(e.columns + e.count);
    OK(GrB_Matrix_extractTuples_INT32(e.rows, e.columns, e.values, &e.count, A));
    return e;
}

static int compare_pairs(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* C must be u * A over min.plus, without the columns that 3 divides if it is masked. Each product
 * is a column above 8 bits of value, so the least of a column sorts first. */
static void check_product(GrB_Matrix C, GrB_Matrix u, GrB_Matrix A, bool masked)
{
    struct entries c = entries_of(C), x = entries_of(u), a = entries_of(A);
    uint64_t *products = calloc(a.count + 1, sizeof *products);
    size_t count = 0;
    for (GrB_Index p = 0, q = 0; p < a.count; p++) {
        while (q < x.count && x.columns[q] < a.rows[p])
            q++;
        if (q < x.count && x.columns[q] == a.rows[p] && !(masked && a.columns[p] % 3 == 0))
            products[count++] = a.columns[p] << 8 | (uint64_t)(x.values[q] + a.values[p]);
    }
    qsort(products, count, sizeof *products, compare_pairs);
    GrB_Index found = 0;
    for (size_t k = 0; k < count; k++) {
        if (k > 0 && products[k] >> 8 == products[k - 1] >> 8)
            continue;
        if (found == c.count || (c.columns[found] << 8 | (uint64_t)c.values[found]) != products[k])
            cr_assert_fail("entry %d differs", (int)found);
        found++;
    }
    cr_assert_eq(found, c.count);
    free(products);
    free(c.rows);
    free(x.rows);
    free(a.rows);
}

/* On the GPU, columns are ranked in one round up to 15 bits, and then 5 bits at a time. The last
 * two cases have more results than one block can hold. */
Test(search_steps, a_short_row_is_pushed_in_one_launch)
{
    static const struct {
        GrB_Index width;
        GrB_Index spacing;
        int frontier;
        int edges;
        bool masked;
        bool fits;
    } cases[] = {
        {1, 1, 5, 9000, false, true},
        {32768, 1, 900, 9000, true, true},
        {32769, 100, 3000, 20000, true, true},
        {1 << 22, 1, 2000, 24000, true, true},
        {INT32_MAX, 999, 40, 9000, false, true},
        {1 << 22, 1, 9000, 20000, true, false},
        {1 << 22, 1, 9000, 20000, false, false},
    };
    struct random random = {1};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        GrB_Index width = cases[k].width;
        GrB_Matrix u = random_rows(&random, 1, 4000, cases[k].frontier, 1);
        GrB_Matrix A = random_rows(&random, 4000, width, cases[k].edges, cases[k].spacing);
        GrB_Matrix C, M = NULL;
        OK(GrB_Matrix_new(&C, GrB_INT32, 1, width));
        if (cases[k].masked) {
            struct entries a = entries_of(A);
            OK(GrB_Matrix_new(&M, GrB_BOOL, 1, width));
            for (GrB_Index p = 0; p < a.count; p++)
                if (a.columns[p] % 3 == 0)
                    OK(GrB_Matrix_setElement_BOOL(M, true, 0, a.columns[p]));
            free(a.rows);
        }
        OK(GrB_mxm(C, M, NULL, GrB_MIN_PLUS_SEMIRING_INT32, u, A, M ? GrB_DESC_RSC : NULL));
        check_ran_on_path();
        if (on_device())
            cr_assert_eq(kernel_ran("count_products"), !cases[k].fits, "case %d", (int)k);
        check_product(C, u, A, cases[k].masked);
        GrB_free(&u);
        GrB_free(&A);
        GrB_free(&C);
        GrB_free(&M);
    }
}

Test(search_steps, degrees_come_from_the_row_starts)
{
    GrB_Matrix A;
    GrB_Vector degrees;
    int64_t degree;
    GrB_Index count;
    OK(GrB_Matrix_new(&A, GrB_BOOL, 40, 40));
    for (GrB_Index j = 0; j < 21; j++)
        OK(GrB_Matrix_setElement_BOOL(A, false, j % 5, j));
    OK(GrB_set(A, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    OK(GrB_Vector_new(&degrees, GrB_INT64, 40));
    OK(GrB_Vector_assign_INT64(degrees, NULL, NULL, 0, GrB_ALL, 40, NULL));
    OK(GrB_mxv(degrees, NULL, NULL, GxB_PLUS_PAIR_INT64, A, degrees, NULL));
    cr_assert(kernel_ran("row_lengths"));
    OK(GrB_Vector_nvals(&count, degrees));
    OK(GrB_Vector_extractElement_INT64(&degree, degrees, 0));
    cr_assert(count == 5 && degree == 5);
    GrB_free(&A);
    GrB_free(&degrees);
}

/* A search that asks for no format would otherwise rewrite all its levels at every step. */
Test(search_steps, a_vector_that_keeps_growing_is_updated_in_place)
{
    enum { SIZE = 20000, STEPS = 300 };
    GrB_Vector levels, frontier;
    int64_t sum;
    if (test_path() != PATH_GENERIC && !long_tests())
        cr_skip_test("one path is enough");
    OK(GrB_Vector_new(&levels, GrB_INT32, SIZE));
    OK(GrB_Vector_new(&frontier, GrB_BOOL, SIZE));
    for (int32_t level = 1; level <= STEPS; level++) {
        OK(GrB_Vector_clear(frontier));
        OK(GrB_Vector_setElement_BOOL(frontier, true, (GrB_Index)level * 61));
        OK(GrB_Vector_assign_INT32(levels, frontier, NULL, level, GrB_ALL, SIZE, GrB_DESC_S));
    }
    cr_assert(kernel_ran("update_at_mask"));
    OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, levels, NULL));
    cr_assert_eq(sum, STEPS * (STEPS + 1) / 2);
    GrB_free(&levels);
    GrB_free(&frontier);
}
