/* Rows of A * B by a shared bitmap over the row's span of columns. Ranking its bits gives sorted
 * output for free. A span wider than the bitmap is taken a window at a time.
 *
 * Shared memory holds the bitmap, and for the fill a rank for each 128 bits, and then the sums. */
#include "cuda/multiply/rows.cuh"

constexpr int QUAD_BITS = 128;

GB_INLINE int count_quad(const uint4 &quad)
{
    return __popc(quad.x) + __popc(quad.y) + __popc(quad.z) + __popc(quad.w);
}

GB_INLINE struct window window_at(const struct rows_arguments *k, int64_t row, int64_t offset)
{
    return {(uint32_t)(k->firsts[row] + offset),
            (uint32_t)least_of(k->capacity, k->spans[row] - offset), k->spans[row] <= k->capacity};
}

/* A thread's part of the bitmap. An odd length keeps neighbouring threads in different banks. */
struct part {
    int first;
    int end;
};

GB_INLINE struct part own_part(struct window window)
{
    int quads = (int)((window.width + QUAD_BITS - 1) / QUAD_BITS);
    int length = (quads + (int)blockDim.x - 1) / (int)blockDim.x | 1;
    return {min(quads, (int)threadIdx.x * length), min(quads, ((int)threadIdx.x + 1) * length)};
}

/* Sets the window's bits. Returns how many come before the thread's part, and in *total all. */
GB_INLINE int mark_window(const struct operands *on, int64_t row, struct window window,
                          uint4 *quads, int *total)
{
    struct part part = own_part(window);
    for (int n = part.first; n < part.end; n++)
        quads[n] = make_uint4(0, 0, 0, 0);
    __syncthreads();
    each_product(on, stored_row(&on->a, row), window, [&](int64_t, int64_t, uint32_t j) {
        atomicOr((uint32_t *)quads + ((j - window.first) >> 5), 1u << ((j - window.first) & 31));
    });
    __syncthreads();
    int count = 0;
    for (int n = part.first; n < part.end; n++)
        count += count_quad(quads[n]);
    return block_scan(count, total);
}

/* Over a bin's rows, one to a block. */
GB_BLOCK_KERNEL(row_bitmap_count, struct rows_arguments, ROW_MAX_THREADS)
{
    GB_DYNAMIC_SHARED(memory);
    int64_t row = k->queue[slice.first];
    int64_t count = 0;
    for (int64_t offset = 0; offset < k->spans[row]; offset += k->capacity) {
        int in_window;
        mark_window(on, row, window_at(k, row, offset), (uint4 *)memory, &in_window);
        count += in_window;
    }
    if (threadIdx.x == 0)
        on->c.starts[row] = count;
}

/* A warp to a word and a lane to a bit, so that the stores lie side by side. */
GB_INLINE void list_columns(const struct operands *on, struct window window, const uint4 *quads,
                            const int *ranks, int64_t q)
{
    for (uint32_t n = GB_WARP; n * QUAD_BITS < window.width; n += blockDim.x / GB_LANES) {
        uint32_t words[] = {quads[n].x, quads[n].y, quads[n].z, quads[n].w};
        int rank = ranks[n];
        GB_UNROLL
        for (int w = 0; w < 4; w++) {
            if (words[w] >> GB_LANE & 1)
                set_column(&on->c, q + rank + __popc(words[w] & ((1u << GB_LANE) - 1)),
                           window.first + n * QUAD_BITS + w * 32 + GB_LANE);
            rank += __popc(words[w]);
        }
    }
    __syncthreads();
}

GB_BLOCK_KERNEL(row_bitmap_fill, struct rows_arguments, ROW_MAX_THREADS)
{
    GB_DYNAMIC_SHARED(memory);
    uint4 *quads = (uint4 *)memory;
    int *ranks = (int *)(quads + k->capacity / QUAD_BITS);
    gb_z *sums = (gb_z *)(ranks + k->capacity / QUAD_BITS);
    int64_t row = k->queue[slice.first];
    int64_t q = on->c.starts[row];
    for (int64_t offset = 0; offset < k->spans[row]; offset += k->capacity) {
        struct window window = window_at(k, row, offset);
        int count;
        int rank = mark_window(on, row, window, quads, &count);
        struct part part = own_part(window);
        for (int n = part.first; n < part.end; n++) {
            ranks[n] = rank;
            rank += count_quad(quads[n]);
        }
        /* In a thin window each product writes its column, which is cheaper than seeking the bits.
         */
        bool is_thin = count < (int)window.width / 16;
        sum_products(on, k, row, window, q, count, sums, [&](uint32_t j) {
            uint32_t bit = j - window.first;
            const uint64_t *halves = (const uint64_t *)(quads + bit / QUAD_BITS);
            uint64_t below = ((uint64_t)1 << (bit & 63)) - 1;
            int place = ranks[bit / QUAD_BITS] + __popcll(halves[bit >> 6 & 1] & below) +
                        (bit & 64 ? __popcll(halves[0]) : 0);
            if (is_thin)
                set_column(&on->c, q + place, j);
            return place;
        });
        if (!is_thin)
            list_columns(on, window, quads, ranks, q);
        q += count;
    }
}
