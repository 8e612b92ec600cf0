/* Searches that one block makes from start to end (McLaughlin and Bader, 2014), so that a level
 * costs a barrier and not a launch. A few lanes share each row. With weights, a vertex makes offers
 * again whenever its distance falls. Sums of reals are pulled in a fixed order, so results repeat.
 */
#include "cuda/graph/rows.cuh"

constexpr int64_t UNREACHED = -1; /* a distance's bits, and without their sign the greatest */

struct block_search {
    const struct search_arguments *k;
    struct search_room room;
    int32_t *counts; /* shared */
    int32_t source;
    int32_t reached;
    int32_t depth; /* the levels; no shortest path has two vertices of one */
};

enum { REACHED, QUEUED, COUNTS };

GB_INLINE bool leads_row(const struct search_arguments *k)
{
    return (GB_LANE & (k->lanes - 1)) == 0;
}

GB_INLINE double row_total(const struct search_arguments *k, double term)
{
    for (int distance = k->lanes / 2; distance; distance /= 2)
        term += __shfl_xor_sync(team_mask(k->lanes), term, distance);
    return term;
}

/* Waits for the block, and gives every thread a count before any can change it again. */
GB_INLINE int32_t agreed_count(const struct block_search *search, int which)
{
    __syncthreads();
    int32_t count = search->counts[which];
    __syncthreads();
    return count;
}

/* Whether slot p's edge, between these two, lies on a shortest path. */
GB_INLINE bool is_tight(const struct search_room *room, const struct adjacency *graph, int64_t p,
                        int32_t from, int32_t to)
{
    return room->distances[to] == distance_past(room->distances[from], weight_at(graph, p));
}

/* Returns whether the vertex must make offers in turn. Marks keep it from being queued twice. */
GB_INLINE bool make_offer(const struct block_search *search, int32_t u, double offer)
{
    unsigned long long *held = (unsigned long long *)&search->room.distances[u];
    unsigned long long bits = (unsigned long long)bits_of(offer);
    if (bits >= *(volatile unsigned long long *)held)
        return false;
    unsigned long long before = atomicMin(held, bits);
    if (before == (unsigned long long)UNREACHED)
        search->room.order[atomicAdd(&search->counts[REACHED], 1)] = u;
    return search->k->graph.weights && bits < before &&
           atomicExch(&search->room.marks[u], search->depth) != search->depth;
}

/* Without weights, the vertices that a round reaches are a level, and the next round's queue. */
GB_INLINE void find_distances(struct block_search *search)
{
    const struct search_arguments *k = search->k;
    const struct search_room *room = &search->room;
    const int32_t *queue = room->order;
    __syncthreads();
    if (threadIdx.x == 0) {
        room->distances[room->order[0] = search->source] = 0;
        room->levels[0] = search->counts[QUEUED] = 0;
        search->counts[REACHED] = 1;
    }
    search->reached = agreed_count(search, REACHED);
    search->depth = 0;
    for (int32_t length = 1; length > 0;) {
        int32_t *next = (int32_t *)room->heap + ++search->depth % 2 * room->stride;
        int32_t before = search->reached;
        EACH_OF_LIST(q, 0, length) {
            double distance = *(volatile double *)&room->distances[queue[q]];
            EACH_OF_ROW(p, k->graph, queue[q])
                if (make_offer(search, k->graph.columns[p],
                               distance_past(distance, weight_at(&k->graph, p))))
                    next[atomicAdd(&search->counts[QUEUED], 1)] = k->graph.columns[p];
        }
        __syncthreads();
        search->reached = search->counts[REACHED];
        length = k->graph.weights ? search->counts[QUEUED] : search->reached - before;
        queue = k->graph.weights ? next : room->order + before;
        __syncthreads();
        if (threadIdx.x == 0) {
            search->counts[QUEUED] = 0;
            room->levels[search->depth] = before;
        }
        __syncthreads();
    }
}

GB_INLINE void forget_search(const struct block_search *search)
{
    __syncthreads();
    for (int32_t q = (int)threadIdx.x; q < search->reached; q += SEARCH_THREADS) {
        search->room.distances[search->room.order[q]] = real_of(UNREACHED);
        search->room.marks[search->room.order[q]] = 0;
    }
}

/* Every thread gets the sum of a function of the distances. The terms are rounded to 62 bits of a
 * bound on it, so that their order does not matter. */
template <typename Term>
GB_INLINE double sum_over_reached(const struct block_search *search, Term term)
{
    __shared__ int64_t greatest;
    __shared__ int64_t total;
    const struct search_room *room = &search->room;
    int64_t own = 0;
    if (threadIdx.x == 0)
        greatest = total = 0;
    __syncthreads();
    for (int32_t q = (int)threadIdx.x; q < search->reached; q += SEARCH_THREADS)
        own = most_of(own, bits_of(term(room->distances[room->order[q]])));
    atomic_raise(&greatest, lanes_max(own));
    __syncthreads();
    double unit = real_of(most_of(greatest >> 52, 1) << 52); /* over half of any term */
    double scale = (double)(1L << (61 - bit_length(search->reached)));
    own = 0;
    for (int32_t q = (int)threadIdx.x; q < search->reached; q += SEARCH_THREADS)
        own += nearest_whole(term(room->distances[room->order[q]]) / unit * scale);
    add_lanes_to(&total, own);
    __syncthreads();
    return unit > GREATEST_DOUBLE ? unit : (double)total / scale * unit;
}

