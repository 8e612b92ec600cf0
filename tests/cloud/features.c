/* Voxels, and what is done with a neighbourhood matrix, against plain loops. */
#include "cloud/clouds.h"
#include "support/allocator.h"

#include <math.h>
#include <stdlib.h>

COUNTED_SUITE(cloud_features);

/* By cloud and then by cell. */
static int compare_cells(const struct points *points, int64_t a, int64_t b, double size)
{
    int64_t order = cloud_of(points, a) - cloud_of(points, b);
    for (int64_t axis = 0; axis < points->dimension && !order; axis++) {
        double first = floor(points->coordinates[a * points->dimension + axis] / size);
        double second = floor(points->coordinates[b * points->dimension + axis] / size);
        order = (first > second) - (first < second);
    }
    return (int)order;
}

struct tuples {
    GrB_Index count;
    GrB_Index *rows;
    GrB_Index *columns;
    double *values;
};

static struct tuples tuples_of(GrB_Matrix A)
{
    struct tuples tuples;
    OK(GrB_Matrix_nvals(&tuples.count, A));
    tuples.rows = calloc(2 * tuples.count + 1, sizeof(GrB_Index));
    tuples.columns = tuples.rows + tuples.count;
    tuples.values = calloc(tuples.count + 1, sizeof(double));
    OK(GrB_Matrix_extractTuples_FP64(tuples.rows, tuples.columns, tuples.values, &tuples.count, A));
    return tuples;
}

static void tuples_free(struct tuples *tuples)
{
    free(tuples->rows);
    free(tuples->values);
}

static GrB_Index end_of_row(const struct tuples *tuples, GrB_Index first)
{
    GrB_Index end = first;
    while (end < tuples->count && tuples->rows[end] == tuples->rows[first])
        end++;
    return end;
}

static void check_voxels(const struct points *points, double size)
{
    weft_voxels voxels;
    weft_cloud cloud = batch_of(points);
    GrB_Index offsets[MOST_CLOUDS + 1];
    OK(weft_cloud_voxels(&voxels, offsets, &cloud, size));
    check_ran_on_path();
    int64_t d = points->dimension;
    double *centroids = values_of(voxels.centroids, (int64_t)offsets[points->count], d);
    struct tuples members = tuples_of(voxels.members);
    GrB_Index usable = 0;
    for (int64_t row = 0; row < points->size; row++)
        usable += is_usable(points, cloud_of(points, row), row);
    cr_assert_eq(members.count, usable);
    GrB_Index voxel = 0;
    for (GrB_Index first = 0, end; first < members.count; first = end, voxel++) {
        int64_t head = (int64_t)members.columns[first];
        int64_t c = cloud_of(points, head);
        end = end_of_row(&members, first);
        bool right =
            members.rows[first] == voxel && offsets[c] <= voxel && voxel < offsets[c + 1] &&
            (!first || compare_cells(points, (int64_t)members.columns[first - 1], head, size) < 0);
        for (int64_t axis = 0; axis < d; axis++) {
            double mean = 0;
            for (GrB_Index p = first; p < end; p++) {
                int64_t row = (int64_t)members.columns[p];
                right &= is_usable(points, c, row) && compare_cells(points, row, head, size) == 0;
                mean += points->coordinates[row * d + axis] / (double)(end - first);
            }
            right &= fabs(centroids[(int64_t)voxel * d + axis] - mean) <= 1e-7 * fabs(mean);
        }
        if (!right)
            cr_assert_fail("voxel %lu is wrong", voxel);
    }
    cr_assert_eq(voxel, offsets[points->count]);
    free(centroids);
    tuples_free(&members);
    OK(weft_voxels_free(&voxels));
}

Test(cloud_features, voxels_are_the_cells_that_hold_points)
{
    for (int seed = 0; seed < case_count(30, 10, 10, 30); seed++) {
        struct points points = draw_batch((uint64_t)seed, 900);
        check_voxels(&points, seed % 4 == 1 ? 1e-7 : seed % 4 == 2 ? 10 : 0.25);
        points_free(&points);
    }
}

