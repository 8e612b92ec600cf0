/* Kronecker products, diagonals, resize and reshape. */
#include "api/delivery.h"
#include "api/operations.h"

static GrB_Info kronecker(const struct request *request, struct algebra_argument op, GrB_Matrix a,
                          GrB_Matrix b)
{
    struct call call;
    CHECK(operation_begin_pair(&call, request, op, ITS_MULTIPLY, a, b));
    CHECK(check_result(&call, call.op->z,
                       saturating_product(operand_height(call.a), operand_height(call.b)),
                       saturating_product(operand_width(call.a), operand_width(call.b))));
    return run_call(OP_KRONECKER, &call);
}

#define DEFINE_KRONECKER(name, By)                                                                 \
    GrB_Info name(GB_OUTPUT(Matrix), GrB_##By op, GrB_Matrix A, GrB_Matrix B, GrB_Descriptor desc) \
    {                                                                                              \
        return OPERATE(Matrix, kronecker, ALGEBRA(By, op), A, B);                                  \
    }

DEFINE_KRONECKER(GrB_Matrix_kronecker_BinaryOp, BinaryOp)
DEFINE_KRONECKER(GrB_Matrix_kronecker_Monoid, Monoid)
DEFINE_KRONECKER(GrB_Matrix_kronecker_Semiring, Semiring)
DEFINE_KRONECKER(GxB_kron, BinaryOp)

static int64_t size_with_diagonal(const struct object *v, int64_t k)
{
    return saturating_sum(object_height(v), k < 0 ? saturating_product(k, -1) : k);
}

static GrB_Info begin_diagonal(struct call *call, const struct request *request, void *input,
                               GrB_Descriptor desc)
{
    bool to_matrix = request->rank == RANK_MATRIX;
    CHECK(operation_begin(call, request));
    CHECK(check_optional_handle(desc, HANDLE_DESCRIPTOR, "the descriptor"));
    return operation_take(&call->a, input, to_matrix ? RANK_VECTOR : RANK_MATRIX, "the input");
}

static GrB_Info to_diagonal(const struct request *request, GrB_Vector v, int64_t k,
                            GrB_Descriptor desc)
{
    struct call call;
    CHECK(begin_diagonal(&call, request, v, desc));
    int64_t size = size_with_diagonal(call.a.object, k);
    CHECK(check_result(&call, operand_type(call.a), size, size));
    call.details = &k;
    return run_call(OP_DIAGONAL_MATRIX, &call);
}

static GrB_Info to_new_diagonal(const char *name, GrB_Matrix *c, GrB_Vector v, int64_t k)
{
    CHECK(clear_result(c));
    CHECK(check_object(v, RANK_VECTOR, "v"));
    const struct object *vector = (const struct object *)v;
    int64_t size = size_with_diagonal(vector, k);
    struct object *made;
    CHECK(check_dimensions((GrB_Index)size, (GrB_Index)size));
    CHECK(object_new(&made, vector->stored.type, size, size));
    struct request request = {.name = name, .rank = RANK_MATRIX, .output = made};
    return deliver_object(c, made, to_diagonal(&request, v, k, NULL));
}

static GrB_Info from_diagonal(const struct request *request, GrB_Matrix a, int64_t k,
                              GrB_Descriptor desc)
{
    struct call call;
    CHECK(begin_diagonal(&call, request, a, desc));
    int64_t length =
        smaller(operand_height(call.a) + smaller(k, 0), operand_width(call.a) - larger(k, 0));
    CHECK(check_result(&call, operand_type(call.a), larger(length, 0), 1));
    call.details = &k;
    return run_call(OP_DIAGONAL_VECTOR, &call);
}

GrB_Info GrB_Matrix_diag(GrB_Matrix *C, GrB_Vector v, int64_t k)
{
    return ENTER(NULL, to_new_diagonal(__func__, C, v, k));
}

GrB_Info GxB_Matrix_diag(GrB_Matrix C, GrB_Vector v, int64_t k, GrB_Descriptor desc)
{
    return ENTER(C, to_diagonal(PLAIN_REQUEST(RANK_MATRIX, C), v, k, desc));
}

GrB_Info GxB_Vector_diag(GrB_Vector v, GrB_Matrix A, int64_t k, GrB_Descriptor desc)
{
    return ENTER(v, from_diagonal(PLAIN_REQUEST(RANK_VECTOR, v), A, k, desc));
}

static GrB_Info change_shape(enum operation kind, const char *name, struct object *output,
                             struct object *a, GrB_Index height, GrB_Index width, bool by_column)
{
    struct new_shape shape = {(int64_t)height, (int64_t)width, by_column};
    return run_call(
        kind, &(struct call){.name = name, .output = output, .a.object = a, .details = &shape});
}

static GrB_Info resize(const char *name, void *object, enum rank rank, GrB_Index height,
                       GrB_Index width)
{
    CHECK(check_object(object, rank, "the object"));
    CHECK(check_dimensions(height, width));
    return change_shape(OP_RESIZE, name, object, object, height, width, false);
}

#define DEFINE_RESIZE(prefix)                                                       \
    GrB_Info prefix##_Vector_resize(GrB_Vector w, GrB_Index size)                   \
    {                                                                               \
        return ENTER(w, resize(__func__, w, RANK_VECTOR, size, 1));                 \
    }                                                                               \
    GrB_Info prefix##_Matrix_resize(GrB_Matrix C, GrB_Index nrows, GrB_Index ncols) \
    {                                                                               \
        return ENTER(C, resize(__func__, C, RANK_MATRIX, nrows, ncols));            \
    }

DEFINE_RESIZE(GrB)
DEFINE_RESIZE(GxB)

static GrB_Info check_reshape(const struct object *a, GrB_Index height, GrB_Index width,
                              GrB_Descriptor desc)
{
    CHECK(check_object(a, RANK_MATRIX, "the matrix"));
    CHECK(check_optional_handle(desc, HANDLE_DESCRIPTOR, "the descriptor"));
    GrB_Index before;
    GrB_Index after;
    if (__builtin_mul_overflow(a->stored.height, a->stored.width, &before) ||
        __builtin_mul_overflow(height, width, &after))
        return fail(GrB_OUT_OF_MEMORY, "a matrix of 2^64 positions or more cannot be reshaped");
    if (before != after)
        return fail(GrB_DIMENSION_MISMATCH,
                    "the matrix is %" PRId64 " x %" PRId64 " and the new shape is %" PRIu64
                    " x %" PRIu64 "; their areas must match",
                    object_height(a), object_width(a), height, width);
    return check_dimensions(height, width);
}

static GrB_Info reshape(const char *name, struct object *a, bool by_column, GrB_Index height,
                        GrB_Index width, GrB_Descriptor desc)
{
    CHECK(check_reshape(a, height, width, desc));
    return change_shape(OP_RESHAPE, name, a, a, height, width, by_column);
}

static GrB_Info reshape_copy(const char *name, GrB_Matrix *c, struct object *a, bool by_column,
                             GrB_Index height, GrB_Index width, GrB_Descriptor desc)
{
    struct object *made;
    CHECK(clear_result(c));
    CHECK(check_reshape(a, height, width, desc));
    CHECK(object_new_like(&made, a, (int64_t)height, (int64_t)width));
    return deliver_object(c, made,
                          change_shape(OP_RESHAPE, name, made, a, height, width, by_column));
}

GrB_Info GxB_Matrix_reshape(GrB_Matrix C, bool by_col, GrB_Index nrows, GrB_Index ncols,
                            GrB_Descriptor desc)
{
    return ENTER(C, reshape(__func__, (struct object *)C, by_col, nrows, ncols, desc));
}

GrB_Info GxB_Matrix_reshapeDup(GrB_Matrix *C, GrB_Matrix A, bool by_col, GrB_Index nrows,
                               GrB_Index ncols, GrB_Descriptor desc)
{
    return ENTER(NULL, reshape_copy(__func__, C, (struct object *)A, by_col, nrows, ncols, desc));
}
