/* Euclidean clustering and DBSCAN, against floods over all pairs. */
#include "cloud/clouds.h"
#include "support/allocator.h"

#include <math.h>
#include <stdlib.h>

COUNTED_SUITE(cloud_clusters);

/* Lists the points that can be reached from a first one, and returns how many there are. */
static GrB_Index flood(const struct points *points, double radius, int64_t first, bool *seen,
                       int64_t *reached)
{
    int64_t cloud = cloud_of(points, first);
    GrB_Index count = 1;
    reached[0] = first;
    seen[first] = true;
    for (GrB_Index next = 0; next < count; next++) {
        for (int64_t j = 0; j < points->size; j++) {
            if (seen[j] || !is_usable(points, cloud, j))
                continue;
            double distance =
                distance_between(points, reached[next], points, j, WEFT_SQUARED_EUCLIDEAN);
            seen[j] = distance == 0 || distance < rounded_to(points->type, radius * radius);
            reached[count] = j;
            count += seen[j];
        }
    }
    return count;
}

/* The labels must be these, and their count one more than the greatest. */
static void check_labels(const struct points *points, double radius,
                         const weft_cluster_options *options, const double *expected)
{
    weft_cloud cloud = batch_of(points);
    GrB_Vector labels;
    GrB_Index count;
    double greatest = -1;
    OK(weft_cloud_cluster(&labels, &count, &cloud, radius, options));
    if (points->size)
        check_ran_on_path();
    check_values((GrB_Matrix)labels, points->size, 1, expected);
    for (int64_t row = 0; row < points->size; row++)
        greatest = fmax(greatest, expected[row]);
    cr_assert_eq(count, (GrB_Index)(greatest + 1));
    OK(GrB_free(&labels));
}

static void check_clusters(const struct points *points, double radius, weft_cluster_options options)
{
    size_t room = (size_t)points->size + 1;
    bool *seen = calloc(room, sizeof *seen);
    int64_t *reached = calloc(room, sizeof *reached);
    double *expected = calloc(room, sizeof *expected);
    double clusters = 0;
    for (int64_t first = 0; first < points->size; first++) {
        if (seen[first])
            continue;
        expected[first] = -1;
        if (!is_usable(points, cloud_of(points, first), first))
            continue;
        GrB_Index size = flood(points, radius, first, seen, reached);
        bool kept = size >= options.min_size && (!options.max_size || size <= options.max_size);
        for (GrB_Index at = 0; at < size; at++)
            expected[reached[at]] = kept ? clusters : -1;
        clusters += kept;
    }
    check_labels(points, radius, &options, expected);
    free(seen);
    free(reached);
    free(expected);
}

Test(cloud_clusters, are_the_components_of_the_radius_graph)
{
    for (int seed = 0; seed < case_count(45, 7, 7, 45); seed++) {
        struct points points = draw_batch((uint64_t)seed, seed % 4 == 0 ? 1500 : 160);
        double radius = 0.015 * (double)(points.dimension * points.dimension);
        check_clusters(&points, seed % 8 ? radius : radius / 2,
                       (weft_cluster_options){(GrB_Index)seed % 3, seed % 4 == 3 ? 10 : 0});
        points_free(&points);
    }
}

Test(cloud_clusters, in_too_many_dimensions_for_boxes)
{
    static const double radii[SHAPES] = {0.8, 0.6, 0.012, 0.8, 0.8};
    for (int seed = 0; seed < case_count(15, 3, 3, 15); seed++) {
        struct random random = {(uint64_t)seed};
        enum batching batching = (enum batching)(seed % BATCHINGS);
        GrB_Type type = kernels_are_free() && seed % 2 ? GrB_FP64 : GrB_FP32;
        struct points points =
            points_new(&random, type, 12, test_path() == PATH_STAND_IN ? 200 : 1100, batching,
                       batching == ONE_CLOUD ? 1 : 3);
        points_draw(&points, &random, (enum shape)(seed % SHAPES));
        check_clusters(&points, radii[seed % SHAPES], (weft_cluster_options){0});
        points_free(&points);
    }
}

static bool are_within(const struct points *points, int64_t i, int64_t j, double radius)
{
    int64_t cloud = cloud_of(points, i);
    return is_usable(points, cloud, i) && is_usable(points, cloud, j) &&
           distance_between(points, i, points, j, WEFT_SQUARED_EUCLIDEAN) <=
               rounded_to(points->type, radius * radius);
}

/* As in the paper: each core point that has no cluster yet starts one, and grows it to its end. */
static GrB_Index serial_dbscan(const struct points *points, double radius, int64_t min_points,
                               double *labels, double *core)
{
    int64_t *reached = calloc((size_t)points->size + 1, sizeof *reached);
    GrB_Index clusters = 0;
    for (int64_t i = 0; i < points->size; i++) {
        int64_t count = 0;
        for (int64_t j = 0; j < points->size && count < min_points; j++)
            count += are_within(points, i, j, radius);
        core[i] = count >= min_points;
        labels[i] = -1;
    }
    for (int64_t first = 0; first < points->size; first++) {
        if (core[first] == 0 || labels[first] >= 0)
            continue;
        reached[0] = first;
        labels[first] = (double)clusters++;
        for (int64_t next = 0, count = 1; next < count; next++) {
            for (int64_t j = 0; j < points->size && core[reached[next]] > 0; j++) {
                if (labels[j] < 0 && are_within(points, reached[next], j, radius)) {
                    labels[j] = labels[first];
                    reached[count++] = j;
                }
            }
        }
    }
    free(reached);
    return clusters;
}

