/* Making types, operators, monoids and semirings. */
#include "api/objects.h"

#include "api/delivery.h"
#include "base/text.h"
#include "jit/type_size.h"

static GrB_Info make_type(GrB_Type *type, size_t size, const char *name, const char *text)
{
    CHECK(clear_result(type));
    if (size == 0 && text && is_c_identifier(name))
        CHECK(jit_type_size(&size, name, text));
    if (size == 0 || size > INT32_MAX)
        return fail(GrB_INVALID_VALUE, "a type cannot have %zu bytes", size);
    return type_new((struct type **)type, size, name, text);
}

GrB_Info GrB_Type_new(GrB_Type *type, size_t size)
{
    return ENTER(NULL, make_type(type, size, NULL, NULL));
}

GrB_Info GxB_Type_new(GrB_Type *type, size_t size, const char *name, const char *text)
{
    return ENTER(NULL, make_type(type, size, name, text));
}

struct signature {
    enum op_shape shape;
    GrB_Type z;
    GrB_Type x;
    GrB_Type y;
    GrB_Type theta;
};

static GrB_Info make_op(void *op, any_function *function, struct signature of, const char *name,
                        const char *text)
{
    static const enum handle_kind kinds[] = {[SHAPE_UNARY] = HANDLE_UNARY_OP,
                                             [SHAPE_BINARY] = HANDLE_BINARY_OP,
                                             [SHAPE_INDEX_UNARY] = HANDLE_INDEX_UNARY_OP,
                                             [SHAPE_INDEX_BINARY] = HANDLE_INDEX_BINARY_OP};
    CHECK(clear_result(op));
    CHECK(check_handle(of.z, HANDLE_TYPE, "ztype"));
    CHECK(check_handle(of.x, HANDLE_TYPE, "xtype"));
    if (of.shape != SHAPE_UNARY)
        CHECK(check_handle(of.y, HANDLE_TYPE, "ytype"));
    if (of.shape == SHAPE_INDEX_BINARY)
        CHECK(check_handle(of.theta, HANDLE_TYPE, "theta's type"));
    struct op model = {.handle.kind = kinds[of.shape],
                       .shape = of.shape,
                       .z = (const struct type *)of.z,
                       .x = (const struct type *)of.x,
                       .y = (const struct type *)of.y,
                       .theta_type = (const struct type *)of.theta,
                       .function = function,
                       .source = {name, text, 0}};
    if (!function && !op_has_text(&model))
        return fail(GrB_NULL_POINTER, "the function is NULL, so the operator and each of its types "
                                      "need a C name and a definition");
    return op_new(op, &model);
}

GrB_Info GrB_UnaryOp_new(GrB_UnaryOp *op, GxB_unary_function function, GrB_Type ztype,
                         GrB_Type xtype)
{
    struct signature of = {SHAPE_UNARY, ztype, xtype, NULL, NULL};
    return ENTER(NULL, make_op(op, (any_function *)function, of, NULL, NULL));
}

GrB_Info GxB_UnaryOp_new(GrB_UnaryOp *op, GxB_unary_function function, GrB_Type ztype,
                         GrB_Type xtype, const char *name, const char *text)
{
    struct signature of = {SHAPE_UNARY, ztype, xtype, NULL, NULL};
    return ENTER(NULL, make_op(op, (any_function *)function, of, name, text));
}

GrB_Info GrB_BinaryOp_new(GrB_BinaryOp *op, GxB_binary_function function, GrB_Type ztype,
                          GrB_Type xtype, GrB_Type ytype)
{
    struct signature of = {SHAPE_BINARY, ztype, xtype, ytype, NULL};
    return ENTER(NULL, make_op(op, (any_function *)function, of, NULL, NULL));
}

GrB_Info GxB_BinaryOp_new(GrB_BinaryOp *op, GxB_binary_function function, GrB_Type ztype,
                          GrB_Type xtype, GrB_Type ytype, const char *name, const char *text)
{
    struct signature of = {SHAPE_BINARY, ztype, xtype, ytype, NULL};
    return ENTER(NULL, make_op(op, (any_function *)function, of, name, text));
}

GrB_Info GrB_IndexUnaryOp_new(GrB_IndexUnaryOp *op, GxB_index_unary_function function,
                              GrB_Type ztype, GrB_Type xtype, GrB_Type ytype)
{
    struct signature of = {SHAPE_INDEX_UNARY, ztype, xtype, ytype, NULL};
    return ENTER(NULL, make_op(op, (any_function *)function, of, NULL, NULL));
}

GrB_Info GxB_IndexUnaryOp_new(GrB_IndexUnaryOp *op, GxB_index_unary_function function,
                              GrB_Type ztype, GrB_Type xtype, GrB_Type ytype, const char *name,
                              const char *text)
{
    struct signature of = {SHAPE_INDEX_UNARY, ztype, xtype, ytype, NULL};
    return ENTER(NULL, make_op(op, (any_function *)function, of, name, text));
}

