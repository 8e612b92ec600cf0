/* Orders each row by its keys, stably: a merge sort that stays in one core's cache, where a radix
 * sort of all the entries would pass through memory many times. */
#include "common/structure/order.h"

#include "common/kernel.h"

enum { FIRST_RUN = 8 };

struct keyed {
    uint64_t *keys;
    int64_t *slots;
};

/* Each key is put after those that it does not come before. */
GB_INLINE void make_run(struct keyed to, const uint64_t *keys, int64_t begin, int64_t end)
{
    for (int64_t p = begin; p < end; p++) {
        int64_t place = begin;
        for (int64_t other = begin; other < end; other++)
            place += (keys[other] < keys[p]) | ((keys[other] == keys[p]) & (other < p));
        to.keys[place] = keys[p];
        to.slots[place] = p;
    }
}

GB_INLINE void merge_two_runs(struct keyed to, struct keyed from, int64_t begin, int64_t middle,
                              int64_t end)
{
    int64_t left = begin;
    int64_t right = middle;
    int64_t q = begin;
    for (; left < middle && right < end; q++) {
        bool takes_right = from.keys[right] < from.keys[left];
        int64_t p = left + (right - left) * takes_right;
        to.keys[q] = from.keys[p];
        to.slots[q] = from.slots[p];
        right += takes_right;
        left += !takes_right;
    }
    for (int64_t p = left < middle ? left : right; q < end; p++, q++) {
        to.keys[q] = from.keys[p];
        to.slots[q] = from.slots[p];
    }
}

GB_INLINE void order_row(const struct order_arguments *k, struct span row)
{
    struct keyed sides[] = {{k->spare_keys, k->next}, {k->keys, k->spare}};
    int side = 0;
    for (int64_t p = row.begin; p < row.end; p += FIRST_RUN)
        make_run(sides[0], k->keys, p, least_of(row.end, p + FIRST_RUN));
    for (int64_t run = FIRST_RUN; run < row.end - row.begin; run *= 2, side = !side)
        for (int64_t p = row.begin; p < row.end; p += 2 * run)
            merge_two_runs(sides[!side], sides[side], p, least_of(row.end, p + run),
                           least_of(row.end, p + 2 * run));
    for (int64_t p = row.begin; side && p < row.end; p++)
        k->next[p] = k->spare[p];
}

/* Over A's slots. A slice takes the rows that begin in it. */
GB_KERNEL(order_rows, struct order_arguments)
{
    struct walk walk = {0};
    for (int64_t p = slice.first; p < slice.end; p = walk.end) {
        walk_to(&on->a, &walk, p);
        if (walk.begin == p)
            order_row(k, (struct span){p, walk.end});
    }
}
