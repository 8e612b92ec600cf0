/* As much of the zip format as NumPy uses: members that are stored or deflated, and ZIP64. */
#ifndef IO_NUMPY_ZIP_H
#define IO_NUMPY_ZIP_H

#include "io/text/span.h"
#include "weft/io.h"

/* An archive in memory. Failures are GrB_INVALID_VALUE, with a message that names no file. */
struct zip {
    struct span file;
    struct span directory;
    bool is_shared; /* by a team, all of whose ranks extract the same members */
};

/* Checks the directory, and that the members together keep to the limit on expansion from
 * `stored_bytes`, which are fewer than the archive's if it was itself compressed. */
GrB_Info zip_open(struct zip *zip, struct span file, uint64_t stored_bytes);

struct zip_member {
    struct span bytes;
    char *memory; /* for the caller to free, even after a failure; NULL if it was stored */
};

/* GrB_NO_VALUE if no member has the name. */
GrB_Info zip_extract(struct zip_member *member, const struct zip *zip, const char *name);

/* The first few names, for a message. */
void zip_list(char *to, size_t room, const struct zip *zip);

/* A member to write: its bytes are those of the header and then of the body. */
struct zip_source {
    const char *name;
    struct span header;
    struct span body;
};

GrB_Info zip_write(weft_output *output, const struct zip_source *members, int count);

#endif
