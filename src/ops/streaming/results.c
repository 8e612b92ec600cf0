#include "ops/streaming/results.h"

#include "object/arrays.h"

#include <math.h>
#include <string.h>

enum { LEAST_GROWTH = 2, MOST_GROWTH = 16 }; /* of a panel's arrays, over what they need so far */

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
static void place(struct results *results, struct cargo *cargo, const struct tile *tile)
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
    cargo_unload(cargo, t->values, c->values, slots);
    slots.size = sizeof(uint8_t);
    cargo_unload(cargo, t->present, c->present, slots);
}

static void list(struct results *results, struct tile tile)
{
    if (results->count == results->capacity) {
        results->capacity = 2 * results->capacity + 16;
        struct tile *grown = host_array(results->job, results->capacity, sizeof *grown);
        if (grown && results->count)
            memcpy(grown, results->tiles, bytes_for(results->count, sizeof *grown));
        results->tiles = grown;
    }
    if (job_ok(results->job))
        results->tiles[results->count++] = tile;
}

static void keep_apart(struct results *results, struct cargo *cargo, struct tile tile)
{
    for (size_t k = 0; k < LENGTH(tile.matrix.buffers); k++) {
        struct buffer *from = tile.matrix.buffers[k];
        if (!from)
            continue;
        tile.matrix.buffers[k] = host_buffer(results->job, (int64_t)from->bytes, 1);
        cargo_unload(cargo, from, tile.matrix.buffers[k], items_in_a_row(from->bytes, 0, 1));
    }
    list(results, tile);
}

static void begin_panel(struct results *results, const struct tile *top)
{
    int64_t height = results->whole.height;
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

/* Moving the arrays is slow, and pages that stay unused cost nothing. So it asks for more than the
 * rows so far foretell, and then for what it must have. */
static void make_room(struct results *results, const struct matrix *c, double share_of_rows)
{
    results->room = (int64_t)(fmin(LEAST_GROWTH / share_of_rows, MOST_GROWTH) * (double)c->slots);
    if (grow_entries(c, results->room) == GrB_SUCCESS)
        return;
    results->room = c->slots;
    job_check(results->job, grow_entries(c, results->room));
}

static void append(struct results *results, struct cargo *cargo, const struct tile *tile)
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
        make_room(results, c, (double)(tile->top + t->height) / (double)c->height);
    struct items starts = items_in_a_row(sizeof(int64_t), tile->top, t->height + 1);
    starts.addend = first;
    cargo_unload(cargo, t->columns, c->columns,
                 items_in_a_row(matrix_column_size(c), first, t->slots));
    cargo_unload(cargo, t->values, c->values, items_in_a_row(c->type->size, first, t->slots));
    cargo_unload(cargo, t->starts, c->starts, starts);
}

void results_add(struct results *results, struct cargo *cargo, struct tile tile)
{
    if (results->keeping == KEEP_IN_PLACE)
        place(results, cargo, &tile);
    else if (results->keeping == KEEP_APPENDED)
        append(results, cargo, &tile);
    else
        keep_apart(results, cargo, tile);
}

void results_forget(struct results *results, int64_t left)
{
    while (results->count && results->tiles[results->count - 1].left >= left)
        results->count--;
}

struct matrix results_whole(struct results *results)
{
    struct matrix *c = &results->whole;
    if (c->values && job_ok(results->job))
        return *c;
    if (results->keeping != KEEP_APPENDED || results->count != 1 || !job_ok(results->job))
        return matrix_of_tiles(results->job, matrix_shape(c->type, c->height, c->width),
                               results->tiles, results->count);
    c = &results->tiles->matrix;
    buffer_shorten(c->columns, bytes_for(c->slots, matrix_column_size(c)));
    buffer_shorten(c->values, bytes_for(c->slots, c->type->size));
    return *c;
}
