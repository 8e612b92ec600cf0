/* Arenas, and what else SuiteSparse 10.4 added. */
#include "support/support.h"

WEFT_SUITE(arenas);

Test(starting, can_be_asked_about_at_any_time)
{
    int started, stopped;
    for (int round = 0; round < 3; round++) {
        OK(GxB_initialized(&started));
        OK(GxB_finalized(&stopped));
        cr_expect(started == (round == 1) && stopped == !started, "round %d", round);
        OK(round == 1 ? GrB_finalize() : GrB_init(GrB_NONBLOCKING));
        GxB_atfork_prepare();
        GxB_atfork_parent();
        GxB_atfork_child();
    }
    FAILS(GrB_NULL_POINTER, GxB_initialized(NULL));
    OK(GrB_finalize());
}

enum { OWN = 3 };

static int own_blocks;
static int own_allowed = INT_MAX;

/* Its blocks start off the C library's, so freeing one with the wrong function is fatal. */
static void *own_malloc(size_t bytes)
{
    char *block = own_allowed-- > 0 ? malloc(bytes + 32) : NULL;
    own_blocks += block != NULL;
    return block ? block + 32 : NULL; /* NOLINT(clang-analyzer-unix.Malloc) */
}

static void own_free(void *block)
{
    own_blocks--;
    free((char *)block - 32); /* NOLINT(clang-analyzer-unix.Malloc) */
}

Test(arenas, must_be_added_once_before_they_are_named)
{
    int flag;
    void (*release)(void *) = NULL;
    GrB_Vector v = NULL;
    OK(GxB_arena_initialized(&flag, OWN));
    cr_expect(!flag);
    FAILS_SAYING(GrB_INVALID_VALUE, "GxB_arena_init",
                 GxB_Vector_new_arena(&v, GrB_FP64, 3, OWN, 0));
    FAILS(GrB_INVALID_VALUE, GrB_Global_set_INT32(GrB_GLOBAL, OWN, GxB_ARENA_DATA));
    FAILS(GrB_INVALID_VALUE, GxB_arena_init(GxB_NARENAS, malloc, NULL, NULL, free));
    FAILS(GrB_ALREADY_SET, GxB_arena_init(0, malloc, NULL, NULL, free));
    OK(GxB_arena_init(OWN, own_malloc, NULL, NULL, own_free));
    OK(GxB_arena_initialized(&flag, OWN));
    OK(GrB_Global_get_VOID(GrB_GLOBAL, (void *)&release, GxB_ARENA_FREE + OWN));
    cr_expect(flag && release == own_free);
    OK(GxB_Vector_new_arena(&v, GrB_FP64, 3, OWN, OWN));
    OK(GxB_Vector_set_arenas(&v, 0, OWN));
    OK(GxB_set(v, GxB_ARENA_DATA, OWN));
    FAILS(GrB_INVALID_VALUE, GrB_set(v, OWN + 1, GxB_ARENA_DATA));
    OK(GrB_set(GrB_GLOBAL, OWN, GxB_ARENA_DATA));
    OK(GrB_get(v, &flag, GxB_ARENA_DATA));
    cr_expect_eq(flag, OWN);
    OK(GrB_free(&v));
}

Test(arenas, own_the_memory_that_changes_hands)
{
    GrB_Vector v;
    GxB_Context context;
    GrB_Index *indices, bytes[2], entries;
    double value = 0;
    void *blob;
    OK(GxB_arena_init(OWN, own_malloc, NULL, NULL, own_free));
    OK(GrB_Vector_new(&v, GrB_FP64, 2));
    void *values = memcpy(own_malloc(16), (double[]){4, 5}, 16);
    OK(GxB_Vector_load(v, &values, GrB_FP64, 2, 16, GrB_DEFAULT + OWN, NULL));
    cr_expect_eq(own_blocks, 0);
    OK(GxB_Vector_serialize_arena(&blob, &bytes[0], v, OWN, NULL));
    own_free(blob);

    OK(GxB_Context_new_arena(&context, 0));
    OK(GxB_Context_set_INT(context, OWN, GxB_ARENA_DATA));
    OK(GxB_Context_engage(context));
    GrB_Info info = GrB_OUT_OF_MEMORY;
    for (int allowed = 0; info == GrB_OUT_OF_MEMORY; allowed++) {
        cr_assert_eq(own_blocks, 0);
        own_allowed = allowed;
        info = GxB_Vector_unpack_CSC(v, &indices, &values, &bytes[0], &bytes[1], NULL, &entries,
                                     NULL, NULL);
    }
    OK(info);
    cr_expect(own_blocks == 2 && entries == 2 && ((double *)values)[1] == 5);
    OK(GxB_Vector_pack_CSC(v, &indices, &values, bytes[0], bytes[1], false, entries, false, NULL));
    OK(GrB_Vector_extractElement_FP64(&value, v, 0));
    cr_expect(own_blocks == 0 && value == 4);
    OK(GrB_free(&context));
    OK(GrB_free(&v));
}

