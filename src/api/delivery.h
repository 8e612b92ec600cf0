/* For calls that make an object and then fill it. `result` is the address of the caller's handle.
 */
#ifndef API_DELIVERY_H
#define API_DELIVERY_H

#include "api/entry.h"

/* Sets a handle of any kind to NULL, which a failed call leaves there so that it can be freed. */
static inline GrB_Info clear_result(void *result)
{
    CHECK(check_pointer(result, "the address for the handle"));
    *(void **)result = NULL;
    return GrB_SUCCESS;
}

static inline GrB_Info check_new_object(void *result, const void *type)
{
    CHECK(clear_result(result));
    return check_handle(type, HANDLE_TYPE, "the type");
}

/* Gives the object to the caller if `filled` is GrB_SUCCESS, and else frees it. */
static inline GrB_Info deliver_object(void *result, struct object *made, GrB_Info filled)
{
    if (filled == GrB_SUCCESS)
        *(struct object **)result = made;
    else
        object_free(made);
    return filled;
}

#endif
