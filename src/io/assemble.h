/* The last step of every reader and generator: from lists on the host to a new object. */
#ifndef IO_ASSEMBLE_H
#define IO_ASSEMBLE_H

#include "matrix/object.h"

/* Entries in any order. The arrays come from memory_new, and belong to this record. */
struct entry_list {
    const struct type *type;
    int64_t height;
    int64_t width;
    int64_t count;
    bool wide; /* indices have 64 bits, not 32 */
    void *rows;
    void *columns;
    void *values; /* NULL for a pattern, whose type is bool and whose entries are all true */
};

void entry_list_free(struct entry_list *list);

/* Values at one position are summed; a pattern keeps one entry there. */
GrB_Info assemble(struct object **object, const struct entry_list *list, bool keep_diagonal);

#endif
