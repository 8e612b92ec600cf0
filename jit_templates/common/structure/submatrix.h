#ifndef COMMON_STRUCTURE_SUBMATRIX_H
#define COMMON_STRUCTURE_SUBMATRIX_H

#include "common/structure/indices.h"

struct region_arguments {
    struct index_view rows;
    struct index_view columns;
    int64_t *sources;     /* for each of C's stored rows, the slot of A at which it begins */
    struct marks marks;   /* on A's slots */
    int64_t diagonals[2]; /* the least and the greatest of a column less its row, if `is_band` */
    bool is_band;
    bool every_row; /* so rows need not be found */
    bool spreads;   /* from positions to indices, not back */
};

extern const struct step look_up_entries, measure_taken_rows, copy_taken_rows, mark_region,
    renumber_columns, renumber_rows, mirror_rows, place_block, copy_dense_rows, measure_tile,
    place_tile;

#endif
