/* What a compiled kernel and the stand-in know of each other. This is both C and C++. */
#ifndef SIMT_HARDWARE_H
#define SIMT_HARDWARE_H

enum simt_operation {
    SIMT_SYNC,
    SIMT_SHUFFLE,
    SIMT_BALLOT,
    SIMT_MATCH,
    SIMT_ADD,
    SIMT_MIN,
    SIMT_MAX,
    SIMT_AND,
    SIMT_OR,
    SIMT_XOR,
};

/* A compiled file's `simt_image`: constants from `first`, then its static shared memory. */
struct simt_image {
    char *first;
    char *shared;
    char *end;
    char *variables; /* in device memory; they lie among the constants */
    char *variables_end;
};

/* Each kernel comes with one of these, named simt_KERNEL. */
struct simt_kernel {
    void (*run)(const void *parameter);
    unsigned long parameter_bytes;
    unsigned max_threads;
};

struct simt_place {
    unsigned thread;
    unsigned threads;
    unsigned block;
    unsigned blocks;
};

extern unsigned char simt_dynamic_shared[];

__attribute__((const)) struct simt_place simt_place(void);

/* Waits for the lanes of `mask`, and combines their values. `source` is for shuffles. */
long simt_meet(enum simt_operation operation, unsigned mask, long value, unsigned source);

/* Waits for the block. Returns how many of its threads voted. */
int simt_barrier(int vote);

/* May let another thread run. */
void simt_yield(void);

void simt_check_vectors(const void *to, const void *from);

__attribute__((noreturn)) void simt_trap(const char *cause);

#endif
