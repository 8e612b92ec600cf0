/* Inputs that have broken other libraries for points, and arguments that must be refused. */
#include "cloud/clouds.h"

#include <math.h>
#include <stdlib.h>

WEFT_SUITE(cloud_faults);

enum { MANY = 5000 };

static void check_samples(const weft_cloud *cloud, int64_t clouds, int64_t k,
                          const double *expected)
{
    GrB_Matrix indices;
    OK(weft_cloud_sample(&indices, cloud, (GrB_Index)k, NULL));
    check_values(indices, clouds, k, expected);
    OK(GrB_free(&indices));
}

Test(cloud_faults, sampling_never_picks_a_point_twice)
{
    struct points points = points_on_line((double[]){0, 0, 1, 1}, 4);
    check_samples(&(weft_cloud){.points = points.matrix}, 1, 4, (double[]){0, 2, 1, 3});
    check_samples(&(weft_cloud){.points = points.matrix}, 1, 6, (double[]){0, 2, 1, 3, -1, -1});
    points_free(&points);
}

Test(cloud_faults, every_tiny_cloud_of_a_batch_is_sampled)
{
    enum { CLOUDS = 9, K = 3 };
    static const int orders[][K] = {
        [1] = {0, -1, -1}, [2] = {0, 1, -1}, [3] = {0, 2, 1}, [5] = {0, 4, 2}};
    static const int lengths[] = {1, 2, 3, 5};
    double x[CLOUDS * 5];
    for (int j = 0; j < CLOUDS * 5; j++)
        x[j] = j;
    for (int mix = 0; mix <= 4; mix++) {
        GrB_Index offsets[CLOUDS + 1] = {0};
        double expected[CLOUDS * K];
        for (int c = 0; c < CLOUDS; c++) {
            int length = lengths[mix < 4 ? mix : c % 4];
            offsets[c + 1] = offsets[c] + (GrB_Index)length;
            for (int s = 0; s < K; s++)
                expected[c * K + s] = s < length ? (double)offsets[c] + orders[length][s] : -1;
        }
        struct points points = points_on_line(x, (int64_t)offsets[CLOUDS]);
        check_samples(&(weft_cloud){points.matrix, CLOUDS, offsets, NULL}, CLOUDS, K, expected);
        points_free(&points);
    }
}

/* One query's padded row. A radius of 0 asks for the nearest. */
static void check_row(const double *x, int64_t size, double query, double radius, int64_t width,
                      weft_keep keep, const double *indices, const double *distances)
{
    struct points points = points_on_line(x, size);
    struct points queries = points_on_line(&query, 1);
    weft_cloud cloud = batch_of(&points);
    weft_cloud asking = batch_of(&queries);
    weft_search_options options = {.padded = true, .cap = (GrB_Index)width, .keep = keep};
    weft_neighbors found;
    if (radius > 0)
        OK(weft_cloud_ball_query(&found, &cloud, &asking, radius, &options));
    else
        OK(weft_cloud_knn(&found, &cloud, &asking, options.cap, &options));
    check_values(found.indices, 1, width, indices);
    if (distances)
        check_values(found.distances, 1, width, distances);
    OK(weft_neighbors_free(&found));
    points_free(&points);
    points_free(&queries);
}

Test(cloud_faults, the_order_of_the_search_does_not_leak_out)
{
    const double x[] = {0.9, -0.8, 0.1, -0.2};
    check_row(x, 4, 0, 1, 2, WEFT_KEEP_NEAREST, (double[]){2, 3}, NULL);
    check_row(x, 4, 0, 1, 2, WEFT_KEEP_FIRST, (double[]){0, 1}, NULL);
    check_row(x, 4, 0, 1, 2, WEFT_KEEP_SPREAD, (double[]){2, 1}, NULL);
}

Test(cloud_faults, a_ball_has_no_limit_on_candidates)
{
    enum { CAP = 16 };
    static double x[MANY];
    for (int j = 0; j < MANY; j++)
        x[j] = MANY - 1 - j;
    for (int spread = 0; spread < 2; spread++) {
        double indices[CAP];
        double distances[CAP];
        for (int i = 0; i < CAP; i++) {
            int rank = spread ? i * MANY / CAP : i;
            indices[i] = MANY - 1 - rank;
            distances[i] = (float)(rank * rank);
        }
        check_row(x, MANY, 0, MANY, CAP, spread ? WEFT_KEEP_SPREAD : WEFT_KEEP_NEAREST, indices,
                  distances);
    }
}

Test(cloud_faults, k_has_no_cap)
{
    static double x[MANY];
    for (int j = 0; j < MANY; j++)
        x[j] = j;
    check_row(x, MANY, -1, 0, 101, WEFT_KEEP_NEAREST, x, NULL);
    check_row(x, MANY, -1, 0, 4000, WEFT_KEEP_NEAREST, x, NULL);
}

