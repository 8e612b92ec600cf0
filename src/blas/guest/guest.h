/* What the products on another library's arrays share. */
#ifndef BLAS_GUEST_GUEST_H
#define BLAS_GUEST_GUEST_H

#include "blas/dense.h"
#include "blas/guest/layer.h"

/* One call, as its job sees it. */
struct visit {
    const struct guest_call *call;
    struct field field;
    double alpha;
    double beta;
    const void *a; /* the operands, as the routine has them */
    const void *b;
    const void *c;
    struct guest_product *product;
};

/* The matrix of a guest's arrays. It borrows those that it can, unless it is to be kept. */
struct matrix import_csr(struct job *job, const struct guest_csr *csr, struct field field,
                         struct buffer *findings, bool is_kept);

/* Waits for the findings, and fails the job if any arrays had a fault. Returns the products. */
int64_t await_findings(struct job *job, struct buffer *findings);

static inline struct buffer *findings_new(struct job *job)
{
    return job_filled(job, FINDINGS, sizeof(int64_t), 0);
}

/* dense_products.c */

void multiply_guest_dense(struct job *job, void *visit);
void sample_guest_product(struct job *job, void *visit);

/* sparse_products.c */

void form_guest_product(struct job *job, void *visit);
void deliver_guest_product(struct job *job, void *visit);
void forget_guest_product(struct guest_product *product);

#endif