GrB_Info GxB_IndexBinaryOp_new(GxB_IndexBinaryOp *op, GxB_index_binary_function function,
                               GrB_Type ztype, GrB_Type xtype, GrB_Type ytype, GrB_Type theta_type,
                               const char *name, const char *text)
{
    struct signature of = {SHAPE_INDEX_BINARY, ztype, xtype, ytype, theta_type};
    return ENTER(NULL, make_op(op, (any_function *)function, of, name, text));
}

static GrB_Info bind_theta(struct op **op, const struct op *index_op, struct object *theta)
{
    CHECK(clear_result(op));
    CHECK(check_handle(index_op, HANDLE_INDEX_BINARY_OP, "the index-binary operator"));
    CHECK(check_object(theta, RANK_SCALAR, "theta"));
    CHECK(check_cast(index_op->theta_type, "the operator's theta", theta->stored.type, "theta"));
    struct op model = *index_op;
    model.handle.kind = HANDLE_BINARY_OP;
    CHECK(buffer_new(&model.theta, model.theta_type->size, HOST));
    GrB_Info info = scalar_load(model.theta->copies[HOST], model.theta_type, theta);
    if (info == GrB_SUCCESS)
        info = op_new(op, &model);
    buffer_release(model.theta);
    return info;
}

GrB_Info GxB_BinaryOp_new_IndexOp(GrB_BinaryOp *op, GxB_IndexBinaryOp index_op, GrB_Scalar theta)
{
    return ENTER(NULL,
                 bind_theta((struct op **)op, (const struct op *)index_op, (struct object *)theta));
}

static GrB_Info make_monoid(GrB_Monoid *monoid, GrB_BinaryOp handle, const struct type *type,
                            const void *identity, const void *terminal)
{
    const struct op *op = (const struct op *)handle;
    CHECK(clear_result(monoid));
    CHECK(check_handle(op, HANDLE_BINARY_OP, "the operator"));
    CHECK(check_pointer(identity, "the identity"));
    if (!op_can_fold(op))
        return fail(GrB_DOMAIN_MISMATCH,
                    "%s cannot be a monoid's operator, which must have a single type and not read "
                    "positions",
                    op_name(op));
    CHECK(check_c_type(&type, op->z, "the operator"));
    if (type != op->z)
        return fail(GrB_DOMAIN_MISMATCH, "the identity has the type %s, but the operator has %s",
                    type_name(type), type_name(op->z));
    return monoid_new((struct monoid **)monoid, op, identity, terminal);
}

#define DEFINE_MONOID_NEW(NAME, T)                                                           \
    GrB_Info GB_TYPED(Monoid_new, NAME)(GrB_Monoid * monoid, GrB_BinaryOp op, T identity)    \
    {                                                                                        \
        return ENTER(NULL, make_monoid(monoid, op, C_TYPE(NAME), &identity, NULL));          \
    }                                                                                        \
    GrB_Info GxB_Monoid_terminal_new_##NAME(GrB_Monoid *monoid, GrB_BinaryOp op, T identity, \
                                            T terminal)                                      \
    {                                                                                        \
        return ENTER(NULL, make_monoid(monoid, op, C_TYPE(NAME), &identity, &terminal));     \
    }

GB_FOR_EACH_TYPE(DEFINE_MONOID_NEW)

GrB_Info GrB_Monoid_new_UDT(GrB_Monoid *monoid, GrB_BinaryOp op, void *identity)
{
    return ENTER(NULL, make_monoid(monoid, op, NULL, identity, NULL));
}

static GrB_Info make_users_terminal_monoid(GrB_Monoid *monoid, GrB_BinaryOp op,
                                           const void *identity, const void *terminal)
{
    CHECK(clear_result(monoid));
    CHECK(check_pointer(terminal, "the terminal value"));
    return make_monoid(monoid, op, NULL, identity, terminal);
}

GrB_Info GxB_Monoid_terminal_new_UDT(GrB_Monoid *monoid, GrB_BinaryOp op, void *identity,
                                     void *terminal)
{
    return ENTER(NULL, make_users_terminal_monoid(monoid, op, identity, terminal));
}

static GrB_Info make_semiring(struct semiring **semiring, const struct monoid *add,
                              const struct op *multiply)
{
    CHECK(clear_result(semiring));
    CHECK(check_handle(add, HANDLE_MONOID, "the monoid"));
    CHECK(check_handle(multiply, HANDLE_BINARY_OP, "the multiply"));
    if (multiply->z != add->op->z)
        return fail(GrB_DOMAIN_MISMATCH, "the multiply gives %s, but the monoid adds %s",
                    type_name(multiply->z), type_name(add->op->z));
    return semiring_new(semiring, add, multiply);
}

GrB_Info GrB_Semiring_new(GrB_Semiring *semiring, GrB_Monoid add, GrB_BinaryOp multiply)
{
    return ENTER(NULL, make_semiring((struct semiring **)semiring, (const struct monoid *)add,
                                     (const struct op *)multiply));
}
