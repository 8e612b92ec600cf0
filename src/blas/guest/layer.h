/* Products on another library's arrays, in the GPU's memory and on that library's stream. It is
 * compiled into libweft, whose internals it needs, for libweft_cusparse alone: no part of the API.
 */
#ifndef BLAS_GUEST_LAYER_H
#define BLAS_GUEST_LAYER_H

#include "common/blas/guest.h"

struct guest_dense {
    void *values;
    int64_t rows;
    int64_t columns;
    int64_t leading;
    bool by_column;
};

struct guest_call {
    const char *name;
    void *stream;
    char letter; /* s or d, for every operand */
    const void *alpha;
    const void *beta;
    bool scalars_on_device;
    bool insists; /* it is to be served even where that is slower */
};

/* A product of sparse matrices, from the call that sizes it to the one that writes it out. */
struct guest_product {
    struct guest_csr a;
    struct guest_csr b;
    int64_t entries; /* -1 until it is first formed */
    int64_t multiplications;
    struct kept_product *kept; /* or NULL */
};

/* Each returns NULL if it has served the call. Otherwise it has changed none of the caller's
 * arrays, and returns the reason. The shapes must agree, and nothing may be empty. */
struct guest_layer {
    /* C = alpha A B + beta C. */
    const char *(*multiply_dense)(const struct guest_call *call, const struct guest_csr *a,
                                  const struct guest_dense *b, const struct guest_dense *c);

    /* The same on C's entries alone. */
    const char *(*sample)(const struct guest_call *call, const struct guest_dense *a,
                          const struct guest_dense *b, const struct guest_csr *c);

    /* Keeps A B, unless it is kept and the operands have not changed. Beta must be 0. */
    const char *(*form)(const struct guest_call *call, struct guest_product *product);

    /* C takes alpha times that, which is then no longer kept. */
    const char *(*deliver)(const struct guest_call *call, struct guest_product *product,
                           const struct guest_csr *c);
    void (*forget)(struct guest_product *product);
};

extern const struct guest_layer weft_guest_layer;

#endif
