#ifndef COMMON_STRUCTURE_TUPLES_H
#define COMMON_STRUCTURE_TUPLES_H

#include "common/operands.h"

/* A tuple's key is its row above its column. Where both do not fit 64 bits, the tuples are sorted
 * twice, and end with the row alone as their key. */
struct tuple_arguments {
    const void *rows; /* NULL: all in row 0 */
    const void *columns;
    uint64_t *keys;
    int64_t *origins; /* where each sorted tuple came from; NULL if its value came along */
    int64_t *findings;
    struct marks distinct; /* the first tuple of each position */
    struct marks row_heads;
    int64_t height;
    int32_t column_bits;
    bool packed;
    bool wide;
};

enum { FOUND_OUT_OF_BOUNDS, FOUND_DISORDER, FINDINGS };

struct listing_arguments {
    int64_t *rows; /* either may be NULL */
    int64_t *columns;
};

extern const struct step make_keys, key_by_row, mark_distinct, place_tuples, fold_duplicates;
extern const struct step list_positions; /* listing_arguments */

#endif
