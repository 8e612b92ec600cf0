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
    const double *axes; /* [dimensions + 1][width]; the last row is added to every point's */
    double *block;
    double *shares; /* [chunks][dimensions][width] */
    int64_t chunk_rows;
};

extern const struct step start_block, scale_graph, filter_block, multiply_blocks, total_chunks;
extern const struct step rotate_block, project_table, project_back;

#endif
