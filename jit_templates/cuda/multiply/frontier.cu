/* The whole of weft_frontier_loop, in one cooperative launch: phases, with a barrier for the grid
 * after each. A and C are one bitmap, which becomes the values; B is the matrix, and the mask the
 * first frontier. Linear in the vertices and in the entries that the frontiers' rows have.
 *
 * A masked step is one phase. It pushes from the frontier or, under ANY, pulls into the vertices
 * not yet seen. An accumulating step is two: it chooses from the pile of vertices whose values have
 * changed (Davidson, Baxter, Garland and Owens, 2014), and pushes from those.
 *
 * The launch ends early when the work suits another number of blocks, and now and then so that the
 * host can be interrupted. The next one goes on from the progress that it has posted. */
#include "cuda/multiply/frontier_plan.cuh"

/* A vertex's stamp says when its value was last set. Its low bit says that it is in the pile. */
enum : uint32_t { UNSEEN = 0, IN_PILE = 1, OLD = 2, SEEDED = 4 };

enum { PHASES_IN_A_LAUNCH = 1 << 14, PULL_BATCH = 4, PULLED_ALONE = 32 };

GB_INLINE uint32_t stamp_of_step(int step)
{
    return SEEDED + 2 * (uint32_t)step;
}

GB_INLINE void clear_vertices(struct loop loop)
{
    const struct operands *on = loop.on;
    EACH_IN_GRID(j, on->c.slots)
    {
        if (j >= on->c.slots)
            continue;
        loop.k->stamps[j] = UNSEEN;
        if (loop.k->steps)
            loop.k->steps_present[j] = false;
        if (GB_SUM != SUM_BY_STORE)
            GB_IDENTITY(GB_AT(z, on->c.values, j));
    }
}

GB_INLINE void copy_old_entries(struct loop loop)
{
    const struct frontier_arguments *k = loop.k;
    EACH_IN_GRID(p, k->old_values.slots)
    {
        if (p < k->old_values.slots && holds_entry(&k->old_values, p)) {
            int64_t j = column_at(&k->old_values, p, 0);
            k->stamps[j] = OLD;
            move_value(&loop.on->c, j, &k->old_values, p);
        }
    }
    EACH_IN_GRID(p, k->old_steps.slots)
    {
        if (p < k->old_steps.slots && holds_entry(&k->old_steps, p)) {
            int64_t j = column_at(&k->old_steps, p, 0);
            k->steps[j] =
                ((int64_t *)k->old_steps.values)[k->old_steps.layout & LAYOUT_ISO ? 0 : p];
            k->steps_present[j] = true;
        }
    }
}

GB_INLINE void seed_frontier(struct loop loop)
{
    const struct view *given = &loop.on->mask;
    basket<ACCUMULATES> found;
    EACH_IN_GRID(p, given->slots)
    {
        int64_t j = p < given->slots && holds_entry(given, p) ? column_at(given, p, 0) : NO_VERTEX;
        bool has_value = j != NO_VERTEX && loop.k->stamps[j] == OLD;
        if (has_value)
            loop.k->stamps[j] = SEEDED | (ACCUMULATES ? IN_PILE : 0);
        found.put(loop, j, has_value);
    }
    found.empty(loop);
}

/* Adds a term to a sum that others are adding to, and says whether that changed it. What it first
 * reads may be stale, but a term that an earlier minimum absorbs, a later one does too. */
GB_INLINE bool changes_sum(const struct operands *on, void *sum, uint64_t term, uint64_t *seen)
{
    *seen = load_word(sum, GB_SIZE(z), 0);
    for (uint64_t desired; (desired = added_words(on, *seen, term)) != *seen;) {
        uint64_t expected = *seen;
        *seen = compare_and_swap(sum, GB_SIZE(z), expected, desired);
        if (*seen == expected)
            return true;
    }
    return false;
}

