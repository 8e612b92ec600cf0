/* Whether a matrix is its own transpose, in one pass and with no copy of its entries. Going down
 * the rows meets each column's entries above the diagonal in order, so they must match the start of
 * the row of that number, one after another. Each task checks a band of the columns. */
#include "launch/launch.h"
#include "matrix/matrix.h"

#include "runtime/cpu/threads.h"

#include "cpu/dialect.h"

#include "common/view.h"

#include <string.h>

struct check {
    struct view a;
    int64_t *next; /* by row: its first slot that is yet to be matched */
    int64_t band_length;
    _Atomic bool *differs;
};

static bool have_one_value(const struct view *a, int64_t p, int64_t q)
{
    size_t size = a->value_size;
    if (size == 0 || a->layout & LAYOUT_ISO)
        return true;
    if (is_word(size))
        return load_word(a->values, size, p) == load_word(a->values, size, q);
    return !memcmp((char *)a->values + (size_t)p * size, (char *)a->values + (size_t)q * size,
                   size);
}

static bool row_is_mirrored(const struct check *check, int64_t i, struct span band)
{
    const struct view *a = &check->a;
    int64_t end = a->starts[i + 1];
    if (i >= band.begin && check->next[i] < end && sparse_column(a, check->next[i]) < i)
        return false;
    int64_t p = lower_bound(a->columns, is_wide(a), a->starts[i], end, most_of(band.begin, i + 1));
    for (int64_t j; p < end && (j = sparse_column(a, p)) < band.end; p++) {
        int64_t q = check->next[j]++;
        if (q == a->starts[j + 1] || sparse_column(a, q) != i || !have_one_value(a, p, q))
            return false;
    }
    return true;
}

/* The last bands have the most rows above them, so they go first. */
static void check_band(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct check *check = context;
    int64_t end = check->a.row_count - task * check->band_length;
    struct span band = {most_of(0, end - check->band_length), end};
    for (int64_t j = band.begin; j < band.end; j++)
        check->next[j] = check->a.starts[j];
    for (int64_t i = 0; i < band.end && !*check->differs; i++)
        if (!row_is_mirrored(check, i, band))
            *check->differs = true;
}

bool matrix_is_symmetric(struct job *job, const struct matrix *a)
{
    size_t scope = job_enter(job);
    int threads = threads_for(a->slots);
    _Atomic bool differs = false;
    struct check check = {matrix_view(job, a), host_array(job, a->height, sizeof(int64_t)),
                          larger(1, divide_up(a->height, 2 * (int64_t)threads)), &differs};
    if (job_ok(job))
        run_tasks(check_band, &check, divide_up(a->height, check.band_length), threads);
    job_leave(job, scope, NULL, 0);
    return job_ok(job) && !differs;
}
