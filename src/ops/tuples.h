/* Filling an object from lists of entries, and listing its entries. */
#ifndef OPS_TUPLES_H
#define OPS_TUPLES_H

#include "matrix/object.h"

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

/* The last step of any build: `tuples` has the user's rows and columns. */
void build_into_output(struct job *job, const struct build *build, struct tuples tuples);

/* Fills whichever arrays are not NULL, in the stored order, from a finished object. */
GrB_Info op_extract_tuples(const char *name, const struct host_tuples *lists,
                           struct object *object);

#endif
