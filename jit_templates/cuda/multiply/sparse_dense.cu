/* C = A * B for sparse A and dense B. A team of lanes spans a panel of B's columns, a run each. It
 * passes once over a share of A's entries, and the teams of a warp stay in step whatever the rows'
 * lengths. A comes with the starts of its filled rows alone; the last step writes the others. */
#include "cuda/multiply/dense_runs.cuh"

#include "common/multiply/carries.h"

#define TEAM GB_TEAM

constexpr bool HAS_EMPTY_ROWS = GB_CONSTANT(PULL_EMPTY_ROWS);

/* Whether 8 loads in flight, with all else that a lane holds, fit in 80 registers. On kron:20 by 32
 * columns, 4 loads were 3% slower. */
#if GB_FIXED_LAYOUTS
constexpr bool IS_LEAN = !(GB_LAYOUT_B & LAYOUT_BITMAP) && !GB_POSITIONAL && sizeof(gb_b) <= 16 &&
                         (sizeof(gb_z) * RUN <= 16 || RUN == 8);
#else
constexpr bool IS_LEAN = false;
#endif
constexpr int MOST_LOADS = IS_LEAN ? 8 : 4;
constexpr int BATCH = MOST_LOADS < GB_MOST_TEAM ? MOST_LOADS : GB_MOST_TEAM;
constexpr int RESIDENT_BLOCKS =
    IS_LEAN ? DENSE_RESIDENT_BLOCKS(READS_C, GB_MOST_TEAM, sizeof(gb_z), RUN) : 2;

struct lane {
    int64_t j;
    const char *top_run; /* in B's first row, if B has a value in each slot */
    int64_t first_own;   /* rows before this one began in an earlier share */
    int row;             /* counted from that one */
    int64_t place;
    run_of<gb_z> sums;
    int started;        /* the row has had a round; as a bool, this is packed and unpacked */
    run_of<bool> exist; /* if B has gaps */
    run_of<gb_z> old;
};

GB_INLINE int64_t row_of_result(const struct pull_arguments *k, int64_t filled_row)
{
    return HAS_EMPTY_ROWS ? k->filled_rows[filled_row] : filled_row;
}

GB_INLINE void clear_sums(const struct operands *on, struct lane *lane)
{
    lane->started = false;
    clear_run(on, lane->sums.items, lane->exist.items);
}

GB_INLINE void store_sums(const struct operands *on, const struct pull_arguments *k,
                          const struct lane *lane, int64_t cut_share)
{
#if !GB_IS_GENERIC
    if constexpr (ROUNDS_SUMS) {
        run_of<gb_c> rounded;
        GB_UNROLL
        for (int v = 0; v < RUN; v++)
            GB_CAST_TO_C(rounded.items + v, lane->sums.items + v);
        store_run_once(on->c.values, lane->place, rounded);
        if (cut_share >= 0 && k->partial_sums && k->carry_rows[cut_share + 1] >= 0)
            store_run(k->partial_sums, cut_share * on->c.width + lane->j, lane->sums);
        return;
    }
#endif
    store_run(on->c.values, lane->place, lane->sums);
}

/* `cut_share` is the share if this is its last row, which may go on in the next; and else -1. */
GB_INLINE void finish_row(const struct operands *on, const struct pull_arguments *k,
                          struct lane *lane, int64_t cut_share)
{
    if (lane->row < 0) {
        store_run(k->carries, lane->place, lane->sums);
        if (has_gaps(on))
            store_run(k->carry_exists, lane->place, lane->exist);
    } else {
        scale_run(on, k->scaling, &lane->sums, true, &lane->old);
        store_sums(on, k, lane, cut_share);
        if (on->c.layout & LAYOUT_BITMAP)
            store_run(on->c.present, lane->place, has_gaps(on) ? lane->exist : run_of_flags(true));
    }
    clear_sums(on, lane);
}

