/* Users' types, operators, monoids and semirings. The built-in ones are in built_ins.h. */
#ifndef GRAPHBLAS_ALGEBRA_H
#define GRAPHBLAS_ALGEBRA_H

#include "GraphBLAS/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*GxB_unary_function)(void *z, const void *x);
typedef void (*GxB_binary_function)(void *z, const void *x, const void *y);
typedef void (*GxB_index_unary_function)(void *z, const void *x, GrB_Index i, GrB_Index j,
                                         const void *y);
typedef void (*GxB_index_binary_function)(void *z, const void *x, GrB_Index ix, GrB_Index jx,
                                          const void *y, GrB_Index iy, GrB_Index jy,
                                          const void *theta);

/* With no text to compile, calls that use these run on the CPU. */
GrB_Info GrB_Type_new(GrB_Type *type, size_t size);
GrB_Info GrB_UnaryOp_new(GrB_UnaryOp *op, GxB_unary_function function, GrB_Type ztype,
                         GrB_Type xtype);
GrB_Info GrB_BinaryOp_new(GrB_BinaryOp *op, GxB_binary_function function, GrB_Type ztype,
                          GrB_Type xtype, GrB_Type ytype);
GrB_Info GrB_IndexUnaryOp_new(GrB_IndexUnaryOp *op, GxB_index_unary_function function,
                              GrB_Type ztype, GrB_Type xtype, GrB_Type ytype);

/* `text` is the C definition of the type or function called `name`. Given both, the size may be 0
 * and the function NULL. */
GrB_Info GxB_Type_new(GrB_Type *type, size_t size, const char *name, const char *text);
GrB_Info GxB_UnaryOp_new(GrB_UnaryOp *op, GxB_unary_function function, GrB_Type ztype,
                         GrB_Type xtype, const char *name, const char *text);
GrB_Info GxB_BinaryOp_new(GrB_BinaryOp *op, GxB_binary_function function, GrB_Type ztype,
                          GrB_Type xtype, GrB_Type ytype, const char *name, const char *text);
GrB_Info GxB_IndexUnaryOp_new(GrB_IndexUnaryOp *op, GxB_index_unary_function function,
                              GrB_Type ztype, GrB_Type xtype, GrB_Type ytype, const char *name,
                              const char *text);
GrB_Info GxB_IndexBinaryOp_new(GxB_IndexBinaryOp *op, GxB_index_binary_function function,
                               GrB_Type ztype, GrB_Type xtype, GrB_Type ytype, GrB_Type theta_type,
                               const char *name, const char *text);

/* The binary operator that calls `index_op` with a copy of theta. */
GrB_Info GxB_BinaryOp_new_IndexOp(GrB_BinaryOp *op, GxB_IndexBinaryOp index_op, GrB_Scalar theta);

/* A sum that reaches the terminal value stays there, so it may stop early. */
#define GB_DECLARE_MONOID_NEW(NAME, T)                                                       \
    GrB_Info GB_TYPED(Monoid_new, NAME)(GrB_Monoid * monoid, GrB_BinaryOp op, T identity);   \
    GrB_Info GxB_Monoid_terminal_new_##NAME(GrB_Monoid *monoid, GrB_BinaryOp op, T identity, \
                                            T terminal);
GB_FOR_EACH_TYPE(GB_DECLARE_MONOID_NEW)
GrB_Info GrB_Monoid_new_UDT(GrB_Monoid *monoid, GrB_BinaryOp op, void *identity);
GrB_Info GxB_Monoid_terminal_new_UDT(GrB_Monoid *monoid, GrB_BinaryOp op, void *identity,
                                     void *terminal);

GrB_Info GrB_Semiring_new(GrB_Semiring *semiring, GrB_Monoid add, GrB_BinaryOp multiply);

#ifdef GB_HAS_GENERIC
#define GrB_Monoid_new(monoid, op, identity) \
    _Generic((identity), GB_BY_VALUE(Monoid_new))(monoid, op, identity)
#define GxB_Monoid_terminal_new(monoid, op, identity, terminal) \
    _Generic((identity), GB_BY_VALUE_GxB(Monoid_terminal_new))(monoid, op, identity, terminal)
#endif

#ifdef __cplusplus
}
#endif

#endif
