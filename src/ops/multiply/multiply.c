/* A product as an operation: from a call to the planner. */
#include "ops/table.h"

#include "ops/multiply/methods.h"

#include <math.h>
#include <string.h>

enum {
    FRONTIER_SAMPLES = 32, /* rows measured to estimate a product with a sparse vector */
    FRONTIER_SAMPLE_MIN_ENTRIES = 1 << 16, /* a smaller matrix stays on the host anyway */
};

enum { MOST_SKEW = 32 }; /* of a graph's products, over what its mean row would give */

/* with_iso_noticed would overwrite the zeros of a monoid that stops early. */
static bool may_zero_empty_rows(const struct call *call)
{
    if (call->kind != OP_FULL_PRODUCT || monoid_stops_early(call->add))
        return false;
    const char *identity = call->add->identity;
    return !identity[0] && memcmp(identity, identity + 1, call->add->op->z->size - 1) == 0;
}

static struct matrix compute(struct computation *computation, bool flip)
{
    const struct call *call = computation->call;
    struct product product = {.job = computation->job,
                              .multiply.op = call->op,
                              .add = call->add,
                              .mask = computation->mask,
                              .zeroes_empty_rows = may_zero_empty_rows(call)};
    const struct type *stored = call->output->stored.type;
    if (is_half(stored) && !call->accum && product_type(&product) == widened_half(stored))
        product.rounded_to = stored;
    if (flip)
        product = product_flipped(&product);
    struct matrix t = multiply_operands(&product, operand_turned(flip ? call->b : call->a, flip),
                                        operand_turned(flip ? call->a : call->b, flip));
    computation->mask_applied = product.mask_applied;
    return t;
}

struct matrix compute_product(struct computation *computation)
{
    return compute(computation, computation->turned);
}

struct matrix compute_transposed_product(struct computation *computation)
{
    return compute(computation, !computation->turned);
}

struct matrix compute_full_product(struct computation *computation)
{
    struct job *job = computation->job;
    const struct monoid *add = computation->call->add;
    struct matrix t = compute_product(computation);
    return matrix_filled(job, &t, add->op->z, add->identity);
}

static const struct matrix *stored_by_rows(struct operand operand)
{
    return operand_is_stored_by_rows(operand) ? &operand.object->stored : NULL;
}

/* An edge leads to a long row more often than to a short one. It is 0 if no census was taken. */
static int64_t guessed_products(const struct matrix *v, const struct matrix *b)
{
    double longest = (double)larger(0, b->starts->facts[FACT_LONGEST_ROW]);
    double length = sqrt(longest * (double)b->slots / (double)b->height);
    return v->height == 1 ? (int64_t)fmin((double)b->slots, (double)v->slots * length) : 0;
}

/* The entries in the rows that v's columns name. A short frontier may hold a graph's longest rows,
 * and so may a triangle's corners, so a sample is measured if both are on the host. It may be 0. */
static int64_t sampled_products(const struct matrix *v, struct operand matrix)
{
    const struct matrix *b = stored_by_rows(matrix);
    if (!b || b->format != SPARSE || matrix_is_dense(v) || v->slots == 0 || v->width != b->height ||
        b->slots < FRONTIER_SAMPLE_MIN_ENTRIES)
        return 0;
    const int64_t *starts = b->starts->copies[HOST];
    const void *columns = v->columns->copies[HOST];
    if (!starts || !columns)
        return guessed_products(v, b);
    int64_t stride = divide_up(v->slots, FRONTIER_SAMPLES);
    int64_t sum = 0;
    for (int64_t p = 0; p < v->slots; p += stride) {
        int64_t k = v->wide ? ((const int64_t *)columns)[p] : ((const uint32_t *)columns)[p];
        sum += starts[k + 1] - starts[k];
    }
    return saturating_product(sum, stride);
}

/* With a dense vector, or with enough products, there are passes over a dense result too. */
static int64_t vector_product_work(const struct call *call, int64_t products)
{
    bool vector_first = operand_height(call->a) == 1;
    const struct matrix *v = &(vector_first ? call->a : call->b).object->stored;
    struct operand matrix = vector_first ? call->b : operand_turned(call->a, true);
    int64_t width = operand_width(matrix);
    products = larger(products, v->height == 1 ? sampled_products(v, matrix) : 0);
    bool is_dense = matrix_is_dense(v) || width / SCATTER_AREA_PER_PRODUCT <= products;
    int64_t passes = is_dense ? 2 * smaller(width, entries_at_most(matrix) / 2) : 0;
    return saturating_sum(larger(products, passes),
                          smaller(entries_at_most(call->a), entries_at_most(call->b)));
}

/* A mask bounds the work by its dot products, each about as long as a column of B. */
static int64_t dot_work(const struct call *call)
{
    const struct matrix *mask = stored_by_rows(call->mask);
    int64_t pairs = larger(1, entries_at_most(call->mask));
    int64_t sampled = mask ? sampled_products(mask, operand_turned(call->b, true)) : 0;
    int64_t length = sampled ? sampled / pairs
                             : entries_at_most(call->b) / larger(1, operand_width(call->b)) * 2;
    return saturating_product(smaller(pairs, entries_at_most(call->a)), length + 1);
}

/* Where rows cannot be sampled, `products` is by their mean, which is too few for a real graph. */
static int64_t matrix_product_work(const struct call *call, int64_t products)
{
    const struct matrix *a = stored_by_rows(call->a);
    int64_t sampled = a ? sampled_products(a, call->b) : 0;
    if (!call->mask.object || call->mask_complemented)
        return larger(sampled, saturating_product(products, 2));
    bool is_exact =
        matrix_is_dense(&call->a.object->stored) || matrix_is_dense(&call->b.object->stored);
    int64_t most = sampled ? sampled : saturating_product(products, is_exact ? 2 : MOST_SKEW);
    return smaller(most, dot_work(call));
}

/* Only the rows that are wanted are read, unless the operand must first be transposed. */
static int64_t preparing_work(struct operand operand)
{
    return operand_is_ready(operand) ? 0 : entries_at_most(operand);
}

/* A sparse mask wants only some of the matrix's lines. */
static int64_t masked_vector_work(const struct call *call)
{
    struct operand lines = operand_height(call->a) == 1 ? operand_turned(call->b, true) : call->a;
    const struct matrix *mask = &call->mask.object->stored;
    if (call->mask_complemented || matrix_is_dense(mask) || !operand_is_ready(lines))
        return INT64_MAX;
    int64_t length = 1 + entries_at_most(lines) / larger(1, operand_height(lines));
    return larger(saturating_product(mask->slots, length),
                  mask->height == 1 ? sampled_products(mask, lines) : 0);
}

int64_t multiply_work(const struct call *call)
{
    int64_t products = estimated_products(call->a, call->b);
    if (operand_height(call->a) == 1 || operand_width(call->b) == 1)
        return smaller(vector_product_work(call, products),
                       call->mask.object ? masked_vector_work(call) : INT64_MAX);
    bool follows_mask = call->mask.object && !call->mask_complemented;
    int64_t passes = follows_mask
                         ? saturating_sum(entries_at_most(call->mask), preparing_work(call->a))
                         : saturating_sum(entries_at_most(call->a), preparing_work(call->b));
    return saturating_sum(matrix_product_work(call, products), passes);
}
