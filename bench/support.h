/* What every part of the benchmark leans on: failures, memory, the clock and random numbers. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { MESSAGE_BYTES = 400 };

/* Keeps a message for `failure`, and returns false. */
bool fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *failure(void);

/* Zeroed. Without the memory the process ends, which the supervisor reports as the row's failure.
 */
void *allocate(int64_t count, size_t size);

/* What allocate does to its blocks. Page faults would otherwise take most of the time that a check
 * takes, and an operand that is read at random is slower on small pages. */
void ask_for_huge_pages(void *block, size_t bytes);

double seconds_now(void);

/* Leaves the samples sorted. */
double median_of(double *samples, int count);

/* Counter-based: the same numbers give the same result, on any thread. */
uint64_t random_bits(uint64_t a, uint64_t b);

/* Uniform in [0.5, 1.5) and exact in fp32. Sums of such values neither cancel nor vanish. */
double random_value(uint64_t a, uint64_t b);

/* A peer's library: the given one, or else a file in $PEERS/lib whose name begins so, or else the
 * bare name, for the loader to find. Valid until the next call. */
const char *peer_path(const char *given, const char *name);

/* For SuiteSparse's JIT, in place of those of the machine that built it. */
#define PEER_JIT_FLAGS                                                                    \
    "-O3 -march=native -DNDEBUG -std=c11 -fPIC -fopenmp -fwrapv -fexcess-precision=fast " \
    "-fcx-limited-range -fno-math-errno -w"
#define PEER_JIT_LIBRARIES "-lm -ldl -fopenmp"

/* Stores a symbol's address in the pointer at `slot`, which may be a function pointer. */
bool find_symbol(void *library, const char *name, void *slot);

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
