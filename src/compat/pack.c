/* GxB pack and import: the caller's arrays become an object's. */
#include "compat/parcel.h"

#include "api/arenas.h"
#include "api/delivery.h"
#include "api/interface.h"
#include "base/memory.h"

/* Version 9 asks of a bitmap's values only a byte for each position, and python-graphblas has come
 * to count on that. It would read past the array; here the rest are zeros. */
static GrB_Info take_arrays(const char *name, struct object *object, struct arrays *arrays)
{
    struct array given = arrays->parts[PART_VALUES];
    int64_t positions = matrix_area(&object->stored);
    size_t needed = bytes_for(positions, arrays->type->size);
    arrays->arena = current_arena(GxB_ARENA_DATA);
    if (!interface->has_quirks || arrays->arena || arrays->format != BITMAP || arrays->iso ||
        !given.memory || given.memory == arrays->parts[PART_PRESENT].memory ||
        given.bytes >= needed || given.bytes < (size_t)positions)
        return object_take_arrays(name, object, arrays);
    void *padded = memory_new_zeroed(needed);
    if (!padded)
        return GrB_OUT_OF_MEMORY;
    arrays->parts[PART_VALUES] =
        (struct array){.memory = memcpy(padded, given.memory, given.bytes), .bytes = needed};
    GrB_Info info = object_take_arrays(name, object, arrays);
    memory_free(info == GrB_SUCCESS ? given.memory : padded);
    return info;
}

static GrB_Info pack(const char *name, void *handle, struct parcel parcel,
                     GrB_Descriptor descriptor)
{
    const struct descriptor *flags;
    struct object *object = handle;
    CHECK(check_object(object, parcel_rank(&parcel), "the object"));
    CHECK(check_descriptor(&flags, descriptor));
    GrB_Index count = parcel.count ? *parcel.count : 0;
    struct arrays arrays = {.type = object->stored.type,
                            .format = parcel.format,
                            .height = (uint64_t)object_height(object),
                            .width = (uint64_t)object_width(object),
                            .row_count = count,
                            .entries = count,
                            .by_column = parcel.orientation == BY_COLUMN,
                            .iso = *parcel.iso,
                            .jumbled = parcel.jumbled && *parcel.jumbled,
                            .starts_implied = parcel.starts_implied,
                            .distrusted = flags->import == GxB_SECURE_IMPORT};
    for (enum part part = 0; part < PARTS; part++)
        if (parcel.arrays[part])
            arrays.parts[part] = (struct array){.memory = *(void **)parcel.arrays[part],
                                                .bytes = *parcel.bytes[part]};
    CHECK(take_arrays(name, object, &arrays));
    for (enum part part = 0; part < PARTS; part++)
        if (parcel.arrays[part])
            *(void **)parcel.arrays[part] = NULL;
    return GrB_SUCCESS;
}

static GrB_Info pack_new(const char *name, void *result, GrB_Type type, GrB_Index height,
                         GrB_Index width, struct parcel parcel, GrB_Descriptor descriptor)
{
    struct object *made;
    CHECK(check_new_object(result, type));
    CHECK(object_for_arrays(
        &made, &(struct arrays){.type = (struct type *)type, .height = height, .width = width}));
    return deliver_object(result, made, pack(name, made, parcel, descriptor));
}

GrB_Info GxB_Matrix_pack_CSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Aj, void **Ax,
                             GrB_Index Ap_size, GrB_Index Aj_size, GrB_Index Ax_size, bool iso,
                             bool jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, &Ap_size, &Aj_size, &Ax_size, &iso, &jumbled);
    return ENTER(A, pack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_pack_CSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ai, void **Ax,
                             GrB_Index Ap_size, GrB_Index Ai_size, GrB_Index Ax_size, bool iso,
                             bool jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, &Ap_size, &Ai_size, &Ax_size, &iso, &jumbled);
    return ENTER(A, pack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_pack_HyperCSR(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Aj,
                                  void **Ax, GrB_Index Ap_size, GrB_Index Ah_size,
                                  GrB_Index Aj_size, GrB_Index Ax_size, bool iso, GrB_Index nvec,
                                  bool jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, &Ap_size, &Aj_size, &Ax_size, &iso, &jumbled);
    return ENTER(A, pack(__func__, A, with_list(parcel, Ah, &Ah_size, &nvec), desc));
}

GrB_Info GxB_Matrix_pack_HyperCSC(GrB_Matrix A, GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Ai,
                                  void **Ax, GrB_Index Ap_size, GrB_Index Ah_size,
                                  GrB_Index Ai_size, GrB_Index Ax_size, bool iso, GrB_Index nvec,
                                  bool jumbled, GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, &Ap_size, &Ai_size, &Ax_size, &iso, &jumbled);
    return ENTER(A, pack(__func__, A, with_list(parcel, Ah, &Ah_size, &nvec), desc));
}

GrB_Info GxB_Matrix_pack_BitmapR(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index Ab_size,
                                 GrB_Index Ax_size, bool iso, GrB_Index nvals, GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_ROW, Ab, Ax, &Ab_size, &Ax_size, &iso, &nvals);
    return ENTER(A, pack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_pack_BitmapC(GrB_Matrix A, int8_t **Ab, void **Ax, GrB_Index Ab_size,
                                 GrB_Index Ax_size, bool iso, GrB_Index nvals, GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, Ab, Ax, &Ab_size, &Ax_size, &iso, &nvals);
    return ENTER(A, pack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_pack_FullR(GrB_Matrix A, void **Ax, GrB_Index Ax_size, bool iso,
                               GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_ROW, Ax, &Ax_size, &iso);
    return ENTER(A, pack(__func__, A, parcel, desc));
}

GrB_Info GxB_Matrix_pack_FullC(GrB_Matrix A, void **Ax, GrB_Index Ax_size, bool iso,
                               GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, Ax, &Ax_size, &iso);
    return ENTER(A, pack(__func__, A, parcel, desc));
}

