/* Exact operators on point clouds; docs/clouds.md has examples.
 *
 * A distance is the sum of the coordinates' squared differences, taken from the first coordinate to
 * the last in the points' own type, with no fused multiply-add. Ties go to the lowest index. So
 * every back end gives the same result. A point with a coordinate that is not finite is never
 * picked and finds nothing, but keeps its place in the numbering.
 *
 * Results are new objects, which the caller frees. Options may be NULL. Zero in a field is its
 * default, but for those of interpolation. When a call fails, weft_last_error says why. */
#ifndef WEFT_CLOUD_H
#define WEFT_CLOUD_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One cloud, as in (weft_cloud){points}, or a batch with either `offsets` or `lengths`. A point's
 * index is its row in `points`. */
typedef struct {
    GrB_Matrix points;        /* n x d with every entry, GrB_FP32 or GrB_FP64; n is below 2^31 */
    GrB_Index count;          /* the clouds of a batch */
    const GrB_Index *offsets; /* count + 1, from 0 to n: where each cloud starts */
    const GrB_Index *lengths; /* count: cloud c is the first lengths[c] of its n / count rows */
} weft_cloud;

/* An n x d matrix around an array of points, with no copy. The array is only lent: keep it as it is
 * until the matrix is freed. The second follows the rules of weft_matrix_from_dense. */
GrB_Info weft_cloud_wrap(GrB_Matrix *points, GrB_Type type, const void *array, GrB_Index n,
                         GrB_Index d);
GrB_Info weft_cloud_wrap_device(GrB_Matrix *points, GrB_Type type, const void *array, GrB_Index n,
                                GrB_Index d, void *stream);

/* Sampling */

typedef struct {
    const GrB_Index *counts; /* for each cloud, its own number of samples, at most k */
    const GrB_Index *starts; /* for each cloud, its first sample, counted within the cloud */
    bool random_start; /* without `starts`: one drawn by the seed, not the first finite point */
    uint64_t seed;
    bool local_indices; /* count the results from the start of their own cloud */
} weft_sample_options;

/* Farthest point sampling. `indices` is GrB_INT64 with a row of k for each cloud, in the order
 * picked. No point comes twice, and a row that runs out of points ends in -1. */
GrB_Info weft_cloud_sample(GrB_Matrix *indices, const weft_cloud *cloud, GrB_Index k,
                           const weft_sample_options *options);

typedef struct {
    GrB_Matrix centroids; /* a row for each voxel that holds a point, by cloud and then by cell */
    GrB_Matrix members;   /* GrB_BOOL, voxels x n: a neighbourhood matrix, for pooling features */
} weft_voxels;

/* Downsampling on the grid whose cell for x is floor(x / size). `offsets` may be NULL; otherwise it
 * gets the centroids' offsets as a batch, one more than there are clouds. */
GrB_Info weft_cloud_voxels(weft_voxels *voxels, GrB_Index *offsets, const weft_cloud *cloud,
                           double size);
GrB_Info weft_voxels_free(weft_voxels *voxels);

/* Neighbours */

typedef enum {
    WEFT_SQUARED_EUCLIDEAN,
    WEFT_MANHATTAN /* the sum of absolute differences; neither it nor a radius is squared */
} weft_metric;

/* Which of a ball's c candidates stay when there are more than the cap. */
typedef enum {
    WEFT_KEEP_NEAREST,
    WEFT_KEEP_FIRST,  /* the lowest indices */
    WEFT_KEEP_SPREAD, /* by distance, those of rank floor(i c / cap) */
    WEFT_KEEP_RANDOM  /* drawn by the seed */
} weft_keep;

typedef struct {
    weft_metric metric;
    bool exclude_self; /* query i never finds point i; the queries must be the cloud itself */

    bool padded;           /* give `indices` and `distances`, not `matrix` */
    const double *padding; /* the distance where there is no neighbour; by default 1e10 */
    bool local_indices;    /* count `indices` from the start of their own cloud */

    /* Of a ball query. */
    double min_radius;
    const double *tolerance; /* a point this near coincides with the query; by default 0 */
    GrB_Index cap;           /* the most neighbours of a query; 0 for no limit */
    weft_keep keep;
    uint64_t seed;
} weft_search_options;

/* Distances have the points' type. Padded rows are k or `cap` wide, or else as wide as the longest,
 * and run from the nearest neighbour to the farthest; under WEFT_KEEP_FIRST they run by index. */
typedef struct {
    GrB_Matrix matrix;    /* sparse, queries x points: the distance to each neighbour */
    GrB_Matrix indices;   /* GrB_INT64 with every entry, padded with -1 */
    GrB_Matrix distances; /* the same shape */
} weft_neighbors;

/* In both, a query searches its own cloud of the batch, and NULL queries are the cloud itself. */

/* The k nearest points to each query, or all of them if there are fewer. */
GrB_Info weft_cloud_knn(weft_neighbors *neighbors, const weft_cloud *cloud,
                        const weft_cloud *queries, GrB_Index k, const weft_search_options *options);

/* The points with min_radius^2 <= distance < radius^2, and those with distance <= tolerance. Each
 * bound is first rounded to the points' type. A negative tolerance admits nothing. */
GrB_Info weft_cloud_ball_query(weft_neighbors *neighbors, const weft_cloud *cloud,
                               const weft_cloud *queries, double radius,
                               const weft_search_options *options);

GrB_Info weft_neighbors_free(weft_neighbors *neighbors);

