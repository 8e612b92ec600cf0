#ifndef COMMON_REDUCE_H
#define COMMON_REDUCE_H

#include "common/operands.h"

/* Each has a place for every slice. */
struct reduce_arguments {
    void *sums;
    uint8_t *exist;
};

extern const struct step reduce_slices;

#endif
