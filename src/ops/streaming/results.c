#include "ops/streaming/results.h"

#include "object/arrays.h"
#include "runtime/cpu/threads.h"

#include <string.h>

enum { MOST_GROWTH = 4 };         /* of a sparse result's arrays, over what they need so far */
enum { TOUCHED_AHEAD = 1 << 23 }; /* entries, for enough pages to keep the threads busy */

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

static void touch_items(struct job *job, struct buffer *array, int64_t first, int64_t end,
                        size_t size)
{
    char *items = job_write(job, array);
    if (items)
        parallel_touch(items + bytes_for(first, size), bytes_for(end - first, size));
}

/* The tile's copy on the host goes where the one before was, whose pages are at hand. */
static struct buffer *fetch_to_scratch(struct job *job, struct buffer **scratch,
                                       struct buffer *from)
{
    if (!from || !job_ok(job))
        return NULL;
    if (!*scratch)
        *scratch = host_buffer(job, 0, 1);
    if (*scratch && job_check(job, buffer_grow(*scratch, from->bytes)))
        fetch_items(job, *scratch, 0, from, (int64_t)from->bytes, 1);
    return *scratch;
}

/* The result is full until a tile has a gap. */
static void place(struct results *results, const struct tile *tile)
{
    struct job *job = results->job;
    struct matrix *c = &results->whole;
    const struct matrix *t = &tile->matrix;
    if (!c->values) {
        *c = matrix_new_dense(job, *c, FULL);
        touch_items(job, c->values, 0, c->slots, c->type->size);
    }
    if (t->present && !c->present)
        *c = matrix_of_slots(c->type, c->values, false, job_filled(job, c->slots, 1, true),
                             c->height, c->width);
    if (t->width < c->width && t->height > 1) {
        struct tile at_home = *tile;
        at_home.matrix.values = fetch_to_scratch(job, &results->scratch_values, t->values);
        at_home.matrix.present = fetch_to_scratch(job, &results->scratch_flags, t->present);
        matrix_place_tile(job, c, &at_home);
        return;
    }
    int64_t first = tile->top * c->width + tile->left;
    char *flags = job_write(job, c->present);
    if (flags && !t->present)
        memset(flags + first, true, (size_t)t->slots);
    fetch_items(job, c->present, first, t->present, t->slots, 1);
    fetch_items(job, c->values, first, t->values, t->slots, c->type->size);
}

static size_t column_size_of(const struct matrix *a)
{
    return a->wide ? sizeof(int64_t) : sizeof(uint32_t);
}

/* For C's entries so far. The rows to come are taken to be like theirs; pages that stay unused cost
 * nothing. */
static void make_room(struct results *results, double share_of_rows)
{
    struct job *job = results->job;
    const struct matrix *c = &results->whole;
    struct buffer *arrays[] = {c->columns, c->values};
    size_t sizes[] = {column_size_of(c), c->type->size};
    if (c->slots > results->room) {
        double growth = 1.125 / share_of_rows;
        results->room = (int64_t)((growth < MOST_GROWTH ? growth : MOST_GROWTH) * (double)c->slots);
    }
    int64_t touched = results->touched;
    if (c->slots > touched)
        results->touched = smaller(results->room, c->slots + TOUCHED_AHEAD);
    for (size_t k = 0; k < LENGTH(arrays) && job_ok(job); k++) {
        job_check(job, buffer_grow(arrays[k], bytes_for(results->room, sizes[k])));
        touch_items(job, arrays[k], touched, results->touched, sizes[k]);
    }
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
    make_room(results, (double)(tile->top + t.height) / (double)c->height);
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
