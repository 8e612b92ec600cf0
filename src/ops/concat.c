/* Joining tiles. They are copied straight to their places, sparse ones once the rows have been
 * measured. Only where the result has far more rows than entries are they spread and merged two by
 * two, so that an entry moves once for each halving of the tiles. */
#include "base/thresholds.h"
#include "ops/parts.h"
#include "ops/table.h"

static struct region place_of(const struct tile *tile, const struct matrix *whole)
{
    return (struct region){indices_range(tile->top, 1, tile->matrix.height, whole->height),
                           indices_range(tile->left, 1, tile->matrix.width, whole->width)};
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the count */
static struct matrix merged_tiles(struct job *job, const struct matrix *shape,
                                  const struct tile *tiles, int64_t count)
{
    size_t scope = job_enter(job);
    if (count == 1) {
        struct region place = place_of(tiles, shape);
        return matrix_leave(job, scope, matrix_spread(job, &tiles->matrix, &place));
    }
    struct matrix first = merged_tiles(job, shape, tiles, count / 2);
    struct matrix second = merged_tiles(job, shape, tiles + count / 2, count - count / 2);
    return matrix_leave(job, scope,
                        matrix_union(job, &first, &second, (struct turned_op){0}, first.type));
}

struct measured_tile {
    struct matrix sparse;
    struct region_arguments k;
};

static struct matrix joined_rows(struct job *job, struct matrix shape, const struct tile *tiles,
                                 int64_t count)
{
    struct matrix c = matrix_new_sparse(
        job, shape, &(struct matrix){.format = SPARSE, .row_count = shape.height});
    struct matrix starts = matrix_pattern(&c);
    struct measured_tile *measured = host_array(job, count, sizeof *measured);
    job_fill(job, c.starts, 0);
    for (int64_t n = 0; job_ok(job) && n < count; n++) {
        struct region place = place_of(&tiles[n], &c);
        struct measured_tile *at = &measured[n];
        at->sparse = matrix_as_sparse(job, &tiles[n].matrix);
        at->k = region_arguments_for(job, &place);
        at->k.sources = job_write(job, job_new(job, at->sparse.row_count, sizeof(int64_t)));
        struct matrix rows = matrix_row_starts(&at->sparse);
        LAUNCH(job, measure_tile, (&(struct kernel){.a = &rows, .c = &starts}),
               rows.slots ? rows.row_count : 0, at->k);
    }
    matrix_allocate_entries(job, &c, job_scan_total(job, c.starts, c.row_count));
    for (struct measured_tile *at = measured; job_ok(job) && at < measured + count; at++)
        LAUNCH(job, place_tile, (&(struct kernel){.a = &at->sparse, .c = &c}), at->sparse.slots,
               at->k);
    return c;
}

static void place_dense_tile(struct job *job, const struct matrix *c, const struct tile *tile)
{
    struct region place = place_of(tile, c);
    struct region_arguments k = region_arguments_for(job, &place);
    LAUNCH(job, place_block, (&(struct kernel){.a = &tile->matrix, .c = c}), tile->matrix.slots, k);
}

static struct matrix copied_tiles(struct job *job, struct matrix c, const struct tile *tiles,
                                  int64_t count)
{
    for (int64_t n = 0; n < count && !(c.iso && c.format == FULL); n++)
        place_dense_tile(job, &c, &tiles[n]);
    return c;
}

struct matrix matrix_of_tiles(struct job *job, struct matrix shape, const struct tile *tiles,
                              int64_t count)
{
    int formats = 0;
    int64_t slots = 0;
    bool iso = true;
    if (!job_ok(job) || count == 0)
        return matrix_empty(job, shape);
    for (int64_t n = 0; n < count; n++) {
        formats |= (int)tiles[n].matrix.format;
        slots = saturating_sum(slots, tiles[n].matrix.slots);
        iso = iso && matrix_same_iso(&tiles[0].matrix, &tiles[n].matrix);
    }
    if (iso)
        shape = matrix_with_value(&shape, &tiles[0].matrix);
    if (!(formats & (HYPERSPARSE | SPARSE)))
        return copied_tiles(job, matrix_new_dense(job, shape, formats == FULL ? FULL : BITMAP),
                            tiles, count);
    return shape.height / SPARSE_ROWS_PER_ENTRY < slots ? joined_rows(job, shape, tiles, count)
                                                        : merged_tiles(job, &shape, tiles, count);
}

/* Tiles with one value before a cast have one after it, though the GPU would be slow to say so.
 * The value is taken from the first, and an empty one loses it in a transpose. */
static bool share_one_value(const struct tiles *given)
{
    if (given->count == 0 || given->objects[0]->stored.slots == 0)
        return false;
    for (int64_t n = 0; n < given->count; n++)
        if (!matrix_same_iso(&given->objects[0]->stored, &given->objects[n]->stored))
            return false;
    return true;
}

struct matrix compute_concatenation(struct computation *computation)
{
    struct job *job = computation->job;
    const struct tiles *given = computation->call->details;
    const struct matrix *output = &computation->call->output->stored;
    struct tile *tiles = host_array(job, given->count, sizeof *tiles);
    bool iso = share_one_value(given);
    int64_t top = 0;
    int64_t left = 0;
    for (int64_t n = 0; n < given->count && job_ok(job); n++) {
        struct operand tile = {given->objects[n], false};
        struct matrix a = rows_like_output(computation, tile);
        a = iso && n ? matrix_with_value(&a, &tiles[0].matrix) : matrix_cast(job, &a, output->type);
        tiles[n] = computation->turned ? (struct tile){a, left, top} : (struct tile){a, top, left};
        bool ends_row = (n + 1) % given->across == 0;
        left = ends_row ? 0 : left + operand_width(tile);
        top += ends_row ? operand_height(tile) : 0;
    }
    return matrix_of_tiles(job, matrix_shape(output->type, output->height, output->width), tiles,
                           given->count);
}

int64_t concatenation_work(const struct call *call)
{
    const struct tiles *tiles = call->details;
    int64_t slots = 0;
    for (int64_t n = 0; n < tiles->count; n++)
        slots = saturating_sum(slots, tiles->objects[n]->stored.slots);
    return slots;
}
