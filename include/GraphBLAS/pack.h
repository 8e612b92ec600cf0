/* Handing arrays to an object and taking them back, in constant time where the format fits.
 *
 * Arrays belong to the allocator given to GxB_init, and their sizes are in bytes. `iso` means that
 * one value serves every entry, and `jumbled` that the indices of a row may be in any order.
 * docs/exchange.md describes the formats. */
#ifndef GRAPHBLAS_PACK_H
#define GRAPHBLAS_PACK_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Pack replaces an object's entries, and sets the caller's pointers to NULL. It trusts the indices
 * unless the descriptor has GxB_SECURE_IMPORT. */
GrB_Info GxB_Matrix_pack_CSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Aj, void **Ax,
                             GrB_Index Ap_size, GrB_Index Aj_size, GrB_Index Ax_size, bool iso,
                             bool jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_pack_CSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ai, void **Ax,
                             GrB_Index Ap_size, GrB_Index Ai_size, GrB_Index Ax_size, bool iso,
                             bool jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_pack_HyperCSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Aj,
                                  void **Ax, GrB_Index Ap_size, GrB_Index Ah_size,
                                  GrB_Index Aj_size, GrB_Index Ax_size, bool iso, GrB_Index nvec,
                                  bool jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_pack_HyperCSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Ai,
                                  void **Ax, GrB_Index Ap_size, GrB_Index Ah_size,
                                  GrB_Index Ai_size, GrB_Index Ax_size, bool iso, GrB_Index nvec,
                                  bool jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_pack_BitmapR(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index Ab_size,
                                 GrB_Index Ax_size, bool iso, GrB_Index nvals, GrB_Descriptor desc);
GrB_Info GxB_Matrix_pack_BitmapC(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index Ab_size,
                                 GrB_Index Ax_size, bool iso, GrB_Index nvals, GrB_Descriptor desc);
GrB_Info GxB_Matrix_pack_FullR(GrB_Matrix A, void **Ax, GrB_Index Ax_size, bool iso,
                               GrB_Descriptor desc);
GrB_Info GxB_Matrix_pack_FullC(GrB_Matrix A, void **Ax, GrB_Index Ax_size, bool iso,
                               GrB_Descriptor desc);
GrB_Info GxB_Vector_pack_CSC(GrB_Vector v, GrB_Index **vi, void **vx, GrB_Index vi_size,
                             GrB_Index vx_size, bool iso, GrB_Index nvals, bool jumbled,
                             GrB_Descriptor desc);
GrB_Info GxB_Vector_pack_Bitmap(GrB_Vector v, int8_t **vb, void **vx, GrB_Index vb_size,
                                GrB_Index vx_size, bool iso, GrB_Index nvals, GrB_Descriptor desc);
GrB_Info GxB_Vector_pack_Full(GrB_Vector v, void **vx, GrB_Index vx_size, bool iso,
                              GrB_Descriptor desc);

/* Import is pack into a new object. */
GrB_Info GxB_Matrix_import_CSR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                               GrB_Index **Ap, GrB_Index **Aj, void **Ax, GrB_Index Ap_size,
                               GrB_Index Aj_size, GrB_Index Ax_size, bool iso, bool jumbled,
                               GrB_Descriptor desc);
GrB_Info GxB_Matrix_import_CSC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                               GrB_Index **Ap, GrB_Index **Ai, void **Ax, GrB_Index Ap_size,
                               GrB_Index Ai_size, GrB_Index Ax_size, bool iso, bool jumbled,
                               GrB_Descriptor desc);
GrB_Info GxB_Matrix_import_HyperCSR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                    GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Aj, void **Ax,
                                    GrB_Index Ap_size, GrB_Index Ah_size, GrB_Index Aj_size,
                                    GrB_Index Ax_size, bool iso, GrB_Index nvec, bool jumbled,
                                    GrB_Descriptor desc);
GrB_Info GxB_Matrix_import_HyperCSC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                    GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Ai, void **Ax,
                                    GrB_Index Ap_size, GrB_Index Ah_size, GrB_Index Ai_size,
                                    GrB_Index Ax_size, bool iso, GrB_Index nvec, bool jumbled,
                                    GrB_Descriptor desc);
GrB_Info GxB_Matrix_import_BitmapR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                   int8_t **Ab, void **Ax, GrB_Index Ab_size, GrB_Index Ax_size,
                                   bool iso, GrB_Index nvals, GrB_Descriptor desc);
GrB_Info GxB_Matrix_import_BitmapC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                   int8_t **Ab, void **Ax, GrB_Index Ab_size, GrB_Index Ax_size,
                                   bool iso, GrB_Index nvals, GrB_Descriptor desc);
GrB_Info GxB_Matrix_import_FullR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                 void **Ax, GrB_Index Ax_size, bool iso, GrB_Descriptor desc);
GrB_Info GxB_Matrix_import_FullC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                 void **Ax, GrB_Index Ax_size, bool iso, GrB_Descriptor desc);
GrB_Info GxB_Vector_import_CSC(GrB_Vector *v, GrB_Type type, GrB_Index n, GrB_Index **vi, void **vx,
                               GrB_Index vi_size, GrB_Index vx_size, bool iso, GrB_Index nvals,
                               bool jumbled, GrB_Descriptor desc);
GrB_Info GxB_Vector_import_Bitmap(GrB_Vector *v, GrB_Type type, GrB_Index n, int8_t **vb, void **vx,
                                  GrB_Index vb_size, GrB_Index vx_size, bool iso, GrB_Index nvals,
                                  GrB_Descriptor desc);
