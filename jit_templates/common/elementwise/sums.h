/* The sum of a slice of terms, in an order that is fixed, so that its bits are the same from run to
 * run. Before including this, a template defines the type TERM_SOURCE, and a function fetch_terms
 * that gives a number of terms, a lane's stride apart, and says which exist. */
#ifndef COMMON_ELEMENTWISE_SUMS_H
#define COMMON_ELEMENTWISE_SUMS_H

#include "common/elementwise/reduce.h"

#include "common/kernel.h"

/* GCC 12's loop vectorizer keeps only one of several sums if they wrap through an unsigned type, as
 * those of signed integers do here. It leaves alone a loop that holds this. */
#if defined(__GNUC__) && !defined(__CUDACC__)
#define NO_LOOP_VECTORIZER __asm__ volatile("")
#else
#define NO_LOOP_VECTORIZER
#endif

GB_INLINE void store_sum(GB_UNUSED const struct operands *on, const struct reduce_arguments *k,
                         struct slice slice, const void *sum, bool exists)
{
    k->exist[slice.index] = exists;
    if (exists)
        GB_STORE(k->sums, slice.index, sum);
    if (k->posted)
        post_to_host(k->posted);
}

GB_INLINE bool has_whole_round(int64_t p, struct slice slice)
{
    return p + (int64_t)(SUMS_IN_ROTATION - 1) * GB_LANES < slice.end;
}

/* Each lane keeps several sums in rotation, which hides the latency of both loads and adds. */
GB_INLINE void sum_in_rotation(const struct operands *on, const TERM_SOURCE *source,
                               const struct reduce_arguments *results, struct slice slice)
{
    GB_DECLARE_MANY(z, sums, SUMS_IN_ROTATION);
    GB_DECLARE_MANY(z, terms, SUMS_IN_ROTATION);
    bool exist[SUMS_IN_ROTATION];
    bool term_exists[SUMS_IN_ROTATION];
    GB_UNROLL
    for (int s = 0; s < SUMS_IN_ROTATION; s++)
        GB_CLEAR(GB_AT(z, sums, s), exist[s]);

    GB_DECLARE_SUM(total);
    int64_t p = slice.first + GB_LANE;
    for (; has_whole_round(p, slice); p += (int64_t)SUMS_IN_ROTATION * GB_LANES) {
        if (GB_BY_RUNS(exist[0] && rotate_by_runs(on, sums, SUMS_IN_ROTATION, &p, slice.end)))
            break;
        NO_LOOP_VECTORIZER;
        fetch_terms(on, source, p, SUMS_IN_ROTATION, terms, term_exists);
        GB_UNROLL
        for (int s = 0; s < SUMS_IN_ROTATION; s++)
            if (term_exists[s])
                GB_ACCUMULATE(GB_AT(z, sums, s), exist[s], GB_AT(z, terms, s));
    }
    GB_UNROLL
    for (int s = 0; s < SUMS_IN_ROTATION; s++)
        if (exist[s])
            GB_ACCUMULATE(total, total_exists, GB_AT(z, sums, s));
    for (; p < slice.end; p += GB_LANES) {
        fetch_terms(on, source, p, 1, terms, term_exists);
        if (term_exists[0])
            GB_ACCUMULATE(total, total_exists, terms);
    }

    GB_SUM_LANES(total, total_exists, GB_LANES);
    if (GB_LANE == 0)
        store_sum(on, results, slice, total, total_exists);
}

#endif
