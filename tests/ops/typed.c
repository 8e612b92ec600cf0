/* The forms of the operations that take or give a C value, for every type, and the older names. */
#include "grid.h"

WEFT_SUITE(typed);

static const GrB_Index second[] = {1};

/* Each check runs once on a matrix and once on a vector, both 2 x 1, and holding 3 above 5. */
#define FRESH(Kind) ((GrB_##Kind)MATRIX(2, 1, {0, 0, 3}, {1, 0, 5}))
#define WHERE_Matrix second, 1, GrB_ALL, 1
#define WHERE_Vector second, 1

#define CHECK_IN_PLACE(Kind, call, ...) \
    {                                   \
        GrB_##Kind C = FRESH(Kind);     \
        OK(call);                       \
        EXPECT(C, __VA_ARGS__);         \
    }

/* `x` is how the form takes a value that casts to 1. */
#define CHECK_FORMS(Kind, NAME, x)                                                                 \
    CHECK_IN_PLACE(                                                                                \
        Kind, GB_TYPED(Kind##_apply_BinaryOp1st, NAME)(C, NULL, NULL, GrB_MINUS_FP64, x, C, NULL), \
        {0, 0, -2}, {1, 0, -4})                                                                    \
    CHECK_IN_PLACE(                                                                                \
        Kind, GB_TYPED(Kind##_apply_BinaryOp2nd, NAME)(C, NULL, NULL, GrB_MINUS_FP64, C, x, NULL), \
        {0, 0, 2}, {1, 0, 4})                                                                      \
    CHECK_IN_PLACE(                                                                                \
        Kind, GB_TYPED(Kind##_apply_IndexOp, NAME)(C, NULL, NULL, GrB_ROWINDEX_INT64, C, x, NULL), \
        {0, 0, 1}, {1, 0, 2})                                                                      \
    CHECK_IN_PLACE(Kind,                                                                           \
                   GB_TYPED(Kind##_select, NAME)(C, NULL, GrB_PLUS_FP64, GrB_OFFDIAG, C, x, NULL), \
                   {0, 0, 6}, {1, 0, 10})                                                          \
    CHECK_IN_PLACE(Kind, GB_TYPED(Kind##_assign, NAME)(C, NULL, NULL, x, WHERE_##Kind, NULL),      \
                   {0, 0, 3}, {1, 0, 1})                                                           \
    CHECK_IN_PLACE(Kind,                                                                           \
                   GxB_##Kind##_subassign_##NAME(C, NULL, GrB_PLUS_FP64, x, WHERE_##Kind, NULL),   \
                   {0, 0, 3}, {1, 0, 6})

/* So that GB_TYPED names the forms that take a GrB_Scalar. */
#define GB_PREFIX_Scalar(name) GrB_##name

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_CHECK(Kind, NAME, T)                                                   \
    static void check_##Kind##_##NAME(void)                                           \
    {                                                                                 \
        CHECK_FORMS(Kind, NAME, (T)1)                                                 \
        T sum = 0;                                                                    \
        GrB_##Kind A = FRESH(Kind);                                                   \
        OK(GB_TYPED(Kind##_reduce, NAME)(&sum, NULL, GrB_PLUS_MONOID_FP64, A, NULL)); \
        cr_assert(sum == (T)8);                                                       \
        OK(GrB_##Kind##_free(&A));                                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define RUN_CHECK(Kind, NAME, T) check_##Kind##_##NAME();

GB_FOR_EACH_TYPE_WITH(DEFINE_CHECK, Matrix)
GB_FOR_EACH_TYPE_WITH(DEFINE_CHECK, Vector)

static void skip_unless_generic(void)
{
    on_one_path();
}

Test(typed, values_of_every_type)
{
    skip_unless_generic();
    GB_FOR_EACH_TYPE_WITH(RUN_CHECK, Matrix)
    GB_FOR_EACH_TYPE_WITH(RUN_CHECK, Vector)
}

Test(typed, values_in_scalars)
{
    skip_unless_generic();
    GrB_Scalar one = (GrB_Scalar)MATRIX(1, 1, {0, 0, 1});
    CHECK_FORMS(Matrix, Scalar, one)
    CHECK_FORMS(Vector, Scalar, one)
    CHECK_IN_PLACE(Matrix,
                   GxB_Matrix_apply_BinaryOp1st(C, NULL, NULL, GrB_MINUS_FP64, one, C, NULL),
                   {0, 0, -2}, {1, 0, -4})
    CHECK_IN_PLACE(Vector,
                   GxB_Vector_apply_BinaryOp1st(C, NULL, NULL, GrB_MINUS_FP64, one, C, NULL),
                   {0, 0, -2}, {1, 0, -4})
    CHECK_IN_PLACE(Matrix,
                   GxB_Matrix_apply_BinaryOp2nd(C, NULL, NULL, GrB_MINUS_FP64, C, one, NULL),
                   {0, 0, 2}, {1, 0, 4})
    CHECK_IN_PLACE(Vector,
                   GxB_Vector_apply_BinaryOp2nd(C, NULL, NULL, GrB_MINUS_FP64, C, one, NULL),
                   {0, 0, 2}, {1, 0, 4})
    OK(GrB_free(&one));
}

Test(typed, older_names_and_other_algebra)
{
    skip_unless_generic();
    GrB_Semiring semiring = GrB_PLUS_TIMES_SEMIRING_FP64;
    GrB_Matrix two = MATRIX(1, 1, {0, 0, 2});
    CHECK_IN_PLACE(Matrix, GxB_Matrix_resize(C, 1, 4), {0, 0, 3})
    CHECK_IN_PLACE(Vector, GxB_Vector_resize(C, 1), {0, 0, 3})
    CHECK_IN_PLACE(Matrix, GxB_kron(C, NULL, NULL, GrB_MINUS_FP64, C, two, NULL), {0, 0, 1},
                   {1, 0, 3})
    CHECK_IN_PLACE(Matrix, GrB_Matrix_kronecker_Semiring(C, NULL, NULL, semiring, C, two, NULL),
                   {0, 0, 6}, {1, 0, 10})
    CHECK_IN_PLACE(Matrix, GrB_Matrix_eWiseAdd_Semiring(C, NULL, NULL, semiring, C, C, NULL),
                   {0, 0, 6}, {1, 0, 10})
    CHECK_IN_PLACE(Matrix, GrB_Matrix_eWiseMult_Semiring(C, NULL, NULL, semiring, C, C, NULL),
                   {0, 0, 9}, {1, 0, 25})
    CHECK_IN_PLACE(Vector, GrB_Vector_eWiseMult_Semiring(C, NULL, NULL, semiring, C, C, NULL),
                   {0, 0, 9}, {1, 0, 25})
    CHECK_IN_PLACE(Vector,
                   GrB_Vector_eWiseAdd_Monoid(C, NULL, NULL, GrB_TIMES_MONOID_FP64, C, C, NULL),
                   {0, 0, 9}, {1, 0, 25})
    CHECK_IN_PLACE(Vector,
                   GrB_Vector_eWiseMult_Monoid(C, NULL, NULL, GrB_PLUS_MONOID_FP64, C, C, NULL),
                   {0, 0, 6}, {1, 0, 10})
    OK(GrB_free(&two));
}

Test(typed, scalars_and_vectors_describe_themselves)
{
    skip_unless_generic();
    GrB_Scalar s = (GrB_Scalar)MATRIX(1, 1, {0, 0, 7});
    GrB_Vector v = (GrB_Vector)EMPTY(2, 1);
    GrB_Scalar copy;
    GrB_Type type;
    GrB_Index entries;
    size_t bytes[2];
    OK(GxB_Vector_build_Scalar(v, second, s, 1));
    OK(GxB_Vector_isStoredElement(v, 1));
    FAILS(GrB_NO_VALUE, GxB_Vector_isStoredElement(v, 0));
    OK(GxB_Vector_type(&type, v));
    OK(GxB_Vector_memoryUsage(&bytes[0], v));
    OK(GxB_Scalar_memoryUsage(&bytes[1], s));
    OK(GrB_Scalar_dup(&copy, s));
    OK(GrB_Vector_extractElement_Scalar(s, v, 0));
    OK(GrB_Scalar_nvals(&entries, s));
    cr_assert(type == GrB_FP64 && entries == 0 && bytes[0] >= sizeof(double) &&
              bytes[1] >= sizeof(double));
    OK(GrB_Vector_reduce_Monoid_Scalar(copy, GrB_PLUS_FP64, GrB_PLUS_MONOID_FP64, v, NULL));
    EXPECT(copy, {0, 0, 14});
    OK(GrB_free(&s));
    OK(GrB_free(&v));
}

/* A user's type that is a double, so that the _UDT forms can take one. */
static void subtract(void *z, const void *x, const void *y)
{
    *(double *)z = *(const double *)x - *(const double *)y;
}

static void add(void *z, const void *x, const void *y)
{
    *(double *)z = *(const double *)x + *(const double *)y;
}

static void add_row(void *z, const void *x, GrB_Index i, GrB_Index j, const void *y)
{
    *(double *)z = *(const double *)x + (double)(i + j) * *(const double *)y;
}

static void exceeds(void *z, const void *x, GrB_Index i, GrB_Index j, const void *y)
{
    (void)i;
    (void)j;
    *(bool *)z = *(const double *)x > *(const double *)y;
}

struct users_algebra {
    GrB_Type type;
    GrB_BinaryOp minus;
    GrB_Monoid plus;
    GrB_IndexUnaryOp add_row;
    GrB_IndexUnaryOp exceeds;
};

/* From 3 and 5: 7 and 5, then 6 and 4, then 6 and 14; 14 alone; 10; 11. */
#define CHECK_USERS_FORMS(Kind, C, with)                                                         \
    OK(GrB_##Kind##_apply_BinaryOp1st_UDT(C, NULL, NULL, (with).minus, &(double){10}, C, NULL)); \
    OK(GrB_##Kind##_apply_BinaryOp2nd_UDT(C, NULL, NULL, (with).minus, C, &(double){1}, NULL));  \
    OK(GrB_##Kind##_apply_IndexOp_UDT(C, NULL, NULL, (with).add_row, C, &(double){10}, NULL));   \
    OK(GrB_##Kind##_reduce_UDT(&sums[0], NULL, (with).plus, C, NULL));                           \
    OK(GrB_##Kind##_select_UDT(C, NULL, NULL, (with).exceeds, C, &(double){6}, NULL));           \
    OK(GrB_##Kind##_assign_UDT(C, NULL, (with).minus, &(double){4}, WHERE_##Kind, NULL));        \
    OK(GxB_##Kind##_subassign_UDT(C, NULL, (with).minus, &(double){-1}, WHERE_##Kind, NULL));    \
    OK(GrB_##Kind##_reduce_UDT(&sums[1], NULL, (with).plus, C, NULL));                           \
    cr_assert(sums[0] == 20 && sums[1] == 11)

Test(typed, values_of_a_users_type)
{
    skip_unless_generic();
    struct users_algebra with;
    GrB_BinaryOp plus;
    OK(GrB_Type_new(&with.type, sizeof(double)));
    OK(GrB_BinaryOp_new(&with.minus, subtract, with.type, with.type, with.type));
    OK(GrB_BinaryOp_new(&plus, add, with.type, with.type, with.type));
    OK(GrB_Monoid_new_UDT(&with.plus, plus, &(double){0}));
    OK(GrB_IndexUnaryOp_new(&with.add_row, add_row, with.type, with.type, with.type));
    OK(GrB_IndexUnaryOp_new(&with.exceeds, exceeds, GrB_BOOL, with.type, with.type));

    GrB_Matrix A;
    GrB_Vector v;
    GrB_Scalar s;
    GrB_Index rows[] = {0, 1};
    GrB_Index count = 2;
    double values[] = {3, 5};
    double sums[2];
    OK(GrB_Matrix_new(&A, with.type, 2, 1));
    OK(GrB_Vector_new(&v, with.type, 2));
    OK(GrB_Scalar_new(&s, with.type));
    OK(GrB_Matrix_build_UDT(A, rows, (GrB_Index[]){0, 0}, values, 2, NULL));
    OK(GrB_Vector_build_UDT(v, rows, values, 2, NULL));
    CHECK_USERS_FORMS(Matrix, A, with);
    CHECK_USERS_FORMS(Vector, v, with);
    OK(GrB_Matrix_extractTuples_UDT(rows, NULL, values, &count, A));
    OK(GrB_Matrix_extractElement_UDT(&sums[0], A, 1, 0));
    OK(GrB_Vector_extractElement_Scalar(s, v, 1));
    OK(GrB_Scalar_extractElement_UDT(&sums[1], s));
    cr_assert(count == 1 && rows[0] == 1 && values[0] == 11 && sums[0] == 11 && sums[1] == 11);
    OK(GrB_free(&A));
    OK(GrB_free(&v));
    OK(GrB_free(&s));
    OK(GrB_free(&with.minus));
    OK(GrB_free(&with.plus));
    OK(GrB_free(&plus));
    OK(GrB_free(&with.add_row));
    OK(GrB_free(&with.exceeds));
    OK(GrB_free(&with.type));
}
