/* weft_multiply_arrays: the sparse BLAS's product with a loose matrix, for callers with no handle.
 */
#include "blas/sparse.h"

#include "api/entry.h"
#include "weft/device.h"

static GrB_Info field_of(struct field *field, GrB_Type type)
{
    for (const char *letter = "sdcz"; *letter; letter++) {
        *field = field_named(*letter);
        if (field->type == (const struct type *)type)
            return GrB_SUCCESS;
    }
    return fail(GrB_DOMAIN_MISMATCH, "A's type must be GrB_FP32, GrB_FP64, GxB_FC32 or GxB_FC64");
}

/* The kernels check each index, but do not know how long the arrays are. */
static GrB_Info check_offsets(const weft_sparse_arrays *A, bool wide)
{
    int64_t lines = (int64_t)(A->format == WEFT_ARRAYS_CSR ? A->rows : A->columns);
    CHECK(check_pointer(A->offsets, "the array of offsets"));
    bool rise = signed_at(A->offsets, wide, 0) == 0 &&
                (GrB_Index)signed_at(A->offsets, wide, lines) <= A->entries;
    for (int64_t k = 0; k < lines; k++)
        rise &= signed_at(A->offsets, wide, k) <= signed_at(A->offsets, wide, k + 1);
    return rise
               ? GrB_SUCCESS
               : fail(GrB_INVALID_VALUE, "A's offsets must rise from 0 to at most its %llu entries",
                      (unsigned long long)A->entries);
}

static GrB_Info check_form(const weft_sparse_arrays *A)
{
    CHECK(check_pointer(A, "A"));
    if ((unsigned)A->format > WEFT_ARRAYS_COO)
        return fail(GrB_INVALID_VALUE, "%d is not a weft_arrays_format", (int)A->format);
    if (A->index_bits != 32 && A->index_bits != 64)
        return fail(GrB_INVALID_VALUE, "index_bits is %d; it must be 32 or 64", A->index_bits);
    if (A->rows > GrB_INDEX_MAX || A->columns > GrB_INDEX_MAX || A->entries > GrB_INDEX_MAX)
        return fail(GrB_INVALID_VALUE, "A's rows, columns and entries must be below 2^60");
    return A->format == WEFT_ARRAYS_COO ? GrB_SUCCESS : check_offsets(A, A->index_bits == 64);
}

static GrB_Info multiply(const char *name, void *y, const weft_sparse_arrays *A, const void *x)
{
    static const enum storage storages[] = {[WEFT_ARRAYS_CSR] = STORAGE_CSR,
                                            [WEFT_ARRAYS_CSC] = STORAGE_CSC,
                                            [WEFT_ARRAYS_COO] = STORAGE_COO};
    CHECK(check_form(A));
    struct sparse model = {
        .height = (int64_t)A->rows,
        .width = (int64_t)A->columns,
        .scheme = {storages[A->format], .wide = A->index_bits == 64, .block = 1}};
    struct arrays_given arrays = {(void *)A->offsets,
                                  A->offsets ? (char *)A->offsets + A->index_bits / 8 : NULL,
                                  (void *)A->indices, (void *)A->values, (int64_t)A->entries};
    struct update update = {.alpha = number_of(1, 0)};
    struct sparse *a;
    blas_enter(name);
    CHECK(field_of(&model.field, A->type));
    CHECK(dense_vector(&update.x, model.field, x, model.width, 1, "x"));
    CHECK(dense_vector(&update.y, model.field, y, model.height, 1, "y"));
    CHECK(sparse_glance(&a, &model, &arrays));
    GrB_Info info = sparse_multiply((struct term){a, READ_ALL}, &update);
    sparse_free(a);
    return info;
}

GrB_Info weft_multiply_arrays(void *y, const weft_sparse_arrays *A, const void *x)
{
    return ENTER(NULL, multiply(__func__, y, A, x));
}
