/* Voxels, clusters, and what is done with a neighbourhood matrix, against plain loops. */
#include "cloud/clouds.h"
#include "support/allocator.h"

#include <math.h>
#include <stdlib.h>

COUNTED_SUITE(cloud_features);

static struct points draw_batch(uint64_t seed, int64_t size)
{
    struct random random = {seed};
    bool is_free = kernels_are_free();
    enum batching batching = (enum batching)(seed % BATCHINGS);
    struct points points =
        points_new(&random, is_free && seed % 2 ? GrB_FP64 : GrB_FP32,
                   is_free ? random_between(&random, 1, 4) : 3, seed == 6 ? 0 : size, batching,
                   batching == ONE_CLOUD ? 1 : 4);
    points_draw(&points, &random, (enum shape)(seed % SHAPES));
    return points;
}

static int64_t cloud_of(const struct points *points, int64_t row)
{
    int64_t cloud = 0;
    while ((GrB_Index)row >= points->offsets[cloud + 1])
        cloud++;
    return cloud;
}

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

Test(cloud_features, clusters_are_the_components_of_the_radius_graph)
{
    enum { SIZE = 160 };
    if (test_path() == PATH_CPU_JIT && !long_tests())
        cr_skip_test("nearly all of its kernels are those of components");
    for (int seed = 0; seed < case_count(30, 7, 7, 30); seed++) {
        struct points points = draw_batch((uint64_t)seed, SIZE);
        weft_cloud cloud = batch_of(&points);
        weft_cluster_options options = {(GrB_Index)seed % 3, seed % 4 == 3 ? 10 : 0};
        double radius = 0.015 * (double)(points.dimension * points.dimension);
        GrB_Vector labels;
        GrB_Index count;
        OK(weft_cloud_cluster(&labels, &count, &cloud, radius, &options));
        bool seen[SIZE] = {0};
        int64_t reached[SIZE + 1];
        double expected[SIZE];
        GrB_Index clusters = 0;
        for (int64_t first = 0; first < points.size; first++) {
            if (seen[first])
                continue;
            expected[first] = -1;
            if (!is_usable(&points, cloud_of(&points, first), first))
                continue;
            GrB_Index size = flood(&points, radius, first, seen, reached);
            bool kept = size >= options.min_size && (!options.max_size || size <= options.max_size);
            for (GrB_Index at = 0; at < size; at++)
                expected[reached[at]] = kept ? (double)clusters : -1;
            clusters += kept;
        }
        cr_assert_eq(count, clusters);
        check_values((GrB_Matrix)labels, points.size, 1, expected);
        OK(GrB_free(&labels));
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
        double weight = product == INVERSE_SQUARE     ? 1 / fmax(N->values[p], 1e-10)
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

/* Every operator in turn, up to the first failure. */
static GrB_Info run_all(const struct points *points)
{
    weft_cloud cloud = batch_of(points);
    weft_search_options options = {.padded = true, .cap = 3, .keep = WEFT_KEEP_SPREAD};
    GrB_Matrix made[5] = {0};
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
    info = info ? info : weft_cloud_voxels(&voxels, NULL, &cloud, 0.5);
    info = info ? info : weft_cloud_cluster(&labels, NULL, &cloud, 0.001, NULL);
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
