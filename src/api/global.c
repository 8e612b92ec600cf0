/* The properties of GrB_GLOBAL. */
#include "api/global.h"

#include "api/arenas.h"
#include "api/interface.h"
#include "base/memory.h"
#include "base/settings.h"

enum { MEMORY_POOLS = 64 };

static const struct handle global = {HANDLE_GLOBAL, true, GxB_IMPLEMENTATION_NAME, NULL};
const GrB_Global GrB_GLOBAL = (GrB_Global)&global; /* NOLINT(misc-misplaced-const) */

const double GxB_HYPER_DEFAULT = 0.0625;
const double GxB_ALWAYS_HYPER = 1;
const double GxB_NEVER_HYPER = -1;
const int GxB_FORMAT_DEFAULT = GxB_BY_ROW;

struct print_options print_options;

static struct options {
    int mode;
    bool burble;
    int trace_without_burble;
    double bitmap_switches[BITMAP_SWITCHES];
    /* These tune parts of SuiteSparse that Weft does not have. They only read back as set. */
    double hyper_hash;
    bool readonly_statistics;
} options;

static void use_bitmap_switches(const double *switches)
{
    for (int k = 0; k < BITMAP_SWITCHES; k++)
        options.bitmap_switches[k] = object_defaults.bitmap_switches[k] = (float)switches[k];
}

static double default_bitmap_switches[BITMAP_SWITCHES];

void global_reset(int mode)
{
    options = (struct options){.mode = mode, .hyper_hash = 1024};
    print_options = (struct print_options){0};
    for (int k = 0; k < BITMAP_SWITCHES; k++)
        default_bitmap_switches[k] = object_defaults.bitmap_switches[k];
    use_bitmap_switches(default_bitmap_switches);
    jit_options_reset();
    context_reset_world();
}

static struct property version_of_library(int field)
{
    static const int32_t api[] = {GxB_SPEC_MAJOR, GxB_SPEC_MINOR, GxB_SPEC_SUB};
    static const int32_t compiler[] = {__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__};
    switch (field) {
    case GrB_LIBRARY_VER_MAJOR:
    case GrB_LIBRARY_VER_MINOR:
    case GrB_LIBRARY_VER_PATCH:
        return integer_property(interface->version[field - GrB_LIBRARY_VER_MAJOR]);
    case GrB_API_VER_MAJOR:
    case GrB_API_VER_MINOR:
    case GrB_API_VER_PATCH:
        return integer_property(api[field - GrB_API_VER_MAJOR]);
    case GxB_LIBRARY_VERSION:
        return array_property(interface->version, LENGTH(interface->version), TYPE_INT32);
    case GxB_API_VERSION:
        return array_property(api, LENGTH(api), TYPE_INT32);
    case GxB_COMPILER_VERSION:
        return array_property(compiler, LENGTH(compiler), TYPE_INT32);
    case GxB_LIBRARY_DATE:
        return text_property(interface->date);
    case GxB_LIBRARY_OPENMP:
        return number_property(FORM_FLAG, true);
    default:
        return no_such_property();
    }
}

static struct property fact_of_library(int field)
{
    static const struct {
        int field;
        const char *text;
    } facts[] = {
        {GrB_NAME, GxB_IMPLEMENTATION_NAME},
        {GxB_LIBRARY_NAME, GxB_IMPLEMENTATION_NAME},
        {GxB_LIBRARY_ABOUT, GxB_IMPLEMENTATION_ABOUT},
        {GxB_LIBRARY_LICENSE, GxB_IMPLEMENTATION_LICENSE},
        {GxB_LIBRARY_URL, ""},
        {GxB_LIBRARY_COMPILE_DATE, __DATE__},
        {GxB_LIBRARY_COMPILE_TIME, __TIME__},
        {GxB_COMPILER_NAME, __VERSION__},
        {GxB_API_DATE, GxB_SPEC_DATE},
        {GxB_API_ABOUT, GxB_SPEC_ABOUT},
        {GxB_API_URL, "https://graphblas.org"},
    };
    for (size_t k = 0; k < LENGTH(facts); k++)
        if (facts[k].field == field)
            return text_property(facts[k].text);
    return version_of_library(field);
}

static struct property function_of_library(int field)
{
    switch (field) {
    case GxB_MALLOC_FUNCTION:
        return function_property((any_function *)allocator.allocate);
    case GxB_CALLOC_FUNCTION:
        return function_property((any_function *)allocator.allocate_zeroed);
    case GxB_REALLOC_FUNCTION:
        return function_property((any_function *)allocator.reallocate);
    case GxB_FREE_FUNCTION:
        return function_property((any_function *)allocator.release);
    case GxB_PRINTF:
        return function_property(print_options.print);
    case GxB_FLUSH:
        return function_property(print_options.flush);
    default:
        return no_such_property();
    }
}

