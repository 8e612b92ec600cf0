/* Opening the driver and the library of CUB primitives. */
#include "runtime/cuda/driver.h"

#include "base/error.h"
#include "base/library.h"
#include "base/sizes.h"
#include "runtime/device.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct driver driver;

#define DRIVER_SYMBOL(name, parameters) {#name, &driver.name},

static const struct library_symbol driver_symbols[] = {DRIVER_FUNCTIONS(DRIVER_SYMBOL)};
static const struct library_symbol cub_symbols[] = {CUB_FUNCTIONS(DRIVER_SYMBOL)};

static void path_beside_this_library(char path[PATH_MAX], const char *name)
{
    Dl_info self;
    const char *slash = dladdr(&driver, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (slash)
        snprintf(path, PATH_MAX, "%.*s/%s", (int)(slash - self.dli_fname), self.dli_fname, name);
    else
        snprintf(path, PATH_MAX, "%s", name);
}

const char *driver_path(void)
{
    const char *substitute = secure_getenv("WEFT_CUDA_LIBRARY");
    return substitute ? substitute : "libcuda.so.1";
}

bool device_has_driver(void)
{
    static _Atomic int found = -1;
    if (found < 0)
        found = dlopen(driver_path(), RTLD_LAZY | RTLD_LOCAL) != NULL;
    return found;
}

GrB_Info driver_load(void)
{
    const char *substitute = secure_getenv("WEFT_CUDA_LIBRARY");
    char cub[PATH_MAX];
    path_beside_this_library(cub, "libweft_cub.so");
    if (!library_bind(driver_path(), driver_symbols, LENGTH(driver_symbols)))
        return fail(GxB_GPU_ERROR, "no NVIDIA driver (%s)", error_message());
    if (!library_bind(substitute ? substitute : cub, cub_symbols, LENGTH(cub_symbols)))
        return fail(GxB_GPU_ERROR, "Weft was built without the CUDA Toolkit (%s)", error_message());
    return GrB_SUCCESS;
}

GrB_Info driver_check(int result, const char *doing)
{
    if (result == CUDA_SUCCESS)
        return GrB_SUCCESS;
    const char *cause = NULL;
    driver.cuGetErrorString(result, &cause);
    return fail(result == CUDA_ERROR_OUT_OF_MEMORY ? GrB_OUT_OF_MEMORY : GxB_GPU_ERROR,
                "CUDA error %d while %s: %s", result, doing, cause ? cause : "unknown cause");
}
