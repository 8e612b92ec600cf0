/* Building the tree that common/cloud/cloud.h describes: a sort, and a pass for each level. */
#include "cloud/cloud.h"

#include "base/thresholds.h"

enum {
    UNORDERED_CLOUD_MAX = 256, /* a sort of so few points costs more than measuring them all */
    CURVE_SPARE_BITS = 16,     /* cells for each point, so that uneven clouds rarely sort twice */
    CURVE_ROUNDS = 12,         /* each magnifies what is crowded about a thousand times */
    CURVE_WORK_PER_POINT = 4,
};

enum { LINE_BYTES = 64, MOST_AXIS_BITS = 30 };

void *new_lines(struct job *job, int64_t count, size_t size)
{
    char *start = job_write(job, job_new(job, saturating_sum(count, LINE_BYTES), size));
    return start ? start + -(uintptr_t)start % LINE_BYTES : NULL;
}

/* Sorts the order by new keys, which take the place of any old ones. Says whether it is crowded. */
static bool sort_along_curve(struct job *job, const struct cloud *cloud, struct batch_view view,
                             struct sortable *items)
{
    bool is_first = !items->keys;
    int name_bits = index_bits(is_first ? cloud->count : cloud->size) + 1;
    int64_t curve_bits = smaller(63 - name_bits, index_bits(cloud->longest) + CURVE_SPARE_BITS);
    int64_t boxes = is_first ? cloud->count : divide_up(cloud->size, CROWDED_RUN);
    int64_t extent_count = 2 * cloud->dimension * boxes;
    size_t scope = job_enter(job);
    struct buffer *extents = job_filled(job, extent_count + 1, sizeof(int64_t), 0);
    struct curve_arguments k = {
        .cloud = view,
        .runs = job_read(job, items->keys),
        .order = job_write(job, items->payloads),
        .extents = job_write(job, extents),
        .bits = (int)smaller(MOST_AXIS_BITS, curve_bits / cloud->dimension),
    };
    items->keys = job_new(job, cloud->size, sizeof(uint64_t));
    k.keys = job_write(job, items->keys);
    struct kernel kernel = cloud_kernel(cloud, cloud->size * CURVE_WORK_PER_POINT);
    kernel.slice_length = job->side == DEVICE ? DEVICE_SLICE_MAX : 0;
    LAUNCH(job, STEP_FOR(cloud->type, measure_groups), &kernel, cloud->size, k);
    kernel.slice_length = 0;
    LAUNCH(job, STEP_FOR(cloud->type, key_by_curve), &kernel, cloud->size, k);
    job_sort(job, items, 0, name_bits + k.bits * (int)cloud->dimension);

    k.keys = job_write(job, items->keys);
    k.order = job_write(job, items->payloads);
    k.crowded = job_ok(job) ? k.extents + extent_count : NULL;
    kernel.work = cloud->size / CROWDED_RUN;
    LAUNCH(job, STEP_FOR(cloud->type, find_crowding), &kernel, cloud->size / CROWDED_RUN, k);
    bool crowded = job_fetch_count(job, extents, extent_count);
    job_leave(job, scope, (struct buffer *[]){items->keys, items->payloads}, 2);
    return crowded;
}

/* NULL stands for the order of the rows. */
static const int32_t *curve_order(struct job *job, const struct cloud *cloud,
                                  struct batch_view view)
{
    if (!cloud_has_boxes(cloud) || cloud->longest <= UNORDERED_CLOUD_MAX)
        return NULL;
    size_t scope = job_enter(job);
    struct sortable items = {NULL, job_new(job, cloud->size, sizeof(int32_t)), cloud->size,
                             sizeof(uint64_t), sizeof(int32_t)};
    for (int round = 0; round < CURVE_ROUNDS && sort_along_curve(job, cloud, view, &items); round++)
        job_leave(job, scope, (struct buffer *[]){items.keys, items.payloads}, 2);
    job_leave(job, scope, &items.payloads, 1);
    return job_read(job, items.payloads);
}

static struct tree_view pack(struct job *job, const struct cloud *cloud, struct batch_view view,
                             const int32_t *order, int64_t *lost)
{
    int64_t positions = tree_positions(cloud);
    int64_t coordinates = positions * cloud->dimension;
    struct tree_arguments k = {.cloud = view, .order = order};
    k.tree = (struct tree_view){.leaves = new_lines(job, coordinates, cloud->type->size),
                                .indices = new_lines(job, positions, sizeof(int32_t)),
                                .lost = lost};
    struct kernel kernel = cloud_kernel(cloud, coordinates);
    LAUNCH(job, STEP_FOR(cloud->type, pack_leaves), &kernel, positions, k);
    return k.tree;
}

int64_t tree_work(const struct cloud *cloud)
{
    return cloud->size * (cloud_has_boxes(cloud) ? 3 * CURVE_WORK_PER_POINT : cloud->dimension);
}

struct tree_view build_leaves(struct job *job, const struct cloud *cloud, struct batch_view view)
{
    return pack(job, cloud, view, curve_order(job, cloud, view), NULL);
}

int64_t tree_places(const struct job *job, const struct cloud *cloud, int levels)
{
    int bits = width_bits(job);
    int64_t width = (int64_t)1 << bits;
    int64_t upper_nodes = (((int64_t)1 << bits * (levels - 1)) - 1) / (width - 1);
    return (upper_nodes + divide_up(cloud->size, width * width)) * width;
}

struct tree_view build_tree(struct job *job, const struct cloud *cloud, struct batch_view view)
{
    return build_tree_in_order(job, cloud, view, curve_order(job, cloud, view));
}

struct tree_view build_tree_in_order(struct job *job, const struct cloud *cloud,
                                     struct batch_view view, const int32_t *order)
{
    int64_t *lost = job_write(job, job_filled(job, cloud->count, sizeof(int64_t), 0));
    int bits = width_bits(job);
    struct tree_view tree = pack(job, cloud, view, order, lost);
    tree.levels = (int)larger(1, divide_up(index_bits(divide_up(cloud->size, 1 << bits)), bits));

    int64_t places = tree_places(job, cloud, tree.levels);
    int64_t axes = cloud_has_boxes(cloud) ? cloud->dimension : 0;
    tree.boxes = new_lines(job, 2 * axes * places, cloud->type->size);
    tree.lowest = new_lines(job, places, sizeof(int32_t));
    bound_tree(job, cloud, view, tree);
    return tree;
}

void bound_tree(struct job *job, const struct cloud *cloud, struct batch_view view,
                struct tree_view tree)
{
    int64_t width = (int64_t)1 << width_bits(job);
    struct tree_arguments k = {
        .cloud = view, .tree = tree, .children = divide_up(cloud->size, width)};
    for (k.height = 1; k.height <= k.tree.levels; k.height++) {
        int64_t nodes = divide_up(k.children, width);
        struct kernel kernel = cloud_kernel(cloud, k.children * width);
        kernel.slice_length = job->side == HOST ? HOST_SLICE / width : width;
        LAUNCH(job, STEP_FOR(cloud->type, bound_children), &kernel, nodes * width, k);
        k.children = nodes;
    }
}