/* Using neighbourhoods. N is a neighbourhood matrix, and `features` has a full row, GrB_FP32 or
 * GrB_FP64, for each point. */

/* A row of features for each of `indices`, read row by row, and a row of `padding` for -1. With NAN
 * as the padding, the gathered samples of a batch are a batch of queries. */
GrB_Info weft_cloud_gather(GrB_Matrix *gathered, GrB_Matrix indices, GrB_Matrix features,
                           double padding);

/* The same for a padded batch, whose clouds have equal shares of the rows of both matrices. Each
 * cloud's indices count from its own first row of features. */
GrB_Info weft_cloud_gather_local(GrB_Matrix *gathered, GrB_Matrix indices, GrB_Matrix features,
                                 GrB_Index clouds, double padding);

typedef enum { WEFT_COMBINE_SUM, WEFT_COMBINE_MAX, WEFT_COMBINE_MIN } weft_combination;

/* For each row of `indices`, the sum, maximum or minimum of the features that it would gather, or 0
 * if it has only -1. Each is first multiplied by its place in `weights`, which has the features'
 * type, or is NULL. `winners` gets the GrB_INT64 row of features that gave each maximum or minimum,
 * or -1; it is NULL for a sum. `clouds` is 1, or else as above; winners count from the batch's
 * first row. */
GrB_Info weft_cloud_combine(GrB_Matrix *combined, GrB_Matrix *winners, GrB_Matrix indices,
                            GrB_Matrix weights, GrB_Matrix features, GrB_Index clouds,
                            weft_combination combination);

/* A row of features for each entry of N, read row by row. */
GrB_Info weft_cloud_group(GrB_Matrix *grouped, GrB_Matrix N, GrB_Matrix features);

typedef enum { WEFT_POOL_MAX, WEFT_POOL_MEAN } weft_pooling;

/* In these three, a query with no neighbours gets a row with no entries, and a NaN among its
 * neighbours' features gives NaN. */
GrB_Info weft_cloud_pool(GrB_Matrix *pooled, GrB_Matrix N, GrB_Matrix features,
                         weft_pooling pooling);

typedef struct {
    bool minimum;  /* find the least, not the greatest */
    bool weighted; /* of N(i, j) times the features of point j */

    /* Give the winner's place among N's entries, read row by row, and not its point. Both results
     * then have every entry: a query with no neighbours gets 0, and the place -1. */
    bool by_place;
} weft_argmax_options;

/* Max pooling, and for each of its entries the point that gave it, as GrB_INT64: the lowest of
 * those that tie, or the lowest with a NaN. That is where the entry's gradient goes. */
GrB_Info weft_cloud_pool_argmax(GrB_Matrix *pooled, GrB_Matrix *argmax, GrB_Matrix N,
                                GrB_Matrix features, const weft_argmax_options *options);

typedef struct {
    double power;       /* by default 1: with squared distances, the inverse square law */
    double epsilon;     /* by default 0 */
    bool from_defaults; /* tells a power of 0 from one that was left out */
} weft_interpolate_options;

#define WEFT_INTERPOLATE_DEFAULTS \
    {                             \
        1, 0, true                \
    }

/* The mean of the neighbours' features, with the weights max(N(i, j), epsilon)^-power. Neighbours
 * whose weight is infinite share the whole equally. */
GrB_Info weft_cloud_interpolate(GrB_Matrix *interpolated, GrB_Matrix N, GrB_Matrix features,
                                const weft_interpolate_options *options);

typedef struct {
    /* d coordinates that each normal faces from its query. Without them, a normal's largest
     * component is positive. */
    const double *viewpoint;
    GrB_Matrix queries; /* where N's rows are, for a viewpoint; by default, at the points */
} weft_normal_options;

/* For each row of N, the unit normal of the plane or line that best fits its points, which have 3
 * or 2 coordinates. `curvature` may be NULL; it gets the share of their variance that lies along
 * the normal. Both have every entry and the points' type. A row gets NaN if it has fewer points
 * than they have coordinates, if they all coincide, or if one is not finite. */
GrB_Info weft_cloud_normals(GrB_Matrix *normals, GrB_Vector *curvature, GrB_Matrix N,
                            GrB_Matrix points, const weft_normal_options *options);

/* Clustering */

typedef struct {
    GrB_Index min_size;
    GrB_Index max_size; /* 0 for no limit */
} weft_cluster_options;

/* Joins points that are nearer than `radius`. `labels` is GrB_INT64 with every entry: clusters are
 * numbered from 0 in the order of their first points, and -1 marks a point that is not finite, is
 * padding, or whose cluster has the wrong size. `count` may be NULL. */
GrB_Info weft_cloud_cluster(GrB_Vector *labels, GrB_Index *count, const weft_cloud *cloud,
                            double radius, const weft_cluster_options *options);

/* DBSCAN, with scikit-learn's labels. A core point has `min_points` or more at a distance of at
 * most `radius`, itself included. Core points within that radius are joined, clusters are numbered
 * in the order of their first core points, and any other point takes the first cluster that has a
 * core point so near, or else -1. `core` is GrB_BOOL with every entry. It and `count` may be NULL.
 */
GrB_Info weft_cloud_dbscan(GrB_Vector *labels, GrB_Vector *core, GrB_Index *count,
                           const weft_cloud *cloud, double radius, GrB_Index min_points,
                           const weft_cluster_options *options);

#ifdef __cplusplus
}
#endif

#endif
