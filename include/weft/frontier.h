/* A search as one call: a frontier is multiplied by a matrix again and again, over any semiring,
 * until it is empty. On the GPU the whole loop stays on the device. */
#ifndef WEFT_FRONTIER_H
#define WEFT_FRONTIER_H

#include "GraphBLAS.h"

#ifdef __cplusplus
extern "C" {
#endif

/* All zeros, or NULL in its place, gives a masked loop that runs to its end. */
typedef struct {
    bool accumulates;   /* an offer may change a value that is already there */
    int64_t first_step; /* the steps are numbered from first_step + 1 */
    int64_t most_steps; /* 0 for no limit */

    /* For a loop that accumulates, by a monoid that picks one of its terms, as MIN does. Each is
     * NULL or of the monoid's type. A value v is within a bound b if v (+) b is v. */
    GrB_Scalar limit; /* a value that is not within it stays in the frontier, and makes no offers */
    GrB_Scalar stride; /* nor, for the moment, does one not within the best (x) some strides */
} weft_frontier_options;

/* In each step, the entries of `values` at the frontier's positions make offers, their product with
 * A. A masked loop stores the offers at positions that have no value yet, and those positions are
 * the next frontier. One that accumulates adds every offer to the value there, by the semiring's
 * monoid, and the next frontier is where that changed the value's bytes.
 *
 * `values` has the monoid's type. `steps` is NULL or of GrB_INT64, and gets the step's number
 * wherever a value is set. Only the pattern of `frontier` is read. It is left with `true` at the
 * positions that have yet to make their offers, so that another call can go on. The descriptor may
 * transpose A, as its second input. */
GrB_Info weft_frontier_loop(GrB_Vector values, GrB_Vector steps, GrB_Vector frontier,
                            GrB_Semiring semiring, GrB_Matrix A,
                            const weft_frontier_options *options, GrB_Descriptor desc);

#ifdef __cplusplus
}
#endif

#endif
