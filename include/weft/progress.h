/* Following and stopping long work, such as reading a file or a graph algorithm. */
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

/* Whether it has one, for a report that takes work to make. */
bool weft_progress_is_followed(void);

#define WEFT_CANCELLED ((GrB_Info)-5000)

/* Says whether to stop. It is called on the caller's thread, and may free objects that the call
 * does not use, but must not otherwise call the library. */
typedef bool weft_interrupt_handler(void *context);

/* For the calls that this thread makes: asks the handler, at most once in `seconds`, between
 * kernels and within the CPU's. From a yes until the handler is set again, calls that compute
 * return WEFT_CANCELLED. Their inputs are unharmed, but an output that was being updated may only
 * be cleared or freed. NULL, as at first, asks nothing. */
GrB_Info weft_set_interrupt_handler(weft_interrupt_handler *handler, void *context, double seconds);

#ifdef __cplusplus
}
#endif

#endif
