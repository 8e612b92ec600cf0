/* C = alpha A B A^H + beta C for a dense Hermitian B, as two products of A with dense matrices. */
#include "blas/sparse.h"

static const struct number zero = {0, 0};
static const struct number one = {1, 0};

static struct dense scratch_of(struct job *job, struct field field, int64_t height, int64_t width)
{
    return dense_scratch(job, &(struct dense){field, .height = height, .width = width}, false);
}

/* The second product is conj(A) (A B)^T, which is the result's transpose. */
static GrB_Info multiply_twice(struct term a, const struct update *update, struct dense b,
                               struct dense left, struct dense turned)
{
    struct dense mirror = dense_turned(&update->x);
    CHECK(dense_assign(&b, one, &update->x, zero, READ_ABOVE | READ_DIAGONAL));
    CHECK(dense_assign(&b, one, &mirror, zero, READ_BELOW | READ_CONJUGATED));
    CHECK(sparse_multiply(a, &(struct update){one, zero, b, .y = left}));
    a.reading ^= READ_CONJUGATED;
    CHECK(sparse_multiply(a, &(struct update){one, zero, dense_turned(&left), .y = turned}));
    struct dense whole = dense_turned(&turned);
    return dense_assign(&update->y, update->alpha, &whole, update->beta,
                        READ_ABOVE | READ_DIAGONAL);
}

GrB_Info sparse_congruence(struct term a, const struct update *update)
{
    struct field field = a.matrix->field;
    struct job job;
    job_begin(&job, side_of_either(&update->x, &update->y));
    struct dense b = scratch_of(&job, field, term_width(a), term_width(a));
    struct dense left = scratch_of(&job, field, term_height(a), term_width(a));
    struct dense turned = scratch_of(&job, field, term_height(a), term_height(a));
    if (job_ok(&job))
        job_check(&job, multiply_twice(a, update, b, left, turned));
    return job_end(&job);
}
