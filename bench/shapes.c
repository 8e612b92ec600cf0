/* Patterns unlike the graphs that the kernels were tuned on, all drawn by one generator. */
#include "inputs.h"

#include <math.h>

struct shape {
    int64_t height;
    int64_t width;
    int64_t length;      /* of a row that has entries */
    int64_t band;        /* they lie among this many columns around the diagonal; 0 for anywhere */
    int64_t row_step;    /* only one row in so many has any; 0 for all */
    int64_t dilation;    /* indices and dimensions are multiplied by this at the end; 0 for none */
    bool full_first_row; /* whatever `length` says */
};

static struct shape describe(enum family family, int64_t n)
{
    switch (family) {
    case SCATTERED:
        return (struct shape){n / 10, n / 10, .length = 10};
    case BANDED:
        return (struct shape){n, n, .length = smaller(17, n / 3), .band = smaller(33, n / 2)};
    case WIDE:
        return (struct shape){n / 64, n, .length = 512};
    case TALL:
        return (struct shape){n, n / 64, .length = 8};
    case ONE_DENSE_ROW:
        return (struct shape){n, n, .length = 8, .full_first_row = true};
    case MOSTLY_EMPTY:
        return (struct shape){n, n, .length = 64, .row_step = 64};
    case HYPERSPARSE:
        return (struct shape){n, n, .length = 16, .band = 128, .dilation = 1 << 20};
    case LONG_ROWS:
        return (struct shape){n, 16 * n, .length = n};
    default:
        return (struct shape){n, n, .length = 2};
    }
}

static double random_gap(uint64_t row, int64_t k)
{
    return -log((double)((random_bits(row, ~(uint64_t)k) >> 11) + 1) * 0x1p-53);
}

/* Sums of exponential gaps, scaled to the span, are a uniform sample that is already sorted. */
static void draw_columns(uint64_t *columns, uint64_t row, int64_t length, int64_t span)
{
    double total = 0;
    for (int64_t k = 0; k <= length; k++)
        total += random_gap(row, k);
    double sum = 0;
    int64_t slack = span - length;
    for (int64_t k = 0; k < length; k++) {
        sum += random_gap(row, k);
        columns[k] = (uint64_t)(k + smaller((int64_t)(sum / total * (double)(slack + 1)), slack));
    }
}

struct tuples shape_of(enum family family, int64_t size)
{
    struct shape shape = describe(family, size);
    int64_t step = larger(shape.row_step, 1);
    int64_t dilation = larger(shape.dilation, 1);
    int64_t span = shape.band ? smaller(shape.band, shape.width) : shape.width;
    int64_t length = smaller(shape.length, span);
    int64_t surplus = shape.full_first_row ? span - length : 0;
    int64_t filled = (shape.height + step - 1) / step;
    struct tuples a =
        tuples_new(shape.height * dilation, shape.width * dilation, filled * length + surplus);
#pragma omp parallel for
    for (int64_t r = 0; r < filled; r++) {
        int64_t i = r * step;
        int64_t begin = r ? r * length + surplus : 0;
        int64_t end = (r + 1) * length + surplus;
        int64_t left = larger(0, smaller(i - span / 2, shape.width - span));
        draw_columns(a.columns + begin, (uint64_t)i, end - begin, span);
        for (int64_t p = begin; p < end; p++) {
            a.rows[p] = (uint64_t)(i * dilation);
            a.columns[p] = (a.columns[p] + (uint64_t)left) * (uint64_t)dilation;
        }
    }
    return a;
}
