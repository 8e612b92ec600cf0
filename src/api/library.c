/* Starting and stopping the library. */
#include "GraphBLAS.h"

#include "api/global.h"
#include "base/memory.h"
#include "base/recycling.h"
#include "base/settings.h"
#include "jit/jit.h"
#include "runtime/device.h"

static GrB_Info start(int mode, struct allocator given)
{
    error_clear();
    if (library_is_started)
        return fail(GrB_INVALID_VALUE, "the library is already started");
    if (mode != GrB_NONBLOCKING && mode != GrB_BLOCKING && mode != GxB_NONBLOCKING_GPU &&
        mode != GxB_BLOCKING_GPU)
        return fail(GrB_INVALID_VALUE, "%d is not a GrB_Mode", mode);
    if (!given.allocate || !given.release)
        return fail(GrB_NULL_POINTER, "the malloc and free functions must not be NULL");
    CHECK(settings_load());
    if (settings.backend == WEFT_BACKEND_CUDA && device_open() != GrB_SUCCESS)
        return fail(GxB_GPU_ERROR, "WEFT_BACKEND is cuda, but there is %s", error_message());
    settings.blocking = mode == GrB_BLOCKING || mode == GxB_BLOCKING_GPU;
    allocator = given;
    recycling_start();
    object_reset_defaults();
    global_reset(mode);
    library_is_started = true;
    return GrB_SUCCESS;
}

GrB_Info GrB_init(int mode)
{
    return api_leave(__func__, NULL,
                     start(mode, (struct allocator){malloc, calloc, realloc, free}));
}

GrB_Info GxB_init(int mode, void *(*user_malloc)(size_t), void *(*user_calloc)(size_t, size_t),
                  void *(*user_realloc)(void *, size_t), void (*user_free)(void *))
{
    struct allocator given = {user_malloc, user_calloc, user_realloc, user_free};
    return api_leave(__func__, NULL, start(mode, given));
}

/* The allocator stays, because objects may still be freed. */
GrB_Info GrB_finalize(void)
{
    library_is_started = false;
    device_close();
    recycling_stop();
    jit_clear();
    jit_options_reset();
    return GrB_SUCCESS;
}

static GrB_Info tell(int *flag, bool answer)
{
    error_clear();
    CHECK(check_pointer(flag, "the flag"));
    *flag = answer;
    return GrB_SUCCESS;
}

GrB_Info GxB_initialized(int *flag)
{
    return api_leave(__func__, NULL, tell(flag, library_is_started));
}

GrB_Info GxB_finalized(int *flag)
{
    return api_leave(__func__, NULL, tell(flag, !library_is_started));
}

void GxB_atfork_prepare(void)
{
}

void GxB_atfork_parent(void)
{
}

void GxB_atfork_child(void)
{
}

void GB_Global_GrB_init_called_set(bool called)
{
    library_is_started = called;
}

GrB_Info GrB_getVersion(unsigned int *version, unsigned int *subversion)
{
    if (version)
        *version = GRB_VERSION;
    if (subversion)
        *subversion = GRB_SUBVERSION;
    return GrB_SUCCESS;
}
