/* Fitting 1 / (1 + a d^2b) to the curve that is 1 up to min_dist and then decays by `spread`: least
 * squares on umap-learn's 300 distances, by Gauss-Newton steps in log(a) and b. Distances are in
 * units of the spread, which leaves one shape for each ratio, and all of them converge. */
#include "embed/stages.h"

#include <math.h>

enum { DISTANCES = 300, MOST_STEPS = 100 };

struct fit {
    double log_a;
    double b;
};

static struct fit step_from(struct fit fit, double flat)
{
    double normal[3] = {0}; /* the symmetric 2 x 2 matrix */
    double gradient[2] = {0};
    for (int k = 1; k < DISTANCES; k++) {
        double distance = 3.0 * k / (DISTANCES - 1);
        double log_square = 2 * log(distance);
        double value = 1 / (1 + exp(fit.log_a + fit.b * log_square));
        double miss = (distance < flat ? 1 : exp(flat - distance)) - value;
        double by_a = value * (value - 1);
        double by_b = by_a * log_square;
        normal[0] += by_a * by_a;
        normal[1] += by_a * by_b;
        normal[2] += by_b * by_b;
        gradient[0] += by_a * miss;
        gradient[1] += by_b * miss;
    }
    double determinant = normal[0] * normal[2] - normal[1] * normal[1];
    return (struct fit){(normal[2] * gradient[0] - normal[1] * gradient[1]) / determinant,
                        (normal[0] * gradient[1] - normal[1] * gradient[0]) / determinant};
}

GrB_Info fit_curve(double *a, double *b, double min_dist, double spread)
{
    if (!(min_dist >= 0 && min_dist <= spread && spread > 0 && isfinite(spread)))
        return fail(GrB_INVALID_VALUE,
                    "min_dist is %g and spread is %g; spread must be positive, and min_dist from 0 "
                    "up to it",
                    min_dist, spread);
    double flat = min_dist / spread;
    struct fit fit = {0.6 - 2.5 * flat, 0.8 + flat};
    for (int k = 0; k < MOST_STEPS; k++) {
        struct fit step = step_from(fit, flat);
        fit.log_a += step.log_a;
        fit.b += step.b;
        if (fabs(step.log_a) + fabs(step.b) < 1e-9)
            break;
    }
    *a = exp(fit.log_a - 2 * fit.b * log(spread));
    *b = fit.b;
    return GrB_SUCCESS;
}
