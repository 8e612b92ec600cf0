/* Checks every load and store of a kernel. Kernels are compiled with -fsanitize=thread only for
 * the calls that it puts before each access; these functions receive them. */
#include "stand_in.h"

#include <string.h>

__attribute__((noinline)) static void refuse(const void *address, size_t bytes, bool writes)
{
    char where[256] = "";
    struct span all_shared = {launch.dynamic_shared.first, MAX_SHARED_BYTES + 1};
    FILE *out = fmemopen(where, sizeof where - 1, "w");
    if (out && span_holds(all_shared, address, 1))
        fprintf(out, "at offset %td of %zu bytes of dynamic shared memory",
                (const char *)address - all_shared.first, launch.dynamic_shared.bytes);
    else if (out)
        memory_describe(out, address);
    if (out)
        fclose(out);
    thread_fault("invalid %s of %zu bytes %s", writes ? "write" : "read", bytes, where);
}

static inline void check(const void *address, size_t bytes, size_t alignment, bool writes)
{
    if ((uintptr_t)address % alignment)
        thread_fault("misaligned access to %zu bytes at %p", bytes, address);
    if (span_holds(launch.stack, address, bytes) ||
        (!writes && span_holds(launch.parameter, address, bytes)) ||
        span_holds(launch.dynamic_shared, address, bytes) ||
        span_holds(launch.static_shared, address, bytes) ||
        span_holds(launch.variables, address, bytes) || bytes == 0)
        return;
    if (memory_is_allocated(address, bytes)) {
        if (!memory_note_use(address, bytes, writes))
            thread_fault("%p may still be in use on another stream", address);
    } else if (span_holds(launch.mapped, address, bytes)) {
        stream_note_wait(); /* the host is polling it */
    } else if (writes || !span_holds(launch.constants, address, bytes)) {
        refuse(address, bytes, writes);
    }
}

/* The compiler chose these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define HOOK(name, parameters, action) \
    EXPORTED void name parameters;     \
    void name parameters               \
    {                                  \
        action;                        \
    }

/* A thread that reads a volatile may be waiting for another to write it. */
#define HOOKS(bytes, alignment)                                                           \
    HOOK(__tsan_read##bytes, (void *at), check(at, bytes, alignment, false))              \
    HOOK(__tsan_write##bytes, (void *at), check(at, bytes, alignment, true))              \
    HOOK(__tsan_volatile_read##bytes, (void *at), (simt_yield(), __tsan_read##bytes(at))) \
    HOOK(__tsan_volatile_write##bytes, (void *at), __tsan_write##bytes(at))

HOOKS(1, 1)
HOOKS(2, 2)
HOOKS(4, 4)
HOOKS(8, 8)
HOOKS(16, 8)
HOOK(__tsan_read_range, (void *at, size_t bytes), check(at, bytes, 1, false))
HOOK(__tsan_write_range, (void *at, size_t bytes), check(at, bytes, 1, true))
HOOK(__tsan_init, (void), )
/* NOLINTEND(bugprone-reserved-identifier) */

void simt_check_vectors(const void *to, const void *from)
{
    if (((uintptr_t)to | (uintptr_t)from) % 16)
        thread_fault("misaligned copy of a vector from %p to %p", from, to);
}

EXPORTED void *simt_memcpy(void *to, const void *from, size_t bytes);
EXPORTED void *simt_memset(void *to, int byte, size_t bytes);

void *simt_memcpy(void *to, const void *from, size_t bytes)
{
    check(from, bytes, 1, false);
    check(to, bytes, 1, true);
    return memmove(to, from, bytes);
}

void *simt_memset(void *to, int byte, size_t bytes)
{
    check(to, bytes, 1, true);
    return memset(to, byte, bytes);
}
