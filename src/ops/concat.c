/* Joining a grid of tiles. Tiles are copied straight to their places, sparse ones once the rows
 * have been measured. Only where the result has far more rows than entries are they spread and
 * merged two by two, so that an entry moves once for each halving of the grid. */
#include "base/thresholds.h"
#include "ops/parts.h"
#include "ops/table.h"

/* Hands out the tiles in the order given, each with its place in the stored output. */
struct tile_reader {
    const struct computation *computation;
    const struct tiles *tiles;
    int64_t next;
    int64_t top;
    int64_t left;
};

static struct matrix read_tile(struct tile_reader *reader, struct region *place)
{
    const struct object *output = reader->computation->call->output;
    struct operand tile = {reader->tiles->objects[reader->next++], false};
    struct region given = {
        indices_range(reader->top, 1, operand_height(tile), object_height(output)),
        indices_range(reader->left, 1, operand_width(tile), object_width(output))};
    *place = region_turned(given, reader->computation->turned);
    reader->left += operand_width(tile);
    if (reader->next % reader->tiles->across == 0) {
        reader->top += operand_height(tile);
        reader->left = 0;
    }
    struct matrix a = rows_like_output(reader->computation, tile);
    return matrix_cast(reader->computation->job, &a, output->stored.type);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the count */
static struct matrix merged_tiles(struct tile_reader *reader, int64_t count)
{
    struct job *job = reader->computation->job;
    size_t scope = job_enter(job);
    if (count == 1) {
        struct region place;
        struct matrix tile = read_tile(reader, &place);
        return matrix_leave(job, scope, matrix_spread(job, &tile, &place));
    }
    struct matrix first = merged_tiles(reader, count / 2);
    struct matrix second = merged_tiles(reader, count - count / 2);
    return matrix_leave(job, scope,
                        matrix_union(job, &first, &second, (struct turned_op){0}, first.type));
}

static struct matrix shape_of_result(const struct tile_reader *reader, bool iso)
{
    struct job *job = reader->computation->job;
    const struct matrix *output = &reader->computation->call->output->stored;
    struct matrix shape = matrix_shape(output->type, output->height, output->width);
    if (iso) {
        struct matrix value = matrix_iso_value(&reader->tiles->objects[0]->stored);
        value = matrix_cast(job, &value, output->type);
        shape = matrix_with_value(&shape, &value);
    }
    return shape;
}

struct measured_tile {
    struct matrix tile;
    struct region_arguments k;
};

static struct matrix joined_rows(struct tile_reader *reader, bool iso)
{
    struct job *job = reader->computation->job;
    int64_t count = reader->tiles->count;
    struct matrix shape = shape_of_result(reader, iso);
    struct matrix c = matrix_new_sparse(
        job, shape, &(struct matrix){.format = SPARSE, .row_count = shape.height});
    struct matrix starts = matrix_pattern(&c);
    struct measured_tile *tiles = host_array(job, count, sizeof *tiles);
    job_fill(job, c.starts, 0);
    for (struct measured_tile *at = tiles; job_ok(job) && at < tiles + count; at++) {
        struct region place;
        at->tile = read_tile(reader, &place);
        at->tile = matrix_as_sparse(job, &at->tile);
        at->k = region_arguments_for(job, &place);
        at->k.sources = job_write(job, job_new(job, at->tile.row_count, sizeof(int64_t)));
        struct matrix rows = matrix_row_starts(&at->tile);
        LAUNCH(job, measure_tile, (&(struct kernel){.a = &rows, .c = &starts}),
               rows.slots ? rows.row_count : 0, at->k);
    }
    matrix_allocate_entries(job, &c, job_scan_total(job, c.starts, c.row_count));
    for (struct measured_tile *at = tiles; job_ok(job) && at < tiles + count; at++)
        LAUNCH(job, place_tile, (&(struct kernel){.a = &at->tile, .c = &c}), at->tile.slots, at->k);
    return c;
}

static struct matrix copied_tiles(struct tile_reader *reader, enum format format, bool iso)
{
    struct job *job = reader->computation->job;
    struct matrix c = matrix_new_dense(job, shape_of_result(reader, iso), format);
    while (reader->next < reader->tiles->count && !(iso && format == FULL)) {
        size_t scope = job_enter(job);
        struct region place;
        struct matrix tile = read_tile(reader, &place);
        struct region_arguments k = region_arguments_for(job, &place);
        LAUNCH(job, place_block, (&(struct kernel){.a = &tile, .c = &c}), tile.slots, k);
        job_leave(job, scope, NULL, 0);
    }
    return c;
}

struct matrix compute_concatenation(struct computation *computation)
{
    const struct tiles *tiles = computation->call->details;
    struct tile_reader reader = {.computation = computation, .tiles = tiles};
    int formats = 0;
    bool iso = true;
    for (int64_t n = 0; n < tiles->count; n++) {
        formats |= (int)tiles->objects[n]->stored.format;
        iso = iso && matrix_same_iso(&tiles->objects[0]->stored, &tiles->objects[n]->stored);
    }
    if (!(formats & (HYPERSPARSE | SPARSE)))
        return copied_tiles(&reader, formats == FULL ? FULL : BITMAP, iso);
    const struct call *call = computation->call;
    if (call->output->stored.height / SPARSE_ROWS_PER_ENTRY < concatenation_work(call))
        return joined_rows(&reader, iso);
    return merged_tiles(&reader, tiles->count);
}

int64_t concatenation_work(const struct call *call)
{
    const struct tiles *tiles = call->details;
    int64_t slots = 0;
    for (int64_t n = 0; n < tiles->count; n++)
        slots = saturating_sum(slots, tiles->objects[n]->stored.slots);
    return slots;
}
