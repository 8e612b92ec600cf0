/* Searches that one thread makes from start to end: with a queue, or with Dijkstra's heap if there
 * are weights. Neither pays anything for a level, so long paths cost no more than short ones. */
#include "common/graph/paths.h"

enum { HEAP_WIDTH = 4, NARROW_LEVEL = 4 };

/* A vertex's mark is its place in the heap, from 1, or 0 if it is not there. */
struct heap {
    struct heap_entry *entries;
    int32_t *marks;
    int64_t size;
};

GB_INLINE void heap_put(const struct heap *heap, int64_t place, struct heap_entry entry)
{
    heap->entries[place] = entry;
    heap->marks[entry.vertex] = (int32_t)place + 1;
}

/* Adds a vertex, or lowers its distance. */
GB_INLINE void heap_offer(struct heap *heap, int32_t vertex, double distance)
{
    int64_t place = heap->marks[vertex] ? heap->marks[vertex] - 1 : heap->size++;
    for (; place && heap->entries[(place - 1) / HEAP_WIDTH].distance > distance;
         place = (place - 1) / HEAP_WIDTH)
        heap_put(heap, place, heap->entries[(place - 1) / HEAP_WIDTH]);
    heap_put(heap, place, (struct heap_entry){distance, vertex});
}

/* The last entry stays where it was until the end, so that a node may compare all its children. */
GB_INLINE struct heap_entry heap_take(struct heap *heap)
{
    struct heap_entry *entries = heap->entries;
    struct heap_entry nearest = entries[0];
    struct heap_entry last = entries[--heap->size];
    int64_t place = 0;
    for (int spare = 1; spare < HEAP_WIDTH - 1; spare++)
        entries[heap->size + spare].distance = last.distance;
    for (int64_t first; (first = place * HEAP_WIDTH + 1) < heap->size;) {
        int64_t left = first + (entries[first + 1].distance < entries[first].distance);
        int64_t right = first + 2 + (entries[first + 3].distance < entries[first + 2].distance);
        int64_t least = left + (right - left) * (entries[right].distance < entries[left].distance);
        if (entries[least].distance >= last.distance)
            break;
        heap_put(heap, place, entries[least]);
        place = least;
    }
    heap_put(heap, place, last);
    heap->marks[nearest.vertex] = 0;
    return nearest;
}

GB_INLINE void search_alone_by_queue(const struct lone_search_arguments *k)
{
    const int64_t *starts = k->graph.starts;
    int64_t *depths = k->lengths;
    int32_t *order = k->room.order;
    int64_t count = 0;
    for (int64_t s = 0; s < k->source_count; s++) {
        if (!k->reached[k->sources[s]])
            order[count++] = (int32_t)k->sources[s];
        k->reached[k->sources[s]] = true;
        depths[k->sources[s]] = 0;
    }
    for (int64_t at = 0; at < count; at++) {
        int32_t v = order[at];
        int64_t depth = depths[v] + 1;
        if ((double)depth > k->limit ||
            (k->target != NO_VERTEX && k->reached[k->target] && depth > depths[k->target]))
            break;
        for (int64_t p = starts[v], end = starts[v + 1]; p < end; p++) {
            int32_t u = k->graph.columns[p];
            if (k->reached[u])
                continue;
            k->reached[u] = true;
            depths[u] = depth;
            order[count++] = u;
            if (k->parents)
                k->parents[u] = v;
        }
    }
}

GB_INLINE void search_alone_by_heap(const struct lone_search_arguments *k)
{
    struct heap heap = {k->room.heap, k->room.marks, 0};
    double *distances = k->lengths;
    double limit = k->limit;
    for (int64_t s = 0; s < k->source_count; s++) {
        k->reached[k->sources[s]] = true;
        heap_offer(&heap, (int32_t)k->sources[s], distances[k->sources[s]] = 0);
    }
    while (heap.size && heap.entries[0].distance <= limit) {
        struct heap_entry at = heap_take(&heap);
        if (at.vertex == k->target)
            limit = at.distance;
        for (int64_t p = k->graph.starts[at.vertex]; p < k->graph.starts[at.vertex + 1]; p++) {
            int32_t u = k->graph.columns[p];
            double offer = at.distance + k->graph.weights[p];
            if (k->reached[u] && distances[u] <= offer)
                continue;
            k->reached[u] = true;
            heap_offer(&heap, u, distances[u] = offer);
            if (k->parents)
                k->parents[u] = at.vertex;
        }
    }
    while (heap.size)
        k->reached[heap.entries[--heap.size].vertex] = false;
}

