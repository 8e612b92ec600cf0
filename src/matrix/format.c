/* Counting a matrix's entries and rows, and converting between the four formats. */
#include "common/structure/format.h"

#include "launch/launch.h"
#include "matrix/matrix.h"

/* Slices are long, since each ends in atomics on one place. */
void launch_census(struct job *job, const struct step *step, const struct matrix *a, int64_t count,
                   int64_t *totals)
{
    struct matrix pattern = matrix_row_starts(a);
    struct kernel kernel = {.a = &pattern,
                            .slice_length =
                                default_slice_length(job->side, saturating_product(8, count))};
    LAUNCH(job, *step, &kernel, count, (struct census_arguments){totals});
}

void note_census(const struct matrix *a, const int64_t *totals)
{
    buffer_note(a->starts, FACT_LONGEST_ROW, totals[CENSUS_LONGEST]);
    buffer_note(a->starts, FACT_FILLED_ROWS, totals[CENSUS_COUNT]);
}

/* `totals` start as zeros, and the host adds straight to them. */
static void take_census(struct job *job, const struct step *step, const struct matrix *a,
                        int64_t count, int64_t totals[CENSUS_TOTALS])
{
    size_t scope = job_enter(job);
    struct buffer *sums =
        job->side == DEVICE ? job_filled(job, CENSUS_TOTALS, sizeof(int64_t), 0) : NULL;
    launch_census(job, step, a, count, sums ? job_write(job, sums) : totals);
    if (sums)
        job_fetch(job, totals, sums, 0, CENSUS_TOTALS * sizeof(int64_t));
    job_leave(job, scope, NULL, 0);
}

int64_t matrix_count(struct job *job, const struct matrix *a)
{
    if (a->entries != UNKNOWN || !job_ok(job))
        return job_ok(job) ? a->entries : 0;
    int64_t known = a->present->facts[FACT_ENTRIES];
    if (known != UNKNOWN)
        return known;
    int64_t totals[CENSUS_TOTALS] = {0};
    take_census(job, &count_entries, a, a->slots, totals);
    if (!job_ok(job))
        return 0;
    buffer_note(a->present, FACT_ENTRIES, totals[CENSUS_COUNT]);
    return totals[CENSUS_COUNT];
}

struct row_census matrix_row_census(struct job *job, const struct matrix *a)
{
    if (!job_ok(job))
        return (struct row_census){0};
    if (a->row_count <= 1)
        return (struct row_census){a->slots > 0, a->slots};
    const _Atomic int64_t *facts = a->starts->facts;
    if (facts[FACT_FILLED_ROWS] != UNKNOWN)
        return (struct row_census){facts[FACT_FILLED_ROWS], facts[FACT_LONGEST_ROW]};
    int64_t totals[CENSUS_TOTALS] = {0};
    take_census(job, &measure_rows, a, a->row_count, totals);
    if (!job_ok(job))
        return (struct row_census){0};
    note_census(a, totals);
    return (struct row_census){totals[CENSUS_COUNT], totals[CENSUS_LONGEST]};
}

int64_t matrix_filled_rows_at_least(const struct matrix *a)
{
    if (!a->starts)
        return 0;
    const _Atomic int64_t *facts = a->starts->facts;
    return larger(a->slots ? divide_up(a->slots, a->width) : 0,
                  larger(facts[FACT_FILLED_ROWS], facts[FACT_FILLED_ROWS_AT_LEAST]));
}

