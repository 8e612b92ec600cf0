/* What both interfaces need around a call: a library that starts itself, and handles. */
#ifndef BLAS_SESSION_H
#define BLAS_SESSION_H

#include "base/error.h"

/* Begins a call. Programs on these interfaces never call GrB_init, so it may read the settings. */
bool blas_enter(const char *name);

/* Puts the call's name before any message, which weft_last_error then returns. */
GrB_Info blas_leave(GrB_Info info);

const char *blas_call_name(void);

/* Tells the trace that another library serves this call. */
void blas_note_passing(const char *library, const char *reason);

/* A handle is a number in a table, so one that is stale or made up is always told from a live one.
 */
enum blas_interface { INTERFACE_STANDARD, INTERFACE_MKL };

GrB_Info blas_handle_new(int *handle, enum blas_interface interface, void *subject);

/* NULL, with a message, unless the handle is live. */
void *blas_handle_subject(int64_t handle, enum blas_interface interface);

/* The same, and the handle dies. */
void *blas_handle_retire(int64_t handle, enum blas_interface interface);

#endif
