#include "cusparse/libraries.h"

#include "base/cusparse_name.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct cusparse real;

static struct {
    const struct guest_layer *layer;
    char absence[PATH_MAX + 256];
} weft;

static int match_cusparse(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    if (!is_cusparse(object->dlpi_name))
        return 0;
    snprintf(path, PATH_MAX, "%s", object->dlpi_name);
    return 1;
}

static void *find_function(void *library, const char *name)
{
    void *function = library ? dlsym(library, name) : NULL;
    if (!function)
        real.refusal = "cuSPARSE lacks a function that Weft needs";
    return function;
}

static void read_settings(void)
{
    const char *trace = secure_getenv("WEFT_TRACE");
    const char *choice = secure_getenv("WEFT_CUSPARSE");
    real.traces = trace && *trace && strcmp(trace, "0") != 0;
    real.insists = choice && strcmp(choice, "always") == 0;
    if (choice && *choice && !real.insists && strcmp(choice, "auto") != 0)
        real.refusal = "WEFT_CUSPARSE is neither auto nor always";
}

static void find_cusparse(void)
{
    char path[PATH_MAX];
    void *library = dl_iterate_phdr(match_cusparse, path) ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD)
                                                          : dlopen(CUSPARSE_SONAME, RTLD_LAZY);
#define BIND(name, ...) real.name = (__typeof__(real.name))find_function(library, "cusparse" #name);
    CUSPARSE_TAKEN(BIND)
    CUSPARSE_CALLED(BIND)
    read_settings();
}

const struct cusparse *cusparse(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_cusparse);
    return &real;
}

/* The one beside this library, since the two must be of one release. */
static void load_weft(void)
{
    Dl_info self;
    char path[PATH_MAX];
    const char *slash = dladdr(&real, &self) ? strrchr(self.dli_fname, '/') : NULL;
    snprintf(path, sizeof path, "%.*s" WEFT_SONAME, slash ? (int)(slash + 1 - self.dli_fname) : 0,
             slash ? self.dli_fname : "");
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    weft.layer = library ? dlsym(library, "weft_guest_layer") : NULL;
    if (!weft.layer)
        snprintf(weft.absence, sizeof weft.absence, "%s", dlerror());
}

const char *find_weft(const struct guest_layer **layer)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_weft);
    *layer = weft.layer;
    return weft.layer ? NULL : weft.absence;
}

void note_passing(const char *routine, const char *reason)
{
    if (reason && cusparse()->traces)
        fprintf(stderr, "weft: %s passed on to cuSPARSE: %s\n", routine, reason);
}
