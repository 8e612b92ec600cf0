/* Arenas are allocators, of which number 0 is the one given to GxB_init. Weft keeps every object in
 * arena 0, so a constructor that names another only checks it. An arena decides who allocates and
 * frees the memory that changes hands, which is copied on the way if that is not arena 0:
 *
 * - pack, unpack, import, export and GxB_*_serialize use the current GxB_ARENA_DATA, which is the
 *   engaged context's or else the global one;
 * - GxB_*_serialize_arena and GxB_Vector_load use the one that they are given;
 * - GxB_Vector_unload always gives arena 0. */
#ifndef GRAPHBLAS_ARENAS_H
#define GRAPHBLAS_ARENAS_H

#include "GraphBLAS/algebra.h"
#include "GraphBLAS/container.h"
#include "GraphBLAS/iterator.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GxB_NARENAS = 8,

    /* Fields of the global object, a context, a matrix, a vector or a scalar. */
    GxB_ARENA_DATA = 7105,
    GxB_ARENA_HEADER = 7106,

    /* Fields of the global object, once an arena's number is added. */
    GxB_ARENA_MALLOC = 0x10000,
    GxB_ARENA_CALLOC = 0x20000,
    GxB_ARENA_REALLOC = 0x30000,
    GxB_ARENA_FREE = 0x40000
};

GrB_Info GxB_arena_init(int arena, void *(*user_malloc)(size_t),
                        void *(*user_calloc)(size_t, size_t), void *(*user_realloc)(void *, size_t),
                        void (*user_free)(void *));
GrB_Info GxB_arena_initialized(int *flag, int arena);

/* X(name, the plain function, parameters, its arguments). The arenas are `header` and `data`. */
/* clang-format off */
#define GB_FOR_EACH_IN_TWO_ARENAS(X) \
    X(GxB_Scalar_new_arena, GrB_Scalar_new, \
      (GrB_Scalar *s, GrB_Type type, int header, int data), (s, type)) \
    X(GxB_Vector_new_arena, GrB_Vector_new, \
      (GrB_Vector *v, GrB_Type type, GrB_Index n, int header, int data), (v, type, n)) \
    X(GxB_Matrix_new_arena, GrB_Matrix_new, \
      (GrB_Matrix *A, GrB_Type type, GrB_Index m, GrB_Index n, int header, int data), \
      (A, type, m, n)) \
    X(GxB_Scalar_dup_arena, GrB_Scalar_dup, \
      (GrB_Scalar *s, GrB_Scalar t, int header, int data), (s, t)) \
    X(GxB_Vector_dup_arena, GrB_Vector_dup, \
      (GrB_Vector *w, GrB_Vector u, int header, int data), (w, u)) \
    X(GxB_Matrix_dup_arena, GrB_Matrix_dup, \
      (GrB_Matrix *C, GrB_Matrix A, int header, int data), (C, A)) \
    X(GxB_Matrix_diag_arena, GrB_Matrix_diag, \
      (GrB_Matrix *C, GrB_Vector v, int64_t k, int header, int data), (C, v, k)) \
    X(GxB_Matrix_reshapeDup_arena, GxB_Matrix_reshapeDup, \
      (GrB_Matrix *C, GrB_Matrix A, bool by_column, GrB_Index m, GrB_Index n, int header, \
       int data, GrB_Descriptor desc), (C, A, by_column, m, n, desc)) \
    X(GxB_Matrix_split_arena, GxB_Matrix_split, \
      (GrB_Matrix *tiles, GrB_Index m, GrB_Index n, const GrB_Index *heights, \
       const GrB_Index *widths, GrB_Matrix A, int header, int data, GrB_Descriptor desc), \
      (tiles, m, n, heights, widths, A, desc)) \
    X(GxB_Vector_deserialize_arena, GxB_Vector_deserialize, \
      (GrB_Vector *w, GrB_Type type, const void *blob, GrB_Index bytes, int header, int data, \
       GrB_Descriptor desc), (w, type, blob, bytes, desc)) \
    X(GxB_Matrix_deserialize_arena, GxB_Matrix_deserialize, \
      (GrB_Matrix *C, GrB_Type type, const void *blob, GrB_Index bytes, int header, int data, \
       GrB_Descriptor desc), (C, type, blob, bytes, desc)) \
    X(GxB_Container_new_arena, GxB_Container_new, \
      (GxB_Container *container, int header, int data), (container))

