/* From a described call to the entry point that performs it. */
#include "library.h"

/* A call's arguments. An object is untyped here, as it may be a matrix, a vector or a scalar. */
struct arguments {
    const struct library *library;
    const struct call *call;
    enum kind kind; /* of the output */
    void *c, *mask, *a, *b, *x, *y;
    GrB_BinaryOp accum;
    void *op;
    GrB_Descriptor descriptor;
};

/* An entry point with the arguments that every operation begins and ends with. */
#define ON_OUTPUT(function, ...) function(on->c, on->mask, on->accum, __VA_ARGS__, on->descriptor)
#define NAMED(name, ...) ON_OUTPUT(API(on->library, name), __VA_ARGS__)
#define BY_KIND(name, ...) ON_OUTPUT(FOR_KIND(on->library, on->kind, name), __VA_ARGS__)

static bool is_first_use(const struct call *call, int role)
{
    for (int earlier = 0; earlier < role; earlier++)
        if (call->operands[earlier] == call->operands[role])
            return false;
    return call->operands[role] != NULL;
}

struct staged stage(const struct library *library, const struct call *call)
{
    struct staged staged = {.library = library, .call = call};
    for (int role = 0; role < ROLES; role++) {
        if (!is_first_use(call, role))
            continue;
        const struct operand *operand = call->operands[role];
        GrB_Matrix object = object_from(library, operand);
        if (operand->shared)
            REQUIRE(
                FOR_KIND(library, operand->kind, GrB_Matrix_dup)(&staged.duplicates[role], object));
        for (int use = role; use < ROLES; use++)
            if (call->operands[use] == operand)
                staged.objects[use] = object;
    }
    if (call->add.is && call->op.is &&
        (call->variant % 3 == 0 || !library_semiring(library, call->add, call->op)))
        REQUIRE(API(library, GrB_Semiring_new)(&staged.own_semiring,
                                               library_monoid(library, call->add),
                                               library_op(library, call->op)));
    return staged;
}

void unstage(struct staged *staged)
{
    for (int role = 0; role < ROLES; role++)
        if (is_first_use(staged->call, role)) {
            enum kind kind = staged->call->operands[role]->kind;
            REQUIRE(FOR_KIND(staged->library, kind, GrB_Matrix_free)(&staged->objects[role]));
            REQUIRE(FOR_KIND(staged->library, kind, GrB_Matrix_free)(&staged->duplicates[role]));
        }
    REQUIRE(API(staged->library, GrB_Semiring_free)(&staged->own_semiring));
}

static GrB_Descriptor descriptor_of(const struct library *library, const struct call *call)
{
    if (!call->replace && !call->structural && !call->complemented && !call->transpose_a &&
        !call->transpose_b)
        return NULL;
    /* With a scalar as the first operand, the matrix is the second. */
    bool first = call->transpose_a && call->operation != APPLY_FIRST;
    bool second = call->transpose_b || call->transpose_a != first;
    return *(GrB_Descriptor *)library_symbol(
        library, "GrB_DESC_%s%s%s%s%s", call->replace ? "R" : "", call->structural ? "S" : "",
        call->complemented ? "C" : "", first ? "T0" : "", second ? "T1" : "");
}

static GrB_Info multiply(const struct arguments *on, GrB_Semiring semiring)
{
    if (!semiring)
        semiring = library_semiring(on->library, on->call->add, on->call->op);
    if (on->call->operation == MXM)
        return NAMED(GrB_mxm, semiring, on->a, on->b);
    if (on->call->operation == MXV)
        return NAMED(GrB_mxv, semiring, on->a, on->b);
    return NAMED(GrB_vxm, semiring, on->a, on->b);
}

