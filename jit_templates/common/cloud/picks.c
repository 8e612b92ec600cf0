/* The first sample of each cloud; and sampling without boxes, where each step measures every point
 * and so is shared among all processors. */
#include "common/cloud/picks.h"

/* Over the clouds, one to a slice: the first finite point from the start on, going round. */
GB_KERNEL(pick_starts, struct sample_arguments)
{
    struct picks picks = picks_of(k, slice.first);
    int64_t length = picks.run.last + 1 - picks.run.first;
    int64_t start = k->starts ? k->starts[slice.first] : 0;
    for (int64_t passed = 0; passed < length && picks.count; passed += GB_LANES) {
        int64_t row = picks.run.first + (start + passed + GB_LANE) % length;
        uint32_t finite = join_lane_bits(is_finite_point(on, &k->cloud, row));
        if (passed + GB_LANE == 0 && !(finite & 1) && k->moved)
            atomic_raise(k->moved, slice.first + 1);
        if (!finite)
            continue;
        if (GB_LANE == lowest_bit(finite))
            picks.row[0] = row - picks.origin;
        return;
    }
}

GB_INLINE struct row part_entries(const struct sample_arguments *k, int64_t cloud)
{
    struct row row = {(real *)k->reaches + k->cloud.size + cloud * k->parts,
                      k->farthest + cloud * k->parts};
    return row;
}

/* Over the clouds times the parts, one to a slice. */
GB_KERNEL(relax_parts, struct sample_arguments)
{
    int64_t cloud = slice.first / k->parts;
    int64_t part = slice.first % k->parts;
    struct picks picks = picks_of(k, cloud);
    int32_t sample = sample_before(&picks, k->step);
    if (sample < 0)
        return;
    const real *point = point_at(on, &k->cloud, sample);
    int64_t axes = AXES(k->cloud);
    int64_t first = picks.run.first / WIDTH;
    int64_t leaves = picks.run.last / WIDTH + 1 - first;
    int64_t end = first + leaves * (part + 1) / k->parts;
    struct entry farthest = no_point();
    for (int64_t leaf = first + leaves * part / k->parts; leaf < end; leaf++) {
        struct lanes distances =
            leaf_distances(on, packed_at(&k->tree, axes, leaf * WIDTH), point, axes);
        EACH_LANE(lane, children_in(picks.run, 0, (int32_t)leaf)) {
            int32_t index = (int32_t)(leaf * WIDTH + lane);
            real *reach = (real *)k->reaches + index;
            real distance = LANE(distances, lane);
            if (k->step == 1 || distance < *reach || index == sample)
                *reach = is_number(distance) && index != sample ? distance : -1;
            farthest = farther_of(farthest, entry_of(*reach, index));
        }
    }
    farthest = farthest_of_lanes(farthest);
    if (GB_LANE == 0)
        put_entry(part_entries(k, cloud), part, farthest);
}

/* Over the clouds, one to a slice. */
GB_KERNEL(pick_farthest, struct sample_arguments)
{
    struct picks picks = picks_of(k, slice.first);
    if (sample_before(&picks, k->step) < 0)
        return;
    struct entry farthest = no_point();
    for (int64_t part = GB_LANE; part < k->parts; part += GB_LANES)
        farthest = farther_of(farthest, entry_at(part_entries(k, slice.first), part));
    farthest = farthest_of_lanes(farthest);
    if (GB_LANE == 0 && farthest.key >= 0)
        picks.row[k->step] = farthest.index - picks.origin;
}
