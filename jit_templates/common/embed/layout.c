/* One epoch of UMAP's layout (McInnes, Healy and Melville, 2018), made synchronous: each point
 * reads the last epoch's positions, sums the forces along its own row of A, and writes only itself.
 * So there are no races, and the result does not depend on how the points are shared out.
 *
 * An edge of relative strength q is sampled in the epochs e where floor(e q) rises. It pulls, and
 * brings pushes from points drawn at random. A team takes a point, and 16 partners at a time.
 *
 * Forces that are summed do not see each other's effect, as they would one after another. So a step
 * is their mean over the sampled edges, and at most 1 along each axis: a hub cannot overshoot, nor
 * a crowd throw a point out of reach of its neighbours. And since news travels only one edge in an
 * epoch, points have Nesterov's momentum, without which a large sheet stays folded. */
#include "common/embed/layout.h"

#include "common/embed/team.h"

#define DIMENSIONS GB_CONSTANT(LAYOUT_DIMENSIONS)

enum { FEWEST_AVERAGED = 4 }; /* one or two edges would give too long a step */

struct partners {
    uint32_t points[LANE_PLACES];
    reals weights; /* 0 where there is none */
};

GB_INLINE reals clamped(reals force)
{
    const int32_t four = 0x40800000;
    const int32_t magnitude = 0x7fffffff;
    return FROM_BITS((BITS_OF(force) & ~magnitude) | at_most(BITS_OF(force) & magnitude, four));
}

GB_INLINE void add_forces(const struct operands *on, const struct epoch_arguments *k,
                          const float *position, const struct partners *partners, bool pulling,
                          reals *forces)
{
    (void)on;
    reals offsets[DIMENSIONS];
    reals square = {0};
    for (int c = 0; c < DIMENSIONS; c++) {
        reals theirs = {0};
        GB_UNROLL
        for (int n = 0; n < LANE_PLACES; n++)
            AT_PLACE(theirs, n) = k->others[(int64_t)partners->points[n] * DIMENSIONS + c];
        offsets[c] = position[c] - theirs;
        square += offsets[c] * offsets[c];
    }
    square += 1e-12F; /* so that points in one place exert nothing, and not 0 / 0 */
    reals power = k->a * rough_exp2(k->b * rough_log2(square));
    reals factor;
    if (pulling)
        factor = -2 * k->b * power / (square * (1 + power));
    else
        factor = k->push / ((0.001F + square) * (1 + power));
    for (int c = 0; c < DIMENSIONS; c++)
        forces[c] += partners->weights * clamped(factor * offsets[c]);
}

/* The edges from the slot p on, with their strengths as weights. Those past the row are harmless.
 */
GB_INLINE struct partners load_edges(const struct view *a, int64_t p)
{
    struct partners edges;
    const float *strengths = (const float *)a->values;
    p += GB_LANE % TEAM;
    if (p + LANE_PLACES <= a->slots && !is_wide(a)) {
        memcpy(edges.points, (const uint32_t *)a->columns + p, sizeof edges.points);
        memcpy(&edges.weights, strengths + p, sizeof edges.weights);
        return edges;
    }
    for (int n = 0; n < LANE_PLACES; n++) {
        edges.points[n] = (uint32_t)sparse_column(a, least_of(p + n, a->slots - 1));
        AT_PLACE(edges.weights, n) = strengths[least_of(p + n, a->slots - 1)];
    }
    return edges;
}

/* Adds the pulls of the edges that this epoch samples, and returns how many those are. A hub looks
 * at a different share of its edges in each epoch, so that it takes no longer than others. */
GB_INLINE float add_pulls(const struct operands *on, const struct epoch_arguments *k,
                          const float *position, struct span row, uint32_t stream, reals *forces)
{
    int64_t stride = TEAM;
    if (row.end - row.begin > k->hub_size) {
        uint32_t shares = (uint32_t)(row.end - row.begin - 1) / (uint32_t)k->hub_size + 1;
        stride *= shares;
        row.begin += TEAM * (int64_t)draw_below(~stream, 0, shares);
    }
    reals sampled = {0};
    for (int64_t p = row.begin; p < row.end; p += stride) {
        struct partners edges = load_edges(&on->a, p);
        reals q = edges.weights / k->unit;
        integers before = CONVERTED((float)(k->epoch - 1) * q, integers);
        integers now = CONVERTED((float)k->epoch * q, integers);
        integers due = one_if_negative((before - now) & (PLACES - (int32_t)(row.end - p)));
        sampled += CONVERTED(due, reals);
        edges.weights = k->pull * CONVERTED(due, reals);
        add_forces(on, k, position, &edges, true, forces);
    }
    return team_total(sampled);
}

