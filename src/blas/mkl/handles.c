/* MKL's handles: making and exporting them, changing their values, and hints. */
#include "blas/mkl/handles.h"

#include "base/memory.h"

#include <string.h>

enum { KEPT_HINTS = 8 }; /* the forms of any further ones are made on first use */

struct mkl_matrix {
    struct sparse *matrix;
    int hint_count;
    unsigned hints[KEPT_HINTS]; /* readings */
    struct mkl_twin twin;
};

bool weft_mkl_enter(const char *name)
{
    return blas_enter(name);
}

sparse_status_t weft_mkl_leave(GrB_Info info)
{
    switch (blas_leave(info)) {
    case GrB_SUCCESS:
        return SPARSE_STATUS_SUCCESS;
    case GrB_NULL_POINTER:
    case GrB_UNINITIALIZED_OBJECT:
        return SPARSE_STATUS_NOT_INITIALIZED;
    case GrB_OUT_OF_MEMORY:
        return SPARSE_STATUS_ALLOC_FAILED;
    case GrB_INVALID_VALUE:
    case GrB_INVALID_INDEX:
    case GrB_INDEX_OUT_OF_BOUNDS:
    case GrB_DIMENSION_MISMATCH:
    case GrB_DOMAIN_MISMATCH:
        return SPARSE_STATUS_INVALID_VALUE;
    case GrB_NOT_IMPLEMENTED:
        return SPARSE_STATUS_NOT_SUPPORTED;
    default:
        return SPARSE_STATUS_EXECUTION_FAILED;
    }
}

GrB_Info weft_mkl_refuse(void)
{
    return fail(GrB_NOT_IMPLEMENTED, "Weft does not provide this solver, and MKL was not found; "
                                     "link -lmkl_rt after Weft");
}

void weft_mkl_note_passing(void)
{
    blas_note_passing("MKL", "it is a solver");
}

static GrB_Info find_matrix(struct mkl_matrix **a, sparse_matrix_t handle)
{
    *a = blas_handle_subject((intptr_t)handle, INTERFACE_MKL);
    return *a ? GrB_SUCCESS : GrB_UNINITIALIZED_OBJECT;
}

GrB_Info find_sparse(struct sparse **a, sparse_matrix_t handle, char letter)
{
    struct mkl_matrix *found;
    CHECK(find_matrix(&found, handle));
    *a = found->matrix;
    return letter ? check_field((*a)->field, letter) : GrB_SUCCESS;
}

