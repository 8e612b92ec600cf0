#include "base/locks.h"

#include <signal.h>

struct locks {
    pthread_rwlock_t forking; /* a fork is its only writer */
    pthread_mutex_t of[LOCKS];
};

#define FREE_LOCKS                                                        \
    {                                                                     \
        .forking = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,     \
        .of = {[LOCK_KERNELS] = PTHREAD_MUTEX_INITIALIZER,                \
               [LOCK_RESIDENCY] = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, \
               [LOCK_TRANSPOSES] = PTHREAD_MUTEX_INITIALIZER,             \
               [LOCK_BLAS_HANDLES] = PTHREAD_MUTEX_INITIALIZER,           \
               [LOCK_RECYCLING] = PTHREAD_MUTEX_INITIALIZER,              \
               [LOCK_LISTS] = PTHREAD_MUTEX_INITIALIZER},                 \
    }

static struct locks locks = FREE_LOCKS;
static unsigned generation; /* the forks that led to this process */
static const struct fork_handlers *handlers;

void lock_take(enum lock lock)
{
    pthread_mutex_lock(&locks.of[lock]);
}

void lock_give(enum lock lock)
{
    pthread_mutex_unlock(&locks.of[lock]);
}

static pthread_mutex_t *mutex_of(struct work_lock *lock)
{
    if (lock->generation != generation) {
        lock_take(LOCK_LISTS);
        if (lock->generation != generation)
            pthread_mutex_init(&lock->mutex, NULL);
        lock->generation = generation;
        lock_give(LOCK_LISTS);
    }
    return &lock->mutex;
}

void work_lock_take(struct work_lock *lock)
{
    pthread_mutex_lock(mutex_of(lock));
}

bool work_lock_try(struct work_lock *lock)
{
    return pthread_mutex_trylock(mutex_of(lock)) == 0;
}

void work_lock_give(struct work_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void fork_postpone(void)
{
    pthread_rwlock_rdlock(&locks.forking);
}

void fork_allow(void)
{
    pthread_rwlock_unlock(&locks.forking);
}

void fork_handle_with(const struct fork_handlers *given)
{
    handlers = given;
}

bool start_quiet_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t all;
    sigset_t blocked;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &blocked);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    return started;
}

/* The C library's hook for C++'s thread_local. It also keeps the library loaded until it has run.
 */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *within_library);

void at_thread_end(void (*function)(void *))
{
    __cxa_thread_atexit_impl(function, NULL, &locks);
}

static void take_all(void)
{
    pthread_rwlock_wrlock(&locks.forking);
    for (enum lock lock = 0; lock < LOCKS; lock++) {
        lock_take(lock);
        if (lock == LOCK_RESIDENCY && handlers)
            handlers->prepare();
    }
}

static void give_all(void)
{
    for (enum lock lock = LOCKS; lock-- > 0;) {
        if (lock == LOCK_RESIDENCY && handlers)
            handlers->in_parent();
        lock_give(lock);
    }
    pthread_rwlock_unlock(&locks.forking);
}

/* The child's thread has a new id, so a recursive lock would not know it for its owner. */
static void renew_all(void)
{
    locks = (struct locks)FREE_LOCKS;
    generation++;
    if (handlers)
        handlers->in_child();
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(take_all, give_all, renew_all);
}
