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

struct flag_arguments {
    uint8_t *flag;
};

extern const struct step find_off_diagonal, place_diagonal, find_diagonal, list_reshaped;

#endif
