/* SuiteSparse's older questions about objects, and its older names for scalars. */
#include "api/property.h"

static GrB_Info tell_bytes(void *answer, const struct properties *of, void *handle, int field)
{
    struct property value;
    CHECK(property_get(&value, of, handle, field, answer));
    return property_to_bytes(answer, value);
}

static GrB_Info tell_c_name(char *name, const struct properties *of, void *handle)
{
    struct property value;
    CHECK(property_get(&value, of, handle, GxB_JIT_C_NAME, name));
    snprintf(name, GxB_MAX_NAME_LEN, "%s", (const char *)value.data);
    return GrB_SUCCESS;
}

static GrB_Info tell_size(size_t *size, void *type)
{
    struct property value;
    CHECK(property_get(&value, &type_properties, type, GrB_SIZE, size));
    *size = (size_t)value.number;
    return GrB_SUCCESS;
}

static GrB_Info find_type(GrB_Type *type, const char *name)
{
    CHECK(check_pointer(type, "the address for the type"));
    CHECK(check_pointer(name, "the name"));
    *type = (GrB_Type)half_named(name);
    for (const struct type *known = built_in_types; known < built_in_types + TYPE_USER; known++)
        if (strcmp(name, known->source.name) == 0 || strcmp(name, known->handle.name) == 0)
            *type = (GrB_Type)known;
    if (strcmp(name, "float complex") == 0 || strcmp(name, "double complex") == 0)
        *type = name[0] == 'f' ? GxB_FC32 : GxB_FC64;
    return GrB_SUCCESS;
}

GrB_Info GxB_Type_size(size_t *size, GrB_Type type)
{
    return ENTER(NULL, tell_size(size, type));
}

GrB_Info GxB_Type_name(char *name, GrB_Type type)
{
    return ENTER(NULL, tell_c_name(name, &type_properties, type));
}

GrB_Info GxB_Scalar_type_name(char *name, GrB_Scalar s)
{
    return ENTER(NULL, tell_c_name(name, &vector_properties, s));
}

GrB_Info GxB_Vector_type_name(char *name, GrB_Vector v)
{
    return ENTER(NULL, tell_c_name(name, &vector_properties, v));
}

GrB_Info GxB_Matrix_type_name(char *name, GrB_Matrix A)
{
    return ENTER(NULL, tell_c_name(name, &matrix_properties, A));
}

GrB_Info GxB_Type_from_name(GrB_Type *type, const char *name)
{
    return ENTER(NULL, find_type(type, name));
}

/* `which` is 'z', 'x' or 'y'. An operator that takes any type gives NULL. */
static GrB_Info tell_op_type(GrB_Type *type, const void *handle, enum handle_kind kind, char which)
{
    const struct op *op = handle;
    CHECK(check_handle(op, kind, "the operator"));
    CHECK(check_pointer(type, "the address for the type"));
    *type = (GrB_Type)(which == 'z' ? op->z : which == 'x' ? op->x : op->y);
    return GrB_SUCCESS;
}

static GrB_Info tell_op_type_name(char *name, const void *op, enum handle_kind kind, char which)
{
    GrB_Type type;
    CHECK(tell_op_type(&type, op, kind, which));
    CHECK(check_pointer(name, "the address for the name"));
    name[0] = '\0';
    return type ? tell_c_name(name, &type_properties, type) : GrB_SUCCESS;
}

