/* Assign and subassign. */
#include "api/operations.h"

/* What a call writes, and whether that is one row or column. */
enum target { TO_VECTOR, TO_MATRIX, TO_ROW, TO_COLUMN };

struct place {
    enum target target;
    bool is_subassign;
    struct indices_argument rows;
    struct indices_argument columns;
};

static GrB_Info check_size(struct operand operand, const char *what, int64_t height, int64_t width)
{
    if (operand_height(operand) == height && operand_width(operand) == width)
        return GrB_SUCCESS;
    return fail(GrB_DIMENSION_MISMATCH,
                "%s is %" PRId64 " x %" PRId64 ", but the part of the output that it is for is "
                "%" PRId64 " x %" PRId64,
                what, operand_height(operand), operand_width(operand), height, width);
}

static enum mask_extent extent_of(const struct place *place)
{
    if (place->is_subassign)
        return MASK_ON_REGION;
    if (place->target == TO_ROW || place->target == TO_COLUMN)
        return place->target == TO_ROW ? MASK_ON_ROW : MASK_ON_COLUMN;
    return MASK_ON_OUTPUT;
}

static GrB_Info begin(struct call *call, struct assignment *assignment, struct index_lists *lists,
                      const struct request *request, const struct place *place)
{
    CHECK(operation_begin(call, request));
    struct operand output = {call->output, false};
    *assignment = (struct assignment){.extent = extent_of(place)};
    call->details = assignment;
    call->lists = lists;
    CHECK(check_index_lists(lists, place->rows, place->columns, output, request->descriptor));
    if (!call->mask.object)
        return GrB_SUCCESS;
    call->mask.transposed = place->target == TO_ROW;
    bool some_rows = place->is_subassign || place->target == TO_ROW;
    bool some_columns = place->is_subassign || place->target == TO_COLUMN;
    return check_size(call->mask, "the mask",
                      some_rows ? lists->rows.count : operand_height(output),
                      some_columns ? lists->columns.count : operand_width(output));
}

static GrB_Info assign(const struct request *request, void *a, struct place place)
{
    struct call call;
    struct assignment assignment;
    struct index_lists lists;
    CHECK(begin(&call, &assignment, &lists, request, &place));
    CHECK(operation_take(&call.a, a, place.target == TO_MATRIX ? RANK_MATRIX : RANK_VECTOR, "A"));
    call.a = operand_turned(call.a, place.target == TO_ROW);
    CHECK(check_result_type(&call, operand_type(call.a)));
    CHECK(check_size(call.a, "A", lists.rows.count, lists.columns.count));
    return run_call(OP_ASSIGN, &call);
}

static GrB_Info fill(const struct request *request, struct scalar_argument x, struct place place)
{
    struct call call;
    struct assignment assignment;
    struct index_lists lists;
    CHECK(begin(&call, &assignment, &lists, request, &place));
    CHECK(check_scalar(&assignment.scalar, &assignment.scalar_is_empty, x, call.output->stored.type,
                       "the scalar"));
    CHECK(check_result_type(&call, assignment.scalar.type));
    return run_call(OP_ASSIGN, &call);
}

#define IS_SUB_assign false
#define IS_SUB_subassign true
#define PLACE(name, target, rows, columns) ((struct place){target, IS_SUB_##name, rows, columns})

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_WHOLE(name, function, source, VectorSource, MatrixSource, to_vector, to_matrix) \
    GrB_Info to_vector(GB_OUTPUT(Vector), VectorSource A, GB_ROWS, GrB_Descriptor desc)        \
    {                                                                                          \
        return OPERATE(Vector, function, source,                                               \
                       PLACE(name, TO_VECTOR, LISTED(rows, nrows), ONLY(0)));                  \
    }                                                                                          \
    GrB_Info to_matrix(GB_OUTPUT(Matrix), MatrixSource A, GB_ROWS, GB_COLUMNS,                 \
                       GrB_Descriptor desc)                                                    \
    {                                                                                          \
        return OPERATE(Matrix, function, source,                                               \
                       PLACE(name, TO_MATRIX, LISTED(rows, nrows), LISTED(columns, ncols)));   \
    }

