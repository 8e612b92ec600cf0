/* SDDMM, in place on another library's CSR arrays: each value becomes alpha times the dot product
 * of its row of the left operand and its column's row of the right one, plus beta times itself.
 *
 * Slices are of equal entries, so it needs no plan whatever the rows' lengths. A team of eight
 * lanes takes eight entries at a time and spans their rows, a run to each lane. The right rows'
 * loads are all in flight at once, and a left row is loaded again only where it changes. */
#include "common/blas_guest.h"

#include "common/kernel.h"

#include "common/blas_numbers.h"

template <bool is_single> struct real_of {
    typedef double type;
};
template <> struct real_of<true> {
    typedef float type;
};
typedef real_of<(GB_CONSTANT(SAMPLED_TRAITS) & NUMBERS_SINGLE) != 0>::type real;

constexpr int TEAM = 8;
constexpr int RUN = GB_CONSTANT(SAMPLED_RUN); /* it divides the depth and the strides */

struct alignas(sizeof(real) * RUN) run {
    real items[RUN];
};

/* The last row that starts at or before p, which is no earlier than row i. */
GB_INLINE int row_of_entry(const struct guest_csr &csr, int i, int64_t p, bool is_near)
{
    int rows = (int)csr.rows;
    int step = is_near ? 1 : 1 << (bit_length(rows) - 1);
    auto starts_by = [&](int ahead) {
        return ahead < rows - i &&
               signed_at(csr.offsets, csr.wide_offsets, i + ahead) - csr.base <= p;
    };
    while (is_near && step < 1 << 30 && starts_by(step))
        step *= 2;
    for (step >>= is_near; step; step /= 2)
        i += starts_by(step) ? step : 0;
    return i;
}

/* Each lane has a part of each of its team's sums. Lane n ends with the whole of sum n. */
GB_INLINE real own_total(real sums[TEAM])
{
    GB_UNROLL
    for (int half = TEAM / 2; half; half /= 2) {
        bool is_upper = GB_LANE & half;
        GB_UNROLL
        for (int n = 0; n < half; n++) {
            real given = is_upper ? sums[n] : sums[n + half];
            real kept = is_upper ? sums[n + half] : sums[n];
            sums[n] = kept + __shfl_xor_sync(GB_ALL_LANES, given, half);
        }
    }
    return sums[0];
}

GB_INLINE real dot_product(const struct sampled_arguments *k, int own_row, int own_column)
{
    int rows[TEAM];
    int columns[TEAM];
    real sums[TEAM] = {};
    GB_UNROLL
    for (int n = 0; n < TEAM; n++) {
        rows[n] = __shfl_sync(GB_ALL_LANES, own_row, n, TEAM);
        columns[n] = __shfl_sync(GB_ALL_LANES, own_column, n, TEAM);
    }
    GB_ROLLED
    for (int at = GB_LANE % TEAM * RUN; at < (int)k->depth; at += TEAM * RUN) {
        const real *left = (const real *)k->left + at;
        const real *right = (const real *)k->right + at;
        struct run x = *(const struct run *)(left + (int64_t)rows[0] * (int)k->left_stride);
        struct run y[TEAM];
        GB_UNROLL
        for (int n = 0; n < TEAM; n++)
            y[n] = *(const struct run *)(right + (int64_t)columns[n] * (int)k->right_stride);
        GB_UNROLL
        for (int n = 0; n < TEAM; n++) {
            if (n > 0 && rows[n] != rows[n - 1])
                x = *(const struct run *)(left + (int64_t)rows[n] * (int)k->left_stride);
            GB_UNROLL
            for (int v = 0; v < RUN; v++)
                sums[n] += x.items[v] * y[n].items[v];
        }
    }
    return own_total(sums);
}

/* Over the entries. Those that no row holds are padding, and stay as they are. */
GB_ROOMY_KERNEL(sample_product, struct sampled_arguments, 3)
{
    const struct guest_csr &csr = k->csr;
    int64_t first = most_of(slice.first, signed_at(csr.offsets, csr.wide_offsets, 0) - csr.base);
    int64_t end =
        least_of(slice.end, signed_at(csr.offsets, csr.wide_offsets, csr.rows) - csr.base);
    prefetch_range(csr.indices, csr.wide_indices ? 8 : 4, slice.first, slice.end);
    int i = 0;
    for (int64_t round = first; round < end; round += GB_LANES) {
        int64_t p = least_of(round + GB_LANE, end - 1);
        int j = (int)(signed_at(csr.indices, csr.wide_indices, p) - csr.base);
        i = row_of_entry(csr, i, p, round > first);
        real value = (real)k->alpha * dot_product(k, i, j);
        real *place = (real *)csr.values + p;
        if (round + GB_LANE < end)
            *place = k->beta == 0 ? value : value + (real)k->beta * *place;
        i = __shfl_sync(GB_ALL_LANES, i, GB_LANES - 1);
    }
}
