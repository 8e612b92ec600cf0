#ifndef COMMON_STRUCTURE_REARRANGE_H
#define COMMON_STRUCTURE_REARRANGE_H

#include "common/operands.h"

struct diagonal_arguments {
    int64_t offset; /* the column less the row */
};

struct reshape_arguments {
    int64_t *rows;
    int64_t *columns;
    uint64_t new_width;
};

extern const struct step place_diagonal, find_diagonal, list_reshaped;

#endif
