/* C<mask> = A * B for a dense column B, where A's rows are of like length or a sum tends to end
 * early. A team of lanes takes each row: it tests the mask first, keeps several loads in flight,
 * and stops at the monoid's terminal value. The mask is one row. */
#include "common/shares.h"

constexpr int TEAM = GB_CONSTANT(0);
constexpr int BATCH = GB_CONSTANT(2);

/* Left to choose, the compiler spares registers by loading in turn: on lap3d:160 in fp64, 0.49 ms
 * against 0.40. */
constexpr int RESIDENT_BLOCKS = BATCH * (sizeof(gb_x) + sizeof(gb_y)) == 64 ? 5 : 0;

/* Adds a lane's part of the team's next entries, from slot `first` on. Past the row's end it loads
 * the last entry again, for loads under a condition would not be in flight together. */
GB_INLINE void add_batch(const struct operands *on, gb_z *sum, bool &sum_exists, int64_t i,
                         struct span row, int64_t first)
{
    int length = (int)least_of(row.end - first, TEAM * BATCH);
    int64_t inner[BATCH];
    bool found[BATCH];
    GB_DECLARE_MANY(x, x, BATCH);
    GB_DECLARE_MANY(y, y, BATCH);
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        int at = GB_LANE % TEAM + n * TEAM;
        int64_t p = first + (uint32_t)min(at, length - 1);
        found[n] = at < length && holds_entry(&on->a, p);
        inner[n] = column_at(&on->a, p, row.begin);
        GB_LOAD_A(x + n, p);
    }
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        found[n] = found[n] && holds_entry(&on->b, inner[n]);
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
}

/* The whole warp calls this, even a team that is past the last row. */
GB_INLINE void pull_row(const struct operands *on, const struct pull_arguments *k, int64_t row,
                        bool is_own)
{
    int64_t i = row_index(&on->a, row);
    struct span span = {0, 0};
    if (is_own && mask_allows(on, 0, i))
        span = stored_row(&on->a, row);
    GB_DECLARE_SUM(sum);
    GB_DECLARE(z, old);
    if (GB_SCALED && !k->scaling.beta_is_zero)
        GB_LOAD(old, on->c.values, row);
    GB_ROLLED
    for (int64_t first = span.begin; first < span.end; first += TEAM * BATCH) {
        add_batch(on, sum, sum_exists, i, span, first);
        if (first + TEAM * BATCH < span.end && GB_TEAM_SETTLED(sum, sum_exists, TEAM))
            break;
    }
    GB_SUM_TEAMS(sum, sum_exists, TEAM, GB_ALL_LANES);
    if (GB_SCALED)
        scale_sum(on, &k->scaling, sum, sum_exists, old);
    if (is_own && GB_LANE % TEAM == 0)
        store_sum(on, row, sum, sum_exists);
}

/* Over A's stored rows from the first that is asked for. */
GB_ROOMY_KERNEL(pull_rows, struct pull_arguments, RESIDENT_BLOCKS)
{
    int rows = (int)(slice.end - slice.first);
    GB_ROLLED
    for (int passed = 0; passed < rows; passed += GB_LANES / TEAM) {
        int at = passed + GB_LANE / TEAM;
        pull_row(on, k, k->first_row + slice.first + min(at, rows - 1), at < rows);
    }
}
