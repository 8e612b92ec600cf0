/* The rows' matrices and vectors, and comparing results. */
#include "blas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The latest generator's, which the next row often shares. */
static struct {
    char recipe[64];
    GrB_Index size;
    GrB_Index *starts;
    GrB_Index *columns;
} pattern;

bool succeeded(GrB_Info info)
{
    const char *message = "";
    weft_last_error(&message);
    return info == GrB_SUCCESS || fail("%s", message);
}

size_t size_of_value(const struct row *row)
{
    return row->single ? sizeof(float) : sizeof(double);
}

double value_at(const struct row *row, const void *values, int64_t p)
{
    return row->single ? ((const float *)values)[p] : ((const double *)values)[p];
}

static void put_value(const struct row *row, void *values, int64_t p, double value)
{
    if (row->single)
        ((float *)values)[p] = (float)value;
    else
        ((double *)values)[p] = value;
}

static bool generate(const struct row *row, int shrink)
{
    char recipe[sizeof pattern.recipe];
    double dimensions = strcmp(row->generator, "lap3d") == 0    ? 3
                        : strcmp(row->generator, "grid2d") == 0 ? 2
                                                                : 0;
    int size = dimensions > 0 ? (int)(row->size / exp2(shrink / dimensions)) : row->size - shrink;
    snprintf(recipe, sizeof recipe, "%s:%d", row->generator, (int)larger(3, size));
    if (strcmp(recipe, pattern.recipe) == 0)
        return true;
    free(pattern.starts);
    free(pattern.columns);
    memset(&pattern, 0, sizeof pattern);
    GrB_Matrix a = NULL;
    GrB_Index bytes;
    void *values = NULL;
    bool iso;
    bool made = succeeded(weft_generate(&a, recipe, 1)) &&
                succeeded(GrB_Matrix_nrows(&pattern.size, a)) &&
                succeeded(GxB_Matrix_unpack_CSR(a, &pattern.starts, &pattern.columns, &values,
                                                &bytes, &bytes, &bytes, &iso, NULL, NULL));
    free(values);
    GrB_free(&a);
    if (made)
        memcpy(pattern.recipe, recipe, sizeof recipe);
    return made;
}

/* The entries that a row keeps of the pattern, besides any pivot. */
static int kept_in_row(const struct row *row, GrB_Index i)
{
    GrB_Index end = pattern.starts[i + 1];
    while (row->type && end > pattern.starts[i] && pattern.columns[end - 1] >= i)
        end--;
    return (int)(end - pattern.starts[i]);
}

bool input_new(struct input *input, const struct row *row, int shrink)
{
    if (!generate(row, shrink))
        return false;
    int size = input->size = (int)pattern.size;
    int *starts = input->starts = allocate(size + 1, sizeof(int));
#pragma omp parallel for
    for (int i = 0; i < size; i++)
        starts[i + 1] = kept_in_row(row, (GrB_Index)i) + (row->type != 0);
    for (int i = 0; i < size; i++)
        starts[i + 1] += starts[i];
    input->columns = allocate(starts[size], sizeof(int));
    input->values = allocate(starts[size], size_of_value(row));
    input->dense_count = (int64_t)size * row->columns;
    input->x = allocate(input->dense_count, size_of_value(row));
#pragma omp parallel for schedule(dynamic, 4096)
    for (int i = 0; i < size; i++) {
        int length = starts[i + 1] - starts[i];
        for (int n = 0; n < length; n++) {
            bool pivot = row->type && n == length - 1;
            int j = pivot ? i : (int)pattern.columns[pattern.starts[i] + (GrB_Index)n];
            double value = random_value((uint64_t)i, (uint64_t)j);
            if (row->routine == TRSV) /* with these signs, no sum cancels */
                value = pivot ? 2.0 * length : -value;
            input->columns[starts[i] + n] = j;
            put_value(row, input->values, starts[i] + n, value);
        }
        for (int c = 0; c < row->columns; c++)
            put_value(row, input->x, (int64_t)i * row->columns + c,
                      random_value((uint64_t)c, (uint64_t)i));
    }
    return true;
}

void input_free(struct input *input)
{
    free(input->starts);
    free(input->columns);
    free(input->values);
    free(input->x);
}

bool results_agree(const struct row *row, const void *first, const void *second, int64_t count)
{
    for (int64_t p = 0; p < count; p++) {
        double ours = value_at(row, first, p);
        double theirs = value_at(row, second, p);
        if (!(fabs(ours - theirs) <= (row->single ? 1e-4
                                      : row->work ? 1e-9
                                                  : 1e-12) *
                                         fabs(theirs)))
            return fail("value %lld is %.17g against %.17g", (long long)p, ours, theirs);
    }
    return true;
}
