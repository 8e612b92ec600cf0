/* The locks of the whole process. A fork waits for them all, so that the child never inherits one
 * from a thread that it does not have. */
#ifndef BASE_LOCKS_H
#define BASE_LOCKS_H

/* A thread that holds one may take a later one, but no earlier. */
enum lock {
    LOCK_KERNELS,
    LOCK_RESIDENCY, /* recursive, because freeing a buffer frees what was derived from it */
    LOCK_TRANSPOSES,
    LOCK_BLAS_HANDLES,
    LOCK_RECYCLING,
    LOCKS
};

void lock_take(enum lock lock);
void lock_give(enum lock lock);

#endif
