/* The threads that run kernels. */
#ifndef RUNTIME_CPU_THREADS_H
#define RUNTIME_CPU_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE_BYTES = 64 };

typedef void task_function(const void *context, int64_t task, int worker);

/* The most threads that a call from this thread may use. It is 1 in the child of a threaded
 * process. */
int thread_limit(void);

/* Overrides the process's setting for calls from this thread; 0 lifts the override. Returns the
 * one before. */
int thread_limit_override(int threads);

/* How many of them an amount of work deserves. */
int threads_for(int64_t work);

/* Those that the process may run on. It asks the system each time. */
int processor_count(void);

/* Counts processors that a compiler or the like takes, or gives back. Tasks then leave them alone,
 * for a thread that loses its processor holds up its whole team. */
void threads_make_room(int processors);

/* Runs tasks 0 .. tasks - 1, in any order, on workers numbered below `threads`. */
void run_tasks(task_function *function, const void *context, int64_t tasks, int threads);

/* Work that the calling thread must do itself. */
struct errand {
    void (*run)(void *context); /* or NULL */
    void *context;
};

/* The same, but the caller runs the errand before it joins the others. Any tasks of the errand's
 * own run on that one thread. */
void run_tasks_beside(struct errand errand, task_function *function, const void *context,
                      int64_t tasks, int threads);

void parallel_copy(void *to, const void *from, size_t bytes);
void parallel_fill(void *to, int byte, size_t bytes);

/* Has the system supply the pages of new memory, which it overwrites here and there. Threads that
 * copy side by side would wait for each other at every huge page. */
void parallel_touch(void *memory, size_t bytes);

/* For a few megabytes that something waits on: there are two parts for each thread. An
 * uncached copy, for a device to read, needs `to` aligned to 16 bytes. */
void copy_on_all_threads(void *to, const void *from, size_t bytes, bool uncached);

#endif
