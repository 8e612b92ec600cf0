/* Work that does not fit the GPU's memory, done there a piece at a time. The job is one that
 * streams: it runs on the host, where the operands and the result stay, and gives each piece to a
 * job on the device. */
#ifndef OPS_STREAMING_STREAMING_H
#define OPS_STREAMING_STREAMING_H

#include "ops/multiply/methods.h"
#include "ops/parts.h"

/* product.c: A * B, with the mask applied. The multiply must not read positions. */
struct matrix multiply_streamed(struct product *product, struct operand a, struct operand b);

/* sum.c: a short row whose sum is that of A's entries. */
struct matrix sums_streamed(struct job *job, const struct matrix *a, const struct monoid *add);

/* pieces.c */

struct range {
    int64_t first;
    int64_t count;
};

/* A(rows, columns). Whole rows are not copied, so the piece must not outlive A. */
struct matrix piece_of(struct job *job, const struct matrix *a, struct range rows,
                       struct range columns);

/* The results so far. They are on the host alone, and belong to the job. */
struct results {
    struct job *job;
    struct tile *tiles;
    int64_t count;
    int64_t capacity;
};

/* For a job on the device: brings its result home, and retains it. */
void send_home(struct job *device, const struct matrix *result);

/* For the job that streams: takes over those references, and frees the copies on the device. */
void receive_result(struct results *results, struct tile result);

#endif
