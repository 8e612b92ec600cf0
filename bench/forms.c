/* The forms in which rows take an input. Only patterns are made here; values are drawn later. */
#include "inputs.h"

#include <stdlib.h>

/* Each vertex's place in order of rising degree, by a counting sort. */
static int64_t *rank_by_degree(const int64_t *starts, int64_t n)
{
    int64_t *rank = allocate(n, sizeof *rank);
    int64_t *next = allocate(n + 2, sizeof *next);
    for (int64_t i = 0; i < n; i++)
        next[starts[i + 1] - starts[i] + 1]++;
    for (int64_t degree = 0; degree < n; degree++)
        next[degree + 1] += next[degree];
    for (int64_t i = 0; i < n; i++)
        rank[i] = next[starts[i + 1] - starts[i]]++;
    free(next);
    return rank;
}

static int compare_indices(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a;
    uint64_t y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static int64_t label(const int64_t *rank, int64_t vertex)
{
    return rank ? rank[vertex] : vertex;
}

/* With ranks, the upper triangle after relabelling; without, the lower one as it is. */
static bool is_kept(const int64_t *rank, int64_t i, int64_t j)
{
    return rank ? rank[j] > rank[i] : j < i;
}

static struct tuples triangle(const struct tuples *a, const int64_t *starts, const int64_t *rank)
{
    int64_t n = a->height;
    int64_t *kept = allocate(n + 1, sizeof *kept);
#pragma omp parallel for schedule(dynamic, 256)
    for (int64_t i = 0; i < n; i++) {
        int64_t count = 0;
        for (int64_t p = starts[i]; p < starts[i + 1]; p++)
            count += is_kept(rank, i, (int64_t)a->columns[p]);
        kept[label(rank, i) + 1] = count;
    }
    for (int64_t i = 0; i < n; i++)
        kept[i + 1] += kept[i];

    struct tuples c = tuples_new(n, n, kept[n]);
#pragma omp parallel for schedule(dynamic, 256)
    for (int64_t i = 0; i < n; i++) {
        int64_t row = label(rank, i);
        int64_t q = kept[row];
        for (int64_t p = starts[i]; p < starts[i + 1]; p++) {
            if (!is_kept(rank, i, (int64_t)a->columns[p]))
                continue;
            c.rows[q] = (uint64_t)row;
            c.columns[q++] = (uint64_t)label(rank, (int64_t)a->columns[p]);
        }
        if (rank)
            qsort(c.columns + kept[row], (size_t)(q - kept[row]), sizeof(uint64_t),
                  compare_indices);
    }
    free(kept);
    return c;
}

/* A Feistel network permutes the numbers of 2 * half_bits bits; walking on from any that is too
 * large restricts it to those below `count`. */
static uint64_t permuted(uint64_t p, uint64_t count, int half_bits)
{
    uint64_t half = ((uint64_t)1 << half_bits) - 1;
    do {
        for (uint64_t round = 0; round < 3; round++)
            p = (p & half) << half_bits | ((p >> half_bits ^ random_bits(round, p & half)) & half);
    } while (p >= count);
    return p;
}

static struct tuples shuffled(const struct tuples *a)
{
    struct tuples c = tuples_new(a->height, a->width, a->count);
    int half_bits = 1;
    while (a->count >> 2 * half_bits)
        half_bits++;
#pragma omp parallel for
    for (int64_t p = 0; p < a->count; p++) {
        uint64_t from = permuted((uint64_t)p, (uint64_t)a->count, half_bits);
        c.rows[p] = a->rows[from];
        c.columns[p] = a->columns[from];
    }
    return c;
}

bool form_of(struct tuples *formed, const struct tuples *a, enum form form)
{
    if (form == SHUFFLED) {
        *formed = shuffled(a);
        return true;
    }
    if (a->height > INT32_MAX)
        return fail("a graph of 2^31 or more vertices cannot be reordered here");
    int64_t *starts = tuples_row_starts(a);
    int64_t *rank = form == BY_DEGREE ? rank_by_degree(starts, a->height) : NULL;
    *formed = triangle(a, starts, rank);
    free(rank);
    free(starts);
    return true;
}