static double entry_at(GrB_Matrix A, GrB_Index i, GrB_Index j)
{
    double value = 0;
    OK(GrB_Matrix_extractElement_FP64(&value, A, i, j));
    return value;
}

Test(arenas, objects_are_made_as_by_the_plain_functions)
{
    GrB_Vector v[3];
    GrB_Matrix A[7];
    GrB_Scalar s[2];
    void *blob;
    GrB_Index bytes;
    OK(weft_set_backend(WEFT_BACKEND_CPU));
    OK(weft_set_jit(WEFT_JIT_OFF));
    OK(GxB_Vector_new_arena(&v[0], GrB_FP64, 2, 0, 0));
    OK(GrB_Vector_setElement_FP64(v[0], 7, 1));
    OK(GxB_Vector_dup_arena(&v[1], v[0], 0, 0));
    OK(GxB_Vector_serialize_arena(&blob, &bytes, v[1], 0, NULL));
    OK(GxB_Vector_deserialize_arena(&v[2], GrB_FP64, blob, bytes, 0, 0, NULL));
    free(blob);
    OK(GxB_Matrix_diag_arena(&A[0], v[2], 1, 0, 0));
    OK(GxB_Matrix_dup_arena(&A[1], A[0], 0, 0));
    OK(GxB_Matrix_serialize_arena(&blob, &bytes, A[1], 0, NULL));
    OK(GxB_Matrix_deserialize_arena(&A[2], NULL, blob, bytes, 0, 0, NULL));
    free(blob);
    OK(GxB_Matrix_reshapeDup_arena(&A[3], A[2], false, 1, 9, 0, 0, NULL));
    OK(GxB_Matrix_split_arena(&A[4], 1, 2, (GrB_Index[]){1}, (GrB_Index[]){4, 5}, A[3], 0, 0,
                              NULL));
    OK(GxB_Matrix_set_arenas(&A[5], 0, 0));
    cr_expect_eq(entry_at(A[5], 0, 1), 7);
    OK(GxB_Matrix_new_arena(&A[6], GrB_FP64, 1, 2, 0, 0));
    OK(GrB_Matrix_setElement_FP64(A[6], 3, 0, 1));
    OK(GxB_Scalar_new_arena(&s[0], GrB_FP64, 0, 0));
    OK(GrB_Scalar_setElement_FP64(s[0], 5));
    OK(GxB_Scalar_dup_arena(&s[1], s[0], 0, 0));
    OK(GxB_Scalar_set_arenas(&s[1], 0, 0));
    cr_expect_eq(entry_at((GrB_Matrix)s[1], 0, 0), 5);
    for (size_t k = 0; k < COUNT_OF(A); k++)
        OK(GrB_free(&A[k]));
    for (size_t k = 0; k < COUNT_OF(v); k++)
        OK(GrB_free(&v[k]));
    for (size_t k = 0; k < COUNT_OF(s); k++)
        OK(GrB_free(&s[k]));
}

Test(arenas, algebra_is_made_as_by_the_plain_functions)
{
    GrB_Monoid monoids[2];
    GrB_Semiring semiring;
    GrB_BinaryOp op;
    GrB_Scalar terminal;
    int32_t code;
    OK(GxB_BinaryOp_new_arena(&op, NULL, GrB_INT8, GrB_INT16, GrB_FP32, "f",
                              "void f(int8_t *z, int16_t *x, float *y) { *z = 1; }", 0));
    OK(GrB_BinaryOp_get_INT32(op, &code, GrB_INP1_TYPE_CODE));
    cr_expect_eq(code, GrB_FP32_CODE);
    OK(GxB_Monoid_new_arena_INT8(&monoids[0], GrB_PLUS_INT8, 0, 0));
    OK(GxB_Monoid_terminal_new_arena_INT8(&monoids[1], GrB_TIMES_INT8, 1, 0, 0));
    OK(GrB_Scalar_new(&terminal, GrB_INT8));
    OK(GrB_Monoid_get_Scalar(monoids[1], terminal, GxB_MONOID_TERMINAL));
    cr_expect_eq(entry_at((GrB_Matrix)terminal, 0, 0), 0);
    OK(GxB_Semiring_new_arena(&semiring, monoids[0], op, 0));
    OK(GrB_free(&semiring));
    OK(GrB_free(&terminal));
    OK(GrB_free(&monoids[0]));
    OK(GrB_free(&monoids[1]));
    OK(GrB_free(&op));
}

