/* Making scalars, vectors and matrices, and asking their sizes. */
#include "api/objects.h"

#include "api/delivery.h"
#include "base/memory.h"
#include "object/delta.h"
#include "ops/distributed/distributed.h"

GrB_Info check_object(const void *handle, enum rank rank, const char *what)
{
    const struct object *object = handle;
    if (!object || object->handle.kind != HANDLE_OBJECT)
        return check_handle(handle, HANDLE_OBJECT, what);
    if (rank == RANK_MATRIX ||
        (object_width(object) == 1 && (rank == RANK_VECTOR || object_height(object) == 1)))
        return GrB_SUCCESS;
    return fail(GrB_INVALID_OBJECT, "%s is %lld x %lld, which is not a %s", what,
                (long long)object_height(object), (long long)object_width(object),
                rank == RANK_VECTOR ? "vector" : "scalar");
}

GrB_Info check_any_object(const void *handle, enum rank rank, const char *what)
{
    bool is_taken = rank == RANK_MATRIX && is_distributed(handle);
    return is_taken ? GrB_SUCCESS : check_object(handle, rank, what);
}

GrB_Info check_c_type(const struct type **c_type, const struct type *other, const char *what)
{
    if (!*c_type && other->code < TYPE_USER)
        return fail(GrB_DOMAIN_MISMATCH, "%s has the type %s, but _UDT is for users' types", what,
                    type_name(other));
    if (*c_type && other->code == TYPE_USER)
        return fail(GrB_DOMAIN_MISMATCH, "%s has the type %s, which cannot be cast to or from %s",
                    what, type_name(other), type_name(*c_type));
    if (!*c_type)
        *c_type = other;
    return GrB_SUCCESS;
}

static GrB_Info make(void *result, GrB_Type type, GrB_Index height, GrB_Index width)
{
    CHECK(check_new_object(result, type));
    CHECK(check_dimensions(height, width));
    return object_new(result, (const struct type *)type, (int64_t)height, (int64_t)width);
}

static GrB_Info duplicate(void *result, void *original, enum rank rank)
{
    struct object *copy;
    CHECK(clear_result(result));
    CHECK(check_any_object(original, rank, "the original"));
    CHECK((is_distributed(original) ? distributed_duplicate : object_duplicate)(&copy, original));
    const char *name = ((struct object *)original)->handle.name;
    copy->handle.name = name ? memory_copy_string(name) : NULL;
    return deliver_object(result, copy,
                          name && !copy->handle.name ? GrB_OUT_OF_MEMORY : GrB_SUCCESS);
}

static GrB_Info clear(void *object, enum rank rank)
{
    CHECK(check_any_object(object, rank, "the object"));
    return is_distributed(object) ? distributed_clear(object) : object_clear(object);
}

static GrB_Info check_question(const void *answer, const void *object, enum rank rank)
{
    CHECK(check_any_object(object, rank, "the object"));
    return check_pointer(answer, "the address for the answer");
}

static GrB_Info measure(GrB_Index *size, void *object, enum rank rank, bool across)
{
    CHECK(check_question(size, object, rank));
    *size = (GrB_Index)(across ? object_width(object) : object_height(object));
    return GrB_SUCCESS;
}

static GrB_Info count(GrB_Index *nvals, void *object, enum rank rank)
{
    int64_t entries;
    CHECK(check_question(nvals, object, rank));
    CHECK((is_distributed(object) ? any_object_count : object_entries)(object, &entries));
    *nvals = (GrB_Index)entries;
    return GrB_SUCCESS;
}

static GrB_Info tell_type(GrB_Type *type, void *object, enum rank rank)
{
    CHECK(check_question(type, object, rank));
    *type = (GrB_Type)((struct object *)object)->stored.type;
    return GrB_SUCCESS;
}

static GrB_Info weigh(size_t *bytes, void *handle, enum rank rank)
{
    const struct object *object = handle;
    CHECK(check_question(bytes, object, rank));
    if (object->producer)
        CHECK(object_finish(handle));
    *bytes = sizeof *object + delta_bytes(object);
    for (size_t k = 0; k < LENGTH(object->stored.buffers); k++)
        *bytes += object->stored.buffers[k] ? object->stored.buffers[k]->bytes : 0;
    return GrB_SUCCESS;
}

GrB_Info GrB_Scalar_new(GrB_Scalar *s, GrB_Type type)
{
    return ENTER(NULL, make(s, type, 1, 1));
}

GrB_Info GrB_Vector_new(GrB_Vector *v, GrB_Type type, GrB_Index size)
{
    return ENTER(NULL, make(v, type, size, 1));
}

GrB_Info GrB_Matrix_new(GrB_Matrix *A, GrB_Type type, GrB_Index nrows, GrB_Index ncols)
{
    return ENTER(NULL, make(A, type, nrows, ncols));
}

GrB_Info GrB_Vector_size(GrB_Index *size, GrB_Vector v)
{
    return ENTER(NULL, measure(size, v, RANK_VECTOR, false));
}

GrB_Info GrB_Matrix_nrows(GrB_Index *nrows, GrB_Matrix A)
{
    return ENTER(NULL, measure(nrows, A, RANK_MATRIX, false));
}

GrB_Info GrB_Matrix_ncols(GrB_Index *ncols, GrB_Matrix A)
{
    return ENTER(NULL, measure(ncols, A, RANK_MATRIX, true));
}

#define DEFINE_COMMON(Kind, A, rank)                               \
    GrB_Info GrB_##Kind##_dup(GrB_##Kind *copy, GrB_##Kind A)      \
    {                                                              \
        return ENTER(NULL, duplicate(copy, A, rank));              \
    }                                                              \
    GrB_Info GrB_##Kind##_clear(GrB_##Kind A)                      \
    {                                                              \
        return ENTER(A, clear(A, rank));                           \
    }                                                              \
    GrB_Info GrB_##Kind##_nvals(GrB_Index *nvals, GrB_##Kind A)    \
    {                                                              \
        return ENTER(NULL, count(nvals, A, rank));                 \
    }                                                              \
    GrB_Info GxB_##Kind##_type(GrB_Type *type, GrB_##Kind A)       \
    {                                                              \
        return ENTER(NULL, tell_type(type, A, rank));              \
    }                                                              \
    GrB_Info GxB_##Kind##_memoryUsage(size_t *bytes, GrB_##Kind A) \
    {                                                              \
        return ENTER(NULL, weigh(bytes, A, rank));                 \
    }

DEFINE_COMMON(Scalar, s, RANK_SCALAR)
DEFINE_COMMON(Vector, v, RANK_VECTOR)
DEFINE_COMMON(Matrix, A, RANK_MATRIX)
