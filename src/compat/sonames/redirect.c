/* The loader's auditor behind `weft run` (see rtld-audit(7)). Whenever a program asks for a
 * libgraphblas, it gets the one of that major version from this library's own folder. Unlike
 * LD_LIBRARY_PATH this beats an RPATH and the renamed copies in Python wheels; unlike LD_PRELOAD it
 * need not know the version beforehand.
 *
 * A program that looks cuSPARSE's routines up in that library itself, as CuPy does, would pass
 * the preloaded libweft_cusparse by. It is given that one's routines too. */
#include "base/cusparse_name.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST = 10, OLDEST = 9 };

static const char stem[] = "libgraphblas";

/* Of libgraphblas.so.9 or libgraphblas-72640cc1.so.10.3.1, say; 0 for any other library. */
static long major_version(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *suffix = strstr(name, ".so");
    if (!suffix || strncmp(name, stem, strlen(stem)) != 0 || !strchr(".-", name[strlen(stem)]))
        return 0;
    suffix += strlen(".so");
    return *suffix == '.' ? strtol(suffix + 1, NULL, 10) : NEWEST;
}

unsigned int la_version(unsigned int version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

static struct link_map *weft_cusparse;

/* NOLINTNEXTLINE(readability-non-const-parameter): the loader's prototype */
unsigned int la_objopen(struct link_map *object, Lmid_t space, uintptr_t *cookie)
{
    static bool has_cusparse; /* libweft_cusparse serves the first copy alone */
    (void)cookie;
    if (space == LM_ID_BASE && strstr(object->l_name, "/libweft_cusparse.so"))
        weft_cusparse = object;
    if (!weft_cusparse || has_cusparse || space != LM_ID_BASE || !is_cusparse(object->l_name))
        return 0;
    has_cusparse = true;
    return LA_FLG_BINDTO;
}

/* NOLINTBEGIN(readability-non-const-parameter): the loader's prototype */
uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned int number, uintptr_t *seeker, uintptr_t *owner,
                       unsigned int *flags, const char *name)
{
    (void)number;
    (void)owner;
    bool is_sought = *flags & LA_SYMB_DLSYM && *seeker != (uintptr_t)weft_cusparse;
    if (!is_sought || strncmp(name, "cusparseS", strlen("cusparseS")) != 0)
        return symbol->st_value;
    void *library = dlmopen(LM_ID_BASE, weft_cusparse->l_name, RTLD_LAZY | RTLD_NOLOAD);
    void *ours = library ? dlsym(library, name) : NULL;
    return ours ? (uintptr_t)ours : symbol->st_value;
}
/* NOLINTEND(readability-non-const-parameter) */

/* NOLINTNEXTLINE(readability-non-const-parameter): the loader's prototype */
char *la_objsearch(const char *name, uintptr_t *cookie, unsigned int flag)
{
    static char replacement[PATH_MAX];
    (void)cookie;
    long version = flag == LA_SER_ORIG ? major_version(name) : 0;
    Dl_info self;
    if (version == 0 || !dladdr(stem, &self) || !strchr(self.dli_fname, '/'))
        return (char *)name;
    if (version < OLDEST || version > NEWEST) {
        fprintf(stderr, "weft run: %s is not replaced; Weft stands in for versions %d and %d\n",
                name, OLDEST, NEWEST);
        return (char *)name;
    }
    int folder = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
    snprintf(replacement, sizeof replacement, "%.*s/%s.so.%ld", folder, self.dli_fname, stem,
             version);
    return replacement;
}