#define EXPECT_TYPE(op, field, expected)   \
    do {                                   \
        int32_t code;                      \
        OK(GrB_get((op), &code, (field))); \
        cr_expect_eq(code, (expected));    \
    } while (0)

Test(arenas, operators_and_tools_are_made_as_by_the_plain_functions)
{
    GrB_UnaryOp unary;
    GrB_IndexUnaryOp indexed;
    GxB_IndexBinaryOp with_theta;
    GrB_BinaryOp bound;
    GrB_Scalar theta;
    GrB_Descriptor descriptor;
    GxB_Iterator iterator = NULL;
    GxB_Container container = NULL;
    OK(GxB_UnaryOp_new_arena(&unary, NULL, GrB_INT8, GrB_FP32, "f", "void f();", 0));
    EXPECT_TYPE(unary, GrB_INP0_TYPE_CODE, GrB_FP32_CODE);
    OK(GxB_IndexUnaryOp_new_arena(&indexed, NULL, GrB_INT8, GrB_INT16, GrB_FP32, "f", "void f();",
                                  0));
    EXPECT_TYPE(indexed, GrB_INP1_TYPE_CODE, GrB_FP32_CODE);
    OK(GxB_IndexBinaryOp_new_arena(&with_theta, NULL, GrB_INT8, GrB_INT16, GrB_FP32, GrB_FP64, "f",
                                   "void f();", 0));
    OK(GrB_Scalar_new(&theta, GrB_FP64));
    OK(GrB_Scalar_setElement_FP64(theta, 1));
    OK(GxB_BinaryOp_new_IndexOp_arena(&bound, with_theta, theta, 0));
    EXPECT_TYPE(bound, GrB_INP1_TYPE_CODE, GrB_FP32_CODE);
    OK(GxB_Descriptor_new_arena(&descriptor, 0));
    OK(GrB_set(descriptor, GrB_REPLACE, GrB_OUTP));
    OK(GxB_Iterator_new_arena(&iterator, 0));
    OK(GxB_Container_new_arena(&container, 0, 0));
    cr_expect(iterator && container && container->x);
    OK(GxB_Container_free(&container));
    OK(GxB_Iterator_free(&iterator));
    OK(GrB_free(&descriptor));
    OK(GrB_free(&bound));
    OK(GrB_free(&theta));
    OK(GrB_free(&with_theta));
    OK(GrB_free(&indexed));
    OK(GrB_free(&unary));
}

/* Frees the first, which must have no terminal value, and the second, which must have one. */
static void check_monoids(GrB_Monoid monoids[2], GrB_Type type)
{
    for (GrB_Index k = 0; k < 2; k++) {
        GrB_Scalar terminal;
        GrB_Index entries;
        OK(GrB_Scalar_new(&terminal, type));
        cr_assert_geq(GrB_Monoid_get_Scalar(monoids[k], terminal, GxB_MONOID_TERMINAL), 0);
        OK(GrB_Scalar_nvals(&entries, terminal));
        cr_expect_eq(entries, k);
        OK(GrB_free(&terminal));
        OK(GrB_free(&monoids[k]));
    }
}

Test(arenas, monoids_of_every_type_are_made)
{
    GrB_Monoid monoids[2];
    GrB_BinaryOp op;
    GrB_Type own;
    int16_t values[] = {1, 0};
#define MAKE_MONOIDS(type, NAME, identity, terminal)                                  \
    OK(GxB_BinaryOp_new_arena(&op, NULL, type, type, type, "f", "void f();", 0));     \
    OK(GxB_Monoid_new_arena_##NAME(&monoids[0], op, identity, 0));                    \
    OK(GxB_Monoid_terminal_new_arena_##NAME(&monoids[1], op, identity, terminal, 0)); \
    check_monoids(monoids, type);                                                     \
    OK(GrB_free(&op));
#define OF_BUILT_IN(NAME, T) MAKE_MONOIDS(GB_PREFIX_##NAME(NAME), NAME, 1, 0)
    GB_FOR_EACH_TYPE(OF_BUILT_IN)
    OK(GxB_Type_new_arena(&own, sizeof *values, "own", "typedef short own;", 0));
    MAKE_MONOIDS(own, UDT, &values[0], &values[1])
    OK(GrB_free(&own));
}