GrB_Info publish_sparse(sparse_matrix_t *handle, struct sparse *a)
{
    int number = 0;
    struct mkl_matrix *made = memory_copy(&(struct mkl_matrix){.matrix = a}, sizeof *made);
    GrB_Info info = made ? blas_handle_new(&number, INTERFACE_MKL, made) : GrB_OUT_OF_MEMORY;
    if (info == GrB_SUCCESS) {
        *handle = (sparse_matrix_t)(intptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
        return GrB_SUCCESS;
    }
    memory_free(made);
    sparse_free(a);
    return info;
}

GrB_Info weft_mkl_destroy(sparse_matrix_t a)
{
    struct mkl_matrix *found = blas_handle_retire((intptr_t)a, INTERFACE_MKL);
    if (!found)
        return GrB_UNINITIALIZED_OBJECT;
    mkl_twin_free(&found->twin);
    sparse_free(found->matrix);
    memory_free(found);
    return GrB_SUCCESS;
}

/* A field that the type has no use for may hold anything, as programs often leave it unset. */
GrB_Info reading_of_descriptor(unsigned *reading, struct matrix_descr descr, bool in_blocks)
{
    sparse_matrix_type_t type = descr.type;
    bool mirrored = type == SPARSE_MATRIX_TYPE_SYMMETRIC || type == SPARSE_MATRIX_TYPE_HERMITIAN;
    bool diagonal =
        type == SPARSE_MATRIX_TYPE_DIAGONAL || type == SPARSE_MATRIX_TYPE_BLOCK_DIAGONAL;
    *reading = READ_ALL;
    if (type < SPARSE_MATRIX_TYPE_GENERAL || type > SPARSE_MATRIX_TYPE_BLOCK_DIAGONAL)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_matrix_type_t", type);
    if (type == SPARSE_MATRIX_TYPE_GENERAL || (mirrored && descr.mode == SPARSE_FILL_MODE_FULL))
        return GrB_SUCCESS;
    if (!diagonal && descr.mode != SPARSE_FILL_MODE_LOWER && descr.mode != SPARSE_FILL_MODE_UPPER)
        return fail(GrB_INVALID_VALUE, "the fill mode is %d; it must be lower or upper",
                    descr.mode);
    if (descr.diag != SPARSE_DIAG_UNIT && descr.diag != SPARSE_DIAG_NON_UNIT)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_diag_type_t", descr.diag);
    *reading = descr.diag == SPARSE_DIAG_UNIT ? READ_UNIT : READ_DIAGONAL;
    if (!diagonal)
        *reading |= descr.mode == SPARSE_FILL_MODE_LOWER ? READ_BELOW : READ_ABOVE;
    if (mirrored)
        *reading |= READ_MIRRORED | (type == SPARSE_MATRIX_TYPE_HERMITIAN ? READ_HERMITIAN : 0U);
    if (in_blocks && type >= SPARSE_MATRIX_TYPE_BLOCK_TRIANGULAR)
        *reading |= READ_BY_BLOCKS;
    return GrB_SUCCESS;
}

GrB_Info find_pattern(struct term *term, struct mkl_term given, char letter)
{
    CHECK(find_sparse(&term->matrix, given.handle, letter));
    if (given.op < SPARSE_OPERATION_NON_TRANSPOSE ||
        given.op > SPARSE_OPERATION_CONJUGATE_TRANSPOSE)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_operation_t", given.op);
    CHECK(reading_of_descriptor(&term->reading, given.descr, term->matrix->scheme.block > 1));
    term->reading |= reading_of_operation(given.op != SPARSE_OPERATION_NON_TRANSPOSE,
                                          given.op == SPARSE_OPERATION_CONJUGATE_TRANSPOSE);
    return GrB_SUCCESS;
}

GrB_Info find_term(struct term *term, struct mkl_term given, char letter)
{
    CHECK(find_pattern(term, given, letter));
    if (term->matrix->lacks_values)
        return fail(GrB_NULL_POINTER, "the matrix has no values, for they were NULL");
    return GrB_SUCCESS;
}

GrB_Info layout_given(bool *by_column, sparse_layout_t layout)
{
    *by_column = layout == SPARSE_LAYOUT_COLUMN_MAJOR;
    if (!*by_column && layout != SPARSE_LAYOUT_ROW_MAJOR)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_layout_t", layout);
    return GrB_SUCCESS;
}

static enum storage storage_of(enum mkl_format format)
{
    return (enum storage[]){STORAGE_CSR, STORAGE_CSC, STORAGE_COO, STORAGE_BSR}[format];
}

GrB_Info scheme_given(struct scheme *scheme, struct mkl_form form, bool wide)
{
    if (form.base != SPARSE_INDEX_BASE_ZERO && form.base != SPARSE_INDEX_BASE_ONE)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_index_base_t", form.base);
    if (form.block < 1 || form.block > INT32_MAX)
        return fail(GrB_INVALID_VALUE, "the size of a block is %lld", (long long)form.block);
    *scheme = (struct scheme){storage_of(form.format), form.base, wide, form.block, false};
    return layout_given(&scheme->blocks_by_column, form.block_layout);
}

GrB_Info borrow_given(struct sparse **a, struct mkl_variant variant, struct mkl_arrays given,
                      bool for_one_call)
{
    struct sparse model = {.field = field_named(variant.letter)};
    CHECK(scheme_given(&model.scheme, given.form, variant.wide));
    model.height = saturating_product(given.rows, model.scheme.block);
    model.width = saturating_product(given.columns, model.scheme.block);
    if (given.rows < 0 || given.columns < 0 ||
        larger(model.height, model.width) > (int64_t)GrB_INDEX_MAX)
        return fail(GrB_INVALID_VALUE, "a matrix cannot be %lld x %lld", (long long)given.rows,
                    (long long)given.columns);
    if (given.coordinates < 0)
        return fail(GrB_INVALID_VALUE, "the count of entries is %lld",
                    (long long)given.coordinates);
    struct arrays_given arrays = {given.starts, given.ends, given.indices, given.values,
                                  given.coordinates};
    return for_one_call ? sparse_glance(a, &model, &arrays) : sparse_borrow(a, &model, &arrays);
}

GrB_Info weft_mkl_create(struct mkl_variant variant, sparse_matrix_t *made, struct mkl_arrays given)
{
    struct sparse *a;
    if (!made)
        return fail(GrB_NULL_POINTER, "the place for the handle is NULL");
    CHECK(borrow_given(&a, variant, given, false));
    return publish_sparse(made, a);
}

static void put_integer(void *to, bool wide, int64_t value)
{
    if (wide)
        *(int64_t *)to = value;
    else
        *(int32_t *)to = (int32_t)value;
}

GrB_Info weft_mkl_export(struct mkl_variant variant, sparse_matrix_t a, enum mkl_format format,
                         struct mkl_export to)
{
    static const char *const names[] = {"CSR", "CSC", "COO", "BSR"};
    struct sparse *matrix;
    CHECK(find_sparse(&matrix, a, variant.letter));
    struct scheme scheme = matrix->scheme;
    bool blocks = format == FORMAT_BSR;
    bool listed = format == FORMAT_COO;
    if (!to.base || !to.rows || !to.columns || !to.starts || !to.indices || !to.values ||
        (!listed && !to.ends) || ((blocks || listed) && !to.size) || (blocks && !to.block_layout))
        return fail(GrB_NULL_POINTER, "a place for a result is NULL");
    /* CSR is BSR with blocks of one. */
    if (scheme.storage != storage_of(format) && !(blocks && scheme.storage == STORAGE_CSR))
        return fail(GrB_INVALID_VALUE, "the matrix is %s, not %s; convert it first",
                    names[scheme.storage], names[format]);
    if (scheme.wide != variant.wide)
        return fail(GrB_INVALID_VALUE, "the matrix has %d-bit indices", scheme.wide ? 64 : 32);
    CHECK(sparse_write_arrays(matrix));

    const struct lines *lines = &matrix->lines;
    *to.base = scheme.base ? SPARSE_INDEX_BASE_ONE : SPARSE_INDEX_BASE_ZERO;
    put_integer(to.rows, scheme.wide, matrix->height / scheme.block);
    put_integer(to.columns, scheme.wide, matrix->width / scheme.block);
    if (blocks || listed)
        put_integer(to.size, scheme.wide, blocks ? scheme.block : lines->count);
    if (blocks)
        *to.block_layout =
            scheme.blocks_by_column ? SPARSE_LAYOUT_COLUMN_MAJOR : SPARSE_LAYOUT_ROW_MAJOR;
    if (!listed)
        memcpy(to.ends, &lines->ends, sizeof(void *));
    memcpy(to.starts, &lines->starts, sizeof(void *));
    memcpy(to.indices, &lines->indices, sizeof(void *));
    memcpy(to.values, matrix->lacks_values ? &(void *){NULL} : &lines->values, sizeof(void *));
    return GrB_SUCCESS;
}

GrB_Info weft_mkl_describe(sparse_matrix_t a, struct mkl_variant *variant,
                           struct mkl_arrays *arrays, struct mkl_twin **twin)
{
    struct mkl_matrix *found;
    CHECK(find_matrix(&found, a));
    struct sparse *matrix = found->matrix;
    struct scheme scheme = matrix->scheme;
    CHECK(sparse_write_arrays(matrix));
    const struct lines *lines = &matrix->lines;
    struct mkl_form form = {
        (enum mkl_format[]){FORMAT_CSR, FORMAT_CSC, FORMAT_COO, FORMAT_BSR}[scheme.storage],
        scheme.base ? SPARSE_INDEX_BASE_ONE : SPARSE_INDEX_BASE_ZERO, scheme.block,
        scheme.blocks_by_column ? SPARSE_LAYOUT_COLUMN_MAJOR : SPARSE_LAYOUT_ROW_MAJOR};
    *variant = (struct mkl_variant){letter_of(matrix->field), scheme.wide};
    *arrays = (struct mkl_arrays){form,
                                  matrix->height / scheme.block,
                                  matrix->width / scheme.block,
                                  lines->count,
                                  lines->starts,
                                  lines->ends,
                                  lines->indices,
                                  matrix->lacks_values ? NULL : lines->values};
    *twin = &found->twin;
    return GrB_SUCCESS;
}

GrB_Info weft_mkl_check(sparse_matrix_t a)
{
    return find_matrix(&(struct mkl_matrix *){NULL}, a);
}

GrB_Info weft_mkl_order(sparse_matrix_t a)
{
    struct sparse *matrix;
    CHECK(find_sparse(&matrix, a, 0));
    return sparse_order(matrix);
}

GrB_Info weft_mkl_update(struct mkl_variant variant, sparse_matrix_t a, int64_t count,
                         const void *rows, const void *columns, const void *values)
{
    struct sparse *matrix;
    CHECK(find_sparse(&matrix, a, variant.letter));
    if (!values || !rows != !columns)
        return fail(GrB_NULL_POINTER, "the values, or one of the lists of indices, are NULL");
    if (count < 0)
        return fail(GrB_INVALID_VALUE, "the count of values is %lld", (long long)count);
    CHECK(rows ? sparse_set_values(matrix, count, rows, columns, variant.wide, values)
               : sparse_set_all_values(matrix, count, values));
    matrix->lacks_values = false;
    return GrB_SUCCESS;
}

GrB_Info weft_mkl_hint(struct mkl_term a, bool solves, sparse_layout_t layout, int64_t columns,
                       int64_t calls)
{
    struct mkl_matrix *found;
    struct term term;
    bool by_column;
    CHECK(find_matrix(&found, a.handle));
    CHECK(find_pattern(&term, a, 0));
    CHECK(solves ? term_check_solvable(term) : term_check(term));
    CHECK(layout_given(&by_column, layout));
    if (columns < 1 || calls < 1)
        return fail(GrB_INVALID_VALUE, "the counts of calls and columns must be positive");
    unsigned reading = term.reading | (solves ? READ_FOR_SOLVING : 0U);
    for (int k = 0; k < found->hint_count; k++)
        if (found->hints[k] == reading)
            return GrB_SUCCESS;
    if (found->hint_count < KEPT_HINTS)
        found->hints[found->hint_count++] = reading;
    return GrB_SUCCESS;
}

GrB_Info weft_mkl_memory_hint(sparse_matrix_t a, sparse_memory_usage_t policy)
{
    struct mkl_matrix *found;
    CHECK(find_matrix(&found, a));
    if (policy != SPARSE_MEMORY_NONE && policy != SPARSE_MEMORY_AGGRESSIVE)
        return fail(GrB_INVALID_VALUE, "%d is not a sparse_memory_usage_t", policy);
    found->matrix->frugal = policy == SPARSE_MEMORY_NONE;
    return GrB_SUCCESS;
}

GrB_Info weft_mkl_optimize(sparse_matrix_t a)
{
    struct mkl_matrix *found;
    CHECK(find_matrix(&found, a));
    if (found->matrix->frugal)
        return sparse_loosen(found->matrix);
    return found->hint_count ? sparse_settle(found->matrix, found->hints, found->hint_count)
                             : GrB_SUCCESS;
}
