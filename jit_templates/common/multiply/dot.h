#ifndef COMMON_MULTIPLY_DOT_H
#define COMMON_MULTIPLY_DOT_H

#include "common/operands.h"

/* Masked dot products: slot p of the bitmap list C becomes A(i, :) . B(j, :), where (i, j) is slot
 * p of the mask. A, B and the mask are sparse. The first step does the cheap pairs of rows at once,
 * and defers the rest to a queue, in which pairs that share their longer row stand together. */
struct deferred_dot {
    int64_t slot;
    uint32_t a_row; /* stored rows */
    uint32_t b_row;
};

/* A pair's steps are the length of its shorter row. */
enum { DOT_DEFERRED, DOT_DEFERRED_STEPS, DOT_LOOSE, DOT_MERGED, DOT_TOTALS };

struct dot_arguments {
    /* The plan. */
    int64_t direct_work; /* a pair is done at once if a search takes no more steps than this */
    int64_t least_group; /* the pairs that must share a row for it to be held in a table */
    int64_t held_piece;  /* the most entries that a table holds at a time */
    int64_t places;      /* of a table on the GPU: a power of two */
    int64_t held_stream; /* the longest row to stream past a table */
    int64_t merge_ratio; /* loose pairs merge if their lengths are within this, or else search */
    int64_t loose_piece; /* of a loose pair's shorter row: what one warp or task takes */

    int64_t *totals;
    int64_t *tallies;           /* by row of A and then of B: the pairs that it could be held for */
    int64_t *group_starts;      /* likewise: where those stand in the queue */
    struct deferred_dot *queue; /* the held pairs, then the loose ones */
    int64_t held;
    int64_t loose;

    int64_t *piece_starts; /* by loose pair */
    void *partials;        /* by piece */
    uint8_t *partial_exists;

    /* For dot_hash on the CPU: for each worker, words of bits and the rank of each. */
    uint64_t *bits;
    uint32_t *ranks;
    int64_t words;
    int64_t shift; /* a column's bit is its index shifted right by this */
};

/* For dot_dense, where B is dense and may be stored either way. */
struct dense_dot_arguments {
    int64_t inner_stride;
    int64_t outer_stride;
    bool mask_turned; /* the mask's entry (j, i) asks for A(i, :) . B(j, :) */
};

/* For dot_small. The slots from one of A's rows or B's columns to the next, and along it. */
struct dot_strides {
    int64_t outer;
    int64_t inner;
};

struct small_dot_arguments {
    struct dot_strides a;
    struct dot_strides b;
    int64_t inner_size;
};

/* The GPU kernels' constants. All but the first are dot_hash's alone. */
enum { DOT_WIDE_COLUMNS, DOT_HASH_LANES, DOT_HASH_BATCH, DOT_KEEPS_SLOTS };
enum { DOT_HASH_THREADS = 256 };

extern const struct step dot_search, dot_search_long, fold_dot_pieces, dot_dense;
extern const struct step size_dot_groups, queue_dots;
extern const struct step dot_merge, dot_hash, dot_small; /* CPU */

#endif
