/* Following long work, such as reading a file or a graph algorithm. */
#ifndef WEFT_PROGRESS_H
#define WEFT_PROGRESS_H

#include "GraphBLAS/handles.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `task` is a few words, such as "reading". `total` is 0 if it is not known. Reports may come many
 * thousands of times a second, and a task may end before it reaches its total. */
typedef void weft_progress_handler(void *context, const char *task, uint64_t done, uint64_t total);

/* For the calls that this thread makes. NULL, as at first, asks for no reports. */
GrB_Info weft_set_progress_handler(weft_progress_handler *handler, void *context);

/* Calls this thread's handler, if it has one. */
GrB_Info weft_report_progress(const char *task, uint64_t done, uint64_t total);

#ifdef __cplusplus
}
#endif

#endif
