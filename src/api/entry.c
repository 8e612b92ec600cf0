#include "api/entry.h"

#include "api/interface.h"
#include "ops/distributed/team.h"

#include <stdlib.h>
#include <string.h>

_Atomic bool library_is_started;

bool api_enter(void)
{
    error_clear();
    if (!library_is_started)
        error_set("the library is not started; call GrB_init first");
    return library_is_started;
}

static bool can_keep_message(const struct handle *handle)
{
    return handle && handle_is_live(handle) && !handle->built_in;
}

/* A call that succeeded may have a message too: the log of a compile that it did without. */
static OUT_OF_LINE void leave_message(const char *name, struct handle *handle, GrB_Info info)
{
    bool has_message = error_message()[0] != '\0';
    if (has_message)
        error_set("%s: %s", name, error_message());
    if (info != GrB_PANIC && can_keep_message(handle)) {
        free(handle->error);
        handle->error = has_message ? strdup(error_message()) : NULL;
    }
}

GrB_Info api_leave(const char *name, void *subject, GrB_Info info)
{
    struct handle *handle = subject;
    if (team.size)
        info = team_share_refusal(info);
    if (error_message()[0] || (info != GrB_PANIC && can_keep_message(handle) && handle->error))
        leave_message(name, handle, info);
    return info <= GxB_JIT_ERROR ? interface_code(info) : info;
}

GrB_Info check_pointer(const void *pointer, const char *what)
{
    return pointer ? GrB_SUCCESS : fail(GrB_NULL_POINTER, "%s is NULL", what);
}

static const char *kind_name(enum handle_kind kind)
{
    static const char *const names[] = {"type",
                                        "unary operator",
                                        "binary operator",
                                        "index-unary operator",
                                        "index-binary operator",
                                        "select operator",
                                        "monoid",
                                        "semiring",
                                        "descriptor",
                                        "matrix, vector or scalar",
                                        "context",
                                        "global object"};
    return names[kind - HANDLE_TYPE];
}

GrB_Info check_handle(const void *handle, enum handle_kind kind, const char *what)
{
    CHECK(check_pointer(handle, what));
    if (kind == HANDLE_OBJECT && is_distributed(handle))
        return fail(GrB_NOT_IMPLEMENTED,
                    "%s is distributed, which this call does not support; gather it first", what);
    if (((const struct handle *)handle)->kind != kind)
        return fail(GrB_UNINITIALIZED_OBJECT, "%s is not a live %s; it was freed, or never made",
                    what, kind_name(kind));
    return GrB_SUCCESS;
}

GrB_Info check_any_handle(const void *handle, enum handle_kind kind, const char *what)
{
    bool is_taken = kind == HANDLE_OBJECT && is_distributed(handle);
    return is_taken ? GrB_SUCCESS : check_handle(handle, kind, what);
}

GrB_Info check_optional_handle(const void *handle, enum handle_kind kind, const char *what)
{
    return handle ? check_handle(handle, kind, what) : GrB_SUCCESS;
}

GrB_Info check_cast(const struct type *to, const char *to_what, const struct type *from,
                    const char *from_what)
{
    if (!to || can_cast(to, from))
        return GrB_SUCCESS;
    return fail(GrB_DOMAIN_MISMATCH,
                "%s has the type %s, which cannot be cast to %s, the type of %s", from_what,
                type_name(from), type_name(to), to_what);
}

GrB_Info check_descriptor(const struct descriptor **checked, const void *descriptor)
{
    static const struct descriptor defaults = {.handle = {HANDLE_DESCRIPTOR, true, NULL, NULL}};
    *checked = descriptor ? descriptor : &defaults;
    return check_handle(*checked, HANDLE_DESCRIPTOR, "the descriptor");
}
