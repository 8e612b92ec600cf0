/* A matrix as operations see it: a plain value, always by rows, whose buffers belong to a job or to
 * an object. Functions return new matrices and never change their arguments; a result shares with
 * them whatever it can. After a job has failed they return matrices with no buffers. */
#ifndef MATRIX_MATRIX_H
#define MATRIX_MATRIX_H

#include "launch/shape.h"
#include "runtime/job.h"

/* allocate.c: new matrices. Only the first three have their buffers filled. */

/* Neither may be more than 2^60. */
GrB_Info check_dimensions(GrB_Index height, GrB_Index width);

struct matrix matrix_empty(struct job *job, struct matrix shape);

/* Full, 1 x 1 and iso, with a copy of the value. */
struct matrix matrix_of_value(struct job *job, const struct type *type, const void *value);

/* A pattern of one row, with a slot for each of A's stored rows, in the column of that number. */
struct matrix matrix_row_list(struct job *job, const struct matrix *a);

/* Of the shape's type and iso flag. A sparse matrix gets `rows` and `row_count` from `like`. */
struct matrix matrix_new_dense(struct job *job, struct matrix shape, enum format format);
struct matrix matrix_new_sparse(struct job *job, struct matrix shape, const struct matrix *like);

/* Gives a sparse matrix its columns and, unless it is iso or a pattern, its values. */
void matrix_allocate_entries(struct job *job, struct matrix *c, int64_t entries);

/* A's pattern, with room for values of a type. */
struct matrix matrix_with_new_values(struct job *job, const struct matrix *a,
                                     const struct type *type);

/* job_leave, keeping a matrix. */
struct matrix matrix_leave(struct job *job, size_t scope, struct matrix kept);

void matrix_retain(const struct matrix *a);
void matrix_release(struct matrix *a);
bool matrix_is_lost(const struct matrix *a); /* with a retired GPU */

/* format.c */

int64_t matrix_count(struct job *job, const struct matrix *a);

struct row_census {
    int64_t filled;
    int64_t longest;
};

/* Of a sparse matrix. It is remembered. */
struct row_census matrix_row_census(struct job *job, const struct matrix *a);

/* Its two halves, for a caller that fetches the totals of common/structure/format.h with others. */
void launch_census(struct job *job, const struct step *step, const struct matrix *a, int64_t count,
                   int64_t *totals);
void note_census(const struct matrix *a, const int64_t *totals);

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

/* A as an operator's input: its pattern if that is not read, and else cast if that takes no kernel.
 * Either way, fewer kernels are needed. */
struct matrix matrix_as_input(struct job *job, const struct matrix *a, const struct type *type,
                              bool is_read);

/* The same matrix with a value in every slot. */
struct matrix matrix_expand_iso(struct job *job, const struct matrix *a);

/* Whether both are iso with the same bytes. It says no rather than wait for the device. */
bool matrix_same_iso(const struct matrix *a, const struct matrix *b);

/* sums.c */

/* A 1 x 1 bitmap: the sum of A's entries, or no entry if A has none. */
struct matrix matrix_reduce(struct job *job, const struct matrix *a, const struct monoid *add);

/* The same sum in the caller's memory. False if A has no entries, or the job fails. */
bool matrix_sum_into(struct job *job, void *sum, const struct matrix *a, const struct monoid *add);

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

/* A full matrix of A's type, with the value wherever A has no entry. */
struct matrix matrix_filled(struct job *job, const struct matrix *a, const struct type *type,
                            const void *value);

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

/* unjumble.c: sparse A with its rows in order. Of entries at one position, the last stays. */

struct matrix matrix_unjumbled(struct job *job, const struct matrix *a);

/* build_owned.c: the build on the host, in arrays that are given up to it. */

enum { NO_AXIS = -1 };

/* The arrays come from memory_new. Each one that is taken or freed becomes NULL. */
struct owned_tuples {
    const struct type *type;
    int64_t height;
    int64_t width;
    int64_t count;
    bool wide;
    void *indices[2];  /* rows and columns, within bounds */
    void *values;      /* NULL if the type is bool and every value is true */
    int axis_in_order; /* what the next function gave, or NO_AXIS */
};

/* 0 if the tuples can be taken as they are by rows, 1 if by columns, and else NO_AXIS. Tuples in
 * order need a job on the host. If all rows, or all columns, run backwards, this turns them. */
int tuples_axis_in_order(const struct owned_tuples *tuples);

/* The matrix, or for axis 1 its transpose. Values at one position are joined as they are listed. */
struct matrix matrix_build_owned(struct job *job, struct owned_tuples *tuples, int axis,
                                 const struct op *repeats);

/* matrix_build's way to it. False, with nothing done, if the tuples do not suit it or one is out of
 * bounds. The result has the values' type. */
bool matrix_build_in_copy(struct job *job, struct matrix *c, const struct matrix *shape,
                          const struct tuples *tuples, const struct op *repeats);

/* matrix_build_owned by matrix_build, which leaves the arrays alone. Values get the operator's
 * type. */
struct matrix matrix_build_borrowed(struct job *job, const struct owned_tuples *owned, int axis,
                                    const struct op *repeats);

/* symmetry.c: on the host, for a square matrix in the sparse format. Values must have the same
 * bytes. */

bool matrix_is_symmetric(struct job *job, const struct matrix *a);

/* transpose.c */

struct matrix matrix_transpose(struct job *job, const struct matrix *a);

#endif
