/* Normals, against surfaces whose normals are known, and against their definition. */
#include "cloud/clouds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

WEFT_SUITE(cloud_normals);

struct fit {
    GrB_Matrix N;
    double *normals;
    double *curvatures;
};

static struct fit fit_of(const struct points *points, GrB_Index k,
                         const weft_normal_options *options)
{
    weft_cloud cloud = batch_of(points);
    weft_neighbors found;
    GrB_Matrix normals;
    GrB_Vector curvature;
    OK(weft_cloud_knn(&found, &cloud, NULL, k, NULL));
    OK(weft_cloud_normals(&normals, &curvature, found.matrix, points->matrix, options));
    if (points->size)
        check_ran_on_path();
    struct fit fit = {found.matrix, values_of(normals, points->size, points->dimension),
                      values_of((GrB_Matrix)curvature, points->size, 1)};
    OK(GrB_free(&normals));
    OK(GrB_free(&curvature));
    return fit;
}

static void fit_free(struct fit fit)
{
    OK(GrB_free(&fit.N));
    free(fit.normals);
    free(fit.curvatures);
}

/* The variance of row i's neighbours along a unit vector, times their count. */
static double spread_along(const struct points *points, GrB_Matrix N, int64_t i,
                           const double *direction)
{
    double mean = 0;
    double squares = 0;
    int count = 0;
    for (int64_t j = 0; j < points->size; j++) {
        if (GxB_Matrix_isStoredElement(N, (GrB_Index)i, (GrB_Index)j) != GrB_SUCCESS)
            continue;
        double place = 0;
        for (int64_t axis = 0; axis < points->dimension; axis++)
            place += direction[axis] * points->coordinates[j * points->dimension + axis];
        double offset = place - mean;
        mean += offset / ++count;
        squares += offset * (place - mean);
    }
    return squares;
}

Test(cloud_normals, no_direction_has_less_variance)
{
    for (int seed = 0; seed < case_count(8, 1, 1, 8); seed++) {
        struct random random = {(uint64_t)seed};
        int64_t d = 3 - seed / 2 % 2;
        struct points points =
            points_new(&random, seed % 2 ? GrB_FP64 : GrB_FP32, d, 90, ONE_CLOUD, 1);
        points_draw(&points, &random, seed < 4 ? UNIFORM : CLUMPS);
        struct fit fit = fit_of(&points, 7, NULL);
        OK(weft_matrix_move(fit.N, WEFT_BACKEND_CPU));
        for (int64_t i = 0; i < points.size; i++) {
            const double *normal = fit.normals + i * d;
            double least = spread_along(&points, fit.N, i, normal);
            double total = 0;
            for (int64_t axis = 0; axis < d; axis++) {
                double unit[3] = {0};
                unit[axis] = 1;
                total += spread_along(&points, fit.N, i, unit);
            }
            cr_assert(fabs(least / total - fit.curvatures[i]) < 1e-6);
            for (int trial = 0; trial < 12; trial++) {
                double other[3] = {0};
                for (int64_t axis = 0; axis < d; axis++)
                    other[axis] = normal[axis] + pow(0.5, trial) * (random_unit(&random) - 0.5);
                double square = other[0] * other[0] + other[1] * other[1] + other[2] * other[2];
                cr_assert(spread_along(&points, fit.N, i, other) / square > least - 1e-6 * total);
            }
        }
        fit_free(fit);
        points_free(&points);
    }
}

/* With doubles it lies as far from the origin as map coordinates do. */
Test(cloud_normals, of_a_sphere_face_its_centre)
{
    enum { SIZE = 600 };
    bool far = kernels_are_free();
    const double centre[3] = {far ? 5e6 : 1, far ? -4e5 : 2, 3};
    struct points points = points_new(NULL, far ? GrB_FP64 : GrB_FP32, 3, SIZE, ONE_CLOUD, 1);
    for (int64_t i = 0; i < SIZE; i++) {
        double z = (2.0 * (double)i + 1) / SIZE - 1;
        double angle = 2.39996 * (double)i;
        double unit[] = {sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
        for (int64_t axis = 0; axis < 3; axis++)
            points.coordinates[3 * i + axis] = centre[axis] + 0.01 * unit[axis];
    }
    points_finish(&points);
    struct fit fit = fit_of(&points, 9, &(weft_normal_options){.viewpoint = centre});
    for (int64_t at = 0; at < 3L * SIZE; at++)
        cr_assert(fabs(fit.normals[at] + 100 * (points.coordinates[at] - centre[at % 3])) < 0.06);
    fit_free(fit);
    points_free(&points);
}

Test(cloud_normals, are_nan_where_no_plane_is_given)
{
    const double xyz[] = {0, 0, 5, 1, 0, 5, 0, 1, 5, 9, 9, 9, 9, 9, 9, 9, 9, 9, NAN, 0, 0};
    struct points points = points_new(NULL, GrB_FP32, 3, 7, ONE_CLOUD, 1);
    memcpy(points.coordinates, xyz, sizeof xyz);
    points_finish(&points);
    struct fit fit = fit_of(&points, 3, NULL);
    for (int at = 0; at < 21; at++)
        cr_assert(at < 9 ? fit.normals[at] == (at % 3 == 2) : isnan(fit.normals[at]));
    cr_assert(fit.curvatures[0] == 0 && isnan(fit.curvatures[3]));
    fit_free(fit);
    fit = fit_of(&points, 2, NULL);
    cr_assert(isnan(fit.normals[0]));

    GrB_Matrix normals;
    OK(GrB_Matrix_resize(fit.N, 2, 7));
    FAILS_SAYING(GrB_DIMENSION_MISMATCH, "the options need the queries",
                 weft_cloud_normals(&normals, NULL, fit.N, points.matrix,
                                    &(weft_normal_options){.viewpoint = xyz}));
    OK(GrB_Matrix_resize(points.matrix, 7, 1));
    FAILS_SAYING(GrB_INVALID_VALUE, "needs 2 or 3",
                 weft_cloud_normals(&normals, NULL, fit.N, points.matrix, NULL));
    fit_free(fit);
    points_free(&points);
}
