#ifndef COMMON_ELEMENTWISE_REDUCE_H
#define COMMON_ELEMENTWISE_REDUCE_H

#include "common/operands.h"

enum { SUMS_IN_ROTATION = 8 };

/* The first two have a place for every slice. */
struct reduce_arguments {
    void *sums;
    uint8_t *exist;
    int32_t *posted; /* if there is one slice, and they are in a mailbox, its flag; or NULL */
};

extern const struct step reduce_slices;

#endif
