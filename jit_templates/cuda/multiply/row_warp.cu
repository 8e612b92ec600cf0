/* Rows of A * B that have few entries, however many products, as a mesh's do. A block of one warp
 * sums a row in a small hash table, and sorts its columns in registers.
 *
 * Counting such a row would take nearly as long as summing it. So a sample estimates the entries,
 * as in Ocean (arXiv 2604.19004), and finished rows are staged until their places are known. A row
 * that overflows the table or the stage is left to the other accumulators. */
#include "cuda/multiply/rows.cuh"

constexpr uint32_t VACANT = 0xffffffff;
constexpr int PLACES = 2 * ROW_WARP_ENTRIES;
constexpr int BATCH = 4; /* lap3d:100: 2 were 5% slower, and 7 no faster */
constexpr int TOO_MANY = ROW_WARP_ENTRIES + 1;

struct table {
    uint32_t *keys;
    gb_z *sums;
    uint32_t *listed; /* the keys, as they came */
    int count;
    int shift; /* 32 less the log of the places in use */
};

GB_INLINE struct table empty_table(const struct operands *on, int64_t products)
{
    __shared__ __align__(16) uint32_t keys[PLACES];
    __shared__ uint32_t listed[ROW_WARP_ENTRIES + GB_LANES];
    GB_DYNAMIC_SHARED(sums);
    int shift = __clz((int)least_of(PLACES, most_of(GB_LANES, 2 * products)) - 1);
    int places = (int)(VACANT >> shift) + 1;
    __syncwarp();
    for (int at = GB_LANE; at < places / 4; at += GB_LANES)
        ((uint4 *)keys)[at] = make_uint4(VACANT, VACANT, VACANT, VACANT);
    for (int at = GB_LANE; TEAM < GB_LANES && at < places; at += GB_LANES)
        GB_IDENTITY((gb_z *)sums + at);
    __syncwarp();
    return {keys, (gb_z *)sums, listed, 0, shift};
}

/* A column's place, which it takes if it has none. Most products find their column there already,
 * and need no atomic. */
GB_INLINE int place_of(const struct table &table, uint32_t j, bool *is_new)
{
    for (uint32_t at = j * 0x9e3779b1u >> table.shift;; at = (at + 1) & VACANT >> table.shift) {
        uint32_t seen = *(volatile uint32_t *)(table.keys + at);
        if (seen == VACANT)
            seen = atomicCAS(table.keys + at, VACANT, j);
        *is_new = seen == VACANT;
        if (*is_new || seen == j)
            return (int)at;
    }
}

/* Each lane adds a product, unless its column is VACANT. Where the whole warp has one row of B, the
 * columns differ, so the sums need no atomics. */
GB_INLINE void add_products(const struct operands *on, struct table &table, uint32_t j,
                            gb_z *product)
{
    bool is_new = false;
    if (j != VACANT && table.count < TOO_MANY) {
        int at = place_of(table, j, &is_new);
        if (TEAM < GB_LANES)
            GB_ATOMIC_ADD(table.sums, at, product);
        else if (is_new)
            GB_COPY(table.sums + at, product);
        else
            GB_ADD(table.sums + at, product);
    }
    __syncwarp();
    uint32_t newcomers = __ballot_sync(GB_ALL_LANES, is_new);
    if (is_new)
        table.listed[table.count + __popc(newcomers & ((1u << GB_LANE) - 1))] = j;
    table.count += __popc(newcomers);
}

/* Each lane has the row of B for one of A's `entries` from slot `base`. A team takes such a row,
 * and the loads for BATCH of them are in flight together. */
GB_INLINE void add_rows(const struct operands *on, struct table &table, int64_t i, int64_t base,
                        int entries, struct span b)
{
    int length = (int)(b.end - b.begin);
    for (int first = 0, passed = 0; first < entries && table.count < TOO_MANY;) {
        int at = passed + GB_LANE % TEAM;
        uint32_t columns[BATCH];
        GB_DECLARE_MANY(z, products, BATCH);
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int entry = first + n * TEAMS + GB_LANE / TEAM;
            int64_t pb = __shfl_sync(GB_ALL_LANES, b.begin, entry) + at;
            bool exists = (at < __shfl_sync(GB_ALL_LANES, length, entry)) & (entry < entries);
            columns[n] = exists ? (uint32_t)sparse_column(&on->b, pb) : VACANT;
            if (exists)
                GB_PRODUCT(products + n, base + entry, pb, i, sparse_column(&on->a, base + entry),
                           columns[n]);
        }
        GB_UNROLL
        for (int n = 0; n < BATCH; n++)
            add_products(on, table, columns[n], products + n);
        bool is_in_batch = GB_LANE >= first && GB_LANE < first + BATCH * TEAMS;
        bool goes_on = __any_sync(GB_ALL_LANES, is_in_batch && length > passed + TEAM);
        passed = goes_on ? passed + TEAM : 0;
        first += goes_on ? 0 : BATCH * TEAMS;
    }
}

