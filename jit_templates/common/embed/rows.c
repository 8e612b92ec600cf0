/* The embedding's simple passes over tables and graphs. Values are floats unless they are a
 * real_array, and none is iso. */
#include "common/embed/rows.h"

#include "common/embed/math.h"

enum { BISECTIONS = 64 };

/* A column is moved if its median is this many times its interquartile range, on a sample. */
enum { FAR_OFFSET = 16, SAMPLED_ROWS = 33 };

GB_KERNEL(survey_values, struct survey_arguments)
{
    const int64_t infinite = (int64_t)0x7ff << 52;
    struct survey found = {0, 0, 0};
    prefetch_range(k->from.values, k->from.wide ? 8 : 4, slice.first, slice.end);
    GB_EACH(p) {
        double value = REAL_AT(k->from, p);
        int64_t magnitude;
        memcpy(&magnitude, &value, sizeof magnitude);
        magnitude &= INT64_MAX;
        found.largest_bits = most_of(found.largest_bits, magnitude);
        found.not_finite = most_of(found.not_finite, magnitude < infinite ? 0 : on->count - p);
        found.negative = most_of(found.negative, value < 0 ? on->count - p : 0);
    }
    found.largest_bits = lanes_max(found.largest_bits);
    found.not_finite = lanes_max(found.not_finite);
    found.negative = lanes_max(found.negative);
    if (GB_LANE == 0) {
        atomic_raise(&k->survey->largest_bits, found.largest_bits);
        atomic_raise(&k->survey->not_finite, found.not_finite);
        atomic_raise(&k->survey->negative, found.negative);
    }
}

/* A positive double stays positive as a float, so that the faintest edge is still an edge. */
GB_KERNEL(rescale_values, struct rescale_arguments)
{
    GB_EACH(p) {
        double value = REAL_AT(k->from, p);
        if (k->root)
            value = sqrt(value);
        if (k->origins)
            value -= k->origins[p % k->width];
        if (k->weights)
            value *= k->weights[p % k->width];
        bool may_vanish = k->from.wide && !k->to.wide && value > 0;
        value *= k->factor;
        PUT_REAL(k->to, p, may_vanish && value < 0x1p-126 ? 0x1p-126 : value);
    }
}

/* Over the columns of a table of doubles. A median is one of the column's own values, so those near
 * it move with no rounding; and an outlier cannot drag it away from them. */
GB_KERNEL(find_origins, struct origin_arguments)
{
    int count = (int)least_of(SAMPLED_ROWS, k->height);
    GB_EACH(c) {
        double sorted[SAMPLED_ROWS] = {0};
        for (int s = 0; s < count; s++) {
            double value = k->table[s * k->height / count * on->count + c];
            int place = s;
            for (; place > 0 && sorted[place - 1] > value; place--)
                sorted[place] = sorted[place - 1];
            sorted[place] = value;
        }
        double median = sorted[count / 2];
        bool is_far = fabs(median) > FAR_OFFSET * (sorted[3 * count / 4] - sorted[count / 4]);
        k->origins[c] = is_far ? median : 0;
        if (is_far)
            atomic_increase(k->moved, 1);
    }
}

/* Over the rows: unit vectors, whose squared distance is twice the cosine distance. A row of zeros
 * has no direction, so it gets one of its own, at right angles to all others. */
GB_KERNEL(take_directions, struct direction_arguments)
{
    GB_EACH(i) {
        int64_t row = i * k->width;
        double largest = 0;
        for (int64_t c = 0; c < k->width && k->table.wide; c++)
            largest = fmax(largest, fabs(REAL_AT(k->table, row + c)));
        double unit = k->table.wide ? unit_for_squares(largest) : 1;
        /* From the first value, so that a constant row becomes exactly 0. */
        double origin = k->centres ? REAL_AT(k->table, row) * unit : 0;
        double mean = 0;
        for (int64_t c = 0; c < k->width && k->centres; c++)
            mean += REAL_AT(k->table, row + c) * unit - origin;
        mean /= (double)k->width;
        double square = 0;
        for (int64_t c = 0; c < k->width; c++) {
            double value = REAL_AT(k->table, row + c) * unit - origin - mean;
            square += value * value;
        }
        double scale = square > 0 ? 1 / sqrt(square) : 0;
        for (int64_t c = 0; c < k->width; c++)
            PUT_REAL(k->directions, row + i + c,
                     (REAL_AT(k->table, row + c) * unit - origin - mean) * scale);
        PUT_REAL(k->directions, row + i + k->width, square > 0 ? 0 : 1);
    }
}

