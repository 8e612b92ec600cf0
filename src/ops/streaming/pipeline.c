#include "ops/streaming/pipeline.h"

#include "object/trial.h"

enum {
    /* Of what the part leaves, for a band with its tile. The next band and the tile before take as
     * much again, and the rest is workspace. */
    BAND_PERCENT = 35,
    FIRST_BAND_FACTOR = 4, /* a guess at those bytes, for each of A's */
};

/* Whatever the multiply does not read stays at home. */
static struct object load_operand(struct shipment *shipment, struct operand operand, bool is_read,
                                  struct range rows, struct range columns)
{
    bool by_rows = operand_is_stored_by_rows(operand);
    struct matrix whole =
        is_read ? operand.object->stored : matrix_pattern(&operand.object->stored);
    return (struct object){.stored = shipment_load(shipment, &whole, by_rows ? rows : columns,
                                                   by_rows ? columns : rows),
                           .by_column = !by_rows};
}

/* Sparse rows are quicker to send whole, and cut on the device, than to cut here. */
static void load_mask(struct pipeline *pipeline, struct band *band, const struct mask *whole)
{
    const struct matrix *m = &whole->matrix;
    const struct matrix *a = &pipeline->a.object->stored;
    bool goes_whole = m->format == SPARSE && m->height > 1;
    band->mask = (struct mask){matrix_pattern(&band->a.stored), whole->complemented};
    if (goes_whole && !m->type && !band->a.by_column && m->starts == a->starts &&
        m->columns == a->columns)
        return;
    band->mask.matrix = shipment_load(&band->shipment, m, band->rows,
                                      goes_whole ? all_of(m->width) : pipeline->part.columns);
    band->bytes += shipment_fits(&band->shipment) ? matrix_bytes(&band->mask.matrix) : 0;
}

static void load_band(struct pipeline *pipeline, struct band *band, struct range rows)
{
    const struct product *product = pipeline->product;
    band->rows = rows;
    band->a = load_operand(&band->shipment, pipeline->a, op_reads_a(product->multiply), rows,
                           all_of(operand_width(pipeline->a)));
    band->bytes = shipment_fits(&band->shipment) ? matrix_bytes(&band->a.stored) : 0;
    if (product->mask)
        load_mask(pipeline, band, product->mask);
}

static void clear_band(struct band *band)
{
    shipment_clear(&band->shipment);
    band->rows.count = 0;
    band->is_multiplied = false;
}

/* The band's columns, counted from the window's first row. */
static struct matrix in_window(struct job *device, const struct matrix *band, struct range inner)
{
    struct region shifted = {indices_all(band->height),
                             indices_range(-inner.first, 1, band->width, inner.count)};
    return matrix_spread(device, band, &shifted);
}

static struct matrix tile_of(struct job *device, struct pipeline *pipeline, const struct band *band)
{
    struct part_of_b *part = &pipeline->part;
    struct product product = *pipeline->product;
    struct object a = band->a;
    struct mask mask = band->mask;
    struct dense_cutting cutting = cutting_of_tile(&pipeline->order, band->rows, part->columns);
    product.job = device;
    product.mask = product.mask ? &mask : NULL;
    product.rounded_to = NULL;
    product.cutting = pipeline->order.is_known ? &cutting : NULL;
    size_t scope = job_enter(device);
    if (part->inner.count < operand_width(pipeline->a))
        a.stored = in_window(device, &a.stored, part->inner);
    if (product.mask && mask.matrix.width > part->columns.count)
        mask.matrix = piece_of(device, &mask.matrix, all_of(mask.matrix.height), part->columns);
    struct matrix t =
        multiply_operands(&product, (struct operand){&a, false}, (struct operand){&part->b, true});
    object_drop_transpose(&a);
    if (product.mask && !product.mask_applied)
        t = matrix_masked(device, &t, product.mask);
    t = matrix_leave(device, scope, t);
    return results_fitted(device, &pipeline->results, &t);
}

static void multiply_band(struct job *device, void *context)
{
    struct pipeline *pipeline = context;
    struct band *band = pipeline->current;
    band->tile = tile_of(device, pipeline, band);
    if (job_ok(device))
        shipment_take(&band->shipment, &band->tile);
    band->is_multiplied = job_ok(device) && shipment_fits(&band->shipment);
}

static void try_current_band(void *context)
{
    struct pipeline *pipeline = context;
    if (shipment_fits(&pipeline->current->shipment))
        has_room_for(pipeline->product->job, multiply_band, pipeline);
}

