/* The properties of types, operators, monoids and semirings. */
#include "api/property.h"

#include "base/text.h"

static int public_code(enum type_code code)
{
    if (code == TYPE_FC32 || code == TYPE_FC64)
        return code == TYPE_FC32 ? GxB_FC32_CODE : GxB_FC64_CODE;
    return code >= TYPE_USER ? GrB_UDT_CODE : GrB_BOOL_CODE + (int)code;
}

struct property property_of_type(const struct type *type, int field)
{
    if (!type)
        return (struct property){.form = FORM_ABSENT, .size = 1};
    switch (field) {
    case GrB_NAME:
    case GrB_EL_TYPE_STRING:
        return text_property(type->handle.name);
    case GrB_EL_TYPE_CODE:
        return integer_property(public_code(type->code));
    case GrB_SIZE:
        return number_property(FORM_COUNT, (double)type->size);
    case GxB_JIT_C_NAME:
        return text_property(type->source.name);
    case GxB_JIT_C_DEFINITION:
        return text_property(type->source.text);
    case GxB_PRINT_FUNCTION:
        return function_property(type->print);
    default:
        return no_such_property();
    }
}

static struct property value_property(const struct type *type, const void *value)
{
    return (struct property){FORM_VALUE, .data = value, .size = type->size, .type = type};
}

static struct property property_of_op(const struct op *op, int field)
{
    switch (field) {
    case GrB_NAME:
        return text_property(op->handle.name);
    case GxB_JIT_C_NAME:
        return text_property(op->source.name);
    case GxB_JIT_C_DEFINITION:
        return text_property(op->source.text);
    case GrB_OUTP_TYPE_CODE:
        return property_of_type(op->z, GrB_EL_TYPE_CODE);
    case GrB_INP0_TYPE_CODE:
        return property_of_type(op->x, GrB_EL_TYPE_CODE);
    case GrB_INP1_TYPE_CODE:
        return property_of_type(op->y, GrB_EL_TYPE_CODE);
    case GxB_THETA_TYPE_CODE:
        return property_of_type(op->theta_type, GrB_EL_TYPE_CODE);
    case GrB_OUTP_TYPE_STRING:
        return property_of_type(op->z, GrB_NAME);
    case GrB_INP0_TYPE_STRING:
        return property_of_type(op->x, GrB_NAME);
    case GrB_INP1_TYPE_STRING:
        return property_of_type(op->y, GrB_NAME);
    case GxB_THETA_TYPE_STRING:
        return property_of_type(op->theta_type, GrB_NAME);
    case GxB_THETA:
        return op->theta ? value_property(op->theta_type, op->theta->copies[HOST])
                         : no_such_property();
    default:
        return no_such_property();
    }
}

static struct property get_of_type(struct handle *handle, int field)
{
    return property_of_type((const struct type *)handle, field);
}

static struct property get_of_op(struct handle *handle, int field)
{
    return property_of_op((const struct op *)handle, field);
}

static struct property get_of_monoid(struct handle *handle, int field)
{
    const struct monoid *monoid = (const struct monoid *)handle;
    switch (field) {
    case GrB_NAME:
        return text_property(handle->name);
    case GxB_MONOID_OPERATOR:
        return pointer_property(monoid->op);
    case GxB_MONOID_IDENTITY:
        return value_property(monoid->op->z, monoid->identity);
    case GxB_MONOID_TERMINAL:
        return value_property(monoid->op->z, monoid->terminal);
    default:
        return property_of_op(monoid->op, field);
    }
}

static struct property get_of_semiring(struct handle *handle, int field)
{
    const struct semiring *semiring = (const struct semiring *)handle;
    switch (field) {
    case GrB_NAME:
        return text_property(handle->name);
    case GxB_SEMIRING_MONOID:
        return pointer_property(semiring->add);
    case GxB_SEMIRING_MULTIPLY:
        return pointer_property(semiring->multiply);
    case GxB_MONOID_OPERATOR:
    case GxB_MONOID_IDENTITY:
    case GxB_MONOID_TERMINAL:
        return get_of_monoid((struct handle *)&semiring->add->handle, field);
    default:
        return property_of_op(semiring->multiply, field);
    }
}

static GrB_Info check_changeable(const struct handle *handle)
{
    if (handle->built_in)
        return fail(GrB_INVALID_VALUE, "%s is built in, and cannot be changed", handle->name);
    return GrB_SUCCESS;
}

static GrB_Info check_unset(const char *current, const char *what)
{
    if (current && current[0])
        return fail(GrB_ALREADY_SET, "%s can be set only once", what);
    return GrB_SUCCESS;
}

static GrB_Info set_name(struct handle *handle, int field, struct property value)
{
    CHECK(check_changeable(handle));
    if (field != GrB_NAME)
        return refuse_field(field);
    CHECK(check_unset(handle->name, "the name"));
    return rename_handle(handle, value);
}

static GrB_Info set_source(struct handle *handle, struct source *source, int field,
                           struct property value)
{
    const char *text;
    if (field != GxB_JIT_C_NAME && field != GxB_JIT_C_DEFINITION)
        return set_name(handle, field, value);
    CHECK(property_to_text(&text, value));
    if (field == GxB_JIT_C_DEFINITION) {
        CHECK(check_unset(source->text, "the definition"));
        return source_set(source, NULL, text);
    }
    CHECK(check_unset(source->name, "the C name"));
    if (!is_c_identifier(text) || value.size > GxB_MAX_NAME_LEN)
        return fail(GrB_INVALID_VALUE, "\"%.200s\" is not a C identifier of under %d characters",
                    text, GxB_MAX_NAME_LEN);
    return source_set(source, text, NULL);
}

static GrB_Info set_of_type(struct handle *handle, int field, struct property value)
{
    struct type *type = (struct type *)handle;
    CHECK(check_changeable(handle));
    if (field == GxB_PRINT_FUNCTION)
        return property_to_function(&type->print, value);
    CHECK(set_source(handle, &type->source, field, value));
    type_refresh(type);
    return GrB_SUCCESS;
}

static GrB_Info set_of_op(struct handle *handle, int field, struct property value)
{
    struct op *op = (struct op *)handle;
    CHECK(check_changeable(handle));
    CHECK(set_source(handle, &op->source, field, value));
    op_refresh(op);
    return GrB_SUCCESS;
}

const struct properties type_properties = {HANDLE_TYPE, get_of_type, set_of_type};
const struct properties unary_op_properties = {HANDLE_UNARY_OP, get_of_op, set_of_op};
const struct properties binary_op_properties = {HANDLE_BINARY_OP, get_of_op, set_of_op};
const struct properties index_unary_op_properties = {HANDLE_INDEX_UNARY_OP, get_of_op, set_of_op};
const struct properties index_binary_op_properties = {HANDLE_INDEX_BINARY_OP, get_of_op, set_of_op};
const struct properties monoid_properties = {HANDLE_MONOID, get_of_monoid, set_name};
const struct properties semiring_properties = {HANDLE_SEMIRING, get_of_semiring, set_name};
