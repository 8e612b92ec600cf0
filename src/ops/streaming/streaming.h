/* Work that does not fit the GPU's memory, done there a piece at a time. The job is one that
 * streams: it runs on the host, where the operands and the result stay, and gives each piece to a
 * job on the device. */
#ifndef OPS_STREAMING_STREAMING_H
#define OPS_STREAMING_STREAMING_H

#include "ops/multiply/methods.h"
#include "ops/parts.h"
#include "runtime/device.h"

/* product.c: A * B, with the mask applied. The multiply must not read positions. */
struct matrix multiply_streamed(struct product *product, struct operand a, struct operand b);

/* sum.c: a list of one slot, with the sum of A's entries. */
struct matrix sum_streamed(struct job *job, const struct matrix *a, const struct monoid *add);

struct range {
    int64_t first;
    int64_t count;
};

static inline struct range all_of(int64_t count)
{
    return (struct range){0, count};
}

/* What is left of a range without its first piece. */
static inline struct range range_after(struct range range, struct range piece)
{
    return (struct range){range.first + piece.count, range.count - piece.count};
}

static inline struct matrix piece_of(struct job *job, const struct matrix *a, struct range rows,
                                     struct range columns)
{
    struct region region = {indices_range(rows.first, 1, rows.count, a->height),
                            indices_range(columns.first, 1, columns.count, a->width)};
    return matrix_extract(job, a, &region);
}

/* Of the memory that so many bytes leave. It is at least one. */
static inline int64_t percent_of_device(int64_t taken, int percent)
{
    return larger(0, (int64_t)device_capacity() - taken) / 100 * percent + 1;
}

/* windows.c */

/* Some of A's rows, and the rows of B that their columns name. */
struct window {
    struct range of_a;
    struct range of_b;
    int64_t bytes; /* of those of B */
};

struct windows {
    struct window *list;
    int64_t count;
    int64_t bytes; /* in all */
};

/* For A in the sparse format, and B in any but the hypersparse. The windows cover A's rows in
 * order. There are none if a few rows reach over more of B than the budget, in bytes. */
struct windows windows_for(struct job *job, const struct matrix *a, const struct matrix *b,
                           int64_t budget);

#endif
