/* Which rows of a triangular matrix can be solved at once. A row's level is one more than the
 * highest among the rows that it needs, so the rows of a level need nothing of each other. */
#ifndef BLAS_SCHEDULE_H
#define BLAS_SCHEDULE_H

#include "base/locks.h"
#include "matrix/matrix.h"

/* See jit_templates/cpu/blas/solve_rows.c. */
struct host_schedule {
    struct buffer *chains;
    struct buffer *tasks;
    int64_t task_count;
    int workers; /* that it can keep busy */
};

/* See jit_templates/cuda/blas/solve_levels.cu. */
struct device_schedule {
    struct matrix renumbered;
    struct buffer *order;
    struct buffer *tasks;
    int64_t task_count;
};

struct schedule {
    bool forward;
    int64_t depth; /* the rows' levels */
    struct host_schedule host;
    struct work_lock lock; /* over the device's, which is made on first use */
    struct device_schedule device;
};

/* T is sparse and has all its pivots. Each takes time in proportion to its entries. */
void schedule_for_host(struct job *job, struct schedule *schedule, const struct matrix *t,
                       bool forward);
void schedule_for_device(struct job *job, struct schedule *schedule, const struct matrix *t);

void schedule_free(struct schedule *schedule);

#endif
