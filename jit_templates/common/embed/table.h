/* A table as a search by products and a sparse PCA read it, row by row: a sparse one, whose absent
 * entries are zeros, or a full one. Each sum over it has one order, so the two sides give the same
 * bits. */
#ifndef COMMON_EMBED_TABLE_H
#define COMMON_EMBED_TABLE_H

#include "common/embed/block.h"
#include "common/embed/products.h"

struct rows {
    int64_t height;
    int64_t width;
    int64_t slots;
    const int64_t *starts; /* NULL if it is full */
    const void *columns;
    bool wide;
    struct real_array values;
};

/* A value x of column c counts as (x unit - origins[c]) weights[c] - shifts[c]. Only the shifts
 * would fill in the zeros, so they are left to the rows' facts. Each array may be NULL. */
struct metric {
    enum key_form form;
    bool counts_columns; /* as Jaccard's and Hamming's do */
    bool centres_rows;   /* as correlation does */
    int64_t width;       /* with the columns that were dropped */
    double unit;
    const double *origins;
    const double *weights;
    const double *shifts;
    double shifts_sum;
    double shifts_square;
};

struct row_facts {
    double of[ROW_FACTS];
    int64_t length; /* its factors that are not 0 */
};

/* Rows with their facts. */
struct measured {
    struct metric metric;
    struct rows rows;
    struct row_facts *facts;
};

struct renumbering_arguments {
    struct rows rows;
    uint32_t *columns;
};

/* Of each column, its zeros included. */
struct moments {
    double *means;
    double *weights; /* the inverse of its standard deviation, or 0 if it is constant */
    int64_t *counts; /* of its entries */
};

struct moments_arguments {
    struct rows rows;
    int64_t strip_width;
    struct moments moments;
    double *units; /* scratch, for each column */
};

struct shift_arguments {
    struct moments moments; /* the means become the shifts */
    int64_t height;
    int64_t width;
    double unit;
    bool centres;
    bool standardizes;
    double *origins;
    double *totals; /* the sum of the shifts, and of their squares */
};

struct sparse_projection_arguments {
    struct metric metric;
    struct rows rows;
    struct projection_arguments dense;
    int64_t strips;
    int64_t strip_width;
};

/* Some rows of a table, on their way to being an operand of a product. */
struct band_arguments {
    struct measured table;
    const int32_t *asked; /* the rows that `place` counts along; NULL for the table's */
    struct band_facts place;
    int strips;
    int64_t strip_width;
    double *facts;
    int64_t *starts;
    uint32_t *columns;
    struct real_array values;
};

/* Whose lists a search has. */
struct list_owners {
    const int32_t *asked; /* the row of the queries for each; NULL if all have one */
    int64_t count;
    int length;
    bool in_table; /* the queries are the table, and no point finds itself */
};

struct point_arguments {
    struct list_owners lists;
    int32_t *points;
};

struct review_arguments {
    struct measured table;
    struct measured queries;
    struct list_owners lists;
    const int64_t *entries;
    int64_t *columns;   /* a row of the result for each query, as long as a list */
    double *distances;  /* likewise */
    double most_error;  /* of a key, as a share of its list's greatest */
    int64_t *exceeding; /* for each list, 1 if it has a larger error */
    double *cells;      /* CPU: a row of zeros for each worker */
};

struct asking_arguments {
    const int64_t *ranks; /* `exceeding`, scanned */
    int32_t *asked;
};

extern const struct step rank_columns, measure_strips, find_shifts, find_facts;
extern const struct step project_sparse, project_sparse_back;
extern const struct step count_band, fill_band, list_points, review_candidates, list_asked;

#endif