static GrB_Info element_wise(const struct arguments *on)
{
    struct op op = on->call->op;
    bool adds = on->call->operation == EWISE_ADD;
    if (on->call->variant % 3 == 0 || !type_in(op.type, op.is->monoid_types))
        return adds ? BY_KIND(GrB_Matrix_eWiseAdd_BinaryOp, on->op, on->a, on->b)
                    : BY_KIND(GrB_Matrix_eWiseMult_BinaryOp, on->op, on->a, on->b);
    GrB_Semiring semiring = adds ? library_semiring(on->library, op, op_named("FIRST", op.type))
                                 : library_semiring(on->library, op_named("ANY", op.type), op);
    if (semiring && on->call->variant % 3 == 1)
        return adds ? BY_KIND(GrB_Matrix_eWiseAdd_Semiring, semiring, on->a, on->b)
                    : BY_KIND(GrB_Matrix_eWiseMult_Semiring, semiring, on->a, on->b);
    GrB_Monoid monoid = library_monoid(on->library, op);
    return adds ? BY_KIND(GrB_Matrix_eWiseAdd_Monoid, monoid, on->a, on->b)
                : BY_KIND(GrB_Matrix_eWiseMult_Monoid, monoid, on->a, on->b);
}

static GrB_Info reduce(const struct arguments *on)
{
    const struct call *call = on->call;
    GrB_Monoid monoid = library_monoid(on->library, call->add);
    bool by_op = call->variant % 2 && call->add.type != TRIPLE && !op_is(call->add, "ANY");
    GrB_BinaryOp op = by_op ? library_op(on->library, call->add) : NULL;
    if (call->operation == REDUCE_ROWS)
        return by_op ? NAMED(GrB_Matrix_reduce_BinaryOp, op, on->a)
                     : NAMED(GrB_Matrix_reduce_Monoid, monoid, on->a);
    enum kind kind = call->operands[INPUT_A]->kind;
    if (by_op)
        return FOR_KIND(on->library, kind, GrB_Matrix_reduce_BinaryOp_Scalar)(on->c, on->accum, op,
                                                                              on->a, NULL);
    return FOR_KIND(on->library, kind, GrB_Matrix_reduce_Monoid_Scalar)(on->c, on->accum, monoid,
                                                                        on->a, NULL);
}

struct indices {
    const GrB_Index *list;
    GrB_Index count;
};

static struct indices indices_of(const struct library *library, const struct selection *selection)
{
    static const GrB_Index counts[] = {
        [RANGE] = GxB_RANGE, [STRIDE] = GxB_STRIDE, [BACKWARDS] = GxB_BACKWARDS};
    if (selection->form == ALL)
        return (struct indices){*(const GrB_Index **)library_symbol(library, "GrB_ALL"),
                                (GrB_Index)selection->count};
    if (selection->form == LIST)
        return (struct indices){selection->list, (GrB_Index)selection->count};
    GrB_Index *bounds = scratch_new(3, sizeof *bounds);
    bounds[GxB_BEGIN] = (GrB_Index)selection->begin;
    bounds[GxB_END] = (GrB_Index)selection->end;
    bounds[GxB_INC] = (GrB_Index)(selection->step < 0 ? -selection->step : selection->step);
    return (struct indices){bounds, counts[selection->form]};
}

static GrB_Info extract(const struct arguments *on)
{
    struct indices i = indices_of(on->library, &on->call->rows);
    struct indices j = indices_of(on->library, &on->call->columns);
    if (on->call->operation == EXTRACT_COLUMN)
        return NAMED(GrB_Col_extract, on->a, i.list, i.count, j.list[0]);
    if (on->kind == VECTOR)
        return NAMED(GrB_Vector_extract, on->a, i.list, i.count);
    return NAMED(GrB_Matrix_extract, on->a, i.list, i.count, j.list, j.count);
}

