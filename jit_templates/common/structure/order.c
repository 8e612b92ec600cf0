/* Ranking the entries of each row by value. A number is turned into an unsigned key that sorts as
 * it does, so these steps are compiled once for all types. */
#include "common/structure/order.h"

#include "common/kernel.h"

GB_INLINE uint64_t key_of(const struct view *a, int64_t p, struct key_order by)
{
    uint64_t sign = (uint64_t)1 << (8 * a->value_size - 1);
    uint64_t all = sign | (sign - 1);
    uint64_t key = load_word(a->values, a->value_size, a->layout & LAYOUT_ISO ? 0 : p);
    if (by.kind == NUMBER_REAL) {
        uint64_t infinity = a->value_size == 4 ? 0x7f800000U : (uint64_t)0x7ff << 52;
        uint64_t size = key & ~sign;
        if (size > infinity)
            return all;
        key = key & sign ? sign - size : sign + size;
    } else if (by.kind == NUMBER_SIGNED) {
        key ^= sign;
    }
    return by.descending ? all - key : key;
}

/* Over A's slots. The stored row goes above the value in the key, or else aside. */
GB_KERNEL(key_values, struct order_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        uint64_t key = key_of(&on->a, p, k->by);
        if (k->row_shift || k->rows)
            walk_to(&on->a, &walk, p);
        k->keys[p] = k->row_shift ? key | (uint64_t)walk.k << k->row_shift : key;
        if (k->rows)
            k->rows[p] = (uint64_t)walk.k;
        if (k->next)
            k->next[p] = p;
    }
}

/* Over the slots, sorted by value alone. */
GB_KERNEL(key_rows, struct order_arguments)
{
    GB_EACH(q)
        k->keys[q] = k->rows[k->order[q]];
}

/* Over A's slots, whose rows are short: each counts the keys of its row that come before its own.
 */
GB_KERNEL(count_places, struct order_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        walk_to(&on->a, &walk, p);
        uint64_t own = k->keys[p];
        int64_t place = walk.begin;
        for (int64_t other = walk.begin; other < walk.end; other++)
            place += (k->keys[other] < own) | ((k->keys[other] == own) & (other < p));
        k->next[place] = p;
    }
}

/* Over the slots of A, whose columns are below 2^31: C has each row's entries by rising column. The
 * flag is raised if a row has a column twice. A slot costs its row's length. */
GB_INLINE void place_entries(const struct operands *on, uint8_t *flag, struct slice slice,
                             bool wide)
{
    struct walk walk = {0};
    GB_EACH(p) {
        int32_t own = (int32_t)walk_to(&on->a, &walk, p);
        int lower = 0;
        int equal = 0;
        for (int64_t other = walk.begin; other < walk.end; other++) {
            lower += (int32_t)index_at(on->a.columns, wide, other) < own;
            equal += (int32_t)index_at(on->a.columns, wide, other) == own;
        }
        if (equal > 1)
            raise_flag(flag);
        set_column(&on->c, walk.begin + lower, own);
        move_value(&on->c, walk.begin + lower, &on->a, p);
    }
}

GB_KERNEL(place_by_column, struct order_arguments)
{
    if (is_wide(&on->a))
        place_entries(on, k->flags, slice, true);
    else
        place_entries(on, k->flags, slice, false);
}

/* Over A's slots: C has each row's values in order, packed to the left, and `next` the columns that
 * they came from. */
GB_KERNEL(gather_in_order, struct order_arguments)
{
    struct walk walk = {0};
    GB_EACH(q) {
        int64_t p = k->order ? k->order[q] : q;
        walk_to(&on->a, &walk, q);
        if (!is_dense(&on->c))
            set_column(&on->c, q, q - walk.begin);
        move_value(&on->c, q, &on->a, p);
        if (k->next)
            k->next[q] = column_at(&on->a, p, walk.begin);
    }
}

/* Over A's slots: flags those that come early in their row's order. The flags start cleared. */
GB_KERNEL(flag_leaders, struct order_arguments)
{
    struct walk walk = {0};
    GB_EACH(q) {
        walk_to(&on->a, &walk, q);
        if (q - walk.begin < k->length)
            k->flags[k->order ? k->order[q] : q] = 1;
    }
}

#define LEAST_SCORE ((int64_t)((uint64_t)1 << 63))

/* The earlier a value comes in the order, the higher. */
GB_INLINE int64_t score_of(const struct view *a, int64_t p, struct key_order by)
{
    return (int64_t)~key_of(a, p, by) ^ LEAST_SCORE;
}

/* Over A's stored rows. */
GB_KERNEL(clear_extremes, struct extreme_arguments)
{
    GB_EACH(row)
        k->scores[row] = k->columns[row] = LEAST_SCORE;
}

/* Over A's slots. A lane keeps its best until it leaves the row. */
GB_KERNEL(raise_scores, struct extreme_arguments)
{
    struct walk walk = {0};
    int64_t best = LEAST_SCORE;
    GB_EACH(p) {
        walk_to(&on->a, &walk, p);
        if (holds_entry(&on->a, p))
            best = most_of(best, score_of(&on->a, p, k->by));
        if (p + GB_LANES >= least_of(walk.end, slice.end)) {
            atomic_raise(&k->scores[walk.k], best);
            best = LEAST_SCORE;
        }
    }
}

/* Over A's slots. */
GB_KERNEL(raise_columns, struct extreme_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        if (holds_entry(&on->a, p) && score_of(&on->a, p, k->by) == k->scores[walk.k])
            atomic_raise(&k->columns[walk.k], -j);
    }
}

/* Over A's stored rows: the list C, of 64-bit integers, gets the columns. */
GB_KERNEL(store_extremes, struct extreme_arguments)
{
    GB_EACH(row) {
        on->c.present[row] = k->columns[row] != LEAST_SCORE;
        if (k->columns[row] != LEAST_SCORE)
            ((int64_t *)on->c.values)[row] = -k->columns[row];
    }
}
