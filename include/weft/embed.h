/* UMAP and spectral embedding, whole or a stage at a time; docs/embedding.md has the method.
 *
 * A table X has a point in each row and any real built-in type, with any offset and in any unit. It
 * may be sparse: an absent entry is 0. An embedding Y is a full GrB_FP32 matrix with a row for each
 * point. Each call makes a new matrix, and on failure makes none: weft_last_error then says why.
 * One seed gives the same bits on every run and thread count of a back end. `options` may be NULL.
 */
#ifndef WEFT_EMBED_H
#define WEFT_EMBED_H

#include "weft/progress.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    WEFT_STAGE_NEIGHBORS,
    WEFT_STAGE_FUZZY_GRAPH,
    WEFT_STAGE_START,
    WEFT_STAGE_LAYOUT
} weft_embed_stage;

/* Called on the caller's thread as a stage goes from 0 to 1. If it returns false, the call stops
 * and returns WEFT_CANCELLED. It must not call the library. */
typedef bool weft_embed_progress(void *context, weft_embed_stage stage, double done);

typedef enum {
    WEFT_UMAP_EUCLIDEAN,
    WEFT_UMAP_COSINE,
    WEFT_UMAP_MANHATTAN,
    WEFT_UMAP_CORRELATION, /* the cosine distance, once each row has lost its mean */
    WEFT_UMAP_JACCARD,     /* of the sets of columns that are not 0 */
    WEFT_UMAP_HAMMING      /* the share of the columns that differ */
} weft_umap_metric;

typedef enum {
    WEFT_TARGET_CATEGORICAL, /* classes; a point with -1, NaN or no entry has none */
    WEFT_TARGET_CONTINUOUS   /* a number for each point: umap-learn's "l2" */
} weft_umap_target;

typedef enum {
    WEFT_KNN_AUTO, /* whichever is estimated to be faster */
    WEFT_KNN_EXACT,
    WEFT_KNN_DESCENT
} weft_knn_method;

typedef enum {
    WEFT_INIT_SPECTRAL,
    WEFT_INIT_RANDOM,
    WEFT_INIT_PCA /* needs a table */
} weft_init;

/* For n_epochs, a and b: worked out from the table or the other options. */
#define WEFT_UMAP_AUTO (-1)

/* Start from WEFT_UMAP_DEFAULTS, and then set fields; zero in a field means zero. The names and
 * defaults are umap-learn's. Each call reads the fields that bear on it. */
typedef struct {
    uint32_t signature; /* shows that it started from WEFT_UMAP_DEFAULTS */
    int n_components;   /* 2 */
    uint64_t seed;

    /* The neighbours. */
    bool standardize; /* false; first give each column a mean of 0 and a variance of 1 */
    int n_neighbors;  /* 15, the point itself included; fewer if there are fewer points */
    weft_umap_metric metric;
    weft_knn_method knn_method;
    GrB_Matrix knn; /* distances to use in place of a search, as from weft_umap_neighbors */

    /* The fuzzy graph. */
    double local_connectivity; /* 1 */
    double set_op_mix_ratio;   /* 1: from the fuzzy intersection at 0 to the union at 1 */

    /* The start. */
    weft_init init;
    GrB_Matrix start; /* an embedding to start from, in place of `init` */

    /* The layout. */
    int n_epochs;    /* auto: 500 up to 10,000 points, else 200 */
    double min_dist; /* 0.1 */
    double spread;   /* 1 */
    double a;        /* auto: fitted to min_dist and spread; give both or neither */
    double b;
    double learning_rate;      /* 1 */
    double repulsion_strength; /* 1 */
    int negative_sample_rate;  /* 5 */

    weft_embed_progress *progress;
    void *progress_context;

    /* Supervision of the fuzzy graph. */
    GrB_Vector target; /* draws together the points whose values are alike */
    weft_umap_target target_metric;
    double target_weight; /* 0.5: from trusting the table most, at 0, to the target, at 1 */
} weft_umap_options;

/* weft_umap_options options = WEFT_UMAP_DEFAULTS; */
/* clang-format off */
#define WEFT_UMAP_DEFAULTS {                                                \
    0x50414d55, 2, 0,                                                       \
    false, 15, WEFT_UMAP_EUCLIDEAN, WEFT_KNN_AUTO, NULL,                    \
    1, 1,                                                                   \
    WEFT_INIT_SPECTRAL, NULL,                                               \
    WEFT_UMAP_AUTO, 0.1, 1, WEFT_UMAP_AUTO, WEFT_UMAP_AUTO, 1, 1, 5,        \
    NULL, NULL,                                                             \
    NULL, WEFT_TARGET_CATEGORICAL, 0.5}
