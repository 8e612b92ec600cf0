/* Exact nearest neighbours and ball queries: a warp or a task takes the queries one at a time, in
 * the order of their own curve, so each finds in the cache what the last one read.
 *
 * Every rule is a contest by a key and then by index. Few winners are held in registers. Many are
 * gathered in memory, and cut back by a sort whenever they have doubled. Either way, the last
 * winner so far bounds the rest of the walk, so no rule but `spread` stores all its candidates. */
#include "common/cloud_descent.h"

#define EACH_OF_ROW(at, count) for (int64_t at = GB_LANE; at < (count); at += GB_LANES)

GB_INLINE struct goal first_goal(const struct search_arguments *k, bool nearest_first)
{
    real high = (real)k->high;
    real tolerance = (real)k->tolerance;
    struct goal goal = {high > tolerance ? high : tolerance, {FAR, NO_INDEX}, nearest_first};
    return goal;
}

GB_INLINE void tighten(const struct search_arguments *k, struct goal *goal, struct entry last)
{
    goal->last = last;
    if (k->contest == BY_DISTANCE && last.key < goal->reach)
        goal->reach = last.key;
}

/* A bit for each candidate in a leaf. */
GB_INLINE uint32_t measure_leaf(const struct operands *on, const struct search_arguments *k,
                                const struct query *query, int32_t leaf, real reach,
                                struct lanes *distances)
{
    int64_t axes = AXES(k->sides.cloud);
    const real *points = packed_at(&k->sides.tree, axes, (int64_t)leaf * WIDTH);
    *distances = leaf_distances(on, points, COORDINATES(query), axes);
    uint32_t found = lanes_at_most(distances, reach);
    if (k->has_hole)
        found &=
            ~lanes_at_most(distances, (real)k->hole) | lanes_at_most(distances, (real)k->tolerance);
    if (k->sides.cloud.spans)
        found &= children_in(query->run, 0, leaf);
    if (k->excludes_self && query->position >> WIDTH_BITS == leaf)
        found &= ~(1U << (query->position & (WIDTH - 1)));
    return found;
}

/* A whole number below 2^24, from SplitMix64's mix of the seed and the pair. */
GB_INLINE real lot_of(uint64_t seed, int32_t query, int32_t point)
{
    uint64_t bits = seed + ((uint64_t)query << 32 | (uint64_t)point) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (real)(int32_t)(bits >> 40);
}

/* The same for the candidates that can still win, with their keys. */
GB_INLINE uint32_t contenders_in(const struct operands *on, const struct search_arguments *k,
                                 const struct query *query, int32_t leaf, const struct goal *goal,
                                 struct lanes *keys)
{
    uint32_t found = measure_leaf(on, k, query, leaf, goal->reach, keys);
    if (k->contest == BY_DISTANCE)
        return found;
    const int32_t *indices = k->sides.tree.indices + (int64_t)leaf * WIDTH;
    struct lanes drawn = {0};
    uint32_t ahead = 0;
    EACH_LANE(lane, found) {
        real key = k->contest == BY_LOT ? lot_of(k->seed, query->index, indices[lane]) : 0;
        LANE(drawn, lane) = key;
        ahead |= (uint32_t)comes_before(entry_of(key, indices[lane]), goal->last, false) << lane;
    }
    *keys = drawn;
    return join_lane_bits(ahead);
}

/* Both fill the row and return its length. This one leaves it in order. */
GB_INLINE int64_t hold_winners(const struct operands *on, const struct search_arguments *k,
                               const struct query *query, struct row row)
{
    struct visit above[MOST_LEVELS];
    struct descent descent = start_descent(on, k, query);
    struct goal goal = first_goal(k, true);
    struct best best;
    clear_best(on, &best, (int)k->winners);
    for (int32_t leaf; (leaf = next_leaf(on, k, query, &descent, above, &goal)) >= 0;) {
        struct lanes keys;
        uint32_t offered = contenders_in(on, k, query, leaf, &goal, &keys);
        if (!offered)
            continue;
        const int32_t *indices = k->sides.tree.indices + (int64_t)leaf * WIDTH;
        offer_to_best(on, &best, &keys, indices, offered, (int)k->winners);
        tighten(k, &goal, last_of_best(on, &best));
    }
    return store_best(on, &best, row, (int)k->winners);
}

