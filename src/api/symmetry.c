/* A user's word that a matrix is symmetric. */
#include "weft/graph.h"

#include "api/entry.h"

static GrB_Info assume_symmetric(struct object *object)
{
    CHECK(check_any_handle(object, HANDLE_OBJECT, "A"));
    if (object_height(object) != object_width(object))
        return fail(GrB_DIMENSION_MISMATCH, "A is %lld x %lld, but must be square",
                    (long long)object_height(object), (long long)object_width(object));
    CHECK(object_finish(object));
    object_drop_transpose(object);
    object->symmetric = true;
    return GrB_SUCCESS;
}

GrB_Info weft_assume_symmetric(GrB_Matrix A)
{
    return ENTER(A, assume_symmetric((struct object *)A));
}
