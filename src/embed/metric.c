#include "embed/metric.h"

#include <math.h>

/* Below this share of the terms that it came from, a sum in doubles is only their rounding. */
#define NOISE 0x1p-40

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

enum key_form key_form_of(weft_umap_metric name)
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
    double *origins = host_array(job, rows->width, sizeof *origins);
    struct moments moments = {host_array(job, rows->width, sizeof(double)),
                              host_array(job, rows->width, sizeof(double)),
                              host_array(job, rows->width, sizeof(int64_t))};
    measure_columns(job, rows, moments);
    double *shifts = moments.means;
    for (int64_t c = 0; c < rows->width && job_ok(job); c++) {
        origins[c] = centres && moments.counts[c] == rows->height ? moments.means[c] : 0;
        shifts[c] = standardizes ? (moments.means[c] - origins[c]) * moments.weights[c] : 0;
        origins[c] *= metric->unit;
        metric->shifts_sum += shifts[c];
        metric->shifts_square += shifts[c] * shifts[c];
    }
    metric->origins = centres ? origins : NULL;
    metric->weights = standardizes ? moments.weights : NULL;
    metric->shifts = standardizes ? shifts : NULL;
}

struct metric metric_for(struct job *job, const struct matrix *table, const struct rows *rows,
                         bool centres, const weft_umap_options *options)
{
    struct metric metric = {.name = options->metric, .width = table->width, .unit = 1};
    if (counts_columns(options->metric))
        return metric;
    if (!options->standardize)
        metric.unit = scale_for(magnitude_at_home(job, table));
    if (options->standardize || (centres && !is_angular(options->metric)))
        use_moments(job, &metric, rows, centres, options->standardize);
    return metric;
}

/* A row with no direction, as one of zeros has none, is at right angles to all that have one. */
static void find_direction(const struct metric *metric, double facts[ROW_FACTS], double sum,
                           double square, double shifted)
{
    double root = sqrt((double)metric->width);
    double mean = metric->name == WEFT_UMAP_CORRELATION ? (sum - metric->shifts_sum) / root : 0;
    double centred = square - 2 * shifted + metric->shifts_square - mean * mean;
    facts[ROW_SIZE] = centred > NOISE * (square + metric->shifts_square);
    facts[ROW_SCALE] = facts[ROW_SIZE] > 0 ? 1 / sqrt(centred) : 0;
    facts[ROW_MEAN] = facts[ROW_SCALE] * mean;
    facts[ROW_SHIFT] = facts[ROW_SCALE] * (shifted - metric->shifts_square / 2);
}

static void find_facts(const void *context, int64_t i)
{
    const struct measured *measured = context;
    const struct metric *metric = measured->metric;
    const struct rows *rows = &measured->rows;
    struct row_facts facts = {.of[ROW_SCALE] = 1};
    double sum = 0;
    double magnitude = 0;
    double square = 0;
    double shifted = 0;
    for (int64_t p = first_of_row(rows, i), end = first_of_row(rows, i + 1); p < end; p++) {
        double factor = factor_at(metric, rows, i, p);
        facts.length += factor != 0;
        sum += factor;
        magnitude += fabs(factor);
        square += factor * factor;
        shifted += metric->shifts ? factor * metric->shifts[column_of(rows, i, p)] : 0;
    }
    if (is_angular(metric->name))
        find_direction(metric, facts.of, sum, square, shifted);
    else
        facts.of[ROW_SIZE] = counts_columns(metric->name)          ? (double)facts.length
                             : metric->name == WEFT_UMAP_MANHATTAN ? magnitude
                                                                   : square;
    measured->facts[i] = facts;
}

struct measured find_row_facts(struct job *job, const struct metric *metric,
                               const struct rows *rows)
{
    struct measured measured = {metric, *rows,
                                host_array(job, rows->height, sizeof *measured.facts)};
    for_each_at_home(job, rows->height, mean_length(rows), find_facts, &measured);
    return measured;
}

/* Sums over the columns of two rows. */
struct comparison {
    double product;
    double square;
    double magnitude;
    int64_t unequal;
};

static inline void compare_factors(struct comparison *sums, double x, double y)
{
    sums->product += x * y;
    sums->square += (x - y) * (x - y);
    sums->magnitude += fabs(x - y);
    sums->unequal += x != y;
}

void write_cells(double *cells, const struct measured *x, int64_t i, bool clears)
{
    for (int64_t p = first_of_row(&x->rows, i); p < first_of_row(&x->rows, i + 1); p++)
        cells[column_of(&x->rows, i, p)] = clears ? 0 : factor_at(x->metric, &x->rows, i, p);
}

/* The second row takes its columns out of the cells, so that those left are the first's alone. */
static struct comparison compare_rows(struct metric metric, double *restrict cells, struct rows x,
                                      int64_t i, struct rows y, int64_t j, bool needs_all)
{
    struct comparison sums = {0};
    for (int64_t q = first_of_row(&y, j), end = first_of_row(&y, j + 1); q < end; q++) {
        int64_t column = column_of(&y, j, q);
        compare_factors(&sums, cells[column], factor_at(&metric, &y, j, q));
        if (needs_all)
            cells[column] = 0;
    }
    for (int64_t p = first_of_row(&x, i), end = first_of_row(&x, i + 1); needs_all && p < end;
         p++) {
        int64_t column = column_of(&x, i, p);
        compare_factors(&sums, cells[column], 0);
        cells[column] = factor_at(&metric, &x, i, p);
    }
    return sums;
}

#define OF_X(fact) x->facts[i].of[fact]
#define OF_Y(fact) y->facts[j].of[fact]

double exact_key(double *cells, const struct measured *x, int64_t i, const struct measured *y,
                 int64_t j)
{
    const struct metric *metric = x->metric;
    bool by_product = is_angular(metric->name) || metric->name == WEFT_UMAP_JACCARD;
    struct comparison sums = compare_rows(*metric, cells, x->rows, i, y->rows, j, !by_product);
    if (metric->name == WEFT_UMAP_JACCARD)
        return SETS_KEY(sums.product, OF_X, OF_Y);
    if (metric->name == WEFT_UMAP_HAMMING)
        return (double)sums.unequal;
    if (!is_angular(metric->name))
        return metric->name == WEFT_UMAP_MANHATTAN ? sums.magnitude : sums.square;
    double key = ANGLES_KEY(sums.product * OF_X(ROW_SCALE) * OF_Y(ROW_SCALE), OF_X, OF_Y);
    bool are_equal = !sums.unequal && x->facts[i].length == y->facts[j].length;
    return key > NOISE && !are_equal ? key : 0;
}

double distance_of_key(const struct metric *metric, double key)
{
    if (metric->name == WEFT_UMAP_HAMMING)
        return key / (double)metric->width;
    return metric->name == WEFT_UMAP_EUCLIDEAN ? sqrt(key) : key;
}
