/* What the files about recipes share. */
#ifndef SEMIRING_ALGEBRA_H
#define SEMIRING_ALGEBRA_H

#include "weft/semiring.h"

/* weft_algebra_new, from inside the library. */
GrB_Info algebra_new(weft_algebra *algebra, const weft_recipe *recipe);

/* That it was made, and not yet freed. */
GrB_Info check_algebra(const weft_algebra *algebra);

#endif
