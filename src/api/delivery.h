/* For calls that make an object and then fill it. `result` is the address of the caller's handle.
 */
#ifndef API_DELIVERY_H
#define API_DELIVERY_H

#include "api/entry.h"

/* Sets the handle to NULL, which is what a failed call leaves there. */
static inline GrB_Info clear_result(void *result)
{
    CHECK(check_pointer(result, "the place for the new object"));
    *(struct object **)result = NULL;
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
