#ifndef IO_SORT_LIST_H
#define IO_SORT_LIST_H

#include "io/entry_list.h"

/* Whether it is a pattern, or has values of 8 bytes that the host can join without compiling. */
bool list_is_sortable(const struct entry_list *list, const struct op *repeats);

/* Makes entries with 32-bit indices rise strictly along an axis, in a job on the host. Values at
 * one position are joined in the order in which they were listed. */
void sort_list(struct job *job, struct entry_list *list, int axis, const struct op *repeats);

#endif
