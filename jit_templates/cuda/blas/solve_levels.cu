/* A triangular solve in one launch. A is T with its rows and columns renumbered by level, so it is
 * lower triangular, each row ends in its pivot, and neighbouring rows read neighbouring unknowns.
 *
 * A warp takes some rows of one level. It loads their entries, and then watches the unknowns that
 * they need. An unknown is its own flag: it holds all ones until it is solved, so a level costs one
 * trip through the L2 cache and no fence. To keep that cache quiet, a warp first sleeps until one
 * row of an earlier level is solved.
 *
 * Blocks draw tickets, and a row needs only rows of earlier tickets or of earlier warps in its
 * block. Those have started, so the launch ends in whatever order the GPU runs its blocks. */
#include "common/blas/blas.h"

#include "common/kernel.h"

#include "common/blas/numbers.h"

constexpr uint64_t UNSOLVED = ~0UL;
constexpr unsigned NAP_NANOSECONDS = 100;
constexpr int PREFETCHED_BATCHES = 4;

GB_INLINE uint64_t watch(const uint64_t *place)
{
    return *(const volatile uint64_t *)place;
}

/* A NaN may have any bits, but must not pass for no value at all. */
GB_INLINE void publish(unsigned traits, uint64_t *place, double part)
{
    uint64_t bits = __double_as_longlong(traits & NUMBERS_SINGLE ? (float)part : part);
    *(volatile uint64_t *)place = bits == UNSOLVED ? UNSOLVED >> 1 : bits;
}

GB_INLINE int parts_of(unsigned traits)
{
    return traits & NUMBERS_COMPLEX ? 2 : 1;
}

/* A lane's next entries of its row. */
struct batch {
    const uint64_t *unknowns[SOLVE_BATCH];
    struct number values[SOLVE_BATCH];
    int count;
};

GB_INLINE struct batch load_batch(unsigned traits, const struct view *a, const uint64_t *solved,
                                  int64_t first, int64_t end, int lanes)
{
    struct batch batch = {};
    GB_UNROLL
    for (int n = 0; n < SOLVE_BATCH; n++) {
        int64_t p = first + n * lanes;
        if (p < end) {
            batch.unknowns[n] = solved + sparse_column(a, p) * parts_of(traits);
            batch.values[n] = load_number(traits, a->values, p);
            batch.count = n + 1;
        }
    }
    return batch;
}

/* Waits for the batch's unknowns, with all its loads in flight at once. */
GB_INLINE struct number add_batch(unsigned traits, struct number sum, const struct batch &batch)
{
    uint64_t re[SOLVE_BATCH];
    uint64_t im[SOLVE_BATCH];
    GB_UNROLL
    for (int n = 0; n < SOLVE_BATCH; n++) {
        re[n] = n < batch.count ? UNSOLVED : 0;
        im[n] = traits & NUMBERS_COMPLEX ? re[n] : 0;
    }
    for (bool waits = true; waits;) {
        GB_UNROLL
        for (int n = 0; n < SOLVE_BATCH; n++) {
            if (re[n] == UNSOLVED)
                re[n] = watch(batch.unknowns[n]);
            if (traits & NUMBERS_COMPLEX && im[n] == UNSOLVED)
                im[n] = watch(batch.unknowns[n] + 1);
        }
        waits = false;
        GB_UNROLL
        for (int n = 0; n < SOLVE_BATCH; n++)
            waits |= re[n] == UNSOLVED || im[n] == UNSOLVED;
    }
    GB_UNROLL
    for (int n = 0; n < SOLVE_BATCH; n++) {
        struct number x = {__longlong_as_double((long long)re[n]),
                           __longlong_as_double((long long)im[n])};
        sum = plus(sum, times(traits, batch.values[n], x));
    }
    return sum;
}

/* The sum of a row's terms, in every lane of its team. */
GB_INLINE struct number sum_terms(unsigned traits, const struct view *a, const uint64_t *solved,
                                  struct span terms, struct solve_task task)
{
    int lanes = (int)task.lanes;
    int stride = lanes * SOLVE_BATCH;
    int64_t p = terms.begin + (GB_LANE & (lanes - 1));
    struct batch batch = load_batch(traits, a, solved, p, terms.end, lanes);
    while (task.after >= 0 && watch(solved + task.after * parts_of(traits)) == UNSOLVED)
        __nanosleep(NAP_NANOSECONDS);
    struct number sum = add_batch(traits, {0, 0}, batch);
    for (p += stride; p < terms.end; p += stride) {
        int64_t ahead = least_of(terms.end, p - GB_LANE + PREFETCHED_BATCHES * stride);
        prefetch_columns(a, ahead, least_of(terms.end, ahead + stride));
        prefetch_values(a, ahead, least_of(terms.end, ahead + stride));
        sum = add_batch(traits, sum, load_batch(traits, a, solved, p, terms.end, lanes));
    }
    for (int distance = 1; distance < lanes; distance *= 2) {
        sum.re += __shfl_xor_sync(GB_ALL_LANES, sum.re, distance);
        if (traits & NUMBERS_COMPLEX)
            sum.im += __shfl_xor_sync(GB_ALL_LANES, sum.im, distance);
    }
    return sum;
}

/* Enough blocks for a warp to take each task in each column. */
GB_BLOCK_KERNEL(solve_levels, struct solve_arguments, SOLVE_THREADS)
{
    __shared__ int64_t ticket;
    if (threadIdx.x == 0)
        ticket = atomic_increase(k->counters, 1);
    __syncthreads();
    int64_t item = ticket * (SOLVE_THREADS / GB_LANES) + GB_WARP;
    int64_t number = k->width == 1 ? item : item / k->width;
    if (number >= k->task_count)
        return;

    unsigned traits = GB_TRAITS;
    const struct view *a = &on->a;
    int64_t column = item - number * k->width;
    uint64_t *solved = k->solved + column * a->row_count * parts_of(traits);
    struct solve_task task = k->tasks[number];
    int64_t row = task.first + (GB_LANE >> (bit_length(task.lanes) - 1));
    bool has_row = row < k->tasks[number + 1].first;
    bool leads = has_row && (GB_LANE & (task.lanes - 1)) == 0;
    struct span terms = {0, 0};
    if (has_row)
        terms = {a->starts[row], a->starts[row + 1] - 1};
    int64_t i = leads ? k->order[row] : 0;
    struct number b = leads ? load_at(traits, k->b, i, column) : number_of(0, 0);
    struct number pivot = leads ? load_number(traits, a->values, terms.end) : number_of(1, 0);

    struct number sum = sum_terms(traits, a, solved, terms, task);
    if (!leads)
        return;
    struct number x = unknown_of(traits, k, minus(scaled(traits, k->alpha, b), sum), pivot);
    publish(traits, solved + row * parts_of(traits), x.re);
    if (traits & NUMBERS_COMPLEX)
        publish(traits, solved + 2 * row + 1, x.im);
    store_at(traits, k->x, i, column, x);
}

/* Over A's slots: lists their positions under new numbers. */
GB_KERNEL(renumber_entries, struct renumber_arguments)
{
    struct walk walk = {0};
    GB_EACH(p) {
        k->columns[p] = k->numbers[walk_to(&on->a, &walk, p)];
        k->rows[p] = k->numbers[walk.i];
    }
}
