/* All that a kernel is generated from, as plain strings and sizes. */
#ifndef JIT_SPEC_H
#define JIT_SPEC_H

#include "common/operands.h"

/* A, B and C are the types that the matrices store; X, Y and Z those that the kernel computes in.
 */
enum role { ROLE_A, ROLE_B, ROLE_C, ROLE_X, ROLE_Y, ROLE_Z, ROLE_THETA, ROLES };

extern const struct cast_roles {
    enum role from;
    enum role to;
} cast_roles[CASTS];

/* How much of a kernel is compiled in. Each form serves whatever the one before it does. */
enum kernel_form {
    KERNEL_FIXED,   /* its types, its operators and its operands' layouts */
    KERNEL_TYPED,   /* its types and operators */
    KERNEL_GENERIC, /* only the size of its sums; on the GPU */
    KERNEL_FORMS
};

struct text;

struct jit_type {
    size_t size;      /* 0 when nothing has this role */
    const char *name; /* NULL for a type that is only moved, as bytes */
    const char *text; /* NULL for a built-in type */
};

struct jit_function {
    const char *name; /* NULL when there is none */
    const char *text;
};

/* The distinct texts of a kernel, each after those that it needs. */
struct jit_definitions {
    struct jit_function list[64];
    int count;
};

/* Does nothing if there is no text. */
void jit_define(struct jit_definitions *definitions, const char *name, const char *text);

/* Further text for the prelude, which may use users' definitions by the names gb_user_NAME. */
struct jit_supplement {
    const void *subject; /* NULL if there is none */
    void (*define)(struct jit_definitions *definitions, const void *subject);
    void (*write)(struct text *out, const void *subject);
};

enum { JIT_CONSTANTS = 4, JIT_TENANTS = ROLES + 3 }; /* the types, two operators and a monoid */

struct jit_spec {
    const char *file; /* the template, below jit_templates/ */
    struct jit_type types[ROLES];
    const char *casts[CASTS]; /* expressions in x; NULL where there is no cast */

    struct jit_function op;
    enum op_shape shape;
    bool positional; /* it reads the indices that its shape offers */
    bool swap_operands;
    bool swap_indices;

    struct jit_function add;
    const void *start; /* where sums start; NULL if they cannot */
    bool start_is_neutral;
    const void *terminal;
    enum shared_sum sum;

    bool fixed_layouts;
    uint8_t layouts[3]; /* of A, B and C */
    size_t value_sizes[3];
    bool masked;
    int constants[JIT_CONSTANTS];
    int team;
    int batch;
    struct jit_supplement supplement;

    /* Of the generic form, for which nothing above counts but the file and the constants. */
    void (*write_codes)(struct text *out, size_t sum_size);
    size_t sum_size; /* 0 if it has no monoid */

    uint64_t tenants[JIT_TENANTS]; /* the ids of whichever are a user's, or 0; see tenants.h */
};

#endif
