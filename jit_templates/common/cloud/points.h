/* What every template on points includes: their type and dimension, and the reading of batches and
 * trees. */
#ifndef COMMON_CLOUD_POINTS_H
#define COMMON_CLOUD_POINTS_H

#include "common/cloud/cloud.h"
#include "common/kernel.h"

#include "common/cloud/extent.h"

#ifdef GB_GENERIC_FP64
#undef GB_PUBLISH
#define GB_PUBLISH(name) const struct step name##_fp64 = {GB_TEMPLATE, #name, weft_##name};
#endif

/* The preprocessor knows no enumerations, so it reads CLOUD_FLAGS by its number. Reals that are not
 * negative are ordered as their bits are. */
#if defined(GB_GENERIC_FP64) || (defined(GB_CONSTANT_1) && GB_CONSTANT_1 & CLOUD_FP64)
#define REAL_BYTES 8
typedef double real;
typedef int64_t real_bits;
#define REAL_MAX 0x1.fffffffffffffp1023
#define REAL_MIN 0x1p-1022
#define REAL_EPSILON 0x1p-52
#else
#define REAL_BYTES 4
typedef float real;
typedef int32_t real_bits;
#define REAL_MAX 0x1.fffffep127F
#define REAL_MIN 0x1p-126F
#define REAL_EPSILON 0x1p-23F
#endif

#ifndef GB_CUDA
#include <math.h>
#endif
#define FAR ((real)INFINITY)
#define MOST_BITS ((real_bits)(~(uint64_t)0 >> (65 - 8 * REAL_BYTES)))

#define BOXED_AXES GB_CONSTANT(CLOUD_BOXED_AXES)
#define HAS_BOXES (BOXED_AXES != 0)
#define AXES(batch) (HAS_BOXES ? BOXED_AXES : (batch).dimension)
#define IS_MANHATTAN ((GB_CONSTANT(CLOUD_FLAGS) & CLOUD_MANHATTAN) != 0)

enum { WIDTH_BITS = GB_LANES > 1 ? DEVICE_WIDTH_BITS : HOST_WIDTH_BITS, WIDTH = 1 << WIDTH_BITS };

GB_INLINE real_bits bits_of(real value)
{
    real_bits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

GB_INLINE real real_of(real_bits bits)
{
    real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

GB_INLINE real magnitude(real value)
{
#if REAL_BYTES == 8
    return fabs(value);
#else
    return fabsf(value);
#endif
}

GB_INLINE bool is_number(real value)
{
    return value <= FAR;
}

/* What one axis adds to a distance. */
GB_INLINE real term_of(GB_UNUSED const struct operands *on, real difference)
{
    return IS_MANHATTAN ? magnitude(difference) : difference * difference;
}

/* A cloud's rows, less its padding. They are also the positions that hold its finite points. */
GB_INLINE struct span cloud_span(const struct batch_view *batch, int64_t cloud)
{
    struct span span = {0, batch->size};
    if (batch->spans) {
        span.begin = batch->spans[2 * cloud];
        span.end = batch->spans[2 * cloud + 1];
    }
    return span;
}

/* The cloud of a row or a position. `guess` is tried first. */
GB_INLINE int64_t cloud_of(const struct batch_view *batch, int64_t row, int64_t guess)
{
    if (!batch->spans || (batch->spans[2 * guess] <= row && row < batch->spans[2 * guess + 1]))
        return guess;
    int64_t cloud = 0;
    for (int64_t end = batch->count; end - cloud > 1;) {
        int64_t middle = (cloud + end) / 2;
        if (batch->spans[2 * middle] <= row)
            cloud = middle;
        else
            end = middle;
    }
    return cloud;
}

GB_INLINE const real *point_at(GB_UNUSED const struct operands *on, const struct batch_view *batch,
                               int64_t row)
{
    return (const real *)batch->points + row * AXES(*batch);
}

GB_INLINE bool is_finite_point(const struct operands *on, const struct batch_view *batch,
                               int64_t row)
{
    const real *point = point_at(on, batch, row);
    bool finite = true;
    for (int64_t axis = 0; axis < AXES(*batch); axis++)
        finite &= magnitude(point[axis]) <= REAL_MAX;
    return finite;
}

/* Neither padding nor without a finite place. */
GB_INLINE bool is_usable(const struct operands *on, const struct batch_view *batch, int64_t cloud,
                         int64_t row)
{
    return row < cloud_span(batch, cloud).end && is_finite_point(on, batch, row);
}

/* The first coordinate at a position. The others follow at steps of WIDTH. */
GB_INLINE real *packed_at(const struct tree_view *tree, int64_t axes, int64_t position)
{
    return (real *)tree->leaves + (position >> WIDTH_BITS) * axes * WIDTH +
           (position & (WIDTH - 1));
}

/* Nodes are numbered from the root, as if every level but the last were full. */
GB_INLINE int32_t node_at(const struct tree_view *tree, int height, int32_t rank)
{
    uint32_t powers = GB_LANES > 1 ? 0x42108421U : 0x11111111U; /* of WIDTH, summed */
    return (int32_t)(powers & ((1U << WIDTH_BITS * (tree->levels - height)) - 1)) + rank;
}

GB_INLINE real *boxes_of(GB_UNUSED const struct operands *on, const struct tree_view *tree,
                         int32_t node)
{
    return (real *)tree->boxes + (int64_t)node * (2 * WIDTH * BOXED_AXES);
}

/* Positions first .. last, and never none. */
struct run {
    int32_t first;
    int32_t last;
};

GB_INLINE struct run run_of(struct span span)
{
    struct run run = {(int32_t)span.begin, (int32_t)span.end - 1};
    return run;
}

/* A bit for each child of a node, or point of a leaf, that overlaps the run. One of them must. */
GB_INLINE uint32_t children_in(struct run run, int height, int32_t rank)
{
    int32_t first = (run.first >> WIDTH_BITS * height) - rank * WIDTH;
    int32_t last = (run.last >> WIDTH_BITS * height) - rank * WIDTH;
    return ~0U << (first > 0 ? first : 0) & ~0U >> (31 - (last < WIDTH ? last : WIDTH - 1));
}

/* Which row of scratch a slice has to itself. */
GB_INLINE int64_t worker_of(struct slice slice)
{
    return GB_LANES > 1 ? slice.index : slice.worker;
}

#endif
