/* One task: sparse C = A * B where the mask allows, for few products. A row's are listed, sorted by
 * column and summed in the order of A's entries, so nothing costs as much as B's width. C has room
 * for every product. */
#include "common/multiply/push.h"

#include "common/bitmaps.h"

enum { MOST_DIGIT_BITS = 10, FREE_MOVES = 64, MOVES_PER_KEY = 4, ROWS_AHEAD = 8 };

/* The products of a mesh or a road map come nearly in order. False once these have shown not to. */
GB_INLINE bool sort_by_insertion(uint64_t *keys, int count)
{
    int credit = FREE_MOVES;
    for (int n = 1; n < count && credit > 0; n++, credit += MOVES_PER_KEY * (credit > 0)) {
        uint64_t key = keys[n];
        int at = n;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
        credit -= n - at;
    }
    return credit > 0;
}

/* By the columns' digits. Returns whichever array then has the keys. */
GB_INLINE uint64_t *sort_by_radix(uint64_t *keys, uint64_t *spare, int count, int bits)
{
    int most = (int)least_of(MOST_DIGIT_BITS, bit_length(count));
    int passes = (bits + most - 1) / most;
    int digit_bits = (bits + passes - 1) / passes;
    uint64_t digits = ((uint64_t)1 << digit_bits) - 1;
    for (int shift = FEW_PRODUCTS_BITS; passes--; shift += digit_bits) {
        uint16_t places[1 << MOST_DIGIT_BITS];
        memset(places, 0, sizeof *places << digit_bits);
        for (int n = 0; n < count; n++)
            places[keys[n] >> shift & digits]++;
        for (int digit = 0, before = 0; digit <= (int)digits; digit++) {
            int own = places[digit];
            places[digit] = (uint16_t)before;
            before += own;
        }
        for (int n = 0; n < count; n++)
            spare[places[keys[n] >> shift & digits]++] = keys[n];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

/* A frontier's rows lie far apart. */
GB_INLINE void prefetch_row(const struct operands *on, int64_t pa)
{
    if (pa >= on->a.slots || on->b.layout & LAYOUT_HYPER)
        return;
    int64_t pb = on->b.starts[sparse_column(&on->a, pa)];
    GB_PREFETCH((const char *)on->b.columns + pb * (is_wide(&on->b) ? 8 : 4));
    if (GB_READS_B && !(on->b.layout & LAYOUT_ISO))
        GB_PREFETCH((const char *)on->b.values + pb * on->b.value_size);
}

/* A row's first and last columns are the farthest from what the rows before it have read. */
GB_INLINE void prefetch_mask(const struct operands *on, int64_t pa, int64_t mask_row)
{
    if (on->b.layout & LAYOUT_HYPER || !(on->mask.layout & LAYOUT_BITMAP))
        return;
    struct span b = stored_row(&on->b, sparse_column(&on->a, pa));
    if (b.begin == b.end)
        return;
    GB_PREFETCH(on->mask.present + mask_row + sparse_column(&on->b, b.begin));
    GB_PREFETCH(on->mask.present + mask_row + sparse_column(&on->b, b.end - 1));
}

/* Lists those that a dense mask allows, and returns how many. A key is a column and a number. */
GB_INLINE int list_products(const struct operands *on, const struct few_products *k, int64_t i,
                            struct span a)
{
    bool tests_mask = on->masked && is_dense(&on->mask);
    int64_t mask_row = tests_mask ? i * on->mask.width : 0;
    int count = 0;
    for (int64_t pa = a.begin; pa < a.end; pa++) {
        prefetch_row(on, pa + 2 * (int64_t)ROWS_AHEAD);
        if (tests_mask && pa + ROWS_AHEAD < a.end)
            prefetch_mask(on, pa + ROWS_AHEAD, mask_row);
        struct span b = find_row(&on->b, sparse_column(&on->a, pa));
        for (int64_t pb = b.begin; pb < b.end; pb++) {
            int64_t j = sparse_column(&on->b, pb);
            k->keys[count] = (uint64_t)j << FEW_PRODUCTS_BITS | (uint64_t)count;
            k->factors[count] = (struct factors){pa, pb};
            count += !tests_mask || allows_slot(on, mask_row + j);
        }
    }
    return count;
}

/* Fills C from slot q, and returns the next. */
GB_INLINE int64_t sum_products(const struct operands *on, const struct few_products *k, int64_t i,
                               const uint64_t *keys, int count, int64_t q)
{
    struct probe in_mask = {0};
    GB_DECLARE(z, product);
    for (int n = 0, end; n < count; n = end) {
        int64_t j = (int64_t)(keys[n] >> FEW_PRODUCTS_BITS);
        for (end = n + 1; end < count && (int64_t)(keys[end] >> FEW_PRODUCTS_BITS) == j;)
            end++;
        if (!mask_is_dense(on) && !mask_allows_next(on, &in_mask, i, j))
            continue;
        GB_DECLARE_SUM(cij);
        for (; n < end; n++) {
            struct factors of = k->factors[keys[n] % (1 << FEW_PRODUCTS_BITS)];
            GB_PRODUCT(product, of.pa, of.pb, i, sparse_column(&on->a, of.pa), j);
            GB_ACCUMULATE(cij, cij_exists, product);
        }
        set_column(&on->c, q, j);
        GB_STORE(on->c.values, q, cij);
        q++;
    }
    return q;
}

/* Over A's stored rows. */
GB_KERNEL(push_few, struct few_products)
{
    on->c.starts[0] = 0;
    GB_EACH(row) {
        int64_t i = row_index(&on->a, row);
        int count = list_products(on, k, i, stored_row(&on->a, row));
        const uint64_t *keys =
            sort_by_insertion(k->keys, count)
                ? k->keys
                : sort_by_radix(k->keys, k->spare_keys, count, bit_length(on->b.width));
        on->c.starts[row + 1] = sum_products(on, k, i, keys, count, on->c.starts[row]);
    }
}
