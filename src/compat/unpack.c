/* GxB unpack and export: an object's arrays become the caller's. */
#include "compat/parcel.h"

#include "api/arenas.h"
#include "base/memory.h"

static GrB_Info check_destinations(const struct parcel *parcel)
{
    for (enum part part = 0; part < PARTS; part++) {
        bool implied = part == PART_STARTS && parcel->starts_implied;
        if (format_has_part(parcel->format, part) && !implied &&
            !(parcel->arrays[part] && parcel->bytes[part]))
            return fail(GrB_NULL_POINTER, "the place for the %s, or for their size, is NULL",
                        part_name(part, parcel->orientation == BY_COLUMN));
    }
    if (parcel->format == HYPERSPARSE)
        return check_pointer(parcel->count, "nvec");
    if (parcel->format == BITMAP || parcel->starts_implied)
        return check_pointer(parcel->count, "nvals");
    return GrB_SUCCESS;
}

static GrB_Info unpack(const char *name, void *object, struct parcel parcel,
                       GrB_Descriptor descriptor)
{
    const struct descriptor *flags;
    CHECK(check_object(object, parcel_rank(&parcel), "the object"));
    CHECK(check_descriptor(&flags, descriptor));
    CHECK(check_destinations(&parcel));
    struct arrangement wanted = {.name = name,
                                 .format = parcel.format,
                                 .by_column = parcel.orientation == BY_COLUMN,
                                 .arena = current_arena(GxB_ARENA_DATA),
                                 .allows_iso = parcel.iso != NULL,
                                 .allows_jumbled = parcel.jumbled != NULL};
    struct arrays arrays;
    CHECK(object_give_arrays(object, &wanted, &arrays));
    for (enum part part = 0; part < PARTS; part++) {
        if (parcel.arrays[part]) {
            *(void **)parcel.arrays[part] = arrays.parts[part].memory;
            *parcel.bytes[part] = arrays.parts[part].bytes;
        } else {
            arena_free(wanted.arena, arrays.parts[part].memory);
        }
    }
    if (parcel.count)
        *parcel.count = parcel.format == HYPERSPARSE ? arrays.row_count : arrays.entries;
    if (parcel.iso)
        *parcel.iso = arrays.iso;
    if (parcel.jumbled)
        *parcel.jumbled = arrays.jumbled;
    return GrB_SUCCESS;
}

static GrB_Info unpack_and_free(const char *name, void *handle, GrB_Type *type, GrB_Index *height,
                                GrB_Index *width, struct parcel parcel, GrB_Descriptor descriptor)
{
    struct object **object = handle;
    CHECK(check_pointer(object, "the address of the matrix or vector"));
    CHECK(check_pointer(type, "type"));
    CHECK(check_pointer(height, "the place for the number of rows"));
    CHECK(check_pointer(width, "the place for the number of columns"));
    CHECK(unpack(name, *object, parcel, descriptor));
    *type = (GrB_Type)(*object)->stored.type;
    *height = (GrB_Index)object_height(*object);
    *width = (GrB_Index)object_width(*object);
    object_free(*object);
    *object = NULL;
    return GrB_SUCCESS;
}

static GrB_Info check_hyper_hash_call(GrB_Matrix A, GrB_Matrix *Y)
{
    CHECK(check_handle(A, HANDLE_OBJECT, "A"));
    return check_pointer(Y, "Y");
}

GrB_Info GxB_pack_HyperHash(GrB_Matrix A, GrB_Matrix *Y, GrB_Descriptor desc)
{
    (void)desc;
    return ENTER(A, check_hyper_hash_call(A, Y));
}

GrB_Info GxB_unpack_HyperHash(GrB_Matrix A, GrB_Matrix *Y, GrB_Descriptor desc)
{
    (void)desc;
    CHECK(ENTER(A, check_hyper_hash_call(A, Y)));
    *Y = NULL;
    return GrB_SUCCESS;
}

GrB_Info GxB_Matrix_unpack_CSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Aj, void **Ax,
                               GrB_Index *Ap_size, GrB_Index *Aj_size, GrB_Index *Ax_size,
                               bool *iso, bool *jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, Ap_size, Aj_size, Ax_size, iso, jumbled);
    return ENTER(A, unpack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_unpack_CSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ai, void **Ax,
                               GrB_Index *Ap_size, GrB_Index *Ai_size, GrB_Index *Ax_size,
                               bool *iso, bool *jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, Ap_size, Ai_size, Ax_size, iso, jumbled);
    return ENTER(A, unpack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_unpack_HyperCSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Aj,
                                    void **Ax, GrB_Index *Ap_size, GrB_Index *Ah_size,
                                    GrB_Index *Aj_size, GrB_Index *Ax_size, bool *iso,
                                    GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, Ap_size, Aj_size, Ax_size, iso, jumbled);
    return ENTER(A, unpack(__func__, A, with_list(parcel, Ah, Ah_size, nvec), desc));
}

GrB_Info GxB_Matrix_unpack_HyperCSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Ai,
                                    void **Ax, GrB_Index *Ap_size, GrB_Index *Ah_size,
                                    GrB_Index *Ai_size, GrB_Index *Ax_size, bool *iso,
                                    GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, Ap_size, Ai_size, Ax_size, iso, jumbled);
    return ENTER(A, unpack(__func__, A, with_list(parcel, Ah, Ah_size, nvec), desc));
}

