/* The steps of NN-descent that choose which points to compare, and read off the result. Nothing
 * here depends on the order of a list's entries, which is all that can differ between runs. */
#include "common/embed/search.h"

#include "common/embed/math.h"

enum { SUMS = 8, PREFETCH_AHEAD = 4, LINE_FLOATS = 16 };

/* Over the new lists' slots. All that is kept is fresh again, to be compared anew. */
GB_KERNEL(lengthen_lists, struct lengthen_arguments)
{
    GB_EACH(p) {
        int64_t i = p / k->to.length;
        int64_t slot = p - i * k->to.length;
        int64_t kept =
            slot < k->from.length ? k->from.entries[i * k->from.length + slot] : INT64_MAX;
        k->to.entries[p] = ENTRY_IS_EMPTY(kept) ? EMPTY_ENTRY(slot) : kept | 1;
        if (slot == 0)
            k->to.limits[i] = ENTRY_DISTANCE(EMPTY_ENTRY(0));
    }
}

GB_INLINE const float *point_at(const struct lists *lists, int64_t i)
{
    return lists->table + i * lists->dimensions;
}

/* How far x lies towards a, from half way between a and b. */
GB_INLINE float leaning(const float *x, const float *a, const float *b, int64_t dimensions)
{
    float sums[SUMS] = {0};
    int64_t c = 0;
    for (; c + SUMS <= dimensions; c += SUMS)
        for (int v = 0; v < SUMS; v++)
            sums[v] += ((x[c + v] - a[c + v]) + (x[c + v] - b[c + v])) * (a[c + v] - b[c + v]);
    float sum = 0;
    for (; c < dimensions; c++)
        sum += ((x[c] - a[c]) + (x[c] - b[c])) * (a[c] - b[c]);
    for (int v = 0; v < SUMS; v++)
        sum += sums[v];
    return sum;
}

/* Nodes are numbered through the whole forest, and so are the places in its order. */
GB_INLINE int64_t node_begin(const struct forest_arguments *k, int64_t node)
{
    int64_t within = node & (((int64_t)1 << k->level) - 1);
    return (node >> k->level) * k->lists.points + (within * k->lists.points >> k->level);
}

GB_INLINE int64_t node_at(const struct forest_arguments *k, int64_t p)
{
    int64_t n = k->lists.points;
    return (p / n << k->level) + (((p % n + 1) << k->level) - 1) / n;
}

/* The roots are in the table's order, which level 0 writes. */
GB_INLINE int64_t point_in_order(const struct forest_arguments *k, int64_t p)
{
    return k->level == 0 ? p % k->lists.points : k->order[p];
}

/* Over the places of the forest's order: keys that sort each node along the line between two of
 * its points, so that its halves are its children. */
GB_KERNEL(split_nodes, struct forest_arguments)
{
    int64_t node = 0;
    int64_t end = 0;
    const float *a = NULL;
    const float *b = NULL;
    GB_EACH(p) {
        if (p >= end) {
            node = node_at(k, p);
            end = node_begin(k, node + 1);
            int64_t begin = node_begin(k, node);
            uint32_t size = (uint32_t)(end - begin);
            uint32_t first = draw_below(k->stream, (uint32_t)node, size);
            uint32_t second = (first + 1 + draw_below(~k->stream, (uint32_t)node, size - 1)) % size;
            a = point_at(&k->lists, point_in_order(k, begin + first));
            b = point_at(&k->lists, point_in_order(k, begin + second));
        }
        if (GB_LANES == 1 && k->level > 0 && p + PREFETCH_AHEAD < slice.end)
            for (int64_t c = 0; c < k->lists.dimensions; c += LINE_FLOATS)
                GB_PREFETCH(point_at(&k->lists, k->order[p + PREFETCH_AHEAD]) + c);
        int64_t i = point_in_order(k, p);
        uint32_t bits = bits_of_float(leaning(point_at(&k->lists, i), a, b, k->lists.dimensions));
        uint32_t rising = bits >> 31 ? ~bits : bits | 0x80000000U;
        k->keys[p] = (uint64_t)node << SPLIT_BITS | rising >> (32 - SPLIT_BITS);
        if (k->level == 0)
            k->order[p] = (uint32_t)i;
    }
}

/* Over the nodes of the last level. */
GB_KERNEL(group_leaves, struct forest_arguments)
{
    GB_EACH(node) {
        int size = (int)(node_begin(k, node + 1) - node_begin(k, node));
        struct group leaf = {node_begin(k, node), size, size};
        k->groups[node] = leaf;
    }
}

/* Over the lists. A join leaves each limit somewhere above its list's worst; this makes it exact.
 */
GB_KERNEL(find_limits, struct round_arguments)
{
    GB_EACH(i) {
        int64_t worst = 0;
        for (int slot = 0; slot < k->lists.length; slot++)
            worst = most_of(worst, k->lists.entries[i * k->lists.length + slot]);
        k->lists.limits[i] = ENTRY_DISTANCE(worst);
    }
}

/* Over the lists' slots: tuples to be sorted by target. Offers go both ways, so a source within its
 * target's limit is in that list already. Such a tuple is put out of the way. */
GB_KERNEL(reverse_entries, struct round_arguments)
{
    GB_EACH(p) {
        int64_t entry = k->lists.entries[p];
        bool one_way =
            !ENTRY_IS_EMPTY(entry) && ENTRY_DISTANCE(entry) > k->lists.limits[ENTRY_POINT(entry)];
        k->targets[p] = one_way ? (uint32_t)entry ^ 1 : 2 * (uint32_t)k->lists.points;
        k->sources[p] = (uint32_t)(p / k->lists.length);
    }
}

