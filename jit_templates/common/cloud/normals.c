/* A neighbourhood's normal is the eigenvector of its covariance for the least eigenvalue (Hoppe et
 * al., 1992). Jacobi's rotations find it in doubles. They stay accurate on the flat and the thin
 * neighbourhoods where the closed form does not, and need only operations that round the same on
 * both back ends. */
#include "common/cloud/normals.h"

#include "common/cloud/points.h"

enum { MOST_SWEEPS = 12 }; /* each about doubles the digits, so four are usual */

#define SIDE (BOXED_AXES == 2 ? 2 : MOST_NORMAL_AXES)

struct square {
    double at[MOST_NORMAL_AXES][MOST_NORMAL_AXES];
};

/* Times their count. Offsets are from the first of them, so map coordinates lose no digits. */
GB_INLINE struct square covariance_of(const struct operands *on, const struct batch_view *cloud,
                                      struct span row)
{
    const real *origin = point_at(on, cloud, sparse_column(&on->a, row.begin));
    double sums[MOST_NORMAL_AXES] = {0};
    struct square products = {{{0}}};
    for (int64_t p = row.begin; p < row.end; p++) {
        const real *point = point_at(on, cloud, sparse_column(&on->a, p));
        double offsets[MOST_NORMAL_AXES];
        for (int a = 0; a < SIDE; a++) {
            offsets[a] = (double)point[a] - origin[a];
            sums[a] += offsets[a];
            for (int b = 0; b <= a; b++)
                products.at[a][b] += offsets[a] * offsets[b];
        }
    }
    for (int a = 0; a < SIDE; a++)
        for (int b = 0; b <= a; b++)
            products.at[b][a] = products.at[a][b] -=
                sums[a] * (sums[b] / (double)(row.end - row.begin));
    return products;
}

GB_INLINE void turn(double *x, double *y, double cosine, double sine)
{
    double was = *x;
    *x = cosine * was - sine * *y;
    *y = sine * was + cosine * *y;
}

/* Clears entry (a, b) of a matrix whose trace is 1, and turns rows a and b of the vectors with it.
 * False if it was negligible already. */
GB_INLINE bool rotate(struct square *matrix, struct square *vectors, int a, int b)
{
    double off = matrix->at[a][b];
    if (fabs(off) < 0x1p-60)
        return false;
    double half = (matrix->at[b][b] - matrix->at[a][a]) / 2;
    double length = sqrt(half * half + off * off);
    double tangent = off / (half < 0 ? half - length : half + length);
    double cosine = 1 / sqrt(1 + tangent * tangent);
    matrix->at[a][a] -= tangent * off;
    matrix->at[b][b] += tangent * off;
    matrix->at[a][b] = matrix->at[b][a] = 0;
    int other = 3 - a - b;
    turn(&matrix->at[other][a], &matrix->at[other][b], cosine, tangent * cosine);
    matrix->at[a][other] = matrix->at[other][a];
    matrix->at[b][other] = matrix->at[other][b];
    for (int c = 0; c < MOST_NORMAL_AXES; c++)
        turn(&vectors->at[a][c], &vectors->at[b][c], cosine, tangent * cosine);
    return true;
}

/* Returns the least eigenvalue as a share of the trace, or NaN if that is 0 or not finite. */
GB_INLINE double least_eigenvector(GB_UNUSED const struct operands *on, struct square matrix,
                                   double vector[MOST_NORMAL_AXES])
{
    double trace = matrix.at[0][0] + matrix.at[1][1] + matrix.at[2][2];
    if (!(trace > 0 && trace < (double)FAR))
        return (double)NAN;
    for (int a = 0; a < SIDE; a++)
        for (int b = 0; b < SIDE; b++)
            matrix.at[a][b] /= trace;
    struct square vectors = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    bool changed = true;
    for (int sweep = 0; sweep < MOST_SWEEPS && changed; sweep++) {
        changed = rotate(&matrix, &vectors, 0, 1);
        changed |= rotate(&matrix, &vectors, 0, 2);
        changed |= rotate(&matrix, &vectors, 1, 2);
    }
    double least = (double)FAR;
    for (int a = 0; a < SIDE; a++) {
        for (int c = 0; c < SIDE; c++)
            vector[c] = matrix.at[a][a] <= least ? vectors.at[a][c] : vector[c];
        least = matrix.at[a][a] <= least ? matrix.at[a][a] : least;
    }
    return least > 0 ? least : 0;
}

/* Negative if the normal of query i must be reversed. */
GB_INLINE double facing(GB_UNUSED const struct operands *on, const struct normal_arguments *k,
                        int64_t i, const double normal[MOST_NORMAL_AXES])
{
    double largest = 0;
    double towards = 0;
    for (int a = 0; a < SIDE; a++) {
        largest = fabs(normal[a]) > fabs(largest) ? normal[a] : largest;
        if (k->queries)
            towards += normal[a] * (k->viewpoint[a] - ((const real *)k->queries)[i * SIDE + a]);
    }
    return towards < 0 || towards > 0 ? towards : largest;
}

/* Over the rows of A, which are neighbourhoods. */
GB_KERNEL(fit_planes, struct normal_arguments)
{
    GB_EACH(i) {
        struct span row = stored_row(&on->a, i);
        double normal[MOST_NORMAL_AXES] = {(double)NAN, (double)NAN, (double)NAN};
        double curvature = (double)NAN;
        if (row.end - row.begin >= SIDE)
            curvature = least_eigenvector(on, covariance_of(on, &k->cloud, row), normal);
        bool reverses = facing(on, k, i, normal) < 0;
        for (int a = 0; a < SIDE; a++)
            ((real *)k->normals)[i * SIDE + a] = (real)(reverses ? 0 - normal[a] : normal[a]);
        ((real *)k->curvatures)[i] = (real)curvature;
    }
}
