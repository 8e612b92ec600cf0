/* C = A * B for sparse A and dense B. A team of lanes spans a panel of B's columns, each lane with
 * a run of neighbouring values that it loads and stores as a vector. The team passes once over a
 * share of A's entries, and the teams of a warp stay in step whatever the rows' lengths. */
#define CARRY_RUN GB_CONSTANT(1)
#include "common/carries.h"

constexpr int TEAM = GB_CONSTANT(0);
constexpr int RUN = GB_CONSTANT(1); /* it divides the width */

/* Left to run time, this made products without a beta 3% slower. */
constexpr bool READS_C = GB_SCALED == SCALED_WITH_BETA;

/* Whether the most loads in flight, with all else that a lane holds, fit in 80 registers. */
constexpr bool IS_LEAN = GB_FIXED_LAYOUTS && !(GB_LAYOUT_B & LAYOUT_BITMAP) && !GB_POSITIONAL &&
                         sizeof(gb_b) <= 16 && sizeof(gb_z) * RUN <= 16;
constexpr int MOST_LOADS = IS_LEAN ? GB_CONSTANT(2) : GB_CONSTANT(2) / 2;
constexpr int BATCH = MOST_LOADS < TEAM ? MOST_LOADS : TEAM;

/* On kron:20, by 32 columns and by 128, 4 blocks were no faster than 3, and spilled registers. */
constexpr int RESIDENT_BLOCKS = IS_LEAN ? 3 : 2;

/* A run that is as long as a machine word, or a vector, is aligned as one. */
template <typename Item>
struct alignas(RUN > 1 && sizeof(Item) * RUN <= 16 && 16 % sizeof(Item) == 0
                   ? sizeof(Item) * RUN
                   : alignof(Item)) run_of {
    Item items[RUN];
};

struct lane {
    int64_t share;
    int64_t j;
    const char *top_run; /* in B's first row, if B has a value in each slot */
    bool in_panel;       /* a lane past B's last column, or past the last item, stores nothing */
    int64_t first_own;   /* rows before this one began in an earlier share */
    int row;             /* counted from that one */
    run_of<gb_z> sums;
    run_of<bool> exist;
    run_of<gb_z> old; /* what a scaled product finds in C */
};

/* C is read once, so the cache may drop it before any of B. */
GB_INLINE void load_old(const struct operands *on, struct lane *lane)
{
    const gb_z *from =
        GB_AT(z, on->c.values, (lane->first_own + lane->row) * on->c.width + lane->j);
    if constexpr (sizeof lane->old == sizeof(uint4) && alignof(run_of<gb_z>) == sizeof(uint4)) {
        uint4 words = __ldcs((const uint4 *)from);
        memcpy(&lane->old, (const void *)&words, sizeof words);
    } else {
        lane->old = *(const run_of<gb_z> *)from;
    }
}

/* Without gaps in B, a lane's sums all start together, and the first flag speaks for all. */
GB_INLINE bool has_gaps(const struct operands *on)
{
    return on->b.layout & LAYOUT_BITMAP;
}

GB_INLINE void clear_sums(const struct operands *on, struct lane *lane)
{
    GB_UNROLL
    for (int v = 0; v < RUN; v++)
        GB_CLEAR(lane->sums.items + v, lane->exist.items[v]);
}

GB_INLINE void finish_row(const struct operands *on, const struct pull_arguments *k,
                          struct lane *lane)
{
    bool own = lane->row >= 0;
    int64_t q = (own ? lane->first_own + lane->row : lane->share) * on->c.width + lane->j;
    gb_z *values = (gb_z *)(own ? on->c.values : k->carries);
    uint8_t *exists = own ? on->c.present : k->carry_exists;
    bool scales = GB_SCALED && own && lane->in_panel;
    struct scaling by = k->scaling;
    by.beta_is_zero = !READS_C;
    GB_UNROLL
    for (int v = 0; v < RUN && scales; v++)
        scale_sum(on, &by, lane->sums.items + v, lane->exist.items[0], lane->old.items + v);
    if (lane->in_panel && values && (lane->exist.items[0] || has_gaps(on) || scales))
        *(run_of<gb_z> *)(values + q) = lane->sums;
    run_of<bool> exist;
    GB_UNROLL
    for (int v = 0; v < RUN; v++)
        exist.items[v] = lane->exist.items[has_gaps(on) ? v : 0];
    if (lane->in_panel && exists)
        *(run_of<bool> *)(exists + q) = exist;
    clear_sums(on, lane);
}

