/* NN-descent's local join: measures the pairs of each group, and offers each point to the other.
 *
 * A warp takes a group, in tiles of 32 x 32 pairs. It stages 16 coordinates of both sides in shared
 * memory, and each lane sums 8 x 4 distances in registers. Then it takes the tile's members in
 * turn: the lanes hold that member's list, so an offer that is no news costs a vote and no memory.
 */
#include "common/embed/search.h"

#include "common/embed/math.h"

#define MANHATTAN GB_CONSTANT(JOIN_MANHATTAN)
#define LANE_ENTRIES GB_CONSTANT(JOIN_LANE_ENTRIES)

enum {
    TILE = GB_LANES,
    STAGED = 16,
    PITCH = STAGED / 4 + 1, /* in vectors; the spare one keeps members in different banks */
    LANE_ROWS = 8,
    LANE_COLUMNS = 4,
    LINE_ENTRIES = 8, /* that one prefetch is sure to bring */
};

union workspace {
    float4 staged[2][TILE][PITCH];
    uint32_t distances[TILE][TILE + 1];
};

/* A run of a group's members, one in each lane. Lanes past the group's end repeat its first. */
struct side {
    int first;
    uint32_t point;
};

GB_INLINE struct side side_at(const struct join_arguments *k, struct group group, int first)
{
    int member = first + GB_LANE < group.count ? first + GB_LANE : 0;
    return {first, k->members[group.first + member]};
}

/* Half a warp reads each member's run of coordinates. Past the last there are zeros. */
GB_INLINE void stage(const struct lists *lists, float4 (*staged)[PITCH], struct side side,
                     int64_t first)
{
    int64_t c = first + GB_LANE % STAGED;
    float values[STAGED];
    GB_UNROLL
    for (int n = 0; n < STAGED; n++) {
        uint32_t point = __shfl_sync(GB_ALL_LANES, side.point, 2 * n + GB_LANE / STAGED);
        values[n] = c < lists->dimensions ? __ldg(lists->table + point * lists->dimensions + c) : 0;
    }
    GB_UNROLL
    for (int n = 0; n < STAGED; n++)
        ((float *)staged[2 * n + GB_LANE / STAGED])[GB_LANE % STAGED] = values[n];
}

/* It is not fused, so that the CPU finds the same lists for a table that the GPU cannot hold. */
GB_INLINE float add_term(float sum, float offset)
{
    return sum + (MANHATTAN ? fabsf(offset) : offset * offset);
}

GB_INLINE float add_terms(float sum, const float4 &x, const float4 &y)
{
    return add_term(add_term(add_term(add_term(sum, x.x - y.x), x.y - y.y), x.z - y.z), x.w - y.w);
}

GB_INLINE void measure_tile(const struct lists *lists, union workspace *space, struct side rows,
                            struct side columns)
{
    int top = GB_LANE / 8;
    int left = GB_LANE % 8;
    float sums[LANE_ROWS][LANE_COLUMNS] = {};
    for (int64_t first = 0; first < lists->dimensions; first += STAGED) {
        __syncwarp();
        stage(lists, space->staged[0], rows, first);
        stage(lists, space->staged[1], columns, first);
        __syncwarp();
        int vectors = (int)least_of(STAGED / 4, (lists->dimensions - first + 3) / 4);
        for (int v = 0; v < vectors; v++) {
            float4 across[LANE_COLUMNS];
            GB_UNROLL
            for (int c = 0; c < LANE_COLUMNS; c++)
                across[c] = space->staged[1][left + 8 * c][v];
            GB_UNROLL
            for (int r = 0; r < LANE_ROWS; r++) {
                float4 row = space->staged[0][top + 4 * r][v];
                GB_UNROLL
                for (int c = 0; c < LANE_COLUMNS; c++)
                    sums[r][c] = add_terms(sums[r][c], row, across[c]);
            }
        }
    }
    __syncwarp();
    GB_UNROLL
    for (int r = 0; r < LANE_ROWS; r++) {
        GB_UNROLL
        for (int c = 0; c < LANE_COLUMNS; c++)
            space->distances[top + 4 * r][left + 8 * c] = bits_of_float(sums[r][c]);
    }
    __syncwarp();
}

/* One point's list, spread over the lanes. Slots past its end hold -1. */
struct held_list {
    uint32_t point;
    int64_t worst; /* -1 until it is needed, as mostly it is not */
    int64_t entries[LANE_ENTRIES];
};

GB_INLINE int64_t *own_slots(const struct lists *lists, uint32_t point)
{
    return lists->entries + (int64_t)point * lists->length + GB_LANE;
}

