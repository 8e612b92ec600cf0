#ifndef COMMON_STRUCTURE_PAIRS_H
#define COMMON_STRUCTURE_PAIRS_H

#include "common/operands.h"

struct kronecker_arguments {
    int64_t b_height;
};

extern const struct step intersect_entries;
extern const struct step kronecker_rows, kronecker_entries, kronecker_at_mask;

#endif
