/* Small tables and graphs for the embedding's tests, and plain ways to judge a result. */
#ifndef TESTS_EMBED_SAMPLES_H
#define TESTS_EMBED_SAMPLES_H

#include "support/support.h"

/* Any matrix, by rows, with NAN where it has no entry. */
struct sheet {
    int height;
    int width;
    float *cells;
};

static inline float *sheet_row(struct sheet sheet, int i)
{
    return sheet.cells + (size_t)i * (size_t)sheet.width;
}

struct sheet sheet_new(int height, int width);
void sheet_free(struct sheet sheet);

/* Point i is in group i % groups: a unit cube, 100 further along the first axis for each group. */
struct sheet grouped_points(int count, int width, int groups, uint64_t seed);

/* Mostly zeros. Row i counts draws from the columns of group i % groups, less a few from any. */
struct sheet grouped_counts(int count, int width, int groups, uint64_t seed);
GrB_Matrix sheet_without_zeros(struct sheet sheet);

void join_vertices(struct sheet graph, int i, int j, float strength);

/* The second frees the matrix. */
GrB_Matrix sheet_to_matrix(struct sheet sheet);
struct sheet sheet_from_matrix(GrB_Matrix A);

/* The defaults but for some assignments, as in UMAP_WITH(o.seed = 7, o.min_dist = 0). */
#define UMAP_WITH(...)                            \
    __extension__({                               \
        weft_umap_options o = WEFT_UMAP_DEFAULTS; \
        __VA_ARGS__;                              \
        o;                                        \
    })

typedef GrB_Info embedding_call(GrB_Matrix *, GrB_Matrix, const weft_umap_options *);

/* Ends the test unless the call succeeds, on this path's back end. */
struct sheet sheet_through(embedding_call *call, struct sheet input, weft_umap_options options);

struct sheet sheet_placed(const weft_umap_model *model, struct sheet points);

embedding_call stage_by_stage; /* weft_umap, by its four stages */
embedding_call start_of_table; /* weft_umap_start with no graph */

/* The stand-in is slow, so it gets few epochs unless the run is long. Otherwise, the default. */
int few_epochs(int on_stand_in);

bool sheets_match(struct sheet a, struct sheet b); /* to the bit */
bool sheet_is_finite(struct sheet sheet);

double row_distance(const float *x, const float *y, int width, weft_umap_metric metric);

/* The nearest row to a point, but for the row `except`. */
int nearest_row(struct sheet sheet, const float *point, int except);

/* As scikit-learn defines it, for 15 neighbours. */
double trustworthiness(struct sheet table, struct sheet embedding);

#endif
