/* Writing a semiring once, for the C compiler and for the JIT. docs/semirings.md is the tutorial,
 * and weft/cookbook/ has examples. This file holds no function: weft/semiring.h has those. */
#ifndef WEFT_RECIPE_H
#define WEFT_RECIPE_H

#include "GraphBLAS/handles.h"

#include <math.h>

/* Stands for the code, which defines the type or operator `name`, and for a string `name_text`
 * that holds the same code for the JIT:
 *
 *     WEFT_DEFINE(twice, static void twice(double *z, const double *x) { *z = 2 * *x; })
 *
 * The JIT sees the standard headers, this code, and that of the operator's types. It sees none of
 * the program's macros, so constants and helpers go in with a type, as enums and functions. */
#define WEFT_DEFINE(name, ...)                                                                  \
    static const char name##_text[] __attribute__((unused)) = #__VA_ARGS__;                     \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"")     \
        _Pragma("GCC diagnostic ignored \"-Wunused-function\"")                                 \
            __VA_ARGS__ /* NOLINT(misc-unused-parameters): the standard fixes the signatures */ \
                _Pragma("GCC diagnostic pop")

/* The GxB_*_new functions, for what WEFT_DEFINE defined. After an operator's name come its types:
 * z, x, y and theta, as many as it has. */
#define WEFT_TYPE_NEW(type, name) GxB_Type_new(type, sizeof(name), #name, name##_text)
#define WEFT_UNARY_OP_NEW(op, name, ...) \
    GxB_UnaryOp_new(op, (GxB_unary_function)(name), __VA_ARGS__, #name, name##_text)
#define WEFT_BINARY_OP_NEW(op, name, ...) \
    GxB_BinaryOp_new(op, (GxB_binary_function)(name), __VA_ARGS__, #name, name##_text)
#define WEFT_INDEX_UNARY_OP_NEW(op, name, ...) \
    GxB_IndexUnaryOp_new(op, (GxB_index_unary_function)(name), __VA_ARGS__, #name, name##_text)
#define WEFT_INDEX_BINARY_OP_NEW(op, name, ...) \
    GxB_IndexBinaryOp_new(op, (GxB_index_binary_function)(name), __VA_ARGS__, #name, name##_text)

/* A type or an operator of a recipe. Fill it with one of the three macros below. */
typedef struct {
    const char *name;
    const char *text; /* NULL for a built-in */
    size_t size;
    void (*function)(void);
} weft_ingredient;

/* clang-format off */
#define WEFT_TYPE(name) {#name, name##_text, sizeof(name), NULL}
#define WEFT_OPERATOR(name) {#name, name##_text, 0, (void (*)(void))(name)}
#define WEFT_BUILT_IN(name) {name, NULL, 0, NULL} /* such as "fp64" or "plus.fp64" */
/* clang-format on */

enum { WEFT_MOST_COLUMNS = 32 };

/* A semiring on one type T, as constant data. Only the first four fields are always needed. */
typedef struct {
    weft_ingredient type;
    weft_ingredient add;      /* (T *z, const T *x, const T *y), where z may be x or y */
    weft_ingredient multiply; /* the same; x is from the left matrix */
    const void *zero;         /* the identity of the add */
    const void *one;          /* the identity of the multiply, if it has one */
    const void *terminal;     /* a sum that reaches this value may stop */

    /* From and to numbers. A built-in type may do without them, and is then cast. */
    weft_ingredient read;  /* (T *z, const double *x, GrB_Index i, GrB_Index j, const bool *) */
    weft_ingredient write; /* (double *z, const T *x, const int *column) */
    const char *columns;   /* such as "length,count"; a name that starts with @ is a vertex's */
    double tolerance;      /* of rounding in the columns, for weft_semiring_check */
} weft_recipe;

/* Starts a recipe's definition, and marks it as the one that weft_algebra_load takes from a header:
 *
 *     WEFT_RECIPE(widest_path) = {.type = WEFT_BUILT_IN("fp64"), ...};
 */
#ifndef WEFT_RECIPE
#define WEFT_RECIPE(name) __attribute__((unused)) static const weft_recipe name
#endif

#endif