enum product { MAX, MEAN, INVERSE_SQUARE, INVERSE_DISTANCE, PRODUCTS };

static double expect_feature(const struct tuples *N, GrB_Index first, const struct points *features,
                             int64_t column, enum product product)
{
    double most = -INFINITY;
    double sum = 0;
    double total = 0;
    for (GrB_Index p = first; p < end_of_row(N, first); p++) {
        double value = features->coordinates[(int64_t)N->columns[p] * features->dimension + column];
        double weight = product == INVERSE_SQUARE     ? 1 / fmax(N->values[p], 1e-100)
                        : product == INVERSE_DISTANCE ? 1 / sqrt(fmax(N->values[p], 1e-4))
                                                      : 1;
        most = fmax(most, value);
        sum += weight * value;
        total += weight;
    }
    return product == MAX ? most : sum / total;
}

static void check_product(GrB_Matrix N, const struct points *features, enum product product)
{
    GrB_Matrix made;
    weft_interpolate_options gentle = {.power = 0.5, .epsilon = 1e-4};
    if (product <= MEAN)
        OK(weft_cloud_pool(&made, N, features->matrix,
                           product == MAX ? WEFT_POOL_MAX : WEFT_POOL_MEAN));
    else
        OK(weft_cloud_interpolate(&made, N, features->matrix,
                                  product == INVERSE_SQUARE ? NULL : &gentle));
    struct tuples neighbors = tuples_of(N);
    struct tuples found = tuples_of(made);
    GrB_Index at = 0;
    for (GrB_Index first = 0; first < neighbors.count; first = end_of_row(&neighbors, first))
        for (int64_t column = 0; column < features->dimension; column++, at++)
            if (at == found.count || found.rows[at] != neighbors.rows[first] ||
                !(fabs(found.values[at] - expect_feature(&neighbors, first, features, column,
                                                         product)) <= (product == MAX ? 0 : 1e-5)))
                cr_assert_fail("product %d is wrong in row %lu", product, neighbors.rows[first]);
    cr_assert_eq(at, found.count);
    tuples_free(&neighbors);
    tuples_free(&found);
    OK(GrB_free(&made));
}

/* Row i of `made` must be row rows[i] of the features, or NaN for -1. */
static void check_rows(GrB_Matrix made, const struct points *features, const double *rows,
                       int64_t count)
{
    int64_t width = features->dimension;
    double *expected = calloc((size_t)(count * width) + 1, sizeof(double));
    for (int64_t at = 0; at < count * width; at++)
        expected[at] = rows[at / width] < 0
                           ? NAN
                           : features->coordinates[(int64_t)rows[at / width] * width + at % width];
    check_values(made, count, width, expected);
    free(expected);
    OK(GrB_free(&made));
}

Test(cloud_features, neighborhoods_group_pool_and_interpolate)
{
    enum { CAP = 7 };
    bool every_product = kernels_are_free() || test_path() == PATH_GPU;
    for (int seed = 0; seed < case_count(15, 3, 3, 15); seed++) {
        struct random random = {(uint64_t)seed};
        struct points points = draw_batch((uint64_t)seed + 4, 100);
        struct points features =
            points_new(&random, points.type, test_path() == PATH_GENERIC ? 1 + seed % 3 * 4 : 5,
                       points.size, ONE_CLOUD, 1);
        points_draw(&features, &random, UNIFORM);
        weft_cloud cloud = batch_of(&points);
        weft_search_options options = {.exclude_self = seed % 2, .cap = CAP};
        weft_neighbors sparse;
        weft_neighbors padded;
        OK(weft_cloud_ball_query(&sparse, &cloud, NULL, 0.2, &options));
        options.padded = true;
        OK(weft_cloud_ball_query(&padded, &cloud, NULL, 0.2, &options));
        for (enum product product = 0; product < PRODUCTS; product++)
            if (product >= INVERSE_SQUARE || every_product)
                check_product(sparse.matrix, &features, product);

        GrB_Matrix made;
        struct tuples N = tuples_of(sparse.matrix);
        for (GrB_Index p = 0; p < N.count; p++)
            N.values[p] = (double)N.columns[p];
        if (every_product) {
            OK(weft_cloud_group(&made, sparse.matrix, features.matrix));
            check_rows(made, &features, N.values, (int64_t)N.count);
        }
        double *indices = values_of(padded.indices, points.size, CAP);
        OK(weft_cloud_gather(&made, padded.indices, features.matrix, NAN));
        check_rows(made, &features, indices, points.size * CAP);
        if (points.size) {
            OK(GrB_Matrix_setElement_INT64(padded.indices, points.size, 0, 2));
            FAILS_SAYING(GrB_INDEX_OUT_OF_BOUNDS, "indices(0, 2)",
                         weft_cloud_gather(&made, padded.indices, features.matrix, 0));
        }
        free(indices);
        tuples_free(&N);
        OK(weft_neighbors_free(&sparse));
        OK(weft_neighbors_free(&padded));
        points_free(&points);
        points_free(&features);
    }
}