/* Appends the list's fresh entries, or the others. */
GB_INLINE int add_own(const struct lists *lists, int64_t i, bool fresh, uint32_t *members,
                      int count)
{
    for (int slot = 0; slot < lists->length; slot++) {
        int64_t entry = lists->entries[i * lists->length + slot];
        if (!ENTRY_IS_EMPTY(entry) && ENTRY_IS_FRESH(entry) == fresh)
            members[count++] = ENTRY_POINT(entry);
    }
    return count;
}

/* Appends `taken` of the sources in a span, from a random place on. */
GB_INLINE int add_sources(const struct round_arguments *k, struct span span, int taken, int64_t i,
                          uint32_t *members, int count)
{
    int64_t p = span.begin + draw_below(k->stream, (uint32_t)i, (uint32_t)(span.end - span.begin));
    for (; taken > 0; taken--, p = p + 1 < span.end ? p + 1 : span.begin)
        members[count++] = k->sources[p];
    return count;
}

/* Over the points, in a tree's order so that successive groups overlap. A point's group is its list
 * and as many as fit of those who list it. Its entries are then no longer fresh. */
GB_KERNEL(group_neighbourhoods, struct round_arguments)
{
    int64_t tuples = k->lists.points * k->lists.length;
    GB_EACH(g) {
        int64_t i = k->order[g];
        struct span fresh = {lower_bound(k->targets, false, 0, tuples, 2 * i), 0};
        fresh.end = gallop(k->targets, false, fresh.begin, tuples, 2 * i + 1);
        struct span stale = {fresh.end, gallop(k->targets, false, fresh.end, tuples, 2 * i + 2)};
        int room = k->capacity - k->lists.length;
        int fresh_taken = (int)least_of(room, fresh.end - fresh.begin);
        int stale_taken = (int)least_of(room - fresh_taken, stale.end - stale.begin);

        struct group group = {g * k->capacity, 0, 0};
        uint32_t *members = k->members + group.first;
        group.fresh = add_own(&k->lists, i, true, members, 0);
        group.fresh = add_sources(k, fresh, fresh_taken, i, members, group.fresh);
        group.count = add_own(&k->lists, i, false, members, group.fresh);
        group.count = add_sources(k, stale, stale_taken, i, members, group.count);
        k->groups[g] = group;
        for (int slot = 0; slot < k->lists.length; slot++)
            k->lists.entries[i * k->lists.length + slot] &= ~(int64_t)1;
    }
}

/* One point at random from each equal run of the table. */
GB_INLINE int64_t sampled_point(const struct check_arguments *k, int64_t s)
{
    int64_t n = k->lists.points;
    return (s * n + draw_below(k->stream, (uint32_t)s, (uint32_t)n)) / k->sample_size;
}

/* Over the sample's coordinates. */
GB_KERNEL(gather_sample, struct check_arguments)
{
    GB_EACH(p) {
        int64_t s = p / k->lists.dimensions;
        k->sample[p] = point_at(&k->lists, sampled_point(k, s))[p - s * k->lists.dimensions];
    }
}

/* Over the sample: counts the entries that are as near as the true neighbours, but for rounding. */
GB_KERNEL(count_found, struct check_arguments)
{
    int64_t total = 0;
    GB_EACH(s) {
        float radius = 0;
        for (int rank = 0; rank <= k->wanted; rank++)
            radius = fmaxf(radius, k->truth[s * (k->wanted + 1) + rank]);
        const int64_t *list = k->lists.entries + sampled_point(k, s) * k->lists.length;
        int64_t found = 0;
        for (int slot = 0; slot < k->lists.length; slot++)
            found += ENTRY_DISTANCE(list[slot]) <= bits_of_float(radius * 1.00001F);
        total += least_of(found, k->wanted);
    }
    total = lanes_total(total);
    if (GB_LANE == 0)
        atomic_increase(k->found, total);
}

/* Over the lists' slots. */
GB_KERNEL(find_last_kept, struct check_arguments)
{
    GB_EACH(p) {
        int64_t i = p / k->lists.length;
        int64_t better = 0;
        for (int slot = 0; slot < k->lists.length; slot++)
            better += k->lists.entries[i * k->lists.length + slot] < k->lists.entries[p];
        if (better == k->wanted - 1)
            k->last_kept[i] = k->lists.entries[p];
    }
}

/* Over the lists' slots: C gets the wanted entries of each, by column. */
GB_KERNEL(keep_nearest, struct check_arguments)
{
    GB_EACH(p) {
        int64_t i = p / k->lists.length;
        int64_t entry = k->lists.entries[p];
        if (entry > k->last_kept[i])
            continue;
        int64_t q = i * k->wanted;
        for (int slot = 0; slot < k->lists.length; slot++) {
            int64_t other = k->lists.entries[i * k->lists.length + slot];
            q += (other <= k->last_kept[i]) & (ENTRY_POINT(other) < ENTRY_POINT(entry));
        }
        set_column(&on->c, q, ENTRY_POINT(entry));
        ((float *)on->c.values)[q] = float_of_bits(ENTRY_DISTANCE(entry));
        if (entry == k->last_kept[i])
            on->c.starts[i + 1] = (i + 1) * k->wanted;
    }
}
