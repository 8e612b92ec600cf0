/* SpGEMM on a guest's arrays. The guest learns the result's size in one call, and has it written
 * out in another. Meanwhile the product is kept, with copies of its operands that show any change.
 */
#include "blas/guest/guest.h"

#include "base/memory.h"
#include "blas/products.h"

static const struct step gpu_survey = {"cuda/blas/guest.cu", "survey_guest", NULL};
static const struct step gpu_compare = {"cuda/blas/guest.cu", "compare_guest", NULL};
static const struct step gpu_export = {"cuda/blas/guest.cu", "export_guest", NULL};

struct kept_product {
    struct matrix a;
    struct matrix b;
    struct matrix c;
};

void forget_guest_product(struct guest_product *product)
{
    struct kept_product *kept = product->kept;
    if (!kept)
        return;
    matrix_release(&kept->a);
    matrix_release(&kept->b);
    matrix_release(&kept->c);
    memory_free(kept);
    product->kept = NULL;
}

/* Over A's offsets and its slots at once. */
static void launch_beside(struct job *job, const struct step *step, const struct matrix *a,
                          struct guest_arguments k)
{
    LAUNCH(job, *step, (&(struct kernel){.a = a, .work = 1}), larger(a->height + 1, a->slots), k);
}

static bool has_shape_of(const struct guest_csr *csr, const struct matrix *a)
{
    return csr->rows == a->height && csr->columns == a->width && csr->entries == a->slots;
}

static bool is_up_to_date(struct job *job, const struct visit *visit)
{
    const struct guest_product *product = visit->product;
    const struct kept_product *kept = product->kept;
    if (!kept || kept->c.type != visit->field.type || !has_shape_of(&product->a, &kept->a) ||
        !has_shape_of(&product->b, &kept->b))
        return false;
    struct buffer *findings = findings_new(job);
    struct guest_arguments k = {visit->field.traits, product->a,
                                .findings = job_write(job, findings)};
    launch_beside(job, &gpu_compare, &kept->a, k);
    k.csr = product->b;
    launch_beside(job, &gpu_compare, &kept->b, k);
    return job_fetch_count(job, findings, FOUND_FAULT) == 0;
}

static void form_afresh(struct job *job, const struct visit *visit)
{
    struct guest_product *product = visit->product;
    forget_guest_product(product);
    struct buffer *findings = findings_new(job);
    struct kept_product made = {.a = import_csr(job, &product->a, visit->field, findings, true),
                                .b = import_csr(job, &product->b, visit->field, findings, true)};
    struct guest_arguments k = {.findings = job_write(job, findings)};
    LAUNCH(job, gpu_survey, (&(struct kernel){.a = &made.a, .b = &made.b, .work = 1}), made.a.slots,
           k);
    LAUNCH(job, gpu_survey, (&(struct kernel){.a = &made.b, .work = 1}), made.b.slots, k);
    product->multiplications = await_findings(job, findings);
    made.c = product_of(job, visit->field, &made.a, &made.b);
    if (!product->a.wide_offsets && made.c.slots > INT32_MAX - product->a.base)
        job_fail(job, GrB_INVALID_VALUE, "the product has too many entries for 32-bit offsets");
    product->kept = job_ok(job) ? memory_copy(&made, sizeof made) : NULL;
    if (!product->kept) {
        job_check(job, GrB_OUT_OF_MEMORY);
        return;
    }
    matrix_retain(&made.a);
    matrix_retain(&made.b);
    matrix_retain(&made.c);
    product->entries = made.c.slots;
}

void form_guest_product(struct job *job, void *context)
{
    const struct visit *visit = context;
    bool is_first = visit->product->entries < 0;
    if (is_first && settings.deterministic)
        job_fail(job, GrB_NOT_IMPLEMENTED, "Weft's fast product adds in no fixed order");
    if (is_first && visit->beta != 0)
        job_fail(job, GrB_NOT_IMPLEMENTED, "beta is not 0");
    if (job_ok(job) && !is_up_to_date(job, visit))
        form_afresh(job, visit);
}

void deliver_guest_product(struct job *job, void *context)
{
    const struct visit *visit = context;
    const struct guest_csr *c = visit->c;
    if (!visit->product->kept)
        form_afresh(job, visit);
    if (!visit->product->kept)
        return;
    const struct matrix *made = &visit->product->kept->c;
    if (!has_shape_of(c, made) || (c->entries && (!c->indices || !c->values)))
        job_fail(job, GrB_DIMENSION_MISMATCH, "C has no room for the product");
    launch_beside(
        job, &gpu_export, made,
        (struct guest_arguments){visit->field.traits, *c, NULL, visit->alpha, visit->beta});
    if (job_ok(job))
        forget_guest_product(visit->product);
}
