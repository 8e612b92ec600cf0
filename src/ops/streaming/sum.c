/* The sum of a matrix's values, a band of them at a time. */
#include "ops/streaming/streaming.h"

#include "object/trial.h"
#include "runtime/device.h"

enum { BANDS_IN_MEMORY = 4 };

struct band {
    const struct monoid *add;
    struct matrix terms;
    struct matrix sum;
};

static void sum_band(struct job *device, void *context)
{
    struct band *band = context;
    band->sum = matrix_reduce(device, &band->terms, band->add);
    send_home(device, &band->sum);
}

struct matrix sums_streamed(struct job *job, const struct matrix *a, const struct monoid *add)
{
    struct matrix terms = matrix_values_only(a);
    struct results results = {.job = job};
    int64_t bands = 1 + BANDS_IN_MEMORY * matrix_bytes(&terms) / (int64_t)device_capacity();
    int64_t length = divide_up(terms.slots, bands);
    for (int64_t first = 0; first < terms.slots && job_ok(job); first += length) {
        size_t scope = job_enter(job);
        struct range slots = {first, smaller(length, terms.slots - first)};
        struct band band = {add, .terms = piece_of(job, &terms, (struct range){0, 1}, slots)};
        job_check(job, has_room_for(job, sum_band, &band) ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
        job_leave(job, scope, NULL, 0);
        if (job_ok(job))
            receive_result(&results, (struct tile){band.sum, 0, results.count});
    }
    return matrix_of_tiles(job, matrix_shape(add->op->z, 1, results.count), results.tiles,
                           results.count);
}
