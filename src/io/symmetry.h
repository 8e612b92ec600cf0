/* A cheap check that a matrix which a file calls symmetric is so. */
#ifndef IO_SYMMETRY_H
#define IO_SYMMETRY_H

#include "object/object.h"

/* Whether each entry has its mirror image, and if `with_values`, one of the same bytes. It compares
 * 64-bit sums of hashes, in one pass and with no transpose. */
GrB_Info check_mirrored(bool *mirrored, struct object *object, bool with_values);

#endif
