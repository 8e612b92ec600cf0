#ifndef IO_IN_ORDER_H
#define IO_IN_ORDER_H

#include "io/entry_list.h"

enum { NO_AXIS = -1 };

/* False if the matrix is so large or thin that it is better built. */
bool list_suits_row_starts(const struct entry_list *list);

/* 0 if the entries rise strictly by rows, and 1 if by columns. NO_AXIS if neither, or if the list
 * does not suit row starts. */
int axis_in_order(const struct entry_list *list);

/* The matrix, or for axis 1 its transpose. It takes the list's arrays, in a job on the host. */
struct matrix matrix_of_ordered_list(struct job *job, struct entry_list *list, int axis);

#endif
