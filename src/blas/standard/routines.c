/* The standard's levels 1, 2 and 3: from its arguments to the shared routines'. */
#include "blas/standard/standard.h"

static GrB_Info check_base(struct indexed *vectors)
{
    if (vectors->base != blas_zero_base && vectors->base != blas_one_base)
        return fail(GrB_INVALID_VALUE, "%lld is not a blas_base_type", (long long)vectors->base);
    vectors->base = vectors->base == blas_one_base;
    return GrB_SUCCESS;
}

GrB_Info standard_dot(struct indexed vectors, enum blas_conj_type conj, void *result)
{
    CHECK(check_base(&vectors));
    if (conj != blas_conj && conj != blas_no_conj)
        return fail(GrB_INVALID_VALUE, "%d is not a blas_conj_type", conj);
    return indexed_dot(result, &vectors, conj == blas_conj);
}

GrB_Info standard_indexed(struct indexed vectors, enum indexed_action action, const void *alpha)
{
    struct number factor = {1, 0};
    CHECK(check_base(&vectors));
    if (action == INDEXED_ADD)
        CHECK(number_given(&factor, vectors.field, alpha, "alpha"));
    return is_zero(factor) ? GrB_SUCCESS : indexed_update(&vectors, action, factor);
}

static GrB_Info begin_call(struct term *term, struct update *update,
                           const struct standard_call *call)
{
    struct standard_matrix *a;
    CHECK(standard_find(&a, call->handle, call->letter));
    if (a->state != blas_valid_handle)
        return fail(GrB_UNINITIALIZED_OBJECT, "the matrix is not ready; call BLAS_uscr_end first");
    if (call->trans < blas_no_trans || call->trans > blas_conj_trans)
        return fail(GrB_INVALID_VALUE, "%d is not a blas_trans_type", call->trans);
    unsigned reading = standard_reading(a);
    /* Only what the reading takes was stored, so nothing need be picked out again. */
    if (!call->solves && !(reading & (READ_MIRRORED | READ_UNIT)))
        reading = READ_ALL;
    *term =
        (struct term){a->matrix, reading | reading_of_operation(call->trans != blas_no_trans,
                                                                call->trans == blas_conj_trans)};
    *update = (struct update){.beta = {1, 0}};
    return number_given(&update->alpha, a->field, call->alpha, "alpha");
}

static GrB_Info finish_call(struct term a, struct update *update, bool solves)
{
    if (!solves)
        return sparse_multiply(a, update);
    update->y = update->x;
    return sparse_solve(a, update);
}

GrB_Info standard_on_vectors(struct standard_call call)
{
    struct term a;
    struct update update;
    CHECK(begin_call(&a, &update, &call));
    CHECK(dense_vector(&update.x, a.matrix->field, call.x, term_width(a), call.x_step, "x"));
    if (!call.solves)
        CHECK(dense_vector(&update.y, a.matrix->field, call.y, term_height(a), call.y_step, "y"));
    return finish_call(a, &update, call.solves);
}

GrB_Info standard_on_matrices(struct standard_call call, enum blas_order_type order, int width)
{
    struct term a;
    struct update update;
    CHECK(begin_call(&a, &update, &call));
    if (order != blas_rowmajor && order != blas_colmajor)
        return fail(GrB_INVALID_VALUE, "%d is not a blas_order_type", order);
    struct dense_layout layout = {order == blas_colmajor, call.x_step};
    CHECK(dense_matrix(&update.x, a.matrix->field, call.x, term_width(a), width, layout, "b"));
    layout.leading = call.y_step;
    if (!call.solves)
        CHECK(dense_matrix(&update.y, a.matrix->field, call.y, term_height(a), width, layout, "c"));
    return finish_call(a, &update, call.solves);
}
