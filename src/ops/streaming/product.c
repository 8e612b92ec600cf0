/* A product in tiles. A panel of B's columns stays on the device while bands of A's rows, and of
 * the mask's, pass it. The inner dimension is never cut, so each entry of the result is summed in
 * one tile. A is sent once for each panel, and everything else once.
 *
 * How much memory a tile needs is not known beforehand. So each band and panel is sized by the one
 * before, and one that turns out not to fit is halved. */
#include "ops/streaming/streaming.h"

#include "object/trial.h"
#include "runtime/device.h"

/* Of the device's memory. The rest is for the methods' workspace. */
enum { PANEL_PERCENT = 45, BAND_PERCENT = 20 };

enum { MOST_TERMS_OF_A_SUM = 64 }; /* in the mean, for a guess at the least size of a product */

/* The way through A's rows or B's columns. */
struct pace {
    int64_t total;
    int64_t budget; /* of bytes for a piece */
    struct range piece;
};

static struct pace pace_through(int64_t total, int64_t bytes, int percent)
{
    int64_t budget = (int64_t)device_capacity() / 100 * percent + 1;
    return (struct pace){total, budget, {0, divide_up(total, 1 + bytes / budget)}};
}

/* After a piece that took so many bytes. */
static void step_on(struct pace *pace, int64_t bytes)
{
    double growth = (double)pace->budget / (double)larger(bytes, pace->budget / 2 + 1);
    int64_t count = larger(1, (int64_t)((double)pace->piece.count * growth + 0.5));
    pace->piece.first += pace->piece.count;
    pace->piece.count = smaller(count, pace->total - pace->piece.first);
}

/* False if the piece is a single line. */
static bool step_back(struct pace *pace)
{
    pace->budget -= pace->budget / 4;
    pace->piece.count /= 2;
    return pace->piece.count > 0;
}

struct tiling {
    const struct product *product;
    struct operand a;
    struct operand b;
    struct pace bands;
    struct pace panels;
    struct results results;

    /* The tile in hand. */
    struct object band;
    struct object panel;
    struct mask mask;
    struct matrix result;
};

/* Some of an operand's rows, in the orientation in which it is stored. */
static struct object rows_cut_from(struct job *job, struct operand operand, struct range rows)
{
    const struct matrix *stored = &operand.object->stored;
    struct range all = {0, operand_width(operand)};
    bool by_rows = operand_is_by_rows(operand) || operand.object->symmetric;
    return (struct object){.stored =
                               piece_of(job, stored, by_rows ? rows : all, by_rows ? all : rows),
                           .by_column = !by_rows};
}

static void multiply_tile(struct job *device, void *context)
{
    struct tiling *tiling = context;
    struct product product = *tiling->product;
    product.job = device;
    product.mask = product.mask ? &tiling->mask : NULL;
    product.rounded_to = NULL;
    struct matrix t = multiply_operands(&product, (struct operand){&tiling->band, false},
                                        (struct operand){&tiling->panel, true});
    if (product.mask && !product.mask_applied)
        t = matrix_masked(device, &t, product.mask);
    tiling->result = t;
    send_home(device, &t);
}

/* Returns the bytes of its band, mask and result, or -1 if it did not fit. */
static int64_t try_tile(struct tiling *tiling)
{
    struct job *job = tiling->product->job;
    struct range rows = tiling->bands.piece;
    struct range columns = tiling->panels.piece;
    const struct mask *mask = tiling->product->mask;
    size_t scope = job_enter(job);
    tiling->band = rows_cut_from(job, tiling->a, rows);
    if (mask)
        tiling->mask =
            (struct mask){piece_of(job, &mask->matrix, rows, columns), mask->complemented};
    int64_t bytes = matrix_bytes(&tiling->band.stored) + matrix_bytes(&tiling->mask.matrix);
    bool fits = has_room_for(job, multiply_tile, tiling);
    object_drop_transpose(&tiling->band);
    job_leave(job, scope, NULL, 0);
    if (!fits || !job_ok(job))
        return -1;
    bytes += matrix_bytes(&tiling->result);
    receive_result(&tiling->results, (struct tile){tiling->result, rows.first, columns.first});
    return bytes;
}

/* False, with no results added, if some row does not fit beside the panel. */
static bool pass_bands(struct tiling *tiling)
{
    struct pace *bands = &tiling->bands;
    int64_t earlier = tiling->results.count;
    *bands = pace_through(operand_height(tiling->a), matrix_bytes(&tiling->a.object->stored),
                          BAND_PERCENT);
    while (bands->piece.count > 0 && job_ok(tiling->product->job)) {
        int64_t bytes = try_tile(tiling);
        if (bytes >= 0)
            step_on(bands, bytes);
        else
            step_back(bands);
    }
    if (bands->piece.first < bands->total)
        tiling->results.count = earlier;
    return bands->piece.first == bands->total;
}

static void try_panel(struct tiling *tiling)
{
    struct job *job = tiling->product->job;
    struct pace *panels = &tiling->panels;
    size_t scope = job_enter(job);
    tiling->panel = rows_cut_from(job, operand_turned(tiling->b, true), panels->piece);
    matrix_retain(&tiling->panel.stored);
    job_leave(job, scope, NULL, 0);
    int64_t bytes = matrix_bytes(&tiling->panel.stored);
    if (bytes < (int64_t)device_capacity() && pass_bands(tiling))
        step_on(panels, bytes);
    else if (!step_back(panels))
        job_fail(job, GrB_OUT_OF_MEMORY,
                 "out of GPU memory: it cannot hold one row and one column");
    object_drop_transpose(&tiling->panel);
    matrix_release(&tiling->panel.stored);
}

/* Fails at once if the host could not hold the result, as far as that can be told. */
static void check_room_at_home(const struct product *product, struct operand a, struct operand b)
{
    int64_t area = saturating_product(operand_height(a), operand_width(b));
    int64_t entries = smaller(area, estimated_products(a, b));
    if (!matrix_is_dense(&b.object->stored) || !matrix_is_dense(&a.object->stored))
        entries /= MOST_TERMS_OF_A_SUM;
    size_t scope = job_enter(product->job);
    if (!product->mask || product->mask->complemented)
        host_buffer(product->job, entries, product_type(product)->size);
    job_leave(product->job, scope, NULL, 0);
}

struct matrix multiply_streamed(struct product *product, struct operand a, struct operand b)
{
    struct job *job = product->job;
    struct tiling tiling = {
        product, a, b,
        .panels = pace_through(operand_width(b), matrix_bytes(&b.object->stored), PANEL_PERCENT),
        .results.job = job};
    check_room_at_home(product, a, b);
    while (tiling.panels.piece.count > 0 && job_ok(job))
        try_panel(&tiling);
    product->mask_applied = true;
    return matrix_of_tiles(job,
                           matrix_shape(product_type(product), operand_height(a), operand_width(b)),
                           tiling.results.tiles, tiling.results.count);
}
