/* C = A * B for sparse A and dense B. A team of lanes spans a panel of B's columns, each lane with
 * a run of neighbouring values that it loads and stores as a vector. A warp takes a share of A's
 * entries, reads them 32 at a time, and deals those of each row to its teams. */
#include "common/shares.h"

constexpr int TEAM = GB_CONSTANT(0);
constexpr int RUN = GB_CONSTANT(1); /* it divides the width */
constexpr int TEAMS = GB_LANES / TEAM;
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

GB_INLINE void clear_sums(const struct operands *on, struct lane *lane)
{
    GB_UNROLL
    for (int v = 0; v < RUN; v++)
        GB_CLEAR(lane->sums.items + v, lane->exist.items[v]);
}

GB_INLINE void gather_teams(const struct operands *on, struct lane *lane)
{
    GB_UNROLL
    for (int distance = TEAM; distance < GB_LANES; distance *= 2) {
        run_of<gb_z> sums;
        run_of<bool> exist;
        GB_SHUFFLE(&sums, &lane->sums, GB_LANE ^ distance);
        GB_SHUFFLE(&exist, &lane->exist, GB_LANE ^ distance);
        GB_UNROLL
        for (int v = 0; v < RUN; v++)
            if (exist.items[on->b.layout & LAYOUT_BITMAP ? v : 0])
                GB_ACCUMULATE(lane->sums.items + v, lane->exist.items[v], sums.items + v);
    }
}

GB_INLINE void finish_row(const struct operands *on, const struct pull_arguments *k,
                          struct lane *lane)
{
    if (__any_sync(GB_ALL_LANES, lane->exist.items[0]) || on->b.layout & LAYOUT_BITMAP)
        gather_teams(on, lane);
    bool stores = lane->in_panel && GB_LANE < TEAM;
    bool own = lane->row >= lane->first_own;
    int64_t q = (own ? lane->row : lane->share) * on->c.width + lane->j;
    gb_z *values = (gb_z *)(own ? on->c.values : k->carries);
    uint8_t *exists = own ? on->c.present : k->carry_exists;
    if (stores && values && (lane->exist.items[0] || on->b.layout & LAYOUT_BITMAP))
        *(run_of<gb_z> *)(values + q) = lane->sums;
    if (stores && exists)
        *(run_of<bool> *)(exists + q) = lane->exist;
    clear_sums(on, lane);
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
    GB_UNROLL
    for (int v = 0; v < RUN; v++) {
        if (!holds_entry(&on->b, inner * on->b.width + lane->j + v))
            continue;
        GB_DECLARE(y, y);
        GB_DECLARE(z, product);
        gb_b_to_y(y, run.items + v);
        GB_MULT(product, x, y, i, inner, lane->j + v);
        GB_ACCUMULATE(lane->sums.items + v, lane->exist.items[v], product);
    }
}

/* The lane's one of 32 entries of A. Past the share's end it is the last one again. */
struct entry {
    int64_t inner;
    gb_x x;
};

GB_INLINE struct entry load_entry(const struct operands *on, int64_t first, int at, int length)
{
    struct entry entry;
    int64_t p = first + min(at + GB_LANE, length - 1);
    entry.inner = sparse_column(&on->a, p);
    GB_LOAD_A(&entry.x, p);
    return entry;
}

/* Adds the entries that lanes begin .. end - 1 hold, which are of one row. */
GB_INLINE void add_entries(const struct operands *on, struct lane *lane, const struct entry &entry,
                           int begin, int end)
{
    for (; begin < end; begin += TEAMS * BATCH) {
        int own = begin + GB_LANE / TEAM;
        int64_t inner[BATCH];
        run_of<gb_b> runs[BATCH];
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int holder = (own + n * TEAMS) & (GB_LANES - 1);
            inner[n] = is_wide(&on->a) ? __shfl_sync(GB_ALL_LANES, entry.inner, holder)
                                       : __shfl_sync(GB_ALL_LANES, (uint32_t)entry.inner, holder);
            if (own + n * TEAMS < end)
                runs[n] = load_run(on, inner[n] * on->b.width + lane->j);
        }
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            GB_DECLARE(x, x);
            if (GB_READS_A)
                GB_SHUFFLE(x, &entry.x, own + n * TEAMS);
            if (own + n * TEAMS < end)
                add_entry(on, lane, x, runs[n], inner[n]);
        }
    }
}

GB_INLINE void multiply_entries(const struct operands *on, const struct pull_arguments *k,
                                struct lane *lane, int64_t first, int length)
{
    auto end_of_row = [&] { return (int)least_of(on->a.starts[lane->row + 1] - first, length); };
    int row_end = end_of_row();
    struct entry next = load_entry(on, first, 0, length);
    for (int chunk = 0; chunk < length; chunk += GB_LANES) {
        struct entry entry = next;
        next = load_entry(on, first, chunk + GB_LANES, length);
        for (int at = chunk; at < min(length, chunk + GB_LANES); at = row_end) {
            for (; at == row_end; lane->row++, row_end = end_of_row())
                finish_row(on, k, lane);
            add_entries(on, lane, entry, at - chunk, min(row_end - chunk, GB_LANES));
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

/* Over the panels times the shares, one to a warp. A panel at a time keeps more of B in the cache.
 */
GB_KERNEL(sparse_dense, struct pull_arguments)
{
    int64_t item = slice.first;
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
