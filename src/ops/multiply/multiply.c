/* A product as an operation: from a call to the planner. */
#include "ops/multiply/multiply.h"

#include "ops/multiply/methods.h"

static struct matrix compute(struct computation *computation, bool flip)
{
    const struct call *call = computation->call;
    struct product product = {.job = computation->job,
                              .multiply = {call->op, flip, flip},
                              .add = call->add,
                              .mask = computation->mask};
    struct matrix t = multiply_operands(&product, operand_turned(flip ? call->b : call->a, flip),
                                        operand_turned(flip ? call->a : call->b, flip));
    computation->mask_applied = product.mask_applied;
    return t;
}

static struct matrix compute_product(struct computation *computation)
{
    return compute(computation, computation->turned);
}

static struct matrix compute_transposed_product(struct computation *computation)
{
    return compute(computation, !computation->turned);
}

/* A short frontier may hold a graph's longest rows, so a sample of its rows is measured. It is 0
 * unless those are on the host. */
static int64_t sampled_products(const struct matrix *v, struct operand matrix)
{
    const struct matrix *b = &matrix.object->stored;
    bool by_rows = matrix.transposed == matrix.object->by_column || matrix.object->symmetric;
    if (!by_rows || b->format != SPARSE || v->format != SPARSE || v->height != 1 || v->slots == 0 ||
        b->slots < FRONTIER_SAMPLE_MIN_ENTRIES)
        return 0;
    const int64_t *starts = b->starts->copies[HOST];
    const void *columns = v->columns->copies[HOST];
    int64_t stride = divide_up(v->slots, FRONTIER_SAMPLES);
    int64_t sum = 0;
    for (int64_t p = 0; starts && columns && p < v->slots; p += stride) {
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
    products = larger(products, sampled_products(v, matrix));
    bool is_dense = matrix_is_dense(v) || width / SCATTER_AREA_PER_PRODUCT <= products;
    int64_t passes = is_dense ? 2 * smaller(width, entries_at_most(matrix) / 2) : 0;
    return saturating_sum(larger(products, passes),
                          smaller(entries_at_most(call->a), entries_at_most(call->b)));
}

/* Real graphs are skewed, so between two matrices the mean row gives too low a count of products.
 */
int64_t multiply_work(const struct call *call)
{
    int64_t products = estimated_products(call->a, call->b);
    bool with_vector = operand_height(call->a) == 1 || operand_width(call->b) == 1;
    if (with_vector)
        return vector_product_work(call, products);
    return saturating_sum(saturating_product(products, 2),
                          saturating_sum(entries_at_most(call->a), entries_at_most(call->b)));
}

GrB_Info op_multiply(const struct call *call)
{
    return run_call(call, compute_product, multiply_work);
}

GrB_Info op_multiply_into_transpose(const struct call *call)
{
    return run_call(call, compute_transposed_product, multiply_work);
}
