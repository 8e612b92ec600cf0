/* The last step of every reader and generator: making the object. */
#ifndef IO_ASSEMBLE_H
#define IO_ASSEMBLE_H

#include "io/entry_list.h"

/* Values at one position are joined by `repeats`, or summed if it is NULL. Afterwards the list
 * may have lost its arrays. */
GrB_Info assemble(struct object **object, struct entry_list *list, const struct op *repeats,
                  bool keep_diagonal);

/* The list's arrays as the engine's build takes them, with their order found. */
struct owned_tuples tuples_of(const struct entry_list *list);

/* The contents of a new, empty object, in its own orientation. */
typedef struct matrix contents_function(struct job *job, const struct object *object,
                                        const void *source);

/* Makes an object of the shape's type and size, and fills it in a job on the host. */
GrB_Info fill_on_host(struct object **object, struct matrix shape, contents_function *contents,
                      const void *source);

#endif
