#include "embed/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { JUDGED_NEIGHBOURS = 15 };

static size_t area_of(struct sheet sheet)
{
    return (size_t)sheet.height * (size_t)sheet.width;
}

struct sheet sheet_new(int height, int width)
{
    struct sheet sheet = {height, width, NULL};
    sheet.cells = calloc(area_of(sheet) + 1, sizeof(float));
    for (size_t p = 0; p < area_of(sheet); p++)
        sheet.cells[p] = NAN;
    return sheet;
}

void sheet_free(struct sheet sheet)
{
    free(sheet.cells);
}

struct sheet grouped_points(int count, int width, int groups, uint64_t seed)
{
    struct random random = {seed};
    struct sheet points = sheet_new(count, width);
    for (int i = 0; i < count; i++)
        for (int c = 0; c < width; c++)
            sheet_row(points, i)[c] = (float)(random_unit(&random) + (c ? 0 : 100 * (i % groups)));
    return points;
}

struct sheet grouped_counts(int count, int width, int groups, uint64_t seed)
{
    struct random random = {seed};
    struct sheet sheet = sheet_new(count, width);
    uint64_t topic = (uint64_t)(width < 200 ? width : 200) / (uint64_t)groups;
    memset(sheet.cells, 0, area_of(sheet) * sizeof *sheet.cells);
    for (int i = 0; i < count; i++) {
        for (int draw = 0; draw < 20; draw++)
            sheet_row(sheet, i)[(uint64_t)(i % groups) * topic +
                                random_below(&random, 1 + random_below(&random, topic))]++;
        for (int draw = 0; draw < 3; draw++)
            sheet_row(sheet, i)[random_below(&random, (uint64_t)width)]--;
    }
    return sheet;
}

GrB_Matrix sheet_without_zeros(struct sheet sheet)
{
    struct sheet copy = sheet_new(sheet.height, sheet.width);
    for (size_t p = 0; p < area_of(sheet); p++)
        copy.cells[p] = sheet.cells[p] == 0 ? NAN : sheet.cells[p];
    GrB_Matrix A = sheet_to_matrix(copy);
    sheet_free(copy);
    return A;
}

void join_vertices(struct sheet graph, int i, int j, float strength)
{
    sheet_row(graph, i)[j] = sheet_row(graph, j)[i] = strength;
}

GrB_Matrix sheet_to_matrix(struct sheet sheet)
{
    GrB_Index *starts = calloc((size_t)sheet.height + 1, sizeof *starts);
    GrB_Index *columns = calloc(area_of(sheet) + 1, sizeof *columns);
    float *values = calloc(area_of(sheet) + 1, sizeof *values);
    GrB_Index count = 0;
    for (int i = 0; i < sheet.height; starts[++i] = count) {
        for (int j = 0; j < sheet.width; j++) {
            columns[count] = (GrB_Index)j;
            values[count] = sheet_row(sheet, i)[j];
            count += isnan(values[count]) ? 0 : 1;
        }
    }
    GrB_Matrix A;
    OK(GrB_Matrix_import_FP32(&A, GrB_FP32, (GrB_Index)sheet.height, (GrB_Index)sheet.width, starts,
                              columns, values, (GrB_Index)sheet.height + 1, count, count,
                              GrB_CSR_FORMAT));
    free(starts);
    free(columns);
    free(values);
    return A;
}

struct sheet sheet_from_matrix(GrB_Matrix A)
{
    GrB_Index height;
    GrB_Index width;
    GrB_Index count;
    OK(GrB_Matrix_nrows(&height, A));
    OK(GrB_Matrix_ncols(&width, A));
    OK(GrB_Matrix_nvals(&count, A));
    struct sheet sheet = sheet_new((int)height, (int)width);
    GrB_Index *rows = calloc(2 * count + 1, sizeof *rows);
    float *values = calloc(count + 1, sizeof *values);
    OK(GrB_Matrix_extractTuples_FP32(rows, rows + count, values, &count, A));
    bool has_nan = false;
    for (GrB_Index p = 0; p < count; p++) {
        sheet.cells[rows[p] * width + rows[count + p]] = values[p];
        has_nan |= isnan(values[p]);
    }
    cr_assert_not(has_nan);
    free(rows);
    free(values);
    OK(GrB_free(&A));
    return sheet;
}

struct sheet sheet_through(embedding_call *call, struct sheet input, weft_umap_options options)
{
    GrB_Matrix A = sheet_to_matrix(input);
    GrB_Matrix result;
    OK(call(&result, A, &options));
    check_ran_on_path();
    OK(GrB_free(&A));
    return sheet_from_matrix(result);
}

struct sheet sheet_placed(const weft_umap_model *model, struct sheet points)
{
    GrB_Matrix X = sheet_to_matrix(points);
    GrB_Matrix Y;
    OK(weft_umap_transform(&Y, model, X, NULL, NULL));
    check_ran_on_path();
    OK(GrB_free(&X));
    return sheet_from_matrix(Y);
}

