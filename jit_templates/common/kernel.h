/* What every template includes: the prelude, and the vocabulary that is the same in every build. */
#ifndef COMMON_KERNEL_H
#define COMMON_KERNEL_H

#include "prelude.h"

#include "common/view.h"

/* The slice's items, a lane taking every GB_LANES-th so that neighbours read neighbours. */
#if GB_LANES > 1 /* where arithmetic on 64 bits takes twice as long */
#define GB_EACH(p)                                                                   \
    for (int at_ = GB_LANE, length_ = (int)(slice.end - slice.first); at_ < length_; \
         at_ += GB_LANES)                                                            \
        if (int64_t p = slice.first + at_; true)
#else
#define GB_EACH(p) for (int64_t p = slice.first; p < slice.end; p++)
#endif

#define GB_DECLARE(kind, name) GB_DECLARE_MANY(kind, name, 1)

/* Between a value and an array of Z. */
#define GB_LOAD(value, array, p) GB_COPY(value, GB_AT(z, array, p))
#define GB_STORE(array, p, value) GB_COPY(GB_AT(z, array, p), value)

/* z = op(x, y) for two entries at (i, j), and for A(i, k) with B(k, j). */
#define GB_APPLY(z, x, y, i, j) GB_OP(z, x, i, j, y, i, j)
#define GB_MULT(z, x, y, i, k, j) GB_OP(z, x, i, k, y, k, j)

/* sum = sum (+) term. ANY keeps what came first. An operator never sees its result as an input. */
#define GB_ADD(sum, term)                  \
    do {                                   \
        if (GB_SUM != SUM_BY_STORE) {      \
            GB_DECLARE(z, added);          \
            GB_ADD_INTO(added, sum, term); \
            GB_COPY(sum, added);           \
        }                                  \
    } while (0)

/* A running sum comes with a flag that says whether it has any term yet. */
#define GB_CLEAR(sum, exists)    \
    do {                         \
        (exists) = false;        \
        if (GB_START_IS_NEUTRAL) \
            GB_IDENTITY(sum);    \
    } while (0)

#define GB_DECLARE_SUM(sum) \
    GB_DECLARE(z, sum);     \
    bool sum##_exists;      \
    GB_CLEAR(sum, sum##_exists)

#define GB_ACCUMULATE(sum, exists, term)     \
    do {                                     \
        if (GB_START_IS_NEUTRAL || (exists)) \
            GB_ADD(sum, term);               \
        else                                 \
            GB_COPY(sum, term);              \
        (exists) = true;                     \
    } while (0)

/* No further term can change it. */
#define GB_SETTLED(sum, exists) ((exists) && (GB_SUM == SUM_BY_STORE || GB_TERMINAL(sum)))

/* product = A[pA] (x) B[pB], which are A(i, k) and B(k, j). */
#define GB_PRODUCT(product, pA, pB, i, k, j)    \
    do {                                        \
        GB_DECLARE(x, left);                    \
        GB_DECLARE(y, right);                   \
        GB_LOAD_A(left, pA);                    \
        GB_LOAD_B(right, pB);                   \
        GB_MULT(product, left, right, i, k, j); \
    } while (0)

/* cij = cij (+) A[pA] (x) B[pB], and notes that cij exists. Every dot product calls this on each
 * matching pair of indices, with cij, i and j in scope and A sparse. */
#define GB_DOT_MERGE(pA, pB)                                                           \
    do {                                                                               \
        GB_DECLARE(z, term);                                                           \
        GB_PRODUCT(term, pA, pB, i, GB_POSITIONAL ? sparse_column(&on->a, pA) : 0, j); \
        GB_ACCUMULATE(cij, cij_exists, term);                                          \
    } while (0)

/* For monoids of 1, 2, 4 or 8 bytes. The place must have started from GB_IDENTITY. */
GB_INLINE void add_by_swapping(const struct operands *on, void *place, const void *term)
{
    size_t size = GB_SIZE(z) < 8 ? GB_SIZE(z) : 8;
    GB_DECLARE(z, before);
    GB_DECLARE(z, after);
    uint64_t seen = 0;
    GB_IDENTITY(before);
    memcpy(&seen, before, size);
    seen = peek(place, size, seen);
    for (bool beaten = false;; beaten = true) {
        uint64_t expected = seen;
        uint64_t desired = 0;
        memcpy(before, &expected, size);
        GB_ADD_INTO(after, before, term);
        memcpy(&desired, after, size);
        if (desired == expected || (beaten && GB_SUM == SUM_BY_STORE))
            return;
        seen = compare_and_swap(place, size, expected, desired);
        if (seen == expected)
            return;
    }
}

#define GB_ATOMIC_ADD(array, p, term)                        \
    do {                                                     \
        if (!GB_NATIVE_ATOMIC_ADD(GB_AT(z, array, p), term)) \
            add_by_swapping(on, GB_AT(z, array, p), term);   \
    } while (0)

#endif
