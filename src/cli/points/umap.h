/* The parts of weft umap. */
#ifndef CLI_POINTS_UMAP_H
#define CLI_POINTS_UMAP_H

#include "embedding.h"

/* What is to be embedded. */
struct points {
    /* The caller sets these. */
    const char *source; /* NULL if there are only neighbours */
    bool transposes;
    const char *model_path; /* or NULL */
    weft_umap_model *model;

    GrB_Matrix X;
    struct input_rows rows;
    struct names row_names;
    struct names column_names;

    /* If it is a table. */
    struct dataset data;
    int labels[2]; /* the columns that colour and that supervise, or -1 */
};

/* umap_table.c */

/* The columns that are named, if they are not NULL, become `labels` and are not embedded. */
enum status read_table_points(struct points *points, const char *const label_names[2]);

/* umap_matrix.c */

/* Leaves X as NULL if the source is to be read as a table. */
enum status read_matrix_points(struct points *points);

/* Exchanges the rows and the columns, with their names. */
enum status transpose_points(struct points *points);

/* Distances between the points. With no source, they also give the rows and their names. A row is
 * cut to its nearest `most` if `cuts`, or if most pairs have a distance. */
enum status read_neighbors(GrB_Matrix *D, struct points *points, const char *path, int most,
                           bool cuts);

/* umap_groups.c */

/* A vector with the labels of the embedded rows. An empty text, or NA, is no label. */
enum status make_target(GrB_Vector *target, const struct labels *labels, struct input_rows rows,
                        GrB_Index count);

/* Whether the labels are texts or whole numbers. */
bool are_classes(const struct labels *labels, GrB_Index count);

/* Numbers the communities from the largest down, as a label for each of the input's rows, and
 * reports them. */
enum status label_communities(struct labels *labels, GrB_Vector communities,
                              const weft_leiden_report *found, struct input_rows rows);

#endif
