/* NN-descent's local join: measures the pairs of each group, and offers each point to the other.
 *
 * A panel of members is transposed, so that a vector holds one coordinate of each. Rows of members
 * are measured against it eight at a time. A distance is summed in the order of the coordinates, so
 * it has the same bits from either end and for any width of vector. */
#include "common/embed/search.h"

#include "common/embed/math.h"

#define MANHATTAN GB_CONSTANT(JOIN_MANHATTAN)

#if defined(__AVX512F__)
enum { WIDTH = 16 };
#elif defined(__AVX__)
enum { WIDTH = 8 };
#else
enum { WIDTH = 4 };
#endif

enum { ROWS = 8, LINE_BYTES = 64 };

typedef float floats __attribute__((vector_size(4 * WIDTH), aligned(4)));
typedef int32_t words __attribute__((vector_size(4 * WIDTH), aligned(4)));

/* The list is read by plain loads, which vectorise. One that is stale only makes the swap fail, as
 * long as the last look for the entry comes after the choice of the worst. */
static void offer(const struct lists *lists, uint32_t to, int64_t entry)
{
    int64_t *list = lists->entries + (int64_t)to * lists->length;
    for (;;) {
        int64_t worst = 0;
        int64_t known = 0;
        for (int slot = 0; slot < lists->length; slot++) {
            worst = most_of(worst, list[slot]);
            known += (list[slot] | 1) == entry;
        }
        if (known || entry > worst)
            return;
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        int64_t place = 0;
        int64_t next_worst = entry;
        for (int64_t slot = 0; slot < lists->length; slot++) {
            int64_t held = list[slot];
            known += held == entry;
            place |= slot & -(int64_t)(held == worst);
            next_worst = most_of(next_worst, held & -(int64_t)(held != worst));
        }
        if (known)
            return;
        if (compare_and_swap(list + place, 8, (uint64_t)worst, (uint64_t)entry) ==
            (uint64_t)worst) {
            __atomic_store_n(&lists->limits[to], ENTRY_DISTANCE(next_worst), __ATOMIC_RELAXED);
            return;
        }
    }
}

GB_INLINE uint32_t limit_of(const struct lists *lists, uint32_t point)
{
    return __atomic_load_n(&lists->limits[point], __ATOMIC_RELAXED);
}

/* Lanes past the last member keep what they held, and are never offered. */
GB_INLINE void fill_panel(const struct lists *lists, float *panel, const uint32_t *members,
                          int count)
{
    for (int v = 0; v < count; v++) {
        const float *point = lists->table + members[v] * lists->dimensions;
        for (int64_t c = 0; c < lists->dimensions; c++)
            panel[c * WIDTH + v] = point[c];
    }
}

GB_INLINE void measure(const struct lists *lists, bool manhattan, const float *panel,
                       const uint32_t *members, int count, floats distances[ROWS])
{
    const float *rows[ROWS];
    floats sums[ROWS];
    GB_UNROLL
    for (int r = 0; r < ROWS; r++) {
        rows[r] = lists->table + members[r < count ? r : 0] * lists->dimensions;
        sums[r] = (floats){0};
    }
    for (int64_t c = 0; c < lists->dimensions; c++) {
        floats column = ((const floats *)panel)[c];
        GB_UNROLL
        for (int r = 0; r < ROWS; r++) {
            floats offset = column - rows[r][c];
            sums[r] += manhattan ? (floats)((words)offset & INT32_MAX) : offset * offset;
        }
    }
    GB_UNROLL
    for (int r = 0; r < ROWS; r++)
        distances[r] = sums[r];
}

/* A bit for each lane whose distance is within its limit. */
GB_INLINE uint32_t within(const uint32_t *distances, const uint32_t *limits)
{
    static const uint32_t bits[JOIN_PANEL] = {1,   2,   4,    8,    16,   32,   64,    128,
                                              256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    uint32_t passed = 0;
    GB_PRAGMA(GCC unroll 1)
    for (int v = 0; v < WIDTH; v++)
        passed |= bits[v] & -(uint32_t)((int32_t)distances[v] <= (int32_t)limits[v]);
    return passed;
}

/* One row's offers, to and from the panel's members in `lanes`. */
GB_INLINE void exchange(const struct lists *lists, uint32_t point, const uint32_t *members,
                        uint32_t *limits, const uint32_t *distances, uint32_t lanes)
{
    uint32_t own_limit[WIDTH];
    uint32_t limit = limit_of(lists, point);
    for (int v = 0; v < WIDTH; v++)
        own_limit[v] = limit;
    for (uint32_t left = lanes & within(distances, own_limit); left; left &= left - 1) {
        int v = lowest_bit(left);
        offer(lists, point, ENTRY_OF(distances[v], members[v]));
    }
    for (uint32_t left = lanes & within(distances, limits); left; left &= left - 1) {
        int v = lowest_bit(left);
        offer(lists, members[v], ENTRY_OF(distances[v], point));
        limits[v] = limit_of(lists, members[v]);
    }
}

/* The pairs whose later member is in the panel that starts at `first`. */
GB_INLINE void join_panel(const struct lists *lists, bool manhattan, float *panel,
                          const uint32_t *members, struct group group, int first)
{
    int count = (int)least_of(WIDTH, group.count - first);
    int rows = (int)least_of(group.fresh, first + count - 1);
    uint32_t limits[WIDTH] = {0};
    for (int v = 0; v < count; v++)
        limits[v] = limit_of(lists, members[first + v]);
    fill_panel(lists, panel, members + first, count);
    for (int top = 0; top < rows; top += ROWS) {
        floats distances[ROWS];
        measure(lists, manhattan, panel, members + top, rows - top, distances);
        for (int r = top; r < least_of(rows, top + ROWS); r++) {
            uint32_t later = ~0U << most_of(0, r + 1 - first);
            exchange(lists, members[r], members + first, limits,
                     (const uint32_t *)&distances[r - top], later & ((1U << count) - 1));
        }
    }
}

GB_INLINE void prefetch_bytes(const void *first, int64_t bytes)
{
    for (int64_t at = 0; at < least_of(bytes, 4 * LINE_BYTES); at += LINE_BYTES)
        GB_PREFETCH((const char *)first + at);
}

/* Over the groups. */
GB_KERNEL(embed_join, struct join_arguments)
{
    const struct lists *lists = &k->lists;
    float *panel = k->panels + slice.worker * lists->dimensions * JOIN_PANEL;
    GB_EACH(g) {
        struct group group = k->groups[g];
        const uint32_t *members = k->members + group.first;
        for (int m = 0; m < group.count && group.fresh; m++) {
            prefetch_bytes(lists->table + members[m] * lists->dimensions, 4 * lists->dimensions);
            prefetch_bytes(lists->entries + (int64_t)members[m] * lists->length, 8 * lists->length);
        }
        for (int first = 0; first < group.count && group.fresh; first += WIDTH) {
            if (MANHATTAN)
                join_panel(lists, true, panel, members, group, first);
            else
                join_panel(lists, false, panel, members, group, first);
        }
    }
}
