/* The parts of the stand-in. All but the compiler run under the one lock in calls.c. */
#ifndef SIMT_STAND_IN_H
#define SIMT_STAND_IN_H

#include "runtime/cuda/driver.h"

#include <stdbool.h>
#include <stdio.h>

#pragma GCC visibility push(default)
#include "hardware.h"
#include "simt.h"

#define DECLARE_FUNCTION(name, parameters) int name parameters;
DRIVER_FUNCTIONS(DECLARE_FUNCTION)
CUB_FUNCTIONS(DECLARE_FUNCTION)
int cuMemGetInfo_v2(size_t *available, size_t *total);
#pragma GCC visibility pop

#define EXPORTED __attribute__((visibility("default")))

enum {
    GPUS = 2, /* the second has a context, and nothing else */
    LANES = 32,
    MAX_THREADS = 1024,
    MAX_SHARED_BYTES = 227 << 10,
    MAX_PARAMETER_BYTES = 4096,
    POISON = 0xa5, /* as an index of any width, far out of range */
};

struct span {
    char *first;
    size_t bytes;
};

static inline bool span_holds(struct span span, const void *address, size_t bytes)
{
    size_t offset = (uintptr_t)address - (uintptr_t)span.first;
    return offset < span.bytes && bytes <= span.bytes - offset;
}

/* calls.c. A call between a begin and an end has the device to itself, and does its work only if
 * the begin is true. The first fault is printed, and becomes the call's error. */
bool call_begin(void);
bool launch_begin(void);
int call_end(void);
int call_end_unheeded(void); /* leaves the fault for the thread's next call too */
__attribute__((format(printf, 1, 2))) bool fault(const char *format, ...);
void forbid_child(void);

/* pose.c */
int posed(const char *variable, int usual);
int posed_architecture(void);
int posed_shared_bytes(void);

/* order.c */
struct moment {
    uint32_t stream;
    uint32_t tick;
};

/* The last uses of some memory. */
struct history {
    struct moment write;
    struct moment read;
};

bool stream_begin(void *stream); /* of an operation on it */
void stream_note_wait(void);     /* the host has seen that operation end */
bool has_other_streams(void);

/* Adds that operation. False if it could overlap an earlier use, and one of them writes. */
bool history_add(struct history *history, bool writes);

/* memory.c */
bool memory_is_device(const void *address);
void *memory_allocate(size_t bytes);
void memory_free(void *block);
bool memory_is_allocated(const void *address, size_t bytes);
void memory_describe(FILE *out, const void *address);
void memory_expose(bool exposed);
bool memory_require(const void *address, size_t bytes, bool writes,
                    const char *use);                                 /* or a fault */
bool memory_note_use(const void *address, size_t bytes, bool writes); /* false if out of order */
void pool_note_wait(void);
void pool_trim(size_t kept);
void pool_measure(size_t *available, size_t *total);

/* module.c */
struct module {
    void *library;
    const struct simt_image *image;
    struct span file;
    struct function *functions;
};

struct function {
    struct function *next;
    const struct module *module;
    const struct simt_kernel *kernel;
    unsigned shared_limit;
    char name[128];
};

struct module *module_load(const void *file);
void module_unload(struct module *module);
struct function *module_find(struct module *module, const char *name);
void module_print_stack(FILE *out, const struct module *module);

/* process.c */
bool write_file(const char *path, struct span contents);
struct span read_file(const char *path); /* to be freed; ends in a zero that is not counted */
const char *temporary_folder(void);
struct span run_program(const char *const *arguments); /* all that it printed, as read_file */

/* block.c */
struct launch {
    const struct function *function;
    struct span parameter;
    struct span dynamic_shared;
    struct span static_shared;
    struct span constants;
    struct span variables;
    struct span mapped; /* host memory */
    struct span stack;  /* the running thread's */
    struct simt_place place;
};

extern struct launch launch;

void run_grid(void);

/* Ends the launch, from one of its threads. */
__attribute__((noreturn, format(printf, 1, 2))) void thread_fault(const char *format, ...);

/* warp.c */
struct warp {
    uint32_t alive;
    uint32_t ready;
    uint32_t meeting; /* the lanes that wait for other lanes */
    struct request {
        enum simt_operation operation;
        uint32_t mask;
        unsigned source;
        long value;
    } requests[LANES];
    long answers[LANES];
};

/* Answers and readies the lanes that `asker` waits for, if they have all asked the same. */
void warp_try_meeting(struct warp *warp, unsigned asker);

#endif
