/* Building the tree of common/cloud/cloud.h.
 *
 * A round sorts each group of points along a Hilbert curve through the group's own box. The first
 * round's groups are the clouds. If it leaves long runs of different points with one key, as a far
 * outlier or a tight cluster does, those runs are the groups of another round. */
#include "common/cloud/points.h"

/* Keys are made side by side in a CPU's vectors. */
enum { KEY_BATCH = GB_LANES > 1 ? 1 : 32 };

struct group {
    int64_t cloud;
    int64_t name; /* the leading part of its keys */
    int64_t box;  /* or -1 for a run too short to need an order */
};

/* `group` is that of an earlier position, or all zeros. */
GB_INLINE void move_to_group(const struct curve_arguments *k, struct group *group, int64_t p)
{
    group->cloud = cloud_of(&k->cloud, p, group->cloud);
    if (!k->runs) {
        group->name = group->box = group->cloud;
        return;
    }
    if (k->runs[group->name] != k->runs[p]) {
        int64_t back = 1;
        while (back < p && k->runs[p - back] == k->runs[p])
            back *= 2;
        group->name = lower_bound(k->runs, true, most_of(0, p - back), p, (int64_t)k->runs[p]);
    }
    int64_t last = group->name + CROWDED_RUN - 1;
    bool is_long = last < k->cloud.size && k->runs[last] == k->runs[p];
    group->box = is_long ? group->name / CROWDED_RUN : -1;
}

GB_INLINE int64_t row_at(const struct curve_arguments *k, int64_t p)
{
    return k->runs ? k->order[p] : p;
}

/* Adds a lane's extents to a box, and clears them. Lanes that share the box first pool them. */
GB_INLINE void flush_extents(const struct operands *on, const struct curve_arguments *k,
                             real *extents, int64_t box, bool shared)
{
    int sides = 2 * BOXED_AXES;
    GB_UNROLL
    for (int side = 0; side < sides; side++) {
        int64_t extent = extent_of(extents[side]);
        extent = shared ? lanes_max(extent) : extent;
        if (box >= 0 && (!shared || GB_LANE == 0))
            atomic_raise(&k->extents[box * sides + side], extent);
        extents[side] = -FAR;
    }
}

/* Over the positions: each group's box. */
GB_KERNEL(measure_groups, struct curve_arguments)
{
    real extents[2 * MOST_BOXED_AXES];
    struct group group = {0, 0, 0};
    int64_t box = -1;
    for (int side = 0; side < 2 * MOST_BOXED_AXES; side++)
        extents[side] = -FAR;
    GB_EACH(p) {
        move_to_group(k, &group, p);
        if (group.box < 0 || !is_usable(on, &k->cloud, group.cloud, row_at(k, p)))
            continue;
        if (group.box != box)
            flush_extents(on, k, extents, box, false);
        box = group.box;
        const real *point = point_at(on, &k->cloud, row_at(k, p));
        GB_UNROLL
        for (int side = 0; side < 2 * BOXED_AXES; side++) {
            real value = side % 2 ? point[side / 2] : -point[side / 2];
            extents[side] = value > extents[side] ? value : extents[side];
        }
    }
    int64_t last = lanes_max(box);
    if (box != last)
        flush_extents(on, k, extents, box, false);
    flush_extents(on, k, extents, last, true);
}

/* A grid of cubes over a box. Coordinates are halved, so that no difference overflows. */
struct grid {
    int64_t box;
    double corner[MOST_BOXED_AXES];
    double scale;
};

GB_INLINE void move_to_grid(const struct operands *on, const struct curve_arguments *k,
                            struct grid *grid, int64_t box)
{
    const int64_t *extents = k->extents + box * 2 * BOXED_AXES;
    double side = 0x1p-960;
    GB_UNROLL
    for (int axis = 0; axis < BOXED_AXES; axis++) {
        grid->corner[axis] = -extent_value(extents[2 * axis]) / 2;
        double length = extent_value(extents[2 * axis + 1]) / 2 - grid->corner[axis];
        side = length > side ? length : side;
    }
    grid->box = box;
    grid->scale = (double)(1 << k->bits) / side;
}

GB_INLINE uint32_t cell_of(const struct grid *grid, int bits, int axis, double coordinate)
{
    double cell = (coordinate / 2 - grid->corner[axis]) * grid->scale;
    double last = (1 << bits) - 1;
    return (uint32_t)(int32_t)(cell < 0 ? 0 : cell < last ? cell : last);
}

/* Skilling's method ("Programming the Hilbert curve", 2004): at each level, the bits below are
 * reflected or exchanged into the orientation of the cell; what is left is a Gray code. */
GB_INLINE void places_on_curve(const struct operands *on, uint64_t places[KEY_BATCH],
                               uint32_t cells[][KEY_BATCH], int bits)
{
    for (int b = 0; b < KEY_BATCH; b++)
        places[b] = 0;
    for (int level = bits - 1; level >= 0; level--) {
        uint32_t below = (1U << level) - 1;
        GB_UNROLL
        for (int axis = 0; axis < BOXED_AXES; axis++) {
            for (int b = 0; b < KEY_BATCH; b++) {
                uint32_t bit = cells[axis][b] >> level & 1;
                uint32_t exchanged = (cells[0][b] ^ cells[axis][b]) & below & (bit - 1);
                cells[axis][b] ^= exchanged;
                cells[0][b] ^= exchanged | (below & -bit);
                places[b] = places[b] << 1 | bit;
            }
        }
    }
    GB_UNROLL
    for (int shift = 1; shift < 64; shift *= 2)
        for (int b = 0; b < KEY_BATCH; b++)
            places[b] ^= places[b] >> shift;
}

