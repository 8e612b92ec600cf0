/* C<mask> = A * B for a dense column B, where A's rows are of like length or a sum tends to end
 * early. A team of lanes takes each row: it tests the mask first, keeps several loads in flight,
 * and stops at the monoid's terminal value. The mask is one row. */
#include "common/shares.h"

constexpr int TEAM = GB_CONSTANT(0);
constexpr int BATCH = GB_CONSTANT(2);
constexpr int PREFETCHED_ENTRIES = 1024;

/* Over A's stored rows. */
GB_KERNEL(pull_rows, struct pull_arguments)
{
    const struct view *a = &on->a;
    int member = GB_LANE % TEAM;
    prefetch_result(on, k, slice.first, slice.end);
    if (!on->masked) {
        struct span all = {row_begin(a, slice.first), row_begin(a, slice.end)};
        all.end = least_of(all.end, all.begin + PREFETCHED_ENTRIES);
        prefetch_columns(a, all.begin, all.end);
        prefetch_values(a, all.begin, all.end);
    }
    for (int at = GB_LANE / TEAM; at < (int)(slice.end - slice.first); at += GB_LANES / TEAM) {
        int64_t row = slice.first + at;
        int64_t i = row_index(a, row);
        struct span span = {0, 0};
        if (mask_allows(on, 0, i))
            span = stored_row(a, row);
        GB_DECLARE_SUM(sum);
        for (int64_t first = span.begin; first < span.end; first += TEAM * BATCH) {
            int left = (int)least_of(span.end - first, TEAM * BATCH) - member;
            int64_t own = first + member;
            int64_t inner[BATCH];
            bool found[BATCH];
            GB_DECLARE_MANY(x, x, BATCH);
            GB_DECLARE_MANY(y, y, BATCH);
            GB_UNROLL
            for (int n = 0; n < BATCH; n++) {
                int64_t p = own + n * TEAM;
                found[n] = n * TEAM < left && holds_entry(a, p);
                inner[n] = found[n] ? column_at(a, p, span.begin) : 0;
                if (found[n])
                    GB_LOAD_A(x + n, p);
            }
            GB_UNROLL
            for (int n = 0; n < BATCH; n++) {
                found[n] = found[n] && holds_entry(&on->b, inner[n]);
                if (found[n])
                    GB_LOAD_B(y + n, inner[n]);
            }
            GB_UNROLL
            for (int n = 0; n < BATCH; n++) {
                GB_DECLARE(z, product);
                if (found[n]) {
                    GB_MULT(product, x + n, y + n, i, inner[n], 0);
                    GB_ACCUMULATE(sum, sum_exists, product);
                }
            }
            if (first + TEAM * BATCH < span.end && GB_TEAM_SETTLED(sum, sum_exists, TEAM))
                break;
        }
        GB_SUM_LANES(sum, sum_exists, TEAM);
        if (member == 0)
            store_result(on, k, row, sum, sum_exists);
    }
}
