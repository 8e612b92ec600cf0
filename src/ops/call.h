/* One call of an operation, as api/ hands it over once the arguments are checked:
 *
 *     output<mask, replace> = accum(output, T)
 *
 * Each operation computes T in the orientation in which the output is stored, and ends in the one
 * shared write-back. */
#ifndef OPS_CALL_H
#define OPS_CALL_H

#include "matrix/object.h"

struct call {
    const char *name;
    struct object *output;
    struct operand mask; /* its object is NULL when there is none */
    bool mask_structural;
    bool mask_complemented;
    bool replace;
    const struct op *accum;

    struct operand a;
    struct operand b;
    const struct op *op;
    const struct monoid *add;
    const void *details; /* whatever else one operation needs */
};

/* What an operation's body is given. */
struct computation {
    struct job *job;
    const struct call *call;
    bool turned;             /* the output is stored by column, so T is computed transposed */
    const struct mask *mask; /* turned likewise, or NULL */
    bool mask_applied;       /* the body sets this if T has only entries that the mask allows */
};

/* Returns T, of any format and type. */
typedef struct matrix compute_function(struct computation *computation);

/* Estimates a call's work, for placement. Its objects are finished by then. */
typedef int64_t work_function(const struct call *call);

/* Finishes the objects, places the call, computes T and writes it back. With no `estimate`, the
 * work is the slots of A and B. */
GrB_Info run_call(const struct call *call, compute_function *compute, work_function *estimate);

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
};

/* C<mask, replace> = accum(C, T) as a new matrix of C's type. */
struct matrix matrix_written(struct job *job, const struct matrix *c, const struct matrix *t,
                             struct write write);

/* Commits `c`, which is the sparse output with `arriving` entries merged in. If such updates keep
 * rewriting many entries for the sake of few, the output becomes a bitmap, which takes them in
 * place. */
void commit_update(struct job *job, struct object *output, const struct matrix *c,
                   int64_t arriving);

/* matrix_written, into an object, in place where that is cheaper. The last thing that a call does.
 */
void write_back(struct job *job, struct object *output, const struct matrix *t, struct write write);

#endif
