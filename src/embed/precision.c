/* Taking values down to the floats that the stages compute with, without losing what matters of
 * them to a large offset or to their unit. */
#include "embed/rows.h"

#include "object/trial.h"

#include <math.h>

/* Between these powers of two, squares and their sums fit a float. */
enum { LEAST_EXPONENT = -20, GREATEST_EXPONENT = 50 };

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

/* NULL if no column needs to move. */
static const double *find_origin(struct job *job, const struct matrix *table)
{
    struct buffer *moved = job_filled(job, 1, sizeof(int64_t), 0);
    struct origin_arguments k = {job_read(job, table->values), table->height,
                                 job_write(job, job_new(job, table->width, sizeof(double))),
                                 job_write(job, moved)};
    LAUNCH(job, find_origins, &(struct kernel){0}, table->width, k);
    return job_fetch_count(job, moved, 0) ? k.origins : NULL;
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

struct measuring {
    struct job *owner;
    const struct matrix *table;
    struct column_moments moments;
};

static void measure_table(struct job *job, void *context)
{
    struct measuring *measuring = context;
    struct rows rows = rows_of_table(job, measuring->table);
    measuring->moments = measure_columns(job, &rows);
    job_adopt(measuring->owner, buffer_retain(measuring->moments.means));
    job_adopt(measuring->owner, buffer_retain(measuring->moments.weights));
}

/* A full table has too few columns to keep a GPU busy, so the host measures them. */
void standardize(struct job *job, struct matrix *table, struct matrix *queries)
{
    struct measuring measuring = {job, table, {0}};
    do_at_home(job, measure_table, &measuring);
    struct column_moments moments = measuring.moments;
    struct rescale_arguments k = {.factor = 1,
                                  .origins = job_read(job, moments.means),
                                  .weights = job_read(job, moments.weights)};
    *table = mapped(job, table, table->type, k);
    if (queries)
        *queries = mapped(job, queries, table->type, k);
}
