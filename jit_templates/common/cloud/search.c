/* Exact nearest neighbours and ball queries: a warp or a task takes the queries one at a time, in
 * the order of their own curve, so each finds in the cache what the last one read.
 *
 * Every rule is a contest by a key and then by index. Few winners are held in registers. Many are
 * gathered in memory, and cut back by a sort whenever they have doubled. Either way, the last
 * winner so far bounds the rest of the walk, so no rule but `spread` stores all its candidates. */
#include "common/cloud/descent.h"

#define EACH_QUERY(position)                                                                      \
    for (int32_t position = (int32_t)same_in_all_lanes(k->sides.table.first_query + slice.first), \
                 end_ = (int32_t)same_in_all_lanes(k->sides.table.first_query + slice.end);       \
         position < end_; position++)

GB_INLINE struct goal first_goal(const struct search_arguments *k, const struct query *query)
{
    real reach = k->reaches ? ((const real *)k->reaches)[query->index] : (real)k->reach;
    struct goal goal = {reach, {FAR, NO_INDEX}, FAR};
    return goal;
}

/* Where distance does not decide, a child's least key is 0 whatever its gap. */
GB_INLINE void tighten(const struct search_arguments *k, struct goal *goal, struct entry last)
{
    goal->last = last;
    goal->tie = k->contest == BY_DISTANCE || last.key == 0 ? last.key : FAR;
    if (k->contest == BY_DISTANCE && last.key < goal->reach)
        goal->reach = last.key;
}

