/* Dot products that share their longer row. A block holds that row in a shared hash table, and
 * teams of lanes stream its partners past it, so a pair costs only its shorter length. A row too
 * long for the table is held a piece at a time.
 *
 * Most searches fail, and a warp waits for its longest. So the table is an ordered one (Amble and
 * Knuth, 1974): the lesser key wins a place, and a search stops at the first key that is not less.
 *
 * In a graph ordered by degree, most of a row's columns are at one end of it. Where no values are
 * read, that end is held as a bitmap, in which a search is one load.
 */
#include "common/multiply/dot_pairs.h"

constexpr int TEAM = GB_CONSTANT(DOT_HASH_LANES);
constexpr int BATCH = GB_CONSTANT(DOT_HASH_BATCH);
constexpr bool KEEPS_SLOTS = GB_CONSTANT(DOT_KEEPS_SLOTS);

typedef chosen_type<GB_CONSTANT(DOT_WIDE_COLUMNS), unsigned long long, uint32_t> key_type;

constexpr int WINDOW = KEEPS_SLOTS ? 0 : DOT_WINDOW;
constexpr key_type VACANT = ~(key_type)0;

struct table {
    key_type *keys;
    uint16_t *slots;   /* counted from the piece's first */
    uint32_t *window;  /* a bit for each of WINDOW columns, and then a word of zeros */
    struct span piece; /* of the held row: its first or its last entries are `windowed` */
    struct span windowed;
    struct span hashed;
    key_type window_first;
    key_type hashed_first; /* columns */
    key_type hashed_last;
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

/* Gives the window the end of the piece that has more in it, if that is at least half. */
GB_INLINE void divide_piece(struct table &table, const struct view *held)
{
    struct span piece = table.piece;
    table.hashed = piece;
    table.windowed = {piece.end, piece.end};
    if (!WINDOW)
        return;
    int64_t first = sparse_column(held, piece.begin);
    int64_t middle = sparse_column(held, piece.begin + length_of(piece) / 2);
    int64_t last = sparse_column(held, piece.end - 1);
    if (least_of(middle - first, last - middle) >= WINDOW)
        return;
    bool takes_end = last - middle < middle - first && last - first >= WINDOW;
    int64_t border = takes_end ? last + 1 - WINDOW : first + WINDOW;
    int64_t cut = piece.begin;
    for (int64_t p = piece.begin; p < piece.end; p += DOT_HASH_THREADS)
        cut += __syncthreads_count(p + threadIdx.x < piece.end &&
                                   sparse_column(held, p + threadIdx.x) < border);
    struct span parts[] = {{piece.begin, cut}, {cut, piece.end}};
    table.windowed = takes_end ? parts[1] : parts[0];
    table.hashed = takes_end ? parts[0] : parts[1];
    table.window_first = (key_type)(takes_end ? border : first);
}

/* The window is all zeros between pieces. */
GB_INLINE void mark_window(const struct table &table, const struct view *held, bool marks)
{
    for (int64_t p = table.windowed.begin + threadIdx.x; p < table.windowed.end;
         p += DOT_HASH_THREADS) {
        uint32_t bit = (uint32_t)((key_type)sparse_column(held, p) - table.window_first);
        if (marks)
            atomicOr(&table.window[bit / 32], 1u << bit % 32);
        else
            table.window[bit / 32] = 0;
    }
}

GB_INLINE bool is_in_window(const struct table &table, key_type column)
{
    uint32_t bit = (uint32_t)min((key_type)(column - table.window_first), (key_type)WINDOW);
    return table.window[bit / 32] >> bit % 32 & 1;
}

GB_INLINE void hold(struct table &table, const struct view *held, int64_t places)
{
    int64_t begin = table.hashed.begin;
    int length = (int)length_of(table.hashed);
    table.hashed_first = length ? (key_type)sparse_column(held, begin) : VACANT;
    table.hashed_last = length ? (key_type)sparse_column(held, begin + length - 1) : 0;
    table.shift = __clz((int)least_of(places, 32 * max(1, length))) + 1;
    uint32_t quads = (uint32_t)sizeof(key_type) << (32 - table.shift) >> 4;
    for (uint32_t at = threadIdx.x; at < quads; at += DOT_HASH_THREADS)
        ((uint4 *)table.keys)[at] = make_uint4(~0u, ~0u, ~0u, ~0u);
    __syncthreads();
    mark_window(table, held, true);
    for (int slot = (int)threadIdx.x; slot < length; slot += DOT_HASH_THREADS) {
        key_type key = (key_type)sparse_column(held, begin + slot);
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
        look_up(table, (key_type)sparse_column(held, begin + slot), &at);
        table.slots[at] = (uint16_t)slot;
    }
    __syncthreads();
}

/* For each of a lane's rising columns: whether the piece has it, and at which of its slots. */
GB_INLINE void look_up_batch(const struct table &table, const key_type *columns, bool *found,
                             int *slots)
{
    bool has_window = WINDOW && length_of(table.windowed) > 0;
    GB_UNROLL
    for (int n = 0; n < BATCH; n++)
        found[n] = has_window && is_in_window(table, columns[n]);
    if (columns[0] > table.hashed_last || columns[BATCH - 1] < table.hashed_first)
        return;
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        uint32_t at;
        if (columns[n] <= table.hashed_last && look_up(table, columns[n], &at)) {
            found[n] = true;
            slots[n] = KEEPS_SLOTS ? table.slots[at] : 0;
        }
    }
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
        bool found[BATCH];
        int slots[BATCH] = {0};
        int64_t first = begin + stop;
        GB_UNROLL
        for (int n = 0; n < BATCH; n++)
            columns[n] = stop + n * TEAM < length
                             ? (key_type)sparse_column(streamed, first + (int64_t)n * TEAM)
                             : VACANT;
        look_up_batch(table, columns, found, slots);
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int64_t held = table.piece.begin + slots[n];
            int64_t passing = first + (int64_t)n * TEAM;
            if (found[n])
                GB_DOT_MERGE(A_HELD ? held : passing, A_HELD ? passing : held);
            stop += columns[n] <= table.greatest ? TEAM : 0;
        }
        more = columns[BATCH - 1] <= table.greatest && stop < length;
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
                              const struct deferred_dot *dots, struct roster *roster,
                              struct table &table, int first, int end)
{
    const struct view *held = A_HELD ? &on->a : &on->b;
    struct span row = stored_row(held, roster->owners[first] - (A_HELD ? 0 : on->a.row_count));
    for (int64_t begin = row.begin; begin < row.end; begin += k->held_piece) {
        table.piece = {begin, least_of(row.end, begin + k->held_piece)};
        table.greatest = table.piece.end < row.end
                             ? (key_type)sparse_column(held, table.piece.end - 1)
                             : VACANT - 1;
        if (threadIdx.x == 0)
            roster->next = first;
        divide_piece(table, held);
        hold(table, held, k->places);
        stream_group<A_HELD>(on, dots, table, roster, end);
        __syncthreads();
        mark_window(table, held, false);
    }
}