GrB_Info GxB_Vector_pack_CSC(GrB_Vector v, GrB_Index **vi, void **vx, GrB_Index vi_size,
                             GrB_Index vx_size, bool iso, GrB_Index nvals, bool jumbled,
                             GrB_Descriptor desc)
{
    struct parcel parcel = vector_parcel(vi, vx, &vi_size, &vx_size, &iso, &nvals, &jumbled);
    return ENTER(v, pack(__func__, v, parcel, desc));
}

GrB_Info GxB_Vector_pack_Bitmap(GrB_Vector v, int8_t **vb, void **vx, GrB_Index vb_size,
                                GrB_Index vx_size, bool iso, GrB_Index nvals, GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, vb, vx, &vb_size, &vx_size, &iso, &nvals);
    return ENTER(v, pack(__func__, v, parcel, desc));
}

GrB_Info GxB_Vector_pack_Full(GrB_Vector v, void **vx, GrB_Index vx_size, bool iso,
                              GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, vx, &vx_size, &iso);
    return ENTER(v, pack(__func__, v, parcel, desc));
}

GrB_Info GxB_Matrix_import_CSR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                               GrB_Index **Ap, GrB_Index **Aj, void **Ax, GrB_Index Ap_size,
                               GrB_Index Aj_size, GrB_Index Ax_size, bool iso, bool jumbled,
                               GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, &Ap_size, &Aj_size, &Ax_size, &iso, &jumbled);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_import_CSC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                               GrB_Index **Ap, GrB_Index **Ai, void **Ax, GrB_Index Ap_size,
                               GrB_Index Ai_size, GrB_Index Ax_size, bool iso, bool jumbled,
                               GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, &Ap_size, &Ai_size, &Ax_size, &iso, &jumbled);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_import_HyperCSR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                    GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Aj, void **Ax,
                                    GrB_Index Ap_size, GrB_Index Ah_size, GrB_Index Aj_size,
                                    GrB_Index Ax_size, bool iso, GrB_Index nvec, bool jumbled,
                                    GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_ROW, Ap, Aj, Ax, &Ap_size, &Aj_size, &Ax_size, &iso, &jumbled);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols,
                                with_list(parcel, Ah, &Ah_size, &nvec), desc));
}

GrB_Info GxB_Matrix_import_HyperCSC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                    GrB_Index **Ap, GrB_Index **Ah, GrB_Index **Ai, void **Ax,
                                    GrB_Index Ap_size, GrB_Index Ah_size, GrB_Index Ai_size,
                                    GrB_Index Ax_size, bool iso, GrB_Index nvec, bool jumbled,
                                    GrB_Descriptor desc)
{
    struct parcel parcel =
        sparse_parcel(BY_COLUMN, Ap, Ai, Ax, &Ap_size, &Ai_size, &Ax_size, &iso, &jumbled);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols,
                                with_list(parcel, Ah, &Ah_size, &nvec), desc));
}

GrB_Info GxB_Matrix_import_BitmapR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                   int8_t **Ab, void **Ax, GrB_Index Ab_size, GrB_Index Ax_size,
                                   bool iso, GrB_Index nvals, GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_ROW, Ab, Ax, &Ab_size, &Ax_size, &iso, &nvals);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_import_BitmapC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                   int8_t **Ab, void **Ax, GrB_Index Ab_size, GrB_Index Ax_size,
                                   bool iso, GrB_Index nvals, GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, Ab, Ax, &Ab_size, &Ax_size, &iso, &nvals);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_import_FullR(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                 void **Ax, GrB_Index Ax_size, bool iso, GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_ROW, Ax, &Ax_size, &iso);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Matrix_import_FullC(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols,
                                 void **Ax, GrB_Index Ax_size, bool iso, GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, Ax, &Ax_size, &iso);
    return ENTER(NULL, pack_new(__func__, A, type, nrows, ncols, parcel, desc));
}

GrB_Info GxB_Vector_import_CSC(GrB_Vector *v, GrB_Type type, GrB_Index n, GrB_Index **vi, void **vx,
                               GrB_Index vi_size, GrB_Index vx_size, bool iso, GrB_Index nvals,
                               bool jumbled, GrB_Descriptor desc)
{
    struct parcel parcel = vector_parcel(vi, vx, &vi_size, &vx_size, &iso, &nvals, &jumbled);
    return ENTER(NULL, pack_new(__func__, v, type, n, 1, parcel, desc));
}

GrB_Info GxB_Vector_import_Bitmap(GrB_Vector *v, GrB_Type type, GrB_Index n, int8_t **vb, void **vx,
                                  GrB_Index vb_size, GrB_Index vx_size, bool iso, GrB_Index nvals,
                                  GrB_Descriptor desc)
{
    struct parcel parcel = bitmap_parcel(BY_COLUMN, vb, vx, &vb_size, &vx_size, &iso, &nvals);
    return ENTER(NULL, pack_new(__func__, v, type, n, 1, parcel, desc));
}

GrB_Info GxB_Vector_import_Full(GrB_Vector *v, GrB_Type type, GrB_Index n, void **vx,
                                GrB_Index vx_size, bool iso, GrB_Descriptor desc)
{
    struct parcel parcel = full_parcel(BY_COLUMN, vx, &vx_size, &iso);
    return ENTER(NULL, pack_new(__func__, v, type, n, 1, parcel, desc));
}
