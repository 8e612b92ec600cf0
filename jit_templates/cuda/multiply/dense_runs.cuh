/* What a lane of sparse x dense holds of a row: a run of neighbouring values, which it loads and
 * stores as a vector. A place is where a run begins in C, or in the carries. */
#ifndef CUDA_MULTIPLY_DENSE_RUNS_CUH
#define CUDA_MULTIPLY_DENSE_RUNS_CUH

#include "common/multiply/shares.h"

constexpr int RUN = GB_CONSTANT(PULL_VALUES); /* it divides the width */

/* Left to run time, this made products without a beta 3% slower. */
constexpr bool READS_C = GB_SCALED == SCALED_WITH_BETA;

/* A run that is as long as a machine word, or a vector, is aligned as one. The sums for a run of
 * halves are two vectors. */
template <typename Item>
struct alignas(RUN == 8 && sizeof(Item) == 4 ? 16
               : RUN > 1 && sizeof(Item) * RUN <= 16 && 16 % sizeof(Item) == 0
                   ? sizeof(Item) * RUN
                   : alignof(Item)) run_of {
    Item items[RUN];
};

/* Without gaps in B, a row that has an entry has all its sums. */
GB_INLINE bool has_gaps(const struct operands *on)
{
    return on->b.layout & LAYOUT_BITMAP;
}

template <typename Item> GB_INLINE void store_run(void *array, int64_t place, run_of<Item> run)
{
    *(run_of<Item> *)((Item *)array + place) = run;
}

/* The same, but the cache may drop four halves before any of B. */
template <typename Item> GB_INLINE void store_run_once(void *array, int64_t place, run_of<Item> run)
{
    if constexpr (sizeof run == sizeof(uint2) && alignof(run_of<Item>) == sizeof(uint2)) {
        uint2 words;
        memcpy(&words, (const void *)&run, sizeof words);
        __stcs((uint2 *)((Item *)array + place), words);
    } else {
        store_run(array, place, run);
    }
}

GB_INLINE run_of<bool> run_of_flags(bool flag)
{
    run_of<bool> flags;
    GB_UNROLL
    for (bool &item : flags.items)
        item = flag;
    return flags;
}

/* The assembler makes one instruction of this, but three of the plain sum, or of mad.wide. */
GB_INLINE const char *address_of_item(const char *first, uint32_t index, uint32_t size)
{
#ifdef __CUDACC_RTC__
    asm("{ .reg .u32 low, high; mov.b64 {low, high}, %0;"
        "  mad.lo.cc.u32 low, %1, %2, low; madc.hi.u32 high, %1, %2, high;"
        "  mov.b64 %0, {low, high}; }"
        : "+l"(first)
        : "r"(index), "r"(size));
    __builtin_assume(__isGlobal(first));
    return first;
#else
    return first + (uint64_t)index * size;
#endif
}

GB_INLINE uint32_t bytes_in_value_of_b(const struct operands *on)
{
    return GB_IS_GENERIC ? on->b.value_size : sizeof(gb_b);
}

/* They are under 4 GB. */
GB_INLINE uint32_t bytes_in_row_of_b(const struct operands *on)
{
    return (uint32_t)on->b.width * bytes_in_value_of_b(on);
}

GB_INLINE run_of<gb_b> load_run(const struct operands *on, const char *from)
{
    run_of<gb_b> run;
    bool iso = on->b.layout & LAYOUT_ISO;
#if GB_IS_GENERIC
    GB_UNROLL
    for (int v = 0; v < RUN; v++)
        run.items[v] =
            GB_READS_B ? load_word(iso ? on->b.values : from, on->b.value_size, iso ? 0 : v) : 0;
#else
    if (GB_READS_B && !iso)
        return *(const run_of<gb_b> *)from;
    GB_UNROLL
    for (int v = 0; v < RUN && GB_READS_B; v++)
        run.items[v] = *GB_VALUE(b, 0);
#endif
    return run;
}

/* What a scaled product finds in C. It is read once, so the cache may drop it before any of B. */
GB_INLINE run_of<gb_z> load_old(const struct operands *on, int64_t place)
{
    const gb_z *from = GB_AT(z, on->c.values, place);
    run_of<gb_z> old;
    if constexpr (sizeof old == sizeof(uint4) && alignof(run_of<gb_z>) == sizeof(uint4)) {
        uint4 words = __ldcs((const uint4 *)from);
        memcpy(&old, (const void *)&words, sizeof words);
    } else {
        old = *(const run_of<gb_z> *)from;
    }
    return old;
}

GB_INLINE void scale_run(const struct operands *on, struct scaling by, run_of<gb_z> *sums,
                         bool exist, const run_of<gb_z> *old)
{
    by.beta_is_zero = !READS_C;
    GB_UNROLL
    for (int v = 0; v < RUN && GB_SCALED; v++)
        scale_sum(on, &by, sums->items + v, exist, old->items + v);
}

/* What a full C has in a row with no terms, unless the product is scaled. */
GB_INLINE void store_zeros(const struct operands *on, int64_t place)
{
#if GB_IS_GENERIC
    store_run(on->c.values, place, run_of<gb_z>{});
#else
    store_run(on->c.values, place, run_of<gb_c>{});
#endif
}

/* The run at column j of a batch of the rows that have no entries, from the `first` of them. */
GB_INLINE void finish_empty_rows(const struct operands *on, const struct pull_arguments *k,
                                 int64_t first, int64_t j)
{
    int64_t places[EMPTY_ROWS_BATCH];
    run_of<gb_z> old[READS_C ? EMPTY_ROWS_BATCH : 1];
    GB_UNROLL
    for (int n = 0; n < EMPTY_ROWS_BATCH; n++) {
        places[n] = k->empty_rows[least_of(first + n, k->empty_count - 1)] * on->c.width + j;
        if (READS_C)
            old[n] = load_old(on, places[n]);
    }
    GB_UNROLL
    for (int n = 0; n < EMPTY_ROWS_BATCH; n++) {
        run_of<gb_z> sums;
        scale_run(on, k->scaling, &sums, false, old + (READS_C ? n : 0));
        if (GB_SCALED)
            store_run(on->c.values, places[n], sums);
        else if (on->c.layout & LAYOUT_BITMAP)
            store_run(on->c.present, places[n], run_of_flags(false));
        else
            store_zeros(on, places[n]);
    }
}

/* For common/multiply/carries.h. With 8 in flight, fewer blocks were resident, and the fold was
 * slower. */
#define CARRY_RUN RUN
constexpr int CARRY_BATCH = 4;

GB_INLINE void load_carry(const struct operands *on, const struct pull_arguments *k, gb_z *terms,
                          bool *exist, int64_t place)
{
    run_of<gb_z> run = *(const run_of<gb_z> *)GB_AT(z, k->carries, place);
    GB_UNROLL
    for (int v = 0; v < RUN; v++) {
        terms[v] = run.items[v];
        exist[v] = !has_gaps(on) || k->carry_exists[place + v];
    }
}

#endif
