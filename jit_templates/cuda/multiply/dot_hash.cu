/* Dot products that share their longer row. A block holds that row in a shared hash table, and
 * teams of lanes stream its partners past it, so a pair costs only its shorter length. A row too
 * long for the table is held a piece at a time.
 *
 * Most searches fail, and a warp waits for its longest. So the table is an ordered one (Amble and
 * Knuth, 1974): the lesser key wins a place, and a search stops at the first key that is not less.
 */
#include "common/multiply/dot_pairs.h"

constexpr int TEAM = GB_CONSTANT(DOT_HASH_LANES);
constexpr int BATCH = GB_CONSTANT(DOT_HASH_BATCH);
constexpr bool KEEPS_SLOTS = GB_CONSTANT(DOT_KEEPS_SLOTS);

typedef chosen_type<GB_CONSTANT(DOT_WIDE_COLUMNS), unsigned long long, uint32_t> key_type;

constexpr key_type VACANT = ~(key_type)0;

struct table {
    key_type *keys;
    uint16_t *slots;   /* counted from the piece's first */
    struct span piece; /* of the held row */
    key_type greatest; /* column that this piece answers for */
    int shift;         /* 32 less the log of the places in use */
};

/* The block's pairs, by thread. */
struct roster {
    int64_t owners[DOT_HASH_THREADS];
    int64_t begins[DOT_HASH_THREADS]; /* of what is left of the streamed row */
    int lengths[DOT_HASH_THREADS];
    bool found[DOT_HASH_THREADS];
    int next; /* the first pair that no team has taken */
};

GB_INLINE uint32_t home_of(const struct table &table, key_type key)
{
    return (uint32_t)(key ^ key >> 16 >> 16) * 0x9e3779b1u >> table.shift;
}

GB_INLINE uint32_t after(const struct table &table, uint32_t at)
{
    return (at + 1) & 0xffffffffu >> table.shift;
}

/* Leaves *at on the key's place, if it has one. */
GB_INLINE bool look_up(const struct table &table, key_type key, uint32_t *at)
{
    *at = home_of(table, key);
    key_type seen = table.keys[*at];
    for (; seen < key; seen = table.keys[*at])
        *at = after(table, *at);
    return seen == key;
}

GB_INLINE void hold(const struct table &table, const struct view *held)
{
    int length = (int)length_of(table.piece);
    uint32_t quads = (uint32_t)sizeof(key_type) << (32 - table.shift) >> 4;
    for (uint32_t at = threadIdx.x; at < quads; at += DOT_HASH_THREADS)
        ((uint4 *)table.keys)[at] = make_uint4(~0u, ~0u, ~0u, ~0u);
    __syncthreads();
    for (int slot = (int)threadIdx.x; slot < length; slot += DOT_HASH_THREADS) {
        key_type key = (key_type)sparse_column(held, table.piece.begin + slot);
        for (uint32_t at = home_of(table, key); key != VACANT; at = after(table, at)) {
            key_type seen = atomicMin(&table.keys[at], key);
            key = seen > key ? seen : key;
        }
    }
    __syncthreads();
    if (!KEEPS_SLOTS)
        return;
    for (int slot = (int)threadIdx.x; slot < length; slot += DOT_HASH_THREADS) {
        uint32_t at;
        look_up(table, (key_type)sparse_column(held, table.piece.begin + slot), &at);
        table.slots[at] = (uint16_t)slot;
    }
    __syncthreads();
}

/* Streams a row as far as the piece reaches, and shortens it by that much. The sum is left with the
 * team's first lane. */
