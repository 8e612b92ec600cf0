/* Contexts. The world's fields are Weft's settings; another context overrides them for each thread
 * that engages it. */
#include "api/global.h"

#include "api/arenas.h"
#include "api/interface.h"
#include "base/memory.h"
#include "base/settings.h"
#include "runtime/cpu/threads.h"
#include "runtime/device.h"
#include "runtime/queues.h"
#include "weft/device.h"

#include <omp.h>

enum { DEFAULT_CHUNK = 65536, ANY_GPU = -1 };

struct context {
    struct handle handle;
    int threads;          /* 0 for OpenMP's default */
    weft_backend backend; /* WEFT_BACKEND_AUTO leaves it to the settings */
    int gpu_id;           /* as set through version 9's field */
    int arenas[2];        /* GxB_ARENA_DATA and GxB_ARENA_HEADER */
    double chunk;         /* only read back */
    bool has_stream;
    void *stream;
};

static struct context world;
GxB_Context GxB_CONTEXT_WORLD = (GxB_Context)&world;

/* Never followed, only compared: another thread may have freed it. */
static _Thread_local const struct context *engaged;

static _Thread_local int engaged_arenas[2];

int current_arena(int field)
{
    return (engaged ? engaged_arenas : world.arenas)[field - GxB_ARENA_DATA];
}

static int threads_of(const struct context *context)
{
    int threads = context == &world ? settings.threads : context->threads;
    return threads ? threads : omp_get_max_threads();
}

static weft_backend backend_of(const struct context *context)
{
    return context->backend == WEFT_BACKEND_AUTO ? settings.backend : context->backend;
}

static void engage(const struct context *context)
{
    engaged = context == &world ? NULL : context;
    memcpy(engaged_arenas, context->arenas, sizeof engaged_arenas);
    thread_limit_override(engaged ? threads_of(engaged) : 0);
    placement_override(engaged ? engaged->backend : WEFT_BACKEND_AUTO);
    if (context->has_stream)
        queue_choose_stream(context->stream);
    else
        queue_forget_stream();
}

void context_reset_world(void)
{
    world = (struct context){{HANDLE_CONTEXT, true, "GxB_CONTEXT_WORLD", NULL},
                             .gpu_id = ANY_GPU,
                             .chunk = DEFAULT_CHUNK};
    engage(&world);
    arenas_reset();
}

void context_free(struct handle *context)
{
    if ((const struct context *)context == engaged)
        engage(&world);
    handle_free(context);
}

static int gpus_present(void)
{
    bool present = device_open() == GrB_SUCCESS;
    error_clear();
    return present;
}

static struct property get(struct handle *handle, int field)
{
    const struct context *context = (const struct context *)handle;
    switch (field) {
    case GrB_NAME:
        return text_property(handle->name);
    case GxB_NTHREADS:
        return integer_property(threads_of(context));
    case GxB_CHUNK:
        return number_property(FORM_REAL, context->chunk);
    case GxB_NGPUS:
        return integer_property(backend_of(context) != WEFT_BACKEND_CPU && gpus_present());
    case GxB_NGPUS_MAX:
        return integer_property(gpus_present());
    case GxB_ARENA_DATA:
    case GxB_ARENA_HEADER:
        return integer_property(context->arenas[field - GxB_ARENA_DATA]);
    case GxB_GPU_IDS:
        return array_property(&settings.gpu_id, 1, TYPE_INT32);
    default:
        return field && field == interface->gpu_id_field ? integer_property(context->gpu_id)
                                                         : no_such_property();
    }
}

/* A process uses one GPU, whichever context names it. */
static GrB_Info choose_gpu(int id)
{
    if (id < 0)
        return fail(GrB_INVALID_VALUE, "%d is not the number of a GPU", id);
    if (id != settings.gpu_id && device_state() == DEVICE_READY)
        return fail(GrB_INVALID_VALUE, "GPU %d is already in use, and a process uses only one",
                    settings.gpu_id);
    settings.gpu_id = id;
    return GrB_SUCCESS;
}

static GrB_Info set_gpu_ids(struct property ids)
{
    if (ids.form != FORM_ARRAY || (ids.data && ids.size < sizeof(int32_t)))
        return fail(GrB_INVALID_VALUE, "GxB_GPU_IDS takes an array of int32_t, or NULL");
    return choose_gpu(ids.data ? *(const int32_t *)ids.data : 0);
}

