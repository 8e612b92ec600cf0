/* The life of a handle of the standard's, and its properties. */
#include "blas/standard/standard.h"

#include "base/memory.h"

#include <limits.h>

GrB_Info standard_find(struct standard_matrix **a, blas_sparse_matrix handle, char letter)
{
    *a = blas_handle_subject(handle, INTERFACE_STANDARD);
    if (!*a)
        return GrB_UNINITIALIZED_OBJECT;
    return letter ? check_field((*a)->field, letter) : GrB_SUCCESS;
}

static GrB_Info partition_side(struct partition *partition, int64_t *length,
                               struct blocks_given given)
{
    if (given.count < 0 || (!given.listed && given.size < 1))
        return fail(GrB_INVALID_VALUE, "a side cannot be %d times %d long", given.count,
                    given.listed ? 1 : given.size);
    *partition = (struct partition){given.count, given.size, NULL};
    *length = (int64_t)given.count * given.size;
    if (given.listed) {
        if (!given.sizes && given.count)
            return fail(GrB_NULL_POINTER, "a list of block sizes is NULL");
        int64_t *starts = memory_new_zeroed(bytes_for(partition->count + 1, sizeof *starts));
        if (!starts)
            return GrB_OUT_OF_MEMORY;
        partition->starts = starts;
        for (int k = 0; k < given.count; k++) {
            if (given.sizes[k] < 1)
                return fail(GrB_INVALID_VALUE, "a block's size is %d", given.sizes[k]);
            starts[k + 1] = starts[k] + given.sizes[k];
        }
        *length = starts[given.count];
    }
    if (*length > INT_MAX)
        return fail(GrB_INVALID_VALUE, "a side of %lld does not fit an int", (long long)*length);
    return GrB_SUCCESS;
}

static void free_insertions(struct standard_matrix *a)
{
    memory_free(a->rows);
    memory_free(a->columns);
    memory_free(a->values);
    a->rows = a->columns = NULL;
    a->values = NULL;
}

static void standard_free(struct standard_matrix *a)
{
    free_insertions(a);
    memory_free(a->partitions[0].starts);
    memory_free(a->partitions[1].starts);
    sparse_free(a->matrix);
    memory_free(a);
}

GrB_Info standard_begin(blas_sparse_matrix *handle, char letter, struct blocks_given rows,
                        struct blocks_given columns)
{
    GrB_Info info = GrB_SUCCESS;
    struct standard_matrix *a = memory_new(sizeof *a);
    if (!a)
        return GrB_OUT_OF_MEMORY;
    *a = (struct standard_matrix){.field = field_named(letter),
                                  .state = blas_new_handle,
                                  .symmetry = blas_general,
                                  .order_hint = blas_rowmajor,
                                  .sparsity_hint = blas_irregular};
    TRY(partition_side(&a->partitions[0], &a->height, rows));
    TRY(partition_side(&a->partitions[1], &a->width, columns));
    TRY(blas_handle_new(handle, INTERFACE_STANDARD, a));
    return GrB_SUCCESS;
done:
    standard_free(a);
    return info;
}

static void assemble(struct job *job, void *context)
{
    struct standard_matrix *a = context;
    const struct type *type = a->field.type;
    size_t index_bytes = bytes_for(a->count, sizeof *a->rows);
    struct buffer *values = job_borrow(job, a->values, bytes_for(a->count, type->size));
    struct tuples tuples = {job_borrow(job, a->rows, index_bytes),
                            job_borrow(job, a->columns, index_bytes), false,
                            matrix_of_list(type, values, a->count)};
    struct matrix built =
        matrix_build(job, matrix_shape(type, a->height, a->width), &tuples, a->field.plus);
    sparse_hold(job, &a->matrix, a->field, (struct scheme){.block = 1}, &built);
}

GrB_Info standard_end(blas_sparse_matrix handle, char letter)
{
    struct standard_matrix *a;
    CHECK(standard_find(&a, handle, letter));
    if (a->state == blas_valid_handle)
        return fail(GrB_INVALID_VALUE, "the matrix's construction has already ended");
    CHECK(run_on(HOST, blas_call_name(), assemble, a));
    free_insertions(a);
    a->count = a->matrix->entries;
    a->state = blas_valid_handle;
    return GrB_SUCCESS;
}

GrB_Info standard_destroy(blas_sparse_matrix handle)
{
    struct standard_matrix *a = blas_handle_retire(handle, INTERFACE_STANDARD);
    if (!a)
        return GrB_UNINITIALIZED_OBJECT;
    standard_free(a);
    return GrB_SUCCESS;
}

