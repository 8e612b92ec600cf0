#ifndef COMMON_CLOUD_VOXELS_H
#define COMMON_CLOUD_VOXELS_H

#include "common/cloud/cloud.h"

enum { CLOUD_FIELD = -1 };

/* Part of a sort key: the cell along one axis, or the cloud. */
struct key_field {
    int64_t axis;
    double least_cell;
    int bits; /* 64 for the cell's own bits, where cells are too far apart to count */
    int shift;
};

struct voxel_arguments {
    struct batch_view cloud;
    double size;
    int64_t *extents; /* [axis][-low, high] of the cells, as extent_of */

    struct key_field field;
    bool is_ordered;
    bool has_all_axes; /* the last keys do */
    uint64_t *keys;
    int32_t *order;

    struct marks heads;
    int64_t *offsets; /* of each cloud's voxels, and then the number of usable points */
    int64_t *starts;
    void *centroids;
};

CLOUD_STEPS(measure_cells);
CLOUD_STEPS(key_by_cell);
CLOUD_STEPS(mark_voxels);
CLOUD_STEPS(count_voxels);
CLOUD_STEPS(list_voxels);
CLOUD_STEPS(find_centroids);

#endif
