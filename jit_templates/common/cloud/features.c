/* The steps around the products that use neighbourhoods. */
#include "common/cloud/features.h"

#include "common/cloud/points.h"

GB_INLINE bool names_a_row(const struct gather_arguments *k, int64_t place)
{
    int64_t row = k->indices[place];
    bool exists = row >= 0 && row < k->height;
    if (!exists && row != -1)
        atomic_raise(k->stray, place + 1);
    return exists;
}

/* Over the places of a padded batch's indices. One that is beyond its cloud stays out of range. */
GB_KERNEL(offset_indices, struct offset_arguments)
{
    GB_EACH(place) {
        int64_t row = k->local[place];
        k->indices[place] = row < 0 ? row : row < k->rows ? row + place / k->places * k->rows : -2;
    }
}

/* A CPU takes a row at a time, and so divides once for each and not for each value. */
GB_INLINE void gather_rows(const struct gather_arguments *k, int64_t first, int64_t end)
{
    for (int64_t place = first / k->width; place * k->width < end; place++) {
        int64_t start = place * k->width;
        int64_t last = least_of(end - start, k->width);
        int64_t c = first > start ? first - start : 0;
        real *to = (real *)k->gathered + start;
        if (names_a_row(k, place))
            for (const real *from = (const real *)k->features + k->indices[place] * k->width;
                 c < last; c++)
                to[c] = from[c];
        for (; c < last; c++)
            to[c] = (real)k->padding;
    }
}

/* Over the gathered values. */
GB_KERNEL(gather_features, struct gather_arguments)
{
    if (GB_LANES == 1) {
        gather_rows(k, slice.first, slice.end);
        return;
    }
    int64_t first_place = slice.first / k->width;
    uint32_t width = (uint32_t)k->width;
    uint32_t lead = (uint32_t)(slice.first - first_place * k->width);
    GB_EACH(p) {
        uint32_t at = lead + (uint32_t)(p - slice.first);
        int64_t place = first_place + at / width;
        ((real *)k->gathered)[p] =
            names_a_row(k, place)
                ? ((const real *)k->features)[k->indices[place] * k->width + at % width]
                : (real)k->padding;
    }
}

enum { POOLED_RUN = GB_LANES > 1 ? 1 : HOST_POOLED_RUN };

/* The greatest so far of a run of features, and the slots that gave them, counted from the span's.
 */
struct leaders {
    real maxima[POOLED_RUN];
    real_bits places[POOLED_RUN];
};

/* Slots come in order, so the first of equal maxima, or the first NaN, stays. */
GB_INLINE void challenge(struct leaders *leaders, int c, real value, int64_t place)
{
    bool wins = !(value <= leaders->maxima[c]) & is_number(leaders->maxima[c]);
    leaders->maxima[c] = wins ? value : leaders->maxima[c];
    leaders->places[c] = wins ? (real_bits)place : leaders->places[c];
}

/* A CPU's compiler would unroll a loop of a known length in place of vectorising it. */
GB_INLINE void challenge_run(struct leaders *leaders, int count, real factor, const real *values,
                             int64_t place)
{
#ifndef GB_CUDA
    GB_PRAGMA(GCC unroll 1)
#endif
    for (int c = 0; c < count; c++)
        challenge(leaders, c, factor * values[c], place);
}

/* A minimum is the maximum of the negated values. Blocks that are pooled already are taken whole.
 */
GB_INLINE struct leaders leaders_in(const struct operands *on, const struct argmax_arguments *k,
                                    struct span span, int64_t first, int count, bool by_blocks)
{
    struct leaders leaders;
    for (int c = 0; c < POOLED_RUN; c++) {
        leaders.maxima[c] = -FAR;
        leaders.places[c] = 0;
    }
    for (int64_t p = span.begin; p < span.end; p++) {
        if (by_blocks && p % POOLED_BLOCK == 0 && p + POOLED_BLOCK <= span.end) {
            int64_t at = p / POOLED_BLOCK * k->width + first;
            for (int c = 0; c < count; c++)
                challenge(&leaders, c, ((const real *)k->block_maxima)[at + c],
                          p - span.begin + k->block_places[at + c]);
            p += POOLED_BLOCK - 1;
            continue;
        }
        const real *values = (const real *)k->features + sparse_column(&on->a, p) * k->width;
        real factor = (real)k->sign * (k->weights ? ((const real *)k->weights)[p] : 1);
        challenge_run(&leaders, count, factor, values + first, p - span.begin);
    }
    return leaders;
}

GB_INLINE struct leaders run_leaders(const struct operands *on, const struct argmax_arguments *k,
                                     struct span span, int64_t first, bool by_blocks)
{
    if (first + POOLED_RUN <= k->width) /* with loops of a known length */
        return leaders_in(on, k, span, first, POOLED_RUN, by_blocks);
    return leaders_in(on, k, span, first, (int)(k->width - first), by_blocks);
}

