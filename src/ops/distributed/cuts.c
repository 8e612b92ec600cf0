/* Cuts come from a regular sample of each rank's entries, as in sorting by regular sampling (Shi
 * and Schaeffer, 1992). */
#include "ops/distributed/cuts.h"

#include <stdlib.h>

enum { SAMPLES = 4096 }; /* of each rank: blocks of shuffled entries are then even to about 2% */

struct sample {
    int64_t row;
    int64_t entries; /* that it stands for */
};

void cut_evenly(int64_t *cuts, int64_t height)
{
    for (int rank = 0; rank <= team.size; rank++)
        cuts[rank] = even_cut(height, rank);
}

static int compare_rows(const void *a, const void *b)
{
    int64_t first = ((const struct sample *)a)->row;
    int64_t second = ((const struct sample *)b)->row;
    return (first > second) - (first < second);
}

/* A row goes to the rank in whose share its middle lies, so a hub may leave some ranks no rows. */
static void cut_samples(int64_t *cuts, struct sample *samples, int64_t count, int64_t total)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_rows);
    int rank = 1;
    for (int64_t k = 0, before = 0; k < count;) {
        int64_t row = samples[k].row;
        int64_t entries = 0;
        while (k < count && samples[k].row == row)
            entries += samples[k++].entries;
        while (rank < team.size && before + entries / 2 >= even_cut(total, rank))
            cuts[rank++] = row;
        before += entries;
    }
    while (rank < team.size)
        cuts[rank++] = cuts[team.size];
}

void cut_by_entries(struct job *job, int64_t *cuts, int64_t height, struct row_source source)
{
    int64_t total = source.count;
    cut_evenly(cuts, height);
    if (!job_ok(job) || !job_check(job, team_sum(&total)) || total == 0)
        return;
    size_t scope = job_enter(job);
    int64_t count = smaller(SAMPLES, total);
    struct sample *own = host_array(job, count, sizeof *own);
    struct sample *all = host_array(job, count * team.size, sizeof *all);
    for (int64_t k = 0; job_ok(job) && k < count; k++) {
        int64_t first = source.count * k / count;
        int64_t entries = source.count * (k + 1) / count - first;
        own[k] = (struct sample){entries ? source.row_of(source.context, first + entries / 2) : 0,
                                 entries};
    }
    if (job_ok(job) && job_check(job, team_all_gather(own, all, bytes_for(count, sizeof *own))))
        cut_samples(cuts, all, count * team.size, total);
    job_leave(job, scope, NULL, 0);
}

struct stored_rows {
    const int64_t *starts;
    const int64_t *rows; /* NULL unless the matrix is hypersparse */
    int64_t count;
};

static int64_t row_of_slot(const void *context, int64_t slot)
{
    const struct stored_rows *stored = context;
    int64_t k = last_start_before(stored->starts, stored->count, slot);
    return stored->rows ? stored->rows[k] : k;
}

void cut_by_matrix(struct job *job, int64_t *cuts, const struct matrix *given)
{
    size_t scope = job_enter(job);
    struct matrix a = matrix_pattern(given);
    a = matrix_as_sparse(job, &a);
    struct stored_rows stored = {job_read(job, a.starts),
                                 a.format == HYPERSPARSE ? job_read(job, a.rows) : NULL,
                                 a.row_count};
    cut_by_entries(job, cuts, a.height, (struct row_source){a.slots, row_of_slot, &stored});
    job_leave(job, scope, NULL, 0);
}
