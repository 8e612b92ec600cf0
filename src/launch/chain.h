/* A chain is what one fused kernel computes at each slot: a list of values, each made of earlier
 * ones. A value has a type, and may be absent. The functions that add one return its number. */
#ifndef LAUNCH_CHAIN_H
#define LAUNCH_CHAIN_H

#include "fusion/chain.h"
#include "launch/launch.h"

enum { MOST_CHAIN_VALUES = 96, NO_VALUE = -1 };

enum chain_verb {
    CHAIN_READ,   /* a slot of a matrix */
    CHAIN_CAST,   /* x */
    CHAIN_APPLY,  /* op(x, y) where both are present, or op(x) */
    CHAIN_ELSE,   /* x where it is present, and else y */
    CHAIN_WHERE,  /* x where the mask y allows */
    CHAIN_UNLESS, /* x where it does not */
};

/* All of it is hashed, so it has no padding. */
struct chain_value {
    const struct type *type; /* NULL if only its presence counts */
    const struct op *op;
    uint8_t verb;
    int8_t x;
    int8_t y;
    int8_t array;   /* of a read: which of the arguments' values, or else */
    int8_t scalar;  /* which of their scalars */
    int8_t present; /* and which of their flags, if any */
    bool has_gaps;
    bool reads_y; /* of a mask: it is not structural */
};

struct chain {
    struct chain_value values[MOST_CHAIN_VALUES];
    int count;
    bool is_too_long; /* for one kernel; it is then of no use */

    struct chain_outputs {
        int8_t stored[CHAIN_STORES]; /* values */
        bool stores_gaps[CHAIN_STORES];
        int8_t store_count;
        int8_t summed; /* a value, or NO_VALUE */
        bool sums_gaps;
    } outputs;

    /* What the reads refer to. */
    struct chain_buffers {
        struct buffer *list[CHAIN_ARRAYS];
        size_t sizes[CHAIN_ARRAYS];
        int8_t count;
    } arrays, scalars, flags;
};

struct chain_mask {
    int value;
    bool structural;
    bool complemented;
};

/* chain.c */

void chain_begin(struct chain *chain);

/* A may be a pattern. */
int chain_read(struct chain *chain, const struct matrix *a);
int chain_cast(struct chain *chain, int x, const struct type *type);

/* Where both are present. `y` is NO_VALUE for a unary operator. */
int chain_apply(struct chain *chain, const struct op *op, int x, int y);

/* Where either is, cast to the type. With no operator they must never both be. */
int chain_union(struct chain *chain, const struct op *op, int x, int y, const struct type *type);
int chain_where(struct chain *chain, int x, struct chain_mask mask);

void chain_assume_present(struct chain *chain, int x);

/* Stores go to the arguments' places in order. `with_gaps` is for a bitmap. */
void chain_store(struct chain *chain, int x, bool with_gaps);
void chain_sum(struct chain *chain, int x, const struct monoid *add, bool with_gaps);

/* Brings all that the chain reads to the job's side. */
void chain_fill_arguments(struct job *job, struct chain_arguments *k, const struct chain *chain);

/* chain_runs.c: on the CPU, for want of a compiled kernel. It forms no sum. */

bool chain_suits_runs(const struct chain *chain);
void chain_run(struct job *job, const struct kernel *kernel, int64_t slots,
               const struct chain_arguments *k);

/* chain_source.c */

uint64_t chain_key(const struct chain *chain);
void chain_describe(struct jit_spec *spec, const struct chain *chain);

#endif
