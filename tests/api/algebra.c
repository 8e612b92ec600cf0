/* Users' types, operators, monoids, semirings and descriptors. */
#include "api/lists.h"
#include "support/support.h"

WEFT_SUITE(algebra);

static void add(void *z, const void *x, const void *y)
{
    *(double *)z = *(const double *)x + *(const double *)y;
}

Test(algebra, constructors_refuse_what_does_not_fit)
{
    GrB_Type type;
    GrB_BinaryOp op;
    GrB_Monoid monoid = GrB_PLUS_MONOID_FP64;
    GrB_Semiring semiring;
    FAILS(GrB_INVALID_VALUE, GrB_Type_new(&type, 0));
    FAILS(GrB_NULL_POINTER, GrB_Type_new(NULL, 8));
    FAILS_SAYING(GrB_NULL_POINTER, "ytype", GrB_BinaryOp_new(&op, add, GrB_FP64, GrB_FP64, NULL));
    FAILS(GrB_NULL_POINTER, GrB_BinaryOp_new(&op, NULL, GrB_FP64, GrB_FP64, GrB_FP64));
    FAILS(GrB_NULL_POINTER,
          GxB_BinaryOp_new(&op, NULL, GrB_FP64, GrB_FP64, GrB_FP64, "not a name", "void f();"));
    FAILS(GrB_DOMAIN_MISMATCH, GrB_Monoid_new(&monoid, GrB_LT_FP64, false));
    FAILS(GrB_DOMAIN_MISMATCH, GrB_Monoid_new(&monoid, GxB_FIRSTI_INT32, 0));
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "GrB_FP32", GrB_Monoid_new(&monoid, GrB_PLUS_FP64, 0.0F));
    cr_expect_null(monoid);
    monoid = GrB_PLUS_MONOID_FP64;
    FAILS(GrB_NULL_POINTER,
          GxB_Monoid_terminal_new_UDT(&monoid, GrB_PLUS_FP64, &(double){0}, NULL));
    cr_expect_null(monoid);
    FAILS(GrB_DOMAIN_MISMATCH, GrB_Semiring_new(&semiring, GrB_PLUS_MONOID_FP64, GrB_TIMES_FP32));
    FAILS(GrB_UNINITIALIZED_OBJECT,
          GrB_Semiring_new(&semiring, (GrB_Monoid)GrB_PLUS_FP64, GrB_TIMES_FP64));
}

Test(algebra, freeing_a_built_in_does_nothing)
{
    GrB_Semiring semiring = GrB_PLUS_TIMES_SEMIRING_FP64;
    GrB_Descriptor descriptor = GrB_DESC_T0;
    OK(GrB_free(&semiring));
    OK(GrB_free(&descriptor));
    OK(GrB_wait(semiring, GrB_COMPLETE));
    cr_expect(semiring == GxB_PLUS_TIMES_FP64 && descriptor == GrB_DESC_T0);
}

