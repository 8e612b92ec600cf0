/* The Kronecker product. */
#include "common/structure/pairs.h"
#include "ops/parts.h"
#include "ops/table.h"

static struct matrix sparse_product(struct job *job, struct pairing *pairing)
{
    struct matrix *a = &pairing->a;
    struct matrix *b = &pairing->b;
    /* With their empty rows gone, C has no more rows than entries. */
    *a = matrix_as(job, a, HYPERSPARSE);
    *b = matrix_as(job, b, HYPERSPARSE);
    struct matrix like = {.format = HYPERSPARSE,
                          .row_count = saturating_product(a->row_count, b->row_count)};
    if (like.row_count == 0)
        return matrix_empty(job, pairing->shape);
    like.rows = job_new(job, like.row_count, sizeof(int64_t));
    struct matrix c = matrix_new_sparse(job, pairing->shape, &like);
    matrix_allocate_entries(job, &c, saturating_product(a->slots, b->slots));
    struct kronecker_arguments k = {b->height};
    struct kernel kernel = pairing_kernel(pairing, &c);
    LAUNCH(job, kronecker_rows, &kernel, c.row_count, k);
    LAUNCH(job, kronecker_entries, &kernel, c.slots, k);
    return c;
}

struct matrix compute_kronecker(struct computation *computation)
{
    struct job *job = computation->job;
    const struct call *call = computation->call;
    const struct matrix *output = &call->output->stored;
    struct matrix a = rows_like_output(computation, call->a);
    struct matrix b = rows_like_output(computation, call->b);
    if (a.slots == 0 || b.slots == 0)
        return matrix_empty(job, matrix_shape(call->op->z, output->height, output->width));
    struct pairing pairing =
        pairing_of(job, &a, &b, op_like_output(computation), output->height, output->width);
    struct kronecker_arguments k = {b.height};
    if (mask_is_narrower(computation->mask, saturating_product(a.slots, b.slots))) {
        struct mask where = {matrix_pattern(&computation->mask->matrix), false};
        struct matrix list = slot_list_new(job, &where.matrix, pairing.shape, false);
        struct kernel kernel = pairing_kernel(&pairing, &list);
        kernel.mask = &where;
        LAUNCH(job, kronecker_at_mask, &kernel, list.slots, k);
        return slot_list_placed(job, &list, &where.matrix);
    }
    if (a.format != FULL || b.format != FULL)
        return sparse_product(job, &pairing);
    struct matrix c = matrix_new_dense(job, pairing.shape, FULL);
    struct kernel kernel = pairing_kernel(&pairing, &c);
    LAUNCH(job, kronecker_entries, &kernel, c.iso ? 0 : c.slots, k);
    return c;
}

int64_t kronecker_work(const struct call *call)
{
    return mask_limited(
        call, saturating_product(call->a.object->stored.slots, call->b.object->stored.slots));
}
