/* Taking values down to the floats that the stages compute with, without losing what matters of
 * them to a large offset or to their unit. */
#include "embed/rows.h"

#include <math.h>
#include <stdlib.h>

/* Between these powers of two, squares and their sums fit a float. */
enum { LEAST_EXPONENT = -20, GREATEST_EXPONENT = 50 };

/* A column is moved if its median is this many times its interquartile range, on a sample. */
enum { FAR_OFFSET = 16, SAMPLED_ROWS = 33 };

struct real_array reals_of(struct job *job, const struct matrix *a)
{
    return (struct real_array){a->type == DOUBLES, (void *)job_read(job, a->values)};
}

static struct matrix mapped(struct job *job, const struct matrix *a, const struct type *type,
                            struct rescale_arguments k)
{
    struct matrix c = matrix_with_new_values(job, a, type);
    k.from = reals_of(job, a);
    k.to = (struct real_array){type == DOUBLES, job_write(job, c.values)};
    k.width = a->width;
    LAUNCH(job, rescale_values, &(struct kernel){0}, a->slots, k);
    return c;
}

struct matrix rescaled(struct job *job, const struct matrix *a, const struct type *type,
                       double factor)
{
    if (factor == 1 && a->type == type)
        return *a;
    return mapped(job, a, type, (struct rescale_arguments){.factor = factor});
}

struct matrix square_roots(struct job *job, const struct matrix *a)
{
    return mapped(job, a, FLOATS, (struct rescale_arguments){.factor = 1, .root = true});
}

double scale_for(double magnitude)
{
    int exponent;
    frexp(magnitude, &exponent);
    if (exponent > GREATEST_EXPONENT)
        return ldexp(1, GREATEST_EXPONENT - exponent);
    return exponent < LEAST_EXPONENT ? ldexp(1, (int)smaller(-exponent, 1023)) : 1;
}

static int ascending(const void *left, const void *right)
{
    double x = *(const double *)left;
    double y = *(const double *)right;
    return (x > y) - (x < y);
}

/* A median is one of the column's own values, so those near it move with no rounding; and an
 * outlier cannot drag it away from them. Returns NULL if no column needs to move. */
static const double *find_origin(struct job *job, const struct matrix *table)
{
    int64_t width = table->width;
    int64_t count = smaller(SAMPLED_ROWS, table->height);
    size_t row_bytes = bytes_for(width, sizeof(double));
    double *rows = host_array(job, count, row_bytes);
    struct buffer *buffer = host_buffer(job, width, sizeof(double));
    double *origin = job_read_at_home(job, buffer);
    for (int64_t s = 0; s < count && job_ok(job); s++)
        job_fetch(job, rows + s * width, table->values,
                  bytes_for(s * table->height / count, row_bytes), row_bytes);
    bool moves = false;
    for (int64_t c = 0; c < width && job_ok(job); c++) {
        double column[SAMPLED_ROWS];
        for (int64_t s = 0; s < count; s++)
            column[s] = rows[s * width + c];
        qsort(column, (size_t)count, sizeof *column, ascending);
        double median = column[count / 2];
        bool is_far = fabs(median) > FAR_OFFSET * (column[3 * count / 4] - column[count / 4]);
        origin[c] = is_far ? median : 0;
        moves |= is_far;
    }
    return moves ? job_read(job, buffer) : NULL;
}

struct matrix narrowed(struct job *job, const struct matrix *a, double *scale)
{
    size_t scope = job_enter(job);
    struct matrix moved = *a;
    const double *origin = a->type == DOUBLES && a->format == FULL ? find_origin(job, a) : NULL;
    if (origin)
        moved = mapped(job, a, DOUBLES, (struct rescale_arguments){.factor = 1, .origins = origin});
    double factor = scale_for(checked_magnitude(job, &moved, "less its median, the table"));
    if (scale)
        *scale = factor;
    return matrix_leave(job, scope, rescaled(job, &moved, FLOATS, factor));
}

void standardize(struct job *job, struct matrix *table, struct matrix *queries)
{
    struct buffer *means = host_buffer(job, table->width, sizeof(double));
    struct buffer *weights = host_buffer(job, table->width, sizeof(double));
    struct rows rows = rows_at_home(job, table);
    measure_columns(job, &rows,
                    (struct moments){job_read_at_home(job, means), job_read_at_home(job, weights),
                                     host_array(job, table->width, sizeof(int64_t))});
    struct rescale_arguments k = {
        .factor = 1, .origins = job_read(job, means), .weights = job_read(job, weights)};
    *table = mapped(job, table, table->type, k);
    if (queries)
        *queries = mapped(job, queries, table->type, k);
}
