#include "base/locks.h"

#include <pthread.h>

struct locks {
    pthread_mutex_t of[LOCKS];
};

#define FREE_LOCKS                                                     \
    {                                                                  \
        {                                                              \
            [LOCK_KERNELS] = PTHREAD_MUTEX_INITIALIZER,                \
            [LOCK_RESIDENCY] = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, \
            [LOCK_TRANSPOSES] = PTHREAD_MUTEX_INITIALIZER,             \
            [LOCK_BLAS_HANDLES] = PTHREAD_MUTEX_INITIALIZER,           \
            [LOCK_RECYCLING] = PTHREAD_MUTEX_INITIALIZER               \
        }                                                              \
    }

static struct locks locks = FREE_LOCKS;

void lock_take(enum lock lock)
{
    pthread_mutex_lock(&locks.of[lock]);
}

void lock_give(enum lock lock)
{
    pthread_mutex_unlock(&locks.of[lock]);
}

static void take_all(void)
{
    for (enum lock lock = 0; lock < LOCKS; lock++)
        lock_take(lock);
}

static void give_all(void)
{
    for (enum lock lock = 0; lock < LOCKS; lock++)
        lock_give(lock);
}

/* The child's thread has a new id, so a recursive lock would not know it for its owner. */
static void renew_all(void)
{
    locks = (struct locks)FREE_LOCKS;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(take_all, give_all, renew_all);
}