/* Over the positions. A key is the group's name, a bit that sends an unusable point to the end of
 * its cloud, and the place on the curve. */
GB_KERNEL(key_by_curve, struct curve_arguments)
{
    struct group group = {0, 0, 0};
    struct grid grid = {-1, {0}, 0};
    for (int64_t first = slice.first + GB_LANE; first < slice.end; first += GB_LANES * KEY_BATCH) {
        uint32_t cells[MOST_BOXED_AXES][KEY_BATCH];
        uint64_t heads[KEY_BATCH];
        uint64_t places[KEY_BATCH];
        for (int b = 0; b < KEY_BATCH; b++) {
            int64_t p = least_of(first + b, slice.end - 1);
            move_to_group(k, &group, p);
            bool usable = is_usable(on, &k->cloud, group.cloud, row_at(k, p));
            bool placed = usable && group.box >= 0;
            if (placed && grid.box != group.box)
                move_to_grid(on, k, &grid, group.box);
            const real *point = point_at(on, &k->cloud, row_at(k, p));
            GB_UNROLL
            for (int axis = 0; axis < BOXED_AXES; axis++)
                cells[axis][b] = placed ? cell_of(&grid, k->bits, axis, point[axis]) : 0;
            heads[b] = (uint64_t)(2 * group.name + !usable) << k->bits * BOXED_AXES;
        }
        places_on_curve(on, places, cells, k->bits);
        for (int b = 0; b < KEY_BATCH && first + b < slice.end; b++) {
            k->keys[first + b] = heads[b] | places[b];
            if (!k->runs)
                k->order[first + b] = (int32_t)(first + b);
        }
    }
}

/* Over the whole runs of CROWDED_RUN sorted positions. */
GB_KERNEL(find_crowding, struct curve_arguments)
{
    GB_EACH(run) {
        int64_t first = run * CROWDED_RUN;
        int64_t last = first + CROWDED_RUN - 1;
        bool unusable = k->keys[first] >> k->bits * BOXED_AXES & 1;
        if (k->keys[first] != k->keys[last] || unusable)
            continue;
        const real *a = point_at(on, &k->cloud, k->order[first]);
        const real *b = point_at(on, &k->cloud, k->order[last]);
        for (int axis = 0; axis < BOXED_AXES; axis++)
            if (a[axis] != b[axis])
                atomic_raise(k->crowded, 1);
    }
}

/* Over the positions, and those that fill the last leaves. */
GB_KERNEL(pack_leaves, struct tree_arguments)
{
    enum { PREFETCH_AHEAD = 24 };
    int64_t axes = AXES(k->cloud);
    int64_t cloud = 0;
    GB_EACH(p) {
        if (GB_LANES == 1 && k->order && p + PREFETCH_AHEAD < k->cloud.size)
            GB_PREFETCH(point_at(on, &k->cloud, k->order[p + PREFETCH_AHEAD]));
        int64_t row = p >= k->cloud.size ? (int64_t)NO_INDEX : k->order ? k->order[p] : p;
        cloud = cloud_of(&k->cloud, p, cloud);
        bool usable = is_usable(on, &k->cloud, cloud, row);
        if (!usable && k->tree.lost && row < cloud_span(&k->cloud, cloud).end)
            atomic_increase(&k->tree.lost[cloud], 1);
        real *packed = packed_at(&k->tree, axes, p);
        for (int64_t axis = 0; axis < axes; axis++)
            packed[axis * WIDTH] = usable ? point_at(on, &k->cloud, row)[axis] : (real)NAN;
        k->tree.indices[p] = (int32_t)row;
    }
}

/* Over the places for children in the nodes of one height. An empty box is inside out. */
GB_KERNEL(bound_children, struct tree_arguments)
{
    const struct tree_view *tree = &k->tree;
    bool of_leaves = k->height == 1;
    GB_EACH(child) {
        int count = child < k->children ? WIDTH : 0;
        int32_t below = of_leaves ? (int32_t)child : node_at(tree, k->height - 1, (int32_t)child);
        int32_t node = node_at(tree, k->height, (int32_t)(child / WIDTH));
        const real *from =
            of_leaves ? packed_at(tree, AXES(k->cloud), child * WIDTH) : boxes_of(on, tree, below);
        const int32_t *indices =
            (of_leaves ? tree->indices : tree->lowest) + (int64_t)below * WIDTH;
        int32_t lowest = NO_INDEX;
        for (int at = 0; at < count; at++)
            if (!of_leaves || is_number(from[at]))
                lowest = indices[at] < lowest ? indices[at] : lowest;
        tree->lowest[node * WIDTH + child % WIDTH] = lowest;

        real *to = boxes_of(on, tree, node) + child % WIDTH;
        for (int axis = 0; axis < BOXED_AXES; axis++) {
            const real *lows = from + (of_leaves ? axis : 2 * axis) * WIDTH;
            const real *highs = of_leaves ? lows : lows + WIDTH;
            real low = FAR;
            real high = -FAR;
            for (int at = 0; at < count; at++) {
                low = lows[at] < low ? lows[at] : low;
                high = highs[at] > high ? highs[at] : high;
            }
            to[2 * axis * WIDTH] = low;
            to[(2 * axis + 1) * WIDTH] = high;
        }
    }
}
