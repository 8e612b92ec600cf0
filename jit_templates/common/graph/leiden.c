/* The steps of the Leiden method; src/graph_kernels/leiden.c has their order.
 *
 * A batch of vertices chooses labels from a state that nothing is changing, and a second launch
 * makes the changes. So no result depends on the order in which threads run. Modularity gains by
 * 2 / total times the rise in a vertex's score, which for a label is
 *
 *     the weight of its edges to that label - resolution * its strength * the label's total / total
 */
#include "common/graph/tally.h"
#include "common/marks.h"

enum { AHEAD = 6 }; /* rows that a CPU asks for before it needs them */

GB_KERNEL(number_vertices, struct naming_arguments)
{
    GB_EACH(v)
        k->names[v] = (int32_t)v;
}

/* Over the entries. A loop counts twice, as each of its ends does. */
GB_KERNEL(weigh_edges, struct weighing_arguments)
{
    struct running_sum run = {0, 0};
    EACH_EDGE(i, p, k->graph, true) {
        int64_t weight = 1;
        if (k->weights)
            k->weights[p] = weight =
                nearest_whole(k->graph.weights[p] * k->scales[0] * k->scales[1]);
        add_in_run(on, &run, &k->strengths[i], k->graph.columns[p] == i ? 2 * weight : weight);
    }
    end_run(on, &run);
}

/* Over the vertices. */
GB_KERNEL(total_communities, struct modularity_arguments)
{
    struct running_sum run = {0, 0};
    GB_EACH(v)
        add_in_run(on, &run, &k->totals[k->labels ? k->labels[v] : 0], k->level.strengths[v]);
    end_run(on, &run);
}

/* Over the labels. */
GB_KERNEL(sum_squares, struct modularity_arguments)
{
    int64_t sum = 0;
    GB_EACH(label) {
        double share = (double)k->totals[label] / k->total;
        sum += nearest_whole(share * share * WHOLE_MODULARITY);
    }
    add_lanes_to(&k->sums[SUM_OF_SQUARES], sum);
}

/* Over the entries. */
GB_KERNEL(sum_cut, struct modularity_arguments)
{
    int64_t sum = 0;
    EACH_EDGE(i, p, k->graph, true) {
        if (k->labels[i] != k->labels[k->graph.columns[p]])
            sum += k->level.weights ? k->level.weights[p] : 1;
    }
    add_lanes_to(&k->sums[SUM_OF_CUT], sum);
}

/* The batch's vertex in a run. It may be past the last one. */
GB_INLINE int64_t vertex_in_run(const struct moving_arguments *k, int64_t run)
{
    uint32_t shuffle = scrambled((uint32_t)run + k->salt);
    return run << BATCH_BITS | (((uint32_t)k->batch ^ shuffle) & (BATCHES - 1));
}

/* Only a vertex that is still a cluster of its own may merge. */
GB_INLINE bool may_choose(const struct moving_arguments *k, int64_t v)
{
    if (v >= k->level.vertices || k->level.ends[v] == k->level.begins[v])
        return false;
    return k->communities ? k->totals[v] == k->level.strengths[v] : k->awake[v];
}

GB_INLINE void prefetch_row(const struct level_view *level, int64_t v)
{
    GB_PREFETCH(level->columns + level->begins[v]);
    GB_PREFETCH(level->columns + level->ends[v] - 1);
    if (level->weights) {
        GB_PREFETCH(level->weights + level->begins[v]);
        GB_PREFETCH(level->weights + level->ends[v] - 1);
    }
}

/* A batch's vertices lie too far apart for a CPU to foresee them. */
GB_INLINE void look_ahead(const struct moving_arguments *k, int64_t run)
{
    int64_t far = vertex_in_run(k, run + 2 * AHEAD);
    int64_t near = vertex_in_run(k, run + AHEAD);
    if (GB_LANES > 1 || far >= k->level.vertices)
        return;
    GB_PREFETCH(k->level.begins + far);
    GB_PREFETCH(k->level.ends + far);
    GB_PREFETCH(k->level.strengths + far);
    GB_PREFETCH(k->labels + far);
    GB_PREFETCH(k->totals + far);
    if (may_choose(k, near))
        prefetch_row(&k->level, near);
}

