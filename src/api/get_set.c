/* The entry points of GrB_get and GrB_set. */
#include "api/property.h"

static GrB_Info get_scalar(const struct properties *of, void *handle, void *scalar, int field)
{
    struct property value;
    CHECK(check_object(scalar, RANK_SCALAR, "the scalar"));
    CHECK(property_get(&value, of, handle, field, scalar));
    if (value.form != FORM_VALUE && value.form != FORM_ABSENT) {
        CHECK(property_to_real(&value.number, value));
        value.type = C_TYPE(FP64);
        value.data = &value.number;
    }
    if (value.data)
        CHECK(check_cast(((struct object *)scalar)->stored.type, "the scalar", value.type,
                         "the field"));
    CHECK(scalar_store(scalar, value.type, value.data));
    return value.data ? GrB_SUCCESS : GrB_NO_VALUE;
}

static GrB_Info get_string(const struct properties *of, void *handle, char *string, int field)
{
    struct property value;
    const char *text = "";
    CHECK(property_get(&value, of, handle, field, string));
    if (value.form != FORM_ABSENT)
        CHECK(property_to_text(&text, value));
    memcpy(string, text, strlen(text) + 1);
    return value.form == FORM_ABSENT ? GrB_NO_VALUE : GrB_SUCCESS;
}

static GrB_Info get_integer(const struct properties *of, void *handle, int32_t *number, int field)
{
    struct property value;
    CHECK(property_get(&value, of, handle, field, number));
    if (value.form != FORM_ABSENT)
        return property_to_int(number, value);
    *number = -1;
    return GrB_NO_VALUE;
}

static GrB_Info get_size(const struct properties *of, void *handle, size_t *size, int field)
{
    struct property value;
    CHECK(property_get(&value, of, handle, field, size));
    if (property_is_number(value) && value.form != FORM_COUNT)
        return fail(GrB_INVALID_VALUE, "field %d is a number, and has no size", field);
    *size = value.form == FORM_COUNT ? (size_t)value.number : value.size;
    return value.form == FORM_ABSENT ? GrB_NO_VALUE : GrB_SUCCESS;
}

static GrB_Info get_bytes(const struct properties *of, void *handle, void *bytes, int field)
{
    struct property value;
    CHECK(property_get(&value, of, handle, field, bytes));
    return property_to_bytes(bytes, value);
}

static GrB_Info set_scalar(const struct properties *of, void *handle, void *scalar, int field)
{
    double number;
    CHECK(check_object(scalar, RANK_SCALAR, "the scalar"));
    CHECK(check_cast(C_TYPE(FP64), "the field", ((struct object *)scalar)->stored.type,
                     "the scalar"));
    CHECK(scalar_load(&number, C_TYPE(FP64), scalar));
    return property_set(of, handle, field, number_property(FORM_REAL, number));
}

/* A type has no number that can be set, and a client expects no message with the refusal. */
static void *keeper_of_errors(const struct properties *of, void *object)
{
    return of->kind == HANDLE_TYPE ? NULL : object;
}

#define DEFINE_GET_SET(prefix, Kind, of)                                                           \
    GrB_Info prefix##_##Kind##_get_Scalar(prefix##_##Kind object, GrB_Scalar value, int field)     \
    {                                                                                              \
        return ENTER(value, get_scalar(&(of), object, value, field));                              \
    }                                                                                              \
    GrB_Info prefix##_##Kind##_get_String(prefix##_##Kind object, char *value, int field)          \
    {                                                                                              \
        return ENTER(NULL, get_string(&(of), object, value, field));                               \
    }                                                                                              \
    GrB_Info GB_INTEGER_FORM(prefix, Kind, get)(prefix##_##Kind object, int32_t * value,           \
                                                int field)                                         \
    {                                                                                              \
        return ENTER(NULL, get_integer(&(of), object, value, field));                              \
    }                                                                                              \
    GrB_Info prefix##_##Kind##_get_SIZE(prefix##_##Kind object, size_t *value, int field)          \
    {                                                                                              \
        return ENTER(NULL, get_size(&(of), object, value, field));                                 \
    }                                                                                              \
    GrB_Info prefix##_##Kind##_get_VOID(prefix##_##Kind object, void *value, int field)            \
    {                                                                                              \
        return ENTER(NULL, get_bytes(&(of), object, value, field));                                \
    }                                                                                              \
    GrB_Info prefix##_##Kind##_set_Scalar(prefix##_##Kind object, GrB_Scalar value, int field)     \
    {                                                                                              \
        return ENTER(object, set_scalar(&(of), object, value, field));                             \
    }                                                                                              \
    GrB_Info prefix##_##Kind##_set_String(prefix##_##Kind object, const char *value, int field)    \
    {                                                                                              \
        return ENTER(object, property_set_text(&(of), object, field, value));                      \
    }                                                                                              \
    GrB_Info GB_INTEGER_FORM(prefix, Kind, set)(prefix##_##Kind object, int32_t value, int field)  \
    {                                                                                              \
        return ENTER(keeper_of_errors(&(of), object),                                              \
                     property_set(&(of), object, field, integer_property(value)));                 \
    }                                                                                              \
    GrB_Info prefix##_##Kind##_set_VOID(prefix##_##Kind object, void *value, int field,            \
                                        size_t size)                                               \
    {                                                                                              \
        return ENTER(object,                                                                       \
                     property_set(&(of), object, field, array_property(value, size, TYPE_UINT8))); \
    }

DEFINE_GET_SET(GrB, Type, type_properties)
DEFINE_GET_SET(GrB, UnaryOp, unary_op_properties)
DEFINE_GET_SET(GrB, BinaryOp, binary_op_properties)
DEFINE_GET_SET(GrB, IndexUnaryOp, index_unary_op_properties)
DEFINE_GET_SET(GxB, IndexBinaryOp, index_binary_op_properties)
DEFINE_GET_SET(GrB, Monoid, monoid_properties)
DEFINE_GET_SET(GrB, Semiring, semiring_properties)
DEFINE_GET_SET(GrB, Descriptor, descriptor_properties)
DEFINE_GET_SET(GrB, Scalar, vector_properties)
DEFINE_GET_SET(GrB, Vector, vector_properties)
DEFINE_GET_SET(GrB, Matrix, matrix_properties)
DEFINE_GET_SET(GxB, Context, context_properties)
DEFINE_GET_SET(GrB, Global, global_properties)
