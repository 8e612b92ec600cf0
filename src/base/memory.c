#include "base/memory.h"

#include "base/error.h"
#include "base/locks.h"
#include "base/recycling.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_MIN_BYTES = 4 << 20 }; /* the least that is sure to hold an aligned 2 MB page */

enum { PAGE_BYTES = 4096 };

struct allocator allocator = {malloc, calloc, realloc, free};

/* First touches of small pages cost more than most kernels that fill them. The hint takes in the
 * pages at both ends, or it would split the block's mapping, which realloc could then only copy. */
static void ask_for_huge_pages(void *block, size_t bytes)
{
    size_t before = (uintptr_t)block % PAGE_BYTES;
    madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
}

static void *checked(void *block, size_t bytes)
{
    if (!block)
        error_set("out of host memory: could not allocate %zu bytes", bytes);
    else if (bytes >= HUGE_PAGE_MIN_BYTES)
        ask_for_huge_pages(block, bytes);
    return block;
}

/* Takes a new block from the allocator, or resizes an old one. */
static void *obtain(void *old, size_t bytes)
{
    void *block = NULL;
    recycling_make_room(bytes);
    do
        block = old ? allocator.reallocate(old, bytes) : allocator.allocate(bytes ? bytes : 1);
    while (!block && recycling_make_room(SIZE_MAX));
    return block;
}

void *memory_new(size_t bytes)
{
    void *block = recycled_block(bytes);
    return block ? block : checked(bytes < PTRDIFF_MAX ? obtain(NULL, bytes) : NULL, bytes);
}

void *memory_new_zeroed(size_t bytes)
{
    void *block = memory_new(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void *memory_copy(const void *block, size_t bytes)
{
    void *copy = memory_new(bytes);
    return copy && bytes ? memcpy(copy, block, bytes) : copy;
}

char *memory_copy_string(const char *string)
{
    return memory_copy(string, strlen(string) + 1);
}

void *memory_grow(void *block, size_t old_bytes, size_t new_bytes)
{
    if (block && allocator.reallocate)
        return checked(obtain(block, new_bytes), new_bytes);
    void *grown = memory_new(new_bytes);
    if (grown && block) {
        memcpy(grown, block, old_bytes);
        memory_free(block);
    }
    return grown;
}

/* Only the C library's allocator is sure to let a call return while a fork waits for it. */
bool memory_grow_shared(void *_Atomic *block, size_t old_bytes, size_t new_bytes)
{
    void *grown = NULL;
    if (allocator.reallocate == realloc) {
        fork_postpone();
        if ((grown = memory_grow(*block, old_bytes, new_bytes)))
            *block = grown;
        fork_allow();
    } else if ((grown = memory_new(new_bytes))) {
        memory_free(atomic_exchange(block, memcpy(grown, *block, old_bytes)));
    }
    return grown != NULL;
}

void *memory_shrink(void *block, size_t bytes)
{
    void *shrunk = allocator.reallocate ? allocator.reallocate(block, bytes ? bytes : 1) : NULL;
    return shrunk ? shrunk : block;
}

void memory_free(void *block)
{
    if (block)
        allocator.release(block);
}

struct allocator *arena_allocator(int arena)
{
    static struct allocator others[ARENAS];
    return arena ? &others[arena] : &allocator;
}

void *arena_copy(int arena, const void *block, size_t bytes)
{
    void *copy = checked(arena_allocator(arena)->allocate(bytes ? bytes : 1), bytes);
    return copy && bytes ? memcpy(copy, block, bytes) : copy;
}

void arena_free(int arena, void *block)
{
    if (block)
        arena_allocator(arena)->release(block);
}
