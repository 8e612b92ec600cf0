/* The library's own state, as GrB_GLOBAL and GxB_CONTEXT_WORLD show it. */
#ifndef API_GLOBAL_H
#define API_GLOBAL_H

#include "api/property.h"

/* global.c */

extern struct print_options {
    any_function *print; /* like printf, or NULL */
    any_function *flush;
    bool from_one; /* indices are shown counting from 1 */
} print_options;

void global_reset(int mode);

/* jit_options.c: the GxB_JIT_ fields of GrB_GLOBAL. */

struct property jit_option_get(int field);
GrB_Info jit_option_set(int field, struct property value);
void jit_options_reset(void);

/* contexts.c */

void context_reset_world(void);
void context_free(struct handle *context);

#endif