/* The lane's run in one of B's rows. */
GB_INLINE const char *run_in_row(const struct operands *on, const struct lane *lane, int64_t inner)
{
    uint32_t row_bytes = bytes_in_row_of_b(on);
    return is_wide(&on->a) ? lane->top_run + inner * row_bytes
                           : address_of_item(lane->top_run, (uint32_t)inner, row_bytes);
}

/* Only floats are ever given. kron:20 by 32 columns of fp16 is 1.2 times as fast for it. */
GB_INLINE void add_fused(void *sum, const void *x, const void *y)
{
    *(float *)sum = fmaf(*(const float *)x, *(const float *)y, *(float *)sum);
}

GB_INLINE void add_entry(const struct operands *on, const struct pull_arguments *k,
                         struct lane *lane, gb_x *x, const run_of<gb_b> &run, int64_t inner,
                         bool started)
{
    int64_t i =
        GB_POSITIONAL ? row_index(&on->a, row_of_result(k, lane->first_own + lane->row)) : 0;
    GB_UNROLL
    for (int v = 0; v < RUN; v++) {
        if (!holds_entry(&on->b, inner * on->b.width + lane->j + v))
            continue;
        GB_DECLARE(y, y);
        GB_DECLARE(z, product);
        GB_CAST_B(y, run.items + v);
        if (GB_CONSTANT(PULL_EXACT_PRODUCTS) && GB_START_IS_NEUTRAL && !has_gaps(on)) {
            add_fused(lane->sums.items + v, x, y);
            continue;
        }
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
    uint32_t own = (uint32_t)(at + GB_LANE % TEAM);
    if (own < (uint32_t)length) {
        entry.inner = sparse_column(&on->a, first + own);
        GB_LOAD_A(&entry.x, first + own);
    }
    return entry;
}

/* Adds the first `count` of the team's entries. The whole warp takes part, and loads B's top row
 * in place of the others: under a condition, the compiler would wait for each load in turn. */
GB_INLINE void add_entries(const struct operands *on, const struct pull_arguments *k,
                           struct lane *lane, const struct entry &entry, int count)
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
                add_entry(on, k, lane, x, runs[n], inner[n], member + n || lane->started);
        }
    }
    lane->started = true;
}

/* In each round, each team of the warp takes up to TEAM entries from its row. The next entries are
 * loaded a round early, the next row's end and number a row early, and C's old row beside the row's
 * last entries. A share is short, so the low halves of the starts are enough to find its rows. */
GB_INLINE void multiply_share(const struct operands *on, const struct pull_arguments *k,
                              struct lane *lane, int64_t share, int64_t first, struct cut to)
{
    int length = (int)(to.slot - first);
    int rows = (int)(to.row - lane->first_own);
    int last = to.row > 0 ? rows - 1 : 0; /* a band may begin with empty shares */
    auto end_of = [&](int row) {
        return (uint32_t)on->a.starts[lane->first_own + (uint32_t)min(row + 1, rows)];
    };
    auto number_of = [&](int row) { return row_of_result(k, lane->first_own + min(row, last)); };
    auto within_share = [&](uint32_t end) {
        return lane->row + 1 < rows ? (int)(end - (uint32_t)first) : length;
    };
    int row_end = within_share(end_of(lane->row));
    uint32_t next_row_end = end_of(lane->row + 1);
    int64_t next_number = number_of(lane->row + 1);
    if (lane->row == 0)
        lane->place = number_of(0) * on->c.width + lane->j;
    struct entry next = load_entry(on, first, 0, length);
    for (int at = 0; __any_sync(GB_ALL_LANES, lane->row < rows);) {
        struct entry entry = next;
        int count = min(TEAM, row_end - at);
        if (READS_C && at + count == row_end && lane->row >= 0 && lane->row < rows)
            lane->old = load_old(on, lane->place);
        at += count;
        next = load_entry(on, first, at, length);
        add_entries(on, k, lane, entry, count);
        if (at == row_end && lane->row < rows) {
            finish_row(on, k, lane, lane->row == rows - 1 ? share : -1);
            lane->row++;
            row_end = within_share(next_row_end);
            next_row_end = end_of(lane->row + 1);
            lane->place = next_number * on->c.width + lane->j;
            next_number = number_of(lane->row + 1);
        }
    }
}

