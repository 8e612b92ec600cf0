/* Gauss-Seidel and SOR sweeps, as products and solves. With A = L + D + U and a factor w, a sweep
 * adds to x a correction that it makes of the residual r = b - A x:
 *
 *     forward     (D/w + L)^-1 r
 *     backward    (D/w + U)^-1 r
 *     both        (D/w + U)^-1 (2/w - 1) D (D/w + L)^-1 r
 */
#include "blas/sparse.h"

static const struct number zero = {0, 0};
static const struct number one = {1, 0};

/* D + L or D + U. */
static struct term triangle_of(struct term a, bool lower)
{
    unsigned whole = reading_simplified(a.reading, a.matrix->field.traits);
    unsigned half = whole & ~(unsigned)(READ_MIRRORED | READ_HERMITIAN);
    if (!(whole & READ_MIRRORED))
        half &= ~(unsigned)(lower == !(whole & READ_TRANSPOSED) ? READ_ABOVE : READ_BELOW);
    else if (reading_is_lower(half) != lower)
        half ^= reading_of_operation(true, whole & READ_HERMITIAN);
    return (struct term){a.matrix, half};
}

static GrB_Info solve_triangle(const struct smoothing *call, bool lower, const struct dense *r)
{
    struct update update = {.alpha = one, .x = *r, .y = *r};
    update.relaxation = call->relaxation == 1 ? 0 : call->relaxation;
    return sparse_solve(triangle_of(call->a, lower), &update);
}

static GrB_Info smooth_aside(const struct smoothing *call, struct dense r, struct dense spare)
{
    struct number minus_alpha = minus(zero, call->alpha);
    CHECK(dense_assign(&r, one, &call->b, zero, READ_ALL));
    if (!is_zero(call->alpha))
        CHECK(sparse_multiply(call->a, &(struct update){minus_alpha, one, call->x, .y = r}));
    if (call->forward)
        CHECK(solve_triangle(call, true, &r));
    if (call->forward && call->backward) {
        struct term d = {call->a.matrix,
                         call->a.reading & ~(unsigned)(READ_BELOW | READ_ABOVE | READ_MIRRORED)};
        struct number factor = {2 / call->relaxation - 1, 0};
        CHECK(sparse_multiply(d, &(struct update){factor, zero, r, .y = spare}));
        r = spare;
    }
    if (call->backward)
        CHECK(solve_triangle(call, false, &r));
    if (!call->y.at.values)
        return dense_assign(&call->x, one, &r, call->alpha, READ_ALL);
    if (!is_zero(call->alpha))
        CHECK(dense_assign(&r, call->alpha, &call->x, one, READ_ALL));
    CHECK(sparse_multiply(call->a, &(struct update){one, zero, r, .y = call->y}));
    return dense_assign(&call->x, one, &r, zero, READ_ALL);
}

GrB_Info sparse_smooth(const struct smoothing *call)
{
    CHECK(term_check_solvable(triangle_of(call->a, true)));
    struct job job;
    job_begin(&job, side_of_either(&call->x, &call->b));
    struct dense r = dense_scratch(&job, &call->x, true);
    struct dense spare = dense_scratch(&job, &call->x, true);
    if (job_ok(&job))
        job_check(&job, smooth_aside(call, r, spare));
    return job_end(&job);
}