Test(cloud_faults, distances_do_not_cancel)
{
    check_row((double[]){10000, 10000.5, 10002}, 3, 10002, 0, 4, WEFT_KEEP_NEAREST,
              (double[]){2, 1, 0, -1}, (double[]){0, 2.25, 4, 1e10});
}

Test(cloud_faults, a_point_among_its_equals_never_finds_itself)
{
    struct points points = points_on_line((double[]){7, 7, 7, 7}, 4);
    weft_search_options options = {.exclude_self = true, .padded = true, .cap = 1};
    weft_neighbors found;
    OK(weft_cloud_ball_query(&found, &(weft_cloud){.points = points.matrix}, NULL, 1, &options));
    check_values(found.indices, 4, 1, (double[]){1, 0, 0, 0});
    OK(weft_neighbors_free(&found));
    points_free(&points);
}

Test(cloud_faults, a_wrapped_array_is_not_copied)
{
    float xyz[] = {0, 0, 0, 1, 0, 0, 5, 0, 0, 2, 0, 0};
    GrB_Matrix wrapped;
    OK(weft_cloud_wrap(&wrapped, GrB_FP32, xyz, 4, 3));
    xyz[3] = 9;
    check_samples(&(weft_cloud){.points = wrapped}, 1, 3, (double[]){0, 1, 2});
    if (on_device()) {
        GrB_Matrix resident;
        GrB_Matrix indices;
        weft_dense dense = {0};
        weft_call_report report;
        OK(weft_matrix_borrow_dense(&dense, wrapped, NULL));
        OK(weft_cloud_wrap_device(&resident, GrB_FP32, dense.values.address, 4, 3, NULL));
        OK(weft_cloud_sample(&indices, &(weft_cloud){.points = resident}, 3, NULL));
        OK(weft_last_call(&report));
        cr_assert_eq(report.bytes_copied, sizeof(int64_t), "only a count may cross the bus");
        check_values(indices, 1, 3, (double[]){0, 1, 2});
        OK(GrB_free(&indices));
        OK(GrB_free(&resident));
        OK(weft_array_release(&dense.values, NULL));
    }
    OK(GrB_free(&wrapped));
}

Test(cloud_faults, points_may_be_stored_in_any_way)
{
    if (!kernels_are_free())
        cr_skip_test("the conversions are the core's");
    struct points points = points_on_line((double[]){3, 0, 10, 4}, 4);
    OK(GrB_set(points.matrix, GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_set(points.matrix, GxB_SPARSE, GxB_SPARSITY_CONTROL));
    check_samples(&(weft_cloud){.points = points.matrix}, 1, 3, (double[]){0, 2, 1});
    OK(GrB_Matrix_assign_FP32(points.matrix, NULL, NULL, 1, GrB_ALL, 4, GrB_ALL,
                              (GrB_Index)points.dimension, NULL));
    check_samples(&(weft_cloud){.points = points.matrix}, 1, 3, (double[]){0, 1, 2});
    points_free(&points);
}

Test(cloud_faults, bad_batches_are_refused)
{
    struct points points = points_on_line((double[]){0, 1, 2, 3}, 4);
    GrB_Matrix P = points.matrix;
    GrB_Matrix gappy;
    GrB_Matrix whole;
    OK(GrB_Matrix_new(&gappy, GrB_FP32, 4, 3));
    OK(GrB_Matrix_new(&whole, GrB_INT32, 4, 3));
    const struct {
        weft_cloud cloud;
        GrB_Info code;
        const char *words;
    } cases[] = {
        {{P, 2, (GrB_Index[]){1, 2, 4}, NULL}, GrB_INVALID_VALUE, "run from 1 to 4"},
        {{P, 2, (GrB_Index[]){0, 2, 5}, NULL}, GrB_INVALID_VALUE, "to the 4 rows"},
        {{P, 3, (GrB_Index[]){0, 3, 2, 4}, NULL}, GrB_INVALID_VALUE, "fall from 3 to 2 at cloud 1"},
        {{P, 0, (GrB_Index[]){0}, NULL}, GrB_INVALID_VALUE, "batch of 0 clouds"},
        {{P, 3, NULL, (GrB_Index[]){1, 1, 1}}, GrB_INVALID_VALUE, "one padded length"},
        {{P, 2, NULL, (GrB_Index[]){1, 3}}, GrB_INVALID_VALUE, "only 2 rows"},
        {{P, 1, (GrB_Index[]){0, 4}, (GrB_Index[]){4}}, GrB_INVALID_VALUE, "have both"},
        {{P, 2, NULL, NULL}, GrB_NULL_POINTER, "neither offsets nor lengths"},
        {{gappy, 0, NULL, NULL}, GrB_INVALID_VALUE, "has 0 entries"},
        {{whole, 0, NULL, NULL}, GrB_DOMAIN_MISMATCH, "GrB_FP32 or GrB_FP64"},
        {{NULL, 0, NULL, NULL}, GrB_NULL_POINTER, "the points"},
    };
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        GrB_Matrix indices = P;
        weft_neighbors found = {P, P, P};
        FAILS_SAYING(cases[at].code, cases[at].words,
                     weft_cloud_sample(&indices, &cases[at].cloud, 2, NULL));
        FAILS_SAYING(cases[at].code, cases[at].words,
                     weft_cloud_knn(&found, &cases[at].cloud, NULL, 2, NULL));
        cr_assert(!indices && !found.matrix && !found.indices && !found.distances);
    }
    OK(GrB_free(&gappy));
    OK(GrB_free(&whole));
    points_free(&points);
}

