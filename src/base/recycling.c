#include "base/recycling.h"

#include "base/locks.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/sizes.h"

#include <string.h>

enum {
    RECYCLED_MIN_BYTES = 4 << 20,
    RECYCLED_MAX_BYTES = 1 << 30, /* in all */
    RECYCLED_PER_USED = 2,        /* bytes; a union and its marks outweigh its two inputs */
    RECYCLED_BLOCKS = 8,          /* a result's arrays, and its call's workspace */
    RECYCLED_SLACK = 16,          /* a block serves for one part in so many less */
};

struct kept_block {
    void *memory;
    size_t bytes;
};

/* Under its lock. */
static struct {
    bool is_open;
    size_t bytes_in_use;
    size_t bytes_kept;
    int count;
    struct kept_block blocks[RECYCLED_BLOCKS]; /* the oldest first */
    size_t last_freed[RECYCLED_BLOCKS];        /* sizes, the newest first */
} store;

static bool is_large(size_t bytes)
{
    return bytes >= RECYCLED_MIN_BYTES;
}

static bool serves_for(size_t has, size_t wanted)
{
    return has >= wanted && has - wanted <= wanted / RECYCLED_SLACK;
}

static size_t allowance(void)
{
    size_t most = store.is_open ? RECYCLED_MAX_BYTES : 0;
    return store.bytes_in_use < most / RECYCLED_PER_USED ? store.bytes_in_use * RECYCLED_PER_USED
                                                         : most;
}

static void *take(int k)
{
    struct kept_block *block = &store.blocks[k];
    void *memory = block->memory;
    store.bytes_kept -= block->bytes;
    memmove(block, block + 1, bytes_for(--store.count - k, sizeof *block));
    return memory;
}

static void keep_at_most(size_t bytes)
{
    while (store.bytes_kept > bytes)
        memory_free(take(0));
}

void recycling_note_array(size_t bytes)
{
    if (!is_large(bytes))
        return;
    lock_take(LOCK_RECYCLING);
    store.bytes_in_use += bytes;
    lock_give(LOCK_RECYCLING);
}

void recycling_forget_array(size_t bytes)
{
    if (!is_large(bytes))
        return;
    lock_take(LOCK_RECYCLING);
    store.bytes_in_use -= bytes;
    if (store.bytes_in_use == 0)
        memset(store.last_freed, 0, sizeof store.last_freed);
    keep_at_most(allowance());
    lock_give(LOCK_RECYCLING);
}

/* Notes a size that is being freed. One that was freed lately too is the sign of a loop. */
static bool recurs(size_t bytes)
{
    bool seen = false;
    for (int k = 0; k < RECYCLED_BLOCKS; k++)
        seen = seen || serves_for(store.last_freed[k], bytes);
    memmove(store.last_freed + 1, store.last_freed, sizeof store.last_freed - sizeof bytes);
    store.last_freed[0] = bytes;
    return seen;
}

static bool keep(void *memory, size_t bytes)
{
    lock_take(LOCK_RECYCLING);
    bool is_kept = bytes <= allowance() && recurs(bytes);
    if (is_kept) {
        keep_at_most(allowance() - bytes);
        if (store.count == RECYCLED_BLOCKS)
            memory_free(take(0));
        store.blocks[store.count++] = (struct kept_block){memory, bytes};
        store.bytes_kept += bytes;
    }
    lock_give(LOCK_RECYCLING);
    return is_kept;
}

void recycle(void *block, size_t bytes)
{
    if (!is_large(bytes) || !keep(block, bytes))
        memory_free(block);
}

void *recycled_block(size_t bytes)
{
    if (!is_large(bytes))
        return NULL;
    void *memory = NULL;
    lock_take(LOCK_RECYCLING);
    for (int k = store.count - 1; k >= 0 && !memory; k--)
        if (serves_for(store.blocks[k].bytes, bytes))
            memory = take(k);
    lock_give(LOCK_RECYCLING);
    return memory;
}

bool recycling_make_room(size_t bytes)
{
    if (!is_large(bytes))
        return false;
    lock_take(LOCK_RECYCLING);
    size_t kept = store.bytes_kept;
    keep_at_most(kept > bytes ? kept - bytes : 0);
    lock_give(LOCK_RECYCLING);
    return kept > 0;
}

static void set_open(bool is_open)
{
    lock_take(LOCK_RECYCLING);
    store.is_open = is_open;
    keep_at_most(allowance());
    lock_give(LOCK_RECYCLING);
}

void recycling_start(void)
{
    set_open(!settings.exact_memory);
}

void recycling_stop(void)
{
    set_open(false);
}