static struct matrix without_empty_rows(struct job *job, const struct matrix *a)
{
    size_t scope = job_enter(job);
    struct matrix before = matrix_row_starts(a);
    struct marking filled = marking_new(job, a->row_count);
    LAUNCH(job, mark_filled_rows, &(struct kernel){.a = &before}, a->row_count, filled.marks);
    struct matrix c = *a;
    c.format = HYPERSPARSE;
    c.row_count = job_ok(job) && a->row_count > 1 ? a->starts->facts[FACT_FILLED_ROWS] : UNKNOWN;
    if (c.row_count == UNKNOWN)
        c.row_count = marking_total(job, &filled);
    else
        marking_rank(job, &filled);
    if (c.row_count == a->row_count && a->format == HYPERSPARSE)
        return matrix_leave(job, scope, *a);
    c.rows = job_new(job, c.row_count, sizeof(int64_t));
    c.starts = a->row_count ? job_new(job, c.row_count + 1, sizeof(int64_t)) : a->starts;
    struct matrix after = matrix_row_starts(&c);
    LAUNCH(job, compact_rows, (&(struct kernel){.a = &before, .c = &after}), a->row_count,
           filled.marks);
    return matrix_leave(job, scope, c);
}

struct matrix matrix_on_rows_of(struct job *job, const struct matrix *a, const struct matrix *like)
{
    struct matrix c = *a;
    c.format = like->format == HYPERSPARSE ? HYPERSPARSE : SPARSE;
    c.rows = like->rows;
    c.row_count = like->row_count;
    if (c.row_count == a->row_count)
        return c;
    c.starts = job_new(job, saturating_sum(c.row_count, 1), sizeof(int64_t));
    struct matrix before = matrix_row_starts(a);
    struct matrix after = matrix_row_starts(&c);
    LAUNCH_PLAIN(job, starts_for_rows, (&(struct kernel){.a = &before, .c = &after}),
                 c.row_count + 1);
    return c;
}

/* A sparse matrix with every entry already has its values in a full one's order. */
static struct matrix as_full(const struct matrix *a)
{
    struct matrix c = *a;
    c.format = FULL;
    c.row_count = c.height;
    c.slots = c.entries = matrix_area(a);
    c.starts = c.rows = c.columns = c.present = NULL;
    return c;
}

static struct matrix as_bitmap(struct job *job, const struct matrix *a)
{
    struct matrix c = *a;
    if (a->format == FULL) {
        c.format = BITMAP;
        c.present = job_filled(job, c.slots, 1, 1);
        return c;
    }
    c = matrix_new_dense(job, *a, BITMAP);
    c.entries = a->entries;
    job_fill(job, c.present, 0);
    LAUNCH_PLAIN(job, scatter_to_dense, (&(struct kernel){.a = a, .c = &c}), a->slots);
    return c;
}

struct matrix matrix_as_sparse(struct job *job, const struct matrix *a)
{
    if (!matrix_is_dense(a))
        return *a;
    return a->slots ? matrix_masked(job, a, NULL) : matrix_empty(job, *a);
}

struct matrix matrix_as_dense(struct job *job, const struct matrix *a)
{
    if (matrix_is_dense(a))
        return *a;
    return a->entries == matrix_area(a) ? as_full(a) : as_bitmap(job, a);
}

struct matrix matrix_as(struct job *job, const struct matrix *a, enum format format)
{
    if (format == FULL)
        return as_full(a);
    if (format == BITMAP)
        return a->format == BITMAP ? *a : as_bitmap(job, a);
    size_t scope = job_enter(job);
    struct matrix c = matrix_as_sparse(job, a);
    if (format == HYPERSPARSE)
        c = without_empty_rows(job, &c);
    else if (c.format == HYPERSPARSE)
        c = matrix_on_rows_of(job, &c, &(struct matrix){.format = SPARSE, .row_count = c.height});
    return matrix_leave(job, scope, c);
}

bool matrix_fetch_entry(struct job *job, void *value, const struct matrix *a, int64_t i, int64_t j)
{
    size_t scope = job_enter(job);
    struct matrix c = matrix_new_dense(job, matrix_shape(a->type, 1, 1), BITMAP);
    struct fetch_arguments position = {i, j};
    LAUNCH(job, fetch_entry, (&(struct kernel){.a = a, .c = &c}), 1, position);
    uint8_t present = 0;
    job_fetch(job, &present, c.present, 0, 1);
    if (present && a->type)
        job_fetch(job, value, c.values, 0, a->type->size);
    job_leave(job, scope, NULL, 0);
    return present && job_ok(job);
}