/* The place in N of the first NaN among a row's features, or else of the first maximum. */
static GrB_Index expect_winner(const struct tuples *N, GrB_Index first, const double *column,
                               int64_t width)
{
    GrB_Index best = first;
    for (GrB_Index p = first; p < end_of_row(N, first); p++) {
        double value = column[(int64_t)N->columns[p] * width];
        if (isnan(value))
            return p;
        best = value > column[(int64_t)N->columns[best] * width] ? p : best;
    }
    return best;
}

Test(cloud_features, the_argmax_is_the_lowest_point_with_the_maximum)
{
    for (int seed = 0; seed < case_count(24, 4, 4, 24); seed++) {
        struct random random = {(uint64_t)seed};
        struct points points = draw_batch((uint64_t)seed + 4, 100);
        int64_t width = 1 + seed % 4 * 12;
        struct points features = points_new(&random, points.type, width, points.size, ONE_CLOUD, 1);
        points_draw(&features, &random, seed % 2 ? LATTICE : HOLES);
        weft_cloud cloud = batch_of(&points);
        weft_neighbors found;
        GrB_Matrix made[2];
        OK(weft_cloud_ball_query(&found, &cloud, NULL, 0.3,
                                 &(weft_search_options){.exclude_self = seed % 3, .cap = 7}));
        OK(weft_cloud_pool_argmax(&made[0], &made[1], found.matrix, features.matrix, NULL));
        check_ran_on_path();
        struct tuples N = tuples_of(found.matrix);
        struct tuples maxima = tuples_of(made[0]);
        struct tuples winners = tuples_of(made[1]);
        GrB_Index at = 0;
        for (GrB_Index first = 0; first < N.count; first = end_of_row(&N, first)) {
            for (int64_t c = 0; c < width; c++, at++) {
                GrB_Index j = N.columns[expect_winner(&N, first, features.coordinates + c, width)];
                double value = features.coordinates[(int64_t)j * width + c];
                if (at == winners.count || winners.rows[at] != N.rows[first] ||
                    maxima.rows[at] != N.rows[first] || winners.values[at] != (double)j ||
                    (maxima.values[at] != value && !(isnan(value) && isnan(maxima.values[at]))))
                    cr_assert_fail("seed %d: (%lu, %ld) is wrong", seed, N.rows[first], c);
            }
        }
        cr_assert(at == winners.count && at == maxima.count);
        tuples_free(&N);
        tuples_free(&maxima);
        tuples_free(&winners);
        OK(GrB_free(&made[0]));
        OK(GrB_free(&made[1]));
        OK(weft_neighbors_free(&found));
        points_free(&points);
        points_free(&features);
    }
}

