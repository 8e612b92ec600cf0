/* Rows of A * B that have few entries, however many products, as a mesh's do. A block of one warp
 * sums a row in a small hash table in one pass, and sorts its columns in registers.
 *
 * Whether a row fits is found by counting it. Where that is in doubt, a sample of the rows says
 * whether to try, as in Ocean (arXiv 2604.19004). */
#include "cuda/multiply/rows.cuh"

constexpr uint32_t VACANT = 0xffffffff;
constexpr int PLACES = 2 * ROW_WARP_ENTRIES;
constexpr int BATCH = GB_CONSTANT(ROW_WARP_BATCH);

struct table {
    uint32_t *keys;
    int shift; /* 32 less the log of the places in use */
};

GB_INLINE int places_of(struct table table)
{
    return (int)(VACANT >> table.shift) + 1;
}

GB_INLINE struct table empty_table(uint32_t *keys, int most)
{
    struct table table = {keys, __clz(max(2 * most, GB_LANES) - 1)};
    __syncwarp();
    for (int at = GB_LANE; at < places_of(table) / 4; at += GB_LANES)
        ((uint4 *)keys)[at] = make_uint4(VACANT, VACANT, VACANT, VACANT);
    __syncwarp();
    return table;
}

/* A column's place, which it takes if it has none, and then adds 1 to *added. Most products find
 * their column there already, and need no atomic. */
GB_INLINE int place_of(struct table table, uint32_t j, int *added)
{
    for (uint32_t at = j * 0x9e3779b1u >> table.shift;; at = (at + 1) & VACANT >> table.shift) {
        uint32_t seen = *(volatile uint32_t *)(table.keys + at);
        if (seen == VACANT && (seen = atomicCAS(table.keys + at, VACANT, j)) == VACANT)
            ++*added;
        if (seen == VACANT || seen == j)
            return (int)at;
    }
}

/* Calls visit(j, product) on each of a row's products, which are formed only if `VALUES`. A team
 * takes a row of B, and the loads for BATCH of those are in flight together. False, at once, if one
 * of them is alone too long to fit. */
template <bool VALUES, typename Visit>
GB_INLINE bool each_term(const struct operands *on, int64_t row, Visit visit)
{
    struct span a = stored_row(&on->a, row);
    for (int64_t base = a.begin; base < a.end; base += GB_LANES) {
        int entries = (int)least_of(GB_LANES, a.end - base);
        struct span b = {0, 0};
        if (GB_LANE < entries)
            b = find_row(&on->b, sparse_column(&on->a, base + GB_LANE));
        if (!VALUES && __any_sync(GB_ALL_LANES, b.end - b.begin > ROW_WARP_ENTRIES))
            return false;
        int length = (int)(b.end - b.begin);
        for (int first = 0, passed = 0; first < entries;) {
            int at = passed + GB_LANE % TEAM;
            uint32_t columns[BATCH];
            GB_DECLARE_MANY(z, products, BATCH);
            GB_UNROLL
            for (int n = 0; n < BATCH; n++) {
                int entry = first + n * TEAMS + GB_LANE / TEAM;
                int64_t pb = __shfl_sync(GB_ALL_LANES, b.begin, entry) + at;
                bool exists = (at < __shfl_sync(GB_ALL_LANES, length, entry)) & (entry < entries);
                columns[n] = exists ? (uint32_t)sparse_column(&on->b, pb) : VACANT;
                if (VALUES && exists)
                    GB_PRODUCT(GB_AT(z, products, n), base + entry, pb, row_index(&on->a, row),
                               sparse_column(&on->a, base + entry), columns[n]);
            }
            GB_UNROLL
            for (int n = 0; n < BATCH; n++) {
                if (columns[n] != VACANT)
                    visit(columns[n], GB_AT(z, products, n));
                __syncwarp();
            }
            bool is_in_batch = GB_LANE >= first && GB_LANE < first + BATCH * TEAMS;
            bool goes_on = __any_sync(GB_ALL_LANES, is_in_batch && length > passed + TEAM);
            passed = goes_on ? passed + TEAM : 0;
            first += goes_on ? 0 : BATCH * TEAMS;
        }
    }
    return true;
}

/* The row's entries, or more than ROW_WARP_ENTRIES. Each lane's share of the table is bounded, so
 * that the table never fills. */
GB_INLINE int count_entries(const struct operands *on, int64_t row, int64_t products)
{
    __shared__ __align__(16) uint32_t keys[2 * PLACES];
    constexpr int LANE_SHARE = 2 * PLACES / GB_LANES - 1;
    struct table table = empty_table(keys, (int)least_of(products, PLACES));
    int added = 0;
    bool may_fit = each_term<false>(on, row, [&](uint32_t j, gb_z *) {
        if (added < LANE_SHARE)
            place_of(table, j, &added);
    });
    return (int)lanes_total(may_fit && added < LANE_SHARE ? added : ROW_WARP_ENTRIES + 1);
}

