#include "tuples.h"

#include <math.h>
#include <stdlib.h>

struct tuples tuples_new(int64_t height, int64_t width, int64_t count)
{
    static int made;
    return (struct tuples){height,
                           width,
                           count,
                           allocate(count, sizeof(uint64_t)),
                           allocate(count, sizeof(uint64_t)),
                           allocate(count, sizeof(double)),
                           ++made};
}

void tuples_free(struct tuples *a)
{
    free(a->rows);
    free(a->columns);
    free(a->values);
    *a = (struct tuples){0};
}

void tuples_randomize(struct tuples *a)
{
#pragma omp parallel for
    for (int64_t p = 0; p < a->count; p++)
        a->values[p] = random_value(a->rows[p], a->columns[p]);
}

int64_t *tuples_row_starts(const struct tuples *a)
{
    int64_t *starts = allocate(a->height + 1, sizeof *starts);
#pragma omp parallel for
    for (int64_t p = 0; p <= a->count; p++) {
        int64_t last = p < a->count ? (int64_t)a->rows[p] : a->height;
        for (int64_t i = p ? (int64_t)a->rows[p - 1] + 1 : 0; i <= last; i++)
            starts[i] = p;
    }
    return starts;
}

static double value_at(const void *values, int64_t p, size_t value_size)
{
    return value_size == sizeof(float) ? ((const float *)values)[p] : ((const double *)values)[p];
}

static void set_value(void *values, int64_t p, size_t value_size, double value)
{
    if (value_size == sizeof(float))
        ((float *)values)[p] = (float)value;
    else
        ((double *)values)[p] = value;
}

void *tuples_values(const struct tuples *a, size_t value_size)
{
    void *values = allocate(a->count, value_size);
#pragma omp parallel for
    for (int64_t p = 0; p < a->count; p++)
        set_value(values, p, value_size, a->values[p]);
    return values;
}

void fill_dense(void *values, int64_t count, size_t value_size)
{
#pragma omp parallel for
    for (int64_t p = 0; p < count; p++)
        set_value(values, p, value_size, random_value(UINT64_MAX, (uint64_t)p));
}

bool fits_csr(const struct tuples *a)
{
    return larger(a->count, larger(a->height, a->width)) < INT32_MAX;
}

struct csr csr_of(const struct tuples *a, size_t value_size)
{
    struct csr csr = {allocate(a->height + 1, sizeof(int32_t)), allocate(a->count, sizeof(int32_t)),
                      tuples_values(a, value_size)};
    int64_t *starts = tuples_row_starts(a);
#pragma omp parallel for
    for (int64_t i = 0; i <= a->height; i++)
        csr.starts[i] = (int32_t)starts[i];
#pragma omp parallel for
    for (int64_t p = 0; p < a->count; p++)
        csr.columns[p] = (int32_t)a->columns[p];
    free(starts);
    return csr;
}

void csr_free(struct csr *csr)
{
    free(csr->starts);
    free(csr->columns);
    free(csr->values);
    *csr = (struct csr){0};
}

struct tuples tuples_of_csr(int64_t height, int64_t width, struct csr csr, size_t value_size)
{
    struct tuples a = tuples_new(height, width, csr.starts[height]);
#pragma omp parallel for schedule(dynamic, 256)
    for (int64_t i = 0; i < height; i++) {
        for (int64_t p = csr.starts[i]; p < csr.starts[i + 1]; p++) {
            a.rows[p] = (uint64_t)i;
            a.columns[p] = (uint64_t)csr.columns[p];
            a.values[p] = value_at(csr.values, p, value_size);
        }
    }
    return a;
}

struct tuples tuples_of_dense(int64_t height, int64_t width, const void *values, size_t value_size)
{
    int64_t *starts = allocate(height + 1, sizeof *starts);
#pragma omp parallel for
    for (int64_t i = 0; i < height; i++)
        for (int64_t j = 0; j < width; j++)
            starts[i + 1] += value_at(values, i * width + j, value_size) != 0;
    for (int64_t i = 0; i < height; i++)
        starts[i + 1] += starts[i];

    struct tuples a = tuples_new(height, width, starts[height]);
#pragma omp parallel for
    for (int64_t i = 0; i < height; i++) {
        for (int64_t j = 0, p = starts[i]; j < width; j++) {
            double value = value_at(values, i * width + j, value_size);
            if (value == 0)
                continue;
            a.rows[p] = (uint64_t)i;
            a.columns[p] = (uint64_t)j;
            a.values[p++] = value;
        }
    }
    free(starts);
    return a;
}

bool tuples_agree(const struct tuples *weft, const struct tuples *other, double tolerance)
{
    if (weft->count != other->count)
        return fail("%lld entries against Weft's %lld", (long long)other->count,
                    (long long)weft->count);
    int64_t first = weft->count;
#pragma omp parallel for reduction(min : first)
    for (int64_t p = 0; p < weft->count; p++) {
        /* Written so that neither a NaN nor an infinity passes. */
        double error = fabs(weft->values[p] - other->values[p]);
        bool close = isfinite(error) && error <= tolerance * fabs(weft->values[p]);
        if (!close || weft->rows[p] != other->rows[p] || weft->columns[p] != other->columns[p])
            first = smaller(first, p);
    }
    if (first == weft->count)
        return true;
    return fail("entry %lld is (%lld, %lld) = %.17g against Weft's (%lld, %lld) = %.17g",
                (long long)first, (long long)other->rows[first], (long long)other->columns[first],
                other->values[first], (long long)weft->rows[first], (long long)weft->columns[first],
                weft->values[first]);
}
