/* The rows of a general product that one warp of the GPU can sum. See
 * jit_templates/cuda/multiply/row_warp.cu. */
#ifndef OPS_MULTIPLY_SHORT_ROWS_H
#define OPS_MULTIPLY_SHORT_ROWS_H

#include "common/multiply/rows.h"
#include "launch/launch.h"

/* After the survey: sums them, gives C their lengths, and puts them in their bin. */
void stage_short_rows(struct job *job, struct kernel kernel, struct rows_arguments *k);

/* Once C has its entries. `bin` has their start and end in the queue. */
void place_short_rows(struct job *job, const struct kernel *kernel, struct rows_arguments k,
                      const int64_t bin[2]);

#endif
