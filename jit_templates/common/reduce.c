/* Over A's slots: the sum of each slice, if it has any entry. Each lane keeps several sums in a
 * fixed rotation, which hides the latency of both loads and adds and leaves the bits the same from
 * run to run. */
#include "common/reduce.h"

#include "common/kernel.h"

enum { SUMS = 8 };

/* GCC 12's loop vectorizer keeps only one of several sums if they wrap through an unsigned type, as
 * those of signed integers do here. It leaves alone a loop that holds this. */
#if defined(__GNUC__) && !defined(__CUDACC__)
#define NO_LOOP_VECTORIZER __asm__ volatile("")
#else
#define NO_LOOP_VECTORIZER
#endif

GB_KERNEL(reduce_slices, struct reduce_arguments)
{
    GB_DECLARE_MANY(z, sums, SUMS);
    bool exist[SUMS];
    GB_DECLARE(z, term);
    GB_UNROLL
    for (int s = 0; s < SUMS; s++)
        GB_CLEAR(GB_AT(z, sums, s), exist[s]);

    GB_DECLARE_SUM(total);
    int64_t p = slice.first + GB_LANE;
    for (; p + (int64_t)(SUMS - 1) * GB_LANES < slice.end; p += (int64_t)SUMS * GB_LANES) {
        NO_LOOP_VECTORIZER;
        GB_UNROLL
        for (int64_t s = 0; s < SUMS; s++) {
            if (holds_entry(&on->a, p + s * GB_LANES)) {
                GB_LOAD_A(term, p + s * GB_LANES);
                GB_ACCUMULATE(GB_AT(z, sums, s), exist[s], term);
            }
        }
    }
    GB_UNROLL
    for (int s = 0; s < SUMS; s++)
        if (exist[s])
            GB_ACCUMULATE(total, total_exists, GB_AT(z, sums, s));
    for (; p < slice.end; p += GB_LANES) {
        if (holds_entry(&on->a, p)) {
            GB_LOAD_A(term, p);
            GB_ACCUMULATE(total, total_exists, term);
        }
    }

    GB_SUM_LANES(total, total_exists, GB_LANES);
    if (GB_LANE == 0) {
        k->exist[slice.index] = total_exists;
        if (total_exists)
            GB_STORE(k->sums, slice.index, total);
    }
}
