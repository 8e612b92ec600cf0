/* Arrays on the device, with the transfers to or from them that are still to be made. Those of
 * several cargoes are made together, on all the threads, while the GPU works on another. */
#ifndef OPS_STREAMING_CARGO_H
#define OPS_STREAMING_CARGO_H

#include "ops/streaming/streaming.h"

enum { MOST_CARGOES = 4, CARGO_TRANSFERS = 8 /* the arrays of two matrices */ };

struct cargo {
    struct job *owner; /* which streams */
    struct job job;    /* on the device, where it holds the arrays */
    struct transfer transfers[CARGO_TRANSFERS];
    int count;
};

void cargo_begin(struct cargo *cargo, struct job *owner);

/* Both free its arrays, and forget its transfers. A failure becomes the owner's, unless the device
 * was full. After the second it can be used again. */
void cargo_end(struct cargo *cargo);
void cargo_clear(struct cargo *cargo);

static inline bool cargo_fits(const struct cargo *cargo)
{
    return job_ok(&cargo->job) && job_ok(cargo->owner);
}

/* A(rows, columns), in arrays that are filled when the cargo is shipped. */
struct matrix cargo_load(struct cargo *cargo, const struct matrix *a, struct range rows,
                         struct range columns);

/* Holds a matrix that another job has made on the device. The second lets go of all else. */
void cargo_take(struct cargo *cargo, const struct matrix *a);
void cargo_keep_only(struct cargo *cargo, const struct matrix *a);

/* Where items lie in an array: in rows of `width`, whose starts are `stride` apart. */
struct items {
    size_t size;
    int64_t first;
    int64_t height;
    int64_t width;
    int64_t stride;
    int64_t addend; /* for row starts, which count from another entry on the other side */
};

static inline struct items items_in_a_row(size_t size, int64_t first, int64_t count)
{
    return (struct items){size, first, 1, count, count, 0};
}

/* Adds the download of an array that it holds. The host's must not move until that is shipped. */
void cargo_unload(struct cargo *cargo, struct buffer *from, struct buffer *to, struct items items);

/* Makes the transfers of those that fit. They have one owner, whose thread runs the errand. */
void cargo_ship(struct cargo *const *cargoes, int count, struct errand errand);

#endif
