/* SDDMM, in place on another library's CSR arrays: each value becomes alpha times the dot product
 * of its row of the left operand and its column's row of the right one, plus beta times itself.
 *
 * Slices are of equal entries, so it needs no plan whatever the rows' lengths. In each round a lane
 * owns an entry. A team of lanes spans the operands' rows, a run to each lane, and takes its
 * entries eight at a time: their right rows are all in flight at once, and a left row is loaded
 * again only where it changes. */
#include "common/blas/guest.h"

#include "common/kernel.h"

#include "common/blas/numbers.h"

template <bool is_single> struct real_of {
    typedef double type;
};
template <> struct real_of<true> {
    typedef float type;
};
typedef real_of<(GB_CONSTANT(SAMPLED_TRAITS) & NUMBERS_SINGLE) != 0>::type real;

constexpr int BATCH = SAMPLED_BATCH;
constexpr int TEAM = GB_CONSTANT(SAMPLED_TEAM);
constexpr int RUN = GB_CONSTANT(SAMPLED_RUN); /* it divides the depth and the strides */

struct alignas(sizeof(real) * RUN) run {
    real items[RUN];
};

/* Of any row from 0 on; past the last, it is where the entries end. */
GB_INLINE int64_t start_of(const struct guest_csr &csr, int64_t i)
{
    return signed_at(csr.offsets, csr.wide_offsets, least_of(i, csr.rows)) - csr.base;
}

/* The row of entry p, which is none before row i. The whole warp looks, at 32 places at a time. */
GB_INLINE int row_of_entry(const struct guest_csr &csr, int i, int64_t p)
{
    for (int shift = (bit_length(csr.rows - i) - 1) / 5 * 5; shift >= 0; shift -= 5) {
        bool is_before = start_of(csr, i + ((int64_t)GB_LANE << shift)) <= p;
        i += (count_bits(__ballot_sync(GB_ALL_LANES, is_before)) - 1) << shift;
    }
    return i;
}

/* The ends of 32 rows, one in each lane, counted from the slice's first entry. */
struct window {
    int first_row;
    int end;
};

GB_INLINE struct window window_from(const struct guest_csr &csr, int i, int64_t origin)
{
    return {i, (int)least_of(start_of(csr, (int64_t)i + 1 + GB_LANE) - origin, 1 << 30)};
}

/* Each lane's row. The window moves on until it has held them all, and leaps over a run of empty
 * rows. */
GB_INLINE int find_rows(const struct guest_csr &csr, struct window *window, int64_t origin, int at)
{
    int i = -1;
    for (int earlier_reach = -1;;) {
        int reach = __shfl_sync(GB_ALL_LANES, window->end, GB_LANES - 1);
        int ended = 0;
        GB_UNROLL
        for (int step = GB_LANES / 2; step; step /= 2)
            ended += __shfl_sync(GB_ALL_LANES, window->end, ended + step - 1) <= at ? step : 0;
        i = i < 0 && at < reach ? window->first_row + ended : i;
        if (__all_sync(GB_ALL_LANES, i >= 0))
            return i;
        int next = window->first_row + GB_LANES;
        *window = window_from(
            csr, reach == earlier_reach ? row_of_entry(csr, next, origin + reach) : next, origin);
        earlier_reach = reach;
    }
}

/* Each lane has a part of each of a batch's sums. Lane n of every eight ends with the whole of sum
 * n.
 */
GB_INLINE real own_total(real sums[BATCH])
{
    GB_UNROLL
    for (int half = BATCH / 2; half; half /= 2) {
        bool is_upper = GB_LANE & half;
        GB_UNROLL
        for (int n = 0; n < half; n++) {
            real given = is_upper ? sums[n] : sums[n + half];
            real kept = is_upper ? sums[n + half] : sums[n];
            sums[n] = kept + __shfl_xor_sync(GB_ALL_LANES, given, half);
        }
    }
    GB_UNROLL
    for (int distance = BATCH; distance < TEAM; distance *= 2)
        sums[0] += __shfl_xor_sync(GB_ALL_LANES, sums[0], distance);
    return sums[0];
}

