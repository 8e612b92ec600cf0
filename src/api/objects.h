/* What the entry points of scalars, vectors and matrices share. */
#ifndef API_OBJECTS_H
#define API_OBJECTS_H

#include "GraphBLAS.h"

#include "api/entry.h"

/* How many indices an entry has. */
enum rank { RANK_SCALAR, RANK_VECTOR, RANK_MATRIX };

/* The type of a typed variant's values. It is NULL for _UDT, which means the object's own type. */
#define C_TYPE(NAME) (TYPE_##NAME == TYPE_USER ? NULL : built_in_types + TYPE_##NAME)
#define TYPE_UDT TYPE_USER

/* A live object that may pass for that rank: a matrix is a vector if it has one column. */
GrB_Info check_object(const void *object, enum rank rank, const char *what);

/* The same, for a call that also supports a distributed matrix. */
GrB_Info check_any_object(const void *object, enum rank rank, const char *what);

/* Resolves a C_TYPE against the type that its values are cast to or from. */
GrB_Info check_c_type(const struct type **c_type, const struct type *other, const char *what);

/* Makes a value, or nothing for NULL, the contents of a checked scalar. */
GrB_Info scalar_store(struct object *scalar, const struct type *type, const void *value);

/* A checked scalar's value in a type that it can be cast to. GrB_EMPTY_OBJECT if it has none. */
GrB_Info scalar_load(void *value, const struct type *type, struct object *scalar);

#endif
