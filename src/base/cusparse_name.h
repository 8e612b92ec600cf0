/* Telling cuSPARSE 12 by its path, for the two libraries that `weft run` puts into a process. */
#ifndef BASE_CUSPARSE_NAME_H
#define BASE_CUSPARSE_NAME_H

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

/* A Python wheel may have renamed its copy, to libcusparse-72640cc1.so.12.6 say. */
static inline bool is_cusparse(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return fnmatch("libcusparse[-.]*so.12*", name, 0) == 0;
}

#endif
