#ifndef COMMON_MULTIPLY_PUSH_H
#define COMMON_MULTIPLY_PUSH_H

#include "common/operands.h"

/* The products of A * B are numbered in the order of A's entries, and then of B's. */
struct push_arguments {
    int64_t *starts; /* for each entry of A, the number of its first product */
    int64_t first;   /* the number of the launch's first product */
    struct marks allowed;
    int64_t *rows; /* of the expanded products; NULL if A has one row */
    int64_t *columns;
};

enum { PUSH_BINS = 64 };

/* For a batch of products on the CPU. */
struct binned_arguments {
    struct push_arguments products;
    int64_t shift; /* from a slot of C to its bin */
    int64_t slices;
    int64_t *starts; /* for each slice, where each bin starts in the two lists, and the last ends */
    uint32_t *slots; /* counted from the bin's first */
    void *terms;
};

/* For products that go into a mask's entries on the CPU. */
struct masked_push_arguments {
    struct push_arguments products;
    uint32_t *places; /* for each worker, `capacity` of them */
    int64_t capacity; /* a power of two */
};

/* For push_few. Each array has a place for every product, of which there are under 2^16. */
enum { FEW_PRODUCTS_BITS = 16 };

struct factors {
    int64_t pa;
    int64_t pb;
};

struct few_products {
    uint64_t *keys;
    uint64_t *spare_keys;
    struct factors *factors;
};

enum { BLOCK_PUSH_THREADS = 1024, BLOCK_PUSH_ITEM_BYTES = 10 }; /* besides the item's value */

enum { BLOCK_PUSH_ITEMS }; /* its constant */

struct block_push_arguments {
    int most_products;
};

extern const struct step count_products, mark_products, expand_products, fill_identity;
extern const struct step push_scatter, bin_products, add_bins, push_masked, push_few; /* CPU */

#endif
