/* C<mask> = A * B for one short row A, in a single launch of a single block: a search takes
 * thousands of such steps, and each would otherwise cost more in launches than in work.
 *
 * The products that the mask allows are listed in shared memory. Their columns are then ranked
 * without a sort, a digit at a time from the top: each sets its digit's bit in the word of its rank
 * so far, and counting bits gives the finer rank. Equal columns get equal ranks, so each product
 * can be added straight to its place in C. If the products do not fit, it says so and writes
 * nothing. */
#include "common/multiply/push.h"
#include "cuda/block.cuh"

constexpr int THREADS = BLOCK_PUSH_THREADS;
constexpr int ITEMS = GB_CONSTANT(BLOCK_PUSH_ITEMS); /* for each thread */
constexpr int CAPACITY = ITEMS * THREADS;
constexpr int BATCH = 4;       /* products whose loads a thread keeps in flight */
constexpr int FIRST_BITS = 15; /* a word for each thread */

struct workspace {
    gb_z products[CAPACITY];
    uint32_t columns[CAPACITY];
    uint32_t words[CAPACITY]; /* at first, the number of the first product of each entry of A */
    uint16_t ranks[CAPACITY]; /* bits before each word */
};

/* Returns the number of products, or at least more than `most`. */
GB_INLINE int number_products(const struct operands *on, struct workspace *space, int most)
{
    int entries = (int)on->a.slots;
    int each = (entries + THREADS - 1) / THREADS;
    int first = (int)threadIdx.x * each;
    int lengths[ITEMS];
    int own = 0;
    GB_UNROLL
    for (int n = 0; n < ITEMS; n++) {
        struct span row = {0, 0};
        if (n < each && first + n < entries)
            row = find_row(&on->b, sparse_column(&on->a, first + n));
        lengths[n] = (int)least_of(row.end - row.begin, most + 1);
        own += lengths[n];
    }
    int total;
    int start = block_scan(own, &total);
    GB_UNROLL
    for (int n = 0; n < ITEMS; n++) {
        if (n < each && first + n < entries)
            space->words[first + n] = start;
        start += lengths[n];
    }
    __syncthreads();
    return total;
}

/* Returns how many the mask allows. Those past the capacity are lost. */
GB_INLINE int list_products(const struct operands *on, struct workspace *space, int products)
{
    __shared__ int listed;
    if (threadIdx.x == 0)
        listed = 0;
    __syncthreads();
    for (int first = (int)threadIdx.x; first < products; first += BATCH * THREADS) {
        int pa[BATCH];
        int64_t pb[BATCH];
        uint32_t j[BATCH];
        bool allowed[BATCH];
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int number = first + n * THREADS;
            allowed[n] = number < products;
            if (!allowed[n])
                continue;
            pa[n] = (int)nearest_slot(space->words, false, {0, on->a.slots}, number);
            pb[n] = find_row(&on->b, sparse_column(&on->a, pa[n])).begin +
                    (number - (int)space->words[pa[n]]);
            j[n] = (uint32_t)sparse_column(&on->b, pb[n]);
        }
        GB_UNROLL
        for (int n = 0; n < BATCH; n++)
            allowed[n] = allowed[n] && mask_allows(on, 0, j[n]);
        GB_UNROLL
        for (int n = 0; n < BATCH; n++) {
            int at = allowed[n] ? atomicAdd(&listed, 1) : CAPACITY;
            if (at >= CAPACITY)
                continue;
            space->columns[at] = j[n];
            GB_PRODUCT(space->products + at, pa[n], pb[n], 0, sparse_column(&on->a, pa[n]), j[n]);
        }
    }
    __syncthreads();
    return listed;
}

/* Returns the number of bits. */
GB_INLINE int rank_words(struct workspace *space, int count)
{
    int each = (count + THREADS - 1) / THREADS;
    int first = (int)threadIdx.x * each;
    int end = (int)least_of(first + each, count);
    int own = 0;
    for (int word = first; word < end; word++)
        own += count_bits(space->words[word]);
    int total;
    int before = block_scan(own, &total);
    for (int word = first; word < end; word++) {
        space->ranks[word] = (uint16_t)before;
        before += count_bits(space->words[word]);
    }
    __syncthreads();
    return total;
}

#define EACH_ITEM(n, at)            \
    GB_UNROLL                       \
    for (int n = 0; n < ITEMS; n++) \
        if (int at = n * THREADS + (int)threadIdx.x; at < count)

/* Gives each of a thread's items its place among the distinct columns, and returns their number. */
GB_INLINE int rank_columns(int *places, struct workspace *space, int count, int column_bits)
{
    int top = (int)most_of(0, column_bits - FIRST_BITS);
    int words = THREADS;
    EACH_ITEM(n, at)
        places[n] = (int)(space->columns[at] >> top >> 5);
    for (int digit_mask = 31;;) {
        for (int word = (int)threadIdx.x; word < words; word += THREADS)
            space->words[word] = 0;
        __syncthreads();
        EACH_ITEM(n, at)
            atomicOr(&space->words[places[n]], 1u << (space->columns[at] >> top & digit_mask));
        __syncthreads();
        words = rank_words(space, words);
        EACH_ITEM(n, at) {
            uint32_t below = (1u << (space->columns[at] >> top & digit_mask)) - 1;
            places[n] = space->ranks[places[n]] + count_bits(space->words[places[n]] & below);
        }
        if (top == 0)
            return words;
        __syncthreads();
        int digit_bits = (int)least_of(5, top);
        top -= digit_bits;
        digit_mask = (1 << digit_bits) - 1;
    }
}

/* With the block alone on its processor, the compiler need not spill to make room for another. */
#define LONE_BLOCK THREADS, 1

/* C's second row start becomes its number of entries, or -1. */
GB_BLOCK_KERNEL(push_block, struct block_push_arguments, LONE_BLOCK)
{
    GB_DYNAMIC_SHARED(memory);
    struct workspace *space = (struct workspace *)memory;
    int products = number_products(on, space, k->most_products);
    int count = products <= k->most_products ? list_products(on, space, products) : CAPACITY + 1;
    int entries = count > CAPACITY ? -1 : 0;
    int places[ITEMS];
    if (count > 0 && count <= CAPACITY) {
        entries = rank_columns(places, space, count, bit_length(on->c.width - 1));
        if (GB_SUM != SUM_BY_STORE) {
            for (int q = (int)threadIdx.x; q < entries; q += THREADS)
                GB_IDENTITY(GB_AT(z, on->c.values, q));
            __syncthreads();
        }
        EACH_ITEM(n, at) {
            set_column(&on->c, places[n], space->columns[at]);
            if (GB_SUM == SUM_BY_STORE)
                GB_STORE(on->c.values, places[n], space->products + at);
            else
                GB_ATOMIC_ADD(on->c.values, places[n], space->products + at);
        }
    }
    if (threadIdx.x == 0) {
        on->c.starts[0] = 0;
        on->c.starts[1] = entries;
    }
}
