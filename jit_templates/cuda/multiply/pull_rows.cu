/* C<mask> = A * B for a dense column B, where A's rows are of like length or a sum tends to end
 * early. Each lane of a warp owns a row: it tests the mask, finds the entries and stores the sum,
 * so those accesses lie side by side. In between, a team of lanes takes each row in turn. It keeps
 * several loads in flight, and stops at the monoid's terminal value. The mask is one row. */
#include "common/multiply/shares.h"

#define TEAM GB_TEAM
#define STRIDE (TEAM * GB_BATCH) /* the entries that a team takes at a time */

constexpr int BATCH = GB_MOST_BATCH;

/* The most blocks that leave registers for a batch. On lap3d:160, one more was 2 to 5% slower. A
 * very small or very large batch is left to the compiler. */
constexpr size_t BATCH_BYTES = BATCH * (sizeof(gb_x) + sizeof(gb_y));
constexpr int ROOMY_BLOCKS = BATCH_BYTES <= 64 ? 5 : 4;
constexpr int RESIDENT_BLOCKS = BATCH_BYTES > 32 && BATCH_BYTES <= 128 ? ROOMY_BLOCKS : 0;

/* Adds a lane's part of the team's next entries, from slot `first` on. Loads under a condition
 * would not be in flight together: so past the row's end it loads the last entry again, and a team
 * with nothing left loads A's first. */
GB_INLINE void add_batch(const struct operands *on, gb_z *sum, bool &sum_exists, int64_t i,
                         struct span row, int64_t first)
{
    bool has_entries = first < row.end;
    int length = has_entries ? (int)least_of(row.end - first, STRIDE) : 1;
    if (!has_entries)
        first = row.begin = 0;
    int64_t inner[BATCH];
    bool found[BATCH];
    GB_DECLARE_MANY(x, x, BATCH);
    GB_DECLARE_MANY(y, y, BATCH);
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        int at = GB_LANE % TEAM + n * TEAM;
        int64_t p = first + (uint32_t)min(at, length - 1);
        found[n] = has_entries && at < length && holds_entry(&on->a, p);
        inner[n] = column_at(&on->a, p, row.begin);
        GB_LOAD_A(x + n, p);
    }
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        found[n] = found[n] && holds_entry(&on->b, inner[n]);
        GB_LOAD_B(y + n, inner[n]);
    }
    if (!loads_are_needed(has_entries))
        return;
    GB_UNROLL
    for (int n = 0; n < BATCH; n++) {
        GB_DECLARE(z, product);
        if (found[n]) {
            GB_MULT(product, x + n, y + n, i, inner[n], 0);
            GB_ACCUMULATE(sum, sum_exists, product);
        }
    }
}

/* The teams sum the rows of as many lanes, from `first_owner` on, and hand each sum to its owner.
 * Later lanes get a sum too, which their own turn replaces. */
GB_INLINE void sum_rows(const struct operands *on, int first_owner, int64_t own_i,
                        struct span own_span, gb_z *own_sum, bool &own_exists)
{
    int owner = first_owner + GB_LANE / TEAM;
    int64_t i = GB_POSITIONAL ? __shfl_sync(GB_ALL_LANES, own_i, owner) : 0;
    struct span span;
    GB_SHUFFLE(&span, &own_span, owner);
    GB_DECLARE_SUM(sum);
    GB_ROLLED
    for (int64_t first = span.begin; __any_sync(GB_ALL_LANES, first < span.end); first += STRIDE) {
        add_batch(on, sum, sum_exists, i, span, first);
        if (first + STRIDE < span.end && GB_TEAM_SETTLED(sum, sum_exists, TEAM))
            first = span.end;
    }
    GB_SUM_TEAMS(sum, sum_exists, TEAM, GB_ALL_LANES);

    int leader = (GB_LANE - first_owner) * TEAM & (GB_LANES - 1);
    GB_DECLARE(z, handed);
    GB_SHUFFLE(handed, sum, leader);
    bool exists = __ballot_sync(GB_ALL_LANES, sum_exists) >> leader & 1;
    if (GB_LANE >= first_owner) {
        GB_COPY(own_sum, handed);
        own_exists = exists;
    }
}

/* Over A's stored rows from the first that is asked for, in slices of a warp's lanes at most. */
GB_ROOMY_KERNEL(pull_rows, struct pull_arguments, RESIDENT_BLOCKS)
{
    int rows = (int)(slice.end - slice.first);
    int64_t row = k->first_row + slice.first + min(GB_LANE, rows - 1);
    int64_t i = row_index(&on->a, row);
    GB_DECLARE(z, old);
    if (GB_SCALED && !k->scaling.beta_is_zero)
        GB_LOAD(old, on->c.values, row);
    struct span span = {0, 0};
    if (GB_LANE < rows && mask_allows(on, 0, i))
        span = stored_row(&on->a, row);
    GB_DECLARE_SUM(sum);
    GB_ROLLED
    for (int owner = 0; owner < rows; owner += GB_LANES / TEAM)
        sum_rows(on, owner, i, span, sum, sum_exists);
    if (GB_SCALED)
        scale_sum(on, &k->scaling, sum, sum_exists, old);
    if (GB_LANE < rows)
        store_sum(on, k->first_row + slice.first + GB_LANE, sum, sum_exists);
}
