/* Locks, and what a fork does to them. A child has only the thread that forked, so it must inherit
 * neither a lock that another thread held nor a change that one had half made. */
#ifndef BASE_LOCKS_H
#define BASE_LOCKS_H

#include <pthread.h>
#include <stdbool.h>

/* The locks of the whole process. A fork waits for them all. A thread that holds one may take a
 * later one, but no earlier. */
enum lock {
    LOCK_KERNELS,
    LOCK_RESIDENCY, /* recursive, because freeing a buffer frees what was derived from it */
    LOCK_TRANSPOSES,
    LOCK_BLAS_HANDLES,
    LOCK_RECYCLING,
    LOCK_LISTS, /* for a few stores to a list or a flag */
    LOCKS
};

void lock_take(enum lock lock);
void lock_give(enum lock lock);

/* A lock of one object, for long work. A fork does not wait for it, and the child finds it free. So
 * its holder works on the side, and publishes the result between fork_postpone and fork_allow. All
 * zeros is a free one. */
struct work_lock {
    pthread_mutex_t mutex;
    _Atomic unsigned generation; /* of the process that last used it */
};

void work_lock_take(struct work_lock *lock);
bool work_lock_try(struct work_lock *lock);
void work_lock_give(struct work_lock *lock);

/* A child sees all that a thread did between these, or none of it. They do not nest, and come
 * before every lock of the process. */
void fork_postpone(void);
void fork_allow(void);

/* What the buffers do at a fork. The first two run holding LOCK_RESIDENCY, and no later lock. */
struct fork_handlers {
    void (*prepare)(void);
    void (*in_parent)(void);
    void (*in_child)(void);
};

void fork_handle_with(const struct fork_handlers *handlers);

/* Starts a thread with every signal blocked, so that it takes none of the program's. */
bool start_quiet_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/* Has the function called, with NULL, when this thread ends or calls exit: before any exit handler.
 */
void at_thread_end(void (*function)(void *));

#endif
