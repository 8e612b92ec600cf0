/* Arrays on the device, with the transfers to or from them that are still to be made. Those of
 * several shipments are made together, on all the threads, while the GPU works on another. */
#ifndef OPS_STREAMING_SHIPMENT_H
#define OPS_STREAMING_SHIPMENT_H

#include "ops/streaming/streaming.h"

enum { MOST_SHIPMENTS = 4, SHIPMENT_TRANSFERS = 8 /* the arrays of two matrices */ };

struct shipment {
    struct job *owner; /* which streams */
    struct job job;    /* on the device, where it holds the arrays */
    struct transfer transfers[SHIPMENT_TRANSFERS];
    int count;
};

void shipment_begin(struct shipment *shipment, struct job *owner);

/* Both free its arrays, and forget its transfers. A failure becomes the owner's, unless the device
 * was full. After the second it can be used again. */
void shipment_end(struct shipment *shipment);
void shipment_clear(struct shipment *shipment);

static inline bool shipment_fits(const struct shipment *shipment)
{
    return job_ok(&shipment->job) && job_ok(shipment->owner);
}

/* A(rows, columns), in arrays that are filled when it is shipped. */
struct matrix shipment_load(struct shipment *shipment, const struct matrix *a, struct range rows,
                            struct range columns);

/* Holds a matrix that another job has made on the device. The second lets go of all else. */
void shipment_take(struct shipment *shipment, const struct matrix *a);
void shipment_keep_only(struct shipment *shipment, const struct matrix *a);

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
void shipment_unload(struct shipment *shipment, struct buffer *from, struct buffer *to,
                     struct items items);

/* Makes the transfers of those that fit. They have one owner, whose thread runs the errand. */
void ship_together(struct shipment *const *shipments, int count, struct errand errand);

#endif
