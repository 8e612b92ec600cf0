/* Scan and sort, with the contract of CUB's: a first call without scratch only asks its size. */
#include "stand_in.h"

#include <string.h>

enum { SCRATCH_BYTES = 767, DIGIT_BITS = 8 };

static int posed_error(void)
{
    return posed("WEFT_SIMT_CUB_ERROR", 0);
}

static bool cub_begin(void *stream)
{
    return launch_begin() && stream_begin(stream) && !posed_error();
}

static int cub_end(void)
{
    int result = call_end();
    return result ? result : posed_error();
}

static bool has_scratch(const void *scratch, size_t *bytes)
{
    if (!scratch) {
        *bytes = SCRATCH_BYTES;
        return false;
    }
    if (*bytes < SCRATCH_BYTES)
        return fault("the scratch is smaller than was asked for");
    return memory_require(scratch, *bytes, true, "the scratch");
}

/* Returns the last start. */
static int64_t scan(int64_t *numbers, int64_t count)
{
    int64_t start = 0;
    if (!memory_require(numbers, (size_t)count * sizeof *numbers, true, "a scan's input"))
        return start;
    memory_expose(true);
    uint64_t total = 0;
    for (int64_t k = 0; k < count; k++) {
        start = (int64_t)total;
        total += (uint64_t)numbers[k];
        numbers[k] = start;
    }
    memory_expose(false);
    return start;
}

int weft_cub_scan(void *scratch, size_t *scratch_bytes, int64_t *numbers, int64_t count,
                  void *stream)
{
    if (cub_begin(stream) && has_scratch(scratch, scratch_bytes))
        scan(numbers, count);
    return cub_end();
}

int weft_cub_scan_short(int64_t *numbers, int count, struct mailbox *mailbox, void *stream)
{
    bool runs = cub_begin(stream);
    int64_t total = runs ? scan(numbers, count + 1) : 0;
    if (runs && mailbox) {
        memcpy(mailbox->bytes, &total, sizeof total);
        mailbox->is_full = 1;
        stream_note_wait();
    }
    return cub_end();
}

int weft_cub_post(struct mailbox *mailbox, const void *from, int bytes, void *stream)
{
    if (cub_begin(stream) && memory_require(from, (size_t)bytes, false, "what is posted")) {
        memory_expose(true);
        memcpy(mailbox->bytes, from, (size_t)bytes);
        memory_expose(false);
        mailbox->is_full = 1;
        stream_note_wait();
    }
    return cub_end();
}

static size_t digit_of(const struct sort_request *request, size_t k, int bit)
{
    const void *keys = request->keys[request->sorted];
    uint64_t key =
        request->key_size == 4 ? ((const uint32_t *)keys)[k] : ((const uint64_t *)keys)[k];
    int bits = request->end_bit - bit < DIGIT_BITS ? request->end_bit - bit : DIGIT_BITS;
    return key >> bit & ((1U << bits) - 1);
}

static void move_item(void *const arrays[2], int from, size_t size, size_t source, size_t target)
{
    if (size)
        memcpy((char *)arrays[!from] + target * size, (char *)arrays[from] + source * size, size);
}

static void sort_by_digit(struct sort_request *request, int bit)
{
    size_t starts[(1 << DIGIT_BITS) + 1] = {0};
    for (size_t k = 0; k < (size_t)request->count; k++)
        starts[digit_of(request, k, bit) + 1]++;
    for (size_t digit = 0; digit < 1 << DIGIT_BITS; digit++)
        starts[digit + 1] += starts[digit];
    for (size_t k = 0; k < (size_t)request->count; k++) {
        size_t target = starts[digit_of(request, k, bit)]++;
        move_item(request->keys, request->sorted, request->key_size, k, target);
        move_item(request->payloads, request->sorted, request->payload_size, k, target);
    }
    request->sorted = !request->sorted;
}

static bool is_valid(const struct sort_request *request)
{
    size_t count = (size_t)request->count;
    for (int k = 0; k < 2; k++)
        if (!memory_require(request->keys[k], count * request->key_size, true, "a sort's keys") ||
            !memory_require(request->payloads[k], count * request->payload_size, true,
                            "its payloads"))
            return false;
    if (request->first_bit < 0 || request->end_bit > 8 * (int)request->key_size)
        return fault("a sort's bits %d..%d are outside its keys", request->first_bit,
                     request->end_bit);
    return true;
}

int weft_cub_sort(void *scratch, size_t *scratch_bytes, struct sort_request *request, void *stream)
{
    request->sorted = 0;
    if (cub_begin(stream) && has_scratch(scratch, scratch_bytes) && is_valid(request)) {
        memory_expose(true);
        for (int bit = request->first_bit; bit < request->end_bit; bit += DIGIT_BITS)
            sort_by_digit(request, bit);
        memory_expose(false);
    }
    return cub_end();
}