/* The assembler makes one instruction of this, but three of the plain sum, or of mad.wide. */
GB_INLINE const char *address_of_item(const char *first, uint32_t index, uint32_t size)
{
#ifdef __CUDACC_RTC__
    asm("{ .reg .u32 low, high; mov.b64 {low, high}, %0;"
        "  mad.lo.cc.u32 low, %1, %2, low; madc.hi.u32 high, %1, %2, high;"
        "  mov.b64 %0, {low, high}; }"
        : "+l"(first)
        : "r"(index), "r"(size));
    __builtin_assume(__isGlobal(first));
    return first;
#else
    return first + (uint64_t)index * size;
#endif
}

/* The lane's run in one of B's rows, which are under 4 GB long. */
GB_INLINE const run_of<gb_b> *run_in_row(const struct operands *on, const struct lane *lane,
                                         int64_t inner)
{
    uint32_t row_bytes = (uint32_t)on->b.width * (uint32_t)sizeof(gb_b);
    const char *run = is_wide(&on->a) ? lane->top_run + inner * row_bytes
                                      : address_of_item(lane->top_run, (uint32_t)inner, row_bytes);
    return (const run_of<gb_b> *)run;
}

GB_INLINE run_of<gb_b> load_run(const struct operands *on, const run_of<gb_b> *from)
{
    run_of<gb_b> run;
    if (GB_READS_B && !(on->b.layout & LAYOUT_ISO))
        return *from;
    GB_UNROLL
    for (int v = 0; v < RUN && GB_READS_B; v++)
        run.items[v] = *GB_VALUE(b, 0);
    return run;
}

/* Without gaps in B, `started` stands for the lane's flags, and the caller keeps them. */
GB_INLINE void add_entry(const struct operands *on, struct lane *lane, gb_x *x,
                         const run_of<gb_b> &run, int64_t inner, bool started)
{
    int64_t i = GB_POSITIONAL ? row_index(&on->a, lane->first_own + lane->row) : 0;
    GB_UNROLL
    for (int v = 0; v < RUN; v++) {
        if (!holds_entry(&on->b, inner * on->b.width + lane->j + v))
            continue;
        GB_DECLARE(y, y);
        GB_DECLARE(z, product);
        gb_b_to_y(y, run.items + v);
        GB_MULT(product, x, y, i, inner, lane->j + v);
        bool exists = has_gaps(on) ? lane->exist.items[v] : started;
        GB_ACCUMULATE(lane->sums.items + v, exists, product);
        if (has_gaps(on))
            lane->exist.items[v] = exists;
    }
}

/* A lane's one of the team's next entries of A. */
struct entry {
    int64_t inner;
    gb_x x;
};

GB_INLINE struct entry load_entry(const struct operands *on, int64_t first, int at, int length)
{
    struct entry entry = {};
    int own = at + GB_LANE % TEAM;
    if (own < length) {
        entry.inner = sparse_column(&on->a, first + own);
        GB_LOAD_A(&entry.x, first + own);
    }
    return entry;
}

/* Adds the first `count` of the team's entries. The whole warp takes part, and loads B's top row
 * in place of the others: under a condition, the compiler would wait for each load in turn. */
