/* The functions of weft/settings.h. */
#include "weft.h"

#include "api/entry.h"
#include "base/settings.h"
#include "ops/deferred/deferred.h"
#include "runtime/device.h"

static GrB_Info check_range(int value, int most, const char *what)
{
    if (value < 0 || value > most)
        return fail(GrB_INVALID_VALUE, "%s is %d; it must be from 0 to %d", what, value, most);
    return GrB_SUCCESS;
}

static GrB_Info set_backend(weft_backend backend)
{
    CHECK(check_range((int)backend, WEFT_BACKEND_CUDA, "the back end"));
    if (backend == WEFT_BACKEND_CUDA)
        CHECK(device_open());
    CHECK(force_own_calls());
    settings.backend = backend;
    return GrB_SUCCESS;
}

static GrB_Info set_jit(weft_jit jit)
{
    CHECK(check_range((int)jit, WEFT_JIT_WARM, "the JIT setting"));
    CHECK(force_own_calls());
    settings.jit = jit;
    return GrB_SUCCESS;
}

static GrB_Info set_strategy(weft_strategy strategy)
{
    CHECK(check_range((int)strategy, WEFT_STRATEGY_SORT, "the strategy"));
    settings.strategy = strategy;
    return GrB_SUCCESS;
}

static GrB_Info set_number(int *setting, int value, int most, const char *what)
{
    CHECK(check_range(value, most, what));
    *setting = value;
    return GrB_SUCCESS;
}

static GrB_Info set_text(char *setting, const char *value)
{
    CHECK(check_pointer(value, "the text"));
    return settings_set_text(setting, value);
}

static GrB_Info set_flag(bool *setting, bool value)
{
    *setting = value;
    return GrB_SUCCESS;
}

static GrB_Info set_memory_limit(size_t bytes)
{
    settings.device_memory_limit = bytes;
    return GrB_SUCCESS;
}

GrB_Info weft_set_backend(weft_backend backend)
{
    return ENTER(NULL, set_backend(backend));
}

GrB_Info weft_set_jit(weft_jit jit)
{
    return ENTER(NULL, set_jit(jit));
}

GrB_Info weft_set_cache_dir(const char *path)
{
    return ENTER(NULL, set_text(settings.cache_dir, path));
}

GrB_Info weft_set_compiler(const char *program)
{
    return ENTER(NULL, set_text(settings.compiler, program));
}

GrB_Info weft_set_threads(int threads)
{
    return ENTER(NULL, set_number(&settings.threads, threads, MOST_THREADS, "the thread count"));
}

GrB_Info weft_set_trace(int level)
{
    return ENTER(NULL, set_number(&settings.trace, level, 2, "the level"));
}

GrB_Info weft_set_deterministic(bool deterministic)
{
    return ENTER(NULL, set_flag(&settings.deterministic, deterministic));
}

GrB_Info weft_set_strategy(weft_strategy strategy)
{
    return ENTER(NULL, set_strategy(strategy));
}

GrB_Info weft_set_wide_indices(bool wide)
{
    return ENTER(NULL, set_flag(&settings.wide_indices, wide));
}

GrB_Info weft_set_device_memory_limit(size_t bytes)
{
    return ENTER(NULL, set_memory_limit(bytes));
}