static struct property option(int field)
{
    static const int64_t no_pools[MEMORY_POOLS];
    switch (field) {
    case GxB_MODE:
        return integer_property(options.mode);
    case GrB_BLOCKING_MODE:
        return integer_property(settings.blocking ? GrB_BLOCKING : GrB_NONBLOCKING);
    case GrB_STORAGE_ORIENTATION_HINT:
    case GxB_FORMAT:
        return integer_property(object_defaults.by_column ? GrB_COLMAJOR : GrB_ROWMAJOR);
    case GxB_HYPER_SWITCH:
        return number_property(FORM_REAL, object_defaults.hyper_switch);
    case GxB_BITMAP_SWITCH:
        return array_property(options.bitmap_switches, BITMAP_SWITCHES, TYPE_FP64);
    case GxB_BURBLE:
        return number_property(FORM_FLAG, options.burble);
    case GxB_PRINT_1BASED:
        return number_property(FORM_FLAG, print_options.from_one);
    case GxB_HYPER_HASH:
        return number_property(FORM_COUNT, options.hyper_hash);
    case GxB_INCLUDE_READONLY_STATISTICS:
        return number_property(FORM_FLAG, options.readonly_statistics);
    case GxB_MEMORY_POOL:
        return array_property(no_pools, MEMORY_POOLS, TYPE_INT64);
    case GxB_ROWINDEX_INTEGER_HINT:
    case GxB_COLINDEX_INTEGER_HINT:
    case GxB_OFFSET_INTEGER_HINT:
        return integer_property(object_defaults.hints[hint_of(field)] == 64 ? 64 : 32);
    default:
        return no_such_property();
    }
}

static struct property world_option(int field)
{
    return context_properties.get((struct handle *)GxB_CONTEXT_WORLD, field);
}

static struct property get(struct handle *handle, int field)
{
    static struct property (*const sources[])(int) = {
        fact_of_library, function_of_library, option, jit_option_get, world_option, arena_function};
    (void)handle;
    struct property value = no_such_property();
    for (size_t k = 0; k < LENGTH(sources) && value.form == FORM_NONE; k++)
        value = sources[k](field);
    return value;
}

/* Turning it off gives back the level of WEFT_TRACE. */
static void set_burble(bool burble)
{
    if (burble && !options.burble) {
        options.trace_without_burble = settings.trace;
        settings.trace = (int)larger(settings.trace, 1);
    } else if (!burble && options.burble) {
        settings.trace = options.trace_without_burble;
    }
    options.burble = burble;
}

static GrB_Info set_bitmap_switches(struct property value)
{
    if (value.form != FORM_ARRAY || (value.data && value.size < sizeof options.bitmap_switches))
        return fail(GrB_INVALID_VALUE,
                    "GxB_BITMAP_SWITCH takes %d doubles, or NULL for the defaults",
                    BITMAP_SWITCHES);
    use_bitmap_switches(value.data ? value.data : default_bitmap_switches);
    return GrB_SUCCESS;
}

static GrB_Info set_number(int field, struct property value)
{
    double number;
    CHECK(property_to_real(&number, value));
    if (field == GxB_HYPER_SWITCH)
        object_defaults.hyper_switch = (float)number;
    else if (field == GxB_HYPER_HASH)
        options.hyper_hash = fmin(fmax(number, 0), (double)GxB_INDEX_MAX);
    else if (field == GxB_BURBLE)
        set_burble(number != 0);
    else if (field == GxB_PRINT_1BASED)
        print_options.from_one = number != 0;
    else
        options.readonly_statistics = number != 0;
    return GrB_SUCCESS;
}

static GrB_Info set(struct handle *handle, int field, struct property value)
{
    (void)handle;
    switch (field) {
    case GrB_STORAGE_ORIENTATION_HINT:
    case GxB_FORMAT:
        return property_to_orientation(&object_defaults.by_column, field, value);
    case GxB_BITMAP_SWITCH:
        return set_bitmap_switches(value);
    case GxB_PRINTF:
        return property_to_function(&print_options.print, value);
    case GxB_FLUSH:
        return property_to_function(&print_options.flush, value);
    case GxB_MEMORY_POOL:
        return GrB_SUCCESS;
    case GxB_ROWINDEX_INTEGER_HINT:
    case GxB_COLINDEX_INTEGER_HINT:
    case GxB_OFFSET_INTEGER_HINT:
        return property_to_width(&object_defaults.hints[hint_of(field)], value);
    case GxB_HYPER_SWITCH:
    case GxB_HYPER_HASH:
    case GxB_BURBLE:
    case GxB_PRINT_1BASED:
    case GxB_INCLUDE_READONLY_STATISTICS:
        return set_number(field, value);
    default:
        if (jit_option_get(field).form != FORM_NONE)
            return jit_option_set(field, value);
        return context_properties.set((struct handle *)GxB_CONTEXT_WORLD, field, value);
    }
}

const struct properties global_properties = {HANDLE_GLOBAL, get, set};
