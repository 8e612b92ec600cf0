/* The matrices that weft_generate makes. All are symmetric, so either orientation stores them. */
#ifndef IO_GENERATORS_H
#define IO_GENERATORS_H

#include "object/object.h"

/* Whether the text begins with a generator's name and a colon. */
bool is_recipe(const char *text);

/* A shared matrix is distributed, and each rank makes only its part. */
GrB_Info generate(struct object **object, const char *text, uint64_t seed, bool is_shared);

struct recipe {
    enum { KRON, URAND, GRID2D, LAP3D, NO_GENERATOR } kind;
    int size;
    uint64_t seed;
    bool is_shared;
};

GrB_Info generate_random_graph(struct object **object, struct recipe recipe);
GrB_Info generate_stencil(struct object **object, struct recipe recipe);

#endif
