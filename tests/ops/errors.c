/* A wrong call returns the standard's code with a message, and leaves its output as it was. */
#include "grid.h"

static GrB_Matrix C;
static GrB_Matrix tall;
static GrB_Vector w;
static GrB_Scalar empty;
static GrB_Type pair;
static GrB_Matrix pairs;

static void make_objects(void)
{
    start_library();
    C = MATRIX(2, 2, {0, 1, 5});
    tall = EMPTY(3, 2);
    w = VECTOR(2, {1, 0, 6});
    empty = (GrB_Scalar)EMPTY(1, 1);
    OK(GrB_Type_new(&pair, 2));
    OK(GrB_Matrix_new(&pairs, pair, 2, 2));
}

static void check_objects(void)
{
    EXPECT(C, {0, 1, 5});
    EXPECT(w, {1, 0, 6});
    OK(GrB_free(&tall));
    OK(GrB_free(&empty));
    OK(GrB_free(&pairs));
    OK(GrB_free(&pair));
}

TestSuite(operation_errors, .init = make_objects, .fini = finish_library);

#define LIST(...) ((GrB_Index[]){__VA_ARGS__})

Test(operation_errors, shapes)
{
    const GrB_Info code = GrB_DIMENSION_MISMATCH;
    GrB_Matrix made[2];
    FAILS_SAYING(code, "B is 3 x 2", GrB_eWiseAdd(C, NULL, NULL, GrB_PLUS_FP64, C, tall, NULL));
    FAILS_SAYING(code, "mask", GrB_eWiseMult(C, tall, NULL, GrB_PLUS_FP64, C, C, NULL));
    FAILS_SAYING(code, "2 x 3", GrB_transpose(C, NULL, NULL, tall, NULL));
    FAILS(code, GrB_apply(C, NULL, NULL, GrB_AINV_FP64, tall, NULL));
    FAILS(code, GrB_reduce(w, NULL, NULL, GrB_PLUS_MONOID_FP64, tall, NULL));
    FAILS(code, GrB_kronecker(C, NULL, NULL, GrB_PLUS_FP64, C, C, NULL));
    FAILS(code, GrB_extract(w, NULL, NULL, w, LIST(0), 1, NULL));
    FAILS_SAYING(code, "A is 2 x 1", GrB_assign(w, NULL, NULL, w, LIST(0), 1, NULL));
    FAILS_SAYING(code, "mask", GxB_subassign(w, w, NULL, 1.0, LIST(0), 1, NULL));
    FAILS(code, GxB_Matrix_diag(C, w, 1, NULL));
    FAILS(code, GxB_Matrix_diag(C, w, INT64_MIN, NULL));
    FAILS(code, GxB_Vector_diag(w, C, INT64_MIN, NULL));
    FAILS_SAYING(code, "areas", GxB_Matrix_reshape(C, false, 1, 3, NULL));
    FAILS_SAYING(code, "tile (0, 1)", GxB_Matrix_concat(C, (GrB_Matrix[]){C, tall}, 1, 2, NULL));
    FAILS_SAYING(code, "widths",
                 GxB_Matrix_split(made, 1, 2, LIST(2), LIST(3, UINT64_MAX), C, NULL));
    FAILS(code, GxB_sort(C, NULL, GrB_LT_FP64, tall, NULL));
    FAILS(code, weft_matrix_argmax(w, NULL, NULL, tall, NULL));
    check_objects();
}

Test(operation_errors, indices)
{
    const GrB_Info code = GrB_INDEX_OUT_OF_BOUNDS;
    GrB_Vector negative = VECTOR(2, {0, 0, 0}, {1, 0, -1});
    FAILS_SAYING(code, "position 1 is 2", GrB_extract(w, NULL, NULL, w, LIST(0, 2), 2, NULL));
    FAILS_SAYING(code, "column",
                 GrB_extract(C, NULL, NULL, C, GrB_ALL, 2, LIST(UINT64_MAX, 0), 2, NULL));
    FAILS(code, GrB_extract(w, NULL, NULL, w, LIST(1, 2), GxB_RANGE, NULL));
    FAILS(code, GrB_extract(w, NULL, NULL, w, negative, NULL));
    FAILS(code, GrB_assign(w, NULL, NULL, 1.0, LIST(2), 1, NULL));
    FAILS(code, GrB_assign(w, NULL, NULL, 1.0, LIST(0, UINT64_MAX), GxB_RANGE, NULL));
    FAILS(code, GrB_assign(w, NULL, NULL, 1.0, LIST(0, UINT64_MAX, UINT64_MAX), GxB_STRIDE, NULL));
    FAILS(code, GrB_assign(w, NULL, NULL, 1.0, LIST(5, 0, 1), GxB_BACKWARDS, NULL));
    FAILS(code, GxB_subassign(C, C, NULL, C, LIST(1, 0), 2, LIST(0, 9), 2, NULL));
    FAILS(GrB_INVALID_INDEX, GrB_extract(w, NULL, NULL, C, GrB_ALL, 2, 2, NULL));
    FAILS_SAYING(GrB_INVALID_INDEX, "row is 2", GrB_assign(C, NULL, NULL, w, 2, GrB_ALL, 2, NULL));

    GrB_Descriptor desc;
    OK(GrB_Descriptor_new(&desc));
    OK(GrB_Descriptor_set_INT32(desc, GxB_IS_STRIDE, GxB_ROWINDEX_LIST));
    FAILS_SAYING(GrB_INVALID_VALUE, "three", GrB_extract(w, NULL, NULL, w, negative, desc));
    OK(GrB_free(&desc));
    OK(GrB_free(&negative));
    check_objects();
}

