/* One stage of PointNet++ on a batch of clouds: sample centres, find the ball around each, and pool
 * the points' features over it. Every result is a matrix that stays where the next step needs it,
 * so on a GPU no point and no feature returns to the host. */
#include "must.h"

#include <time.h>

enum { CLOUDS = 16, POINTS = 8192, CENTRES = 512, NEIGHBORS = 32, FEATURES = 16, RUNS = 4 };

static const double radius = 0.2;

/* Points on spheres of several sizes, each with some features of its place. */
static void make_clouds(float *xyz, float *features)
{
    for (int p = 0; p < CLOUDS * POINTS; p++) {
        int cloud = p / POINTS;
        double size = 0.5 + 0.5 * cloud / CLOUDS;
        double height = 2 * (p % POINTS + 0.5) / POINTS - 1;
        double ring = sqrt(1 - height * height);
        double angle = 2.39996 * p;
        xyz[3 * p] = (float)(size * ring * cos(angle));
        xyz[3 * p + 1] = (float)(size * ring * sin(angle));
        xyz[3 * p + 2] = (float)(size * height);
        for (int f = 0; f < FEATURES; f++)
            features[FEATURES * p + f] = sinf((float)(f + 1) * xyz[3 * p + f % 3]);
    }
}

struct tally {
    int steps_on_gpu;
    size_t bytes_copied;
    GrB_Index pairs;
};

static void step(struct tally *tally, GrB_Info info)
{
    weft_call_report report;
    must(info);
    must(weft_last_call(&report));
    tally->steps_on_gpu += report.backend == WEFT_BACKEND_CUDA;
    tally->bytes_copied += report.bytes_copied;
}

static GrB_Matrix run_stage(struct tally *tally, GrB_Matrix points, GrB_Matrix features)
{
    GrB_Index point_counts[CLOUDS];
    GrB_Index centre_counts[CLOUDS];
    for (int c = 0; c < CLOUDS; c++) {
        point_counts[c] = POINTS;
        centre_counts[c] = CENTRES;
    }
    weft_cloud batch = {.points = points, .count = CLOUDS, .lengths = point_counts};
    weft_cloud centres = {.count = CLOUDS, .lengths = centre_counts};
    weft_search_options nearest = {.cap = NEIGHBORS};
    weft_neighbors balls;
    GrB_Matrix picks;
    GrB_Matrix pooled;

    step(tally, weft_cloud_sample(&picks, &batch, CENTRES, NULL));
    step(tally, weft_cloud_gather(&centres.points, picks, points, NAN));
    step(tally, weft_cloud_ball_query(&balls, &batch, &centres, radius, &nearest));
    step(tally, weft_cloud_pool(&pooled, balls.matrix, features, WEFT_POOL_MAX));

    must(GrB_Matrix_nvals(&tally->pairs, balls.matrix));
    must(GrB_wait(pooled, GrB_MATERIALIZE));
    weft_neighbors_free(&balls);
    GrB_free(&centres.points);
    GrB_free(&picks);
    return pooled;
}

static double milliseconds_now(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

int main(void)
{
    static float xyz[CLOUDS * POINTS * 3];
    static float values[CLOUDS * POINTS * FEATURES];
    GrB_Matrix points;
    GrB_Matrix features;
    make_clouds(xyz, values);
    must(GrB_init(GrB_NONBLOCKING));
    must(weft_cloud_wrap(&points, GrB_FP32, xyz, (GrB_Index)CLOUDS * POINTS, 3));
    must(weft_cloud_wrap(&features, GrB_FP32, values, (GrB_Index)CLOUDS * POINTS, FEATURES));

    /* The first runs upload the arrays and compile the kernels. */
    struct tally tally;
    GrB_Matrix pooled = NULL;
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        GrB_free(&pooled);
        tally = (struct tally){0};
        double start = milliseconds_now();
        pooled = run_stage(&tally, points, features);
        best = fmin(best, milliseconds_now() - start);
    }

    double sum;
    must(GrB_Matrix_reduce_FP64(&sum, NULL, GrB_PLUS_MONOID_FP64, pooled, NULL));
    printf("stage      %d clouds of %d points, to %d centres each with %d features\n", CLOUDS,
           POINTS, CENTRES, FEATURES);
    printf("pooled     %.1f neighbours a centre; the features sum to %.2f\n",
           (double)tally.pairs / (CLOUDS * CENTRES), sum);
    if (tally.steps_on_gpu)
        printf("ran on     the GPU in %d of 4 steps, with %zu bytes copied: lengths and counts\n",
               tally.steps_on_gpu, tally.bytes_copied);
    else
        printf("ran on     the CPU\n");
    printf("time       %.2f ms, the best of %d runs\n", best, RUNS);

    GrB_free(&pooled);
    GrB_free(&features);
    GrB_free(&points);
    must(GrB_finalize());
    return EXIT_SUCCESS;
}
