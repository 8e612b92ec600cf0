/* Device memory: one arena, which the host cannot touch between the driver's calls. A table says
 * how many bytes of each granule are allocated, and an empty granule parts any two allocations. */
#include "stand_in.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

enum { GRANULE = 256, SIZE_CLASSES = 32, RELEASED_MIN_BYTES = 1 << 20, PAGE = 1 << 16 };
static const size_t capacity = (size_t)2 << 30;
static const size_t arena_bytes = (size_t)32 << 30;

struct granule {
    uint32_t allocated_bytes;
    uint32_t next_free;
    struct history history;
};

static struct span arena; /* as far as it has been handed out */
static struct granule *granules;
static uint32_t first_free[SIZE_CLASSES]; /* class c has runs of 2^c granules */
static size_t bytes_in_use;
static size_t bytes_reserved;  /* by the pool, which keeps what is freed until it is trimmed */
static size_t bytes_in_flight; /* the most in use since the host last waited: no trim frees it */
static _Atomic int64_t trims;
static _Atomic int64_t requests;
static _Atomic int64_t live;
static _Atomic int64_t failing_request = -1;
static _Atomic bool keeps_failing;

void weft_simt_fail_allocation(int64_t skipped)
{
    failing_request = skipped < 0 ? -1 : requests + skipped;
    keeps_failing = false;
}

void weft_simt_run_out_of_memory(int64_t skipped)
{
    weft_simt_fail_allocation(skipped);
    keeps_failing = skipped >= 0;
}

int64_t weft_simt_allocations(void)
{
    return requests;
}

int64_t weft_simt_live_allocations(void)
{
    return live;
}

int64_t weft_simt_trims(void)
{
    return trims;
}

void pool_note_wait(void)
{
    bytes_in_flight = bytes_in_use;
}

void pool_trim(size_t kept)
{
    kept = kept > bytes_in_flight ? kept : bytes_in_flight;
    if (kept < bytes_reserved) {
        bytes_reserved = kept;
        trims++;
    }
}

void pool_measure(size_t *available, size_t *total)
{
    *available = capacity - bytes_reserved;
    *total = capacity;
}

static void *reserve(size_t bytes, int protection)
{
    void *block = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return block == MAP_FAILED ? NULL : block;
}

static bool open_arena(void)
{
    if (!granules)
        granules = reserve(arena_bytes / GRANULE * sizeof *granules, PROT_READ | PROT_WRITE);
    if (!arena.first)
        arena = (struct span){reserve(arena_bytes, PROT_NONE), GRANULE};
    return granules && arena.first;
}

void memory_expose(bool exposed)
{
    if (arena.first)
        mprotect(arena.first, arena.bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

static int size_class(size_t bytes)
{
    return 64 - __builtin_clzl((bytes + GRANULE - 1) / GRANULE);
}

/* Returns the first granule of a free run, or 0. */
static size_t take_run(int class)
{
    size_t first = first_free[class];
    if (first) {
        first_free[class] = granules[first].next_free;
    } else if ((size_t)GRANULE << class <= arena_bytes - arena.bytes) {
        first = arena.bytes / GRANULE;
        arena.bytes += (size_t)GRANULE << class;
    }
    return first;
}

void *memory_allocate(size_t bytes)
{
    int64_t request = requests++;
    bool fails = keeps_failing ? request >= failing_request : request == failing_request;
    if (fails || bytes > capacity - bytes_in_use || !open_arena())
        return NULL;
    size_t first = take_run(size_class(bytes));
    if (!first)
        return NULL;
    for (size_t at = 0; at < bytes; at += GRANULE)
        granules[first + at / GRANULE] = (struct granule){
            .allocated_bytes = (uint32_t)(bytes - at < GRANULE ? bytes - at : GRANULE)};
    memory_note_use(arena.first + first * GRANULE, bytes, true);
    bytes_in_use += bytes;
    bytes_in_flight = bytes_in_use > bytes_in_flight ? bytes_in_use : bytes_in_flight;
    bytes_reserved = bytes_in_use > bytes_reserved ? bytes_in_use : bytes_reserved;
    live++;
    memory_expose(true);
    memset(arena.first + first * GRANULE, POISON, bytes);
    memory_expose(false);
    return arena.first + first * GRANULE;
}

void memory_free(void *block)
{
    size_t offset = (uintptr_t)block - (uintptr_t)arena.first;
    size_t first = offset / GRANULE;
    if (!memory_is_allocated(block, 1) || offset % GRANULE || granules[first - 1].allocated_bytes) {
        fault("%p is freed, but is not the start of a live allocation", block);
        return;
    }
    size_t bytes = 0;
    for (size_t k = first; granules[k].allocated_bytes; k++) {
        bytes += granules[k].allocated_bytes;
        granules[k].allocated_bytes = 0;
    }
    if (!memory_note_use(block, bytes, true))
        fault("%p is freed while another stream may be using it", block);
    /* Exposing the arena takes time for every page that it holds. */
    if (bytes >= RELEASED_MIN_BYTES)
        madvise(arena.first + (offset / PAGE + 1) * PAGE, (bytes / PAGE - 1) * PAGE, MADV_DONTNEED);
    granules[first].next_free = first_free[size_class(bytes)];
    first_free[size_class(bytes)] = (uint32_t)first;
    bytes_in_use -= bytes;
    live--;
}

bool memory_is_allocated(const void *address, size_t bytes)
{
    if (!span_holds(arena, address, bytes))
        return false;
    size_t offset = (size_t)((const char *)address - arena.first);
    size_t last = offset + bytes - 1;
    for (size_t k = offset / GRANULE; k < last / GRANULE; k++)
        if (granules[k].allocated_bytes < GRANULE)
            return false;
    return last % GRANULE < granules[last / GRANULE].allocated_bytes;
}

bool memory_is_device(const void *address)
{
    return span_holds(arena, address, 1);
}

void memory_describe(FILE *out, const void *address)
{
    if (!memory_is_device(address)) {
        fprintf(out, "at %p, which is not device memory (bytes never written are %x)", address,
                POISON);
        return;
    }
    size_t offset = (size_t)((const char *)address - arena.first);
    size_t last = offset / GRANULE;
    if (!granules[last].allocated_bytes && granules[last + 1].allocated_bytes &&
        offset % GRANULE >= GRANULE / 2) {
        fprintf(out, "at %zu bytes before an allocation", GRANULE - offset % GRANULE);
        return;
    }
    while (last && !granules[last].allocated_bytes)
        last--;
    size_t first = last;
    while (first && granules[first - 1].allocated_bytes)
        first--;
    size_t bytes = 0;
    for (size_t k = first; granules[k].allocated_bytes; k++)
        bytes += granules[k].allocated_bytes;
    fprintf(out, "at offset %zu of an allocation of %zu bytes, or in one since freed",
            offset - first * GRANULE, bytes);
}

bool memory_note_use(const void *address, size_t bytes, bool writes)
{
    size_t offset = (size_t)((const char *)address - arena.first);
    bool is_ordered = true;
    for (size_t k = offset / GRANULE; has_other_streams() && k * GRANULE < offset + bytes; k++)
        is_ordered &= history_add(&granules[k].history, writes);
    return is_ordered;
}

bool memory_require(const void *address, size_t bytes, bool writes, const char *use)
{
    if (bytes && !memory_is_allocated(address, bytes))
        return fault("%s, %zu bytes at %p, is not within a device allocation", use, bytes, address);
    return bytes == 0 || memory_note_use(address, bytes, writes) ||
           fault("%s, at %p, may still be in use on another stream", use, address);
}
