/* What the operators on points share: checked batches, their trees, and new objects for results. */
#ifndef CLOUD_CLOUD_H
#define CLOUD_CLOUD_H

#include "api/objects.h"
#include "common/cloud/cloud.h"
#include "launch/launch.h"
#include "matrix/matrix.h"
#include "weft/cloud.h"

/* The step of this name for a type. */
#define STEP_FOR(type, name) (*((type)->code == TYPE_FP64 ? &name##_fp64 : &(name)))

/* A weft_cloud that has been checked. */
struct cloud {
    struct object *object;
    const void *host_rows; /* in its place, for a band of a cloud */
    const struct type *type;
    int64_t size; /* rows, with any padding */
    int64_t dimension;
    int64_t count;
    int64_t longest;
    const GrB_Index *offsets;
    const GrB_Index *lengths;
};

/* batch.c */

/* Each finishes a matrix, which must have every entry. `what` is its name, for the message. */
GrB_Info check_full(struct object *object, const char *what);
GrB_Info check_reals(struct object *object, const char *what);
GrB_Info check_cloud(struct cloud *cloud, const weft_cloud *given, const char *what);

/* A neighbourhood matrix, and reals with a row for each of its columns. */
GrB_Info check_neighborhoods(struct object *N, struct object *rows, const char *what);

int64_t cloud_start(const struct cloud *cloud, int64_t which);
int64_t cloud_length(const struct cloud *cloud, int64_t which);

static inline bool cloud_has_boxes(const struct cloud *cloud)
{
    return cloud->dimension <= MOST_BOXED_AXES;
}

/* The values of a matrix that has every entry, row by row on the job's side. */
const void *full_rows(struct job *job, struct object *object);
struct batch_view cloud_view(struct job *job, const struct cloud *cloud);

/* With the constant for a type, and with that for the cloud's dimension too. */
struct kernel reals_kernel(const struct type *type, int64_t work);
struct kernel cloud_kernel(const struct cloud *cloud, int64_t work);

/* Sets the slices of a launch over `count` items, so that scratch of `length` for each worker stays
 * in proportion to the cloud. Returns how many workers there are. */
int64_t share_scratch(const struct job *job, struct kernel *kernel, int64_t count, int64_t length,
                      const struct cloud *cloud);

struct matrix new_full(struct job *job, const struct type *type, int64_t height, int64_t width);

/* Makes a shape that has its starts a sparse matrix, with room for columns of 32 bits. */
void allocate_rows(struct job *job, struct matrix *rows, int64_t entries);

/* A sparse matrix whose every entry is true, around columns of 32 bits. Its starts are not set. */
struct matrix true_rows(struct job *job, int64_t height, int64_t width, struct buffer *columns,
                        int64_t entries);

/* Makes an object, by rows, of each matrix: of all of them or of none. */
struct result {
    GrB_Matrix *place;
    const struct matrix *matrix;
};

void deliver_results(struct job *job, const struct result *results, size_t count);

/* tree.c */

static inline int width_bits(const struct job *job)
{
    return job->side == HOST ? HOST_WIDTH_BITS : DEVICE_WIDTH_BITS;
}

/* Room that starts on a cache line, as the CPU's widest loads like it. */
void *new_lines(struct job *job, int64_t count, size_t size);

int64_t tree_work(const struct cloud *cloud);

/* Only the leaves, and then the whole tree. With many dimensions its nodes have no boxes. */
struct tree_view build_leaves(struct job *job, const struct cloud *cloud, struct batch_view view);
struct tree_view build_tree(struct job *job, const struct cloud *cloud, struct batch_view view);

/* For an order of the rows that keeps each cloud's together, with those that are unusable last. */
struct tree_view build_tree_in_order(struct job *job, const struct cloud *cloud,
                                     struct batch_view view, const int32_t *order);

/* Fits the nodes of a tree to the points that its leaves hold. */
void bound_tree(struct job *job, const struct cloud *cloud, struct batch_view view,
                struct tree_view tree);

/* The places for points in all the leaves of a tree. */
static inline int64_t tree_positions(const struct cloud *cloud)
{
    return divide_up(cloud->size, PACKED_RUN) * PACKED_RUN;
}

/* The places for children in all the nodes of a tree. */
int64_t tree_places(const struct job *job, const struct cloud *cloud, int levels);

#endif
