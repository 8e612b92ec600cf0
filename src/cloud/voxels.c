/* Voxel downsampling. Cells are sorted from the last axis to the first and then by cloud, with as
 * many axes in each key as their extents allow: all of them, unless a point lies very far out. */
#include "cloud/cloud.h"

#include "common/cloud/voxels.h"
#include "cpu/dialect.h"

#include "common/cloud/extent.h"

#include <math.h>
#include <string.h>

enum { DEVICE_BOUNDS_SLICE = 2048 }; /* points; each slice ends in atomics on the same few places */

struct voxelling {
    weft_voxels *voxels;
    GrB_Index *offsets;
    struct cloud cloud;
    double size;
};

static struct key_field field_for_axis(const int64_t *extents, int64_t axis)
{
    const double exact = 0x1p51;
    double low = -extent_value(extents[2 * axis]);
    double high = extent_value(extents[2 * axis + 1]);
    struct key_field field = {.axis = axis, .least_cell = low, .bits = 64};
    if (fabs(low) < exact && fabs(high) < exact)
        field.bits = index_bits((int64_t)(high - low) + 1);
    return field;
}

/* Leaves the last keys, the order and the cloud's field in the arguments. */
static struct sortable sort_by_cell(struct job *job, const struct cloud *cloud,
                                    const struct kernel *kernel, struct voxel_arguments *k)
{
    struct buffer *measured = job_filled(job, 2 * cloud->dimension, sizeof(int64_t), 0);
    k->extents = job_write(job, measured);
    struct kernel measuring = *kernel;
    measuring.slice_length = job->side == DEVICE ? DEVICE_BOUNDS_SLICE : 0;
    LAUNCH(job, STEP_FOR(cloud->type, measure_cells), &measuring, cloud->size, *k);
    const int64_t *extents = job_read_at_home(job, measured);

    struct sortable items = {job_new(job, cloud->size, sizeof(uint64_t)),
                             job_new(job, cloud->size, sizeof(int32_t)), cloud->size,
                             sizeof(uint64_t), sizeof(int32_t)};
    int used = 0;
    k->has_all_axes = true;
    for (int64_t axis = cloud->dimension - 1; axis >= CLOUD_FIELD && job_ok(job); axis--) {
        k->field = axis == CLOUD_FIELD
                       ? (struct key_field){.axis = axis, .bits = index_bits(cloud->count + 1)}
                       : field_for_axis(extents, axis);
        if (used && used + k->field.bits > 63) {
            job_sort(job, &items, 0, used);
            used = 0;
            k->has_all_axes = false;
        }
        k->field.shift = used;
        k->keys = job_write(job, items.keys);
        k->order = job_write(job, items.payloads);
        LAUNCH(job, STEP_FOR(cloud->type, key_by_cell), kernel, cloud->size, *k);
        k->is_ordered = true;
        used += k->field.bits;
    }
    job_sort(job, &items, 0, used);
    k->keys = job_write(job, items.keys);
    k->order = job_write(job, items.payloads);
    return items;
}

static void voxels_in(struct job *job, void *context)
{
    const struct voxelling *call = context;
    const struct cloud *cloud = &call->cloud;
    const struct type *type = cloud->type;
    struct kernel kernel = reals_kernel(type, cloud->size * cloud->dimension);
    struct voxel_arguments k = {.cloud = cloud_view(job, cloud), .size = call->size};
    struct sortable sorted = sort_by_cell(job, cloud, &kernel, &k);

    struct marking heads = marking_new(job, cloud->size);
    struct buffer *counted = job_new(job, cloud->count + 2, sizeof(int64_t));
    k.heads = heads.marks;
    k.offsets = job_write(job, counted);
    LAUNCH(job, STEP_FOR(type, mark_voxels), &kernel, cloud->size, k);
    marking_rank(job, &heads);
    LAUNCH(job, STEP_FOR(type, count_voxels), &kernel, cloud->count + 1, k);
    const int64_t *offsets = job_read_at_home(job, counted);
    if (!job_ok(job))
        return;

    struct matrix centroids = new_full(job, type, offsets[cloud->count], cloud->dimension);
    struct matrix members =
        true_rows(job, centroids.height, cloud->size, sorted.payloads, offsets[cloud->count + 1]);
    k.starts = job_write(job, members.starts);
    k.centroids = job_write(job, centroids.values);
    LAUNCH(job, STEP_FOR(type, list_voxels), &kernel, cloud->size, k);
    LAUNCH(job, STEP_FOR(type, find_centroids), &kernel, centroids.slots, k);
    struct result results[] = {{&call->voxels->centroids, &centroids},
                               {&call->voxels->members, &members}};
    deliver_results(job, results, LENGTH(results));
    if (call->offsets && job_ok(job))
        memcpy(call->offsets, offsets, bytes_for(cloud->count + 1, sizeof *offsets));
}

static GrB_Info downsample(const char *name, weft_voxels *voxels, GrB_Index *offsets,
                           const weft_cloud *cloud, double size)
{
    struct voxelling call = {voxels, offsets, .size = size};
    CHECK(check_pointer(voxels, "the place for the voxels"));
    *voxels = (weft_voxels){0};
    CHECK(check_cloud(&call.cloud, cloud, "the points"));
    if (!(size > 0 && isfinite(size)))
        return fail(GrB_INVALID_VALUE, "the voxels' size is %g; it must be finite and more than 0",
                    size);
    struct placement placement = {
        .name = name, .objects = {call.cloud.object}, .work = tree_work(&call.cloud)};
    return run_placed(&placement, voxels_in, &call);
}

GrB_Info weft_cloud_voxels(weft_voxels *voxels, GrB_Index *offsets, const weft_cloud *cloud,
                           double size)
{
    return ENTER(NULL, downsample(__func__, voxels, offsets, cloud, size));
}

GrB_Info weft_voxels_free(weft_voxels *voxels)
{
    if (voxels) {
        GrB_Matrix_free(&voxels->centroids);
        GrB_Matrix_free(&voxels->members);
    }
    return GrB_SUCCESS;
}
