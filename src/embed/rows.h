/* A table as kernels read it row by row. See common/embed/table.h. */
#ifndef EMBED_ROWS_H
#define EMBED_ROWS_H

#include "common/embed/table.h"
#include "embed/stages.h"

static inline int64_t mean_length(const struct rows *rows)
{
    return rows->slots / larger(1, rows->height);
}

/* With its addresses on the job's side. If the job has failed, it has no rows. */
struct rows rows_of_table(struct job *job, const struct matrix *table);

/* Numbers anew, in order, the columns that either has, if many of the others would take up room.
 * The second may be NULL. */
void drop_unused_columns(struct job *job, struct matrix *table, struct matrix *queries);

/* How many strips of columns keep the job's side busy, for a step that passes over all the rows. */
int64_t strips_for(const struct job *job, const struct rows *rows);

/* The arrays of a `struct moments`. */
struct column_moments {
    struct buffer *means;
    struct buffer *weights;
    struct buffer *counts;
};

struct column_moments measure_columns(struct job *job, const struct rows *table);
struct moments moments_to_write(struct job *job, struct column_moments buffers);

#endif