/* Rows of 900, 0, 3 and 600 entries, so that blocks lie within rows and across them. */
Test(cloud_features, the_argmin_of_weighted_features_is_found_in_long_rows)
{
    enum { POINTS = 900, WIDTH = 19, ROWS = 4 };
    static const GrB_Index lengths[ROWS] = {POINTS, 0, 3, 600};
    struct random random = {3};
    struct points features = points_new(&random, GrB_FP32, WIDTH, POINTS, ONE_CLOUD, 1);
    points_draw(&features, &random, UNIFORM);
    double minima[ROWS * WIDTH] = {0};
    double places[ROWS * WIDTH];
    GrB_Matrix N;
    GrB_Matrix made[2];
    OK(GrB_Matrix_new(&N, GrB_FP32, ROWS, POINTS));
    for (GrB_Index i = 0, place = 0; i < ROWS; i++) {
        for (GrB_Index at = i * WIDTH; at < (i + 1) * WIDTH; at++)
            places[at] = -1;
        for (GrB_Index j = 0; j < lengths[i]; j++, place++) {
            double weight = (double)(1 << j % 3) * (j % 2 ? 1 : -1);
            OK(GrB_Matrix_setElement_FP64(N, weight, i, j));
            for (GrB_Index c = 0, at = i * WIDTH; c < WIDTH; c++, at++) {
                double value = weight * features.coordinates[j * WIDTH + c];
                places[at] = j == 0 || value < minima[at] ? (double)place : places[at];
                minima[at] = j == 0 || value < minima[at] ? value : minima[at];
            }
        }
    }
    OK(weft_cloud_pool_argmax(&made[0], &made[1], N, features.matrix,
                              &(weft_argmax_options){true, true, true}));
    check_values(made[0], ROWS, WIDTH, minima);
    check_values(made[1], ROWS, WIDTH, places);
    OK(GrB_free(&made[0]));
    OK(GrB_free(&made[1]));
    OK(GrB_free(&N));
    points_free(&features);
}

/* One query whose neighbours are three points with one feature. */
struct trio {
    GrB_Matrix N;
    GrB_Matrix features;
};

static struct trio trio_of(GrB_Type type, const double distances[3], const double features[3])
{
    struct trio trio;
    OK(GrB_Matrix_new(&trio.N, GrB_FP64, 1, 3));
    OK(GrB_Matrix_new(&trio.features, type, 3, 1));
    for (GrB_Index j = 0; j < 3; j++) {
        OK(GrB_Matrix_setElement_FP64(trio.N, distances[j], 0, j));
        OK(GrB_Matrix_setElement_FP64(trio.features, features[j], j, 0));
    }
    return trio;
}

static void trio_free(struct trio trio)
{
    OK(GrB_free(&trio.N));
    OK(GrB_free(&trio.features));
}

static void check_pooled(struct trio trio, weft_pooling pooling, double expected)
{
    GrB_Matrix made;
    OK(weft_cloud_pool(&made, trio.N, trio.features, pooling));
    check_values(made, 1, 1, &expected);
    OK(GrB_free(&made));
}

static void check_interpolated(struct trio trio, const weft_interpolate_options *options,
                               double expected)
{
    GrB_Matrix made;
    OK(weft_cloud_interpolate(&made, trio.N, trio.features, options));
    check_values(made, 1, 1, &expected);
    OK(GrB_free(&made));
}

Test(cloud_features, a_nan_among_the_neighbors_is_kept)
{
    for (int k = 0; k < (kernels_are_free() ? 6 : 3); k++) {
        double values[] = {1, INFINITY, 3};
        values[k % 3] = NAN;
        GrB_Type type = k < 3 ? GrB_FP32 : GrB_FP64;
        struct trio trio = trio_of(type, (double[]){1, 2, 3}, values);
        check_pooled(trio, WEFT_POOL_MAX, NAN);
        if (kernels_are_free())
            check_pooled(trio, WEFT_POOL_MEAN, NAN);
        check_interpolated(trio, NULL, NAN);
        trio_free(trio);
        trio = trio_of(type, values, (double[]){-3, -1, -INFINITY});
        check_pooled(trio, WEFT_POOL_MAX, -1);
        check_interpolated(trio, NULL, NAN);
        trio_free(trio);
    }
}

