/* SpMM and SDDMM on a guest's arrays. Nothing is kept between calls. */
#include "blas/guest/guest.h"

#include "ops/multiply/scaled.h"

static const struct step gpu_sample = {"cuda/blas/sampled.cu", "sample_product", NULL};

enum { VECTOR_BYTES = 16 };

static struct dense dense_of(const struct guest_dense *given, struct field field)
{
    struct strided at = {given->values, given->by_column ? 1 : given->leading,
                         given->by_column ? given->leading : 1};
    return (struct dense){field, at, given->rows, given->columns, true};
}

void multiply_guest_dense(struct job *job, void *context)
{
    const struct visit *visit = context;
    struct field field = visit->field;
    struct dense b = dense_of(visit->b, field);
    struct dense c = dense_of(visit->c, field);
    struct buffer *findings = findings_new(job);
    struct matrix a = import_csr(job, visit->a, field, findings, false);
    await_findings(job, findings);
    matrix_row_census(job, &a); /* the last wait, so that the host need not wait for B's turning */
    struct staged x = stage(job, &b, STAGE_IN | STAGE_BY_ROWS);
    struct staged y = stage(job, &c, (visit->beta == 0 ? 0 : STAGE_IN) | STAGE_BY_ROWS);
    struct scaled_product product = {
        field.times,
        field.plus,
        scaling_by(field, number_of(visit->alpha, 0), number_of(visit->beta, 0)),
        .a = &a,
        .b = &x.matrix,
        .c = &y.matrix};
    if (job_ok(job))
        multiply_scaled(job, &product);
    unstage(job, &y);
}

/* The same matrix, with no gaps within a row. */
static struct dense with_whole_rows(struct job *job, struct dense a)
{
    return a.at.column_stride == 1 ? a : stage(job, &a, STAGE_IN | STAGE_BY_ROWS).usable;
}

static bool has_aligned_rows(const struct dense *a)
{
    size_t size = a->field.type->size;
    return ((uintptr_t)a->at.values | bytes_for(a->at.row_stride, size) |
            bytes_for(a->width, size)) %
               VECTOR_BYTES ==
           0;
}

void sample_guest_product(struct job *job, void *context)
{
    const struct visit *visit = context;
    const struct guest_csr *c = visit->c;
    struct dense b = dense_of(visit->b, visit->field);
    struct dense left = with_whole_rows(job, dense_of(visit->a, visit->field));
    struct dense right = with_whole_rows(job, dense_turned(&b));
    struct sampled_arguments k = {
        *c,         left.at.values, right.at.values, left.at.row_stride, right.at.row_stride,
        left.width, visit->alpha,   visit->beta};
    bool loads_vectors = has_aligned_rows(&left) && has_aligned_rows(&right);
    int run = loads_vectors ? VECTOR_BYTES / (int)visit->field.type->size : 1;
    struct kernel kernel = {
        .constants = {[SAMPLED_TRAITS] = (int)visit->field.traits,
                      [SAMPLED_RUN] = run,
                      [SAMPLED_TEAM] =
                          team_for(job, larger(SAMPLED_BATCH, divide_up(k.depth, run)))}};
    LAUNCH(job, gpu_sample, &kernel, c->entries, k);
}