/* A search's sum, in doubles. A difference in the last bits is the table's own rounding. */
GB_INLINE double true_sum(const struct blur_arguments *k, int64_t i, int64_t j)
{
    double sum = 0;
    for (int64_t c = 0; c < k->width; c++) {
        double own = k->points[i * k->width + c];
        double difference = fabs(own - k->points[j * k->width + c]);
        difference = difference > 0x1p-50 * fabs(own) ? fmax(difference * k->scale, 0x1p-500) : 0;
        sum += k->manhattan ? difference : difference * difference;
    }
    return sum;
}

/* Over the rows of A, which are the sums that a search of floats found. A row is blurred if their
 * rounding has brought a neighbour nearer by more than the tolerance. It is lost
 * if even the true distances are too small for floats. */
GB_KERNEL(count_blurred, struct blur_arguments)
{
    struct blur found = {0, 0};
    GB_EACH(i) {
        double farthest = 0;
        double gained = 0;
        for (int64_t p = on->a.starts[i]; p < on->a.starts[i + 1]; p++) {
            double sum = true_sum(k, i, sparse_column(&on->a, p));
            farthest = fmax(farthest, sum);
            gained = fmax(gained, sum - ((const float *)on->a.values)[p]);
        }
        found.blurred += gained > k->tolerance * farthest;
        found.lost += farthest > 0 && farthest < (k->manhattan ? 0x1p-110 : 0x1p-220);
    }
    found.blurred = lanes_total(found.blurred);
    found.lost = lanes_total(found.lost);
    if (GB_LANE == 0 && (found.blurred || found.lost)) {
        atomic_increase(&k->blur->blurred, found.blurred);
        atomic_increase(&k->blur->lost, found.lost);
    }
}

/* The least distance above `floor`, or else `floor`. It adds to `passed` how many have it. */
GB_INLINE float next_distance(const float *distances, int64_t count, float floor, int64_t *passed)
{
    float least = floor;
    int64_t ties = 0;
    for (int64_t p = 0; p < count; p++) {
        if (distances[p] > floor && (ties == 0 || distances[p] < least)) {
            least = distances[p];
            ties = 0;
        }
        ties += distances[p] > floor && distances[p] == least;
    }
    *passed += ties;
    return least;
}

/* The nth least distance that is not zero, or the greatest if there are fewer. The 0th is zero. */
GB_INLINE float nth_distance(const float *distances, int64_t count, int64_t n)
{
    float distance = 0;
    for (int64_t passed = 0, before = -1; passed < n && passed > before;) {
        before = passed;
        distance = next_distance(distances, count, distance, &passed);
    }
    return distance;
}

/* UMAP's rho: up to this distance, a neighbour has the full strength of 1. */
GB_INLINE float full_reach(const float *distances, int64_t count, float connectivity)
{
    int64_t whole = connectivity < (float)count ? (int64_t)connectivity : count;
    float reach = nth_distance(distances, count, whole);
    if (whole < count && connectivity > (float)whole)
        reach +=
            (connectivity - (float)whole) * (nth_distance(distances, count, whole + 1) - reach);
    return reach;
}

/* UMAP's sigma, by bisection, as a multiple of the row's mean distance so that scale is no matter.
 * Where ties alone exceed the target it stays at `low`. */
