#ifndef COMMON_STRUCTURE_ARRAYS_H
#define COMMON_STRUCTURE_ARRAYS_H

#include "common/operands.h"

/* A flaw is kept as the number of items from its first place to the end, so 0 means none. */
enum {
    FLAW_FALLING_START,
    FLAW_STRAY_ROW,
    FLAW_STRAY_COLUMN,
    FLAW_DISORDER,
    FLAW_BAD_FLAG,
    FLAW_KINDS
};

/* The arrays come bare and not as a view, for which the GPU's copy would first be narrowed. */
struct check_arguments {
    const int64_t *starts;
    const int64_t *rows; /* or NULL */
    const void *columns;
    uint32_t *narrowed; /* gets a copy of wide columns; or NULL */
    const uint8_t *flags;
    const uint8_t *present; /* which flags matter; NULL for all */
    int64_t *flaws;         /* start as zeros */
    int64_t row_count;
    int64_t height;
    int64_t width;
    bool wide;
};

struct resize_arguments {
    void *to;
    const void *from;
    bool widen;
};

extern const struct step check_rows, check_columns, check_flags; /* check_arguments */
extern const struct step resize_indices;
extern const struct step copy_present_values;

#endif