GB_INLINE int64_t gather_winners(const struct operands *on, const struct search_arguments *k,
                                 const struct query *query, struct row row)
{
    struct visit above[MOST_LEVELS];
    struct descent descent = start_descent(on, k, query);
    struct goal goal = first_goal(k, k->winners != NO_INDEX);
    uint32_t winners = (uint32_t)k->winners;
    uint32_t count = 0;
    for (uint32_t too_many = winners;; too_many = 2 * winners) {
        int32_t leaf = 0;
        while (count < too_many && (leaf = next_leaf(on, k, query, &descent, above, &goal)) >= 0) {
            struct lanes keys;
            uint32_t found = contenders_in(on, k, query, leaf, &goal, &keys);
            const int32_t *indices = k->sides.tree.indices + (int64_t)leaf * WIDTH;
            EACH_LANE(lane, found)
                put_entry(row, count + (uint32_t)count_bits(found & ((1U << lane) - 1)),
                          entry_of(LANE(keys, lane), indices[lane]));
            count += (uint32_t)count_bits(found);
        }
        if (count >= winners || count > k->cap) {
            sort_row(row, count, false);
            count = count < winners ? count : winners;
            tighten(k, &goal, entry_at(row, count - 1));
            sync_lanes();
        }
        if (leaf < 0)
            return count;
    }
}

/* Keeps the ranks floor(i count / cap). No entry moves up, so it is done in place. */
GB_INLINE void spread_row(struct row row, int64_t count, int64_t cap)
{
    for (int64_t first = 0; first < cap; first += GB_LANES) {
        int64_t at = least_of(first + GB_LANE, cap - 1);
        struct entry kept = entry_at(row, at * count / cap);
        sync_lanes();
        if (first + GB_LANE < cap)
            put_entry(row, at, kept);
    }
}

GB_INLINE void restore_distances(const struct operands *on, const struct search_arguments *k,
                                 const struct query *query, struct row row, int64_t count)
{
    EACH_OF_ROW(at, count) {
        const real *point = point_at(on, &k->sides.cloud, row.indices[at]);
        real sum = 0;
        for (int64_t axis = 0; axis < AXES(k->sides.cloud); axis++)
            sum += term_of(on, point[axis] - COORDINATES(query)[axis]);
        row.keys[at] = sum;
    }
}

/* Fills the row with the neighbours and their distances, in their final order. */
GB_INLINE int64_t search(const struct operands *on, const struct search_arguments *k,
                         const struct query *query, struct row row)
{
    int64_t count = HELD ? hold_winners(on, k, query, row) : gather_winners(on, k, query, row);
    bool sorted = HELD || count == k->winners || count > k->cap;
    if (!HELD && count > k->cap) {
        spread_row(row, count, k->cap);
        count = k->cap;
    }
    sync_lanes();
    if (k->contest != BY_DISTANCE)
        restore_distances(on, k, query, row, count);
    if (!sorted || k->contest != (k->in_index_order ? BY_INDEX : BY_DISTANCE))
        sort_row(row, count, k->in_index_order);
    return count;
}

GB_INLINE void write_padded(const struct search_arguments *k, const struct query *query,
                            struct row row, int64_t count)
{
    real *distances = (real *)k->distances + query->index * k->width;
    int64_t *indices = (int64_t *)k->indices + query->index * k->width;
    int32_t origin = k->local_indices ? query->run.first : 0;
    EACH_OF_ROW(at, count) {
        distances[at] = row.keys[at];
        indices[at] = row.indices[at] - origin;
    }
    EACH_OF_ROW(at, k->width - count) {
        distances[count + at] = (real)k->padding;
        indices[count + at] = -1;
    }
}

