/* Farthest point sampling against the plain quadratic method. */
#include "cloud/clouds.h"

#include <math.h>
#include <stdlib.h>

WEFT_SUITE(cloud_sample);

/* Fills in the first `count` of a row. `start` is a row of the matrix, or -1 for the first usable.
 */
static void expect_samples(double *row, const struct points *points, int64_t cloud, int64_t start,
                           int64_t count, int64_t origin)
{
    int64_t first = (int64_t)points->offsets[cloud];
    int64_t end = (int64_t)points->offsets[cloud + 1];
    double *reaches = calloc((size_t)end + 1, sizeof(double));
    for (int64_t j = first; j < end; j++)
        reaches[j] = is_usable(points, cloud, j) ? INFINITY : -1;
    for (int64_t step = 0; step < count; step++) {
        int64_t pick = first;
        for (int64_t j = first; j < end; j++)
            pick = reaches[j] > reaches[pick] ? j : pick;
        pick = step == 0 && start >= 0 ? start : pick;
        if (pick == end || reaches[pick] < 0)
            break;
        row[step] = (double)(pick - origin);
        for (int64_t j = first; j < end; j++)
            if (reaches[j] > 0)
                reaches[j] = fmin(
                    reaches[j], distance_between(points, pick, points, j, WEFT_SQUARED_EUCLIDEAN));
        reaches[pick] = -1;
    }
    free(reaches);
}

/* A drawn start is taken from the result, and must be usable. */
static void check_sampling(const struct points *points, int64_t k,
                           const weft_sample_options *options)
{
    GrB_Matrix indices;
    weft_cloud cloud = batch_of(points);
    OK(weft_cloud_sample(&indices, &cloud, (GrB_Index)k, options));
    check_ran_on_path();
    double *found = values_of(indices, points->count, k);
    double *expected = calloc((size_t)(points->count * k) + 1, sizeof(double));
    for (int64_t at = 0; at < points->count * k; at++)
        expected[at] = -1;
    for (int64_t c = 0; c < points->count; c++) {
        int64_t first = (int64_t)points->offsets[c];
        int64_t origin = options->local_indices ? first : 0;
        int64_t start =
            options->starts && points->lengths[c] ? first + (int64_t)options->starts[c] : -1;
        if (options->random_start && found[c * k] >= 0)
            start = (int64_t)found[c * k] + origin;
        cr_assert(start < 0 || is_usable(points, c, start));
        expect_samples(expected + c * k, points, c, start,
                       options->counts ? (int64_t)options->counts[c] : k, origin);
    }
    check_values(indices, points->count, k, expected);
    free(found);
    free(expected);
    OK(GrB_free(&indices));
}

static void run_case(uint64_t seed)
{
    static const int64_t dimensions[] = {1, 2, 3, 3, 5, 10, 11, 40};
    struct random random = {seed};
    bool is_free = kernels_are_free();
    int64_t dimension = is_free ? RANDOM_PICK(&random, dimensions) : seed % 4 ? 3 : 19;
    GrB_Type type = is_free && random_chance(&random, 0.5) ? GrB_FP64 : GrB_FP32;
    enum shape shape = (enum shape)(seed % SHAPES);
    enum batching batching = (enum batching)random_below(&random, BATCHINGS);
    int64_t count = batching == ONE_CLOUD ? 1 : random_between(&random, 1, MOST_CLOUDS);
    bool runs_out = random_chance(&random, 0.4);
    int64_t size = random_between(&random, 0, runs_out ? 80 : dimension > 10 ? 1500 : 6000);
    int64_t k = runs_out ? size / count + 2 : random_between(&random, 1, on_device() ? 30 : 150);
    struct points points = points_new(&random, type, dimension, size, batching, count);
    points_draw(&points, &random, shape);

    GrB_Index counts[MOST_CLOUDS];
    GrB_Index starts[MOST_CLOUDS];
    for (int64_t c = 0; c < count; c++) {
        counts[c] = random_below(&random, (uint64_t)k + 1);
        starts[c] = points.lengths[c] ? random_below(&random, points.lengths[c]) : 0;
    }
    weft_sample_options options = {.counts = random_chance(&random, 0.3) ? counts : NULL,
                                   .random_start = random_chance(&random, 0.3),
                                   .seed = seed,
                                   .local_indices = random_chance(&random, 0.3)};
    if (shape != HOLES && !options.random_start && random_chance(&random, 0.5))
        options.starts = starts;
    OK(weft_set_threads((int)random_between(&random, 1, 3)));
    check_sampling(&points, k, &options);
    points_free(&points);
}

Test(cloud_sample, agrees_with_brute_force)
{
    for (int seed = 0; seed < case_count(100, 40, 20, 100); seed++)
        run_case((uint64_t)seed);
}

/* On the GPU, a round's candidates are then a part of each cloud, and their list overflows. */
Test(cloud_sample, agrees_over_many_rounds)
{
    for (int seed = 0; seed < case_count(SHAPES, SHAPES, SHAPES, 4 * SHAPES); seed++) {
        struct random random = {(uint64_t)seed};
        enum batching batching = (enum batching)(seed % BATCHINGS);
        int64_t count = batching == ONE_CLOUD ? 1 : 2;
        struct points points = points_new(&random, GrB_FP32, 3, 3000 * count, batching, count);
        points_draw(&points, &random, (enum shape)(seed % SHAPES));
        check_sampling(&points, seed < SHAPES ? 400 : 3100, &(weft_sample_options){0});
        points_free(&points);
    }
}

/* On the GPU, a thread looks over several leaves, and then over several batches of them. */
Test(cloud_sample, agrees_on_large_clouds)
{
    static const int64_t sizes[] = {70000, 40000, 1200000, 2200000};
    for (size_t at = 0; at < (long_tests() || test_path() == PATH_GPU ? COUNT_OF(sizes) : 1);
         at++) {
        struct random random = {at};
        struct points points = points_new(&random, GrB_FP32, 3, sizes[at], ONE_CLOUD, 1);
        points_draw(&points, &random, at % 2 ? CLUMPS : HOLES);
        check_sampling(&points, at ? 300 : 24, &(weft_sample_options){0});
        points_free(&points);
    }
}

Test(cloud_sample, draws_its_start_by_the_seed)
{
    enum { SIZE = 10, SEEDS = 60 };
    struct points points = points_on_line((double[SIZE]){0, 1, 2, NAN, 4, 5, 6, 7, 8, NAN}, SIZE);
    int drawn[SIZE] = {0};
    for (uint64_t seed = 0; seed < 2 * SEEDS; seed++) {
        GrB_Matrix indices;
        int64_t start;
        weft_sample_options options = {.random_start = true, .seed = seed / 2};
        OK(weft_cloud_sample(&indices, &(weft_cloud){.points = points.matrix}, 1, &options));
        OK(GrB_Matrix_extractElement_INT64(&start, indices, 0, 0));
        drawn[start]++;
        cr_assert_eq(drawn[start] % 2, (int)(1 - seed % 2), "a seed gave two starts");
        OK(GrB_free(&indices));
    }
    for (int j = 0; j < SIZE; j++)
        cr_assert_eq(drawn[j] > 0, !isnan(points.coordinates[j * points.dimension]));
    points_free(&points);
}
