#include "ops/streaming/results.h"

#include "object/arrays.h"

#include <math.h>
#include <string.h>

enum { ROOM_TO_SPARE = 2 }; /* times the entries that a panel's first rows foretell */

struct matrix results_fitted(struct job *device, const struct results *results,
                             const struct matrix *tile)
{
    if (results->keeping == KEEP_APART)
        return *tile;
    struct matrix fitted = results->keeping == KEEP_IN_PLACE ? matrix_as_dense(device, tile)
                                                             : matrix_as(device, tile, SPARSE);
    fitted = matrix_with_columns(device, &fitted, needs_wide_columns(tile->width));
    return matrix_expand_iso(device, &fitted);
}

/* The result is full until a tile has a gap. */
static void place(struct results *results, struct shipment *shipment, const struct tile *tile)
{
    struct job *job = results->job;
    struct matrix *c = &results->whole;
    const struct matrix *t = &tile->matrix;
    if (!c->values) {
        *c = matrix_new_dense(job, *c, FULL);
        void *values = job_write(job, c->values);
        if (values)
            parallel_touch(values, c->values->bytes);
    }
    if (t->present && !c->present)
        *c = matrix_of_slots(c->type, c->values, false, job_filled(job, c->slots, 1, true),
                             c->height, c->width);
    struct items slots = {c->type->size, tile->top * c->width + tile->left, t->height, t->width,
                          .stride = c->width};
    shipment_unload(shipment, t->values, c->values, slots);
    slots.size = sizeof(uint8_t);
    shipment_unload(shipment, t->present, c->present, slots);
}

static void list(struct results *results, struct tile tile)
{
    if (results->count == results->capacity) {
        int64_t capacity = 2 * results->capacity + 16;
        struct tile *grown = host_array(results->job, capacity, sizeof *grown);
        if (!grown)
            return;
        if (results->count)
            memcpy(grown, results->tiles, bytes_for(results->count, sizeof *grown));
        results->tiles = grown;
        results->capacity = capacity;
    }
    results->tiles[results->count++] = tile;
}

static void keep_apart(struct results *results, struct shipment *shipment, struct tile tile)
{
    for (size_t k = 0; k < LENGTH(tile.matrix.buffers); k++) {
        struct buffer *from = tile.matrix.buffers[k];
        if (!from)
            continue;
        tile.matrix.buffers[k] = host_buffer(results->job, (int64_t)from->bytes, 1);
        shipment_unload(shipment, from, tile.matrix.buffers[k], items_in_a_row(from->bytes, 0, 1));
    }
    list(results, tile);
}

/* Gives back the room that the last panel has not used. */
static void end_panel(const struct results *results)
{
    const struct matrix *c = &results->tiles[results->count - 1].matrix;
    buffer_shorten(c->columns, bytes_for(c->slots, matrix_column_size(c)));
    buffer_shorten(c->values, bytes_for(c->slots, c->type->size));
}

static void begin_panel(struct results *results, const struct tile *top)
{
    int64_t height = results->whole.height;
    if (results->count)
        end_panel(results);
    struct matrix c = matrix_new_sparse(
        results->job, matrix_shape(results->whole.type, height, top->matrix.width),
        &(struct matrix){.format = SPARSE, .row_count = height});
    matrix_allocate_entries(results->job, &c, 0);
    results->room = 0;
    list(results, (struct tile){c, 0, top->left});
}

static GrB_Info grow_entries(const struct matrix *c, int64_t room)
{
    CHECK(buffer_grow(c->columns, bytes_for(room, matrix_column_size(c))));
    return buffer_grow(c->values, bytes_for(room, c->type->size));
}

/* Moving the arrays is slow, and pages that stay unused cost nothing. So it asks for plenty, and
 * for less only if that is refused. */
static void make_room(struct results *results, const struct matrix *c, int64_t rows_done)
{
    int64_t foretold =
        saturating_product(c->slots, ROOM_TO_SPARE * divide_up(c->height, rows_done));
    int64_t most = results->most_entries ? results->most_entries : foretold;
    int64_t spare = smaller(most, matrix_area(c)) - c->slots;
    GrB_Info info;
    while ((info = grow_entries(c, c->slots + spare)) != GrB_SUCCESS && spare > 0) {
        end_panel(results);
        spare /= 4;
    }
    results->room = c->slots + spare;
    job_check(results->job, info);
}

static void append(struct results *results, struct shipment *shipment, const struct tile *tile)
{
    const struct matrix *t = &tile->matrix;
    if (tile->top == 0)
        begin_panel(results, tile);
    if (!job_ok(results->job))
        return;
    struct matrix *c = &results->tiles[results->count - 1].matrix;
    int64_t first = c->slots;
    c->slots = c->entries = first + t->slots;
    if (c->slots > results->room)
        make_room(results, c, tile->top + t->height);
    struct items starts = items_in_a_row(sizeof(int64_t), tile->top, t->height + 1);
    starts.addend = first;
    shipment_unload(shipment, t->columns, c->columns,
                    items_in_a_row(matrix_column_size(c), first, t->slots));
    shipment_unload(shipment, t->values, c->values, items_in_a_row(c->type->size, first, t->slots));
    shipment_unload(shipment, t->starts, c->starts, starts);
}

void results_add(struct results *results, struct shipment *shipment, struct tile tile)
{
    if (results->keeping == KEEP_IN_PLACE)
        place(results, shipment, &tile);
    else if (results->keeping == KEEP_APPENDED)
        append(results, shipment, &tile);
    else
        keep_apart(results, shipment, tile);
}

void results_forget(struct results *results, int64_t left)
{
    while (results->count && results->tiles[results->count - 1].left >= left)
        results->count--;
}

struct matrix results_whole(struct results *results)
{
    const struct matrix *c = &results->whole;
    bool has_panels = results->keeping == KEEP_APPENDED && results->count && job_ok(results->job);
    if (has_panels)
        end_panel(results);
    if (has_panels && results->count == 1)
        return results->tiles->matrix;
    if (c->values && job_ok(results->job))
        return *c;
    return matrix_of_tiles(results->job, matrix_shape(c->type, c->height, c->width), results->tiles,
                           results->count);
}