GrB_Info GxB_Matrix_unpack_BitmapR(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_ROW, Ab, Ax, Ab_size, Ax_size, iso, nvals);
    return ENTER(A, unpack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_unpack_BitmapC(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, Ab, Ax, Ab_size, Ax_size, iso, nvals);
    return ENTER(A, unpack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_unpack_FullR(GrB_Matrix A, void **Ax, GrB_Index *Ax_size, bool *iso,
                                 GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_ROW, Ax, Ax_size, iso);
    return ENTER(A, unpack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_unpack_FullC(GrB_Matrix A, void **Ax, GrB_Index *Ax_size, bool *iso,
                                 GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, Ax, Ax_size, iso);
    return ENTER(A, unpack(__func__, A, parcel, desc));
}

GrB_Info GxB_Vector_unpack_CSC(GrB_Vector v, GrB_Index **vi, void **vx, GrB_Index *vi_size,
                               GrB_Index *vx_size, bool *iso, GrB_Index *nvals, bool *jumbled,
                               GrB_Descriptor desc)
{
    struct parcel parcel = vector_parcel(vi, vx, vi_size, vx_size, iso, nvals, jumbled);
    return ENTER(v, unpack(__func__, v, parcel, desc));
}

GrB_Info GxB_Vector_unpack_Bitmap(GrB_Vector v, int8_t **vb, void **vx, GrB_Index *vb_size,
                                  GrB_Index *vx_size, bool *iso, GrB_Index *nvals,
                                  GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, vb, vx, vb_size, vx_size, iso, nvals);
    return ENTER(v, unpack(__func__, v, parcel, desc));
}

GrB_Info GxB_Vector_unpack_Full(GrB_Vector v, void **vx, GrB_Index *vx_size, bool *iso,
                                GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, vx, vx_size, iso);
    return ENTER(v, unpack(__func__, v, parcel, desc));
}

GrB_Info GxB_Matrix_export_CSR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                               GrB_Index **Ap, GrB_Index **Aj, void **Ax, GrB_Index *Ap_size,
                               GrB_Index *Aj_size, GrB_Index *Ax_size, bool *iso, bool *jumbled,
                               GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, Ap_size, Aj_size, Ax_size, iso, jumbled);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_export_CSC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                               GrB_Index **Ap, GrB_Index **Ai, void **Ax, GrB_Index *Ap_size,
                               GrB_Index *Ai_size, GrB_Index *Ax_size, bool *iso, bool *jumbled,
                               GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, Ap_size, Ai_size, Ax_size, iso, jumbled);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_export_HyperCSR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                    GrB_Index *ncols, GrB_Index **Ap, GrB_Index **Ah,
                                    GrB_Index **Aj, void **Ax, GrB_Index *Ap_size,
                                    GrB_Index *Ah_size, GrB_Index *Aj_size, GrB_Index *Ax_size,
                                    bool *iso, GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, Ap_size, Aj_size, Ax_size, iso, jumbled);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols,
                                       with_list(parcel, Ah, Ah_size, nvec), desc));
}

GrB_Info GxB_Matrix_export_HyperCSC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                    GrB_Index *ncols, GrB_Index **Ap, GrB_Index **Ah,
                                    GrB_Index **Ai, void **Ax, GrB_Index *Ap_size,
                                    GrB_Index *Ah_size, GrB_Index *Ai_size, GrB_Index *Ax_size,
                                    bool *iso, GrB_Index *nvec, bool *jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, Ap_size, Ai_size, Ax_size, iso, jumbled);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols,
                                       with_list(parcel, Ah, Ah_size, nvec), desc));
}

GrB_Info GxB_Matrix_export_BitmapR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                   GrB_Index *ncols, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_ROW, Ab, Ax, Ab_size, Ax_size, iso, nvals);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_export_BitmapC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows,
                                   GrB_Index *ncols, int8_t **Ab, void **Ax, GrB_Index *Ab_size,
                                   GrB_Index *Ax_size, bool *iso, GrB_Index *nvals,
                                   GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, Ab, Ax, Ab_size, Ax_size, iso, nvals);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_export_FullR(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                                 void **Ax, GrB_Index *Ax_size, bool *iso, GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_ROW, Ax, Ax_size, iso);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_export_FullC(GrB_Matrix *A, GrB_Type *type, GrB_Index *nrows, GrB_Index *ncols,
                                 void **Ax, GrB_Index *Ax_size, bool *iso, GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, Ax, Ax_size, iso);
    return ENTER(NULL, unpack_and_free(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Vector_export_CSC(GrB_Vector *v, GrB_Type *type, GrB_Index *n, GrB_Index **vi,
                               void **vx, GrB_Index *vi_size, GrB_Index *vx_size, bool *iso,
                               GrB_Index *nvals, bool *jumbled, GrB_Descriptor desc)
{
    struct parcel parcel = vector_parcel(vi, vx, vi_size, vx_size, iso, nvals, jumbled);
    return ENTER(NULL, unpack_and_free(__func__, v, type, n, &(GrB_Index){0}, parcel, desc));
}

GrB_Info GxB_Vector_export_Bitmap(GrB_Vector *v, GrB_Type *type, GrB_Index *n, int8_t **vb,
                                  void **vx, GrB_Index *vb_size, GrB_Index *vx_size, bool *iso,
                                  GrB_Index *nvals, GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, vb, vx, vb_size, vx_size, iso, nvals);
    return ENTER(NULL, unpack_and_free(__func__, v, type, n, &(GrB_Index){0}, parcel, desc));
}

GrB_Info GxB_Vector_export_Full(GrB_Vector *v, GrB_Type *type, GrB_Index *n, void **vx,
                                GrB_Index *vx_size, bool *iso, GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, vx, vx_size, iso);
    return ENTER(NULL, unpack_and_free(__func__, v, type, n, &(GrB_Index){0}, parcel, desc));
}
