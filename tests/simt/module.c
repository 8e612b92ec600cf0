/* A module is a shared object that the stand-in's compiler made. */
#include "stand_in.h"

#include <dlfcn.h>
#include <elf.h>
#include <execinfo.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SHARED_LIMIT = 48 << 10, MAX_FRAMES = 16 };

/* The loader knows a library by its path, so none is used twice. */
static bool write_temporary(char path[PATH_MAX], struct span contents)
{
    static unsigned serial;
    snprintf(path, PATH_MAX, "%s/weft-simt-%u-XXXXXX", temporary_folder(), serial++);
    int file = mkstemp(path);
    return file >= 0 && close(file) == 0 && write_file(path, contents);
}

/* The driver is not told the size. The table of sections comes last. */
static struct span copy_of(const void *file)
{
    Elf64_Ehdr header;
    memcpy(&header, file, sizeof header);
    size_t bytes = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
    char *copy = malloc(bytes);
    return (struct span){copy ? memcpy(copy, file, bytes) : NULL, bytes};
}

struct module *module_load(const void *file)
{
    char path[PATH_MAX] = "";
    struct module *module = calloc(1, sizeof *module);
    if (!module) {
        fault("out of host memory");
        return NULL;
    }
    module->file = copy_of(file);
    if (module->file.first && write_temporary(path, module->file))
        module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (module->library)
        module->image = dlsym(module->library, "simt_image");
    unlink(path);
    if (module->image)
        return module;
    const char *cause = dlerror();
    fault("cannot load a module: %s", cause ? cause : "it could not be written to a file");
    module_unload(module);
    return NULL;
}

void module_unload(struct module *module)
{
    while (module->functions) {
        struct function *function = module->functions;
        module->functions = function->next;
        free(function);
    }
    if (module->library)
        dlclose(module->library);
    free(module->file.first);
    free(module);
}

struct function *module_find(struct module *module, const char *name)
{
    struct function *function = module->functions;
    for (; function; function = function->next)
        if (strcmp(function->name, name) == 0)
            return function;
    char symbol[sizeof function->name + 8];
    snprintf(symbol, sizeof symbol, "simt_%s", name);
    const struct simt_kernel *kernel = dlsym(module->library, symbol);
    function = kernel ? malloc(sizeof *function) : NULL;
    if (!function) {
        fault("the module has no kernel %s", name);
        return NULL;
    }
    *function = (struct function){module->functions, module, kernel, DEFAULT_SHARED_LIMIT, ""};
    snprintf(function->name, sizeof function->name, "%s", name);
    module->functions = function;
    return function;
}

void module_print_stack(FILE *out, const struct module *module)
{
    void *frames[MAX_FRAMES];
    char offsets[MAX_FRAMES][24];
    char path[PATH_MAX];
    const char *arguments[MAX_FRAMES + 4] = {"addr2line", "-sie", path};
    struct span code = {module->image->first, (size_t)(module->image->end - module->image->first)};
    int count = 3;
    for (int k = 0, depth = backtrace(frames, MAX_FRAMES); k < depth; k++) {
        if (span_holds(code, frames[k], 1)) {
            snprintf(offsets[k], sizeof offsets[k], "%tx", (char *)frames[k] - code.first - 1);
            arguments[count++] = offsets[k];
        }
    }
    if (count == 3 || !write_temporary(path, module->file))
        return;
    struct span lines = run_program(arguments);
    char *rest = lines.first;
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        fprintf(out, "\n    at %.*s", (int)strcspn(line, "("), line);
    free(lines.first);
    unlink(path);
}