static void allow_gpu(struct context *context, bool allowed)
{
    weft_backend *backend = context == &world ? &settings.backend : &context->backend;
    if (!allowed || *backend == WEFT_BACKEND_CPU)
        *backend = allowed ? WEFT_BACKEND_AUTO : WEFT_BACKEND_CPU;
}

static GrB_Info set_number(struct context *context, int field, struct property value)
{
    int number;
    CHECK(property_to_int(&number, value));
    if (field == GxB_NTHREADS) {
        *(context == &world ? &settings.threads : &context->threads) =
            (int)smaller(larger(number, 0), MOST_THREADS);
    } else if (field == GxB_CHUNK) {
        context->chunk = value.number < 1 ? DEFAULT_CHUNK : value.number;
    } else if (field == GxB_ARENA_DATA || field == GxB_ARENA_HEADER) {
        CHECK(check_arena(number));
        context->arenas[field - GxB_ARENA_DATA] = number;
    } else if (field == GxB_NGPUS) {
        allow_gpu(context, number != 0);
    } else if (field && field == interface->gpu_id_field) {
        if (number >= 0)
            CHECK(choose_gpu(number));
        context->gpu_id = number < 0 ? ANY_GPU : number;
    } else {
        return refuse_field(field);
    }
    if (context == engaged)
        engage(context);
    return GrB_SUCCESS;
}

static GrB_Info set(struct handle *handle, int field, struct property value)
{
    if (field == GrB_NAME)
        return rename_handle(handle, value);
    if (field == GxB_GPU_IDS)
        return set_gpu_ids(value);
    return property_is_number(value) ? set_number((struct context *)handle, field, value)
                                     : refuse_field(field);
}

const struct properties context_properties = {HANDLE_CONTEXT, get, set};

static GrB_Info make(GxB_Context *context)
{
    struct context made = {.handle.kind = HANDLE_CONTEXT,
                           .threads = settings.threads,
                           .gpu_id = world.gpu_id,
                           .arenas = {world.arenas[0], world.arenas[1]},
                           .chunk = world.chunk};
    CHECK(check_pointer(context, "the address for the handle"));
    *context = memory_copy(&made, sizeof made);
    return *context ? GrB_SUCCESS : GrB_OUT_OF_MEMORY;
}

static GrB_Info check_and_engage(const struct context *context)
{
    CHECK(check_handle(context, HANDLE_CONTEXT, "the context"));
    engage(context);
    return GrB_SUCCESS;
}

static GrB_Info disengage(const struct context *context)
{
    CHECK(check_optional_handle(context, HANDLE_CONTEXT, "the context"));
    if (context && context != &world && engaged && context != engaged)
        return fail(GrB_INVALID_VALUE, "this thread has engaged another context");
    engage(&world);
    return GrB_SUCCESS;
}

static GrB_Info set_backend(struct context *context, weft_backend backend)
{
    CHECK(check_handle(context, HANDLE_CONTEXT, "the context"));
    if (context == &world)
        return fail(GrB_INVALID_VALUE, "the world's back end is set by weft_set_backend");
    if ((unsigned)backend > WEFT_BACKEND_CUDA)
        return fail(GrB_INVALID_VALUE, "%d is not a weft_backend", (int)backend);
    if (backend == WEFT_BACKEND_CUDA)
        CHECK(device_open());
    context->backend = backend;
    if (context == engaged)
        engage(context);
    return GrB_SUCCESS;
}

GrB_Info weft_context_set_backend(GxB_Context context, weft_backend backend)
{
    return ENTER(NULL, set_backend((struct context *)context, backend));
}

static GrB_Info set_stream(struct context *context, void *stream)
{
    CHECK(check_handle(context, HANDLE_CONTEXT, "the context"));
    if (context == &world)
        return fail(GrB_INVALID_VALUE, "GxB_CONTEXT_WORLD takes no stream; make a context for it");
    context->has_stream = stream != WEFT_ON_HOST;
    context->stream = stream;
    if (context == engaged)
        engage(context);
    return GrB_SUCCESS;
}

GrB_Info weft_context_set_stream(GxB_Context context, void *stream)
{
    return ENTER(context, set_stream((struct context *)context, stream));
}

GrB_Info GxB_Context_new(GxB_Context *context)
{
    return ENTER(NULL, make(context));
}

/* Many threads may engage one context at once, so no message is left on it. */
GrB_Info GxB_Context_engage(GxB_Context context)
{
    return ENTER(NULL, check_and_engage((const struct context *)context));
}

GrB_Info GxB_Context_disengage(GxB_Context context)
{
    return ENTER(NULL, disengage((const struct context *)context));
}
