/* From tuples in any order to a hypersparse pattern, around a radix sort, and back. All but the
 * last step run over the tuples. A holds their values. */
#include "common/structure/tuples.h"

#include "common/marks.h"

GB_INLINE uint64_t given_row(const struct tuple_arguments *k, int64_t t)
{
    return k->rows ? (uint64_t)index_at(k->rows, k->wide, t) : 0;
}

GB_INLINE uint64_t given_column(const struct tuple_arguments *k, int64_t t)
{
    return k->columns ? (uint64_t)index_at(k->columns, k->wide, t) : 0;
}

GB_INLINE uint64_t sorted_row(const struct tuple_arguments *k, int64_t t)
{
    if (!k->keys)
        return given_row(k, t);
    return k->packed ? k->keys[t] >> k->column_bits : k->keys[t];
}

GB_INLINE uint64_t sorted_column(const struct tuple_arguments *k, int64_t t)
{
    if (!k->keys)
        return given_column(k, t);
    return k->packed ? k->keys[t] & (((uint64_t)1 << k->column_bits) - 1)
                     : given_column(k, k->origins[t]);
}

/* Also finds the first tuple out of bounds, counted from the end. */
GB_KERNEL(make_keys, struct tuple_arguments)
{
    int64_t stray = 0;
    GB_EACH(t) {
        uint64_t i = given_row(k, t);
        uint64_t j = given_column(k, t);
        if (i >= (uint64_t)k->height || j >= (uint64_t)on->c.width)
            stray = most_of(stray, on->count - t);
        k->keys[t] = k->packed ? i << k->column_bits | j : j;
        if (k->origins)
            k->origins[t] = t;
    }
    if (stray)
        atomic_raise(k->stray, stray);
}

GB_KERNEL(key_by_row, struct tuple_arguments)
{
    GB_EACH(t)
        k->keys[t] = given_row(k, k->origins[t]);
}

/* What is found of some tuples, each compared with the one before. */
struct order {
    uint32_t distinct;
    uint32_t heads;
    uint32_t faults; /* out of order, or out of bounds */
};

GB_INLINE void note_order(struct order *order, const struct operands *on,
                          const struct tuple_arguments *k, int64_t t, int64_t before, int bit)
{
    uint64_t i = given_row(k, t);
    uint64_t j = given_column(k, t);
    uint64_t i_before = given_row(k, before);
    uint64_t j_before = given_column(k, before);
    uint32_t head = (t == before) | (i != i_before);
    order->faults |= (i >= (uint64_t)k->height) | (j >= (uint64_t)on->c.width) | (i < i_before) |
                     (!head & (j < j_before));
    order->heads |= head << bit;
    order->distinct |= (head | (j != j_before)) << bit;
}

/* On the CPU, for a word that is whole and not the first. With the lists' kind known, the compiler
 * can use vectors. */
GB_INLINE struct order order_of_word(const struct operands *on, const struct tuple_arguments *k,
                                     int64_t first, bool has_rows)
{
    struct tuple_arguments lists = *k;
    struct order order = {0, 0, 0};
    lists.wide = true;
    lists.rows = has_rows ? k->rows : NULL;
    for (int bit = 0; bit < 32; bit++)
        note_order(&order, on, &lists, first + bit, first + bit - 1, bit);
    return order;
}

/* Does what mark_distinct does, if the tuples are in order and within bounds. Else it raises a flag
 * and gives up. */
GB_KERNEL(mark_if_in_order, struct tuple_arguments)
{
    bool fails = read_flag(k->disorder);
    GB_EACH_WORD(word) {
        struct order order = {0, 0, 0};
        if (join_lane_bits(fails))
            break;
        if (GB_LANES == 1 && k->wide && k->columns && word > 0 && word * 32 + 32 <= slice.end)
            order = k->rows ? order_of_word(on, k, word * 32, true)
                            : order_of_word(on, k, word * 32, false);
        else
            GB_EACH_BIT(t, word)
                note_order(&order, on, k, t, t - (t > 0), (int)(t & 31));
        fails = order.faults;
        put_marks(k->distinct, word, order.distinct);
        put_marks(k->row_heads, word, order.heads);
    }
    if (fails)
        raise_flag(k->disorder);
}

GB_KERNEL(mark_distinct, struct tuple_arguments)
{
    GB_EACH_WORD(word) {
        uint32_t distinct = 0;
        uint32_t heads = 0;
        GB_EACH_BIT(t, word) {
            int64_t before = t - (t > 0);
            bool head = (t == 0) | (sorted_row(k, t) != sorted_row(k, before));
            heads |= mark_if(head, t);
            distinct |= mark_if(head | (sorted_column(k, t) != sorted_column(k, before)), t);
        }
        put_marks(k->distinct, word, distinct);
        put_marks(k->row_heads, word, heads);
    }
}

GB_INLINE void take_value(const struct operands *on, const struct tuple_arguments *k, int64_t q,
                          int64_t t)
{
    if (on->c.value_size && !(on->c.layout & LAYOUT_ISO))
        move_value(&on->c, q, &on->a, k->origins ? k->origins[t] : t);
}

/* Writes the pattern. If C has values, each position takes that of its last tuple. */
GB_KERNEL(place_tuples, struct tuple_arguments)
{
    if (GB_LANES == 1 && on->c.slots == on->count && !k->origins) { /* each stays where it is */
        GB_EACH(t)
            set_column(&on->c, t, (int64_t)sorted_column(k, t));
        move_values(&on->c, slice.first, &on->a, slice.first, slice.end - slice.first);
    } else {
        GB_EACH_MARKED(t, q, k->distinct) {
            set_column(&on->c, q, (int64_t)sorted_column(k, t));
            if (q > 0)
                take_value(on, k, q - 1, t - 1);
        }
        if (slice.index == 0 && GB_LANE == 0)
            take_value(on, k, on->c.slots - 1, on->count - 1);
    }
    GB_EACH_MARKED(t, row, k->row_heads) {
        on->c.rows[row] = (int64_t)sorted_row(k, t);
        on->c.starts[row] = rank_of(k->distinct, t);
    }
    if (slice.index == 0 && GB_LANE == 0)
        on->c.starts[on->c.row_count] = on->c.slots;
}

/* Over A's slots, which must all hold entries. */
GB_KERNEL(list_positions, struct listing_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        if (k->rows)
            k->rows[p] = walk.i;
        if (k->columns)
            k->columns[p] = j;
    }
}
