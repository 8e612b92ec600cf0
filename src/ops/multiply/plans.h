/* Plans: what is worked out about a matrix that is multiplied often, to make its products faster.
 * None changes a bit of a result.
 *
 * A plan is held by the arrays that it was made of, so matrices that share them share it. It goes
 * when they change or the GPU is short of memory, and is then earned and made again. */
#ifndef OPS_MULTIPLY_PLANS_H
#define OPS_MULTIPLY_PLANS_H

#include "launch/launch.h"
#include "matrix/matrix.h"

enum { PLAN_PARTS = 4 };

struct plan {
    struct buffer *parts[PLAN_PARTS];
};

enum plan_source { OF_COLUMNS, OF_PATTERN, OF_PATTERN_AND_VALUES };

struct plan_kind {
    enum derived place;
    int uses; /* products that together repay its making */

    /* In a job of its own, whose failure is harmless. It leaves no parts if A does not suit it. */
    void (*make)(struct job *job, struct plan *plan, const struct kernel *kernel);
    enum plan_source source;

    /* If given, the plan is neither made nor used until this is compiled for the kernel. */
    const struct step *step;
};

/* Counts a use of the kernel's sparse A, and makes the plan when it is due. False while there is
 * none. The parts last as long as the job. */
bool plan_find(struct job *job, struct plan *plan, const struct plan_kind *kind,
               const struct kernel *kernel);

#endif
