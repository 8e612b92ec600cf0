/* With a dense operand, the GPU cuts the other's rows into shares of equal entries, and the order
 * of a sum depends on where the cuts fall. Each tile is told where they would in the whole product,
 * so its sums round as they do on a GPU with room. */
#ifndef OPS_STREAMING_ORDER_H
#define OPS_STREAMING_ORDER_H

#include "ops/streaming/streaming.h"

struct sum_order {
    bool is_known;
    bool cuts_columns_of_b; /* and not the rows of A */
    struct dense_cutting cutting;

    /* By stored row of what is cut, if there are shares. */
    int64_t count;
    const int64_t *rows; /* if it is hypersparse */
    const int64_t *places;
};

struct sum_order sum_order_of(const struct product *product, struct operand a, struct operand b);

struct dense_cutting cutting_of_tile(const struct sum_order *order, struct range rows,
                                     struct range columns);

#endif
