/* What the entry points of the operations share: their arguments as given, and the checks that turn
 * those into what ops/ takes. */
#ifndef API_OPERATIONS_H
#define API_OPERATIONS_H

#include "api/kinds.h"
#include "api/objects.h"
#include "ops/ops.h"

#define RANK_Vector RANK_VECTOR
#define RANK_Matrix RANK_MATRIX

struct request {
    const char *name;
    enum rank rank; /* of the output */
    void *output;
    void *mask;
    GrB_BinaryOp accum;
    GrB_Descriptor descriptor;
};

/* The body of an entry point that has the parameters C, Mask, accum and desc. */
#define OPERATE(Kind, function, ...) \
    ENTER(C, function(&(struct request){__func__, RANK_##Kind, C, Mask, accum, desc}, __VA_ARGS__))

/* For an operation with no mask or accumulator, on which a descriptor has no bearing. */
#define PLAIN_REQUEST(rank, output) (&(struct request){__func__, rank, output, NULL, NULL, NULL})

/* Checks the arguments that all operations have, and starts a call with them. The operands' objects
 * are left NULL, but their `transposed` flags are the descriptor's. */
GrB_Info operation_begin(struct call *call, const struct request *request);

/* A descriptor does not transpose a vector. */
GrB_Info operation_take(struct operand *operand, void *object, enum rank rank, const char *what);

/* Checks that a T of this type can be written to the output, through the accumulator if any. */
GrB_Info check_write(const struct type *stored, const struct op *accum, const struct type *type);
GrB_Info check_result_type(const struct call *call, const struct type *type);

/* Checks that the output and the mask both have T's shape. */
GrB_Info check_result_shape(const struct call *call, int64_t height, int64_t width);
GrB_Info check_mask_shape(const struct call *call, int64_t height, int64_t width);

/* Checks T's type and shape against the output, the mask and the accumulator. */
GrB_Info check_result(const struct call *call, const struct type *type, int64_t height,
                      int64_t width);

/* The same for a T of A's shape. */
GrB_Info check_result_like_a(const struct call *call, const struct type *type);

static inline const struct type *operand_type(struct operand operand)
{
    return operand.object->stored.type;
}

/* Checks that values of these types can be the operator's x and y, if it reads them. */
GrB_Info check_inputs(const struct op *op, const struct type *x, const char *x_what,
                      const struct type *y, const char *y_what);

/* A binary operator, a monoid or a semiring. */
struct algebra_argument {
    const void *handle;
    enum handle_kind kind;
};

#define ALGEBRA(By, op) ((struct algebra_argument){op, KIND_##By})

enum semiring_part { ITS_ADD, ITS_MULTIPLY };

GrB_Info check_binary(const struct op **op, struct algebra_argument given, enum semiring_part part);

/* Begins a call on op(A, B), and checks all but the shapes and the result. */
GrB_Info operation_begin_pair(struct call *call, const struct request *request,
                              struct algebra_argument op, enum semiring_part part, void *a,
                              void *b);

/* A typed value, whose type is NULL for _UDT; or a GrB_Scalar. */
struct scalar_argument {
    const struct type *type;
    const void *value;
    bool is_object;
    GrB_Scalar object;
};

#define VALUE_AT(NAME, address) ((struct scalar_argument){C_TYPE(NAME), address, false, NULL})
#define IN_OBJECT(scalar) ((struct scalar_argument){NULL, NULL, true, scalar})

/* `expected` is what a _UDT value is taken to be. An empty scalar is GrB_EMPTY_OBJECT, unless there
 * is somewhere to note that it is empty. */
GrB_Info check_scalar(struct scalar *scalar, bool *is_empty, struct scalar_argument given,
                      const struct type *expected, const char *what);

struct indices_argument {
    enum { GIVEN_AS_ARRAY, GIVEN_AS_VECTOR, GIVEN_AS_ONE } form;
    const GrB_Index *array;
    GrB_Index number; /* the array's length, or the one index */
    GrB_Vector vector;
};

#define LISTED(array, count) ((struct indices_argument){GIVEN_AS_ARRAY, array, count, NULL})
#define FROM_VECTOR(vector) ((struct indices_argument){GIVEN_AS_VECTOR, NULL, 0, vector})
#define ONLY(index) ((struct indices_argument){GIVEN_AS_ONE, NULL, index, NULL})

/* For an operand. Lists and ranges are checked against its bounds later, where they are read. */
GrB_Info check_index_lists(struct index_lists *lists, struct indices_argument rows,
                           struct indices_argument columns, struct operand within,
                           GrB_Descriptor descriptor);

/* Once `call` has its output and A, and the binding its scalar. */
GrB_Info run_selection(struct call *call, const struct op *op, const struct binding *binding);

#endif
