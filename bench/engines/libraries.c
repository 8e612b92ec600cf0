/* Opening Weft and SuiteSparse side by side, and counting the memory that each holds. */
#include "engines/graphblas.h"

#include <dlfcn.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct graphblas libraries[GRAPHBLAS_LIBRARIES];
static struct graphblas *entered;
static uint64_t unseen_id;

struct graphblas *graphblas_enter(int library)
{
    entered = &libraries[library];
    return entered;
}

static void count_bytes(int64_t change)
{
    int64_t held = atomic_fetch_add(&entered->heap_bytes, change) + change;
    if (held > entered->heap_peak)
        atomic_store_explicit(&entered->heap_peak, held, memory_order_relaxed);
}

void *graphblas_allocate(size_t bytes)
{
    void *block = malloc(bytes);
    count_bytes((int64_t)malloc_usable_size(block));
    return block;
}

void graphblas_free(void *block)
{
    count_bytes(-(int64_t)malloc_usable_size(block));
    free(block);
}

static void *counted_realloc(void *block, size_t bytes)
{
    int64_t before = (int64_t)malloc_usable_size(block);
    void *moved = realloc(block, bytes);
    if (moved)
        count_bytes((int64_t)malloc_usable_size(moved) - before);
    return moved;
}

bool graphblas_succeeded(const struct graphblas *g, const char *what, GrB_Info info)
{
    if (info == GrB_SUCCESS)
        return true;
    const char *message = "";
    if (g->is_weft)
        weft_last_error(&message);
    return message[0] ? fail("%s", message) : fail("%s returned %d", what, info);
}

bool graphblas_begin(struct graphblas *g, const struct setup *setup)
{
    g->heap_peak = g->heap_bytes;
    if (!g->is_weft)
        return true;
    weft_device_report peak_so_far;
    return graphblas_succeeded(g, "weft_set_backend", weft_set_backend(setup->backend)) &&
           graphblas_succeeded(g, "weft_set_strategy", weft_set_strategy(setup->strategy)) &&
           graphblas_succeeded(g, "weft_set_jit", weft_set_jit(setup->jit)) &&
           (setup->backend != WEFT_BACKEND_CUDA ||
            graphblas_succeeded(g, "weft_device", weft_device(&peak_so_far)));
}

size_t graphblas_peak_bytes(const struct graphblas *g, const struct setup *setup)
{
    weft_device_report device;
    if (!g->is_weft || setup->backend == WEFT_BACKEND_CPU)
        return (size_t)g->heap_peak;
    bool known = setup->backend == WEFT_BACKEND_CUDA && weft_device(&device) == GrB_SUCCESS;
    return known ? device.peak_bytes : 0;
}

static bool find_object(void *handle, const char *name, void *slot)
{
    const void *variable;
    if (!find_symbol(handle, name, (void *)&variable))
        return false;
    memcpy(slot, variable, sizeof(void *));
    return true;
}

#define FUNCTION_ROW(field, symbol) {#symbol, offsetof(struct graphblas, field), find_symbol},
#define OBJECT_ROW(type, field, symbol) {#symbol, offsetof(struct graphblas, field), find_object},

static bool start(struct graphblas *g, void *handle)
{
    static const struct {
        const char *name;
        size_t offset;
        bool (*find)(void *handle, const char *name, void *slot);
    } symbols[] = {GRAPHBLAS_FUNCTIONS(FUNCTION_ROW) GRAPHBLAS_OBJECTS(OBJECT_ROW)};
    for (size_t k = 0; k < LENGTH(symbols); k++)
        if (!symbols[k].find(handle, symbols[k].name, (char *)g + symbols[k].offset))
            return false;
    g->semirings[PLUS_TIMES] = g->plus_times;
    g->semirings[PLUS_TIMES_FP64] = g->plus_times_fp64;
    g->semirings[PLUS_PAIR] = g->plus_pair;
    g->semirings[MIN_PLUS] = g->min_plus;
    g->semirings[MAX_MIN] = g->max_min;
    return CALL(g, init, GrB_NONBLOCKING, graphblas_allocate, NULL, counted_realloc,
                graphblas_free);
}

bool weft_open(int threads, uint64_t run_id)
{
    struct graphblas *g = graphblas_enter(WEFT_LIBRARY);
    g->is_weft = true;
    unseen_id = run_id;
    return start(g, RTLD_DEFAULT) &&
           graphblas_succeeded(g, "weft_set_jit", weft_set_jit(WEFT_JIT_ALWAYS)) &&
           graphblas_succeeded(g, "weft_set_threads", weft_set_threads(threads));
}

