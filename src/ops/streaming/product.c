/* A product in tiles. A part of B stays on the device while bands of A's rows, and of the mask's,
 * pass it. That part is a panel of B's columns, which all of A passes, or else a window of its
 * rows, which only the rows that need it pass. Each entry of the result is summed in one tile.
 *
 * How much memory a tile needs is not known beforehand. So each band and panel is sized by the one
 * before, and one that turns out not to fit is halved. */
#include "ops/streaming/streaming.h"

#include "object/trial.h"
#include "ops/streaming/receiver.h"
#include "runtime/device.h"

/* Of the device's memory. A is sent again for each panel, and beside a dense one needs little. */
enum { PANEL_PERCENT = 50, DENSE_PANEL_PERCENT = 75, WINDOW_PERCENT = 25 };

/* Of what is left, for a band with its result. The rest is for workspace, and the result before. */
enum { BAND_PERCENT = 35 };

enum { DENSE_PANEL_UNIT = 4 };     /* columns, which a lane loads at once */
enum { MOST_TERMS_OF_A_SUM = 64 }; /* in the mean, for a guess at the least size of a product */

static int64_t percent_of_device(int64_t taken, int percent)
{
    return larger(0, (int64_t)device_capacity() - taken) / 100 * percent + 1;
}

/* The way through A's rows or B's columns. */
struct pace {
    int64_t end;
    int64_t unit;
    int64_t budget; /* of bytes for a piece */
    struct range piece;
};

static void set_count(struct pace *pace, int64_t count)
{
    int64_t left = pace->end - pace->piece.first;
    pace->piece.count =
        count >= left ? left : count - (count > pace->unit ? count % pace->unit : 0);
}

static struct pace pace_through(struct range all, int64_t unit, int64_t bytes, int64_t budget)
{
    struct pace pace = {all.first + all.count, unit, budget, all};
    set_count(&pace, divide_up(all.count, 1 + bytes / budget));
    return pace;
}

/* After a piece that took so many bytes. */
static void step_on(struct pace *pace, int64_t bytes)
{
    double growth = (double)pace->budget / (double)larger(bytes, pace->budget / 2 + 1);
    int64_t count = larger(1, (int64_t)((double)pace->piece.count * growth + 0.5));
    pace->piece.first += pace->piece.count;
    set_count(pace, count);
}

/* False if the piece is a single line. */
static bool step_back(struct pace *pace)
{
    pace->budget -= pace->budget / 4;
    set_count(pace, pace->piece.count / 2);
    return pace->piece.count > 0;
}

struct tiling {
    const struct product *product;
    struct operand a;
    struct operand b;
    struct receiver receiver;
    struct dense_cutting whole_cutting; /* its length is UNKNOWN unless this is sparse x dense */

    /* The part of B in hand, by its columns. */
    struct object part;
    struct range inner;
    struct range columns;

    /* The tile in hand. */
    struct range rows;
    struct object band;
    struct mask mask;
    struct dense_cutting cutting;
    struct matrix result;
};

static struct range all_of(int64_t count)
{
    return (struct range){0, count};
}

/* In the orientation in which the operand is stored. */
static struct object cut_from(struct job *job, struct operand operand, struct range rows,
                              struct range columns)
{
    bool by_rows = operand_is_by_rows(operand) || operand.object->symmetric;
    return (struct object){.stored = piece_of(job, &operand.object->stored,
                                              by_rows ? rows : columns, by_rows ? columns : rows),
                           .by_column = !by_rows};
}

/* The band's columns, counted from the window's first row. */
static struct matrix in_window(struct job *device, const struct matrix *band, struct range inner)
{
    struct region shifted = {indices_all(band->height),
                             indices_range(-inner.first, 1, band->width, inner.count)};
    return matrix_spread(device, band, &shifted);
}

