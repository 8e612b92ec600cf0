/* The older select, users' types and operators that the oracle lacks, and the generic macros. */
#include "grid.h"

WEFT_SUITE(entrywise);

static GrB_Scalar scalar_of(double value)
{
    return (GrB_Scalar)MATRIX(1, 1, {0, 0, value});
}

Test(entrywise, select_operators_take_a_thunk_or_zero)
{
    /* A bit for each entry that stays, with a thunk of 1 and with none. */
    const struct {
        GxB_SelectOp op;
        unsigned with_one, with_none;
    } cases[] = {{GxB_TRIL, 0xb, 0x9},     {GxB_GT_THUNK, 0x8, 0xc}, {GxB_GT_ZERO, 0xc, 0xc},
                 {GxB_TRIU, 0x6, 0x7},     {GxB_DIAG, 0x2, 0x1},     {GxB_OFFDIAG, 0xd, 0xe},
                 {GxB_NONZERO, 0xd, 0xd},  {GxB_EQ_ZERO, 0x2, 0x2},  {GxB_GE_ZERO, 0xe, 0xe},
                 {GxB_LT_ZERO, 0x1, 0x1},  {GxB_LE_ZERO, 0x3, 0x3},  {GxB_NE_THUNK, 0xb, 0xd},
                 {GxB_EQ_THUNK, 0x4, 0x2}, {GxB_GE_THUNK, 0xc, 0xe}, {GxB_LT_THUNK, 0x3, 0x1},
                 {GxB_LE_THUNK, 0x7, 0x3}};
    const struct triplet entries[] = {{0, 0, -0.5}, {0, 1, 0}, {0, 2, 1}, {2, 1, 1.5}};
    GrB_Matrix A = matrix_of_triplets(3, 3, entries, COUNT_OF(entries));
    GrB_Scalar thunks[] = {scalar_of(1), NULL, (GrB_Scalar)EMPTY(1, 1)};
    bool all = test_path() == PATH_GENERIC || test_path() == PATH_GPU;
    for (size_t k = 0; k < (all ? COUNT_OF(cases) : 3) * COUNT_OF(thunks); k++) {
        unsigned bits = k % 3 ? cases[k / 3].with_none : cases[k / 3].with_one;
        struct triplet kept[COUNT_OF(entries)];
        size_t count = 0;
        for (size_t e = 0; e < COUNT_OF(entries); e++)
            if (bits >> e & 1)
                kept[count++] = entries[e];
        GrB_Matrix C = EMPTY(3, 3);
        OK(GxB_select(C, NULL, NULL, cases[k / 3].op, A, thunks[k % 3], NULL));
        expect_triplets(C, kept, count);
    }
    GrB_Vector v = VECTOR(3, {0, 0, -1}, {2, 0, 4});
    OK(GxB_select(v, NULL, NULL, GxB_GT_ZERO, v, NULL, NULL));
    EXPECT(v, {2, 0, 4});
    OK(GrB_free(&A));
    OK(GrB_free(&thunks[0]));
    OK(GrB_free(&thunks[2]));
}

Test(entrywise, select_operators_describe_themselves)
{
    GrB_Type types[] = {GrB_BOOL, GrB_BOOL};
    OK(GxB_SelectOp_xtype(&types[0], GxB_TRIL));
    OK(GxB_SelectOp_ttype(&types[1], GxB_EQ_THUNK));
    cr_assert(!types[0] && !types[1]);
    char text[100] = "";
    FILE *file = tmpfile();
    cr_assert_not_null(file);
    OK(GxB_SelectOp_fprint(GxB_TRIU, "op", GxB_SHORT, file));
    cr_assert_eq(fseek(file, 0, SEEK_SET), 0);
    cr_assert_not_null(fgets(text, sizeof text, file));
    cr_assert_not_null(strstr(text, "GxB_TRIU"));
    cr_assert_eq(fclose(file), 0);
}