#define DEFINE_OP_TYPE(Kind, kind, which)                              \
    GrB_Info GxB_##Kind##_##which##type(GrB_Type *type, GrB_##Kind op) \
    {                                                                  \
        return ENTER(NULL, tell_op_type(type, op, kind, #which[0]));   \
    }
#define DEFINE_OP_TYPE_NAME(Kind, kind, which)                            \
    GrB_Info GxB_##Kind##_##which##type_name(char *name, GrB_##Kind op)   \
    {                                                                     \
        return ENTER(NULL, tell_op_type_name(name, op, kind, #which[0])); \
    }

DEFINE_OP_TYPE(UnaryOp, HANDLE_UNARY_OP, z)
DEFINE_OP_TYPE(UnaryOp, HANDLE_UNARY_OP, x)
DEFINE_OP_TYPE(BinaryOp, HANDLE_BINARY_OP, z)
DEFINE_OP_TYPE(BinaryOp, HANDLE_BINARY_OP, x)
DEFINE_OP_TYPE(BinaryOp, HANDLE_BINARY_OP, y)
DEFINE_OP_TYPE_NAME(UnaryOp, HANDLE_UNARY_OP, z)
DEFINE_OP_TYPE_NAME(UnaryOp, HANDLE_UNARY_OP, x)
DEFINE_OP_TYPE_NAME(BinaryOp, HANDLE_BINARY_OP, z)
DEFINE_OP_TYPE_NAME(BinaryOp, HANDLE_BINARY_OP, x)
DEFINE_OP_TYPE_NAME(BinaryOp, HANDLE_BINARY_OP, y)
DEFINE_OP_TYPE_NAME(IndexUnaryOp, HANDLE_INDEX_UNARY_OP, z)
DEFINE_OP_TYPE_NAME(IndexUnaryOp, HANDLE_INDEX_UNARY_OP, x)
DEFINE_OP_TYPE_NAME(IndexUnaryOp, HANDLE_INDEX_UNARY_OP, y)

static GrB_Info tell_terminal(bool *has_terminal, void *terminal, GrB_Monoid monoid)
{
    CHECK(check_pointer(has_terminal, "the address for the answer"));
    GrB_Info info = tell_bytes(terminal, &monoid_properties, monoid, GxB_MONOID_TERMINAL);
    *has_terminal = info == GrB_SUCCESS;
    return info == GrB_NO_VALUE ? GrB_SUCCESS : info;
}

static GrB_Info tell_iso(bool *iso, void *object)
{
    struct property value;
    CHECK(property_get(&value, &matrix_properties, object, GxB_ISO, iso));
    *iso = value.number != 0;
    return GrB_SUCCESS;
}

GrB_Info GxB_Monoid_operator(GrB_BinaryOp *op, GrB_Monoid monoid)
{
    return ENTER(NULL, tell_bytes(op, &monoid_properties, monoid, GxB_MONOID_OPERATOR));
}

GrB_Info GxB_Monoid_identity(void *identity, GrB_Monoid monoid)
{
    return ENTER(NULL, tell_bytes(identity, &monoid_properties, monoid, GxB_MONOID_IDENTITY));
}

GrB_Info GxB_Monoid_terminal(bool *has_terminal, void *terminal, GrB_Monoid monoid)
{
    return ENTER(NULL, tell_terminal(has_terminal, terminal, monoid));
}

GrB_Info GxB_Semiring_add(GrB_Monoid *add, GrB_Semiring semiring)
{
    return ENTER(NULL, tell_bytes(add, &semiring_properties, semiring, GxB_SEMIRING_MONOID));
}

GrB_Info GxB_Semiring_multiply(GrB_BinaryOp *multiply, GrB_Semiring semiring)
{
    return ENTER(NULL, tell_bytes(multiply, &semiring_properties, semiring, GxB_SEMIRING_MULTIPLY));
}

GrB_Info GxB_Vector_iso(bool *iso, GrB_Vector v)
{
    return ENTER(NULL, tell_iso(iso, v));
}

GrB_Info GxB_Matrix_iso(bool *iso, GrB_Matrix A)
{
    return ENTER(NULL, tell_iso(iso, A));
}

GrB_Info GxB_Scalar_new(GrB_Scalar *s, GrB_Type type)
{
    return GrB_Scalar_new(s, type);
}

GrB_Info GxB_Scalar_dup(GrB_Scalar *copy, GrB_Scalar s)
{
    return GrB_Scalar_dup(copy, s);
}

GrB_Info GxB_Scalar_clear(GrB_Scalar s)
{
    return GrB_Scalar_clear(s);
}

GrB_Info GxB_Scalar_nvals(GrB_Index *nvals, GrB_Scalar s)
{
    return GrB_Scalar_nvals(nvals, s);
}

GrB_Info GxB_Scalar_free(GrB_Scalar *s)
{
    return GrB_Scalar_free(s);
}

GrB_Info GxB_Scalar_wait(GrB_Scalar *s)
{
    return GrB_Scalar_wait(s ? *s : NULL, GrB_MATERIALIZE);
}

GrB_Info GxB_Scalar_error(const char **message, GrB_Scalar s)
{
    return GrB_Scalar_error(message, s);
}

GrB_Info GxB_Scalar_setElement_UDT(GrB_Scalar s, void *x)
{
    return GrB_Scalar_setElement_UDT(s, x);
}

GrB_Info GxB_Scalar_extractElement_UDT(void *x, GrB_Scalar s)
{
    return GrB_Scalar_extractElement_UDT(x, s);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_OLD_SCALAR(NAME, T)                                \
    GrB_Info GxB_Scalar_setElement_##NAME(GrB_Scalar s, T x)      \
    {                                                             \
        return GrB_Scalar_setElement_##NAME(s, x);                \
    }                                                             \
    GrB_Info GxB_Scalar_extractElement_##NAME(T *x, GrB_Scalar s) \
    {                                                             \
        return GrB_Scalar_extractElement_##NAME(x, s);            \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

GB_FOR_EACH_REAL_TYPE_WITH(GB_APPLY, DEFINE_OLD_SCALAR)