/* This and the next kernel are over the sources, with a slice for each team. */
GB_BLOCK_KERNEL(measure_closeness, struct search_arguments, SEARCH_THREADS)
{
    __shared__ int32_t counts[COUNTS];
    for (int64_t s = slice.first; s < slice.end; s++) {
        struct block_search search = {k, room_of_team(k->room, slice.index), counts,
                                      (int32_t)k->sources[k->first + s]};
        find_distances(&search);
        double total = sum_over_reached(&search, [](double d) { return d; });
        double inverses = sum_over_reached(&search, [](double d) { return d > 0 ? 1 / d : 0; });
        if (threadIdx.x == 0)
            put_closeness(k, search.source, {search.reached, total, inverses});
        forget_search(&search);
    }
}

/* With weights, a vertex's level follows those of all that come before it on shortest paths. Its
 * mark counts the edges from them that it still waits for. */
GB_INLINE void order_by_paths(struct block_search *search)
{
    const struct search_arguments *k = search->k;
    const struct search_room *room = &search->room;
    for (int32_t q = (int)threadIdx.x; q < search->reached; q += SEARCH_THREADS)
        room->marks[room->order[q]] = 0;
    __syncthreads();
    EACH_OF_LIST(q, 0, search->reached)
        EACH_OF_ROW(p, k->graph, room->order[q])
            if (is_tight(room, &k->graph, p, room->order[q], k->graph.columns[p]))
                atomicAdd(&room->marks[k->graph.columns[p]], 1);
    if (threadIdx.x == 0)
        search->counts[REACHED] = 1;
    search->depth = 0;
    for (int32_t first = 0, end; first < (end = agreed_count(search, REACHED)); first = end) {
        room->levels[++search->depth] = end;
        EACH_OF_LIST(q, first, end)
            EACH_OF_ROW(p, k->graph, room->order[q]) {
                int32_t u = k->graph.columns[p];
                if (is_tight(room, &k->graph, p, room->order[q], u) &&
                    atomicSub(&room->marks[u], 1) == 1)
                    room->order[atomicAdd(&search->counts[REACHED], 1)] = u;
            }
    }
}

GB_INLINE void count_level(const struct block_search *search, int32_t level)
{
    const struct search_arguments *k = search->k;
    const struct search_room *room = &search->room;
    EACH_OF_LIST(q, room->levels[level], room->levels[level + 1]) {
        int32_t v = room->order[q];
        double paths = 0;
        EACH_OF_ROW(p, k->reverse, v)
            if (is_tight(room, &k->reverse, p, k->reverse.columns[p], v))
                paths += room->paths[k->reverse.columns[p]];
        paths = level ? row_total(k, paths) : 1;
        if (leads_row(k))
            room->paths[v] = paths;
        if (paths > GREATEST_DOUBLE)
            atomic_raise(k->overflowed, true);
    }
}

GB_INLINE void add_exactly(const struct search_arguments *k, struct exact_sum *sum, double term)
{
    struct exact_sum exact = exact_term(k, term);
    if (exact.whole)
        atomic_increase(&sum->whole, exact.whole);
    if (exact.fraction)
        atomic_increase(&sum->fraction, exact.fraction);
}

GB_INLINE void credit_level(const struct block_search *search, int32_t level)
{
    const struct search_arguments *k = search->k;
    const struct search_room *room = &search->room;
    EACH_OF_LIST(q, room->levels[level], room->levels[level + 1]) {
        int32_t v = room->order[q];
        double shares = 0;
        EACH_OF_ROW(p, k->graph, v) {
            if (!is_tight(room, &k->graph, p, v, k->graph.columns[p]))
                continue;
            shares += room->values[k->graph.columns[p]];
            if (k->by_edge)
                add_exactly(k, &k->exact.sums[p],
                            room->paths[v] * room->values[k->graph.columns[p]]);
        }
        shares = row_total(k, shares);
        if (leads_row(k))
            room->values[v] = 1 / room->paths[v] + shares;
        if (leads_row(k) && !k->by_edge && level)
            add_exactly(k, &k->exact.sums[v], room->paths[v] * shares);
    }
}

GB_BLOCK_KERNEL(count_paths, struct search_arguments, SEARCH_THREADS)
{
    __shared__ int32_t counts[COUNTS];
    for (int64_t s = slice.first; s < slice.end; s++) {
        struct block_search search = {k, room_of_team(k->room, slice.index), counts,
                                      (int32_t)k->sources[k->first + s]};
        find_distances(&search);
        if (k->graph.weights)
            order_by_paths(&search);
        for (int32_t level = 0; level < search.depth; level++) {
            count_level(&search, level);
            __syncthreads();
        }
        for (int32_t level = search.depth - 1; level >= 0; level--) {
            credit_level(&search, level);
            __syncthreads();
        }
        forget_search(&search);
    }
}
