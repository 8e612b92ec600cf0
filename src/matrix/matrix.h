/* A matrix as operations see it: a plain value, always by rows, whose buffers belong to a job or to
 * an object. Functions return new matrices and never change their arguments; a result shares with
 * them whatever it can. After a job has failed they return matrices with no buffers. */
#ifndef MATRIX_MATRIX_H
#define MATRIX_MATRIX_H

#include "algebra/algebra.h"
#include "base/sizes.h"
#include "runtime/job.h"

/* The values are those of GxB_HYPERSPARSE and the rest. */
enum format { HYPERSPARSE = 1, SPARSE = 2, BITMAP = 4, FULL = 8 };

struct matrix {
    const struct type *type; /* NULL for a pattern, whose values no kernel reads */
    enum format format;
    bool iso;  /* `values` holds one value, which every entry has */
    bool wide; /* `columns` has 64 bits, not 32 */
    int64_t height;
    int64_t width;
    int64_t row_count; /* stored rows: the height, unless hypersparse */
    int64_t slots;     /* entries if sparse, else height * width, saturated */
    int64_t entries;   /* UNKNOWN for a bitmap that has not been counted */
    union {
        struct {
            struct buffer *starts;  /* int64_t[row_count + 1]; sparse and hypersparse */
            struct buffer *rows;    /* int64_t[row_count], rising; hypersparse. Some may be empty */
            struct buffer *columns; /* [slots], rising within a row; sparse and hypersparse */
            struct buffer *present; /* uint8_t[slots], 0 or 1; bitmap */
            struct buffer *values;  /* [slots] or [1] */
        };
        struct buffer *buffers[5];
    };
};

/* A structural mask is a pattern. A NULL `const struct mask *` allows everything. */
struct mask {
    struct matrix matrix;
    bool complemented;
};

/* The operator of an element-wise step or a product, and how a plan has turned its operands. */
struct turned_op {
    const struct op *op; /* or NULL */
    bool swap_operands;  /* the kernel's A is the operator's y */
    bool swap_indices;   /* the kernel's rows are the user's columns */
};

static inline bool op_reads_a(struct turned_op op)
{
    return op.swap_operands ? op.op->reads_y : op.op->reads_x;
}

static inline bool op_reads_b(struct turned_op op)
{
    return op.swap_operands ? op.op->reads_x : op.op->reads_y;
}

static inline bool matrix_is_dense(const struct matrix *a)
{
    return a->format == BITMAP || a->format == FULL;
}

static inline int64_t matrix_area(const struct matrix *a)
{
    return saturating_product(a->height, a->width);
}

/* shape.c: new matrices, with buffers that are not yet filled. */

bool needs_wide_columns(int64_t width);

/* Only the type, height and width. */
struct matrix matrix_shape(const struct type *type, int64_t height, int64_t width);

/* The same with A's type, and its value if it is iso. */
struct matrix matrix_shape_like(const struct matrix *a, int64_t height, int64_t width);
struct matrix matrix_empty(struct job *job, struct matrix shape);

/* Of the shape's type and iso flag. A sparse matrix gets `rows` and `row_count` from `like`. */
struct matrix matrix_new_dense(struct job *job, struct matrix shape, enum format format);
struct matrix matrix_new_sparse(struct job *job, struct matrix shape, const struct matrix *like);

/* Gives a sparse matrix its columns and, unless it is iso or a pattern, its values. */
void matrix_allocate_entries(struct job *job, struct matrix *c, int64_t entries);

/* A's pattern, with room for values of a type. */
struct matrix matrix_with_new_values(struct job *job, const struct matrix *a,
                                     const struct type *type);

/* A's pattern, with every entry the first value of `scalar`, which must be iso or of one slot. */
struct matrix matrix_with_value(const struct matrix *a, const struct matrix *scalar);

/* A pattern with the values of a matrix that has as many slots. */
struct matrix matrix_with_values_of(const struct matrix *pattern, const struct matrix *values);

struct matrix matrix_pattern(const struct matrix *a);
/* The same without its columns, so that those need not travel. */
struct matrix matrix_row_starts(const struct matrix *a);
/* A pattern with every position. It has no buffers. */
struct matrix matrix_everywhere(int64_t height, int64_t width);

/* A full 1 x 1 matrix: a copy of a value, and the one value of an iso matrix. */
struct matrix matrix_of_value(struct job *job, const struct type *type, const void *value);
struct matrix matrix_iso_value(const struct matrix *a);

/* A full 1 x count matrix around a buffer of values. */
struct matrix matrix_of_list(const struct type *type, struct buffer *values, int64_t count);

/* A's values, slot by slot, as a full row. */
struct matrix matrix_value_list(const struct matrix *a);
/* A pattern of one row, with a slot for each of A's stored rows, in the column of that number. */
struct matrix matrix_row_list(struct job *job, const struct matrix *a);