#define DEFINE_WHOLE_BY_VECTORS(name, function, source, VectorSource, MatrixSource, suffix) \
    GrB_Info GxB_Vector_##name##suffix(GB_OUTPUT(Vector), VectorSource A, GrB_Vector rows,  \
                                       GrB_Descriptor desc)                                 \
    {                                                                                       \
        return OPERATE(Vector, function, source,                                            \
                       PLACE(name, TO_VECTOR, FROM_VECTOR(rows), ONLY(0)));                 \
    }                                                                                       \
    GrB_Info GxB_Matrix_##name##suffix(GB_OUTPUT(Matrix), MatrixSource A, GrB_Vector rows,  \
                                       GrB_Vector columns, GrB_Descriptor desc)             \
    {                                                                                       \
        return OPERATE(Matrix, function, source,                                            \
                       PLACE(name, TO_MATRIX, FROM_VECTOR(rows), FROM_VECTOR(columns)));    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_LINES(prefix, name)                                                               \
    GrB_Info prefix##_Row_##name(GB_LINE_OUTPUT, GrB_Vector A, GrB_Index i, GB_COLUMNS,          \
                                 GrB_Descriptor desc)                                            \
    {                                                                                            \
        return OPERATE(Matrix, assign, A, PLACE(name, TO_ROW, ONLY(i), LISTED(columns, ncols))); \
    }                                                                                            \
    GrB_Info prefix##_Col_##name(GB_LINE_OUTPUT, GrB_Vector A, GB_ROWS, GrB_Index j,             \
                                 GrB_Descriptor desc)                                            \
    {                                                                                            \
        return OPERATE(Matrix, assign, A, PLACE(name, TO_COLUMN, LISTED(rows, nrows), ONLY(j))); \
    }                                                                                            \
    GrB_Info GxB_Row_##name##_Vector(GB_LINE_OUTPUT, GrB_Vector A, GrB_Index i,                  \
                                     GrB_Vector columns, GrB_Descriptor desc)                    \
    {                                                                                            \
        return OPERATE(Matrix, assign, A, PLACE(name, TO_ROW, ONLY(i), FROM_VECTOR(columns)));   \
    }                                                                                            \
    GrB_Info GxB_Col_##name##_Vector(GB_LINE_OUTPUT, GrB_Vector A, GrB_Vector rows, GrB_Index j, \
                                     GrB_Descriptor desc)                                        \
    {                                                                                            \
        return OPERATE(Matrix, assign, A, PLACE(name, TO_COLUMN, FROM_VECTOR(rows), ONLY(j)));   \
    }

#define DEFINE_FROM_OBJECTS(prefix, name)                                                     \
    DEFINE_WHOLE(name, assign, A, GrB_Vector, GrB_Matrix, prefix##_Vector_##name,             \
                 prefix##_Matrix_##name)                                                      \
    DEFINE_WHOLE(name, fill, IN_OBJECT(A), GrB_Scalar, GrB_Scalar,                            \
                 prefix##_Vector_##name##_Scalar, prefix##_Matrix_##name##_Scalar)            \
    DEFINE_WHOLE_BY_VECTORS(name, assign, A, GrB_Vector, GrB_Matrix, _Vector)                 \
    DEFINE_WHOLE_BY_VECTORS(name, fill, IN_OBJECT(A), GrB_Scalar, GrB_Scalar, _Scalar_Vector) \
    DEFINE_LINES(prefix, name)

#define DEFINE_TYPED(NAME, T, address)                                                        \
    DEFINE_WHOLE(assign, fill, VALUE_AT(NAME, address), T, T, GB_TYPED(Vector_assign, NAME),  \
                 GB_TYPED(Matrix_assign, NAME))                                               \
    DEFINE_WHOLE(subassign, fill, VALUE_AT(NAME, address), T, T, GxB_Vector_subassign_##NAME, \
                 GxB_Matrix_subassign_##NAME)

#define DEFINE_BY_VALUE(NAME, T) DEFINE_TYPED(NAME, T, &A)

DEFINE_FROM_OBJECTS(GrB, assign)
DEFINE_FROM_OBJECTS(GxB, subassign)
GB_FOR_EACH_TYPE(DEFINE_BY_VALUE)
DEFINE_TYPED(UDT, void *, A)
