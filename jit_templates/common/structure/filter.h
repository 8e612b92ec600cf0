#ifndef COMMON_STRUCTURE_FILTER_H
#define COMMON_STRUCTURE_FILTER_H

#include "common/operands.h"

/* Each takes a `struct marks`. */
extern const struct step mark_entries, compact_entries, compact_starts, mark_selected,
    flag_selected;

#endif
