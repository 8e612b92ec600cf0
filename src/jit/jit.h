/* Finding a compiled kernel: in memory, in the pack, on disk, or by compiling it.
 *
 * A launch asks for the form that suits it best. Until that is compiled, in the background, it gets
 * a less specialised one from the pack, or on the CPU none, and then runs the generic build. */
#ifndef JIT_JIT_H
#define JIT_JIT_H

#include "jit/compilers.h"
#include "jit/spec.h"

enum jit_need {
    NEED_FROM_PACK,
    NEED_IF_CACHED, /* load it from disk too, if that pays */
    NEED_IF_EARNED, /* and have it compiled, once its work has added up */
    NEED_NOW,       /* wait for this very form */
};

struct jit_request {
    const char *file;  /* the template */
    const char *entry; /* the step within it */
    enum side side;
    enum kernel_form form;
    uint64_t key; /* stands for the spec, which is written out only for a compile */
    const void *subject;
    uint64_t (*key_of)(const void *subject, enum kernel_form form); /* 0 if it has no such form */
    void (*describe)(struct jit_spec *spec, const void *subject, enum kernel_form form);
    int64_t work; /* of this launch */
    enum jit_need need;
    bool is_vital;    /* the call fails unless some form is found, so it waits for one */
    bool is_optional; /* other kernels can do its work, nearly as well as a lesser form would */

    /* The call moves to the CPU unless some form is found, which loses it `forgone` picoseconds.
     * The two sides round differently, so that choice must not depend on when a compile lands. It
     * is made until the losses would have paid for the compile, and then the call waits for that.
     */
    bool decides_side;
    int64_t forgone;
};

/* Gives a task_function for the host or a function for the device, or NULL if there is none yet. A
 * kernel that failed is tried again by each request for which it is vital, and ever more seldom by
 * others, which meanwhile get its last message. */
GrB_Info jit_find(void **function, const struct jit_request *request);

/* Whether the thread's last jit_find, which was for this request, gave the form that it asked for.
 */
bool jit_found_own_form(const struct jit_request *request);

/* Whether there are kernels for the GPU, or a compiler, without which it is of no use. */
bool jit_serves_device(void);

/* Compiles without loading or caching. */
GrB_Info jit_try_compile(const char *source, struct target target, size_t *bytes);

/* Ends every compile, and unloads every kernel. No call may be running. */
void jit_clear(void);

/* How often kernels were unloaded. A function that was found before the last time may be gone. */
int64_t jit_clearings(void);

#endif
