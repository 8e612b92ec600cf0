/* Voxel downsampling: points are sorted by cloud and cell, and each run is a voxel. */
#include "common/cloud/voxels.h"

#include "common/cloud/points.h"
#include "common/marks.h"

/* Adding 0 turns -0 into 0. */
GB_INLINE double cell_along(const struct operands *on, const struct voxel_arguments *k, int64_t row,
                            int64_t axis)
{
    return floor((double)point_at(on, &k->cloud, row)[axis] / k->size) + 0.0;
}

/* Over the rows. */
GB_KERNEL(measure_cells, struct voxel_arguments)
{
    for (int64_t axis = 0; axis < k->cloud.dimension; axis++) {
        real low = FAR;
        real high = -FAR;
        int64_t cloud = 0;
        GB_EACH(row) {
            real value = point_at(on, &k->cloud, row)[axis];
            cloud = cloud_of(&k->cloud, row, cloud);
            if (magnitude(value) <= REAL_MAX && row < cloud_span(&k->cloud, cloud).end) {
                low = value < low ? value : low;
                high = value > high ? value : high;
            }
        }
        int64_t below = lanes_max(extent_of(-floor((double)low / k->size)));
        int64_t above = lanes_max(extent_of(floor((double)high / k->size)));
        if (GB_LANE == 0) {
            atomic_raise(&k->extents[2 * axis], below);
            atomic_raise(&k->extents[2 * axis + 1], above);
        }
    }
}

/* An unusable point is in a cloud past the last, so its cell only has to fit. */
GB_INLINE uint64_t field_of(const struct operands *on, const struct voxel_arguments *k, int64_t row)
{
    if (k->field.axis == CLOUD_FIELD) {
        int64_t cloud = cloud_of(&k->cloud, row, 0);
        return (uint64_t)(is_usable(on, &k->cloud, cloud, row) ? cloud : k->cloud.count);
    }
    double cell = cell_along(on, k, row, k->field.axis);
    if (k->field.bits == 64)
        return ordered_bits(cell);
    cell -= k->field.least_cell;
    return cell >= 0 && cell < (double)((int64_t)1 << k->field.bits) ? (uint64_t)(int64_t)cell : 0;
}

/* Over the positions. */
GB_KERNEL(key_by_cell, struct voxel_arguments)
{
    GB_EACH(p) {
        if (!k->is_ordered)
            k->order[p] = (int32_t)p;
        uint64_t field = field_of(on, k, k->order[p]);
        k->keys[p] = k->field.shift ? k->keys[p] | field << k->field.shift : field;
    }
}

GB_INLINE bool starts_voxel(const struct operands *on, const struct voxel_arguments *k, int64_t p)
{
    if ((int64_t)(k->keys[p] >> k->field.shift) == k->cloud.count)
        return false;
    bool differs = p == 0 || k->keys[p] != k->keys[p - 1];
    for (int64_t axis = 0; axis < k->cloud.dimension && !differs && !k->has_all_axes; axis++)
        differs = cell_along(on, k, k->order[p], axis) != cell_along(on, k, k->order[p - 1], axis);
    return differs;
}

/* From here on the positions are sorted, and `field` is the cloud's. */
GB_KERNEL(mark_voxels, struct voxel_arguments)
{
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(p, word)
            bits |= mark_if(starts_voxel(on, k, p), p);
        put_marks(k->heads, word, bits);
    }
}

/* Over the clouds and one more. */
GB_KERNEL(count_voxels, struct voxel_arguments)
{
    GB_EACH(cloud) {
        int64_t first = lower_bound(k->keys, true, 0, k->cloud.size, cloud << k->field.shift);
        k->offsets[cloud] = rank_of(k->heads, first);
        if (cloud == k->cloud.count)
            k->offsets[cloud + 1] = first;
    }
}

/* Over the positions. */
GB_KERNEL(list_voxels, struct voxel_arguments)
{
    GB_EACH_MARKED(p, voxel, k->heads)
        k->starts[voxel] = p;
    if (slice.first + GB_LANE == 0)
        k->starts[k->offsets[k->cloud.count]] = k->offsets[k->cloud.count + 1];
}

/* Over the centroids' coordinates. Offsets from the first point are summed, which keeps the
 * precision of coordinates far from the origin. */
GB_KERNEL(find_centroids, struct voxel_arguments)
{
    GB_EACH(item) {
        int64_t axis = item % k->cloud.dimension;
        const int64_t *start = k->starts + item / k->cloud.dimension;
        double first = point_at(on, &k->cloud, k->order[start[0]])[axis];
        double sum = 0;
        for (int64_t p = start[0] + 1; p < start[1]; p++)
            sum += point_at(on, &k->cloud, k->order[p])[axis] - first;
        ((real *)k->centroids)[item] = (real)(first + sum / (double)(start[1] - start[0]));
    }
}