/* job_leave, keeping a matrix. */
struct matrix matrix_leave(struct job *job, size_t scope, struct matrix kept);

void matrix_retain(const struct matrix *a);
void matrix_release(struct matrix *a);

/* format.c */

int64_t matrix_count(struct job *job, const struct matrix *a);

struct row_census {
    int64_t filled;
    int64_t longest;
};

/* Of a sparse matrix. It is remembered. */
struct row_census matrix_row_census(struct job *job, const struct matrix *a);

/* What is known of a sparse matrix's filled rows without a census. */
int64_t matrix_filled_rows_at_least(const struct matrix *a);

/* FULL needs every entry to be there. HYPERSPARSE drops the empty rows. */
struct matrix matrix_as(struct job *job, const struct matrix *a, enum format format);

/* Sparse or hypersparse, and bitmap or full: A itself if it is already. */
struct matrix matrix_as_sparse(struct job *job, const struct matrix *a);
struct matrix matrix_as_dense(struct job *job, const struct matrix *a);

/* Hypersparse A, stored on the rows of `like`, which include all of A's. */
struct matrix matrix_on_rows_of(struct job *job, const struct matrix *a, const struct matrix *like);

/* Copies the value of A(i, j) to the host. False if there is no such entry. */
bool matrix_fetch_entry(struct job *job, void *value, const struct matrix *a, int64_t i, int64_t j);

/* values.c */

/* op(A, scalar) for each entry. `scalar` is 1 x 1, or NULL for a unary operator. */
struct matrix matrix_apply(struct job *job, const struct matrix *a, struct turned_op op,
                           const struct matrix *scalar);
struct matrix matrix_cast(struct job *job, const struct matrix *a, const struct type *type);

/* The same matrix with a value in every slot. */
struct matrix matrix_expand_iso(struct job *job, const struct matrix *a);

/* Whether both are iso with the same bytes. It says no rather than wait for the device. */
bool matrix_same_iso(const struct matrix *a, const struct matrix *b);

/* A 1 x 1 bitmap or full matrix: the sum of A's entries, or no entry if A has none. */
struct matrix matrix_reduce(struct job *job, const struct matrix *a, const struct monoid *add);

/* filter.c: the results are sparse or hypersparse, unless they are A itself. */

/* Marks on positions 0 .. count - 1, in a job's buffers. See jit_templates/common/marks.h. */
struct marking {
    struct buffer *words;
    struct buffer *ranks;
    int64_t count;
    struct marks marks; /* their addresses */
};

struct marking marking_new(struct job *job, int64_t count);

/* Once the words are written: ranks them, and the second also returns how many marks there are. */
void marking_rank(struct job *job, const struct marking *marking);
int64_t marking_total(struct job *job, const struct marking *marking);

/* The entries whose slots are marked. It ranks the marking. */
struct matrix matrix_compact(struct job *job, const struct matrix *a, const struct marking *kept);

struct matrix matrix_masked(struct job *job, const struct matrix *a, const struct mask *mask);
struct matrix matrix_select(struct job *job, const struct matrix *a, struct turned_op op,
                            const struct matrix *scalar);

/* The one exception: of a dense A, a bitmap that shares its values. */
struct matrix matrix_select_as_bitmap(struct job *job, const struct matrix *a, struct turned_op op,
                                      const struct matrix *scalar);

/* union.c */

/* Entries of A or B, cast to `type`. Where both have one: op(A, B), or B if there is no operator.
 */
struct matrix matrix_union(struct job *job, const struct matrix *a, const struct matrix *b,
                           struct turned_op op, const struct type *type);

/* op(A, B) at the entries of either, with a 1 x 1 filler for the one that has none. A and B are
 * sparse and not empty, and the operator reads both values and no positions. */
struct matrix matrix_filled_union(struct job *job, const struct matrix *a, const struct matrix *b,
                                  const struct op *op, const struct matrix fillers[2]);

/* build.c */

struct tuples {
    struct buffer *rows;    /* NULL: all in row 0 */
    struct buffer *columns; /* NULL: all in column 0 */
    bool wide;              /* both have 64 bits, not 32 */
    struct matrix values;   /* a full row with a slot for each tuple; it may be iso or a pattern */
};

/* Tuples at one position are summed in order; with no monoid the last stays. Fails with
 * GrB_INDEX_OUT_OF_BOUNDS. The result is hypersparse, and of the shape's type. */
struct matrix matrix_build(struct job *job, struct matrix shape, const struct tuples *tuples,
                           const struct monoid *add);

/* In row-major order, with 64-bit indices. */
struct tuples matrix_tuples(struct job *job, const struct matrix *a);

/* transpose.c */

struct matrix matrix_transpose(struct job *job, const struct matrix *a);

#endif
