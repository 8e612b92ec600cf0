/* Element-wise operations on the GPU that are small enough for two launches and one wait. */
#include "matrix/small_merge.h"

enum { DEVICE_SMALL_MERGE_ROWS = 1 << 14 }; /* whose starts one block finds */

static const struct step gpu_mark = {"cuda/elementwise/merge_small.cu", "mark_small_merge", NULL};
static const struct step gpu_fill = {"cuda/elementwise/merge_small.cu", "fill_small_merge", NULL};

bool is_small_merge(const struct job *job, const struct matrix *a, const struct matrix *b)
{
    return job->side == DEVICE && merged_words(a, b) <= SMALL_MERGE_WORDS &&
           a->row_count <= DEVICE_SMALL_MERGE_ROWS;
}

struct matrix small_merge(struct job *job, struct kernel kernel, struct merge_arguments k)
{
    const struct matrix *a = kernel.a;
    const struct matrix *b = kernel.b;
    int64_t places = a->slots + b->slots;
    int64_t words = merged_words(a, b);
    struct matrix c = *kernel.c;
    matrix_allocate_entries(
        job, &c, kernel.constants[MERGE_INTERSECTS] ? smaller(a->slots, b->slots) : places);
    struct merge_totals totals = {0};
    struct buffer *scratch =
        job_new(job, 1, sizeof totals + bytes_for(words, sizeof(int64_t) + 2 * sizeof(uint32_t)));
    k.totals = job_write(job, scratch);
    if (!k.totals)
        return c;
    k.from_b.ranks = (int64_t *)(k.totals + 1);
    k.from_b.words = (uint32_t *)(k.from_b.ranks + words);
    k.distinct.words = k.from_b.words + words;

    kernel.c = &c;
    kernel.work = places;
    kernel.slice_length = 1;
    LAUNCH(job, gpu_mark, &kernel, words, k);
    kernel.slice_length = kernel.block_threads = SMALL_MERGE_THREADS;
    LAUNCH(job, gpu_fill, &kernel, places + SMALL_MERGE_THREADS, k);
    job_fetch(job, &totals, scratch, 0, sizeof totals);
    c.slots = c.entries = totals.entries;
    if (job_ok(job))
        c.starts->facts[FACT_FILLED_ROWS_AT_LEAST] = totals.filled_rows;
    return c;
}
