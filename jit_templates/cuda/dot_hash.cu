/* Dot products that share their longer row. A block holds that row in a shared hash table, and
 * teams of lanes stream its partners past it, so a pair costs only its shorter length. A row too
 * long for the table is held a piece at a time. */
#include "common/dot_pairs.h"

constexpr int TEAM = GB_CONSTANT(0);
constexpr int BATCH = GB_CONSTANT(1);
constexpr bool KEEPS_SLOTS =
    GB_CONSTANT(2); /* the held entries' values or wide columns are needed */
constexpr uint32_t VACANT = 0xffffffff;

struct __align__(16) table
{
    uint32_t keys[DOT_HASH_SLOTS];
    uint16_t slots[KEEPS_SLOTS ? DOT_HASH_SLOTS : 2]; /* counted from the piece's first */
};

/* The block's pairs, by thread. */
struct roster {
    int64_t owners[DOT_HASH_THREADS];
    int64_t begins[DOT_HASH_THREADS]; /* of what is left of the streamed row */
    int lengths[DOT_HASH_THREADS];
    bool found[DOT_HASH_THREADS];
    int next; /* the first pair that no team has taken */
};

/* A piece of a row in the table. */
struct holding {
    const struct view *view;
    struct span piece;
    int shift; /* 32 less the log of the places in use */
    bool is_whole;
};

GB_INLINE uint32_t key_of(const struct view *view, int64_t column)
{
    return is_wide(view) ? (uint32_t)column & 0x7fffffff : (uint32_t)column;
}

GB_INLINE uint32_t home_of(uint32_t key, int shift)
{
    return key * 0x9e3779b1u >> shift;
}

GB_INLINE void hold(struct table *table, const struct holding &held)
{
    uint32_t last = VACANT >> held.shift;
    for (uint32_t at = threadIdx.x; 4 * at <= last; at += DOT_HASH_THREADS)
        ((uint4 *)table->keys)[at] = make_uint4(VACANT, VACANT, VACANT, VACANT);
    __syncthreads();
    for (int slot = (int)threadIdx.x; slot < length_of(held.piece); slot += DOT_HASH_THREADS) {
        uint32_t key = key_of(held.view, sparse_column(held.view, held.piece.begin + slot));
        uint32_t at = home_of(key, held.shift);
        while (atomicCAS(&table->keys[at], VACANT, key) != VACANT)
            at = (at + 1) & last;
        if (KEEPS_SLOTS)
            table->slots[at] = (uint16_t)slot;
    }
}

/* Streams a row, and leaves the sum with the team's first lane. */
template <bool A_HELD>
GB_INLINE bool stream(const struct operands *on, gb_z *result, const struct table *table,
                      const struct holding &held, int64_t begin, int length, int64_t i, int64_t j)
{
    const struct view *streamed = A_HELD ? &on->b : &on->a;
    uint32_t last = VACANT >> held.shift;
    GB_DECLARE_SUM(cij);
    for (int first = GB_LANE % TEAM; first < length; first += TEAM * BATCH) {
        int64_t columns[BATCH];
        GB_UNROLL
        for (int n = 0; n < BATCH; n++)
            if (first + n * TEAM < length)
                columns[n] = sparse_column(streamed, begin + first + n * TEAM);
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            if (first + n * TEAM >= length)
                break;
            uint32_t key = key_of(streamed, columns[n]);
            uint32_t at = home_of(key, held.shift);
            auto held_slot = [&] {
                return held.piece.begin + (KEEPS_SLOTS ? table->slots[at] : 0);
            };
            uint32_t seen = table->keys[at];
            while (seen != VACANT &&
                   (seen != key ||
                    (is_wide(held.view) && sparse_column(held.view, held_slot()) != columns[n]))) {
                at = (at + 1) & last;
                seen = table->keys[at];
            }
            int64_t p = begin + first + n * TEAM;
            if (seen != VACANT)
                GB_DOT_MERGE(A_HELD ? held_slot() : p, A_HELD ? p : held_slot());
        }
        if (GB_SETTLED(cij, cij_exists))
            break;
    }
    GB_SUM_LANES(cij, cij_exists, TEAM);
    GB_COPY(result, cij);
    return cij_exists;
}

