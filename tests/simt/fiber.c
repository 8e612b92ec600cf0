/* swapcontext makes a system call at each switch, which is most of a kernel's time, so x86-64 has
 * a switch of its own. */
#include "fiber.h"

#ifdef SIMT_OWN_SWITCH

enum { SAVED_REGISTERS = 6 };

__asm__(".pushsection .text\n"
        ".globl fiber_switch\n"
        ".hidden fiber_switch\n"
        ".type fiber_switch, @function\n"
        "fiber_switch:\n"
        "    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "    mov %rsp, (%rdi)\n"
        "    mov (%rsi), %rsp\n"
        "    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "    ret\n"
        ".popsection\n");

/* The first switch returns into `start`, which finds a null return address: the end of a trace. */
void fiber_prepare(struct fiber *fiber, struct span stack, void (*start)(void))
{
    uintptr_t *top = (uintptr_t *)(stack.first + stack.bytes);
    top[-1] = 0;
    top[-2] = (uintptr_t)start;
    fiber->stack_pointer = top - 2 - SAVED_REGISTERS;
}

#else

void fiber_prepare(struct fiber *fiber, struct span stack, void (*start)(void))
{
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = stack.first, .ss_size = stack.bytes};
    fiber->context.uc_link = NULL;
    makecontext(&fiber->context, start, 0);
}

void fiber_switch(struct fiber *from, struct fiber *to)
{
    swapcontext(&from->context, &to->context);
}

#endif
