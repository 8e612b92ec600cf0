#include "allocator.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic int64_t requests, live, bytes_in_use, peak_bytes;
static int64_t first_failing = -1;
static int64_t last_failing = -1;
static int64_t byte_limit = INT64_MAX;

void host_fail_allocation(int64_t skipped)
{
    first_failing = last_failing = skipped < 0 ? -1 : requests + skipped;
}

void host_run_out_of_memory(int64_t skipped)
{
    host_fail_allocation(skipped);
    if (skipped >= 0)
        last_failing = INT64_MAX;
}

void host_limit_memory(int64_t bytes)
{
    byte_limit = bytes;
}

int64_t host_allocations(void)
{
    return requests;
}

int64_t host_live_allocations(void)
{
    return live;
}

int64_t host_bytes_in_use(void)
{
    return bytes_in_use;
}

int64_t host_peak_bytes(void)
{
    return atomic_exchange(&peak_bytes, bytes_in_use);
}

static void *counted_realloc(void *block, size_t bytes)
{
    int64_t request = requests++;
    int64_t held = (int64_t)malloc_usable_size(block);
    if ((request >= first_failing && request <= last_failing) ||
        (int64_t)bytes > byte_limit - (bytes_in_use - held))
        return NULL;
    bool is_new = !block;
    void *resized = realloc(block, bytes);
    if (resized) {
        live += is_new;
        bytes_in_use += (int64_t)malloc_usable_size(resized) - held;
        if (bytes_in_use > peak_bytes)
            peak_bytes = bytes_in_use;
    }
    return resized;
}

static void *counted_malloc(size_t bytes)
{
    return counted_realloc(NULL, bytes);
}

static void counted_free(void *block)
{
    live -= block != NULL;
    bytes_in_use -= (int64_t)malloc_usable_size(block);
    free(block);
}

void start_counted_library(void)
{
    OK(GxB_init(GrB_NONBLOCKING, counted_malloc, NULL, counted_realloc, counted_free));
}

void finish_counted_library(void)
{
    OK(GrB_finalize());
    cr_expect_eq(live, 0, "%lld blocks were never freed", (long long)live);
}