GrB_Info stage_by_stage(GrB_Matrix *Y, GrB_Matrix X, const weft_umap_options *options)
{
    GrB_Matrix D;
    GrB_Matrix G;
    GrB_Matrix start;
    OK(weft_umap_neighbors(&D, X, options));
    OK(weft_umap_fuzzy_graph(&G, D, options));
    OK(weft_umap_start(&start, G, X, options));
    OK(weft_umap_layout(Y, G, start, options));
    OK(GrB_free(&D));
    OK(GrB_free(&G));
    return GrB_free(&start);
}

GrB_Info start_of_table(GrB_Matrix *Y, GrB_Matrix X, const weft_umap_options *options)
{
    return weft_umap_start(Y, NULL, X, options);
}

int few_epochs(int on_stand_in)
{
    return test_path() == PATH_STAND_IN && !long_tests() ? on_stand_in : WEFT_UMAP_AUTO;
}

bool sheets_match(struct sheet a, struct sheet b)
{
    return a.height == b.height && a.width == b.width &&
           memcmp((void *)a.cells, (void *)b.cells, area_of(a) * sizeof(float)) == 0;
}

bool sheet_is_finite(struct sheet sheet)
{
    for (size_t p = 0; p < area_of(sheet); p++)
        if (!isfinite(sheet.cells[p]))
            return false;
    return true;
}

static double mean_of(const float *x, int width)
{
    double sum = 0;
    for (int c = 0; c < width; c++)
        sum += x[c];
    return sum / width;
}

static double angle_between(const float *x, const float *y, int width, bool centred)
{
    double x_mean = centred ? mean_of(x, width) : 0;
    double y_mean = centred ? mean_of(y, width) : 0;
    double sum = 0;
    double x_square = 0;
    double y_square = 0;
    for (int c = 0; c < width; c++) {
        sum += (x[c] - x_mean) * (y[c] - y_mean);
        x_square += (x[c] - x_mean) * (x[c] - x_mean);
        y_square += (y[c] - y_mean) * (y[c] - y_mean);
    }
    if (x_square == 0 || y_square == 0)
        return x_square != y_square;
    return 1 - sum / sqrt(x_square * y_square);
}

double row_distance(const float *x, const float *y, int width, weft_umap_metric metric)
{
    if (metric == WEFT_UMAP_COSINE || metric == WEFT_UMAP_CORRELATION)
        return angle_between(x, y, width, metric == WEFT_UMAP_CORRELATION);
    double sum = 0;
    int either = 0;
    for (int c = 0; c < width; c++) {
        double offset = (double)x[c] - y[c];
        either += x[c] != 0 || y[c] != 0;
        sum += metric == WEFT_UMAP_EUCLIDEAN   ? offset * offset
               : metric == WEFT_UMAP_MANHATTAN ? fabs(offset)
               : metric == WEFT_UMAP_HAMMING   ? offset != 0
                                               : (x[c] != 0) != (y[c] != 0);
    }
    if (metric == WEFT_UMAP_JACCARD)
        return either ? sum / either : 0;
    return metric == WEFT_UMAP_EUCLIDEAN ? sqrt(sum)
           : metric == WEFT_UMAP_HAMMING ? sum / width
                                         : sum;
}

int nearest_row(struct sheet sheet, const float *point, int except)
{
    int nearest = -1;
    double least = INFINITY;
    for (int j = 0; j < sheet.height; j++) {
        double distance =
            row_distance(point, sheet_row(sheet, j), sheet.width, WEFT_UMAP_EUCLIDEAN);
        if (j != except && distance < least) {
            least = distance;
            nearest = j;
        }
    }
    return nearest;
}

static void measure_from(double *distances, struct sheet sheet, int i)
{
    for (int j = 0; j < sheet.height; j++)
        distances[j] = j == i ? INFINITY
                              : row_distance(sheet_row(sheet, i), sheet_row(sheet, j), sheet.width,
                                             WEFT_UMAP_EUCLIDEAN);
}

double trustworthiness(struct sheet table, struct sheet embedding)
{
    int n = table.height;
    double *before = calloc(2 * (size_t)n, sizeof *before);
    double *after = before + n;
    double penalty = 0;
    for (int i = 0; i < n; i++) {
        measure_from(before, table, i);
        measure_from(after, embedding, i);
        for (int taken = 0; taken < JUDGED_NEIGHBOURS; taken++) {
            int nearest = 0;
            for (int j = 1; j < n; j++)
                nearest = after[j] < after[nearest] ? j : nearest;
            after[nearest] = INFINITY;
            int rank = 1;
            for (int j = 0; j < n; j++)
                rank += j < nearest ? before[j] <= before[nearest] : before[j] < before[nearest];
            penalty += fmax(0, rank - JUDGED_NEIGHBOURS);
        }
    }
    free(before);
    return 1 - 2 * penalty / n / JUDGED_NEIGHBOURS / (2 * n - 3 * JUDGED_NEIGHBOURS - 1);
}
