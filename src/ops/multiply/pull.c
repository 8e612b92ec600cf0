#include "ops/multiply/pull.h"

/* Times are an H200's, for kron:22 in fp32 unless they say otherwise. */
/* Of one row. SpMM on kron:20 x 32: joining 126 about breaks even. */
enum { DEVICE_JOINED_CARRIES = 96 };

struct row_census census_of(struct job *job, const struct matrix *a)
{
    if (!matrix_is_dense(a))
        return matrix_row_census(job, a);
    return (struct row_census){a->format == FULL && a->width ? a->height : UNKNOWN, a->width};
}

bool has_even_rows(struct job *job, const struct matrix *a)
{
    return census_of(job, a).longest <= 3 * (mean_row_length(a) + 1) / 2;
}

bool is_aligned(struct job *job, struct buffer *buffer)
{
    return !buffer || !buffer->lent[DEVICE] || (uintptr_t)job_read(job, buffer) % VECTOR_BYTES == 0;
}

struct matrix dense_result(struct job *job, const struct type *type, const struct matrix *a,
                           int64_t width, bool full)
{
    return matrix_new_dense(job, matrix_shape(type, a->row_count, width), full ? FULL : BITMAP);
}

struct matrix on_rows_of(struct job *job, const struct matrix *result, const struct matrix *a)
{
    if (a->row_count == a->height)
        return *result;
    if (a->row_count == 0)
        return matrix_empty(job, matrix_shape(result->type, a->height, result->width));
    struct matrix c = matrix_as_sparse(job, result);
    c.format = HYPERSPARSE;
    c.height = a->height;
    c.rows = a->rows;
    return c;
}

struct pull_arguments arguments_for(const struct product *product, int64_t share_length)
{
    struct pull_arguments k = {.share_length = share_length};
    if (product->scaling)
        k.scaling = *product->scaling;
    return k;
}

bool joins_carries(int64_t longest_row, int64_t share_length)
{
    return longest_row / share_length >= DEVICE_JOINED_CARRIES;
}

void allocate_carries(const struct product *product, struct pull_arguments *k, int64_t width,
                      int64_t longest_row)
{
    struct job *job = product->job;
    int64_t count = saturating_product(k->shares, width);
    k->carries = job_write(job, job_new(job, count, product_type(product)->size));
    k->carry_exists = job_write(job, job_new(job, count, 1));
    if (product->rounded_to)
        k->partial_sums = job_write(job, job_new(job, count, product_type(product)->size));
    k->joins_carries = job->side == DEVICE && joins_carries(longest_row, k->share_length);
}

void allocate_unplanned_carries(const struct product *product, struct pull_arguments *k,
                                int64_t width, int64_t longest_row)
{
    k->carry_rows = job_write(product->job, job_new(product->job, k->shares, sizeof(int64_t)));
    allocate_carries(product, k, width, longest_row);
}

int64_t carry_groups(const struct pull_arguments *k)
{
    return k->joins_carries ? k->shares / CARRY_GROUP : 0;
}

struct pull_arguments share_rows(const struct product *product, const struct matrix *a,
                                 int64_t share_length, int64_t width)
{
    struct pull_arguments k = arguments_for(product, share_length);
    k.row_weight = 1;
    k.longest_whole = product->keeps_rows_whole ? INT64_MAX : share_length;
    k.shares = divide_up(saturating_sum(a->slots, a->row_count), share_length);
    int64_t longest = census_of(product->job, a).longest;
    if (longest > k.longest_whole)
        allocate_unplanned_carries(product, &k, width, longest);
    return k;
}

struct matrix starts_of(const struct matrix *a)
{
    struct matrix starts = matrix_row_starts(a);
    starts.format = SPARSE;
    starts.height = a->row_count;
    starts.rows = NULL;
    return starts;
}

struct matrix find_filled_rows(struct job *job, const struct matrix *a, struct pull_arguments *k)
{
    int64_t count = matrix_row_census(job, a).filled;
    if (!job_ok(job) || count == a->row_count)
        return *a;
    struct matrix filled = starts_of(a);
    struct buffer *rows = job_adopt(job, buffer_recall(a->starts, DERIVED_FILLED_ROWS));
    struct buffer *starts = job_adopt(job, buffer_recall(a->starts, DERIVED_FILLED_STARTS));
    if (!rows || !starts) {
        filled = matrix_as(job, &filled, HYPERSPARSE);
        rows = filled.rows;
        starts = filled.starts;
    }
    k->filled_rows = job_read(job, rows);
    k->empty_count = a->row_count - count;
    if (!job_ok(job))
        return *a;
    buffer_remember(a->starts, DERIVED_FILLED_ROWS, rows);
    buffer_remember(a->starts, DERIVED_FILLED_STARTS, starts);
    filled = *a;
    filled.starts = starts;
    filled.row_count = count;
    return filled;
}

void multiply_scaled(struct job *job, const struct scaled_product *scaled)
{
    struct product product = {
        .job = job, .multiply.op = scaled->times, .add = scaled->plus, .scaling = &scaled->scaling};
    struct kernel kernel = product_kernel(&product, scaled->a, scaled->b, scaled->c);
    if (scaled->band)
        spmv_by_rows(&product, kernel, scaled->band->first, scaled->band->end);
    else if (scaled->b->width == 1)
        spmv_into(&product, kernel);
    else
        spmm_into(&product, kernel);
}
