/* The matrices that weft_generate makes. All are symmetric, so either orientation stores them. A
 * shared one is distributed, and each rank makes only its part: see io/shares/shares.h. */
#ifndef IO_GENERATORS_H
#define IO_GENERATORS_H

#include "object/object.h"

/* Whether the text begins with a generator's name and a colon. */
bool is_recipe(const char *text);
GrB_Info generate(struct object **object, const char *recipe, uint64_t seed, bool is_shared);

/* random_graphs.c */
GrB_Info generate_kron(struct object **object, int scale, uint64_t seed, bool is_shared);
GrB_Info generate_urand(struct object **object, int scale, uint64_t seed, bool is_shared);

/* stencils.c */
GrB_Info generate_grid2d(struct object **object, int side, uint64_t seed, bool is_shared);
GrB_Info generate_lap3d(struct object **object, int side, uint64_t seed, bool is_shared);

#endif
