/* One call of an operation, as api/ hands it over once the arguments are checked:
 *
 *     output<mask, replace> = accum(output, T)
 *
 * Each operation computes T in the orientation in which the output is stored, and ends in the one
 * shared write-back. */
#ifndef OPS_CALL_H
#define OPS_CALL_H

#include "ops/indices.h"

/* The comments name the fields of a call that each uses, and the type of its `details`. */
enum operation {
    OP_ADD,             /* T = the union of a and b, with op where both have an entry */
    OP_UNION,           /* with op everywhere; two of struct scalar, for what a and b lack */
    OP_INTERSECT,       /* T = op(a, b) where both have an entry */
    OP_COPY,            /* T = a; a transpose that this makes is never cached */
    OP_APPLY,           /* T = op(a), op(a, scalar) or op(scalar, a); struct binding */
    OP_SELECT,          /* T = a's entries for which the index-unary op holds; the same */
    OP_EXTRACT,         /* T = a(lists) */
    OP_ASSIGN,          /* output(lists) = accum(output(lists), a); struct assignment */
    OP_KRONECKER,       /* T has the block op(a(i, j), b) for each entry of a */
    OP_DIAGONAL_MATRIX, /* for both, an int64_t: the diagonal's column less its row */
    OP_DIAGONAL_VECTOR,
    OP_RESIZE,       /* the output, which is a, takes a struct new_shape */
    OP_RESHAPE,      /* the same, of a's area, which fits 64 bits; the output need not be a */
    OP_CONCATENATE,  /* T = finished tiles, side by side; struct tiles */
    OP_SORT,         /* a's rows by op; struct sorting */
    OP_TOP,          /* T = the entries that come first by op in each line of a; struct top */
    OP_EXTREMES,     /* T(i) = the column of the least value in row i; a bool: the greatest */
    OP_SUM,          /* T = the 1 x 1 sum of a's entries by add; no entry if a has none */
    OP_SUM_TO_VALUE, /* that sum, or else the identity, with no output; struct value_place */
    OP_ROW_SUMS,     /* T(i) = the sum of row i of a by add */
    OP_MULTIPLY,     /* T = a * b over (add, op) */
    OP_MULTIPLY_TRANSPOSED, /* T = (a * b)', since a vector is a column */
    OP_FULL_PRODUCT,        /* T = a * b, and add's identity where that has no entry */
    OP_SUMMED_PRODUCT,      /* the sum of what the mask allows of a * b, by a struct monoid */
    OP_COMPARE, /* for vectors, by add: see common/structure/offers.c; a bool: b is a scalar, a
                   bound */
    OPERATIONS
};

struct call {
    const char *name;
    struct object *output;
    struct operand mask; /* its object is NULL when there is none */
    bool mask_structural;
    bool mask_complemented;
    bool replace;
    bool is_small_update; /* run_call sets these two; see small_updates.h */
    enum operation kind;
    const struct op *accum;

    struct operand a;
    struct operand b;
    const struct op *op;
    const struct monoid *add;
    const struct index_lists *lists;
    const void *details; /* whatever else one operation needs */
};

/* The one route: defers the call, or else finishes its objects, places it and performs it. */
GrB_Info run_call(enum operation kind, struct call *call);

/* What an operation's body is given. */
struct computation {
    struct job *job;
    const struct call *call;
    bool turned;             /* the output is stored by column, so T is computed transposed */
    const struct mask *mask; /* turned likewise, or NULL */
    bool mask_applied;       /* the body sets this if T has only entries that the mask allows */
};

/* An operand of the call by rows, turned as the output is. */
struct matrix rows_like_output(const struct computation *computation, struct operand operand);

/* The call's operator, told about that turn. */
struct turned_op op_like_output(const struct computation *computation);

/* write_back.c */

struct write {
    const struct mask *mask; /* or NULL */
    bool mask_applied;
    bool replace;
    struct turned_op accum;
    bool is_small_update;
    bool masks_itself; /* the mask is the output, and does not just share its pattern */
};

/* C<mask, replace> = accum(C, T) as a new matrix of C's type. */
struct matrix matrix_written(struct job *job, const struct matrix *c, const struct matrix *t,
                             struct write write);

/* Whether small updates would in time make a sparse object a bitmap, as the next function may. */
bool will_earn_bitmap(const struct object *output);

/* The next, where the output has an entry wherever T has, as when a matrix is assembled again. If
 * that is not so, it does nothing and returns false. */
bool overwrite_in_place(struct job *job, struct object *output, const struct matrix *t,
                        struct turned_op accum);

/* Writes T's entries through the accumulator, and keeps all others. The last thing that a call
 * does.
 */
void merge_into_sparse(struct job *job, struct object *output, const struct matrix *t,
                       struct turned_op accum);

/* matrix_written, into an object, in place where that is cheaper. The last thing that a call does.
 */
void write_back(struct job *job, struct object *output, const struct matrix *t, struct write write);

#endif
