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

/* Real graphs are skewed, so between two matrices the mean row gives too low a count of products.
 */
int64_t multiply_work(const struct call *call)
{
    int64_t products = estimated_products(call->a, call->b);
    bool with_vector = operand_height(call->a) == 1 || operand_width(call->b) == 1;
    if (with_vector)
        return saturating_sum(products,
                              smaller(entries_at_most(call->a), entries_at_most(call->b)));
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