/* With no function to fall back on, the operator runs through the JIT or not at all. */
static bool operator_from_text(struct graphblas *g, GrB_BinaryOp *op, const char *word, uint64_t id,
                               const char *expression)
{
    char name[64];
    char text[MESSAGE_BYTES];
    snprintf(name, sizeof name, "bench_%s_%llx", word, (unsigned long long)id);
    snprintf(text, sizeof text, "void %s(float *z, const float *x, const float *y) { *z = %s; }",
             name, expression);
    return CALL(g, operator_new, op, NULL, g->fp32, g->fp32, g->fp32, name, text);
}

bool graphblas_semiring(struct graphblas *g, GrB_Semiring *semiring, enum semiring which)
{
    /* A peer is there to confirm that the text computes what the built-in semiring does. */
    if (which >= MIN_PLUS_TEXT && !g->is_weft)
        which = which == MAX_MIN_TEXT ? MAX_MIN : MIN_PLUS;
    if (!g->semirings[which]) {
        uint64_t id = which == UNSEEN_TEXT ? unseen_id : 0;
        bool widest = which == MAX_MIN_TEXT;
        GrB_BinaryOp least, other;
        GrB_Monoid monoid;
        if (!operator_from_text(g, &least, "min", id, "*x < *y ? *x : *y") ||
            !operator_from_text(g, &other, widest ? "max" : "plus", id,
                                widest ? "*x > *y ? *x : *y" : "*x + *y") ||
            !CALL(g, monoid_new, &monoid, widest ? other : least, widest ? -INFINITY : INFINITY) ||
            !CALL(g, semiring_new, &g->semirings[which], monoid, widest ? least : other))
            return false;
    }
    *semiring = g->semirings[which];
    return true;
}

/* What only SuiteSparse is asked. */
struct global_options {
    GrB_Global global;
    GrB_Info (*get)(GrB_Global global, int32_t *value, int field);
    GrB_Info (*set)(GrB_Global global, int32_t value, int field);
    GrB_Info (*set_text)(GrB_Global global, const char *value, int field);
};

#define OPTION(g, options, verb, value, field) \
    graphblas_succeeded(g, #verb " " #field, (options)->verb((options)->global, value, field))

/* Packaged builds name the compiler and the paths of the machine that built them. Some have no JIT
 * at all, and stay below GxB_JIT_ON; they run the kernels that were compiled with them. */
static bool start_suitesparse_jit(struct graphblas *g, const struct global_options *options,
                                  int32_t *control)
{
    GrB_BinaryOp proof;
    return OPTION(g, options, set_text, "cc", GxB_JIT_C_COMPILER_NAME) &&
           OPTION(g, options, set_text, PEER_JIT_FLAGS, GxB_JIT_C_COMPILER_FLAGS) &&
           OPTION(g, options, set_text, "-shared", GxB_JIT_C_LINKER_FLAGS) &&
           OPTION(g, options, set_text, PEER_JIT_LIBRARIES, GxB_JIT_C_LIBRARIES) &&
           OPTION(g, options, set, GxB_JIT_ON, GxB_JIT_C_CONTROL) &&
           OPTION(g, options, get, control, GxB_JIT_C_CONTROL) &&
           (*control != GxB_JIT_ON || operator_from_text(g, &proof, "first", 0, "*x") ||
            fail("its JIT does not work with cc, and without it the comparison is unfair"));
}

bool suitesparse_open(int library, const char *path, int threads, char version[MESSAGE_BYTES])
{
    /* It exports the same names as Weft, and must call its own. */
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (!handle)
        return fail("%s", dlerror());
    if (dlsym(handle, "weft_last_call"))
        return fail("%s is Weft, not SuiteSparse", path);
    struct graphblas *g = graphblas_enter(library);
    struct global_options options;
    int32_t major, minor, patch, control;
    if (!find_object(handle, "GrB_GLOBAL", (void *)&options.global) ||
        !find_symbol(handle, "GrB_Global_get_INT32", (void *)&options.get) ||
        !find_symbol(handle, "GrB_Global_set_INT32", (void *)&options.set) ||
        !find_symbol(handle, "GrB_Global_set_String", (void *)&options.set_text) ||
        !start(g, handle) || !OPTION(g, &options, get, &major, GrB_LIBRARY_VER_MAJOR) ||
        !OPTION(g, &options, get, &minor, GrB_LIBRARY_VER_MINOR) ||
        !OPTION(g, &options, get, &patch, GrB_LIBRARY_VER_PATCH))
        return false;
    if (major != (library == SUITESPARSE_9_LIBRARY ? 9 : 10))
        return fail("%s is of version %d", path, major);
    if (!OPTION(g, &options, set, threads, GxB_GLOBAL_NTHREADS) ||
        !start_suitesparse_jit(g, &options, &control))
        return false;
    snprintf(version, MESSAGE_BYTES, "SuiteSparse:GraphBLAS %d.%d.%d, %s", major, minor, patch,
             control == GxB_JIT_ON ? "JIT on" : "a build without the JIT");
    g->heap_bytes = 0; /* what it took to start is no part of any row */
    return true;
}
