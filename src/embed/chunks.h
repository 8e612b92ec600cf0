/* Steps over the rows of a block or an embedding, by chunks of a fixed size, so that long sums have
 * the same bits on any number of threads and on both sides. Only the sums of each part come home.
 */
#ifndef EMBED_CHUNKS_H
#define EMBED_CHUNKS_H

#include "common/embed/block.h"
#include "embed/stages.h"

struct chunks {
    int64_t parts;
    int64_t count;
    struct buffer *list;
    struct buffer *firsts; /* for each part, and one more */
};

/* Part k has the rows from starts[k] up to starts[k + 1], and at least one. */
struct chunks chunks_of(struct job *job, const int64_t *starts, int64_t parts, int64_t width);

/* Completes the arguments, and runs a step of block.c that takes them. */
void launch_over_chunks(struct job *job, const struct step *step, const struct chunks *chunks,
                        const struct matrix *block, struct block_arguments k);

/* For each part, the sums of its chunks' shares. */
struct buffer *total_shares(struct job *job, struct buffer *firsts, int64_t parts,
                            const double *shares, int64_t length, int64_t work);

/* The GRAMS matrices of each part, on the host. The image of the block is `product` taken from
 * `identity` times the block. */
const double *find_grams(struct job *job, const struct chunks *chunks, const struct matrix *block,
                         struct buffer *product, double identity);

/* Row i of the block, from its column `first` on, becomes point vertices[i] of the embedding, or
 * point i if `vertices` is NULL. */
void take_block(struct job *job, const struct matrix *embedding, struct buffer *vertices,
                const struct matrix *block, int first, double divisor);

/* An embedding's points in parts, which are runs of `vertices` unless that is NULL. */
struct grouping {
    struct chunks chunks;
    struct buffer *vertices;
};

/* For each part and axis, on the host. */
const struct extent *find_extents(struct job *job, const struct grouping *grouping,
                                  const struct matrix *embedding);

/* Takes an extent to centre - radius .. centre + radius; backwards, if the radius is negative. */
struct axis_map map_onto(struct extent extent, double centre, double radius);

/* Moves the points by a map for each part and axis. `noise` is then added, unless it is NULL. */
void stretch(struct job *job, const struct grouping *grouping, const struct matrix *embedding,
             struct buffer *maps, struct buffer *noise);

#endif
