/* Calls whose cost must follow the mask, the list or the entries. Most are on objects so large that
 * any other method would run out of memory. */
#include "grid.h"

WEFT_SUITE(costs);

static const GrB_Index last = GrB_INDEX_MAX;

static GrB_Matrix filled(GrB_Index height, GrB_Index width, double value)
{
    GrB_Matrix A = EMPTY(height, width);
    OK(GrB_assign(A, NULL, NULL, value, GrB_ALL, height, GrB_ALL, width, NULL));
    return A;
}

static GrB_Matrix vast(void)
{
    return EMPTY(HUGE_SIZE, HUGE_SIZE);
}

Test(costs, a_sparse_mask_bounds_the_work)
{
    GrB_Matrix A = filled(HUGE_SIZE, HUGE_SIZE, 2);
    GrB_Matrix M = MATRIX(HUGE_SIZE, HUGE_SIZE, {1, 5, 1}, {4, 4, 0}, {last, 0, 1});
    GrB_Matrix C = vast();
    OK(GrB_eWiseAdd(C, M, NULL, GrB_PLUS_FP64, A, M, NULL));
    EXPECT(C, {1, 5, 3}, {last, 0, 3});
    C = vast();
    OK(GrB_select(C, M, NULL, GrB_TRIL, A, (int64_t)0, GrB_DESC_S));
    EXPECT(C, {4, 4, 2}, {last, 0, 2});
    C = vast();
    OK(GrB_eWiseMult(C, NULL, NULL, GrB_PLUS_FP64, A, M, NULL));
    EXPECT(C, {1, 5, 3}, {4, 4, 2}, {last, 0, 3});
    C = vast();
    OK(GrB_assign(C, M, NULL, 7.0, ((GrB_Index[]){2, last}), GxB_RANGE, GrB_ALL, 0, NULL));
    EXPECT(C, {last, 0, 7});
    C = vast();
    GrB_Matrix root = filled(1 << 30, 1 << 30, 3);
    OK(GrB_kronecker(C, M, NULL, GrB_PLUS_FP64, root, root, NULL));
    EXPECT(C, {1, 5, 6}, {last, 0, 6});
    OK(GrB_free(&root));
    OK(GrB_free(&A));
    OK(GrB_free(&M));
}

Test(costs, ranges_are_never_listed)
{
    GrB_Matrix A = MATRIX(HUGE_SIZE, HUGE_SIZE, {1, 2, 1}, {1, 4, 2}, {2, 2, 3}, {last, 0, 4});
    const GrB_Index odd_backwards[] = {last, 0, 2};
    const GrB_Index even[] = {0, last, 2};
    const GrB_Index half = HUGE_SIZE / 2;
    GrB_Matrix C = EMPTY(half, half);
    OK(GrB_extract(C, NULL, NULL, A, odd_backwards, GxB_BACKWARDS, even, GxB_STRIDE, NULL));
    OK(GrB_assign(A, NULL, NULL, C, even, GxB_STRIDE, even, GxB_STRIDE, NULL));
    EXPECT(C, {0, 0, 4}, {half - 1, 1, 1}, {half - 1, 2, 2});
    EXPECT(A, {0, 0, 4}, {1, 2, 1}, {1, 4, 2}, {last - 1, 2, 1}, {last - 1, 4, 2}, {last, 0, 4});
}

Test(costs, a_full_vector_is_assigned_in_place)
{
    enum { SIZE = 20000 };
    GrB_Vector w = (GrB_Vector)filled(SIZE, 1, 1);
    GrB_Vector mask = VECTOR(SIZE, {7, 0, 10}, {900, 0, 20});
    GrB_Vector u = VECTOR(2, {0, 0, 100}, {1, 0, 200});
    OK(GrB_assign(w, mask, NULL, 2.0, GrB_ALL, SIZE, NULL));
    for (int form = 0; form < 3; form++) {
        if (form == 0)
            OK(GrB_assign(w, mask, NULL, 3.0, GrB_ALL, SIZE, NULL));
        else if (form == 1)
            OK(GrB_assign(w, mask, NULL, mask, GrB_ALL, SIZE, GrB_DESC_S));
        else
            OK(GrB_assign(w, NULL, NULL, u, ((GrB_Index[]){50, 40}), 2, NULL));
        cr_assert(form == 2 ? kernel_ran("place_block")
                            : kernel_ran("update_at_mask") || kernel_ran("update_at_entries"));
        int32_t format;
        OK(GrB_Vector_get_INT32(w, &format, GxB_SPARSITY_STATUS));
        cr_assert_eq(format, GxB_FULL);
    }
    double sum;
    OK(GrB_reduce(&sum, NULL, GrB_PLUS_MONOID_FP64, w, NULL));
    cr_assert_eq(sum, SIZE - 4 + 330);
    OK(GrB_free(&w));
    OK(GrB_free(&mask));
    OK(GrB_free(&u));
}

Test(costs, one_value_stays_one_value)
{
    GrB_Matrix A = filled(HUGE_SIZE, HUGE_SIZE, 2);
    OK(GrB_eWiseMult(A, NULL, NULL, GrB_PLUS_FP64, A, A, NULL));
    OK(GrB_select(A, NULL, NULL, GrB_VALUEGT_FP64, A, 3.0, NULL));
    OK(GrB_transpose(A, NULL, NULL, A, NULL));
    GrB_Vector v = (GrB_Vector)EMPTY(HUGE_SIZE - 1, 1);
    OK(GxB_Vector_diag(v, A, 1, NULL));
    OK(GrB_Vector_resize(v, 2));
    EXPECT(v, {0, 0, 4}, {1, 0, 4});
    GrB_Matrix C = EMPTY(1, 2);
    OK(GrB_extract(C, NULL, NULL, A, &last, 1, ((GrB_Index[]){last, 0}), 2, NULL));
    EXPECT(C, {0, 0, 4}, {0, 1, 4});
    OK(GrB_free(&A));
}

static bool is_iso(GrB_Vector v)
{
    bool iso;
    OK(GxB_Vector_iso(&iso, v));
    return iso;
}

Test(costs, equal_values_are_stored_once)
{
    GrB_Vector v = VECTOR(9, {0, 0, 2}, {1, 0, 0.0}, {4, 0, 2}, {8, 0, -0.0});
    GrB_Vector w = (GrB_Vector)EMPTY(9, 1);
    OK(GrB_select(w, NULL, NULL, GrB_VALUEEQ_FP64, v, 0.0, NULL));
    cr_assert_not(is_iso(w), "the two zeros differ");
    OK(GrB_select(w, NULL, NULL, GrB_VALUEEQ_FP64, v, 2.0, NULL));
    cr_assert(is_iso(w));
    EXPECT(w, {0, 0, 2}, {4, 0, 2});
    OK(GrB_assign(v, v, NULL, 7.0, GrB_ALL, 9, GrB_DESC_S));
    cr_assert(is_iso(v));
    EXPECT(v, {0, 0, 7}, {1, 0, 7}, {4, 0, 7}, {8, 0, 7});
}
