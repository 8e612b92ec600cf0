#ifndef FUSION_CHAIN_H
#define FUSION_CHAIN_H

#include "common/elementwise/reduce.h"

enum { CHAIN_ARRAYS = 10, CHAIN_SCALARS = 8, CHAIN_SCALAR_BYTES = 16, CHAIN_STORES = 8 };

struct chain_arguments {
    const void *values[CHAIN_ARRAYS];
    const uint8_t *present[CHAIN_ARRAYS];
    uint64_t scalars[CHAIN_SCALARS][CHAIN_SCALAR_BYTES / 8];
    void *stored_values[CHAIN_STORES];
    uint8_t *stored_present[CHAIN_STORES];
    struct reduce_arguments summing;
};

#endif