static void check_dbscan(const struct points *points, double radius, int64_t min_points)
{
    double *labels = calloc(2 * (size_t)points->size + 1, sizeof *labels);
    double *core = labels + points->size;
    weft_cloud cloud = batch_of(points);
    GrB_Vector found[2];
    GrB_Index count;
    OK(weft_cloud_dbscan(&found[0], &found[1], &count, &cloud, radius, (GrB_Index)min_points,
                         NULL));
    if (points->size)
        check_ran_on_path();
    cr_assert_eq(count, serial_dbscan(points, radius, min_points, labels, core));
    check_values((GrB_Matrix)found[1], points->size, 1, core);
    check_values((GrB_Matrix)found[0], points->size, 1, labels);
    OK(GrB_free(&found[0]));
    OK(GrB_free(&found[1]));
    free(labels);
}

/* A lattice's points lie at exactly the radius from each other. */
Test(cloud_clusters, dbscan_gives_the_serial_algorithms_labels)
{
    for (int seed = 0; seed < case_count(40, 7, 5, 40); seed++) {
        struct points points = draw_batch((uint64_t)seed, seed % 4 == 0 ? 700 : 160);
        double radius = 0.015 * (double)(points.dimension * points.dimension);
        check_dbscan(&points, seed % SHAPES == LATTICE ? 0.25 : radius, 1 + seed * 5 % 13);
        points_free(&points);
    }
    for (int seed = 0; seed < case_count(10, 3, 2, 10); seed++) {
        struct random random = {(uint64_t)seed};
        enum batching batching = (enum batching)(seed % BATCHINGS);
        struct points points =
            points_new(&random, GrB_FP32, 12, test_path() == PATH_STAND_IN ? 200 : 600, batching,
                       batching == ONE_CLOUD ? 1 : 3);
        points_draw(&points, &random, (enum shape)(seed % SHAPES));
        check_dbscan(&points, seed % SHAPES == CLUMPS ? 0.015 : 0.85, 3 + seed);
        points_free(&points);
    }
}

Test(cloud_clusters, dbscan_counts_border_points_in_a_clusters_size)
{
    struct points points = points_on_line((double[]){9, 0, 1, 2, 3, 7, 8, 20}, 8);
    weft_cloud cloud = batch_of(&points);
    GrB_Vector labels;
    OK(weft_cloud_dbscan(&labels, NULL, NULL, &cloud, 1, 3, &(weft_cluster_options){4, 0}));
    check_values((GrB_Matrix)labels, 8, 1, (double[]){-1, 0, 0, 0, 0, -1, -1, -1});
    OK(GrB_free(&labels));
    FAILS_SAYING(GrB_INVALID_VALUE, "min_points is 0",
                 weft_cloud_dbscan(&labels, NULL, NULL, &cloud, 1, 0, NULL));
    points_free(&points);
}

/* Rows take turns among three cubes that are narrower than the radius, or three places. Storing
 * their pairs would take thousands of bytes a point. */
Test(cloud_clusters, crowds_take_memory_in_proportion_to_their_points)
{
    int64_t size = test_path() == PATH_STAND_IN && !long_tests() ? 3000 : 75000;
    double *expected = calloc((size_t)size, sizeof *expected);
    for (int k = 0; k < 4; k++) {
        struct random random = {1};
        struct points points = points_new(&random, GrB_FP32, k < 2 ? 3 : 12, size, ONE_CLOUD, 1);
        for (int64_t at = 0; at < size * points.dimension; at++) {
            int64_t row = at / points.dimension;
            expected[row] = (double)(row % 3);
            points.coordinates[at] = expected[row] + k % 2 * random_unit(&random) / 100;
        }
        points_finish(&points);
        host_limit_memory(host_bytes_in_use() + 200 * size + (4 << 20));
        check_labels(&points, 0.1, NULL, expected);
        weft_cloud cloud = batch_of(&points);
        GrB_Vector labels;
        OK(weft_cloud_dbscan(&labels, NULL, NULL, &cloud, 0.1, 10, NULL));
        check_values((GrB_Matrix)labels, size, 1, expected);
        OK(GrB_free(&labels));
        host_limit_memory(INT64_MAX);
        points_free(&points);
    }
    free(expected);
}

Test(cloud_clusters, and_balls_are_the_same_in_any_unit)
{
    for (int exponent = -6; exponent <= 6; exponent += 6) {
        double unit = pow(10, exponent);
        struct points points =
            points_on_line((double[]){0, .0005 * unit, .002 * unit, .003 * unit}, 4);
        weft_cloud cloud = batch_of(&points);
        weft_neighbors found;
        GrB_Index pairs;
        OK(weft_cloud_ball_query(&found, &cloud, NULL, .0008 * unit, NULL));
        OK(GrB_Matrix_nvals(&pairs, found.matrix));
        cr_assert_eq(pairs, 6);
        check_labels(&points, .0008 * unit, NULL, (double[]){0, 0, 1, 2});
        OK(weft_neighbors_free(&found));
        points_free(&points);
    }
}
