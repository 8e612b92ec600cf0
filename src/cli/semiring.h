/* A semiring as the command line names it: ADD.MULTIPLY.TYPE, or a header of the user's own. */
#ifndef CLI_SEMIRING_H
#define CLI_SEMIRING_H

#include "command.h"

enum { MAX_COLUMNS = 32 };

struct named_semiring {
    GrB_Semiring semiring;
    GrB_Monoid add;
    GrB_BinaryOp multiply;
    GrB_Type type; /* of a product */

    /* Only of a header. */
    GrB_BinaryOp add_op;
    GrB_IndexUnaryOp read; /* a file's GrB_FP64 value at (i, j), as the user's type */
    GrB_BinaryOp write;    /* column y of a value, as GrB_FP64 */
    int column_count;
    char *columns; /* their names, with commas between */
};

/* Free the semiring even if these fail. */
enum status semiring_named(struct named_semiring *named, const char *name);
enum status semiring_from_header(struct named_semiring *named, const char *path);
void semiring_free(struct named_semiring *named);

#endif