#define DEFINE_MONOIDS(NAME, T)                                            \
    static void monoids_of_##NAME(void)                                    \
    {                                                                      \
        GrB_Monoid plain, ending;                                          \
        T identity = 0, terminal = 0;                                      \
        bool ends;                                                         \
        OK(GrB_Monoid_new(&plain, GxB_RDIV_##NAME, (T)1));                 \
        OK(GxB_Monoid_terminal_new(&ending, GxB_RDIV_##NAME, (T)0, (T)1)); \
        OK(GxB_Monoid_identity(&identity, plain));                         \
        OK(GxB_Monoid_terminal(&ends, &terminal, plain));                  \
        cr_expect(identity == (T)1 && !ends, #NAME);                       \
        OK(GxB_Monoid_terminal(&ends, &terminal, ending));                 \
        cr_expect(terminal == (T)1 && ends, #NAME);                        \
        GrB_free(&plain);                                                  \
        GrB_free(&ending);                                                 \
    }
EACH_TYPE(DEFINE_MONOIDS)

Test(algebra, monoids_of_every_type_keep_their_values)
{
#define CHECK_MONOIDS(NAME, T) monoids_of_##NAME();
    EACH_TYPE(CHECK_MONOIDS)
}

Test(algebra, the_compiler_measures_a_type)
{
    GrB_Type type;
    size_t size;
    OK(GrB_set(GrB_GLOBAL, GxB_JIT_ON, GxB_JIT_C_CONTROL));
    OK(GrB_set(GrB_GLOBAL, "#define PARTS 3", GxB_JIT_C_PREFACE));
    OK(GxB_Type_new(&type, 0, "point", "typedef struct { double x[PARTS]; bool seen; } point;"));
    OK(GrB_get(type, &size, GrB_SIZE));
    cr_expect_eq(size, 32);
    GrB_free(&type);
    FAILS_SAYING(GxB_JIT_ERROR, "point:2",
                 GxB_Type_new(&type, 0, "point", "\ntypedef nothing point;"));
    OK(GrB_set(GrB_GLOBAL, GxB_JIT_RUN, GxB_JIT_C_CONTROL));
    FAILS_SAYING(GxB_JIT_ERROR, "JIT is off",
                 GxB_Type_new(&type, 0, "point", "typedef int point;"));
}

Test(algebra, an_operator_sees_its_positions_its_theta_and_the_preface)
{
    static const char text[] = "void place(double *z, const double *x, GrB_Index ix, GrB_Index jx, "
                               "const double *y, GrB_Index iy, GrB_Index jy, const double *theta) "
                               "{ *z = *x * *theta + SCALE * (double)ix; }";
    GxB_IndexBinaryOp index_op;
    GrB_BinaryOp op;
    GrB_Scalar theta;
    GrB_Vector v;
    double x;
    OK(GrB_set(GrB_GLOBAL, GxB_JIT_ON, GxB_JIT_C_CONTROL));
    OK(GrB_set(GrB_GLOBAL, "#define SCALE 100", GxB_JIT_C_PREFACE));
    OK(GrB_set(GrB_GLOBAL, "#define SCALE 100", GxB_JIT_CUDA_PREFACE));
    OK(GxB_IndexBinaryOp_new(&index_op, NULL, GrB_FP64, GrB_FP64, GrB_FP64, GrB_FP64, "place",
                             text));
    OK(GrB_Scalar_new(&theta, GrB_INT8));
    FAILS(GrB_EMPTY_OBJECT, GxB_BinaryOp_new_IndexOp(&op, index_op, theta));
    OK(GrB_Scalar_setElement(theta, 3));
    OK(GxB_BinaryOp_new_IndexOp(&op, index_op, theta));
    GrB_free(&index_op);
    OK(GrB_Scalar_clear(theta));
    OK(GrB_get(op, theta, GxB_THETA));
    OK(GrB_Scalar_extractElement(&x, theta));
    cr_expect_eq(x, 3);
    OK(GrB_Vector_new(&v, GrB_FP64, 1000));
    OK(GrB_Vector_setElement(v, 2.0, 7));
    OK(GrB_Vector_eWiseMult_BinaryOp(v, NULL, NULL, op, v, v, NULL));
    check_ran_on_path();
    OK(GrB_Vector_extractElement(&x, v, 7));
    cr_expect_eq(x, 706);
    GrB_free(&v);
    GrB_free(&theta);
    GrB_free(&op);
}

static int field_of(GrB_Descriptor descriptor, int field)
{
    int32_t value;
    OK(GrB_get(descriptor, &value, field));
    return value;
}

Test(algebra, descriptors_hold_what_their_names_and_setters_say)
{
    GrB_Descriptor descriptor;
    cr_expect_eq(field_of(GrB_DESC_RSCT1, GrB_MASK), GrB_COMP_STRUCTURE);
    cr_expect_eq(field_of(GrB_DESC_RSCT1, GrB_OUTP), GrB_REPLACE);
    cr_expect_eq(field_of(GrB_DESC_RSCT1, GrB_INP0), GrB_DEFAULT);
    cr_expect_eq(field_of(GrB_DESC_RSCT1, GrB_INP1), GrB_TRAN);
    cr_expect_eq(field_of(NULL, GrB_OUTP), GrB_DEFAULT);
    FAILS_SAYING(GrB_INVALID_VALUE, "GrB_DESC_C",
                 GrB_Descriptor_set(GrB_DESC_C, GrB_OUTP, GrB_REPLACE));
    OK(GrB_Descriptor_new(&descriptor));
    OK(GrB_Descriptor_set(descriptor, GrB_MASK, GrB_COMP));
    OK(GrB_Descriptor_set(descriptor, GrB_MASK, GrB_STRUCTURE));
    FAILS(GrB_INVALID_VALUE, GrB_Descriptor_set(descriptor, GrB_MASK, GrB_TRAN));
    FAILS(GrB_INVALID_VALUE, GrB_Descriptor_set(descriptor, GrB_INP0, GrB_REPLACE));
    FAILS(GrB_INVALID_VALUE, GrB_Descriptor_set(descriptor, GxB_AxB_METHOD, 1));
    FAILS(GrB_INVALID_VALUE, GrB_Descriptor_set(descriptor, 99, 0));
    cr_expect_eq(field_of(descriptor, GrB_MASK), GrB_COMP_STRUCTURE);
    OK(GrB_Descriptor_set(descriptor, GrB_MASK, GrB_DEFAULT));
    cr_expect_eq(field_of(descriptor, GrB_MASK), GrB_DEFAULT);
    GrB_free(&descriptor);
}
