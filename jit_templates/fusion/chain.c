/* Over the slots: a chain of element-wise calls, and perhaps the sum of each slice of one result.
 * Each input is read once, and only results that are needed later are written. The sums are added
 * in the order of common/elementwise/reduce.c.
 *
 * The prelude has the chain itself, as a gb_slot and its functions (src/launch/chain_source.c). A
 * result may take an input's place, so a batch of slots is loaded whole before any is stored. There
 * is no generic build: until this is compiled, src/launch/chain_runs.c serves, or else the calls
 * run one by one. */
#include "fusion/chain.h"

/* to = condition ? x : y. A bitmap's gaps are often random, so a CPU must not branch on them. */
#ifdef GB_CUDA
#define GB_CHOOSE(to, condition, x, y) ((to) = (condition) ? (x) : (y))
#else
#define GB_CHOOSE(to, condition, x, y) choose_bytes(&(to), condition, &(x), &(y), sizeof(to))

GB_INLINE void choose_bytes(void *to, bool condition, const void *x, const void *y, size_t size)
{
    uint64_t words[2] = {0, 0};
    if (__builtin_constant_p(condition) || size > sizeof *words) {
        memmove(to, condition ? x : y, size);
        return;
    }
    memcpy(&words[0], x, size);
    memcpy(&words[1], y, size);
    words[1] ^= (words[0] ^ words[1]) & -(uint64_t)condition;
    memcpy(to, &words[1], size);
}
#endif

#include "common/kernel.h"

#ifdef GB_CUDA
using algebra::gb_slot;
#endif

/* Runs `count` slots, a lane's stride apart, and gives their terms. */
GB_INLINE void fetch_terms(GB_UNUSED const struct operands *on, const struct chain_arguments *k,
                           int64_t p, int count, gb_z *terms, bool *exist)
{
    gb_slot slots[SUMS_IN_ROTATION] = {0};
    GB_UNROLL
    for (int s = 0; s < count; s++)
        gb_load_slot(&slots[s], k, p + s * GB_LANES);
    GB_UNROLL
    for (int s = 0; s < count; s++)
        gb_compute_slot(&slots[s]);
    GB_UNROLL
    for (int s = 0; s < count; s++) {
        gb_store_slot(&slots[s], k, p + s * GB_LANES);
        exist[s] = gb_term_of_slot(&terms[s], &slots[s]);
    }
}

#define TERM_SOURCE struct chain_arguments
#include "common/elementwise/sums.h"

GB_INLINE void run_slots(const struct operands *on, const struct chain_arguments *k,
                         struct slice slice)
{
    GB_DECLARE_MANY(z, terms, SUMS_IN_ROTATION);
    bool exist[SUMS_IN_ROTATION];
    int64_t p = slice.first + GB_LANE;
    for (; has_whole_round(p, slice); p += SUMS_IN_ROTATION * GB_LANES)
        fetch_terms(on, k, p, SUMS_IN_ROTATION, terms, exist);
    for (; p < slice.end; p += GB_LANES)
        fetch_terms(on, k, p, 1, terms, exist);
}

/* As the CPU sums a bitmap: each word of 32 slots first. */
GB_INLINE void sum_slots_by_words(const struct operands *on, const struct chain_arguments *k,
                                  struct slice slice)
{
    GB_DECLARE_SUM(total);
    for (int64_t first = slice.first; first < slice.end; first += 32) {
        GB_DECLARE_MANY(z, terms, 32);
        uint32_t present = 0;
        for (int n = 0; n < least_of(32, slice.end - first); n++) {
            bool exists;
            fetch_terms(on, k, first + n, 1, terms + n, &exists);
            present |= (uint32_t)exists << n;
        }
        GB_DECLARE_SUM(part);
        for (; present; present &= present - 1)
            GB_ACCUMULATE(part, part_exists, terms + lowest_bit(present));
        if (part_exists)
            GB_ACCUMULATE(total, total_exists, part);
    }
    store_sum(on, k->summing.sums, slice, total, total_exists);
}

GB_KERNEL(fused_chain, struct chain_arguments)
{
    if (!GB_CHAIN_SUMS)
        run_slots(on, k, slice);
    else if (GB_CHAIN_SUMS_GAPS && GB_LANES == 1)
        sum_slots_by_words(on, k, slice);
    else
        sum_slice(on, k, &k->summing, slice);
}