GB_INLINE void choose_from_pile(struct loop loop)
{
    const struct operands *on = loop.on;
    const struct frontier_progress *now = loop.now;
    __shared__ uint64_t best_of_block;
    uint64_t best = identity_word(on);
    uint64_t seen;
    basket<false> chosen;
    basket<true> left;
    if (threadIdx.x == 0)
        best_of_block = best;
    __syncthreads();
    EACH_IN_GRID(n, now->waiting)
    {
        bool exists = n < now->waiting;
        int j = exists ? loop.k->piles[now->pile][n] : 0;
        uint64_t value = load_word(on->c.values, GB_SIZE(z), j);
        bool is_within =
            now->has_horizon ? added_words(on, now->horizon, value) == value : !loop.k->has_stride;
        if (exists && is_within)
            loop.k->stamps[j] -= IN_PILE;
        else if (exists)
            best = added_words(on, best, value);
        chosen.put(loop, j, exists && is_within);
        left.put(loop, j, exists && !is_within);
    }
    chosen.empty(loop);
    left.empty(loop);
    for (int distance = GB_LANES / 2; distance; distance /= 2)
        best = added_words(on, best, __shfl_xor_sync(GB_ALL_LANES, best, distance));
    if (GB_LANE == 0)
        changes_sum(on, &best_of_block, best, &seen);
    __syncthreads();
    if (threadIdx.x == 0)
        changes_sum(on, &loop.tally->best, best_of_block, &seen);
}

/* Both make the offer of x by B's entry p, which is at (i, j), and say whether j is to be listed.
 */
GB_INLINE bool offer_under_mask(struct loop loop, gb_x *x, int64_t p, int64_t i, int64_t j)
{
    const struct operands *on = loop.on;
    uint32_t stamp = stamp_of_step(loop.now->step + 1);
    /* In a small step, each trip to memory that is spared shortens the whole loop. */
    if (loop.now->is_narrow)
        GB_PREFETCH(on->b.starts + j);
    uint32_t before = loop.now->is_narrow ? UNSEEN : loop.k->stamps[j];
    if (before == UNSEEN)
        before = atomicCAS(&loop.k->stamps[j], UNSEEN, stamp);
    if (before != UNSEEN && (before != stamp || GB_SUM == SUM_BY_STORE))
        return false;
    GB_DECLARE(y, y);
    GB_DECLARE(z, offer);
    GB_LOAD_B(y, p);
    GB_MULT(offer, x, y, 0, i, j);
    if (GB_SUM == SUM_BY_STORE)
        GB_STORE(on->c.values, j, offer);
    else
        GB_ATOMIC_ADD(on->c.values, j, offer);
    return before == UNSEEN;
}

GB_INLINE bool offer_to_sum(struct loop loop, gb_x *x, int64_t p, int64_t i, int64_t j)
{
    const struct operands *on = loop.on;
    GB_DECLARE(y, y);
    GB_DECLARE(z, offer);
    GB_LOAD_B(y, p);
    GB_MULT(offer, x, y, 0, i, j);
    uint64_t term;
    uint64_t seen;
    copy_bits(&term, offer);
    if (!changes_sum(on, GB_AT(z, on->c.values, j), term, &seen) &&
        (seen != identity_word(on) || loop.k->stamps[j] != UNSEEN))
        return false;
    return !(atomicMax(&loop.k->stamps[j], stamp_of_step(loop.now->step + 1) | IN_PILE) & IN_PILE);
}

/* Each lane asks for what the team will read in one of its later rounds. */
GB_INLINE void prefetch_piece(const struct operands *on, struct frontier_piece piece, int team)
{
    int at = (1 + (GB_LANE & (team - 1))) * team;
    if (at >= piece.length)
        return;
    GB_PREFETCH((const uint32_t *)on->b.columns + piece.begin + at);
    if (GB_READS_B && !(on->b.layout & LAYOUT_ISO))
        GB_PREFETCH((const char *)on->b.values + (piece.begin + at) * on->b.value_size);
}

