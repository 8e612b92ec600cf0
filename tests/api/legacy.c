/* SuiteSparse's older functions. */
#include "support/support.h"

WEFT_SUITE(legacy);

Test(legacy, variadic_options_take_the_type_of_the_field)
{
    int number, version[3];
    int64_t count, pools[64] = {1};
    double real, switches[GxB_NBITMAP_SWITCH];
    bool flag[2] = {false, false};
    const char *text;
    void (*release)(void *);
    OK(GxB_set(GxB_NTHREADS, 3));
    OK(GxB_set(GxB_CHUNK, 4096.0));
    OK(GxB_set(GxB_HYPER_HASH, (int64_t)1 << 40));
    OK(GxB_set(GxB_PRINT_1BASED, true));
    OK(GxB_set(GxB_JIT_C_LIBRARIES, "-lm"));
    OK(GxB_set(GxB_BITMAP_SWITCH, NULL));
    OK(GxB_set(GxB_MEMORY_POOL, pools));
    OK(GxB_get(GxB_NTHREADS, &number));
    OK(GxB_get(GxB_CHUNK, &real));
    OK(GxB_get(GxB_HYPER_HASH, &count));
    OK(GxB_get(GxB_PRINT_1BASED, flag));
    OK(GxB_get(GxB_JIT_C_LIBRARIES, &text));
    OK(GxB_get(GxB_BITMAP_SWITCH, switches));
    OK(GxB_get(GxB_LIBRARY_VERSION, version));
    OK(GxB_get(GxB_FREE_FUNCTION, &release));
    cr_expect(number == 3 && real == 4096 && count == (int64_t)1 << 40 && flag[0] && !flag[1]);
    cr_expect(switches[7] == 0.4F && version[1] == GxB_IMPLEMENTATION_MINOR && release == free);
    cr_expect_str_eq(text, "-lm");
    FAILS(GrB_INVALID_VALUE, GxB_set(GxB_LIBRARY_NAME, "mine"));
    FAILS(GrB_INVALID_VALUE, GxB_set(9999, 1));
}

Test(legacy, typed_global_options_refuse_another_type)
{
    double switches[GxB_NBITMAP_SWITCH] = {0.5}, real;
    int64_t pools[64] = {1};
    int32_t number;
    const char *text;
    void *function;
    OK(GxB_Global_Option_set_FP64_ARRAY(GxB_BITMAP_SWITCH, switches));
    OK(GxB_Global_Option_set_INT64_ARRAY(GxB_MEMORY_POOL, pools));
    OK(GxB_Global_Option_set_INT32(GxB_FORMAT, GxB_BY_COL));
    OK(GxB_Global_Option_set_FP64(GxB_HYPER_SWITCH, 0.5));
    OK(GxB_Global_Option_set_CHAR(GxB_JIT_ERROR_LOG, "log"));
    OK(GxB_Global_Option_set_FUNCTION(GxB_FLUSH, &number));
    switches[0] = 0;
    OK(GxB_Global_Option_get_FP64(GxB_BITMAP_SWITCH, switches));
    OK(GxB_Global_Option_get_INT64(GxB_MEMORY_POOL, pools));
    OK(GxB_Global_Option_get_INT32(GxB_FORMAT, &number));
    OK(GxB_Global_Option_get_FP64(GxB_HYPER_SWITCH, &real));
    OK(GxB_Global_Option_get_CHAR(GxB_JIT_ERROR_LOG, &text));
    OK(GxB_Global_Option_get_FUNCTION(GxB_FLUSH, &function));
    cr_expect(switches[0] == 0.5 && pools[0] == 0 && number == GxB_BY_COL && real == 0.5);
    cr_expect(strcmp(text, "log") == 0 && function == &number);
    FAILS(GrB_INVALID_VALUE, GxB_Global_Option_get_INT32(GxB_BITMAP_SWITCH, &number));
    FAILS(GrB_INVALID_VALUE, GxB_Global_Option_get_CHAR(GxB_FORMAT, &text));
    FAILS(GrB_INVALID_VALUE, GxB_Global_Option_set_INT64_ARRAY(GxB_BITMAP_SWITCH, pools));
}

