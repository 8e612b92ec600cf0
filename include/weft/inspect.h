/* Seeing what the library does: where a call ran, which GPU it found, and the kernels it makes. */
#ifndef WEFT_INSPECT_H
#define WEFT_INSPECT_H

#include "weft/settings.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    weft_backend backend; /* WEFT_BACKEND_CPU or WEFT_BACKEND_CUDA */
    bool compiled;        /* some kernel came from the JIT */
    bool generic;         /* some kernel ran in its generic form */
    size_t bytes_copied;  /* between the host and the device */
    char kernels[1024];   /* the names of the steps, separated by spaces */
    char fallback[200];   /* why it did not run as first planned, or empty */
    uint64_t gpu_calls;   /* all of this thread's so far that ran on the GPU */
} weft_call_report;

/* Of this thread's latest call that ran a job. */
GrB_Info weft_last_call(weft_call_report *report);

/* How many of this thread's calls have had a fallback, and the reason for the latest of them, which
 * lasts until the next. It serves for an algorithm of many calls. */
GrB_Info weft_fallbacks(uint64_t *count, const char **reason);

/* The message of this thread's latest call, for failures that have no object to ask. Ask before the
 * next call, which clears it; freeing does not. */
GrB_Info weft_last_error(const char **message);

/* For functions built on Weft: words that message as printf would, and returns `code`. */
GrB_Info weft_fail(GrB_Info code, const char *format, ...);

typedef struct {
    char name[128];
    int architecture; /* 90 for sm_90 */
    size_t bytes_in_use;
    size_t peak_bytes; /* since the previous call of this function */
} weft_device_report;

/* Starts the GPU if need be. GxB_GPU_ERROR, with the reason as the message, if there is none. */
GrB_Info weft_device(weft_device_report *report);

/* Returns once the GPU has finished all that it was given. GrB_wait does the same. */
GrB_Info weft_synchronize(void);

/* Built-in objects by names such as "fp32" and "plus.fp32", in any letter case. */
GrB_Info weft_type_named(GrB_Type *type, const char *name);
GrB_Info weft_binary_op_named(GrB_BinaryOp *op, const char *name);
GrB_Info weft_monoid_named(GrB_Monoid *monoid, const char *name);

/* The name of a back end's template number `index`, from 0, among those that multiply over a
 * semiring and the GPU's others, which ignore it. GrB_NO_VALUE past the last. */
GrB_Info weft_kernel_name(const char **name, weft_backend backend, int index);

/* The whole source of such a template for a semiring. The caller frees it with free(). */
GrB_Info weft_kernel_source(char **source, GrB_Semiring semiring, const char *name,
                            weft_backend backend);

/* Compiles source for a target, "cpu" or a GPU architecture such as "sm_90", and gives the size of
 * the result. It needs no GPU. On GxB_JIT_ERROR, weft_last_error has the compiler's message. */
GrB_Info weft_kernel_compile(size_t *bytes, const char *source, const char *target);

#ifdef __cplusplus
}
#endif

#endif
