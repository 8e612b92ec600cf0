#ifndef COMMON_MULTIPLY_PULL_H
#define COMMON_MULTIPLY_PULL_H

#include "common/operands.h"

/* Where a share begins: its first whole row, and its first slot, which may lie in the row before.
 */
struct cut {
    int64_t row;
    int64_t slot;
};

/* C = alpha (x) product (+) beta (x) C, for a semiring on one type of at most 16 bytes, whose sum
 * of no terms is all zero bits. */
struct scaling {
    uint64_t alpha[2];
    uint64_t beta[2];
    bool alpha_is_one;
    bool beta_is_one;
    bool beta_is_zero; /* C is not read */
};

/* Products of A with a dense B give a dense C, which has a row for each stored row of A. Work is
 * cut into shares of fixed size, so a long row spans several. The share where a row begins writes
 * C, each later one leaves a carry, and a second step adds those in order. */
struct pull_arguments {
    int64_t *carry_rows; /* by share: the row that began before it, or -1 */
    void *carries;       /* by share, a row of C's width; NULL if no row is cut */
    uint8_t *carry_exists;
    void *partial_sums; /* by share: its last row before rounding, if C is narrower than the sums */
    int64_t shares;
    int64_t share_length;
    int64_t row_weight;     /* what a row adds to a share besides its entries */
    int64_t first_place;    /* of the first row, from the beginning of the first share */
    int64_t longest_whole;  /* a longer row may be cut */
    bool joins_carries;     /* a step before the last sums them in groups */
    int64_t first_row;      /* for pull_rows on the GPU */
    struct scaling scaling; /* if PULL_SCALED */

    /* For pull_tiles, and for sparse_dense on the GPU. */
    const int64_t *filled_rows; /* the stored rows that have entries; NULL if all do */
    int64_t empty_count;        /* the others */

    /* For pull_tiles. */
    struct marks heads; /* the first entry of each row */

    /* For sparse_dense on the GPU, where carry_rows is also part of the plan. */
    int64_t rows_in_share; /* if there is no plan, and `cuts` is NULL */
    struct cut *cuts;
    int64_t *carry_ends; /* by share: if it is a row's first to carry, the one after the last */
    int64_t *empty_rows;
    int64_t empty_batches; /* of those that are to be written */

    /* For pull_hot_tiles, where a column of A may be HOT_COLUMN | n and mean hot_columns[n]. */
    const uint32_t *hot_columns;
    void *hot_values; /* B there, as Y */
    uint8_t *hot_exists;
    int64_t hot_count;
};

#define HOT_COLUMN 0x80000000U

enum { CARRY_GROUP = 32, SCALED_ROWS_RUN = 8, EMPTY_ROWS_BATCH = 4 };
enum { HOT_COUNT_MAX = (1 << 16) - 1, HOT_TILES_THREADS = 1024 };

struct hot_arguments {
    int64_t *counts; /* by column, and then the hot columns' entries */
    int64_t sampling;
    uint32_t *keys;
    uint32_t *columns;
    uint32_t *recoded;
    int64_t hot_count;
};

enum { PULL_ROWS, PULL_VALUES, PULL_VARIANT, PULL_SCALED }; /* the kernels' constants */
enum { PULL_ONE_PANEL = PULL_VARIANT };                     /* of sparse_dense on the CPU */
enum { PULL_SCATTERED = PULL_VARIANT };                     /* of the tiles */
enum { PULL_EMPTY_ROWS = PULL_VARIANT };                    /* of sparse_dense on the GPU */
enum { PULL_EXACT_PRODUCTS = PULL_ROWS }; /* likewise: plus and times, and no product rounds */
enum { SCALED_WITH_BETA = 2 }; /* PULL_SCALED for cuda/multiply/sparse_dense.cu, if beta is not 0 */

/* The blocks of that kernel on a processor. Four leave it 64 registers: too few for values of over
 * 8 bytes, for the sums of a run of 8 halves, or for C's old row beside a wide team or 8-byte
 * values. There, spills cost up to 15%. */
#define DENSE_RESIDENT_BLOCKS(reads_c, lanes, size, run)                                         \
    ((size) > 8 || (run) > 4 || ((reads_c) && ((lanes) > 8 || ((lanes) == 8 && (size) > 4))) ? 3 \
                                                                                             : 4)

extern const struct step pull_rows, fold_pulled_carries;   /* CPU */
extern const struct step sparse_dense, fold_dense_carries; /* CPU */
extern const struct step mark_row_heads, row_lengths;
extern const struct step count_columns, key_columns, code_columns, recode_columns;

#endif
