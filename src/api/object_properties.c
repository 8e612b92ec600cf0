/* The properties of scalars, vectors and matrices. */
#include "api/objects.h"

struct storage {
    struct object *object;
    struct format_policy policy;
    bool by_column;
};

static void restore_in(struct job *job, void *context)
{
    const struct storage *wanted = context;
    struct object *object = wanted->object;
    struct matrix a = object->stored;
    if (wanted->by_column != object->by_column)
        a = matrix_transpose(job, &a);
    a = matrix_conform(job, &a, wanted->policy);
    object_adopt(job, object, &a);
    if (job_ok(job)) {
        object->policy = wanted->policy;
        object->by_column = wanted->by_column;
    }
}

static GrB_Info set_number(void *handle, int32_t value, int field)
{
    struct object *object = handle;
    CHECK(check_object(object, RANK_MATRIX, "the object"));
    struct storage wanted = {object, object->policy, object->by_column};
    if (field == GxB_SPARSITY_CONTROL)
        wanted.policy.allowed = value & ANY_FORMAT ? value & ANY_FORMAT : ANY_FORMAT;
    else if (field == GrB_STORAGE_ORIENTATION_HINT)
        wanted.by_column =
            object_width(object) == 1 || (object_height(object) != 1 && value == GrB_COLMAJOR);
    else
        return fail(GrB_INVALID_VALUE, "there is no field %d to set", field);
    CHECK(object_finish(object));
    return run_placed(&(struct placement){"GrB_set", {object}, object->stored.slots, 0}, restore_in,
                      &wanted);
}

static GrB_Info get_number(void *handle, int32_t *value, int field)
{
    struct object *object = handle;
    CHECK(check_object(object, RANK_MATRIX, "the object"));
    CHECK(check_pointer(value, "the value"));
    CHECK(object_finish(object));
    if (field == GxB_SPARSITY_CONTROL)
        *value = object->policy.allowed;
    else if (field == GxB_SPARSITY_STATUS)
        *value = (int32_t)object->stored.format;
    else if (field == GrB_STORAGE_ORIENTATION_HINT)
        *value = object->by_column ? GrB_COLMAJOR : GrB_ROWMAJOR;
    else
        return fail(GrB_INVALID_VALUE, "there is no field %d to get", field);
    return GrB_SUCCESS;
}

GrB_Info GrB_Vector_get_INT32(GrB_Vector object, int32_t *value, int field)
{
    return ENTER(NULL, get_number(object, value, field));
}

GrB_Info GrB_Matrix_get_INT32(GrB_Matrix object, int32_t *value, int field)
{
    return ENTER(NULL, get_number(object, value, field));
}

GrB_Info GrB_Vector_set_INT32(GrB_Vector object, int32_t value, int field)
{
    return ENTER(object, set_number(object, value, field));
}

GrB_Info GrB_Matrix_set_INT32(GrB_Matrix object, int32_t value, int field)
{
    return ENTER(object, set_number(object, value, field));
}