/* The same, where the one arena is `arena`. */
#define GB_FOR_EACH_IN_ONE_ARENA(X) \
    X(GxB_Type_new_arena, GxB_Type_new, \
      (GrB_Type *type, size_t size, const char *name, const char *text, int arena), \
      (type, size, name, text)) \
    X(GxB_UnaryOp_new_arena, GxB_UnaryOp_new, \
      (GrB_UnaryOp *op, GxB_unary_function f, GrB_Type z, GrB_Type x, const char *name, \
       const char *text, int arena), (op, f, z, x, name, text)) \
    X(GxB_BinaryOp_new_arena, GxB_BinaryOp_new, \
      (GrB_BinaryOp *op, GxB_binary_function f, GrB_Type z, GrB_Type x, GrB_Type y, \
       const char *name, const char *text, int arena), (op, f, z, x, y, name, text)) \
    X(GxB_IndexUnaryOp_new_arena, GxB_IndexUnaryOp_new, \
      (GrB_IndexUnaryOp *op, GxB_index_unary_function f, GrB_Type z, GrB_Type x, GrB_Type y, \
       const char *name, const char *text, int arena), (op, f, z, x, y, name, text)) \
    X(GxB_IndexBinaryOp_new_arena, GxB_IndexBinaryOp_new, \
      (GxB_IndexBinaryOp *op, GxB_index_binary_function f, GrB_Type z, GrB_Type x, GrB_Type y, \
       GrB_Type theta, const char *name, const char *text, int arena), \
      (op, f, z, x, y, theta, name, text)) \
    X(GxB_BinaryOp_new_IndexOp_arena, GxB_BinaryOp_new_IndexOp, \
      (GrB_BinaryOp *op, GxB_IndexBinaryOp indexed, GrB_Scalar theta, int arena), \
      (op, indexed, theta)) \
    X(GxB_Semiring_new_arena, GrB_Semiring_new, \
      (GrB_Semiring *semiring, GrB_Monoid add, GrB_BinaryOp multiply, int arena), \
      (semiring, add, multiply)) \
    X(GxB_Descriptor_new_arena, GrB_Descriptor_new, (GrB_Descriptor *desc, int arena), (desc)) \
    X(GxB_Context_new_arena, GxB_Context_new, (GxB_Context *context, int arena), (context)) \
    X(GxB_Iterator_new_arena, GxB_Iterator_new, (GxB_Iterator *iterator, int arena), (iterator)) \
    GB_FOR_EACH_TYPE_WITH(GB_MONOIDS_IN_AN_ARENA, X) \
    GB_MONOIDS_IN_AN_ARENA(X, UDT, void *)

#define GB_MONOIDS_IN_AN_ARENA(X, NAME, T) \
    X(GxB_Monoid_new_arena_##NAME, GB_TYPED(Monoid_new, NAME), \
      (GrB_Monoid *monoid, GrB_BinaryOp op, T identity, int arena), (monoid, op, identity)) \
    X(GxB_Monoid_terminal_new_arena_##NAME, GxB_Monoid_terminal_new_##NAME, \
      (GrB_Monoid *monoid, GrB_BinaryOp op, T identity, T terminal, int arena), \
      (monoid, op, identity, terminal))
/* clang-format on */

#define GB_DECLARE_IN_ARENA(name, plain, parameters, arguments) GrB_Info name parameters;
GB_FOR_EACH_IN_TWO_ARENAS(GB_DECLARE_IN_ARENA)
GB_FOR_EACH_IN_ONE_ARENA(GB_DECLARE_IN_ARENA)

GrB_Info GxB_Vector_serialize_arena(void **blob, GrB_Index *size, GrB_Vector u, int arena,
                                    GrB_Descriptor desc);
GrB_Info GxB_Matrix_serialize_arena(void **blob, GrB_Index *size, GrB_Matrix A, int arena,
                                    GrB_Descriptor desc);

GrB_Info GxB_Scalar_set_arenas(GrB_Scalar *s, int header, int data);
GrB_Info GxB_Vector_set_arenas(GrB_Vector *v, int header, int data);
GrB_Info GxB_Matrix_set_arenas(GrB_Matrix *A, int header, int data);

#ifdef __cplusplus
}
#endif

#endif
