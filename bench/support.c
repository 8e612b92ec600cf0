#include "support.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

enum { PAGE_BYTES = 4096, HUGE_BLOCK_BYTES = 4 << 20 };

static char message[MESSAGE_BYTES];

bool fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return false;
}

const char *failure(void)
{
    return message;
}

void ask_for_huge_pages(void *block, size_t bytes)
{
    if (bytes >= HUGE_BLOCK_BYTES)
        madvise((char *)block + (PAGE_BYTES - (uintptr_t)block % PAGE_BYTES), bytes - PAGE_BYTES,
                MADV_HUGEPAGE);
}

void *allocate(int64_t count, size_t size)
{
    char *block = calloc((size_t)larger(count, 1), size);
    if (!block) {
        fprintf(stderr, "weft_bench: no memory for %lld items of %zu bytes; try --shrink\n",
                (long long)count, size);
        _Exit(EXIT_FAILURE);
    }
    ask_for_huge_pages(block, (size_t)count * size);
    return block;
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_samples(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

double median_of(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_samples);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static uint64_t stirred(uint64_t x)
{
    for (int round = 0; round < 2; round++)
        x = (x ^ x >> 31) * 0x9e3779b97f4a7c15U;
    return x ^ x >> 29;
}

uint64_t random_bits(uint64_t a, uint64_t b)
{
    return stirred(stirred(a + 1) + b);
}

double random_value(uint64_t a, uint64_t b)
{
    return 0.5 + (double)(random_bits(a, b) >> 41) * 0x1p-23;
}

const char *peer_path(const char *given, const char *name)
{
    static char path[PATH_MAX];
    const char *prefix = getenv("PEERS");
    if (given || !prefix)
        return given ? given : name;
    glob_t found = {0};
    snprintf(path, sizeof path, "%s/lib/%s*", prefix, name);
    bool exists = glob(path, 0, NULL, &found) == 0;
    snprintf(path, sizeof path, "%s", exists ? found.gl_pathv[0] : name);
    globfree(&found);
    return path;
}

bool find_symbol(void *library, const char *name, void *slot)
{
    void *address = dlsym(library, name);
    memcpy(slot, (const void *)&address, sizeof address);
    return address || fail("the library has no %s", name);
}
