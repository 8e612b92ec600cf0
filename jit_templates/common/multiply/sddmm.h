#ifndef COMMON_MULTIPLY_SDDMM_H
#define COMMON_MULTIPLY_SDDMM_H

#include "common/operands.h"

/* SDDMM: slot p of the full list C becomes A(i, :) . B(j, :), where (i, j) is slot p of the sparse
 * mask. A and B are full, and their dimensions are under 2^31. */

/* The GPU kernel's constant: the neighbouring values that a lane loads at once. It divides the
 * width. */
enum { SDDMM_RUN };
enum { SDDMM_WIDTH };     /* the CPU kernel's: that of A and B, or 0 for any */
enum { SDDMM_BATCH = 8 }; /* entries that a team has in flight, so a team has no fewer lanes */

extern const struct step sddmm; /* CPU; no arguments */

#endif
