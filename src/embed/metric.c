#include "embed/metric.h"

#include <math.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `real` is a type */
#define METRIC_OPERATOR(name, real, term)                   \
    static void name(real *z, const real *x, const real *y) \
    {                                                       \
        *z = term;                                          \
    }                                                       \
    static const char name##_text[] =                       \
        "void " #name "(" #real " *z, const " #real " *x, const " #real " *y) { *z = " #term "; }"
/* NOLINTEND(bugprone-macro-parentheses) */

/* By how much the distance of two values falls short of the sum of their distances from 0. */
METRIC_OPERATOR(manhattan_floats, float, fabsf(*x) + fabsf(*y) - fabsf(*x - *y));
METRIC_OPERATOR(manhattan_doubles, double, fabs(*x) + fabs(*y) - fabs(*x - *y));
METRIC_OPERATOR(hamming_floats, float, (float)((*y != 0) + (*x == *y)) * (float)(*x != 0));
METRIC_OPERATOR(hamming_doubles, double, (double)((*y != 0) + (*x == *y)) * (double)(*x != 0));

#define OWN_OPERATOR(type, name) own_operator(type, (any_function *)(name), #name, name##_text)

struct op metric_operator(weft_umap_metric name, const struct type *type)
{
    if (name == WEFT_UMAP_MANHATTAN)
        return type == FLOATS ? OWN_OPERATOR(type, manhattan_floats)
                              : OWN_OPERATOR(type, manhattan_doubles);
    return type == FLOATS ? OWN_OPERATOR(type, hamming_floats)
                          : OWN_OPERATOR(type, hamming_doubles);
}

static enum key_form key_form_of(weft_umap_metric name)
{
    if (is_angular(name))
        return KEY_OF_ANGLES;
    if (name == WEFT_UMAP_JACCARD)
        return KEY_OF_SETS;
    return name == WEFT_UMAP_EUCLIDEAN ? KEY_OF_SQUARES : KEY_OF_SUMS;
}

static void use_moments(struct job *job, struct metric *metric, const struct rows *rows,
                        bool centres, bool standardizes)
{
    double totals[2] = {0};
    struct buffer *buffer = job_new(job, 1, sizeof totals);
    struct shift_arguments k = {moments_to_write(job, measure_columns(job, rows)),
                                rows->height,
                                rows->width,
                                metric->unit,
                                centres,
                                standardizes,
                                job_write(job, job_new(job, rows->width, sizeof(double))),
                                job_write(job, buffer)};
    LAUNCH(job, find_shifts, &(struct kernel){0}, 1, k);
    job_fetch(job, totals, buffer, 0, sizeof totals);
    metric->origins = centres ? k.origins : NULL;
    metric->weights = standardizes ? k.moments.weights : NULL;
    metric->shifts = standardizes ? k.moments.means : NULL;
    metric->shifts_sum = totals[0];
    metric->shifts_square = totals[1];
}

struct metric metric_for(struct job *job, const struct matrix *table, const struct rows *rows,
                         bool centres, const weft_umap_options *options)
{
    struct metric metric = {.form = key_form_of(options->metric),
                            .counts_columns = counts_columns(options->metric),
                            .centres_rows = options->metric == WEFT_UMAP_CORRELATION,
                            .width = table->width,
                            .unit = 1};
    if (metric.counts_columns)
        return metric;
    if (!options->standardize)
        metric.unit = scale_for(checked_magnitude(job, table, "X"));
    if (options->standardize || (centres && !is_angular(options->metric)))
        use_moments(job, &metric, rows, centres, options->standardize);
    return metric;
}

struct measured find_row_facts(struct job *job, const struct metric *metric,
                               const struct rows *rows)
{
    struct measured measured = {*metric, *rows,
                                job_write(job, job_new(job, rows->height, sizeof *measured.facts))};
    struct kernel kernel = kernel_for(job, rows->height, mean_length(rows));
    LAUNCH(job, find_facts, &kernel, rows->height, measured);
    return measured;
}
