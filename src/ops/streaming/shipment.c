#include "ops/streaming/shipment.h"

void shipment_begin(struct shipment *shipment, struct job *owner)
{
    shipment->owner = owner;
    shipment->count = 0;
    job_begin(&shipment->job, DEVICE);
}

void shipment_end(struct shipment *shipment)
{
    GrB_Info info = job_end(&shipment->job);
    if (info != GrB_OUT_OF_MEMORY)
        job_check(shipment->owner, info);
}

void shipment_clear(struct shipment *shipment)
{
    shipment_end(shipment);
    shipment_begin(shipment, shipment->owner);
}

static void add_transfer(struct shipment *shipment, bool is_upload, char *host, char *device,
                         struct items items)
{
    if (!shipment_fits(shipment))
        return;
    bool has_gaps = items.height > 1 && items.width < items.stride;
    shipment->transfers[shipment->count++] =
        (struct transfer){.is_upload = is_upload,
                          .host = host + bytes_for(items.first, items.size),
                          .device = device,
                          .bytes = bytes_for(items.height * items.width, items.size),
                          .run_bytes = has_gaps ? bytes_for(items.width, items.size) : 0,
                          .pitch = bytes_for(items.stride, items.size),
                          .addend = items.addend};
}

static struct buffer *load_items(struct shipment *shipment, struct buffer *from, size_t size,
                                 struct items items)
{
    if (!from)
        return NULL;
    items.size = size;
    struct buffer *to = job_new(&shipment->job, items.height * items.width, size);
    add_transfer(shipment, true, job_read_at_home(shipment->owner, from),
                 job_write(&shipment->job, to), items);
    return to;
}

static void load_slots(struct shipment *shipment, struct matrix *c, struct items slots)
{
    c->slots = slots.height * slots.width;
    c->entries = c->format == BITMAP ? UNKNOWN : c->slots;
    c->columns = load_items(shipment, c->columns, matrix_column_size(c), slots);
    c->present = load_items(shipment, c->present, sizeof(uint8_t), slots);
    if (c->type && !c->iso)
        c->values = load_items(shipment, c->values, c->type->size, slots);
}

static struct matrix load_block(struct shipment *shipment, const struct matrix *a,
                                struct range rows, struct range columns)
{
    struct matrix c =
        matrix_of_slots(a->type, a->values, a->iso, a->present, rows.count, columns.count);
    load_slots(shipment, &c,
               (struct items){0, rows.first * a->width + columns.first, rows.count, columns.count,
                              .stride = a->width});
    return c;
}

/* Some of its stored rows, which must be all of them if it is hypersparse. */
static struct matrix load_rows(struct shipment *shipment, struct matrix c, struct range rows)
{
    const int64_t *starts = job_read_at_home(shipment->owner, c.starts);
    if (!starts)
        return c;
    int64_t first = starts[rows.first];
    struct items own_starts = items_in_a_row(0, rows.first, rows.count + 1);
    own_starts.addend = -first;
    c.row_count = rows.count;
    c.height = c.format == SPARSE ? rows.count : c.height;
    c.starts = load_items(shipment, c.starts, sizeof(int64_t), own_starts);
    c.rows = load_items(shipment, c.rows, sizeof(int64_t), items_in_a_row(0, 0, rows.count));
    load_slots(shipment, &c, items_in_a_row(0, first, starts[rows.first + rows.count] - first));
    return c;
}

struct matrix shipment_load(struct shipment *shipment, const struct matrix *a, struct range rows,
                            struct range columns)
{
    if (matrix_is_dense(a))
        return load_block(shipment, a, rows, columns);
    if (a->format == SPARSE && columns.count == a->width)
        return load_rows(shipment, *a, rows);
    size_t scope = job_enter(shipment->owner);
    struct matrix piece = piece_of(shipment->owner, a, rows, columns);
    for (size_t k = 0; k < LENGTH(piece.buffers); k++)
        job_adopt(&shipment->job, buffer_retain(piece.buffers[k]));
    job_leave(shipment->owner, scope, NULL, 0);
    return shipment_fits(shipment) ? load_rows(shipment, piece, all_of(piece.row_count)) : piece;
}

void shipment_take(struct shipment *shipment, const struct matrix *a)
{
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        job_read(&shipment->job, job_adopt(&shipment->job, buffer_retain(a->buffers[k])));
}

void shipment_keep_only(struct shipment *shipment, const struct matrix *a)
{
    matrix_leave(&shipment->job, 0, *a);
}

void shipment_unload(struct shipment *shipment, struct buffer *from, struct buffer *to,
                     struct items items)
{
    if (from)
        add_transfer(shipment, false, job_write(shipment->owner, to),
                     (char *)job_read(&shipment->job, from), items);
}

void ship_together(struct shipment *const *shipments, int count, struct errand errand)
{
    struct job *owner = shipments[0]->owner;
    struct transfer transfers[MOST_SHIPMENTS * SHIPMENT_TRANSFERS];
    int listed = 0;
    for (int n = 0; n < count; n++) {
        for (int k = 0; k < shipments[n]->count && shipment_fits(shipments[n]); k++) {
            transfers[listed++] = shipments[n]->transfers[k];
            owner->report.bytes_copied += shipments[n]->transfers[k].bytes;
        }
        shipments[n]->count = 0;
    }
    if (job_ok(owner) && (listed || errand.run))
        job_check(owner, device_transfer_beside(errand, transfers, listed));
}
