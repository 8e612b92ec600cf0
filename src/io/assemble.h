/* The last step of every reader and generator: making the object. */
#ifndef IO_ASSEMBLE_H
#define IO_ASSEMBLE_H

#include "io/entry_list.h"

/* It refuses integers whose sum at one position does not fit their type. Afterwards the list may
 * have lost its arrays. */
GrB_Info assemble(struct object **object, struct entry_list *list);

/* The same for this process's entries alone. */
GrB_Info assemble_here(struct object **object, struct entry_list *list);

/* The list as the engine takes it, and the arrays that the engine has left. */
struct owned_tuples tuples_of(const struct entry_list *list);
void take_arrays(struct entry_list *list, const struct owned_tuples *tuples);

/* The contents of a new, empty object, in its own orientation. */
typedef struct matrix contents_function(struct job *job, const struct object *object,
                                        const void *source);

/* Makes an object of the shape's type and size, and fills it in a job on the host. */
GrB_Info fill_on_host(struct object **object, struct matrix shape, contents_function *contents,
                      const void *source);

#endif
