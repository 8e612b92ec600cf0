#ifndef COMMON_ELEMENTWISE_UPDATE_H
#define COMMON_ELEMENTWISE_UPDATE_H

#include "common/operands.h"

struct update_arguments {
    bool in_place;   /* C is A, so what is kept needs no copy */
    bool keep_alone; /* an entry of A stays where the mask allows and B has none */
    bool replace;    /* an entry of A goes where the mask forbids */
};

struct overwrite_slots {
    int64_t *slots; /* for each of B's, the one of A at its position */
    uint8_t *is_missing;
};

extern const struct step update_everywhere, update_at_entries, update_at_mask;
extern const struct step find_slots, update_slots; /* overwrite_slots */

#endif