template <bool A_HELD>
GB_INLINE bool stream(const struct operands *on, gb_z *result, const struct table &table,
                      int64_t begin, int length, int *passed, struct deferred_dot dot)
{
    const struct view *streamed = A_HELD ? &on->b : &on->a;
    int64_t i = row_index(&on->a, dot.a_row);
    int64_t j = row_index(&on->b, dot.b_row);
    GB_DECLARE_SUM(cij);
    int stop = GB_LANE % TEAM; /* the lane's first entry that is not passed */
    for (bool more = true; more && !GB_SETTLED(cij, cij_exists);) {
        key_type columns[BATCH];
        GB_UNROLL
        for (int n = 0; n < BATCH; n++)
            columns[n] = stop + n * TEAM < length
                             ? (key_type)sparse_column(streamed, begin + stop + n * TEAM)
                             : VACANT;
        GB_UNROLL
        for (int n = 0; n < BATCH; n++, stop += TEAM) {
            uint32_t at;
            more = columns[n] <= table.greatest;
            if (!more)
                break;
            if (look_up(table, columns[n], &at)) {
                int64_t held = table.piece.begin + (KEEPS_SLOTS ? table.slots[at] : 0);
                GB_DOT_MERGE(A_HELD ? held : begin + stop, A_HELD ? begin + stop : held);
            }
        }
    }
    if (table.greatest != VACANT - 1) {
        stop = GB_SETTLED(cij, cij_exists) ? -1 : min(stop, length);
        for (int distance = 1; distance < TEAM; distance *= 2)
            stop = min(stop, __shfl_xor_sync(team_mask(TEAM), stop, distance));
        *passed = stop < 0 ? length : stop;
    }
    GB_SUM_LANES(cij, cij_exists, TEAM);
    GB_COPY(result, cij);
    return cij_exists;
}

/* Teams take the group's pairs as they come free, for the streamed rows differ much in length. */
template <bool A_HELD>
GB_INLINE void stream_group(const struct operands *on, const struct deferred_dot *dots,
                            const struct table &table, struct roster *roster, int end)
{
    bool leads = GB_LANE % TEAM == 0;
    for (;;) {
        int taken = leads ? atomicAdd(&roster->next, 1) : 0;
        taken = __shfl_sync(team_mask(TEAM), taken, GB_LANE & ~(TEAM - 1));
        if (taken >= end)
            return;
        struct deferred_dot dot = dots[taken];
        int passed = 0;
        GB_DECLARE(z, cij);
        bool exists = stream<A_HELD>(on, cij, table, roster->begins[taken], roster->lengths[taken],
                                     &passed, dot);
        __syncwarp(team_mask(TEAM));
        if (leads && passed) {
            roster->begins[taken] += passed;
            roster->lengths[taken] -= passed;
        }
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
                              const struct deferred_dot *dots, struct roster *roster, int first,
                              int end)
{
    GB_DYNAMIC_SHARED(memory);
    const struct view *held = A_HELD ? &on->a : &on->b;
    struct span row = stored_row(held, roster->owners[first] - (A_HELD ? 0 : on->a.row_count));
    struct table table = {(key_type *)memory, (uint16_t *)((key_type *)memory + k->places)};
    for (int64_t begin = row.begin; begin < row.end; begin += k->held_piece) {
        table.piece = {begin, least_of(row.end, begin + k->held_piece)};
        table.greatest = table.piece.end < row.end
                             ? (key_type)sparse_column(held, table.piece.end - 1)
                             : VACANT - 1;
        table.shift = __clz((int)least_of(k->places, 32 * length_of(table.piece))) + 1;
        if (threadIdx.x == 0)
            roster->next = first;
        hold(table, held);
        stream_group<A_HELD>(on, dots, table, roster, end);
        __syncthreads();
    }
}

/* Over the held pairs, at most one to a thread. */
GB_BLOCK_KERNEL(dot_hash, struct dot_arguments, DOT_HASH_THREADS)
{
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
            multiply_group<true>(on, k, dots, &roster, first, end);
        else
            multiply_group<false>(on, k, dots, &roster, first, end);
    }
    if (own < count && !roster.found[own])
        on->c.present[dots[own].slot] = false;
}
