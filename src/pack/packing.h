/* Making a kernel pack, which the build does by running weft-kernels/tool. */
#ifndef PACK_PACKING_H
#define PACK_PACKING_H

#include "jit/compilers.h"
#include "launch/launch.h"
#include "matrix/matrix.h"

struct packing {
    struct target target;
    GrB_Info status; /* the first failure sticks */
    struct packed_kernel *kernels;
    size_t count;
};

/* list.c: adds every kernel that the target's pack has. */
void list_kernels(struct packing *packing);

/* packing.c */

void pack_kernel(struct packing *packing, const char *file, const struct kernel *kernel,
                 enum kernel_form form);

/* The target is a processor such as x86-64-v3, or a GPU such as sm_90. */
GrB_Info make_pack(const char *target, const char *path);

#endif