Test(cloud_faults, bad_arguments_are_refused)
{
    struct points points = points_on_line((double[]){0, NAN, 2, 3}, 4);
    weft_cloud cloud = batch_of(&points);
    weft_cloud halves = {points.matrix, 2, (GrB_Index[]){0, 2, 4}, NULL};
    weft_cloud flat = {0};
    weft_cloud precise = {0};
    OK(weft_cloud_wrap(&flat.points, GrB_FP32, (float[]){0, 0}, 1, 2));
    OK(weft_cloud_wrap(&precise.points, GrB_FP64, (double[]){0, 0}, 1, 2));
    weft_neighbors found;
    weft_voxels voxels;
    GrB_Matrix made;
    GrB_Vector labels;
    const GrB_Info invalid = GrB_INVALID_VALUE;
    FAILS_SAYING(invalid, "radius is -1", weft_cloud_ball_query(&found, &cloud, NULL, -1, NULL));
    FAILS_SAYING(invalid, "radius is", weft_cloud_ball_query(&found, &cloud, NULL, NAN, NULL));
    FAILS_SAYING(
        invalid, "min_radius is 2",
        weft_cloud_ball_query(&found, &cloud, NULL, 1, &(weft_search_options){.min_radius = 2}));
    FAILS_SAYING(invalid, "radius is -1", weft_cloud_cluster(&labels, NULL, &cloud, -1, NULL));
    FAILS_SAYING(invalid, "max_size only 2",
                 weft_cloud_cluster(&labels, NULL, &cloud, 1, &(weft_cluster_options){3, 2}));
    FAILS_SAYING(invalid, "size is 0", weft_cloud_voxels(&voxels, NULL, &cloud, 0));
    FAILS_SAYING(invalid, "k is 0", weft_cloud_knn(&found, &cloud, NULL, 0, NULL));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "the queries 2",
                 weft_cloud_knn(&found, &cloud, &flat, 1, NULL));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "2 clouds",
                 weft_cloud_knn(&found, &halves, &cloud, 1, NULL));
    FAILS_SAYING(GrB_DOMAIN_MISMATCH, "GrB_FP64", weft_cloud_knn(&found, &flat, &precise, 1, NULL));
    weft_cloud shifted = {points.matrix, 2, (GrB_Index[]){0, 1, 4}, NULL};
    FAILS_SAYING(
        invalid, "exclude_self",
        weft_cloud_knn(&found, &halves, &shifted, 1, &(weft_search_options){.exclude_self = true}));
    FAILS_SAYING(
        invalid, "point 1, which is not finite",
        weft_cloud_sample(&made, &cloud, 2, &(weft_sample_options){.starts = (GrB_Index[]){1}}));
    FAILS_SAYING(
        GrB_INVALID_INDEX, "it has 4",
        weft_cloud_sample(&made, &cloud, 2, &(weft_sample_options){.starts = (GrB_Index[]){4}}));
    FAILS_SAYING(
        invalid, "k is 2",
        weft_cloud_sample(&made, &cloud, 2, &(weft_sample_options){.counts = (GrB_Index[]){3}}));
    FAILS(GrB_OUT_OF_MEMORY, weft_cloud_sample(&made, &halves, GrB_INDEX_MAX, NULL));
    FAILS(GrB_OUT_OF_MEMORY, weft_cloud_knn(&found, &cloud, NULL, GrB_INDEX_MAX,
                                            &(weft_search_options){.padded = true}));
    FAILS(GrB_NULL_POINTER, weft_cloud_wrap(&made, GrB_FP32, NULL, 1, 3));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "features for 4",
                 weft_cloud_pool(&made, flat.points, cloud.points, WEFT_POOL_MAX));
    OK(GrB_free(&flat.points));
    OK(GrB_free(&precise.points));
    points_free(&points);
}
