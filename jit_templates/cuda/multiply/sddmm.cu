/* SDDMM, over the mask's slots. An entry costs the operands' width.
 *
 * In each round a lane owns an entry. A team of lanes spans the operands' rows, a run to each lane,
 * and takes its entries eight at a time: their rows of B are all in flight at once, and a row of A
 * is loaded again only where it changes. */
#include "common/multiply/sddmm.h"

#include "common/kernel.h"

constexpr int RUN = GB_CONSTANT(SDDMM_RUN);
constexpr int BATCH = SDDMM_BATCH;

constexpr bool IS_ONE_LOAD = RUN > 1 && !GB_IS_GENERIC;

template <typename Item> struct alignas(IS_ONE_LOAD ? RUN * sizeof(Item) : alignof(Item)) run_of {
    Item items[RUN];
};

/* Of A or B, as it is stored, but that a generic kernel widens each value to a word. */
template <typename Item>
GB_INLINE run_of<Item> load_run(const struct view *operand, bool is_read, int64_t p)
{
    run_of<Item> run;
    if constexpr (IS_ONE_LOAD)
        return *(const run_of<Item> *)((const Item *)operand->values + p);
    p = operand->layout & LAYOUT_ISO ? 0 : p;
    GB_UNROLL
    for (int v = 0; v < RUN && is_read; v++) {
#if GB_IS_GENERIC
        run.items[v] = load_word(operand->values, operand->value_size, p + v);
#else
        run.items[v] = ((const Item *)operand->values)[p + v];
#endif
    }
    return run;
}

/* A lane's entry, and a bit for each lane of the warp whose row is not that of the lane before. */
struct round {
    uint32_t i;
    uint32_t j;
    uint32_t changes;
};

/* Adds the lane's run at `at` to each sum of the batch that begins at this member of the team. A
 * lane past the width loads the first run, and adds nothing. */
GB_INLINE void add_runs(const struct operands *on, gb_z *sums, struct round round, int member,
                        int at, bool exist)
{
    int width = (int)on->a.width;
    bool is_within = at < width;
    at = is_within ? at : 0;
    uint32_t columns[BATCH];
    run_of<gb_b> b[BATCH];
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        columns[n] = __shfl_sync(GB_ALL_LANES, round.j, member + n, GB_TEAM);
        b[n] = load_run<gb_b>(&on->b, GB_READS_B, (int64_t)columns[n] * width + at);
    }
    int64_t first_row = __shfl_sync(GB_ALL_LANES, round.i, member, GB_TEAM);
    run_of<gb_a> a = load_run<gb_a>(&on->a, GB_READS_A, first_row * width + at);
    if (!loads_are_needed(is_within))
        return;
    uint32_t changes = round.changes >> (GB_LANE / GB_TEAM * GB_TEAM + member);
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        int64_t i = __shfl_sync(GB_ALL_LANES, round.i, member + n, GB_TEAM);
        if (n > 0 && changes >> n & 1)
            a = load_run<gb_a>(&on->a, GB_READS_A, i * width + at);
        bool exists = exist;
        GB_UNROLL
        for (int v = 0; v < RUN && is_within; v++) {
            GB_DECLARE(x, x);
            GB_DECLARE(y, y);
            GB_DECLARE(z, term);
            GB_CAST_A(x, a.items + v);
            GB_CAST_B(y, b[n].items + v);
            GB_MULT(term, x, y, i, at + v, (int64_t)columns[n]);
            GB_ACCUMULATE(sums + n, exists, term);
        }
    }
}

/* sum = sum (+) what the lane at a distance gives. `holders` are the lanes that have terms. */
GB_INLINE void add_neighbour(const struct operands *on, gb_z *sum, const gb_z *given, int distance,
                             uint32_t holders)
{
    GB_DECLARE(z, theirs);
    GB_SHUFFLE(theirs, given, GB_LANE ^ distance);
    bool exists = holders >> GB_LANE & 1;
    if (GB_START_IS_NEUTRAL || holders >> (GB_LANE ^ distance) & 1)
        GB_ACCUMULATE(sum, exists, theirs);
}

/* Each lane has a part of each of a batch's sums. Lane n of every eight ends with the whole of sum
 * n, as its first. */
GB_INLINE void total_batch(const struct operands *on, gb_z *sums, bool exist)
{
    GB_UNROLL
    for (int distance = 1; distance < GB_MOST_TEAM && distance < GB_TEAM; distance *= 2) {
        uint32_t holders = GB_START_IS_NEUTRAL ? GB_ALL_LANES : __ballot_sync(GB_ALL_LANES, exist);
        bool is_upper = distance < BATCH && GB_LANE & distance;
        GB_UNROLL
        for (int n = 0; n < max(1, BATCH / 2 / distance); n++) {
            int other = distance < BATCH ? 2 * n + 1 : 0;
            gb_z given = is_upper ? sums[2 * n] : sums[other];
            sums[n] = is_upper ? sums[other] : sums[2 * n];
            add_neighbour(on, sums + n, &given, distance, holders);
        }
        exist = exist || holders >> (GB_LANE ^ distance) & 1;
    }
}

GB_INLINE void multiply_round(const struct operands *on, gb_z *own, struct round round)
{
    int first = GB_LANE % GB_TEAM * RUN;
    GB_ROLLED
    for (int member = 0; member < GB_TEAM; member += BATCH) {
        gb_z sums[BATCH];
        GB_UNROLL
        for (gb_z &sum : sums)
            GB_IDENTITY(&sum);
        GB_ROLLED
        for (int panel = 0; panel < (int)on->a.width; panel += GB_TEAM * RUN)
            add_runs(on, sums, round, member, panel + first, panel > 0);
        total_batch(on, sums, first < (int)on->a.width);
        if (GB_LANE % GB_TEAM / BATCH * BATCH == member)
            GB_COPY(own, sums);
    }
}

/* kron:20 in fp32: a fourth made 32 columns 9% faster, and 128 columns 5% slower. */
constexpr int RESIDENT_BLOCKS = GB_MOST_TEAM == BATCH && sizeof(gb_z) <= 4 ? 4 : 3;

/* A lane past the slice's end repeats its last entry. */
GB_ROOMY_KERNEL(sddmm, struct no_arguments, RESIDENT_BLOCKS)
{
    struct walk walk = {0};
    prefetch_columns(&on->mask, slice.first, slice.end);
    for (int64_t first = slice.first; first < slice.end; first += GB_LANES) {
        int64_t p = least_of(first + GB_LANE, slice.end - 1);
        uint32_t j = (uint32_t)walk_to(&on->mask, &walk, p);
        uint32_t i = (uint32_t)walk.i;
        uint32_t changes = __ballot_sync(GB_ALL_LANES, i != __shfl_up_sync(GB_ALL_LANES, i, 1));
        GB_DECLARE(z, sum);
        multiply_round(on, sum, {i, j, changes});
        if (first + GB_LANE < slice.end)
            GB_STORE(on->c.values, p, sum);
    }
}