/* Over one item. */
GB_KERNEL(search_alone, struct lone_search_arguments)
{
    (void)slice;
    for (int64_t s = 0; k->parents && s < k->source_count; s++)
        k->parents[k->sources[s]] = k->sources[s];
    if (k->graph.weights)
        search_alone_by_heap(k);
    else
        search_alone_by_queue(k);
}

/* Each search lists the vertices by rising distance, and returns how many there are. If it counts,
 * it puts each one's number of shortest paths at the same place of `paths`. */
GB_INLINE int64_t search_by_heap(const struct adjacency *graph, const struct search_room *room,
                                 int32_t source, bool counts)
{
    struct heap heap = {room->heap, room->marks, 0};
    int64_t reached = 0;
    heap_offer(&heap, source, room->distances[source] = 0);
    if (counts)
        room->values[source] = 1;
    for (; heap.size; reached++) {
        struct heap_entry at = heap_take(&heap);
        double paths = counts ? room->paths[reached] = room->values[at.vertex] : 0;
        room->order[reached] = at.vertex;
        for (int64_t p = graph->starts[at.vertex], end = graph->starts[at.vertex + 1]; p < end;
             p++) {
            int32_t u = graph->columns[p];
            if (room->distances[u] < at.distance + graph->weights[p])
                continue;
            double offer = distance_past(at.distance, graph->weights[p]);
            if (!(room->distances[u] <= offer)) {
                heap_offer(&heap, u, room->distances[u] = offer);
                if (counts)
                    room->values[u] = paths;
            } else if (counts && room->distances[u] == offer) {
                room->values[u] += paths;
            }
        }
    }
    return reached;
}

/* It adds paths to every neighbour, since those that are nearer have had theirs taken. That leaves
 * no branch to mispredict, but in a narrow level each step would then wait for the one before. */
GB_INLINE int64_t pass_paths_on(const struct adjacency *graph, const struct search_room *room,
                                int64_t at, int64_t reached, bool is_narrow)
{
    const int32_t v = room->order[at];
    const double paths = room->paths[at];
    for (int64_t p = graph->starts[v], end = graph->starts[v + 1]; p < end; p++) {
        int32_t u = graph->columns[p];
        if (!is_narrow) {
            room->order[reached] = u;
            reached += bits_of(room->values[u]) == 0;
        } else if (room->values[u] == 0) {
            room->order[reached++] = u;
        }
        room->values[u] += paths;
    }
    return reached;
}

/* It notes where each level begins, and then where the last ends. */
GB_INLINE int64_t search_by_levels(const struct adjacency *graph, const struct search_room *room,
                                   int32_t source, int64_t *depth)
{
    int64_t reached = 1;
    room->values[room->order[0] = source] = 1;
    *depth = 0;
    for (int64_t at = 0, level_end = 1; at < level_end; level_end = reached) {
        bool is_narrow = level_end - at <= NARROW_LEVEL;
        room->levels[(*depth)++] = (int32_t)at;
        for (int64_t q = at; q < level_end; q++)
            room->paths[q] = room->values[room->order[q]];
        for (; at < level_end; at++)
            reached = is_narrow ? pass_paths_on(graph, room, at, reached, true)
                                : pass_paths_on(graph, room, at, reached, false);
    }
    room->levels[*depth] = (int32_t)reached;
    return reached;
}

