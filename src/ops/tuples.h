/* Filling an object from lists of entries, and listing its entries. */
#ifndef OPS_TUPLES_H
#define OPS_TUPLES_H

#include "object/object.h"

/* A user's arrays. A vector has no `columns`. */
struct host_tuples {
    GrB_Index *rows;
    GrB_Index *columns;
    void *values;
    const struct type *type;
    int64_t count;
};

struct build {
    const char *name;
    struct object *output; /* empty */
    const struct op *dup;  /* sums the tuples at one position; with none, the last stays */
    bool must_be_distinct;
};

/* The arrays are only read. With a scalar, that is every value. */
GrB_Info op_build(const struct build *build, const struct host_tuples *lists,
                  struct object *scalar);

/* Fills whichever arrays are not NULL, in the stored order, from a finished object. */
GrB_Info op_extract_tuples(const char *name, const struct host_tuples *lists,
                           struct object *object);

enum { ROW_LIST, COLUMN_LIST, VALUE_LIST, TUPLE_LISTS };

/* Lists held in vectors. Any may be NULL. */
struct vector_tuples {
    struct object *vectors[TUPLE_LISTS];
    bool by_indices[TUPLE_LISTS]; /* the list is the vector's indices, not its values */
    int64_t count;
};

/* The vectors are finished, and have `count` entries each. */
GrB_Info op_build_from_vectors(const struct build *build, const struct vector_tuples *lists,
                               struct object *scalar);

/* Each vector takes the type and the length of its list. */
GrB_Info op_extract_into_vectors(const char *name, const struct vector_tuples *lists,
                                 struct object *object);

#endif
