/* What a kernel computes, as each tier needs to be told it. */
#ifndef LAUNCH_KERNEL_SPEC_H
#define LAUNCH_KERNEL_SPEC_H

#include "launch/launch.h"

struct typing {
    const struct type *types[ROLES];
    bool as_bytes; /* values are only moved, and are all of one type */
};

/* kernel_spec.c */

struct typing typing_of(const struct kernel *kernel);
struct cast cast_of(const struct kernel *kernel, const struct typing *typing, int cast);

/* The key is 0 for a form that the kernel does not have. */
uint64_t kernel_key(const struct kernel *kernel, enum side side, enum kernel_form form);
void kernel_describe(struct jit_spec *spec, const struct kernel *kernel, enum side side,
                     enum kernel_form form);

struct generic_algebra kernel_generic_algebra(const struct kernel *kernel);

/* The kernel's first operator that lacks text, or that lacks a function; or NULL. */
const struct op *kernel_op_without_text(const struct kernel *kernel);
const struct op *kernel_op_without_function(const struct kernel *kernel);

/* kernel_codes.c */

/* Whether it has types, and a generic kernel on the GPU can run it. */
bool kernel_has_codes(const struct kernel *kernel);
struct coded_algebra kernel_codes(const struct kernel *kernel);

/* For the prelude of such a kernel. The size is 0 if it has no monoid. */
void write_codes(struct text *out, size_t sum_size);

#endif
