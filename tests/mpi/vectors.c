/* Products whose slices take several turns through the memory that the ranks share. */
#include "ranks.h"

enum { LENGTH_OF_VECTOR = 2800007 }; /* on three ranks, it is copied past the cache */

static void compare_products(GrB_Matrix A, GrB_Matrix whole, GrB_Vector x)
{
    GrB_Vector y;
    GrB_Vector expected;
    OK(GrB_Vector_new(&y, GrB_FP64, LENGTH_OF_VECTOR));
    OK(GrB_Vector_new(&expected, GrB_FP64, LENGTH_OF_VECTOR));
    for (int transposed = 0; transposed < 2; transposed++) {
        GrB_Descriptor descriptor = transposed ? GrB_DESC_T0 : NULL;
        OK(GrB_mxv(y, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, A, x, descriptor));
        OK(GrB_mxv(expected, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, whole, x, descriptor));
        check_same((GrB_Matrix)y, (GrB_Matrix)expected, "the product");
    }
    OK(GrB_free(&y));
    OK(GrB_free(&expected));
}

/* With a gap, the first rank has more rows than the others, and the result is not full. */
static void arrive_whole(void)
{
    GrB_Vector x;
    GrB_Vector diagonal;
    OK(GrB_Vector_new(&x, GrB_FP64, LENGTH_OF_VECTOR));
    OK(GrB_Vector_new(&diagonal, GrB_FP64, LENGTH_OF_VECTOR));
    OK(GrB_assign(x, NULL, NULL, 0.0, GrB_ALL, LENGTH_OF_VECTOR, NULL));
    OK(GrB_apply(x, NULL, NULL, GrB_ROWINDEX_INT64, x, 1, NULL));
    for (int gap = 0; gap < LENGTH_OF_VECTOR; gap += 2 * LENGTH_OF_VECTOR / 3) {
        GrB_Matrix whole;
        GrB_Matrix A;
        OK(GrB_select(diagonal, NULL, NULL, GrB_VALUEGT_FP64, x, gap, NULL));
        OK(GrB_Matrix_diag(&whole, diagonal, 0));
        OK(GrB_Matrix_dup(&A, whole));
        OK(weft_distribute(A));
        compare_products(A, whole, x);
        OK(GrB_free(&A));
        OK(GrB_free(&whole));
    }
    OK(GrB_free(&x));
    OK(GrB_free(&diagonal));
}

RANKS_TEST(vectors, arrive_whole)