GB_INLINE void push_from_frontier(struct loop loop)
{
    const struct frontier_arguments *k = loop.k;
    struct operands offering = *loop.on;
    const struct operands *on = &offering;
    if (ACCUMULATES)
        offering.a.values = k->piece_values;
    int team = 1 << k->team_bits;
    int teams = GB_LANES >> k->team_bits;
    basket<ACCUMULATES> found;
    for (int64_t first = warp_number() * teams; first < loop.now->pieces;
         first += warp_count() * teams) {
        int64_t n = first + (GB_LANE >> k->team_bits);
        struct frontier_piece piece = {0, 0, 0};
        GB_DECLARE(x, x);
        if (n < loop.now->pieces) {
            piece = k->lists[loop.now->list][n];
            GB_LOAD_A(x, ACCUMULATES ? n : piece.row);
            prefetch_piece(on, piece, team);
        }
        for (int at = GB_LANE & (team - 1); __any_sync(GB_ALL_LANES, at < piece.length);
             at += team) {
            int64_t p = piece.begin + at;
            int64_t j = at < piece.length ? sparse_column(&on->b, p) : NO_VERTEX;
            found.put(loop, j,
                      j != NO_VERTEX && (ACCUMULATES ? offer_to_sum(loop, x, p, piece.row, j)
                                                     : offer_under_mask(loop, x, p, piece.row, j)));
        }
    }
    found.empty(loop);
}

/* The first of a batch of slots, `stride` apart and before `end`, that comes from the frontier; or
 * -1. */
GB_INLINE int64_t find_offer(struct loop loop, int64_t first, int64_t end, int stride)
{
    const uint32_t *sources = (const uint32_t *)loop.k->pulled_columns;
    uint32_t stamps[PULL_BATCH];
    int64_t found = -1;
    GB_UNROLL
    for (int n = 0; n < PULL_BATCH; n++)
        stamps[n] = first + n * stride < end ? loop.k->stamps[sources[first + n * stride]] : UNSEEN;
    GB_UNROLL
    for (int n = PULL_BATCH - 1; n >= 0; n--)
        found = stamps[n] == stamp_of_step(loop.now->step) ? first + n * stride : found;
    return found;
}

/* A lane looks at the start of its own row, and the whole warp at the rest of each in turn. */
GB_INLINE int64_t find_offer_in(struct loop loop, struct span row)
{
    int64_t found = -1;
    int64_t end_alone = least_of(row.end, row.begin + PULLED_ALONE);
    for (; found < 0 && row.begin < end_alone; row.begin += PULL_BATCH)
        found = find_offer(loop, row.begin, end_alone, 1);
    for (uint32_t rest = __ballot_sync(GB_ALL_LANES, found < 0 && row.begin < row.end); rest;
         rest &= rest - 1) {
        struct span theirs;
        GB_SHUFFLE(&theirs, &row, lowest_bit(rest));
        int64_t shared = -1;
        for (; !__any_sync(GB_ALL_LANES, shared >= 0) && theirs.begin < theirs.end;
             theirs.begin += PULL_BATCH * GB_LANES)
            shared = find_offer(loop, theirs.begin + GB_LANE, theirs.end, GB_LANES);
        shared = lanes_max(shared);
        found = GB_LANE == lowest_bit(rest) ? shared : found;
    }
    return found;
}

GB_INLINE void pull_into_unseen(struct loop loop)
{
    const struct frontier_arguments *k = loop.k;
    struct operands transposed = *loop.on;
    const struct operands *on = &transposed;
    transposed.b.starts = k->pulled_starts;
    transposed.b.columns = k->pulled_columns;
    transposed.b.values = k->pulled_values;
    basket<false> found;
    EACH_IN_GRID(j, on->c.slots)
    {
        bool is_unseen = j < on->c.slots && k->stamps[j] == UNSEEN;
        int64_t p = find_offer_in(loop, is_unseen ? stored_row(&on->b, j) : NO_SLOTS);
        if (p >= 0) {
            int64_t i = sparse_column(&on->b, p);
            GB_DECLARE(z, offer);
            GB_PRODUCT(offer, i, p, 0, i, j);
            GB_STORE(on->c.values, j, offer);
            k->stamps[j] = stamp_of_step(loop.now->step + 1);
        }
        found.put(loop, j, p >= 0);
    }
    found.empty(loop);
}