GB_INLINE void add_entries(const struct operands *on, struct lane *lane, const struct entry &entry,
                           int count)
{
    int64_t own_inner = GB_LANE % TEAM < count ? entry.inner : 0;
    for (int member = 0; member < TEAM && __any_sync(GB_ALL_LANES, member < count);
         member += BATCH) {
        int64_t inner[BATCH];
        run_of<gb_b> runs[BATCH];
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            inner[n] = is_wide(&on->a)
                           ? __shfl_sync(GB_ALL_LANES, own_inner, member + n, TEAM)
                           : __shfl_sync(GB_ALL_LANES, (uint32_t)own_inner, member + n, TEAM);
            runs[n] = load_run(on, run_in_row(on, lane, inner[n]));
        }
        if (!loads_are_needed(member < count))
            break;
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            GB_DECLARE(x, x);
            if (GB_READS_A)
                shuffle_value(x, &entry.x, member + n, GB_ALL_LANES, TEAM);
            if (member + n < count)
                add_entry(on, lane, x, runs[n], inner[n], member + n || lane->exist.items[0]);
        }
    }
    lane->exist.items[0] |= count && !has_gaps(on);
}

/* In each round, each team of the warp takes up to TEAM entries from its row. The next entries and
 * the next row's end are loaded a round early, and C's old row beside the row's last entries. */
GB_INLINE void multiply_share(const struct operands *on, const struct pull_arguments *k,
                              struct lane *lane, int64_t first, struct cut to)
{
    int length = (int)(to.slot - first);
    int rows = (int)(to.row - lane->first_own);
    auto end_of = [&](int row) { return on->a.starts[lane->first_own + min(row + 1, rows)]; };
    int row_end = (int)least_of(end_of(lane->row) - first, length);
    int64_t next_row_end = end_of(lane->row + 1);
    struct entry next = load_entry(on, first, 0, length);
    for (int at = 0; __any_sync(GB_ALL_LANES, lane->row < rows);) {
        struct entry entry = next;
        int count = min(TEAM, row_end - at);
        if (READS_C && at + count == row_end && lane->row >= 0 && lane->row < rows)
            load_old(on, lane);
        at += count;
        next = load_entry(on, first, at, length);
        add_entries(on, lane, entry, count);
        if (at == row_end && lane->row < rows) {
            finish_row(on, k, lane);
            row_end = (int)least_of(next_row_end - first, length);
            next_row_end = end_of(++lane->row + 1);
        }
    }
}

/* Over the shares and one more. Searching here, all at once, keeps it off every team's path. */
GB_KERNEL(find_cuts, struct pull_arguments)
{
    GB_EACH(share) {
        k->cuts[share] = cut_before(&on->a, k, share);
        if (k->carries && share < k->shares)
            k->carry_rows[share] = k->cuts[share].row - 1;
    }
}

/* Over the panels times the shares. A panel at a time keeps more of B in the cache. */
GB_ROOMY_KERNEL(sparse_dense, struct pull_arguments, RESIDENT_BLOCKS)
{
    bool idle = slice.first + GB_LANE / TEAM >= slice.end;
    int64_t item = idle ? slice.first : slice.first + GB_LANE / TEAM;
    int64_t j = (item / k->shares * TEAM + GB_LANE % TEAM) * RUN;
    struct lane lane;
    lane.share = item % k->shares;
    lane.in_panel = !idle && j < on->c.width;
    lane.j = lane.in_panel ? j : 0;
    lane.top_run = (const char *)on->b.values + lane.j * sizeof(gb_b);
    struct cut from = k->cuts[lane.share];
    lane.first_own = from.row;
    lane.row = -1;
    clear_sums(on, &lane);
    multiply_share(on, k, &lane, from.slot, k->cuts[lane.share + 1]);
}

GB_KERNEL(join_dense_carries, struct pull_arguments)
{
    join_carries(on, k, slice);
}

GB_KERNEL(fold_dense_carries, struct pull_arguments)
{
    fold_carries(on, k, slice);
}