Test(entrywise, generic_macros_find_each_form)
{
    GrB_Matrix A = MATRIX(2, 2, {0, 1, 3}, {1, 1, 5});
    GrB_Vector v = (GrB_Vector)EMPTY(2, 1);
    GrB_Scalar s = scalar_of(1);
    double sum = 0;
    OK(GrB_apply(A, NULL, NULL, GrB_MINUS_FP64, 10.0, A, NULL));
    OK(GrB_apply(A, NULL, NULL, GrB_MINUS_FP64, A, s, NULL));
    OK(GrB_reduce(v, NULL, NULL, GrB_PLUS_FP64, A, NULL));
    OK(GrB_reduce(v, NULL, GrB_PLUS_FP64, GrB_PLUS_MONOID_FP64, A, GrB_DESC_T0));
    OK(GrB_apply(v, NULL, NULL, GrB_AINV_FP64, v, NULL));
    OK(GrB_apply(v, NULL, NULL, GrB_MINUS_FP64, s, v, NULL));
    OK(GrB_eWiseAdd(v, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_FP64, v, v, NULL));
    OK(GrB_reduce(&sum, NULL, GrB_PLUS_MONOID_FP64, v, NULL));
    cr_assert_eq(sum, 44);
    OK(GrB_reduce(s, NULL, GrB_PLUS_FP64, A, NULL));
    OK(GrB_select(v, NULL, NULL, GrB_VALUEGT_FP64, v, 20.0, NULL));
    OK(GxB_eWiseUnion(v, NULL, NULL, GrB_PLUS_FP64, v, s, v, s, NULL));
    OK(GxB_subassign(v, NULL, NULL, 2.0, (GrB_Index[]){0}, 1, NULL));
    EXPECT(v, {0, 0, 2}, {1, 0, 60});
    OK(GrB_eWiseMult(A, NULL, NULL, GrB_PLUS_MONOID_FP64, A, A, NULL));
    OK(GrB_kronecker(A, NULL, NULL, GrB_PLUS_MONOID_FP64, A, (GrB_Matrix)s, NULL));
    EXPECT(A, {0, 1, 22}, {1, 1, 18});
    EXPECT(s, {0, 0, 10});
}

static void digits(void *z, const void *x, GrB_Index ix, GrB_Index jx, const void *y, GrB_Index iy,
                   GrB_Index jy, const void *theta)
{
    *(double *)z = *(const double *)theta + *(const double *)x * 1e5 + *(const double *)y * 1e4 +
                   (double)(ix * 1000 + jx * 100 + iy * 10 + jy);
}

Test(entrywise, an_index_binary_operator_sees_values_positions_and_theta)
{
    GxB_IndexBinaryOp indexed;
    GrB_BinaryOp op;
    GrB_Scalar theta = scalar_of(0.5);
    OK(GxB_IndexBinaryOp_new(
        &indexed, digits, GrB_FP64, GrB_FP64, GrB_FP64, GrB_FP64, "digits",
        "void digits(double *z, const double *x, GrB_Index ix, GrB_Index jx, const double *y, "
        "GrB_Index iy, GrB_Index jy, const double *theta) { *z = *theta + *x * 1e5 + *y * 1e4 + "
        "(double)(ix * 1000 + jx * 100 + iy * 10 + jy); }"));
    OK(GxB_BinaryOp_new_IndexOp(&op, indexed, theta));
    GrB_Matrix A = MATRIX(4, 5, {1, 2, 7}, {3, 4, 8});
    GrB_Matrix B = MATRIX(4, 5, {3, 4, 9});
    GrB_Matrix C = EMPTY(4, 5);
    OK(GrB_Matrix_set_INT32(C, GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_eWiseMult(C, NULL, NULL, op, A, B, NULL));
    EXPECT(C, {3, 4, 893434.5});
    C = EMPTY(4, 5);
    OK(GxB_eWiseUnion(C, NULL, NULL, op, A, theta, B, theta, NULL));
    EXPECT(C, {1, 2, 706212.5}, {3, 4, 893434.5});
    C = EMPTY(16, 25);
    OK(GrB_kronecker(C, NULL, NULL, op, A, B, NULL));
    EXPECT(C, {7, 14, 791234.5}, {15, 24, 893434.5});
    OK(GrB_free(&A));
    OK(GrB_free(&B));
    OK(GrB_free(&op));
    OK(GrB_free(&indexed));
    OK(GrB_free(&theta));
}

struct colour {
    uint8_t parts[3];
};

static void mix(void *z, const void *x, const void *y)
{
    for (int k = 0; k < 3; k++)
        ((uint8_t *)z)[k] = (uint8_t)(((const uint8_t *)x)[k] + ((const uint8_t *)y)[k]);
}

Test(entrywise, a_type_with_no_text_is_assigned_and_summed)
{
    GrB_Type type;
    GrB_BinaryOp op;
    GrB_Matrix A;
    GrB_Vector w;
    OK(GrB_Type_new(&type, sizeof(struct colour)));
    OK(GrB_BinaryOp_new(&op, mix, type, type, type));
    OK(GrB_Matrix_new(&A, type, 3, 4));
    OK(GrB_Vector_new(&w, type, 3));
    struct colour colour = {{1, 2, 3}};
    OK(GrB_assign(A, NULL, NULL, (void *)&colour, GrB_ALL, 3, ((GrB_Index[]){3, 0}), 2, NULL));
    OK(GrB_reduce(w, NULL, NULL, op, A, NULL));
    OK(GrB_assign(A, NULL, NULL, w, GrB_ALL, 3, 1, NULL));
    OK(GrB_reduce(w, NULL, NULL, op, A, NULL));
    OK(GrB_Vector_extractElement_UDT(&colour, w, 2));
    cr_assert_arr_eq(colour.parts, ((uint8_t[]){4, 8, 12}), 3);
    OK(GrB_free(&A));
    OK(GrB_free(&w));
    OK(GrB_free(&op));
    OK(GrB_free(&type));
}
