/* The sum of a matrix's values, a band of them at a time. The bands are whole slices of the sum
 * that a GPU with room would form, so the bits are the same. */
#include "ops/streaming/streaming.h"

#include "matrix/sums.h"
#include "object/trial.h"
#include "ops/streaming/results.h"

enum { BANDS_IN_MEMORY = 4 };

struct band {
    const struct monoid *add;
    int64_t slice_length;
    struct shipment shipment;
    struct matrix terms;
    struct matrix sums;
};

static void sum_band(struct job *device, void *context)
{
    struct band *band = context;
    band->sums = matrix_sum_slices(device, &band->terms, band->add, band->slice_length);
    if (job_ok(device))
        shipment_take(&band->shipment, &band->sums);
}

static struct matrix sum_slices(struct job *job, const struct matrix *terms,
                                const struct monoid *add)
{
    struct band band = {add, .slice_length = terms_per_slice(DEVICE, terms->slots)};
    int64_t slices = divide_up(terms->slots, band.slice_length);
    int64_t bands = 1 + BANDS_IN_MEMORY * matrix_bytes(terms) / (int64_t)device_capacity();
    int64_t length = divide_up(slices, bands) * band.slice_length;
    struct results results = {job, KEEP_IN_PLACE, .whole = matrix_shape(add->op->z, 1, slices)};
    struct shipment *shipment = &band.shipment;
    for (int64_t first = 0; first < terms->slots && job_ok(job); first += length) {
        shipment_begin(shipment, job);
        struct range slots = {first, smaller(length, terms->slots - first)};
        band.terms = shipment_load(shipment, terms, all_of(1), slots);
        ship_together(&shipment, 1, (struct errand){0});
        if (shipment_fits(shipment) && !has_room_for(job, sum_band, &band))
            job_check(job, GrB_OUT_OF_MEMORY);
        if (job_check(job, shipment->job.status))
            results_add(&results, shipment, (struct tile){band.sums, 0, first / band.slice_length});
        ship_together(&shipment, 1, (struct errand){0});
        shipment_end(shipment);
    }
    return results_whole(&results);
}

struct matrix sum_streamed(struct job *job, const struct matrix *a, const struct monoid *add)
{
    struct matrix terms = matrix_values_only(a);
    while (terms.slots > 1 && job_ok(job))
        terms = sum_slices(job, &terms, add);
    return terms;
}