GB_INLINE void write_results(struct loop loop)
{
    const struct frontier_arguments *k = loop.k;
    EACH_IN_GRID(j, loop.on->c.slots)
    {
        if (j >= loop.on->c.slots)
            continue;
        uint32_t stamp = k->stamps[j];
        loop.on->c.present[j] = stamp != UNSEEN;
        if (k->steps && stamp >= stamp_of_step(1)) {
            k->steps[j] = k->first_step + (stamp - SEEDED) / 2;
            k->steps_present[j] = true;
        }
        if (k->unfinished)
            k->unfinished[j] =
                ACCUMULATES ? stamp & IN_PILE : stamp == stamp_of_step(k->most_steps);
    }
}

GB_INLINE void run_phase(struct loop loop)
{
    int phase = loop.now->phase;
    if (phase == PHASE_PUSH)
        push_from_frontier(loop);
    else if (phase == PHASE_CHOOSE && ACCUMULATES)
        choose_from_pile(loop);
    else if (phase == PHASE_PULL && !ACCUMULATES)
        pull_into_unseen(loop);
    else if (phase == PHASE_CLEAR)
        clear_vertices(loop);
    else if (phase == PHASE_COPY)
        copy_old_entries(loop);
    else if (phase == PHASE_SEED)
        seed_frontier(loop);
    else
        write_results(loop);
}

/* These order all of a block's memory, at less cost than a fence on either side. */
GB_INLINE void count_arrival(uint64_t *counts)
{
#ifdef __CUDACC_RTC__
    asm volatile("red.release.gpu.global.add.u64 [%0], 1;" ::"l"(counts) : "memory");
#else
    atomic_increase((int64_t *)counts, 1);
#endif
}

GB_INLINE uint64_t acquire_counts(const uint64_t *counts)
{
    uint64_t seen;
#ifdef __CUDACC_RTC__
    asm volatile("ld.acquire.gpu.global.u64 %0, [%1];" : "=l"(seen) : "l"(counts) : "memory");
#else
    seen = *(const volatile uint64_t *)counts;
#endif
    return seen;
}

/* For one thread of each block, once the rest of it has ended the phase. It returns the phase's
 * tally. The next one was last read before the previous barrier, so it can be cleared. */
GB_INLINE struct frontier_tally await_grid(struct loop loop, struct frontier_progress *now)
{
    struct frontier_tally tally = {0, 0, identity_word(loop.on)};
    now->barriers++;
    if (blockIdx.x == 0)
        loop.k->tallies[now->barriers % 3] = tally;
    count_arrival(&loop.tally->counts);
    while ((tally.counts = acquire_counts(&loop.tally->counts)) % (1 << ARRIVAL_BITS) != gridDim.x)
        continue;
    if (ACCUMULATES) {
        tally.piled = loop.tally->piled;
        tally.best = loop.tally->best;
    }
    return tally;
}

GB_BLOCK_KERNEL(frontier_loop, struct frontier_arguments, FRONTIER_THREADS)
{
    __shared__ struct frontier_progress now;
    if (threadIdx.x == 0)
        now = k->progress;
    __syncthreads();
    for (int phases = 0; phases < PHASES_IN_A_LAUNCH && now.phase != PHASE_DONE &&
                         now.is_narrow == k->progress.is_narrow;
         phases++) {
        struct loop loop = {on, k, &now, &k->tallies[now.barriers % 3]};
        bool is_last = now.phase == PHASE_FINISH;
        run_phase(loop);
        __syncthreads();
        if (threadIdx.x == 0 && is_last)
            now.phase = PHASE_DONE;
        else if (threadIdx.x == 0)
            advance(on, k, &now, await_grid(loop, &now));
        __syncthreads();
    }
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *k->posted_progress = now;
        post_to_host(k->posted);
    }
}
