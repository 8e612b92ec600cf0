#include "systems.h"

#include <math.h>

/* A scattered matrix's last row is full. */
static bool next_column(struct random *random, enum pattern pattern, int size, int i, int *j)
{
    int side = (int)cbrt(size) + 1;
    int x = i % side;
    int y = i / side % side;
    const int offsets[] = {-side * side, y ? -side : -side * side, x ? -1 : 0,  0,
                           x < side - 1, y < side - 1 ? side : 0,  side * side, size};
    int next = *j + 1;
    if (pattern == GRID) {
        int k = 0;
        while (i + offsets[k] < next)
            k++;
        next = i + offsets[k];
    } else if (pattern == CHAIN) {
        next = next < i - 1 ? i - 1 : next > i + 1 ? size : next;
    } else if (i < size - 1) {
        next += (int)random_below(random, (uint64_t)size / 4);
        next = *j < i && next > i ? i : next;
    }
    *j = next;
    return next < size;
}

struct system system_with_room(int size, int row_length)
{
    return (struct system){size,
                           scratch(size + 1, sizeof(int)),
                           scratch(row_length * size, sizeof(int)),
                           scratch(row_length * size, sizeof(double)),
                           scratch(size, sizeof(double)),
                           NULL};
}

struct system system_of(enum pattern pattern, int size)
{
    struct random random = {pattern};
    struct system s = system_with_room(size, 20);
    for (int i = 0, p = 0; i < size; s.starts[++i] = p) {
        for (int j = -1; next_column(&random, pattern, size, i, &j); p++) {
            s.columns[p] = j;
            s.values[p] = i == j ? 20 + random_unit(&random) : random_unit(&random) - 0.5;
        }
        s.x[i] = random_unit(&random) + 0.5;
    }
    DONE(mkl_sparse_d_create_csr(&s.handle, SPARSE_INDEX_BASE_ZERO, size, size, s.starts,
                                 s.starts + 1, s.columns, s.values));
    return s;
}

double *product_of(struct system s, struct description how, bool transposed)
{
    double *y = scratch(s.size, sizeof *y);
    for (int i = 0; i < s.size; i++) {
        for (int p = s.starts[i]; p < s.starts[i + 1]; p++) {
            int j = s.columns[p];
            if (how.shape != GENERAL && i != j && (j > i) != how.upper)
                continue;
            y[transposed ? j : i] += s.values[p] * s.x[transposed ? i : j];
            if (how.shape == SYMMETRIC && i != j)
                y[j] += s.values[p] * s.x[i];
        }
    }
    return y;
}

void check_close(const double *actual, const double *expected, int size)
{
    for (int i = 0; i < size; i++)
        if (!(fabs(actual[i] - expected[i]) < 1e-10))
            cr_assert_fail("row %d is %g, not %g", i, actual[i], expected[i]);
}

int size_on_path(void)
{
    return test_path() == PATH_STAND_IN ? 400 : 60000;
}
