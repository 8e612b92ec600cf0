/* The steps on either side of the product in a search by products. Nearly every pair loses to the
 * limits of both its lists, so a pair costs one key and two comparisons. */
#include "common/embed/products.h"

#include "common/embed/math.h"

#ifdef GB_CUDA
#define READ_ENTRY(place) (*(const volatile int64_t *)(place))
#define WRITE_ENTRY(place, entry) (*(volatile int64_t *)(place) = (entry))
#else
#define READ_ENTRY(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define WRITE_ENTRY(place, entry) __atomic_store_n(place, entry, __ATOMIC_RELAXED)
#endif

enum { MOST_PAIRS = GB_LANES > 1 ? 1 : 32, COPIED_LIMITS = GB_LANES > 1 ? 1 : HOST_PANEL_WIDTH };

/* Those that a lane takes at once. A CPU's compiler would unroll a loop of a known length in place
 * of vectorising it. */
#define PAIRS (GB_LANES > 1 ? 1 : (int)least_of(MOST_PAIRS, k->width))

/* Over the rows, whose values have the panel's type. */
GB_KERNEL(spread_rows, struct spread_arguments)
{
    struct real_array values = {k->panel.wide, on->a.values};
    for (int64_t n = slice.first; n < slice.end; n++) {
        struct span row = stored_row(&on->a, k->first_row + n);
        for (int64_t p = row.begin + GB_LANE; p < row.end; p += GB_LANES)
            PUT_REAL(k->panel, sparse_column(&on->a, p) * k->width + n,
                     k->clears ? 0 : REAL_AT(values, p));
    }
}

/* Puts the entry in place of the list's worst, by one swap. Entries only ever fall, so a thread
 * that has read stale ones either picks the true worst or fails its swap. So a list ends with the
 * best of its offers, whatever their order. Returns a new limit. */
GB_INLINE int64_t offer(const struct offer_arguments *k, int64_t to, int64_t entry)
{
    int64_t *list = k->entries + to * k->length;
    for (;;) {
        int64_t worst = 0;
        int64_t next_worst = entry;
        int place = 0;
        for (int slot = 0; slot < k->length; slot++) {
            int64_t held = READ_ENTRY(list + slot);
            next_worst = most_of(next_worst, least_of(worst, held));
            place = held > worst ? slot : place;
            worst = most_of(worst, held);
        }
        if (entry >= worst)
            return worst;
        if (compare_and_swap(list + place, 8, (uint64_t)worst, (uint64_t)entry) ==
            (uint64_t)worst) {
            WRITE_ENTRY(k->limits + to, next_worst);
            return next_worst;
        }
    }
}

#define OWN(fact) own[fact]
#define OTHER(fact) others[(fact)*k->panel.stride + n]
#define FIND_KEYS(KEY)              \
    for (int n = 0; n < PAIRS; n++) \
    keys[n] = (float)KEY(products[n], OWN, OTHER)

/* Of a row of the block with a run of the panel's. Rounding may have left a key below 0. */
GB_INLINE void find_key_bits(const struct offer_arguments *k, const double own[ROW_FACTS],
                             int64_t row, int first, int32_t bits[MOST_PAIRS])
{
    const double *others = k->panel.facts + first;
    double products[MOST_PAIRS];
    float keys[MOST_PAIRS];
    for (int strip = 0; strip < k->strips; strip++) {
        int64_t at = (strip * k->block.count + row) * k->width + first;
        for (int n = 0; n < PAIRS; n++)
            products[n] = (strip ? products[n] : 0) + REAL_AT(k->products, at + n);
    }
    if (k->form == KEY_OF_SQUARES)
        FIND_KEYS(SQUARES_KEY);
    else if (k->form == KEY_OF_SUMS)
        FIND_KEYS(SUMS_KEY);
    else if (k->form == KEY_OF_SETS)
        FIND_KEYS(SETS_KEY);
    else
        FIND_KEYS(ANGLES_KEY);
    for (int n = 0; n < PAIRS; n++) {
        int32_t own_bits = (int32_t)bits_of_float(keys[n]);
        bits[n] = own_bits < 0 ? 0 : own_bits < 0x7f000000 ? own_bits : 0x7f000000;
    }
}

GB_INLINE int64_t entry_for(int32_t key_bits, int32_t offset)
{
    return (int64_t)key_bits << 32 | (int64_t)((uint32_t)offset * CANDIDATE_STEP);
}

/* A list that takes no offers has a limit that nothing is below. */
GB_INLINE int64_t limit_in_panel(const struct offer_arguments *k, int column)
{
    return k->offers_to_panel && column < k->panel.count
               ? READ_ENTRY(k->limits + k->panel.first + column)
               : 0;
}

/* Returns the row's new limit. */
GB_INLINE int64_t offer_run(const struct offer_arguments *k, int32_t i, int64_t limit, int first,
                            const int32_t bits[MOST_PAIRS], int64_t limits[MOST_PAIRS])
{
    const int32_t *points = k->panel_points + first;
    uint32_t wins = 0;
    for (int n = 0; n < PAIRS; n++) {
        uint32_t for_row = entry_for(bits[n], points[n] - i) < limit;
        uint32_t for_column = entry_for(bits[n], i - points[n]) < limits[n];
        wins |= (for_row | for_column) << n;
    }
    for (; wins; wins &= wins - 1) {
        int n = GB_LANES > 1 ? 0 : lowest_bit(wins);
        if (points[n] == i || first + n >= k->panel.count)
            continue;
        if (entry_for(bits[n], points[n] - i) < limit)
            limit = offer(k, i, entry_for(bits[n], points[n] - i));
        if (entry_for(bits[n], i - points[n]) < limits[n])
            limits[n] = offer(k, k->panel.first + first + n, entry_for(bits[n], i - points[n]));
    }
    return limit;
}

/* Over the rows of the block. A CPU works with a copy of the panel's limits. On a GPU each row
 * starts at another column, so that the first offers do not all meet at the same lists. */
GB_KERNEL(offer_products, struct offer_arguments)
{
    int width = (int)k->width;
    int64_t limits[COPIED_LIMITS];
    for (int column = 0; GB_LANES == 1 && column < width; column++)
        limits[column] = limit_in_panel(k, column);
    for (int64_t row = slice.first; row < slice.end; row++) {
        int32_t i = (int32_t)(k->block.first + row);
        int64_t limit = k->offers_to_block ? READ_ENTRY(k->limits + i) : 0;
        double own[ROW_FACTS];
        for (int fact = 0; fact < ROW_FACTS; fact++)
            own[fact] = k->block.facts[fact * k->block.stride + row];
        for (int step = GB_LANE; step < width; step += GB_LANES * PAIRS) {
            int first = GB_LANES > 1 ? (int)((step + row * GB_LANES) & (width - 1)) : step;
            int32_t bits[MOST_PAIRS];
            if (GB_LANES > 1)
                limits[0] = limit_in_panel(k, first);
            find_key_bits(k, own, row, first, bits);
            limit = offer_run(k, i, limit, first, bits, limits + first % COPIED_LIMITS);
        }
    }
}