GB_INLINE float bandwidth(const float *distances, int64_t count, float reach, float mean,
                          float target, float low)
{
    float high = 0; /* none yet */
    float width = 0.25F;
    for (int step = 0; step < BISECTIONS && (high == 0 || high - low > 1e-5F * high); step++) {
        float total = 0;
        for (int64_t p = 0; p < count; p++) {
            float excess = (distances[p] - reach) / mean;
            total += excess > 0 ? expf(-excess / width) : 1;
        }
        *(total > target ? &high : &low) = width;
        width = high == 0 ? 2 * low : (low + high) / 2;
    }
    return width;
}

/* Over the rows of A, which are distances. C gets exp(-(distance - rho) / sigma), with the sigma
 * that makes a row of k neighbours sum to log2(k). */
GB_KERNEL(find_strengths, struct strength_arguments)
{
    GB_EACH(i) {
        int64_t count = on->a.starts[i + 1] - on->a.starts[i];
        const float *distances = (const float *)on->a.values + on->a.starts[i];
        float *strengths = (float *)on->c.values + on->a.starts[i];
        double total = 0;
        for (int64_t p = 0; p < count; p++)
            total += distances[p];
        float mean = total > 0 ? (float)(total / (double)count) : 0;
        mean = mean > 0 ? mean : 1;
        float reach = full_reach(distances, count, k->connectivity);
        float target = log2f((float)most_of(2, count + k->uncounted));
        /* As in umap-learn, a thousandth of the mean with the point's own distance of 0. */
        float least = 1e-3F * ((float)count / (float)most_of(1, count + k->uncounted));
        float width = bandwidth(distances, count, reach, mean, target, least);
        for (int64_t p = 0; p < count; p++)
            strengths[p] = distances[p] > reach ? expf((reach - distances[p]) / mean / width) : 1;
    }
}

/* Over the rows of A. */
GB_KERNEL(find_strongest, struct balance_arguments)
{
    GB_EACH(i) {
        float strongest = 0;
        for (int64_t p = on->a.starts[i]; p < on->a.starts[i + 1]; p++)
            strongest = fmaxf(strongest, ((const float *)on->a.values)[p]);
        k->strongest[i] = strongest;
    }
}

/* Over the slots of A: each strength, as a share of the strongest in its row, or at its weaker end.
 */
GB_KERNEL(balance_strengths, struct balance_arguments)
{
    struct walk walk = {0, 0, 0, 0};
    GB_EACH(p) {
        int64_t j = walk_to(&on->a, &walk, p);
        float unit = fminf(k->strongest[walk.i], k->strongest[k->by_row ? walk.i : j]);
        ((float *)on->c.values)[p] = ((const float *)on->a.values)[p] / unit;
    }
}

GB_INLINE bool is_class(double label)
{
    return label < -1 || label > -1;
}

/* Over the slots of A. */
GB_KERNEL(weigh_by_class, struct class_arguments)
{
    struct walk walk = {0, 0, 0, 0};
    GB_EACH(p) {
        double other = k->classes[walk_to(&on->a, &walk, p)];
        double own = k->classes[walk.i];
        float factor = !is_class(own) || !is_class(other) ? k->unknown
                       : own == other                     ? 1
                                                          : k->apart;
        ((float *)on->c.values)[p] = ((const float *)on->a.values)[p] * factor;
    }
}

GB_INLINE float strength_or(const struct view *graph, int64_t i, int64_t j, float filler)
{
    int64_t p = find_entry(graph, i, j);
    return p < 0 ? filler : ((const float *)graph->values)[p];
}

/* Over the slots of C, which has the edges of A and B: the product of powers of their strengths. */
GB_KERNEL(mix_strengths, struct mix_arguments)
{
    struct walk walk = {0, 0, 0, 0};
    GB_EACH(p) {
        int64_t j = walk_to(&on->c, &walk, p);
        ((float *)on->c.values)[p] =
            powf(strength_or(&on->a, walk.i, j, k->fillers[0]), k->powers[0]) *
            powf(strength_or(&on->b, walk.i, j, k->fillers[1]), k->powers[1]);
    }
}
