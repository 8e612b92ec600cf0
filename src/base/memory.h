/* Host memory, from the allocator given to GxB_init. A failure sets the error message. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

struct allocator {
    void *(*allocate)(size_t bytes);
    void *(*allocate_zeroed)(size_t count, size_t size); /* may be NULL */
    void *(*reallocate)(void *block, size_t bytes);      /* may be NULL */
    void (*release)(void *block);
};

extern struct allocator allocator;

/* Other allocators, which only memory that changes hands is in. Arena 0 is the one above. */
enum { ARENAS = 8 };

/* Its functions are NULL until it is given some. */
struct allocator *arena_allocator(int arena);
void *arena_copy(int arena, const void *block, size_t bytes);
void arena_free(int arena, void *block);

void *memory_new(size_t bytes);
void *memory_new_zeroed(size_t bytes);
void *memory_copy(const void *block, size_t bytes);
char *memory_copy_string(const char *string);

/* On failure the block stays as it was. */
void *memory_grow(void *block, size_t old_bytes, size_t new_bytes);

/* Gives back the end of a block, if the allocator can. It returns the block, which may have moved.
 */
void *memory_shrink(void *block, size_t bytes);

void memory_free(void *block);

/* memory_grow for a block that a child may read, if another thread forks meanwhile. */
bool memory_grow_shared(void *_Atomic *block, size_t old_bytes, size_t new_bytes);

#endif