GB_INLINE struct demand demand_of_vertex(const struct moving_arguments *k, int64_t run)
{
    int64_t v = vertex_in_run(k, run);
    look_ahead(k, run);
    int64_t entries = may_choose(k, v) ? k->level.ends[v] - k->level.begins[v] : 0;
    struct demand demand = {v, entries, least_of(entries, k->level.vertices)};
    return demand;
}

GB_INLINE struct choice best_other_label(const struct moving_arguments *k, int32_t v, double price,
                                         struct tally *tally)
{
    struct choice best = {-0x1p1023, 0, NO_VERTEX};
    const int32_t own = k->labels[v];
    for (int64_t slot = TEAM_MEMBER(tally); slot < tally->slots; slot += TEAM_SIZE(tally)) {
        int64_t sum;
        int32_t label = tally_take(tally, slot, &sum);
        if (label == NO_VERTEX || label == own || (double)sum < best.score ||
            (k->communities && k->communities[label] != k->communities[v]))
            continue;
        struct choice choice = {(double)sum - price * (double)k->totals[label],
                                scrambled((uint32_t)label ^ k->salt), label};
        best = better_of(best, choice);
    }
    return team_best(tally, best);
}

/* Neighbours that a vertex joins have all the more reason to stay, and need no second look. */
GB_INLINE void wake_neighbours(const struct moving_arguments *k, int32_t v, int32_t joined,
                               GB_UNUSED const struct tally *tally)
{
    const int64_t end = k->level.ends[v];
    for (int64_t p = k->level.begins[v] + TEAM_MEMBER(tally); p < end; p += TEAM_SIZE(tally))
        if (k->labels[k->level.columns[p]] != joined)
            raise_flag(&k->woken[k->level.columns[p]]);
    raise_flag(&k->woken[v]);
}

GB_INLINE void choose_label(const struct moving_arguments *k, int64_t run, struct tally *tally)
{
    int32_t v = (int32_t)vertex_in_run(k, run);
    int32_t own = k->labels[v];
    int64_t strength = k->level.strengths[v];
    double price = k->resolution * ((double)strength / k->total);
    tally_row(tally, &k->level, v, k->labels, TEAM_MEMBER(tally), TEAM_SIZE(tally));
    team_sync(tally);
    double staying = (double)tally_sum_of(tally, own) - price * (double)(k->totals[own] - strength);
    struct choice best = best_other_label(k, v, price, tally);
    if (best.score < 0 && k->totals[v] == 0) { /* it can be alone, under its own number */
        best.score = 0;
        best.label = v;
    }
    if (best.label == NO_VERTEX || (k->communities ? best.score < 0 : best.score <= staying))
        return;
    if (TEAM_MEMBER(tally) == 0) {
        double gain = 2 * (best.score - staying) / k->total;
        k->wishes[v] = best.label;
        k->gains[run] = (int64_t)((gain < 1 ? gain : 1) * WHOLE_GAIN);
    }
    if (!k->communities)
        wake_neighbours(k, v, best.label, tally);
}

/* This and the next two are over the runs. */
TALLY_KERNEL(choose_labels, struct moving_arguments, demand_of_vertex, choose_label)

GB_INLINE void move_vertex(const struct operands *on, const struct moving_arguments *k, int64_t v)
{
    add_to(on, &k->totals[k->labels[v]], -k->level.strengths[v]);
    add_to(on, &k->totals[k->wishes[v]], k->level.strengths[v]);
    k->labels[v] = k->wishes[v];
}

GB_KERNEL(make_moves, struct moving_arguments)
{
    int64_t gain = 0;
    GB_EACH(run) {
        int64_t v = vertex_in_run(k, run);
        if (v >= k->level.vertices || !k->awake[v])
            continue;
        k->awake[v] = false;
        if (k->wishes[v] != NO_VERTEX) {
            gain += k->gains[run];
            move_vertex(on, k, v);
            k->wishes[v] = NO_VERTEX;
        }
    }
    add_lanes_to(k->gain, gain);
}

/* A vertex joins only one that stays, which keeps every cluster connected. Of two that choose each
 * other, the lesser stays. */