GrB_Info GxB_Vector_import_Full(GrB_Vector *v, GrB_Type type, GrB_Index n, void **vx,
                                GrB_Index vx_size, bool iso, GrB_Descriptor desc);

/* Unpack leaves the object empty. Pass NULL for `iso` to get a value for each entry, and for
 * `jumbled` to get sorted indices. */
GrB_Info GxB_Matrix_unpack_CSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Aj, void **Ax,
                               GrB_Index *Ap_size, GrB_Index *Aj_size, GrB_Index *Ax_size,
                               bool *iso, bool *jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_unpack_CSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ai, void **Ax,
                               GrB_Index *Ap_size, GrB_Index *Ai_size, GrB_Index *Ax_size,
                               bool *iso, bool *jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_unpack_HyperCSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Aj,
                                    void **Ax, GrB_Index *Ap_size, GrB_Index *Ah_size,
                                    GrB_Index *Aj_size, GrB_Index *Ax_size, bool *iso,
                                    GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_unpack_HyperCSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Ai,
                                    void **Ax, GrB_Index *Ap_size, GrB_Index *Ah_size,
                                    GrB_Index *Ai_size, GrB_Index *Ax_size, bool *iso,
                                    GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_unpack_BitmapR(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc);
GrB_Info GxB_Matrix_unpack_BitmapC(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc);
GrB_Info GxB_Matrix_unpack_FullR(GrB_Matrix A, void **Ax, GrB_Index *Ax_size, bool *iso,
                                 GrB_Descriptor desc);
GrB_Info GxB_Matrix_unpack_FullC(GrB_Matrix A, void **Ax, GrB_Index *Ax_size, bool *iso,
                                 GrB_Descriptor desc);
GrB_Info GxB_Vector_unpack_CSC(GrB_Vector v, GrB_Index **vi, void **vx, GrB_Index *vi_size,
                               GrB_Index *vx_size, bool *iso, GrB_Index *nvals, bool *jumbled,
                               GrB_Descriptor desc);
GrB_Info GxB_Vector_unpack_Bitmap(GrB_Vector v, int8_t **vb, void **vx, GrB_Index *vb_size,
                                  GrB_Index *vx_size, bool *iso, GrB_Index *nvals,
                                  GrB_Descriptor desc);
GrB_Info GxB_Vector_unpack_Full(GrB_Vector v, void **vx, GrB_Index *vx_size, bool *iso,
                                GrB_Descriptor desc);

/* Export is unpack, and then frees the object. */
GrB_Info GxB_Matrix_export_CSR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                               GrB_Index **Ap, GrB_Index **Aj, void **Ax, GrB_Index *Ap_size,
                               GrB_Index *Aj_size, GrB_Index *Ax_size, bool *iso, bool *jumbled,
                               GrB_Descriptor desc);
GrB_Info GxB_Matrix_export_CSC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                               GrB_Index **Ap, GrB_Index **Ai, void **Ax, GrB_Index *Ap_size,
                               GrB_Index *Ai_size, GrB_Index *Ax_size, bool *iso, bool *jumbled,
                               GrB_Descriptor desc);
GrB_Info GxB_Matrix_export_HyperCSR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                    GrB_Index *ncols, GrB_Index **Ap, GrB_Index **Ah,
                                    GrB_Index **Aj, void **Ax, GrB_Index *Ap_size,
                                    GrB_Index *Ah_size, GrB_Index *Aj_size, GrB_Index *Ax_size,
                                    bool *iso, GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_export_HyperCSC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                    GrB_Index *ncols, GrB_Index **Ap, GrB_Index **Ah,
                                    GrB_Index **Ai, void **Ax, GrB_Index *Ap_size,
                                    GrB_Index *Ah_size, GrB_Index *Ai_size, GrB_Index *Ax_size,
                                    bool *iso, GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc);
GrB_Info GxB_Matrix_export_BitmapR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                   GrB_Index *ncols, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc);
GrB_Info GxB_Matrix_export_BitmapC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                   GrB_Index *ncols, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc);
GrB_Info GxB_Matrix_export_FullR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                                 void **Ax, GrB_Index *Ax_size, bool *iso, GrB_Descriptor desc);
GrB_Info GxB_Matrix_export_FullC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                                 void **Ax, GrB_Index *Ax_size, bool *iso, GrB_Descriptor desc);
GrB_Info GxB_Vector_export_CSC(GrB_Vector *v, GrB_Type *type, GrB_Index *n, GrB_Index **vi,
                               void **vx, GrB_Index *vi_size, GrB_Index *vx_size, bool *iso,
                               GrB_Index *nvals, bool *jumbled, GrB_Descriptor desc);
GrB_Info GxB_Vector_export_Bitmap(GrB_Vector *v, GrB_Type *type, GrB_Index *n, int8_t **vb,
                                  void **vx, GrB_Index *vb_size, GrB_Index *vx_size, bool *iso,
                                  GrB_Index *nvals, GrB_Descriptor desc);
GrB_Info GxB_Vector_export_Full(GrB_Vector *v, GrB_Type *type, GrB_Index *n, void **vx,
                                GrB_Index *vx_size, bool *iso, GrB_Descriptor desc);

/* Weft finds a hypersparse matrix's rows by binary search, so no matrix has a hash of them: unpack
 * gives NULL, and pack leaves *Y with the caller. */
GrB_Info GxB_unpack_HyperHash(GrB_Matrix A, GrB_Matrix *Y, GrB_Descriptor desc);
GrB_Info GxB_pack_HyperHash(GrB_Matrix A, GrB_Matrix *Y, GrB_Descriptor desc);

#ifdef __cplusplus
}
#endif

#endif