/* A CPU would otherwise wait for each row of the result, since the queries come in no order. */
GB_INLINE void prefetch_result(const struct search_arguments *k, int64_t position)
{
    enum { LINE_BYTES = 64, MOST_BYTES = 512 };
    const int32_t *indices = k->sides.query_tree.indices;
    int64_t index = indices[position];
    if (!k->padded)
        GB_PREFETCH(&k->starts[indices[least_of(position + 2, k->sides.queries.size - 1)]]);
    int64_t first = k->padded ? index * k->width : k->starts[index];
    int64_t count = k->padded ? k->width : k->starts[index + 1] - first;
    int64_t sizes[] = {REAL_BYTES, k->padded ? 8 : 4};
    const char *arrays[] = {(const char *)k->distances, (const char *)k->indices};
    for (int a = 0; a < 2; a++)
        for (int64_t at = 0; at < least_of(count * sizes[a] + LINE_BYTES, MOST_BYTES);
             at += LINE_BYTES)
            GB_PREFETCH(arrays[a] + first * sizes[a] + at);
}

/* Over a band of the queries' positions. */
GB_KERNEL(find_neighbors, struct search_arguments)
{
    int64_t scratch = worker_of(slice) * k->scratch_length;
    int64_t cloud = 0;
    for (int64_t item = slice.first; item < slice.end; item++) {
        int64_t position = k->sides.table.first_query + item;
        cloud = cloud_of(&k->sides.queries, position, cloud);
        if (GB_LANES == 1)
            prefetch_result(k, position);
        struct query query = query_at(on, &k->sides, position, cloud);
        int64_t start = k->padded ? 0 : k->starts[query.index];
        struct row result = {(real *)k->distances + start, (int32_t *)k->indices + start};
        struct row row = result;
        if (k->scratch_keys) {
            row.keys = (real *)k->scratch_keys + scratch;
            row.indices = k->scratch_indices + scratch;
        }
        int64_t count = query.can_find ? search(on, k, &query, row) : 0;
        sync_lanes();
        if (k->padded) {
            write_padded(k, &query, row, count);
        } else if (k->scratch_keys) {
            EACH_OF_ROW(at, count)
                put_entry(result, at, entry_at(row, at));
        }
        sync_lanes();
    }
}

GB_INLINE int32_t count_winners(const struct operands *on, const struct search_arguments *k,
                                const struct query *query)
{
    struct visit above[MOST_LEVELS];
    struct descent descent = start_descent(on, k, query);
    struct goal goal = first_goal(k, false);
    int32_t winners = (int32_t)k->winners;
    int32_t count = 0;
    for (int32_t leaf;
         count < winners && (leaf = next_leaf(on, k, query, &descent, above, &goal)) >= 0;) {
        struct lanes distances;
        count += count_bits(measure_leaf(on, k, query, leaf, goal.reach, &distances));
    }
    return count < winners ? count : winners;
}

/* Over a band of the queries' positions: the lengths of their rows. */
GB_KERNEL(count_neighbors, struct search_arguments)
{
    int64_t cloud = 0;
    int64_t longest = 0;
    for (int64_t item = slice.first; item < slice.end; item++) {
        int64_t position = k->sides.table.first_query + item;
        cloud = cloud_of(&k->sides.queries, position, cloud);
        struct query query = query_at(on, &k->sides, position, cloud);
        int64_t count = query.can_find ? count_winners(on, k, &query) : 0;
        if (GB_LANE == 0)
            k->starts[query.index] = least_of(count, k->cap);
        longest = most_of(longest, count);
    }
    if (GB_LANE == 0)
        atomic_raise(k->longest, longest);
}

/* Over all the queries' rows: the same for nearest neighbours, which needs no search. */
GB_KERNEL(count_nearest, struct search_arguments)
{
    int64_t cloud = 0;
    GB_EACH(row) {
        cloud = cloud_of(&k->sides.queries, row, cloud);
        struct span span = cloud_span(&k->sides.cloud, cloud);
        int64_t others = span.end - span.begin - k->sides.tree.lost[cloud] - k->excludes_self;
        k->starts[row] =
            is_usable(on, &k->sides.queries, cloud, row) ? least_of(others, k->cap) : 0;
    }
}
