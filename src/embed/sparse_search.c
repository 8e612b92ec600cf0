/* Exact neighbours in a sparse table, and under the metrics that count columns.
 *
 * Products in floats find a few more candidates than are wanted. Those are measured again in
 * doubles, and the engine's top-k keeps the nearest. A key from a product is a difference of large
 * sums, so rounding can blur it; the rows that it has blurred are searched again in doubles. */
#include "embed/products.h"

#include "GraphBLAS.h"
#include "object/arrays.h"
#include "runtime/cpu/threads.h"
#include "runtime/interrupt.h"
#include "weft/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A row is blurred by an error of this share of its farthest candidate's key, and lost by that. */
#define BLURRING_ERROR 1e-3
#define LOSING_ERROR 0.1

enum { SPARE_CANDIDATES = 4, MOST_CELLS = 1 << 24 };

struct review {
    struct inquiry inquiry;
    const int64_t *entries;
    int64_t *columns;  /* a row of the result for each query, as long as a list */
    double *distances; /* likewise */
    double *errors;    /* for each list */
    double *cells;     /* a row of zeros for each worker */
};

static int by_candidate(const void *left, const void *right)
{
    int64_t x = *(const int64_t *)left;
    int64_t y = *(const int64_t *)right;
    return (x > y) - (x < y);
}

static void review_list(const void *context, int64_t list, int worker)
{
    const struct review *review = context;
    const struct inquiry *inquiry = &review->inquiry;
    int64_t i = asked_row(inquiry, list);
    int64_t *columns = review->columns + i * inquiry->length;
    for (int slot = 0; slot < inquiry->length; slot++) {
        int64_t entry = review->entries[list * inquiry->length + slot];
        uint32_t j = (uint32_t)own_point(inquiry, list) + (uint32_t)entry * CANDIDATE_STEP_INVERSE;
        columns[slot] = (int64_t)j << 32 | entry >> 32;
    }
    qsort(columns, (size_t)inquiry->length, sizeof *columns, by_candidate);
    double farthest = 0;
    double error = 0;
    double *cells = review->cells + worker * inquiry->table->rows.width;
    write_cells(cells, inquiry->queries, i, false);
    for (int slot = 0; slot < inquiry->length; slot++) {
        float found;
        memcpy(&found, &(uint32_t){(uint32_t)columns[slot]}, sizeof found);
        columns[slot] >>= 32;
        double key = exact_key(cells, inquiry->queries, i, inquiry->table, columns[slot]);
        farthest = fmax(farthest, key);
        error = fmax(error, fabs(key - found));
        review->distances[i * inquiry->length + slot] =
            distance_of_key(inquiry->table->metric, key);
    }
    write_cells(cells, inquiry->queries, i, true);
    review->errors[list] = farthest > 0 ? error / farthest : 0;
}

static void review_lists(struct job *job, struct review review)
{
    const struct inquiry *inquiry = &review.inquiry;
    const struct rows *table = &inquiry->table->rows;
    int64_t work = saturating_product(inquiry->count * inquiry->length, mean_length(table) + 16);
    int workers = (int)smaller(threads_for(work), divide_up(MOST_CELLS, table->width));
    review.cells = host_array(job, workers * table->width, sizeof(double));
    if (!job_ok(job))
        return;
    memset(review.cells, 0, bytes_for(workers * table->width, sizeof(double)));
    run_tasks_until_interrupt(job, review_list, &review, inquiry->count, workers);
}

struct sides {
    const struct matrix *table;
    struct rows rows[2]; /* the table's, and any queries' */
    bool has_queries;
};

/* Fills the rows of the result that are asked for, and returns the metric's unit. */
static double search_rows(struct job *job, const struct sides *sides, struct review review,
                          const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    struct inquiry *inquiry = &review.inquiry;
    bool centres = inquiry->type == DOUBLES && !sides->has_queries;
    struct metric metric = metric_for(job, sides->table, &sides->rows[0], centres, options);
    struct measured table = find_row_facts(job, &metric, &sides->rows[0]);
    struct measured queries = find_row_facts(job, &metric, &sides->rows[1]);
    inquiry->table = &table;
    inquiry->queries = sides->has_queries ? &queries : &table;
    review.entries = job_ok(job) ? find_candidates(job, inquiry, options) : NULL;
    if (job_ok(job))
        review_lists(job, review);
    job_leave(job, scope, NULL, 0);
    return is_angular(metric.name) ? 1 : metric.unit;
}

