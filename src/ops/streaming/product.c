/* A product in tiles. A part of B stays on the device while bands of A's rows, and of the mask's,
 * pass it. That part is a panel of B's columns, which all of A passes, or else a window of its
 * rows, which only the rows that need it pass. Each entry of the result is summed in one tile. */
#include "ops/streaming/pipeline.h"

/* Of the device's memory. A is sent again for each panel, and beside a dense one needs little. */
enum { PANEL_PERCENT = 50, DENSE_PANEL_PERCENT = 75, WINDOW_PERCENT = 25 };
enum { PADDED_PANEL_PERCENT = 33 }; /* SpMV by tiles makes a copy */

enum { DENSE_PANEL_UNIT = 4 };     /* columns, which a lane loads at once */
enum { MOST_TERMS_OF_A_SUM = 64 }; /* in the mean, for a guess at the least size of a product */

static int64_t panel_budget(const struct pipeline *pipeline)
{
    const struct dense_cutting *cutting = &pipeline->order.cutting;
    if (cutting->is_spmv && cutting->share_length)
        return percent_of_device(0, PADDED_PANEL_PERCENT);
    return percent_of_device(0, matrix_is_dense(&pipeline->b.object->stored) ? DENSE_PANEL_PERCENT
                                                                             : PANEL_PERCENT);
}

static void multiply_by_panels(struct pipeline *pipeline)
{
    struct job *job = pipeline->product->job;
    struct operand b = pipeline->b;
    struct pace pace = pace_through(job, operand_turned(b, true), 1);
    pace.budget = panel_budget(pipeline);
    pace.unit = matrix_is_dense(&b.object->stored) ? DENSE_PANEL_UNIT : 1;
    for (struct range columns = all_of(operand_width(b)); columns.count > 0 && job_ok(job);) {
        struct range panel = pace_next(&pace, columns);
        int64_t bytes = pipeline_multiply(pipeline, all_of(operand_height(pipeline->a)),
                                          all_of(operand_height(b)), panel);
        if (bytes >= 0) {
            pace_note(&pace, panel, bytes);
            columns = range_after(columns, panel);
        } else if (!pace_step_back(&pace, panel)) {
            job_fail(job, GrB_OUT_OF_MEMORY,
                     "out of GPU memory: it cannot hold one row and one column");
        }
    }
}

/* False if there are none, or if they would send more than panels do. */
static bool multiply_by_windows(struct pipeline *pipeline)
{
    const struct matrix *a = &pipeline->a.object->stored;
    const struct matrix *b = &pipeline->b.object->stored;
    if (!operand_is_by_rows(pipeline->a) || a->format != SPARSE ||
        !operand_is_by_rows(pipeline->b) || b->format == HYPERSPARSE ||
        matrix_bytes(b) <= percent_of_device(0, PANEL_PERCENT))
        return false;
    struct windows windows =
        windows_for(pipeline->product->job, a, b, percent_of_device(0, WINDOW_PERCENT));
    int64_t panels = divide_up(matrix_bytes(b), panel_budget(pipeline));
    bool serves =
        windows.count > 0 &&
        windows.bytes / 2 <= saturating_product(panels, matrix_bytes(a)) + matrix_bytes(b);
    for (const struct window *at = windows.list; serves && at < windows.list + windows.count; at++)
        serves = pipeline_multiply(pipeline, at->of_a, at->of_b, all_of(b->width)) >= 0;
    return serves;
}

/* Fails at once if the host could not hold the result, as far as that can be told. */
static void check_room_at_home(const struct product *product, struct operand a, struct operand b)
{
    int64_t area = saturating_product(operand_height(a), operand_width(b));
    int64_t entries = smaller(area, estimated_products(a, b));
    if (!matrix_is_dense(&b.object->stored) || !matrix_is_dense(&a.object->stored))
        entries /= MOST_TERMS_OF_A_SUM;
    size_t scope = job_enter(product->job);
    if (!product->mask || product->mask->complemented)
        host_buffer(product->job, entries, product_type(product)->size);
    job_leave(product->job, scope, NULL, 0);
}

/* The first two ways need room for each row, so most must not be empty. */
static enum keeping keeping_for(const struct product *product, struct operand a, struct operand b)
{
    const struct matrix *stored = &a.object->stored;
    int64_t filled = matrix_is_dense(stored) ? operand_height(a)
                     : operand_is_by_rows(a) ? matrix_row_census(product->job, stored).filled
                                             : 0;
    if (filled < larger(1, operand_height(a) / SPARSE_ROWS_PER_ENTRY))
        return KEEP_APART;
    return matrix_is_dense(&b.object->stored) && !product->mask ? KEEP_IN_PLACE : KEEP_APPENDED;
}

struct matrix multiply_streamed(struct product *product, struct operand a, struct operand b)
{
    struct pipeline pipeline;
    check_room_at_home(product, a, b);
    pipeline_begin(&pipeline, product, a, b, keeping_for(product, a, b));
    if (!multiply_by_windows(&pipeline))
        multiply_by_panels(&pipeline);
    product->mask_applied = true;
    return pipeline_end(&pipeline);
}
