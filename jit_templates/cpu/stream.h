/* What the CPU's products with a dense operand share: reading A from end to end, and sums that lie
 * side by side. */
#ifndef CPU_STREAM_H
#define CPU_STREAM_H

#include "common/multiply/shares.h"
#include "cpu/prefetch.h"

enum { STREAM_RUN = 8, STREAM_AHEAD = 512, GATHER_AHEAD = 64 }; /* entries */

/* On kron and urand, looking ahead in B lost up to a fifth at 4 and 8 MB, and gained 5% at 16. */
enum { FAR_BYTES = 12 << 20 };

/* One core's own prefetching falls behind two streams while it also waits for B. */
GB_INLINE void prefetch_stream(const struct view *a, int64_t p)
{
    prefetch_column(a, p + STREAM_AHEAD);
    prefetch_value(a, p + STREAM_AHEAD);
}

/* What a full C has in a row with no terms, unless the product is scaled. */
GB_INLINE void zero_values(const struct view *c, int64_t first, int count)
{
    memset((char *)c->values + first * c->value_size, 0, (size_t)count * c->value_size);
}

/* What a C with gaps has in rows with no terms. Their values are left alone. */
GB_INLINE void clear_rows(const struct view *c, int64_t first, int64_t end)
{
    memset(c->present + first, false, (size_t)(end - first));
}

/* Whether a row of a run or more reads B over more than the caches hold for it. */
GB_INLINE bool reads_far_apart(const struct operands *on, struct span span)
{
    if (on->b.layout & LAYOUT_ISO || on->a.width * on->b.value_size <= FAR_BYTES)
        return false;
    int64_t reach = sparse_column(&on->a, span.end - 1) - sparse_column(&on->a, span.begin);
    return reach * on->b.value_size > FAR_BYTES && span.end + GATHER_AHEAD <= on->a.slots;
}

/* The plainest case: every entry of a sparse A counts. The terms keep their order. */
GB_INLINE bool stream_span(const struct operands *on, void *result, int64_t i, struct span span)
{
    if (GB_BY_RUNS(pull_by_runs(on, result, span)))
        return true;
    const struct view *a = &on->a;
    GB_DECLARE_SUM(sum);
    GB_DECLARE(z, product);
    int64_t p = span.begin;
    bool far = p + STREAM_RUN <= span.end && reads_far_apart(on, span);
    prefetch_stream(a, p);
    for (; p + STREAM_RUN <= span.end; p += STREAM_RUN) {
        prefetch_stream(a, p + STREAM_RUN);
        if (far) {
            GB_UNROLL
            for (int n = GATHER_AHEAD; n < GATHER_AHEAD + STREAM_RUN; n++)
                GB_PREFETCH((char *)on->b.values + sparse_column(a, p + n) * on->b.value_size);
        }
        GB_UNROLL
        for (int n = 0; n < STREAM_RUN; n++) {
            GB_PRODUCT(product, p + n, sparse_column(a, p + n), i, sparse_column(a, p + n), 0);
            GB_ACCUMULATE(sum, sum_exists, product);
        }
    }
    GB_UNROLL
    for (int n = 0; n < STREAM_RUN - 1; n++) {
        if (p + n >= span.end)
            break;
        GB_PRODUCT(product, p + n, sparse_column(a, p + n), i, sparse_column(a, p + n), 0);
        GB_ACCUMULATE(sum, sum_exists, product);
    }
    if (span.begin < span.end)
        GB_COPY(result, sum);
    return span.begin < span.end;
}

/* Does a step for each of some sums. Left to itself, GCC would unroll a short loop into scalar code
 * before it thought of vectors. */
#define EACH_SIDE_BY_SIDE(v, first, end, ...)     \
    do {                                          \
        if ((end) <= 16) {                        \
            GB_PRAGMA(GCC unroll 4)               \
            for (int v = (first); v < (end); v++) \
                __VA_ARGS__;                      \
        } else {                                  \
            for (int v = (first); v < (end); v++) \
                __VA_ARGS__;                      \
        }                                         \
    } while (0)

/* scale_sum and a store, for sums that all have terms: a step at a time, so each is a vector loop.
 */
GB_INLINE void store_scaled(const struct operands *on, const struct scaling *by, void *sums,
                            void *results, int first, int end)
{
    GB_DECLARE(z, kept);
    if (!by->alpha_is_one)
        EACH_SIDE_BY_SIDE(v, 0, end, scale_value(on, GB_AT(z, sums, v), by->alpha, false));
    if (!by->beta_is_zero)
        EACH_SIDE_BY_SIDE(v, first, end, {
            GB_LOAD(kept, results, v);
            scale_value(on, kept, by->beta, by->beta_is_one);
            GB_ADD(GB_AT(z, sums, v), kept);
        });
    EACH_SIDE_BY_SIDE(v, first, end, GB_STORE(results, v, GB_AT(z, sums, v)));
}

#endif
