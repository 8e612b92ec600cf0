/* Sums long enough to be compiled with their layouts as constants, where compilers vectorize. */
#include "support/support.h"

WEFT_SUITE(long_sums);

Test(long_sums, of_signed_integers_lose_no_terms)
{
    enum { TERMS = 100000 };
    GrB_Vector u;
    int64_t sum;
    OK(GrB_Vector_new(&u, GrB_INT64, TERMS));
    OK(GrB_Vector_assign_INT64(u, NULL, NULL, 0, GrB_ALL, TERMS, NULL));
    OK(GrB_Vector_apply_IndexOp_INT64(u, NULL, NULL, GrB_ROWINDEX_INT64, u, 1, NULL));
    OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, u, NULL));
    cr_assert_eq(sum, (int64_t)TERMS * (TERMS + 1) / 2);
    GrB_free(&u);
}