/* The part of a row that lies within the span of another's columns. In a triangular matrix, that is
 * often half. */
GB_INLINE struct span within_reach(const struct view *view, struct span row,
                                   const struct view *other, struct span other_row)
{
    int64_t first = sparse_column(other, other_row.begin);
    int64_t last = sparse_column(other, other_row.end - 1);
    if (sparse_column(view, row.begin + length_of(row) / 8) < first)
        row.begin = lower_bound(view->columns, is_wide(view), row.begin, row.end, first);
    else if (sparse_column(view, row.end - 1 - length_of(row) / 8) > last)
        row.end = lower_bound(view->columns, is_wide(view), row.begin, row.end, last + 1);
    return row;
}

/* Over the held pairs, at most one to a thread. */
GB_BLOCK_KERNEL(dot_hash, struct dot_arguments, DOT_HASH_THREADS)
{
    __shared__ struct roster roster;
    GB_DYNAMIC_SHARED(memory);
    key_type *past_keys = (key_type *)memory + k->places;
    struct table table = {(key_type *)memory, (uint16_t *)past_keys, (uint32_t *)past_keys};
    for (uint32_t at = threadIdx.x; WINDOW && at <= WINDOW / 32; at += DOT_HASH_THREADS)
        table.window[at] = 0;
    const struct deferred_dot *dots = k->queue + slice.first;
    int count = (int)(slice.end - slice.first);
    int own = (int)threadIdx.x;
    if (own < count) {
        struct pair pair = queued_pair(on, dots[own]);
        roster.owners[own] = owner_of(on, &pair);
        struct span streamed = a_is_longer(&pair) ? within_reach(&on->b, pair.b, &on->a, pair.a)
                                                  : within_reach(&on->a, pair.a, &on->b, pair.b);
        roster.begins[own] = streamed.begin;
        roster.lengths[own] = (int)length_of(streamed);
        roster.found[own] = false;
    }
    __syncthreads();
    for (int first = 0, end; first < count; first = end) {
        end = (int)lower_bound(roster.owners, true, first, count, roster.owners[first] + 1);
        if (roster.owners[first] < on->a.row_count)
            multiply_group<true>(on, k, dots, &roster, table, first, end);
        else
            multiply_group<false>(on, k, dots, &roster, table, first, end);
    }
    if (own < count && !roster.found[own])
        on->c.present[dots[own].slot] = false;
}
