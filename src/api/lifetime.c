/* free, wait and error, for every kind of handle. */
#include "GraphBLAS.h"

#include "api/global.h"
#include "api/kinds.h"
#include "ops/distributed/distributed.h"
#include "runtime/device.h"

static void destroy(struct handle *handle)
{
    switch (handle->kind) {
    case HANDLE_TYPE:
        type_free((struct type *)handle);
        break;
    case HANDLE_UNARY_OP:
    case HANDLE_BINARY_OP:
    case HANDLE_INDEX_UNARY_OP:
    case HANDLE_INDEX_BINARY_OP:
        op_free((struct op *)handle);
        break;
    case HANDLE_MONOID:
        monoid_free((struct monoid *)handle);
        break;
    case HANDLE_OBJECT:
    case HANDLE_DISTRIBUTED:
        any_object_free((struct object *)handle);
        break;
    case HANDLE_CONTEXT:
        context_free(handle);
        break;
    default:
        handle_free(handle);
    }
}

/* It does not enter the library, so that it works after GrB_finalize, and so that cleaning up
 * after a failure leaves that failure's message alone. As in SuiteSparse, it is no error to free
 * what is not a live object. */
static GrB_Info release(const char *name, void *address, enum handle_kind kind)
{
    struct handle **handle = address;
    if (handle && *handle && !handle_is_live(*handle))
        *handle = NULL;
    if (!handle || !*handle)
        return GrB_SUCCESS;
    GrB_Info info = check_any_handle(*handle, kind, "the object");
    if (info != GrB_SUCCESS)
        return api_leave(name, NULL, info);
    if (!(*handle)->built_in) {
        destroy(*handle);
        *handle = NULL;
    }
    return GrB_SUCCESS;
}

/* Another thread may have given the work to its own queue. */
static GrB_Info wait_for_writers(const struct matrix *a)
{
    for (size_t k = 0; k < LENGTH(a->buffers); k++)
        if (a->buffers[k] && a->buffers[k]->users)
            CHECK(queue_order_read(&a->buffers[k]->users));
    return device_wait();
}

/* The GPU's failure concerns only the objects that it takes with it. */
static GrB_Info wait_for_device(const struct object *object)
{
    GrB_Info info =
        device_state() == DEVICE_READY ? wait_for_writers(&object->stored) : GrB_SUCCESS;
    if (device_state() != DEVICE_RETIRED)
        return info;
    error_clear();
    return matrix_is_lost(&object->stored) ? device_report_loss() : GrB_SUCCESS;
}

static GrB_Info complete(void *handle, enum handle_kind kind, int mode)
{
    CHECK(check_any_handle(handle, kind, "the object"));
    if (mode != GrB_COMPLETE && mode != GrB_MATERIALIZE)
        return fail(GrB_INVALID_VALUE, "%d is neither GrB_COMPLETE nor GrB_MATERIALIZE", mode);
    if (kind != HANDLE_OBJECT)
        return GrB_SUCCESS;
    CHECK(object_finish(handle));
    return wait_for_device(handle);
}

static GrB_Info tell_error(const char **message, const void *object, enum handle_kind kind)
{
    const struct handle *handle = object;
    CHECK(check_pointer(message, "the address for the message"));
    if (handle)
        CHECK(check_any_handle(handle, kind, "the object"));
    *message = handle && handle->error ? handle->error : "";
    return GrB_SUCCESS;
}

#define DEFINE_LIFETIME(prefix, Kind)                                              \
    GrB_Info prefix##_##Kind##_free(prefix##_##Kind *object)                       \
    {                                                                              \
        return release(__func__, object, KIND_##Kind);                             \
    }                                                                              \
    GrB_Info prefix##_##Kind##_wait(prefix##_##Kind object, int mode)              \
    {                                                                              \
        return ENTER(object, complete(object, KIND_##Kind, mode));                 \
    }                                                                              \
    GrB_Info prefix##_##Kind##_error(const char **message, prefix##_##Kind object) \
    {                                                                              \
        return tell_error(message, object, KIND_##Kind);                           \
    }

GB_FOR_EACH_HANDLE(DEFINE_LIFETIME)