/* clang-format on */

/* The same, for a language that cannot read the macro. */
GrB_Info weft_umap_defaults(weft_umap_options *options);

/* All four stages. X needs at least 3 rows, and no NaN or infinity. It may be NULL if the options
 * have `knn`. */
GrB_Info weft_umap(GrB_Matrix *Y, GrB_Matrix X, const weft_umap_options *options);

/* The last two stages, on any square matrix taken as an undirected graph. Values are strengths,
 * and must be finite and not negative. Loops are ignored, and the stronger direction counts.
 * Strengths are rescaled so that each vertex has an edge of strength 1, as in a fuzzy graph. */
GrB_Info weft_umap_of_graph(GrB_Matrix *Y, GrB_Matrix A, const weft_umap_options *options);

/* D(i, j) is the distance from point i to j, for each of its n_neighbors - 1 nearest others. It is
 * GrB_FP32, or GrB_FP64 if the distances are too large or too small for that. */
GrB_Info weft_umap_neighbors(GrB_Matrix *D, GrB_Matrix X, const weft_umap_options *options);

/* The symmetric graph of strengths in (0, 1], from any square matrix of distances to neighbours.
 * Its rows may differ in length, and its diagonal is ignored. */
GrB_Info weft_umap_fuzzy_graph(GrB_Matrix *G, GrB_Matrix D, const weft_umap_options *options);

/* Where a layout of the graph G starts, in a box of side 10. Only WEFT_INIT_PCA needs X, and only
 * WEFT_INIT_SPECTRAL needs G, but X helps that to arrange G's components. Either may be NULL. */
GrB_Info weft_umap_start(GrB_Matrix *Y, GrB_Matrix G, GrB_Matrix X,
                         const weft_umap_options *options);

/* Lays out G, taken as an undirected graph but not rescaled, from the positions in `start`. */
GrB_Info weft_umap_layout(GrB_Matrix *Y, GrB_Matrix G, GrB_Matrix start,
                          const weft_umap_options *options);

/* The a and b for which 1 / (1 + a d^2b) best fits 1 up to min_dist, and a decay beyond it. */
GrB_Info weft_umap_curve(double *a, double *b, double min_dist, double spread);

/* Column c of Y is the unit eigenvector of the graph's normalised Laplacian for its (c + 2)th least
 * eigenvalue. If the graph is disconnected, each component is embedded by itself, and they are
 * scaled and laid out apart. A is taken as weft_umap_layout takes G. */
GrB_Info weft_spectral_embedding(GrB_Matrix *Y, GrB_Matrix A, const weft_umap_options *options);

/* A table, its embedding and the options that made it: what it takes to place new points. */
typedef struct weft_umap_model weft_umap_model;

/* The model shares the contents of X and Y, which may then be changed or freed. */
GrB_Info weft_umap_model_new(weft_umap_model **model, GrB_Matrix X, GrB_Matrix Y,
                             const weft_umap_options *options);
GrB_Info weft_umap_model_free(weft_umap_model **model);

/* Keeps a copy of a name for each of X's columns, by which a program can match those of new rows.
 * The second gives them, for as long as the model keeps them, or NULL if it has none. */
GrB_Info weft_umap_model_set_names(weft_umap_model *model, const char *const *names);
GrB_Info weft_umap_model_names(const char *const **names, int *count, const weft_umap_model *model);

/* New copies of the model's X and Y, and its options. X is GrB_FP32 or GrB_FP64, and has
 * the values that it was given. Any of the three may be NULL. */
GrB_Info weft_umap_model_contents(GrB_Matrix *X, GrB_Matrix *Y, weft_umap_options *options,
                                  const weft_umap_model *model);

/* Later releases read what this one writes. A damaged file gives GrB_INVALID_VALUE. */
GrB_Info weft_umap_model_save(const char *path, const weft_umap_model *model);
GrB_Info weft_umap_model_load(weft_umap_model **model, const char *path);

/* Places the rows of X among the model's points, which stay where they are. A point's place does
 * not depend on the other rows of X. `progress` may be NULL. */
GrB_Info weft_umap_transform(GrB_Matrix *Y, const weft_umap_model *model, GrB_Matrix X,
                             weft_embed_progress *progress, void *progress_context);

#ifdef __cplusplus
}
#endif

#endif