static void multiply_tile(struct job *device, void *context)
{
    struct tiling *tiling = context;
    struct product product = *tiling->product;
    struct object band = tiling->band;
    struct mask mask = tiling->mask;
    product.job = device;
    product.mask = product.mask ? &mask : NULL;
    product.rounded_to = NULL;
    product.cutting = tiling->cutting.share_length == UNKNOWN ? NULL : &tiling->cutting;
    size_t scope = job_enter(device);
    if (tiling->inner.count < operand_width(tiling->a))
        band.stored = in_window(device, &band.stored, tiling->inner);
    if (product.mask && mask.matrix.width > tiling->columns.count)
        mask.matrix = piece_of(device, &mask.matrix, all_of(mask.matrix.height), tiling->columns);
    struct matrix t = multiply_operands(&product, (struct operand){&band, false},
                                        (struct operand){&tiling->part, true});
    object_drop_transpose(&band);
    if (product.mask && !product.mask_applied)
        t = matrix_masked(device, &t, product.mask);
    t = matrix_leave(device, scope, t);
    tiling->result = results_fitted(device, &tiling->receiver.results, &t);
    if (job_ok(device))
        matrix_retain(&tiling->result);
}

/* Sparse rows are quicker to send whole, and cut on the device, than to cut here. Returns the bytes
 * that the band has not brought already. */
static int64_t cut_mask(struct job *job, struct tiling *tiling, const struct mask *whole)
{
    const struct matrix *m = &whole->matrix;
    const struct matrix *a = &tiling->a.object->stored;
    bool goes_whole = m->format == SPARSE && m->height > 1;
    bool is_band = goes_whole && !m->type && !tiling->band.by_column && m->starts == a->starts &&
                   m->columns == a->columns;
    tiling->mask.complemented = whole->complemented;
    tiling->mask.matrix =
        is_band ? matrix_pattern(&tiling->band.stored)
                : piece_of(job, m, tiling->rows, goes_whole ? all_of(m->width) : tiling->columns);
    return is_band ? 0 : matrix_bytes(&tiling->mask.matrix);
}

/* Returns the bytes of its band, mask and result, or -1 if it did not fit. The tile before may be
 * in the way, so it gets a second try once that has gone: the tiles then never depend on timing. */
static int64_t try_tile(struct tiling *tiling)
{
    struct job *job = tiling->product->job;
    size_t scope = job_enter(job);
    tiling->band = cut_from(job, tiling->a, tiling->rows, all_of(operand_width(tiling->a)));
    int64_t bytes = matrix_bytes(&tiling->band.stored);
    if (tiling->product->mask)
        bytes += cut_mask(job, tiling, tiling->product->mask);
    struct dense_cutting next = tiling->cutting;
    if (next.share_length != UNKNOWN)
        spmm_pass_rows(job, &next, &tiling->band.stored);
    bool fits = has_room_for(job, multiply_tile, tiling) ||
                (receiver_wait(&tiling->receiver) && has_room_for(job, multiply_tile, tiling));
    job_leave(job, scope, NULL, 0);
    if (!fits || !job_ok(job))
        return -1;
    tiling->cutting = next;
    bytes += matrix_bytes(&tiling->result);
    receiver_give(&tiling->receiver,
                  (struct tile){tiling->result, tiling->rows.first, tiling->columns.first});
    return bytes;
}

/* False if some row does not fit beside the part. */
static bool pass_bands(struct tiling *tiling, struct range rows, int64_t part_bytes)
{
    double share = (double)rows.count / (double)operand_height(tiling->a);
    int64_t bytes = (int64_t)(share * (double)matrix_bytes(&tiling->a.object->stored));
    struct pace bands =
        pace_through(rows, 1, 2 * bytes, percent_of_device(part_bytes, BAND_PERCENT));
    if (rows.first == 0)
        tiling->cutting = tiling->whole_cutting;
    while (bands.piece.count > 0 && job_ok(tiling->product->job)) {
        tiling->rows = bands.piece;
        bytes = try_tile(tiling);
        if (bytes >= 0)
            step_on(&bands, bytes);
        else
            step_back(&bands);
    }
    return bands.piece.first == bands.end;
}

/* Multiplies some rows of A by B(inner, columns), and returns the bytes of that part. If it does
 * not fit, that is -1, and all the tiles in those columns are forgotten. */
