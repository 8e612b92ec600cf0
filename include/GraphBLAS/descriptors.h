/* Descriptors: the flags of an operation. */
#ifndef GRAPHBLAS_DESCRIPTORS_H
#define GRAPHBLAS_DESCRIPTORS_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

GrB_Info GrB_Descriptor_new(GrB_Descriptor *descriptor);

/* A GrB_Desc_Field and a GrB_Desc_Value. GrB_COMP and GrB_STRUCTURE add to what the mask field has.
 */
GrB_Info GrB_Descriptor_set(GrB_Descriptor descriptor, int field, int value);

/* R replaces the output, S and C make the mask structural and complemented, and T0 and T1 transpose
 * the first and second input. */
extern GrB_Descriptor GrB_DESC_T0, GrB_DESC_T1, GrB_DESC_T0T1;
extern GrB_Descriptor GrB_DESC_C, GrB_DESC_CT0, GrB_DESC_CT1, GrB_DESC_CT0T1;
extern GrB_Descriptor GrB_DESC_S, GrB_DESC_ST0, GrB_DESC_ST1, GrB_DESC_ST0T1;
extern GrB_Descriptor GrB_DESC_SC, GrB_DESC_SCT0, GrB_DESC_SCT1, GrB_DESC_SCT0T1;
extern GrB_Descriptor GrB_DESC_R, GrB_DESC_RT0, GrB_DESC_RT1, GrB_DESC_RT0T1;
extern GrB_Descriptor GrB_DESC_RC, GrB_DESC_RCT0, GrB_DESC_RCT1, GrB_DESC_RCT0T1;
extern GrB_Descriptor GrB_DESC_RS, GrB_DESC_RST0, GrB_DESC_RST1, GrB_DESC_RST0T1;
extern GrB_Descriptor GrB_DESC_RSC, GrB_DESC_RSCT0, GrB_DESC_RSCT1, GrB_DESC_RSCT0T1;

#ifdef __cplusplus
}
#endif

#endif
