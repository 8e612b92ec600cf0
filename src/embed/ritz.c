/* Rayleigh-Ritz from Gram matrices alone: Gram-Schmidt on the block's coefficients, and then
 * Jacobi's rotations on the projected matrix. */
#include "embed/ritz.h"

#include "base/sizes.h"

#include <math.h>
#include <string.h>

/* A column with less than this share of its square outside the others' span depends on them. */
#define DEPENDENT 1e-12

enum { MOST_SWEEPS = 40, SPARE_VECTORS = 4 };

int64_t block_width_for(int64_t wanted)
{
    return divide_up(wanted + SPARE_VECTORS + wanted / 4, BLOCK_PANEL) * BLOCK_PANEL;
}

static double dot(const double *x, const double *y, int64_t width)
{
    double sum = 0;
    for (int64_t c = 0; c < width; c++)
        sum += x[c] * y[c];
    return sum;
}

static void multiply(double *image, const double *matrix, const double *x, int64_t width)
{
    for (int64_t r = 0; r < width; r++)
        image[r] = dot(matrix + r * width, x, width);
}

/* The rows of `basis` become coefficients that make the block's columns orthonormal. */
static int64_t orthonormalise(const struct ritz_problem *problem, double *basis, double *image)
{
    int64_t width = problem->width;
    const double *gram = problem->grams + GRAM_PLAIN * width * width;
    int64_t rank = 0;
    for (int64_t column = 0; column < width && rank < problem->most_rank; column++) {
        double *x = basis + rank * width;
        memset(x, 0, (size_t)width * sizeof *x);
        x[column] = 1;
        for (int pass = 0; pass < 2; pass++) {
            multiply(image, gram, x, width);
            for (const double *earlier = basis; earlier < x; earlier += width) {
                double overlap = dot(earlier, image, width);
                for (int64_t c = 0; c < width; c++)
                    x[c] -= overlap * earlier[c];
            }
        }
        multiply(image, gram, x, width);
        double square = dot(x, image, width);
        if (!(square > DEPENDENT * gram[column * width + column]))
            continue;
        for (int64_t c = 0; c < width; c++)
            x[c] /= sqrt(square);
        rank++;
    }
    return rank;
}

struct plane {
    double cosine;
    double sine;
};

static void rotate(double *x, double *y, int64_t count, int64_t stride, struct plane plane)
{
    for (int64_t at = 0; at < count * stride; at += stride) {
        double first = x[at];
        x[at] = plane.cosine * first - plane.sine * y[at];
        y[at] = plane.sine * first + plane.cosine * y[at];
    }
}

/* One pass over the pairs, which turns the basis along with the matrix. False if it was diagonal.
 */
static bool sweep(const struct ritz_problem *problem, double *matrix, double *basis, int64_t rank)
{
    int64_t width = problem->width;
    bool turned = false;
    for (int64_t p = problem->locked; p < rank; p++) {
        for (int64_t q = p + 1; q < rank; q++) {
            double first = matrix[p * width + p];
            double second = matrix[q * width + q];
            double coupling = matrix[p * width + q];
            if (!(fabs(coupling) > 1e-14 * (fabs(first) + fabs(second))))
                continue;
            double angle = atan(2 * coupling / (second - first)) / 2;
            struct plane plane = {cos(angle), sin(angle)};
            rotate(matrix + p * width, matrix + q * width, rank, 1, plane);
            rotate(matrix + p, matrix + q, rank, width, plane);
            rotate(basis + p * width, basis + q * width, width, 1, plane);
            turned = true;
        }
    }
    return turned;
}

/* Where the rth vector goes among the results. */
static int64_t place_of(const struct ritz_problem *problem, const double *matrix, int64_t rank,
                        int64_t r)
{
    int64_t step = problem->width + 1;
    int64_t place = smaller(r, problem->locked);
    for (int64_t other = problem->locked; other < rank && r >= problem->locked; other++)
        place += other < r ? matrix[other * step] <= matrix[r * step]
                           : matrix[other * step] < matrix[r * step];
    return place;
}

int64_t rayleigh_ritz(const struct ritz_problem *problem)
{
    int64_t width = problem->width;
    int64_t area = width * width;
    double *basis = problem->scratch;
    double *matrix = problem->scratch + area;
    double *image = problem->rotation; /* until it is needed */
    int64_t rank = orthonormalise(problem, basis, image);
    for (int64_t r = 0; r < rank; r++) {
        multiply(image, problem->grams + GRAM_MIXED * area, basis + r * width, width);
        for (int64_t c = 0; c <= r; c++)
            matrix[r * width + c] = matrix[c * width + r] = dot(basis + c * width, image, width);
    }
    for (int k = 0; k < MOST_SWEEPS && sweep(problem, matrix, basis, rank); k++)
        continue;

    memset(problem->values, 0, (size_t)width * sizeof(double));
    memset(problem->residuals, 0, (size_t)width * sizeof(double));
    for (int64_t r = 0; r < rank; r++) {
        int64_t place = place_of(problem, matrix, rank, r);
        double value = problem->values[place] = matrix[r * width + r];
        multiply(image, problem->grams + GRAM_IMAGES * area, basis + r * width, width);
        problem->residuals[place] =
            sqrt(fabs(dot(basis + r * width, image, width) - value * value));
    }
    memset(problem->rotation, 0, (size_t)area * sizeof(double));
    for (int64_t r = 0; r < rank; r++) {
        int64_t place = place_of(problem, matrix, rank, r);
        for (int64_t c = 0; c < width; c++)
            problem->rotation[c * width + place] = basis[r * width + c];
    }
    return rank;
}
