/* Over A's slots: one round of a stable merge sort of each row, by any comparison. Runs of `length`
 * are merged in pairs. An item finds its place in the pair by merge path, unless its lane has just
 * done the one before it. B is A again, and C's type is bool. */
#include "common/structure/order.h"

#include "common/kernel.h"

GB_INLINE bool compares_true(const struct operands *on, int64_t first, int64_t second)
{
    bool answer = false;
    GB_DECLARE(x, left);
    GB_DECLARE(y, right);
    GB_DECLARE(z, verdict);
    GB_LOAD_A(left, first);
    GB_LOAD_B(right, second);
    GB_APPLY(verdict, left, right, 0, 0);
    GB_CAST_TO_C(&answer, verdict);
    return answer;
}

GB_INLINE int64_t slot_at(const struct order_arguments *k, int64_t place)
{
    return k->order ? k->order[place] : place;
}

/* Asking both ways makes <= as good as <. An operator that is true whatever the values reverses. */
GB_INLINE bool overtakes(const struct operands *on, const struct order_arguments *k, int64_t later,
                         int64_t earlier)
{
    int64_t p = slot_at(k, later);
    int64_t q = slot_at(k, earlier);
    return compares_true(on, p, q) && (!(GB_READS_A || GB_READS_B) || !compares_true(on, q, p));
}

/* Skips the first `count` items of the merged runs. */
GB_INLINE void skip_merged(const struct operands *on, const struct order_arguments *k,
                           struct span *left, struct span *right, int64_t count)
{
    int64_t low = most_of(0, count - (right->end - right->begin));
    int64_t high = least_of(count, left->end - left->begin);
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (overtakes(on, k, right->begin + count - middle - 1, left->begin + middle))
            high = middle;
        else
            low = middle + 1;
    }
    left->begin += low;
    right->begin += count - low;
}

GB_INLINE void find_runs(const struct operands *on, const struct order_arguments *k,
                         struct walk *walk, struct span *left, struct span *right, int64_t q)
{
    walk_to(&on->a, walk, q);
    left->begin = q - ((q - walk->begin) & (2 * k->length - 1));
    left->end = right->begin = least_of(left->begin + k->length, walk->end);
    right->end = least_of(right->begin + k->length, walk->end);
}

GB_INLINE int64_t take_next(const struct operands *on, const struct order_arguments *k,
                            struct span *left, struct span *right)
{
    bool from_right = left->begin == left->end ||
                      (right->begin < right->end && overtakes(on, k, right->begin, left->begin));
    return slot_at(k, from_right ? right->begin++ : left->begin++);
}

GB_KERNEL(merge_runs, struct order_arguments)
{
    struct walk walk = {0};
    struct span left = {0, 0};
    struct span right = {0, 0};
    GB_EACH(q) {
        if (GB_LANES > 1 || q >= right.end) {
            find_runs(on, k, &walk, &left, &right, q);
            skip_merged(on, k, &left, &right, q - left.begin);
        }
        k->next[q] = take_next(on, k, &left, &right);
    }
}

/* The same round, where the first item of a pair of runs merges all of it. */
GB_KERNEL(merge_whole_runs, struct order_arguments)
{
    struct walk walk = {0};
    struct span left;
    struct span right;
    GB_EACH(first) {
        find_runs(on, k, &walk, &left, &right, first);
        int64_t end = left.begin == first ? right.end : first;
        for (int64_t q = first; q < end; q++)
            k->next[q] = take_next(on, k, &left, &right);
    }
}