/* This and the next kernel are over the sources. It is for a graph with weights. */
GB_KERNEL(measure_closeness, struct search_arguments)
{
    struct search_room room = room_of_team(k->room, slice.worker);
    GB_EACH(s) {
        int32_t source = (int32_t)k->sources[k->first + s];
        struct distance_sums sums = {search_by_heap(&k->graph, &room, source, false), 0, 0};
        for (int64_t q = 0; q < sums.reached; q++) {
            double distance = room.distances[room.order[q]];
            room.distances[room.order[q]] = real_of(-1);
            sums.total += distance;
            sums.inverses += distance > 0 ? 1 / distance : 0;
        }
        put_closeness(k, source, sums);
    }
}

GB_INLINE void add_exactly(const struct search_arguments *k, struct exact_sum *sum, double term)
{
    struct exact_sum exact = exact_term(k, term);
    sum->whole += exact.whole;
    sum->fraction += exact.fraction;
}

/* Credits the vertex at a place of the order, or its edges, and returns its share. Without weights,
 * the only neighbours that have a share yet are those of the next level. */
GB_INLINE double credit(const struct search_arguments *k, const struct search_room *room,
                        struct exact_sum *sums, int64_t q, bool weighted, bool by_edge)
{
    int32_t v = room->order[q];
    double paths = room->paths[q];
    double shares = 0;
    for (int64_t p = k->graph.starts[v], end = k->graph.starts[v + 1]; p < end; p++) {
        int32_t u = k->graph.columns[p];
        if (weighted &&
            room->distances[u] != distance_past(room->distances[v], k->graph.weights[p]))
            continue;
        shares += room->values[u];
        if (by_edge && room->values[u] > 0)
            add_exactly(k, &sums[p], paths * room->values[u]);
    }
    if (!by_edge && q > 0)
        add_exactly(k, &sums[v], paths * shares);
    return 1 / paths + shares;
}

/* Clears the values, and says whether every count of paths is finite. */
GB_INLINE bool clear_values(const struct search_room *room, int64_t reached)
{
    bool finite = true;
    for (int64_t q = 0; q < reached; q++) {
        finite &= room->paths[q] <= GREATEST_DOUBLE;
        room->values[room->order[q]] = 0;
    }
    return finite;
}

GB_INLINE bool credit_by_distance(const struct search_arguments *k, const struct search_room *room,
                                  struct exact_sum *sums, int32_t source)
{
    int64_t reached = search_by_heap(&k->graph, room, source, true);
    bool finite = clear_values(room, reached);
    for (int64_t q = reached - 1; finite && q >= 0; q--)
        room->values[room->order[q]] = credit(k, room, sums, q, true, k->by_edge);
    for (int64_t q = 0; q < reached; q++) {
        room->distances[room->order[q]] = real_of(-1);
        room->values[room->order[q]] = 0;
    }
    return finite;
}

GB_INLINE bool credit_by_level(const struct search_arguments *k, const struct search_room *room,
                               struct exact_sum *sums, int32_t source, bool by_edge)
{
    int64_t depth;
    int64_t reached = search_by_levels(&k->graph, room, source, &depth);
    bool finite = clear_values(room, reached);
    while (finite && depth-- > 0) {
        for (int64_t q = room->levels[depth]; q < room->levels[depth + 1]; q++)
            room->paths[q] = credit(k, room, sums, q, false, by_edge);
        for (int64_t q = room->levels[depth]; q < room->levels[depth + 1]; q++)
            room->values[room->order[q]] = room->paths[q];
    }
    clear_values(room, reached);
    return finite;
}

GB_KERNEL(count_paths, struct search_arguments)
{
    struct search_room room = room_of_team(k->room, slice.worker);
    struct exact_sum *sums = k->exact.sums + slice.worker * k->exact.count;
    GB_EACH(s) {
        int32_t source = (int32_t)k->sources[k->first + s];
        bool finite = k->graph.weights ? credit_by_distance(k, &room, sums, source)
                      : k->by_edge     ? credit_by_level(k, &room, sums, source, true)
                                       : credit_by_level(k, &room, sums, source, false);
        if (!finite)
            atomic_raise(k->overflowed, true);
    }
}
