#include "embed/band.h"

struct making {
    struct band_order order;
    struct buffer *facts;
};

static struct matrix fill(struct job *job, const void *context)
{
    const struct making *making = context;
    struct band_order order = making->order;
    const struct rows *rows = &order.table->rows;
    struct matrix a = matrix_shape(order.type, order.strips * order.place.count, rows->width);
    a = matrix_new_sparse(job, a, &(struct matrix){.format = SPARSE, .row_count = a.height});
    a.wide = false;
    job_fill(job, making->facts, 0);
    struct band_arguments k = {*order.table,
                               job_read(job, order.asked),
                               order.place,
                               order.strips,
                               divide_up(a.width, order.strips),
                               job_write(job, making->facts),
                               .starts = job_write(job, a.starts)};
    struct kernel kernel = kernel_for(job, order.place.count, mean_length(rows));
    LAUNCH(job, count_band, &kernel, order.place.count, k);
    matrix_allocate_entries(job, &a, job_scan_total(job, a.starts, a.height));
    k.columns = job_write(job, a.columns);
    k.values = (struct real_array){order.type == DOUBLES, job_write(job, a.values)};
    LAUNCH(job, fill_band, &kernel, order.place.count, k);
    return a;
}

static struct buffer *copy_of(struct job *job, struct buffer *array, int64_t count, size_t size)
{
    struct buffer *copy = job_new(job, count, size);
    job_copy(job, copy, 0, array, 0, bytes_for(count, size));
    return copy;
}

/* The host keeps no copy of the entries. */
static struct matrix fill_and_send(struct job *job, const struct making *making)
{
    size_t scope = job_enter(job);
    struct matrix a = at_home(job, fill, making);
    a.columns = copy_of(job, a.columns, a.slots, sizeof(uint32_t));
    a.values = copy_of(job, a.values, a.slots, making->order.type->size);
    return matrix_leave(job, scope, a);
}

struct band make_band(struct job *job, struct band_order order)
{
    struct making making = {order, (order.side == HOST ? host_buffer : job_new)(
                                       job, ROW_FACTS * order.place.stride, sizeof(double))};
    struct band band = {job->side == order.side ? fill(job, &making) : fill_and_send(job, &making),
                        order.place};
    band.facts.facts = job_read(job, making.facts);
    return band;
}