static int64_t try_part(struct tiling *tiling, struct range rows, struct range inner,
                        struct range columns)
{
    struct job *job = tiling->product->job;
    size_t scope = job_enter(job);
    tiling->inner = inner;
    tiling->columns = columns;
    tiling->part = cut_from(job, operand_turned(tiling->b, true), columns, inner);
    int64_t bytes = matrix_bytes(&tiling->part.stored);
    bool fits = bytes < (int64_t)device_capacity() && pass_bands(tiling, rows, bytes);
    object_drop_transpose(&tiling->part);
    job_leave(job, scope, NULL, 0);
    if (fits)
        return bytes;
    receiver_wait(&tiling->receiver);
    results_forget(&tiling->receiver.results, columns.first);
    return -1;
}

static struct pace pace_of_panels(struct operand b)
{
    bool is_dense = matrix_is_dense(&b.object->stored);
    return pace_through(all_of(operand_width(b)), is_dense ? DENSE_PANEL_UNIT : 1,
                        matrix_bytes(&b.object->stored),
                        percent_of_device(0, is_dense ? DENSE_PANEL_PERCENT : PANEL_PERCENT));
}

static void multiply_by_panels(struct tiling *tiling)
{
    struct job *job = tiling->product->job;
    for (struct pace panels = pace_of_panels(tiling->b); panels.piece.count > 0 && job_ok(job);) {
        int64_t bytes = try_part(tiling, all_of(operand_height(tiling->a)),
                                 all_of(operand_height(tiling->b)), panels.piece);
        if (bytes >= 0)
            step_on(&panels, bytes);
        else if (!step_back(&panels))
            job_fail(job, GrB_OUT_OF_MEMORY,
                     "out of GPU memory: it cannot hold one row and one column");
    }
}

static bool is_sparse_by_rows(struct operand operand)
{
    return operand_is_by_rows(operand) && operand.object->stored.format == SPARSE;
}

/* False if there are none, or if they would send more than panels do. */
static bool multiply_by_windows(struct tiling *tiling)
{
    const struct matrix *a = &tiling->a.object->stored;
    const struct matrix *b = &tiling->b.object->stored;
    int64_t panels = divide_up(b->width, larger(1, pace_of_panels(tiling->b).piece.count));
    if (!is_sparse_by_rows(tiling->a) || !operand_is_by_rows(tiling->b) ||
        b->format == HYPERSPARSE || matrix_bytes(b) <= percent_of_device(0, PANEL_PERCENT))
        return false;
    struct windows windows =
        windows_for(tiling->product->job, a, b, percent_of_device(0, WINDOW_PERCENT));
    bool serves =
        windows.count > 0 &&
        windows.bytes / 2 <= saturating_product(panels, matrix_bytes(a)) + matrix_bytes(b);
    for (const struct window *at = windows.list; serves && at < windows.list + windows.count; at++)
        serves = try_part(tiling, at->of_a, at->of_b, all_of(b->width)) >= 0;
    return serves;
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

/* The first two ways need room for each row, so most must not be empty. */
static enum keeping keeping_for(const struct product *product, struct operand a, struct operand b)
{
    const struct matrix *stored = &a.object->stored;
    int64_t filled = matrix_is_dense(stored) ? operand_height(a)
                     : operand_is_by_rows(a) ? matrix_row_census(product->job, stored).filled
                                             : 0;
    if (filled < larger(1, operand_height(a) / SPARSE_ROWS_PER_ENTRY))
        return KEEP_LISTED;
    return matrix_is_dense(&b.object->stored) && !product->mask ? KEEP_IN_PLACE : KEEP_APPENDED;
}

struct matrix multiply_streamed(struct product *product, struct operand a, struct operand b)
{
    struct job *job = product->job;
    struct matrix shape = matrix_shape(product_type(product), operand_height(a), operand_width(b));
    struct tiling tiling = {product, a, b, .whole_cutting.share_length = UNKNOWN};
    check_room_at_home(product, a, b);
    if (operand_is_by_rows(a) && !matrix_is_dense(&a.object->stored) &&
        matrix_is_dense(&b.object->stored))
        tiling.whole_cutting =
            spmm_cutting(product, &a.object->stored, &b.object->stored, shape.width);
    receiver_begin(&tiling.receiver, job, shape, keeping_for(product, a, b));
    if (!multiply_by_windows(&tiling))
        multiply_by_panels(&tiling);
    product->mask_applied = true;
    return receiver_end(&tiling.receiver);
}
