#ifndef COMMON_STRUCTURE_TRANSPOSE_H
#define COMMON_STRUCTURE_TRANSPOSE_H

#include "common/operands.h"

/* What travels through the sort with an entry's column, above its row. */
enum cargo { CARGO_NOTHING, CARGO_VALUE, CARGO_SLOT };

struct transpose_arguments {
    uint32_t *keys;
    void *payloads; /* 32 bits with no cargo, else 64 */
    enum cargo cargo;
};

/* For the CPU. A part is a slice of A's slots. */
struct bucket_arguments {
    int64_t shift; /* a column's bucket is its index shifted right by this, at most 16 */
    int64_t buckets;
    int64_t parts;
    int64_t largest;       /* the entries of the fullest bucket */
    int64_t *places;       /* by part and bucket: a count, then where the next entry goes */
    uint16_t *rows_within; /* by C's slot: its row, less the bucket's first */
};

extern const struct step count_buckets, deal_to_buckets, order_buckets, transpose_by_counting;
extern const struct step pack_for_transpose, unpack_transposed, starts_from_keys, transpose_dense;

#endif