/* Over the shares and one more. */
GB_KERNEL(plan_dense, struct pull_arguments)
{
    GB_EACH(share) {
        struct cut cut = k->cuts[share] = cut_before(&on->a, k, share);
        int64_t row = cut.row - 1;
        bool carries = cut.slot < on->a.starts[cut.row];
        bool is_first = carries && place_of_row(&on->a, k, row) / k->share_length == share - 1;
        int64_t last_place = place_of_row(&on->a, k, cut.row) - k->row_weight - 1;
        k->carry_rows[share] = carries ? row_of_result(k, row) : -1;
        k->carry_ends[share] = is_first ? last_place / k->share_length + 1 : 0;
    }
}

/* The nth comes after n empty rows, and after each filled row that has at most n before it. */
GB_KERNEL(list_empty_rows, struct pull_arguments)
{
    GB_EACH(n) {
        int64_t low = 0;
        for (int64_t high = on->a.row_count; low < high;) {
            int64_t middle = (low + high) / 2;
            if (k->filled_rows[middle] - middle <= n)
                low = middle + 1;
            else
                high = middle;
        }
        k->empty_rows[n] = n + low;
    }
}

GB_INLINE struct cut cut_of(const struct operands *on, const struct pull_arguments *k,
                            int64_t share)
{
    if (k->cuts)
        return k->cuts[share];
    int64_t row = least_of(share * k->rows_in_share, on->a.row_count);
    return {row, on->a.starts[row]};
}

/* Over the panels times the shares. A panel at a time keeps more of B in the cache. A team past the
 * last item has an empty share. A lane past B's last column repeats the work of its team's first,
 * in step with it, and so stores the same values at the same places. */
GB_ROOMY_KERNEL(sparse_dense, struct pull_arguments, RESIDENT_BLOCKS)
{
    admit_next_kernel();
    int64_t item = slice.first + GB_LANE / TEAM;
    int64_t share = item < slice.end ? item % k->shares : k->shares;
    int64_t j = (least_of(item, slice.end - 1) / k->shares * TEAM + GB_LANE % TEAM) * RUN;
    struct cut from = cut_of(on, k, share);
    struct lane lane;
    lane.j = __shfl_sync(GB_ALL_LANES, j, j < on->c.width ? GB_LANE : 0, TEAM);
    lane.top_run = (const char *)on->b.values + lane.j * bytes_in_value_of_b(on);
    lane.first_own = from.row;
    lane.row = k->cuts && k->carry_rows[share] >= 0 ? -1 : 0;
    lane.place = share * on->c.width + lane.j;
    clear_sums(on, &lane);
    multiply_share(on, k, &lane, share, from.slot, cut_of(on, k, least_of(share + 1, k->shares)));
}

GB_KERNEL(join_dense_carries, struct pull_arguments)
{
    admit_next_kernel();
    await_kernel_before();
    join_carries(on, k, slice);
}

/* Over the runs of each batch of empty rows, and then of each share, if any row is cut. The empty
 * rows wait for nothing, so they fill the processors that the product's last wave leaves idle. */
GB_ROOMY_KERNEL(finish_dense, struct pull_arguments, RESIDENT_BLOCKS)
{
    GB_EACH(item) {
        struct carry_item at = carry_item_of(on, item);
        int64_t share = at.share - k->empty_batches;
        if (HAS_EMPTY_ROWS && share < 0) {
            finish_empty_rows(on, k, at.share * EMPTY_ROWS_BATCH, at.j);
            continue;
        }
        int64_t row = k->carry_rows[share];
        if (int64_t end = k->carry_ends[share]) {
            await_kernel_before();
            fold_row(on, k, row, {share, end}, at.j);
        }
    }
    if (slice.end == on->count)
        await_kernel_before();
}
