/* Two operations in one call, with nothing stored between them. */
#ifndef WEFT_FUSED_H
#define WEFT_FUSED_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* s = accum(s, the sum by `total` of the entries of A * B that the mask allows), as GrB_mxm and
 * then GrB_reduce would give it. The product is formed and dropped a band of rows at a time, so it
 * may be far larger than memory. If it has no entries, neither has the sum. */
GrB_Info weft_mxm_reduce(GrB_Scalar s, GrB_BinaryOp accum, GrB_Monoid total, GrB_Matrix Mask,
                         GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B, GrB_Descriptor desc);

/* C = A * B with every entry present: where there is nothing to sum, C has the identity of the
 * semiring's monoid. For a dense B this spares GrB_mxm's bitmap, and the assign that fills it. */
GrB_Info weft_mxm_full(GrB_Matrix C, GrB_Semiring semiring, GrB_Matrix A, GrB_Matrix B,
                       GrB_Descriptor desc);

#ifdef __cplusplus
}
#endif

#endif
