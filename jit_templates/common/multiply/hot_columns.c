/* A plan for repeated products of sparse A with vectors, where a few columns hold many of the
 * entries: those columns are numbered apart, so that a kernel can keep their part of the vector
 * close. */
#include "common/multiply/pull.h"

#include "common/kernel.h"

/* Over A's slots, of which it takes an even sample. The counts start as zeros. */
GB_KERNEL(count_columns, struct hot_arguments)
{
    if (slice.index % k->sampling == 0)
        GB_EACH(p)
            atomic_increase(&k->counts[sparse_column(&on->a, p)], 1);
}

/* Over the columns: keys that sort the fullest first. */
GB_KERNEL(key_columns, struct hot_arguments)
{
    GB_EACH(j) {
        k->keys[j] = (uint32_t)(HOT_COUNT_MAX - least_of(k->counts[j], HOT_COUNT_MAX));
        k->columns[j] = (uint32_t)j;
    }
}

/* Over the sorted columns: each one's key becomes its code, and the hot ones' entries are counted.
 */
GB_KERNEL(code_columns, struct hot_arguments)
{
    int64_t entries = 0;
    GB_EACH(rank) {
        uint32_t j = k->columns[rank];
        k->keys[j] = rank < k->hot_count ? HOT_COLUMN | (uint32_t)rank : j;
        entries += rank < k->hot_count ? k->counts[j] : 0;
    }
    entries = lanes_total(entries);
    if (GB_LANE == 0 && entries)
        atomic_increase(&k->counts[on->count], entries * k->sampling);
}

/* Over A's slots. */
GB_KERNEL(recode_columns, struct hot_arguments)
{
    GB_EACH(p)
        k->recoded[p] = k->keys[sparse_column(&on->a, p)];
}