/* Over the samples. */
GB_BLOCK_KERNEL(row_warp_sample, struct rows_arguments, GB_LANES)
{
    int64_t row = slice.first * k->sample_stride;
    if (k->products[row] <= ROW_WARP_ENTRIES || k->products[row] > ROW_HASH_LARGE)
        return;
    bool fits = count_entries(on, row, k->products[row]) <= ROW_WARP_ENTRIES;
    if (GB_LANE == 0)
        atomic_increase(k->votes, fits ? 1 : -1);
}

/* Over A's stored rows: moves those that fit to their own bin. */
GB_BLOCK_KERNEL(row_warp_count, struct rows_arguments, GB_LANES)
{
    int64_t most_products = *k->votes < 0 ? ROW_WARP_ENTRIES : ROW_HASH_LARGE;
    for (int64_t row = slice.first; row < slice.end; row++) {
        int64_t products = k->products[row];
        if (products == 0 || products > most_products)
            continue;
        int count = count_entries(on, row, products);
        if (GB_LANE == 0 && count <= ROW_WARP_ENTRIES) {
            on->c.starts[row] = count;
            k->bins[row] = BIN_ONE_WARP;
        }
    }
}

/* A bitonic sort of EACH keys in every lane, where key n of a lane is number 32 n + lane. */
template <int EACH> GB_INLINE void sort_in_registers(uint32_t *keys)
{
    GB_UNROLL
    for (int length = 2; length <= EACH * GB_LANES; length *= 2) {
        GB_UNROLL
        for (int distance = length / 2; distance; distance /= 2) {
            uint32_t others[EACH];
            GB_UNROLL
            for (int n = 0; n < EACH; n++)
                others[n] = distance < GB_LANES ? __shfl_xor_sync(GB_ALL_LANES, keys[n], distance)
                                                : keys[n ^ distance / GB_LANES];
            GB_UNROLL
            for (int n = 0; n < EACH; n++) {
                int number = n * GB_LANES + GB_LANE;
                bool keeps_least = !(number & distance) == !(number & length);
                keys[n] = keeps_least ? min(keys[n], others[n]) : max(keys[n], others[n]);
            }
        }
    }
}

/* Writes `count` listed columns and their sums in order, from slot q of C. */
template <int EACH>
GB_INLINE void write_row(const struct operands *on, struct table table, const gb_z *sums,
                         const uint32_t *listed, int64_t q, int count)
{
    uint32_t columns[EACH];
    GB_UNROLL
    for (int n = 0; n < EACH; n++)
        columns[n] = n * GB_LANES + GB_LANE < count ? listed[n * GB_LANES + GB_LANE] : VACANT;
    sort_in_registers<EACH>(columns);
    GB_UNROLL
    for (int n = 0, added = 0; n < EACH; n++) {
        if (columns[n] == VACANT)
            continue;
        set_column(&on->c, q + n * GB_LANES + GB_LANE, columns[n]);
        GB_STORE(on->c.values, q + n * GB_LANES + GB_LANE,
                 sums + place_of(table, columns[n], &added));
    }
}

GB_INLINE void list_keys(uint32_t *listed, struct table table)
{
    for (int at = GB_LANE, count = 0; at < places_of(table); at += GB_LANES) {
        uint32_t taken = __ballot_sync(GB_ALL_LANES, table.keys[at] != VACANT);
        if (taken >> GB_LANE & 1)
            listed[count + __popc(taken & ((1u << GB_LANE) - 1))] = table.keys[at];
        count += __popc(taken);
    }
    __syncwarp();
}

/* Over the bin's rows, one to a block. A whole warp takes one row of B at a time, whose columns
 * differ, so its sums need no atomics. */
GB_BLOCK_KERNEL(row_warp_fill, struct rows_arguments, GB_LANES)
{
    __shared__ __align__(16) uint32_t keys[PLACES];
    __shared__ uint32_t listed[ROW_WARP_ENTRIES];
    GB_DYNAMIC_SHARED(memory);
    gb_z *sums = (gb_z *)memory;
    int64_t row = k->queue[slice.first];
    int64_t q = on->c.starts[row];
    int count = (int)(on->c.starts[row + 1] - q);
    struct table table = empty_table(keys, count);
    for (int at = GB_LANE; at < places_of(table); at += GB_LANES)
        GB_IDENTITY(sums + at);
    __syncwarp();
    each_term<true>(on, row, [&](uint32_t j, gb_z *product) {
        int added = 0;
        int at = place_of(table, j, &added);
        if (TEAM < GB_LANES)
            GB_ATOMIC_ADD(sums, at, product);
        else if (added && !GB_START_IS_NEUTRAL)
            GB_COPY(sums + at, product);
        else
            GB_ADD(sums + at, product);
    });
    list_keys(listed, table);
    if (count <= GB_LANES)
        write_row<1>(on, table, sums, listed, q, count);
    else if (count <= 2 * GB_LANES)
        write_row<2>(on, table, sums, listed, q, count);
    else if (count <= 4 * GB_LANES)
        write_row<4>(on, table, sums, listed, q, count);
    else
        write_row<ROW_WARP_ENTRIES / GB_LANES>(on, table, sums, listed, q, count);
}
