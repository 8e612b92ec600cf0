#ifndef COMMON_MULTIPLY_FRONTIER_H
#define COMMON_MULTIPLY_FRONTIER_H

#include "common/operands.h"

/* A bucket should make enough offers to pay for its steps, and for its passes over the vertices
 * that wait. One that makes many times more, in many steps, is probably repeating itself. */
enum { BUCKET_LEAST_OFFERS = 1 << 12, BUCKET_PASSES = 2, BUCKET_WASTE = 8, MOST_DOUBLINGS = 40 };

/* The values within 2^doublings strides of the best one that waits. */
struct bucket {
    int64_t offers;
    int32_t steps;
    int32_t doublings;
};

GB_INLINE struct bucket next_bucket(struct bucket last, int64_t waiting)
{
    int64_t wanted = BUCKET_LEAST_OFFERS + BUCKET_PASSES * waiting;
    struct bucket next = {0, 0, last.doublings};
    if (last.steps && last.offers < wanted)
        next.doublings += last.doublings < MOST_DOUBLINGS;
    else if (last.steps > BUCKET_WASTE && last.offers > BUCKET_WASTE * wanted)
        next.doublings -= last.doublings > 0;
    return next;
}

struct compare_arguments {
    bool keeps_within; /* else it keeps gains */
};

extern const struct step compare_offers;

/* The rest is for cuda/multiply/frontier.cu. */

enum { FRONTIER_ACCUMULATES }; /* its constant */
enum { FRONTIER_THREADS = 1024, PIECE_ROUNDS = 8 };

/* One word counts the blocks that have ended a phase, and what they have listed, so that the load
 * which ends a barrier brings all that a masked step needs. Entries are counted in lots. */
enum { ARRIVAL_BITS = 8, PIECE_COUNT_BITS = 28, LOT_COUNT_BITS = 28, LOT_ENTRIES = 64 };

enum frontier_phase {
    PHASE_CLEAR,
    PHASE_COPY,
    PHASE_SEED,
    PHASE_CHOOSE,
    PHASE_PUSH,
    PHASE_PULL,
    PHASE_FINISH,
    PHASE_DONE
};

/* Some of the entries in a row of the frontier: at most PIECE_ROUNDS for each lane of a team. */
struct __attribute__((aligned(16))) frontier_piece {
    int64_t begin;
    int32_t length;
    int32_t row;
};

/* What a phase adds up, over all blocks. */
struct frontier_tally {
    uint64_t counts; /* from the low bits: arrivals, pieces and lots */
    uint64_t piled;
    uint64_t best; /* of the values left in the pile */
};

/* Every block keeps its own copy, and they all agree. The host holds it between launches. */
struct frontier_progress {
    int32_t phase;
    uint32_t barriers;
    int32_t step;        /* those that are done */
    int32_t small_steps; /* in a row */
    bool is_narrow;      /* a few blocks run it, for their barrier is quicker */
    bool has_horizon;
    bool is_bucket_open;
    uint8_t list; /* which of the two is in use */
    uint8_t pile;
    int64_t pieces;
    int64_t entries;
    int64_t unseen_entries;
    int64_t waiting;
    uint64_t horizon;
    struct bucket bucket;
};

struct frontier_arguments {
    struct view old_values;
    struct view old_steps;
    uint32_t *stamps;
    struct frontier_piece *lists[2];
    void *piece_values;
    int32_t *piles[2];
    struct frontier_tally *tallies; /* three, which the phases take in turn; zeros at first */

    /* B's transpose, which has its layout; or NULL. */
    int64_t *pulled_starts;
    void *pulled_columns;
    void *pulled_values;

    int64_t *steps; /* or NULL */
    uint8_t *steps_present;
    uint8_t *unfinished; /* or NULL, if none can be left */
    int64_t first_step;
    int32_t most_steps;
    int32_t team_bits; /* of the lanes for a piece */
    uint64_t limit;
    uint64_t stride;
    bool has_limit;
    bool has_stride;

    struct frontier_progress progress;
    struct frontier_progress *posted_progress; /* in the mailbox */
    int32_t *posted;
};

#endif
