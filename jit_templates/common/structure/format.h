#ifndef COMMON_STRUCTURE_FORMAT_H
#define COMMON_STRUCTURE_FORMAT_H

#include "common/operands.h"

struct census_arguments {
    int64_t *totals; /* start as zeros */
};

enum { CENSUS_COUNT, CENSUS_LONGEST, CENSUS_TOTALS };

extern const struct step count_entries, measure_rows;    /* census_arguments */
extern const struct step mark_filled_rows, compact_rows; /* marks */
extern const struct step starts_for_rows, scatter_to_dense, fetch_entry;

struct fetch_arguments {
    int64_t i;
    int64_t j;
};

#endif
