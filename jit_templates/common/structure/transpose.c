/* Transposing. On the GPU a sparse matrix's entries are sorted by column; the sort is stable, so
 * each new row comes out in order. Values are moved as bytes. */
#include "common/structure/transpose.h"

#include "common/kernel.h"

/* Over A's slots. */
GB_KERNEL(pack_for_transpose, struct transpose_arguments)
{
    struct walk walk = {0};
    prefetch_values(&on->a, slice.first, slice.end);
    prefetch_columns(&on->a, slice.first, slice.end);
    GB_EACH(p) {
        k->keys[p] = (uint32_t)walk_to(&on->a, &walk, p);
        if (k->cargo == CARGO_NOTHING) {
            ((uint32_t *)k->payloads)[p] = (uint32_t)walk.i;
        } else {
            uint64_t cargo =
                k->cargo == CARGO_SLOT ? (uint64_t)p : load_word(on->a.values, on->a.value_size, p);
            ((uint64_t *)k->payloads)[p] = cargo << 32 | (uint64_t)walk.i;
        }
    }
}

/* Over C's slots. */
GB_KERNEL(unpack_transposed, struct transpose_arguments)
{
    GB_EACH(q) {
        uint64_t payload = ((const uint64_t *)k->payloads)[q];
        set_column(&on->c, q, (uint32_t)payload);
        if (k->cargo == CARGO_SLOT)
            move_value(&on->c, q, &on->a, (int64_t)(payload >> 32));
        else
            store_word(on->c.values, on->c.value_size, q, payload >> 32);
    }
}

/* Over C's rows and one more. */
GB_KERNEL(starts_from_keys, struct transpose_arguments)
{
    int64_t start = 0;
    GB_EACH(row) {
        start = start ? gallop(k->keys, false, start, on->c.slots, row)
                      : lower_bound(k->keys, false, 0, on->c.slots, row);
        on->c.starts[row] = start;
    }
}

enum { TILE = 32 };

/* Over A's slots, taken a band of TILE rows at a time and column by column within it, so that both
 * the reads and the writes stay within a few lines. */
GB_KERNEL(transpose_dense, struct no_arguments)
{
    int64_t band_slots = TILE * on->a.width;
    int64_t top = 0;
    int64_t band_end = 0;
    GB_EACH(item) {
        if (item >= band_end) {
            top = item / band_slots * TILE;
            band_end = (top + TILE) * on->a.width;
        }
        int64_t within = item - top * on->a.width;
        int64_t rows = least_of(TILE, on->a.row_count - top);
        int64_t j = rows == TILE ? within / TILE : within / rows;
        int64_t i = top + within - j * rows;
        bool present = holds_entry(&on->a, i * on->a.width + j);
        set_present(&on->c, j * on->c.width + i, present);
        if (present)
            move_value(&on->c, j * on->c.width + i, &on->a, i * on->a.width + j);
    }
}
