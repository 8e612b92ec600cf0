/* Sending plain matrices between ranks. Every function takes a job on the host, and all but the
 * first two are collective. Where ranks have entries at one position, `add` sums them in the order
 * of the ranks; it may be NULL if they have none. */
#ifndef OPS_DISTRIBUTED_TRADE_H
#define OPS_DISTRIBUTED_TRADE_H

#include "ops/distributed/cuts.h"

/* trade.c */

/* A's entries in the rows, or the columns, from first to end - 1, where they were. */
struct matrix matrix_rows_between(struct job *job, const struct matrix *a, int64_t first,
                                  int64_t end);
struct matrix matrix_columns_between(struct job *job, const struct matrix *a, int64_t first,
                                     int64_t end);

/* Sends A to one rank, and returns what another has sent. */
struct matrix matrix_passed_on(struct job *job, const struct matrix *a, int to, int from);

/* Sends each rank its piece, and returns the union of the pieces that come. */
struct matrix pieces_traded(struct job *job, const struct matrix *pieces, const struct op *add);

/* The union of every rank's A: all of it, or the rows that this rank holds. */
struct matrix matrix_gathered(struct job *job, const struct matrix *a, const struct op *add);
struct matrix matrix_dealt(struct job *job, const struct matrix *a, const int64_t *cuts);

/* vectors.c: matrix_gathered for one row, which may be dense. This rank's has `entries` entries. */

/* Each rank's entries lie between its cuts. If only one object has v's arrays, the result may be
 * written over them. */
struct matrix vector_joined(struct job *job, const struct matrix *v, int64_t entries,
                            const int64_t *cuts);
struct matrix vector_summed(struct job *job, const struct matrix *v, int64_t entries,
                            const struct op *add);

/* tuples.c */

/* Makes cuts for all ranks' tuples, which with `mirrored` also count for their images. `own` then
 * gets those in this rank's rows, in the order of the ranks and then as they were listed. If
 * `takes`, each of the given arrays is freed once it has served. The caller frees those of `own`,
 * even after a failure. Tuples with no type have no values. */
GrB_Info deal_tuples(struct owned_tuples *own, int64_t *cuts, struct owned_tuples *given,
                     bool mirrored, bool takes);

#endif
