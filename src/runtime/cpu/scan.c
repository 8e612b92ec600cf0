/* Exclusive prefix sums in two passes: the total of each part, then each part from its base. */
#include "runtime/cpu/primitives.h"

#include "base/sizes.h"
#include "runtime/cpu/threads.h"

enum { MAX_PARTS = 256 };

struct scan {
    int64_t *numbers;
    int64_t count;
    int64_t part_length;
    int64_t *bases;
};

static void scan_from(int64_t *numbers, int64_t count, int64_t sum)
{
    for (int64_t k = 0; k < count; k++) {
        int64_t number = numbers[k];
        numbers[k] = sum;
        sum += number;
    }
}

static void total_part(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct scan *scan = context;
    int64_t end = smaller(scan->count, (part + 1) * scan->part_length);
    int64_t sum = 0;
    for (int64_t k = part * scan->part_length; k < end; k++)
        sum += scan->numbers[k];
    scan->bases[part] = sum;
}

static void scan_part(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct scan *scan = context;
    int64_t first = part * scan->part_length;
    scan_from(scan->numbers + first, smaller(scan->part_length, scan->count - first),
              scan->bases[part]);
}

void host_scan(int64_t *numbers, int64_t count)
{
    int threads = (int)smaller(MAX_PARTS, threads_for(count / 8));
    if (threads == 1) {
        scan_from(numbers, count, 0);
        return;
    }
    int64_t bases[MAX_PARTS];
    struct scan scan = {numbers, count, divide_up(count, threads), bases};
    int64_t parts = divide_up(count, scan.part_length);
    run_tasks(total_part, &scan, parts, threads);
    scan_from(bases, parts, 0);
    run_tasks(scan_part, &scan, parts, threads);
}

int64_t host_place_buckets(int64_t *counts, int64_t parts, int64_t buckets)
{
    int64_t place = 0;
    int64_t largest = 0;
    for (int64_t bucket = 0; bucket < buckets; bucket++) {
        int64_t first = place;
        for (int64_t part = 0; part < parts; part++) {
            int64_t *count = &counts[part * buckets + bucket];
            place += *count;
            *count = place - *count;
        }
        largest = larger(largest, place - first);
    }
    return largest;
}
