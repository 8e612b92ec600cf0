/* The layer's entry points: whether Weft may work here at all, and the way in for CSR arrays. */
#include "blas/guest/guest.h"

#include "base/settings.h"
#include "runtime/device.h"

static const struct step gpu_import_offsets = {"cuda/blas/guest.cu", "import_offsets", NULL};
static const struct step gpu_import_indices = {"cuda/blas/guest.cu", "import_indices", NULL};

static struct buffer *lent(struct job *job, void *array, size_t bytes)
{
    struct buffer *buffer = NULL;
    if (job_ok(job))
        job_check(job, buffer_wrap(&buffer, array, bytes, DEVICE, true));
    return job_adopt(job, buffer);
}

struct matrix import_csr(struct job *job, const struct guest_csr *csr, struct field field,
                         struct buffer *findings, bool is_kept)
{
    struct matrix c = matrix_new_sparse(job, matrix_shape(field.type, csr->rows, csr->columns),
                                        &(struct matrix){.format = SPARSE, .row_count = csr->rows});
    size_t bytes = bytes_for(csr->entries, field.type->size);
    struct buffer *values = lent(job, csr->values, bytes);
    bool borrows_indices = !is_kept && csr->base == 0 && csr->wide_indices == c.wide;
    size_t index_size = matrix_column_size(&c);
    c.slots = c.entries = csr->entries;
    c.columns = borrows_indices ? lent(job, csr->indices, bytes_for(c.slots, index_size))
                                : job_new(job, c.slots, index_size);
    c.values = is_kept ? job_new(job, c.slots, field.type->size) : values;
    if (is_kept)
        job_copy(job, c.values, 0, values, 0, bytes);
    struct guest_arguments k = {.csr = *csr, .findings = job_write(job, findings)};
    struct kernel kernel = {.c = &c, .work = 1};
    LAUNCH(job, gpu_import_offsets, &kernel, csr->rows + 1, k);
    LAUNCH(job, gpu_import_indices, &kernel, borrows_indices ? 0 : c.slots, k);
    return c;
}

int64_t await_findings(struct job *job, struct buffer *findings)
{
    int64_t found[FINDINGS] = {0};
    job_fetch(job, found, findings, 0, sizeof found);
    if (found[FOUND_FAULT])
        job_fail(job, GrB_INVALID_VALUE, "the arrays have padding, or indices out of order");
    return found[FOUND_PRODUCTS];
}

static GrB_Info read_scalar(double *value, const struct visit *visit, const void *place)
{
    double bytes;
    if (!place)
        return fail(GrB_NULL_POINTER, "a scalar is NULL");
    if (visit->call->scalars_on_device)
        CHECK(device_download(&bytes, place, (size_t)size_of_number(visit->field.traits)));
    *value = load_part(visit->field.traits, visit->call->scalars_on_device ? &bytes : place, 0);
    return GrB_SUCCESS;
}

static GrB_Info work_on_stream(struct visit *visit, job_body *body)
{
    visit->field = field_named(visit->call->letter);
    CHECK(read_scalar(&visit->alpha, visit, visit->call->alpha));
    CHECK(read_scalar(&visit->beta, visit, visit->call->beta));
    return run_on(DEVICE, visit->call->name, body, visit);
}

static GrB_Info try_visit(struct visit *visit, const void *array, job_body *body)
{
    bool is_held = false;
    if (settings.backend == WEFT_BACKEND_CPU)
        return fail(GrB_NOT_IMPLEMENTED, "Weft's back end is the CPU");
    CHECK(device_holds(&is_held, array));
    if (!is_held)
        return fail(GrB_INVALID_VALUE, "the arrays are not in the GPU's memory");
    struct stream_visit earlier;
    CHECK(device_begin_visit(&earlier, visit->call->stream));
    GrB_Info info = work_on_stream(visit, body);
    device_end_visit(&earlier);
    return info;
}

/* `array` is any of the call's. A kernel that cannot be had bars its routine from then on, since
 * each further try would slow a call that cuSPARSE must serve anyway. */
static const char *pay_visit(struct visit visit, const void *array, job_body *body,
                             _Atomic bool *is_barred)
{
    if (is_barred && *is_barred)
        return "one of Weft's kernels for it could not be compiled";
    GrB_Info info = blas_enter(visit.call->name) ? try_visit(&visit, array, body) : GrB_PANIC;
    if (is_barred && info == GxB_JIT_ERROR)
        *is_barred = true;
    return info == GrB_SUCCESS ? NULL : error_message();
}

static const char *multiply_dense(const struct guest_call *call, const struct guest_csr *a,
                                  const struct guest_dense *b, const struct guest_dense *c)
{
    static _Atomic bool is_barred;
    return pay_visit((struct visit){call, .a = a, .b = b, .c = c}, c->values, multiply_guest_dense,
                     &is_barred);
}

static const char *sample(const struct guest_call *call, const struct guest_dense *a,
                          const struct guest_dense *b, const struct guest_csr *c)
{
    static _Atomic bool is_barred;
    return pay_visit((struct visit){call, .a = a, .b = b, .c = c}, c->values, sample_guest_product,
                     &is_barred);
}

static const char *form(const struct guest_call *call, struct guest_product *product)
{
    static _Atomic bool is_barred;
    return pay_visit((struct visit){call, .product = product}, product->a.offsets,
                     form_guest_product, product->entries < 0 ? &is_barred : NULL);
}

static const char *deliver(const struct guest_call *call, struct guest_product *product,
                           const struct guest_csr *c)
{
    return pay_visit((struct visit){call, .c = c, .product = product}, c->offsets,
                     deliver_guest_product, NULL);
}

const struct guest_layer weft_guest_layer = {multiply_dense, sample, form, deliver,
                                             forget_guest_product};