/* Teams take the group's pairs as they come free, for the streamed rows differ much in length. */
template <bool A_HELD>
GB_INLINE void stream_group(const struct operands *on, const struct deferred_dot *dots,
                            const struct table *table, struct roster *roster,
                            const struct holding &held, int end)
{
    const struct view *streamed = A_HELD ? &on->b : &on->a;
    bool leads = GB_LANE % TEAM == 0;
    for (;;) {
        int taken = leads ? atomicAdd(&roster->next, 1) : 0;
        taken = __shfl_sync(team_mask(TEAM), taken, GB_LANE & ~(TEAM - 1));
        if (taken >= end)
            return;
        struct deferred_dot dot = dots[taken];
        struct span row = {roster->begins[taken], roster->begins[taken] + roster->lengths[taken]};
        if (!held.is_whole)
            row = trimmed(streamed, row, sparse_column(held.view, held.piece.begin),
                          sparse_column(held.view, held.piece.end - 1));
        GB_DECLARE(z, cij);
        bool exists = stream<A_HELD>(on, cij, table, held, row.begin, (int)length_of(row),
                                     row_index(&on->a, dot.a_row), row_index(&on->b, dot.b_row));
        if (leads && exists) {
            if (roster->found[taken])
                GB_ADD(GB_AT(z, on->c.values, dot.slot), cij);
            else
                GB_STORE(on->c.values, dot.slot, cij);
            roster->found[taken] = true;
        }
    }
}

template <bool A_HELD>
GB_INLINE void multiply_group(const struct operands *on, const struct dot_arguments *k,
                              const struct deferred_dot *dots, struct table *table,
                              struct roster *roster, int first, int end)
{
    const struct view *view = A_HELD ? &on->a : &on->b;
    struct span row = stored_row(view, roster->owners[first] - (A_HELD ? 0 : on->a.row_count));
    for (int64_t begin = row.begin; begin < row.end; begin += k->held_piece) {
        struct span piece = {begin, least_of(row.end, begin + k->held_piece)};
        /* Up to 16 places an entry: the whole warp waits for its longest chain of collisions. */
        int places = (int)least_of(DOT_HASH_SLOTS, 16 * length_of(piece));
        struct holding held = {view, piece, __clz(places) + 1, length_of(row) <= k->held_piece};
        if (threadIdx.x == 0)
            roster->next = first;
        hold(table, held);
        __syncthreads();
        stream_group<A_HELD>(on, dots, table, roster, held, end);
        __syncthreads();
    }
}

/* Over the held pairs, at most one to a thread. */
GB_BLOCK_KERNEL(dot_hash, struct dot_arguments, DOT_HASH_THREADS)
{
    __shared__ struct table table;
    __shared__ struct roster roster;
    const struct deferred_dot *dots = k->queue + slice.first;
    int count = (int)(slice.end - slice.first);
    int own = (int)threadIdx.x;
    if (own < count) {
        struct pair pair = queued_pair(on, dots[own]);
        roster.owners[own] = owner_of(on, &pair);
        roster.begins[own] = a_is_longer(&pair) ? pair.b.begin : pair.a.begin;
        roster.lengths[own] = (int)shorter_length(&pair);
        roster.found[own] = false;
    }
    __syncthreads();
    for (int first = 0, end; first < count; first = end) {
        end = (int)lower_bound(roster.owners, true, first, count, roster.owners[first] + 1);
        if (roster.owners[first] < on->a.row_count)
            multiply_group<true>(on, k, dots, &table, &roster, first, end);
        else
            multiply_group<false>(on, k, dots, &table, &roster, first, end);
    }
    if (own < count && !roster.found[own])
        on->c.present[dots[own].slot] = false;
}
