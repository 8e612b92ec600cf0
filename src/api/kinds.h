/* The handle kind of each name in GB_FOR_EACH_HANDLE, for entry points that all handles have. */
#ifndef API_KINDS_H
#define API_KINDS_H

#include "base/handle.h"

#define KIND_Type HANDLE_TYPE
#define KIND_UnaryOp HANDLE_UNARY_OP
#define KIND_BinaryOp HANDLE_BINARY_OP
#define KIND_IndexUnaryOp HANDLE_INDEX_UNARY_OP
#define KIND_IndexBinaryOp HANDLE_INDEX_BINARY_OP
#define KIND_Monoid HANDLE_MONOID
#define KIND_Semiring HANDLE_SEMIRING
#define KIND_Descriptor HANDLE_DESCRIPTOR
#define KIND_Scalar HANDLE_OBJECT
#define KIND_Vector HANDLE_OBJECT
#define KIND_Matrix HANDLE_OBJECT
#define KIND_Context HANDLE_CONTEXT
#define KIND_SelectOp HANDLE_SELECT_OP

#endif
