#ifndef COMMON_TRANSPOSE_H
#define COMMON_TRANSPOSE_H

#include "common/operands.h"

/* What travels through the sort with an entry's column, above its row. */
enum cargo { CARGO_NOTHING, CARGO_VALUE, CARGO_SLOT };

struct transpose_arguments {
    uint32_t *keys;
    void *payloads; /* 32 bits with no cargo, else 64 */
    enum cargo cargo;
};

extern const struct step pack_for_transpose, unpack_transposed, starts_from_keys, transpose_dense;

#endif
