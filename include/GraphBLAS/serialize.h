/* A matrix or vector as one blob of bytes, in the format that SuiteSparse reads and writes. */
#ifndef GRAPHBLAS_SERIALIZE_H
#define GRAPHBLAS_SERIALIZE_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Into the caller's memory. *size is the room there, and becomes the blob's size; serializeSize
 * gives a room that is sure to be enough. */
GrB_Info GrB_Matrix_serializeSize(GrB_Index *size, GrB_Matrix A);
GrB_Info GrB_Matrix_serialize(void *blob, GrB_Index *size, GrB_Matrix A);

/* Into memory from the allocator given to GxB_init, by the descriptor's GxB_COMPRESSION. */
GrB_Info GxB_Matrix_serialize(void **blob, GrB_Index *size, GrB_Matrix A, GrB_Descriptor desc);
GrB_Info GxB_Vector_serialize(void **blob, GrB_Index *size, GrB_Vector u, GrB_Descriptor desc);

/* `type` may be NULL if the blob's is built in. A damaged blob gives GrB_INVALID_OBJECT. */
GrB_Info GrB_Matrix_deserialize(GrB_Matrix *C, GrB_Type type, const void *blob, GrB_Index size);
GrB_Info GxB_Matrix_deserialize(GrB_Matrix *C, GrB_Type type, const void *blob, GrB_Index size,
                                GrB_Descriptor desc);
GrB_Info GxB_Vector_deserialize(GrB_Vector *w, GrB_Type type, const void *blob, GrB_Index size,
                                GrB_Descriptor desc);

/* The C name of the blob's type, into room for GxB_MAX_NAME_LEN characters. */
GrB_Info GxB_deserialize_type_name(char *name, const void *blob, GrB_Index size);

/* The properties of the matrix in a blob, without unpacking it. No field has a _VOID form. */
GrB_Info GxB_Serialized_get_Scalar(const void *blob, GrB_Scalar value, int field, size_t size);
GrB_Info GxB_Serialized_get_String(const void *blob, char *value, int field, size_t size);
GrB_Info GxB_Serialized_get_INT32(const void *blob, int32_t *value, int field, size_t size);
GrB_Info GxB_Serialized_get_SIZE(const void *blob, size_t *value, int field, size_t size);
GrB_Info GxB_Serialized_get_VOID(const void *blob, void *value, int field, size_t size);

#ifdef __cplusplus
}
#endif

#endif