/* 0 for any other name. */
static unsigned reading_of_symmetry(int name)
{
    const unsigned lower = READ_BELOW | READ_DIAGONAL;
    const unsigned upper = READ_ABOVE | READ_DIAGONAL;
    switch (name) {
    case blas_general:
        return READ_ALL;
    case blas_lower_triangular:
        return lower;
    case blas_upper_triangular:
        return upper;
    case blas_lower_symmetric:
        return lower | READ_MIRRORED;
    case blas_upper_symmetric:
        return upper | READ_MIRRORED;
    case blas_lower_hermitian:
        return lower | READ_MIRRORED | READ_HERMITIAN;
    case blas_upper_hermitian:
        return upper | READ_MIRRORED | READ_HERMITIAN;
    default:
        return 0;
    }
}

unsigned standard_reading(const struct standard_matrix *a)
{
    unsigned reading = reading_of_symmetry((int)a->symmetry);
    return a->unit ? reading_with_unit_diagonal(reading) : reading;
}

static GrB_Info set_symmetry(struct standard_matrix *a, int name)
{
    unsigned reading = reading_of_symmetry(name);
    if (!reading)
        return fail(GrB_INVALID_VALUE, "%d is not a property that can be set", name);
    if (name != blas_general && a->symmetry != blas_general && (int)a->symmetry != name)
        return fail(GrB_INVALID_VALUE, "the matrix already has the property %d, which excludes %d",
                    a->symmetry, name);
    if (reading & READ_MIRRORED && a->height != a->width)
        return fail(GrB_DIMENSION_MISMATCH, "a %lld x %lld matrix cannot be symmetric or Hermitian",
                    (long long)a->height, (long long)a->width);
    a->symmetry = (enum blas_symmetry_type)name;
    return GrB_SUCCESS;
}

GrB_Info standard_set_property(blas_sparse_matrix handle, int name)
{
    struct standard_matrix *a;
    CHECK(standard_find(&a, handle, 0));
    if (a->state != blas_new_handle)
        return fail(GrB_INVALID_VALUE, "properties must be set before the first insertion");
    if (name == blas_zero_base || name == blas_one_base)
        a->base = name == blas_one_base;
    else if (name == blas_unit_diag || name == blas_non_unit_diag)
        a->unit = name == blas_unit_diag;
    else if (name == blas_rowmajor || name == blas_colmajor)
        a->order_hint = name;
    else if (name >= blas_regular && name <= blas_unassembled)
        a->sparsity_hint = name;
    else
        return set_symmetry(a, name);
    return GrB_SUCCESS;
}

/* -1 for a name that is no property. */
static int64_t property_of(const struct standard_matrix *a, int name)
{
    unsigned reading = standard_reading(a);
    switch (name) {
    case blas_num_rows:
        return a->height;
    case blas_num_cols:
        return a->width;
    case blas_num_nonzeros:
        return smaller(a->count, INT_MAX);
    case blas_complex:
    case blas_real:
        return !(a->field.traits & NUMBERS_COMPLEX) == (name == blas_real);
    case blas_double_precision:
    case blas_single_precision:
        return !(a->field.traits & NUMBERS_SINGLE) == (name == blas_double_precision);
    case blas_zero_base:
    case blas_one_base:
        return a->base == (name == blas_one_base);
    case blas_unit_diag:
    case blas_non_unit_diag:
        return a->unit == (name == blas_unit_diag);
    case blas_symmetric:
        return reading & READ_MIRRORED && !(reading & READ_HERMITIAN);
    case blas_hermitian:
        return (reading & READ_HERMITIAN) != 0;
    case blas_triangular:
        return a->symmetry == blas_lower_triangular || a->symmetry == blas_upper_triangular;
    case blas_rowmajor:
    case blas_colmajor:
        return a->order_hint == name;
    default:
        if (name >= blas_regular && name <= blas_unassembled)
            return a->sparsity_hint == name;
        return reading_of_symmetry(name) ? (int)a->symmetry == name : -1;
    }
}

GrB_Info standard_get_property(int *value, blas_sparse_matrix handle, int name)
{
    struct standard_matrix *a;
    GrB_Info info = standard_find(&a, handle, 0);
    if (name >= blas_invalid_handle && name <= blas_valid_handle) {
        error_clear();
        *value = name == (int)(a ? a->state : blas_invalid_handle);
        return GrB_SUCCESS;
    }
    CHECK(info);
    *value = (int)property_of(a, name);
    return *value < 0 ? fail(GrB_INVALID_VALUE, "%d is not a property", name) : GrB_SUCCESS;
}
