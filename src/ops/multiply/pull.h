/* What SpMV and SpMM share. In both, each entry of a dense result gathers its own terms. */
#ifndef OPS_MULTIPLY_PULL_H
#define OPS_MULTIPLY_PULL_H

#include "ops/multiply/methods.h"
#include "ops/multiply/scaled.h"

enum { VECTOR_BYTES = 16 }; /* of a GPU's widest load */

/* A few dozen such products repay a kernel for their own width. */
enum { HOST_DENSE_EXACT_WORK = 1 << 24 };

/* pull.c */

struct row_census census_of(struct job *job, const struct matrix *a);
bool is_aligned(struct job *job, struct buffer *buffer);

/* The first has a row for each stored row of A. The second moves those to where A's are. */
struct matrix dense_result(struct job *job, const struct type *type, const struct matrix *a,
                           int64_t width, bool full);
struct matrix on_rows_of(struct job *job, const struct matrix *result, const struct matrix *a);

struct pull_arguments arguments_for(const struct product *product, int64_t share_length);

bool joins_carries(int64_t longest_row, int64_t share_length);

/* The second is for a kernel that is not told which rows carry, and finds them itself. */
void allocate_carries(const struct product *product, struct pull_arguments *k, int64_t width,
                      int64_t longest_row);
void allocate_unplanned_carries(const struct product *product, struct pull_arguments *k,
                                int64_t width, int64_t longest_row);
int64_t carry_groups(const struct pull_arguments *k);

/* The host's shares of A, with room for their carries. See jit_templates/common/multiply/shares.h.
 */
struct pull_arguments share_rows(const struct product *product, const struct matrix *a,
                                 int64_t share_length, int64_t width);

/* A's stored rows as all the rows of a matrix, which has only its starts. */
struct matrix starts_of(const struct matrix *a);

/* Fills in which of sparse A's stored rows have entries, and returns A with the starts of those
 * alone. Its list of rows, if it has one, is still indexed by all. */
struct matrix find_filled_rows(struct job *job, const struct matrix *a, struct pull_arguments *k);

/* spmv.c, spmv_tiles.c and spmm.c: the kernel has its A, B and C. */

void spmv_into(const struct product *product, struct kernel kernel);
void spmv_by_rows(const struct product *product, struct kernel kernel, int64_t first, int64_t end);
void spmv_by_tiles(const struct product *product, struct kernel kernel);
void spmv_band_by_tiles(const struct product *product, struct kernel kernel); /* by its cutting */
struct dense_cutting tiles_cutting(struct job *job, const struct matrix *a);
void spmm_into(const struct product *product, struct kernel kernel);

/* Each does the product by a plan of A's, and is false if there is none. See plans.h. */

bool multiply_by_diagonals(const struct product *product, struct kernel kernel); /* CPU */
bool multiply_by_bundles(const struct product *product, struct kernel kernel);   /* CPU, SpMV */
bool multiply_stencil(const struct product *product, struct kernel kernel);      /* GPU, SpMM */

#endif