GB_INLINE void add_pushes(const struct operands *on, const struct epoch_arguments *k,
                          const float *position, int count, uint32_t stream, reals *forces)
{
    for (int first = 0; first < count; first += TEAM) {
        struct partners strangers;
        words bits = stream + (words)(first + PLACES) * STREAM_STEP;
        SCRAMBLE(bits);
        GB_UNROLL
        for (int n = 0; n < LANE_PLACES; n++)
            strangers.points[n] = (uint32_t)((uint64_t)AT_PLACE(bits, n) * k->choices >> 32);
        for (int n = 0; n < LANE_PLACES && k->by_degree; n++)
            strangers.points[n] = (uint32_t)sparse_column(&on->a, strangers.points[n]);
        strangers.weights = CONVERTED(one_if_negative(first + PLACES - count), reals);
        add_forces(on, k, position, &strangers, false, forces);
    }
}

/* A new point draws by its own row, not by its number, which would depend on its company. */
GB_INLINE uint32_t stream_of(const struct operands *on, const struct epoch_arguments *k, int64_t i)
{
    if (k->others == k->before)
        return draw(k->stream, (uint32_t)i);
    int64_t p = on->a.starts[i];
    return draw(draw(k->stream, (uint32_t)sparse_column(&on->a, p)),
                bits_of_float(((const float *)on->a.values)[p]));
}

GB_INLINE void move_point(const struct operands *on, const struct epoch_arguments *k, int64_t i)
{
    float position[DIMENSIONS];
    reals forces[DIMENSIONS];
    const reals zero = {0};
    for (int c = 0; c < DIMENSIONS; c++) {
        position[c] = k->before[i * DIMENSIONS + c];
        forces[c] = zero;
    }
    uint32_t stream = stream_of(on, k, i);
    struct span row = {on->a.starts[i], on->a.starts[i + 1]};
    float sampled = add_pulls(on, k, position, row, stream, forces);
    /* A lone vertex is pushed too, or a cluster might settle on top of it. */
    add_pushes(on, k, position, k->pushes * (row.end > row.begin ? (int)sampled : 1), stream,
               forces);

    float rate = k->rate / (sampled > FEWEST_AVERAGED ? sampled : (float)FEWEST_AVERAGED);
    for (int c = 0; c < DIMENSIONS; c++) {
        float step = rate * team_total(forces[c]);
        step = step < 1 ? step : 1;
        step = step > -1 ? step : -1;
        if (GB_LANE % TEAM == 0) {
            float velocity = k->momentum * k->velocities[i * DIMENSIONS + c] + step;
            k->velocities[i * DIMENSIONS + c] = velocity;
            k->after[i * DIMENSIONS + c] = position[c] + step + k->momentum * velocity;
        }
    }
}

/* Over the rows of A, which is sparse. */
GB_KERNEL(layout_epoch, struct epoch_arguments)
{
    for (int64_t i = slice.first + GB_LANE / TEAM; i < slice.end; i += GB_LANES / TEAM_LANES)
        move_point(on, k, i);
}

/* Over the coordinates of new points: that of the first neighbour that A says is no way off. */
GB_KERNEL(land_on_twins, struct epoch_arguments)
{
    GB_EACH(item) {
        int64_t i = item / DIMENSIONS;
        int64_t p = on->a.starts[i];
        while (p < on->a.starts[i + 1] && ((const bool *)on->a.values)[p])
            p++;
        if (p < on->a.starts[i + 1])
            k->after[item] = k->others[sparse_column(&on->a, p) * DIMENSIONS + item % DIMENSIONS];
    }
}

/* Over the coordinates of new points: the mean of their neighbours', weighted by strength. */
GB_KERNEL(start_among_neighbours, struct epoch_arguments)
{
    GB_EACH(item) {
        int64_t i = item / DIMENSIONS;
        float sum = 0;
        float total = 0;
        for (int64_t p = on->a.starts[i]; p < on->a.starts[i + 1]; p++) {
            float strength = ((const float *)on->a.values)[p];
            sum += strength * k->others[sparse_column(&on->a, p) * DIMENSIONS + item % DIMENSIONS];
            total += strength;
        }
        k->after[item] = sum / total;
    }
}
