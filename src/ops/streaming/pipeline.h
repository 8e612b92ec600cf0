/* Bands of A's rows, and of the mask's, passing a part of B that stays on the device. Three are
 * under way at a time: while the GPU multiplies one, the threads send the next and bring home the
 * tile of the one before. */
#ifndef OPS_STREAMING_PIPELINE_H
#define OPS_STREAMING_PIPELINE_H

#include "ops/streaming/order.h"
#include "ops/streaming/pace.h"
#include "ops/streaming/results.h"

struct band {
    struct shipment shipment;
    struct range rows; /* none if the shipment is empty */
    struct object a;
    struct mask mask;
    struct matrix tile;
    int64_t bytes; /* of those three */
    bool is_multiplied;
};

/* B(inner, columns), held by its columns. */
struct part_of_b {
    struct shipment shipment;
    struct range inner;
    struct range columns;
    struct object b;
};

struct pipeline {
    const struct product *product;
    struct operand a;
    struct operand b;
    struct results results;
    struct pace pace;
    struct sum_order order;
    struct part_of_b part;
    struct band bands[3];
    struct band *previous;
    struct band *current;
    struct band *next;
};

void pipeline_begin(struct pipeline *pipeline, const struct product *product, struct operand a,
                    struct operand b, enum keeping keeping);

/* Multiplies some rows of A by B(inner, columns), and returns the bytes of that part. If it does
 * not fit beside some row, that is -1, and all the tiles in those columns are forgotten. */
int64_t pipeline_multiply(struct pipeline *pipeline, struct range rows, struct range inner,
                          struct range columns);

/* The whole result. */
struct matrix pipeline_end(struct pipeline *pipeline);

#endif