Test(cloud_features, interpolation_is_the_same_in_any_unit)
{
    static const double features[] = {2, 4, 24};
    weft_interpolate_options flat = WEFT_INTERPOLATE_DEFAULTS;
    flat.power = 0;
    for (int exponent = -80; exponent <= 80; exponent += 40) {
        double unit = ldexp(1, exponent);
        struct trio trio = trio_of(GrB_FP32, (double[]){unit, 2 * unit, 2 * unit}, features);
        check_interpolated(trio, NULL, 8);
        check_interpolated(trio, &flat, 10);
        trio_free(trio);
    }
    GrB_Matrix made;
    struct trio trio = trio_of(GrB_FP32, (double[]){0, 0, 1e-30}, features);
    check_interpolated(trio, NULL, 3);
    FAILS_SAYING(GrB_INVALID_VALUE, "WEFT_INTERPOLATE_DEFAULTS",
                 weft_cloud_interpolate(&made, trio.N, trio.features,
                                        &(weft_interpolate_options){.power = 0}));
    trio_free(trio);
}

/* Every operator in turn, up to the first failure. */
static GrB_Info run_all(const struct points *points)
{
    weft_cloud cloud = batch_of(points);
    weft_search_options options = {.padded = true, .cap = 3, .keep = WEFT_KEEP_SPREAD};
    GrB_Matrix made[8] = {0};
    GrB_Vector vectors[3] = {0};
    weft_neighbors found[2] = {0};
    weft_voxels voxels = {0};
    GrB_Vector labels = NULL;
    GrB_Info info =
        weft_cloud_sample(&made[0], &cloud, 4, &(weft_sample_options){.random_start = true});
    info = info ? info : weft_cloud_gather(&made[1], made[0], cloud.points, NAN);
    weft_cloud centres = {made[1], 4, NULL, (GrB_Index[]){4, 4, 4, 4}};
    info = info ? info : weft_cloud_ball_query(&found[0], &cloud, &centres, 0.3, &options);
    info = info ? info : weft_cloud_knn(&found[1], &cloud, &centres, 3, NULL);
    info = info ? info : weft_cloud_group(&made[2], found[1].matrix, cloud.points);
    info = info ? info : weft_cloud_pool(&made[3], found[1].matrix, cloud.points, WEFT_POOL_MEAN);
    info = info ? info : weft_cloud_interpolate(&made[4], found[1].matrix, cloud.points, NULL);
    info = info ? info
                : weft_cloud_pool_argmax(&made[5], &made[6], found[1].matrix, cloud.points, NULL);
    info = info ? info : weft_cloud_voxels(&voxels, NULL, &cloud, 0.5);
    info = info ? info : weft_cloud_cluster(&labels, NULL, &cloud, 0.001, NULL);
    info = info ? info : weft_cloud_dbscan(&vectors[0], &vectors[1], NULL, &cloud, 0.001, 3, NULL);
    info = info ? info
                : weft_cloud_normals(&made[7], &vectors[2], found[1].matrix, cloud.points, NULL);
    for (size_t at = 0; at < COUNT_OF(vectors); at++)
        GrB_free(&vectors[at]);
    for (size_t at = 0; at < COUNT_OF(made); at++)
        GrB_free(&made[at]);
    weft_neighbors_free(&found[0]);
    weft_neighbors_free(&found[1]);
    weft_voxels_free(&voxels);
    GrB_free(&labels);
    return info;
}

Test(cloud_features, running_out_of_memory_leaks_nothing)
{
    on_one_path();
    struct points points = draw_batch(2, 1200);
    int64_t before = host_allocations();
    OK(run_all(&points));
    int64_t allocations = host_allocations() - before;
    for (int64_t attempt = 0; attempt < allocations; attempt++) {
        host_run_out_of_memory(attempt);
        GrB_Info info = run_all(&points);
        host_fail_allocation(-1);
        cr_assert(info == GrB_OUT_OF_MEMORY || info == GrB_SUCCESS, "%s", last_message());
    }
    points_free(&points);
}
