#ifndef COMMON_EMBED_LAYOUT_H
#define COMMON_EMBED_LAYOUT_H

#include "common/operands.h"

enum { LAYOUT_DIMENSIONS }; /* the kernel's constants */

enum { LAYOUT_TEAM = 16 }; /* partners that a point takes at once */

struct epoch_arguments {
    const float *before; /* the points that move: a row for each of A's */
    float *after;
    float *velocities;
    const float *others; /* a row for each of A's columns; `before`, unless they stay fixed */
    uint32_t stream;
    uint32_t choices; /* for a push: the points, or A's slots if they are drawn by degree */
    bool by_degree;
    int epoch;    /* from 1 */
    int pushes;   /* for each edge that is sampled */
    int hub_size; /* a longer row samples this many of its edges */
    float unit;   /* the strength of an edge that is sampled in every epoch */
    float a;
    float b;
    float pull; /* 2 if an edge stands for both its directions */
    float push; /* 2 b times the strength of repulsion */
    float rate;
    float momentum;
};

extern const struct step layout_epoch, start_among_neighbours, land_on_twins;

#endif