/* Over the runs of features of each block of A's slots. Only a block within one row is of use. */
GB_KERNEL(pool_blocks, struct argmax_arguments)
{
    struct walk walk = {0, 0, 0, 0};
    GB_EACH(item) {
        int64_t block = item / k->runs;
        int64_t first = item % k->runs * POOLED_RUN;
        struct span span = {block * POOLED_BLOCK, (block + 1) * POOLED_BLOCK};
        walk_to(&on->a, &walk, span.begin);
        if (span.end > walk.end)
            continue;
        struct leaders leaders = run_leaders(on, k, span, first, false);
        for (int c = 0; c < POOLED_RUN && first + c < k->width; c++) {
            ((real *)k->block_maxima)[block * k->width + first + c] = leaders.maxima[c];
            k->block_places[block * k->width + first + c] = (uint8_t)leaders.places[c];
        }
    }
}

/* Over the runs of features of each stored row of A. */
GB_KERNEL(find_maxima, struct argmax_arguments)
{
    GB_EACH(item) {
        int64_t row = item / k->runs;
        int64_t first = item % k->runs * POOLED_RUN;
        struct span span = stored_row(&on->a, row);
        struct leaders leaders = run_leaders(on, k, span, first, true);
        bool is_empty = span.begin == span.end;
        for (int c = 0; c < POOLED_RUN && first + c < k->width; c++) {
            int64_t at = row * k->width + first + c;
            int64_t p = span.begin + leaders.places[c];
            ((real *)k->maxima)[at] = is_empty ? 0 : (real)k->sign * leaders.maxima[c];
            k->winners[at] = is_empty ? -1 : k->by_place ? p : sparse_column(&on->a, p);
        }
    }
}

/* Here the leaders' places are rows of features, and for sums their maxima are the totals. */
GB_INLINE void combine_run(const struct combine_arguments *k, int64_t query, int64_t first,
                           int count)
{
    const struct gather_arguments *from = &k->from;
    struct leaders leaders = {{0}, {0}};
    bool is_empty = true;
    for (int64_t place = query * k->listed; place < (query + 1) * k->listed; place++) {
        if (!names_a_row(from, place))
            continue;
        int64_t row = from->indices[place];
        const real *values = (const real *)from->features + row * from->width + first;
        real factor = k->weights ? ((const real *)k->weights)[place] : 1;
        if (k->sign == 0) {
            for (int c = 0; c < count; c++)
                leaders.maxima[c] += factor * values[c];
            continue;
        }
        for (int c = 0; c < count && is_empty; c++) {
            leaders.maxima[c] = -FAR;
            leaders.places[c] = (real_bits)row;
        }
        is_empty = false;
        challenge_run(&leaders, count, (real)k->sign * factor, values, row);
    }
    for (int c = 0; c < count; c++) {
        int64_t at = query * from->width + first + c;
        ((real *)from->gathered)[at] =
            k->sign < 0 && !is_empty ? -leaders.maxima[c] : leaders.maxima[c];
        if (k->winners)
            k->winners[at] = is_empty ? -1 : (int64_t)leaders.places[c];
    }
}

/* Over the runs of features of each row of the indices. */
GB_KERNEL(combine_features, struct combine_arguments)
{
    GB_EACH(item) {
        int64_t first = item % k->runs * POOLED_RUN;
        if (first + POOLED_RUN <= k->from.width)
            combine_run(k, item / k->runs, first, POOLED_RUN);
        else
            combine_run(k, item / k->runs, first, (int)(k->from.width - first));
    }
}

GB_KERNEL(count_upwards, struct counting_arguments)
{
    GB_EACH(p)
        k->numbers[p] = p;
}

/* Relative to the nearest neighbour's, so that no weight overflows, and neighbours at a distance of
 * 0 share all of it. A distance that is NaN gives NaN. */
GB_INLINE double weight_of(const struct weight_arguments *k, double nearest, int64_t p)
{
    double ratio = k->distances[p] <= nearest ? 1 : nearest / k->distances[p];
    return k->power == 1 ? ratio : pow(ratio, k->power);
}

/* Over the stored rows. The weights of each add up to 1. */
GB_KERNEL(weigh_neighbors, struct weight_arguments)
{
    GB_EACH(row) {
        double nearest = (double)FAR;
        double total = 0;
        for (int64_t p = k->starts[row]; p < k->starts[row + 1]; p++)
            nearest = k->distances[p] < nearest ? k->distances[p] : nearest;
        nearest = nearest > k->epsilon ? nearest : k->epsilon;
        for (int64_t p = k->starts[row]; p < k->starts[row + 1]; p++)
            total += weight_of(k, nearest, p);
        for (int64_t p = k->starts[row]; p < k->starts[row + 1]; p++)
            ((real *)k->weights)[p] = (real)(weight_of(k, nearest, p) / total);
    }
}