GB_KERNEL(make_merges, struct moving_arguments)
{
    GB_EACH(run) {
        int64_t v = vertex_in_run(k, run);
        int32_t host = v < k->level.vertices ? k->wishes[v] : NO_VERTEX;
        if (host == NO_VERTEX)
            continue;
        int32_t hosts_wish =
            vertex_in_run(k, host >> BATCH_BITS) == host ? k->wishes[host] : NO_VERTEX;
        if (hosts_wish == NO_VERTEX || (hosts_wish == v && host < v))
            move_vertex(on, k, v);
    }
}

/* This and the next two are over the level's vertices. */
GB_KERNEL(mark_namesakes, struct coarsening_arguments)
{
    GB_EACH_WORD(word) {
        uint32_t bits = 0;
        GB_EACH_BIT(v, word)
            bits |= mark_if(k->clusters[v] == v, v);
        put_marks(k->namesakes, word, bits);
    }
}

GB_KERNEL(number_clusters, struct coarsening_arguments)
{
    GB_EACH(v) {
        int64_t cluster = rank_of(k->namesakes, k->clusters[v]);
        if (k->clusters[v] == v) {
            k->strengths[cluster] = k->cluster_totals[v];
            k->next_communities[cluster] = k->communities[v];
        }
        k->clusters[v] = (int32_t)cluster;
        add_to(on, &k->member_ends[cluster], 1);
        add_to(on, &k->lengths[cluster], k->level.ends[v] - k->level.begins[v]);
    }
}

GB_KERNEL(list_members, struct coarsening_arguments)
{
    GB_EACH(v)
        k->members[add_to(on, &k->member_ends[k->clusters[v]], 1)] = (int32_t)v;
}

GB_INLINE struct demand demand_of_cluster(const struct coarsening_arguments *k, int64_t cluster)
{
    struct demand demand = {cluster, k->lengths[cluster], least_of(k->lengths[cluster], k->count)};
    return demand;
}

/* Over the clusters: the room that each one's row may need, for a scan. */
GB_KERNEL(bound_rows, struct coarsening_arguments)
{
    GB_EACH(cluster)
        k->begins[cluster] = demand_of_cluster(k, cluster).labels;
}

/* A team's warps share out the members if there are enough, and otherwise each member's row. */
GB_INLINE void join_row(const struct coarsening_arguments *k, int64_t cluster, struct tally *tally)
{
    int64_t first = cluster ? k->member_ends[cluster - 1] : 0;
    int64_t end = k->member_ends[cluster];
    int lanes = GB_LANES;
    if ((end - first) * GB_LANES < TEAM_SIZE(tally))
        lanes = TEAM_SIZE(tally);
    for (int64_t m = first + TEAM_MEMBER(tally) / lanes; m < end; m += TEAM_SIZE(tally) / lanes) {
        if (GB_LANES == 1 && m + AHEAD < k->level.vertices)
            prefetch_row(&k->level, k->members[m + AHEAD]);
        tally_row(tally, &k->level, k->members[m], k->clusters, TEAM_MEMBER(tally) % lanes, lanes);
    }
    team_sync(tally);
    const int64_t begin = k->begins[cluster];
    for (int64_t slot = TEAM_MEMBER(tally); slot < tally->slots; slot += TEAM_SIZE(tally)) {
        int64_t sum;
        int32_t neighbour = tally_take(tally, slot, &sum);
        if (neighbour == NO_VERTEX || neighbour == cluster)
            continue;
        int64_t p = begin + team_append(tally);
        k->columns[p] = neighbour;
        k->weights[p] = sum;
    }
    int64_t length = team_appended(tally);
    if (TEAM_MEMBER(tally) == 0)
        k->ends[cluster] = begin + length;
}

TALLY_KERNEL(join_rows, struct coarsening_arguments, demand_of_cluster, join_row)

/* Over the graph's own vertices. */
GB_KERNEL(follow_clusters, struct coarsening_arguments)
{
    GB_EACH(v)
        k->places[v] = k->clusters[k->places[v]];
}

/* Over rows, whose labels are no more than the rows. */
GB_KERNEL(place_spills, struct spill_arguments)
{
    GB_EACH(row) {
        int64_t labels = least_of(k->ends[row] - k->begins[row], on->count);
        if (labels > TALLY_LABELS)
            k->spills[row] = atomic_increase(&k->spills[on->count], slots_for(labels));
    }
}
