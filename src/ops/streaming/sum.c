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
    struct cargo cargo;
    struct matrix terms;
    struct matrix sums;
};

static void sum_band(struct job *device, void *context)
{
    struct band *band = context;
    band->sums = matrix_sum_slices(device, &band->terms, band->add, band->slice_length);
    if (job_ok(device))
        cargo_take(&band->cargo, &band->sums);
}

static struct matrix sum_slices(struct job *job, const struct matrix *terms,
                                const struct monoid *add)
{
    struct band band = {add, .slice_length = terms_per_slice(DEVICE, terms->slots)};
    int64_t slices = divide_up(terms->slots, band.slice_length);
    int64_t bands = 1 + BANDS_IN_MEMORY * matrix_bytes(terms) / (int64_t)device_capacity();
    int64_t length = divide_up(slices, bands) * band.slice_length;
    struct results results = {job, KEEP_IN_PLACE, .whole = matrix_shape(add->op->z, 1, slices)};
    struct cargo *cargo = &band.cargo;
    for (int64_t first = 0; first < terms->slots && job_ok(job); first += length) {
        cargo_begin(cargo, job);
        struct range slots = {first, smaller(length, terms->slots - first)};
        band.terms = cargo_load(cargo, terms, all_of(1), slots);
        cargo_ship(&cargo, 1, (struct errand){0});
        if (cargo_fits(cargo) && !has_room_for(job, sum_band, &band))
            job_check(job, GrB_OUT_OF_MEMORY);
        if (job_check(job, cargo->job.status))
            results_add(&results, cargo, (struct tile){band.sums, 0, first / band.slice_length});
        cargo_ship(&cargo, 1, (struct errand){0});
        cargo_end(cargo);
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
