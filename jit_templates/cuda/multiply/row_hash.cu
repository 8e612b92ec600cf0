/* Rows of A * B whose products are spread too thinly for a bitmap. A shared hash table finds the
 * distinct columns, a bitonic sort orders them, and each product then finds its place by a search.
 *
 * Shared memory holds the table, and for the fill half as many columns, and then the sums. */
#include "cuda/multiply/rows.cuh"

constexpr uint32_t VACANT = 0xffffffff;

/* Calls found(j) once for each distinct column of a row, of which there are at most `most`. */
template <typename Found>
GB_INLINE void each_column(const struct operands *on, int64_t row, uint32_t *table, int most,
                           Found found)
{
    int shift = __clz(2 * most - 1);
    uint32_t last = VACANT >> shift;
    for (uint32_t at = threadIdx.x; at <= last; at += blockDim.x)
        table[at] = VACANT;
    __syncthreads();
    each_product(on, stored_row(&on->a, row), {0, 0, true}, [&](int64_t, int64_t, uint32_t j) {
        for (uint32_t at = j * 0x9e3779b1u >> shift;; at = (at + 1) & last) {
            uint32_t seen = atomicCAS(table + at, VACANT, j);
            if (seen == VACANT)
                found(j);
            if (seen == VACANT || seen == j)
                return;
        }
    });
}

/* Over a bin's rows, one to a block. */
GB_BLOCK_KERNEL(row_hash_count, struct rows_arguments, ROW_MAX_THREADS)
{
    GB_DYNAMIC_SHARED(memory);
    int64_t row = k->queue[slice.first];
    int own = 0;
    int count;
    each_column(on, row, (uint32_t *)memory, (int)k->products[row], [&](uint32_t) { own++; });
    block_scan(own, &count);
    if (threadIdx.x == 0)
        on->c.starts[row] = count;
}

/* This form of the network only ever moves the lesser key down, so `count` need not be a power of
 * two. */
GB_INLINE void bitonic_sort(uint32_t *keys, int count)
{
    for (int half = 1; half < count; half *= 2) {
        for (int distance = half; distance; distance /= 2) {
            for (int n = (int)threadIdx.x;; n += (int)blockDim.x) {
                int low = n + (n & -distance);
                int high = low ^ (distance == half ? 2 * half - 1 : distance);
                if (low >= count)
                    break;
                if (high < count && keys[high] < keys[low]) {
                    uint32_t greater = keys[low];
                    keys[low] = keys[high];
                    keys[high] = greater;
                }
            }
            __syncthreads();
        }
    }
}

GB_BLOCK_KERNEL(row_hash_fill, struct rows_arguments, ROW_MAX_THREADS)
{
    GB_DYNAMIC_SHARED(memory);
    __shared__ int listed;
    uint32_t *table = (uint32_t *)memory;
    uint32_t *columns = table + k->capacity;
    int64_t row = k->queue[slice.first];
    int64_t q = on->c.starts[row];
    int count = (int)(on->c.starts[row + 1] - q);
    if (threadIdx.x == 0)
        listed = 0;
    each_column(on, row, table, count, [&](uint32_t j) { columns[atomicAdd(&listed, 1)] = j; });
    __syncthreads();
    bitonic_sort(columns, count);
    for (int n = (int)threadIdx.x; n < count; n += (int)blockDim.x)
        set_column(&on->c, q + n, columns[n]);
    sum_products(on, k, row, {0, 0, true}, q, count, (gb_z *)(columns + k->capacity / 2),
                 [&](uint32_t j) {
                     return nearest_slot(columns, false, {0, count}, j);
                 });
}