/* If the table's count is TOO_MANY or more, the row did not fit. */
GB_INLINE struct table sum_row(const struct operands *on, int64_t row, int64_t products)
{
    struct table table = empty_table(on, products);
    struct span a = stored_row(&on->a, row);
    for (int64_t base = a.begin; base < a.end && table.count < TOO_MANY; base += GB_LANES) {
        int entries = (int)least_of(GB_LANES, a.end - base);
        struct span b = {0, 0};
        if (GB_LANE < entries)
            b = find_row(&on->b, sparse_column(&on->a, base + GB_LANE));
        add_rows(on, table, row_index(&on->a, row), base, entries, b);
    }
    __syncwarp();
    return table;
}

/* Over the samples. */
GB_BLOCK_KERNEL(row_warp_sample, struct rows_arguments, GB_LANES)
{
    int64_t row = slice.first * k->sample_stride;
    int64_t products = k->products[row];
    if (products == 0 || products > k->most_products)
        return;
    int count = sum_row(on, row, products).count;
    bool is_sure = products <= ROW_WARP_ENTRIES;
    if (GB_LANE == 0 && count < TOO_MANY)
        atomic_increase(is_sure ? &k->sample->sure_entries : &k->sample->doubtful_entries, count);
    if (GB_LANE == 0 && !is_sure)
        atomic_increase(&k->sample->votes, count < TOO_MANY ? 1 : -1);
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

/* Writes the table's columns and sums in order, from place q of the stage. */
template <int EACH>
GB_INLINE void stage_row(const struct operands *on, const struct rows_arguments *k,
                         const struct table &table, int64_t q)
{
    uint32_t columns[EACH];
    GB_UNROLL
    for (int n = 0; n < EACH; n++)
        columns[n] =
            n * GB_LANES + GB_LANE < table.count ? table.listed[n * GB_LANES + GB_LANE] : VACANT;
    sort_in_registers<EACH>(columns);
    GB_UNROLL
    for (int n = 0; n < EACH; n++) {
        bool is_new;
        if (columns[n] == VACANT)
            continue;
        k->staged_columns[q + n * GB_LANES + GB_LANE] = columns[n];
        GB_STORE(k->sums, q + n * GB_LANES + GB_LANE,
                 table.sums + place_of(table, columns[n], &is_new));
    }
}

/* Over A's stored rows: stages those that fit, and moves them to their own bin. */
GB_BLOCK_KERNEL(row_warp_sum, struct rows_arguments, GB_LANES)
{
    for (int64_t row = slice.first; row < slice.end; row++) {
        int64_t products = k->products[row];
        if (products == 0 || products > k->most_products)
            continue;
        struct table table = sum_row(on, row, products);
        if (table.count >= TOO_MANY)
            continue;
        int64_t q =
            __shfl_sync(GB_ALL_LANES, GB_LANE ? 0 : atomic_increase(k->staged, table.count), 0);
        if (q + table.count > k->capacity)
            return;
        if (table.count <= GB_LANES)
            stage_row<1>(on, k, table, q);
        else if (table.count <= 2 * GB_LANES)
            stage_row<2>(on, k, table, q);
        else if (table.count <= 4 * GB_LANES)
            stage_row<4>(on, k, table, q);
        else
            stage_row<ROW_WARP_ENTRIES / GB_LANES>(on, k, table, q);
        if (GB_LANE == 0) {
            on->c.starts[row] = table.count;
            k->firsts[row] = q;
            k->bins[row] = BIN_ONE_WARP;
        }
    }
}

/* Over the bin's rows, one to a warp. */
GB_KERNEL(row_warp_place, struct rows_arguments)
{
    int64_t row = k->queue[slice.first];
    struct span place = stored_row(&on->c, row);
    int64_t shift = k->firsts[row] - place.begin;
    for (int64_t q = place.begin + GB_LANE; q < place.end; q += GB_LANES) {
        set_column(&on->c, q, k->staged_columns[q + shift]);
        GB_STORE(on->c.values, q, GB_AT(z, k->sums, q + shift));
    }
}