/* Lists them in `rows`, unless that is NULL. */
static int64_t count_errors(const struct job *job, const struct review *review, double bound,
                            int32_t *rows)
{
    int64_t count = 0;
    for (int64_t list = 0; list < review->inquiry.count && job_ok(job); list++) {
        if (rows)
            rows[count] = (int32_t)list;
        count += !(review->errors[list] <= bound);
    }
    return count;
}

static void search_blurred_rows(struct job *job, const struct sides *sides, struct review review,
                                const weft_umap_options *options)
{
    int64_t all = review.inquiry.count;
    int32_t *blurred = host_array(job, all, sizeof *blurred);
    review.inquiry.count = count_errors(job, &review, BLURRING_ERROR, blurred);
    review.inquiry.asked = blurred;
    review.inquiry.type = DOUBLES;
    if (review.inquiry.count == 0)
        return;
    search_rows(job, sides, review, options);
    if (count_errors(job, &review, LOSING_ERROR, NULL) > all / 2)
        job_fail(job, GrB_INVALID_VALUE,
                 "X has values of up to %g, beside which most rows cannot be told apart; take the "
                 "offset from any column that has one, or leave out the rows with such values",
                 magnitude_at_home(job, sides->table));
}

/* With its starts set, and room on the host for the rest. */
static struct matrix new_candidates(struct job *job, int64_t height, int64_t width, int length)
{
    struct matrix c = matrix_shape(DOUBLES, height, width);
    c.format = SPARSE;
    c.wide = true;
    c.row_count = height;
    c.slots = c.entries = height * length;
    c.starts = host_buffer(job, height + 1, sizeof(int64_t));
    c.columns = host_buffer(job, c.slots, sizeof(int64_t));
    c.values = host_buffer(job, c.slots, sizeof(double));
    int64_t *starts = job_read_at_home(job, c.starts);
    for (int64_t i = 0; i <= height && starts; i++)
        starts[i] = i * length;
    return c;
}

static struct matrix nearest_of(struct job *job, const struct matrix *candidates, int64_t wanted)
{
    struct matrix narrow =
        matrix_with_columns(job, candidates, needs_wide_columns(candidates->width));
    GrB_Matrix C = (GrB_Matrix)object_of(job, &narrow);
    struct call_report outer = *trace_report();
    if (job_ok(job))
        job_check(job, weft_matrix_top_k(C, NULL, NULL, GrB_LT_FP64, C, (GrB_Index)wanted, NULL));
    resume_report(&outer);
    struct matrix nearest = take_sparse(job, C, *candidates);
    GrB_Matrix_free(&C);
    return nearest;
}

struct matrix search_by_products(struct job *job, const struct matrix *table,
                                 const struct matrix *queries, int64_t wanted, double *unit,
                                 const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    struct sides sides = {table, {rows_at_home(job, table)}, queries != NULL};
    if (queries)
        sides.rows[1] = rows_at_home(job, queries);
    drop_unused_columns(job, &sides.rows[0], queries ? &sides.rows[1] : NULL);
    int64_t count = (queries ? queries : table)->height;
    int length = (int)smaller(wanted + SPARE_CANDIDATES, table->height - !queries);
    struct matrix candidates = new_candidates(job, count, table->height, length);
    struct review review = {.inquiry = {.count = count, .length = length, .type = FLOATS},
                            .columns = job_read_at_home(job, candidates.columns),
                            .distances = job_read_at_home(job, candidates.values),
                            .errors = host_array(job, count, sizeof(double))};
    *unit = 1 / search_rows(job, &sides, review, options);
    search_blurred_rows(job, &sides, review, options);
    return matrix_leave(job, scope, nearest_of(job, &candidates, wanted));
}
