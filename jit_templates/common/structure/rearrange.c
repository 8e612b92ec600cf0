/* Giving entries new positions: along a diagonal, and in another shape. */
#include "common/structure/rearrange.h"

#include "common/kernel.h"

/* Over the slots of A, one sparse row: hypersparse C gets a row for each. */
GB_KERNEL(place_diagonal, struct diagonal_arguments)
{
    GB_EACH(p) {
        int64_t i = sparse_column(&on->a, p) + most_of(0, -k->offset);
        on->c.rows[p] = i;
        on->c.starts[p] = p;
        set_column(&on->c, p, i + k->offset);
    }
    if (slice.index == 0 && GB_LANE == 0)
        on->c.starts[on->count] = on->count;
}

/* Over A's stored rows: the list C gets each one's entry on the diagonal. */
GB_KERNEL(find_diagonal, struct diagonal_arguments)
{
    GB_EACH(row) {
        int64_t i = row_index(&on->a, row);
        int64_t j = i + k->offset;
        int64_t p = j >= 0 && j < on->a.width ? find_entry(&on->a, i, j) : -1;
        on->c.present[row] = p >= 0;
        if (p >= 0)
            move_value(&on->c, row, &on->a, p);
    }
}

/* Over sparse A's slots: raises a flag if any is off the diagonal. */
GB_KERNEL(find_off_diagonal, struct flag_arguments)
{
    struct walk walk = {0};
    bool found = read_flag(k->flag);
    GB_EACH(p) {
        if (found)
            break;
        int64_t j = walk_to(&on->a, &walk, p);
        found = j != walk.i;
    }
    if (found)
        raise_flag(k->flag);
}

/* Over sparse A's slots: where each comes when the rows are read in turn into rows of a new width.
 */
GB_KERNEL(list_reshaped, struct reshape_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        uint64_t j = (uint64_t)walk_to(&on->a, &walk, p);
        uint64_t place = (uint64_t)walk.i * (uint64_t)on->a.width + j;
        k->rows[p] = (int64_t)(place / k->new_width);
        k->columns[p] = (int64_t)(place % k->new_width);
    }
}