/* The list of the first of the takers in `lanes`. */
GB_INLINE struct held_list hold_first(const struct lists *lists, struct side takers, uint32_t lanes)
{
    struct held_list held = {__shfl_sync(GB_ALL_LANES, takers.point, lowest_bit(lanes)), -1, {}};
    GB_UNROLL
    for (int n = 0; n < LANE_ENTRIES; n++)
        held.entries[n] = GB_LANE + n * GB_LANES < lists->length
                              ? __ldcg(own_slots(lists, held.point) + n * GB_LANES)
                              : -1;
    return held;
}

GB_INLINE int64_t worst_of(const struct held_list *held)
{
    int64_t worst = 0;
    GB_UNROLL
    for (int64_t entry : held->entries)
        worst = most_of(worst, entry);
    return lanes_max(worst);
}

GB_INLINE bool holds(const struct held_list *held, int64_t wanted)
{
    bool found = false;
    GB_UNROLL
    for (int64_t entry : held->entries)
        found |= (entry | 1) == wanted;
    return __any_sync(GB_ALL_LANES, found);
}

GB_INLINE void insert(const struct lists *lists, struct held_list *held, int64_t entry)
{
    if (held->worst < 0)
        held->worst = worst_of(held);
    while (entry < held->worst && !holds(held, entry)) {
        GB_UNROLL
        for (int n = 0; n < LANE_ENTRIES; n++) {
            if (held->entries[n] == held->worst) {
                int64_t *slot = own_slots(lists, held->point) + n * GB_LANES;
                auto seen = (int64_t)compare_and_swap(slot, 8, held->worst, entry);
                held->entries[n] = seen == held->worst ? entry : seen;
            }
        }
        held->worst = worst_of(held);
    }
}

/* The takers are the tile's rows, or its columns if it is `turned`. */
GB_INLINE uint32_t distance_at(const union workspace *space, int taker, int giver, bool turned)
{
    return turned ? space->distances[giver][taker] : space->distances[taker][giver];
}

/* A bit for each giver that is paired with this lane's taker, and within its limit. */
GB_INLINE uint32_t near_givers(const struct lists *lists, const union workspace *space,
                               struct group group, struct side takers, int first_giver, bool turned)
{
    uint32_t limit = __ldcg(lists->limits + takers.point);
    int taker = takers.first + GB_LANE;
    int end = taker < group.fresh ? group.count : taker < group.count ? group.fresh : 0;
    uint32_t near = 0;
    GB_UNROLL
    for (int g = 0; g < TILE; g++)
        if (first_giver + g < end && first_giver + g != taker &&
            distance_at(space, GB_LANE, g, turned) <= limit)
            near |= 1u << g;
    return near;
}

/* Offers each taker its near givers, while the next one's list is on its way. */
GB_INLINE void offer_tile(const struct lists *lists, const union workspace *space,
                          struct group group, struct side takers, struct side givers, bool turned)
{
    uint32_t near = near_givers(lists, space, group, takers, givers.first, turned);
    for (int slot = 0; slot < lists->length && near; slot += LINE_ENTRIES)
        GB_PREFETCH(lists->entries + (int64_t)takers.point * lists->length + slot);
    uint32_t waiting = __ballot_sync(GB_ALL_LANES, near != 0);
    struct held_list next = waiting ? hold_first(lists, takers, waiting) : held_list{};
    while (waiting) {
        int taker = lowest_bit(waiting);
        struct held_list held = next;
        waiting &= waiting - 1;
        if (waiting)
            next = hold_first(lists, takers, waiting);
        int64_t own_entry = ENTRY_OF(distance_at(space, taker, GB_LANE, turned), givers.point);
        for (uint32_t left = __shfl_sync(GB_ALL_LANES, near, taker); left; left &= left - 1) {
            int64_t entry = __shfl_sync(GB_ALL_LANES, own_entry, lowest_bit(left));
            if (!holds(&held, entry))
                insert(lists, &held, entry);
        }
        if (held.worst >= 0 && GB_LANE == 0)
            lists->limits[held.point] = ENTRY_DISTANCE(held.worst);
    }
}

/* Over the groups. */
GB_KERNEL(embed_join, struct join_arguments)
{
    __shared__ union workspace spaces[WARP_KERNEL_THREADS / GB_LANES];
    union workspace *space = &spaces[GB_WARP];
    for (int64_t g = slice.first; g < slice.end; g++) {
        struct group group = k->groups[g];
        for (int top = 0; top < group.fresh; top += TILE) {
            struct side rows = side_at(k, group, top);
            for (int left = top; left < group.count; left += TILE) {
                struct side columns = side_at(k, group, left);
                measure_tile(&k->lists, space, rows, columns);
                offer_tile(&k->lists, space, group, rows, columns, false);
                if (left != top)
                    offer_tile(&k->lists, space, group, columns, rows, true);
            }
        }
    }
}
