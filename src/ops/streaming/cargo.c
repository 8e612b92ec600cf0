#include "ops/streaming/cargo.h"

void cargo_begin(struct cargo *cargo, struct job *owner)
{
    cargo->owner = owner;
    cargo->count = 0;
    job_begin(&cargo->job, DEVICE);
}

void cargo_end(struct cargo *cargo)
{
    GrB_Info info = job_end(&cargo->job);
    if (info != GrB_OUT_OF_MEMORY)
        job_check(cargo->owner, info);
}

void cargo_clear(struct cargo *cargo)
{
    cargo_end(cargo);
    cargo_begin(cargo, cargo->owner);
}

static void add_transfer(struct cargo *cargo, bool is_upload, char *host, char *device,
                         struct items items)
{
    if (!cargo_fits(cargo))
        return;
    bool has_gaps = items.height > 1 && items.width < items.stride;
    cargo->transfers[cargo->count++] =
        (struct transfer){.is_upload = is_upload,
                          .host = host + bytes_for(items.first, items.size),
                          .device = device,
                          .bytes = bytes_for(items.height * items.width, items.size),
                          .run_bytes = has_gaps ? bytes_for(items.width, items.size) : 0,
                          .pitch = bytes_for(items.stride, items.size),
                          .addend = items.addend};
}

static struct buffer *load_items(struct cargo *cargo, struct buffer *from, size_t size,
                                 struct items items)
{
    if (!from)
        return NULL;
    items.size = size;
    struct buffer *to = job_new(&cargo->job, items.height * items.width, size);
    add_transfer(cargo, true, job_read_at_home(cargo->owner, from), job_write(&cargo->job, to),
                 items);
    return to;
}

static void load_slots(struct cargo *cargo, struct matrix *c, struct items slots)
{
    c->slots = slots.height * slots.width;
    c->entries = c->format == BITMAP ? UNKNOWN : c->slots;
    c->columns = load_items(cargo, c->columns, matrix_column_size(c), slots);
    c->present = load_items(cargo, c->present, sizeof(uint8_t), slots);
    if (c->type && !c->iso)
        c->values = load_items(cargo, c->values, c->type->size, slots);
}

static struct matrix load_block(struct cargo *cargo, const struct matrix *a, struct range rows,
                                struct range columns)
{
    struct matrix c =
        matrix_of_slots(a->type, a->values, a->iso, a->present, rows.count, columns.count);
    load_slots(cargo, &c,
               (struct items){0, rows.first * a->width + columns.first, rows.count, columns.count,
                              .stride = a->width});
    return c;
}

/* Some of its stored rows, which must be all of them if it is hypersparse. */
static struct matrix load_rows(struct cargo *cargo, struct matrix c, struct range rows)
{
    const int64_t *starts = job_read_at_home(cargo->owner, c.starts);
    if (!starts)
        return c;
    int64_t first = starts[rows.first];
    struct items own_starts = items_in_a_row(0, rows.first, rows.count + 1);
    own_starts.addend = -first;
    c.row_count = rows.count;
    c.height = c.format == SPARSE ? rows.count : c.height;
    c.starts = load_items(cargo, c.starts, sizeof(int64_t), own_starts);
    c.rows = load_items(cargo, c.rows, sizeof(int64_t), items_in_a_row(0, 0, rows.count));
    load_slots(cargo, &c, items_in_a_row(0, first, starts[rows.first + rows.count] - first));
    return c;
}

struct matrix cargo_load(struct cargo *cargo, const struct matrix *a, struct range rows,
                         struct range columns)
{
    if (matrix_is_dense(a))
        return load_block(cargo, a, rows, columns);
    if (a->format == SPARSE && columns.count == a->width)
        return load_rows(cargo, *a, rows);
    size_t scope = job_enter(cargo->owner);
    struct matrix piece = piece_of(cargo->owner, a, rows, columns);
    for (size_t k = 0; k < LENGTH(piece.buffers); k++)
        job_adopt(&cargo->job, buffer_retain(piece.buffers[k]));
    job_leave(cargo->owner, scope, NULL, 0);
    return cargo_fits(cargo) ? load_rows(cargo, piece, all_of(piece.row_count)) : piece;
}

void cargo_take(struct cargo *cargo, const struct matrix *a)
{
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        job_read(&cargo->job, job_adopt(&cargo->job, buffer_retain(a->buffers[k])));
}

void cargo_keep_only(struct cargo *cargo, const struct matrix *a)
{
    matrix_leave(&cargo->job, 0, *a);
}

void cargo_unload(struct cargo *cargo, struct buffer *from, struct buffer *to, struct items items)
{
    if (from)
        add_transfer(cargo, false, job_write(cargo->owner, to), (char *)job_read(&cargo->job, from),
                     items);
}

void cargo_ship(struct cargo *const *cargoes, int count, struct errand errand)
{
    struct job *owner = cargoes[0]->owner;
    struct transfer transfers[MOST_CARGOES * CARGO_TRANSFERS];
    int listed = 0;
    for (int n = 0; n < count; n++) {
        for (int k = 0; k < cargoes[n]->count && cargo_fits(cargoes[n]); k++) {
            transfers[listed++] = cargoes[n]->transfers[k];
            owner->report.bytes_copied += cargoes[n]->transfers[k].bytes;
        }
        cargoes[n]->count = 0;
    }
    if (job_ok(owner) && (listed || errand.run))
        job_check(owner, device_transfer_beside(errand, transfers, listed));
}
