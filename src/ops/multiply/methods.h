/* The methods of multiplying, among which choose.c chooses. All take their operands by rows. */
#ifndef OPS_MULTIPLY_METHODS_H
#define OPS_MULTIPLY_METHODS_H

#include "base/settings.h"
#include "base/thresholds.h"
#include "common/multiply/pull.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "object/object.h"

/* How SpMV or SpMM on the GPU cuts A's rows, which is all that the order of its sums depends on. */
struct dense_cutting {
    bool is_spmv;
    int lanes;            /* of SpMV's team for a row */
    int64_t share_length; /* 0 if rows stay whole */
    int64_t row_weight;   /* the places that a filled row takes besides its entries */
    int64_t longest_row;

    /* If A is a band of the matrix that is cut. */
    int64_t first_place;
    bool is_followed; /* by more entries */
};

struct product {
    struct job *job;
    struct turned_op multiply;
    const struct monoid *add;
    const struct mask *mask;       /* or NULL */
    bool mask_applied;             /* set by a method whose result has only what the mask allows */
    const struct scaling *scaling; /* for multiply_scaled alone */
    const struct type
        *rounded_to; /* a half that sparse x dense may give in place of fp32; or NULL */
    const struct dense_cutting *cutting; /* of the product that this is a tile of; or NULL */
    bool keeps_rows_whole;  /* CPU: a pull sums in a push's order, however long the row */
    bool zeroes_empty_rows; /* sparse x dense may give zero bits for them, in place of a bitmap */
};

static inline bool is_forced(weft_strategy strategy)
{
    return settings.strategy == strategy;
}

static inline const struct type *product_type(const struct product *product)
{
    return product->add->op->z;
}

/* Then it is done as SpMM, even if it has a single row. */
static inline bool is_tile_of_spmm(const struct product *product)
{
    return product->cutting && !product->cutting->is_spmv;
}

/* Atomics add in no fixed order, which the CPU allows only where that changes no rounding. */
static inline bool may_use_atomics(const struct product *product)
{
    return monoid_is_atomic(product->add) && !settings.deterministic &&
           (product->job->side == DEVICE || !monoid_minds_order(product->add));
}

static inline bool can_scatter(const struct product *product)
{
    return product->job->side == HOST || may_use_atomics(product);
}

static inline struct kernel product_kernel(const struct product *product, const struct matrix *a,
                                           const struct matrix *b, const struct matrix *c)
{
    return (struct kernel){.a = a,
                           .b = b,
                           .c = c,
                           .op = product->multiply,
                           .add = product->add,
                           .constants[PULL_SCALED] = product->scaling != NULL,
                           .needs_types = product->scaling != NULL};
}

/* The same product seen from the other side: (A * B)' = B' * A'. */
static inline struct product product_flipped(const struct product *product)
{
    struct product flipped = *product;
    flipped.multiply = op_swapped(product->multiply);
    flipped.multiply.swap_indices = !product->multiply.swap_indices;
    return flipped;
}

static inline int64_t mean_row_length(const struct matrix *a)
{
    return a->slots / larger(1, a->row_count);
}

/* The entries, without counting a bitmap that has not been. */
static inline int64_t entries_at_most(struct operand operand)
{
    const struct matrix *stored = &operand.object->stored;
    return stored->entries == UNKNOWN ? stored->slots : stored->entries;
}

/* choose.c: as if every row of b were of the mean length. */
int64_t estimated_products(struct operand a, struct operand b);

/* solve.c: A * B by rows, by the method that suits it. */
struct matrix multiply_operands(struct product *product, struct operand a, struct operand b);

/* dot.c: A * B' on the entries of a mask that is not complemented. A is sparse. */

/* The short pairs of rows are done first. `goes_on`, unless it is NULL, is then told the steps that
 * the long ones would take, and if it says no, the result is false. */
struct dot_review {
    bool (*goes_on)(void *context, int64_t steps);
    void *context;
};

bool dot_sparse(struct matrix *c, struct product *product, const struct matrix *a,
                const struct matrix *b, struct dot_review review);

/* B is dense, and is given as B' if `b_turned`. If `mask_turned`, the result is (A * B')'. */
struct matrix dot_with_dense(struct product *product, const struct matrix *a,
                             const struct matrix *b, bool b_turned, bool mask_turned);

/* On the host: A * B for dense operands in either orientation, under a dense mask. */
struct matrix dot_small_operands(struct product *product, struct operand a, struct operand b);

/* The pairs of rows that a mask asks for: a sparse pattern. */
struct mask wanted_by_mask(const struct product *product);

/* sddmm.c: the same for full A and B. */

struct matrix sample_dense_product(struct product *product, const struct matrix *a,
                                   const struct matrix *b);

/* by_diagonal.c: products with a matrix whose entries are all on its diagonal. */

bool matrix_is_diagonal(struct job *job, const struct matrix *a);
struct matrix scale_by_diagonal(const struct product *product, const struct matrix *scaled,
                                const struct matrix *diagonal, bool diagonal_is_a);

/* spmv.c and spmm.c: A * B for a dense B. */

/* B is one column, given as a row; so are the mask and the result. */
struct matrix pull_vector(struct product *product, const struct matrix *a, const struct matrix *b);

/* For a product that is streamed, in a job on the host. A need have only its starts, and B counts
 * only by its type. */
struct dense_cutting spmv_cutting(const struct product *product, const struct matrix *a);
struct dense_cutting spmm_cutting(const struct product *product, const struct matrix *a,
                                  const struct matrix *b, int64_t width);

struct matrix sparse_times_dense(struct product *product, const struct matrix *a,
                                 const struct matrix *b);

/* push.c: A * B for sparse A and B, in equal shares of their products. */

struct expansion {
    struct matrix a;
    struct matrix b;
    struct buffer *starts; /* for each entry of A, the number of its first product */
    int64_t products;
};

struct expansion expansion_of(const struct product *product, const struct matrix *a,
                              const struct matrix *b);

/* Into a bitmap, which needs can_scatter, and by expanding, sorting and reducing. */
struct matrix push_by_scatter(struct product *product, const struct expansion *expansion);
struct matrix push_by_sort(struct product *product, const struct expansion *expansion);

/* Into the entries of a mask that is not complemented, which also needs can_scatter. */
struct matrix push_into_mask(struct product *product, const struct expansion *expansion);

/* On one CPU thread, which is done before others could start. */
enum { HOST_FEW_PRODUCTS = 32768 };
bool are_few_products(const struct expansion *expansion);
struct matrix push_in_one_task(struct product *product, const struct expansion *expansion);

/* For one row of A, and a B with under 2^31 columns. The first goes by an estimate of the products,
 * and the second is false if they turn out to be too many. */
bool may_fit_one_block(const struct product *product, int64_t entries, int64_t products);
bool push_in_one_block(struct matrix *c, struct product *product, const struct matrix *a,
                       const struct matrix *b);

/* rows.c: A * B for sparse A and B, a row at a time. False if the device cannot do this product so.
 */

bool multiply_by_rows(struct matrix *c, struct product *product, const struct matrix *a,
                      const struct matrix *b, int64_t longest); /* A's longer rows are left out */

/* hub_rows.c: the same, for all the rows. */
bool multiply_with_hubs_apart(struct matrix *c, struct product *product, const struct matrix *a,
                              const struct matrix *b);

#endif
