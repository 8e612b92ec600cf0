/* A matrix as the arrays that another program holds. Pack and unpack, import and export,
 * containers, blobs and device arrays all describe their data this way. */
#ifndef OBJECT_ARRAYS_H
#define OBJECT_ARRAYS_H

#include "object/object.h"

/* In the order of a matrix's buffers. The names are those of a matrix by rows. */
enum part { PART_STARTS, PART_ROWS, PART_COLUMNS, PART_PRESENT, PART_VALUES, PARTS };

struct array {
    void *memory;          /* on the side that `struct arrays` names */
    struct buffer *buffer; /* in place of `memory`, if the array is Weft's already */
    size_t bytes;          /* it may have more than the matrix needs */
    bool narrow;           /* its indices have 32 bits, not 64 */
    bool lent;             /* `memory` stays its owner's, and is only read */
    bool editable;         /* and that owner may change it between calls */
};

struct arrays {
    const struct type *type;
    enum format format;
    enum side side;
    uint64_t height; /* as the user sees it */
    uint64_t width;
    uint64_t row_count; /* the length of a hypersparse matrix's list */
    uint64_t entries;   /* on the way in, read only for a bitmap and with `starts_implied` */
    bool by_column;
    bool iso;
    bool jumbled;
    bool starts_implied; /* a sparse vector, whose starts are 0 and `entries` */
    int arena;           /* of host memory that changes owner */
    bool distrusted;     /* every index is to be checked */
    struct array parts[PARTS];
};

static inline bool format_has_part(enum format format, enum part part)
{
    static const int formats[PARTS] = {HYPERSPARSE | SPARSE, HYPERSPARSE, HYPERSPARSE | SPARSE,
                                       BITMAP, ANY_FORMAT};
    return formats[part] & (int)format;
}

/* arrays.c */

/* How many items of a part the matrix uses, and how large each is. */
int64_t part_length(const struct matrix *a, enum part part);
size_t part_item_size(const struct matrix *a, enum part part);
size_t part_bytes(const struct matrix *a, enum part part);

const char *part_name(enum part part, bool by_column);

/* A description that points at the matrix's buffers. */
struct arrays arrays_of_matrix(const struct matrix *a, bool by_column);

/* An array of indices with 32 bits in place of 64, or the reverse. */
struct array array_resized(struct job *job, struct array indices);

/* A sparse matrix with columns of the given width. A dense one stays as it is. */
struct matrix matrix_with_columns(struct job *job, const struct matrix *a, bool wide);

/* A matrix around the arrays, which it borrows. Their sizes are checked in constant time. It clears
 * `jumbled` if it has found the rows to be in order. */
struct matrix matrix_of_arrays(struct job *job, struct arrays *arrays);

/* arrays_check.c */

/* Fails the job unless every index and flag is sound. Returns whether the rows are in order.
 * `narrowed`, unless it is NULL, gets A's wide columns in 32 bits. */
bool matrix_check(struct job *job, const struct matrix *a, const struct arrays *origin,
                  struct buffer *narrowed);

/* widths.c */

enum part part_of_hint(const struct object *object, enum index_hint hint);

/* A description of the object's arrays as it holds them, or as they were lent to it. */
struct arrays object_arrays(const struct object *object, int64_t entries);

/* The width that the hints ask for, raised to 64 if 32 cannot serve; or 0 if none was set. */
int object_asked_bits(const struct object *object, enum index_hint hint);

/* The width that a container would get. A lent array keeps its own. */
int object_bits(const struct object *object, enum index_hint hint);

/* handover.c */

/* object_adopt, for a matrix that may differ from the object in every way. */
void object_become(struct job *job, struct object *object, const struct matrix *a,
                   const struct arrays *origin);

/* The object takes the arrays' type, shape and contents, and owns those that are not lent. */
GrB_Info object_take_arrays(const char *name, struct object *object, struct arrays *arrays);

/* An empty object of the arrays' type and shape. */
GrB_Info object_for_arrays(struct object **object, const struct arrays *arrays);

/* The form in which a caller wants an object. */
struct arrangement {
    const char *name; /* of the call, for the trace */
    enum side side;   /* where the caller's memory is */
    enum format format;
    bool by_column;
    int arena; /* for host arrays that become the caller's */
    bool allows_iso;
    bool allows_jumbled;
    bool allows_lent; /* an array that was lent to the object comes back itself, not as a copy */
};

typedef void arranged_body(struct job *job, struct matrix a, void *context);

/* Runs the body on the object's matrix in that form, with its entries counted. */
GrB_Info run_arranged(struct object *object, const struct arrangement *wanted, arranged_body *body,
                      void *context);

/* Empties the object into host arrays with 64-bit indices, which become the caller's. */
GrB_Info object_give_arrays(struct object *object, const struct arrangement *wanted,
                            struct arrays *arrays);

#endif
