/* The steps around the products that use neighbourhoods. */
#include "common/cloud_features.h"

#include "common/cloud_points.h"

/* Over the gathered values. */
GB_KERNEL(gather_features, struct gather_arguments)
{
    int64_t first_place = slice.first / k->width;
    uint32_t width = (uint32_t)k->width;
    uint32_t lead = (uint32_t)(slice.first - first_place * k->width);
    GB_EACH(p) {
        uint32_t at = lead + (uint32_t)(p - slice.first);
        int64_t place = first_place + at / width;
        int64_t row = k->indices[place];
        bool exists = row >= 0 && row < k->height;
        if (!exists && row != -1)
            atomic_raise(k->stray, place + 1);
        ((real *)k->gathered)[p] =
            exists ? ((const real *)k->features)[row * k->width + at % width] : (real)k->padding;
    }
}

enum { POOLED_RUN = GB_LANES > 1 ? 1 : HOST_POOLED_RUN };

/* Columns rise along a row, so the first of equal maxima, or the first NaN, stays. */
GB_INLINE void pool_run(const struct operands *on, const struct argmax_arguments *k, int64_t row,
                        int64_t first, int count)
{
    real maxima[POOLED_RUN];
    real_bits places[POOLED_RUN];
    int64_t begin = on->a.starts[row];
    for (int c = 0; c < count; c++) {
        maxima[c] = -FAR;
        places[c] = 0;
    }
    for (int64_t p = begin; p < on->a.starts[row + 1]; p++) {
        const real *values =
            (const real *)k->features + sparse_column(&on->a, p) * k->width + first;
        GB_ROLLED
        for (int c = 0; c < count; c++) {
            bool wins = !(values[c] <= maxima[c]) & is_number(maxima[c]);
            maxima[c] = wins ? values[c] : maxima[c];
            places[c] = wins ? (real_bits)(p - begin) : places[c];
        }
    }
    for (int c = 0; c < count; c++) {
        ((real *)k->maxima)[row * k->width + first + c] = maxima[c];
        k->winners[row * k->width + first + c] = sparse_column(&on->a, begin + places[c]);
    }
}

/* Over the runs of features of each stored row of A, none of which is empty. */
GB_KERNEL(find_maxima, struct argmax_arguments)
{
    int64_t runs = (k->width + POOLED_RUN - 1) / POOLED_RUN;
    GB_EACH(item) {
        int64_t first = item % runs * POOLED_RUN;
        if (first + POOLED_RUN <= k->width)
            pool_run(on, k, item / runs, first, POOLED_RUN);
        else
            pool_run(on, k, item / runs, first, (int)(k->width - first));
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
