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

GB_INLINE void store_sum(GB_UNUSED const struct operands *on, struct slice_sums to,
                         struct slice slice, const void *sum, bool exists)
{
    to.exist[slice.index] = exists;
    if (exists)
        GB_STORE(to.values, slice.index, sum);
}

/* The terms are the template's, unless they are the sums of an earlier round. */
struct terms {
    const TERM_SOURCE *source;
    bool are_sums;
    struct slice_sums sums;
};

GB_INLINE void fetch_any_terms(const struct operands *on, struct terms from, int64_t p, int count,
                               void *terms, bool *exist)
{
    if (!from.are_sums) {
        fetch_terms(on, from.source, p, count, GB_AT(z, terms, 0), exist);
        return;
    }
    GB_UNROLL
    for (int64_t s = 0; s < count; s++) {
        exist[s] = from.sums.exist[p + s * GB_LANES];
        GB_LOAD(GB_AT(z, terms, s), from.sums.values, p + s * GB_LANES);
    }
}

GB_INLINE bool has_whole_round(int64_t p, struct slice slice)
{
    return p + (int64_t)(SUMS_IN_ROTATION - 1) * GB_LANES < slice.end;
}

/* Each lane keeps several sums in rotation, which hides the latency of both loads and adds. */
GB_INLINE void sum_in_rotation(const struct operands *on, struct terms from, struct slice_sums to,
                               struct slice slice)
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
        fetch_any_terms(on, from, p, SUMS_IN_ROTATION, terms, term_exists);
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
        fetch_any_terms(on, from, p, 1, terms, term_exists);
        if (term_exists[0])
            GB_ACCUMULATE(total, total_exists, terms);
    }

    GB_SUM_LANES(total, total_exists, GB_LANES);
    if (GB_LANE == 0)
        store_sum(on, to, slice, total, total_exists);
}

#ifdef GB_CUDA
/* One launch at a time uses a mailbox, and leaves its count at 0. */
GB_DEVICE_VARIABLE int64_t slices_ended[MOST_MAILBOXES];

/* For a whole warp. If it is the last, it can read what all the others have written. */
GB_INLINE bool ends_last(int64_t *ended, int64_t slices)
{
    __threadfence();
    bool is_last = GB_LANE == 0 && atomic_increase(ended, 1) == slices - 1;
    if (is_last)
        *ended = 0;
    __threadfence();
    return __any_sync(GB_ALL_LANES, is_last);
}

/* The second round of a sum, in the order in which a launch of its own would add. */
GB_INLINE void post_total(const struct operands *on, const struct reduce_arguments *k)
{
    int64_t slices = (on->count + on->slice_length - 1) / on->slice_length;
    if (slices > 1 && !ends_last(&slices_ended[k->mailbox], slices))
        return;
    if (slices > 1)
        sum_in_rotation(on, {NULL, true, k->sums}, k->total, {0, 0, slices, 0});
    if (GB_LANE == 0)
        post_to_host(k->posted);
}
#endif

GB_INLINE void sum_slice(const struct operands *on, const TERM_SOURCE *source,
                         const struct reduce_arguments *k, struct slice slice)
{
    struct terms own = {source, false, {NULL, NULL}};
    sum_in_rotation(on, own, k->sums, slice);
#ifdef GB_CUDA
    if (k->posted)
        post_total(on, k);
#endif
}

#endif
