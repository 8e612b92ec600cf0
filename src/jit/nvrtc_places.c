#include "jit/nvrtc_places.h"

#include "base/library.h"
#include "base/sizes.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#define LIBRARY "libnvrtc.so.[0-9][0-9]"

/* The wheel for CUDA 12 fills nvidia/cuda_nvrtc, and that for 13 nvidia/cu13. */
#define IN_SITE "/nvidia/cu*/lib/" LIBRARY
#define IN_LIB "/python3*/*-packages" IN_SITE

/* The folder is taken literally. One that is relative would depend on where the program stands. */
static void add_matches(glob_t *places, const char *folder, size_t length, const char *pattern)
{
    struct text whole = {0};
    if (length == 0 || folder[0] != '/')
        return;
    for (size_t k = 0; k < length; k++)
        text_printf(&whole, strchr("*?[\\", folder[k]) ? "\\%c" : "%c", folder[k]);
    text_printf(&whole, "%s", pattern);
    if (!whole.failed)
        glob(whole.chars, GLOB_APPEND, NULL, places);
    text_free(&whole);
}

static void add_from_environment(glob_t *places)
{
    static const struct {
        const char *variable;
        const char *pattern;
    } settings[] = {
        {"CUDA_HOME", "/lib*/" LIBRARY},   {"CUDA_PATH", "/lib*/" LIBRARY},
        {"CONDA_PREFIX", "/lib/" LIBRARY}, {"CONDA_PREFIX", "/lib" IN_LIB},
        {"VIRTUAL_ENV", "/lib" IN_LIB},    {"PYTHONPATH", IN_SITE},
        {"HOME", "/.local/lib" IN_LIB},
    };
    for (size_t k = 0; k < LENGTH(settings); k++) {
        const char *folders = secure_getenv(settings[k].variable);
        while (folders && *folders) {
            size_t length = strcspn(folders, ":");
            add_matches(places, folders, length, settings[k].pattern);
            folders += length + (folders[length] == ':');
        }
    }
}

/* A Python that was run by its path has an environment that no variable names. */
static void add_from_interpreter(glob_t *places)
{
    const char *path = program_invocation_name;
    const char *name = strstr(path, "/bin/python");
    if (name && !getauxval(AT_SECURE))
        add_matches(places, path, (size_t)(name - path), "/lib" IN_LIB);
}

void list_nvrtc_places(glob_t *places)
{
    static const char *const known[] = {WEFT_TOOLKIT_NVRTC, "libnvrtc.so.13", "libnvrtc.so.12"};
    static const char *const system[] = {"/usr/local/cuda*/lib64/" LIBRARY, "/usr/local/lib" IN_LIB,
                                         "/usr/lib" IN_LIB};
    char own_folder[PATH_MAX];
    for (size_t k = 0; k < LENGTH(known); k++)
        glob(known[k], GLOB_NOCHECK | (k ? GLOB_APPEND : 0), NULL, places);
    add_from_interpreter(places);
    add_from_environment(places);
    path_beside_library(own_folder, known, "");
    add_matches(places, own_folder, strlen(own_folder), IN_LIB);
    /* pip puts the library in weft/native/lib, and NVRTC's package beside weft. */
    add_matches(places, own_folder, strlen(own_folder), "/../../.." IN_SITE);
    for (size_t k = 0; k < LENGTH(system); k++)
        glob(system[k], GLOB_APPEND, NULL, places);
}
