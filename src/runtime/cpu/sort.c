/* A stable radix sort. One parallel pass on the leading digit cuts the keys into buckets that fit
 * a core's cache; each bucket is then finished by one thread, least significant digit first. So the
 * data crosses main memory twice, however long the keys are. */
#include "runtime/cpu/primitives.h"

#include "base/memory.h"
#include "base/sizes.h"
#include "runtime/cpu/threads.h"

#include <string.h>

enum { INSERTION_SORT_MAX = 48 }; /* below this, clearing a radix histogram costs more */

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, CACHED_KEYS = 1 << 14 };

#define INLINE static inline __attribute__((always_inline))

/* Items first .. end - 1 of the arrays numbered `in`. */
struct run {
    int64_t first;
    int64_t end;
    int in;
};

struct digit {
    int shift;
    int bits;
};

struct split {
    const struct sort_request *request;
    struct digit digit;
    int64_t part_length;
    int64_t *places; /* by part and digit */
    int64_t parts;
};

INLINE uint64_t load(const void *array, size_t size, int64_t k)
{
    return size == 4 ? ((const uint32_t *)array)[k] : size ? ((const uint64_t *)array)[k] : 0;
}

INLINE void store(void *array, size_t size, int64_t k, uint64_t value)
{
    if (size == 4)
        ((uint32_t *)array)[k] = (uint32_t)value;
    else if (size)
        ((uint64_t *)array)[k] = value;
}

INLINE uint64_t digit_of(uint64_t key, struct digit digit)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a digit has bits */
    return (key >> digit.shift) & (UINT64_MAX >> (64 - digit.bits));
}

static void count_digits(const struct sort_request *request, struct run run, struct digit digit,
                         int64_t *counts)
{
    const void *keys = request->keys[run.in];
    size_t key_size = request->key_size;
    memset(counts, 0, sizeof *counts << digit.bits);
    for (int64_t k = run.first; k < run.end; k++)
        counts[digit_of(load(keys, key_size, k), digit)]++;
}

static void scatter(const struct sort_request *shared, struct run run, struct digit digit,
                    int64_t *places)
{
    /* A private copy, so that the stores cannot alias the sizes and the loop is unswitched. */
    const struct sort_request request = *shared;
    const void *keys = shared->keys[run.in];
    const void *payloads = shared->payloads[run.in];
    void *keys_out = shared->keys[!run.in];
    void *payloads_out = shared->payloads[!run.in];
    for (int64_t k = run.first; k < run.end; k++) {
        uint64_t key = load(keys, request.key_size, k);
        int64_t place = places[digit_of(key, digit)]++;
        store(keys_out, request.key_size, place, key);
        store(payloads_out, request.payload_size, place, load(payloads, request.payload_size, k));
    }
}

/* Sorts into the other arrays. */
static void insertion_sort(const struct sort_request *request, struct run run, struct digit digit)
{
    void *keys = request->keys[!run.in];
    void *payloads = request->payloads[!run.in];
    size_t key_size = request->key_size;
    size_t payload_size = request->payload_size;
    for (int64_t k = run.first; k < run.end; k++) {
        uint64_t key = load(request->keys[run.in], key_size, k);
        int64_t place = k;
        for (; place > run.first; place--) {
            uint64_t before = load(keys, key_size, place - 1);
            if (digit_of(before, digit) <= digit_of(key, digit))
                break;
            store(keys, key_size, place, before);
            store(payloads, payload_size, place, load(payloads, payload_size, place - 1));
        }
        store(keys, key_size, place, key);
        store(payloads, payload_size, place, load(request->payloads[run.in], payload_size, k));
    }
}

/* Sorts a run on the bits below `end_bit`, and says which arrays then hold it. */
static int sort_run(const struct sort_request *request, struct run run, int end_bit)
{
    int shift = request->first_bit;
    if (shift < end_bit && run.end - run.first <= INSERTION_SORT_MAX) {
        insertion_sort(request, run, (struct digit){shift, end_bit - shift});
        return !run.in;
    }
    int64_t places[DIGITS];
    int64_t widest = smaller(DIGIT_BITS, index_bits(run.end - run.first));
    while (shift < end_bit) {
        int64_t passes = 1 + (end_bit - shift - 1) / widest;
        struct digit digit = {shift, (int)(1 + (end_bit - shift - 1) / passes)};
        count_digits(request, run, digit, places);
        int64_t place = run.first;
        for (int value = 0; value < 1 << digit.bits; value++) {
            place += places[value];
            places[value] = place - places[value];
        }
        scatter(request, run, digit, places);
        run.in = !run.in;
        shift += digit.bits;
    }
    return run.in;
}

static struct run part_of(const struct split *split, int64_t part)
{
    int64_t first = part * split->part_length;
    return (struct run){first, smaller(split->request->count, first + split->part_length), 0};
}

static int64_t *places_of(const struct split *split, int64_t part)
{
    return split->places + (part << split->digit.bits);
}

static void count_part(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct split *split = context;
    count_digits(split->request, part_of(split, part), split->digit, places_of(split, part));
}

static void scatter_part(const void *context, int64_t part, int worker)
{
    (void)worker;
    const struct split *split = context;
    scatter(split->request, part_of(split, part), split->digit, places_of(split, part));
}

static void copy_run(void *const arrays[2], size_t size, struct run run)
{
    size_t offset = (size_t)run.first * size;
    if (size)
        memcpy((char *)arrays[!run.in] + offset, (char *)arrays[run.in] + offset,
               (size_t)(run.end - run.first) * size);
}

static void finish_bucket(const void *context, int64_t bucket, int worker)
{
    (void)worker;
    const struct split *split = context;
    const struct sort_request *request = split->request;
    const int64_t *ends = places_of(split, split->parts - 1);
    struct run run = {bucket ? ends[bucket - 1] : 0, ends[bucket], 1};
    run.in = sort_run(request, run, split->digit.shift);
    if (run.in != request->sorted) {
        copy_run(request->keys, request->key_size, run);
        copy_run(request->payloads, request->payload_size, run);
    }
}

void host_sort_on_one_thread(struct sort_request *request)
{
    request->sorted = sort_run(request, (struct run){0, request->count, 0}, request->end_bit);
}

GrB_Info host_sort(struct sort_request *request)
{
    int bits = request->end_bit - request->first_bit;
    if (request->count <= CACHED_KEYS || bits == 0) {
        host_sort_on_one_thread(request);
        return GrB_SUCCESS;
    }
    int threads = threads_for(request->count);
    int leading = (int)smaller(smaller(bits, DIGIT_BITS), index_bits(request->count / 512));
    struct split split = {.request = request,
                          .digit = {request->end_bit - leading, leading},
                          .part_length = divide_up(request->count, threads)};
    split.parts = divide_up(request->count, split.part_length);
    split.places = memory_new(bytes_for(split.parts << leading, sizeof(int64_t)));
    if (!split.places)
        return GrB_OUT_OF_MEMORY;

    run_tasks(count_part, &split, split.parts, threads);
    host_place_buckets(split.places, split.parts, 1 << leading);
    run_tasks(scatter_part, &split, split.parts, threads);
    request->sorted = (int)(1 + divide_up(bits - leading, DIGIT_BITS)) % 2;
    run_tasks(finish_bucket, &split, 1 << leading, threads);
    memory_free(split.places);
    return GrB_SUCCESS;
}
