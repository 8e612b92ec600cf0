/* A table as the host reads it, row by row: a sparse one, whose absent entries are zeros, or a full
 * one. A sparse table stays on the host, and the GPU sees only bands of it. */
#ifndef EMBED_ROWS_H
#define EMBED_ROWS_H

#include "embed/stages.h"

struct rows {
    int64_t height;
    int64_t width;
    const int64_t *starts; /* NULL if it is full */
    const void *columns;
    bool wide;
    struct real_array values;
};

static inline int64_t first_of_row(const struct rows *rows, int64_t i)
{
    return rows->starts ? rows->starts[i] : i * rows->width;
}

/* Of slot p, which is in row i. */
static inline int64_t column_of(const struct rows *rows, int64_t i, int64_t p)
{
    if (!rows->starts)
        return p - i * rows->width;
    return rows->wide ? ((const int64_t *)rows->columns)[p] : ((const uint32_t *)rows->columns)[p];
}

static inline int64_t mean_length(const struct rows *rows)
{
    return first_of_row(rows, rows->height) / larger(1, rows->height);
}

/* If the job has failed, it has no rows. */
struct rows rows_at_home(struct job *job, const struct matrix *table);

/* Numbers anew, in order, the columns that either has, if many of the others would take up room.
 * The second may be NULL. */
void drop_unused_columns(struct job *job, struct rows *table, struct rows *queries);

/* Calls a function for 0 .. count - 1 on the host's threads, whichever side the job runs on. */
void for_each_at_home(struct job *job, int64_t count, int64_t work_per_item,
                      void (*visit)(const void *context, int64_t item), const void *context);

/* Of each column, its zeros included. */
struct moments {
    double *means;
    double *weights; /* the inverse of its standard deviation, or 0 if it is constant */
    int64_t *counts; /* of its entries */
};

/* The caller makes room for them. */
void measure_columns(struct job *job, const struct rows *table, struct moments moments);

#endif