Test(operation_errors, types)
{
    const GrB_Info code = GrB_DOMAIN_MISMATCH;
    double sum = 1;
    FAILS(code, GrB_eWiseAdd(C, NULL, NULL, GrB_FIRST_FP64, C, pairs, NULL));
    FAILS(code, GrB_eWiseMult(C, NULL, NULL, GrB_PLUS_FP64, pairs, C, NULL));
    FAILS(code, GrB_apply(C, NULL, NULL, GrB_PLUS_FP64, C, (void *)&sum, NULL));
    FAILS(code, GrB_select(C, NULL, NULL, GrB_TRIL, pairs, 0, NULL));
    FAILS_SAYING(code, "GxB_GT_ZERO",
                 GxB_select(pairs, NULL, NULL, GxB_GT_ZERO, pairs, NULL, NULL));
    FAILS(code, GrB_reduce(&sum, NULL, GrB_PLUS_MONOID_FP64, pairs, NULL));
    FAILS(code, GrB_reduce(w, NULL, NULL, GrB_LT_FP64, C, NULL));
    FAILS(GrB_NOT_IMPLEMENTED, GrB_reduce(w, NULL, NULL, GrB_MINUS_FP64, C, NULL));
    FAILS(code, GrB_assign(C, NULL, NULL, pairs, GrB_ALL, 2, GrB_ALL, 2, NULL));
    FAILS(code, GxB_Matrix_concat(C, &pairs, 1, 1, NULL));
    FAILS_SAYING(code, "no order", GxB_sort(C, NULL, GrB_PLUS_FP64, C, NULL));
    FAILS_SAYING(code, "GrB_INT64", GxB_sort(NULL, C, GrB_LT_FP64, C, NULL));
    FAILS(code, weft_matrix_argmin(w, NULL, NULL, pairs, NULL));
    cr_assert_eq(sum, 1);
    check_objects();
}

Test(operation_errors, missing_and_absurd_arguments)
{
    GrB_Matrix made = C;
    FAILS(GrB_NULL_POINTER, GrB_Matrix_eWiseAdd_Monoid(C, NULL, NULL, NULL, C, C, NULL));
    FAILS(GrB_NULL_POINTER, GrB_Vector_extract(w, NULL, NULL, w, NULL, 2, NULL));
    FAILS(GrB_NULL_POINTER, GrB_Vector_reduce_FP64(NULL, NULL, GrB_PLUS_MONOID_FP64, w, NULL));
    FAILS(GrB_NULL_POINTER, GxB_Matrix_sort(NULL, NULL, GrB_LT_FP64, C, NULL));
    FAILS(GrB_NULL_POINTER, GxB_Matrix_concat(C, (GrB_Matrix[]){NULL}, 1, 1, NULL));
    FAILS(GrB_UNINITIALIZED_OBJECT, GrB_Matrix_apply(C, NULL, NULL, (GrB_UnaryOp)GrB_LOR, C, NULL));
    FAILS(GrB_EMPTY_OBJECT, GrB_apply(C, NULL, NULL, GrB_PLUS_FP64, C, empty, NULL));
    FAILS(GrB_EMPTY_OBJECT, GrB_select(C, NULL, NULL, GrB_TRIL, C, empty, NULL));
    FAILS_SAYING(GrB_EMPTY_OBJECT, "alpha",
                 GxB_eWiseUnion(w, NULL, NULL, GrB_PLUS_FP64, w, empty, w, empty, NULL));
    FAILS(GrB_INVALID_VALUE, GxB_Matrix_concat(C, &C, 0, 1, NULL));
    FAILS(GrB_INVALID_VALUE, GrB_Matrix_resize(C, HUGE_SIZE + 1, 1));
    FAILS(GrB_INVALID_VALUE, GrB_Matrix_diag(&made, w, INT64_MAX));
    cr_assert_null(made);
    check_objects();
}
