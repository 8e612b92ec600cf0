/* Threads that take turns on one host thread. */
#ifndef SIMT_FIBER_H
#define SIMT_FIBER_H

#include "stand_in.h"

#if defined(__x86_64__) && !defined(SIMT_PORTABLE)
#define SIMT_OWN_SWITCH
struct fiber {
    void *stack_pointer;
};
#else
#include <ucontext.h>
struct fiber {
    ucontext_t context;
};
#endif

/* `start` must not return. */
void fiber_prepare(struct fiber *fiber, struct span stack, void (*start)(void));
void fiber_switch(struct fiber *from, struct fiber *to);

#endif
