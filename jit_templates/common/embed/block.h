/* A block is a tall matrix of doubles, by rows, whose width is a multiple of BLOCK_PANEL. */
#ifndef COMMON_EMBED_BLOCK_H
#define COMMON_EMBED_BLOCK_H

#include "common/operands.h"

enum { BLOCK_PANEL = 8 };

/* With L the Laplacian and Y a block: Y'Y, Y'LY and (LY)'LY. */
enum { GRAM_PLAIN, GRAM_MIXED, GRAM_IMAGES, GRAMS };

/* Rows that one task takes. They are all of one part: a component of the graph. */
struct chunk {
    int64_t first;
    int rows;
    int part;
};

/* A Chebyshev polynomial in the Laplacian that stays within 1 from `cut` up to 2. */
struct filter {
    double cut;
    int64_t degree;
};

struct scaling_arguments {
    const uint32_t *vertices; /* the vertex of each row */
    const uint32_t *rows;     /* the reverse */
    double *block;
    int64_t width;
    uint32_t stream;
};

struct block_arguments {
    const struct chunk *chunks;
    int64_t width;
    const double *block;
    const double *product; /* of the scaled graph and the block */
    double identity;       /* for the Gram matrices: L is this less what gave the product */
    double *result;
    const struct filter *filters; /* for each part */
    const double *rotations;      /* for each part, width x width */
    int64_t step;                 /* of the filter, from 1 */
};

struct total_arguments {
    const int64_t *first_chunks; /* for each part, and one more */
    const double *shares;        /* [chunks][length] */
    double *totals;              /* [parts][length] */
    int64_t length;
};

struct projection_arguments {
    const float *table;
    int64_t points;
    int64_t dimensions;
    int64_t width;
    const double *axes;    /* [dimensions][width] */
    const double *offsets; /* [width], added to every point's */
    double *block;
    double *shares; /* [chunks][dimensions][width] */
    int64_t chunk_rows;
};

struct listing_of_vertices {
    const int64_t *places; /* for each component */
    uint32_t *vertices;
    uint32_t *rows; /* the reverse */
};

struct points_by_part {
    float *positions;
    int64_t width;
    const uint32_t *vertices; /* the point of each row of a chunk; NULL if they are the same */
    const struct chunk *chunks;
};

struct column_arguments {
    struct points_by_part to;
    const double *block;
    int64_t block_width;
    int first; /* of the columns that are taken */
    double divisor;
};

/* Of one coordinate of some points. */
struct extent {
    double low;
    double high;
    double sum;
};

struct extent_arguments {
    struct points_by_part points;
    const int64_t *first_chunks;
    struct extent *shares;  /* [chunks][width] */
    struct extent *extents; /* [parts][width] */
};

/* x becomes to + scale (x - from). */
struct axis_map {
    double from;
    double scale;
    double to;
};

struct stretch_arguments {
    struct points_by_part points;
    const struct axis_map *maps; /* [parts][width] */
    const float *noise;          /* or NULL */
};

extern const struct step list_by_component, take_coordinates, measure_chunks, measure_parts,
    stretch_chunks;
extern const struct step start_block, scale_graph, filter_block, multiply_blocks, total_chunks;
extern const struct step rotate_block, project_table, project_back;

#endif