GB_INLINE struct run run_at(const void *values, int64_t stride, int i, int at)
{
    return *(const struct run *)((const real *)values + at + (int64_t)i * (int)stride);
}

/* For the batch that begins at this member of the team. `changes` has a bit for each lane whose row
 * is not that of the lane before. A lane past the depth loads the first run, and adds nothing. */
GB_INLINE real dot_products(const struct sampled_arguments *k, int own_row, int own_column,
                            uint32_t changes, int member)
{
    real sums[BATCH] = {};
    changes >>= GB_LANE / TEAM * TEAM + member;
    GB_ROLLED
    for (int panel = 0; panel < (int)k->depth; panel += TEAM * RUN) {
        bool is_within = panel + GB_LANE % TEAM * RUN < (int)k->depth;
        int at = is_within ? panel + GB_LANE % TEAM * RUN : 0;
        struct run y[BATCH];
        GB_UNROLL
        for (int n = 0; n < BATCH; n++)
            y[n] = run_at(k->right, k->right_stride,
                          __shfl_sync(GB_ALL_LANES, own_column, member + n, TEAM), at);
        struct run x =
            run_at(k->left, k->left_stride, __shfl_sync(GB_ALL_LANES, own_row, member, TEAM), at);
        if (!loads_are_needed(is_within))
            break;
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int i = __shfl_sync(GB_ALL_LANES, own_row, member + n, TEAM);
            if (n > 0 && changes >> n & 1)
                x = run_at(k->left, k->left_stride, i, at);
            real sum = sums[n];
            GB_UNROLL
            for (int v = 0; v < RUN; v++)
                sum = (real)fma(x.items[v], y[n].items[v], sum);
            sums[n] = is_within ? sum : sums[n];
        }
    }
    return own_total(sums);
}

GB_INLINE real dot_product(const struct sampled_arguments *k, int i, int j)
{
    uint32_t changes = __ballot_sync(GB_ALL_LANES, i != __shfl_up_sync(GB_ALL_LANES, i, 1));
    GB_UNROLL
    for (int bytes = 0; bytes < TEAM * (int)sizeof(struct run); bytes += 128)
        if (changes >> GB_LANE & 1)
            GB_PREFETCH((const char *)((const real *)k->left + (int64_t)i * (int)k->left_stride) +
                        bytes);
    real own = 0;
    GB_ROLLED
    for (int member = 0; member < TEAM; member += BATCH) {
        real sum = dot_products(k, i, j, changes, member);
        own = GB_LANE % TEAM / BATCH * BATCH == member ? sum : own;
    }
    return own;
}

/* Over the entries. Those that no row holds are padding, and stay as they are. A round's old
 * values, and the next round's columns, are asked for before its products. */
GB_ROOMY_KERNEL(sample_product, struct sampled_arguments, 3)
{
    const struct guest_csr &csr = k->csr;
    int64_t first = most_of(slice.first, start_of(csr, 0));
    int length = (int)most_of(0, least_of(slice.end, start_of(csr, csr.rows)) - first);
    if (length == 0)
        return;
    auto column_of = [&](int at) {
        return signed_at(csr.indices, csr.wide_indices, first + min(at, length - 1));
    };
    int64_t next_column = column_of(GB_LANE);
    struct window window = window_from(csr, row_of_entry(csr, 0, first), first);
    for (int round = 0; round < length; round += GB_LANES) {
        int at = min(round + GB_LANE, length - 1);
        int j = (int)(next_column - csr.base);
        real *place = (real *)csr.values + first + at;
        real old = k->beta == 0 ? 0 : *place;
        next_column = column_of(at + GB_LANES);
        real sum = dot_product(k, find_rows(csr, &window, first, at), j);
        if (round + GB_LANE < length)
            *place = (real)k->alpha * sum + (real)k->beta * old;
    }
}
