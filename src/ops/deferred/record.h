/* A record is a deferred call, which owns all that it needs, or else a finished matrix that such a
 * call reads. Records never change their meaning, so the program may overwrite or free the objects
 * and operators that they came from. */
#ifndef OPS_DEFERRED_RECORD_H
#define OPS_DEFERRED_RECORD_H

#include "ops/table.h"

/* B is the scalar of an apply, A that of an assign, and C what the output held before. */
enum { INPUT_A, INPUT_B, INPUT_MASK, INPUT_C, INPUTS };

/* Calls that one thread may have waiting, which is also the longest chain. */
enum { MOST_PENDING = 8 };

struct record {
    int references;
    struct object *owner; /* whose producer it is, or NULL */

    /* Until it is done, this is only foretold, and has no buffers but a sparse pattern. */
    struct matrix result;
    bool is_done;

    /* Until it is done. All its operands are stored in the output's orientation. */
    struct call call; /* with no objects, lists or details */
    struct record *inputs[INPUTS];
    bool scalar_is_first;
    struct format_policy policy;

    bool is_scratch;    /* the owner's last result was used in a chain and never again */
    bool was_evaluated; /* in a chain, which may not have stored it */
    bool was_reused;    /* after that */
    bool is_running;    /* only a forked child can find this set */
};

/* One thread's deferred calls, in order. Records refer only to others of their sequence, and its
 * lock covers them all. */
struct sequence {
    struct work_lock lock;
    struct record *pending[MOST_PENDING];
    _Atomic int count;
};

enum { SEQUENCES = 64 }; /* further threads share them */
extern struct sequence sequences[SEQUENCES];

/* record.c. All but the first need the sequence's lock. */

struct sequence *own_sequence(void);

/* Each retains what it is given, and returns NULL if memory runs out. */
struct record *record_of_matrix(struct sequence *sequence, const struct matrix *a);
struct record *record_of_call(struct sequence *sequence, const struct record *model);

/* It accepts NULL. */
void record_release(struct sequence *sequence, struct record *record);

/* Retains the result, and lets go of the inputs. */
void record_complete(struct sequence *sequence, struct record *record, const struct matrix *result);

/* foretell.c */

/* Whether the call is of a kind that can be deferred, going by all but its operands' contents. */
bool call_can_wait(const struct call *call);

/* The format that the call would give its output if it were run now. False if that depends on the
 * values, or if the result might be iso. Inputs that the call lacks are NULL. */
bool foretell_result(struct matrix *result, const struct call *call,
                     const struct matrix *const inputs[INPUTS]);

/* force.c */

/* Makes the record done. With a `sum`, which is a call on the record's result, it performs that
 * instead, and the record may stay pending. */
GrB_Info force_record(struct sequence *sequence, struct record *target, const struct call *sum);
GrB_Info force_sequence(struct sequence *sequence);

/* fuse.c */

/* Pending records, each after those that it reads. */
struct steps {
    struct sequence *sequence;
    struct record *records[MOST_PENDING];
    int count;
    struct record *target;
    const struct monoid *add; /* sums the target, or is NULL */
    bool is_for_host;         /* that sum */
};

/* Runs them as one kernel, unless that is not ready. With a monoid, it gives a list to be summed.
 */
bool run_fused(struct job *job, const struct steps *steps, struct matrix *sums);

#endif
