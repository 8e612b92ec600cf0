#include "ops/multiply/short_rows.h"

#include "base/thresholds.h"
#include "runtime/device.h"

enum {
    SAMPLED_ROWS = 512,   /* one wave of blocks */
    STAGE_PERCENT = 125,  /* of the entries that the sample foretells */
    STAGES_IN_MEMORY = 8, /* so that the stage seldom takes room that the result needs */
};

static const struct step gpu_sample = {"cuda/multiply/row_warp.cu", "row_warp_sample", NULL};
static const struct step gpu_sum = {"cuda/multiply/row_warp.cu", "row_warp_sum", NULL};
static const struct step gpu_place = {"cuda/multiply/row_warp.cu", "row_warp_place", NULL};

/* Decides which rows to try, and returns about how many entries they have. */
static int64_t sample_rows(struct job *job, const struct kernel *kernel, struct rows_arguments *k)
{
    struct row_sample sample = {0};
    struct buffer *tallies = job_filled(job, 1, sizeof sample, 0);
    k->sample = job_write(job, tallies);
    k->sample_stride =
        divide_up(kernel->c->row_count, SAMPLED_ROWS) | 1; /* out of step with a mesh */
    k->most_products = ROW_HASH_LARGE;
    LAUNCH(job, gpu_sample, kernel, divide_up(kernel->c->row_count, k->sample_stride), *k);
    job_fetch(job, &sample, tallies, 0, sizeof sample);
    if (sample.votes < 0)
        k->most_products = ROW_WARP_ENTRIES;
    return (sample.sure_entries + (sample.votes < 0 ? 0 : sample.doubtful_entries)) *
           k->sample_stride;
}

void stage_short_rows(struct job *job, struct kernel kernel, struct rows_arguments *k)
{
    size_t size = kernel.c->type->size;
    kernel.block_threads = WARP;
    kernel.shared_bytes = 2 * (size_t)ROW_WARP_ENTRIES * size;
    size_t room = device_capacity() / STAGES_IN_MEMORY / (size + sizeof *k->staged_columns);
    k->capacity = smaller((int64_t)room, sample_rows(job, &kernel, k) * STAGE_PERCENT / 100);
    if (k->capacity == 0)
        return;
    k->staged = job_write(job, job_filled(job, 1, sizeof *k->staged, 0));
    k->staged_columns = job_write(job, job_new(job, k->capacity, sizeof *k->staged_columns));
    k->sums = job_write(job, job_new(job, k->capacity, size));
    kernel.slice_length = smaller(8, divide_up(kernel.c->row_count, DEVICE_SLICES_WANTED));
    LAUNCH(job, gpu_sum, &kernel, kernel.c->row_count, *k);
}

void place_short_rows(struct job *job, const struct kernel *kernel, struct rows_arguments k,
                      const int64_t bin[2])
{
    k.queue += bin[0];
    LAUNCH(job, gpu_place, kernel, bin[1] - bin[0], k);
}
