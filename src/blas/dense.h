/* A caller's dense arrays, which may have any strides and be on either side. */
#ifndef BLAS_DENSE_H
#define BLAS_DENSE_H

#include "blas/reading.h"
#include "blas/session.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "object/object.h"

#include "cpu/dialect.h"

#include "common/blas/numbers.h"

/* One of the four types, with the engine's operators on it. */
struct field {
    const struct type *type;
    unsigned traits;
    const struct op *times;
    const struct monoid *plus;
    const struct op *differs;   /* selects the values that are not a scalar */
    const struct op *conjugate; /* NULL if it is real */
};

/* By the letter in a routine's name: s, d, c or z. */
struct field field_named(char letter);

char letter_of(struct field field);

/* Fails unless a matrix of this field suits a routine of that letter. */
GrB_Info check_field(struct field field, char letter);

/* NULL gives an error that names `what`. */
GrB_Info number_given(struct number *number, struct field field, const void *value,
                      const char *what);

/* Alpha and beta as the engine's products take them. */
struct scaling scaling_by(struct field field, struct number alpha, struct number beta);

/* For a step of common/blas/blas.h. */
struct kernel blas_kernel(unsigned traits, int64_t work);

struct dense {
    struct field field;
    struct strided at;
    int64_t height;
    int64_t width;
    bool on_device;
};

/* Each checks a caller's array and finds its side. A negative increment starts at the far end. */
GrB_Info dense_vector(struct dense *dense, struct field field, const void *values, int64_t length,
                      int64_t increment, const char *what);

struct dense_layout {
    bool by_column;
    int64_t leading;
};

GrB_Info dense_matrix(struct dense *dense, struct field field, const void *values, int64_t height,
                      int64_t width, struct dense_layout layout, const char *what);

static inline size_t dense_bytes(const struct dense *dense)
{
    return bytes_for(saturating_product(dense->height, dense->width), dense->field.type->size);
}

/* Runs the body on the device if either array is there, and otherwise where it costs least. It
 * returns once the work has ended. */
GrB_Info run_beside(const struct dense *x, const struct dense *y, struct placement placement,
                    job_body *body, void *context);

static inline enum side side_of_either(const struct dense *x, const struct dense *y)
{
    return x->on_device || y->on_device ? DEVICE : HOST;
}

/* The transpose, on the same values. */
struct dense dense_turned(const struct dense *a);

/* dense_update as a call of its own, on arrays of either side. */
GrB_Info dense_assign(const struct dense *to, struct number alpha, const struct dense *from,
                      struct number beta, unsigned part);

/* Whether such a call may keep to the host, without asking what the device would cost. */
bool may_stay_home(const struct dense *x, const struct dense *y);

enum {
    STAGE_IN = 1,     /* the job reads it */
    STAGE_BY_ROWS = 2 /* with no gaps, as the engine wants it */
};

/* A caller's array as a job sees it. */
struct staged {
    struct dense given;
    struct dense crossing; /* on the host, with no gaps, if there is a bridge */
    struct dense moved;    /* on the job's side */
    struct dense usable;   /* and laid out as asked */
    struct buffer *bridge; /* the device's copy of a host array */
    struct matrix matrix;  /* the usable array, if it is by rows */
};

struct staged stage(struct job *job, const struct dense *given, int use);

/* Takes what the job wrote back to the caller's array. */
void unstage(struct job *job, const struct staged *staged);

/* Like `model`, on the job's side and with no gaps. */
struct dense dense_scratch(struct job *job, const struct dense *model, bool by_column);

/* to = alpha from + beta to, both on the job's side. With no `from`, it only scales. `part` is a
 * reading of `to`, and may have `from` conjugated. */
void dense_update(struct job *job, const struct dense *to, struct number alpha,
                  const struct dense *from, struct number beta, unsigned part);
void dense_copy(struct job *job, const struct dense *to, const struct dense *from);

/* level1.c */

/* A sparse vector x, and the dense one that its indices point into. */
struct indexed {
    struct field field;
    int64_t count;
    const void *x;
    const int32_t *indices;
    const void *y;
    int64_t increment;
    int64_t base;
};

GrB_Info indexed_update(const struct indexed *vectors, enum indexed_action action,
                        struct number alpha);
GrB_Info indexed_dot(void *result, const struct indexed *vectors, bool conjugated);

/* A dot product in two steps, so that a caller can have its memory before it changes anything. */
struct dot {
    int64_t count;
    int64_t slice_length;
    int64_t slices;
    struct buffer *sums;
    struct number *fetched;
};

struct dot dot_begin(struct job *job, int64_t count);

/* The vectors are on the job's side, and `result` on either. */
void dot_finish(struct job *job, const struct dot *dot, struct indexed_arguments k,
                const struct dense *result);

#endif
