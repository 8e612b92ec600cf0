#ifndef COMMON_STRUCTURE_TUPLES_H
#define COMMON_STRUCTURE_TUPLES_H

#include "common/operands.h"

/* A tuple's key is its row above its column. Where both do not fit 64 bits, the tuples are sorted
 * twice, and end with the row alone as their key. */
struct tuple_arguments {
    const void *rows; /* NULL: all in row 0 */
    const void *columns;
    uint64_t *keys;   /* NULL while the tuples are taken to be in order as they are */
    int64_t *origins; /* where each sorted tuple came from; NULL if its value came along */
    uint8_t *disorder;
    int64_t *stray;
    struct marks distinct; /* the first tuple of each position */
    struct marks row_heads;
    void *partials; /* by whole block of FOLDED_BLOCK tuples of one position: their sum; or NULL */
    int64_t height;
    int32_t column_bits;
    bool packed;
    bool wide;
};

enum { FOLDED_BLOCK = 1024 };

struct listing_arguments {
    int64_t *rows; /* either may be NULL */
    int64_t *columns;
};

extern const struct step make_keys, key_by_row, mark_distinct, place_tuples;
extern const struct step mark_if_in_order, fold_blocks, fold_duplicates;
extern const struct step list_positions; /* listing_arguments */

#endif
