#include "blas/sparse.h"

#include "base/thresholds.h"
#include "ops/multiply/scaled.h"
#include "runtime/device.h"

struct overlap {
    struct job *job;
    struct scaled_product product;
    struct band_reaches *reaches;
    int bands_done;
};

static bool is_long_and_at_home(const struct dense *vector)
{
    return !vector->on_device && vector->width == 1 && vector->at.row_stride == 1 &&
           dense_bytes(vector) >= STAGED_COPY_MIN_BYTES;
}

bool is_worth_overlapping(struct job *job, const struct matrix *a, const struct dense *x,
                          const struct dense *y)
{
    return job->side == DEVICE && a->slots > 0 && is_long_and_at_home(x) &&
           is_long_and_at_home(y) && has_even_rows(job, a);
}

static int64_t band_start(const struct matrix *a, int band)
{
    return smaller(a->height, band * divide_up(a->height, OVERLAP_BANDS));
}

/* It is at least 1. */
static int64_t measure_reach(struct job *job, const struct matrix *a, int band)
{
    const int64_t *starts = job_read_at_home(job, a->starts);
    const void *columns = job_read_at_home(job, a->columns);
    int64_t last = 0;
    for (int64_t i = band_start(a, band); columns && i < band_start(a, band + 1); i++)
        if (starts[i] < starts[i + 1])
            last = larger(last, index_at(columns, a->wide, starts[i + 1] - 1));
    return columns ? last + 1 : 0;
}

static int64_t reach_of(const struct overlap *overlap, int band)
{
    _Atomic int64_t *reach = &overlap->reaches->of[band];
    if (!*reach)
        *reach = measure_reach(overlap->job, overlap->product.a, band);
    return *reach;
}

static GrB_Info advance(void *context, size_t arrived, size_t *made)
{
    struct overlap *overlap = context;
    const struct matrix *a = overlap->product.a;
    size_t size = a->type->size;
    int64_t first = band_start(a, overlap->bands_done);
    while (overlap->bands_done < OVERLAP_BANDS &&
           bytes_for(reach_of(overlap, overlap->bands_done), size) <= arrived)
        overlap->bands_done++;
    int64_t end = band_start(a, overlap->bands_done);
    struct scaled_product product = overlap->product;
    product.band = &(struct band_of_rows){first, end};
    multiply_scaled(overlap->job, &product);
    *made = bytes_for(end, size);
    return overlap->job->status;
}

void multiply_overlapped(struct job *job, const struct scaled_product *product,
                         struct band_reaches *reaches, const struct staged *x,
                         const struct staged *y)
{
    struct overlap overlap = {job, *product, reaches, 0};
    struct exchange exchange = {.host_in = x->given.at.values,
                                .device_in = x->usable.at.values,
                                .in_bytes = dense_bytes(&x->given),
                                .device_out = y->usable.at.values,
                                .host_out = y->given.at.values,
                                .out_bytes = dense_bytes(&y->given),
                                .advance = advance,
                                .context = &overlap};
    if (job_check(job, device_exchange(&exchange)))
        job->report.bytes_copied += exchange.in_bytes + exchange.out_bytes;
}
