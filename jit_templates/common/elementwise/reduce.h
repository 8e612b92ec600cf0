#ifndef COMMON_ELEMENTWISE_REDUCE_H
#define COMMON_ELEMENTWISE_REDUCE_H

#include "common/operands.h"

enum { SUMS_IN_ROTATION = 8, MOST_MAILBOXES = 64 };

/* Each of these has a place for every slice. */
struct slice_sums {
    void *values;
    uint8_t *exist;
};

struct reduce_arguments {
    struct slice_sums sums;

    /* On the GPU, the total may be posted to a mailbox by the slice that ends last. */
    int32_t *posted; /* the mailbox's flag, or NULL */
    struct slice_sums total;
    int32_t mailbox;
};

extern const struct step reduce_slices;

#endif
