/* C = A * B for sparse A and dense B. A team of lanes spans a panel of B's columns, each lane with
 * a run of neighbouring values that it loads and stores as a vector. The team passes once over a
 * share of A's entries, so that the teams of a warp stay in step whatever the rows' lengths. */
#include "common/shares.h"

constexpr int TEAM = GB_CONSTANT(0);
constexpr int RUN = GB_CONSTANT(1); /* it divides the width */
constexpr int BATCH = GB_CONSTANT(2) < TEAM ? GB_CONSTANT(2) : TEAM;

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
    bool in_panel;     /* a lane past B's last column only helps to read A */
    int64_t first_own; /* rows before this one began in an earlier share */
    int64_t row;
    run_of<gb_z> sums;
    run_of<bool> exist;
};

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
    bool own = lane->row >= lane->first_own;
    int64_t q = (own ? lane->row : lane->share) * on->c.width + lane->j;
    gb_z *values = (gb_z *)(own ? on->c.values : k->carries);
    uint8_t *exists = own ? on->c.present : k->carry_exists;
    bool scales = GB_SCALED && own && lane->in_panel;
    if (scales) {
        GB_UNROLL
        for (int v = 0; v < RUN; v++)
            scale_sum(on, &k->scaling, lane->sums.items + v, lane->exist.items[0], values + q + v);
    }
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

/* One instruction where the columns are narrow. B is less than 2^32 wide. */
GB_INLINE int64_t slot_of_b(const struct operands *on, int64_t inner, int64_t j)
{
    if (is_wide(&on->a) || !GB_READS_B || on->b.layout & LAYOUT_ISO)
        return inner * on->b.width + j;
    return (int64_t)((uint64_t)(uint32_t)inner * (uint32_t)on->b.width) + j;
}

GB_INLINE run_of<gb_b> load_run(const struct operands *on, int64_t pb)
{
    run_of<gb_b> run;
    if (GB_READS_B && !(on->b.layout & LAYOUT_ISO))
        return *(const run_of<gb_b> *)GB_VALUE(b, pb);
    GB_UNROLL
    for (int v = 0; v < RUN && GB_READS_B; v++)
        run.items[v] = *GB_VALUE(b, 0);
    return run;
}

GB_INLINE void add_entry(const struct operands *on, struct lane *lane, gb_x *x,
                         const run_of<gb_b> &run, int64_t inner)
{
    int64_t i = GB_POSITIONAL ? row_index(&on->a, lane->row) : 0;
    bool started = lane->exist.items[0];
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
        lane->exist.items[has_gaps(on) ? v : 0] = exists;
    }
}

/* One of a team's next entries of A. Past the share's end it is the last one again. */
struct entry {
    int64_t inner;
    gb_x x;
};

GB_INLINE struct entry load_entry(const struct operands *on, int64_t first, int at, int length)
{
    struct entry entry;
    int64_t p = first + min(at + GB_LANE % TEAM, length - 1);
    entry.inner = sparse_column(&on->a, p);
    GB_LOAD_A(&entry.x, p);
    return entry;
}

GB_INLINE void multiply_entries(const struct operands *on, const struct pull_arguments *k,
                                struct lane *lane, int64_t first, int length)
{
    uint32_t team = team_mask(TEAM);
    int leader = GB_LANE & ~(TEAM - 1);
    auto end_of_row = [&] { return (int)least_of(on->a.starts[lane->row + 1] - first, length); };
    int row_end = end_of_row();
    struct entry next = load_entry(on, first, 0, length);
    for (int at = 0; at < length; at += TEAM) {
        struct entry entry = next;
        next = load_entry(on, first, at + TEAM, length);
        for (int member = 0; member < TEAM && at + member < length; member += BATCH) {
            int64_t inner[BATCH];
            run_of<gb_b> runs[BATCH];
            GB_UNROLL
            for (int n = 0; n < BATCH; n++) {
                inner[n] = is_wide(&on->a)
                               ? __shfl_sync(team, entry.inner, leader + member + n)
                               : __shfl_sync(team, (uint32_t)entry.inner, leader + member + n);
                runs[n] = load_run(on, slot_of_b(on, inner[n], lane->j));
            }
            GB_UNROLL
            for (int n = 0; n < BATCH; n++) {
                GB_DECLARE(x, x);
                if (GB_READS_A)
                    shuffle_value(x, &entry.x, leader + member + n, team);
                if (at + member + n >= length)
                    break;
                for (; at + member + n == row_end; lane->row++, row_end = end_of_row())
                    finish_row(on, k, lane);
                add_entry(on, lane, x, runs[n], inner[n]);
            }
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
GB_KERNEL(sparse_dense, struct pull_arguments)
{
    int64_t item = slice.first + GB_LANE / TEAM;
    if (item >= slice.end)
        return;
    struct lane lane;
    int64_t j = (item / k->shares * TEAM + GB_LANE % TEAM) * RUN;
    lane.share = item % k->shares;
    lane.in_panel = j < on->c.width;
    lane.j = lane.in_panel ? j : 0;
    struct cut from = k->cuts[lane.share];
    struct cut to = k->cuts[lane.share + 1];
    lane.first_own = from.row;
    lane.row = from.row - 1;
    clear_sums(on, &lane);
    if (from.slot < to.slot)
        multiply_entries(on, k, &lane, from.slot, (int)(to.slot - from.slot));
    for (; lane.row < to.row; lane.row++)
        finish_row(on, k, &lane);
}

GB_KERNEL(fold_dense_carries, struct pull_arguments)
{
    fold_carries(on, k, slice);
}
