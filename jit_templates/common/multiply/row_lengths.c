/* Over sparse A's stored rows: the dense column C, of int64_t, gets the length of each that has
 * entries. */
#include "common/multiply/pull.h"

#include "common/kernel.h"

GB_KERNEL(row_lengths, struct no_arguments)
{
    GB_EACH(row) {
        int64_t length = on->a.starts[row + 1] - on->a.starts[row];
        ((int64_t *)on->c.values)[row] = length;
        set_present(&on->c, row, length > 0);
    }
}
