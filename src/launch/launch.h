/* Running a step of a template on matrices, on the job's side, by whichever tier is at hand. */
#ifndef LAUNCH_LAUNCH_H
#define LAUNCH_LAUNCH_H

#include "common/operands.h"
#include "jit/spec.h"
#include "launch/shape.h"
#include "runtime/job.h"

enum { WARP = 32 }; /* threads of a GPU that run in step */

/* A kernel may write only buffers that are new, or that went through job_write. */
struct kernel {
    const struct matrix *a; /* any may be NULL */
    const struct matrix *b;
    const struct matrix *c;
    const struct mask *mask;

    const struct chain *chain; /* for fusion/chain.c */

    /* With none of these three, the kernel is compiled without types and moves values as bytes. */
    struct turned_op op;
    const struct monoid *add;
    bool casts;

    /* The rest may be left 0. */
    bool is_in_place;    /* it writes over its inputs, so it must not be interrupted half way */
    bool fixes_layouts;  /* however little the work, since it will be repeated */
    bool needs_types;    /* GPU: the step has no generic form */
    bool is_cooperative; /* GPU: all its blocks run at once, so they may wait for each other */

    /* GPU: it may begin before the kernel launched before it has ended. A thread that needs that
     * one's results calls await_kernel_before(). At least one must, so that they end in order. */
    bool starts_early;

    int constants[JIT_CONSTANTS]; /* GB_CONSTANT(name); the template's header has the names */
    int64_t work;                 /* for the choice of threads and tier; by default, the items */
    int64_t slice_length; /* items in a slice; a multiple of 32 for a step that uses marks */
    int workers;          /* CPU: at most this many threads, for a step with scratch for each */
    int team;             /* GPU: GB_TEAM */
    int batch;            /* GPU: GB_BATCH */
    int block_threads;    /* GPU: for a GB_BLOCK_KERNEL */
    size_t shared_bytes;  /* GPU */
};

/* The lanes of a GPU team for lists of a length: a power of two, at most a warp. A CPU has one. */
static inline int device_team_for(int64_t length)
{
    return (int)power_of_two_above(smaller(WARP, larger(1, length)));
}

static inline int team_for(const struct job *job, int64_t length)
{
    return job->side == HOST ? 1 : device_team_for(length);
}

/* The slice length that a launch over `count` items has by default. */
int64_t default_slice_length(enum side side, int64_t count);

/* Runs the step over items 0 .. count - 1. */
void launch(struct job *job, const struct step *step, const struct kernel *kernel, int64_t count,
            const void *arguments, size_t bytes);

#define LAUNCH(job, step, kernel, count, arguments) \
    launch(job, &(step), kernel, count, &(arguments), sizeof(arguments))
#define LAUNCH_PLAIN(job, step, kernel, count) \
    launch(job, &(step), kernel, count, &(struct no_arguments){0}, sizeof(struct no_arguments))

/* For a step on the GPU that is about to be launched: has it compiled beside the steps before it.
 */
void launch_prepare(struct job *job, const struct step *step, const struct kernel *kernel);

/* For a step that only makes a call faster. If it is not compiled, that is begun. */
bool launch_is_ready(struct job *job, const struct step *step, const struct kernel *kernel);

uint32_t matrix_layout(const struct matrix *a, enum side side);

/* view.c */

/* Brings the matrix to the job's side. */
struct view matrix_view(struct job *job, const struct matrix *a);

/* The host's addresses. The first is false if any of the matrix is on the device alone. */
bool view_at_home(struct view *view, const struct matrix *a);
struct view view_brought_home(struct job *job, const struct matrix *a);

/* matrix_view in place, which spares a launch the copy. NULL gives a view of nothing. */
void matrix_fill_view(struct job *job, struct view *view, const struct matrix *a);

#endif
