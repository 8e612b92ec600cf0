#include "ops/streaming/results.h"

#include "object/arrays.h"

#include <string.h>

enum { MOST_GROWTH = 4 }; /* of a sparse result's arrays, over what they need so far */

static bool is_appended(const struct results *results, const struct matrix *tile)
{
    return results->keeping == KEEP_APPENDED && tile->width == results->whole.width;
}

struct matrix results_fitted(struct job *device, const struct results *results,
                             const struct matrix *tile)
{
    struct matrix fitted = *tile;
    if (results->keeping == KEEP_IN_PLACE)
        fitted = matrix_as_dense(device, tile);
    else if (is_appended(results, tile))
        fitted = matrix_as(device, tile, SPARSE);
    else
        return fitted;
    return matrix_expand_iso(device, &fitted);
}

static void fetch_items(struct job *job, struct buffer *to, int64_t first, struct buffer *from,
                        int64_t count, size_t size)
{
    char *items = job_write(job, to);
    if (items && from)
        job_fetch(job, items + bytes_for(first, size), from, 0, bytes_for(count, size));
}

/* The result is full until a tile has a gap. */
static void place(struct results *results, const struct tile *tile)
{
    struct job *job = results->job;
    struct matrix *c = &results->whole;
    const struct matrix *t = &tile->matrix;
    if (!c->values)
        *c = matrix_new_dense(job, *c, FULL);
    if (t->present && !c->present)
        *c = matrix_of_slots(c->type, c->values, false, job_filled(job, c->slots, 1, true),
                             c->height, c->width);
    if (t->width < c->width && t->height > 1) {
        matrix_place_tile(job, c, tile);
        return;
    }
    int64_t first = tile->top * c->width + tile->left;
    char *flags = job_write(job, c->present);
    if (flags && !t->present)
        memset(flags + first, true, (size_t)t->slots);
    fetch_items(job, c->present, first, t->present, t->slots, 1);
    fetch_items(job, c->values, first, t->values, t->slots, c->type->size);
}

/* The rows to come are taken to be like those so far. Pages that stay unused cost nothing. */
static void make_room(struct job *job, struct buffer *array, size_t size, int64_t entries,
                      double share_of_rows)
{
    double expected = 1.125 * (double)entries / share_of_rows;
    int64_t room =
        expected < MOST_GROWTH * (double)entries ? (int64_t)expected : MOST_GROWTH * entries;
    if (job_ok(job) && array->bytes < bytes_for(entries, size))
        job_check(job, buffer_grow(array, bytes_for(room, size)));
}

static size_t column_size_of(const struct matrix *a)
{
    return a->wide ? sizeof(int64_t) : sizeof(uint32_t);
}

static void append(struct results *results, const struct tile *tile)
{
    struct job *job = results->job;
    struct matrix *c = &results->whole;
    if (!c->starts) {
        *c = matrix_new_sparse(job, *c, &(struct matrix){.format = SPARSE, .row_count = c->height});
        matrix_allocate_entries(job, c, 0);
    }
    size_t scope = job_enter(job);
    struct matrix t = matrix_with_columns(job, &tile->matrix, c->wide);
    int64_t first = tile->top ? job_fetch_count(job, c->starts, tile->top) : 0;
    c->slots = c->entries = first + t.slots;
    double share_of_rows = (double)(tile->top + t.height) / (double)c->height;
    make_room(job, c->columns, column_size_of(c), c->slots, share_of_rows);
    make_room(job, c->values, c->type->size, c->slots, share_of_rows);
    fetch_items(job, c->columns, first, t.columns, t.slots, column_size_of(c));
    fetch_items(job, c->values, first, t.values, t.slots, c->type->size);
    fetch_items(job, c->starts, tile->top, t.starts, t.height + 1, sizeof(int64_t));
    int64_t *starts = job_write(job, c->starts);
    for (int64_t i = 0; starts && i <= t.height; i++)
        starts[tile->top + i] += first;
    job_leave(job, scope, NULL, 0);
}

static void list(struct results *results, const struct tile *tile)
{
    struct job *job = results->job;
    for (size_t k = 0; k < LENGTH(tile->matrix.buffers); k++) {
        struct buffer *buffer = job_adopt(job, buffer_retain(tile->matrix.buffers[k]));
        if (job_read(job, buffer))
            buffer_keep_at_home(buffer);
    }
    if (results->count == results->capacity) {
        results->capacity = 2 * results->capacity + 16;
        struct tile *grown = host_array(job, results->capacity, sizeof *grown);
        if (grown && results->count)
            memcpy(grown, results->listed, bytes_for(results->count, sizeof *grown));
        results->listed = grown;
    }
    if (job_ok(job))
        results->listed[results->count++] = *tile;
}

void results_add(struct results *results, struct tile tile)
{
    if (results->keeping == KEEP_IN_PLACE)
        place(results, &tile);
    else if (is_appended(results, &tile.matrix))
        append(results, &tile);
    else
        list(results, &tile);
    matrix_release(&tile.matrix);
}

void results_forget(struct results *results, int64_t left)
{
    while (results->count && results->listed[results->count - 1].left >= left)
        results->count--;
}

struct matrix results_whole(struct results *results)
{
    struct matrix *c = &results->whole;
    struct matrix shape = matrix_shape(c->type, c->height, c->width);
    if (results->count || !c->values || !job_ok(results->job))
        return matrix_of_tiles(results->job, shape, results->listed, results->count);
    if (c->starts) {
        buffer_shorten(c->columns, bytes_for(c->slots, column_size_of(c)));
        buffer_shorten(c->values, bytes_for(c->slots, c->type->size));
    }
    return *c;
}
