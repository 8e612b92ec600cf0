#include "runtime/cpu/threads.h"

#include "base/settings.h"
#include "base/sizes.h"

#include <limits.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

enum {
    WORK_PER_THREAD = 16384, /* about 20 us of work, against 2-5 us to wake a thread */
    TEAM_PATIENCE = 256,     /* wakings of a spare thread, which cost about as much as its start */
};

enum { PAGE_BYTES = 1 << 12, HUGE_PAGE_BYTES = 1 << 21 };
enum { CHUNK_BYTES = 1 << 20, LEAST_CHUNK_BYTES = 1 << 16, BYTES_PER_WORK = 32 };

static _Atomic bool parent_had_threads = true;
static bool forked;
static _Atomic int processors_taken;
static _Atomic int processors_allowed;
static _Thread_local int overridden_limit;

/* GNU OpenMP hangs in a child whose parent had started its threads. A parent that never had a
 * second thread, such as a server that forks its workers first, leaves the child free to start
 * some. */
static void note_threads_before_fork(void)
{
#if __has_include(<sys/single_threaded.h>)
    parent_had_threads = !__libc_single_threaded;
#endif
}

static void note_fork(void)
{
    forked = forked || parent_had_threads;
    processors_taken = 0;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(note_threads_before_fork, NULL, note_fork);
}

int thread_limit(void)
{
    if (forked)
        return 1;
    if (overridden_limit)
        return overridden_limit;
    return settings.threads ? settings.threads : omp_get_max_threads();
}

int thread_limit_override(int threads)
{
    int earlier = overridden_limit;
    overridden_limit = threads;
    return earlier;
}

int threads_for(int64_t work)
{
    int64_t deserved = work / WORK_PER_THREAD;
    return deserved < 2 ? 1 : (int)smaller(deserved, thread_limit());
}

int processor_count(void)
{
    return omp_get_num_procs();
}

void threads_make_room(int processors)
{
    processors_allowed = processor_count();
    processors_taken += processors;
}

/* GNU OpenMP ends the threads that a smaller team leaves out, and starts new ones for the next
 * larger team. So a team keeps its size for a while, and those that are not wanted do nothing. */
static int team_size_for(int threads, int most)
{
    static _Thread_local struct {
        int size;
        int smaller_teams; /* in a row */
    } last;
    if (threads >= last.size || last.size > most || ++last.smaller_teams > TEAM_PATIENCE) {
        last.size = threads;
        last.smaller_teams = 0;
    }
    return last.size;
}

static void run_errand(struct errand errand)
{
    if (errand.run)
        errand.run(errand.context);
}

void run_tasks_beside(struct errand errand, task_function *function, const void *context,
                      int64_t tasks, int threads)
{
    int available =
        threads > 1 && processors_taken ? processors_allowed - processors_taken : INT_MAX;
    threads = (int)smaller(threads, available);
    if (threads <= 1 || tasks <= !errand.run) {
        run_errand(errand);
        for (int64_t task = 0; task < tasks; task++)
            function(context, task, 0);
        return;
    }
    /* Neighbouring tasks go to one thread where there are plenty: they share pages and lines. */
    int64_t batch = larger(1, tasks / threads / 64);
    _Alignas(CACHE_LINE_BYTES) _Atomic int64_t next = 0;
#pragma omp parallel num_threads(team_size_for(threads, (int)smaller(thread_limit(), available)))
    {
        int worker = omp_get_thread_num();
        if (worker == 0)
            run_errand(errand);
        for (int64_t first; worker < threads && (first = atomic_fetch_add(&next, batch)) < tasks;)
            for (int64_t task = first; task < smaller(first + batch, tasks); task++)
                function(context, task, worker);
    }
}

void run_tasks(task_function *function, const void *context, int64_t tasks, int threads)
{
    if (tasks == 1)
        function(context, 0, 0);
    else
        run_tasks_beside((struct errand){0}, function, context, tasks, threads);
}

struct writing {
    char *to;
    const char *from; /* NULL to fill */
    int byte;
    size_t bytes;
    int64_t chunk_bytes;
    bool uncached;
};

/* `to` is aligned for a vector. */
static void copy_past_caches(char *to, const char *from, size_t bytes)
{
    size_t at = 0;
#ifdef __SSE2__
    for (; at + sizeof(__m128i) <= bytes; at += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
    _mm_sfence();
#endif
    memcpy(to + at, from + at, bytes - at);
}

static void write_chunk(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct writing *writing = context;
    size_t first = (size_t)(task * writing->chunk_bytes);
    size_t bytes = (size_t)smaller(writing->chunk_bytes, (int64_t)(writing->bytes - first));
    if (writing->uncached)
        copy_past_caches(writing->to + first, writing->from + first, bytes);
    else if (writing->from)
        memcpy(writing->to + first, writing->from + first, bytes);
    else
        memset(writing->to + first, writing->byte, bytes);
}

static void run_writing(struct writing writing)
{
    int64_t bytes = (int64_t)writing.bytes;
    writing.chunk_bytes = CHUNK_BYTES;
    run_tasks(write_chunk, &writing, divide_up(bytes, CHUNK_BYTES),
              threads_for(bytes / BYTES_PER_WORK));
}

void parallel_copy(void *to, const void *from, size_t bytes)
{
    run_writing((struct writing){.to = to, .from = from, .bytes = bytes});
}

void parallel_fill(void *to, int byte, size_t bytes)
{
    run_writing((struct writing){.to = to, .byte = byte, .bytes = bytes});
}

static void touch_huge_page(const void *context, int64_t task, int worker)
{
    (void)worker;
    const struct writing *writing = context;
    int64_t first = task * HUGE_PAGE_BYTES - (int64_t)((uintptr_t)writing->to % HUGE_PAGE_BYTES);
    int64_t end = smaller(first + HUGE_PAGE_BYTES, (int64_t)writing->bytes);
    for (int64_t at = larger(0, first); at < end; at += PAGE_BYTES)
        writing->to[at] = 0;
}

void parallel_touch(void *memory, size_t bytes)
{
    run_tasks(touch_huge_page, &(struct writing){.to = memory, .bytes = bytes},
              (int64_t)(bytes / HUGE_PAGE_BYTES) + 2, threads_for((int64_t)bytes / BYTES_PER_WORK));
}

void copy_on_all_threads(void *to, const void *from, size_t bytes, bool uncached)
{
    int threads = thread_limit();
    int64_t least_chunks = divide_up((int64_t)bytes, LEAST_CHUNK_BYTES);
    struct writing writing = {.to = to, .from = from, .bytes = bytes, .uncached = uncached};
    writing.chunk_bytes = divide_up(least_chunks, 2 * (int64_t)threads) * LEAST_CHUNK_BYTES;
    int64_t chunks = divide_up((int64_t)bytes, writing.chunk_bytes);
    run_tasks(write_chunk, &writing, chunks, threads);
}