/* Sets the field in each of three ways, and reads it back in another. */
#define EXERCISE(stem, object, field, first, second)  \
    do {                                              \
        int32_t number;                               \
        double real;                                  \
        OK(GxB_set(object, field, first));            \
        OK(stem##_get_INT32(object, field, &number)); \
        cr_expect_eq(number, first);                  \
        OK(stem##_set_INT32(object, field, second));  \
        OK(stem##_get_FP64(object, field, &real));    \
        cr_expect_eq(real, second);                   \
        OK(stem##_set_FP64(object, field, first));    \
        OK(GxB_get(object, field, &number));          \
        cr_expect_eq(number, first);                  \
    } while (0)

Test(legacy, objects_options_read_back_in_every_form)
{
    GrB_Vector v;
    GrB_Matrix A;
    GrB_Descriptor descriptor;
    GxB_Context context;
    int32_t method;
    OK(GrB_Vector_new(&v, GrB_FP64, 9));
    OK(GrB_Matrix_new(&A, GrB_FP64, 9, 9));
    OK(GxB_resize(v, 20));
    OK(GxB_resize(A, 20, 30));
    OK(GrB_Descriptor_new(&descriptor));
    OK(GxB_Context_new(&context));
    EXERCISE(GxB_Vector_Option, v, GxB_SPARSITY_CONTROL, GxB_BITMAP, GxB_SPARSE);
    EXERCISE(GxB_Matrix_Option, A, GxB_FORMAT, GxB_BY_COL, GxB_BY_ROW);
    EXERCISE(GxB_Desc, descriptor, GxB_AxB_METHOD, GxB_AxB_DOT, GxB_AxB_HASH);
    EXERCISE(GxB_Context, context, GxB_NTHREADS, 5, 7);
    OK(GxB_Descriptor_get(&method, descriptor, GxB_AxB_METHOD));
    cr_expect_eq(method, GxB_AxB_DOT);
    GrB_free(&v);
    GrB_free(&A);
    GrB_free(&descriptor);
    GrB_free(&context);
}

#define EXPECT_ANSWER(Handle, question, object, expected) \
    do {                                                  \
        Handle answer;                                    \
        OK(question(&answer, object));                    \
        cr_expect_eq(answer, expected, #question);        \
    } while (0)
#define EXPECT_NAME(question, object, expected) \
    do {                                        \
        char name[GxB_MAX_NAME_LEN];            \
        OK(question(name, object));             \
        cr_expect_str_eq(name, expected);       \
    } while (0)

Test(legacy, questions_about_the_algebra)
{
    EXPECT_ANSWER(size_t, GxB_Type_size, GxB_FC64, 16);
    EXPECT_ANSWER(GrB_Type, GxB_Type_from_name, "uint8_t", GrB_UINT8);
    EXPECT_ANSWER(GrB_Type, GxB_Type_from_name, "GrB_FP32", GrB_FP32);
    EXPECT_ANSWER(GrB_Type, GxB_Type_from_name, "double complex", GxB_FC64);
    EXPECT_ANSWER(GrB_Type, GxB_Type_from_name, "point", NULL);
    EXPECT_ANSWER(GrB_Type, GxB_UnaryOp_ztype, GxB_ISNAN_FP32, GrB_BOOL);
    EXPECT_ANSWER(GrB_Type, GxB_UnaryOp_xtype, GxB_ISNAN_FP32, GrB_FP32);
    EXPECT_ANSWER(GrB_Type, GxB_BinaryOp_ztype, GrB_LT_INT16, GrB_BOOL);
    EXPECT_ANSWER(GrB_Type, GxB_BinaryOp_xtype, GxB_BSHIFT_INT32, GrB_INT32);
    EXPECT_ANSWER(GrB_Type, GxB_BinaryOp_ytype, GxB_BSHIFT_INT32, GrB_INT8);
    EXPECT_ANSWER(GrB_BinaryOp, GxB_Monoid_operator, GrB_MIN_MONOID_INT8, GrB_MIN_INT8);
    EXPECT_ANSWER(GrB_Monoid, GxB_Semiring_add, GxB_MIN_PLUS_INT8, GrB_MIN_MONOID_INT8);
    EXPECT_ANSWER(GrB_BinaryOp, GxB_Semiring_multiply, GxB_MIN_PLUS_INT8, GrB_PLUS_INT8);
    EXPECT_NAME(GxB_Type_name, GrB_FP32, "float");
    EXPECT_NAME(GxB_UnaryOp_ztype_name, GxB_ISNAN_FP32, "bool");
    EXPECT_NAME(GxB_UnaryOp_xtype_name, GxB_ISNAN_FP32, "float");
    EXPECT_NAME(GxB_BinaryOp_ztype_name, GrB_LT_INT16, "bool");
    EXPECT_NAME(GxB_BinaryOp_xtype_name, GxB_BSHIFT_INT32, "int32_t");
    EXPECT_NAME(GxB_BinaryOp_ytype_name, GxB_BSHIFT_INT32, "int8_t");
    EXPECT_NAME(GxB_IndexUnaryOp_ztype_name, GrB_TRIL, "bool");
    EXPECT_NAME(GxB_IndexUnaryOp_xtype_name, GrB_TRIL, "");
    EXPECT_NAME(GxB_IndexUnaryOp_ytype_name, GrB_TRIL, "int64_t");
}

#define OLD_ROUND_TRIP(NAME, T)                      \
    {                                                \
        T x = 0;                                     \
        OK(GxB_Scalar_clear(s));                     \
        OK(GxB_Scalar_setElement_##NAME(s, 1));      \
        OK(GxB_Scalar_extractElement_##NAME(&x, s)); \
        cr_expect(x == (T)1, #NAME);                 \
    }

Test(legacy, scalars_by_their_old_names)
{
    GrB_Scalar s, copy;
    GrB_Type type;
    const char *message;
    double given = 2.5, found;
    OK(GxB_Scalar_new(&s, GrB_INT8));
    GB_FOR_EACH_TYPE(OLD_ROUND_TRIP)
    OK(GxB_Scalar_dup(&copy, s));
    OK(GxB_Scalar_wait(&copy));
    EXPECT_ANSWER(GrB_Index, GxB_Scalar_nvals, copy, 1);
    EXPECT_ANSWER(GrB_Type, GxB_Scalar_type, copy, GrB_INT8);
    EXPECT_ANSWER(bool, GxB_Vector_iso, (GrB_Vector)copy, true);
    EXPECT_NAME(GxB_Scalar_type_name, copy, "int8_t");
    EXPECT_NAME(GxB_Vector_type_name, (GrB_Vector)copy, "int8_t");
    EXPECT_NAME(GxB_Matrix_type_name, (GrB_Matrix)copy, "int8_t");
    FAILS(GrB_DOMAIN_MISMATCH, GxB_Scalar_setElement_UDT(s, &given));
    OK(GxB_Scalar_error(&message, s));
    cr_expect_str_not_empty(message);
    OK(GxB_Scalar_free(&s));
    OK(GrB_Type_new(&type, sizeof given));
    OK(GxB_Scalar_new(&s, type));
    OK(GxB_Scalar_setElement_UDT(s, &given));
    OK(GxB_Scalar_extractElement_UDT(&found, s));
    cr_expect_eq(found, given);
    GrB_free(&s);
    GrB_free(&copy);
    GrB_free(&type);
}
