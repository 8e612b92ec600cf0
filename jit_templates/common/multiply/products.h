/* Finding the entries of sparse A and B that make a numbered product. */
#ifndef COMMON_MULTIPLY_PRODUCTS_H
#define COMMON_MULTIPLY_PRODUCTS_H

#include "common/multiply/push.h"

#include "common/kernel.h"

/* Follows rising products. It starts as all zeros. */
struct product_walk {
    struct walk of_products; /* its row is A's slot */
    struct walk of_a;
    int64_t inner; /* A's column, and B's row */
    int64_t shift; /* from a product's number to B's slot */
};

/* Returns B's slot. */
GB_INLINE int64_t walk_to_product(const struct operands *on, const struct push_arguments *k,
                                  struct product_walk *walk, int64_t item)
{
    int64_t number = k->first + item;
    if (number >= walk->of_products.end) {
        walk_starts_to(k->starts, on->a.slots, &walk->of_products, number);
        walk->inner = walk_to(&on->a, &walk->of_a, walk->of_products.k);
        walk->shift = find_row(&on->b, walk->inner).begin - walk->of_products.begin;
    }
    return number + walk->shift;
}

#endif