#define ASSIGNING(object, suffix, ...)                                          \
    (on->call->subassign ? NAMED(GxB_##object##_subassign##suffix, __VA_ARGS__) \
                         : NAMED(GrB_##object##_assign##suffix, __VA_ARGS__))

static GrB_Info assign(const struct arguments *on)
{
    struct indices i = indices_of(on->library, &on->call->rows);
    struct indices j = indices_of(on->library, &on->call->columns);
    if (on->call->operation == ASSIGN_ROW)
        return ASSIGNING(Row, , on->a, i.list[0], j.list, j.count);
    if (on->call->operation == ASSIGN_COLUMN)
        return ASSIGNING(Col, , on->a, i.list, i.count, j.list[0]);
    if (on->call->operation == ASSIGN_SCALAR)
        return on->kind == VECTOR
                   ? ASSIGNING(Vector, _Scalar, on->x, i.list, i.count)
                   : ASSIGNING(Matrix, _Scalar, on->x, i.list, i.count, j.list, j.count);
    return on->kind == VECTOR ? ASSIGNING(Vector, , on->a, i.list, i.count)
                              : ASSIGNING(Matrix, , on->a, i.list, i.count, j.list, j.count);
}

static GrB_Info build(const struct arguments *on)
{
    const struct call *call = on->call;
    struct tuples tuples = tuples_new(call->updates[0].entry.value.type, call->update_count);
    for (int64_t k = 0; k < call->update_count; k++)
        tuples_add(&tuples, call->updates[k].entry);
    return object_build(on->library, on->c, on->kind, &tuples, on->op);
}

static GrB_Info set_elements(const struct arguments *on)
{
    GrB_Info info = GrB_SUCCESS;
    for (int64_t k = 0; k < on->call->update_count && info == GrB_SUCCESS; k++)
        info = object_update(on->library, on->c, on->kind, on->call->updates[k]);
    if (info != GrB_SUCCESS)
        return info;
    return FOR_KIND(on->library, on->kind, GrB_Matrix_wait)(on->c, GrB_MATERIALIZE);
}

static GrB_Info dispatch(const struct arguments *on, GrB_Semiring semiring)
{
    switch (on->call->operation) {
    case MXM:
    case MXV:
    case VXM:
        return multiply(on, semiring);
    case EWISE_ADD:
    case EWISE_MULT:
        return element_wise(on);
    case EWISE_UNION:
        return BY_KIND(GxB_Matrix_eWiseUnion, on->op, on->a, on->x, on->b, on->y);
    case APPLY:
        return BY_KIND(GrB_Matrix_apply, on->op, on->a);
    case APPLY_FIRST:
        return BY_KIND(GrB_Matrix_apply_BinaryOp1st_Scalar, on->op, on->x, on->a);
    case APPLY_SECOND:
        return BY_KIND(GrB_Matrix_apply_BinaryOp2nd_Scalar, on->op, on->a, on->x);
    case APPLY_INDEXED:
        return BY_KIND(GrB_Matrix_apply_IndexOp_Scalar, on->op, on->a, on->x);
    case SELECT:
        return BY_KIND(GrB_Matrix_select_Scalar, on->op, on->a, on->x);
    case REDUCE_ROWS:
    case REDUCE_ALL:
        return reduce(on);
    case TRANSPOSE:
        return NAMED(GrB_transpose, on->a);
    case KRONECKER:
        return NAMED(GrB_Matrix_kronecker_BinaryOp, on->op, on->a, on->b);
    case EXTRACT:
    case EXTRACT_COLUMN:
        return extract(on);
    case BUILD:
        return build(on);
    case SET_ELEMENTS:
        return set_elements(on);
    default:
        return assign(on);
    }
}

GrB_Info perform(const struct staged *staged)
{
    const struct library *library = staged->library;
    const struct call *call = staged->call;
    struct arguments on = {.library = library,
                           .call = call,
                           .kind = call->operands[OUTPUT]->kind,
                           .c = staged->objects[OUTPUT],
                           .mask = staged->objects[MASK],
                           .a = staged->objects[INPUT_A],
                           .b = staged->objects[INPUT_B],
                           .x = staged->objects[SCALAR_X],
                           .y = staged->objects[SCALAR_Y],
                           .accum = library_op(library, call->accum),
                           .op = library_op(library, call->op),
                           .descriptor = descriptor_of(library, call)};
    return dispatch(&on, staged->own_semiring);
}
