/* The one form in which the benchmark holds inputs and results, whichever library they are for. */
#ifndef BENCH_TUPLES_H
#define BENCH_TUPLES_H

#include "support.h"

/* In order of row and then column, unless shuffled on purpose. A vector is a column. */
struct tuples {
    int64_t height;
    int64_t width;
    int64_t count;
    uint64_t *rows;
    uint64_t *columns;
    double *values;
    int serial; /* no two have the same, so it can name a library's copy */
};

/* The form that cuSPARSE and MKL are fastest on. */
struct csr {
    int32_t *starts;
    int32_t *columns;
    void *values;
};

struct tuples tuples_new(int64_t height, int64_t width, int64_t count);
void tuples_free(struct tuples *a);

/* Replaces each value by a random one that depends on its position. */
void tuples_randomize(struct tuples *a);

/* Where each row begins, and the last one ends. The caller frees it. */
int64_t *tuples_row_starts(const struct tuples *a);

/* Arrays of values outside tuples hold floats or doubles, as `value_size` says. */
void *tuples_values(const struct tuples *a, size_t value_size);
void fill_dense(void *values, int64_t count, size_t value_size);

bool fits_csr(const struct tuples *a);
struct csr csr_of(const struct tuples *a, size_t value_size);
void csr_free(struct csr *csr);
struct tuples tuples_of_csr(int64_t height, int64_t width, struct csr csr, size_t value_size);

/* By rows. Inputs are positive, so a zero is an entry that the GraphBLAS would leave out. */
struct tuples tuples_of_dense(int64_t height, int64_t width, const void *values, size_t value_size);

/* Whether the patterns are equal, and each value is within a relative tolerance of Weft's. */
bool tuples_agree(const struct tuples *weft, const struct tuples *other, double tolerance);

#endif
