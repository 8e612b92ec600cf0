/* Drawing random calls. A subject and a seed fix a call, on a given path. Values are chosen so that
 * sums are exact in any order. */
#ifndef ORACLE_DRAW_H
#define ORACLE_DRAW_H

#include "call.h"

/* From this seed on, calls are large enough to be compiled for their formats and to use threads. */
enum { FIRST_LARGE_SEED = 1000000 };

typedef struct call *drawer(int subject, uint64_t seed);

struct call *draw_multiply(int strategy, uint64_t seed);
struct call *draw_operation(int operation, uint64_t seed);

/* The rest is for those two. */

enum scale { TINY, SMALL, MEDIUM, LARGE };

enum palette {
    MODEST,  /* from -4 to 4, with halves where the type has them */
    EXTREME, /* those, and sometimes a bound, an infinity or a NaN */
    POWERS,  /* of two, which divide exactly */
    UNITS,   /* whose products never grow */
    MASKING  /* zeros of both signs, and values that are true in few of their bits */
};

enum spread {
    COMPACT,
    WIDE, /* long axes pass 2^18 */
    VAST  /* any axis may pass 2^31, 2^32 or more, or be 2^60 */
};

struct draw {
    struct random *random;
    struct call *call;
    int number; /* among the seeds of its scale */
    enum scale scale;
    enum spread spread;
    enum palette palette;
    bool may_alias;
    int rungs; /* how many of the ladder's lengths are in use */
};

/* Entries use `used` of an axis's indices, which are scattered over its size. */
struct axis {
    int64_t size, used;
};

/* From MEDIUM on, a matrix of RUNGS by LONG has a line of each length on a ladder: around every
 * power of two that a warp, a tile or a slice might have. */
enum reach { ONE, FEW, RUNGS, LONG };

struct wish {
    enum kind kind;
    enum type type;
    struct axis rows, columns;
    bool transposed;          /* the call will transpose it to get that shape */
    int formats;              /* those it may have, or 0 for any */
    bool down_columns;        /* if both axes are long, its long lines are columns */
    bool substantial;         /* it must not be empty, or nearly so */
    const struct model *near; /* it shares some of this one's positions */
};

/* draw.c */

struct draw draw_begin(int subject, uint64_t seed);
struct axis draw_axis(struct draw *draw, enum reach reach);
int64_t axis_index(struct axis axis, int64_t k);
struct value draw_value(struct draw *draw, enum type type);

/* Gives the call a new operand or, sometimes, one that it has already. */
struct operand *draw_operand(struct draw *draw, enum role role, struct wish wish);

/* Draws a mask and its flags, and replace. */
void draw_mask(struct draw *draw, struct wish wish);

/* draw_indices.c */

/* At most `most` indices, in any form. */
struct selection draw_selection(struct draw *draw, struct axis axis, int64_t most, bool repeats);
struct selection single_index(struct draw *draw, struct axis axis);

/* The axis of the submatrix that a selection makes. */
struct axis selected_axis(struct selection selection, struct axis whole);

/* draw_algebra.c */

/* Operators and types. Where each choice costs a compile, they come from short tables of these. */
struct algebra {
    const char *add, *op;
    enum type type; /* of the operator, or else of the monoid */
    enum type a, b, c;
    const char *accum; /* used in half the calls */
    enum type accum_type;
};

bool compiles_must_be_few(void);

/* Whether this call may have any algebra, and not only a table's. */
bool draws_freely(struct draw *draw);

enum type draw_type(struct draw *draw, int types);
struct op draw_op(struct draw *draw, enum arity arity, int traits);
struct op draw_monoid(struct draw *draw, enum type type);

/* Random types of operands and a random accumulator, to go with the call's operator and monoid. */
struct algebra draw_algebra_around(struct draw *draw, struct op add, struct op op);

/* Sets the call's operators, and a palette on which they are exact. */
void adopt_algebra(struct draw *draw, struct algebra algebra);

#endif
