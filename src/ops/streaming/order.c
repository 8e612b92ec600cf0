#include "ops/streaming/order.h"

#include "cpu/dialect.h"

#include "common/view.h"

static void count_entries_by_column(struct job *job, struct buffer *counts, const struct matrix *a)
{
    struct matrix pattern = matrix_pattern(a);
    job_fill(job, counts, 0);
    struct hot_arguments k = {job_write(job, counts), .sampling = 1};
    LAUNCH(job, count_columns, &(struct kernel){.a = &pattern}, a->slots, k);
    job_scan(job, counts, a->width);
}

/* The operand's row starts, without transposing it. There are none if they would dwarf it, or for a
 * bitmap. */
static struct matrix outline_of(struct job *job, struct operand operand)
{
    const struct matrix *a = &operand.object->stored;
    struct matrix outline = matrix_shape(NULL, operand_height(operand), operand_width(operand));
    if (!matrix_is_dense(a) && operand_is_stored_by_rows(operand))
        return matrix_row_starts(a);
    if (a->format == BITMAP || outline.height / SPARSE_ROWS_PER_ENTRY > a->slots)
        return outline;
    outline = matrix_new_sparse(job, outline,
                                &(struct matrix){.format = SPARSE, .row_count = outline.height});
    outline.slots = outline.entries = a->slots;
    int64_t *starts = job_write(job, outline.starts);
    if (a->format != FULL)
        count_entries_by_column(job, outline.starts, a);
    for (int64_t i = 0; a->format == FULL && starts && i <= outline.height; i++)
        starts[i] = i * outline.width;
    return outline;
}

static void find_places(struct job *job, struct sum_order *order, const struct matrix *outline)
{
    int64_t weight = order->cutting.row_weight;
    const int64_t *starts = job_read(job, outline->starts);
    int64_t *places = weight ? host_array(job, outline->row_count + 1, sizeof *places) : NULL;
    for (int64_t n = 0, filled = 0; places && starts && n <= outline->row_count; n++) {
        filled += n > 0 && starts[n] > starts[n - 1];
        places[n] = starts[n] + filled * weight;
    }
    order->count = outline->row_count;
    order->rows = job_read(job, outline->rows);
    order->places = weight ? places : starts;
}

/* For SpMV, whose method also depends on the format and on whether there are values to load. */
static struct dense_cutting vector_cutting(const struct product *product, struct operand cut,
                                           struct matrix outline)
{
    const struct matrix *a = &cut.object->stored;
    if (matrix_is_dense(a))
        outline = matrix_everywhere(outline.height, outline.width);
    outline.iso = a->iso && op_reads_a(product->multiply);
    return spmv_cutting(product, &outline);
}

/* It follows the planner's choice for a dense operand. */
struct sum_order sum_order_of(const struct product *product, struct operand a, struct operand b)
{
    bool is_dense_a = matrix_is_dense(&a.object->stored);
    bool is_dense_b = matrix_is_dense(&b.object->stored);
    bool is_spmv = is_dense_a && operand_height(a) == 1 &&
                   (!is_dense_b || operand_is_by_rows(operand_turned(b, true)));
    struct sum_order order = {.cuts_columns_of_b = is_spmv || !is_dense_b};
    if (!monoid_minds_order(product->add) || (!is_dense_a && !is_dense_b))
        return order;
    struct product seen = order.cuts_columns_of_b ? product_flipped(product) : *product;
    struct operand cut = order.cuts_columns_of_b ? operand_turned(b, true) : a;
    struct operand dense = order.cuts_columns_of_b ? operand_turned(a, true) : b;
    struct matrix outline = outline_of(product->job, cut);
    if (!outline.starts || !job_ok(product->job))
        return order;
    order.cutting =
        is_spmv ? vector_cutting(&seen, cut, outline)
                : spmm_cutting(&seen, &outline, &dense.object->stored, operand_width(dense));
    if (order.cutting.share_length)
        find_places(product->job, &order, &outline);
    order.is_known = job_ok(product->job);
    return order;
}

static int64_t place_of_row(const struct sum_order *order, int64_t i)
{
    return order->places[order->rows ? lower_bound(order->rows, true, 0, order->count, i) : i];
}

struct dense_cutting cutting_of_tile(const struct sum_order *order, struct range rows,
                                     struct range columns)
{
    struct range cut = order->cuts_columns_of_b ? columns : rows;
    struct dense_cutting cutting = order->cutting;
    if (cutting.share_length) {
        cutting.first_place = place_of_row(order, cut.first);
        cutting.is_followed =
            place_of_row(order, cut.first + cut.count) < order->places[order->count];
    }
    return cutting;
}
