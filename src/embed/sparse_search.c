/* Exact neighbours in a sparse table, and under the metrics that count columns.
 *
 * Products in floats find a few more candidates than are wanted. Those are measured again in
 * doubles, and the engine's top-k keeps the nearest. A key from a product is a difference of large
 * sums, so rounding can blur it; the rows that it has blurred are searched again in doubles. */
#include "embed/products.h"

#include "GraphBLAS.h"
#include "object/arrays.h"
#include "runtime/cpu/threads.h"
#include "weft/ranking.h"

/* A row is blurred by an error of this share of its farthest candidate's key, and lost by that. */
#define BLURRING_ERROR 1e-3
#define LOSING_ERROR 0.1

enum { SPARE_CANDIDATES = 4, MOST_CELLS = 1 << 24 };

struct sides {
    const struct matrix *table;
    struct rows rows[2]; /* the table's, and any queries' */
    bool has_queries;
    struct matrix candidates; /* a row for each query */
    struct buffer *exceeding; /* see struct review_arguments */
};

static void review(struct job *job, const struct sides *sides, const struct inquiry *inquiry,
                   struct buffer *entries, double most_error)
{
    const struct rows *table = &inquiry->table->rows;
    struct kernel kernel =
        kernel_for(job, inquiry->count, inquiry->length * (mean_length(table) + 16));
    struct review_arguments k = {*inquiry->table,
                                 *inquiry->queries,
                                 lists_of(job, inquiry),
                                 job_read(job, entries),
                                 job_write(job, sides->candidates.columns),
                                 job_write(job, sides->candidates.values),
                                 most_error,
                                 job_write(job, sides->exceeding),
                                 NULL};
    if (job->side == DEVICE) {
        kernel.slice_length = 1;
    } else if (job_ok(job)) {
        kernel.workers =
            (int)smaller(threads_for(kernel.work), divide_up(MOST_CELLS, table->width));
        k.cells = job_write(job, job_filled(job, kernel.workers * table->width, sizeof(double), 0));
    }
    LAUNCH(job, review_candidates, &kernel, inquiry->count, k);
}

/* Fills the rows of the candidates that are asked for, and returns the metric's unit. */
static double search_rows(struct job *job, const struct sides *sides, struct inquiry inquiry,
                          double most_error, const weft_umap_options *options)
{
    size_t scope = job_enter(job);
    bool centres = inquiry.type == DOUBLES && !sides->has_queries;
    struct metric metric = metric_for(job, sides->table, &sides->rows[0], centres, options);
    struct measured table = find_row_facts(job, &metric, &sides->rows[0]);
    struct measured queries = find_row_facts(job, &metric, &sides->rows[1]);
    inquiry.table = &table;
    inquiry.queries = sides->has_queries ? &queries : &table;
    if (job_ok(job))
        review(job, sides, &inquiry, find_candidates(job, &inquiry, options), most_error);
    job_leave(job, scope, NULL, 0);
    return is_angular(options->metric) ? 1 : metric.unit;
}

static void search_blurred_rows(struct job *job, const struct sides *sides, struct inquiry inquiry,
                                const weft_umap_options *options)
{
    int64_t all = inquiry.count;
    inquiry.count = job_scan_total(job, sides->exceeding, all);
    if (inquiry.count == 0)
        return;
    inquiry.asked = job_new(job, inquiry.count, sizeof(int32_t));
    inquiry.type = DOUBLES;
    struct asking_arguments k = {job_read(job, sides->exceeding), job_write(job, inquiry.asked)};
    LAUNCH(job, list_asked, &(struct kernel){0}, all, k);
    search_rows(job, sides, inquiry, LOSING_ERROR, options);
    if (job_scan_total(job, sides->exceeding, inquiry.count) > all / 2)
        job_fail(job, GrB_INVALID_VALUE,
                 "X has values of up to %g, beside which most rows cannot be told apart; take the "
                 "offset from any column that has one, or leave out the rows with such values",
                 checked_magnitude(job, sides->table, "X"));
}

/* With its starts set, and room for the rest. */
static struct matrix new_candidates(struct job *job, int64_t height, int64_t width, int length)
{
    struct matrix c = matrix_shape(DOUBLES, height, width);
    c.format = SPARSE;
    c.wide = true;
    c.row_count = height;
    c.starts = host_buffer(job, height + 1, sizeof(int64_t));
    matrix_allocate_entries(job, &c, height * length);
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
    struct matrix used[] = {*table, queries ? *queries : *table};
    drop_unused_columns(job, &used[0], queries ? &used[1] : NULL);
    struct inquiry inquiry = {.count = used[1].height,
                              .length =
                                  (int)smaller(wanted + SPARE_CANDIDATES, table->height - !queries),
                              .type = FLOATS};
    struct sides sides = {table,
                          {rows_of_table(job, &used[0])},
                          queries != NULL,
                          new_candidates(job, inquiry.count, table->height, inquiry.length),
                          job_new(job, inquiry.count + 1, sizeof(int64_t))};
    if (queries)
        sides.rows[1] = rows_of_table(job, &used[1]);
    *unit = 1 / search_rows(job, &sides, inquiry, BLURRING_ERROR, options);
    search_blurred_rows(job, &sides, inquiry, options);
    return matrix_leave(job, scope, nearest_of(job, &sides.candidates, wanted));
}