GB_INLINE const int32_t *indices_of(const struct search_arguments *k, int32_t leaf)
{
    return k->sides.tree.indices + (int64_t)leaf * WIDTH;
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
    if (k->admits_all)
        return found;
    if (k->hole >= 0)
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
    const int32_t *indices = indices_of(k, leaf);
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

/* The next three fill the row and return its length. This one leaves it in order. */
GB_INLINE uint32_t hold_winners(const struct operands *on, const struct search_arguments *k,
                                struct query *query, struct row row)
{
    struct visit above[MOST_LEVELS];
    struct descent descent = start_descent(on, k, query);
    struct goal goal = first_goal(k, query);
    struct best best;
    real nearest = FAR;
    clear_best(on, &best, (int)k->winners);
    int32_t leaf = descent.home;
    do {
        struct lanes keys;
        uint32_t offered = leaf < 0 ? 0 : contenders_in(on, k, query, leaf, &goal, &keys);
        if (offered) {
            offer_to_best(on, &best, &keys, indices_of(k, leaf), offered, (int)k->winners);
            tighten(k, &goal, last_of_best(on, &best));
            if (!k->searches_itself && least_lane(&keys) < nearest) {
                nearest = least_lane(&keys);
                query->hint = leaf;
            }
        }
    } while ((leaf = next_nearest_leaf(on, &k->sides, query, &descent, above, &goal)) >= 0);
    return (uint32_t)store_best(on, &best, row, (int)k->winners);
}

/* Returns the row's new length. */
GB_INLINE uint32_t append(struct row row, uint32_t count, struct lanes keys, const int32_t *indices,
                          uint32_t found)
{
    EACH_LANE(lane, found)
        put_entry(row, count + (uint32_t)count_bits(found & ((1U << lane) - 1)),
                  entry_of(LANE(keys, lane), indices[lane]));
    return count + (uint32_t)count_bits(found);
}

/* It is in order if it has as many winners as there may be. */
GB_INLINE uint32_t gather_winners(const struct operands *on, const struct search_arguments *k,
                                  const struct query *query, struct row row)
{
    struct visit above[MOST_LEVELS];
    struct descent descent = start_descent(on, k, query);
    struct goal goal = first_goal(k, query);
    uint32_t winners = (uint32_t)k->winners;
    uint32_t too_many = winners;
    uint32_t count = 0;
    int32_t leaf = descent.home;
    do {
        struct lanes keys;
        if (leaf >= 0) {
            uint32_t found = contenders_in(on, k, query, leaf, &goal, &keys);
            count = append(row, count, keys, indices_of(k, leaf), found);
        }
        leaf = next_nearest_leaf(on, &k->sides, query, &descent, above, &goal);
        if (count >= (leaf < 0 ? winners : too_many)) {
            sort_row(row, count, false);
            tighten(k, &goal, entry_at(row, winners - 1));
            sync_lanes();
            count = winners;
            too_many = 2 * winners;
        }
    } while (leaf >= 0);
    return count;
}

GB_INLINE int32_t *trail_of(const struct search_arguments *k, const struct query *query)
{
    return k->trails + (int64_t)query->position * TRAIL_LENGTH;
}

/* It stops once it has as many as can win. */
GB_INLINE uint32_t count_ball(const struct operands *on, const struct search_arguments *k,
                              const struct query *query)
{
    uint32_t above[MOST_LEVELS + 1];
    struct sweep sweep = start_sweep(&k->sides.tree);
    real reach = (real)k->reach;
    uint32_t count = 0;
    int32_t leaves = 0;
    for (int32_t leaf;
         count < (uint32_t)k->winners &&
         (leaf = next_leaf_within(on, &k->sides, query, &sweep, above, reach)) >= 0;) {
        struct lanes distances;
        uint32_t found = measure_leaf(on, k, query, leaf, reach, &distances);
        count += (uint32_t)count_bits(found);
        leaves += found != 0;
        if (TAKES_ALL && found && leaves < TRAIL_LENGTH && GB_LANE == 0)
            trail_of(k, query)[leaves] = leaf;
    }
    if (TAKES_ALL && GB_LANE == 0)
        trail_of(k, query)[0] = leaves;
    return count;
}

GB_INLINE uint32_t take_leaf(const struct operands *on, const struct search_arguments *k,
                             const struct query *query, struct row row, uint32_t count,
                             int32_t leaf)
{
    struct lanes distances;
    uint32_t found = measure_leaf(on, k, query, leaf, (real)k->reach, &distances);
    return append(row, count, distances, indices_of(k, leaf), found);
}

GB_INLINE uint32_t take_ball(const struct operands *on, const struct search_arguments *k,
                             const struct query *query, struct row row)
{
    const int32_t *trail = trail_of(k, query);
    int32_t leaves = (int32_t)same_in_all_lanes(trail[0]);
    uint32_t count = 0;
    if (leaves < TRAIL_LENGTH) {
        GB_ROLLED
        for (int32_t at = 1; at <= leaves; at++)
            count = take_leaf(on, k, query, row, count, trail[at]);
        return count;
    }
    uint32_t above[MOST_LEVELS + 1];
    struct sweep sweep = start_sweep(&k->sides.tree);
    for (int32_t leaf;
         (leaf = next_leaf_within(on, &k->sides, query, &sweep, above, (real)k->reach)) >= 0;)
        count = take_leaf(on, k, query, row, count, leaf);
    return count;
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
        sync_lanes();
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
                         struct query *query, struct row row)
{
    int64_t count = HELD        ? hold_winners(on, k, query, row)
                    : TAKES_ALL ? take_ball(on, k, query, row)
                                : gather_winners(on, k, query, row);
    bool sorted = HELD || count == k->winners;
    if (TAKES_ALL && count > k->cap) {
        sort_row(row, count, false);
        spread_row(row, count, k->cap);
        count = k->cap;
        sorted = true;
    }
    sync_lanes();
    if (!TAKES_ALL && k->contest != BY_DISTANCE)
        restore_distances(on, k, query, row, count);
    if (!sorted || k->contest != (k->in_index_order ? BY_INDEX : BY_DISTANCE))
        sort_row(row, count, k->in_index_order);
    return count;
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
    int64_t scratch = same_in_all_lanes(worker_of(slice)) * k->scratch_length;
    int64_t cloud = 0;
    int32_t hint = -1;
    EACH_QUERY(position) {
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
        query.hint = hint;
        int64_t count = query.can_find ? search(on, k, &query, row) : 0;
        hint = query.hint;
        sync_lanes();
        if (k->padded) {
            write_padded(k, query.index, query.run.first, row, count);
        } else if (k->scratch_keys) {
            EACH_OF_ROW(at, count)
                put_entry(result, at, entry_at(row, at));
        }
        sync_lanes();
    }
}

/* Over a band of the queries' positions: the lengths of their rows. */
GB_KERNEL(count_neighbors, struct search_arguments)
{
    int64_t cloud = 0;
    int64_t longest = 0;
    EACH_QUERY(position) {
        cloud = cloud_of(&k->sides.queries, position, cloud);
        struct query query = query_at(on, &k->sides, position, cloud);
        int64_t count = query.can_find ? count_ball(on, k, &query) : 0;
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
        k->starts[row] = nearest_count(on, k, cloud, row);
    }
}
