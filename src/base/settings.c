#include "base/settings.h"

#include "base/error.h"
#include "base/machine.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct settings settings;
struct machine_share machine_share;

static const char *const backend_words[] = {"auto", "cpu", "cuda", NULL};
static const char *const jit_words[] = {"auto", "always", "off", "cached", "warm", NULL};
static const char *const strategy_words[] = {
    "auto", "dot-merge",    "dot-search", "dot-hash",   "dot-dense", "pull-rows", "pull-tiles",
    "push", "sparse-dense", "row-hash",   "row-bitmap", "sort",      NULL};

static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && value[0] ? value : NULL;
}

static GrB_Info read_word(const char *name, const char *const *words, int *choice)
{
    const char *value = variable(name);
    for (*choice = 0; words[*choice]; ++*choice)
        if (!value || strcasecmp(value, words[*choice]) == 0)
            return GrB_SUCCESS;
    struct text list = {0};
    for (int k = 0; words[k]; k++)
        text_printf(&list, "%s%s", k ? ", " : "", words[k]);
    error_set("%s is \"%s\"; it must be one of: %s", name, value, list.failed ? "" : list.chars);
    text_free(&list);
    return GrB_INVALID_VALUE;
}

static GrB_Info read_number(const char *name, long most, long *number)
{
    const char *value = variable(name);
    char *end = NULL;
    errno = 0;
    *number = value ? strtol(value, &end, 10) : 0;
    if (value && (*end || errno || *number < 0 || *number > most))
        return fail(GrB_INVALID_VALUE, "%s is \"%s\"; it must be a whole number from 0 to %ld",
                    name, value, most);
    return GrB_SUCCESS;
}

static GrB_Info read_text(const char *name, const char *otherwise, char *setting)
{
    return settings_set_text(setting, variable(name) ? variable(name) : otherwise);
}

/* With no home to speak of the setting stays empty, and kernels are cached in memory alone. */
static GrB_Info read_cache_dir(void)
{
    const char *chosen = variable("WEFT_CACHE_DIR");
    const char *caches = variable("XDG_CACHE_HOME");
    const char *home = variable("HOME");
    if (chosen)
        return settings_set_text(settings.cache_dir, chosen);
    if (caches || home)
        snprintf(settings.cache_dir, SETTING_TEXT_BYTES, "%s%s/weft", caches ? caches : home,
                 caches ? "" : "/.cache");
    return GrB_SUCCESS;
}

GrB_Info settings_load(void)
{
    int backend, jit, strategy;
    long threads, trace, deterministic, wide, device_memory, exact_memory;
    CHECK(read_word("WEFT_BACKEND", backend_words, &backend));
    CHECK(read_word("WEFT_JIT", jit_words, &jit));
    CHECK(read_word("WEFT_STRATEGY", strategy_words, &strategy));
    CHECK(read_number("WEFT_THREADS", MOST_THREADS, &threads));
    CHECK(read_number("WEFT_TRACE", 2, &trace));
    CHECK(read_number("WEFT_DETERMINISTIC", 1, &deterministic));
    CHECK(read_number("WEFT_WIDE_INDICES", 1, &wide));
    CHECK(read_number("WEFT_DEVICE_MEMORY", LONG_MAX, &device_memory));
    CHECK(read_number("WEFT_EXACT_MEMORY", 1, &exact_memory));
    /* A substitute for the driver is there to check accesses. */
    if (!variable("WEFT_EXACT_MEMORY"))
        exact_memory = variable("WEFT_CUDA_LIBRARY") != NULL;
    settings = (struct settings){
        .backend = (weft_backend)backend,
        .jit = (weft_jit)jit,
        .strategy = (weft_strategy)strategy,
        .threads = threads ? (int)threads : machine_share.threads,
        .gpu_id = machine_share.place,
        .trace = (int)trace,
        .deterministic = deterministic,
        .wide_indices = wide,
        .exact_memory = exact_memory,
        .device_memory_limit = (size_t)device_memory,
    };
    CHECK(read_text("WEFT_CC", "cc", settings.compiler));
    CHECK(read_text("WEFT_SHARED_CACHE", "", settings.shared_cache_dir));
    CHECK(read_text("WEFT_PACK", "", settings.pack_dir));
    return read_cache_dir();
}

GrB_Info settings_set_text(char *setting, const char *value)
{
    size_t length = strlen(value);
    if (length >= SETTING_TEXT_BYTES)
        return fail(GrB_INVALID_VALUE, "\"%.40s...\" is longer than a setting's %d bytes", value,
                    SETTING_TEXT_BYTES - 1);
    memmove(setting, value, length + 1);
    return GrB_SUCCESS;
}