/* Downloads take the longest, so they start first. */
static void ship(struct pipeline *pipeline, void (*meanwhile)(void *context))
{
    struct shipment *shipments[] = {&pipeline->previous->shipment, &pipeline->part.shipment,
                                    &pipeline->current->shipment, &pipeline->next->shipment};
    ship_together(shipments, LENGTH(shipments), (struct errand){meanwhile, pipeline});
    clear_band(pipeline->previous);
}

static void advance(struct pipeline *pipeline)
{
    struct band *done = pipeline->current;
    pace_note(&pipeline->pace, done->rows, done->bytes + matrix_bytes(&done->tile));
    shipment_keep_only(&done->shipment, &done->tile);
    results_add(&pipeline->results, &done->shipment,
                (struct tile){done->tile, done->rows.first, pipeline->part.columns.first});
    pipeline->current = pipeline->next;
    pipeline->next = pipeline->previous;
    pipeline->previous = done;
}

/* A single row cannot be cut, so it has the device to itself. */
static void load_ahead(struct pipeline *pipeline, struct range rest)
{
    if (pipeline->current->rows.count == 1 || rest.count == 0)
        return;
    struct range rows = pace_next(&pipeline->pace, rest);
    if (rows.count > 1)
        load_band(pipeline, pipeline->next, rows);
    if (!shipment_fits(&pipeline->next->shipment))
        clear_band(pipeline->next);
}

/* False if some row does not fit beside the part. */
static bool pass_bands(struct pipeline *pipeline, struct range rows)
{
    while (rows.count > 0 && job_ok(pipeline->product->job)) {
        struct band *band = pipeline->current;
        if (band->rows.count == 0) {
            struct range first = pace_next(&pipeline->pace, rows);
            if (first.count == 1)
                ship(pipeline, NULL);
            load_band(pipeline, band, first);
            ship(pipeline, NULL);
        }
        struct range piece = band->rows;
        load_ahead(pipeline, range_after(rows, piece));
        ship(pipeline, try_current_band);
        if (band->is_multiplied) {
            advance(pipeline);
            rows = range_after(rows, piece);
            continue;
        }
        clear_band(band);
        clear_band(pipeline->next);
        if (!pace_step_back(&pipeline->pace, piece))
            return false;
    }
    return rows.count == 0;
}

void pipeline_begin(struct pipeline *pipeline, const struct product *product, struct operand a,
                    struct operand b, enum keeping keeping)
{
    struct job *job = product->job;
    struct matrix shape = matrix_shape(product_type(product), operand_height(a), operand_width(b));
    *pipeline = (struct pipeline){product,
                                  a,
                                  b,
                                  .results = {job, keeping, .whole = shape},
                                  .pace = pace_through(job, a, FIRST_BAND_FACTOR),
                                  .order = sum_order_of(product, a, b),
                                  .previous = &pipeline->bands[0],
                                  .current = &pipeline->bands[1],
                                  .next = &pipeline->bands[2]};
    if (product->mask && !product->mask->complemented)
        pipeline->results.most_entries = product->mask->matrix.slots;
    shipment_begin(&pipeline->part.shipment, job);
    for (size_t k = 0; k < LENGTH(pipeline->bands); k++)
        shipment_begin(&pipeline->bands[k].shipment, job);
}

int64_t pipeline_multiply(struct pipeline *pipeline, struct range rows, struct range inner,
                          struct range columns)
{
    struct part_of_b *part = &pipeline->part;
    part->inner = inner;
    part->columns = columns;
    part->b = load_operand(&part->shipment, operand_turned(pipeline->b, true),
                           op_reads_b(pipeline->product->multiply), columns, inner);
    int64_t bytes = shipment_fits(&part->shipment) ? matrix_bytes(&part->b.stored) : -1;
    pipeline->pace.budget = percent_of_device(bytes, BAND_PERCENT);
    if (bytes < 0 || !pass_bands(pipeline, rows)) {
        bytes = -1;
        ship(pipeline, NULL);
        results_forget(&pipeline->results, columns.first);
    }
    object_drop_transpose(&part->b);
    shipment_clear(&part->shipment);
    return bytes;
}

struct matrix pipeline_end(struct pipeline *pipeline)
{
    ship(pipeline, NULL);
    shipment_end(&pipeline->part.shipment);
    for (size_t k = 0; k < LENGTH(pipeline->bands); k++)
        shipment_end(&pipeline->bands[k].shipment);
    return results_whole(&pipeline->results);
}
